//! Tracks, performers, casting, and the flow from one sequence to the next.

#[path = "../support/mod.rs"]
mod support;

#[path = "../../examples/custom_wait/arrival.rs"]
mod arrival;

#[cfg(feature = "audio")]
mod audio;
mod carriers;
mod choices;
mod conversations;
mod fades;
mod film;
mod flow;
mod gazes_and_props;
mod giving_back;
mod guarantees;
mod guarantees_at_large;
mod guarantees_of_actors;
mod kinds;
mod lines;
mod lips;
#[cfg(any(feature = "audio", feature = "export"))]
mod lips_recorded;
mod many_takes;
mod moments;
mod names;
mod nesting;
mod outside_clock;
mod own_kinds;
mod patched_saves;
#[cfg(feature = "animation")]
mod performers;
#[cfg(feature = "avian3d")]
mod physics;
mod plays;
mod properties;
mod released_saves;
mod replay;
mod saved_takes;
mod sounds;
mod sprites;
mod staging;
mod takes;
mod waits;
mod walks;
mod written;
#[cfg(feature = "yarn")]
mod yarn;

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::Property};

/// Four seconds in which the camera's x is the playhead.
fn with_tracks(tracks: impl Into<Vec<Track>>) -> SequenceAsset {
    SequenceAsset { tracks: tracks.into(), ..support::slider(4.0) }
}

/// Moves `name` from x = 10 to 20 between 1 s and 3 s.
fn walk(name: &str) -> Track {
    let path =
        Property::new("Transform.translation").key(0.0, Vec3::X * 10.0).key(2.0, Vec3::X * 20.0);
    Track::of().on(name).clip(1.0, 2.0, path).build()
}

fn place(game: &support::Game, entity: Entity) -> Vec3 {
    game.get::<Transform>(entity).translation
}
