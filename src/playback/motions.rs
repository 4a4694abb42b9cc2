//! Working out each motion as its clip begins, in the order of play. A seek or a skip works out all that it passes.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Moment, TakeTimeline, names::Bindings};
use crate::{
    base::{
        driven::{DrivenFields, Value},
        hierarchy::{facing, lineage, local_rotation, parent_transform},
        portable::PortableQuat,
    },
    character::{
        Actor,
        figure::{Figure, OriginHeights},
    },
    set::ground::Ground,
    timeline::{
        Channel, History, RoleId, Route, Source, Timeline,
        kind::{Motion, MotionInputs, MotionSample, MotionSetting},
    },
};

/// The id of the leg on which a clip began, and the clip's place.
pub(super) type MotionKey = (u32, usize);

#[derive(Component, Default)]
pub(crate) struct Motions {
    prepared: HashMap<MotionKey, Prepared>,
    /// What a saved game says that they were worked out from.
    saved: HashMap<MotionKey, MotionInputs>,
    made_for: Option<Basis>,
    /// Counts up whenever they change.
    pub(super) revision: u32,
}

/// How many motions have begun, the route's id, and the revision of the bindings.
type Basis = (usize, u32, u32);

struct Prepared {
    target: Option<Entity>,
    inputs: MotionInputs,
    motion: Option<Motion>,
    /// Whether the target's model had not all come, so that it is worked out again.
    is_provisional: bool,
}

impl Motions {
    pub(super) fn resuming(saved: Vec<(MotionKey, MotionInputs)>) -> Self {
        Self { saved: saved.into_iter().collect(), ..default() }
    }

    pub(super) fn to_save(&self) -> Vec<(MotionKey, MotionInputs)> {
        let mut all: Vec<_> =
            self.prepared.iter().map(|(key, it)| (*key, it.inputs.clone())).collect();
        all.sort_by_key(|(key, _)| *key);
        all
    }

    /// The clip at `clip`, as it last began in `history`.
    fn find(&self, clip: usize, history: History) -> Option<&Prepared> {
        history.legs().rev().find_map(|leg| self.prepared.get(&(leg.id, clip)))
    }

    pub fn sample(&self, clip: usize, history: History, secs: f32) -> Option<MotionSample> {
        Some(self.find(clip, history)?.motion.as_ref()?(secs))
    }

    /// The translation that a motion gives its target's `Transform`, and the rotation unless that is a sprite.
    fn local_pose(&self, clip: usize, history: History, secs: f32) -> Option<(Vec3, Option<Quat>)> {
        let Prepared { inputs: MotionInputs { parent, facing, is_flat, .. }, motion, .. } =
            self.find(clip, history)?;
        let pose = motion.as_ref()?(secs).pose;
        let translation = parent.affine().inverse().transform_point3(pose.translation.into());
        let rotation = local_rotation(*parent, pose.rotation, *facing);
        (translation.is_finite() && rotation.is_finite())
            .then_some((translation, Some(rotation).filter(|_| !is_flat)))
    }
}

/// One take at one moment, for what its channels give.
#[derive(Clone, Copy)]
pub(super) struct Channels<'a> {
    pub history: History<'a>,
    pub bindings: &'a Bindings,
    pub motions: &'a Motions,
}

impl Channels<'_> {
    /// `is_free` says whether the target has no parent, so that the take's origin applies to it.
    #[inline]
    pub fn mixed(
        self,
        channel: &Channel,
        target: Option<Entity>,
        is_free: impl Fn(Entity) -> bool,
    ) -> Option<crate::timeline::Mixed> {
        channel.at(self.history, |source, secs, leg| {
            let pose = |clip| self.motions.local_pose(clip, self.history.back_to(leg, 0.0), secs);
            let (value, origin) = match *source {
                Source::Drive(ref drive, origin) => ((drive.value_at)(secs)?, origin),
                Source::Translation(clip) => return Some(pose(clip)?.0.into()),
                Source::Rotation(clip) => return Some(pose(clip)?.1?.into()),
            };
            let Some((origin, space)) = self.bindings.first_space(origin) else {
                return Some(value);
            };
            // A child's pose is already relative to something, and the origin cannot be relative to itself.
            let is_placed = target.is_none_or(|target| Some(target) != origin && is_free(target));
            Some(match value.plain() {
                _ if !(is_placed && channel.field.is_pose()) => value,
                Value::Vec3(point) => Value::Vec3(space * point),
                Value::Rotation(rotation) => Value::Rotation(space.rotation.times(rotation)),
                _ => value,
            })
        })
    }
}

