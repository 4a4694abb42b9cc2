//! Edits of whole shots.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{EditorSelection as Item, GONE, Outcome, on_frame, one_frame, within};
use crate::{
    eval::CameraSnapshot,
    sequence::{FovSpec, Key, Lens, Rig, ScalarKey, SequenceAsset, Shot, ShotWindow},
};

/// Seconds that a new shot lasts.
pub(super) const NEW_SHOT: f32 = 5.0;

/// Seconds within which two times are one, after rounding.
const SAME_TIME: f32 = 1e-4;

/// The shot on screen at `t`.
pub(crate) fn under(sequence: &SequenceAsset, t: f32) -> Option<usize> {
    let last_started = sequence.shots.iter().rposition(|shot| shot.start <= t);
    last_started.or((!sequence.shots.is_empty()).then_some(0))
}

/// Shows `duration` seconds of the shot's own clock from `in_point`, and keeps all outside them.
pub(super) fn set_window(shot: &mut Shot, in_point: f32, duration: f32) {
    let source_length = match &shot.rig {
        // Its speed comes from its length.
        Rig::Rail { progress, .. } if progress.keys.is_empty() => shot.source_length(),
        _ => shot.camera_keys().iter().map(|key| key.time).fold(in_point + duration, f32::max),
    };
    let in_point = if in_point.abs() < SAME_TIME { 0.0 } else { in_point };
    let is_whole = in_point == 0.0 && (source_length - duration).abs() < SAME_TIME / 2.0;
    shot.duration = duration;
    shot.window = (!is_whole).then_some(ShotWindow { in_point, source_length });
}

/// A shot that stays at `view`, with one key at `key_time`.
pub(crate) fn still_shot(
    start: f32,
    duration: f32,
    key_time: f32,
    view: &CameraSnapshot,
    ease: EaseFunction,
) -> Shot {
    let fov = ScalarKey::at(key_time, super::keys::tidy(view.fov_y.to_degrees())).ease(ease);
    let key =
        Key::at(key_time).pos(view.position.map(super::keys::tidy)).rot(view.rotation).ease(ease);
    Shot::keys(start, duration, [key])
        .lens(Lens { fov: FovSpec::VerticalFovDeg([fov].into()), ..default() })
}

/// Cuts at `t`. A shot there is split, which changes no frame; empty time gets a shot of `view`.
pub(crate) fn cut(
    sequence: &mut SequenceAsset,
    t: f32,
    view: &CameraSnapshot,
    ease: EaseFunction,
) -> Outcome {
    let half_frame = one_frame(sequence) / 2.0;
    let index = sequence
        .shots
        .iter()
        .rposition(|shot| shot.start < t + half_frame)
        .map_or(0, |before| before + 1);
    let room = sequence.shots.get(index).map_or(NEW_SHOT, |next| (next.start - t).min(NEW_SHOT));
    let new = match index.checked_sub(1).map(|before| &mut sequence.shots[before]) {
        Some(shot) if t - shot.start < half_frame => {
            return Err("There is already a cut here. Move the playhead first.".into());
        }
        Some(shot)
            if t < shot.end() - half_frame
                && shot.blend_in.is_some_and(|blend| t < shot.start + blend.secs - half_frame) =>
        {
            return Err("A cut inside a blend would make the picture jump. Move the playhead past the blend.".into());
        }
        Some(shot) if t < shot.end() - half_frame => {
            let (in_point, head) = (shot.in_point(), t - shot.start);
            let mut tail = Shot { start: t, blend_in: None, ..shot.clone() };
            set_window(&mut tail, in_point + head, shot.duration - head);
            set_window(shot, in_point, head);
            tail
        }
        _ => still_shot(t, room, 0.0, view, ease),
    };
    sequence.shots.insert(index, new);
    Ok(Item::Shot(index))
}

/// Cuts at `t` to the shot that `make` gives for a length. It runs up to the next cut.
pub(crate) fn cut_to(
    sequence: &mut SequenceAsset,
    t: f32,
    make: impl FnOnce(f32) -> Shot,
) -> Outcome {
    let is_here = |shot: &Shot| (shot.start - t).abs() < one_frame(sequence) / 2.0;
    let index = match sequence.shots.iter().rposition(is_here) {
        Some(index) => index,
        None => cut(sequence, t, &default(), EaseFunction::Linear)?.shot().ok_or(GONE)?,
    };
    let old = &mut sequence.shots[index];
    *old = Shot { start: old.start, blend_in: old.blend_in, ..make(old.duration) };
    Ok(Item::Shot(index))
}

