//! The level's meshes as ground and as obstacles, read only where somebody walks.

use std::sync::Arc;

use bevy::{
    camera::primitives::MeshAabb, math::Affine3A, mesh::skinning::SkinnedMesh,
    platform::collections::HashMap, prelude::*,
};

use super::{
    SeeThrough, Shape,
    colliders::Colliders,
    ground::GroundRay,
    meshes,
    navigation::{Footprint, Solids, overlap},
    people::{People, is_cast},
    triangles::{Segment, Triangle, TriangleTree},
    world::{Glass, Shapes, shape_of},
};
use crate::{
    base::hierarchy::{is_visible, lineage, world_transform},
    character::{
        mesh_bounds,
        model::{bounds, placed_corners},
    },
};

/// Metres along the side of a square of the level whose triangles are gathered together.
const TILE: f32 = 8.0;

struct Piece {
    entity: Entity,
    place: Affine3A,
    bounds: [Vec3; 2],
    /// Whether it is in a walker's way unless a timeline moves it, once that has been asked.
    is_solid: Option<bool>,
}

pub(crate) struct Floors {
    pieces: Vec<Piece>,
    shapes: Shapes,
    /// A triangle's owner is its place in `pieces`.
    tiles: HashMap<IVec2, TriangleTree>,
    people: Option<People>,
    /// The colliders that have no mesh, each with its triangles once those have been asked for.
    colliders: Vec<(Piece, Option<Arc<Shape>>)>,
}

impl Floors {
    pub fn of(world: &World) -> Self {
        let (meshes, mut sizes) = (world.get_resource::<Assets<Mesh>>(), HashMap::new());
        let piece = |(entity, handle): (Entity, &Mesh3d)| {
            let mesh = meshes.and_then(|all| all.get(handle));
            let measured = || mesh?.compute_aabb().map(|it| [it.min(), it.max()].map(Vec3::from));
            let own = mesh_bounds(world, entity, mesh)
                .or_else(|| *sizes.entry(handle.id()).or_insert_with(measured))?;
            let place =
                world_transform(world, entity).map(|it| it.affine()).filter(Affine3A::is_finite)?;
            let bounds = bounds(placed_corners(own, place).into_iter());
            Some(Piece { entity, place, bounds, is_solid: None })
        };
        let drawn = world.try_query::<(Entity, &Mesh3d)>();
        let pieces = drawn.map(|mut all| all.iter(world).filter_map(piece).collect());
        let unseen = world.get_resource::<Colliders>().into_iter().flat_map(|it| it.unseen(world));
        let colliders = unseen.map(|it| {
            let bounds = bounds(placed_corners(it.bounds, it.place).into_iter());
            (Piece { entity: it.entity, place: it.place, bounds, is_solid: None }, None)
        });
        Self {
            colliders: colliders.collect(),
            pieces: pieces.unwrap_or_default(),
            shapes: default(),
            tiles: default(),
            people: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.colliders.is_empty()
    }

    /// Metres down to the first mesh that lies under none of `moved`.
    pub fn cast(&mut self, world: &World, asked: GroundRay, moved: &[Entity]) -> Option<f32> {
        let Self { pieces, shapes, tiles, .. } = self;
        let (from, to) = (asked.ray.origin, asked.ray.get_point(asked.reach));
        let key = (from.xz() / TILE).floor().as_ivec2();
        let tile = tiles.entry(key).or_insert_with(|| {
            let (low, glass) = (key.as_vec2() * TILE, Glass::of(world));
            let is_over = |[min, max]: [Vec3; 2]| {
                min.xz().cmple(low + TILE).all() && max.xz().cmpge(low).all()
            };
            let mut all = Vec::new();
            for (index, piece) in pieces.iter().enumerate().filter(|(_, it)| is_over(it.bounds)) {
                let is_ground = is_scenery(world, piece.entity) && !glass.has(piece.entity);
                let shape = is_ground.then(|| shape_of(world, piece.entity, shapes)).flatten();
                let own =
                    shape.iter().flat_map(|it| it.triangles(piece.place, Some(index), 0..it.len()));
                all.extend(own.filter(|it: &Triangle| is_over(bounds(it.corners.into_iter()))));
            }
            TriangleTree::new(all)
        });
        let mut nearest = None;
        tile.cross(&Segment::new(from, to), 1.0, &mut |crossing| {
            let Some(piece) = crossing.owner.map(|index| &pieces[index]) else { return 1.0 };
            let is_moved = |it: Entity| Some(it) == asked.walker || moved.contains(&it);
            if lineage(world, piece.entity).any(is_moved) {
                return 1.0;
            }
            let shape =
                world.get::<Mesh3d>(piece.entity).and_then(|it| shapes.get(&it.id())?.as_ref());
            // From within the box of a mesh that cannot be read, its floor might be anywhere.
            let is_unknown = crossing.is_from_behind && shape.is_some_and(|it| it.is_box);
            nearest = (!is_unknown).then_some(crossing.share * asked.reach);
            crossing.share
        });
        nearest
    }
}

/// A game's world as what `walker` can meet in it, without what is `moved`.
pub(super) struct InWorld<'a> {
    pub floors: &'a mut Floors,
    pub world: &'a World,
    pub moved: &'a [Entity],
    pub walker: Option<Entity>,
}

