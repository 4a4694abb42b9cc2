//! A take whose moment a tool sets: the editor's preview, or an export. It leaves nothing behind.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Moment, PlayOptions, TakeTimeline, Withdrawn,
    claims::{self, FieldClaims},
    events::announce,
    lifecycle::Playing,
    names::{Bindings, NameIndex},
    reload::replace_timeline,
    stand_ins::{self, Earlier},
};
use crate::{
    base::{driven::Precedence, schedules::Awake},
    timeline::{PlacedMarker, Route, Timeline},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SteppedTake(pub Entity);

/// Gives back what a stepped take has borrowed, also if the game despawns it.
#[derive(Component)]
pub(super) struct Stepped;

impl SteppedTake {
    /// Of `options`, the cast and the origin count.
    pub fn spawn(world: &mut World, timeline: Arc<Timeline>, options: &PlayOptions) -> Self {
        world.resource_mut::<Awake>().wake();
        world.resource_mut::<NameIndex>().expire_search();
        let take = world.spawn(Stepped).id();
        stand_ins::call(world, take, &timeline, &options.casting(), Earlier::Leave);
        let mut bindings = Bindings::new(options.casting(), default());
        bindings.bind(world, &timeline);
        let precedence = Precedence { has_screen: true, rank: 0, serial: 0 };
        world.entity_mut(take).insert((Playing::new(timeline, bindings, default()), precedence));
        Self(take)
    }

    /// `None` if the game has despawned the take.
    pub fn timeline(self, world: &World) -> Option<&Arc<Timeline>> {
        world.get::<TakeTimeline>(self.0).map(|timeline| &timeline.0)
    }

    pub fn replace_timeline(self, world: &mut World, timeline: Arc<Timeline>) {
        replace_timeline(world, self.0, timeline);
    }

    pub fn step_to(self, world: &mut World, moment: Moment) {
        _ = world.get_mut::<Moment>(self.0).map(|mut now| *now = moment);
    }

    /// Says by which way the take has come to its moment.
    pub fn set_route(self, world: &mut World, route: Route) {
        _ = world.get_mut::<Route>(self.0).map(|mut now| now.set_if_neq(route));
    }

    /// The motions that `timeline` would have by the end of `history`, if it played in place of this take's. It moves nothing.
    #[cfg(feature = "editor")]
    pub fn rehearse(
        self,
        world: &mut World,
        timeline: &Arc<Timeline>,
        history: crate::timeline::History,
    ) -> crate::timeline::simulator::Motions {
        world.resource_mut::<NameIndex>().expire_search();
        let (mut bindings, mut ground) = (Bindings::default(), default());
        bindings.bind(world, timeline);
        let mut stage =
            super::stage::WorldStage::new(world, self.0, timeline, &bindings, &mut ground);
        let mut motions = crate::timeline::simulator::Motions::default();
        motions.prepare(timeline, history, &mut stage);
        motions
    }

    /// For each walk from `t` on that the playhead waits for: its clip's place, and the seconds of that wait.
    pub fn overruns(self, world: &World, t: f32) -> Vec<(usize, f32)> {
        super::playhead::motion_overruns(world, self.0, t).collect()
    }

    /// Starts on the navigation mesh round `walker`, who may soon be given a walk.
    #[cfg(feature = "editor")]
    pub fn expect_walk(self, world: &mut World, walker: Entity) {
        super::rehearsal::expect_walk(world, self.0, walker);
    }

    /// Tells the game of a marker, as playing would.
    pub fn report(self, world: &mut World, marker: &PlacedMarker) {
        announce(world, marker.event(self.0, false));
    }

    pub fn end(self, world: &mut World) {
        _ = world.try_despawn(self.0);
        world.flush();
    }
}

pub(super) fn give_back(
    remove: On<Remove, Stepped>,
    mut takes: Query<&mut FieldClaims>,
    mut commands: Commands,
) {
    let take = remove.entity;
    let claims =
        takes.get_mut(take).map(|mut claims| std::mem::take(&mut *claims)).unwrap_or_default();
    commands.queue(move |world: &mut World| {
        claims::release(world, take, claims, false);
        world.trigger(Withdrawn(take));
    });
}
