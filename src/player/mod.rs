//! Playback: phases, the playhead, commands and messages.

mod commands;
mod director;
mod handback;
mod messages;
mod playhead;
mod screening;
mod state;
mod take;
mod transport;

pub use commands::{DirectorCommands, PlayOptions};
pub use messages::{
    FailReason, FinishReason, MarkerReached, SequenceCut, SequenceFailed, SequenceFinished,
    SequenceStarted,
};
pub(crate) use screening::{Moment, Screening};
pub use state::{
    ActiveActorCues, ActiveTexts, DirectorPhase, DirectorState, director_active, director_idle,
    gameplay_camera_free,
};
pub use transport::{ClockSource, LoopMode, Playback, SequencePlayer};

pub use crate::camera::{CameraLook, CineCamera, HandoffCamera, HideDuringTake};

use bevy::prelude::*;

use crate::{DirectorSet, camera::CameraSystems, lend::Lendable};

/// All of the player's systems. They do nothing while the viewfinder is up.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlayerSystems;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<SequencePlayer>()
        .register_type::<DirectorState>()
        .register_type::<ActiveTexts>()
        .register_type::<ActiveActorCues>()
        .init_resource::<DirectorState>()
        .init_resource::<ActiveTexts>()
        .init_resource::<ActiveActorCues>()
        .init_resource::<commands::Requests>()
        .init_resource::<Lendable<director::Director>>()
        .add_message::<SequenceStarted>()
        .add_message::<SequenceFinished>()
        .add_message::<SequenceFailed>()
        .add_message::<SequenceCut>()
        .add_message::<MarkerReached>()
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
                director::tick.run_if(director::is_busy).in_set(DirectorSet::Tick),
                director::film.run_if(director::is_busy).in_set(CameraSystems::Film),
            )
                .in_set(PlayerSystems),
        );
}
