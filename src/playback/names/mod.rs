//! From a name in a file to an entity.

mod bindings;
mod index;
mod marker;
mod paths;

pub use bindings::Casting;
pub(crate) use bindings::{Bindings, Sighting};
pub(crate) use index::NameIndex;
pub use marker::{AddRole, Role};
pub(crate) use paths::find_part;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<(Casting, Role)>()
        .name_entities_by(|role: &Role| role.0.clone())
        .init_resource::<NameIndex>()
        .add_observer(index::notice_new_name)
        .add_observer(index::notice_lost_name)
        .add_observer(index::notice_new_parent);
}

/// The entities that a take with no casting would give each of `names`.
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) fn find_all<'a>(
    world: &mut World,
    names: impl IntoIterator<Item = &'a str> + Clone,
) -> Vec<Option<Entity>> {
    names.clone().into_iter().for_each(|name| world.resource_mut::<NameIndex>().want(name));
    world.resource_mut::<NameIndex>().expire_search();
    NameIndex::search(world);
    let find = |name| paths::find(world, &default(), name).map(|found| found.entity);
    names.into_iter().map(find).collect()
}

/// As [`find_all`], for one name.
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub(crate) fn find_named(world: &mut World, name: &str) -> Option<Entity> {
    find_all(world, [name])[0]
}

/// What `path` leads to in a take with this casting.
pub(crate) fn find_cast(world: &mut World, casting: &Casting, path: &str) -> Option<Entity> {
    world.resource_mut::<NameIndex>().want(path);
    NameIndex::search(world);
    paths::find(world, casting, path).map(|found| found.entity)
}

/// The one entity that `path` leads to, or why there is none. It must have been wanted and searched for.
pub(crate) fn find_only(world: &World, path: &str) -> Result<Entity, &'static str> {
    let found = paths::find(world, &default(), path).ok_or("no entity has that Name")?;
    if found.candidates == 1 { Ok(found.entity) } else { Err("several entities could be it") }
}

/// Whoever has `name`, as a role or else as a `Name`.
pub(crate) fn find_carriers(world: &mut World, name: &str) -> Vec<Entity> {
    world.resource_mut::<NameIndex>().want(name);
    NameIndex::search(world);
    let carriers = world.resource::<NameIndex>().carriers(name);
    paths::rivals(world, carriers.into_iter().flat_map(|it| it.keys().copied()).collect())
}
