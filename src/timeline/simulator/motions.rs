//! Working out each motion from where the clips before it leave things, in the order of play.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{History, Simulator, Stage, route::Leg, surroundings::Around};
use crate::{
    base::{
        curve::moments::tolerance,
        hierarchy::{facing, local_rotation, stance_in},
    },
    timeline::{
        Cue, RoleId, TakesBody, Timeline,
        kind::{Motion, MotionInputs, MotionNotes, MotionSample, MotionSetting, Mover},
    },
};

/// The motions that have been worked out.
#[derive(Default)]
pub(crate) struct Motions {
    /// By the id of the leg on which a clip began, and the clip's place.
    prepared: HashMap<(u32, usize), Prepared>,
    /// The places of the cues that have turned out to move nothing, as most do.
    still: HashSet<usize>,
    /// Whether any cue was passed over since its actor or its animation had not come.
    awaits_cue: bool,
    /// The places of those that take their target out of a hand, each with that target.
    letting_go: Vec<(RoleId, usize)>,
    /// By the clip's place, what a saved game says of them. The world has moved on since they began.
    pub saved: HashMap<usize, Outset>,
    /// Seconds for which the playhead has been held where it is.
    pub waited: f32,
    has_awaited: bool,
}

struct Prepared {
    inputs: MotionInputs,
    to_local: bevy::math::Affine3A,
    motion: Option<Motion>,
    lets_go: bool,
    /// Whether the target's model had not all come.
    is_provisional: bool,
    notes: MotionNotes,
    awaited: Option<Awaited>,
}

/// A motion that goes on while the playhead stands at its clip's end. All times are the clip's own seconds.
#[derive(Clone, Copy)]
struct Awaited {
    /// Where the playhead may be held, and where the clip ends.
    held_from: f32,
    end: f32,
    needed: f32,
    /// For each second of the take.
    rate: f32,
}

impl Prepared {
    /// At `secs` of its clip, where the playhead has `waited`.
    #[inline]
    fn sample(&self, secs: f32, waited: f32) -> Option<MotionSample> {
        Some(self.motion.as_ref()?(match self.awaited {
            Some(it) if secs >= it.end => it.needed.max(secs),
            Some(it) if secs >= it.held_from => secs + waited * it.rate,
            _ => secs,
        }))
    }
}

/// How things stood as a motion began.
pub(crate) struct Outset {
    pub pose: Isometry3d,
    pub parent: GlobalTransform,
    /// For each entity that the clip names.
    pub entities: Vec<Option<GlobalTransform>>,
}

impl Motions {
    /// The clip at `clip`, as it last began in `history`.
    fn find(&self, clip: usize, history: History) -> Option<&Prepared> {
        // Another route may have stayed on a leg for longer, and begun more there.
        let began_on = |leg: Leg| {
            let prepared = self.prepared.get(&(leg.id, clip))?;
            (leg.is_current || leg.begins(prepared.inputs.start)).then_some(prepared)
        };
        history.legs().rev().find_map(began_on)
    }

    pub fn sample(&self, clip: usize, history: History, secs: f32) -> Option<MotionSample> {
        self.find(clip, history)?.sample(secs, self.waited)
    }

    /// The motion of the clip at `clip` by its own seconds, with no regard to waits.
    pub fn whole(&self, clip: usize, history: History) -> Option<(&Motion, MotionNotes)> {
        let prepared = self.find(clip, history)?;
        Some((prepared.motion.as_ref()?, prepared.notes))
    }

    /// Seconds for which the playhead is to wait for the motion of the clip at `clip`. `None` if that has not been worked out.
    pub fn overrun(&self, clip: usize, history: History) -> Option<f32> {
        Some(
            self.find(clip, history)?
                .awaited
                .map_or(0.0, |it| ((it.needed - it.end) / it.rate).max(0.0)),
        )
    }

    /// The places of the clips whose targets have no way, going by their whole models.
    pub fn lost(&self) -> impl Iterator<Item = usize> {
        let lost =
            self.prepared.iter().filter(|(_, it)| it.notes.lost_at.is_some() && !it.is_provisional);
        lost.map(|(&(_, clip), _)| clip)
    }

    /// Takes the motion at `there` out of `other`, for the clip at `clip`, which begins at `start`. Neither timeline may branch.
    pub fn adopt(&mut self, clip: usize, start: f32, other: &mut Self, there: usize) {
        if let Some(mut prepared) = other.prepared.remove(&(0, there)) {
            prepared.inputs.start = start;
            self.prepared.insert((0, clip), prepared);
        }
    }

