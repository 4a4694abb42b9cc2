//! Keeping a camera's subject in sight, by the game's own casts.

use bevy::prelude::*;

use crate::{
    camera::virtual_camera::Subject,
    set::sight::{SightRay, cast, has_sphere_cast},
};

use super::{Frame, damping::chased};

/// Pulls a camera in front of whatever hides its target, and keeps its near plane out of walls. It needs [`SetSightRayCast`](crate::virtual_camera::SetSightRayCast).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::virtual_camera::*;
/// fn third_person(commands: &mut Commands, hero: Entity) {
///     commands.spawn((VirtualCamera::default(), Orbit::new(hero, 6.0), ClearSight::default()));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct ClearSight {
    /// Metres kept from the obstacle. Default: 0.3.
    pub margin: f32,
    /// The rate per second at which it goes back out. It comes in at once. Default: 4.
    pub damping: Option<f32>,
}

impl Default for ClearSight {
    fn default() -> Self {
        Self { margin: 0.3, damping: Some(4.0) }
    }
}

fn line_of_sight(subject: Subject, camera: Entity, eye: Vec3) -> Option<SightRay> {
    let (direction, reach) = Dir3::new_and_length(eye - subject.point).ok()?;
    Some(SightRay {
        ray: Ray3d::new(subject.point, direction),
        reach,
        camera,
        ignore: subject.entity,
        radius: 0.0,
    })
}

/// Whether anything stands between `eye` and `subject`.
pub(in crate::camera::virtual_camera) fn is_hidden(
    world: &mut World,
    subject: Subject,
    camera: Entity,
    eye: Vec3,
) -> bool {
    line_of_sight(subject, camera, eye).and_then(|line| cast(world, line)).is_some()
}

/// How many metres a camera was pulled in last frame, how many it had to be, and how many that left.
#[derive(Default)]
pub(super) struct PulledIn {
    metres: f32,
    needed: f32,
    distance: f32,
}

impl ClearSight {
    /// The metres along `line` at which a camera still has `radius` metres clear round it. `None` if that is all of it.
    fn room(&self, world: &mut World, line: SightRay, radius: f32) -> Option<f32> {
        let margin = self.margin.max(0.0);
        // Never onto the target itself, where the camera would have no way to face.
        let short_of =
            |metres: f32, margin: f32| (metres - margin).max(metres.min(margin) / 2.0).max(1e-3);
        let ahead = SightRay { reach: line.reach + margin, ..line };
        if radius > 0.0 && has_sphere_cast(world) {
            return cast(world, SightRay { radius, ..ahead })
                .map(|metres| short_of(metres, (margin - radius).max(0.0)));
        }
        let middle = cast(world, ahead).map(|metres| short_of(metres, margin));
        let (right, up) = line.ray.direction.any_orthonormal_pair();
        let corners =
            [right + up, right - up, up - right, -right - up].into_iter().filter(|_| radius > 0.0);
        let corners = corners.filter_map(|corner| {
            let ray = Ray3d { origin: line.ray.origin + corner * radius, ..line.ray };
            // One that starts inside something says nothing of where the camera is.
            cast(world, SightRay { ray, ..line }).filter(|metres| *metres > 0.0)
        });
        corners.chain(middle).reduce(f32::min)
    }

    pub(super) fn apply(
        &self,
        world: &mut World,
        camera: Entity,
        frame: &mut Frame,
        pulled: &mut PulledIn,
    ) {
        let line = frame.subject.and_then(|at| line_of_sight(at, camera, frame.view.position));
        let Some(line) = line else { return };
        let near_corner = frame.half_extent(frame.screen.near).extend(frame.screen.near).length();
        let radius = if frame.view.is_orthographic() { 0.0 } else { near_corner };
        let needed =
            self.room(world, line, radius).map_or(0.0, |metres| (line.reach - metres).max(0.0));
        let [before, needed_before] =
            [pulled.metres, pulled.needed.min(needed)].map(|metres| Vec3::X * metres);
        let eased = chased(before, needed_before, Vec3::X * needed, self.damping, frame.dt).x;
        // On its way back out it never comes nearer, though the line may get shorter.
        let metres = eased.min(line.reach - pulled.distance).max(needed);
        *pulled = PulledIn { metres, needed, distance: line.reach - metres };
        frame.view.position -= line.ray.direction * metres;
    }
}
