//! A take's cast in a saved game, and finding it again.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    base::{hierarchy::lineage, names::name_of},
    playback::names::{self, Casting, NameIndex},
};

/// Tells this run of the game from any other, in which the same id is another entity.
#[derive(Resource)]
pub(in crate::playback) struct WorldToken(u64);

impl Default for WorldToken {
    fn default() -> Self {
        Self(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()))
    }
}

/// A take's casting, with the names by which its entities may be found again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::playback) struct SavedCast {
    roles: Vec<(String, SavedEntity)>,
    origin: Option<SavedEntity>,
    /// The world in which the ids hold. `None` once the game has mapped them.
    world: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEntity {
    entity: Entity,
    /// Its `Name` after those of its ancestors. `None` if it has none.
    path: Option<String>,
    /// Whether the game has said which entity it is now.
    #[serde(skip)]
    is_given: bool,
}

pub(super) fn path_of(world: &World, entity: Entity) -> Option<String> {
    /// Enough to tell copies of a model apart.
    const STEPS: usize = 8;
    name_of(world, entity)?;
    let mut names: Vec<_> =
        lineage(world, entity).filter_map(|it| name_of(world, it)).take(STEPS).collect();
    names.reverse();
    Some(names.join("/"))
}

impl SavedEntity {
    fn given(entity: Entity) -> Self {
        Self { entity, path: None, is_given: true }
    }

    /// The same entity if that is plain, or else whoever has its path now.
    fn find(&self, world: &World, ids_hold: bool) -> Result<Entity, &'static str> {
        let exists = world.get_entity(self.entity).is_ok();
        match &self.path {
            _ if exists && self.is_given => Ok(self.entity),
            None if exists && ids_hold && name_of(world, self.entity).is_none() => Ok(self.entity),
            None => Err("it has no Name; map the saved take's entities, or cast it again"),
            Some(_) if path_of(world, self.entity) == self.path => Ok(self.entity),
            Some(path) => names::find_only(world, path),
        }
    }
}

impl SavedCast {
    pub fn of(world: &World, Casting { roles, origin }: Casting) -> Self {
        let save = |entity| SavedEntity { entity, path: path_of(world, entity), is_given: false };
        let roles = roles.into_iter().map(|(role, entity)| (role, save(entity))).collect();
        Self { roles, origin: origin.map(save), world: Some(world.resource::<WorldToken>().0) }
    }

    pub fn cast(&mut self, role: String, entity: Entity) {
        self.roles.retain(|(known, _)| *known != role);
        self.roles.push((role, SavedEntity::given(entity)));
    }

    pub fn place_at(&mut self, entity: Entity) {
        self.origin = Some(SavedEntity::given(entity));
    }

    /// Asks for its names ahead of [`Self::find`], so that the world is searched once for all takes.
    pub fn want(&self, index: &mut NameIndex) {
        let entities = self.roles.iter().map(|(_, entity)| entity).chain(&self.origin);
        entities.filter_map(|entity| entity.path.as_deref()).for_each(|path| index.want(path));
    }

    /// Warns of each entity that is not found. Its role then goes by its own name.
    pub fn find(&self, world: &mut World) -> Casting {
        NameIndex::search(world);
        let ids_hold = self.world.is_none_or(|token| token == world.resource::<WorldToken>().0);
        let find = |role: &str, saved: &SavedEntity| {
            let warn = |cause: &&str| {
                warn!(
                    "a saved take has lost {role} ({}): {cause}",
                    saved.path.as_deref().unwrap_or("nameless")
                )
            };
            saved.find(world, ids_hold).inspect_err(warn).ok()
        };
        let roles = self
            .roles
            .iter()
            .filter_map(|(role, saved)| Some((find(&format!("{role:?}"), saved)?, role)));
        let roles = roles.map(|(entity, role)| (role.clone(), entity)).collect();
        Casting { roles, origin: self.origin.as_ref().and_then(|saved| find("its origin", saved)) }
    }
}

impl MapEntities for SavedCast {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.world = None;
        for saved in self.roles.iter_mut().map(|(_, entity)| entity).chain(&mut self.origin) {
            let mapped = mapper.get_mapped(saved.entity);
            saved.is_given |= std::mem::replace(&mut saved.entity, mapped) != mapped;
        }
    }
}
