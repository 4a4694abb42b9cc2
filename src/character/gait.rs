//! Which clips are a character's idle, walk and run, and how far its feet carry it in them.

use std::sync::Arc;

use bevy::{math::Affine3A, prelude::*};

use super::{
    bones::{Rig, Skeleton},
    model::{Clip, Model, NodeId, bounds},
    travel::Setback,
    words::Words,
};

pub(super) const IDLE: &[&str] = &["idle", "idling", "stand", "standing"];
pub(crate) const WALK: &[&str] = &["walk", "walking", "walkcycle"];
pub(crate) const RUN: &[&str] = &["run", "running", "jog", "jogging", "gallop", "sprint"];

/// Words that say nothing of what a clip shows.
const FILLERS: &[&str] = &[
    "a",
    "loop",
    "cycle",
    "fwd",
    "forward",
    "forwards",
    "anim",
    "animation",
    "action",
    "armature",
    "character",
    "in",
    "place",
    "inplace",
    "mixamo",
    "com",
    "layer",
    "normal",
    "neutral",
];

/// Words of a clip that does not go straight ahead, or that is not one to repeat.
const OTHERWISE: &[&str] = &[
    "back",
    "backward",
    "backwards",
    "bwd",
    "left",
    "right",
    "l",
    "r",
    "strafe",
    "strafing",
    "side",
    "sideways",
    "turn",
    "start",
    "stop",
    "to",
    "up",
    "enter",
    "exit",
    "jump",
    "jumping",
    "fall",
    "falling",
    "crouch",
    "crouched",
    "crouching",
    "crawl",
    "sit",
    "sitting",
    "lie",
    "lying",
    "swim",
    "swimming",
    "hit",
    "attack",
    "death",
    "stairs",
    "climb",
    "hang",
    "hanging",
];

/// Whether `name` tells nothing of what its clip shows.
#[cfg(any(feature = "animation", feature = "interchange"))]
pub(super) fn says_nothing(name: &str) -> bool {
    Words::of(name).iter().all(|word| FILLERS.contains(&word) || word == "take")
}

/// Of `names`, the plainest that has one of `words`.
pub(crate) fn plainest<'a>(names: &'a [String], words: &[&str]) -> Option<&'a String> {
    let rated = names.iter().filter_map(|name| {
        let own = Words::of(name);
        let kind =
            words.iter().position(|word| own.has(&[word])).filter(|_| !own.has(OTHERWISE))?;
        let extra = own.iter().filter(|it| !words.contains(it) && !FILLERS.contains(it));
        Some((extra.count(), kind, name.len(), name))
    });
    rated.min().map(|(.., name)| name)
}

/// Moments of a cycle at which the feet are looked at.
const SAMPLES: usize = 64;

/// How far a clip's time may be stretched or squeezed, within a cycle, to keep a foot planted.
const MOST_WARP: f32 = 1.8;

/// A clip that a character travels by, such as its walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Gait {
    clip: Arc<str>,
    secs: f32,
    /// The distance covered by the end of each sample, in the actor's own units. Empty if the feet do not say.
    covered: Arc<[f32]>,
    /// The node that the clip itself carries forward, and by how much in a cycle, in its parent's space.
    drift: Option<(NodeId, Vec3)>,
}

impl Gait {
    /// The name of the clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// The metres per second that its feet cover, before the entity's own scale. `None` if they do not move.
    pub fn speed(&self) -> Option<f32> {
        Some(self.covered.last()? / self.secs)
    }

    /// Seconds that a cycle lasts.
    pub(crate) fn secs(&self) -> f32 {
        self.secs
    }

    /// What keeps the body over its entity, `secs` into a cycle. A walk moves the entity instead.
    #[cfg_attr(not(feature = "animation"), allow(dead_code))]
    pub(crate) fn setback(&self, secs: f32) -> Option<Setback> {
        let (node, way) = self.drift?;
        Some(Setback { node, way: way * secs / self.secs, turn: Quat::IDENTITY })
    }

    /// Seconds into the clip, through all its repeats, at which it has made so many `cycles` of its way.
    pub(crate) fn time_at(&self, cycles: f32) -> f32 {
        let Some(&stride) = self.covered.last() else { return cycles * self.secs };
        let distance = cycles.fract() * stride;
        let sample = self.covered.partition_point(|&covered| covered <= distance).min(SAMPLES - 1);
        let from = sample.checked_sub(1).map_or(0.0, |before| self.covered[before]);
        let within = (distance - from) / (self.covered[sample] - from);
        (cycles.trunc() + (sample as f32 + within) / SAMPLES as f32) * self.secs
    }
}

/// The points on which a character stands.
#[derive(Clone, Debug, Default)]
pub(super) struct Soles {
    /// Each in its node's space, with its height above the floor at rest.
    points: Vec<(NodeId, Vec3, f32)>,
    /// Those nodes and their ancestors, in order.
    movers: Vec<NodeId>,
    /// From the actor's own space to the body's.
    to_body: Affine3A,
    /// The height of the hips, which small distances are measured by.
    pub size: f32,
}

