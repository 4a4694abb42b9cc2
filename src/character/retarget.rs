//! Fitting a clip that was made for one rig to another.
//!
//! Each bone turns, in the body's space, as its counterpart has from its own rest. So bone axes do not matter.
//! Limbs then point exactly as the source's do, so neither does a T or an A pose. Last, the hips go to where the
//! feet that are on the ground stay planted.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Character,
    anatomy::{Anatomy, Limb},
    model::{Clip, NodeId},
    movement::Movement,
    pose::{Pose, arc},
};
use crate::base::portable::PortableQuat;

/// In leg lengths: how high a foot is when it no longer bears anything, and its heel when only its toes do.
const LIFTED: f32 = 0.08;
const ON_TOES: f32 = 0.02;

/// Radians by which a leg may leave its source's way, to keep its foot planted.
const MOST_LEG_CHANGE: f32 = 0.13;

/// `clip` of `source`, for `target`. `None` if it fits no bone.
pub(super) fn fit(target: &Character, source: &Character, clip: &Clip) -> Option<Movement> {
    let namesakes = namesakes(target, source, clip);
    let is_alike = |&(own, other): &(NodeId, NodeId)| {
        let [own, other] = [target.model.nodes[own].rest, source.model.nodes[other].rest];
        own.rotation.portable_dot(other.rotation).abs() > 0.999_99
            && own.translation.distance(other.translation)
                <= 1e-3 * other.translation.length() + 1e-5
    };
    if let Some((own, other)) = target.anatomy.as_ref().zip(source.anatomy.as_ref()) {
        let links = links(own, other);
        let is_shared = |link: &Link| namesakes.iter().any(|it| it.0 == link.node);
        let mut moved = links.iter().filter(|link| (clip.moves)(link.sources[0]));
        let mut pairs =
            links.iter().map(|link| (link.node, link.sources[usize::from(link.share > 0.5)]));
        if !(moved.all(is_shared)
            && pairs.all(|it| is_alike(&it))
            && namesakes.iter().all(is_alike))
        {
            // One that moves only a root bone is a clip too.
            source
                .model
                .lineage(other.hips())
                .chain(links.iter().map(|it| it.sources[0]))
                .find(|&it| (clip.moves)(it))?;
            return Some(Fitting { target, source, own, other, links, clip }.movement());
        }
    }
    // The same rig, or a creature that is no humanoid: each bone moves as its namesake does.
    let poses = Movement::times(clip.secs).map(|t| {
        let mut locals: Vec<_> = target.model.nodes.iter().map(|node| node.rest).collect();
        for &(own, other) in &namesakes {
            let (rest, local) = (source.model.nodes[other].rest, &mut locals[own]);
            let mut posed = rest;
            (clip.pose)(other, t, &mut posed);
            local.translation += posed.translation - rest.translation;
            local.rotation *= rest.rotation.inverse() * posed.rotation;
            local.scale *= posed.scale / rest.scale;
        }
        locals
    });
    let nodes = namesakes.iter().map(|it| it.0);
    (!namesakes.is_empty()).then(|| Movement::of_poses(clip.secs, nodes, poses))
}

/// Each node of `target` that is named as one which `clip` moves, and has a parent named as that one's, with that one.
fn namesakes(target: &Character, source: &Character, clip: &Clip) -> Vec<(NodeId, NodeId)> {
    fn key(character: &Character, node: NodeId) -> (&str, &str) {
        let nodes = &character.model.nodes;
        let parent = nodes[node].parent.map(|it| &nodes[it]).filter(|it| it.is_joint);
        (&nodes[node].name, parent.map_or("", |it| &it.name))
    }
    let moved = (1..source.model.nodes.len()).filter(|&it| (clip.moves)(it));
    let mut moved: HashMap<_, _> = moved.map(|it| (key(source, it), it)).collect();
    (1..target.model.nodes.len())
        .filter_map(|it| Some((it, moved.remove(&key(target, it))?)))
        .collect()
}

/// A point that is fixed to a node.
type Point = (NodeId, Vec3);

/// How one bone follows the source.
struct Link {
    node: NodeId,
    /// It turns as the first does, and by `share` as the second.
    sources: [NodeId; 2],
    share: f32,
    /// From its own rest to that of the source.
    to_source: Quat,
    /// For a piece of a limb: where it ends, and where the source's piece does.
    ends: Option<[Point; 2]>,
}

impl Link {
    fn new(node: NodeId, source: NodeId, to_source: Quat) -> Self {
        Self { node, sources: [source; 2], share: 0.0, to_source, ends: None }
    }
}

