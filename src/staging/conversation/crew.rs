//! Between a conversation and its planner: reading the level within the frame's budget, and putting each plan into the score.

use std::{sync::Arc, time::Duration};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
    time::TimeUpdateStrategy,
};

use super::{
    commands::Beat,
    conductor::PAUSE,
    flat,
    planner::{
        Brief, Camera, Filmed, Focus, Need, Part, Plan, Setup, Step, Verdict, is_out_of_reach,
    },
    talk::Talk,
};
use crate::{
    actors::Postures,
    base::{hierarchy::is_visible, lend::Lendable},
    camera::CameraHandoff,
    character::LastingPose,
    playback::{Grounds, Improvised, ShotChange},
    sequence::{Blend, Shot, eval::CameraPose},
    set::{Nearby, Reading, ground::Ground, navigation::finder::PathFinder},
    staging::cinematography::ScreenAspects,
    timeline::{Timeline, simulator::Motions},
};

/// How much of a frame goes to reading the level. An unoptimised game would take seconds at that rate.
const BUDGET: Duration = Duration::from_micros(if cfg!(debug_assertions) { 8000 } else { 900 });
/// Seconds that lines wait for people to get their marks.
const PATIENCE: f64 = 1.0;
/// Seconds between two looks at whether the shot is still clear.
const WATCH: f64 = 0.2;
/// Seconds that a shot lasts at least, unless it is spoilt.
const BRIEFEST_SHOT: f64 = 1.0;

struct Order {
    need: Need,
    focus: Focus<Entity>,
    /// Seconds on the conversation's clock at which it takes effect, if it is ready.
    due: f64,
    /// With the entities that its places stand for.
    task: Option<(Task<Plan>, Vec<Entity>)>,
}

#[derive(Default)]
pub(super) struct Crew {
    nearby: Nearby,
    /// What the last plan went by.
    reading: Option<Arc<Reading>>,
    order: Option<Order>,
    /// The shot on screen and when it began, unless that is the gameplay camera's.
    shot: Option<(Setup<Entity>, f64)>,
    /// Whom the last order was about, and the one before.
    focus: Option<Focus<Entity>>,
    earlier: Option<Focus<Entity>>,
    /// Whether the last line was an interjection that got no cut.
    has_passed_over: bool,
    /// Whether a cutscene's picture is on screen, which is cut from and not blended from.
    has_picture: bool,
    next_watch: f64,
    has_begun: bool,
    /// Seconds on the take's clock from which the camera is done blending.
    pub still_from: f32,
}

impl Crew {
    /// Asks for a plan in the place of any that is on its way.
    pub fn order(&mut self, need: Need, focus: Focus<Entity>, due: f64) {
        // Marks that are late are still needed.
        let need = if self.order.as_ref().is_some_and(|it| it.need == Need::Marks) {
            Need::Marks
        } else {
            need
        };
        let soonest =
            self.shot.as_ref().filter(|_| need.may_wait()).map_or(due, |it| it.1 + BRIEFEST_SHOT);
        if need != Need::Watch {
            self.earlier = self.focus.replace(focus);
        }
        self.order = Some(Order { need, focus, due: due.max(soonest), task: None });
    }

    pub fn is_gathering(&self, clock: f64) -> bool {
        self.order.as_ref().is_some_and(|it| it.need == Need::Marks && clock < it.due + PATIENCE)
    }
}

/// Begins on what is on screen: a cutscene's last `picture`, or else the gameplay camera.
pub(super) fn hold_picture(talk: &mut Talk, picture: Option<CameraPose>) {
    talk.crew.has_picture = picture.is_some();
    talk.score.cut(0.0, picture.map_or(Shot::held(0.0, 0.0), |it| flat::still(&it.snapshot())));
}

/// Orders marks for everybody, if anybody has come or gone. `next` is the beat that they are for.
pub(super) fn gather(talk: &mut Talk, next: Option<&Beat>) {
    if let Some(focus) =
        std::mem::take(&mut talk.is_scattered).then(|| talk.focus_of(next)).flatten()
    {
        talk.attend(Some(focus));
        talk.crew.order(Need::Marks, focus, talk.clock);
    }
}

