//! Lines of dialogue: a caption, a voice, and a mouth that moves.

mod caption;
mod earshot;
mod lips;
#[cfg(any(feature = "audio", feature = "export"))]
mod listening;
mod mouth;
mod recordings;
mod speech;
mod talkers;

#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use caption::balanced;
pub use earshot::Earshot;
pub use mouth::Mouth;
pub use recordings::Recordings;
pub use speech::{ActiveLine, ActiveLines};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Blanks, CaptionTranslator, Translation, translations::derived_id};
use crate::{
    base::{
        language::Language,
        schedules::{DirectorSchedule, DriveStep, TickStep},
    },
    playback::add_built_in,
    sequence::{is_default, usable_length},
    speech::Text,
    timeline::kind::{ClipPlan, Hold, Picker, Preload, TrackKind},
    tracks::Sound,
};

/// A line of dialogue that the track's target says, with an optional recording. With no target it is a narrator's.
///
/// It is one of [`ActiveTexts`](crate::ActiveTexts) and of [`ActiveLines`]. A recording or a
/// translation that needs longer than the clip holds the take until it is done.
///
/// ```
/// # use bevy_director::{dialogue::{Line, Translation}, prelude::*};
/// let line = Line::new("Who goes there?")
///     .voice("voices/en/halt.ogg")
///     .translated(Translation::new("fr", "Qui va là ?").voice("voices/fr/halt.ogg"));
/// let track = Track::of().on("guard").clip(2.0, 1.5, line).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Line {
    /// What is said, in the language that the file is written in.
    pub text: String,
    /// The asset path of its recording. Default: empty, none.
    #[serde(skip_serializing_if = "is_default")]
    pub voice: String,
    /// Whether the take waits at its end until the game continues. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub waits: bool,
    /// The name that the caption shows. Default: empty, that of the entity's [`Speaker`](crate::dialogue::Speaker) if it has one.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The colour of that name. Default: the [`Speaker`](crate::dialogue::Speaker)'s, or else white.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// A linear factor on its recording. Default: 1.
    #[serde(skip_serializing_if = "crate::sequence::is_one")]
    pub volume: f32,
    /// Whether the recording comes from the speaker's place, and so fades with distance. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub spatial: bool,
    /// From 0 to 1: how much the speaker's lips, head and hands act it. At 0 it is a thought. Default: 1.
    #[serde(skip_serializing_if = "crate::sequence::is_one")]
    pub acting: f32,
    /// Its key in a table for translators. Default: empty, one that is made from its text.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// Default: none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub translations: Vec<Translation>,
}

impl Default for Line {
    fn default() -> Self {
        Self::new("")
    }
}

impl Line {
    /// A line with no recording.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            voice: String::new(),
            waits: false,
            name: String::new(),
            color: None,
            volume: 1.0,
            spatial: false,
            acting: 1.0,
            id: String::new(),
            translations: Vec::new(),
        }
    }

    /// Sets the asset path of its recording.
    #[must_use]
    pub fn voice(self, path: impl Into<String>) -> Self {
        Self { voice: path.into(), ..self }
    }

    /// Makes the take wait at its end until the game continues.
    #[must_use]
    pub fn waiting(self) -> Self {
        Self { waits: true, ..self }
    }

    /// Adds a translation.
    #[must_use]
    pub fn translated(mut self, translation: Translation) -> Self {
        self.translations.push(translation);
        self
    }

    /// Its text in `language`, or else as it was written.
    pub fn text_in(&self, language: &str) -> &str {
        Translation::pick(&self.translations, language, |it| &it.text).unwrap_or(&self.text)
    }

    /// The asset path of its recording in `language`, or else of the original, if there is one.
    pub fn voice_in(&self, language: &str) -> Option<&str> {
        let translated = Translation::pick(&self.translations, language, |it| &it.voice);
        translated.or(Some(self.voice.as_str()).filter(|voice| !voice.is_empty()))
    }

    /// The translation that gives its `part` in `language`.
    fn translation(
        &self,
        language: &str,
        part: fn(&Translation) -> &String,
    ) -> Option<&Translation> {
        let picked = Translation::pick(&self.translations, language, part)?;
        self.translations.iter().find(|it| std::ptr::eq(part(it).as_str(), picked))
    }

    fn translated_words(&self, language: &str) -> Option<Text<'_>> {
        let Translation { text, language, .. } = self.translation(language, |it| &it.text)?;
        Some(Text { text, language })
    }

    /// As [`Self::text_in`], with the language that it turns out to be in. The original's is not stated.
    fn words_in(&self, language: &str) -> Text<'_> {
        self.translated_words(language).unwrap_or(Text { text: &self.text, language: "" })
    }

    /// As [`Self::voice_in`], with the words that it says. They are not the caption's if only one of the two is translated.
    fn recording_in(&self, language: &str) -> Option<(&str, Text<'_>)> {
        match self.translation(language, |it| &it.voice) {
            Some(dub) => {
                Some((&dub.voice, self.translated_words(&dub.language).unwrap_or_default()))
            }
            None => (!self.voice.is_empty()).then(|| (&*self.voice, self.words_in(""))),
        }
    }

    /// Seconds that a player needs to read `text`.
    pub fn reading_secs(text: &str) -> f32 {
        caption::width(text) as f32 / caption::COLUMNS_PER_SECOND
    }

    /// Seconds that a line gets when nobody has timed it.
    pub(crate) fn spoken_secs(text: &str, recorded: Option<f32>) -> f32 {
        recorded.map_or((Self::reading_secs(text) + 0.6).max(1.2), |secs| (secs + 0.1).max(0.5))
    }

    /// The designer has timed the original, so only a longer wording needs more.
    pub(crate) fn secs_for(&self, shown: &str, recording: f32) -> f32 {
        let is_longer = shown != self.text && caption::width(shown) > caption::width(&self.text);
        recording.max(if is_longer { Self::reading_secs(shown) } else { 0.0 })
    }

    fn voices(&self) -> impl Iterator<Item = &String> {
        let translated = self.translations.iter().map(|translation| &translation.voice);
        [&self.voice].into_iter().chain(translated).filter(|voice| !voice.is_empty())
    }
}

