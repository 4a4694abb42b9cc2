//! Edits of whole shots.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    numbers::{SAME_TIME, one_frame, settled, tidy, within},
    outcome::{GONE, Outcome, Refusal},
    selection::EditorSelection as Item,
};
use crate::sequence::{
    FovSpec, Key, Lens, Rig, ScalarKey, SequenceAsset, Shot, ShotWindow,
    eval::{CameraSnapshot, Zoom},
};

/// Seconds that a new shot lasts.
pub(crate) const NEW_SHOT: f32 = 5.0;

pub(super) const LAST_SHOT: Refusal =
    Refusal::Borrowed("A sequence needs a shot. New starts an empty one.");

/// The shot on screen at `t`.
pub(crate) fn under(sequence: &SequenceAsset, t: f32) -> Option<usize> {
    let last_started = sequence.shots.iter().rposition(|shot| shot.start <= t);
    last_started.or((!sequence.shots.is_empty()).then_some(0))
}

/// Whether a key of `shot` at `t` on the sequence's clock is not hidden by a trim.
pub(crate) fn shows(shot: &Shot, t: f32) -> bool {
    (shot.start - 1e-3..=shot.end() + 1e-3).contains(&t)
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

/// A lens of the same projection as `view`, with one key of its zoom.
pub(crate) fn lens_of(view: &CameraSnapshot, time: f32, ease: EaseFunction) -> FovSpec {
    let track = |value| [ScalarKey::at(time, tidy(value)).ease(ease)].into();
    match view.zoom {
        Zoom::Angle(radians) => FovSpec::VerticalFovDeg(track(radians.to_degrees())),
        Zoom::Height(units) => FovSpec::Height(track(units)),
    }
}

/// A shot that stays at `view`, with one key at `key_time`.
pub(crate) fn still_shot(
    start: f32,
    duration: f32,
    key_time: f32,
    view: &CameraSnapshot,
    ease: EaseFunction,
) -> Shot {
    let key = Key::at(key_time).pos(view.position.map(tidy)).rot(view.rotation).ease(ease);
    Shot::keys(start, duration, [key])
        .lens(Lens { fov: lens_of(view, key_time, ease), ..default() })
}

/// Cuts at `t`. A shot there is split, which changes no frame; empty time gets a shot of `view`.
pub(super) fn cut(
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

/// Seconds that a shot lasts which is cut to at `t`.
pub(crate) fn room_at(sequence: &SequenceAsset, t: f32) -> f32 {
    let half_frame = one_frame(sequence) / 2.0;
    let later = sequence.shots.iter().find(|shot| shot.start >= t + half_frame);
    match sequence.shots.iter().rfind(|shot| shot.start < t + half_frame) {
        Some(shot) if t - shot.start < half_frame => shot.duration,
        Some(shot) if t < shot.end() - half_frame => shot.end() - t,
        _ => later.map_or(NEW_SHOT, |next| (next.start - t).min(NEW_SHOT)),
    }
}

/// Cuts at `t` to `shot`, which is made to last for [`room_at`] that time.
pub(super) fn cut_to(sequence: &mut SequenceAsset, t: f32, mut shot: Shot) -> Outcome {
    let is_here = |shot: &Shot| (shot.start - t).abs() < one_frame(sequence) / 2.0;
    let index = match sequence.shots.iter().rposition(is_here) {
        Some(index) => index,
        None => cut(sequence, t, &default(), EaseFunction::Linear)?.shot().ok_or(GONE)?,
    };
    let old = &mut sequence.shots[index];
    let in_point = shot.in_point();
    set_window(&mut shot, in_point, old.duration);
    *old = Shot { start: old.start, blend_in: old.blend_in, ..shot };
    Ok(Item::Shot(index))
}

/// The seconds that a shot which is cut to at `t` must fill to leave no gap: it begins the sequence if it is the first, runs
/// up to the next, and if it is the only one, lasts as long as all else.
#[cfg(feature = "editor")]
pub(crate) fn gapless_room(sequence: &SequenceAsset, t: f32) -> Range<f32> {
    let (own, half_frame) = (t..t + room_at(sequence, t), one_frame(sequence) / 2.0);
    let next = sequence.shots.iter().find(|shot| shot.start >= t + half_frame);
    let is_first = sequence.shots.first().is_none_or(|first| first.start >= t + half_frame);
    // A nested scene films wherever there is no shot.
    if sequence.nests() {
        return own;
    }
    let rest = if is_first { sequence.duration() } else { 0.0 };
    (if is_first { 0.0 } else { t })..next.map_or(own.end.max(rest), |next| next.start)
}

/// `span` on whole frames, and widened to any cut that would leave a mere flash of a shot beside it.
#[cfg(feature = "editor")]
pub(crate) fn without_slivers(sequence: &SequenceAsset, span: &Range<f32>) -> Range<f32> {
    /// Seconds.
    const SLIVER: f32 = 0.6;
    let cuts = || {
        sequence
            .shots
            .iter()
            .flat_map(|shot| [shot.start, shot.end()])
            .chain([0.0, sequence.duration()])
    };
    let settle = |t: f32| {
        let nearest = cuts().min_by(|a, b| (a - t).abs().total_cmp(&(b - t).abs()));
        nearest
            .filter(|cut| (cut - t).abs() < SLIVER)
            .unwrap_or_else(|| super::numbers::on_frame(sequence, t))
    };
    Some(settle(span.start)..settle(span.end))
        .filter(|it| it.end - it.start > SAME_TIME)
        .unwrap_or(span.clone())
}

/// Films `span` with `shot`. What was filmed before and after it stays as it was.
pub(super) fn cover(sequence: &mut SequenceAsset, span: Range<f32>, mut shot: Shot) -> Outcome {
    let (half_frame, ease) = (one_frame(sequence) / 2.0, EaseFunction::Linear);
    if span.end - span.start < half_frame {
        return Err("A shot lasts at least a frame.".into());
    }
    // The first shot decides how long the sequence is, and must not cut it short.
    let is_only = sequence.shots.is_empty() && !sequence.nests();
    let span = if is_only { 0.0..span.end.max(sequence.duration()) } else { span };
    for t in [span.start, span.end] {
        let is_split = |it: &Shot| it.start + half_frame <= t && t < it.end() - half_frame;
        if under(sequence, t).is_some_and(|index| is_split(&sequence.shots[index])) {
            cut(sequence, t, &default(), ease)?;
        }
    }
    let [first, after] = [span.start, span.end]
        .map(|t| sequence.shots.partition_point(|it| it.start < t - half_frame));
    let replaced =
        sequence.shots.get(first).filter(|it| first < after && it.start < span.start + half_frame);
    let (start, blend_in) = replaced.map_or((span.start, None), |it| (it.start, it.blend_in));
    let (in_point, nests) = (shot.in_point(), sequence.nests());
    set_window(&mut shot, in_point, tidy(span.end - start));
    sequence.shots.splice(first..after.max(first), [Shot { start, blend_in, ..shot }]);
    if let Some(before) =
        sequence.shots[..first].last_mut().filter(|it| !nests && it.end() < start - SAME_TIME)
    {
        set_window(before, before.in_point(), start - before.start);
    }
    Ok(Item::Shot(first))
}

/// Has all of a shot's lens take in `factor` times the height.
#[cfg(feature = "editor")]
pub(crate) fn widen(shot: &mut Shot, factor: f32) {
    let widened = |fov: &FovSpec, value: f32| match fov {
        FovSpec::Height(_) => value * factor,
        FovSpec::FocalLengthMm { .. } => within(value / factor, 8.0, 600.0),
        FovSpec::VerticalFovDeg(_) => {
            let half = ops::atan(ops::tan(value.to_radians() / 2.0) * factor);
            within(2.0 * half.to_degrees(), 2.0, 120.0)
        }
    };
    let before = shot.lens.fov.clone();
    shot.lens
        .fov
        .track_mut()
        .keys
        .iter_mut()
        .for_each(|key| key.value = tidy(widened(&before, key.value)));
}

/// Moves the cut at a shot's end, so that the next shot gives what this one gains.
pub(super) fn roll(sequence: &mut SequenceAsset, index: usize, cut: f32) -> Outcome {
    sequence.shots.get(index).ok_or(GONE)?;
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

/// Slows or speeds a shot's whole move, so that what it showed in `old` fills its present length.
pub(super) fn refit(shot: &mut Shot, old: &Shot) {
    if old.duration > 0.0 {
        let factor = shot.duration / old.duration;
        retime_keys(shot, factor, 0.0);
        shot.window = old.window.map(|window| ShotWindow {
            in_point: window.in_point * factor,
            source_length: window.source_length * factor,
        });
    }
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

/// Puts each start that rounding has left just off its frame back on it, so that the frame shows that shot.
pub(super) fn settle_starts(sequence: &mut SequenceAsset) {
    let rate = sequence.frames_per_second();
    sequence.shots.iter_mut().for_each(|shot| shot.start = settled(shot.start, rate));
}
