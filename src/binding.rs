//! From a name in a file to an entity and its place in the world.

use bevy::{ecs::archetype::ArchetypeId, platform::collections::HashMap, prelude::*};

use crate::{
    eval::{CameraSnapshot, EvalCtx},
    lend::Lendable,
};

/// Named entities checked each frame, while a name is missing, for one that was renamed in place.
const RENAME_CHECKS_PER_FRAME: usize = 32;

/// Deeper than any real hierarchy, so that a cycle of parents cannot hang the game.
const MAX_ANCESTORS: usize = 1024;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Lendable<Bindings>>().add_observer(notice_new_name);
}

/// This frame's world transform of `entity`. `GlobalTransform` is still last frame's.
pub(crate) fn world_transform(world: &World, entity: Entity) -> Option<GlobalTransform> {
    match world.get::<Transform>(entity) {
        Some(local) => Some(parent_transform(world, entity) * *local),
        None => world.get::<GlobalTransform>(entity).copied(),
    }
}

/// `entity`, and then each of its ancestors.
pub(crate) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |entity| world.get::<ChildOf>(*entity).map(ChildOf::parent))
        .take(MAX_ANCESTORS)
}

/// This frame's world transform of the space that `entity`'s `Transform` is in.
pub(crate) fn parent_transform(world: &World, entity: Entity) -> GlobalTransform {
    lineage(world, entity)
        .skip(1)
        .map_while(|ancestor| world.get::<Transform>(ancestor))
        .fold(GlobalTransform::IDENTITY, |below, local| GlobalTransform::from(*local) * below)
}

/// The rotation of `transform`. Not a decomposition, which a squashed or mirrored parent would throw off.
pub(crate) fn rotation_of(transform: GlobalTransform) -> Quat {
    let axes = transform.affine().matrix3;
    Transform::IDENTITY.looking_to(-Vec3::from(axes.z_axis), Vec3::from(axes.y_axis)).rotation
}

/// This frame's world position and rotation of `entity`.
pub(crate) fn world_pose(world: &World, entity: Entity) -> Option<Isometry3d> {
    let transform =
        world_transform(world, entity).filter(|transform| transform.affine().is_finite())?;
    Some(Isometry3d::new(transform.translation(), rotation_of(transform)))
}

/// The entity that a take would bind `name` to.
pub(crate) fn find_named(world: &mut World, name: &str) -> Option<Entity> {
    let mut named = world.query::<(Entity, &Name)>();
    named
        .iter(world)
        .filter(|(_, carried)| carried.as_str() == name)
        .map(|(entity, _)| entity)
        .min_by_key(|entity| entity.index_u32())
}

#[derive(Default)]
struct Binding {
    entity: Option<Entity>,
    /// The last entity to be given the name. It takes over if `entity` is lost.
    successor: Option<Entity>,
    last_seen: Option<GlobalTransform>,
    /// The game gave the role to this entity, whatever it is called.
    is_cast: bool,
}

impl Binding {
    fn entity(&mut self, world: &World, name: &str) -> Option<Entity> {
        if self.is_cast {
            return self.entity.filter(|&entity| world.get_entity(entity).is_ok());
        }
        let carries =
            |entity: &Entity| world.get::<Name>(*entity).is_some_and(|n| n.as_str() == name);
        self.entity =
            (self.entity.filter(carries)).or_else(|| self.successor.take().filter(carries));
        self.entity
    }

    fn transform(&mut self, world: &World, name: &str) -> Option<GlobalTransform> {
        let now = self.entity(world, name).and_then(|entity| world_transform(world, entity));
        self.last_seen = now.filter(|now| now.affine().is_finite()).or(self.last_seen);
        self.last_seen
    }
}

/// The names that a take uses. The world is searched once; after that each is one lookup.
pub(crate) struct Bindings {
    names: HashMap<String, Binding>,
    named: QueryState<(Entity, &'static Name)>,
    /// Whether a name that nobody carries was asked for in this frame.
    missed: bool,
    /// The archetype and row at which the check for renames goes on.
    cursor: (usize, usize),
}

impl FromWorld for Bindings {
    fn from_world(world: &mut World) -> Self {
        Self { names: default(), named: world.query(), missed: false, cursor: (0, 0) }
    }
}

impl Bindings {
    pub fn clear(&mut self) {
        self.names.clear();
    }

