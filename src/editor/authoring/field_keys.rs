//! Keying a field of an entity or of a resource, on whichever property clip suits.

use bevy::prelude::*;

use super::{
    clips::NEW_CLIP,
    keys::insert,
    numbers::{one_frame, tidy},
    outcome::{GONE, Outcome},
    selection::EditorSelection as Item,
    tracks::{add_clip, changed_data},
};
use crate::{
    base::driven::Value,
    sequence::{Clip, SequenceAsset, loader::encode_payload},
    timeline::kind::{DataChange, PropertyKey, TrackKind, TrackKinds},
    tracks::{Morph, Property},
};

/// Seconds within which a key is at the playhead.
const SAME_KEY: f32 = 1e-3;

/// What stands before a morph target's name, to make it a path like a field's. No type has a space in its name.
pub(crate) const MORPH_TARGETS: &str = "Morph targets.";

/// The kind of clip that keys `path`.
pub(crate) fn kind_for(path: &str) -> &'static str {
    if path.starts_with(MORPH_TARGETS) { Morph::NAME } else { Property::NAME }
}

/// A property clip, or a morph target's as one, by its track and its place in that.
pub(crate) struct FieldClip {
    pub track: usize,
    pub clip: usize,
    /// Seconds on the sequence's clock.
    pub start: f32,
    pub property: Property,
}

impl FieldClip {
    /// The index of the key at `t` on the sequence's clock.
    pub fn key_at(&self, t: f32) -> Option<usize> {
        self.property.keys.iter().rposition(|key| (self.start + key.time - t).abs() < SAME_KEY)
    }
}

/// The property clips of `entity`, or with `None` of resources, in order of start.
pub(crate) fn clips_of(sequence: &SequenceAsset, entity: Option<&str>) -> Vec<FieldClip> {
    let tracks = sequence.tracks.iter().enumerate();
    let own = tracks.filter(|(_, it)| {
        [Property::NAME, Morph::NAME].contains(&&*it.kind) && it.entity_name() == entity && !it.mute
    });
    let mut clips: Vec<_> = own
        .flat_map(|(track, it)| {
            let of_morph = |Morph { name, keys }| Property {
                keys,
                ..Property::new(MORPH_TARGETS.to_owned() + &name)
            };
            let read = move |clip: &Clip| {
                if it.kind == Morph::NAME { clip.data().map(of_morph) } else { clip.data() }
            };
            it.clips.iter().enumerate().filter_map(move |(clip, it)| {
                Some(FieldClip { track, clip, start: it.start, property: read(it)? })
            })
        })
        .collect();
    clips.sort_by(|a, b| a.start.total_cmp(&b.start));
    clips
}

/// The one of `clips` that drives `path` at `t`, or else the first that will.
pub(crate) fn clip_for<'a>(clips: &'a [FieldClip], path: &str, t: f32) -> Option<&'a FieldClip> {
    let mut of_field = clips.iter().filter(|clip| clip.property.path == path);
    of_field.clone().rfind(|clip| clip.start <= t + SAME_KEY).or_else(|| of_field.next())
}

/// Keys `value` at `t`. A clip that does not reach that time is lengthened, and a field with none gets one.
pub(super) fn key_field(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    entity: Option<&str>,
    path: &str,
    t: f32,
    value: Value,
    ease: EaseFunction,
) -> Outcome {
    let clips = clips_of(sequence, entity);
    let Some(found) = clip_for(&clips, path, t) else {
        let property = Property::new(path).key(tidy(t), like(value, None)).ease(ease);
        let (fault, data) = match path.strip_prefix(MORPH_TARGETS) {
            Some(name) => {
                let morph = Morph { keys: property.keys, ..Morph::new(name) };
                (morph.fault(), encode_payload(&morph))
            }
            None => (property.fault(), encode_payload(&property)),
        };
        fault.map_or(Ok(()), |cause| Err(format!("That cannot be keyed: {cause}.")))?;
        let data = data.map_err(|error| error.to_string())?;
        let duration =
            Some(sequence.duration().max(t)).filter(|secs| *secs > 0.0).unwrap_or(NEW_CLIP);
        return add_clip(
            sequence,
            kind_for(path),
            entity,
            None,
            Clip { duration, data, ..default() },
        );
    };
    let (mut keys, frame) = (found.property.keys.clone(), one_frame(sequence));
    if !value.is_usable() || keys.first().is_some_and(|key| key.value.sort() != value.sort()) {
        return Err(format!("The keys of {path} hold another sort of value.").into());
    }
    let value = like(value, found.property.sample(t - found.start));
    let lead = (found.start - t).max(0.0);
    keys.iter_mut().for_each(|key| key.time += lead);
    match found.key_at(t) {
        Some(index) => keys[index].value = value,
        None => {
            let key = PropertyKey { ease, ..PropertyKey::at(tidy(t - found.start + lead), value) };
            let index = insert(&mut keys, key, |key| key.time);
            // A hold that ran past the new key ends at it.
            if let Some(before) = index.checked_sub(1).map(|before| &mut keys[before]) {
                before.hold = if before.time + before.hold > key.time { 0.0 } else { before.hold };
            }
        }
    }
    let clip = &mut sequence.tracks[found.track].clips[found.clip];
    clip.data =
        changed_data(&clip.data, kinds.get(kind_for(path)).ok_or(GONE)?, DataChange::Keys(keys))?;
    (clip.start, clip.duration) =
        (clip.start - lead, (clip.duration + lead).max(t - clip.start).max(frame));
    Ok(Item::Clip { track: found.track, clip: found.clip })
}

/// `value` without its noise, and written as `near` is. A rotation takes the angles that are nearest to those.
fn like(value: Value, near: Option<Value>) -> Value {
    match (value, near) {
        (Value::Number(number), _) => Value::Number(tidy(number)),
        (Value::Vec3(vector), _) => Value::Vec3(vector.map(tidy)),
        (Value::Rotation(rotation), None | Some(Value::Degrees(_))) => {
            let near = if let Some(Value::Degrees(near)) = near { near } else { Vec3::ZERO };
            let angles =
                Vec3::from(rotation.normalize().to_euler(EulerRot::YXZ)).map(f32::to_degrees);
            let turn = (angles - near + 180.0).rem_euclid(Vec3::splat(360.0)) - 180.0;
            Value::Degrees((near + turn).map(|degrees| tidy(degrees / 10.0) * 10.0).map(tidy))
        }
        (Value::Degrees(_), Some(Value::Rotation(_))) => value.plain(),
        _ => value,
    }
}
