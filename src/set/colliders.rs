//! A physics engine's fixed colliders that have no mesh, such as invisible walls and floors.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};

use super::Shape;
use crate::base::hierarchy::world_pose;

/// How the engine is asked.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Colliders {
    /// Each that is fixed and solid, with the box round it in its own axes.
    pub all: fn(&World) -> Vec<(Entity, [Vec3; 2])>,
    /// Its triangles, in metres.
    pub shape: fn(&World, Entity) -> Option<Arc<Shape>>,
    /// Whether a collider stops a walker.
    pub stops: fn(&World, Entity, Entity) -> bool,
}

pub(super) struct Collider {
    pub entity: Entity,
    pub place: Affine3A,
    /// In its own axes.
    pub bounds: [Vec3; 2],
}

impl Colliders {
    /// Those whose entities draw nothing that could stand for them.
    pub(super) fn unseen(&self, world: &World) -> impl Iterator<Item = Collider> {
        (self.all)(world).into_iter().filter_map(|(entity, bounds)| {
            let is_drawn = world.get::<Mesh3d>(entity).is_some()
                && crate::base::hierarchy::is_visible(world, entity);
            let pose = world_pose(world, entity)
                .filter(|_| !is_drawn && bounds.iter().all(|it| it.is_finite()))?;
            Some(Collider { entity, place: pose.into(), bounds })
        })
    }
}