    /// Gives the role `name` to `entity`.
    pub fn cast(&mut self, world: &World, name: &str, entity: Entity) {
        let mut binding = Binding { entity: Some(entity), is_cast: true, ..default() };
        binding.transform(world, name);
        self.names.insert(name.to_owned(), binding);
    }

    /// The entity that the game gave a role to.
    pub fn cast_as(&self, name: &str) -> Option<Entity> {
        self.names.get(name).filter(|binding| binding.is_cast)?.entity
    }

    /// Finds the entities of whichever `names` are not bound yet.
    pub fn bind<'a>(&mut self, world: &World, names: impl IntoIterator<Item = &'a str>) {
        let mut found: HashMap<&str, Option<Entity>> = (names.into_iter())
            .filter(|name| !self.names.contains_key(*name))
            .map(|name| (name, None))
            .collect();
        if found.is_empty() {
            return;
        }
        for (entity, name) in self.named.iter(world) {
            if let Some(best) = found.get_mut(name.as_str())
                && best.is_none_or(|best| entity.index_u32() < best.index_u32())
            {
                *best = Some(entity);
            }
        }
        for (name, entity) in found {
            let mut binding = Binding { entity, ..default() };
            binding.transform(world, name);
            self.names.insert(name.to_owned(), binding);
        }
    }

    pub fn entity(&mut self, world: &World, name: &str) -> Option<Entity> {
        let entity = self.names.get_mut(name)?.entity(world, name);
        self.missed |= entity.is_none();
        entity
    }

    /// Where the entity is, or was last seen.
    pub fn transform(&mut self, world: &World, name: &str) -> Option<GlobalTransform> {
        let binding = self.names.get_mut(name)?;
        let transform = binding.transform(world, name);
        self.missed |= binding.entity.is_none();
        transform
    }

    /// Runs `work` with a context in which each entity is where it was when last asked for.
    pub fn as_last_seen<R>(&self, live: &CameraSnapshot, work: impl FnOnce(&EvalCtx) -> R) -> R {
        let find = |name: &str| self.names.get(name)?.last_seen;
        work(&EvalCtx {
            resolve_entity: &|name| Some(find(name)?.translation()),
            resolve_rotation: &|name| find(name).map(rotation_of),
            ..EvalCtx::still(live)
        })
    }

    /// Checks a few more entities for a missing name. `Name::set` tells no observer.
    pub fn watch_for_renames(&mut self, world: &World) {
        if !std::mem::take(&mut self.missed) {
            return;
        }
        self.named.update_archetypes(world);
        let (first, mut row) = std::mem::take(&mut self.cursor);
        let mut budget = RENAME_CHECKS_PER_FRAME;
        let is_ahead = |id: &ArchetypeId| id.index() >= first;
        for id in self.named.matched_archetypes().filter(is_ahead) {
            for entry in world.archetypes()[id].entities().iter().skip(row) {
                if budget == 0 {
                    self.cursor = (id.index(), row);
                    return;
                }
                (budget, row) = (budget - 1, row + 1);
                if let Some(name) = world.get::<Name>(entry.id())
                    && let Some(binding) = self.names.get_mut(name.as_str())
                    && binding.entity.is_none()
                    // A lost target is not replaced by a namesake that stood there all along.
                    && binding.last_seen.is_none()
                {
                    binding.successor = Some(entry.id());
                }
            }
            row = 0;
        }
    }
}

fn notice_new_name(
    insert: On<Insert, Name>,
    names: Query<&Name>,
    bindings: Option<ResMut<Lendable<Bindings>>>,
) {
    if let Some(mut bindings) = bindings
        && let Ok(name) = names.get(insert.entity)
        && let Some(bindings) = bindings.bypass_change_detection().get_mut()
        && let Some(binding) = bindings.names.get_mut(name.as_str())
    {
        binding.successor = Some(insert.entity);
    }
}
