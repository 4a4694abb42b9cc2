//! The game's own casts, by which cameras find lines of sight.

use bevy::{ecs::system::BoxedSystem, prelude::*};

/// What a [`ClearSight`](crate::virtual_camera::ClearSight) or a [`PicksClearView`](crate::virtual_camera::PicksClearView) asks of the game.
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

pub(super) type Cast<R> = BoxedSystem<In<R>, Option<f32>>;

#[derive(Resource, Default)]
struct SightCasts {
    ray: Option<Cast<SightRay>>,
    sphere: Option<Cast<SightRay>>,
}

/// Supplies the casts that [`ClearSight`](crate::virtual_camera::ClearSight) uses.
pub trait SetSightRayCast: crate::base::sealed::Sealed {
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

/// A game's cast, ready to run.
pub(super) fn prepared<R: 'static, M>(
    world: &mut World,
    cast: impl IntoSystem<In<R>, Option<f32>, M>,
) -> Option<Cast<R>> {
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

pub(crate) fn has_sphere_cast(world: &World) -> bool {
    world.get_resource::<SightCasts>().is_some_and(|casts| casts.sphere.is_some())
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
pub(crate) fn cast(world: &mut World, asked: SightRay) -> Option<f32> {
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
