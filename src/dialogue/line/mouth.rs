//! Jaws and morph targets that follow a voice.

use std::sync::Arc;

use bevy::prelude::*;

use super::ActiveLines;
use crate::base::{
    driven::{Value, drive_for_frame},
    hierarchy::lineage,
};

/// Opens with the loudness of a line. It goes on the speaker, or on any bone or mesh under it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::Mouth;
/// let jaw_bone = Mouth::jaw(Quat::from_rotation_x(-0.4));
/// let face_mesh = Mouth::morph_target(3);
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Mouth {
    path: Arc<str>,
    open: Value,
}

impl Mouth {
    /// A bone whose rotation is `open` when the voice is loudest.
    pub fn jaw(open: Quat) -> Self {
        Self::field("Transform.rotation", open)
    }

    /// The morph target at `index` of this entity's `MorphWeights`.
    pub fn morph_target(index: usize) -> Self {
        Self::field(&format!("MorphWeights.weights[{index}]"), 1.0)
    }

    /// Any field of this entity, by a path as a [`Property`](crate::tracks::Property) has it, and its value when the voice is loudest.
    pub fn field(path: &str, open: impl Into<Value>) -> Self {
        Self { path: path.into(), open: open.into() }
    }
}

pub(super) fn move_mouths(
    world: &mut World,
    mouths: &mut QueryState<(Entity, &Mouth)>,
    mut moving: Local<Vec<(Entity, Mouth, Entity, f32)>>,
) {
    let lines = &world.resource::<ActiveLines>().lines;
    moving.extend(mouths.iter(world).filter_map(|(entity, mouth)| {
        let spoken_by = |owner| lines.iter().rfind(|line| line.speaker == Some(owner));
        let line = lineage(world, entity).find_map(spoken_by)?;
        Some((entity, mouth.clone(), line.take, line.loudness * line.line.acting))
    }));
    for (entity, Mouth { path, open }, take, loudness) in moving.drain(..) {
        drive_for_frame(world, take, entity, &path, open, loudness);
    }
}
