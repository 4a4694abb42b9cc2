//! Choices for the player, and plain jumps.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Translation, translations::derived_id};
use crate::{
    playback::add_built_in,
    sequence::{SequenceAsset, is_default, loader::EXTENSION, usable_length},
    timeline::kind::{Branch, ClipPlan, Destination, Hold, Picker, Preload, TrackKind},
};

/// Lets the player pick a branch. The options are offered while the clip lasts, the playhead waits at its end for the
/// answer, and playback goes on from where the chosen option leads.
///
/// What lies in a branch that was not taken changes nothing. A skip stops here. With no option open, the take just goes on.
///
/// ```
/// # use bevy_director::{dialogue::{Choice, ChoiceOption}, prelude::*};
/// let choice = Choice::between([
///     ChoiceOption::new("Run", "flee"),
///     ChoiceOption::new("Unlock the gate", "open").only_with("has_key"),
/// ]);
/// let track = Track::of().clip(6.0, 1.0, choice).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Choice {
    /// At least one.
    pub options: Vec<ChoiceOption>,
    /// What [`TakeWaiting`](crate::player::TakeWaiting) and [`TakeChose`](crate::player::TakeChose) call it. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// Seconds from the clip's start in which the player must answer. Default: none, it waits for ever.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<f32>,
    /// The place, from 0, of the option that is taken when that time is up. If it is closed, the first open one is. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub default: usize,
}

/// One answer to a [`Choice`]. With neither `goto` nor `file`, it goes on to whatever follows.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ChoiceOption {
    /// What the player reads.
    pub text: String,
    /// The name of the marker that it leads to. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub goto: String,
    /// The asset path of the sequence that it leads to. Default: empty.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// It is shown only while this one of the [`SequenceFlags`](super::SequenceFlags) is set. Default: empty, always.
    #[serde(skip_serializing_if = "is_default")]
    pub flag: String,
    /// It is hidden while this flag is set. Default: empty, never.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: String,
    /// A flag that is set when the player chooses it. Default: empty, none.
    #[serde(skip_serializing_if = "is_default")]
    pub sets: String,
    /// Whether it is hidden once the player has chosen it. The [`SequenceFlags`](super::SequenceFlags) remember that. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub once: bool,
    /// Its key in a table for translators. Default: empty, one that is made from its text.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// Default: none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub translations: Vec<Translation>,
}

/// Goes on from another marker or file at the clip's end, as a branch does to rejoin the others.
///
/// ```
/// # use bevy_director::{dialogue::Jump, prelude::*};
/// let track = Track::of().clip(11.5, 0.5, Jump::to("ending")).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Jump {
    /// The name of the marker that it leads to.
    #[serde(skip_serializing_if = "is_default")]
    pub goto: String,
    /// Or else the asset path of the sequence that it leads to.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// It is taken only while this one of the [`SequenceFlags`](super::SequenceFlags) is set. Default: empty, always.
    #[serde(skip_serializing_if = "is_default")]
    pub flag: String,
    /// It is passed by while this flag is set. Default: empty, never.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: String,
}

impl Choice {
    /// A choice with these options. A plain text is one that just goes on.
    pub fn between(options: impl IntoIterator<Item = impl Into<ChoiceOption>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), ..default() }
    }

    /// Takes the option at the place `default`, from 0, if the player has not answered within `secs`.
    #[must_use]
    pub fn within(self, secs: f32, default: usize) -> Self {
        Self { limit: Some(secs), default, ..self }
    }

    fn branch(&self, option: &ChoiceOption) -> Branch {
        let ChoiceOption { text, goto, file, flag, unless, sets, once, id, .. } = option;
        let id = if id.is_empty() { derived_id("option", &[text]) } else { id.clone() };
        let once = if *once { format!("{}/{id}", self.name) } else { String::new() };
        Branch {
            name: text.clone(),
            sets: sets.clone(),
            once,
            ..branch([goto, file, flag, unless])
        }
    }
}

impl From<&str> for ChoiceOption {
    fn from(text: &str) -> Self {
        Self::new(text, "")
    }
}

impl From<String> for ChoiceOption {
    fn from(text: String) -> Self {
        Self::new(text, "")
    }
}

impl ChoiceOption {
    /// An option that leads to the marker `goto`.
    pub fn new(text: impl Into<String>, goto: impl Into<String>) -> Self {
        Self { text: text.into(), goto: goto.into(), ..default() }
    }

