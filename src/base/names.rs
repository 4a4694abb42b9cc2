//! What a sequence calls an entity: a role that the game has given it, or else its `Name`.

use std::any::TypeId;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

/// The roles that entities have by their components.
#[derive(Resource, Default)]
pub(crate) struct GivenRoles {
    /// Each with the component that gives it.
    by_entity: EntityHashMap<Vec<(TypeId, String)>>,
    holders: HashMap<String, usize>,
}

impl GivenRoles {
    pub fn give(&mut self, entity: Entity, source: TypeId, role: String) {
        *self.holders.entry_ref(&role).or_default() += 1;
        self.by_entity.entry(entity).or_default().push((source, role));
    }

    /// Takes away what `source` gave, and lists the roles that `entity` no longer has.
    pub fn take(&mut self, entity: Entity, source: TypeId) -> Vec<String> {
        let mut own = self.by_entity.remove(&entity).unwrap_or_default();
        let mut lost: Vec<_> = own.extract_if(.., |it| it.0 == source).map(|it| it.1).collect();
        for role in &lost {
            let others = self.holders.remove(role).unwrap_or(1) - 1;
            self.holders.extend((others > 0).then(|| (role.clone(), others)));
        }
        lost.retain(|role| own.iter().all(|it| it.1 != *role));
        self.by_entity.extend((!own.is_empty()).then_some((entity, own)));
        lost
    }

    /// All that have a role, in no order.
    #[cfg(feature = "animation")]
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.by_entity.keys().copied()
    }
}

/// The roles of `entity`, each with whether no other has it.
fn roles_of(world: &World, entity: Entity) -> impl Iterator<Item = (&str, bool)> {
    world.get_resource::<GivenRoles>().into_iter().flat_map(move |all| {
        let own = all.by_entity.get(&entity).into_iter().flatten();
        own.map(|(_, role)| (role.as_str(), all.holders.get(role) == Some(&1)))
    })
}

/// Every name that leads to `entity`, the most telling first.
pub(crate) fn names_of(world: &World, entity: Entity) -> impl Iterator<Item = &str> {
    let roles = move |is_sole| roles_of(world, entity).filter(move |it| it.1 == is_sole);
    let own = world.get::<Name>(entity).map(Name::as_str);
    roles(true).map(|it| it.0).chain(own).chain(roles(false).map(|it| it.0))
}

pub(crate) fn name_of(world: &World, entity: Entity) -> Option<&str> {
    names_of(world, entity).next()
}

/// Whether `entity` has `name` as a role, which wins over a `Name`.
pub(crate) fn has_role(world: &World, entity: Entity, name: &str) -> bool {
    roles_of(world, entity).any(|it| it.0 == name)
}
