//! Working a take's motions out ahead of it, so that the navigation mesh that they need is made on another thread.
//!
//! Nothing that a rehearsal finds is played. A walk that comes before its tiles are ready makes them itself.

use std::{mem, sync::Arc, time::Duration};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};

use super::{
    Grounds, Moment, TakeTimeline,
    names::{Bindings, Casting},
    stage::WorldStage,
};
use crate::{
    set::{
        ground::Ground,
        navigation::{Preparation, finder::PathFinder},
    },
    timeline::{Route, Stop, Timeline, simulator::Motions},
};

/// Seconds of a timeline that are rehearsed before it starts, and ahead of its playhead.
const OPENING: f32 = 1.0;
const HORIZON: f32 = 20.0;

/// The longest that a take's start waits.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Component, Default)]
pub(super) struct Rehearsal {
    motions: Motions,
    /// How many of the timeline's motions it has come to.
    reached: usize,
    /// The tiles of the opening while they are made, and since when by the real clock.
    awaited: Option<(Task<()>, Duration)>,
}

/// How many motions have begun by `t`.
fn begun_by(timeline: &Timeline, t: f32) -> usize {
    timeline.clips.channels.motions.partition_point(|it| it.0 <= t)
}

impl Rehearsal {
    /// For a timeline that was edited. It is rehearsed again only if it `has_other_clips`, and so not for each frame of a drag.
    pub fn forget_motions(&mut self, has_other_clips: bool) {
        self.motions = default();
        if has_other_clips {
            self.reached = 0;
        }
    }

    /// Goes on to `t` seconds, and starts on the tiles that are lacking.
    fn run(
        &mut self,
        world: &mut World,
        take: Entity,
        bindings: &Bindings,
        route: &Route,
        t: f32,
    ) -> Option<Task<()>> {
        let timeline = bindings.timeline()?;
        let (clips, from) =
            (&timeline.clips, mem::replace(&mut self.reached, begun_by(timeline, t)));
        let new = clips.channels.motions.get(from..self.reached)?;
        new.iter().find(|&&(_, clip)| clips.all[clip].plan().travels())?;
        let (mut ground, mut put_off) =
            (mem::take(&mut world.resource_mut::<Grounds>().current), Vec::new());
        if !world.contains_resource::<PathFinder>() && ground.has_solids(world) {
            let mut stage = WorldStage::new(world, take, timeline, bindings, &mut ground);
            stage.put_off = Some(&mut put_off);
            self.motions.prepare(timeline, route.until(t), &mut stage);
        }
        world.resource_mut::<Grounds>().current = ground;
        in_background(put_off)
    }
}

fn in_background(work: Vec<Preparation>) -> Option<Task<()>> {
    let pool = || AsyncComputeTaskPool::get_or_init(TaskPool::new);
    (!work.is_empty()).then(|| pool().spawn(async { work.into_iter().for_each(Preparation::run) }))
}

/// Starts on the tiles round `walker`, as `take` would need them.
#[cfg(feature = "editor")]
pub(super) fn expect_walk(world: &mut World, take: Entity, walker: Entity) {
    use crate::{base::hierarchy::world_transform, timeline::simulator::Stage};

    let work = Bindings::of(world, take, |world, bindings| {
        let place = world_transform(world, walker)?;
        let timeline = bindings.timeline().filter(|_| !world.contains_resource::<PathFinder>())?;
        let mut ground = Ground::default();
        let mut stage = WorldStage::new(world, take, timeline, bindings, &mut ground);
        let size = stage.walker_size(walker, place);
        stage.navigator(Some(walker)).preparation_round(size, place.translation())
    });
    in_background(work.flatten().into_iter().collect()).into_iter().for_each(Task::detach);
}

