//! Whether the scene is still loading.

use std::any::TypeId;

use bevy::{
    asset::ReflectHandle,
    light::Skybox,
    prelude::*,
    reflect::{ReflectRef, TypeRegistration, TypeRegistry},
};

/// Whether things come into the picture through this component.
fn is_holder(entry: &TypeRegistration) -> bool {
    let known =
        [TypeId::of::<Mesh3d>(), TypeId::of::<Skybox>(), TypeId::of::<EnvironmentMapLight>()];
    // The first is of a crate that exports do not need, and the second is generic over the game's materials.
    let name = entry.type_info().type_path_table().ident();
    known.contains(&entry.type_id()) || matches!(name, Some("WorldAssetRoot" | "MeshMaterial3d"))
}

/// Whether any scene, mesh, material or sky in the world waits for a file. The asset server keeps no list of those.
pub(super) fn is_loading(world: &World) -> bool {
    let registry = world.resource::<AppTypeRegistry>().read();
    registry.iter_with_data::<ReflectComponent>().filter(|(entry, _)| is_holder(entry)).any(
        |(entry, reflect)| {
            let Some(id) = world.components().get_valid_id(entry.type_id()) else { return false };
            let holders = world
                .archetypes()
                .iter()
                .filter(|archetype| archetype.contains(id))
                .flat_map(|archetype| archetype.entities());
            holders
                .filter_map(|holder| reflect.reflect(world.entity(holder.id())))
                .any(|value| waits(value.as_partial_reflect(), &registry, world.resource()))
        },
    )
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
