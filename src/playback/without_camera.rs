//! Starting, steering and ending the takes that have no camera, and so need wait for nothing but their files.

use std::{mem, task::Poll};

use bevy::prelude::*;

use super::{
    AskedAs, FinishReason, Pending, Playback, PlayedOut, SequencePlayer, Take, TakeCommand,
    TakeOutcome, Upcoming, advance_new, begin, conclude, finish,
    names::{Bindings, Casting, NameIndex},
    obey, poll, settle,
};
use crate::{base::driven::Precedence, sequence::SequenceAsset};

/// Files that may follow each other within one frame, so that a ring of empty ones cannot hang the game.
pub(crate) const MAX_HANDOVERS: usize = 64;

/// Commands to takes without the camera, in the order given.
#[derive(Resource, Default)]
pub(crate) struct OtherRequests(pub Vec<(Entity, TakeCommand)>);

/// On a player whose take has ended: how it was left, so that a change can be told.
#[derive(Component)]
pub(super) struct StoppedPlayer {
    sequence: AssetId<SequenceAsset>,
    playhead: f32,
}

impl StoppedPlayer {
    /// A player that has gone along a `next` chain from `first` to `last` goes back to its first file.
    pub fn note(entity: &mut EntityWorldMut, [first, last]: [Handle<SequenceAsset>; 2]) {
        if let Some(mut player) = entity.get_mut::<SequencePlayer>() {
            player.playback = Playback::Stopped;
            let stopped = Self { sequence: first.id(), playhead: player.playhead };
            if player.sequence == last {
                player.sequence = first;
            }
            entity.insert(stopped);
        }
    }
}

/// Makes `entity` a take of its own `SequencePlayer`, unless it is one.
pub(crate) fn adopt(entity: &mut EntityWorldMut) {
    if let Some(player) = entity.get::<SequencePlayer>().filter(|_| !entity.contains::<Take>()) {
        let pending = Pending::new(player.sequence.clone());
        Take::ask(
            entity.remove::<StoppedPlayer>(),
            pending,
            default(),
            AskedAs { has_camera: false, owns_entity: false },
        );
    }
}

pub(super) fn notice_removed_player(
    remove: On<Remove, SequencePlayer>,
    takes: Query<(), Or<(With<Take>, With<StoppedPlayer>)>>,
    mut commands: Commands,
) {
    if takes.contains(remove.entity) {
        commands.entity(remove.entity).try_remove::<(Take, StoppedPlayer)>();
    }
}

/// Whether the game has given a player another sequence, or has set a finished one going.
fn wants_new_play(
    player: &SequencePlayer,
    take: Option<&Take>,
    stopped: Option<&StoppedPlayer>,
) -> bool {
    match (take, stopped) {
        (Some(take), _) => player.sequence != take.sequence,
        (None, Some(was)) => {
            player.playback == Playback::Playing || player.sequence.id() != was.sequence
        }
        (None, None) => false,
    }
}

pub(super) fn notice_written_players(
    players: Query<
        (Entity, &SequencePlayer, Option<&Take>, Option<&StoppedPlayer>),
        Changed<SequencePlayer>,
    >,
    mut commands: Commands,
) {
    for (entity, ..) in
        players.iter().filter(|(_, player, take, stopped)| wants_new_play(player, *take, *stopped))
    {
        commands.queue(move |world: &mut World| _ = play_anew(world, entity));
    }
}

/// Ends the play on `entity`, which is about to have another. It first obeys what it has been told so far.
pub(crate) fn make_way(world: &mut World, entity: Entity) {
    let requests = &mut world.resource_mut::<OtherRequests>().into_inner().0;
    let told: Vec<_> = requests.extract_if(.., |(take, _)| *take == entity).collect();
    if !told.is_empty() {
        _ = world.get_mut::<super::Playhead>(entity).map(|mut playhead| playhead.player = None);
        obey_and_start(world, told, |_| vec![entity]);
    }
    conclude(world, entity, TakeOutcome::Finished(FinishReason::Replaced));
}

/// Starts the play that the game has asked for by writing to the player on `entity`, if it has.
pub(crate) fn play_anew(world: &mut World, entity: Entity) -> Option<()> {
    wants_new_play(world.get(entity)?, world.get(entity), world.get(entity)).then_some(())?;
    let mut written = world.get::<SequencePlayer>(entity)?.clone();
    let left_at = match world.get::<StoppedPlayer>(entity) {
        Some(stopped) => Some(stopped.playhead),
        None => world.get::<super::Playhead>(entity).map(super::Playhead::published),
    };
    if left_at == Some(written.playhead) && !written.is_seeking {
        written.playhead = 0.0;
    }
    if written.playback == Playback::Stopped {
        written.playback = Playback::Playing;
    }
    if let Some(playing) = world.get::<Take>(entity).map(|take| take.sequence.clone()) {
        world.get_mut::<SequencePlayer>(entity)?.sequence = playing;
    }
    make_way(world, entity);
    let mut entity = world.get_entity_mut(entity).ok()?;
    *entity.get_mut::<SequencePlayer>()? = written;
    adopt(&mut entity);
    Some(())
}

