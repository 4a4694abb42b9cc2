//! Turning a camera to its target.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::{math::ops, prelude::*};

use super::{
    Frame,
    damping::{Speedometer, chased_2d},
};
use crate::camera::virtual_camera::transition::unwound;

/// Turns a camera so that a target stands at a place in the picture. The horizon stays level.
///
/// Places in the picture run from −1 to 1, with +X to the right and +Y up.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn add_camera(commands: &mut Commands, player: Entity) {
///     let aim = Aim::at(player).offset(Vec3::Y * 1.6).dead_zone(Vec2::splat(0.2));
///     commands.spawn((VirtualCamera::new(0.0), Transform::from_xyz(4.0, 3.0, 9.0), aim));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Aim {
    /// Whom to look at.
    #[entities]
    pub target: Entity,
    /// Metres from the target, in its own axes. Default: zero.
    pub offset: Vec3,
    /// Where the target stands in the picture. Default: the middle.
    pub screen_position: Vec2,
    /// How far it may stray from there, each way, before the camera turns. Default: zero.
    pub dead_zone: Vec2,
    /// Seconds of the target's travel to aim ahead by. Default: 0.
    pub look_ahead: f32,
    /// The rate per second at which it catches up. Default: `None`, at once.
    pub damping: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aiming {
    speed: Speedometer,
    /// Yaw and pitch in radians, and the way that the target lay.
    last: Option<(Vec2, Vec3)>,
}

fn rotation_of(angles: Vec2) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0)
}

/// The yaw and pitch nearest to `last` that put `direction` at `place`, on a plane one metre ahead of the camera.
fn angles_for(direction: Vec3, place: Vec2, last: Vec2) -> Vec2 {
    let seen = place.extend(-1.0).normalize();
    let rise = ops::asin((direction.y / seen.yz().length()).clamp(-1.0, 1.0));
    let heading = |way: Vec3| ops::atan2(-way.x, -way.z);
    // A steep view also sees what lies beyond the vertical.
    let [usual, beyond] = [rise, PI.copysign(rise) - rise].map(|rise| {
        let pitch = rise - ops::atan2(seen.y, -seen.z);
        let yaw =
            unwound(heading(direction) - heading(Quat::from_rotation_x(pitch) * seen), last.x);
        // Straight up or down there is no heading, so the last one is kept.
        Vec2::new(if direction.xz().length() > 1e-5 { yaw } else { last.x }, pitch)
    });
    if beyond.y.abs() < FRAC_PI_2 && beyond.distance(last) < usual.distance(last) {
        beyond
    } else {
        usual
    }
}

impl Aim {
    /// Keeps `target` in the middle of the picture.
    pub fn at(target: Entity) -> Self {
        Self {
            target,
            offset: Vec3::ZERO,
            screen_position: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            look_ahead: 0.0,
            damping: None,
        }
    }

    /// Aims at a point that moves and turns with the target: its head, not its feet.
    #[must_use]
    pub fn offset(self, metres: Vec3) -> Self {
        Self { offset: metres, ..self }
    }

    /// Sets where the target stands in the picture.
    #[must_use]
    pub fn screen_position(self, place: Vec2) -> Self {
        Self { screen_position: place, ..self }
    }

    /// Lets the target stray this far, each way, before the camera turns.
    #[must_use]
    pub fn dead_zone(self, reach: Vec2) -> Self {
        Self { dead_zone: reach, ..self }
    }

    /// Aims ahead by `secs` seconds of travel.
    #[must_use]
    pub fn look_ahead(self, secs: f32) -> Self {
        Self { look_ahead: secs, ..self }
    }

    /// Sets the rate per second at which it catches up. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    pub(super) fn apply(&self, frame: &mut Frame, target: Isometry3d, aiming: &mut Aiming) {
        let point = target * self.offset;
        let lead = point + aiming.speed.read(self.target, point, frame.dt) * self.look_ahead;
        let way = frame.up.inverse() * (lead - frame.view.position);
        let half = frame.half_extent(way.length()) / way.length();
        let (middle, zone) = (self.screen_position * half, self.dead_zone.abs() * half);
        // The least turn from `angles` that brings `direction` inside the dead zone.
        let turned = |angles: Vec2, direction: Vec3| {
            let seen = rotation_of(angles).inverse() * direction;
            let place = seen.xy() / (-seen.z).max(1e-6);
            let allowed = place.max(middle - zone).min(middle + zone);
            if allowed == place && seen.z < 0.0 {
                angles
            } else {
                angles_for(direction, allowed, angles)
            }
        };
        let next = way.try_normalize().map(|direction| {
            let Some((last, last_direction)) = aiming.last else {
                return (angles_for(direction, middle, Vec2::ZERO), direction);
            };
            let goal = turned(last, direction);
            // Inside the zone there is nothing to catch up with.
            let before = if goal == last { last } else { turned(last, last_direction) };
            let goal = goal.with_x(unwound(goal.x, before.x));
            (chased_2d(last, before, goal, self.damping, frame.dt), direction)
        });
        aiming.last = next.filter(|(angles, _)| angles.is_finite()).or(aiming.last);
        if let Some((angles, _)) = aiming.last {
            frame.view.rotation = frame.up * rotation_of(angles);
        }
    }
}
