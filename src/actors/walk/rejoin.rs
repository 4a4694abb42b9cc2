//! An actor whom one take has borrowed from another walks back to where that one has it.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{
    Walk,
    ground::ramp_steps,
    legs::{Legs, cue},
};
use crate::{
    actors::ActiveActorCues,
    base::{
        driven::{DrivenFields, Precedence, place_for_frame},
        hierarchy::{facing, local_rotation, parent_transform},
        portable::PortableQuat,
    },
    character::{Actor, Figure, figure::level_angle},
    playback::{GivenBack, Moment, TakeTimeline, names::Bindings},
    set::{
        extent,
        ground::Ground,
        navigation::{Errand, Footprint, Goal, WalkerSize, finder::PathFinder},
    },
    timeline::{Cue, kind::Stride},
};

/// Radians per second at which it turns.
const TURNING: f32 = TAU;
/// Metres ahead on a detour that it heads for.
const LOOK_AHEAD: f32 = 0.2;
/// Metres that are no way at all.
const NEAR: f32 = 0.01;
/// How many times as fast as its take moves it an actor goes at least, so that it catches up.
const HASTE: f32 = 1.3;

#[derive(Component, Clone, Copy)]
pub(super) struct Rejoining {
    take: Entity,
    at: Transform,
    /// Where its take had it in the last frame.
    goal: Vec3,
    travelled: f32,
    pace: f32,
    /// Seconds since it set off.
    secs: f32,
    /// How many points of its [`Detour`] it has passed.
    passed: usize,
}

/// The way round what stood between a rejoining actor and its take, in the space of its `Transform`.
#[derive(Component)]
pub(super) struct Detour(Vec<Vec3>);

impl Detour {
    /// `None` if the straight way is clear, or there is no other.
    fn find(
        world: &mut World,
        actor: Entity,
        take: Entity,
        from: Transform,
        to: Vec3,
    ) -> Option<Self> {
        let (character, parent) =
            (Actor::of(world, actor).character, parent_transform(world, actor));
        let (place, cast) = (parent * from, &world.get::<Bindings>(take)?.entities);
        let body = Footprint::of_walker(Some(&character), || extent(world, actor), place);
        let size = Some(WalkerSize::of(body)).filter(|_| !character.is_flat)?;
        let moved: Vec<_> = world
            .get::<TakeTimeline>(take)?
            .passable_roles(|_| false)
            .filter_map(|it| cast[it])
            .collect();
        let height = Figure::of(world, actor).origin_height.or(character.origin_height(place));
        let lift = Vec3::Y * height.unwrap_or(0.0);
        let goal = Goal::Place(parent.transform_point(to) - lift);
        let errand = Errand { size, from: place.translation() - lift, goal, others: Vec::new() };
        let found = PathFinder::find(world, &errand, Some(actor)).or_else(|| {
            let (mut ground, line) = (Ground::default(), errand.straight());
            let mut navigator = ground.navigator(world, &moved, Some(actor));
            let is_clear =
                goal.is_reached(*line.last()?, size) && navigator.is_clear(&errand, &line, false);
            (!is_clear).then(|| navigator.find(&errand))
        });
        let (mut feet, to_local) = (found?.ok()?, parent.affine().inverse());
        ramp_steps(&mut feet, size.height());
        Some(Self(feet.into_iter().map(|foot| to_local.transform_point3(foot + lift)).collect()))
    }
}

/// The take that has the say over where `actor` is, if that is one which walks it.
fn walker_of(world: &World, actor: Entity) -> Option<Entity> {
    let take =
        world.get::<DrivenFields>(actor)?.movers().max_by_key(|&it| world.get::<Precedence>(it))?;
    let (clips, cast) =
        (&world.get::<TakeTimeline>(take)?.clips, &world.get::<Bindings>(take)?.entities);
    let moving = clips.channels.motions.iter().map(|&(_, clip)| &clips.all[clip]);
    let mut targets =
        moving.filter(|clip| clip.data::<Cue>().is_none()).filter_map(|clip| clip.target);
    targets.any(|role| cast[role] == Some(actor)).then_some(take)
}

pub(super) fn set_off(given: On<GivenBack>, mut commands: Commands) {
    let GivenBack { entity, left_at } = *given;
    commands.queue(move |world: &mut World| {
        let goal = world.get::<Transform>(entity).map(|it| it.translation);
        let goal = goal.filter(|goal| goal.distance(left_at.translation) > NEAR);
        if let Some((take, goal)) = walker_of(world, entity).zip(goal) {
            let rejoining = Rejoining {
                take,
                at: left_at,
                goal,
                travelled: 0.0,
                pace: 0.0,
                secs: 0.0,
                passed: 0,
            };
            let detour = Detour::find(world, entity, take, left_at, goal);
            let Ok(mut actor) = world.get_entity_mut(entity) else { return };
            actor.insert((rejoining, detour.unwrap_or(Detour(Vec::new()))));
            // At once, so that a take which follows finds it there.
            place_for_frame(world, take, entity, left_at);
        }
    });
}

