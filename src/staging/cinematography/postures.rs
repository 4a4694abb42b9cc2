//! How far sitting and cues take somebody's head from where it is as they stand.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

use super::{blocking::Blocking, stage::SetCast};
use crate::{
    actors::{
        Sit,
        sit::{GETTING_UP, SITTING_DOWN},
    },
    character::{Character, acts::Act, movement::position},
    sequence::BodyPart,
    set::{EntityId, Set},
    timeline::{Cue, PlacedClip, Timeline, kind::Seating},
};

/// The share of their height by which somebody's eyes must move for a camera to mind.
const STIR: f32 = 0.04;

/// Of one actor's cues that give a pose, how many of the latest may have a say at once.
const MOST_MIXED: usize = 4;

/// Seconds within which a change of pose is a jump.
const INSTANT: f32 = 0.002;

/// The clips that give each actor a pose, in order of start. Most actors have none, and are not in it.
#[derive(Default)]
pub(super) struct Postures(BTreeMap<EntityId, Poses>);

#[derive(Default)]
struct Poses {
    sits: Vec<usize>,
    cues: Vec<(usize, Act)>,
}

impl Postures {
    pub fn of(set: &Set, timeline: &Timeline, cast: &SetCast) -> Self {
        let mut all = BTreeMap::<_, Poses>::new();
        for &(id, role) in &cast.roles {
            let character = set.entity(id).character.as_deref();
            for &(index, _) in timeline.takers(role) {
                let clip = &timeline.clips.all[index];
                let cue = clip.data::<Cue>().filter(|it| it.cue.part == BodyPart::Whole);
                let act = cue
                    .zip(character)
                    .and_then(|(it, own)| own.act(&it.cue.anim).filter(|act| act.is_pose_of(own)));
                if let Some(act) = act {
                    all.entry(id).or_default().cues.push((index, act));
                } else if clip.data::<Sit>().is_some() {
                    all.entry(id).or_default().sits.push(index);
                }
            }
        }
        let start = |index: usize| timeline.clips.all[index].start;
        for Poses { sits, cues } in all.values_mut() {
            sits.sort_by(|a, b| start(*a).total_cmp(&start(*b)));
            cues.sort_by(|a, b| start(a.0).total_cmp(&start(b.0)));
        }
        Self(all)
    }
}

