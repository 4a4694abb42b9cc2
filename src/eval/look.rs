//! Turning the camera toward things.

use bevy::{math::ops, prelude::*};

/// Metres. Any closer, and rounding decides the direction.
const MIN_DISTANCE: f32 = 1e-5;

/// The square of the sine of the angle from the vertical within which a direction has no heading.
const UPRIGHT: f32 = 1e-10;

/// Whether `direction` points to some side, and not straight up or down.
pub(super) fn has_heading(direction: Vec3) -> bool {
    direction.xz().length_squared() > UPRIGHT * direction.length_squared()
}

/// The rotation that points −Z along `direction` with +Y up, if there is a direction.
///
/// Straight up or down, +Y says nothing about the heading, so that of `previous` is kept.
pub(crate) fn facing(direction: Vec3, previous: impl FnOnce() -> Quat) -> Option<Quat> {
    if direction.length_squared() < MIN_DISTANCE * MIN_DISTANCE {
        return None;
    }
    let back = -direction.try_normalize()?;
    let level_right = Vec3::Y.cross(back);
    let right = if level_right.length_squared() > UPRIGHT {
        level_right.normalize()
    } else {
        (previous() * Vec3::X).with_y(0.0).normalize_or(Vec3::X)
    };
    Some(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize())
}

/// Moves from `previous` toward `aim` by the share that `damping` covers in `dt` seconds.
pub(super) fn damped(aim: Quat, previous: Option<Quat>, damping: Option<f32>, dt: f32) -> Quat {
    match (previous, damping) {
        (Some(previous), Some(damping)) if dt > 0.0 => {
            let weight = 1.0 - ops::exp(-damping.max(0.0) * dt.min(f32::MAX));
            previous.slerp(aim, weight).normalize()
        }
        _ => aim,
    }
}