/// In order of node.
fn links(own: &Anatomy, other: &Anatomy) -> Vec<Link> {
    let between = |node, sources, share| Link { sources, share, ..Link::new(node, 0, default()) };
    let (top, chest) = (other.trunk.len() - 1, other.trunk[other.trunk.len() - 1]);
    let mut all = Vec::new();
    for (place, &node) in own.trunk.iter().enumerate() {
        let along = (place * top) as f32 / (own.trunk.len() - 1).max(1) as f32;
        let sources = [along as usize, along as usize + 1].map(|it| other.trunk[it.min(top)]);
        all.push(between(node, sources, along.fract()));
    }
    let head = other.head.or(other.neck).unwrap_or(chest);
    all.extend(
        own.neck.map(|node| between(node, other.neck.map_or([chest, head], |it| [it; 2]), 0.5)),
    );
    all.extend(own.head.map(|node| Link::new(node, head, default())));
    for side in 0..2 {
        if let Some((arm, its)) = own.arms[side].as_ref().zip(other.arms[side].as_ref()) {
            let hand = link_limb(&mut all, [own, other], [arm, its]);
            let fingers = arm.fingers.iter().zip(&its.fingers).flat_map(|(a, b)| a.iter().zip(b));
            all.extend(fingers.map(|(&node, &source)| Link::new(node, source, hand)));
            all.extend(arm.has_own_end().then(|| Link::new(arm.end, its.end, hand)));
        }
        let (leg, its) = (&own.legs[side], &other.legs[side]);
        link_limb(&mut all, [own, other], [leg, its]);
        // At rest all feet are flat on the ground.
        all.extend(leg.has_own_end().then(|| Link::new(leg.end, its.end, default())));
    }
    all.sort_by_key(|link| link.node);
    all.dedup_by_key(|link| link.node);
    all
}

/// Gives the turn from the rest of its last piece to that of the source's.
fn link_limb(all: &mut Vec<Link>, bodies: [&Anatomy; 2], limbs: [&Limb; 2]) -> Quat {
    let ([own, other], mut to_source) = (limbs, Quat::IDENTITY);
    all.extend(own.extra.zip(other.extra).map(|(node, source)| Link::new(node, source, to_source)));
    let whole = ([own.top, other.top], [own.tip, other.tip]);
    let pieces = match own.joint.zip(other.joint).map(<[NodeId; 2]>::from) {
        Some(joints) => vec![(whole.0, joints.map(|it| (it, Vec3::ZERO))), (joints, whole.1)],
        None => vec![whole],
    };
    for (nodes, ends) in pieces {
        let way = |it: usize| bodies[it].rest.point(ends[it]) - bodies[it].rest.at(nodes[it]);
        to_source = arc(to_source * way(0), way(1)) * to_source;
        all.push(Link { ends: Some(ends), ..Link::new(nodes[0], nodes[1], to_source) });
    }
    to_source
}

struct Fitting<'a> {
    target: &'a Character,
    source: &'a Character,
    own: &'a Anatomy,
    other: &'a Anatomy,
    links: Vec<Link>,
    clip: &'a Clip<'a>,
}

/// How one foot meets the ground at one moment.
struct Footing {
    /// From where its ankle and its toes are to where the source has them, at this body's size.
    misses: [Vec3; 2],
    /// From 0 to 1: how far it is on its toes, and how firmly on the ground.
    on_toes: f32,
    firmness: f32,
}

