//! Filming through the gameplay camera itself.
//!
//! Its `Transform` stays the game's. Only its `GlobalTransform`, which is what gets rendered, is ours.

use bevy::prelude::*;

/// On a gameplay camera that films, with the world pose to show while it does.
#[derive(Component, Default)]
pub(super) struct FilmsInPlace(pub Option<Transform>);

pub(super) fn override_poses(mut cameras: Query<(&FilmsInPlace, &mut GlobalTransform)>) {
    for (FilmsInPlace(pose), mut global) in &mut cameras {
        if let Some(pose) = pose {
            *global = (*pose).into();
        }
    }
}
