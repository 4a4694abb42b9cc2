//! The animation that carries a walk: which clip, and how far into it.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{Pace, Walk, pace::Paces};
use crate::{
    actors::{ActiveActorCue, ActiveActorCues, Sit},
    base::{
        driven::Precedence,
        hierarchy::world_transform,
        names::name_of,
        refill::{Spares, reused},
        warnings::Warnings,
    },
    character::{
        Actor, Gait, SpriteClips,
        figure::{Figure, USUAL_WALK_SPEED},
    },
    playback::{ActiveClip, ActiveClips},
    sequence::{ActorCue, TargetRef},
    timeline::kind::Stride,
};

/// Seconds over which the walk clip blends in and out.
const STEP_OFF: f32 = 0.25;

/// The cycles of its walk that an actor makes in turning right round on the spot, and their weight.
const CYCLES_IN_ABOUT_TURN: f32 = 1.2;
const TURNING_WEIGHT: f32 = 0.6;

/// Says that the crate plays the cues, so that a walk's can name the model's own clips. A game that plays them knows "walk".
#[derive(Resource)]
pub(crate) struct MeasuredGaits;

/// A moment of a walk's animation.
struct Steps {
    /// The model's own. With `None` it is the one that the walk names.
    gait: Option<Gait>,
    secs: f32,
    weight: f32,
}

/// How far an actor has come on a walk.
#[derive(Clone, Copy)]
pub(super) struct Legs<'a> {
    pub actor: Entity,
    pub walk: &'a Walk,
    pub travelled: f32,
    pub stride: Stride,
    /// Seconds to the nearer of its start and its end.
    pub to_edge: f32,
}

/// The cue that moves those legs, which belongs to no take or clip yet.
pub(super) fn cue(world: &mut World, legs: Legs) -> Option<ActiveActorCue> {
    if legs.travelled > 0.0 {
        let pace = Pace { speed: legs.stride.speed, travelled: legs.travelled };
        world.resource_mut::<Paces>().0.push((legs.actor, pace));
    }
    let is_moving = legs.travelled > 0.0 || legs.stride.turned > 0.0;
    let actor = Some(legs.actor).filter(|_| is_moving && !legs.walk.anim.is_empty())?;
    let mut spare = world.resource_mut::<Spares<ActiveActorCue>>().next();
    let mut name = if let TargetRef::Entity(name) = spare.target { name } else { String::new() };
    name_of(world, actor).unwrap_or_default().clone_into(&mut name);
    let is_measured =
        world.contains_resource::<MeasuredGaits>() && world.get::<SpriteClips>(actor).is_none();
    let steps =
        if is_measured { measured_steps(world, legs) } else { Ok(stated_steps(world, legs)) };
    let Steps { gait, secs: local_time, weight } = steps.unwrap_or_else(|cause| {
        world.resource_mut::<Warnings>().say(format!("{name:?} {cause}"));
        stated_steps(world, legs)
    })?;
    let cycle = gait.as_ref().map(Gait::secs).filter(|secs| legs.walk.backward && *secs > 0.0);
    let local_time = cycle.map_or(local_time, |secs| (-local_time).rem_euclid(secs));
    let anim = reused(&mut spare.cue.anim, gait.as_ref().map_or(&legs.walk.anim, |it| it.clip()));
    Some(ActiveActorCue {
        target: TargetRef::Entity(name),
        entity: Some(actor),
        weight: weight * (legs.to_edge / STEP_OFF).clamp(0.0, 1.0),
        local_time,
        cue: ActorCue::at(0.0, 0.0, anim),
        is_walk: true,
        ..default()
    })
}

