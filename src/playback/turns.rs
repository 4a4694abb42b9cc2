//! The one loop that obeys commands, and starts and chains takes. Cutscenes take turns at the screen; the others wait only for their files.

use std::{collections::VecDeque, mem, task::Poll};

use bevy::prelude::*;

use super::{
    FinishReason, Playhead, Take, TakeOutcome,
    improvised::Guest,
    lifecycle::{self, Pending, TakeCommand, Upcoming, begin, conclude, end_file, finish, poll},
    names::{Bindings, NameIndex},
    playhead::{PlayedOut, advance_new},
    screen::{self, ScreenOwner, SequenceFailed},
};
use crate::base::driven::Precedence;

/// Files that may follow each other within one frame, so that a ring of empty ones cannot hang the game.
const MAX_HANDOVERS: usize = 64;

pub(super) enum Request {
    /// A cutscene wants the screen: at once, or after those before it. One that was saved has its place among the plays.
    Screen { take: Entity, is_queued: bool, saved_as: Option<u64> },
    /// For that take, or with `None` for whichever cutscene `DirectorCommands` are about.
    Command(Option<Entity>, TakeCommand),
}

#[derive(Resource, Default)]
pub(super) struct Turns {
    pub requests: Vec<Request>,
    /// Cutscenes that wait for their files, or for the viewfinder to close. They start in order.
    waiting: VecDeque<Entity>,
    /// Cutscenes that wait for the running one to end.
    queued: VecDeque<Entity>,
    /// The first of those, once there is nothing more to load for it.
    prefetched: Option<Entity>,
    /// Counts the plays that have been asked for.
    serial: u64,
}

impl Turns {
    /// The place among all plays of a new one, or of one that was `saved`.
    pub fn serial(&mut self, saved: Option<u64>) -> u64 {
        self.serial = self.serial.saturating_add(1).max(saved.unwrap_or(0));
        saved.unwrap_or(self.serial)
    }

