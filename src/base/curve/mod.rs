//! Curve helpers for camera moves: [`Bezier`] is a custom ease, and [`ArcLengthLut`] moves along a curve at an even
//! speed.
//!
//! ```
//! use bevy_director::curve::Bezier;
//!
//! let ease_in_out = Bezier(0.42, 0.0, 0.58, 1.0);
//! assert!(ease_in_out.ease(0.25) < 0.25);
//! assert_eq!(ease_in_out.ease(1.0), 1.0);
//! ```

mod arc_length;
pub(crate) mod centripetal;
mod clip_index;
pub(crate) mod moments;
mod pace;
mod thin;
mod time_index;

pub use arc_length::ArcLengthLut;
pub(crate) use clip_index::ClipIndex;
pub use pace::Bezier;
pub(crate) use pace::Pace;
#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use thin::{Sample, Tolerance, thin, thin_by};
pub(crate) use time_index::{TimeIndex, count_early};

use bevy::prelude::*;

use crate::base::portable::PortableQuat;

/// The weight that `ease` gives a `fraction` of the way. It may overshoot, but is always finite.
#[inline]
pub(crate) fn eased(ease: EaseFunction, fraction: f32) -> f32 {
    let fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
    match ease {
        EaseFunction::Linear => fraction,
        // Bevy's step count overflows near `isize::MAX`, and so many steps are a line anyway.
        EaseFunction::Steps(steps, _) if steps > 1 << 24 => fraction,
        _ => Some(ease.sample_unchecked(fraction))
            .filter(|weight| weight.is_finite())
            .unwrap_or(fraction),
    }
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, weight: f32) -> f32 {
    from + (to - from) * weight
}

/// `rotation` at unit length, however large or small it was. `None` if it is zero or not finite.
#[inline(always)]
pub(crate) fn unit_rotation(rotation: Quat) -> Option<Quat> {
    if (rotation.portable_dot(rotation) - 1.0).abs() < 1e-6 {
        Some(rotation)
    } else {
        rescaled(rotation)
    }
}

#[cold]
fn rescaled(rotation: Quat) -> Option<Quat> {
    let parts = Vec4::from(rotation);
    Some(Quat::from_vec4(parts / parts.abs().max_element()).portable_normalize())
        .filter(|unit| unit.is_finite())
}