impl Blocking<'_> {
    /// How the `Sit` that `id` is in at `t` stands.
    pub fn seating(&self, id: EntityId, t: f32) -> Option<Seating> {
        let (sits, clips) = (&self.postures.0.get(&id)?.sits, &self.timeline.clips.all);
        let index =
            *sits[..sits.partition_point(|&it| clips[it].start <= t + INSTANT / 4.0)].last()?;
        let clip = Some(&clips[index])
            .filter(|it| t <= it.end + INSTANT / 4.0 || self.timeline.ends_at(it.end))?;
        let seating = self
            .motions
            .sample(index, self.route(t).until(t), clip.clock.local_time(t))?
            .stride
            .seating?;
        Some(Seating { amount: seating.amount * clip.clock.weight(t), ..seating })
    }

    /// Metres along the axes of its body from where `id` has its eyes as it stands to where it has them at `t`.
    ///
    /// `scale` is that of those axes.
    pub(super) fn eye_shift(&self, id: EntityId, t: f32, scale: Vec3) -> Option<Vec3> {
        let (entity, poses) = (self.set.entity(id), self.postures.0.get(&id));
        if poses.is_none() && entity.left_pose.is_none() {
            return None;
        }
        let (clips, history) = (&self.timeline.clips.all, self.route(t).until(t));
        let (mut sum, mut weights) = (Vec3::ZERO, 0.0);
        if let Some(left) = entity.left_pose {
            let part = left.seat.is_none().then_some(BodyPart::Whole);
            weights = self
                .cast
                .roles_of(id)
                .map(|role| self.timeline.untaken(role, part, None, history))
                .product();
            sum = left.eye_shift * weights;
        }
        let cues = poses.map_or(&[][..], |it| &it.cues);
        let begun = &cues[..cues.partition_point(|it| clips[it.0].start <= t + INSTANT / 4.0)];
        for (index, act) in begun.iter().rev().take(MOST_MIXED) {
            let clip = &clips[*index];
            let Some(Cue { cue, .. }) = clip.data() else { continue };
            if history.leg_of(clip.start).is_some() && (cue.stays || t < clip.end) {
                let weight = self.timeline.cue_weight(clip, cue, history);
                let played = cue.played(self.timeline.cue_time(clip, cue, t), act.secs);
                sum += act.eye_shift(position(played, act.secs)) * scale * weight;
                weights += weight;
            }
        }
        let seated = self.seating(id, t).zip(entity.character.as_deref()).and_then(|(it, own)| {
            Some((
                seated_shift(own, it.seat.point, scale)?,
                EaseFunction::SmoothStep.sample_clamped(it.amount),
            ))
        });
        let cued = sum / f32::max(weights, 1.0);
        Some(seated.map_or(cued, |(shift, amount)| cued.lerp(shift, amount)))
            .filter(|it| it.is_finite() && *it != Vec3::ZERO)
    }

    /// The seconds at which what `clip` does to a pose may begin or cease to change. `index` is its place.
    fn turning_points(&self, index: usize, clip: &PlacedClip, poses: &Poses) -> Vec<f32> {
        let mut all = clip.clock.corners().to_vec();
        let seating = self.arrival(index).and_then(|it| it.stride.seating);
        let own = seating.map(|it| {
            [it.walk_secs, it.walk_secs + SITTING_DOWN, clip.clock.duration - GETTING_UP]
        });
        let earlier =
            poses.cues.partition_point(|it| self.timeline.clips.all[it.0].start < clip.start);
        let act = poses.cues[earlier..]
            .iter()
            .take(MOST_MIXED)
            .find(|it| it.0 == index)
            .zip(clip.data::<Cue>());
        let played_out = act.map(|((_, act), Cue { cue, .. })| (act.secs - cue.from) / cue.speed);
        // A walk ends a pose within its first moments.
        let secs = own.into_iter().flatten().chain(played_out).chain([GETTING_UP / 2.0]);
        all.extend(secs.map(|secs| clip.start + secs / clip.clock.rate));
        all
    }

    /// When anybody's pose is changing.
    pub(super) fn changes_of_pose(&self) -> Vec<Range<f32>> {
        let (mut spans, none, end) = (Vec::new(), Poses::default(), self.timeline.duration);
        for roles in self.cast.roles.chunk_by(|a, b| a.0 == b.0) {
            let (id, entity) = (roles[0].0, self.set.entity(roles[0].0));
            let poses = self.postures.0.get(&id).or(entity.left_pose.map(|_| &none));
            let Some((poses, character)) = poses.zip(entity.character.as_deref()) else { continue };
            let takers = roles.iter().flat_map(|&(_, role)| self.timeline.takers(role));
            let times = takers
                .flat_map(|&(it, _)| self.turning_points(it, &self.timeline.clips.all[it], poses));
            let mut times: Vec<_> = times.filter(|t| (0.0..end).contains(t)).chain([end]).collect();
            times.sort_by(f32::total_cmp);
            times.dedup_by(|next, last| *next - *last < 4.0 * INSTANT);

            let scale = character.scale(entity.transform());
            let least = STIR * character.height().unwrap_or(1.0) * scale.y;
            let shift = |t: f32| self.eye_shift(id, t.max(0.0), scale).unwrap_or_default();
            for &[from, to] in times.array_windows() {
                let first = shift(from + INSTANT);
                let stirs = |t: f32| shift(t).distance(first) > least;
                if [0.2, 0.45, 0.7, 1.0].iter().any(|share| stirs(from.lerp(to - INSTANT, *share)))
                {
                    spans.push(from..to);
                } else if stirs(from - INSTANT) {
                    spans.push(from..from);
                }
            }
        }
        spans
    }
}

/// How far a humanoid's hips go, and its head with them, as it sits down at `seat`. Both are metres.
fn seated_shift(character: &Character, seat: Vec3, scale: Vec3) -> Option<Vec3> {
    let body = character.anatomy.as_ref()?;
    Some(seat + (Vec3::Y * body.thigh_depth - body.pelvis(&body.rest)) * scale)
}
