//! What a timeline makes of cues: their clocks, how long those that stay have the body, and root motion.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    History, Part, PlacedClip, RoleId, Timeline, WorldShare,
    kind::{ClipData, ClipPlan, Effect, Motion, MotionPlan, MotionSample, MotionSetting},
};
use crate::{
    base::{curve::moments::has_come, driven::TransformPart, portable::PortableQuat},
    character::travel::Travel,
    sequence::{ActorCue, BodyPart, TargetRef},
};

/// Seconds in which a walk takes over from a pose that has stayed.
const GETTING_UP: f32 = 0.4;

/// Moments for each second of a cue at which its way is worked out, and the most that there are.
const RATE: f32 = 60.0;
const MOST_STEPS: f32 = 8000.0;

/// Metres: between two looks at the ground, and how far that may rise or fall from one to the next.
const GROUND_SPACING: f32 = 0.05;
const HIGHEST_STEP: f32 = 0.6;

/// The data of a clip that is an actor's cue. That of a text block is the block.
pub(crate) struct Cue {
    pub target: TargetRef,
    pub cue: ActorCue,
}

impl Cue {
    pub(super) fn into_data(self) -> ClipData {
        let mut plan = ClipPlan { stays_active: self.cue.stays, ..default() };
        plan.add_effect(TakesBody::Cue(self.cue.part));
        let may_travel = self.cue.part == BodyPart::Whole && !self.cue.in_place;
        plan.motion =
            may_travel.then(MotionPlan::of_cue).filter(|_| self.target.entity_name().is_some());
        ClipData { plan, ..ClipData::plain("", self) }
    }
}

/// A clip gives its target's body something to do, which ends any pose that has stayed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TakesBody {
    Cue(BodyPart),
    /// It has the actor walk or turn. If it `travels`, it finds a way to somewhere else.
    Legs {
        travels: bool,
    },
}

impl TakesBody {
    pub fn is_legs(self) -> bool {
        matches!(self, Self::Legs { .. })
    }

    /// Whether it ends a pose of `part`. With `None` that is sitting, which no cue ends.
    pub fn ends(self, part: Option<BodyPart>) -> bool {
        match self {
            Self::Cue(own) => part.is_some_and(|part| own.holds(part)),
            Self::Legs { .. } => part.is_none_or(|part| part == BodyPart::Whole),
        }
    }
}

impl ClipPlan {
    /// Whether its motion finds a way to somewhere else.
    pub(crate) fn travels(&self) -> bool {
        self.effects().any(|it: &TakesBody| *it == TakesBody::Legs { travels: true })
    }
}

impl Effect for TakesBody {
    /// For each role, in order of start.
    type Index = HashMap<RoleId, Vec<(usize, Self)>>;

    fn index(_: &[Part], clips: &[PlacedClip]) -> Self::Index {
        let mut all = Self::Index::new();
        for (index, clip, &takes) in PlacedClip::asking::<Self>(clips) {
            clip.target
                .into_iter()
                .for_each(|role| all.entry(role).or_default().push((index, takes)));
        }
        all.values_mut()
            .for_each(|own| own.sort_by(|a, b| clips[a.0].start.total_cmp(&clips[b.0].start)));
        all
    }
}

impl Timeline {
    /// The places of the clips that take the body of `role`, in order of start.
    pub fn takers(&self, role: RoleId) -> &[(usize, TakesBody)] {
        self.clips.effect::<TakesBody>().and_then(|all| all.get(&role)).map_or(&[], Vec::as_slice)
    }

    /// How much is left of a pose of `part` that `role` has had since the clip `after`, or else since before the take.
    pub fn untaken(
        &self,
        role: RoleId,
        part: Option<BodyPart>,
        after: Option<&PlacedClip>,
        history: History,
    ) -> f32 {
        let (all, takers) = (&self.clips.all, self.takers(role));
        let since = after.and_then(|clip| Some((history.leg_of(clip.start)?, clip.start)));
        let first = since.filter(|_| history.past.is_empty());
        let first =
            first.map_or(0, |(_, start)| takers.partition_point(|it| all[it.0].start <= start));
        let mut left = 1.0;
        for &(index, takes) in takers[first..].iter().filter(|(_, takes)| takes.ends(part)) {
            let clip = &all[index];
            let begun = history.leg_of(clip.start).filter(|&leg| since < Some((leg, clip.start)));
            let Some(leg) = begun else { continue };
            let [start, faded_in, ..] = clip.clock.corners();
            let secs = if takes.is_legs() { GETTING_UP } else { faded_in - start };
            let passed = if leg < history.past.len() { secs } else { history.current.to - start };
            left *= if has_come(secs, passed) { 0.0 } else { 1.0 - (passed / secs).max(0.0) };
            if left == 0.0 {
                break;
            }
        }
        left
    }

