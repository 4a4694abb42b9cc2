//! The messages about the cutscene. Each file of a `next` chain sends its own.

use bevy::prelude::*;

use super::ScreenOwner;
use crate::{
    playback::{FailReason, FinishReason, TakeMarker, TakeWaiting},
    sequence::SequenceAsset,
};

/// A cutscene began. Exactly one [`SequenceFinished`] follows it.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceStarted {
    /// The take's entity.
    pub take: Entity,
    /// The camera that films the shots which name none.
    pub camera: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
}

/// A cutscene ended. It is sent before the blend home.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceFinished {
    /// The take's entity.
    pub take: Entity,
    /// The camera that films the shots which name none.
    pub camera: Entity,
    /// What was playing.
    pub sequence: AssetId<SequenceAsset>,
    /// Why it ended.
    pub reason: FinishReason,
}

/// A play could not start. The game is as it was, and no other message is sent for that play.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceFailed {
    /// What was asked for.
    pub sequence: AssetId<SequenceAsset>,
    /// Why it cannot play.
    pub reason: FailReason,
}

/// The cutscene crossed a marker, in either direction. [`TakeMarker`] also tells of those that a skip passes.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct MarkerReached {
    /// The take's entity.
    pub take: Entity,
    /// The camera that films the shots which name none.
    pub camera: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
    /// The marker's name.
    pub name: String,
    /// The marker's time, in seconds.
    pub time: f32,
}

/// The take switched cameras.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceCut {
    /// The camera that was filming.
    pub from: Entity,
    /// The camera that is filming now.
    pub to: Entity,
    /// The index of the shot that is now playing, in its own file.
    pub shot: usize,
}

/// The playhead reached a wait. It goes on after [`continue_sequence`](crate::DirectorCommands::continue_sequence).
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceWaiting {
    /// The take's entity.
    pub take: Entity,
    /// The camera that films the shots which name none.
    pub camera: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
    /// The wait's name.
    pub name: String,
}

pub(super) fn relay_marker(
    marker: On<TakeMarker>,
    owner: Res<ScreenOwner>,
    mut reached: MessageWriter<MarkerReached>,
) {
    if let Some(filming) =
        owner.filming().filter(|filming| filming.take == marker.take && !marker.is_skipped)
    {
        let (camera, sequence) = (filming.anchor, filming.sequence);
        reached.write(MarkerReached {
            take: marker.take,
            camera,
            sequence,
            name: marker.name.clone(),
            time: marker.time,
        });
    }
}

pub(super) fn relay_wait(
    wait: On<TakeWaiting>,
    owner: Res<ScreenOwner>,
    mut waiting: MessageWriter<SequenceWaiting>,
) {
    if let Some(filming) = owner.filming().filter(|filming| filming.take == wait.take) {
        waiting.write(SequenceWaiting {
            take: wait.take,
            camera: filming.anchor,
            sequence: filming.sequence,
            name: wait.name.clone(),
        });
    }
}
