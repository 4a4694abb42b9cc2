//! State that exclusive systems use beside `&mut World`.
//!
//! `World::resource_scope` would do, but it moves an entity between archetypes and allocates on
//! every call, and these are needed several times a frame.

use bevy::prelude::*;

/// A resource whose contents can be taken out for a while.
#[derive(Resource)]
pub(crate) struct Lendable<T: Send + Sync + 'static>(Option<Box<T>>);

impl<T: FromWorld + Send + Sync> FromWorld for Lendable<T> {
    fn from_world(world: &mut World) -> Self {
        Self(Some(Box::new(T::from_world(world))))
    }
}

impl<T: Send + Sync> Lendable<T> {
    #[cfg(feature = "export")]
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }

    /// `None` while it is lent, which only an observer can see.
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

impl<T: Send + Sync> std::ops::Deref for Lendable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_deref().expect("whoever borrowed it passes it on")
    }
}

/// Runs `work` with the world and the contents of its `Lendable<T>`.
pub(crate) fn lend<T: Send + Sync + 'static, R>(
    world: &mut World,
    work: impl FnOnce(&mut World, &mut T) -> R,
) -> R {
    let mut contents =
        world.resource_mut::<Lendable<T>>().0.take().expect("it is lent only once at a time");
    let result = work(world, &mut contents);
    world.resource_mut::<Lendable<T>>().0 = Some(contents);
    result
}