    /// Forgets those that go by the shots, and says whether there were any.
    pub fn forget_camera(&mut self) -> bool {
        self.prepared.extract_if(|_, it| it.notes.minds_camera).count() > 0
    }

    pub fn outset(&self, clip: usize, history: History) -> Option<Outset> {
        let MotionInputs { pose, parent, ref entities, .. } = self.find(clip, history)?.inputs;
        Some(Outset { pose, parent, entities: entities.iter().map(|it| Some((*it)?.0)).collect() })
    }

    /// The translation that a motion gives its target's `Transform`, and the rotation unless that is a sprite.
    pub(super) fn local_pose(
        &self,
        clip: usize,
        history: History,
        secs: f32,
    ) -> Option<(Vec3, Option<Quat>)> {
        let prepared @ Prepared { inputs, to_local, .. } = self.find(clip, history)?;
        let pose = prepared.sample(secs, self.waited)?.pose;
        let translation = to_local.transform_point3(pose.translation.into());
        let rotation = local_rotation(inputs.parent, pose.rotation, inputs.facing);
        (translation.is_finite() && rotation.is_finite())
            .then_some((translation, Some(rotation).filter(|_| !inputs.is_flat)))
    }

    /// The places of the clips that have taken their targets out of a hand, each after that target.
    pub fn letting_go(&self) -> &[(RoleId, usize)] {
        &self.letting_go
    }

    /// If `role` has been let go of: where its parent was then. Its `Transform` is in that space from then on.
    pub fn let_go_in(&self, role: RoleId, history: History) -> Option<GlobalTransform> {
        let own = self.letting_go.iter().filter(|(target, _)| *target == role);
        let found = own.filter_map(|&(_, clip)| self.find(clip, history));
        let mut begun = found.filter(|it| it.lets_go && history.leg_of(it.inputs.start).is_some());
        begun.next().map(|it| it.inputs.parent)
    }

    /// Whether the playhead may wait for any.
    pub fn has_awaited(&self) -> bool {
        self.has_awaited
    }

    /// Whether any was worked out before its target's model had come.
    pub fn is_provisional(&self) -> bool {
        self.awaits_cue || self.prepared.values().any(|it| it.is_provisional)
    }

    /// Forgets those that have not begun in `history`, that were provisional, or whose clip's place `is_stale`.
    pub fn forget(&mut self, history: History, is_stale: impl Fn(usize) -> bool) {
        self.awaits_cue = false;
        self.still.retain(|&clip| !is_stale(clip));
        let legs: HashMap<_, _> = history.legs().map(|leg| (leg.id, leg)).collect();
        self.prepared.retain(|&(leg, clip), it| {
            legs.get(&leg).is_some_and(|leg| leg.begins(it.inputs.start))
                && !it.is_provisional
                && !is_stale(clip)
        });
        self.letting_go
            .retain(|&(_, clip)| legs.keys().any(|&leg| self.prepared.contains_key(&(leg, clip))));
    }

    /// Works out all that have begun in `history`, and that are not known yet.
    pub fn prepare(&mut self, timeline: &Timeline, history: History, stage: &mut impl Stage) {
        let all = &timeline.clips.channels.motions;
        for (place, leg) in history.legs().enumerate() {
            let reached = &all[..all.partition_point(|&(start, _)| leg.reaches(start))];
            for &(start, index) in
                &reached[reached.partition_point(|&(start, _)| !leg.begins(start))..]
            {
                if !self.still.contains(&index) && !self.prepared.contains_key(&(leg.id, index)) {
                    let is_latest = history.leg_of(start) == Some(place);
                    self.prepare_one(
                        timeline,
                        history.back_to(place, start),
                        index,
                        is_latest,
                        stage,
                    );
                }
            }
        }
    }

