//! Who has the picture: the game, a cutscene, the glide home, the viewfinder or an export.

mod anchor;
mod blend_home;
mod cutscenes;
mod dissolve;
mod filming;
mod messages;
mod owner;
mod state;
mod tool;

pub(crate) use anchor::CameraRequest;
pub use blend_home::GlideHome;
pub(crate) use cutscenes::{CutsceneQueue, Request};
pub(crate) use filming::CameraMemory;
pub use messages::{
    MarkerReached, SequenceCut, SequenceFailed, SequenceFinished, SequenceStarted, SequenceWaiting,
};
pub(crate) use owner::{Frame, set_viewfinder_open};
pub use state::{
    DirectorPhase, DirectorState, director_active, director_idle, director_ready,
    gameplay_camera_free,
};
pub(crate) use tool::{Composed, PreviewBindings, Tool, ToolView};

use bevy::prelude::*;

use crate::{
    base::schedules::{
        self, Awake, CameraSystems, ControlStep, DirectorSchedule, FilmStep, TickStep,
    },
    camera,
    playback::{PlayedOut, SequencePlayer},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DirectorState>()
        .init_resource::<DirectorState>()
        .init_resource::<Frame>()
        .init_resource::<GlideHome>()
        .init_resource::<CutsceneQueue>()
        .add_message::<SequenceStarted>()
        .add_message::<SequenceFinished>()
        .add_message::<SequenceFailed>()
        .add_message::<SequenceWaiting>()
        .add_message::<SequenceCut>()
        .add_message::<MarkerReached>()
        .add_observer(anchor::notice_added_player)
        .add_observer(messages::relay_marker)
        .add_observer(messages::relay_wait)
        .add_systems(
            DirectorSchedule::Control,
            (anchor::notice_late_cameras, cutscenes::control.run_if(cutscenes::is_busy))
                .chain()
                .in_set(ControlStep::Cutscenes),
        )
        .add_systems(
            DirectorSchedule::Tick,
            (
                cutscenes::glide
                    .run_if(|frame: Res<Frame>| frame.handback().is_some())
                    .in_set(TickStep::Glide),
                cutscenes::hand_over.run_if(PlayedOut::is_any).in_set(TickStep::HandOver),
            ),
        )
        .add_systems(
            DirectorSchedule::Film,
            cutscenes::film.run_if(cutscenes::is_busy).in_set(FilmStep::Pose),
        )
        .add_systems(
            PostUpdate,
            schedules::run(DirectorSchedule::Film)
                .run_if(|awake: Res<Awake>, tended: camera::Tended| {
                    awake.is_awake() || !tended.is_empty()
                })
                .in_set(CameraSystems::Frame),
        );

    let world = app.world_mut();
    let spawned_early: Vec<_> =
        world.query_filtered::<Entity, With<SequencePlayer>>().iter(world).collect();
    spawned_early.into_iter().for_each(|entity| anchor::adopt_player(world, entity));
}
