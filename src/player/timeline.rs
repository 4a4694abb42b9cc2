//! What the player tells the tracks, and what it asks of them.

use std::sync::Arc;

use bevy::prelude::*;

use super::Moment;
use crate::{
    eval::CompiledSequence,
    sequence::{SequenceAsset, Track},
};

/// A sequence's tracks, as one take or preview plays them.
#[derive(Clone)]
pub(crate) struct Performance {
    /// Tells one take from the next, even of the same sequence.
    pub id: u64,
    pub sequence: Arc<CompiledSequence>,
    /// The entity that the sequence is placed at, and where that stood at the start.
    pub origin: Option<(Entity, Isometry3d)>,
    pub moment: Moment,
}

/// How a take or preview ended.
pub(crate) struct Ending {
    /// As it was at the end. After a skip, that is where it would have ended.
    pub performance: Performance,
    /// The entity of each track.
    pub entities: Vec<Option<Entity>>,
    pub leaves: Leaves,
}

/// What an ending leaves behind in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leaves {
    /// It played, or was skipped, to its end.
    FinalState,
    /// It was cut short.
    CurrentState,
    /// It was a preview.
    Nothing,
}

#[derive(Resource, Default)]
pub(crate) struct Timeline {
    pub current: Option<Performance>,
    /// In order. The tracks take them in and clear them.
    pub endings: Vec<Ending>,
    /// How much of the last take's picture is still on screen, from 1 down to 0 on the way home.
    pub linger: f32,
    pub started: u64,
}

/// Where the playhead waits for the game, in seconds on the sequence's clock.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub name: String,
    /// From here on the game may already say to go on.
    pub from: f32,
    pub at: f32,
    /// Whether it goes round from `from` meanwhile.
    pub repeats: bool,
}

#[derive(Resource, Clone, Copy)]
pub(crate) struct TrackHooks {
    /// A sequence's stops, in order of time.
    pub stops: fn(&[Track]) -> Vec<Stop>,
    /// Applies the endings so far to the world.
    pub settle: fn(&mut World),
    /// Loads what a sequence needs, and says whether all of it has come or failed.
    pub preload: fn(&mut World, AssetId<SequenceAsset>) -> bool,
}

impl Default for TrackHooks {
    fn default() -> Self {
        Self { stops: |_| Vec::new(), settle: |_| {}, preload: |_, _| true }
    }
}
