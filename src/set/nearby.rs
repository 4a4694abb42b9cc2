//! The part of a game's world that is round some people. It is read a little in each frame, and put in order on another thread.

use std::{sync::Arc, time::Duration};

use bevy::{
    camera::primitives::Aabb,
    ecs::entity::EntityHashMap,
    math::Affine3A,
    mesh::skinning::SkinnedMesh,
    platform::{collections::HashMap, time::Instant},
    prelude::*,
};

use super::{
    Entities, Geometry, Set, SetEntity, Shape,
    entities::LeftPose,
    floors::is_scenery,
    ground::GroundRay,
    meshes::{Meshes, Piece, ShapeCopy},
    navigation::Tiles,
    people::{People, is_cast},
    world::{Glass, described, extent},
};
use crate::{
    base::hierarchy::{is_visible, lineage, parent_transform},
    character::{
        Actor, mesh_bounds,
        model::{bounds, placed_corners},
    },
};

/// In heights of the tallest: how far round each of them the level is read.
const REACH: f32 = 9.0;
/// Metres, and about radians, by which something must move to count as moved.
const STIR: f32 = 0.02;

#[derive(Default)]
pub(crate) struct Nearby {
    shapes: HashMap<AssetId<Mesh>, Arc<Shape>>,
    copy: Option<(AssetId<Mesh>, ShapeCopy)>,
    meshes: EntityHashMap<KnownMesh>,
    /// What was read of each person's model.
    people: EntityHashMap<SetEntity>,
    /// Whom `meshes` was sorted for.
    cast: Vec<Entity>,
    /// The meshes that have stood still since they were first read. Their tree serves every reading.
    settled: Option<Arc<Meshes>>,
    /// Counts the looks at the world.
    round: u64,
}

struct KnownMesh {
    is_solid: bool,
    is_settled: bool,
    place: Affine3A,
    /// The last round in which it was in the set.
    seen: u64,
}

/// What was read at one moment.
#[derive(Clone)]
pub(crate) struct Reading {
    /// Those that were asked for, in that order, and then whoever else is about.
    pub people: Vec<SetEntity>,
    settled: Arc<Meshes>,
    stirring: Vec<Piece>,
    tiles: Tiles,
}

/// The time for this frame is used up.
pub(crate) struct Unfinished;

struct Budget(Option<Instant>);

impl Budget {
    fn check(&self) -> Result<(), Unfinished> {
        self.0.is_none_or(|end| Instant::now() < end).then_some(()).ok_or(Unfinished)
    }
}

fn has_moved(from: Affine3A, to: Affine3A) -> bool {
    !from.abs_diff_eq(to, STIR)
}

impl Nearby {
    /// Goes on reading `cast` and, if it `has_level`, what is round them. With no `budget` it always finishes.
    pub fn read(
        &mut self,
        world: &World,
        cast: &[Entity],
        has_level: bool,
        budget: Option<Duration>,
    ) -> Result<Reading, Unfinished> {
        let budget = Budget(budget.map(|it| Instant::now() + it));
        let people = cast.iter().map(|&it| self.person(world, it, &budget));
        let mut people = people.collect::<Result<Vec<_>, _>>()?;
        let tiles = world.get_resource().cloned().unwrap_or_default();
        if !has_level {
            return Ok(Reading {
                people,
                settled: Meshes::new(Vec::new()).into(),
                stirring: Vec::new(),
                tiles,
            });
        }
        let spots: Vec<_> =
            people.iter().map(|it| Vec3A::from(it.transform().translation())).collect();
        let height = people.iter().map(|it| it.walker_size().height()).fold(0.0, f32::max);
        let [min, max] = bounds(spots.iter().map(|&it| it.into()));
        let reach = REACH * height + (min.distance(max) / 2.0).min(REACH * height);
        let is_near = |middle: Vec3A, radius: f32| {
            spots.iter().any(|it| it.distance(middle) < reach + radius)
        };

        let about = People::among(world, |it| {
            world.get::<GlobalTransform>(it).is_some_and(|it| is_near(it.translation_vec3a(), 0.0))
        });
        let is_within = |part: Entity, whole: Entity| lineage(world, part).any(|it| it == whole);
        for entity in about.suspects() {
            if is_visible(world, entity)
                && !cast.iter().any(|&it| is_within(entity, it) || is_within(it, entity))
            {
                let person = self.person(world, entity, &budget)?;
                people.extend((is_cast(world, entity) || person.is_somebody()).then_some(person));
            }
        }
        self.people
            .retain(|entity, _| cast.contains(entity) || about.suspects().any(|it| it == *entity));
        if self.cast != cast {
            self.meshes.retain(|&mesh, _| !cast.iter().any(|&it| is_within(mesh, it)));
            (self.cast, self.settled) = (cast.to_vec(), None);
        }
        let is_person = |it: Entity| cast.contains(&it) || about.is_skeleton(it);
        let (settled, stirring) = self.level(world, is_near, is_person, &budget)?;
        Ok(Reading { people, settled, stirring, tiles })
    }

