//! Putting a set together from a tree of nodes, whether a world's or a file's.

use std::sync::Arc;

use bevy::{
    math::{
        Affine3A,
        bounding::{Aabb3d, BoundingVolume},
    },
    prelude::*,
};

use super::{
    Entities, EntityId, Geometry, MAX_SET_ENTITIES, MAX_SET_TRIANGLES, Naming, Set, SetEntity,
    SetError, Shape,
    meshes::{Meshes, Piece},
};
use crate::character::{
    Character, is_telling_bone,
    model::{bounds, placed_corners},
};

/// Named ancestors that a mesh counts toward the size of.
const MAX_OWNERS: usize = 32;

/// Named entities under one, beyond which it is a place and not a character.
const MOST_PARTS: usize = 2000;

/// Entities must be added depth first, each before those under it.
#[derive(Default)]
pub(crate) struct SetBuilder {
    entities: Vec<SetEntity>,
    pieces: Vec<Piece>,
    /// What only walkers meet.
    unseen: Vec<Piece>,
    triangle_count: usize,
    /// Those that hold a skinned mesh or an animation, or that the game has made characters.
    suspects: Vec<EntityId>,
}

impl SetBuilder {
    pub fn add_entity(&mut self, entity: SetEntity) -> Result<EntityId, SetError> {
        if self.entities.len() >= MAX_SET_ENTITIES {
            return Err(SetError::TooManyEntities);
        }
        self.suspects.extend(entity.parent.filter(|_| is_telling_bone(&entity.name)));
        self.entities.push(entity);
        Ok(self.entities.len() - 1)
    }

    /// Has `owner` and those above it described.
    pub fn suspect(&mut self, owner: Option<EntityId>) {
        self.suspects.extend(owner);
    }

    /// Gives each entity that may be a character what `describe` makes of it.
    pub fn describe<E>(
        &mut self,
        mut describe: impl FnMut(EntityId, &SetEntity) -> Result<Option<Arc<Character>>, E>,
    ) -> Result<(), E> {
        let (mut parts, mut is_wanted) =
            (vec![0; self.entities.len()], vec![false; self.entities.len()]);
        self.suspects.iter().for_each(|&id| is_wanted[id] = true);
        for (id, entity) in self.entities.iter().enumerate().rev() {
            let Some(parent) = entity.parent else { continue };
            parts[parent] += parts[id] + 1;
            // A level or a ship is far larger than somebody in it.
            let [own, whole] = [entity, &self.entities[parent]].map(|it| it.size().max_element());
            let is_whole_figure = !is_telling_bone(&entity.name) && own > 0.0 && parts[id] > 4;
            is_wanted[parent] |= is_wanted[id] && !(is_whole_figure && whole > 8.0 * own);
        }
        for (id, entity) in self.entities.iter_mut().enumerate() {
            if is_wanted[id] && parts[id] <= MOST_PARTS && entity.naming != Naming::Primitive {
                describe(id, entity)?.into_iter().for_each(|character| entity.describe(character));
            }
        }
        Ok(())
    }

    /// `owner` and its named ancestors, as far as they are measured.
    pub fn for_owners(
        &mut self,
        mut owner: Option<EntityId>,
        mut change: impl FnMut(&mut SetEntity),
    ) {
        for _ in 0..MAX_OWNERS {
            let Some(id) = owner else { break };
            change(&mut self.entities[id]);
            owner = self.entities[id].parent;
        }
    }

    /// One that is not `is_solid` counts toward its owner's size, and hides nothing.
    pub fn add_shape(
        &mut self,
        shape: Arc<Shape>,
        place: Affine3A,
        owner: Option<EntityId>,
        is_solid: bool,
    ) -> Result<(), SetError> {
        let [min, max] = shape.bounds;
        let corners = placed_corners(shape.bounds, place);
        if min.x <= max.x && corners.iter().all(|corner| corner.abs().max_element() < 1e9) {
            self.for_owners(owner, |entity| {
                let measured =
                    Aabb3d::from_point_cloud(entity.pose().inverse(), corners.into_iter());
                entity.bounds = Some(entity.bounds.map_or(measured, |all| all.merge(&measured)));
            });
        }
        if is_solid && shape.len() > 0 {
            self.triangle_count += shape.len();
            self.pieces.push(Piece::new(shape, place, owner, bounds(corners.into_iter())));
        }
        (self.triangle_count <= MAX_SET_TRIANGLES).then_some(()).ok_or(SetError::TooManyTriangles)
    }

    /// Adds something that is in a walker's way, and in no camera's.
    pub(super) fn add_unseen(
        &mut self,
        shape: Arc<Shape>,
        place: Affine3A,
        owner: Option<EntityId>,
    ) {
        let bounds = bounds(placed_corners(shape.bounds, place).into_iter());
        self.unseen.push(Piece::new(shape, place, owner, bounds));
    }

    pub fn build(self) -> Set<'static> {
        let meshes = Arc::new(Meshes::new(self.pieces));
        let solids = match self.unseen.is_empty() {
            true => meshes.clone(),
            false => Arc::new(Meshes::new([meshes.pieces(), &self.unseen].concat())),
        };
        Set {
            entities: Arc::new(Entities::new(self.entities)),
            geometry: Geometry::Meshes(meshes),
            solids,
            tiles: default(),
        }
    }
}
