//! A take's steps from being asked for to its outcome: pending, playing, ending, and pending again for its next file.

use std::{mem, sync::Arc, task::Poll};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    ClipsInPlay, FinishReason, Moment, PlayOptions, Playback, Playhead, Progress, SavedCast,
    SequencePlayer, Take, TakeEnded, TakeMarker, TakeOutcome, TakeStarted, TakeTimeline, choices,
    claims::{self, FieldClaims},
    events::announce,
    motions::{self, Motions},
    names::{Bindings, Casting, Sighting},
    published,
    reload::Reload,
    spawned::Spawned,
    without_camera::StoppedPlayer,
};
use crate::{
    base::driven::Precedence,
    sequence::{SequenceAsset, asset_path},
    timeline::{FailReason, PlacedMarker, Route, Timeline, TimelineLoad, kind::SequenceFlags},
};

/// On a take whose file has not begun.
#[derive(Component, Default)]
pub(crate) struct Pending {
    pub load: TimelineLoad,
    pub playback: Playback,
    pub is_skipped: bool,
    /// How often it has been told to continue.
    continues: u32,
    /// The sequences that the same skip has passed already, so that a ring of files ends.
    passed: Vec<Handle<SequenceAsset>>,
    /// Where the file before last saw the origin, in case that has vanished.
    origin: Sighting,
    /// How far it had got when it was saved.
    pub progress: Option<Box<Progress>>,
    /// Its place among the takes when it was saved.
    pub serial: Option<u64>,
    /// Its cast when it was saved, until that has been found again.
    pub saved_cast: Option<SavedCast>,
}

impl Pending {
    pub fn new(sequence: Handle<SequenceAsset>) -> Self {
        Self { load: TimelineLoad::new(sequence), ..default() }
    }

    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }
}

/// The sequence that a take's file names to follow it, loading while that one plays.
#[derive(Component)]
pub(crate) struct Upcoming {
    pub(super) load: TimelineLoad,
    /// `None` while it is loading.
    pub(super) can_play: Option<bool>,
}

impl Upcoming {
    pub(super) fn renew(take: &mut EntityWorldMut, timeline: &Timeline) {
        match TimelineLoad::next_of(timeline.file(), take.resource()) {
            Some(load) => take.insert(Self { load, can_play: None }),
            None => take.remove::<Self>(),
        };
    }

    /// Whether the file that follows can begin at once. `None` if `take` is on its last.
    pub fn is_ready(world: &World, take: Entity) -> Option<bool> {
        let playhead = world.get::<Playhead>(take)?;
        if playhead.course.branching.leaves_for.is_some() {
            return Some(false);
        }
        let leads_on = playhead.asked_rate() >= 0.0;
        world.get::<Self>(take).filter(|_| leads_on).map(|upcoming| upcoming.can_play == Some(true))
    }
}

/// On a take whose file has finished, until it has left the world as it should.
#[derive(Component)]
pub(super) struct Ending {
    reason: FinishReason,
    then: Result<Pending, FinishReason>,
    /// Those that a skip has passed.
    markers: Vec<TakeMarker>,
}

/// The components of a take whose file is playing.
#[derive(Bundle)]
pub(super) struct Playing {
    timeline: TakeTimeline,
    moment: Moment,
    clips: ClipsInPlay,
    claims: FieldClaims,
    bindings: Bindings,
    route: Route,
    motions: Motions,
    spawned: Spawned,
}

impl Playing {
    pub fn new(timeline: Arc<Timeline>, bindings: Bindings) -> Self {
        Self {
            timeline: TakeTimeline(timeline),
            moment: default(),
            clips: default(),
            claims: default(),
            bindings,
            route: default(),
            motions: default(),
            spawned: default(),
        }
    }
}

/// What goes when a take's file has ended.
type OfOneFile = (Playing, Playhead, Ending, Upcoming, Reload);

/// The files that have played out or been skipped since clips were last published, in order.
#[derive(Resource, Default)]
pub(crate) struct EndedTakes(pub Vec<EndedTake>);

