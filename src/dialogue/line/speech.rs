//! Who is speaking, how loudly, and with which recording.

use std::{f32::consts::TAU, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Line, Recordings, earshot::Ear, lips::Lips};
use crate::{
    base::{
        language::Language,
        refill::{Refill, reused},
    },
    dialogue::translator::Wording,
    playback::{ActiveClip, ActiveClips, DuringCutscene, Survey},
    speech::{MouthShape, Utterance},
    tracks::{ActiveSound, ActiveSounds, Sound, SoundRole, sound::yielded_share},
};

/// How often a mouth opens in a second, for a line with no recording to follow.
const SYLLABLES_PER_SECOND: f32 = 4.0;

/// The lines under the playheads in this frame.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::ActiveLines;
/// fn show_portrait(lines: Res<ActiveLines>) {
///     if let Some(line) = lines.lines.last() {
///         info!("{:?} speaks at {:.0}%", line.speaker, line.loudness * 100.0);
///     }
/// }
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct ActiveLines {
    /// Take by take, the cutscene's last, and each take's in document order.
    pub lines: Vec<ActiveLine>,
}

/// A line that is being spoken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveLine {
    /// The take that plays it.
    pub take: Entity,
    /// Who speaks, if that entity is in the world.
    pub speaker: Option<Entity>,
    /// What the document says of it.
    pub line: Arc<Line>,
    /// Its text in the player's language, not wrapped.
    pub text: String,
    /// From 0 to 1, by its recording. With none to go by, it follows an even rhythm.
    pub loudness: f32,
    /// What the lips do, by its words and its recording.
    pub mouth: MouthShape,
    /// Whether the take is standing at its end until the game continues.
    pub is_waiting: bool,
    /// From 0 to 1: how much of it reaches the camera, by its take's [`Earshot`](super::Earshot). With none it is 1.
    pub audibility: f32,
    pub(super) is_held_at_end: bool,
    /// Seconds since it began, with those that it has been held for.
    pub(super) secs: f32,
    pub(super) utterance: Option<Arc<Utterance>>,
    lips: Lips,
    voice: Option<Arc<Sound>>,
}

impl ActiveLine {
    fn blank(clip: &ActiveClip<Line>) -> Self {
        let (text, loudness, mouth, is_waiting, is_held_at_end, secs, utterance, voice) = default();
        let (take, speaker, line) = (clip.take, clip.entity, clip.data.clone());
        Self {
            take,
            speaker,
            line,
            text,
            loudness,
            mouth,
            audibility: 1.0,
            is_waiting,
            is_held_at_end,
            secs,
            utterance,
            lips: default(),
            voice,
        }
    }
}

/// Seconds since it began, with those that it has been held for.
fn secs_into(clip: &ActiveClip<Line>) -> f32 {
    (f64::from(clip.local_time) + clip.waited) as f32
}

fn even_rhythm(text: &str, secs: f32) -> f32 {
    let syllables = (Line::reading_secs(text) * SYLLABLES_PER_SECOND).ceil();
    0.4 - 0.4 * ops::cos((secs * SYLLABLES_PER_SECOND).min(syllables) * TAU)
}

/// What decides how loud a line is.
#[derive(SystemParam)]
pub(super) struct Hearing<'w, 's> {
    ear: Ear<'w, 's>,
    survey: Res<'w, Survey>,
    yielding: Query<'w, 's, &'static DuringCutscene>,
}

pub(super) fn speak(
    clips: If<Res<ActiveClips<Line>>>,
    recordings: Res<Recordings>,
    hearing: Hearing,
    language: Option<Res<Language>>,
    mut wording: Wording,
    mut lines: ResMut<ActiveLines>,
    mut sounds: ResMut<ActiveSounds>,
) {
    if clips.is_empty() && lines.lines.is_empty() {
        return;
    }
    let language = language.as_ref().map_or("", |language| &language.0);
    let mut slots = Refill::new(&mut lines.lines);
    for clip in clips.iter() {
        let (line, secs) = (&clip.data, secs_into(clip));
        let voice = line.voice_in(language);
        let text = wording.of(|language| line.text_in(language));
        let needed = line.secs_for(text, voice.map_or(0.0, |voice| recordings.needed_secs(voice)));
        let loudness = voice.and_then(|voice| recordings.loudness(voice, secs));
        let slot = slots.next(|| ActiveLine::blank(clip));
        let is_same = |it: &Arc<Sound>| (Some(&*it.file), it.volume) == (voice, line.volume);
        let sound = |voice| Arc::new(Sound::new(voice, SoundRole::Voice).volume(line.volume));
        let mut lips = std::mem::take(&mut slot.lips);
        let utterance = lips.utterance(clip, language, text, &recordings);
        *slot = ActiveLine {
            secs,
            mouth: utterance.mouth(secs),
            utterance: Some(utterance),
            lips,
            text: reused(&mut slot.text, text),
            loudness: loudness.unwrap_or_else(|| even_rhythm(text, secs)),
            is_waiting: line.waits && clip.is_holding,
            audibility: hearing.ear.share(clip.take, clip.entity),
            is_held_at_end: line.waits || needed > clip.duration,
            voice: slot.voice.take().filter(is_same).or_else(|| voice.map(sound)),
            ..ActiveLine::blank(clip)
        };
        sounds.sounds.extend(slot.voice.clone().map(|sound| ActiveSound {
            take: clip.take,
            part: clip.part,
            track: clip.track,
            clip: clip.clip,
            sound,
            entity: clip.entity.filter(|_| line.spatial),
            volume: line.volume
                * slot.audibility
                * yielded_share(clip, &hearing.survey, &hearing.yielding),
            position: secs,
            rate: clip.rate,
            jumped: clip.jumped && !clip.repeated,
        }));
    }
    slots.finish();
}
