//! Roles that go by a marker component.

use bevy::prelude::*;

use super::NameIndex;

/// Gives roles to marker components on an [`App`].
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
}

impl AddRole for App {
    fn add_role<C: Component>(&mut self, name: impl Into<String>) -> &mut Self {
        let (name, world) = (name.into(), self.world_mut());
        let marked: Vec<_> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
        let mut index = world.get_resource_or_init::<NameIndex>();
        marked.into_iter().for_each(|entity| index.mark(&name, entity));
        let same_name = name.clone();
        self.add_observer(move |add: On<Add, C>, mut index: ResMut<NameIndex>| {
            index.mark(&name, add.entity)
        })
        .add_observer(move |remove: On<Remove, C>, mut index: ResMut<NameIndex>| {
            index.unmark(&same_name, remove.entity)
        })
    }
}