impl TrackKind for Line {
    const NAME: &'static str = "Line";

    fn caption(&self) -> String {
        if self.text.is_empty() { Self::NAME.into() } else { self.text.clone() }
    }

    fn tidy(&mut self) {
        if self.id.is_empty() && !self.text.is_empty() {
            self.id = derived_id("line", &[&self.text]);
        }
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if self.text.trim().is_empty() && self.voice.is_empty() => {
                "the line has no text and no voice"
            }
            _ if usable_length(self.volume) != self.volume => {
                "the volume is negative or not finite"
            }
            _ if !(0.0..=1.0).contains(&self.acting) => "the acting is not within 0 to 1",
            _ if self.color.is_some_and(|it| !it.to_linear().to_vec4().is_finite()) => {
                "the colour is not finite"
            }
            _ => Translation::fault(&self.translations)?,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.hold_playhead(Hold::named(&self.id).timed(!self.waits).cut_short());
        self.voices().for_each(|voice| _ = plan.name_file(voice).duck_music());
    }

    fn preload_clip(&self, preload: &mut Preload) {
        if let Some((voice, text)) = self.recording_in(Language::of(preload.world())) {
            recordings::preload(voice, text, preload);
        }
    }

    fn needed_secs(&self, world: &World) -> f32 {
        let (language, translator) =
            (Language::of(world), world.get_resource::<CaptionTranslator>());
        let text = self.text_in(language);
        let recording = self.voice_in(language).zip(world.get_resource::<Recordings>());
        let (text, mut filled) =
            (translator.and_then(|it| it.known(text)).unwrap_or(text), String::new());
        self.secs_for(
            world.get_resource::<Blanks>().map_or(text, |it| it.fill(text, &mut filled)),
            recording.map_or(0.0, |(voice, all)| all.needed_secs(voice)),
        )
    }

    fn present_value(
        &self,
        _: &str,
        world: &World,
        target: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        let own = target.and_then(|it| world.get::<crate::character::Speaker>(it));
        Some(Box::new(own.map_or(Color::WHITE, |it| it.color)))
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "voice").then_some(Picker::File(Sound::FILE_ENDINGS))
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_anyone_speaking = |lines: Res<ActiveLines>| !lines.lines.is_empty();
    add_built_in::<Line>(app)
        .register_type::<Earshot>()
        .init_resource::<ActiveLines>()
        .init_resource::<Recordings>()
        .add_systems(
            DirectorSchedule::Tick,
            (
                speech::speak.after(crate::tracks::sound::SoundSystems),
                caption::show,
                talkers::note_talkers,
            )
                .chain()
                .in_set(TickStep::Read),
        )
        .add_systems(
            DirectorSchedule::Drive,
            mouth::move_mouths.run_if(is_anyone_speaking).in_set(DriveStep::Mouths),
        );
}
