//! Hidden copies of recorded entities that have been despawned, for a replay to show.

use std::any::TypeId;

use bevy::{
    camera::visibility::{DynamicSkinnedMeshBounds, NoFrustumCulling, RenderLayers},
    ecs::{reflect::ReflectCommandExt, world::DeferredWorld},
    mesh::skinning::SkinnedMesh,
    prelude::*,
};
use bevy_light::{NotShadowCaster, PointLight, SpotLight};

use super::Recorder;

/// Bevy's components that say how an entity looks. None of the game's is copied, so its systems never meet a stand-in.
const LOOKS: &[TypeId] = &[
    TypeId::of::<DynamicSkinnedMeshBounds>(),
    TypeId::of::<Mesh2d>(),
    TypeId::of::<Mesh3d>(),
    TypeId::of::<NoFrustumCulling>(),
    TypeId::of::<NotShadowCaster>(),
    TypeId::of::<PointLight>(),
    TypeId::of::<RenderLayers>(),
    TypeId::of::<SkinnedMesh>(),
    TypeId::of::<SpotLight>(),
    TypeId::of::<Visibility>(),
];

/// Further looks, which are generic, or of crates that the core does not depend on.
const LOOKS_BY_NAME: &[&str] = &["Anchor", "MeshMaterial2d", "MeshMaterial3d", "Sprite"];

/// On a hidden copy of a recorded entity that the game has despawned. It lasts while the [`Recorder`] remembers that entity.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct StandIn {
    /// The entity that is gone.
    pub of: Entity,
}

fn looks_of(world: &World, entity: EntityRef) -> Vec<Box<dyn Reflect>> {
    let Some(registry) = world.get_resource::<AppTypeRegistry>().map(|it| it.read()) else {
        return Vec::new();
    };
    let copy = |id| {
        let registration = registry.get(world.components().get_info(id)?.type_id()?)?;
        let path = registration.type_info().type_path_table();
        let is_look = LOOKS.contains(&registration.type_id())
            || path.crate_name()?.starts_with("bevy_") && LOOKS_BY_NAME.contains(&path.ident()?);
        registration
            .data::<ReflectComponent>()
            .filter(|_| is_look)?
            .reflect(entity)?
            .reflect_clone()
            .ok()
    };
    entity.archetype().iter_components().filter_map(copy).collect()
}

pub(super) fn replace(despawn: On<Despawn, Transform>, mut world: DeferredWorld) {
    let is_recorded =
        world.get_resource::<Recorder>().is_some_and(|it| it.actors.contains_key(&despawn.entity));
    if is_recorded && !spawn_for(&mut world, despawn.entity) {
        let actor = &mut world.resource_mut::<Recorder>().into_inner().actors[&despawn.entity];
        // One that has a track of its own may yet be found by its name.
        actor.is_lost = actor.is_part;
    }
}

/// Says whether `of` could have a stand-in.
fn spawn_for(world: &mut DeferredWorld, of: Entity) -> bool {
    let Some(recorder) = world.get_resource::<Recorder>() else { return false };
    let Some((actor, entity)) = recorder.actors.get(&of).zip(world.get_entity(of).ok()) else {
        return false;
    };
    let parent = actor.parent.and_then(|parent| recorder.actors.get(&parent)?.stand_in);
    // A part of something that lives on would have to join the game's own hierarchy.
    if parent.is_none() && (actor.is_part || !entity.contains::<Visibility>()) {
        return false;
    }
    let (Some(&place), Some(span)) = (entity.get::<Transform>(), &recorder.span) else {
        return false;
    };
    let (looks, time, is_part) = (looks_of(world, entity), span.end, actor.is_part);
    let parents_place =
        entity.get::<GlobalTransform>().map(|it| it.affine() * place.compute_affine().inverse());
    let parents_place = parents_place.filter(|it| actor.parent.is_some() && it.is_finite());

    let mut commands = world.commands();
    let spawn_parent = |place| {
        commands.spawn((StandIn { of }, GlobalTransform::from(place).compute_transform())).id()
    };
    let parent = parent.or_else(|| parents_place.map(spawn_parent));
    let mut stand_in = commands.spawn((StandIn { of }, place));
    for look in looks {
        stand_in.insert_reflect(look.into_partial_reflect());
    }
    stand_in.insert_if(Visibility::Hidden, || !is_part);
    parent.into_iter().for_each(|parent| _ = stand_in.insert(ChildOf(parent)));
    let stand_in = stand_in.id();

    let Some(actor) = world.resource_mut::<Recorder>().into_inner().actors.get_mut(&of) else {
        return false;
    };
    actor.stand_in = Some(stand_in);
    if !is_part {
        actor.leave(time);
    }
    true
}

/// Gives a new skin the stand-ins of its joints.
pub(super) fn rejoin(
    recorder: If<Res<Recorder>>,
    mut skins: Query<&mut SkinnedMesh, Added<StandIn>>,
) {
    for mut skin in &mut skins {
        for joint in &mut skin.joints {
            *joint = recorder.actors.get(joint).and_then(|actor| actor.stand_in).unwrap_or(*joint);
        }
    }
}

pub(super) fn dismiss(
    mut commands: Commands,
    recorder: Option<Res<Recorder>>,
    stand_ins: Query<(Entity, &StandIn)>,
) {
    for (entity, StandIn { of }) in &stand_ins {
        if !recorder.as_ref().is_some_and(|recorder| recorder.actors.contains_key(of)) {
            commands.entity(entity).try_despawn();
        }
    }
}
