//! Which node of a model is which bone, by names and by the shape of the hierarchy.

use bevy::{math::Affine3A, prelude::*};

use super::{
    model::{Model, NodeId},
    words::{Side, Words},
};

/// A bone that most characters have, whatever their rig calls it.
///
/// ```
/// # use bevy_director::actors::Bone;
/// assert_eq!(Bone::named("right_hand"), Some(Bone::RightHand));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say all")]
pub enum Bone {
    Head,
    Neck,
    Chest,
    Hips,
    LeftHand,
    RightHand,
    LeftFoot,
    RightFoot,
}

impl Bone {
    /// Every bone, from the head down.
    pub const ALL: &[Self] = &[
        Self::Head,
        Self::Neck,
        Self::Chest,
        Self::Hips,
        Self::LeftHand,
        Self::RightHand,
        Self::LeftFoot,
        Self::RightFoot,
    ];

    /// What a path such as `"hero/right_hand"` calls it.
    pub fn name(self) -> &'static str {
        ["head", "neck", "chest", "hips", "left_hand", "right_hand", "left_foot", "right_foot"]
            [self as usize]
    }

    /// The bone that a path calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bone| bone.name() == name)
    }
}

/// Words of the nodes that an animator steers a rig by, or that only mark an end.
const HELPERS: &[&str] = &[
    "ik", "fk", "control", "ctrl", "mch", "pole", "target", "roll", "twist", "tweak", "end", "top",
    "nub", "tip", "slot", "socket", "vb",
];
pub(super) const ARM: &[&str] = &["arm", "upperarm", "lowerarm", "forearm", "elbow"];
pub(super) const LEG: &[&str] =
    &["leg", "upperleg", "lowerleg", "upleg", "thigh", "shin", "calf", "knee"];

/// Whether a node of this name may be a bone that a character is known by.
pub(crate) fn is_telling_bone(name: &str) -> bool {
    let words = Words::of(name);
    words.has(&["head"]) || words.side().is_some() && (words.has(LEG) || words.has(&["foot"]))
}

/// Whether a node of this name is a hand, or a socket on one.
pub(crate) fn is_hand(name: &str) -> bool {
    Words::of(name).has(&["hand", "handslot", "wrist"])
}

/// The bones of a model. Each pair is the left and then the right.
#[derive(Clone, Debug, Default)]
pub(super) struct Skeleton {
    pub head: Option<NodeId>,
    pub neck: Option<NodeId>,
    pub chest: Option<NodeId>,
    pub hips: Option<NodeId>,
    pub hands: [Option<NodeId>; 2],
    pub feet: [Option<NodeId>; 2],
    /// Where each limb begins.
    pub arms: [Option<NodeId>; 2],
    pub legs: [Option<NodeId>; 2],
    pub toes: [Option<NodeId>; 2],
    pub eyes: [Option<NodeId>; 2],
}

impl Skeleton {
    pub fn bone(&self, bone: Bone) -> Option<NodeId> {
        let [left_hand, right_hand] = self.hands;
        let [left_foot, right_foot] = self.feet;
        [self.head, self.neck, self.chest, self.hips, left_hand, right_hand, left_foot, right_foot]
            [bone as usize]
    }
}

/// A model at rest, with what is needed to tell its nodes apart.
pub(super) struct Rig<'a> {
    pub model: &'a Model,
    pub rest: Vec<Affine3A>,
    pub words: Vec<Words>,
    /// How many skinned vertices each node moves most.
    skinned: Vec<usize>,
    /// How likely each node is to be a bone: the lower, the more. `None` if it cannot be one.
    ranks: Vec<Option<u8>>,
    depths: Vec<usize>,
}

impl<'a> Rig<'a> {
    pub fn new(model: &'a Model) -> Self {
        let count = model.nodes.len();
        let words: Vec<_> = model.nodes.iter().map(|node| Words::of(&node.name)).collect();
        let (mut skinned, mut holds_skin) = (vec![0; count], vec![false; count]);
        for part in model.parts.iter().filter(|part| part.is_skinned) {
            part.points.iter().for_each(|(node, _)| skinned[*node] += 1);
            // Bevy puts a node's meshes on children of it.
            model.lineage(part.node).take(2).for_each(|node| holds_skin[node] = true);
        }
        let (mut moves_skin, mut depths): (Vec<_>, _) =
            (skinned.iter().map(|count| *count > 0).collect(), vec![0; count]);
        let children =
            || model.nodes.iter().enumerate().filter_map(|(id, it)| Some((id, it.parent?)));
        children().rev().for_each(|(id, parent)| moves_skin[parent] |= moves_skin[id]);
        children().for_each(|(id, parent)| depths[id] = depths[parent] + 1);
        let rank = |id: NodeId| match model.nodes[id].is_joint {
            _ if id == 0 || words[id].has(HELPERS) => None,
            true if skinned[id] > 0 => Some(0),
            true => Some(if moves_skin[id] { 1 } else { 2 }),
            // Turning the node of a skinned mesh turns nothing.
            false => (!holds_skin[id]).then_some(3),
        };
        let ranks = (0..count).map(rank).collect();
        Self { model, rest: model.places(None), words, skinned, ranks, depths }
    }

