//! Keeping a camera's subject in sight, by the game's own casts.

use bevy::{ecs::system::BoxedSystem, prelude::*};

use super::{Frame, damping::chased};
use crate::virtual_camera::Subject;

/// Pulls a camera in front of whatever hides its target, and keeps its near plane out of walls. It needs [`SetSightRayCast`].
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

/// What a [`ClearSight`] or a [`PicksClearView`](crate::virtual_camera::PicksClearView) asks of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightRay {
    /// From the target toward the camera.
    pub ray: Ray3d,
    /// Metres beyond which nothing matters.
    pub reach: f32,
    /// The virtual camera that asks. It is `Entity::PLACEHOLDER` when a [`Set`](crate::set::Set) does.
    pub camera: Entity,
    /// The target. The game leaves out its body, and whatever it carries.
    pub ignore: Option<Entity>,
    /// Metres, for a sphere cast. It is 0 for a ray cast.
    pub radius: f32,
}

type Cast = BoxedSystem<In<SightRay>, Option<f32>>;

#[derive(Resource, Default)]
struct SightCasts {
    ray: Option<Cast>,
    sphere: Option<Cast>,
}

/// Supplies the casts that [`ClearSight`] uses.
pub trait SetSightRayCast: crate::sealed::Sealed {
    /// `cast` gives the metres to the first obstacle, from a physics engine or Bevy's `MeshRayCast`.
    fn set_sight_ray_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<SightRay>, Option<f32>, M>,
    ) -> &mut Self;

    /// `cast` gives the metres that a sphere travels until it touches something. It takes the place of five rays.
    fn set_sight_sphere_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<SightRay>, Option<f32>, M>,
    ) -> &mut Self;
}

fn prepared<M>(
    world: &mut World,
    cast: impl IntoSystem<In<SightRay>, Option<f32>, M>,
) -> Option<Cast> {
    let mut cast = IntoSystem::into_system(cast);
    cast.initialize(world);
    Some(Box::new(cast))
}

impl SetSightRayCast for App {
    fn set_sight_ray_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<SightRay>, Option<f32>, M>,
    ) -> &mut Self {
        let cast = prepared(self.world_mut(), cast);
        self.world_mut().get_resource_or_init::<SightCasts>().ray = cast;
        self
    }

    fn set_sight_sphere_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<SightRay>, Option<f32>, M>,
    ) -> &mut Self {
        let cast = prepared(self.world_mut(), cast);
        self.world_mut().get_resource_or_init::<SightCasts>().sphere = cast;
        self
    }
}

pub(crate) fn has_sight_ray_cast(world: &World) -> bool {
    world.contains_resource::<SightCasts>()
}

/// The metres along `ray` to the first obstacle, for somebody who is no virtual camera.
pub(crate) fn cast_sight(
    world: &mut World,
    ray: Ray3d,
    reach: f32,
    ignore: Option<Entity>,
) -> Option<f32> {
    cast(world, SightRay { ray, reach, camera: Entity::PLACEHOLDER, ignore, radius: 0.0 })
}

/// By the sphere cast if `asked` has a radius, or if the game has no other.
fn cast(world: &mut World, asked: SightRay) -> Option<f32> {
    let Some(mut casts) =
        world.get_resource_mut::<SightCasts>().map(|mut it| std::mem::take(&mut *it))
    else {
        warn_once!(
            "a camera needs a line of sight, but the game has not called `set_sight_ray_cast`"
        );
        return None;
    };
    let system = casts.ray.as_mut().filter(|_| asked.radius == 0.0).or(casts.sphere.as_mut());
    let hit = system.and_then(|system| system.run(asked, world).ok()?);
    world.insert_resource(casts);
    hit.filter(|metres| (0.0..=asked.reach).contains(metres))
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
pub(in crate::virtual_camera) fn is_hidden(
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
        if radius > 0.0
            && world.get_resource::<SightCasts>().is_some_and(|casts| casts.sphere.is_some())
        {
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
    ) -> Option<()> {
        let line = line_of_sight(frame.subject?, camera, frame.view.position)?;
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
        Some(())
    }
}
