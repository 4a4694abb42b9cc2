//! Filming through the gameplay camera itself.
//!
//! Its `Transform` stays the game's. Only its `GlobalTransform`, which is what gets rendered, is ours.

use bevy::{core_pipeline::prepass::PreviousViewData, prelude::*};

use super::riders::Carried;
use crate::base::hierarchy::world_transform;

/// On a gameplay camera that films, with the world pose to show while it does.
#[derive(Component, Default)]
pub(super) struct FilmsInPlace(pub Option<Transform>);

/// Where `entity` is in this frame's picture, which a cutscene may have taken it along in.
#[cfg(feature = "audio")]
pub(crate) fn shown_pose(world: &World, entity: Entity) -> Option<Isometry3d> {
    let filming = world.get::<FilmsInPlace>(entity).and_then(|it| it.0).map(GlobalTransform::from);
    let shown = filming.or_else(|| Some(world.get::<Carried>(entity)?.0));
    shown.map(|it| it.to_isometry()).or_else(|| crate::base::hierarchy::world_pose(world, entity))
}

/// Tells the renderer that `camera` stood where it is in the last frame too, so that the cut home is not blurred.
pub(super) fn forget_motion(world: &mut World, camera: Entity) {
    let clip_from_view = world.get::<Projection>(camera).map(|it| it.get_clip_from_view());
    if let Some((place, clip_from_view)) = world_transform(world, camera).zip(clip_from_view)
        && let Some(mut previous) = world.get_mut::<PreviousViewData>(camera)
    {
        let (view_from_world, view_from_clip) =
            (place.to_matrix().inverse(), clip_from_view.inverse());
        *previous = PreviousViewData {
            view_from_world,
            clip_from_world: clip_from_view * view_from_world,
            clip_from_view,
            world_from_clip: place.to_matrix() * view_from_clip,
            view_from_clip,
        };
    }
}

pub(super) fn has_overrides(
    overridden: Query<(), Or<(With<FilmsInPlace>, With<Carried>)>>,
) -> bool {
    !overridden.is_empty()
}

/// It takes the world so that it stays on the main thread. Waking another would cost more than its work.
pub(super) fn override_poses(
    world: &mut World,
    cameras: &mut QueryState<(&FilmsInPlace, &mut GlobalTransform)>,
    riders: &mut QueryState<(&Carried, &mut GlobalTransform)>,
) {
    riders.iter_mut(world).for_each(|(Carried(place), mut global)| *global = *place);
    for (FilmsInPlace(pose), mut global) in cameras.iter_mut(world) {
        if let Some(pose) = pose {
            *global = (*pose).into();
        }
    }
}
