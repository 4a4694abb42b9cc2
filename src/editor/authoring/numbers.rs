//! Keeping times on frames, and numbers readable.

use crate::sequence::SequenceAsset;

/// Metres ahead of a camera at which it is taken to be looking, if nothing says otherwise.
pub(super) const SUBJECT_DISTANCE: f32 = 5.0;

/// The latest time that an edit may reach, in seconds. Beyond it an `f32` cannot count frames.
pub(crate) const LATEST: f32 = 86_400.0;

/// Seconds within which two times are one, after rounding.
pub(super) const SAME_TIME: f32 = 1e-4;

/// `t` on the nearest frame of `sequence`, from 0 to [`LATEST`].
pub(crate) fn on_frame(sequence: &SequenceAsset, t: f32) -> f32 {
    let rate = sequence.frames_per_second();
    (within(t, 0.0, LATEST) * rate).round() / rate
}

/// The first frame that is not before `t`.
pub(crate) fn frame_from(sequence: &SequenceAsset, t: f32) -> f32 {
    on_frame(sequence, t + 0.49 * one_frame(sequence))
}

/// `t` on its frame, if rounding has left it just off one.
pub(super) fn settled(t: f32, frames_per_second: f32) -> f32 {
    let frame = (t * frames_per_second).round() / frames_per_second;
    if (frame - t).abs() < SAME_TIME { frame } else { t }
}

/// Seconds in one frame: the least that anything lasts.
pub(crate) fn one_frame(sequence: &SequenceAsset) -> f32 {
    sequence.frames_per_second().recip()
}

/// As `clamp`, but safe with the NaNs and crossed limits of a broken file. `min` wins.
pub(crate) fn within(value: f32, min: f32, max: f32) -> f32 {
    value.max(min).min(max).max(min)
}

/// A captured number without its noise, so that the file stays readable.
pub(crate) fn tidy(value: f32) -> f32 {
    ((f64::from(value) * 1e4).round() / 1e4) as f32
}