    /// The motion of the clip at `index`, which takes over at the end of `history`.
    fn prepare_one(
        &mut self,
        timeline: &Timeline,
        history: History,
        index: usize,
        is_latest: bool,
        stage: &mut impl Stage,
    ) {
        let clip = &timeline.clips.all[index];
        let (Some(role), Some(plan)) = (clip.target, &clip.plan().motion) else { return };
        let (target, start) = (stage.thing(role), history.current.to);
        let cue = clip.data::<Cue>().map(|it| &it.cue);
        let travel = cue.zip(target).and_then(|(cue, it)| stage.act(it, &cue.anim)?.travel);
        if cue.is_some() && (travel.is_none() || timeline.is_moved_during(clip)) {
            match target.map(|it| stage.body(it).is_loading) {
                Some(true) => self.awaits_cue = true,
                Some(false) => _ = self.still.insert(index),
                None => {}
            }
            return;
        }
        let at_start = Simulator { timeline, stage: &*stage, motions: self, history };
        let at_end =
            Simulator { history: history.back_to(history.past.len(), clip.end), ..at_start };
        let Some((parent, local)) = at_start.own_place(role) else { return };
        let (body, place) = (target.map(|it| stage.body(it)).unwrap_or_default(), parent * local);
        let character = body.character.as_deref();
        let named = |&role: &RoleId| {
            Some((at_end.place_of_role(role)?, stage.first_seen(Some(role)).map(|it| it.1)))
        };
        let mut inputs = MotionInputs {
            start,
            pose: Isometry3d::new(place.translation(), stance_in(place.affine(), body.stance)),
            origin: at_start.origin_of(clip.part),
            parent,
            facing: facing(local.scale, body.stance),
            origin_height: body.origin_height,
            is_flat: body.character.as_ref().is_some_and(|it| it.is_flat),
            guesses_ground: stage.guesses_ground(),
            soles: character.and_then(|it| it.origin_height(place)),
            size: target.map_or_else(default, |it| stage.walker_size(it, place)),
            speeds: body.figure.speeds(character, place),
            run: character.and_then(|it| Some(it.run()?.clip().into())),
            entities: clip.entities.iter().map(named).collect(),
        };
        let above = |thing: &_| stage.rest(*thing)?.parent;
        let mut ancestors = std::iter::successors(target, above).skip(1).take(64);
        let is_carrier = |thing| clip.entities.iter().any(|&role| stage.thing(role) == Some(thing));
        let lets_go = plan.is_for_end
            && clip.plan().ride.is_some()
            && (body.is_held || ancestors.any(is_carrier));
        if let Some(saved) = self.saved.get(&index).filter(|_| is_latest) {
            (inputs.pose, inputs.parent) = (saved.pose, saved.parent);
            for (now, then) in inputs.entities.iter_mut().zip(&saved.entities) {
                *now = then.map(|then| (then, now.and_then(|(_, first)| first))).or(*now);
            }
            if !body.is_loading {
                self.saved.remove(&index);
            }
        }
        if !inputs.pose.translation.is_finite() {
            return;
        }
        let (names, duration) = (&clip.plan().entities, clip.clock.duration);
        let measured = names.iter().position(|name| Some(name) == plan.measured.as_ref());
        let shape =
            measured.and_then(|at| Some((stage.thing(clip.entities[at])?, inputs.entities[at]?.0)));
        let shape = shape.map_or_else(Vec::new, |(thing, place)| {
            stage.triangles(thing).into_iter().map(|it| it.map(|corner| place * corner)).collect()
        });
        let has_walked = |&(other, takes): &(usize, TakesBody)| {
            other != index
                && takes.is_legs()
                && history.leg_of(timeline.clips.all[other].start).is_some()
        };
        let mover = Mover {
            scale: body.character.as_ref().map_or(Vec3::ONE, |it| it.scale(place)),
            seat: body.seat.filter(|_| !timeline.takers(role).iter().any(has_walked)),
            ends_take: timeline.ends_at(clip.end),
            character: body.character,
        };
        let surroundings = &mut Around { timeline, stage, motions: self, history, index, target };
        let setting = &mut MotionSetting {
            surroundings,
            notes: default(),
            inputs: &inputs,
            names,
            duration,
            mover: &mover,
            shape: &shape,
        };
        let motion = match (&plan.prepare, cue.zip(travel)) {
            (Some(prepare), _) => prepare(setting),
            (None, carried) => {
                carried.map(|(cue, it)| timeline.root_motion(clip, cue, &it, setting))
            }
        };
        let notes = setting.notes;
        let awaited = notes.needed_secs.filter(|_| clip.plan().awaits_motion).map(|needed| {
            let (last, rate) = (clip.end.min(timeline.duration), clip.clock.rate);
            let held_from = clip.clock.local_time(last - 4.0 * tolerance(last));
            Awaited { held_from, end: clip.clock.local_time(last - tolerance(last)), needed, rate }
        });
        let (to_local, lets_go) = (inputs.parent.affine().inverse(), lets_go && motion.is_some());
        self.has_awaited |= awaited.is_some();
        self.letting_go.extend(lets_go.then_some((role, index)));
        let prepared = Prepared {
            inputs,
            to_local,
            motion,
            lets_go,
            is_provisional: body.is_loading,
            notes,
            awaited,
        };
        self.prepared.insert((history.current.id, index), prepared);
    }
}
