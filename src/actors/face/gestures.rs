//! The hands of a speaker who has no talking clip.

use bevy::prelude::*;

use crate::{
    actors::body::bend,
    character::{Actor, pose::Pose},
};

/// The share of the way from where an arm's two parts point to where they do in a gesture.
const UPPER_ARM: f32 = 0.2;
const FOREARM: f32 = 0.5;

/// Raises the left hand and the right in front of the body, by `hands`. `pose` is only memory to work in.
pub(super) fn raise(world: &mut World, actor: &Actor, hands: Vec2, pose: &mut Pose) {
    let Some(anatomy) = &actor.character.anatomy else { return };
    bend(world, actor, pose, |_, pose| {
        for ((arm, amount), outward) in anatomy.arms.iter().zip(hands.to_array()).zip([-1.0, 1.0]) {
            let Some(arm) = arm else { continue };
            let way = Vec3::new(0.35 * outward, 0.25, -1.0).normalize();
            let parts = [
                (Some(arm.top), if arm.joint.is_some() { UPPER_ARM } else { FOREARM }),
                (arm.joint, FOREARM),
            ];
            for (bone, share) in parts {
                let Some(bone) = bone else { continue };
                let (pivot, hand) = (pose.at(bone), pose.point(arm.tip));
                pose.aim(
                    bone,
                    hand,
                    pivot + (hand - pivot).normalize_or_zero().lerp(way, share * amount),
                );
            }
            pose.gather(arm);
        }
    });
}