impl Soles {
    pub fn of(rig: &Rig, found: &Skeleton, stance: Quat) -> Self {
        let (model, to_body) = (rig.model, Affine3A::from_quat(stance.inverse()));
        let placed =
            |(node, point): (NodeId, Vec3)| (to_body * rig.rest[node]).transform_point3(point);
        let joints = |limb: NodeId| {
            let under = model.under([limb]);
            (0..under.len()).filter(move |&id| under[id]).map(|id| (id, Vec3::ZERO))
        };
        let own_points = |limb: NodeId| {
            let under = model.under([limb]);
            let mesh = model.parts.iter().flat_map(|part| &part.points).filter(|it| under[it.0]);
            let mesh: Vec<_> = mesh.copied().collect();
            if mesh.is_empty() { joints(limb).collect() } else { mesh }
        };
        let limbs = |ends: [Option<NodeId>; 2]| ends.into_iter().flatten().map(own_points);
        let floor = bounds(limbs(found.feet).flatten().map(placed))[0].y;
        let tops = found.legs.into_iter().chain([found.hips]).flatten();
        let size = tops.map(|id| placed((id, Vec3::ZERO)).y - floor).fold(1e-6, f32::max);

        let mut points = Vec::new();
        // A fox stands on its hands too.
        for limb in found.feet.into_iter().chain(found.hands).flatten() {
            let mesh = own_points(limb);
            let height = |point: (NodeId, Vec3)| placed(point).y - floor;
            let low = || mesh.iter().copied().filter(|&it| height(it) < 0.05 * size);
            let by_depth =
                |a: &(NodeId, Vec3), b: &(NodeId, Vec3)| placed(*a).z.total_cmp(&placed(*b).z);
            let Some((toe, heel)) = low().min_by(by_depth).zip(low().max_by(by_depth)) else {
                continue;
            };
            // An animator pins the ankle and the ball of the foot. A leg of one piece has neither.
            let pinned: Vec<_> =
                joints(limb).filter(|&it| height(it) < 0.4 * size).take(4).collect();
            let own = if pinned.is_empty() { vec![heel, toe] } else { pinned };
            points.extend(own.into_iter().map(|it| (it.0, it.1, height(it))));
        }
        let mut movers: Vec<_> = points.iter().flat_map(|it| model.lineage(it.0)).collect();
        movers.sort_unstable();
        movers.dedup();
        Self { points, movers, to_body, size }
    }

    pub fn measure(&self, model: &Model, name: &str, clip: &Clip) -> Gait {
        let secs = clip.secs.max(1e-3);
        let places = |t: f32| model.places_of(self.movers.iter().copied(), Some((clip, t)));
        let (first, last) = (places(0.0), places(secs));
        let carried = |id: NodeId| Vec3::from(last[id].translation - first[id].translation);
        let drift = self.movers.iter().copied().find(|&id| carried(id).length() > 0.2 * self.size);
        let drift = drift.and_then(|id| {
            Some((id, first[model.nodes[id].parent?].inverse().transform_vector3(carried(id))))
        });
        let travel = drift.map_or(Vec3::ZERO, |(id, _)| carried(id));
        let soles: Vec<Vec<Vec3>> = (0..=SAMPLES)
            .map(|sample| {
                let share = sample as f32 / SAMPLES as f32;
                let places = places(share * secs);
                let sole = |&(node, point, height): &(NodeId, Vec3, f32)| {
                    let in_place = places[node].transform_point3(point) - travel * share;
                    self.to_body.transform_point3(in_place) - Vec3::Y * height
                };
                self.points.iter().map(sole).collect()
            })
            .collect();
        Gait {
            clip: name.into(),
            secs,
            covered: self.covered(&soles).unwrap_or_default().into(),
            drift,
        }
    }

    /// The body goes forward by as much as its lowest sole goes back.
    fn covered(&self, soles: &[Vec<Vec3>]) -> Option<Vec<f32>> {
        let push = |[before, after]: &[Vec<Vec3>; 2]| {
            let moves = before.iter().zip(after).map(|(a, b)| (a.y.midpoint(b.y), b.z - a.z));
            moves.filter(|(_, back)| *back > 0.0).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let pushes: Vec<_> = soles.array_windows().map(push).collect();
        let ground = pushes.iter().flatten().map(|(height, _)| *height).reduce(f32::min)?;
        let planted = |push: &Option<(f32, f32)>| {
            push.filter(|(height, _)| *height < ground.max(0.0) + 0.2 * self.size)
                .map(|(_, back)| back)
        };
        let mut steps: Vec<_> = pushes.iter().filter_map(planted).collect();
        steps.sort_by(f32::total_cmp);
        let usual = *steps.get(steps.len() / 2)?;
        let steps = pushes.iter().map(|push| {
            planted(push).map_or(usual, |back| back.clamp(usual / MOST_WARP, usual * MOST_WARP))
        });
        let sums = steps.scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        });
        (usual * SAMPLES as f32 > 0.1 * self.size && usual.is_finite()).then(|| sums.collect())
    }
}