/// Moves the cut at a shot's end, so that the next shot gives what this one gains.
pub(crate) fn roll(sequence: &mut SequenceAsset, index: usize, cut: f32) -> Outcome {
    let frame = one_frame(sequence);
    let limit = sequence.shots.get(index + 2).map_or(f32::MAX, |later| later.start);
    let Some([shot, next]) = sequence.shots.get_mut(index..index + 2) else {
        return Err("A roll moves the cut between two shots.".into());
    };
    let start =
        within(next.start + cut - shot.end(), shot.start + frame, next.end().min(limit) - frame);
    let moved = (start - next.start).max(frame - shot.duration);
    set_window(shot, shot.in_point(), shot.duration + moved);
    // A shot with nothing before its first frame gains a held one.
    let lead = (-next.in_point() - moved).max(0.0);
    let in_point = next.in_point() + moved + lead;
    if lead > 0.0 {
        retime_keys(next, 1.0, lead);
    }
    set_window(next, in_point, next.duration - moved);
    next.start += moved;
    settle_starts(sequence);
    Ok(Item::Shot(index))
}

/// Moves a shot's end, and slows or speeds its whole move to fit. What follows moves along.
pub(crate) fn stretch(sequence: &mut SequenceAsset, index: usize, end: f32) -> Outcome {
    let old = sequence.shots.get(index).ok_or(GONE)?.clone();
    ripple(sequence, index, end)?;
    let shot = &mut sequence.shots[index];
    if old.duration > 0.0 {
        let factor = shot.duration / old.duration;
        retime_keys(shot, factor, 0.0);
        shot.window = old.window.map(|window| ShotWindow {
            in_point: window.in_point * factor,
            source_length: window.source_length * factor,
        });
    }
    Ok(Item::Shot(index))
}

/// Multiplies the time of every key of a shot by `factor`, and then adds `shift`.
fn retime_keys(shot: &mut Shot, factor: f32, shift: f32) {
    let even_run = [ScalarKey::at(0.0, 0.0), ScalarKey::at(shot.source_length(), 1.0)];
    match &mut shot.rig {
        Rig::Keys { keys, .. } => keys
            .iter_mut()
            .for_each(|key| (key.time, key.hold) = (key.time * factor + shift, key.hold * factor)),
        Rig::Rail { progress, .. } if progress.keys.is_empty() && shift != 0.0 => {
            *progress = even_run.into()
        }
        _ => {}
    }
    for key in shot.scalar_tracks_mut().into_iter().flat_map(|(_, track)| &mut track.keys) {
        (key.time, key.hold) = (key.time * factor + shift, key.hold * factor);
    }
}

/// Makes a shot the one at `to` in the order. The cuts outside the two places stay where they are.
pub(crate) fn reorder(sequence: &mut SequenceAsset, from: usize, to: usize) -> Outcome {
    sequence.shots.get(from.max(to)).ok_or(GONE)?;
    let (moved, first_start, slots) = rotate(&mut sequence.shots, from, to);
    lay_end_to_end(&mut sequence.shots, moved, first_start, &slots);
    settle_starts(sequence);
    Ok(Item::Shot(to))
}

/// Moves a shot's end. Later shots are pushed along, never covered.
pub(super) fn trim_end(sequence: &mut SequenceAsset, index: usize, end: f32) -> Outcome {
    let frame = one_frame(sequence);
    let (shot, later) =
        sequence.shots.get_mut(index..).and_then(<[Shot]>::split_first_mut).ok_or(GONE)?;
    let old_end = shot.end();
    set_window(shot, shot.in_point(), (end - shot.start).max(frame));
    // An overlap that the author wrote, for a blend, stays as long as it was.
    let push = later.first().map_or(0.0, |next| shot.end() - next.start.max(old_end));
    if push > SAME_TIME {
        later.iter_mut().for_each(|shot| shot.start += push);
        settle_starts(sequence);
    }
    Ok(Item::Shot(index))
}

/// Moves a shot's end, and all that begins at or after it along: shots, texts, cues, markers and clips.
pub(crate) fn ripple(sequence: &mut SequenceAsset, index: usize, end: f32) -> Outcome {
    let frame = one_frame(sequence);
    let (shot, later) =
        sequence.shots.get_mut(index..).and_then(<[Shot]>::split_first_mut).ok_or(GONE)?;
    let old_end = shot.end();
    // With an overlap, the next shot must not come to start before this one.
    let overlap = later.first().map_or(0.0, |next| (old_end - next.start).max(0.0));
    set_window(shot, shot.in_point(), (end - shot.start).max(frame + overlap));
    let shift = shot.end() - old_end;
    later.iter_mut().for_each(|shot| shot.start += shift);

    shift_clips(sequence, old_end, shift);
    settle_starts(sequence);
    Ok(Item::Shot(index))
}