impl Solids for InWorld<'_> {
    fn pieces(&mut self, bounds: [Vec3; 2]) -> Vec<meshes::Piece> {
        let Self { world, moved, walker, .. } = *self;
        let Floors { pieces, shapes, people, colliders, .. } = &mut *self.floors;
        let is_moved = |it: Entity| Some(it) == walker || moved.contains(&it);
        let (people, glass) = (people.get_or_insert_with(|| People::of(world)), Glass::of(world));
        let near = pieces.iter_mut().filter(|it| overlap(it.bounds, bounds));
        let solid = |&mut Piece { entity, place, bounds, ref mut is_solid }| {
            let is_solid = *is_solid.get_or_insert_with(|| {
                is_scenery(world, entity)
                    && !lineage(world, entity).any(|it| people.is_skeleton(it))
                    && !glass.has(entity)
            });
            let stays = is_solid && !lineage(world, entity).any(is_moved);
            Some(meshes::Piece::new(
                stays.then(|| shape_of(world, entity, shapes))??,
                place,
                None,
                bounds,
            ))
        };
        let unseen = colliders.iter_mut().filter(|(it, _)| overlap(it.bounds, bounds));
        let unseen =
            unseen.filter_map(|&mut (Piece { entity, place, bounds, .. }, ref mut shape)| {
                let engine = world.get_resource::<Colliders>()?;
                let stops = walker.is_none_or(|walker| (engine.stops)(world, entity, walker));
                if !stops || lineage(world, entity).any(|it| is_moved(it) || is_cast(world, it)) {
                    return None;
                }
                *shape = shape.take().or_else(|| (engine.shape)(world, entity));
                Some(meshes::Piece::new(shape.clone()?, place, None, bounds))
            });
        near.filter_map(solid).chain(unseen).collect()
    }

    fn bystanders(&mut self, bounds: [Vec3; 2]) -> Vec<Footprint> {
        let Self { world, moved, walker, .. } = *self;
        let is_within = |part, whole| lineage(world, part).any(|it| it == whole);
        let people = self.floors.people.get_or_insert_with(|| People::of(world));
        people.standing_in(world, bounds, |person| {
            let mut moved = moved.iter().copied().chain(walker);
            !is_visible(world, person)
                || moved.any(|it| is_within(person, it))
                || walker.is_some_and(|it| is_within(it, person))
        })
    }
}

/// Whether a mesh is visible, and is no part of a character.
pub(super) fn is_scenery(world: &World, entity: Entity) -> bool {
    let is_left_out = |it: Entity| world.get::<SeeThrough>(it).is_some() || is_cast(world, it);
    is_visible(world, entity)
        && world.get::<SkinnedMesh>(entity).is_none()
        && !lineage(world, entity).any(is_left_out)
}
