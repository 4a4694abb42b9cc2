//! Who carries the names that takes use. The world is searched as takes start, and observed after that.

use bevy::{
    ecs::{
        archetype::Archetypes, component::ComponentId, entity::EntityHashMap,
        entity_disabling::Disabled,
    },
    platform::collections::HashMap,
    prelude::*,
};

use super::paths;

/// Named entities that are checked in each frame for a `Name::set`, which tells no observer.
const RENAME_CHECKS_PER_FRAME: usize = 32;

/// Entities, each with the index's version at which it was first seen so.
pub(super) type Carriers = EntityHashMap<u64>;

#[derive(Resource, Default)]
pub(crate) struct NameIndex {
    named: HashMap<String, Carriers>,
    marked: HashMap<String, Carriers>,
    /// Counts up whenever a name may have come to lead somewhere else.
    version: u64,
    is_searched: bool,
    has_paths: bool,
    /// The archetype and row at which the check for renames goes on.
    cursor: (usize, usize),
}

impl NameIndex {
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Those whose marker gives them the role `name`, or else those that carry it.
    pub(super) fn carriers(&self, name: &str) -> Option<&Carriers> {
        let any = |carriers: &&Carriers| !carriers.is_empty();
        self.marked.get(name).filter(any).or_else(|| self.named.get(name).filter(any))
    }

    pub(super) fn mark(&mut self, name: &str, entity: Entity) {
        self.version += 1;
        self.marked.entry_ref(name).or_default().insert(entity, self.version);
    }

    pub(super) fn unmark(&mut self, name: &str, entity: Entity) {
        self.version += 1;
        if let Some(carriers) = self.marked.get_mut(name) {
            carriers.remove(&entity);
            // Ids of a game's own may never come again.
            if carriers.is_empty() {
                self.marked.remove(name);
            }
        }
    }

    /// Watches `name` from now on. It leads nowhere until the next [`Self::search`].
    pub fn want(&mut self, name: &str) {
        self.has_paths |= name.contains('/');
        for piece in paths::pieces(name) {
            self.named.entry_ref(piece).or_insert_with(|| {
                self.is_searched = false;
                default()
            });
        }
    }

    /// Makes the next [`Self::search`] look again, since any entity may have been renamed by now.
    pub fn expire_search(&mut self) {
        self.is_searched = false;
    }

    /// Stops watching, when no take is left.
    pub fn clear(&mut self) {
        self.named.clear();
        self.has_paths = false;
    }

    /// Finds the carriers of all wanted names, unless that has been done.
    pub fn search(world: &mut World) {
        if !world.resource::<Self>().is_searched {
            _ = world.run_system_cached(search);
        }
    }

    fn add(&mut self, name: &str, entity: Entity) {
        if let Some(carriers) = self.named.get_mut(name) {
            carriers.entry(entity).or_insert_with(|| {
                self.version += 1;
                self.version
            });
        }
    }

    /// Forgets that `entity` carries `name`.
    pub(super) fn remove(&mut self, name: &str, entity: Entity) {
        let carriers = self.named.get_mut(name);
        self.version += u64::from(carriers.is_some_and(|all| all.remove(&entity).is_some()));
    }

    /// Checks a few more entities for a wanted name.
    pub fn look_for_renamed(
        &mut self,
        names: &Query<&Name>,
        archetypes: &Archetypes,
        name: ComponentId,
    ) {
        let (first, mut row) = std::mem::take(&mut self.cursor);
        let mut budget = RENAME_CHECKS_PER_FRAME;
        for archetype in archetypes.iter().skip(first).filter(|archetype| archetype.contains(name))
        {
            for entry in archetype.entities().iter().skip(row) {
                if budget == 0 {
                    return self.cursor = (archetype.id().index(), row);
                }
                (budget, row) = (budget - 1, row + 1);
                if let Ok(name) = names.get(entry.id()) {
                    self.add(name, entry.id());
                }
            }
            row = 0;
        }
    }

    /// Forgets that `entity` carries `name`, if it has been renamed in place.
    pub fn check_carrier(&mut self, name: &str, entity: Entity, names: &Query<&Name>) {
        if names.get(entity).is_ok_and(|carried| carried.as_str() != name) {
            self.remove(name, entity);
        }
    }
}

/// A disabled entity keeps a name that it is known by, and is not found by one.
fn search(
    mut index: ResMut<NameIndex>,
    names: Query<(Entity, &Name)>,
    known: Query<&Name, Allow<Disabled>>,
) {
    let NameIndex { named, version, .. } = &mut *index;
    for (name, carriers) in named {
        let before = carriers.len();
        carriers.retain(|&entity, _| known.get(entity).is_ok_and(|now| now.as_str() == name));
        *version += u64::from(carriers.len() != before);
    }
    if !index.named.is_empty() {
        names.iter().for_each(|(entity, name)| index.add(name, entity));
    }
    index.is_searched = true;
}

pub(super) fn notice_new_name(
    insert: On<Insert, Name>,
    names: Query<&Name>,
    mut index: ResMut<NameIndex>,
) {
    if let Ok(name) = names.get(insert.entity) {
        index.add(name, insert.entity);
    }
}

pub(super) fn notice_lost_name(
    discard: On<Discard, Name>,
    names: Query<&Name, Allow<Disabled>>,
    mut index: ResMut<NameIndex>,
) {
    if let Ok(name) = names.get(discard.entity) {
        index.remove(name, discard.entity);
    }
}

/// A path may lead somewhere once an entity that has a wanted name, or children, gets a parent.
pub(super) fn notice_new_parent(
    insert: On<Insert, ChildOf>,
    moved: Query<(Option<&Name>, Has<Children>)>,
    mut index: ResMut<NameIndex>,
) {
    if index.has_paths
        && let Ok((name, has_children)) = moved.get(insert.entity)
        && (has_children || name.is_some_and(|name| index.named.contains_key(name.as_str())))
    {
        index.version += 1;
    }
}