pub(super) fn has_work(
    requests: Res<OtherRequests>,
    pending: Query<&Precedence, With<Pending>>,
) -> bool {
    !requests.0.is_empty() || pending.iter().any(|precedence| !precedence.has_frame)
}

pub(super) fn control(
    world: &mut World,
    pending: &mut QueryState<(&Precedence, Entity), With<Pending>>,
) {
    let requests = mem::take(&mut world.resource_mut::<OtherRequests>().0);
    obey_and_start(world, requests, |world| {
        let mut takes: Vec<_> =
            pending.iter(world).map(|(precedence, take)| (*precedence, take)).collect();
        takes.retain(|(precedence, _)| !precedence.has_frame);
        takes.sort_unstable();
        takes.into_iter().map(|(_, take)| take).collect()
    });
}

fn obey_and_start(
    world: &mut World,
    requests: Vec<(Entity, TakeCommand)>,
    pending: impl FnOnce(&mut World) -> Vec<Entity>,
) {
    for (take, command) in requests {
        if let Some(reason) = obey(world, take, command) {
            end_file(world, take, reason);
        }
    }
    let mut takes: Vec<_> = pending(world).into_iter().map(|take| (take, 0.0)).collect();
    while !takes.is_empty() {
        takes = start_ready(world, takes);
    }
}

fn end_file(world: &mut World, take: Entity, reason: FinishReason) -> bool {
    let goes_on = finish(world, take, reason, false);
    settle(world, take);
    goes_on == Some(true)
}

/// Starts those of `takes` that can, each with its head start. Gives the ones that a skip has taken on to another file.
fn start_ready(world: &mut World, takes: Vec<(Entity, f64)>) -> Vec<(Entity, f64)> {
    let mut ready = Vec::new();
    for (take, head_start) in takes {
        match poll(world, take) {
            Poll::Pending => {}
            Poll::Ready(Err(reason)) => conclude(world, take, TakeOutcome::Failed(reason)),
            Poll::Ready(Ok(timeline)) => {
                // All their names are asked for first, so that the world is searched once.
                if let Some(casting) = read_options(world, take) {
                    Bindings::want(&casting, &timeline, &mut world.resource_mut::<NameIndex>());
                    ready.push((take, timeline, head_start));
                }
            }
        }
    }
    let mut skipped_on = Vec::new();
    for (take, timeline, head_start) in ready {
        let player = Some(take).filter(|&take| world.get::<SequencePlayer>(take).is_some());
        if begin(world, take, timeline, (player, head_start)) == Some(true)
            && end_file(world, take, FinishReason::Skipped)
        {
            skipped_on.push((take, 0.0));
        }
    }
    skipped_on
}

/// Takes in what the game has put on the take's entity while it was loading, and gives its casting.
fn read_options(world: &mut World, take: Entity) -> Option<Casting> {
    let mut entity = world.get_entity_mut(take).ok()?;
    if let Ok((take, pending)) = entity.get_components::<(&Take, &Pending)>() {
        // A saved take, and a file that follows another, have their cast already.
        let casting =
            entity.get::<Casting>().filter(|_| pending.serial.is_none() && !take.has_started);
        match (entity.get::<SequencePlayer>().cloned(), casting.cloned()) {
            (Some(player), casting) => {
                let options = player.options(casting.as_ref(), take.options.clone());
                Take::ask_instead(&mut entity, &player, options);
            }
            (None, Some(Casting { roles, origin })) => {
                let options = &mut entity.get_mut::<Take>()?.into_inner().options;
                options.cast.retain(|(name, _)| roles.iter().all(|(own, _)| own != name));
                options.cast.extend(roles);
                options.origin = origin.or(options.origin);
            }
            (None, None) => {}
        }
    }
    Some(entity.get::<Take>()?.options.casting())
}

/// Goes on to the next file in the frame in which a take has played out, if that file is ready.
pub(super) fn hand_over(world: &mut World) {
    for _ in 0..MAX_HANDOVERS {
        let leads_on = |world: &World, take: Entity| {
            world.get::<Take>(take).is_some_and(|take| !take.has_camera)
                && Upcoming::is_ready(world, take) == Some(true)
        };
        let played_out = mem::take(&mut world.resource_mut::<PlayedOut>().0);
        let (going_on, others): (Vec<_>, _) =
            played_out.into_iter().partition(|(take, _)| leads_on(world, *take));
        world.resource_mut::<PlayedOut>().0 = others;
        if going_on.is_empty() {
            return;
        }
        going_on.iter().for_each(|&(take, _)| _ = end_file(world, take, FinishReason::Completed));
        start_ready(world, going_on);
        advance_new(world);
    }
}

/// Finishes the takes that have shown their last frame.
pub(super) fn end(world: &mut World) {
    for (take, _) in mem::take(&mut world.resource_mut::<PlayedOut>().0) {
        if world.get::<Take>(take).is_some_and(|take| !take.has_camera) {
            finish(world, take, FinishReason::Completed, false);
        }
    }
}
