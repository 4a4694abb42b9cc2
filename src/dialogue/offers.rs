//! The choices that are on offer, and the time that is left for them.

use bevy::prelude::*;

use super::{Choice, translator::Wording};
use crate::{
    base::{
        refill::Refill,
        schedules::{DirectorSchedule, TickStep},
    },
    playback::{ActiveClip, ActiveClips, Playhead, TakeCommands, TakeTimeline},
    timeline::{Stop, Timeline, kind::SequenceFlags},
};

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
    /// For one with a time limit: the share of that which is left, from 1 down to 0.
    pub time_left: Option<f32>,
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
    app.init_resource::<ActiveChoices>().add_systems(
        DirectorSchedule::Tick,
        offer.in_set(TickStep::Read).before(crate::tracks::sound::SoundSystems),
    );
}

fn stop_of<'a>(clip: &ActiveClip<Choice>, timeline: &'a Timeline) -> Option<&'a Stop> {
    timeline.forks().find(|stop| {
        let it = &timeline.clips.all[stop.clip];
        (it.part, it.source.track, it.source.index) == (clip.part, clip.track, clip.clip)
    })
}

fn offer(
    mut commands: Commands,
    clips: If<Res<ActiveClips<Choice>>>,
    flags: Option<Res<SequenceFlags>>,
    takes: Query<(&TakeTimeline, Has<Playhead>)>,
    mut wording: Wording,
    mut active: ResMut<ActiveChoices>,
    mut offered: Local<Vec<ActiveChoice>>,
) {
    let mut choices = Refill::new(&mut offered);
    for clip in clips.iter().filter(|clip| clip.is_offered) {
        let Ok((timeline, can_be_answered)) = takes.get(clip.take) else { continue };
        let Some(stop) = stop_of(clip, timeline) else { continue };
        let (take, open) = (clip.take, stop.open_exits(flags.as_deref()));
        let Some(first) = open.clone().next() else { continue };
        let waited = clip.local_time + clip.waited as f32;
        let time_left = clip.data.limit.map(|limit| (1.0 - waited / limit).clamp(0.0, 1.0));
        if can_be_answered && time_left == Some(0.0) {
            let default = open.clone().find(|&it| it == clip.data.default);
            commands.entity(take).choose_option(default.unwrap_or(first));
        }
        let choice = choices.next(|| ActiveChoice {
            take,
            name: default(),
            options: default(),
            can_be_answered,
            time_left,
        });
        (choice.take, choice.can_be_answered, choice.time_left) =
            (take, can_be_answered, time_left);
        choice.name.clone_from(&clip.data.name);
        let mut slots = Refill::new(&mut choice.options);
        for index in open {
            let slot = slots.next(|| OfferedOption { index, text: default() });
            slot.index = index;
            wording.of(|it| clip.data.options[index].text_in(it)).clone_into(&mut slot.text);
        }
        slots.finish();
    }
    choices.finish();
    if active.choices != *offered {
        // The time that is left changes in every frame, and a copy would allocate.
        std::mem::swap(&mut active.choices, &mut offered);
    }
}