/// Where a take has its roles at some moment, whatever moment the world shows.
struct Staging<'a> {
    world: &'a World,
    take: Entity,
    timeline: &'a Timeline,
    channels: Channels<'a>,
}

impl Staging<'_> {
    /// `own` with the take's channels on `role` laid over it.
    fn driven(
        &self,
        role: Option<RoleId>,
        entity: Option<Entity>,
        mut own: Transform,
    ) -> Transform {
        let all = &self.timeline.clips.channels;
        for &index in role.and_then(|role| all.of_transform.get(&role)).into_iter().flatten() {
            let (channel, is_free) =
                (&all.all[index], |it| self.world.get::<ChildOf>(it).is_none());
            if let Some(mixed) = self.channels.mixed(channel, entity, is_free) {
                channel.field.mix_into(&mut own, mixed.value, mixed.weight);
            }
        }
        own
    }

    fn transform_of(&self, role: RoleId) -> Option<GlobalTransform> {
        let (world, bindings) = (self.world, self.channels.bindings);
        let Some(entity) = bindings.entities[role].filter(|&it| world.get_entity(it).is_ok())
        else {
            let spawned = self.timeline.roles.all[role].spawned_as?;
            return Some(self.driven(Some(spawned), None, self.spawn_pose(spawned)?).into());
        };
        let local = |entity: Entity| {
            let now = *world.get::<Transform>(entity)?;
            let own = world
                .get::<DrivenFields>(entity)
                .map_or(now, |it| it.without(Some(self.take), now));
            let role = bindings.entities.iter().position(|bound| *bound == Some(entity));
            Some(GlobalTransform::from(self.driven(role, Some(entity), own)))
        };
        lineage(world, entity).map_while(local).reduce(|below, above| above * below)
    }

    /// Where the last clip that has spawned `role` put it.
    fn spawn_pose(&self, role: RoleId) -> Option<Transform> {
        let clips = &self.timeline.clips;
        let own = clips
            .spawning
            .iter()
            .map(|&clip| &clips.all[clip])
            .filter(|it| it.target == Some(role));
        let order = |start: f32| (self.channels.history.leg_of(start), start);
        let clip = own.reduce(|a, b| {
            if order(b.start) > order(a.start) && order(b.start).0.is_some() { b } else { a }
        })?;
        let origin = self.channels.bindings.origin_of(&self.timeline.parts[clip.part]);
        Some(Transform::from_isometry(origin * clip.source.data.plan.spawning.as_ref()?.pose))
    }

    /// What the motion of the clip at `index` starts from. It takes over at `start`, on the leg at `leg`.
    fn inputs(self, index: usize, (leg, start): (usize, f32)) -> Option<MotionInputs> {
        let (clip, bindings, world) =
            (&self.timeline.clips.all[index], self.channels.bindings, self.world);
        let at = |t: f32| {
            let history = self.channels.history.back_to(leg, t);
            Staging { channels: Channels { history, ..self.channels }, ..self }
        };
        let (transform, target) =
            (at(start).transform_of(clip.target?)?, bindings.entities[clip.target?]);
        let figure = target.map_or_else(default, |target| Figure::of(world, target));
        let character = target.map(|target| Actor::of(world, target).character);
        let stance = character.as_ref().map_or_else(default, |it| it.stance);
        let scale =
            target.and_then(|it| world.get::<Transform>(it)).map_or(Vec3::ONE, |it| it.scale);
        let alone = MotionInputs::of(transform, stance, character.as_deref());
        let of_body = || (world.get_resource::<OriginHeights>()?.0)(world, target?);
        let named = |&role: &RoleId| {
            let first = bindings.first_space(Some(role)).map(|(_, first)| first);
            Some((at(clip.end).transform_of(role)?, first))
        };
        Some(MotionInputs {
            origin: bindings.origin_of(&self.timeline.parts[clip.part]),
            parent: target.map_or_else(default, |target| parent_transform(world, target)),
            facing: facing(scale, stance),
            origin_height: figure.origin_height.or_else(of_body),
            entities: clip.entities.iter().map(named).collect(),
            airborne_above: alone.airborne_above.filter(|_| Ground::is_guessed(world)),
            ..alone
        })
        .filter(|inputs| inputs.pose.translation.is_finite())
    }
}