    /// Has a cutscene go on to its next file before any other starts.
    pub fn put_first(&mut self, take: Entity) {
        self.waiting.push_front(take);
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Drops from both ends of both lines what the game has stopped or despawned.
    fn tidied(world: &mut World) -> &mut Self {
        let mut turns = mem::take(&mut *world.resource_mut::<Self>());
        let is_gone = |take: &mut Entity| !is_cutscene(world, *take);
        for line in [&mut turns.waiting, &mut turns.queued] {
            while line.pop_front_if(is_gone).or_else(|| line.pop_back_if(is_gone)).is_some() {}
        }
        let kept = world.resource_mut::<Self>().into_inner();
        *kept = turns;
        kept
    }

    pub fn first_waiting(world: &mut World) -> Option<Entity> {
        Self::tidied(world).waiting.front().copied()
    }

    /// The cutscene that is next. A queued one is called up if nothing is ahead of it.
    fn call_next(world: &mut World) -> Option<Entity> {
        let is_free = screen::cutscene(world).is_none();
        let turns = Self::tidied(world);
        if is_free && turns.waiting.is_empty() {
            turns.waiting.extend(turns.queued.pop_front());
        }
        turns.waiting.front().copied()
    }
}

fn is_cutscene(world: &World, take: Entity) -> bool {
    world.get::<Take>(take).is_some_and(Take::has_camera)
}

pub(super) fn has_work(
    turns: Res<Turns>,
    owner: Res<ScreenOwner>,
    pending: Query<(), With<Pending>>,
) -> bool {
    !(turns.requests.is_empty() && turns.waiting.is_empty() && pending.is_empty())
        || owner.is_takes()
}

pub(super) fn control(
    world: &mut World,
    pending: &mut QueryState<(&Precedence, Entity), With<Pending>>,
) {
    let reason = screen::check(world);
    interrupt(world, reason);
    let mut requests = mem::take(&mut world.resource_mut::<Turns>().requests);
    // A game restores its takes in any order.
    let saved_turn = |request: &Request| match *request {
        Request::Screen { is_queued, saved_as, .. } => Some((is_queued, saved_as?)),
        Request::Command(..) => None,
    };
    requests
        .chunk_by_mut(|a, b| saved_turn(a).and(saved_turn(b)).is_some())
        .for_each(|run| run.sort_by_key(saved_turn));
    requests.into_iter().for_each(|request| obey(world, request));
    start_cutscenes(world, 0.0);

    let mut others: Vec<_> = pending
        .iter(world)
        .filter(|(it, _)| !it.has_screen)
        .map(|(it, take)| (*it, take))
        .collect();
    others.sort_unstable();
    // All their names are asked for first, so that the world is searched once.
    for &(_, take) in &others {
        if let Poll::Ready(Ok(timeline)) = poll(world, take) {
            let casting = world.get_entity(take).map(lifecycle::casting).unwrap_or_default();
            Bindings::want(&casting, &timeline, &mut world.resource_mut::<NameIndex>());
        }
    }
    others.into_iter().for_each(|(_, take)| _ = start(world, take, 0.0));

    // The next in the queue loads while this one plays, so that it follows at once.
    let turns = Turns::tidied(world);
    if let Some(next) = turns.queued.front().copied().filter(|&next| turns.prefetched != Some(next))
        && poll(world, next).is_ready()
    {
        world.resource_mut::<Turns>().prefetched = Some(next);
    }
    screen::publish(world);
}

/// Ends the cutscene for the reason that the screen has given, if it has.
pub(super) fn interrupt(world: &mut World, reason: Option<FinishReason>) {
    let Some(reason) = reason else { return };
    if let Some(take) = screen::cutscene(world) {
        end_file(world, take, reason);
        // The game may have despawned it.
        screen::leave(world, take, reason);
    }
    screen::cut_home(world);
}

/// Each request finds things as it would a frame after the one before, except that a stop forestalls a start.
fn obey(world: &mut World, request: Request) {
    Turns::call_next(world);
    match request {
        Request::Screen { take, is_queued: false, .. } => {
            world.resource_mut::<Turns>().waiting.push_back(take)
        }
        Request::Screen { take, is_queued: true, .. } => {
            world.resource_mut::<Turns>().queued.push_back(take)
        }
        Request::Command(None, TakeCommand::Stop) => stop_cutscenes(world),
        Request::Command(Some(take), command)
            if command == TakeCommand::Stop || !is_cutscene(world, take) =>
        {
            lifecycle::obey(world, take, command)
        }
        Request::Command(take, command) => {
            start_cutscenes(world, 0.0);
            let (running, last) =
                (screen::cutscene(world), Turns::tidied(world).waiting.back().copied());
            let addressed =
                if command == TakeCommand::Skip { last.or(running) } else { running.or(last) };
            let addressed = addressed.map(|it| Guest::or_host(world, it));
            take.or(addressed).into_iter().for_each(|take| lifecycle::obey(world, take, command));
            start_cutscenes(world, 0.0);
        }
    }
}

fn stop_cutscenes(world: &mut World) {
    let mut turns = world.resource_mut::<Turns>();
    let (waiting, queued) = (mem::take(&mut turns.waiting), mem::take(&mut turns.queued));
    // A play that was skipped first still owes its end states and its two messages.
    let is_owed = |take: &Entity| world.get::<Pending>(*take).is_some_and(|it| it.is_skipped);
    let (owed, dropped): (_, VecDeque<_>) = waiting.into_iter().partition(is_owed);
    world.resource_mut::<Turns>().waiting = owed;
    interrupt(world, Some(FinishReason::Stopped));
    for take in dropped.into_iter().chain(queued) {
        conclude(world, take, TakeOutcome::Finished(FinishReason::Stopped));
    }
}

/// Starts the cutscenes whose turn it is and whose files have come. The first gets `head_start` seconds.
fn start_cutscenes(world: &mut World, mut head_start: f64) {
    while !ScreenOwner::is_reserved(world)
        && let Some(take) = Turns::call_next(world)
        && start(world, take, mem::take(&mut head_start))
    {}
}

/// Starts a pending take if its file has come, and the next if a skip leads on. Says whether it got anywhere.
fn start(world: &mut World, take: Entity, mut head_start: f64) -> bool {
    let mut has_moved = false;
    while let Poll::Ready(outcome) = poll(world, take) {
        let has_camera = is_cutscene(world, take);
        if has_camera {
            world.resource_mut::<Turns>().waiting.pop_front_if(|first| *first == take);
        }
        has_moved = true;
        match outcome {
            Ok(timeline) => {
                if let Some(running) = screen::cutscene(world).filter(|_| has_camera) {
                    end_file(world, running, FinishReason::Replaced);
                }
                if !begin(world, take, timeline, mem::take(&mut head_start)) {
                    break;
                }
                end_file(world, take, FinishReason::Skipped);
            }
            Err(reason) => {
                if let Some(sequence) =
                    world.get::<Take>(take).filter(|_| has_camera).map(|it| it.sequence.id())
                {
                    world.write_message(SequenceFailed { sequence, reason: reason.clone() });
                }
                conclude(world, take, TakeOutcome::Failed(reason));
            }
        }
    }
    has_moved
}

/// Ends the play on `entity`, which is about to have another. It first obeys what it has been told so far.
pub(super) fn make_way(world: &mut World, entity: Entity) {
    let Some(mut old) = world.get_mut::<Take>(entity) else { return };
    old.owns_entity = false;
    let is_its = |request: &mut Request| match *request {
        Request::Screen { take, .. } => take == entity,
        Request::Command(take, _) => take == Some(entity),
    };
    let told: Vec<_> = world.resource_mut::<Turns>().requests.extract_if(.., is_its).collect();
    for request in told {
        if let Request::Command(_, command) = request {
            lifecycle::obey(world, entity, command);
            if !is_cutscene(world, entity) {
                start(world, entity, 0.0);
            }
        }
    }
    let turns = world.resource_mut::<Turns>().into_inner();
    [&mut turns.waiting, &mut turns.queued]
        .into_iter()
        .for_each(|line| line.retain(|&it| it != entity));
    screen::leave(world, entity, FinishReason::Replaced);
    conclude(world, entity, TakeOutcome::Finished(FinishReason::Replaced));
}

/// Whether what follows `take` can begin in this frame: its next file, or else the next in the queue.
fn has_ready_successor(world: &mut World, take: Entity) -> bool {
    let own = Upcoming::is_ready(world, take);
    if !is_cutscene(world, take) {
        return own == Some(true);
    }
    let (is_reserved, turns) = (ScreenOwner::is_reserved(world), Turns::tidied(world));
    let (is_next, queued) =
        (!is_reserved && turns.waiting.is_empty(), turns.queued.front().copied());
    is_next
        && own.unwrap_or_else(|| {
            queued.is_some_and(|next| matches!(poll(world, next), Poll::Ready(Ok(_))))
        })
}

/// Goes on to what follows in the frame in which a take has played out, if that is ready.
pub(super) fn hand_over(world: &mut World) {
    for _ in 0..MAX_HANDOVERS {
        let played_out = mem::take(&mut world.resource_mut::<PlayedOut>().0);
        let (going_on, others): (Vec<_>, _) =
            played_out.into_iter().partition(|&(take, _)| has_ready_successor(world, take));
        world.resource_mut::<PlayedOut>().0 = others;
        if going_on.is_empty() {
            break;
        }
        for (take, overrun) in going_on {
            let has_camera = is_cutscene(world, take);
            if has_camera {
                // The next one blends from this one's very end.
                screen::show(world);
            }
            end_file(world, take, FinishReason::Completed);
            if has_camera {
                start_cutscenes(world, overrun)
            } else {
                _ = start(world, take, overrun)
            }
        }
        advance_new(world);
    }
    screen::publish(world);
}

/// Finishes the takes that have shown their last frame. Their fields are given back when that has been rendered.
pub(super) fn end(world: &mut World) {
    for (take, _) in mem::take(&mut world.resource_mut::<PlayedOut>().0) {
        if world.get::<Playhead>(take).is_some() {
            finish(world, take, FinishReason::Completed);
        }
    }
    Turns::call_next(world);
    screen::publish(world);
}