    /// Shows it only while `flag` is set.
    #[must_use]
    pub fn only_with(self, flag: impl Into<String>) -> Self {
        Self { flag: flag.into(), ..self }
    }

    /// Sets `flag` when it is chosen.
    #[must_use]
    pub fn setting(self, flag: impl Into<String>) -> Self {
        Self { sets: flag.into(), ..self }
    }

    /// Hides it once it has been chosen.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Its text in `language`, or else as it was written.
    pub fn text_in(&self, language: &str) -> &str {
        Translation::pick(&self.translations, language, |it| &it.text).unwrap_or(&self.text)
    }
}

impl Jump {
    /// A jump to the marker `goto`.
    pub fn to(goto: impl Into<String>) -> Self {
        Self { goto: goto.into(), ..default() }
    }
}

fn branch([goto, file, flag, unless]: [&String; 4]) -> Branch {
    let to = match () {
        _ if !file.is_empty() => Destination::File(file.clone()),
        _ if !goto.is_empty() => Destination::Marker(goto.clone()),
        _ => Destination::Onward,
    };
    Branch { flag: flag.clone(), unless: unless.clone(), ..Branch::to(to) }
}

fn picker(field: &str) -> Option<Picker> {
    match field {
        "goto" => Some(Picker::Marker),
        "file" => Some(Picker::File(&[EXTENSION])),
        _ => None,
    }
}

impl TrackKind for Choice {
    const NAME: &'static str = "Choice";

    fn caption(&self) -> String {
        let texts: Vec<_> = self.options.iter().map(|option| option.text.as_str()).collect();
        if texts.is_empty() { Self::NAME.into() } else { texts.join(" / ") }
    }

    fn tidy(&mut self) {
        for option in self.options.iter_mut().filter(|it| it.id.is_empty() && !it.text.is_empty()) {
            option.id = derived_id("option", &[&option.text]);
        }
    }

    fn fault(&self) -> Option<String> {
        let of_option = |option: &ChoiceOption| match () {
            _ if option.text.trim().is_empty() => Some("an option has no text"),
            _ if !option.goto.is_empty() && !option.file.is_empty() => {
                Some("an option leads to both a marker and a file")
            }
            _ => Translation::fault(&option.translations),
        };
        let own = match () {
            _ if self.options.is_empty() => Some("the choice has no options"),
            _ if self.default >= self.options.len() => Some("the default is none of its options"),
            _ if self.limit.is_some_and(|secs| usable_length(secs) == 0.0) => {
                Some("the time limit is not a positive number")
            }
            _ => None,
        };
        own.or_else(|| self.options.iter().find_map(of_option)).map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.hold_playhead(Hold::named(&self.name));
        self.options.iter().for_each(|option| _ = plan.branch(self.branch(option)));
    }

    fn preload_clip(&self, preload: &mut Preload) {
        self.options.iter().for_each(|option| _ = preload.asset::<SequenceAsset>(&option.file));
    }

    fn present_value(
        &self,
        _: &str,
        _: &World,
        _: Option<Entity>,
    ) -> Option<Box<dyn PartialReflect>> {
        /// Seconds to decide in, once the options have been read.
        const THINKING: f32 = 5.0;
        let reading: f32 = self.options.iter().map(|it| super::Line::reading_secs(&it.text)).sum();
        Some(Box::new((reading + THINKING).ceil()))
    }

    fn field_picker(field: &str) -> Option<Picker> {
        picker(field)
    }
}

impl TrackKind for Jump {
    const NAME: &'static str = "Jump";

    fn caption(&self) -> String {
        format!("Go to {}{}", self.goto, self.file.rsplit('/').next().unwrap_or_default())
    }

    fn fault(&self) -> Option<String> {
        (self.goto.is_empty() == self.file.is_empty())
            .then(|| "a jump leads to either a marker or a file".into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.branch(branch([&self.goto, &self.file, &self.flag, &self.unless]));
    }

    fn preload_clip(&self, preload: &mut Preload) {
        preload.asset::<SequenceAsset>(&self.file);
    }

    fn field_picker(field: &str) -> Option<Picker> {
        picker(field)
    }
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<Choice>(app);
    add_built_in::<Jump>(app);
}
