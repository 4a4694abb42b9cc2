//! Edits of several items at once.

use std::{collections::HashSet, ops::Range};

use super::{
    clips, items, keys,
    numbers::within,
    outcome::{GONE, Outcome},
    selection::{EditorSelection as Item, KeyTrack},
    shots,
};
use crate::{sequence::SequenceAsset, timeline::kind::TrackKinds};

/// Every shot, text, cue, clip and marker.
pub(crate) fn everything(sequence: &SequenceAsset) -> Vec<Item> {
    let markers = (0..sequence.markers.len()).map(Item::Marker);
    let is_timed = |item: &Item| !matches!(item, Item::Clip { track, .. } if !sequence.tracks[*track].has_time());
    let clips = clips::all(sequence).filter(is_timed);
    (0..sequence.shots.len()).map(Item::Shot).chain(markers).chain(clips).collect()
}

/// From the first start to the last end.
pub(crate) fn span(sequence: &SequenceAsset, group: &[Item]) -> Option<Range<f32>> {
    let spans = group.iter().filter_map(|&item| items::span(sequence, item));
    spans.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
}

/// `group` in document order, less the keys that go along with their shot anyway.
pub(super) fn distinct(group: &[Item]) -> Vec<Item> {
    let all: HashSet<_> = group.iter().copied().collect();
    let is_carried =
        |item: &Item| matches!(item, Item::Key { shot, .. } if all.contains(&Item::Shot(*shot)));
    let mut items: Vec<_> = all.iter().copied().filter(|item| !is_carried(item)).collect();
    items.sort_by_key(|item| match *item {
        Item::Key { shot, track, key } => (usize::from(track == KeyTrack::Lens), shot, key),
        Item::Shot(index) => (2, index, 0),
        Item::Text(index) => (3, index, 0),
        Item::Marker(index) => (4, index, 0),
        Item::ActorCue { track, cue } => (5, track, cue),
        Item::Clip { track, clip } => (6, track, clip),
        Item::None | Item::Entity(_) => (7, 0, 0),
    });
    items
}

/// Moves all of `group` by `secs`, or as far as it can go. No shot or key passes another, so every index holds.
pub(super) fn shift(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    group: &[Item],
    secs: f32,
) -> Outcome {
    let mut group = distinct(group);
    let moving: HashSet<_> = group.iter().copied().collect();
    let (mut back, mut forward) = (f32::MAX, f32::MAX);
    for &item in &group {
        let own = items::span(sequence, item).ok_or(GONE)?;
        let (floor, neighbours) = match item {
            Item::Shot(index) => (0.0, [index.wrapping_sub(1), index + 1].map(Item::Shot)),
            Item::Key { shot, track, key } => (
                sequence.shots[shot].start,
                [key.wrapping_sub(1), key + 1].map(|key| Item::Key { shot, track, key }),
            ),
            _ => (0.0, [Item::None; 2]),
        };
        let [before, after] = neighbours
            .map(|other| items::span(sequence, other).filter(|_| !moving.contains(&other)));
        // Keys keep a hair apart, so that their order is never in doubt.
        let hair = if matches!(item, Item::Key { .. }) { 1e-3 } else { 0.0 };
        if let Item::Key { shot, .. } = item {
            (back, forward) =
                (back.min(own.start - floor), forward.min(sequence.shots[shot].end() - own.end));
        }
        back = back.min(own.start - before.map_or(floor, |before| before.end + hair));
        forward = forward.min(after.map_or(f32::MAX, |after| after.start - own.end - hair));
    }
    let secs = within(secs, -back.max(0.0), forward.max(0.0));
    if secs > 0.0 {
        group.reverse();
    }
    for &item in group.iter().filter(|_| secs != 0.0) {
        let start = items::span(sequence, item).ok_or(GONE)?.start + secs;
        match item {
            Item::Shot(index) => sequence.shots[index].start = start,
            Item::Key { shot, track, key } => _ = keys::retime(sequence, shot, track, key, start)?,
            _ => _ = items::move_to(sequence, kinds, item, start)?,
        }
    }
    shots::settle_starts(sequence);
    Ok(Item::None)
}

/// Deletes all of `group` but what must stay: a sequence's last shot, and a shot's last key.
pub(super) fn delete(sequence: &mut SequenceAsset, group: &[Item]) -> Outcome {
    let (keys, others): (Vec<_>, Vec<_>) =
        distinct(group).into_iter().rev().partition(|item| matches!(item, Item::Key { .. }));
    let outcomes = keys.into_iter().chain(others).map(|item| items::delete(sequence, item));
    outcomes.reduce(Result::or).unwrap_or(Err(GONE))
}
