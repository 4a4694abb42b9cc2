//! Claiming the fields that a take's clips drive, as a pure function of its playhead.
//!
//! A frame visits only the channels that are changing, or that the playhead has just passed.

use bevy::{
    ecs::{entity::Entities, entity_disabling::Disabled, query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Moment, TakeTimeline,
    motions::{Channels, Motions},
    names::Bindings,
};
use crate::{
    base::{
        driven::{self, Claim, DrivenFields, FrameClaims, Precedence},
        warnings::Warnings,
    },
    timeline::{Channel, Route, cannot_animate},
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

#[derive(Clone, Copy, PartialEq)]
struct Basis {
    time: f32,
    /// How many of the channels' edges have come.
    edge: usize,
    /// The revisions of the bindings and the motions with the route's id, and the take's precedence.
    standing: ([u32; 3], Precedence),
}

impl FieldClaims {
    pub fn renew_all(&mut self) {
        self.made_for = None;
    }
}

/// Gives back all that `take` has borrowed. With `keeps`, the values that it keeps become the game's.
pub(super) fn release(world: &mut World, take: Entity, claims: FieldClaims, keeps: bool) {
    let mut entities: Vec<_> = claims.entities.into_iter().flatten().collect();
    entities.extend(world.resource_mut::<FrameClaims>().end(take));
    entities.sort_unstable();
    entities.dedup();
    entities.into_iter().for_each(|entity| driven::release(world, entity, take, keeps));
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Claimant {
    take: Entity,
    timeline: &'static TakeTimeline,
    moment: &'static Moment,
    precedence: &'static Precedence,
    bindings: &'static Bindings,
    motions: &'static Motions,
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
    #[inline]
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
        let of_take = Channels { history: route.until(time), bindings, motions };
        let mut visit = |index: usize| {
            let claim = (take, index as u32);
            self.visit(claim, &channels.all[index], &mut entities[index], now, of_take)
        };
        let before = made_for.replace(now).filter(|before| before.standing == standing);
        if before.is_none_or(|before| before.edge != now.edge) {
            moving.clear();
            moving.extend(channels.moving.at(time));
            moving.sort_unstable();
            moving.dedup();
        }
        let Some(before) = before else { return (0..channels.all.len()).for_each(visit) };
        let passed = &channels.edge_channels[before.edge.min(now.edge)..before.edge.max(now.edge)];
        if passed.len() > channels.all.len() {
            return (0..channels.all.len()).for_each(visit);
        }
        passed.iter().for_each(|&index| visit(index));
        moving.iter().for_each(|&index| visit(index));
    }

    /// Brings one channel's claim, which is on `claimed`, to the time of `now`.
    #[inline]
    fn visit(
        &mut self,
        id: (Entity, u32),
        channel: &Channel,
        claimed: &mut Option<Entity>,
        now: Basis,
        of_take: Channels,
    ) {
        let target = channel.role.map_or(*claimed, |role| of_take.bindings.entities[role]);
        let mixed = of_take.mixed(channel, target, |target| !self.children.contains(target));
        if let Some(old) = claimed.take_if(|old| mixed.is_none() || Some(*old) != target)
            && let Ok(mut driven) = self.driven.get_mut(old)
        {
            driven.withdraw(&channel.field, id);
        }
        let Some(mixed) = mixed else { return };
        let (value, weight, since, after) = (mixed.value, mixed.weight, mixed.since, mixed.after);
        let claim = Claim { id, precedence: now.standing.1, since, value, weight, after };
        let driven = claimed.and_then(|entity| self.driven.get_mut(entity).ok());
        if !driven.is_some_and(|mut driven| driven.update(&channel.field, claim))
            && (channel.role.is_none()
                || target.is_some_and(|target| self.entities.contains_spawned(target)))
        {
            let target = target.filter(|_| channel.role.is_some());
            self.commands.queue(move |world: &mut World| _ = add_claim(world, target, claim));
        }
    }
}

/// Lays a new claim on `target`, or with `None` on its resource. Warns if the field cannot take it.
fn add_claim(world: &mut World, target: Option<Entity>, claim: Claim) -> Option<()> {
    let (take, index) = (claim.id.0, claim.id.1 as usize);
    let timeline = world.get::<TakeTimeline>(take)?.0.clone();
    let channel = timeline.clips.channels.all.get(index)?;
    let field = &channel.field;
    let entity = target.or_else(|| world.resource_entities().get(field.component));
    let fault = match entity.and_then(|entity| world.get_entity(entity).ok()) {
        Some(entity) => field.fault(entity, channel.samples()),
        None => Some("there is no such resource, and the track has no target".into()),
    };
    if let Some(cause) = fault {
        let name = channel.role.map(|role| timeline.roles.all[role].name.as_str());
        world.resource_mut::<Warnings>().say(cannot_animate(&field.path, name, &cause));
    }
    // A component that is missing may still come.
    *world.get_mut::<FieldClaims>(take)?.entities.get_mut(index)? = entity;
    driven::claim(&mut world.get_entity_mut(entity?).ok()?, field, claim);
    Some(())
}

pub(super) fn update_all(mut takes: Query<Claimant>, mut claimer: Claimer) {
    takes.iter_mut().for_each(|claimant| claimer.update(claimant));
}

pub(super) fn update_one(In(take): In<Entity>, mut takes: Query<Claimant>, mut claimer: Claimer) {
    _ = takes.get_mut(take).map(|claimant| claimer.update(claimant));
}
