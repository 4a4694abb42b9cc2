//! Plays that a game asks for by adding a [`SequencePlayer`], or by writing to one.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Playback, Playhead, SequencePlayer, Take,
    lifecycle::{Ask, Ending, Pending, ask, settle},
    take::Holder,
    turns::{Request, Turns, make_way},
};
use crate::{base::driven::Precedence, camera::CineCamera, sequence::SequenceAsset};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(notice_added_player)
        .add_observer(notice_replaced_player)
        .add_observer(notice_removed_player);
    let world = app.world_mut();
    let spawned_early: Vec<_> =
        world.query_filtered::<Entity, With<SequencePlayer>>().iter(world).collect();
    spawned_early.into_iter().for_each(|entity| adopt(world, entity));
}

/// On a player whose take has ended: how it was left, so that a change can be told.
#[derive(Component)]
pub(super) struct StoppedPlayer {
    sequence: AssetId<SequenceAsset>,
    playhead: f32,
}

impl StoppedPlayer {
    /// A player that has gone along a `next` chain from `first` to `last` goes back to its first file.
    pub fn note(
        entity: &mut EntityWorldMut,
        first: Handle<SequenceAsset>,
        last: &Handle<SequenceAsset>,
    ) {
        if let Some(mut player) = entity.get_mut::<SequencePlayer>() {
            player.playback = Playback::Stopped;
            let stopped = Self { sequence: first.id(), playhead: player.playhead };
            if player.sequence == *last {
                player.sequence = first;
            }
            entity.insert(stopped);
        }
    }
}

fn notice_added_player(
    add: On<Add, SequencePlayer>,
    takes: Query<(), With<Take>>,
    mut commands: Commands,
) {
    if let Some(entity) = Some(add.entity).filter(|&entity| !takes.contains(entity)) {
        commands.queue(move |world: &mut World| adopt(world, entity));
    }
}

/// A player that is put over one that has just finished starts a new play.
fn notice_replaced_player(
    insert: On<Insert, SequencePlayer>,
    finished: Query<(&SequencePlayer, &Ending)>,
    mut commands: Commands,
) {
    let take = insert.entity;
    if let Some((player, _)) = finished.get(take).ok().filter(|(_, ending)| ending.is_last()) {
        let player = player.clone();
        commands.queue(move |world: &mut World| settle(world, take));
        commands.entity(take).try_insert(player);
    }
}

fn notice_removed_player(
    remove: On<Remove, SequencePlayer>,
    takes: Query<(), Or<(With<Take>, With<StoppedPlayer>)>>,
    mut commands: Commands,
) {
    if takes.contains(remove.entity) {
        commands.entity(remove.entity).try_remove::<(Take, StoppedPlayer)>();
    }
}

/// Makes `entity` the take of its own player, unless it is one.
fn adopt(world: &mut World, entity: Entity) {
    if let Some(player) =
        world.get::<SequencePlayer>(entity).filter(|_| world.get::<Take>(entity).is_none())
    {
        let is_camera = world.get::<CineCamera>(entity).is_some();
        let holder = if is_camera { Holder::Cutscene } else { Holder::Player };
        let play = Ask {
            player: player.clone(),
            options: default(),
            holder,
            owns_entity: false,
            serial: None,
        };
        ask_at_once(world, entity, play);
    }
}

fn ask_at_once(world: &mut World, take: Entity, play: Ask) {
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let request = (play.holder == Holder::Cutscene).then_some(Request::Screen {
        take,
        is_queued: false,
        saved_as: None,
    });
    ask(&mut entity, play);
    world.resource_mut::<Turns>().requests.extend(request);
}

/// Whether the game has given a player another sequence, or has set a finished one going.
#[inline(always)]
fn wants_new_play(
    player: &SequencePlayer,
    take: Option<&Take>,
    stopped: Option<&StoppedPlayer>,
) -> bool {
    match (take, stopped) {
        (Some(take), _) => match (&player.sequence, &take.sequence) {
            // Every playing take comes here in every frame, and this is quicker than their ids.
            (Handle::Strong(now), Handle::Strong(was)) if Arc::ptr_eq(now, was) => false,
            (now, was) => now != was,
        },
        (None, Some(was)) => {
            player.playback == Playback::Playing || player.sequence.id() != was.sequence
        }
        (None, None) => false,
    }
}

pub(super) fn notice_written_players(
    mut players: ParamSet<(
        Query<
            (Entity, &SequencePlayer, Option<&Take>, Option<&StoppedPlayer>),
            Changed<SequencePlayer>,
        >,
        Query<
            (Entity, &mut Take, &mut Precedence),
            (With<CineCamera>, With<Pending>, Added<SequencePlayer>),
        >,
    )>,
    mut turns: ResMut<Turns>,
    mut commands: Commands,
) {
    for (entity, player, take, stopped) in &players.p0() {
        if wants_new_play(player, take, stopped) {
            commands.queue(move |world: &mut World| play_anew(world, entity));
        }
    }
    // An entity may be given its player first and its `CineCamera` after, as a scene file does.
    for (take, mut asked, mut precedence) in players.p1().iter_mut().filter(|it| !it.1.has_camera())
    {
        (asked.holder, precedence.has_screen) = (Holder::Cutscene, true);
        turns.requests.push(Request::Screen { take, is_queued: false, saved_as: None });
    }
}

/// Starts the play that the game has asked for by writing to the player on `entity`, if it has.
pub(super) fn play_anew(world: &mut World, entity: Entity) {
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    let Ok((mut written, take, stopped, playhead)) = holder.get_components_mut::<(
        &mut SequencePlayer,
        Option<&Take>,
        Option<&StoppedPlayer>,
        Option<&Playhead>,
    )>() else {
        return;
    };
    if !wants_new_play(&written, take, stopped) {
        return;
    }
    let mut player = written.clone();
    let left_at = stopped.map(|it| it.playhead).or(playhead.map(|it| it.published));
    if left_at == Some(player.playhead) && !player.is_seeking {
        player.playhead = 0.0;
    }
    if player.playback == Playback::Stopped {
        player.playback = Playback::Playing;
    }
    let mut play = Ask {
        player,
        options: default(),
        holder: Holder::Player,
        owns_entity: false,
        serial: None,
    };
    if let Some(take) = take {
        (play.holder, play.owns_entity) = (take.holder, take.owns_entity);
        // A player of the game's has its `Casting` read again.
        if take.holder != Holder::Player {
            play.options = take.options.clone();
        }
        // What was written is not for the play that is ending.
        written.sequence = take.sequence.clone();
        if let Some(playhead) = playhead {
            (written.playhead, written.rate, written.is_seeking) =
                (playhead.published, playhead.rate, false);
        }
        make_way(world, entity);
    }
    // The game may go on writing to it while the file loads.
    let player = play.player.clone();
    ask_at_once(world, entity, play);
    _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.insert_if_new(player));
}
