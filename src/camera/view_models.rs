//! Keeping a first-person arm off a cutscene. It is drawn by a camera of its own, which rides along with the gameplay camera.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{CameraHandoff, CineCamera, ServiceCamera, hud::ShowDuringTake};
use crate::base::lend::Lendable;

/// On a camera that is drawing nothing for now, with the layers that the game has given it. It stays active, since it may draw the UI.
#[derive(Component)]
pub(super) struct Blanked(Option<RenderLayers>);

pub(super) fn blank(
    mut commands: Commands,
    handoff: Res<Lendable<CameraHandoff>>,
    cameras: Query<&Camera>,
    riders: Query<
        (Entity, &Camera, Option<&RenderLayers>, Option<&Blanked>, Has<ShowDuringTake>),
        (With<Camera3d>, Without<CineCamera>, Without<ServiceCamera>),
    >,
    parents: Query<&ChildOf>,
) {
    let gameplay = handoff.gameplay().filter(|_| handoff.filming().is_some());
    for (entity, camera, layers, blanked, is_kept) in &riders {
        let rides_with = |gameplay: Entity| {
            let holder = parents.get(gameplay).map_or(gameplay, ChildOf::parent);
            // A mirror or a minimap has a place of its own, or is drawn first.
            let is_over = cameras.get(gameplay).is_ok_and(|it| it.order < camera.order)
                && camera.viewport.is_none();
            let is_beside = parents.get(entity).is_ok_and(|it| it.parent() == holder);
            is_over
                && (is_beside || parents.iter_ancestors(entity).take(64).any(|it| it == gameplay))
        };
        let is_blank = layers == Some(&RenderLayers::none());
        match (gameplay.is_some_and(rides_with) && !is_kept, blanked) {
            (true, _) if !is_blank => {
                _ = commands
                    .entity(entity)
                    .try_insert((Blanked(layers.cloned()), RenderLayers::none()))
            }
            (false, Some(Blanked(own))) => {
                let mut camera = commands.entity(entity);
                camera.try_remove::<Blanked>();
                // Any other layers are ones that the game has set since.
                match own.clone() {
                    Some(own) if is_blank => _ = camera.try_insert(own),
                    None if is_blank => _ = camera.try_remove::<RenderLayers>(),
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
