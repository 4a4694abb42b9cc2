//! A model as it is described from, whether it was read from a world or from a file.

use bevy::{math::Affine3A, prelude::*};

/// A place among a model's nodes.
pub(crate) type NodeId = usize;

/// The vertices that a model is measured by. Of a finer one, every so many are taken.
const MOST_POINTS: usize = 12_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    /// Each after its parent. The first is the actor itself, whose own transform does not count.
    pub nodes: Vec<Node>,
    /// Its visible meshes.
    pub parts: Vec<Part>,
    /// The node whose +Z is its front, as glTF has it.
    pub gltf_space: Option<NodeId>,
    /// The way that a `Figure` says it faces.
    pub forward: Option<Vec3>,
    /// Whether it is a picture that must keep its face to the screen.
    pub is_flat: bool,
    pub targets: Vec<TargetList>,
    pub face_map: super::FaceMap,
    /// The nodes that are cameras.
    pub cameras: Vec<NodeId>,
    /// What was wrong with it, and was left out.
    pub damage: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<NodeId>,
    pub rest: Transform,
    pub is_joint: bool,
}

/// The names of one node's morph targets, or of its sprite's clips, in their order.
#[derive(Clone, Debug, Hash)]
pub(crate) struct TargetList {
    pub node: NodeId,
    pub is_sprite: bool,
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub node: NodeId,
    pub is_skinned: bool,
    /// Vertices, each in the space of the node that moves it most.
    pub points: Vec<(NodeId, Vec3)>,
}

impl Part {
    pub fn rigid(node: NodeId, points: impl Iterator<Item = Vec3>) -> Self {
        Self { node, is_skinned: false, points: points.map(|point| (node, point)).collect() }
    }

    /// Each vertex comes with four places in `joints` and their weights. `None` if one is of a joint that is missing.
    pub fn skinned(
        node: NodeId,
        joints: &[Option<(NodeId, Affine3A)>],
        vertices: impl Iterator<Item = (Vec3, [usize; 4], Vec4)>,
    ) -> Option<Self> {
        let bound = |(point, places, weights): (Vec3, [usize; 4], Vec4)| {
            let (joint, unbind) = (*joints.get(places[weights.max_position()])?)?;
            Some((joint, unbind.transform_point3(point)))
        };
        Some(Self { node, is_skinned: true, points: vertices.map(bound).collect::<Option<_>>()? })
    }

    /// Every how many of a mesh's `own` vertices are taken, in a model that has `all`.
    pub fn stride(own: usize, all: usize) -> usize {
        /// A small mesh has no vertex to spare.
        const FEWEST: usize = 64;
        all.div_ceil(MOST_POINTS).min(own / FEWEST).max(1)
    }
}

/// One animation of a model.
pub(crate) struct Clip<'a> {
    pub secs: f32,
    /// Lays the clip, at a time, over a node's transform.
    pub pose: Box<dyn Fn(NodeId, f32, &mut Transform) + Send + Sync + 'a>,
    /// Whether it has a say over a node.
    pub moves: Box<dyn Fn(NodeId) -> bool + Send + Sync + 'a>,
}

impl Model {
    /// Notes that the mesh on `node` was left out.
    pub fn note_broken_skin(&mut self, node: NodeId) {
        let names = self.lineage(node).take(2).map(|it| &self.nodes[it].name);
        let name = names.filter(|name| !name.is_empty()).last().cloned().unwrap_or_default();
        let cause = format!(
            "the mesh {name:?} is bound to joints that are missing, so it is not measured. Export the model again"
        );
        self.damage.extend(Some(cause).filter(|cause| self.damage.last() != Some(cause)));
    }

    /// Each node's place in the actor's own space: at rest, or at a time in a clip.
    pub(super) fn places(&self, moment: Option<(&Clip, f32)>) -> Vec<Affine3A> {
        self.places_of(0..self.nodes.len(), moment)
    }

    /// As [`Self::places`], for `wanted` alone, which must be in order and hold its own ancestors.
    pub(super) fn places_of(
        &self,
        wanted: impl Iterator<Item = NodeId>,
        moment: Option<(&Clip, f32)>,
    ) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.nodes.len()];
        for id in wanted {
            let Node { parent: Some(parent), mut rest, .. } = self.nodes[id] else { continue };
            moment.into_iter().for_each(|(clip, t)| (clip.pose)(id, t, &mut rest));
            let local = Some(rest.compute_affine()).filter(Affine3A::is_finite);
            places[id] = places[parent] * local.unwrap_or_default();
        }
        places
    }

    fn local(&self, node: NodeId, clip: &Clip, t: f32) -> Transform {
        let mut local = self.nodes[node].rest;
        (clip.pose)(node, t, &mut local);
        if local.is_finite() { local } else { self.nodes[node].rest }
    }

    /// The `Transform` of each node at a time in a clip.
    pub(super) fn locals(&self, clip: &Clip, t: f32) -> Vec<Transform> {
        (0..self.nodes.len()).map(|node| self.local(node, clip, t)).collect()
    }

    /// As [`Self::places`], for one node.
    pub(super) fn place(&self, node: NodeId, clip: &Clip, t: f32) -> Affine3A {
        let line = self.lineage(node).filter(|&it| it > 0);
        line.fold(Affine3A::IDENTITY, |below, it| self.local(it, clip, t).compute_affine() * below)
    }

    /// `node`, and then each of its ancestors.
    pub(super) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// For each node, whether it is one of `roots` or lies under one.
    pub fn under(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut under = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| under[root] = true);
        for (id, node) in self.nodes.iter().enumerate() {
            under[id] |= node.parent.is_some_and(|parent| under[parent]);
        }
        under
    }

    pub(super) fn common_ancestor(&self, [mut a, mut b]: [NodeId; 2]) -> Option<NodeId> {
        while a != b {
            (a, b) = (a.min(b), self.nodes[a.max(b)].parent?);
        }
        Some(a)
    }
}

/// The eight corners of a box.
pub(crate) fn corners(min: Vec3, max: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|n| Vec3::select(BVec3::new(n & 1 == 0, n & 2 == 0, n & 4 == 0), min, max))
}

/// The same for a box that is put at `place`.
pub(crate) fn placed_corners([min, max]: [Vec3; 2], place: Affine3A) -> [Vec3; 8] {
    corners(min, max).map(|corner| place.transform_point3(corner))
}

/// The least and the greatest of `points` along each axis. With none, the least is the greater.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
