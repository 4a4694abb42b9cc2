//! Whether the scene is still loading.

use bevy::{
    asset::ReflectHandle,
    prelude::*,
    reflect::{ReflectRef, TypeRegistry},
};

/// The components through which things come into the picture. Most live in Bevy crates that we do not depend on.
const HOLDERS: [&str; 5] =
    ["WorldAssetRoot", "Mesh3d", "MeshMaterial3d", "Skybox", "EnvironmentMapLight"];

/// Whether any scene, mesh, material or sky in the world waits for a file. The asset server keeps no list of those.
pub(super) fn is_loading(world: &World) -> bool {
    let registry = world.resource::<AppTypeRegistry>().read();
    let is_holder = |names: &bevy::reflect::TypePathTable| {
        names.ident().is_some_and(|name| HOLDERS.contains(&name))
    };
    registry
        .iter_with_data::<ReflectComponent>()
        .filter(|(entry, _)| is_holder(entry.type_info().type_path_table()))
        .any(|(entry, reflect)| {
            let Some(id) = world.components().get_valid_id(entry.type_id()) else { return false };
            let holders = world
                .archetypes()
                .iter()
                .filter(|archetype| archetype.contains(id))
                .flat_map(|archetype| archetype.entities());
            holders
                .filter_map(|holder| reflect.reflect(world.entity(holder.id())))
                .any(|value| waits(value.as_partial_reflect(), &registry, world.resource()))
        })
}

fn waits(value: &dyn PartialReflect, registry: &TypeRegistry, server: &AssetServer) -> bool {
    let handle = value.try_as_reflect().and_then(|value| {
        registry
            .get_type_data::<ReflectHandle>(value.as_any().type_id())?
            .downcast_handle_untyped(value.as_any())
    });
    match (handle, value.reflect_ref()) {
        (Some(handle), _) => server
            .get_load_states(&handle)
            .is_some_and(|(own, _, all)| own.is_loading() || (own.is_loaded() && all.is_loading())),
        (_, ReflectRef::TupleStruct(fields)) => {
            fields.iter_fields().any(|field| waits(field, registry, server))
        }
        (_, ReflectRef::Struct(fields)) => {
            fields.iter_fields().any(|(_, field)| waits(field, registry, server))
        }
        (_, ReflectRef::Enum(fields)) => {
            fields.iter_fields().any(|field| waits(field.value(), registry, server))
        }
        _ => false,
    }
}
