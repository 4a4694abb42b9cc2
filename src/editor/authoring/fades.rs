//! The fade that closes a sequence, by whichever way that is reached.

use bevy::utils::default;

use super::{
    clips::NEW_CLIP,
    numbers::{SAME_TIME, tidy},
};
use crate::{
    sequence::{Clip, SequenceAsset},
    timeline::{Next, StopKind, Timeline, kind::TrackKinds},
};

/// Seconds that a fade needs to be seen as one.
const BRIEFEST: f32 = 0.3;

/// Whether a new clip at `t` would reach the sequence's end, and is nearer to that than to its start.
pub(crate) fn is_at_end(sequence: &SequenceAsset, t: f32) -> bool {
    let end = sequence.duration();
    t + NEW_CLIP >= end - SAME_TIME && t > end / 2.0
}

/// The times of a clip that fades out at the sequence's end, after those of one for each branch that jumps there.
pub(crate) fn closing(sequence: &SequenceAsset, kinds: &TrackKinds) -> Vec<Clip> {
    let (timeline, end) = (Timeline::of_tracks(sequence, kinds, |_| None), sequence.duration());
    let exits = || {
        timeline
            .forks()
            .flat_map(|fork| (0..fork.exits.len()).map(move |exit| (fork, fork.leads_to(exit))))
    };
    let is_over = |next: Next| match next {
        Next::Jump(to) => to > end - BRIEFEST,
        Next::File(_) => true,
        Next::Onward => false,
    };
    let leaving = exits().filter(|(fork, next)| {
        fork.kind != StopKind::Answer && is_over(*next) && fork.end < end - SAME_TIME
    });
    let mut ends: Vec<_> = leaving.map(|(fork, _)| fork.end).chain([end]).collect();
    ends.dedup();
    let fade = |end: f32| {
        // It begins where no branch can enter it halfway.
        let entries = exits().flat_map(|(fork, next)| {
            [Some(fork.end), if let Next::Jump(to) = next { Some(to) } else { None }]
        });
        let start = entries
            .flatten()
            .filter(|t| *t <= end - BRIEFEST)
            .fold((end - NEW_CLIP).max(0.0), f32::max);
        let duration = tidy(end - start);
        // It is black for its last frames, so that no film ends a shade short of that.
        Clip { start: tidy(start), duration, fade_in: tidy(0.9 * duration), ..default() }
    };
    ends.into_iter().map(fade).collect()
}
