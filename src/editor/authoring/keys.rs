//! Edits of camera and lens keys.

use bevy::prelude::*;

use super::{
    numbers::{SUBJECT_DISTANCE, tidy, within},
    outcome::{GONE, Outcome, Refusal},
    selection::{EditorSelection as Item, KeyTrack},
    shots,
};
use crate::sequence::{
    FocusTrack, FovSpec, Key, KeyInterp, LensUnit, Rig, ScalarKey, ScalarTrack, SequenceAsset,
    Shot, eval::Zoom,
};

/// Seconds within which a new key replaces an old one.
const REPLACES_WITHIN: f32 = 0.05;

/// Metres within which a key counts as near the camera.
const NEAR: f32 = 2.0;

/// A key's time on its shot's clock.
pub(crate) fn time(shot: &Shot, track: KeyTrack, key: usize) -> Option<f32> {
    match track {
        KeyTrack::Camera => shot.camera_keys().get(key).map(|key| key.time),
        KeyTrack::Lens => shot.lens.fov.track().keys.get(key).map(|key| key.time),
    }
}

/// Puts `key` in its place in time, and gives its index.
pub(super) fn insert<K>(keys: &mut Vec<K>, key: K, time_of: fn(&K) -> f32) -> usize {
    let index = keys
        .iter()
        .rposition(|other| time_of(other) <= time_of(&key))
        .map_or(0, |before| before + 1);
    keys.insert(index, key);
    index
}

