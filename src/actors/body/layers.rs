//! Clips that are laid on bones without an `AnimationPlayer`: borrowed ones, and those for a part of the body.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    base::driven::DrivenFields,
    character::{Actor, Unposed, movement::Movement, travel::Setback},
    sequence::BodyPart,
};

#[cfg_attr(not(feature = "animation"), allow(dead_code))]
pub(crate) struct Layer {
    pub actor: Actor,
    pub movement: Arc<Movement>,
    /// Seconds into it.
    pub secs: f32,
    /// The rest is what lies underneath.
    pub weight: f32,
    pub part: BodyPart,
    pub setback: Option<Setback>,
}

/// Those of this frame, the lowest first.
#[derive(Resource, Default)]
pub(crate) struct Layers(pub Vec<Layer>);

pub(super) fn lay(
    mut commands: Commands,
    mut layers: ResMut<Layers>,
    mut bones: Query<(&mut Transform, Option<&mut Unposed>, Option<&DrivenFields>)>,
) {
    for Layer { actor, movement, secs, weight, part, setback } in layers.0.drain(..) {
        let (instant, is_moved) = (movement.instant(secs), actor.character.nodes_of(part));
        for track in movement.tracks().iter().filter(|track| is_moved[track.node]) {
            let bone = actor.entities()[track.node];
            let Ok((mut now, kept, driven)) = bones.get_mut(bone) else { continue };
            let own = || driven.map_or(*now, |it| it.without(None, *now));
            match kept {
                Some(mut kept) => _ = kept.0.get_or_insert_with(own),
                None => _ = commands.entity(bone).try_insert_if_new(Unposed(Some(own()))),
            }
            let mut local = track.at(instant);
            if let Some(setback) = setback.filter(|it| it.node == track.node) {
                setback.apply(&mut local, 1.0);
            }
            *now = match weight < 1.0 {
                true => Transform {
                    translation: now.translation.lerp(local.translation, weight),
                    rotation: now.rotation.slerp(local.rotation, weight),
                    scale: now.scale.lerp(local.scale, weight),
                },
                false => local,
            };
        }
    }
}