    pub fn at(&self, node: NodeId) -> Vec3 {
        self.rest[node].translation.into()
    }

    /// Whether `node` is neither a helper nor the holder of a skinned mesh.
    pub fn is_bone(&self, node: NodeId) -> bool {
        self.ranks[node].is_some()
    }

    /// The nodes that have one of `words` and are on `side`, each with its rank and its depth.
    fn called(
        &self,
        words: &[&str],
        side: Option<Side>,
    ) -> impl Iterator<Item = (u8, usize, NodeId)> {
        let is_it = move |id: &NodeId| self.words[*id].has(words) && self.words[*id].side() == side;
        (0..self.words.len())
            .filter(is_it)
            .filter_map(|id| Some((self.ranks[id]?, self.depths[id], id)))
    }

    fn first(&self, words: &[&str], side: Option<Side>) -> Option<NodeId> {
        // A joint that only passes movement on is as good as one with skin of its own.
        self.called(words, side)
            .min_by_key(|&(rank, depth, _)| (rank.max(1), depth, rank))
            .map(|it| it.2)
    }

    fn last(&self, words: &[&str], side: Side) -> Option<NodeId> {
        // Not the mesh that Bevy hangs under a rigid limb, and names after it.
        let is_own_mesh = |id: NodeId| {
            let is_part = self.model.parts.iter().any(|part| part.node == id);
            let above = self.model.nodes[id].parent.filter(|_| is_part);
            above.is_some_and(|above| self.at(above) == self.at(id) && self.words[above].has(words))
        };
        let limbs = self.called(words, Some(side)).filter(|it| !is_own_mesh(it.2));
        limbs.min_by_key(|&(rank, depth, _)| (rank.max(1), usize::MAX - depth)).map(|it| it.2)
    }

    /// The end of a limb: by the first of `names` that the rig has, or else the limb's last node.
    fn end_of_limb(&self, names: &[&str], limb: &[&str], side: Side) -> Option<NodeId> {
        let named = names.iter().filter_map(|name| self.first(&[name], Some(side)));
        named.chain(self.last(limb, side)).min_by_key(|&id| self.ranks[id].map(|rank| rank > 2))
    }

    pub fn skeleton(&self) -> Skeleton {
        let both = |find: &dyn Fn(Side) -> Option<NodeId>| [Side::Left, Side::Right].map(find);
        let mut found = Skeleton {
            hands: both(&|side| self.end_of_limb(&["hand", "palm", "fist", "wrist"], ARM, side)),
            feet: both(&|side| self.end_of_limb(&["foot", "ankle"], LEG, side)),
            arms: both(&|side| self.first(ARM, Some(side))),
            legs: both(&|side| self.first(LEG, Some(side))),
            toes: both(&|side| self.first(&["toe", "toes", "ball"], Some(side))),
            eyes: both(&|side| self.first(&["eye"], Some(side))),
            ..default()
        };
        let named = self.first(&["head"], None);
        let is_joint = |id: &NodeId| self.model.nodes[*id].is_joint;
        found.head = named.filter(is_joint).or_else(|| self.unnamed_head(&found)).or(named);
        self.find_trunk(&mut found);
        found
    }

    /// For each node, whether it belongs to the body that these bones are of.
    pub fn body(&self, found: &Skeleton) -> Vec<bool> {
        let (model, limbs) = (self.model, [found.legs, found.arms, found.feet]);
        let bones: Vec<_> = limbs.into_iter().flatten().chain([found.head]).flatten().collect();
        if bones.iter().any(|&bone| model.nodes[bone].is_joint) {
            return model.under((0..model.nodes.len()).filter(|&id| model.nodes[id].is_joint));
        }
        let top = bones.iter().copied().reduce(|a, b| model.common_ancestor([a, b]).unwrap_or(0));
        model.under([top.filter(|_| found.legs.iter().all(Option::is_some)).unwrap_or(0)])
    }

