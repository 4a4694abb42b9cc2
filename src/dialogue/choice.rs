//! Choices for the player, and plain jumps.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Translation, translations::derived_id, translator::Wording};
use crate::{
    base::{
        refill::Refill,
        schedules::{DirectorSchedule, TickStep},
    },
    playback::{ActiveClips, Playhead, add_built_in},
    sequence::{SequenceAsset, is_default, loader::EXTENSION},
    timeline::kind::{
        Branch, ClipPlan, Destination, Hold, Picker, Preload, SequenceFlags, TrackKind,
    },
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
    /// It is shown only while this one of the [`SequenceFlags`] is set. Default: empty, always.
    #[serde(skip_serializing_if = "is_default")]
    pub flag: String,
    /// It is hidden while this flag is set. Default: empty, never.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: String,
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
    /// It is taken only while this one of the [`SequenceFlags`] is set. Default: empty, always.
    #[serde(skip_serializing_if = "is_default")]
    pub flag: String,
    /// It is passed by while this flag is set. Default: empty, never.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: String,
}

impl Choice {
    /// A choice with these options.
    pub fn between(options: impl IntoIterator<Item = ChoiceOption>) -> Self {
        Self { options: options.into_iter().collect(), ..default() }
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

    /// Its text in `language`, or else as it was written.
    pub fn text_in(&self, language: &str) -> &str {
        Translation::pick(&self.translations, language, |it| &it.text).unwrap_or(&self.text)
    }

    fn branch(&self) -> Branch {
        Branch {
            name: self.text.clone(),
            ..branch([&self.goto, &self.file, &self.flag, &self.unless])
        }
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
        let is_empty = self.options.is_empty().then_some("the choice has no options");
        is_empty.or_else(|| self.options.iter().find_map(of_option)).map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.hold_playhead(Hold::named(&self.name));
        self.options.iter().for_each(|option| _ = plan.branch(option.branch()));
    }

    fn preload_clip(&self, preload: &mut Preload) {
        self.options.iter().for_each(|option| _ = preload.asset::<SequenceAsset>(&option.file));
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

/// The choices that are on offer in this frame, for a game that draws its own.
///
/// Answer one with [`choose_option`](crate::TakeCommands::choose_option).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{dialogue::ActiveChoices, prelude::*};
/// fn pick_first_option(open: Res<ActiveChoices>, mut commands: Commands) {
///     for choice in &open.choices {
///         commands.entity(choice.take).choose_option(choice.options[0].index);
///     }
/// }
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ActiveChoices {
    /// At most one for each take, the cutscene's last.
    pub choices: Vec<ActiveChoice>,
}

/// A choice that is on offer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveChoice {
    /// The take that asks.
    pub take: Entity,
    /// The choice's name.
    pub name: String,
    /// The options that the flags leave open. Never empty.
    pub options: Vec<OfferedOption>,
    /// False in the editor's preview and in an export, which follow a stated route.
    pub can_be_answered: bool,
}

/// An option that the player can pick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OfferedOption {
    /// Its place among all that the file gives, from 0.
    pub index: usize,
    /// Its text, in the player's language.
    pub text: String,
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<Choice>(app);
    add_built_in::<Jump>(app).init_resource::<ActiveChoices>().add_systems(
        DirectorSchedule::Tick,
        offer.in_set(TickStep::Read).before(crate::tracks::sound::SoundSystems),
    );
}

fn offer(
    clips: If<Res<ActiveClips<Choice>>>,
    flags: Option<Res<SequenceFlags>>,
    playheads: Query<(), With<Playhead>>,
    mut wording: Wording,
    mut active: ResMut<ActiveChoices>,
    mut offered: Local<Vec<ActiveChoice>>,
) {
    let is_open = |it: &ChoiceOption| Branch::flags_allow(&it.flag, &it.unless, flags.as_deref());
    let mut choices = Refill::new(&mut offered);
    for clip in clips.iter().filter(|clip| clip.is_offered && clip.data.options.iter().any(is_open))
    {
        let (take, can_be_answered) = (clip.take, playheads.contains(clip.take));
        let choice = choices.next(|| ActiveChoice {
            take,
            name: default(),
            options: default(),
            can_be_answered,
        });
        (choice.take, choice.can_be_answered) = (take, can_be_answered);
        choice.name.clone_from(&clip.data.name);
        let mut slots = Refill::new(&mut choice.options);
        for (index, option) in clip.data.options.iter().enumerate().filter(|(_, it)| is_open(it)) {
            let slot = slots.next(|| OfferedOption { index, text: default() });
            slot.index = index;
            wording.of(|language| option.text_in(language)).clone_into(&mut slot.text);
        }
        slots.finish();
    }
    choices.finish();
    if active.choices != *offered {
        active.choices.clone_from(&offered);
    }
}
