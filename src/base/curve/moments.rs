//! The one rule for when two times are the same moment.
//!
//! Files hold decimals and `f32` holds binary, so a clip from 0.2 that lasts 1.1 does not end at
//! exactly 1.3. Whatever asks if something has begun or ended asks here.

/// Seconds within which two times near `t` are one moment: 0.1 ms, and what `f32` rounds away there.
#[inline(always)]
pub(crate) fn tolerance(t: f32) -> f32 {
    1e-4 + t.abs().min(f32::MAX) * (2.0 * f32::EPSILON)
}

/// The latest time that is the same moment as `t`.
#[inline(always)]
pub(crate) fn latest(t: f32) -> f32 {
    t + tolerance(t)
}

/// The earliest time that is the same moment as `t`.
#[inline(always)]
pub(crate) fn earliest(t: f32) -> f32 {
    t - tolerance(t)
}

/// Whether `moment` has come by the time `t`.
#[inline(always)]
pub(crate) fn has_come(moment: f32, t: f32) -> bool {
    moment <= latest(t)
}

/// Whether `start` has come by the time `t`, and `end` has not.
#[inline]
pub(crate) fn is_within(start: f32, end: f32, t: f32) -> bool {
    (start..end).contains(&latest(t))
}

/// A time at which `moment` has only just not come.
#[inline]
pub(crate) fn just_before(moment: f32) -> f32 {
    moment - 2.0 * tolerance(moment)
}
