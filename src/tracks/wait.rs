//! Waiting for the game, as dialogue waits for a button.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{AddTrackKind, TrackKind, active::decode};
use crate::{
    player::{Stop, TrackHooks},
    sequence::Track,
};

/// Holds the playhead at the end of the clip until the game calls
/// [`continue_sequence`](crate::DirectorCommands::continue_sequence).
///
/// A call made anywhere in the clip counts. Seeks, skips, playing backward and the editor's preview pass it by.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Wait {
    /// What [`SequenceWaiting`](crate::SequenceWaiting) calls it. Default: empty.
    pub name: String,
    /// Whether the clip's stretch plays round and round meanwhile. Default: false.
    pub repeat: bool,
}

impl Wait {
    /// A wait that stands still.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), repeat: false }
    }

    /// Plays the clip's stretch round and round instead.
    #[must_use]
    pub fn repeating(mut self) -> Self {
        self.repeat = true;
        self
    }
}

impl TrackKind for Wait {
    const NAME: &'static str = "Wait";

    fn caption(&self) -> String {
        format!(
            "{} {}",
            if self.repeat { "Loop until" } else { "Wait for" },
            if self.name.is_empty() { "the game" } else { &self.name }
        )
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_track_kind::<Wait>().world_mut().resource_mut::<TrackHooks>().stops = stops;
}

fn stops(tracks: &[Track]) -> Vec<Stop> {
    let waits =
        decode::<Wait>(tracks).into_iter().filter(|wait| wait.clip.end() >= 0.0).map(|wait| {
            let from = wait.clip.start.max(0.0);
            // A hair before the end, so that a caption which ends with the clip still shows.
            Stop {
                name: wait.data.name.clone(),
                from,
                at: wait.clip.end().next_down().max(from),
                repeats: wait.data.repeat,
            }
        });
    let mut stops: Vec<_> = waits.collect();
    stops.sort_by(|a, b| a.at.total_cmp(&b.at));
    stops
}
