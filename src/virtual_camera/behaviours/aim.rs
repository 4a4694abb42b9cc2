//! Turning a camera to its target.

use bevy::{math::ops, prelude::*};

use super::{
    Frame,
    damping::{Chaser, chased},
};
use crate::virtual_camera::transition::unwound;

/// The rate per second at which look-ahead follows a change of speed.
const LOOK_AHEAD_SMOOTHING: f32 = 4.0;

/// Turns a camera so that a target stands at a place in the picture. The horizon stays level.
///
/// Places in the picture run from −1 to 1, with +X to the right and +Y up.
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
    trail: Chaser,
    trailed: Option<Entity>,
    /// Yaw and pitch in radians, and the least and most that the dead zone allowed.
    angles: Option<[Vec2; 3]>,
}

/// The yaw and pitch that put `direction` at `place`, on a plane one metre ahead of the camera.
fn angles_for(direction: Vec3, place: Vec2) -> Vec2 {
    let seen = place.extend(-1.0).normalize();
    let pitch = ops::asin((direction.y / seen.yz().length()).clamp(-1.0, 1.0))
        - ops::atan2(seen.y, -seen.z);
    let heading = |way: Vec3| ops::atan2(-way.x, -way.z);
    Vec2::new(heading(direction) - heading(Quat::from_rotation_x(pitch) * seen), pitch)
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
        // A change of target is no travel.
        if aiming.trailed.replace(self.target) != Some(self.target) {
            aiming.trail = default();
        }
        // How far a trailing point lags is the smoothed velocity.
        let velocity = (point - aiming.trail.chase(point, Some(LOOK_AHEAD_SMOOTHING), frame.dt))
            * LOOK_AHEAD_SMOOTHING;
        let toward = (point + velocity * self.look_ahead - frame.view.position).try_normalize();
        // Straight up or down there is no heading, so the last one is kept.
        let angles = |direction: Vec3, stray: Vec2| {
            let angles =
                angles_for(direction, (self.screen_position + stray) * frame.half_extent());
            let last_yaw = aiming.angles.map_or(0.0, |[last, ..]| last.x);
            angles.with_x(if direction.xz().length() > 1e-5 {
                unwound(angles.x, last_yaw)
            } else {
                last_yaw
            })
        };
        let zone = self.dead_zone.abs();
        let next = toward.map(|direction| {
            let [low, high] = [-1.0, 1.0].map(|side| {
                Vec2::new(
                    angles(direction, Vec2::X * zone * side).x,
                    angles(direction, Vec2::NEG_Y * zone * side).y,
                )
            });
            let Some([last, last_low, last_high]) = aiming.angles else {
                return [angles(direction, Vec2::ZERO), low, high];
            };
            let [before, goal] = [(last_low, last_high), (low, high)]
                .map(|(low, high)| last.max(low).min(high).extend(0.0));
            // An axis that is inside the zone has nothing to catch up with.
            let before = Vec3::select(goal.cmpeq(last.extend(0.0)), goal, before);
            [chased(last.extend(0.0), before, goal, self.damping, frame.dt).xy(), low, high]
        });
        aiming.angles =
            next.filter(|angles| angles.iter().all(|angles| angles.is_finite())).or(aiming.angles);
        if let Some([angles, ..]) = aiming.angles {
            frame.view.rotation = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
        }
    }
}
