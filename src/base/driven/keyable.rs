//! Listing what can be keyed.

use bevy::{prelude::*, reflect::ReflectRef};

use super::Value;

/// Fields within fields that are looked into.
const MAX_DEPTH: usize = 4;

/// Each path that a property of `entity`, or with `None` of a resource, can have, and its value now.
///
/// The likely ones come first, and then the game's own before Bevy's.
pub(crate) fn keyable_fields(world: &World, entity: Option<Entity>) -> Vec<(String, Value)> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let (mut found, mut bevys) = (Vec::new(), Vec::new());
    for (registration, reflect) in registry.iter_with_data::<ReflectComponent>() {
        let components = world.components();
        let is_mutable = |id: &_| components.get_info(*id).is_some_and(|info| info.mutable());
        let Some(id) = components.get_valid_id(registration.type_id()).filter(is_mutable) else {
            continue;
        };
        let owner = entity
            .or_else(|| world.resource_entities().get(id))
            .and_then(|owner| world.get_entity(owner).ok());
        if let Some(whole) = owner.and_then(|owner| reflect.reflect(owner)) {
            let names = registration.type_info().type_path_table();
            let name = if registry.is_ambiguous(names.short_path()) {
                names.path()
            } else {
                names.short_path()
            };
            let is_bevys = names.crate_name().is_some_and(|name| name.starts_with("bevy_"));
            bevys.extend(is_bevys.then_some(name));
            // Bevy works these out anew in every frame.
            if !matches!(
                name,
                "GlobalTransform" | "InheritedVisibility" | "ViewVisibility" | "Aabb"
            ) {
                walk(name.into(), whole.as_partial_reflect(), 0, &mut found);
            }
        }
    }
    found.sort_by_cached_key(|(path, _)| {
        let is_bevys = bevys.iter().any(|name| path.split('.').next() == Some(name));
        (likelihood(path), is_bevys, path.clone())
    });
    found
}

/// Lower for a field that is keyed more often.
fn likelihood(path: &str) -> usize {
    const LIKELY: [&str; 7] = [
        "Transform.translation",
        "Transform.rotation",
        "Transform.scale",
        "Visibility",
        ".intensity",
        ".illuminance",
        ".color",
    ];
    let place = LIKELY
        .iter()
        .position(|likely| path == *likely || (likely.starts_with('.') && path.ends_with(likely)));
    place.unwrap_or(LIKELY.len())
}

fn walk(path: String, field: &dyn PartialReflect, depth: usize, found: &mut Vec<(String, Value)>) {
    let value = Value::read(field);
    let has_parts =
        depth < MAX_DEPTH && !matches!(value, Some(Value::Rotation(_) | Value::Color(_)));
    match field.reflect_ref() {
        ReflectRef::Struct(fields) if has_parts => {
            fields
                .iter_fields()
                .for_each(|(name, part)| walk(format!("{path}.{name}"), part, depth + 1, found));
        }
        ReflectRef::TupleStruct(fields) if has_parts => {
            fields
                .iter_fields()
                .enumerate()
                .for_each(|(n, part)| walk(format!("{path}.{n}"), part, depth + 1, found));
        }
        _ => {}
    }
    found.extend(value.map(|value| (path, value)));
}
