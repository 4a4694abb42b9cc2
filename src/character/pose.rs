//! A model's nodes in one pose, and the ways to bend it.

use bevy::{math::Affine3A, prelude::*};

use super::{
    Character,
    anatomy::Limb,
    model::{Model, NodeId},
};
use crate::base::portable::PortableQuat;

/// Places are in the body's space: the actor's own units, turned so that it stands along Y and faces -Z.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub locals: Vec<Transform>,
    pub places: Vec<Affine3A>,
    parents: Vec<NodeId>,
}

impl Pose {
    pub(super) fn at_rest(model: &Model, stance: Quat) -> Self {
        let mut pose = Self::default();
        pose.fill(model, stance, |node| model.nodes[node].rest);
        pose
    }

    /// Becomes a pose of `character`, in the memory that it has.
    pub fn read(&mut self, character: &Character, local: impl FnMut(NodeId) -> Transform) {
        self.fill(&character.model, character.stance, local);
    }

    fn fill(&mut self, model: &Model, stance: Quat, local: impl FnMut(NodeId) -> Transform) {
        self.parents.clear();
        self.parents.extend(model.nodes.iter().map(|node| node.parent.unwrap_or(0)));
        self.locals.clear();
        self.locals.extend((0..model.nodes.len()).map(local));
        self.places.clear();
        self.places.resize(model.nodes.len(), Affine3A::from_quat(stance.inverse()));
        (1..model.nodes.len()).for_each(|node| self.place(node));
    }

    /// Works out where `node` is, from its parent.
    pub(super) fn place(&mut self, node: NodeId) {
        self.places[node] = self.above(node) * self.locals[node].compute_affine();
    }

    /// The same for all under it too, which follow it in a model.
    fn place_all(&mut self, node: NodeId) {
        self.place(node);
        for next in node + 1..self.parents.len() {
            if self.parents[next] < node {
                break;
            }
            self.place(next);
        }
    }

    fn above(&self, node: NodeId) -> Affine3A {
        self.places[self.parents[node]]
    }

    pub fn at(&self, node: NodeId) -> Vec3 {
        self.places[node].translation.into()
    }

    /// Where a point is that is fixed to a node.
    pub fn point(&self, (node, own): (NodeId, Vec3)) -> Vec3 {
        self.places[node].transform_point3(own)
    }

    /// Gives `node` those axes, as far as a rotation can. What is under it is not yet moved.
    pub(super) fn set_axes(&mut self, node: NodeId, axes: Mat3A) {
        let unscaled = Mat3A::from_diagonal(self.locals[node].scale.recip());
        if let Some(own) = rotation_in(self.above(node).matrix3.inverse() * axes * unscaled) {
            self.locals[node].rotation = own;
        }
        self.place(node);
    }

    /// Turns `node` about its own origin.
    pub fn turn(&mut self, node: NodeId, by: Quat) {
        self.set_axes(node, Mat3A::from_quat(by) * self.places[node].matrix3);
        self.place_all(node);
    }

    /// How `node` has turned since `earlier`.
    pub fn turn_since(&self, earlier: &Self, node: NodeId) -> Quat {
        let [now, then] = [self, earlier].map(|pose| pose.places[node].matrix3);
        rotation_in(now * then.inverse()).unwrap_or_default()
    }

    pub fn shift(&mut self, node: NodeId, by: Vec3) {
        let own = self.above(node).matrix3.inverse() * by;
        self.locals[node].translation += if own.is_finite() { own } else { Vec3::ZERO };
        self.place_all(node);
    }

    /// Turns `node` so that `point`, which moves with it, lies toward `goal`.
    pub fn aim(&mut self, node: NodeId, point: Vec3, goal: Vec3) {
        self.turn(node, arc(point - self.at(node), goal - self.at(node)));
    }

    /// Bends `limb` so that `tip` comes as near to `goal` as it can.
    ///
    /// Its knee or elbow stays on the side that it is on, drawn toward `bias` by that one's length.
    pub fn reach(&mut self, limb: &Limb, tip: (NodeId, Vec3), goal: Vec3, bias: Vec3) {
        let top = self.at(limb.top);
        if let Some((joint, way)) = limb.joint.zip((goal - top).try_normalize()) {
            let (middle, end) = (self.at(joint), self.point(tip));
            let (upper, lower) = (top.distance(middle), middle.distance(end));
            // Folded right up, a limb has no side to bend to.
            let shortest = (upper - lower).abs().max(0.25 * (upper + lower));
            let span = top.distance(goal).max(shortest).min(upper + lower);
            let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
            let bend = arc(end - top, way) * (middle - top) + bias;
            let side = bend.reject_from_normalized(way).normalize_or_zero();
            let out = (upper * upper - along * along).max(0.0).sqrt();
            self.aim(limb.top, middle, top + way * along + side * out);
            self.aim(joint, self.point(tip), top + way * span);
        } else {
            self.aim(limb.top, self.point(tip), goal);
        }
        self.gather(limb);
    }

    /// Bends a leg to put its ankle at `goal`, and keeps the way that its foot points.
    pub fn step(&mut self, leg: &Limb, goal: Vec3, bias: Vec3) {
        let axes = self.places[leg.end].matrix3;
        self.reach(leg, leg.tip, goal, bias);
        if leg.has_own_end() {
            self.set_axes(leg.end, axes);
            self.place_all(leg.end);
        }
    }

    /// Brings a foot or a hand that is no child of its limb to the end of that.
    pub fn gather(&mut self, limb: &Limb) {
        if limb.has_own_end() && limb.tip.0 != limb.end {
            self.shift(limb.end, self.point(limb.tip) - self.at(limb.end));
        }
    }
}

/// The shortest turn from one way to another. With no way, it is none.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let both = from.try_normalize().zip(to.try_normalize());
    // Not `from_rotation_arc`, which takes a twentieth of a degree for none, and a planted foot would creep.
    let halfway = both.and_then(|(from, to)| Some((from, (from + to).try_normalize()?)));
    match (halfway, both) {
        (Some((from, half)), _) => Quat::from_vec4(from.cross(half).extend(from.dot(half))),
        (None, Some((from, _))) => Quat::from_vec4(from.any_orthonormal_vector().extend(0.0)),
        _ => Quat::IDENTITY,
    }
}

/// The rotation of axes that may be stretched.
fn rotation_in(axes: Mat3A) -> Option<Quat> {
    let y = axes.y_axis.try_normalize()?;
    let z = axes.x_axis.cross(y).try_normalize()?;
    Some(Quat::from_mat3a(&Mat3A::from_cols(y.cross(z), y, z)).portable_normalize())
}
