//! A take's steps from being asked for to its outcome: pending, playing, ending, and pending again for its next file.

use std::{mem, sync::Arc, task::Poll};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    ClipsInPlay, FailReason, FinishReason, Moment, PlayOptions, Playback, Playhead, SequencePlayer,
    Take, TakeChose, TakeEnded, TakeMarker, TakeMotions, TakeOutcome, TakeStarted, TakeTimeline,
    TimelineLoad,
    claims::{self, FieldClaims},
    events::announce,
    improvised::{Improvised, Told},
    names::{Bindings, Casting, Sighting},
    rehearsal::{self, Rehearsal},
    reload::Reload,
    saved::Resuming,
    screen,
    spawned::Spawned,
    stage,
    stand_ins::{self, Called, Earlier},
    take::Holder,
    turns::Turns,
    written::StoppedPlayer,
};
use crate::{
    base::{driven::Precedence, schedules::Awake},
    sequence::{SequenceAsset, asset_path},
    timeline::{PlacedMarker, Route, Timeline, kind::SequenceFlags},
};

/// On a take whose file has not begun.
#[derive(Component, Default)]
pub(super) struct Pending {
    pub load: TimelineLoad,
    /// The player of a cutscene, until that has the screen.
    pub player: Option<SequencePlayer>,
    pub is_skipped: bool,
    /// How often it has been told to continue.
    continues: u32,
    inherited: Inherited,
    pub resuming: Option<Box<Resuming>>,
}

/// What a file of a chain takes over from those before it.
#[derive(Component, Default)]
struct Inherited {
    /// The sequences that the same skip has passed already, so that a ring of files ends.
    passed: Vec<Handle<SequenceAsset>>,
    /// Where the origin was last seen, in case it has vanished.
    origin: Sighting,
    /// See [`Playhead::played`] and [`Playhead::spent`].
    played: f64,
    spent: Vec<String>,
}

/// A play to ask for.
pub(super) struct Ask {
    pub player: SequencePlayer,
    pub options: PlayOptions,
    pub holder: Holder,
    pub owns_entity: bool,
    /// Its place among the takes, if it was saved.
    pub serial: Option<u64>,
}

/// Makes `entity` a pending take. A cutscene must then be given its turn.
pub(super) fn ask(entity: &mut EntityWorldMut, ask: Ask) {
    let Ask { player, options, holder, owns_entity, serial } = ask;
    entity.resource_mut::<Awake>().wake();
    let (has_screen, serial) =
        (holder == Holder::Cutscene, entity.resource_mut::<Turns>().serial(serial));
    let (first, sequence) = (player.sequence.clone(), player.sequence.clone());
    let mut pending =
        Pending { load: TimelineLoad::new(sequence.clone()), player: Some(player), ..default() };
    let player = pending.player.take_if(|_| !has_screen || entity.contains::<SequencePlayer>());
    let take =
        Take { first, sequence, options, holder, has_started: false, owns_entity, outcome: None };
    let take = (take, pending, Precedence { has_screen, rank: 0, serial });
    match player {
        Some(player) => entity.remove::<StoppedPlayer>().insert((take, player)),
        None => entity.insert(take),
    };
}

/// The sequence that a take's file names to follow it, loading while that one plays.
#[derive(Component)]
pub(super) struct Upcoming {
    pub load: TimelineLoad,
    /// `None` while it is loading.
    pub can_play: Option<bool>,
}

impl Upcoming {
    pub fn renew(take: &mut EntityWorldMut, timeline: &Timeline) {
        match TimelineLoad::next_of(timeline.file(), take.resource()) {
            Some(load) => take.insert(Self { load, can_play: None }),
            None => take.remove::<Self>(),
        };
    }

