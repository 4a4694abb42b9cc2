use std::sync::Arc;

use bevy::{asset::AssetLoadError, prelude::*};
use thiserror::Error;

use crate::{eval::BakeError, sequence::SequenceAsset};

/// A take began. Exactly one [`SequenceFinished`] follows it.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceStarted {
    /// The camera that holds the take's [`SequencePlayer`](super::SequencePlayer).
    pub camera: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
}

/// A take ended. It is sent before the glide home.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceFinished {
    /// The camera that held the take's [`SequencePlayer`](super::SequencePlayer).
    pub camera: Entity,
    /// What was playing.
    pub sequence: AssetId<SequenceAsset>,
    /// Why it ended.
    pub reason: FinishReason,
}

/// Why a take ended.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FinishReason {
    /// It played to its end.
    Completed,
    /// The game skipped it.
    Skipped,
    /// The game stopped it.
    Stopped,
    /// Another play took over.
    Replaced,
    /// Its camera was despawned, or the viewfinder took the frame.
    Interrupted,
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

/// Why a play could not start.
#[derive(Error, Debug, Clone)]
#[non_exhaustive]
pub enum FailReason {
    /// The file is missing, or is not a sequence.
    #[error("{0}")]
    Load(Arc<AssetLoadError>),
    /// The handle has no asset, and none is on its way.
    #[error("the asset was removed, or its path lies outside the assets folder")]
    Missing,
    /// The sequence has a fault.
    #[error("{0}")]
    Bake(BakeError),
}

/// Playback crossed a marker, in either direction.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct MarkerReached {
    /// The camera that holds the take's [`SequencePlayer`](super::SequencePlayer).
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
    /// The index of the shot that is now playing.
    pub shot: usize,
}

/// The playhead reached a wait. It goes on after [`continue_sequence`](super::DirectorCommands::continue_sequence).
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct SequenceWaiting {
    /// The camera that holds the take's [`SequencePlayer`](super::SequencePlayer).
    pub camera: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
    /// The wait's name.
    pub name: String,
}
