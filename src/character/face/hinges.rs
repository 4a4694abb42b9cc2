//! The bones that acting turns: the chest, the head, the jaw and the eyes.

use bevy::prelude::*;

use super::FaceMap;
use crate::character::{
    bones::{Rig, Skeleton},
    model::NodeId,
};

/// A bone that can be turned about the axes that the body has at rest, however its own lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinge {
    pub node: NodeId,
    /// From its own space to the body's, at rest.
    pub to_body: Mat3A,
    axes: Mat3A,
}

impl Hinge {
    fn new(rig: &Rig, stance: Quat, node: NodeId) -> Option<Self> {
        let to_body = Mat3A::from_quat(stance.inverse()) * rig.rest[node].matrix3;
        let unscaled = to_body * Mat3A::from_diagonal(rig.model.nodes[node].rest.scale.recip());
        // In a mirrored space, the same turn goes the other way round.
        let back = unscaled.inverse() * unscaled.determinant().signum();
        let [x, y, z] = [back.x_axis, back.y_axis, back.z_axis].map(Vec3A::try_normalize);
        Some(Self { node, to_body, axes: Mat3A::from_cols(x?, y?, z?) })
    }

    /// The rotation to follow its own with. `radians` are upward, to its left, and a tilt to its left.
    pub fn turn(&self, radians: Vec3) -> Quat {
        Quat::from_scaled_axis(self.axes * radians)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hinges {
    /// Only one that leaves the legs alone.
    pub chest: Option<Hinge>,
    pub head: Option<Hinge>,
    pub jaw: Option<Hinge>,
    pub eyes: Vec<Hinge>,
    /// Whether turning these would shake a camera, as that of a first-person game.
    pub carry_camera: bool,
}

impl Hinges {
    pub(super) fn find(rig: &Rig, skeleton: &Skeleton, stance: Quat, map: &FaceMap) -> Self {
        const NOT_EYES: &[&str] =
            &["lid", "lids", "brow", "lash", "lashes", "blink", "upper", "lower"];
        let (model, hinge) = (rig.model, |node| Hinge::new(rig, stance, node));
        let holds = |bone: NodeId, node: NodeId| model.lineage(node).any(|it| it == bone);
        let named = |name: &String| model.nodes.iter().position(|it| it.name == *name);
        let in_head = model.under(skeleton.head);
        let of_face = |word: &'static str, shunned: &'static [&str]| {
            let is_called =
                move |&it: &NodeId| rig.words[it].has(&[word]) && !rig.words[it].has(shunned);
            // A rigid part that has its origin at the head's has no pivot of its own.
            let has_pivot = |&it: &NodeId| {
                model.nodes[it].is_joint || model.nodes[it].rest.translation != Vec3::ZERO
            };
            (0..in_head.len())
                .filter(|&it| in_head[it] && rig.is_bone(it))
                .filter(is_called)
                .filter(has_pivot)
        };
        let jaw = match &*map.jaw {
            "" => of_face("jaw", &["upper"]).find(|&it| rig.words[it].side().is_none()),
            _ => named(&map.jaw),
        };
        let mut eyes: Vec<_> = match &map.eyes[..] {
            [] => of_face("eye", NOT_EYES)
                .filter(|&it| model.nodes[it].is_joint && rig.words[it].side().is_some())
                .collect(),
            names => names.iter().filter_map(named).collect(),
        };
        let all = eyes.clone();
        eyes.retain(|&eye| !all.iter().any(|&above| above != eye && holds(above, eye)));
        let is_above_legs =
            |&chest: &NodeId| !skeleton.legs.iter().flatten().any(|&leg| holds(chest, leg));
        let chest = skeleton.chest.filter(is_above_legs);
        let carries =
            |&camera: &NodeId| chest.iter().chain(&skeleton.head).any(|&it| holds(it, camera));
        Self {
            chest: chest.and_then(hinge),
            head: skeleton.head.and_then(hinge),
            jaw: jaw.filter(|&it| it > 0).and_then(hinge),
            eyes: eyes.into_iter().filter(|&it| it > 0).filter_map(hinge).collect(),
            carry_camera: model.cameras.iter().any(carries),
        }
    }
}