/// One frame's work. It gives the walks that have just been worked out.
pub(super) fn work(
    world: &mut World,
    entity: Entity,
    talk: &mut Talk,
) -> Option<(Timeline, Motions)> {
    let now = talk.now;
    talk.members.iter_mut().for_each(|it| _ = it.arrival.take_if(|it| it.0 <= now));
    keep_watch(talk);
    let mut order = talk.crew.order.take()?;
    let is_due = talk.clock + 1e-6 >= order.due;
    // A clock that is set by hand outruns the other thread, and a test or an export must see the same film.
    let is_stepped =
        world.get_resource().is_some_and(|it| !matches!(it, TimeUpdateStrategy::Automatic));
    let must_finish = is_due && is_stepped;
    // The frame in which the take starts has enough to do.
    let has_time = std::mem::replace(&mut talk.crew.has_begun, true) || must_finish;
    if order.task.is_none() && has_time {
        match brief(world, talk, &order, must_finish) {
            Briefing::Ready(brief) => {
                let pool = AsyncComputeTaskPool::get_or_init(TaskPool::new);
                let cast = talk.members.iter().map(|it| it.entity).collect();
                order.task = Some((pool.spawn(async move { brief.plan() }), cast));
            }
            Briefing::Unfinished => {}
            Briefing::Needless => {
                flat::pan(world, talk, order.need, order.focus);
                return None;
            }
        }
    }
    let plan = order.task.as_mut().filter(|_| is_due).and_then(|(task, _)| match must_finish {
        #[cfg(not(target_arch = "wasm32"))]
        true => Some(bevy::tasks::block_on(task)),
        _ => check_ready(task),
    });
    let Some((plan, (_, cast))) = plan.and_then(|plan| Some((plan, order.task.take()?))) else {
        talk.crew.order = Some(order);
        return None;
    };
    flat::pan(world, talk, order.need, order.focus);
    _ = world.get_mut::<Improvised>(entity).map(|mut it| it.home_from = plan.home_from);
    if let Some(reading) = talk.crew.reading.clone().filter(|_| !plan.steps.is_empty()) {
        world.resource_mut::<Grounds>().lend(entity, &cast, reading);
    }
    // A game that finds ways or the ground itself is asked as the walk begins.
    let is_final = Ground::is_guessed(world) && !world.contains_resource::<PathFinder>();
    follow(talk, plan, &cast, order.need).filter(|_| is_final)
}

/// Orders a reaction when its time has come, and now and then a look at the shot.
fn keep_watch(talk: &mut Talk) {
    let (now, clock) = (talk.now, talk.clock);
    let Some(focus) = talk.crew.focus.filter(|_| talk.has_camera && !talk.is_closing) else {
        return;
    };
    let is_free = talk.crew.order.as_ref().is_none_or(|it| it.need == Need::Watch);
    if is_free
        && talk.turn.as_mut().and_then(|it| it.reaction.take_if(|at| *at - PAUSE <= now)).is_some()
    {
        talk.crew.order(Need::Reaction, focus, clock + f64::from(PAUSE));
    } else if talk.crew.order.is_none()
        && clock >= talk.crew.next_watch
        && now >= talk.crew.still_from.max(talk.all_arrived())
        && !talk.is_gesturing()
    {
        talk.crew.next_watch = clock + WATCH;
        talk.crew.order(Need::Watch, focus, clock);
    }
}

enum Briefing {
    Ready(Box<Brief>),
    Unfinished,
    Needless,
}

