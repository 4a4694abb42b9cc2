//! The animation that carries a walk: which clip, and how far into it.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::Walk;
use crate::{
    base::{driven::Precedence, hierarchy::world_transform, warnings::Warnings},
    character::{
        Actor, SpriteClips,
        figure::{Figure, USUAL_WALK_SPEED},
    },
    playback::{ActiveActorCues, ActiveClip, ActiveClips},
    sequence::{ActorCue, TargetRef, eval::ActiveActorCue},
};

/// Seconds over which the walk clip blends in and out.
const STEP_OFF: f32 = 0.25;

/// The cycles of its walk that an actor makes in turning right round on the spot, and their weight.
const CYCLES_IN_ABOUT_TURN: f32 = 1.2;
const TURNING_WEIGHT: f32 = 0.6;

/// Says that the crate plays the cues, so that a walk's can name the model's own clips. A game that plays them knows "walk".
#[derive(Resource)]
pub(crate) struct MeasuredGaits;

/// A clip's name, the seconds into it, and its weight.
type Steps = (String, f32, f32);

pub(super) fn cue_walks(world: &mut World, mut new: Local<Vec<ActiveActorCue>>) {
    let mut glides = Vec::new();
    for walk in world.resource::<ActiveClips<Walk>>().iter() {
        let is_moving = walk.travelled > 0.0 || walk.stride.turned > 0.0;
        let Some(actor) = walk.entity.filter(|_| is_moving && !walk.data.anim.is_empty()) else {
            continue;
        };
        let name = world.get::<Name>(actor).map(ToString::to_string).unwrap_or_default();
        let is_measured =
            world.contains_resource::<MeasuredGaits>() && world.get::<SpriteClips>(actor).is_none();
        let steps = match is_measured {
            true => measured_steps(world, walk, actor),
            false => Ok(stated_steps(world, walk, actor)),
        };
        let steps = steps.unwrap_or_else(|cause| {
            glides.push(format!("{name:?} {cause}"));
            stated_steps(world, walk, actor)
        });
        let Some((anim, local_time, weight)) = steps else { continue };
        let to_edge = walk.local_time.min(walk.duration - walk.local_time);
        new.push(ActiveActorCue {
            track: walk.track,
            cue_index: walk.clip,
            target: TargetRef::Entity(name),
            entity: Some(actor),
            weight: weight * walk.weight * (to_edge / STEP_OFF).clamp(0.0, 1.0),
            local_time,
            cue: ActorCue::at(walk.began.1, walk.duration, anim),
            take: Some(walk.take),
            jumped: walk.jumped,
            is_walk: true,
        });
    }
    glides.into_iter().for_each(|warning| world.resource_mut::<Warnings>().say(warning));
    let mut cues = std::mem::take(&mut world.resource_mut::<ActiveActorCues>().cues);
    cues.append(&mut new);
    cues.sort_by_key(|cue| cue.take.and_then(|take| world.get::<Precedence>(take).copied()));
    world.resource_mut::<ActiveActorCues>().cues = cues;
}

fn stated_speed(world: &World, walk: &Walk, actor: Entity) -> Option<f32> {
    walk.anim_speed.or(Figure::of(world, actor).walk_speed).map(|speed| speed.max(0.01))
}

/// By the file and the `Figure` alone.
fn stated_steps(world: &World, walk: &ActiveClip<Walk>, actor: Entity) -> Option<Steps> {
    let speed = stated_speed(world, &walk.data, actor).unwrap_or(USUAL_WALK_SPEED);
    (walk.travelled > 0.0).then(|| (walk.data.anim.clone(), walk.travelled / speed, 1.0))
}

/// By the model's own clips and feet. The error says why it glides.
fn measured_steps(
    world: &World,
    walk: &ActiveClip<Walk>,
    entity: Entity,
) -> Result<Option<Steps>, &'static str> {
    let (actor, data) = (Actor::of(world, entity), &*walk.data);
    let (character, place) = (&actor.character, world_transform(world, entity).unwrap_or_default());
    let [walking, running] = Figure::of(world, entity).speeds(Some(character), place);
    // The clip whose time is stretched the least.
    let is_fast = data.anim_speed.is_none() && walk.stride.pace > (walking * running).sqrt();
    let run = character
        .run()
        .filter(|_| data.has_usual_anim() && (is_fast || character.walk().is_none()));
    let gait = match data.has_usual_anim() {
        true => run.or(character.walk()).cloned(),
        false => actor.gait(world, &data.anim),
    };
    let Some(gait) = gait else {
        let is_told = data.has_usual_anim() && !actor.is_loading && walk.travelled > 0.0;
        let lack = character.lack_of_walk().filter(|_| is_told);
        return lack.map_or_else(|| Ok(stated_steps(world, walk, entity)), Err);
    };
    if walk.travelled == 0.0 {
        let secs = walk.stride.turned / PI * CYCLES_IN_ABOUT_TURN * gait.secs();
        return Ok(Some((
            gait.clip().into(),
            secs,
            TURNING_WEIGHT * walk.stride.whole_turn.min(1.0),
        )));
    }
    let stated =
        stated_speed(world, data, entity).filter(|_| run.is_none() || data.anim_speed.is_some());
    let measured = gait.speed().map(|speed| speed * character.scale(place).z);
    let secs = match (stated, measured.filter(|speed| speed.is_normal())) {
        (None, Some(speed)) => gait.time_at(walk.travelled / (speed * gait.secs())),
        (speed, _) => {
            walk.travelled / speed.unwrap_or(if run.is_some() { running } else { walking })
        }
    };
    Ok(Some((gait.clip().into(), secs, 1.0)))
}
