//! What can be done to anything on the timeline: find it, move it, trim it, delete it.

use std::ops::Range;

use super::{EditorSelection as Item, GONE, Outcome, clips, keys, shots, tracks};
use crate::sequence::SequenceAsset;

/// Which end of a shot or clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Start,
    End,
}

/// Where `item` stands on the sequence's clock. A key or marker has no length. `None` if it is gone.
pub(crate) fn span(sequence: &SequenceAsset, item: Item) -> Option<Range<f32>> {
    let instant = |t: f32| t..t;
    match item {
        Item::Shot(index) => sequence.shots.get(index).map(|shot| shot.start..shot.end()),
        Item::Key { shot, track, key } => {
            let shot = sequence.shots.get(shot)?;
            Some(instant(shot.sequence_time(keys::time(shot, track, key)?)))
        }
        Item::Marker(index) => sequence.markers.get(index).map(|marker| instant(marker.time)),
        clip => clips::timing(sequence, clip).map(|timing| timing.span()),
    }
}

/// Moves `item` so that it starts at `t`.
pub(crate) fn move_to(sequence: &mut SequenceAsset, item: Item, t: f32) -> Outcome {
    let t = t.max(0.0);
    match item {
        Item::Shot(index) => shots::move_to(sequence, index, t),
        Item::Key { shot, track, key } => keys::retime(sequence, shot, track, key, t),
        Item::Marker(index) => {
            sequence.markers.get_mut(index).ok_or(GONE)?.time = t;
            Ok(item)
        }
        clip => clips::retime(sequence, clip, |timing| timing.start = t),
    }
}

/// Moves one end of a shot or clip to `t`.
pub(crate) fn trim(sequence: &mut SequenceAsset, item: Item, edge: Edge, t: f32) -> Outcome {
    match (item, edge) {
        (Item::Shot(index), Edge::Start) => shots::trim_start(sequence, index, t),
        (Item::Shot(index), Edge::End) => shots::trim_end(sequence, index, t),
        (clip, edge) => clips::trim(sequence, clip, edge, t),
    }
}

pub(crate) fn delete(sequence: &mut SequenceAsset, item: Item) -> Outcome {
    span(sequence, item).ok_or(GONE)?;
    match item {
        Item::None => {}
        Item::Shot(_) if sequence.shots.len() == 1 => {
            return Err("A take needs a shot. New starts an empty one.".into());
        }
        Item::Shot(index) => _ = sequence.shots.remove(index),
        Item::Key { shot, track, key } => keys::delete(&mut sequence.shots[shot], track, key)?,
        Item::Text(index) => _ = sequence.texts.remove(index),
        Item::Marker(index) => _ = sequence.markers.remove(index),
        Item::Clip { track, clip } => tracks::delete_clip(sequence, track, clip),
        Item::ActorCue { track, cue } => _ = clips::take_cue(sequence, track, cue),
    }
    Ok(Item::None)
}