fn basis(timeline: &Timeline, t: f32, route: &Route, bindings: &Bindings) -> Basis {
    let leg = route.until(t).current;
    let begun = timeline.clips.channels.motions.partition_point(|&(start, _)| leg.reaches(start));
    (begun, route.id, bindings.revision)
}

/// Those that the take moves. They stand elsewhere after a skip than in play, so they are not ground.
fn moved_entities(timeline: &Timeline, bindings: &Bindings) -> Vec<Entity> {
    let roles = timeline.clips.channels.of_transform.keys();
    roles.filter_map(|&role| bindings.entities[role]).collect()
}

/// Brings the motions of `take` to its moment.
pub(super) fn prepare(world: &mut World, take: Entity, ground: &mut Ground) -> Option<()> {
    let (timeline, t) = (world.get::<TakeTimeline>(take)?.clone(), world.get::<Moment>(take)?.time);
    let all = Some(&timeline.clips.channels.motions).filter(|all| !all.is_empty())?;
    let route = world.get::<Route>(take)?.clone();
    let mut motions = std::mem::take(&mut *world.get_mut::<Motions>(take)?);
    motions.made_for = Some(basis(&timeline, t, &route, world.get(take)?));
    motions.revision += 1;

    let moved = moved_entities(&timeline, world.get(take)?);
    let (mut earlier, history) = (std::mem::take(&mut motions.prepared), route.until(t));
    for (place, leg) in history.legs().enumerate() {
        for &(start, index) in all.iter().filter(|(start, _)| leg.begins(*start)) {
            let (clip, bindings, key) =
                (&timeline.clips.all[index], world.get::<Bindings>(take)?, (leg.id, index));
            let (role, plan) = (clip.target?, &clip.source.data.plan);
            let target = bindings.entities[role];
            // A newcomer in the role starts from where it stands.
            let stays = |old: &Prepared| {
                target.is_none_or(|_| old.target == target)
                    || timeline.roles.all[role].spawned_as.is_some() && old.target.is_some()
            };
            if let Some(old) = earlier.remove(&key).filter(|old| stays(old) && !old.is_provisional)
            {
                motions.prepared.insert(key, old);
                continue;
            }
            let saved =
                motions.saved.remove(&key).filter(|it| it.entities.len() == clip.entities.len());
            let is_provisional =
                saved.is_none() && target.is_some_and(|it| Actor::of(world, it).is_loading);
            let channels = Channels { history, bindings, motions: &motions };
            let staging = Staging { world, take, timeline: &timeline, channels };
            let Some(inputs) = saved.or_else(|| staging.inputs(index, (place, start))) else {
                continue;
            };
            let (names, duration) = (&plan.entities, clip.clock.duration);
            let ground = &mut |ray| ground.cast(world, ray, &moved);
            let mut setting = MotionSetting { ground, inputs: &inputs, names, target, duration };
            let motion = (plan.motion.as_ref()?.prepare)(&mut setting);
            motions.prepared.insert(key, Prepared { target, inputs, motion, is_provisional });
            motions.made_for = motions.made_for.filter(|_| !is_provisional);
        }
    }
    *world.get_mut::<Motions>(take)? = motions;
    Some(())
}

pub(super) fn prepare_all(
    world: &mut World,
    takes: &mut QueryState<(Entity, &TakeTimeline, &Moment, &Route, &Bindings, &Motions)>,
) {
    let due = takes.iter(world).filter(|(_, timeline, moment, route, bindings, motions)| {
        !timeline.clips.channels.motions.is_empty()
            && motions.made_for != Some(basis(timeline, moment.time, route, bindings))
    });
    let mut ground = Ground::default();
    for take in due.map(|(take, ..)| take).collect::<Vec<_>>() {
        prepare(world, take, &mut ground);
    }
}
