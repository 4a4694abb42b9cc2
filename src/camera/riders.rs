//! Lights and listeners that ride on the gameplay camera, such as a headlamp, go along with the picture.
//!
//! Only their `GlobalTransform` is ours, so the game's hierarchy is never touched.

use bevy::prelude::*;
use bevy_light::{DirectionalLight, PointLight, RectLight, SpotLight};

use super::CameraHandoff;
use crate::base::{hierarchy::lineage, lend::Lendable};

/// Entities under the gameplay camera that are looked at, so that a cycle of parents cannot hang the game.
const MAX_RIDERS: usize = 1024;

/// On a rider that is carried, with its place in the world in this frame.
#[derive(Component)]
pub(crate) struct Carried(pub GlobalTransform);

pub(super) fn is_light(world: &World, entity: Entity) -> bool {
    world.get_entity(entity).is_ok_and(|it| {
        it.contains::<DirectionalLight>()
            || it.contains::<PointLight>()
            || it.contains::<RectLight>()
            || it.contains::<SpotLight>()
    })
}

fn is_listener(world: &World, entity: Entity) -> bool {
    #[cfg(feature = "audio")]
    return world.get::<SpatialListener>(entity).is_some();
    #[cfg(not(feature = "audio"))]
    super::reflected::has(world, entity, "bevy_audio::audio::SpatialListener")
}

pub(super) fn is_needed(
    handoff: Res<Lendable<CameraHandoff>>,
    parents: Query<(), With<Children>>,
    carried: Query<(), With<Carried>>,
) -> bool {
    handoff.gameplay().is_some_and(|camera| parents.contains(camera)) || !carried.is_empty()
}

pub(super) fn carry(
    world: &mut World,
    carried: &mut QueryState<Entity, With<Carried>>,
    mut riders: Local<Vec<Entity>>,
    mut left: Local<Vec<Entity>>,
) {
    let handoff = world.resource::<Lendable<CameraHandoff>>();
    // A cine camera of the game's has a look of its own.
    let looks_like_gameplay =
        [handoff.spawned_camera(), handoff.gameplay()].contains(&handoff.filming());
    let ride = handoff.gameplay().zip(handoff.picture()).filter(|_| looks_like_gameplay);
    riders.clear();
    if let Some((camera, picture)) = ride {
        riders.extend(world.get::<Children>(camera).into_iter().flatten());
        for index in 0..MAX_RIDERS {
            let Some(&rider) = riders.get(index) else { break };
            riders.extend(world.get::<Children>(rider).into_iter().flatten());
        }
        riders.retain(|&rider| is_light(world, rider) || is_listener(world, rider));
        let eye =
            GlobalTransform::from_isometry(Isometry3d::new(picture.position, picture.rotation));
        for &rider in &*riders {
            let locals = lineage(world, rider)
                .take_while(|&it| it != camera)
                .filter_map(|it| world.get::<Transform>(it));
            let place = eye
                * locals.fold(GlobalTransform::IDENTITY, |below, local| {
                    GlobalTransform::from(*local) * below
                });
            match world.get_mut::<Carried>(rider) {
                Some(mut carried) => carried.0 = place,
                None => {
                    _ = world
                        .get_entity_mut(rider)
                        .map(|mut rider| _ = rider.insert(Carried(place)))
                }
            }
        }
    }
    left.extend(carried.iter(world).filter(|rider| !riders.contains(rider)));
    for rider in left.drain(..) {
        // Bevy works a `GlobalTransform` out again only when its `Transform` has changed.
        _ = world.get_mut::<Transform>(rider).map(|mut transform| transform.set_changed());
        _ = world.get_entity_mut(rider).map(|mut rider| _ = rider.remove::<Carried>());
    }
}
