//! Tells the actors who is speaking.

use bevy::prelude::*;

use super::Line;
use crate::{
    actors::{Talker, Talkers},
    playback::ActiveClips,
};

/// Tells the actors who is speaking.
pub(super) fn note_talkers(lines: Res<ActiveClips<Line>>, mut talkers: ResMut<Talkers>) {
    /// Seconds in which a speaker's hands get going, and come to rest.
    const FADE: f32 = 0.4;
    let talker = |line: &crate::playback::ActiveClip<Line>| {
        let to_edge = line.local_time.min(line.duration - line.local_time);
        Some(Talker {
            actor: line.entity?,
            secs: line.local_time,
            weight: (to_edge / FADE).clamp(0.0, 1.0),
        })
    };
    if !(lines.is_empty() && talkers.0.is_empty()) {
        talkers.0.clear();
        talkers.0.extend(lines.iter().filter_map(talker));
    }
}
