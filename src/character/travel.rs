//! Root motion: how far a clip carries a body from where it began.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};

use super::{
    Character,
    figure::{level_angle, shortest},
    model::{Clip, NodeId},
    movement::position,
};
use crate::base::portable::PortableQuat;

/// Moments for each second of a clip at which its way is noted, and the most that there are.
const RATE: f32 = 60.0;
const MOST_STEPS: usize = 2000;

/// In heights of the hips: how far a root bone must go to count, and how far hips that have none under them.
const ROOT_STEP: f32 = 0.1;
const HIPS_STEP: f32 = 0.6;

/// Radians that a root bone must turn to count.
const ROOT_TURN: f32 = 0.3;

/// The level way of the bone that carries a body, in the body's space.
#[derive(Clone, Debug)]
pub(crate) struct Travel {
    node: NodeId,
    secs: f32,
    /// Evenly spaced from the start to the end: how far it has gone, and the radians that it has turned.
    steps: Arc<[(Vec3, f32)]>,
    /// Where it starts, which is what it turns about.
    pivot: Vec3,
    to_parent: Mat3A,
}

/// What takes a clip's travel out of one bone again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setback {
    pub node: NodeId,
    /// In the space of its parent.
    pub way: Vec3,
    pub turn: Quat,
}

impl Setback {
    /// `share` is the clip's part in the pose that `local` has.
    pub fn apply(&self, local: &mut Transform, share: f32) {
        local.translation -= self.way * share;
        local.rotation = Quat::IDENTITY.portable_slerp(self.turn, share).inverse() * local.rotation;
    }
}

impl Travel {
    /// `None` for a clip that stays where it is, as one does that only falls or sits down.
    pub(super) fn of(character: &Character, clip: &Clip) -> Option<Self> {
        let (model, size) = (&character.model, character.soles.size);
        let hips = character.skeleton.hips.filter(|_| character.is_somebody())?;
        let mut line: Vec<_> = model.lineage(hips).collect();
        line.reverse();
        let to_body = Affine3A::from_quat(character.stance.inverse());
        let place = |node: NodeId, t: f32| to_body * model.place(node, clip, t);
        let step = |node: NodeId, first: Affine3A, t: f32| {
            let now = place(node, t);
            let yaw = level_angle(now.matrix3 * first.matrix3.inverse() * Vec3::NEG_Z);
            let yaw = yaw.filter(|_| node != hips).unwrap_or(0.0);
            (Vec3::from(now.translation - first.translation), yaw)
        };
        let carries = |&node: &NodeId| {
            let (way, yaw) = step(node, place(node, 0.0), clip.secs);
            if node != hips {
                let is_upright = || {
                    let turn = place(node, clip.secs).matrix3 * place(node, 0.0).matrix3.inverse();
                    (turn * Vec3::Y).normalize_or_zero().y > 0.9
                };
                return (way.xz().length() > ROOT_STEP * size || yaw.abs() > ROOT_TURN)
                    && is_upright();
            }
            let ends_alike = |foot: &NodeId| {
                step(*foot, place(*foot, 0.0), clip.secs).0.distance(way) < HIPS_STEP * size
            };
            way.xz().length() > HIPS_STEP * size
                && way.y.abs() < 0.15 * size
                && character.skeleton.feet.iter().flatten().all(ends_alike)
        };
        let node = line.into_iter().skip(1).filter(|&it| (clip.moves)(it)).find(carries)?;

        let (first, mut turned) = (place(node, 0.0), 0.0);
        let gaps = ((clip.secs * RATE) as usize).clamp(1, MOST_STEPS);
        let steps = (0..=gaps).map(|at| {
            let (way, yaw) = step(node, first, clip.secs * at as f32 / gaps as f32);
            turned += shortest(yaw - turned);
            (way.with_y(0.0), turned)
        });
        let travel = Self {
            node,
            secs: clip.secs,
            steps: steps.collect(),
            pivot: Vec3::from(first.translation).with_y(0.0),
            to_parent: place(model.nodes[node].parent?, 0.0).matrix3.inverse(),
        };
        let is_finite = travel.steps.iter().all(|(way, yaw)| way.is_finite() && yaw.is_finite());
        (is_finite && travel.to_parent.is_finite() && clip.secs > 0.0).then_some(travel)
    }

    /// Seconds that its clip lasts.
    pub fn secs(&self) -> f32 {
        self.secs
    }

    fn step(&self, secs: f32) -> (Vec3, f32) {
        let place = (secs / self.secs).clamp(0.0, 1.0) * (self.steps.len() - 1) as f32;
        let at = (place as usize).min(self.steps.len() - 2);
        let ([(from, was), (to, is)], share) =
            ([self.steps[at], self.steps[at + 1]], place - at as f32);
        (from.lerp(to, share), was.lerp(is, share))
    }

    #[cfg_attr(not(feature = "animation"), allow(dead_code))]
    pub fn setback(&self, secs: f32) -> Setback {
        let (way, yaw) = self.step(secs);
        let up = (self.to_parent * Vec3::Y * self.to_parent.determinant()).normalize_or(Vec3::Y);
        Setback { node: self.node, way: self.to_parent * way, turn: Quat::from_axis_angle(up, yaw) }
    }

    /// Where it has the body after `played` seconds, through all its repeats, if that is stretched by `scale`.
    pub fn carried(&self, played: f32, scale: Vec3) -> Isometry3d {
        let within = |secs: f32| {
            let (way, yaw) = self.step(secs);
            let turn = Quat::from_rotation_y(yaw);
            Isometry3d::new((way + self.pivot - turn * self.pivot) * scale, turn)
        };
        let into_lap = position(played, self.secs);
        let mut laps = ((played - into_lap) / self.secs).round() as u32;
        let (mut all, mut doubled) = (within(into_lap), within(self.secs));
        while laps > 0 {
            all = if laps % 2 == 1 { doubled * all } else { all };
            (laps, doubled) = (laps / 2, doubled * doubled);
            doubled.rotation = doubled.rotation.portable_normalize();
        }
        all
    }
}
