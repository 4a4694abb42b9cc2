//! Turning the camera toward things.

use bevy::{math::ops, prelude::*};

use crate::base::portable::PortableQuat;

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
#[inline(always)]
pub(crate) fn facing(direction: Vec3, previous: impl FnOnce() -> Quat) -> Option<Quat> {
    let level = direction.x * direction.x + direction.z * direction.z;
    let length = level + direction.y * direction.y;
    if !(level > UPRIGHT * length && (MIN_DISTANCE * MIN_DISTANCE..1e16).contains(&length)) {
        return facing_with_care(direction.x, direction.y, direction.z, previous);
    }
    // A yaw and a pitch, each by its half angle, need no matrix and no trigonometry.
    let (level, length) = (level.sqrt(), length.sqrt());
    let (sin_yaw, cos_yaw) = if direction.z <= 0.0 {
        (-direction.x, level - direction.z)
    } else {
        (level + direction.z, -direction.x)
    };
    let (sin_pitch, cos_pitch) = (direction.y, length + level);
    let yaws = Vec4::new(cos_yaw, sin_yaw, -sin_yaw, cos_yaw);
    let size = 4.0 * (level * (level + direction.z.abs())) * (length * cos_pitch);
    Some(Quat::from_vec4(
        yaws * Vec4::new(sin_pitch, cos_pitch, sin_pitch, cos_pitch) * size.recip() * size.sqrt(),
    ))
}

/// [`facing`] for a direction that is upright, tiny, huge or not finite. Its parts come one by one, so that they stay in registers.
#[cold]
fn facing_with_care(x: f32, y: f32, z: f32, previous: impl FnOnce() -> Quat) -> Option<Quat> {
    let direction = Vec3::new(x, y, z);
    if direction.length_squared() < MIN_DISTANCE * MIN_DISTANCE {
        return None;
    }
    let back = -direction.try_normalize()?;
    let right = if has_heading(back) {
        Vec3::Y.cross(back).normalize()
    } else {
        (previous() * Vec3::X).with_y(0.0).normalize_or(Vec3::X)
    };
    Some(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).portable_normalize())
}

/// Moves from `previous` toward `aim` by the share that `damping` covers in `dt` seconds.
#[inline(always)]
pub(super) fn damped(aim: Quat, previous: Option<Quat>, damping: Option<f32>, dt: f32) -> Quat {
    match (previous, damping) {
        (Some(previous), Some(damping)) if dt > 0.0 => {
            slerp(previous, aim, 1.0 - decay(damping.max(0.0) * dt.min(f32::MAX)))
        }
        _ => aim,
    }
}

/// e to the power of −`x`. For a frame's worth of damping, its series is exact in `f32` and much cheaper.
#[inline(always)]
fn decay(x: f32) -> f32 {
    if x > 0.125 {
        return ops::exp(-x);
    }
    let square = x * x;
    (1.0 - x) + square * ((0.5 - x * (1.0 / 6.0)) + square * (1.0 / 24.0 - x * (1.0 / 120.0)))
}

/// As `Quat::slerp`. For the small angles of damping it sums the series of sin(wθ) / sin θ in cos θ − 1.
#[inline(always)]
fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    let cos = from.portable_dot(to);
    let x = cos.abs() - 1.0;
    if x < -0.03 {
        return from.portable_slerp(to, weight).portable_normalize();
    }
    let shares = Vec2::new(1.0 - weight, weight);
    let term = |n: f32| (shares * shares - n * n) * (1.0 / (n * (2.0 * n + 1.0)));
    let (first, second) = (shares * term(1.0), shares * term(1.0) * term(2.0));
    let shares = (shares + first * x) + (second + second * term(3.0) * x) * (x * x);
    from * shares.x + to * shares.y.copysign(cos)
}
