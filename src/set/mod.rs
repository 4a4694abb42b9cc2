//! Describes a level's named entities and geometry, so that cameras can be placed and checked without playing it.
//!
//! A [`Set`] is what [drafts](crate::draft) are staged on, and what
//! [`cinematography`](crate::cinematography) places and checks cameras against.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::set::Set;
//!
//! let mut world = World::new();
//! let wall = world.get_resource_or_init::<Assets<Mesh>>().add(Cuboid::new(4.0, 3.0, 0.2));
//! world.spawn((Name::new("wall"), Mesh3d(wall), Transform::from_xyz(0.0, 1.5, -5.0)));
//!
//! let set = Set::of_meshes(&world)?;
//! assert!(set.has("wall"));
//! assert!(!set.is_clear_between(Vec3::Y, Vec3::new(0.0, 1.0, -9.0)));
//! # Ok::<(), bevy_director::set::SetError>(())
//! ```

mod builder;
mod cast;
pub(crate) mod colliders;
mod entities;
mod floors;
pub(crate) mod ground;
mod meshes;
pub(crate) mod navigation;
mod nearby;
mod obstacles;
mod people;
pub(crate) mod sight;
mod triangles;
mod world;

pub(crate) use builder::SetBuilder;
pub(crate) use entities::{Entities, EntityId, Naming, SetEntity};
pub(crate) use floors::Floors;
pub(crate) use meshes::Shape;
pub(crate) use nearby::{Nearby, Reading};
pub(crate) use obstacles::Obstacles;
pub(crate) use triangles::Crossing;
pub use world::SeeThrough;
pub(crate) use world::{OffSet, extent, triangles_of};

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::character::figure::level_angle;
use meshes::Meshes;

/// The most triangles that a set of meshes may have, each use of a mesh counted. Only those near a scene cost time.
pub const MAX_SET_TRIANGLES: usize = 100_000_000;

/// The most named entities that a set may have.
pub const MAX_SET_ENTITIES: usize = 200_000;

/// Metres. A game's ray cast that is asked for no more than this is being asked whether it begins inside something.
pub(crate) const PROBE: f32 = 0.01;

/// Triangles of a seat or a table beyond which no more of its meshes are looked at.
const MOST_MEASURED: usize = 500_000;

/// The share of light beyond which a material that lets it through is glass.
pub(crate) const GLASS_TRANSMISSION: f32 = 0.5;

/// Why a level cannot be a [`Set`].
#[derive(thiserror::Error, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetError {
    /// It passes [`MAX_SET_TRIANGLES`].
    #[error("the set passes the limit of {MAX_SET_TRIANGLES} triangles")]
    TooManyTriangles,
    /// It passes [`MAX_SET_ENTITIES`].
    #[error("the set passes the limit of {MAX_SET_ENTITIES} named entities")]
    TooManyEntities,
    /// The game has not called [`set_sight_ray_cast`](crate::virtual_camera::SetSightRayCast::set_sight_ray_cast).
    #[error("the game has no ray cast for lines of sight")]
    NoRayCast,
}

/// The metres along a ray to the first obstacle within a reach, leaving out one entity.
pub(crate) type RayCast<'a> = dyn Fn(Ray3d, f32, Option<Entity>) -> Option<f32> + Send + Sync + 'a;

#[derive(Clone)]
enum Geometry<'a> {
    Meshes(Arc<Meshes>),
    RayCast(Arc<RayCast<'a>>),
}

/// A level's named entities and its geometry, which cameras are placed in and checked against. Cloning it is cheap.
///
/// It comes from [`Set::of_meshes`], [`Set::of_ray_cast`] or, with the `interchange` feature, a glTF file.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::set::Set;
/// let mut world = World::new();
/// world.spawn((Name::new("hero"), Transform::default()));
///
/// let set = Set::of_meshes(&world)?;
/// assert!(set.has("hero") && !set.has("guard"));
/// # Ok::<(), bevy_director::set::SetError>(())
/// ```
#[derive(Clone)]
pub struct Set<'a> {
    pub(crate) entities: Arc<Entities>,
    geometry: Geometry<'a>,
    /// What walkers go round, which a ray cast cannot say, and the navigation mesh of that.
    solids: Arc<Meshes>,
    tiles: navigation::Tiles,
}

impl std::fmt::Debug for Set<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (entities, triangles) = (self.entities.all.len(), self.triangle_count());
        write!(formatter, "Set({entities} entities, {triangles} triangles)")
    }
}

/// What a cast passes through.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    /// An entity, with all under it.
    pub ignored: Option<EntityId>,
    /// Whether the meshes of an entity count. A game's own ray cast cannot be told.
    pub counts: &'a dyn Fn(Option<EntityId>) -> bool,
    /// Whether any hit will do, which is quicker to find than the nearest.
    pub takes_any: bool,
    /// Whether it may begin inside something, whose far side then does not count.
    pub may_leave_solid: bool,
}

impl Filter<'_> {
    pub const NONE: Filter<'static> =
        Filter { ignored: None, takes_any: false, counts: &|_| true, may_leave_solid: false };
}

