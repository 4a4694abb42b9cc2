//! Which way is up.

use bevy::prelude::*;

use super::damping::kept;
use crate::base::hierarchy::world_pose;

/// Says which way is up for a virtual camera, or on the real camera for all that have none. Default: +Y.
///
/// `Orbit` circles that axis, and `Aim` and blends keep the horizon level to it. The offsets of `Follow`
/// and `Orbit` are still written with Y for up, and turn along. It may change at any time.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct CameraUp {
    #[entities]
    entity: Option<Entity>,
    way: Way,
    /// The rate per second at which it follows a change. Default: 8.
    pub damping: Option<f32>,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
enum Way {
    Along(Dir3),
    AwayFrom(Vec3),
}

impl CameraUp {
    /// A direction in the world, such as `Dir3::Z`.
    pub fn along(up: Dir3) -> Self {
        Self { entity: None, way: Way::Along(up), damping: Some(8.0) }
    }

    /// The +Y of `entity`, as of a character who walks up walls.
    pub fn of(entity: Entity) -> Self {
        Self { entity: Some(entity), ..Self::along(Dir3::Y) }
    }

    /// From `centre` toward the camera's target, as on a small planet.
    pub fn away_from(centre: Vec3) -> Self {
        Self { way: Way::AwayFrom(centre), ..Self::along(Dir3::Y) }
    }

    /// Sets the rate per second at which it follows a change. With `None` it is rigid.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    /// `axes`, whose Y is up, turned the least way toward what is up `at` a place. So no pole flips them.
    ///
    /// With no `dt` they go all the way.
    pub(super) fn turn(
        &self,
        world: &World,
        axes: Quat,
        at: Vec3,
        dt: Option<f32>,
    ) -> Option<Quat> {
        let up = match (self.way, self.entity) {
            (Way::Along(up), None) => *up,
            (Way::Along(up), Some(entity)) => world_pose(world, entity)?.rotation * *up,
            (Way::AwayFrom(centre), _) => at - centre,
        };
        let (from, to) = ((axes * Vec3::Y).normalize(), up.try_normalize()?);
        // `from_rotation_arc` would round the small turn of one frame to nothing.
        let across = from.cross(to);
        let axis = across.try_normalize().unwrap_or(axes * Vec3::Z);
        let angle = across.length().atan2(from.dot(to))
            * (1.0 - dt.map_or(0.0, |dt| kept(self.damping, dt)));
        Some(if angle < 1e-6 {
            axes
        } else {
            (Quat::from_axis_angle(axis, angle) * axes).normalize()
        })
    }
}
