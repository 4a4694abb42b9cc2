//! Edits of tracks and their clips, whatever their kind.

use bevy::prelude::*;

use super::{EditorSelection as Item, GONE, Outcome, clips::NEW_CLIP};
use crate::{
    kind::KeyAccess,
    loader::rewrite_payload,
    sequence::{Clip, SequenceAsset, Track},
    tracks::{Fade, Kind, PropertyKey, TrackKind},
};

/// Adds a clip at `t`. Beside a clip of the same kind it is a copy on that track; else it starts a track.
pub(crate) fn add_clip(sequence: &mut SequenceAsset, kind: &Kind, t: f32, beside: Item) -> Outcome {
    if let Item::Clip { track, clip } = beside
        && let Some(Track { clips, .. }) =
            sequence.tracks.get_mut(track).filter(|track| track.kind == kind.name)
    {
        clips.push(Clip { start: t, ..clips.get(clip).ok_or(GONE)?.clone() });
        return Ok(Item::Clip { track, clip: clips.len() - 1 });
    }
    let data = (kind.default)().ok_or("That kind's default cannot be written as RON.")?;
    // A sequence most often opens by fading in.
    let fade_out = if kind.name == Fade::NAME && t == 0.0 { NEW_CLIP } else { 0.0 };
    let clips = vec![Clip { start: t, duration: NEW_CLIP, data, fade_out, ..default() }];
    sequence.tracks.push(Track { kind: kind.name.into(), clips, ..default() });
    Ok(Item::Clip { track: sequence.tracks.len() - 1, clip: 0 })
}

/// Changes a clip's own data.
pub(crate) fn change_data(
    sequence: &mut SequenceAsset,
    item: Item,
    kind: &Kind,
    change: impl FnOnce(&mut dyn PartialReflect) -> Option<()>,
) -> Outcome {
    let Item::Clip { track, clip } = item else { return Err(GONE) };
    let clip =
        sequence.tracks.get_mut(track).and_then(|track| track.clips.get_mut(clip)).ok_or(GONE)?;
    let mut data = (kind.decode)(&clip.data).ok_or("This clip's data cannot be read.")?;
    change(&mut *data).ok_or("That can only be changed in the file.")?;
    let new = (kind.encode)(&*data).ok_or("That cannot be written as RON.")?;
    clip.data = rewrite_payload(&clip.data, new, |data| (kind.encode)(&*(kind.decode)(data)?));
    Ok(item)
}

/// Gives a clip other curve keys.
pub(super) fn set_keys(clip: &mut Clip, access: KeyAccess, keys: Vec<PropertyKey>) -> Option<()> {
    let new = (access.write)(&clip.data, Some(keys))?;
    clip.data = rewrite_payload(&clip.data, new, |data| (access.write)(data, None));
    Some(())
}

/// Removes a clip, and its track with it if that was the last.
pub(super) fn delete_clip(sequence: &mut SequenceAsset, track: usize, clip: usize) {
    sequence.tracks[track].clips.remove(clip);
    if sequence.tracks[track].clips.is_empty() {
        sequence.tracks.remove(track);
    }
}
