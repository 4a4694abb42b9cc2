//! The viewfinder and the editor, driven by pointer and keyboard messages over real UI layout.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
#[path = "../support/speech.rs"]
mod speech;

mod actors;
mod agreement;
mod business;
mod casting;
mod choosing;
mod coverage;
mod cues;
mod curves;
mod cutting;
mod defaults;
mod drafts;
mod entities;
mod faces;
mod files;
mod film;
mod flat;
mod free_view;
mod fuzz;
mod host;
mod inspector;
mod intro;
mod key_scene;
mod keyboard;
mod lanes;
mod order;
mod pages;
mod panels;
mod picking;
mod plan;
mod previewing;
mod random_edits;
mod revising;
mod room;
mod shots;
mod tavern;
mod timeline;
mod tracks;
mod transfer;
mod viewfinder;
#[cfg(unix)]
mod voices;
mod walks;

use bevy_director::prelude::*;
use support::slide;

/// Two shots of four seconds, a text block and a cue.
fn scene() -> SequenceAsset {
    SequenceAsset {
        shots: vec![slide(0.0, 4.0, 0.0), slide(4.0, 4.0, 100.0)],
        texts: vec![TextBlock::at(1.0, 2.0, "Hello")],
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(1.0, 2.0, "wave"))],
        ..SequenceAsset::empty("scene")
    }
}

fn rail(points: Vec<bevy::math::Vec3>) -> Rig {
    Rig::Rail {
        points,
        kind: Default::default(),
        constant_speed: true,
        progress: Default::default(),
    }
}