    /// Whether the file that follows can begin at once. `None` if `take` is on its last.
    pub fn is_ready(world: &World, take: Entity) -> Option<bool> {
        let playhead = world.get::<Playhead>(take)?;
        if playhead.course.leaves_for.is_some() {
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

impl Ending {
    /// Whether no file follows.
    pub fn is_last(&self) -> bool {
        self.then.is_err()
    }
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
    motions: TakeMotions,
    spawned: Spawned,
}

impl Playing {
    pub fn new(timeline: Arc<Timeline>, bindings: Bindings, motions: TakeMotions) -> Self {
        let (moment, clips, claims, route, spawned) = default();
        Self {
            timeline: TakeTimeline(timeline),
            moment,
            clips,
            claims,
            bindings,
            route,
            motions,
            spawned,
        }
    }
}

/// What goes when a take's file has ended.
type OfOneFile = (Playing, Playhead, Inherited, Ending, Upcoming, Reload, Rehearsal);

/// The files that have played out or been skipped since clips were last published, in order.
#[derive(Resource, Default)]
pub(crate) struct EndedTakes(pub Vec<EndedTake>);

pub(crate) struct EndedTake {
    pub take: Entity,
    pub has_screen: bool,
    pub timeline: Arc<Timeline>,
    /// Seconds. After a skip, that is where it would have ended.
    pub time: f32,
    pub route: Route,
    /// By role.
    pub entities: Vec<Option<Entity>>,
    pub motions: super::TakeMotions,
}

/// The last of [`EndedTakes`] has just ended. What it leaves for good must be in the world before the next file begins.
#[derive(Event)]
pub(crate) struct FileEnded;

/// What has been published of this take is no longer to be shown.
#[derive(Event)]
pub(crate) struct Withdrawn(pub Entity);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TakeCommand {
    Continue,
    Choose(usize),
    Seek(f32),
    Skip,
    Stop,
}

/// The timeline of a pending take, or why there will be none. A skipped one does not wait for its sounds.
pub(super) fn poll(world: &mut World, take: Entity) -> Poll<Result<Arc<Timeline>, FailReason>> {
    let Some(mut pending) = world.get_mut::<Pending>(take) else { return Poll::Pending };
    let (mut load, is_skipped) = (mem::take(&mut pending.load), pending.is_skipped);
    let outcome = match load.poll_files(world) {
        // A skip may stop at a choice, and the take then plays on.
        Poll::Ready(Ok(timeline)) if !is_skipped || timeline.has_forks() => load.poll(world),
        outcome => outcome,
    };
    if let Some(mut pending) = world.get_mut::<Pending>(take) {
        pending.load = load;
    }
    match &outcome {
        Poll::Ready(Ok(timeline)) if !is_rehearsed(world, take, timeline) => Poll::Pending,
        _ => outcome,
    }
}

/// Whether the first walks of a pending take can begin. One that goes on from another file or a saved game leaves no gap for them.
fn is_rehearsed(world: &mut World, take: Entity, timeline: &Arc<Timeline>) -> bool {
    let Some((asked, pending)) = world.get::<Take>(take).zip(world.get::<Pending>(take)) else {
        return true;
    };
    let player = world.get::<SequencePlayer>(take).or(pending.player.as_ref());
    let start = player.and_then(SequencePlayer::start_at).unwrap_or(0.0);
    asked.has_started
        || pending.is_skipped
        || pending.resuming.is_some()
        || rehearsal::is_ready(world, take, timeline, |world| casting(world.entity(take)), start)
}

/// The cast of a take, with a `Casting` that the game has put on its entity before it began.
pub(super) fn casting(entity: EntityRef) -> Casting {
    let Some(take) = entity.get::<Take>() else { return default() };
    let mut casting = take.options.casting();
    if let Some(own) = entity.get::<Casting>().filter(|_| !take.has_started) {
        casting.roles.extend_from_slice(&own.roles);
        casting.origin = own.origin.or(casting.origin);
    }
    casting
}

/// Starts a pending take's file, `head_start` seconds of the clock ago. Says whether it is to be skipped at once.
pub(super) fn begin(
    world: &mut World,
    take: Entity,
    timeline: Arc<Timeline>,
    head_start: f64,
) -> bool {
    let Some(pending) = world.get_entity_mut(take).ok().and_then(|mut it| it.take::<Pending>())
    else {
        return false;
    };
    let Pending { player, is_skipped, continues, mut inherited, resuming, .. } = pending;
    let Some(mut player) = world.get::<SequencePlayer>(take).cloned().or(player) else {
        return false;
    };
    let casting = match &resuming {
        Some(resuming) => resuming.cast.find(world),
        None => casting(world.entity(take)),
    };
    stand_ins::call(world, take, &timeline, &casting, Earlier::Stay);
    let mut bindings = Bindings::new(casting.clone(), inherited.origin);
    bindings.bind(world, &timeline);
    let (mut playhead, mut motions) =
        (Playhead::new(&player, &timeline, head_start), TakeMotions::default());
    playhead.course.position.played += inherited.played;
    playhead.spent = mem::take(&mut inherited.spent);
    let (progress, camera) = resuming.map_or_else(default, |it| (it.progress, it.camera));
    let resumed =
        progress.map(|it| it.restore(world, &timeline, &mut bindings, &mut playhead, &mut motions));
    (0..continues).for_each(|_| playhead.go_on(&timeline));
    playhead.write(&mut player);

    let memory = camera.map(|camera| camera.restore(timeline.cuts.at(playhead.secs())));
    let (sequence, time) = (player.sequence.id(), playhead.secs());
    let Ok(mut entity) = world.get_entity_mut(take) else { return false };
    let Some(mut asked) = entity.get_mut::<Take>() else { return false };
    (asked.options.cast, asked.options.origin) = (casting.roles, casting.origin);
    let (is_first, has_camera) = (!mem::replace(&mut asked.has_started, true), asked.has_camera());
    Upcoming::renew(&mut entity, &timeline);
    entity.insert((Playing::new(timeline.clone(), bindings, motions), playhead, player, inherited));
    if has_camera {
        screen::take(world, take, &timeline, memory);
    }
    if is_first {
        announce(world, TakeStarted { take, sequence });
    }
    resumed.into_iter().for_each(|resumed| resumed.announce(world, take, time));
    is_skipped && !skip_to_choice(world, take)
}

/// Runs `work` with the playhead of `take`, once that has taken in what the game has written to the player.
///
/// So a command comes after a seek of the same frame. `None` if no file of the take is playing.
fn steer<R>(
    world: &mut World,
    take: Entity,
    work: impl FnOnce(&mut Playhead, &Timeline, Option<&SequenceFlags>) -> R,
) -> Option<R> {
    let timeline = world.get::<TakeTimeline>(take)?.clone();
    let flags = world.get_resource::<SequenceFlags>().filter(|_| timeline.has_forks()).cloned();
    let mut entity = world.get_entity_mut(take).ok()?;
    let (mut playhead, mut player) =
        entity.get_components_mut::<(&mut Playhead, &mut SequencePlayer)>().ok()?;
    playhead.read(&mut player, &timeline);
    Some(work(&mut playhead, &timeline, flags.as_ref()))
}

fn choose(world: &mut World, take: Entity, option: usize) {
    let (mut markers, stays) = (Vec::new(), world.get::<Improvised>(take).is_some());
    let chose = steer(world, take, |playhead, timeline, flags| {
        let report = |marker: &PlacedMarker| markers.push(marker.event(take, false));
        let stop = match stays {
            true => playhead.course.accepting(option, timeline, flags)?,
            false => playhead.choose(option, timeline, flags, report)?,
        };
        Some((stop.name.clone(), stop.exits[option].branch.clone()))
    });
    if let Some((name, branch)) = chose.flatten() {
        branch
            .raised()
            .for_each(|flag| world.get_resource_or_init::<SequenceFlags>().set(flag, true));
        _ = world.get_mut::<Improvised>(take).map(|mut it| it.told.push(Told::Chose(option)));
        let (leads_to, text) = (branch.to.name().into(), branch.name);
        announce(world, TakeChose { take, name, option, text, leads_to });
    }
    markers.into_iter().for_each(|marker| announce(world, marker));
}

/// Moves the playhead to the first choice on its way, and says whether there is one. With none, nothing changes.
fn skip_to_choice(world: &mut World, take: Entity) -> bool {
    let markers = steer(world, take, |playhead, timeline, flags| {
        let (mut skipped, mut markers) =
            (timeline.has_forks().then(|| playhead.clone())?, Vec::new());
        let report = |marker: &PlacedMarker| markers.push(marker.event(take, true));
        *playhead = skipped.skip(timeline, flags, report).then_some(skipped)?;
        Some(markers)
    });
    markers
        .flatten()
        .map(|all| all.into_iter().for_each(|marker| announce(world, marker)))
        .is_some()
}

/// Carries out a command to any take.
pub(super) fn obey(world: &mut World, take: Entity, command: TakeCommand) {
    if Improvised::hears(world, take, command) {
        return;
    }
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    if let Ok((mut pending, player)) =
        entity.get_components_mut::<(&mut Pending, Option<&mut SequencePlayer>)>()
    {
        match command {
            TakeCommand::Continue => pending.continues = pending.continues.saturating_add(1),
            TakeCommand::Choose(_) => {}
            TakeCommand::Skip => pending.is_skipped = true,
            TakeCommand::Stop => {
                conclude(world, take, TakeOutcome::Finished(FinishReason::Stopped))
            }
            TakeCommand::Seek(t) => {
                pending.continues = 0;
                pending.resuming.iter_mut().for_each(|resuming| resuming.progress = None);
                player
                    .map(Mut::into_inner)
                    .or(pending.player.as_mut())
                    .into_iter()
                    .for_each(|it| it.seek(t));
            }
        }
        return;
    }
    match command {
        TakeCommand::Continue => {
            _ = steer(world, take, |playhead, timeline, _| playhead.go_on(timeline))
        }
        TakeCommand::Seek(t) => {
            _ = steer(world, take, |playhead, timeline, _| playhead.seek(t, timeline))
        }
        TakeCommand::Choose(option) => choose(world, take, option),
        TakeCommand::Skip if skip_to_choice(world, take) => {}
        TakeCommand::Skip => end_file(world, take, FinishReason::Skipped),
        TakeCommand::Stop => end_file(world, take, FinishReason::Stopped),
    }
}

/// Ends the file that a take is playing. The take is then pending, or over.
pub(super) fn end_file(world: &mut World, take: Entity, reason: FinishReason) {
    finish(world, take, reason);
    settle(world, take);
}

/// The first half of [`end_file`], which leaves the world as it is on screen.
pub(super) fn finish(world: &mut World, take: Entity, reason: FinishReason) {
    let (is_skipped, mut markers) = (reason == FinishReason::Skipped, Vec::new());
    // One that has played out ends there, whatever an observer of its last marker has written.
    if reason != FinishReason::Completed {
        steer(world, take, |playhead, timeline, flags| {
            is_skipped
                && playhead.skip(timeline, flags, |marker: &PlacedMarker| {
                    markers.push(marker.event(take, true))
                })
        });
    }
    let leads_on = reason.is_whole() && Upcoming::is_ready(world, take).is_some();
    // A play that is waiting wins over the file's `next`. A skip's end states still come first.
    let has_camera = world.get::<Take>(take).is_some_and(Take::has_camera);
    let is_outbid = has_camera && !is_skipped && Turns::first_waiting(world).is_some();
    let server = world.resource::<AssetServer>().clone();
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let Ok((
        asked,
        timeline,
        mut playhead,
        mut inherited,
        (mut moment, mut route),
        player,
        upcoming,
    )) = entity.get_components_mut::<(
        &Take,
        &TakeTimeline,
        &mut Playhead,
        &mut Inherited,
        (&mut Moment, &mut Route),
        Option<&mut SequencePlayer>,
        Option<&mut Upcoming>,
    )>()
    else {
        return;
    };
    let mut passed = mem::take(&mut inherited.passed);
    passed.push(asked.sequence.clone());
    passed.retain(|_| is_skipped);
    let next = match playhead.course.leaves_for.as_deref().and_then(|file| asset_path(file).ok()) {
        Some(path) => Some(TimelineLoad::new(server.load(path))),
        None => upcoming.map(|mut upcoming| mem::take(&mut upcoming.load)),
    };
    let then = match next.filter(|next| leads_on && !passed.contains(&next.sequence)) {
        Some(_) if is_outbid => Err(FinishReason::Replaced),
        Some(load) => {
            let (played, spent) = (playhead.played(), mem::take(&mut playhead.spent));
            Ok(Pending {
                load,
                is_skipped,
                inherited: Inherited { passed, played, spent, ..default() },
                ..default()
            })
        }
        None => Err(reason),
    };
    (moment.time, *route) = (playhead.secs().min(timeline.duration), playhead.course.route.clone());
    if let Some(mut player) = player {
        (player.playhead, player.playback, player.is_waiting) =
            (moment.time, Playback::Stopped, false);
    }
    let waits_again = has_camera && then.is_ok();
    entity.remove::<Upcoming>().insert(Ending { reason, then, markers });
    if waits_again {
        world.resource_mut::<Turns>().put_first(take);
    }
    world.trigger(Withdrawn(take));
    screen::leave(world, take, reason);
}

/// Leaves the world as a finished file says, and then makes the take pending again or concludes it.
pub(super) fn settle(world: &mut World, take: Entity) {
    let Some(reason) = world.get::<Ending>(take).map(|ending| ending.reason) else { return };
    // Only a skip reaches out to whoever has a name by now. A take that is cut short leaves newcomers alone.
    if reason == FinishReason::Skipped {
        Bindings::of(world, take, |world, bindings| bindings.check(world));
        stage::prepare(world, take, &mut default());
    }
    claims::release_at_last_moment(world, take, reason == FinishReason::Skipped);
    screen::turn_player(world, take);
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let Some((Ending { then, markers, .. }, playhead, playing)) =
        entity.take::<(Ending, Playhead, Playing)>()
    else {
        return;
    };
    let Playing { timeline, moment, mut bindings, route, motions, .. } = playing;
    let has_screen = entity.remove::<OfOneFile>().get::<Take>().is_some_and(Take::has_camera);
    stage::let_go(world, motions.dropped(&bindings, route.until(moment.time)));
    bindings.space(world, None);
    if reason.is_whole() {
        let (timeline, time, entities) = (timeline.0, moment.time, bindings.entities);
        world.resource_mut::<EndedTakes>().0.push(EndedTake {
            take,
            has_screen,
            timeline,
            time,
            route,
            entities,
            motions,
        });
        world.trigger(FileEnded);
        world.flush();
    }
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let Ok((mut asked, player)) =
        entity.get_components_mut::<(&mut Take, Option<&mut SequencePlayer>)>()
    else {
        return;
    };
    match then {
        Ok(mut next) => {
            // It takes over the options of the play, except where to start and how to loop.
            asked.sequence = next.load.sequence.clone();
            if let Some(mut player) = player {
                let (rate, clock) = (playhead.asked_rate(), player.clock);
                *player =
                    SequencePlayer { rate, clock, ..SequencePlayer::new(asked.sequence.clone()) };
            }
            next.inherited.origin = Sighting { first: None, ..bindings.origin };
            entity.insert(next);
        }
        Err(reason) => asked.outcome = Some(TakeOutcome::Finished(reason)),
    }
    markers.into_iter().for_each(|marker| announce(world, marker));
    if let Some(outcome) = world.get::<Take>(take).and_then(|it| it.outcome.clone()) {
        conclude(world, take, outcome);
    }
}

pub(super) fn settle_ended(
    world: &mut World,
    ended: &mut QueryState<(&Precedence, Entity), With<Ending>>,
) {
    let mut takes: Vec<_> =
        ended.iter(world).map(|(precedence, take)| (*precedence, take)).collect();
    // The winner's kept values go on last.
    takes.sort_unstable();
    takes.into_iter().for_each(|(_, take)| settle(world, take));
}

/// Ends a take for good.
pub(super) fn conclude(world: &mut World, take: Entity, outcome: TakeOutcome) {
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
    moving: Query<(&TakeMotions, &Bindings, &Route, &Moment), Allow<Disabled>>,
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
    let claims = claims.map(|mut claims| mem::take(&mut *claims)).unwrap_or_default();
    let dropped = moving.get(entity).map(|(motions, bindings, route, moment)| {
        motions.dropped(bindings, route.until(moment.time))
    });
    let (dropped, owns_entity, holder) =
        (dropped.unwrap_or_default(), take.owns_entity, take.holder);
    let (first, last) = (take.first.clone(), take.sequence.clone());
    commands.queue(move |world: &mut World| {
        claims::release(world, entity, claims, true);
        stage::let_go(world, dropped);
        world.trigger(Withdrawn(entity));
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<(OfOneFile, Pending, Precedence, Improvised, Called)>();
            match holder {
                Holder::Player => StoppedPlayer::note(&mut entity, first, &last),
                Holder::Cutscene | Holder::Alone => _ = entity.remove::<SequencePlayer>(),
            }
        }
        announce(world, ended);
        // An observer may have given the entity another play.
        if owns_entity && world.get::<Take>(entity).is_none() {
            _ = world.try_despawn(entity);
        }
    });
}