    /// The weight of `clip`, which is `cue`, at the end of `history`.
    pub fn cue_weight(&self, clip: &PlacedClip, cue: &ActorCue, history: History) -> f32 {
        match clip.target.filter(|_| cue.stays) {
            Some(role) => {
                let left = self.untaken(role, Some(cue.part), Some(clip), history);
                left * clip.clock.weight(clip.staying_time(history.current.to))
            }
            None => clip.clock.weight(history.current.to),
        }
    }

    /// Its own seconds at `t`, before its speed. Slow motion slows them.
    pub fn cue_time(&self, clip: &PlacedClip, cue: &ActorCue, t: f32) -> f32 {
        let (start, t) =
            (clip.clock.corners()[0], if cue.stays { clip.staying_time(t) } else { t });
        let passed = match self.clips.effect::<WorldShare>() {
            Some(speeds) => speeds.world_time(t) - speeds.world_time(start),
            None if cue.stays => t - start,
            None => return clip.clock.local_time(t),
        };
        (passed * clip.clock.rate).max(0.0)
    }

    /// Whether a walk or keys have the say over where the target of `cue` is, as that begins.
    pub(super) fn is_moved_during(&self, cue: &PlacedClip) -> bool {
        let others = self.clips.active.at(cue.start).map(|index| &self.clips.all[index]);
        others.filter(|clip| clip.target == cue.target).any(|clip| {
            let parts = clip.plan().drives.iter().filter_map(|it| TransformPart::of_path(&it.path));
            clip.plan().effects::<TakesBody>().any(|it| it.is_legs())
                || parts.into_iter().any(TransformPart::moves_entity)
        })
    }

    /// The motion by which `clip`, which is `cue`, carries its target over the ground.
    pub(super) fn root_motion(
        &self,
        clip: &PlacedClip,
        cue: &ActorCue,
        travel: &Travel,
        setting: &mut MotionSetting,
    ) -> Motion {
        let (scale, secs) = (setting.mover.scale, clip.clock.duration);
        let carried =
            |t: f32| travel.carried(cue.played(self.cue_time(clip, cue, t), travel.secs()), scale);
        let to_world = setting.start() * carried(clip.start).inverse();
        let gaps = (secs * RATE).ceil().clamp(1.0, MOST_STEPS);
        let start = Vec3::from(setting.start().translation);
        let soles = start.y - setting.origin_height().or(setting.inputs.soles).unwrap_or(0.0);
        let mut ground = |at: Vec3, y: f32| {
            setting.ground_under(at.with_y(y + HIGHEST_STEP), 2.0 * HIGHEST_STEP)
        };
        let first = ground(start, soles);
        let (mut looked_at, mut rise) = (start, 0.0);
        let poses = (0..=gaps as usize).map(|step| {
            let t = clip.clock.corners()[0] + secs * step as f32 / gaps / clip.clock.rate;
            let mut pose = to_world * carried(t.max(clip.start));
            let at = Vec3::from(pose.translation);
            if let Some(first) = first.filter(|_| at.distance(looked_at) > GROUND_SPACING) {
                (looked_at, rise) = (at, ground(at, first + rise).map_or(rise, |y| y - first));
            }
            pose.translation.y += rise;
            pose
        });
        let poses: Vec<_> = poses.collect();
        let travelled =
            start.distance(poses[poses.len() - 1].translation.into()).max(f32::MIN_POSITIVE);
        Box::new(move |t| {
            let share = if t < secs { t / secs } else { 1.0 };
            let at = ((share * gaps) as usize).min(poses.len() - 2);
            let ([from, to], onward) = ([poses[at], poses[at + 1]], share * gaps - at as f32);
            let place = from.translation.lerp(to.translation, onward);
            let pose = Isometry3d::new(place, from.rotation.portable_slerp(to.rotation, onward));
            MotionSample { travelled: travelled * share, ..pose.into() }
        })
    }
}

impl PlacedClip {
    /// After a jump back, one that stays lies ahead of the playhead.
    fn staying_time(&self, t: f32) -> f32 {
        if has_come(self.start, t) { t } else { self.end }
    }
}
