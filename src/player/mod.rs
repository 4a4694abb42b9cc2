//! Playback: phases, the playhead, commands and messages.

mod commands;
mod director;
mod handback;
mod messages;
mod playhead;
mod screening;
mod state;
mod take;
mod timeline;
mod transport;
mod viewer;
mod waits;

pub use commands::{DirectorCommands, PlayOptions};
pub use messages::{
    FailReason, FinishReason, MarkerReached, SequenceCut, SequenceFailed, SequenceFinished,
    SequenceStarted, SequenceWaiting,
};
pub(crate) use screening::{Moment, Screening};
pub(crate) use state::Exporting;
pub use state::{
    ActiveActorCues, ActiveTexts, DirectorPhase, DirectorState, director_active, director_idle,
    gameplay_camera_free,
};
pub(crate) use timeline::{Ending, Leaves, Performance, Stop, Timeline, TrackHooks};
pub use transport::{ClockSource, LoopMode, Playback, SequencePlayer};
pub use viewer::{CaptionTranslator, ViewerSettings};

pub use crate::camera::{CameraLook, CineCamera, HandoffCamera, HideDuringTake};

use bevy::prelude::*;

use crate::{DirectorSet, camera::CameraSystems, lend::Lendable};

/// The first part of [`DirectorSet::Tick`]: the playhead moves, before the tracks follow it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlayheadSystems;

/// All of the player's systems. They do nothing while the viewfinder is up.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlayerSystems;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SequencePlayer>()
        .register_type::<DirectorState>()
        .register_type::<ActiveTexts>()
        .register_type::<ActiveActorCues>()
        .init_resource::<DirectorState>()
        .init_resource::<Exporting>()
        .init_resource::<ActiveTexts>()
        .init_resource::<ActiveActorCues>()
        .init_resource::<commands::Requests>()
        .init_resource::<Lendable<director::Director>>()
        .add_message::<SequenceStarted>()
        .add_message::<SequenceFinished>()
        .add_message::<SequenceFailed>()
        .register_type::<ViewerSettings>()
        .init_resource::<ViewerSettings>()
        .init_resource::<Timeline>()
        .init_resource::<TrackHooks>()
        .add_message::<SequenceWaiting>()
        .add_message::<SequenceCut>()
        .add_message::<MarkerReached>()
        .configure_sets(PostUpdate, PlayheadSystems.in_set(DirectorSet::Tick))
        .add_systems(
            PostUpdate,
            (
                (
                    director::adopt_players,
                    director::reload_changed,
                    director::control.run_if(director::is_busy),
                )
                    .chain()
                    .in_set(DirectorSet::Control),
                director::tick.run_if(director::is_busy).in_set(PlayheadSystems),
                director::film.run_if(director::is_busy).in_set(CameraSystems::Film),
            )
                .in_set(PlayerSystems),
        );
}
