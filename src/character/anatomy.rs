//! A humanoid's trunk and limbs, in a form that is the same for every rig.

use bevy::prelude::*;

use super::{
    bones::{LEG, Rig, Skeleton},
    model::{NodeId, bounds},
    pose::Pose,
};
use crate::sequence::BodyPart;

const FINGERS: [&[&str]; 5] =
    [&["thumb"], &["index"], &["middle"], &["ring"], &["pinky", "little"]];

/// An arm or a leg.
#[derive(Clone, Debug)]
pub(crate) struct Limb {
    pub top: NodeId,
    /// The elbow or the knee.
    pub joint: Option<NodeId>,
    /// The hand or the foot. In a limb of one piece it is the top.
    pub end: NodeId,
    /// The wrist or the ankle, as a point that moves with the limb. Some rigs hang their feet elsewhere.
    pub tip: (NodeId, Vec3),
    /// From the top through the joint to the tip.
    pub length: f32,
    /// The collarbone of an arm, or the toes of a leg.
    pub extra: Option<NodeId>,
    /// From the thumb on, each from the palm outward.
    pub fingers: [Vec<NodeId>; 5],
}

/// Lengths are in the actor's own units. Each pair is the left and then the right.
#[derive(Clone, Debug)]
pub(crate) struct Anatomy {
    /// From the hips up to the chest. Never empty.
    pub trunk: Vec<NodeId>,
    pub neck: Option<NodeId>,
    pub head: Option<NodeId>,
    pub arms: [Option<Limb>; 2],
    pub legs: [Limb; 2],
    pub rest: Pose,
    /// The height of its soles at rest.
    pub floor: f32,
    /// From the axis of a thigh to its back, on which it sits.
    pub thigh_depth: f32,
    /// The outermost points of its trunk.
    pub hull: Vec<(NodeId, Vec3)>,
}

impl Limb {
    pub fn has_own_end(&self) -> bool {
        self.end != self.top && Some(self.end) != self.joint
    }

    fn find(rig: &Rig, rest: &Pose, top: NodeId, end: NodeId) -> Option<Self> {
        let (model, under) = (rig.model, rig.model.under([top]));
        let own = |node: NodeId, point| (node, rest.places[node].inverse().transform_point3(point));
        let off_middle = |node: &NodeId| {
            let [upper, lower] = [top, end].map(|it| rest.at(it).distance(rest.at(*node)));
            bevy::math::FloatOrd((upper - lower).abs())
        };
        let (joint, tip) = if !under[end] {
            let shins = (top + 1..under.len()).filter(|&it| under[it] && rig.words[it].has(LEG));
            let joint = shins.min_by_key(off_middle);
            (joint, own(joint.unwrap_or(top), rest.at(end)))
        } else if end == top || rig.words[end].has(LEG) || rig.words[end].has(super::bones::ARM) {
            // With no hand or foot, it ends where its last mesh does.
            let within = model.under([end]);
            let points = model.parts.iter().flat_map(|it| &it.points).filter(|it| within[it.0]);
            let [min, max] = bounds(points.map(|&it| rest.point(it)));
            (Some(end).filter(|_| end != top), own(end, min + max - rest.at(end)))
        } else {
            let between = model.lineage(end).skip(1).take_while(|&it| it != top);
            (between.min_by_key(off_middle), (end, Vec3::ZERO))
        };
        let middle = rest.at(joint.unwrap_or(top));
        let length = rest.at(top).distance(middle) + middle.distance(rest.point(tip));
        let in_hand = model.under([end]);
        let fingers = FINGERS.map(|words| {
            let is_it = |&it: &NodeId| in_hand[it] && rig.is_bone(it) && rig.words[it].has(words);
            let is_in_palm = |&it: &NodeId| rig.words[it].has(&["metacarpal", "palm"]);
            (end + 1..in_hand.len()).filter(is_it).filter(|it| !is_in_palm(it)).take(3).collect()
        });
        length.is_normal().then_some(Self { top, joint, end, tip, length, extra: None, fingers })
    }
}

