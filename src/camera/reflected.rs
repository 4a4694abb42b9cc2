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

/// Those of the components with these type paths that the game is built with.
pub(super) fn find_all(world: &mut World, type_paths: &[&str]) -> Vec<ComponentId> {
    type_paths.iter().filter_map(|path| Some(find(world, path)?.0)).collect()
}

fn has_any(world: &mut World, entity: Entity, type_paths: &[&str]) -> bool {
    let ids = find_all(world, type_paths);
    world.get_entity(entity).is_ok_and(|entity| ids.into_iter().any(|id| entity.contains_id(id)))
}

pub(super) const LIGHTS: &[&str] = &[
    "bevy_light::directional_light::DirectionalLight",
    "bevy_light::point_light::PointLight",
    "bevy_light::rect_light::RectLight",
    "bevy_light::spot_light::SpotLight",
];

/// What builds on earlier frames, and forgets them when its `reset` is set.
const TEMPORAL: &[&str] = &[
    "bevy_anti_alias::taa::TemporalAntiAliasing",
    "bevy_anti_alias::dlss::Dlss<bevy_anti_alias::dlss::DlssRayReconstructionFeature>",
    "bevy_anti_alias::dlss::Dlss<bevy_anti_alias::dlss::DlssSuperResolutionFeature>",
    "bevy_solari::realtime::SolariLighting",
];

/// Whether a camera's picture depends on more than the frame before it.
pub(crate) fn remembers_frames(world: &mut World, camera: Entity) -> bool {
    world.get::<AutoExposure>(camera).is_some() || has_any(world, camera, TEMPORAL)
}

/// Whether no second camera can look like this one.
///
/// Bevy renders an atmosphere for one camera only, and a light on a copy would shine twice.
pub(super) fn is_one_of_a_kind(world: &mut World, camera: Entity) -> bool {
    let atmosphere = world.get_resource::<AppTypeRegistry>().and_then(|registry| {
        let id = registry
            .read()
            .get_with_type_path("bevy_pbr::atmosphere::AtmosphereSettings")?
            .type_id();
        world.components().get_valid_id(id)
    });
    world.get_entity(camera).is_ok_and(|camera| atmosphere.is_some_and(|id| camera.contains_id(id)))
        || has_any(world, camera, LIGHTS)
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
