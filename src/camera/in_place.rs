//! Filming through the gameplay camera itself.
//!
//! Its `Transform` stays the game's. Only its `GlobalTransform`, which is what gets rendered, is ours.

use bevy::prelude::*;

use super::riders::Carried;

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

pub(super) fn has_overrides(
    overridden: Query<(), Or<(With<FilmsInPlace>, With<Carried>)>>,
) -> bool {
    !overridden.is_empty()
}

pub(super) fn override_poses(
    mut cameras: Query<(&FilmsInPlace, &mut GlobalTransform)>,
    mut riders: Query<(&Carried, &mut GlobalTransform), Without<FilmsInPlace>>,
) {
    riders.iter_mut().for_each(|(Carried(place), mut global)| *global = *place);
    for (FilmsInPlace(pose), mut global) in &mut cameras {
        if let Some(pose) = pose {
            *global = (*pose).into();
        }
    }
}
