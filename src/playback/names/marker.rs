//! Roles that go by a component.

use std::any::TypeId;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use super::NameIndex;
use crate::base::names::GivenRoles;

/// Names entities by their components, on an [`App`]. Such a name counts wherever a `Name` does.
pub trait AddRole: crate::base::sealed::Sealed {
    /// In every sequence, the entity that has a `C` plays `name`, whatever its `Name`.
    ///
    /// A take's own casting still wins. While no entity has a `C`, the role goes by `Name`.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::prelude::*;
    /// #[derive(Component)]
    /// struct Player;
    ///
    /// App::new().add_role::<Player>("hero");
    /// ```
    fn add_role<C: Component>(&mut self, name: impl Into<String>) -> &mut Self;

    /// Gives each entity that has a `C` the role that `name` reads from that, as the component is inserted.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::prelude::*;
    /// #[derive(Component)]
    /// struct NpcId(u32);
    ///
    /// App::new().name_entities_by(|id: &NpcId| format!("npc{}", id.0));
    /// ```
    fn name_entities_by<C: Component>(
        &mut self,
        name: impl Fn(&C) -> String + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddRole for App {
    fn add_role<C: Component>(&mut self, name: impl Into<String>) -> &mut Self {
        let name = name.into();
        self.name_entities_by(move |_: &C| name.clone())
    }

    fn name_entities_by<C: Component>(
        &mut self,
        name: impl Fn(&C) -> String + Send + Sync + 'static,
    ) -> &mut Self {
        let world = self.world_mut();
        let mut early = world.query::<(Entity, &C)>();
        let early: Vec<_> = early.iter(world).map(|(entity, it)| (entity, name(it))).collect();
        for (entity, role) in early {
            world.get_resource_or_init::<NameIndex>().mark(&role, entity);
            world.get_resource_or_init::<GivenRoles>().give(entity, TypeId::of::<C>(), role);
        }
        self.init_resource::<NameIndex>()
            .init_resource::<GivenRoles>()
            .add_observer(
                move |on: On<Insert, C>, all: Query<&C, Allow<Disabled>>, mut books: Books| {
                    let role = all.get(on.entity).map(&name).ok();
                    if let Some(role) = role.filter(|role| !role.is_empty()) {
                        books.index.mark(&role, on.entity);
                        books.roles.give(on.entity, TypeId::of::<C>(), role);
                    }
                },
            )
            .add_observer(|on: On<Discard, C>, mut books: Books| {
                for role in books.roles.take(on.entity, TypeId::of::<C>()) {
                    books.index.unmark(&role, on.entity);
                }
            })
    }
}

/// Where a role is written down: by its name, and by its entity.
#[derive(SystemParam)]
struct Books<'w> {
    index: ResMut<'w, NameIndex>,
    roles: ResMut<'w, GivenRoles>,
}

/// Has its entity play this name in every sequence, whatever its `Name`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::Role;
/// fn spawn_smith(mut commands: Commands) {
///     commands.spawn((Role::new("smith"), Transform::default()));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[component(immutable)]
#[reflect(Component)]
pub struct Role(pub String);

impl Role {
    /// The role that sequences call `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}
