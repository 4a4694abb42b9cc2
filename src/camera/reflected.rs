//! Components of Bevy crates that the core does not depend on, reached through the type registry.

use bevy::{
    ecs::component::ComponentId, post_process::auto_exposure::AutoExposure, prelude::*,
    reflect::ReflectMut,
};

/// The component with this type path, if the game is built with it.
pub(super) fn find(world: &mut World, type_path: &str) -> Option<(ComponentId, ReflectComponent)> {
    let registry = world.get_resource::<AppTypeRegistry>()?.read();
    let reflect = registry.get_with_type_path(type_path)?.data::<ReflectComponent>()?.clone();
    drop(registry);
    Some((reflect.register_component(world), reflect))
}

/// Whether `entity` has the component with this type path.
pub(super) fn has(world: &World, entity: Entity, type_path: &str) -> bool {
    let registry = world.get_resource::<AppTypeRegistry>();
    let id = registry.and_then(|it| Some(it.read().get_with_type_path(type_path)?.type_id()));
    world.get_entity(entity).ok().zip(id).is_some_and(|(entity, id)| entity.contains_type_id(id))
}

/// What builds on earlier frames, and forgets them when its `reset` is set.
const TEMPORAL: &[&str] = &[
    "bevy_anti_alias::taa::TemporalAntiAliasing",
    "bevy_anti_alias::dlss::Dlss<bevy_anti_alias::dlss::DlssRayReconstructionFeature>",
    "bevy_anti_alias::dlss::Dlss<bevy_anti_alias::dlss::DlssSuperResolutionFeature>",
    "bevy_solari::realtime::SolariLighting",
];

/// Whether a camera's picture depends on more than the frame before it.
#[cfg_attr(not(feature = "export"), allow(dead_code))]
pub(crate) fn remembers_frames(world: &World, camera: Entity) -> bool {
    world.get::<AutoExposure>(camera).is_some()
        || TEMPORAL.iter().any(|path| has(world, camera, path))
}

/// Whether no second camera can look like this one.
///
/// Bevy renders an atmosphere for one camera only, and a light on a copy would shine twice.
pub(super) fn is_one_of_a_kind(world: &World, camera: Entity) -> bool {
    has(world, camera, "bevy_pbr::atmosphere::AtmosphereSettings")
        || super::riders::is_light(world, camera)
}

/// Makes a camera forget the frames before this one.
pub(super) fn reset_history(world: &mut World, camera: Entity) {
    let reset = |world: &mut World, type_path: &str| {
        let (_, component) = find(world, type_path)?;
        let mut camera = world.get_entity_mut(camera).ok()?;
        let mut component = component.reflect_mut(&mut camera)?;
        let ReflectMut::Struct(fields) = component.reflect_mut() else { return None };
        fields.field_mut("reset")?.try_apply(&true).ok()
    };
    TEMPORAL.iter().for_each(|type_path| _ = reset(world, type_path));
}
