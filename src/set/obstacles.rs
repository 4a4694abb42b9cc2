//! A set as what a walker can meet.

use std::sync::{Mutex, PoisonError};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Crossing, EntityId, Set, SetEntity,
    meshes::Piece,
    navigation::{Footprint, Navigator, Solids, Summary, overlap},
};

/// Which of a set's entities are in a walker's way, and how.
pub(crate) struct Obstacles {
    /// By entity, whether its meshes are.
    is_solid: Vec<bool>,
    bystanders: Vec<(EntityId, Footprint)>,
    /// By the bits of a tile's bounds. A set never changes.
    summaries: Mutex<HashMap<[[u32; 3]; 2], Summary>>,
}

impl Obstacles {
    /// All but the entities that are `moved`, and those under them.
    pub fn new(set: &Set, moved: &[EntityId]) -> Self {
        let (all, mut bystanders) = (&set.entities.all, Vec::new());
        let mut is_solid = vec![true; all.len()];
        moved.iter().for_each(|&id| is_solid[id] = false);
        for (id, entity) in all.iter().enumerate() {
            is_solid[id] &= entity.parent.is_none_or(|parent| is_solid[parent]);
            if is_solid[id] && is_person(entity) {
                is_solid[id] = false;
                let stays = moved.iter().all(|&it| !set.entities.is_within(it, id));
                let character = entity.character.as_ref().filter(|_| stays);
                bystanders.extend(
                    character.and_then(|it| {
                        Some((id, Footprint::of_character(it, entity.transform())?))
                    }),
                );
            }
        }
        Self { is_solid, bystanders, summaries: default() }
    }

    /// The people who stay where they are.
    pub fn bystanders(&self) -> impl Iterator<Item = EntityId> {
        self.bystanders.iter().map(|(id, _)| *id)
    }

    fn counts(&self, owner: Option<EntityId>) -> bool {
        owner.is_none_or(|owner| self.is_solid[owner])
    }

    /// The nearest of the meshes on a segment.
    pub fn cast(&self, set: &Set, from: Vec3, to: Vec3) -> Option<Crossing> {
        let mut nearest = None;
        set.solids.cross(from, to, |crossing| match self.counts(crossing.owner) {
            true => nearest.insert(crossing).share,
            false => 1.0,
        });
        nearest
    }

    pub fn navigator<'a>(&'a self, set: &'a Set) -> Navigator<'a> {
        Navigator::new(InSet { obstacles: self, pieces: set.solids.pieces() }, set.tiles.clone())
    }
}

/// As a game's world has it: somebody rigid is in the way by its own meshes, unless the game has made it a character.
fn is_person(entity: &SetEntity) -> bool {
    entity.is_character
        || entity.is_somebody() && entity.character.as_ref().is_some_and(|it| it.has_skin())
}

struct InSet<'a> {
    obstacles: &'a Obstacles,
    pieces: &'a [Piece],
}

impl InSet<'_> {
    fn within(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = &Piece> {
        let near = self.pieces.iter().filter(move |it| overlap(it.bounds, bounds));
        near.filter(|it| self.obstacles.counts(it.owner))
    }
}

impl Solids for InSet<'_> {
    fn pieces(&mut self, bounds: [Vec3; 2]) -> Vec<Piece> {
        self.within(bounds).cloned().collect()
    }

    fn summary(&mut self, bounds: [Vec3; 2]) -> Summary {
        let mut known = self.obstacles.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        let key = bounds.map(|it| it.to_array().map(f32::to_bits));
        *known.entry(key).or_insert_with(|| Summary::of(self.within(bounds)))
    }

    fn bystanders(&mut self, bounds: [Vec3; 2]) -> Vec<Footprint> {
        self.obstacles
            .bystanders
            .iter()
            .map(|(_, it)| *it)
            .filter(|it| it.stands_in(bounds))
            .collect()
    }
}
