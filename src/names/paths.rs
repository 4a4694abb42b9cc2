//! What a name such as `hero/hand_r` leads to.

use bevy::prelude::*;

use super::{Casting, NameIndex};
use crate::hierarchy::family;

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
    Some(found(*carriers.keys().min_by_key(|entity| entity.index_u32())?, carriers.len()))
}

/// The nearest descendant of `head` that carries `name`.
fn find_under(world: &World, head: Found, name: &str) -> Option<Found> {
    let carries = |entity: &Entity| world.get::<Name>(*entity).is_some_and(|n| n.as_str() == name);
    let mut carriers = family(world, head.entity).into_iter().skip(1).filter(carries);
    let entity = carriers.next()?;
    Some(Found { entity, candidates: head.candidates.max(1 + carriers.count()) })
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