    /// From the feet to where the legs begin, along the nearest of the actor's own axes.
    pub fn up(&self, found: &Skeleton) -> Vec3 {
        let rise =
            |(leg, foot): (Option<NodeId>, Option<NodeId>)| Some(self.at(leg?) - self.at(foot?));
        let rise: Vec3 = found.legs.into_iter().zip(found.feet).filter_map(rise).sum();
        // Only a rig is ever turned on its back, by the tool that wrote it.
        let is_rig = found.feet.iter().flatten().any(|&foot| self.model.nodes[foot].is_joint);
        rise.try_normalize()
            .filter(|rise| is_rig && rise.y < 0.5)
            .map_or(Vec3::Y, |_| nearest_axis(rise))
    }

    /// Rigify's head is the last of its spine. It is the joint above the shoulders that moves the most skin.
    fn unnamed_head(&self, found: &Skeleton) -> Option<NodeId> {
        const IN_HEAD: &[&str] = &["jaw", "chin", "nose", "lip", "teeth", "tongue", "hair"];
        let up = self.up(found);
        let shoulders = self.at(found.arms[0]?).dot(up).max(self.at(found.arms[1]?).dot(up));
        let joints = (0..self.words.len())
            .filter(|&id| self.ranks[id] == Some(0) && self.words[id].side().is_none())
            .filter(|&id| !self.words[id].has(IN_HEAD));
        joints.filter(|&id| self.at(id).dot(up) > shoulders).max_by_key(|&id| self.skinned[id])
    }

    fn find_trunk(&self, found: &mut Skeleton) {
        let model = self.model;
        let is_bone = |id: &NodeId| self.ranks[*id].is_some_and(|rank| rank < 3);
        let fork = |[left, right]: [Option<NodeId>; 2]| model.common_ancestor([left?, right?]);
        // From below the head down to the root of the rig.
        let below_head = found.head.into_iter().flat_map(|head| model.lineage(head).skip(1));
        let spine: Vec<_> = below_head.filter(is_bone).collect();
        let has_skin = |id: &NodeId| self.skinned[*id] > 0;
        found.hips = (self.first(&["hips", "hip", "pelvis"], None))
            .or_else(|| fork(found.legs).filter(has_skin))
            .or_else(|| spine.iter().copied().rfind(has_skin))
            .or_else(|| fork(found.legs).filter(|&id| id > 0));
        let up = self.up(found);
        let at_shoulders = || {
            let shoulders = self.at(found.arms[0]?).dot(up);
            spine.iter().copied().find(|&id| self.at(id).dot(up) <= shoulders)
        };
        let is_above_hips = |id: &NodeId| found.hips.is_none_or(|hips| *id > hips);
        let is_chest =
            |id: &NodeId| is_bone(id) && is_above_hips(id) && !self.words[*id].has(&["neck"]);
        found.chest = (fork(found.arms).filter(is_chest))
            .or_else(|| self.first(&["chest", "torso"], None))
            .or_else(at_shoulders);
        let above_chest = spine.iter().position(|&id| Some(id) == found.chest);
        found.neck = (self.first(&["neck"], None).filter(|&id| Some(id) != found.head))
            .or_else(|| Some(spine[above_chest?.checked_sub(1)?]));
    }

    /// The level way that the skeleton faces, if it has a left and a right.
    pub fn forward(&self, found: &Skeleton, up: Vec3) -> Option<Vec3> {
        let level = |way: Vec3| way.reject_from_normalized(up);
        let between =
            |from: Option<NodeId>, to: Option<NodeId>| Some(self.at(to?) - self.at(from?));
        let pairs = [found.legs, found.arms, found.feet, found.hands, found.eyes];
        let (right, node) = pairs.into_iter().find_map(|[left, right]| {
            Some((level(between(left, right)?).try_normalize()?, right?))
        })?;
        let by_sides = up.cross(right) * self.rest[node].matrix3.determinant().signum();
        // Toes and eyes point forward even where the sides were named as a viewer sees them.
        let pointers = [0, 1].map(|side| {
            [between(found.feet[side], found.toes[side]), between(found.head, found.eyes[side])]
        });
        let ahead = pointers.into_iter().flatten().flatten().map(Vec3::normalize_or_zero);
        let forward = by_sides * if ahead.sum::<Vec3>().dot(by_sides) < -0.5 { -1.0 } else { 1.0 };
        Some(if forward.abs().max_element() > 0.999 { nearest_axis(forward) } else { forward })
    }
}

fn nearest_axis(way: Vec3) -> Vec3 {
    let axis = way.abs().max_position();
    Vec3::AXES[axis] * way[axis].signum()
}