/// Whether a take that is about to start at `start` seconds has the tiles of its first walks, or has waited long enough.
pub(super) fn is_ready(
    world: &mut World,
    take: Entity,
    timeline: &Arc<Timeline>,
    casting: impl FnOnce(&World) -> Casting,
    start: f32,
) -> bool {
    let now = world.get_resource::<Time<Real>>().map_or_else(default, Time::elapsed);
    if world.get::<Rehearsal>(take).is_none() && begun_by(timeline, start + OPENING) > 0 {
        let (mut rehearsal, mut bindings) =
            (Rehearsal::default(), Bindings::new(casting(world), default()));
        if world.resource_scope(|world, mut it: Mut<Grounds>| it.current.has_solids(world)) {
            bindings.bind(world, timeline);
            let task = rehearsal.run(world, take, &bindings, &default(), start + OPENING);
            rehearsal.awaited = task.map(|task| (task, now));
        }
        _ = world.get_entity_mut(take).map(|mut it| _ = it.insert(rehearsal));
    }
    let Some(mut rehearsal) = world.get_mut::<Rehearsal>(take) else { return true };
    let is_over = |(task, since): &mut (Task<()>, Duration)| {
        check_ready(task).is_some() || now.saturating_sub(*since) >= PATIENCE
    };
    rehearsal.awaited.take_if(is_over).into_iter().for_each(|(task, _)| task.detach());
    rehearsal.awaited.is_none()
}

pub(super) fn look_ahead(
    world: &mut World,
    takes: &mut QueryState<
        (Entity, &TakeTimeline, &Moment, &Route, Option<&Rehearsal>),
        Without<super::Improvised>,
    >,
) {
    let due = takes.iter(world).filter(|(_, timeline, moment, _, rehearsal)| {
        let (all, reached) =
            (&timeline.clips.channels.motions, rehearsal.map_or(0, |it| it.reached));
        all.get(reached).is_some_and(|next| next.0 <= moment.time + HORIZON)
    });
    let due: Vec<_> = due
        .map(|(take, _, moment, route, _)| (take, moment.time + HORIZON, route.clone()))
        .collect();
    for (take, t, route) in due {
        let mut rehearsal =
            world.get_mut::<Rehearsal>(take).map(|mut it| mem::take(&mut *it)).unwrap_or_default();
        let task = Bindings::of(world, take, |world, it| rehearsal.run(world, take, it, &route, t));
        task.flatten().into_iter().for_each(Task::detach);
        _ = world.get_entity_mut(take).map(|mut it| _ = it.insert(rehearsal));
    }
}

/// Says how long each stop of a timeline holds, for an export that is planned before its take exists.
#[cfg_attr(not(feature = "export"), allow(dead_code))]
pub(crate) struct Holds<'a> {
    world: &'a mut World,
    timeline: Arc<Timeline>,
    bindings: Bindings,
    motions: Motions,
    ground: Ground,
}

#[cfg_attr(not(feature = "export"), allow(dead_code))]
impl<'a> Holds<'a> {
    pub fn new(
        world: &'a mut World,
        timeline: &Arc<Timeline>,
        options: &super::PlayOptions,
    ) -> Self {
        let mut bindings = Bindings::new(options.casting(), default());
        if timeline.stops.iter().any(|stop| stop.awaits_motion) {
            world.resource_mut::<super::names::NameIndex>().expire_search();
            bindings.bind(world, timeline);
        }
        Self { world, timeline: timeline.clone(), bindings, motions: default(), ground: default() }
    }

    /// Seconds that the clip of `stop` needs beyond its own length, if it is come to by `route`.
    pub fn overrun(&mut self, stop: &Stop, route: &Route) -> f32 {
        let Self { world, timeline, bindings, motions, ground } = self;
        if !stop.awaits_motion {
            return timeline.overrun(stop, world);
        }
        let mut stage = WorldStage::new(world, Entity::PLACEHOLDER, timeline, bindings, ground);
        motions.prepare(timeline, route.until(stop.at), &mut stage);
        motions.overrun(stop.clip, route.until(stop.at)).unwrap_or(0.0)
    }
}