impl Rejoining {
    /// A frame later. `None` once it is there, or another take has it.
    fn stepped(mut self, world: &World, actor: Entity) -> Option<Self> {
        let moment = world.get::<Moment>(walker_of(world, actor).filter(|it| *it == self.take)?)?;
        let (goal, parent, dt) =
            (*world.get::<Transform>(actor)?, parent_transform(world, actor), moment.step);
        let (character, place) = (Actor::of(world, actor).character, parent * self.at);
        let walked = parent.affine().transform_vector3(goal.translation - self.goal).length();
        let [walking, _] = Figure::of(world, actor).speeds(Some(&character), place);
        let step = (walking * dt).max(if moment.jumped { 0.0 } else { HASTE * walked });
        let toward = |point: Vec3| parent.affine().transform_vector3(point - self.at.translation);
        // It heads for a point of its detour that is a little ahead, and after that for where its take has it by then.
        let ahead =
            world.get::<Detour>(actor).and_then(|it| it.0.get(self.passed..)).unwrap_or_default();
        let passed =
            ahead.iter().take_while(|&&it| toward(it).length() <= step.max(LOOK_AHEAD)).count();
        let aim = ahead.get(passed).copied().unwrap_or(goal.translation);
        let way = toward(aim);
        self.passed += passed;
        let is_there = way.length() <= step.max(NEAR);
        let heading = level_angle(way).filter(|_| !is_there && !character.is_flat).map(|yaw| {
            local_rotation(parent, Quat::from_rotation_y(yaw), facing(goal.scale, character.stance))
        });
        let wanted = heading.unwrap_or(goal.rotation);
        let turn = 2.0 * ops::acos(self.at.rotation.portable_dot(wanted).abs().min(1.0));
        let has_turned = turn <= TURNING * dt + 1e-3;
        self.at.rotation = if has_turned {
            wanted
        } else {
            self.at.rotation.portable_slerp(wanted, TURNING * dt / turn)
        };
        self.at.translation =
            self.at.translation.lerp(aim, if is_there { 1.0 } else { step / way.length() });
        (self.goal, self.secs) = (goal.translation, self.secs + dt);
        self.travelled += step.min(way.length());
        self.pace = self.pace.max(step / dt.max(1e-6));
        (!(is_there && has_turned) && self.at.is_finite()).then_some(self)
    }
}

pub(super) fn walk_back(
    world: &mut World,
    rejoining: &mut QueryState<(Entity, &Rejoining)>,
    mut all: Local<Vec<(Entity, Option<Rejoining>)>>,
) {
    all.extend(rejoining.iter(world).map(|(actor, it)| (actor, it.stepped(world, actor))));
    for (actor, stepped) in all.drain(..) {
        match stepped {
            Some(stepped) => {
                world.entity_mut(actor).insert(stepped);
                place_for_frame(world, stepped.take, actor, stepped.at);
            }
            None => _ = world.entity_mut(actor).remove::<(Rejoining, Detour)>(),
        }
    }
}

/// Gives each its walk, in the place of what its take cues.
pub(super) fn cue_legs(
    world: &mut World,
    rejoining: &mut QueryState<(Entity, &Rejoining)>,
    mut all: Local<Vec<(Entity, Rejoining)>>,
    walk: Local<Walk>,
) {
    all.extend(rejoining.iter(world).map(|(actor, it)| (actor, *it)));
    for (actor, Rejoining { take, at, goal, travelled, pace, secs, .. }) in all.drain(..) {
        let to_edge = secs.min(at.translation.distance(goal) / pace.max(NEAR));
        let legs = Legs {
            actor,
            walk: &walk,
            travelled,
            stride: Stride { pace, speed: pace, ..default() },
            to_edge,
        };
        let Some(mut own) = cue(world, legs) else { continue };
        let cues = &mut world.resource_mut::<ActiveActorCues>().into_inner().cues;
        for other in cues.iter_mut().filter(|it| (it.take, it.entity) == (Some(take), Some(actor)))
        {
            other.weight *= 1.0 - own.weight;
        }
        own.take = Some(take);
        cues.push(own);
    }
}