/// Cues the legs of `clip`, which has its target on `walk` for its first `secs`.
fn cue_clip<K>(world: &mut World, clip: &ActiveClip<K>, walk: &Walk, secs: f32) {
    let to_edge = clip.stride.to_edge.unwrap_or(clip.local_time.min(secs - clip.local_time));
    let legs =
        |actor| Legs { actor, walk, travelled: clip.travelled, stride: clip.stride, to_edge };
    let Some(mut own) = clip.entity.and_then(|actor| cue(world, legs(actor))) else { return };
    (own.track, own.cue_index, own.take, own.jumped) =
        (clip.track, clip.clip, Some(clip.take), clip.jumped);
    (own.cue.start, own.cue.duration, own.weight) = (clip.began.1, secs, own.weight * clip.weight);
    world.resource_mut::<ActiveActorCues>().cues.push(own);
}

pub(super) fn cue_walks(world: &mut World) {
    ActiveClips::<Walk>::for_each(world, |world, clip| {
        cue_clip(world, clip, &clip.data, clip.duration)
    });
}

/// Those who are on their way to a seat.
pub(super) fn cue_sitters(world: &mut World, walk: Local<Walk>) {
    ActiveClips::<Sit>::for_each(world, |world, clip| {
        if let Some(seating) = clip.stride.seating.filter(|it| clip.local_time < it.walk_secs) {
            cue_clip(world, clip, &walk, seating.walk_secs);
        }
    });
}

/// Puts each take's walks with its other cues.
pub(super) fn sort_cues(takes: Query<&Precedence>, mut cues: ResMut<ActiveActorCues>) {
    cues.cues.sort_by_key(|cue| cue.take.and_then(|take| takes.get(take).ok().copied()));
}

fn stated_speed(world: &World, walk: &Walk, actor: Entity) -> Option<f32> {
    walk.anim_speed.or(Figure::of(world, actor).walk_speed).map(|speed| speed.max(0.01))
}

/// By the file and the `Figure` alone.
fn stated_steps(world: &World, legs: Legs) -> Option<Steps> {
    let speed = stated_speed(world, legs.walk, legs.actor).unwrap_or(USUAL_WALK_SPEED);
    (legs.travelled > 0.0).then(|| Steps { gait: None, secs: legs.travelled / speed, weight: 1.0 })
}

/// By the model's own clips and feet. The error says why it glides.
fn measured_steps(world: &World, legs: Legs) -> Result<Option<Steps>, &'static str> {
    let (entity, actor, data) = (legs.actor, Actor::of(world, legs.actor), legs.walk);
    let (character, place) = (&actor.character, world_transform(world, entity).unwrap_or_default());
    let [walking, running] = Figure::of(world, entity).speeds(Some(character), place);
    // The clip whose time is stretched the least.
    let is_fast = data.anim_speed.is_none() && legs.stride.pace > (walking * running).sqrt();
    let run = character
        .run()
        .filter(|_| data.has_usual_anim() && (is_fast || character.walk().is_none()));
    let gait = match data.has_usual_anim() {
        true => run.or(character.walk()).cloned(),
        false => actor.gait(world, &data.anim),
    };
    let Some(gait) = gait else {
        let is_told = data.has_usual_anim() && !actor.is_loading && legs.travelled > 0.0;
        let lack = character.lack_of_walk().filter(|_| is_told);
        return lack.map_or_else(|| Ok(stated_steps(world, legs)), Err);
    };
    if legs.travelled == 0.0 {
        let secs = legs.stride.turned / PI * CYCLES_IN_ABOUT_TURN * gait.secs();
        let weight = TURNING_WEIGHT * legs.stride.whole_turn.min(1.0);
        return Ok(Some(Steps { gait: Some(gait), secs, weight }));
    }
    let stated =
        stated_speed(world, data, entity).filter(|_| run.is_none() || data.anim_speed.is_some());
    let measured = gait.speed().map(|speed| speed * character.scale(place).z);
    let secs = match (stated, measured.filter(|speed| speed.is_normal())) {
        (None, Some(speed)) => gait.time_at(legs.travelled / (speed * gait.secs())),
        (speed, _) => {
            legs.travelled / speed.unwrap_or(if run.is_some() { running } else { walking })
        }
    };
    Ok(Some(Steps { gait: Some(gait), secs, weight: 1.0 }))
}
