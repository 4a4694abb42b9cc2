//! The ground that walks follow: the game's ray cast, or else the level's meshes.

use bevy::prelude::*;

use super::{
    Floors,
    floors::InWorld,
    navigation::Navigator,
    sight::{Cast, prepared},
};

/// What a walk or a dropped prop asks of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundRay {
    /// Straight down.
    pub ray: Ray3d,
    /// Metres beyond which nothing matters.
    pub reach: f32,
    /// Who asks. The game leaves out this entity's own body.
    pub walker: Option<Entity>,
}

#[derive(Resource)]
pub(crate) struct GroundRayCast(Option<Cast<GroundRay>>);

/// Supplies the ray cast by which walks follow the ground, in the place of the level's meshes.
pub trait SetGroundRayCast: crate::base::sealed::Sealed {
    /// `cast` gives the metres to the ground, from a physics engine, a height map or Bevy's `MeshRayCast`.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::tracks::{GroundRay, SetGroundRayCast};
    /// let height_at = |x: f32| 0.1 * x;
    /// App::new().set_ground_ray_cast(move |In(asked): In<GroundRay>| {
    ///     Some(asked.ray.origin.y - height_at(asked.ray.origin.x))
    /// });
    /// ```
    fn set_ground_ray_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<GroundRay>, Option<f32>, M>,
    ) -> &mut Self;
}

impl SetGroundRayCast for App {
    fn set_ground_ray_cast<M>(
        &mut self,
        cast: impl IntoSystem<In<GroundRay>, Option<f32>, M>,
    ) -> &mut Self {
        let cast = prepared(self.world_mut(), cast);
        self.insert_resource(GroundRayCast(cast))
    }
}

/// The ground, for as long as the world stands still.
#[derive(Default)]
pub(crate) struct Ground(Option<Floors>);

impl Ground {
    /// Whether the game has left it to us to say what is ground.
    pub fn is_guessed(world: &World) -> bool {
        !world.contains_resource::<GroundRayCast>()
    }

    fn floors(&mut self, world: &World) -> &mut Floors {
        self.0.get_or_insert_with(|| Floors::of(world))
    }

    /// Whether the level has anything that a walker may have to go round.
    pub fn has_solids(&mut self, world: &World) -> bool {
        !self.floors(world).is_empty()
    }

    /// Finds ways for `walker` round all but what is `moved`.
    pub fn navigator<'a>(
        &'a mut self,
        world: &'a World,
        moved: &'a [Entity],
        walker: Option<Entity>,
    ) -> Navigator<'a> {
        let tiles = world.get_resource().cloned().unwrap_or_default();
        Navigator::new(InWorld { floors: self.floors(world), world, moved, walker }, tiles)
    }

    /// Metres along `ray` to the ground. The meshes of `moved`, and of all under them, are none.
    pub fn cast(&mut self, world: &mut World, ray: GroundRay, moved: &[Entity]) -> Option<f32> {
        let Some(mut games) = world.get_resource_mut::<GroundRayCast>() else {
            return self.floors(world).cast(world, ray, moved);
        };
        let mut system = games.0.take()?;
        let hit = system.run(ray, world);
        world.get_resource_mut::<GroundRayCast>()?.0 = Some(system);
        hit.ok()?.filter(|metres| metres.is_finite() && *metres <= ray.reach)
    }
}