fn brief(world: &World, talk: &mut Talk, order: &Order, must_finish: bool) -> Briefing {
    let (crew, members) = (&mut talk.crew, &talk.members);
    let place = |entity: Entity| members.iter().position(|it| it.entity == entity);
    let handoff = world.resource::<Lendable<CameraHandoff>>();
    let home = handoff.home().filter(|_| talk.has_camera).map(|it| it.snapshot());
    let films = talk.has_camera && !talk.is_flat && home.is_none_or(|it| !it.is_orthographic());
    let is_for_camera = matches!(order.need, Need::Watch | Need::Reaction | Need::WayHome);
    let Some(focus) = order.focus.map(place).filter(|_| !talk.is_flat && (films || !is_for_camera))
    else {
        return Briefing::Needless;
    };
    let cast: Vec<_> = members.iter().map(|it| it.entity).collect();
    let mut read = |has_level| {
        crew.nearby.read(world, &cast, has_level, Some(BUDGET).filter(|_| !must_finish))
    };
    let reading = read(films).and_then(|it| {
        match !films && order.need == Need::Marks && is_out_of_reach(&it.people) {
            true => read(true),
            false => Ok(it),
        }
    });
    let Ok(mut reading) = reading else { return Briefing::Unfinished };
    for (person, member) in reading.people.iter_mut().zip(members) {
        (person.name, person.local) =
            (member.role.clone(), member.arrival.map_or(person.local, |it| it.1));
    }
    if order.need == Need::Watch
        && crew.reading.as_ref().is_some_and(|it| !reading.differs_from(it))
    {
        return Briefing::Needless;
    }
    crew.reading = Some(reading.clone().into());
    let has_body =
        |place: usize| reading.people[place].bounds.is_some() && is_visible(world, cast[place]);
    let part = |place: usize| {
        let is_left_posed =
            world.get::<LastingPose>(cast[place]).is_some_and(|it| it.weight() == 1.0);
        let is_seated = is_left_posed || world.resource::<Postures>().seated(cast[place]) > 0.0;
        let is_flat = reading.people[place].character.as_ref().is_some_and(|it| it.is_flat);
        Part {
            stays: is_seated
                || is_flat
                || reading.people[place].left_pose.is_some()
                || members[place].arrival.is_some(),
            // A first-person player has no body. Where nobody has, the game draws them in a way of its own.
            is_seen: has_body(place) || !(0..cast.len()).any(has_body),
        }
    };
    let filmed = |(setup, since): &(Setup<Entity>, f64)| Filmed {
        setup: setup.clone().recast(place),
        age: (order.due.max(talk.clock) - since) as f32,
    };
    let camera = films.then(|| Camera {
        aspect: aspect(world, handoff),
        filmed: crew.shot.as_ref().map(filmed),
        earlier: crew.earlier.and_then(|it| it.map(place)),
        home: home.map(|it| it.position),
        blends_in: !crew.has_picture,
        has_passed_over: crew.has_passed_over,
    });
    let parts = (0..cast.len()).map(part).collect();
    Briefing::Ready(Brief { reading, parts, need: order.need, focus, camera }.into())
}

/// That of the narrowest screen, or of this one if it is narrower.
fn aspect(world: &World, handoff: &CameraHandoff) -> f32 {
    let size = handoff
        .filming()
        .and_then(|it| world.get::<bevy::camera::Camera>(it)?.logical_viewport_size());
    let own = size.map(|it| it.x / it.y).filter(|it| it.is_normal());
    own.unwrap_or(f32::MAX).min(ScreenAspects::narrowest(world)).clamp(0.3, 4.0)
}

/// Writes `plan`, whose places stand for `cast`.
fn follow(talk: &mut Talk, plan: Plan, cast: &[Entity], need: Need) -> Option<(Timeline, Motions)> {
    let (now, mut is_whole) = (talk.now, true);
    for Step { who, walk, secs, arrival } in plan.steps {
        match talk.members.iter_mut().find(|it| it.entity == cast[who]) {
            Some(member) => {
                talk.score.motion(&member.role, now, secs, walk);
                member.arrival = Some((now + secs, arrival));
            }
            None => is_whole = false,
        }
    }
    if let Need::Subject { is_brief, .. } = need {
        talk.crew.has_passed_over =
            is_brief && !talk.crew.has_passed_over && matches!(plan.verdict, Verdict::Keep);
    }
    match plan.verdict {
        Verdict::Keep => {}
        Verdict::Cut(setup) => {
            show(talk, setup.shot.clone());
            talk.crew.shot = Some((setup.recast(|it| cast.get(it).copied()), talk.clock));
        }
        Verdict::Gameplay => {
            show(talk, Shot::held(0.0, 0.0));
            talk.crew.shot = None;
        }
    }
    talk.keep_going_until(talk.all_arrived().max(talk.crew.still_from));
    plan.motions.filter(|_| is_whole)
}

/// Goes to `shot` now.
pub(super) fn show(talk: &mut Talk, shot: Shot) {
    let blend = shot.blend_in.filter(Blend::lasts);
    talk.shot_change = Some(if blend.is_some() { ShotChange::Blend } else { ShotChange::Cut });
    (talk.crew.still_from, talk.crew.has_picture) =
        (talk.now + blend.map_or(0.0, |it| it.secs), false);
    talk.score.cut(talk.now, shot);
    talk.keep_going_until(talk.crew.still_from);
}
