//! What a name such as `hero/hand_r` leads to.

use bevy::{ecs::entity::EntityHashSet, mesh::skinning::SkinnedMesh, prelude::*};

use super::{Casting, NameIndex};
use crate::{
    base::{
        hierarchy::{family, lineage},
        names::names_of,
    },
    character::{Actor, Bone, is_primitive},
};

/// Steps in a path. A text with more is only ever a whole name.
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub entity: Entity,
    /// How many entities it, or a step of its path, could have been.
    pub candidates: usize,
}

/// Where each step of `path` ends.
fn step_ends(path: &str) -> Vec<usize> {
    let ends: Vec<_> = path.match_indices('/').map(|(at, _)| at).chain([path.len()]).collect();
    if ends.len() > MAX_STEPS { vec![path.len()] } else { ends }
}

/// Each `Name` that has a say in where `path` leads: its heads, and its steps.
pub(super) fn pieces(path: &str) -> impl Iterator<Item = &str> {
    let heads = step_ends(path).into_iter().map(|end| &path[..end]);
    heads.chain(path.split('/').skip(1).take(MAX_STEPS))
}

/// Whether the casting settles where `path` leads, with no look at any `Name`.
pub(super) fn is_cast(casting: &Casting, path: &str) -> bool {
    casting.entity(path).is_some()
}

/// The entity that is cast as `name`, has its marker or carries it. Of several, the oldest.
fn find_whole(world: &World, casting: &Casting, name: &str) -> Option<Found> {
    let found = |entity, candidates| Found { entity, candidates };
    if let Some(entity) = casting.entity(name) {
        return Some(found(entity, 1));
    }
    let carriers = world.resource::<NameIndex>().carriers(name)?;
    let rivals = rivals(world, carriers.keys().copied().collect());
    Some(found(*rivals.iter().min_by_key(|entity| entity.index_u32())?, rivals.len()))
}

/// Of the carriers of one name, those that it could mean. An entity wins over its own descendant, and any over a mere mesh.
pub(super) fn rivals(world: &World, mut carriers: Vec<Entity>) -> Vec<Entity> {
    if carriers.len() < 2 {
        return carriers;
    }
    let all: EntityHashSet = carriers.iter().copied().collect();
    let is_mere_mesh = |entity: &Entity| {
        let children = world.get::<Children>(*entity).into_iter().flatten();
        let is_skin =
            |it: &Entity| is_primitive(world, *it) && world.get::<SkinnedMesh>(*it).is_some();
        is_primitive(world, *entity) || children.take(1).any(is_skin)
    };
    let is_inner = |entity: Entity| {
        lineage(world, entity).skip(1).any(|above| above != entity && all.contains(&above))
    };
    carriers.retain(|&entity| !is_inner(entity));
    if !carriers.iter().all(is_mere_mesh) {
        carriers.retain(|entity| !is_mere_mesh(entity));
    }
    carriers
}

/// The nearest descendant of `head` that carries `name`, or else the bone that any rig has by that name.
fn find_under(world: &World, head: Found, name: &str) -> Option<Found> {
    let carries = |entity: &Entity| names_of(world, *entity).any(|it| it == name);
    let carriers = family(world, head.entity).into_iter().skip(1).filter(carries);
    let rivals = rivals(world, carriers.collect());
    let bone = || Bone::named(name).and_then(|bone| Actor::of(world, head.entity).bone(bone));
    let entity = rivals.first().copied().or_else(bone)?;
    Some(Found { entity, candidates: head.candidates.max(rivals.len()) })
}

/// What one more step of a path, `name`, leads to from `entity`.
pub(crate) fn find_part(world: &World, entity: Entity, name: &str) -> Option<Entity> {
    find_under(world, Found { entity, candidates: 1 }, name).map(|found| found.entity)
}

/// A whole text wins over a path, and a longer head over a shorter one.
pub(super) fn find(world: &World, casting: &Casting, path: &str) -> Option<Found> {
    if !path.contains('/') {
        return find_whole(world, casting, path);
    }
    let mut heads: Vec<(usize, Option<Found>)> = Vec::new();
    for end in step_ends(path) {
        let found = find_whole(world, casting, &path[..end]).or_else(|| {
            let under =
                |&(at, head): &(usize, Option<Found>)| find_under(world, head?, &path[at + 1..end]);
            heads.iter().rev().find_map(under)
        });
        heads.push((end, found));
    }
    heads.pop()?.1
}
