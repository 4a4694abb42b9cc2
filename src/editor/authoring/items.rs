//! What can be done to anything on the timeline: find it, move it, trim it, delete it.

use std::ops::Range;

use super::{
    clips, cues, cutting, keys,
    numbers::{LATEST, within},
    outcome::{GONE, Outcome},
    selection::{Edge, EditorSelection as Item},
    shots, tracks,
};
use crate::{
    sequence::{Blend, DocPath, LooseItem, PathStep, SequenceAsset},
    timeline::kind::TrackKinds,
};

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
pub(super) fn move_to(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    t: f32,
) -> Outcome {
    let t = within(t, 0.0, LATEST);
    match item {
        Item::Shot(index) => cutting::move_shot(sequence, kinds, index, t),
        Item::Key { shot, track, key } => keys::retime(sequence, shot, track, key, t),
        Item::Marker(index) => {
            sequence.markers.get_mut(index).ok_or(GONE)?.time = t;
            Ok(item)
        }
        clip => clips::retime(sequence, clip, |timing| timing.start = t),
    }
}

/// Moves one end of a shot or clip to `t`.
pub(super) fn trim(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    edge: Edge,
    t: f32,
) -> Outcome {
    let t = within(t, 0.0, LATEST);
    match (item, edge) {
        (Item::Shot(index), Edge::Start) => shots::trim_start(sequence, index, t),
        (Item::Shot(index), Edge::End) => cutting::trim_end(sequence, kinds, index, t),
        (Item::ActorCue { .. }, Edge::Start) => cues::trim_start(sequence, kinds, item, t),
        (clip, edge) => clips::trim(sequence, clip, edge, t),
    }
}

pub(super) fn add(sequence: &mut SequenceAsset, item: LooseItem) -> Item {
    at_path(&item.add_to(sequence))
}

pub(super) fn delete(sequence: &mut SequenceAsset, item: Item) -> Outcome {
    span(sequence, item).ok_or(GONE)?;
    match item {
        Item::None | Item::Entity(_) => {}
        Item::Shot(_) if sequence.shots.len() == 1 && !sequence.nests() => {
            return Err(shots::LAST_SHOT);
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

/// Seconds of the blend or fade at one end of `item`. For the sequence itself it is the blend home.
pub(crate) fn fade(sequence: &SequenceAsset, item: Item, edge: Edge) -> Option<f32> {
    let secs = |blend: Option<Blend>| blend.map_or(0.0, |blend| blend.secs);
    match item {
        Item::None => Some(secs(sequence.blend_out)),
        Item::Shot(index) => Some(secs(sequence.shots.get(index)?.blend_in)),
        clip => clips::timing(sequence, clip)
            .map(|timing| if edge == Edge::Start { timing.fade_in } else { timing.fade_out }),
    }
}

/// Sets what [`fade`] gives, to no more than the item lasts.
pub(super) fn set_fade(sequence: &mut SequenceAsset, item: Item, edge: Edge, secs: f32) -> Outcome {
    let secs =
        within(secs, 0.0, span(sequence, item).map_or(f32::MAX, |span| span.end - span.start));
    let blend = match item {
        Item::None => &mut sequence.blend_out,
        Item::Shot(index) => &mut sequence.shots.get_mut(index).ok_or(GONE)?.blend_in,
        clip => {
            return clips::retime(sequence, clip, |timing| {
                *(if edge == Edge::Start { &mut timing.fade_in } else { &mut timing.fade_out }) =
                    secs
            });
        }
    };
    *blend = Some(Blend { secs, ..blend.unwrap_or_default() }).filter(Blend::lasts);
    Ok(item)
}

/// The item that a problem is about.
pub(crate) fn at_path(path: &DocPath) -> Item {
    use PathStep::{Field, Index};
    let part = if let [_, _, _, Index(part), ..] = *path.steps() { part } else { 0 };
    match *path.steps() {
        [Field("shots"), Index(shot), ..] => Item::Shot(shot),
        [Field("texts"), Index(text), ..] => Item::Text(text),
        [Field("markers"), Index(marker), ..] => Item::Marker(marker),
        [Field("actors"), Index(track), ..] => Item::ActorCue { track, cue: part },
        [Field("tracks"), Index(track), ..] => Item::Clip { track, clip: part },
        _ => Item::None,
    }
}
