//! Edits of tracks and their clips, whatever their kind.

use bevy::prelude::*;

use super::{
    outcome::{GONE, Outcome, Refusal},
    selection::EditorSelection as Item,
};
use crate::{
    sequence::{Clip, Payload, SequenceAsset, TargetRef, Track, loader::rewrite_payload},
    timeline::kind::{DataChange, Kind, TrackKinds},
};

pub(crate) fn clip_at(sequence: &SequenceAsset, track: usize, clip: usize) -> Option<&Clip> {
    sequence.tracks.get(track)?.clips.get(clip)
}

/// Adds a clip to the track at `track`, or with `None` to a new one.
pub(super) fn add_clip(
    sequence: &mut SequenceAsset,
    kind: &str,
    target: Option<&str>,
    track: Option<usize>,
    clip: Clip,
) -> Outcome {
    let track = track.unwrap_or_else(|| {
        let target = target.map(|name| TargetRef::Entity(name.into()));
        sequence.tracks.push(Track { kind: kind.into(), target, ..default() });
        sequence.tracks.len() - 1
    });
    let clips = &mut sequence.tracks.get_mut(track).filter(|it| it.kind == kind).ok_or(GONE)?.clips;
    clips.push(clip);
    Ok(Item::Clip { track, clip: clips.len() - 1 })
}

pub(crate) const ONLY_IN_FILE: Refusal = Refusal::Borrowed("That can only be changed in the file.");

/// `data` after a change to its fields, in the words of whoever wrote it.
pub(crate) fn changed_fields(
    data: &Payload,
    kind: &Kind,
    change: impl FnOnce(&mut dyn PartialReflect) -> Result<(), Refusal>,
) -> Result<Payload, Refusal> {
    let mut fields = (kind.decode)(data).ok_or("This clip's data cannot be read.")?;
    change(&mut *fields)?;
    let new = (kind.encode)(&*fields).ok_or("That cannot be written as RON.")?;
    Ok(rewrite_payload(data, new, |data| (kind.encode)(&*(kind.decode)(data)?)))
}

/// As [`changed_fields`], for a change that any kind can take.
pub(super) fn changed_data(
    data: &Payload,
    kind: &Kind,
    change: DataChange,
) -> Result<Payload, Refusal> {
    let new = (kind.change)(data, change)?;
    Ok(rewrite_payload(data, new, |data| (kind.change)(data, DataChange::None).ok()))
}

pub(super) fn move_handle(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    index: usize,
    place: Vec3,
) -> Outcome {
    let Item::Clip { track, clip } = item else { return Err(GONE) };
    let track = sequence.tracks.get_mut(track).ok_or(GONE)?;
    let (kind, data) =
        (kinds.get(&track.kind).ok_or(GONE)?, &mut track.clips.get_mut(clip).ok_or(GONE)?.data);
    if !place.is_finite() {
        return Err("That is no place.".into());
    }
    *data = changed_data(data, kind, DataChange::Handle(index, place))?;
    Ok(item)
}

/// Removes a clip, and its track with it if that was the last.
pub(super) fn delete_clip(sequence: &mut SequenceAsset, track: usize, clip: usize) {
    sequence.tracks[track].clips.remove(clip);
    if sequence.tracks[track].clips.is_empty() {
        sequence.tracks.remove(track);
    }
}