impl Fitting<'_> {
    fn movement(&self) -> Movement {
        let (mut from, mut frames) = (Pose::default(), Vec::new());
        for t in Movement::times(self.clip.secs) {
            let locals = self.source.model.locals(self.clip, t);
            from.read(self.source, |node| locals[node]);
            let pose = self.turned(&from);
            frames.push(([0, 1].map(|side| self.footing(&pose, &from, side)), pose.locals));
        }
        // Hips of another width stand elsewhere, which is no slip. So only what differs from the usual miss counts.
        let usual = [0, 1].map(|side| {
            let feet = || frames.iter().map(|(feet, _)| &feet[side]);
            let weight = |foot: &Footing| foot.firmness + 1e-4;
            let mean = |point: usize| feet().map(|it| it.misses[point] * weight(it)).sum::<Vec3>();
            [0, 1].map(|point| mean(point).with_y(0.0) / feet().map(weight).sum::<f32>())
        });
        let poses = frames.into_iter().map(|(feet, locals)| {
            let mut pose = Pose::default();
            pose.read(self.target, |node| locals[node]);
            let miss = |side: usize| {
                let [ankle, toes] = [0, 1].map(|it| feet[side].misses[it] - usual[side][it]);
                (ankle.lerp(toes, feet[side].on_toes), feet[side].firmness)
            };
            self.plant(&mut pose, [miss(0), miss(1)]);
            pose.locals
        });
        // Bones in between are held at rest, or the game's animation would show in them.
        let model = &self.target.model;
        let linked = self.links.iter().flat_map(|link| model.lineage(link.node));
        let is_bone = |&node: &NodeId| node >= self.own.hips() || model.nodes[node].is_joint;
        let nodes: std::collections::BTreeSet<_> = linked.filter(is_bone).collect();
        Movement::of_poses(self.clip.secs, nodes.into_iter().filter(|&it| it > 0), poses)
    }

    fn scale(&self) -> f32 {
        self.own.leg_length() / self.other.leg_length()
    }

    /// With each bone turned as `from` has it, and the hips moved as far for this body's size.
    fn turned(&self, from: &Pose) -> Pose {
        let (rest, mut links) = (&self.own.rest, self.links.iter().peekable());
        let mut pose = rest.clone();
        for node in 1..pose.locals.len() {
            let Some(link) = links.next_if(|link| link.node == node) else {
                pose.place(node);
                continue;
            };
            let [first, second] = link.sources.map(|it| from.turn_since(&self.other.rest, it));
            let mut turn = first.portable_slerp(second, link.share) * link.to_source;
            if let Some([end, its_end]) = link.ends {
                let way = turn * (rest.point(end) - rest.at(node));
                turn = arc(way, from.point(its_end) - from.at(link.sources[0])) * turn;
            }
            pose.set_axes(node, Mat3A::from_quat(turn) * rest.places[node].matrix3);
        }
        let moved = self.other.pelvis(from) - self.other.pelvis(&self.other.rest);
        let miss = self.own.pelvis(rest) + moved * self.scale() - self.own.pelvis(&pose);
        self.own.shift(&mut pose, miss);
        self.own.legs.iter().chain(self.own.arms.iter().flatten()).for_each(|it| pose.gather(it));
        pose
    }

    fn footing(&self, pose: &Pose, from: &Pose, side: usize) -> Footing {
        let moves = |body: &Anatomy, pose: &Pose| {
            let leg = &body.legs[side];
            let toes = leg.extra.map_or(leg.tip, |toes| (toes, Vec3::ZERO));
            [leg.tip, toes].map(|point| pose.point(point) - body.rest.point(point))
        };
        let (own, other) = (moves(self.own, pose), moves(self.other, from));
        let [heel, toes] = other.map(|way| way.y / self.other.leg_length());
        // Somebody who lies or sits on the ground does not stand on his feet.
        let height = self.other.pelvis(from).y - from.point(self.other.legs[side].tip).y;
        let smooth = |share: f32| EaseFunction::SmoothStep.sample_clamped(share);
        let is_upright = smooth(height / self.other.leg_length() / 0.3);
        Footing {
            misses: [0, 1].map(|point| other[point] * self.scale() - own[point]),
            on_toes: smooth((heel - toes) / ON_TOES),
            firmness: is_upright * smooth(1.5 * (1.0 - heel.min(toes) / LIFTED)),
        }
    }

    /// `feet` has each foot's miss, and how firmly it stands.
    fn plant(&self, pose: &mut Pose, feet: [(Vec3, f32); 2]) {
        let [(left, a), (right, b)] = feet;
        let shift = (left * a + right * b) / (a + b).max(1.0);
        self.own.shift(pose, shift);
        for (leg, (miss, firmness)) in self.own.legs.iter().zip(feet) {
            self.nudge(pose, leg, (miss - shift) * firmness);
        }
        // A stout body that lies down is higher than its legs alone would have it.
        let lowest = self.own.hull.iter().map(|&it| pose.point(it).y).fold(f32::MAX, f32::min);
        self.own.shift(pose, Vec3::Y * (self.own.floor - lowest).max(0.0));
        self.own.legs.iter().for_each(|leg| pose.gather(leg));
    }

    /// Moves a foot by as much of `way` as its leg may.
    fn nudge(&self, pose: &mut Pose, leg: &Limb, way: Vec3) {
        let pieces = |pose: &Pose| {
            let knee = pose.at(leg.joint.unwrap_or(leg.top));
            [knee - pose.at(leg.top), pose.point(leg.tip) - knee]
        };
        let (before, ankle, was) = (pieces(pose), pose.point(leg.tip), pose.clone());
        let forward = pose.turn_since(&self.own.rest, leg.top) * Vec3::NEG_Z;
        let step = |pose: &mut Pose, share: f32| {
            pose.clone_from(&was);
            pose.step(leg, ankle + way * share, forward * 0.02 * leg.length);
            let change = |(a, b): (Vec3, Vec3)| arc(a, b).to_axis_angle().1;
            pieces(pose).into_iter().zip(before).map(change).fold(0.0, f32::max)
        };
        if way.length() < 1e-5 * leg.length || step(pose, 1.0) <= MOST_LEG_CHANGE {
            return;
        }
        let mut share = 0.0;
        for halving in 1..=6 {
            let tried = share + 1.0 / (1 << halving) as f32;
            share = if step(pose, tried) <= MOST_LEG_CHANGE { tried } else { share };
        }
        step(pose, share);
    }
}