impl Set<'_> {
    pub(crate) fn with_cast<'b>(&self, cast: Arc<RayCast<'b>>) -> Set<'b> {
        let (entities, solids, tiles) =
            (self.entities.clone(), self.solids.clone(), self.tiles.clone());
        Set { entities, geometry: Geometry::RayCast(cast), solids, tiles }
    }

    /// Says which of its own axes every entity faces, as [`Figure::facing`](crate::tracks::Figure::facing) does in a game.
    #[must_use]
    pub fn facing(mut self, forward: Dir3) -> Self {
        for entity in &mut Arc::make_mut(&mut self.entities).all {
            entity.stance = Quat::from_rotation_y(level_angle(*forward).unwrap_or(0.0));
        }
        self
    }

    /// Whether a name, or a path such as `hero/hand_r`, leads to an entity.
    pub fn has(&self, name: &str) -> bool {
        self.entities.find(name).is_some()
    }

    /// The name of each entity.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entities.all.iter().map(|entity| entity.name.as_str())
    }

    /// How many triangles it has. With a ray cast it has none.
    pub fn triangle_count(&self) -> usize {
        match &self.geometry {
            Geometry::Meshes(meshes) => meshes.triangle_count,
            Geometry::RayCast(_) => 0,
        }
    }

    /// Whether nothing stands between two points.
    pub fn is_clear_between(&self, from: Vec3, to: Vec3) -> bool {
        self.cast(from, to, Filter::NONE).is_none()
    }

    pub(crate) fn entity(&self, id: EntityId) -> &SetEntity {
        &self.entities.all[id]
    }

    /// Adds an entity that a sequence spawns, which wins over any of the same name.
    pub(crate) fn add_spawned(&mut self, entity: SetEntity) {
        _ = Arc::make_mut(&mut self.entities).push(entity);
    }

    /// The same set, in which each of these entities of the world has the name of its role.
    pub(crate) fn recast<'r>(&self, roles: impl Iterator<Item = (Entity, &'r str)>) -> Self {
        let (roles, mut all): (EntityHashMap<_>, _) = (roles.collect(), self.entities.all.clone());
        for entity in &mut all {
            if let Some(role) = entity.in_world.and_then(|it| roles.get(&it)) {
                entity.name = role.to_string();
            }
        }
        Self { entities: Arc::new(Entities::new(all)), ..self.clone() }
    }

    fn is_counted(&self, owner: Option<EntityId>, filter: Filter) -> bool {
        let is_ignored = |(part, whole)| self.entities.is_within(part, whole);
        !owner.zip(filter.ignored).is_some_and(is_ignored) && (filter.counts)(owner)
    }

    /// The nearest thing on a segment.
    pub(crate) fn cast(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Crossing> {
        match &self.geometry {
            Geometry::Meshes(meshes) => {
                let mut nearest = None;
                meshes.cross(from, to, |crossing| {
                    let is_exit = filter.may_leave_solid && crossing.is_from_behind;
                    if is_exit || !self.is_counted(crossing.owner, filter) {
                        return 1.0;
                    }
                    nearest = Some(crossing);
                    if filter.takes_any { 0.0 } else { crossing.share }
                });
                nearest
            }
            Geometry::RayCast(cast) => {
                let (way, reach) =
                    Dir3::new_and_length(to - from).ok().filter(|_| from.is_finite())?;
                let ignored = filter.ignored.and_then(|id| self.entity(id).in_world);
                let metres = cast(Ray3d::new(from, way), reach, ignored);
                let share = metres.filter(|metres| (0.0..=reach).contains(metres))? / reach;
                Some(Crossing { share, owner: None, is_from_behind: false })
            }
        }
    }

    /// The triangles of `id` and of all under it, in its own space. With a ray cast, those of the box round it.
    pub(crate) fn triangles_of(&self, id: EntityId) -> Vec<[Vec3; 3]> {
        let entity = self.entity(id);
        let to_own = entity.transform().affine().inverse();
        match &self.geometry {
            Geometry::Meshes(meshes) => {
                let own = meshes.triangles(|owner| self.entities.is_within(owner, id));
                own.take(MOST_MEASURED)
                    .map(|it| it.map(|corner| to_own.transform_point3(corner)))
                    .collect()
            }
            Geometry::RayCast(_) => entity.bounds.map_or_else(Vec::new, |bounds| {
                let shape = Shape::of_bounds([bounds.min.into(), bounds.max.into()]);
                let place = to_own * GlobalTransform::from_isometry(entity.pose()).affine();
                shape.triangles(place, None, 0..shape.len()).map(|it| it.corners).collect()
            }),
        }
    }

    pub(crate) fn knows_owners(&self) -> bool {
        matches!(self.geometry, Geometry::Meshes(_))
    }

    /// What `point` is inside: it sees the backs of faces nearly all round. Whether that has a name is the inner option.
    ///
    /// Pieces of a kit are open at the back, so counting the faces that one ray crosses would prove nothing.
    pub(crate) fn enclosure(&self, point: Vec3, filter: Filter) -> Option<Option<EntityId>> {
        /// Metres. A larger mesh round a camera is a sky.
        const REACH: f32 = 40.0;
        /// Askew, so that they run along no edge of a tidy level, and leave a thin floor.
        const WAYS: [Vec3; 8] = [
            Vec3::new(0.93, 0.11, 0.35),
            Vec3::new(-0.93, -0.09, -0.36),
            Vec3::new(-0.35, -0.07, 0.93),
            Vec3::new(0.37, 0.13, -0.92),
            Vec3::new(0.41, -0.12, 0.91),
            Vec3::new(-0.42, 0.08, -0.9),
            Vec3::new(-0.91, 0.1, 0.41),
            Vec3::new(0.9, -0.06, -0.43),
        ];
        if !self.knows_owners() {
            let is_blocked = |way: &Vec3| self.cast(point, point + *way * PROBE, filter).is_some();
            return WAYS[..3].iter().all(is_blocked).then_some(None);
        }
        let (mut backs, mut others) = (Vec::new(), 0);
        for way in WAYS {
            match self.cast(point, point + way * REACH, filter).filter(|hit| hit.is_from_behind) {
                Some(hit) => backs.push(hit),
                None if others == 2 => return None,
                None => others += 1,
            }
        }
        backs.into_iter().min_by(|a, b| a.share.total_cmp(&b.share)).map(|hit| hit.owner)
    }
}