    fn person(
        &mut self,
        world: &World,
        entity: Entity,
        budget: &Budget,
    ) -> Result<SetEntity, Unfinished> {
        if !self.people.contains_key(&entity) {
            budget.check()?;
        }
        let actor = Actor::of(world, entity);
        let is_current = |it: &&SetEntity| {
            it.character.as_ref().is_some_and(|it| Arc::ptr_eq(it, &actor.character))
        };
        let local = world.get::<Transform>(entity).copied().unwrap_or_default();
        let space = parent_transform(world, entity);
        let known = self.people.get(&entity).filter(is_current).cloned().unwrap_or_else(|| {
            let mut new = described(world, SetEntity::new("", None, space, local), entity);
            new.describe(actor.character.clone());
            (new.bounds, new.is_character) = (new.bounds.or_else(|| extent(world, entity)), true);
            // No clip is asked for by name, and a library has many.
            new.animations = None;
            self.people.insert(entity, new.clone());
            new
        });
        let left_pose =
            actor.shown_eye_shift(world).map(|eye_shift| LeftPose { seat: None, eye_shift });
        let mut person = known;
        (person.local, person.space, person.left_pose) = (local, space, left_pose);
        Ok(person)
    }

    fn level(
        &mut self,
        world: &World,
        is_near: impl Fn(Vec3A, f32) -> bool,
        is_person: impl Fn(Entity) -> bool,
        budget: &Budget,
    ) -> Result<(Arc<Meshes>, Vec<Piece>), Unfinished> {
        let mut drawn = world.try_query::<(Entity, &Mesh3d, &GlobalTransform)>();
        let (glass, mut found) = (Glass::of(world), Vec::new());
        let (is_first, round) = (self.settled.is_none(), self.round + 1);
        for (entity, mesh, transform) in drawn.iter_mut().flat_map(|all| all.iter(world)) {
            let reaches = |[min, max]: [Vec3; 2]| {
                let middle = transform.affine().transform_point3a(min.midpoint(max).into());
                is_near(middle, transform.radius_vec3a(((max - min) / 2.0).into()))
            };
            if world
                .get::<Aabb>(entity)
                .is_some_and(|it| !reaches([it.min().into(), it.max().into()]))
            {
                continue;
            }
            let place = transform.affine();
            if !self.meshes.contains_key(&entity) {
                budget.check()?;
                let is_solid = world.get::<SkinnedMesh>(entity).is_none()
                    && !lineage(world, entity).any(&is_person)
                    && is_scenery(world, entity)
                    && !glass.has(entity);
                // What is hidden just now may be shown later.
                if is_solid || is_visible(world, entity) {
                    self.meshes.insert(
                        entity,
                        KnownMesh { is_solid, is_settled: is_first, place, seen: 0 },
                    );
                }
            }
            if self.meshes.get(&entity).is_some_and(|it| it.is_solid)
                && place.is_finite()
                && is_visible(world, entity)
                && let Some(shape) = self.shape(world, entity, mesh.id(), budget)?
                && reaches(shape.bounds)
            {
                found.push((entity, shape, place));
            }
        }
        Ok(self.sort(world, found, round))
    }

    /// Tells the meshes that have been `found` in `round` apart, by whether they stand still.
    fn sort(
        &mut self,
        world: &World,
        found: Vec<(Entity, Arc<Shape>, Affine3A)>,
        round: u64,
    ) -> (Arc<Meshes>, Vec<Piece>) {
        let mut is_outdated = self.settled.is_none();
        for (entity, _, place) in &found {
            let Some(known) = self.meshes.get_mut(entity) else { continue };
            // One that was not there in the last round is not in the tree.
            let is_missing = self.settled.is_some() && known.seen != self.round;
            let has_left = known.is_settled && has_moved(known.place, *place);
            is_outdated |= has_left && !is_missing;
            (known.is_settled, known.seen) = (known.is_settled && !has_left && !is_missing, round);
        }
        self.meshes.retain(|&entity, known| {
            let has_gone = known.is_settled && known.seen == self.round && self.round > 0;
            (is_outdated, known.is_settled) =
                (is_outdated || has_gone, known.is_settled && !has_gone);
            known.seen == round || world.get_entity(entity).is_ok()
        });
        self.round = round;
        let pieces = |is_settled: bool| {
            let own = found.iter().filter(|it| self.meshes[&it.0].is_settled == is_settled);
            let piece = |(_, shape, place): &(_, Arc<Shape>, Affine3A)| {
                Piece::new(
                    shape.clone(),
                    *place,
                    None,
                    bounds(placed_corners(shape.bounds, *place).into_iter()),
                )
            };
            own.map(piece).collect::<Vec<_>>()
        };
        let kept = self.settled.take().filter(|_| !is_outdated);
        let settled = kept.unwrap_or_else(|| Meshes::new(pieces(true)).into());
        let stirring = pieces(false);
        (self.settled.insert(settled).clone(), stirring)
    }

