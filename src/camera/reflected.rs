//! Components of Bevy crates that the core does not depend on, reached through the type registry.

use bevy::{ecs::component::ComponentId, prelude::*, reflect::ReflectMut};

/// The component with this type path, if the game is built with it.
pub(super) fn find(world: &mut World, type_path: &str) -> Option<(ComponentId, ReflectComponent)> {
    let registry = world.get_resource::<AppTypeRegistry>()?.read();
    let reflect = registry.get_with_type_path(type_path)?.data::<ReflectComponent>()?.clone();
    drop(registry);
    Some((reflect.register_component(world), reflect))
}

const TAA: &str = "bevy_anti_alias::taa::TemporalAntiAliasing";

/// Whether a camera's picture depends on more than the frame before it.
pub(crate) fn remembers_frames(world: &mut World, camera: Entity) -> bool {
    let taa = find(world, TAA).map(|(id, _)| id);
    world.get_entity(camera).is_ok_and(|camera| {
        camera.contains::<bevy::post_process::auto_exposure::AutoExposure>()
            || taa.is_some_and(|taa| camera.contains_id(taa))
    })
}

/// Makes a camera with temporal anti-aliasing forget the frames before this one.
pub(super) fn reset_taa(world: &mut World, camera: Entity) -> Option<()> {
    let (_, taa) = find(world, TAA)?;
    let mut camera = world.get_entity_mut(camera).ok()?;
    let mut taa = taa.reflect_mut(&mut camera)?;
    let ReflectMut::Struct(taa) = taa.reflect_mut() else {
        return None;
    };
    taa.field_mut("reset")?.try_apply(&true).ok()
}
