//! When the director's systems run.
//!
//! They are small, and each needs the one before it. So they run in schedules of their own, on one
//! thread, and only while there is something to do. `PostUpdate` holds one system for each schedule.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

/// The director's steps, in order, in `PostUpdate` before transforms propagate.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // Sees this frame's captions, and not the last frame's.
/// fn draw_captions(texts: Res<ActiveTexts>) {}
/// App::new().add_systems(PostUpdate, draw_captions.after(DirectorSet::Tick));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DirectorSet {
    /// Commands and hot reload take effect.
    Control,
    /// Playheads move, markers fire, and what is under them is published: [`ActiveTexts`](crate::ActiveTexts),
    /// [`ActiveActorCues`](crate::ActiveActorCues) and [`ActiveClips`](crate::ActiveClips).
    Tick,
    /// Properties, the camera and the letterbox are written. It runs after animation.
    Apply,
}

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DirectorSchedule {
    Control,
    Tick,
    /// The first part of [`DirectorSet::Apply`]: fields are written.
    Drive,
    /// Its last part: the picture is taken, and takes that have played out end.
    Film,
}

/// The steps of [`DirectorSchedule::Control`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ControlStep {
    Notice,
    Obey,
    /// Timelines that are written as they play are brought up to date.
    Improvise,
}

/// The steps of [`DirectorSchedule::Tick`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TickStep {
    BlendHome,
    Advance,
    /// A take that has played out hands over to the next, which gets the rest of the frame's time.
    HandOver,

    Survey,
    Publish,
    /// Who has a face to act with is brought up to date.
    Cast,

    /// Walks cue their animations.
    Walks,
    /// The built-in kinds read their clips.
    Read,
}

/// The steps of [`DirectorSchedule::Drive`]. Each sees the poses that those before it have left.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DriveStep {
    Fields,
    /// Actors who were borrowed walk back to their own takes.
    Rejoining,
    /// Walkers stand on uneven ground.
    Feet,
    /// Chests turn, with a gaze, a mood or a speech.
    Trunks,
    Hands,
    Gazes,
    /// The game's own.
    Mouths,
    Faces,
    Sprites,
    /// What was dropped from a hand stays where it is.
    Dropped,
    Props,
}

/// The steps of [`DirectorSchedule::Film`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FilmStep {
    Pose,
    /// All that depends on which camera films.
    Surroundings,
    /// Faces are lit for the shot.
    Lights,
    /// Driven entities get their marker.
    Mark,
    End,
}

/// In [`DirectorSet::Tick`], before its schedule: a preview or an export sets its take's moment.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SteppingSystems;

/// Within [`DirectorSet::Apply`], after fields are written.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CameraSystems {
    /// Gameplay cameras move.
    Steer,
    /// A preview or an export writes its pose.
    Film,
    /// [`DirectorSchedule::Film`].
    Screen,
}

/// After [`DirectorSet::Apply`], in this order: all that follows what the takes have written.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FollowStep {
    Physics,
    Replays,
    Sound,
    Teleports,
    Titles,
    Viewfinder,
    Editor,
}

/// Before [`DirectorSet::Control`] and the tools: a camera that is new takes its place.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NewCameraSystems;

/// In `First`: takes that were removed since the last frame are reported.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SettleSystems;

/// In `First`, after those: each bone that was posed for the last frame gets its own `Transform` back.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnposeSystems;

/// In `Update`, before the tools: the player's answers and skips.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(any(feature = "titles", feature = "viewfinder")), allow(dead_code))]
pub(crate) struct PlayerInputSystems;

/// Frames for which the schedules still run. It is above 1 after the last take, so that what that left is cleared.
#[derive(Resource, Default)]
pub(crate) struct Awake(u8);

impl Awake {
    pub fn wake(&mut self) {
        self.0 = 3;
    }

    pub fn count_down(&mut self) {
        self.0 = self.0.saturating_sub(1);
    }

    pub fn is_awake(&self) -> bool {
        self.0 > 0
    }
}

pub(crate) fn is_awake(awake: Res<Awake>) -> bool {
    awake.is_awake()
}

/// The system that runs `schedule`.
pub(crate) fn run(schedule: DirectorSchedule) -> impl FnMut(&mut World) {
    let label = schedule.intern();
    move |world| world.run_schedule(label)
}

const SCHEDULES: [DirectorSchedule; 4] = [
    DirectorSchedule::Control,
    DirectorSchedule::Tick,
    DirectorSchedule::Drive,
    DirectorSchedule::Film,
];

/// Building them takes milliseconds, which the frame of the first take cannot spare. A fault shows when they run.
fn build_schedules(world: &mut World) {
    for label in SCHEDULES {
        _ = world.try_schedule_scope(label, |world, schedule| _ = schedule.initialize(world));
    }
}

pub(crate) fn plugin(app: &mut App) {
    use {ControlStep::*, DirectorSchedule as Own, TickStep::*};
    for schedule in SCHEDULES {
        app.edit_schedule(schedule, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }
    let cameras = (CameraSystems::Steer, CameraSystems::Film, CameraSystems::Screen);
    let following = {
        use FollowStep::*;
        (Physics, Replays, Sound, Teleports, Titles, Viewfinder, Editor).chain_ignore_deferred()
    };
    app.init_resource::<Awake>()
        .add_systems(PostStartup, build_schedules)
        .configure_sets(Own::Control, (Notice, Obey, Improvise).chain())
        .configure_sets(
            Own::Tick,
            (BlendHome, Advance, HandOver, Survey, Publish, Cast, Walks, Read).chain(),
        )
        .configure_sets(
            Own::Drive,
            (
                DriveStep::Fields,
                DriveStep::Rejoining,
                DriveStep::Feet,
                DriveStep::Trunks,
                DriveStep::Hands,
                DriveStep::Gazes,
                DriveStep::Mouths,
                DriveStep::Faces,
                DriveStep::Sprites,
                DriveStep::Dropped,
                DriveStep::Props,
            )
                .chain(),
        )
        .configure_sets(
            Own::Film,
            (
                FilmStep::Pose,
                FilmStep::Surroundings,
                FilmStep::Lights,
                FilmStep::Mark,
                FilmStep::End,
            )
                .chain(),
        )
        .configure_sets(
            PostUpdate,
            (
                (
                    DirectorSet::Control,
                    DirectorSet::Tick,
                    DirectorSet::Apply.after(bevy::app::AnimationSystems),
                )
                    .chain()
                    .before(bevy::camera::CameraUpdateSystems)
                    .before(TransformSystems::Propagate)
                    .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
                SteppingSystems.in_set(DirectorSet::Tick),
                cameras.chain().in_set(DirectorSet::Apply),
                NewCameraSystems.before(DirectorSet::Control),
                following.after(DirectorSet::Apply),
            ),
        );
}