pub(crate) struct EndedTake {
    pub take: Entity,
    pub has_frame: bool,
    pub timeline: Arc<Timeline>,
    /// Seconds. After a skip, that is where it would have ended.
    pub time: f32,
    pub route: Route,
    /// By role.
    pub entities: Vec<Option<Entity>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TakeCommand {
    Continue,
    Choose(usize),
    Seek(f32),
    Skip,
    Stop,
}

/// The timeline of a pending take, or why there will be none. A skipped one does not wait for its sounds.
pub(crate) fn poll(world: &mut World, take: Entity) -> Poll<Result<Arc<Timeline>, FailReason>> {
    let Some(mut pending) = world.get_mut::<Pending>(take) else { return Poll::Pending };
    let (mut load, is_skipped) = (mem::take(&mut pending.load), pending.is_skipped);
    let outcome = match load.poll_files(world) {
        // A skip may stop at a choice, and the take then plays on.
        Poll::Ready(Ok(timeline)) if !is_skipped || timeline.has_forks() => load.poll(world),
        outcome => outcome,
    };
    if let Some(mut pending) = world.get_mut::<Pending>(take) {
        pending.load = load;
        if let Some(cast) = pending.saved_cast.take_if(|_| outcome.is_ready()) {
            let Casting { roles, origin } = cast.find(world);
            _ = world
                .get_mut::<Take>(take)
                .map(|mut take| (take.options.cast, take.options.origin) = (roles, origin));
        }
    }
    outcome
}

/// Starts a pending take's file, `head_start` seconds of the clock ago. Says whether it is to be skipped at once.
///
/// `player` is the entity whose `SequencePlayer` is to steer it.
pub(crate) fn begin(
    world: &mut World,
    take: Entity,
    timeline: Arc<Timeline>,
    (player, head_start): (Option<Entity>, f64),
) -> Option<bool> {
    let mut entity = world.get_entity_mut(take).ok()?;
    let pending = entity.take::<Pending>()?;
    let Take { options, sequence, .. } = entity.get::<Take>()?;
    let (mut bindings, sequence) =
        (Bindings::new(options.casting(), pending.origin), sequence.clone());
    let mut playhead = Playhead::new(options, pending.playback, &timeline, head_start);
    bindings.bind(world, &timeline);
    let mut motions = Motions::default();
    if let Some(progress) = pending.progress {
        (playhead, motions) = progress.restore(world, &timeline, &mut bindings);
    }
    (0..pending.continues).for_each(|_| playhead.go_on(&timeline));
    playhead.player = player;
    if let Some(mut player) = player.and_then(|player| world.get_mut::<SequencePlayer>(player)) {
        player.sequence = sequence.clone();
        playhead.write(&mut player);
    }

    let mut entity = world.get_entity_mut(take).ok()?;
    let playing = Playing { motions, ..Playing::new(timeline.clone(), bindings) };
    entity.insert((playing, playhead, Passed(pending.passed)));
    Upcoming::renew(&mut entity, &timeline);
    if !mem::replace(&mut entity.get_mut::<Take>()?.has_started, true) {
        announce(world, TakeStarted { take, sequence: sequence.id() });
    }
    Some(pending.is_skipped && choices::skip_to_choice(world, take).is_none())
}

/// The sequences that a skip has passed on its way to this one.
#[derive(Component)]
struct Passed(Vec<Handle<SequenceAsset>>);

/// Takes in what the game has written to the take's player, so that a command comes after a seek of the same frame.
fn read_player(world: &mut World, take: Entity) -> Option<()> {
    let (timeline, player) =
        (world.get::<TakeTimeline>(take)?.clone(), world.get::<Playhead>(take)?.player?);
    let written = world.get::<SequencePlayer>(player)?.clone();
    world.get_mut::<Playhead>(take)?.read(&written, &timeline);
    world.get_mut::<SequencePlayer>(player)?.is_seeking = false;
    Some(())
}

/// Carries out what can be done to any take. Gives the reason to finish a playing one, which is its owner's to do.
pub(crate) fn obey(world: &mut World, take: Entity, command: TakeCommand) -> Option<FinishReason> {
    if let Some(mut pending) = world.get_mut::<Pending>(take) {
        match command {
            TakeCommand::Continue => pending.continues = pending.continues.saturating_add(1),
            TakeCommand::Choose(_) => {}
            TakeCommand::Skip => pending.is_skipped = true,
            TakeCommand::Stop => {
                conclude(world, take, TakeOutcome::Finished(FinishReason::Stopped))
            }
            TakeCommand::Seek(t) => {
                (pending.continues, pending.progress) = (0, None);
                world.get_mut::<Take>(take)?.options.start_at = Some(t);
                world.get_mut::<SequencePlayer>(take)?.seek(t);
            }
        }
        return None;
    }
    read_player(world, take);
    let timeline = world.get::<TakeTimeline>(take)?.clone();
    let mut playhead = world.get_mut::<Playhead>(take)?;
    match command {
        TakeCommand::Continue => playhead.go_on(&timeline),
        TakeCommand::Seek(t) => playhead.seek(t, &timeline),
        TakeCommand::Choose(option) => _ = choices::choose(world, take, option),
        TakeCommand::Skip => {
            return choices::skip_to_choice(world, take).is_none().then_some(FinishReason::Skipped);
        }
        TakeCommand::Stop => return Some(FinishReason::Stopped),
    }
    None
}

/// Ends the file that a take is playing, and says whether another is to follow. [`settle`] must come after.
///
/// With `is_outbid`, another play is waiting, which wins over the file's `next`. A skip's end states still come first.
pub(crate) fn finish(
    world: &mut World,
    take: Entity,
    reason: FinishReason,
    is_outbid: bool,
) -> Option<bool> {
    // One that has played out ends there, whatever an observer of its last marker has written.
    if reason != FinishReason::Completed {
        read_player(world, take);
    }
    let is_skipped = reason == FinishReason::Skipped;
    let (timeline, mut markers) = (world.get::<TakeTimeline>(take)?.clone(), Vec::new());
    if is_skipped {
        let flags = world.get_resource::<SequenceFlags>().filter(|_| timeline.has_forks()).cloned();
        let report = |marker: &PlacedMarker| markers.push(marker.event(take, true));
        world.get_mut::<Playhead>(take)?.skip(&timeline, flags.as_ref(), report);
    }
    let leads_on = reason.is_whole() && Upcoming::is_ready(world, take).is_some();
    let mut entity = world.get_entity_mut(take).ok()?;
    let branching = entity.get::<Playhead>()?.course.branching.clone();
    if let Some(path) = branching.leaves_for.and_then(|file| asset_path(&file).ok()) {
        let load = TimelineLoad::new(entity.resource::<AssetServer>().load(path));
        entity.insert(Upcoming { load, can_play: None });
    }
    *entity.get_mut::<Route>()? = branching.route;
    let mut passed = entity.take::<Passed>()?.0;
    passed.push(entity.get::<Take>()?.sequence.clone());
    passed.retain(|_| is_skipped);
    let next =
        entity.take::<Upcoming>().filter(|next| leads_on && !passed.contains(&next.load.sequence));
    let then = match next {
        Some(_) if is_outbid && !is_skipped => Err(FinishReason::Replaced),
        Some(next) => Ok(Pending { load: next.load, is_skipped, passed, ..default() }),
        None => Err(reason),
    };
    let goes_on = then.is_ok();

    let playhead = entity.get::<Playhead>()?;
    let (time, player) = (playhead.secs().min(timeline.duration), playhead.player);
    entity.get_mut::<Moment>()?.time = time;
    entity.insert(Ending { reason, then, markers });
    if let Some(mut player) = player.and_then(|player| world.get_mut::<SequencePlayer>(player)) {
        (player.playhead, player.playback, player.is_waiting) = (time, Playback::Stopped, false);
    }
    _ = world.get_mut::<Playhead>(take).map(|mut playhead| playhead.player = None);
    published::withdraw(world, take);
    Some(goes_on)
}

/// Leaves the world as a finished file says, and then makes the take pending again or concludes it.
pub(crate) fn settle(world: &mut World, take: Entity) -> Option<()> {
    let reason = world.get::<Ending>(take)?.reason;
    // Only a skip reaches out to whoever has a name by now. A take that is cut short leaves newcomers alone.
    if reason == FinishReason::Skipped {
        Bindings::of(world, take, |world, bindings| bindings.check(world));
        motions::prepare(world, take, &mut default());
        world.get_mut::<FieldClaims>(take)?.renew_all();
    }
    // A claim that the last moment withdraws must be written out now as well.
    let claimed_before = world.get::<FieldClaims>(take)?.entities.clone();
    _ = world.run_system_cached_with(claims::update_one, take);
    let mut claims = mem::take(&mut *world.get_mut::<FieldClaims>(take)?);
    claims.entities.extend(claimed_before);
    claims::release(world, take, claims, true);

    let mut entity = world.get_entity_mut(take).ok()?;
    let (Ending { then, markers, .. }, playhead) =
        (entity.take::<Ending>()?, entity.take::<Playhead>()?);
    let (Playing { timeline, moment, mut bindings, route, .. }, has_frame) =
        (entity.take::<Playing>()?, entity.get::<Precedence>()?.has_frame);
    entity.remove::<OfOneFile>();
    bindings.space(world, None);
    if reason.is_whole() {
        let (timeline, time, entities) = (timeline.0, moment.time, bindings.entities);
        world.resource_mut::<EndedTakes>().0.push(EndedTake {
            take,
            has_frame,
            timeline,
            time,
            route,
            entities,
        });
    }
    match then {
        Ok(next) => {
            let origin = Sighting { first: None, ..bindings.origin };
            go_on_to(&mut world.get_entity_mut(take).ok()?, Pending { origin, ..next }, &playhead)?
        }
        Err(reason) => world.get_mut::<Take>(take)?.outcome = Some(TakeOutcome::Finished(reason)),
    }
    markers.into_iter().for_each(|marker| announce(world, marker));
    let outcome = world.get::<Take>(take)?.outcome.clone()?;
    conclude(world, take, outcome);
    Some(())
}

/// The next file takes over the options of the play.
fn go_on_to(entity: &mut EntityWorldMut, next: Pending, before: &Playhead) -> Option<()> {
    let (sequence, rate, clock) = (next.load.sequence.clone(), before.asked_rate(), before.clock());
    let mut take = entity.get_mut::<Take>()?;
    take.options =
        PlayOptions { rate, clock, start_at: None, loop_mode: default(), ..take.options.clone() };
    take.sequence = sequence.clone();
    if let Some(mut player) = entity.get_mut::<SequencePlayer>() {
        *player = SequencePlayer { rate, clock, ..SequencePlayer::new(sequence) };
    }
    entity.insert(next);
    Some(())
}

pub(super) fn settle_ended(
    world: &mut World,
    ended: &mut QueryState<(&Precedence, Entity), With<Ending>>,
) {
    let mut takes: Vec<_> =
        ended.iter(world).map(|(precedence, take)| (*precedence, take)).collect();
    // The winner's kept values go on last.
    takes.sort_unstable();
    takes.into_iter().for_each(|(_, take)| _ = settle(world, take));
}

/// Ends a take for good.
pub(crate) fn conclude(world: &mut World, take: Entity, outcome: TakeOutcome) {
    if let (TakeOutcome::Failed(reason), Some(pending)) = (&outcome, world.get::<Pending>(take)) {
        error!("cannot play {}: {reason}", pending.load.label(world));
    }
    if let Ok(mut entity) = world.get_entity_mut(take)
        && let Some(mut take) = entity.get_mut::<Take>()
    {
        take.outcome = Some(outcome);
        entity.remove::<Take>();
    }
    world.flush();
}

/// Whether we or the game take the `Take` away, this is the one place that reports the outcome.
pub(super) fn announce_outcome(
    remove: On<Remove, Take>,
    mut takes: Query<(&Take, Option<&Ending>, Option<&mut FieldClaims>), Allow<Disabled>>,
    mut commands: Commands,
) {
    let entity = remove.entity;
    let Ok((take, ending, claims)) = takes.get_mut(entity) else { return };
    let finished = ending.and_then(|ending| ending.then.as_ref().err().copied());
    let outcome = take
        .outcome
        .clone()
        .unwrap_or(TakeOutcome::Finished(finished.unwrap_or(FinishReason::Stopped)));
    let ended = TakeEnded {
        take: entity,
        sequence: take.sequence.id(),
        outcome,
        has_started: take.has_started,
    };
    let (claims, owns_entity) =
        (claims.map(|mut claims| mem::take(&mut *claims)), take.owns_entity);
    let chain = [take.first.clone(), take.sequence.clone()];
    commands.queue(move |world: &mut World| {
        claims::release(world, entity, claims.unwrap_or_default(), true);
        published::withdraw(world, entity);
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<(OfOneFile, Passed, Pending, Precedence)>();
            StoppedPlayer::note(&mut entity, chain);
        }
        announce(world, ended);
        // An observer may have given the entity another play.
        if owns_entity && world.get::<Take>(entity).is_none() {
            _ = world.try_despawn(entity);
        }
    });
}