/// The index of the key that `new` replaces, or of `new` itself, inserted.
pub(super) fn find_or_insert<K>(keys: &mut Vec<K>, new: K, time_of: fn(&K) -> f32) -> usize {
    let distance = |index: &usize| (time_of(&keys[*index]) - time_of(&new)).abs();
    let nearest = (0..keys.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest
        .filter(|index| distance(index) <= REPLACES_WITHIN)
        .unwrap_or_else(|| insert(keys, new, time_of))
}

/// `zoom` as the value of a key. Between projections, what is at a usual distance keeps its size.
pub(crate) fn in_unit(unit: LensUnit, zoom: Zoom) -> f32 {
    let height = zoom.height_at(SUBJECT_DISTANCE);
    let angle = zoom.angle().unwrap_or_else(|| 2.0 * (height / 2.0 / SUBJECT_DISTANCE).atan());
    match unit {
        LensUnit::Degrees => angle.to_degrees(),
        LensUnit::Millimetres(filmback) => filmback.focal_length_mm(angle),
        LensUnit::Height => height,
    }
}

/// Keys the lens at `local` seconds on the shot's clock, and gives the key's index.
pub(crate) fn key_zoom(shot: &mut Shot, local: f32, value: f32, ease: EaseFunction) -> usize {
    let keys = &mut shot.lens.fov.track_mut().keys;
    let key = find_or_insert(keys, ScalarKey::at(local, value).ease(ease), |key| key.time);
    keys[key].value = value;
    key
}

/// The key of `track` at `local` seconds, give or take a rounding.
pub(crate) fn key_at(track: &ScalarTrack, local: f32) -> Option<usize> {
    track.keys.iter().position(|key| (key.time - local).abs() < 1e-3)
}

/// Makes `track` be `value` at `local` seconds. A constant stays one; any other keeps its other keys.
pub(crate) fn set_value(track: &mut ScalarTrack, local: f32, value: f32, ease: EaseFunction) {
    match key_at(track, local).or((track.keys.len() == 1).then_some(0)) {
        Some(index) => track.keys[index].value = value,
        None => toggle_key(track, local, value, ease),
    }
}

/// Removes the key at `local` seconds, or else adds one of `value` there.
pub(crate) fn toggle_key(track: &mut ScalarTrack, local: f32, value: f32, ease: EaseFunction) {
    let key = ScalarKey::at(tidy(local), tidy(value)).ease(ease);
    match key_at(track, local) {
        Some(index) => _ = track.keys.remove(index),
        None => _ = insert(&mut track.keys, key, |key| key.time),
    }
}

/// Puts a lens into another unit. Each key keeps its field of view.
pub(crate) fn set_unit(fov: &mut FovSpec, unit: LensUnit) {
    let (old, mut track) = (fov.unit(), fov.track().clone());
    for key in track.keys.iter_mut().filter(|_| old != unit) {
        key.value = tidy(in_unit(unit, old.zoom(key.value)));
    }
    *fov = match unit {
        LensUnit::Degrees => FovSpec::VerticalFovDeg(track),
        LensUnit::Millimetres(filmback) => FovSpec::FocalLengthMm { track, filmback },
        LensUnit::Height => FovSpec::Height(track),
    };
}

/// Moves a key to sequence time `t`, within its shot. It may pass other keys.
pub(super) fn retime(
    sequence: &mut SequenceAsset,
    index: usize,
    track: KeyTrack,
    key: usize,
    t: f32,
) -> Outcome {
    let shot = sequence.shots.get_mut(index).ok_or(GONE)?;
    time(shot, track, key).ok_or(GONE)?;
    let time = within(shot.local_time(t), 0.0, f32::MAX);
    let key = match (track, &mut shot.rig) {
        (KeyTrack::Camera, Rig::Keys { keys, .. }) => {
            let moved = Key { time, ..keys.remove(key) };
            insert(keys, moved, |key| key.time)
        }
        _ => {
            let keys = &mut shot.lens.fov.track_mut().keys;
            let moved = ScalarKey { time, ..keys.remove(key) };
            insert(keys, moved, |key| key.time)
        }
    };
    shots::set_window(shot, shot.in_point(), shot.duration);
    Ok(Item::Key { shot: index, track, key })
}

pub(super) fn delete(shot: &mut Shot, track: KeyTrack, key: usize) -> Result<(), Refusal> {
    match (track, &mut shot.rig) {
        (KeyTrack::Camera, Rig::Keys { keys, .. }) if keys.len() == 1 => {
            return Err("That is the shot's only camera key, and a shot needs one.".into());
        }
        (KeyTrack::Camera, Rig::Keys { keys, interp }) => {
            keys.remove(key);
            if keys.len() == 1 && *interp == KeyInterp::CatmullRom {
                *interp = KeyInterp::Eased;
            }
        }
        _ if shot.lens.fov.track().keys.len() == 1 => {
            return Err("That is the shot's only lens key, and a shot needs one.".into());
        }
        _ => _ = shot.lens.fov.track_mut().keys.remove(key),
    }
    Ok(())
}

/// The shot with the camera key nearest to `eye`, by its index, less that key and the lens key that was captured with it.
pub(crate) fn without_nearest(
    sequence: &SequenceAsset,
    eye: Vec3,
    t: f32,
) -> Result<(usize, Shot), Refusal> {
    let current = shots::under(sequence, t);
    let candidates = sequence.shots.iter().enumerate().flat_map(|(index, shot)| {
        let is_shown = |key: &Key| shots::shows(shot, shot.sequence_time(key.time));
        let keys = shot
            .camera_keys()
            .iter()
            .enumerate()
            .filter(move |(_, key)| is_shown(key) && key.pos.distance(eye) <= NEAR);
        // Of keys in one spot, it is the one at the playhead.
        let rank = move |key: &Key| {
            (
                key.pos.distance(eye),
                Some(index) != current,
                (shot.sequence_time(key.time) - t).abs(),
            )
        };
        keys.map(move |(n, key)| (rank(key), index, n, key.time))
    });
    let nearest = candidates.reduce(|best, next| if next.0 < best.0 { next } else { best });
    let (_, index, key, time) = nearest.ok_or("There is no key within 2 m of the camera.")?;
    let mut shot = sequence.shots[index].clone();
    delete(&mut shot, KeyTrack::Camera, key)?;
    let lens_keys = &mut shot.lens.fov.track_mut().keys;
    if let Some(twin) =
        lens_keys.iter().position(|key| key.time == time).filter(|_| lens_keys.len() > 1)
    {
        lens_keys.remove(twin);
    }
    Ok((index, shot))
}

/// Keys the focus at `metres`, at `local` seconds. Two such keys are a focus pull.
pub(crate) fn key_focus(shot: &mut Shot, local: f32, metres: f32, ease: EaseFunction) {
    let key = ScalarKey::at(tidy(local), tidy(metres)).ease(ease);
    match &mut shot.lens.focus {
        Some(FocusTrack::Distance(ScalarTrack { keys })) => {
            let index = find_or_insert(keys, key, |key| key.time);
            keys[index].value = key.value;
        }
        focus => *focus = Some(FocusTrack::Distance([key].into())),
    }
}
