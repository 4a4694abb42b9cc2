//! Claiming the fields that a take's clips drive, as a pure function of its playhead.
//!
//! A frame visits only the channels that are changing, or that the playhead has just passed.

use std::sync::Arc;

use bevy::{
    ecs::{entity::Entities, entity_disabling::Disabled, query::QueryData, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};

use super::{ActorPlaced, Moment, TakeMotions, TakeTimeline, names::Bindings};
use crate::{
    base::{
        driven::{self, Claim, DrivenFields, Field, FrameClaims, Precedence},
        warnings::Warnings,
    },
    timeline::{Channel, History, Mixed, Route, Timeline},
};

/// The fields that a take has borrowed.
#[derive(Component, Default)]
pub(super) struct FieldClaims {
    /// For each channel, the entity that its claim is on.
    pub entities: Vec<Option<Entity>>,
    /// What the claims were last brought to. With `None`, all of them are due.
    made_for: Option<Basis>,
    /// The channels that are changing then.
    moving: Vec<usize>,
}

impl FieldClaims {
    /// Takes out the claims on the entities that are `wanted`, to release them.
    pub fn split_off(&mut self, wanted: impl Fn(Entity) -> bool) -> Vec<Entity> {
        self.entities.iter_mut().filter_map(|it| it.take_if(|it| wanted(*it))).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Basis {
    time: f32,
    /// How many of the channels' edges have come.
    edge: usize,
    /// The revisions of the bindings and the motions with the route's id, and the take's precedence.
    standing: ([u32; 3], Precedence),
}

/// A take has let go of an entity that another is still moving.
#[derive(Event)]
pub(crate) struct GivenBack {
    pub entity: Entity,
    /// Where the take that has ended had it.
    pub left_at: Transform,
}

/// Gives back all that `take` has borrowed. With `keeps`, the values that it keeps become the game's.
pub(super) fn release(world: &mut World, take: Entity, claims: FieldClaims, keeps: bool) {
    let mut entities: Vec<_> = claims.entities.into_iter().flatten().collect();
    entities.extend(world.resource_mut::<FrameClaims>().end(take));
    release_entities(world, take, entities, keeps);
}

/// As [`release`], for some of what it has borrowed.
pub(super) fn release_entities(
    world: &mut World,
    take: Entity,
    mut entities: Vec<Entity>,
    keeps: bool,
) {
    entities.sort_unstable();
    entities.dedup();
    let mut placed = Vec::new();
    for entity in entities {
        let fields = world.get::<DrivenFields>(entity).zip(world.get::<Transform>(entity));
        let kept = fields.filter(|_| keeps).and_then(|(it, now)| it.kept_by(take, *now));
        placed.extend(kept.map(|transform| (entity, transform)));
        let is_shared = |it: &&DrivenFields| keeps && it.movers().any(|mover| mover != take);
        let shared = world.get::<DrivenFields>(entity).filter(is_shared);
        let left_at = shared.zip(world.get::<Transform>(entity)).map(|(it, now)| it.claimed(*now));
        driven::release(world, entity, take, keeps);
        left_at.into_iter().for_each(|left_at| world.trigger(GivenBack { entity, left_at }));
    }
    world.flush();
    placed
        .into_iter()
        .for_each(|(actor, transform)| ActorPlaced::announce(world, actor, take, transform));
}

/// Brings the claims of a take that has finished to its last moment, and releases them. With `renews`, all are made anew.
pub(super) fn release_at_last_moment(world: &mut World, take: Entity, renews: bool) {
    let Some(mut claims) = world.get_mut::<FieldClaims>(take) else { return };
    claims.made_for.take_if(|_| renews);
    // A claim that the last moment withdraws must be written out now as well.
    let claimed_before = claims.entities.clone();
    _ = world.run_system_cached_with(update_one, take);
    if let Some(mut claims) =
        world.get_mut::<FieldClaims>(take).map(|mut it| std::mem::take(&mut *it))
    {
        claims.entities.extend(claimed_before);
        release(world, take, claims, true);
    }
}

fn cannot_animate(timeline: &Timeline, channel: &Channel, cause: &str) -> String {
    let owner = channel
        .role
        .map_or("a resource".into(), |role| format!("{:?}", timeline.roles.all[role].name));
    format!("{} of {owner} cannot be animated: {cause}", channel.path)
}

/// Finds the way to each field that `timeline` drives. One that leads nowhere is warned of, and left alone.
pub(super) fn find_fields(world: &mut World, timeline: &Timeline) {
    let mut fields = HashMap::new();
    for channel in timeline.clips.channels.all.iter().filter(|it| it.field.get().is_none()) {
        match fields
            .entry(&channel.path)
            .or_insert_with(|| Field::find(world, &channel.path).map(Arc::new))
        {
            Ok(field) => _ = channel.field.set(field.clone()),
            Err(cause) => {
                world.resource_mut::<Warnings>().say(cannot_animate(timeline, channel, cause))
            }
        }
    }
}

/// One take at one moment.
#[derive(Clone, Copy)]
struct Setting<'a> {
    take: Entity,
    precedence: Precedence,
    history: History<'a>,
    channels: &'a [Channel],
    bindings: &'a Bindings,
    motions: &'a TakeMotions,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Claimant {
    take: Entity,
    timeline: &'static TakeTimeline,
    moment: &'static Moment,
    precedence: &'static Precedence,
    bindings: &'static Bindings,
    motions: &'static TakeMotions,
    route: &'static Route,
    claims: &'static mut FieldClaims,
}

#[derive(SystemParam)]
pub(super) struct Claimer<'w, 's> {
    commands: Commands<'w, 's>,
    driven: Query<'w, 's, &'static mut DrivenFields, Allow<Disabled>>,
    children: Query<'w, 's, (), (With<ChildOf>, Allow<Disabled>)>,
    entities: &'w Entities,
}

impl Claimer<'_, '_> {
    #[inline(always)]
    fn update(&mut self, claimant: ClaimantItem) {
        let ClaimantItem {
            take,
            timeline,
            moment,
            precedence,
            bindings,
            motions,
            route,
            mut claims,
        } = claimant;
        let channels = &timeline.clips.channels;
        let (time, standing) =
            (moment.time, ([bindings.revision, motions.revision, route.id], *precedence));
        let now = Basis { time, edge: channels.edges.reached(time), standing };
        if claims.made_for == Some(now) {
            return;
        }
        let FieldClaims { entities, made_for, moving } = &mut *claims;
        entities.resize(channels.all.len(), None);
        let setting = Setting {
            take,
            precedence: *precedence,
            history: route.until(time),
            channels: &channels.all,
            bindings,
            motions,
        };

        let before = made_for.replace(now).filter(|before| before.standing == standing);
        if before.is_none_or(|before| before.edge != now.edge) {
            moving.clear();
            moving.extend(channels.moving.at(time));
            moving.sort_unstable();
            moving.dedup();
        }
        let passed = before
            .map(|before| {
                &channels.edge_channels[before.edge.min(now.edge)..before.edge.max(now.edge)]
            })
            .filter(|passed| passed.len() <= channels.all.len());
        match passed {
            None => return self.visit_each(setting, 0..channels.all.len(), entities),
            Some([]) => {}
            Some(passed) => self.visit_each(setting, passed.iter().copied(), entities),
        }
        for &index in &*moving {
            self.visit(&setting, index, &mut entities[index]);
        }
    }

    /// Kept out of the loop that a steady frame runs.
    #[inline(never)]
    fn visit_each(
        &mut self,
        setting: Setting,
        channels: impl Iterator<Item = usize>,
        claimed: &mut [Option<Entity>],
    ) {
        channels.for_each(|index| self.visit(&setting, index, &mut claimed[index]));
    }

    /// Brings the claim of the channel at `index`, which is on `claimed`, to the take's moment.
    #[inline(always)]
    fn visit(&mut self, setting: &Setting, index: usize, claimed: &mut Option<Entity>) {
        let Setting { take, precedence, history, channels, bindings, motions } = *setting;
        let channel = &channels[index];
        let (Some(field), id) = (channel.field.get(), (take, index as u32)) else { return };
        let target = channel.role.map_or(*claimed, |role| bindings.entities[role]);
        let mixed = channel.value(history, motions, |role| {
            let (origin, space) = bindings.first_space(role)?;
            // A child's pose is already relative to something, and the origin cannot be relative to itself.
            target
                .is_none_or(|it| Some(it) != origin && !self.children.contains(it))
                .then_some(space)
        });
        if let Some(old) = claimed.take_if(|old| mixed.is_none() || Some(*old) != target) {
            _ = self.driven.get_mut(old).map(|mut driven| driven.withdraw(field, id));
        }
        let Some(Mixed { value, weight, since, after, .. }) = mixed else { return };
        let claim = Claim { id, precedence, since, value, weight, after };
        let driven = claimed.and_then(|entity| self.driven.get_mut(entity).ok());
        if !driven.is_some_and(|mut driven| driven.update(field, claim))
            && (channel.role.is_none()
                || target.is_some_and(|target| self.entities.contains_spawned(target)))
        {
            let target = target.filter(|_| channel.role.is_some());
            self.commands.queue(move |world: &mut World| add_claim(world, target, claim));
        }
    }
}

/// Lays a new claim on `target`, or with `None` on its resource. Warns if the field cannot take it.
fn add_claim(world: &mut World, target: Option<Entity>, claim: Claim) {
    let (take, index) = (claim.id.0, claim.id.1 as usize);
    // What the game does at an earlier claim may have ended the take.
    let Some(timeline) = world.get::<TakeTimeline>(take).cloned() else { return };
    let channel = timeline.clips.channels.all.get(index);
    let Some((channel, field)) = channel.and_then(|it| Some((it, it.field.get()?))) else { return };
    let entity = target.or_else(|| world.resource_entities().get(field.component));
    let fault = match entity.and_then(|entity| world.get_entity(entity).ok()) {
        Some(entity) => field.fault(entity, channel.samples()),
        None => Some("there is no such resource, and the track has no target".into()),
    };
    if let Some(cause) = fault {
        world.resource_mut::<Warnings>().say(cannot_animate(&timeline, channel, &cause));
    }
    // A component that is missing may still come.
    let claims = world.get_mut::<FieldClaims>(take);
    let Some(claimed) = claims.and_then(|it| it.into_inner().entities.get_mut(index)) else {
        return;
    };
    *claimed = entity;
    if let Some(mut entity) = entity.and_then(|entity| world.get_entity_mut(entity).ok()) {
        driven::claim(&mut entity, field, claim);
    }
}

pub(super) fn update_all(mut takes: Query<Claimant>, mut claimer: Claimer) {
    takes.iter_mut().for_each(|claimant| claimer.update(claimant));
}

fn update_one(In(take): In<Entity>, mut takes: Query<Claimant>, mut claimer: Claimer) {
    _ = takes.get_mut(take).map(|claimant| claimer.update(claimant));
}