    /// `None` while its asset is loading.
    fn shape(
        &mut self,
        world: &World,
        entity: Entity,
        id: AssetId<Mesh>,
        budget: &Budget,
    ) -> Result<Option<Arc<Shape>>, Unfinished> {
        if let Some(known) = self.shapes.get(&id) {
            return Ok(Some(known.clone()));
        }
        let mesh = world.get_resource::<Assets<Mesh>>().and_then(|all| all.get(id));
        let mut copy = self.copy.take_if(|it| it.0 == id).map(|it| it.1).unwrap_or_default();
        let copied = loop {
            if let Err(unfinished) = budget.check() {
                self.copy = self.copy.take().or(Some((id, copy)));
                return Err(unfinished);
            }
            match mesh.map(|mesh| copy.go_on(mesh)) {
                Some(std::task::Poll::Pending) => {}
                Some(std::task::Poll::Ready(shape)) => break shape,
                None => break None,
            }
        };
        let shape = copied.or_else(|| mesh_bounds(world, entity, mesh).map(Shape::of_bounds));
        self.shapes.extend(shape.clone().map(|shape| (id, shape)));
        Ok(shape)
    }
}

impl Reading {
    /// Whether anybody or anything has come, gone or moved since `earlier`.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        let is_elsewhere = |(now, then): (&SetEntity, &SetEntity)| {
            let shift = |it: &SetEntity| it.left_pose.map_or(Vec3::ZERO, |it| it.eye_shift);
            has_moved(then.transform().affine(), now.transform().affine())
                || shift(now).distance(shift(then)) > 5.0 * STIR
        };
        let is_other = |(now, then): (&Piece, &Piece)| {
            (0..2).any(|end| !now.bounds[end].abs_diff_eq(then.bounds[end], STIR))
        };
        !Arc::ptr_eq(&self.settled, &earlier.settled)
            && self.settled.triangle_count + earlier.settled.triangle_count > 0
            || (self.people.len(), self.stirring.len())
                != (earlier.people.len(), earlier.stirring.len())
            || self.people.iter().zip(&earlier.people).any(is_elsewhere)
            || self.stirring.iter().zip(&earlier.stirring).any(is_other)
    }

    /// Makes [`Self::depth`] work round the feet of somebody who stands at `foot`.
    pub fn prepare_ground(&self, foot: Vec3, height: f32) {
        for (x, z) in (-1..=1).flat_map(|x| (-1..=1).map(move |z| (x as f32, z as f32))) {
            let spot = foot + 0.35 * height * Vec3::new(x, 0.0, z);
            self.settled.prepare(spot + Vec3::Y * height, spot - Vec3::Y * height);
        }
    }

    /// Metres along `asked` to the first mesh that stands still. It finds none where that has not been prepared.
    pub fn depth(&self, asked: GroundRay) -> Option<f32> {
        let (from, to, mut nearest) = (asked.ray.origin, asked.ray.get_point(asked.reach), None);
        self.settled.is_ready_for(from, to).then_some(())?;
        self.settled.cross(from, to, |crossing| {
            nearest = Some(crossing.share * asked.reach);
            crossing.share
        });
        nearest
    }

    /// Each person's id in it is their place in `people`.
    pub fn set(&self) -> Set<'static> {
        let meshes = match self.stirring.is_empty() {
            true => self.settled.clone(),
            false => {
                Meshes::joined([self.settled.clone(), Meshes::new(self.stirring.clone()).into()])
                    .into()
            }
        };
        let (entities, tiles) = (Entities::new(self.people.clone()).into(), self.tiles.clone());
        Set { entities, geometry: Geometry::Meshes(meshes.clone()), solids: meshes, tiles }
    }
}
