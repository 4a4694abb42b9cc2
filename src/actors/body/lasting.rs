//! Who is seated in this frame, and the poses that outlast their takes.

use bevy::prelude::*;

use crate::{
    actors::{MeasuredGaits, Sit, sprites},
    character::{Actor, LastingPose, Seat, SpriteClips, own_transform},
    playback::{ActiveClips, EndedTake, EndedTakes, Moment, Survey, TakeTimeline, names::Bindings},
    sequence::{ActorCue, BodyPart},
    timeline::{Cue, RoleId, Route},
};

/// Metres and radians by which the game must move or turn an actor to take the body. Physics may settle it by less.
const MOVED: f32 = 0.15;
const TURNED: f32 = 0.3;

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "animation"), allow(dead_code))]
pub(crate) struct Sitter {
    pub actor: Entity,
    pub take: Option<Entity>,
    pub seat: Seat,
    /// From 0, standing, to 1.
    pub amount: f32,
    /// The clock of its seated idle.
    pub secs: f32,
}

/// A cue of a [`LastingPose`].
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "animation"), allow(dead_code))]
pub(crate) struct LastingCue {
    pub actor: Entity,
    pub place: usize,
    pub weight: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Postures {
    /// One for each actor.
    pub sitters: Vec<Sitter>,
    pub cues: Vec<LastingCue>,
}

impl Postures {
    /// How far `actor` has sat down.
    pub fn seated(&self, actor: Entity) -> f32 {
        self.sitters.iter().find(|it| it.actor == actor).map_or(0.0, |it| it.amount)
    }
}

pub(super) fn has_work(
    postures: Res<Postures>,
    sits: Option<Res<ActiveClips<Sit>>>,
    left: Query<(), With<LastingPose>>,
) -> bool {
    sits.is_some_and(|it| !it.is_empty())
        || !(left.is_empty() && postures.sitters.is_empty() && postures.cues.is_empty())
}

/// How much the takes that are playing leave of a pose of `part` that `actor` had before them.
fn untaken(world: &World, actor: Entity, part: Option<BodyPart>) -> f32 {
    let of_take = |&take: &Entity| {
        let take = world.get_entity(take).ok()?;
        let (timeline, bindings, route, moment) =
            take.get_components::<(&TakeTimeline, &Bindings, &Route, &Moment)>().ok()?;
        let role = bindings.entities.iter().position(|it| *it == Some(actor))?;
        Some(timeline.untaken(role, part, None, route.until(moment.time)))
    };
    world.resource::<Survey>().takes.iter().filter_map(of_take).product()
}

pub(super) fn gather(
    world: &mut World,
    left: &mut QueryState<Entity, With<LastingPose>>,
    mut actors: Local<Vec<Entity>>,
) {
    let Postures { mut sitters, mut cues } = std::mem::take(&mut *world.resource_mut::<Postures>());
    sitters.clear();
    cues.clear();
    actors.extend(left.iter(world));
    for actor in actors.drain(..) {
        age(world, actor);
        let Some(pose) = world.get::<LastingPose>(actor) else { continue };
        let weight = |part| pose.weight() * untaken(world, actor, part);
        let sitter =
            |seat| Sitter { actor, take: None, seat, amount: weight(None), secs: pose.secs };
        let nudged =
            |seat: Seat| Seat { point: seat.point - nudge(world, actor, pose).unwrap_or_default() };
        sitters.extend(pose.seat.map(nudged).map(sitter));
        let cue = |(place, cue): (_, &ActorCue)| LastingCue {
            actor,
            place,
            weight: weight(Some(cue.part)),
        };
        cues.extend(pose.cues.iter().enumerate().map(cue).filter(|it| it.weight > 0.0));
    }
    for clip in world.get_resource::<ActiveClips<Sit>>().into_iter().flat_map(ActiveClips::iter) {
        let Some((actor, seating)) = clip.entity.zip(clip.stride.seating) else { continue };
        let (amount, secs) = (seating.amount * clip.weight, clip.local_time + clip.waited as f32);
        let sitter = Sitter { actor, take: Some(clip.take), seat: seating.seat, amount, secs };
        match sitters.iter_mut().find(|it| it.actor == actor) {
            Some(earlier) if earlier.amount > amount => {}
            Some(earlier) => *earlier = sitter,
            None => sitters.push(sitter),
        }
    }
    sitters.retain(|it| it.amount > 0.0);
    *world.resource_mut::<Postures>() = Postures { sitters, cues };
}

/// How far physics has pushed `actor` since it was left, along the axes of its body. Its seat has stayed.
fn nudge(world: &World, actor: Entity, pose: &LastingPose) -> Option<Vec3> {
    let now = own_transform(world, actor)?;
    let way = (now.translation - pose.left_at.translation).clamp_length_max(MOVED);
    Some((now.rotation * Actor::of(world, actor).character.stance).inverse() * way)
}

/// Moves the pose of `actor` on by a frame, and ends it if the game has moved the actor.
fn age(world: &mut World, actor: Entity) {
    let (now, dt) =
        (own_transform(world, actor), world.get_resource::<Time>().map_or(0.0, Time::delta_secs));
    let Some(mut pose) = world.get_mut::<LastingPose>(actor) else { return };
    let (was, pose) = (pose.left_at, &mut *pose);
    pose.secs += dt;
    pose.released_for.iter_mut().for_each(|secs| *secs += dt);
    let has_moved = |now: Transform| {
        now.translation.xz().distance(was.translation.xz()) > MOVED
            || now.rotation.angle_between(was.rotation) > TURNED
    };
    if now.is_some_and(has_moved) {
        pose.release();
    }
    if pose.weight() == 0.0 {
        world.entity_mut(actor).remove::<LastingPose>();
    }
}

/// What the file that has ended leaves of the pose that `role` had, and adds to it.
fn left_by(ended: &EndedTake, role: RoleId, earlier: Option<&LastingPose>) -> LastingPose {
    let (timeline, history) = (&ended.timeline, ended.route.until(ended.time));
    let mut pose = earlier.filter(|it| it.released_for.is_none()).cloned().unwrap_or_default();
    let is_left = |part| timeline.untaken(role, part, None, history) > 0.5;
    pose.cues.retain(|cue| is_left(Some(cue.part)));
    pose.seat = pose.seat.filter(|_| is_left(None));
    for &(index, _) in timeline.takers(role) {
        let clip = &timeline.clips.all[index];
        if history.leg_of(clip.start).is_none() {
            continue;
        }
        if let Some(Cue { cue, .. }) = clip.data().filter(|it: &&Cue| it.cue.stays)
            && timeline.cue_weight(clip, cue, history) > 0.5
        {
            let from =
                cue.from + (timeline.cue_time(clip, cue, ended.time) - pose.secs) * cue.speed;
            pose.cues.push(ActorCue { from, ..cue.clone() });
        }
        let last = ended.motions.sample(index, history, clip.clock.local_time(ended.time));
        if let Some(seating) = last.and_then(|it| it.stride.seating).filter(|it| it.amount > 0.5)
            && timeline.untaken(role, None, Some(clip), history) > 0.5
        {
            pose.seat = Some(seating.seat);
        }
    }
    pose
}

/// Leaves each actor of the file that has just ended in the pose that stays.
pub(super) fn leave_poses(world: &mut World) {
    let Some(ended) = world.resource::<EndedTakes>().0.last() else { return };
    let cast = ended.entities.iter().enumerate().filter_map(|(role, it)| Some((role, (*it)?)));
    let has_pose = |&(role, actor): &(RoleId, Entity)| {
        !ended.timeline.takers(role).is_empty() || world.get::<LastingPose>(actor).is_some()
    };
    let left =
        cast.filter(has_pose).map(|(role, actor)| (actor, left_by(ended, role, world.get(actor))));
    for (actor, mut pose) in left.collect::<Vec<_>>() {
        let Some(left_at) = own_transform(world, actor) else { continue };
        let is_sprite = world.get::<SpriteClips>(actor).is_some();
        if let Some(cue) = pose.cues.last().filter(|_| is_sprite) {
            sprites::leave_frame(world, actor, cue, pose.secs);
        }
        // A game that plays the cues itself has no use for them here.
        pose.cues.retain(|_| !is_sprite && world.contains_resource::<MeasuredGaits>());
        match pose.cues.is_empty() && pose.seat.is_none() {
            true => world.entity_mut(actor).remove::<LastingPose>(),
            false => world.entity_mut(actor).insert(LastingPose { left_at, ..pose }),
        };
    }
}
