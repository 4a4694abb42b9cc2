//! Filming through the gameplay camera itself.
//!
//! Its `Transform` stays the game's. Only its `GlobalTransform`, which is what gets rendered, is ours.

use bevy::prelude::*;

use super::lights::Carried;

/// On a gameplay camera that films, with the world pose to show while it does.
#[derive(Component, Default)]
pub(super) struct FilmsInPlace(pub Option<Transform>);

pub(super) fn has_overrides(
    overridden: Query<(), Or<(With<FilmsInPlace>, With<Carried>)>>,
) -> bool {
    !overridden.is_empty()
}

pub(super) fn override_poses(
    mut cameras: Query<(&FilmsInPlace, &mut GlobalTransform)>,
    mut lights: Query<(&Carried, &mut GlobalTransform), Without<FilmsInPlace>>,
) {
    lights.iter_mut().for_each(|(Carried(place), mut global)| *global = *place);
    for (FilmsInPlace(pose), mut global) in &mut cameras {
        if let Some(pose) = pose {
            *global = (*pose).into();
        }
    }
}
