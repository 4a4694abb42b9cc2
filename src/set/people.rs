//! The people of a game's world, whom a walker goes round as columns and not by their meshes.

use bevy::{ecs::entity::EntityHashSet, mesh::skinning::SkinnedMesh, prelude::*};

use super::navigation::Footprint;
use crate::{
    base::hierarchy::{lineage, world_transform},
    character::{Actor, Figure, Speaker},
};

/// Children beyond which an entity is a place, and not worth describing.
const MOST_CHILDREN: usize = 64;

pub(super) struct People {
    /// Those that may be somebody, in order.
    suspects: Vec<Entity>,
    /// The first joint of each skin. What hangs on those is animated.
    skeletons: EntityHashSet,
}

impl People {
    pub fn of(world: &World) -> Self {
        Self::among(world, |_| true)
    }

    /// Those of whom `counts` says so, or of whose mesh.
    pub fn among(world: &World, counts: impl Fn(Entity) -> bool) -> Self {
        let (mut suspects, mut skeletons) = (with::<Figure>(world), EntityHashSet::new());
        suspects.extend(with::<Speaker>(world));
        suspects.retain(|&it| counts(it));
        for mesh in with::<SkinnedMesh>(world).into_iter().filter(|&it| counts(it)) {
            let joint = world.get::<SkinnedMesh>(mesh).and_then(|it| it.joints.first().copied());
            skeletons.extend(joint);
            suspects.extend(joint.and_then(|joint| wearer(world, mesh, joint)));
        }
        suspects.sort_unstable();
        suspects.dedup();
        Self { suspects, skeletons }
    }

    pub fn suspects(&self) -> impl Iterator<Item = Entity> {
        self.suspects.iter().copied()
    }

    pub fn is_skeleton(&self, entity: Entity) -> bool {
        self.skeletons.contains(&entity)
    }

    /// Those who stand in `bounds`, and who neither are nor hold one that `is_left_out`.
    pub fn standing_in(
        &self,
        world: &World,
        bounds: [Vec3; 2],
        is_left_out: impl Fn(Entity) -> bool,
    ) -> Vec<Footprint> {
        let footprint = |&entity: &Entity| {
            let place = world_transform(world, entity)?;
            let is_here = Footprint::column(place.translation(), 0.0, 0.0).stands_in(bounds);
            let actor = (is_here && !is_left_out(entity)).then(|| Actor::of(world, entity))?;
            Footprint::of_character(&actor.character, place)
                .filter(|_| is_cast(world, entity) || actor.character.is_somebody())
        };
        self.suspects.iter().filter_map(footprint).collect()
    }
}

fn with<C: Component>(world: &World) -> Vec<Entity> {
    let all = world.try_query_filtered::<Entity, With<C>>();
    all.map(|mut all| all.iter(world).collect()).unwrap_or_default()
}

/// Whether the game has made it a character.
pub(super) fn is_cast(world: &World, entity: Entity) -> bool {
    world.get::<Figure>(entity).is_some() || world.get::<Speaker>(entity).is_some()
}

/// The entity that holds a skinned mesh and its skeleton, and as little else as may be.
fn wearer(world: &World, mesh: Entity, joint: Entity) -> Option<Entity> {
    if lineage(world, mesh).any(|it| is_cast(world, it)) {
        return None;
    }
    let children = |entity: Entity| world.get::<Children>(entity).map_or(0, |it| it.len());
    let both = lineage(world, mesh).find(|&above| lineage(world, joint).any(|it| it == above))?;
    let wrappers = lineage(world, both).skip(1).take_while(|&it| children(it) == 1);
    Some(wrappers.last().unwrap_or(both)).filter(|_| children(both) <= MOST_CHILDREN)
}