/// Moves a shot's start, and leaves the rest of it where it is in time.
pub(super) fn trim_start(sequence: &mut SequenceAsset, index: usize, start: f32) -> Outcome {
    let shot = sequence.shots.get(index).ok_or(GONE)?;
    let earliest =
        index.checked_sub(1).map_or(0.0, |before| sequence.shots[before].end().min(shot.start));
    let latest =
        sequence.shots.get(index + 1).map_or(shot.end(), |next| next.start.min(shot.end()));
    let start = within(
        start,
        earliest.max(shot.sequence_time(0.0).min(shot.start)),
        latest - one_frame(sequence),
    );
    let shot = &mut sequence.shots[index];
    let moved = start - shot.start;
    set_window(shot, shot.in_point() + moved, shot.duration - moved);
    shot.start = start;
    Ok(Item::Shot(index))
}

/// Moves a shot to `start`. It stops against a neighbour, and past the neighbour's middle they swap.
pub(super) fn move_to(sequence: &mut SequenceAsset, from: usize, start: f32) -> Outcome {
    let shots = &mut sequence.shots;
    let (old_start, duration) =
        shots.get(from).map(|shot| (shot.start, shot.duration)).ok_or(GONE)?;
    let middle = |shot: &Shot| shot.start + shot.duration / 2.0;
    let to = if start > old_start {
        from + shots[from + 1..].iter().take_while(|later| middle(later) < start + duration).count()
    } else {
        from - shots[..from].iter().rev().take_while(|earlier| middle(earlier) > start).count()
    };
    let (moved, first_start, slots) = rotate(shots, from, to);

    let earliest = to.checked_sub(1).map_or(0.0, |before| shots[before].end());
    let latest = shots.get(to + 1).map_or(f32::MAX, |next| next.start - duration);
    if to == from {
        shots[to].start = within(start, earliest.min(old_start), latest.max(old_start));
    } else if start > earliest + SAME_TIME && start < latest - SAME_TIME {
        shots[to].start = start;
    } else {
        lay_end_to_end(shots, moved, first_start, &slots);
        settle_starts(sequence);
    }
    Ok(Item::Shot(to))
}

/// Puts each start that rounding has left a hair off its frame back on it, so that the frame shows that shot.
pub(super) fn settle_starts(sequence: &mut SequenceAsset) {
    for index in 0..sequence.shots.len() {
        let frame = on_frame(sequence, sequence.shots[index].start);
        if (frame - sequence.shots[index].start).abs() < SAME_TIME {
            sequence.shots[index].start = frame;
        }
    }
}

fn lay_end_to_end(shots: &mut [Shot], range: RangeInclusive<usize>, mut start: f32, slots: &[f32]) {
    let limit = shots.get(range.end() + 1).map_or(f32::MAX, |next| next.start);
    for (shot, slot) in shots[range].iter_mut().zip(slots) {
        shot.start = start.min(limit);
        start += slot;
    }
}

/// Changes the order. Gives the places that changed, when the first began, and each shot's slot in seconds.
fn rotate(shots: &mut [Shot], from: usize, to: usize) -> (RangeInclusive<usize>, f32, Vec<f32>) {
    let moved = from.min(to)..=from.max(to);
    // Each shot's time up to the next, so that its gap or overlap travels with it.
    let slot = |index: usize| {
        shots.get(index + 1).map_or(shots[index].duration, |next| next.start - shots[index].start)
    };
    let mut slots: Vec<f32> = moved.clone().map(slot).collect();
    let first_start = shots[*moved.start()].start;
    if to > from {
        shots[moved.clone()].rotate_left(1);
        slots.rotate_left(1);
    } else {
        shots[moved.clone()].rotate_right(1);
        slots.rotate_right(1);
    }

    (moved, first_start, slots)
}

/// Moves every text, cue, clip and marker that begins at or after `from` by `shift` seconds.
pub(super) fn shift_clips(sequence: &mut SequenceAsset, from: f32, shift: f32) {
    let texts = sequence.texts.iter_mut().map(|text| &mut text.start);
    let cues =
        sequence.actors.iter_mut().flat_map(|actor| &mut actor.cues).map(|cue| &mut cue.start);
    let clips =
        sequence.tracks.iter_mut().flat_map(|track| &mut track.clips).map(|clip| &mut clip.start);
    let markers = sequence.markers.iter_mut().map(|marker| &mut marker.time);
    texts
        .chain(cues)
        .chain(clips)
        .chain(markers)
        .filter(|t| **t >= from - SAME_TIME)
        .for_each(|t| *t += shift);
}