impl Anatomy {
    /// `None` unless it stands upright on two legs.
    pub(super) fn of(rig: &Rig, found: &Skeleton, stance: Quat) -> Option<Self> {
        let (model, rest, hips) = (rig.model, Pose::at_rest(rig.model, stance), found.hips?);
        let above = |node: NodeId| {
            let chain: Vec<_> = model.lineage(node).take_while(|&it| it >= hips).collect();
            (chain.last() == Some(&hips)).then(|| chain.into_iter().rev().collect())
        };
        let trunk: Vec<_> = found.chest.and_then(above).unwrap_or_else(|| vec![hips]);
        let leg = |side: usize| {
            let leg = Limb::find(rig, &rest, found.legs[side]?, found.feet[side]?)?;
            Some(Limb { extra: found.toes[side], ..leg })
        };
        let arm = |side: usize| {
            let arm = Limb::find(rig, &rest, found.arms[side]?, found.hands[side]?)?;
            let is_collarbone = |&it: &NodeId| rig.is_bone(it) && rig.words[it].side().is_some();
            Some(Limb { extra: model.nodes[arm.top].parent.filter(is_collarbone), ..arm })
        };
        let (legs, arms) = ([leg(0)?, leg(1)?], [arm(0), arm(1)]);
        let to_shoulder = arms.iter().flatten().map(|arm| rest.at(arm.top) - rest.at(legs[0].top));
        if to_shoulder.into_iter().any(|way| way.y < way.z.abs()) {
            return None;
        }

        let points = || model.parts.iter().flat_map(|part| &part.points).copied();
        let of = |is_it: &dyn Fn(NodeId) -> bool| {
            bounds(points().filter(|it| is_it(it.0)).map(|it| rest.point(it)))
        };
        let in_legs = model.under(legs.iter().flat_map(|leg| [leg.top, leg.end]));
        let soles = of(&|node| in_legs[node])[0].y;
        let (thigh, usual) = (legs[0].top, 0.1 * legs[0].length);
        let behind = of(&|node| node == thigh)[1].z - rest.at(thigh).z;
        let outermost = |node: NodeId, way: Vec3| {
            let own = points().filter(|it| it.0 == node);
            own.max_by_key(|&it| bevy::math::FloatOrd(rest.point(it).dot(way)))
        };
        let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let hull = trunk.iter().flat_map(|&node| ways.map(|way| outermost(node, way)));
        Some(Self {
            hull: hull.flatten().collect(),
            floor: if soles < f32::MAX { soles } else { 0.0 },
            thigh_depth: if behind > 0.0 { behind.min(4.0 * usual) } else { usual },
            neck: found.neck.filter(|neck| !trunk.contains(neck)),
            head: found.head.filter(|head| !trunk.contains(head)),
            trunk,
            arms,
            legs,
            rest,
        })
    }

    pub fn hips(&self) -> NodeId {
        self.trunk[0]
    }

    /// The bone at which it bends forward, if that leaves its legs alone.
    pub fn waist(&self) -> Option<NodeId> {
        self.trunk.get(1).copied()
    }

    pub fn leg_length(&self) -> f32 {
        self.legs[0].length.midpoint(self.legs[1].length)
    }

    /// The point between the tops of its legs.
    pub fn pelvis(&self, pose: &Pose) -> Vec3 {
        pose.at(self.legs[0].top).midpoint(pose.at(self.legs[1].top))
    }

    /// Moves all of it but feet that hang elsewhere.
    pub fn shift(&self, pose: &mut Pose, by: Vec3) {
        let was = self.legs.each_ref().map(|leg| pose.at(leg.top));
        pose.shift(self.hips(), by);
        // Some rigs have the legs beside the hips, and not under them.
        for (leg, was) in self.legs.iter().zip(was) {
            if pose.at(leg.top) == was {
                pose.shift(leg.top, by);
            }
        }
    }
}

impl Skeleton {
    /// The nodes under which `part` of the body lies.
    pub(super) fn roots(&self, part: BodyPart, anatomy: Option<&Anatomy>) -> Vec<NodeId> {
        let arm = |side: usize| {
            let collarbone = anatomy.and_then(|it| it.arms[side].as_ref()?.extra);
            collarbone.or(self.arms[side])
        };
        let head = self.neck.or(self.head);
        let roots = match part {
            BodyPart::Whole => vec![Some(0)],
            BodyPart::UpperBody => {
                vec![anatomy.and_then(Anatomy::waist).or(self.chest), arm(0), arm(1), head]
            }
            BodyPart::LeftArm => vec![arm(0)],
            BodyPart::RightArm => vec![arm(1)],
            BodyPart::Head => vec![head],
        };
        roots.into_iter().flatten().collect()
    }
}
