//! The camera that holds a cutscene's [`SequencePlayer`], and players that the game places by hand.

use bevy::prelude::*;

use super::{CameraMemory, CutsceneQueue, Request};
use crate::{
    camera::{CameraHandoff, CineCamera},
    playback::{
        self, AskedAs, FinishReason, Pending, PlayOptions, Playback, SequencePlayer, Take,
        TakeOutcome, names::Casting,
    },
    timeline::Timeline,
};

/// On a camera whose `SequencePlayer` is that of the cutscene on screen.
#[derive(Component)]
pub(super) struct Anchor;

/// On a cutscene that has not begun: what it wants of the cameras.
#[derive(Component, Default)]
pub(crate) struct CameraRequest {
    /// The camera on which the game put a player by hand.
    pub(super) camera: Option<Entity>,
    /// Whether that player is this play's own, and still the game's to change or remove.
    pub(super) follows_player: bool,
    pub memory: Option<CameraMemory>,
}

impl CameraRequest {
    pub fn resuming(memory: Option<CameraMemory>) -> Self {
        Self { memory, ..default() }
    }
}

/// Spawns the play that a game asks for by setting up `player` on `camera` itself.
pub(super) fn ask_for(
    world: &mut World,
    (camera, player): (Entity, &SequencePlayer),
    options: PlayOptions,
    playback: Playback,
) -> Entity {
    let pending = Pending::new(player.sequence.clone()).with_playback(playback);
    let follows_player = world.get::<Anchor>(camera).is_none();
    let mut take =
        world.spawn(CameraRequest { camera: Some(camera), follows_player, memory: None });
    Take::ask(&mut take, pending, options, AskedAs { has_camera: true, owns_entity: true });
    take.id()
}

pub(super) fn notice_added_player(add: On<Add, SequencePlayer>, mut commands: Commands) {
    let entity = add.entity;
    commands.queue(move |world: &mut World| adopt_player(world, entity));
}

pub(super) fn adopt_player(world: &mut World, entity: Entity) {
    let Some(mut holder) = world.get_entity_mut(entity).ok().filter(|it| !it.contains::<Anchor>())
    else {
        return;
    };
    if !holder.contains::<CineCamera>() {
        playback::adopt(&mut holder);
    } else if let Some(player) = holder.get::<SequencePlayer>().cloned() {
        let take = ask_for(world, (entity, &player), default(), player.playback);
        world.resource_mut::<CutsceneQueue>().request(Request::Play(take));
    }
}

/// An entity may be given its player first and its `CineCamera` after, as a scene file does.
pub(super) fn notice_late_cameras(
    cameras: Query<
        (Entity, &SequencePlayer),
        (With<CineCamera>, With<Pending>, Added<SequencePlayer>),
    >,
    mut commands: Commands,
) {
    for (camera, player) in cameras.iter().map(|(camera, player)| (camera, player.clone())) {
        commands.queue(move |world: &mut World| {
            playback::conclude(world, camera, TakeOutcome::Finished(FinishReason::Replaced));
            if let Ok(mut holder) = world.get_entity_mut(camera) {
                holder.remove::<SequencePlayer>();
                holder.insert(player);
            }
        });
    }
}

/// Takes in what a hand-placed player says by now. False if the game has taken it away.
pub(super) fn follow_player(world: &mut World, take: Entity) -> bool {
    let request = world.get::<CameraRequest>(take).filter(|request| request.follows_player);
    let Some(camera) = request.and_then(|request| request.camera) else { return true };
    let Some(player) = world.get::<SequencePlayer>(camera).cloned() else { return false };
    let options = player.options(world.get::<Casting>(camera), default());
    _ = world.get_entity_mut(take).map(|mut take| Take::ask_instead(&mut take, &player, options));
    true
}

/// The camera for a take's player, and for the shots that name no camera.
pub(super) fn choose(
    world: &mut World,
    handoff: &mut CameraHandoff,
    timeline: &Timeline,
    (placed_on, options): (Option<Entity>, &PlayOptions),
) -> Entity {
    if let Some(camera) = placed_on.filter(|&camera| CameraHandoff::can_film(world, camera)) {
        return camera;
    }
    if let Some(camera) =
        options.through_gameplay_camera.then(|| handoff.gameplay_as_cine(world)).flatten()
    {
        return camera;
    }
    let mut cameras = timeline.cuts.all().iter().map(|&cut| timeline.camera_of(cut));
    let opening = cameras.next().flatten().filter(|_| cameras.all(|role| role.is_some()));
    (opening.and_then(|role| handoff.named(world, &timeline.roles.all[role].name)))
        .unwrap_or_else(|| handoff.spare_camera(world, |name| timeline.cuts_to(name)))
}

pub(super) fn put_player(world: &mut World, anchor: Entity, player: SequencePlayer) {
    _ = world.get_entity_mut(anchor).map(|mut anchor| _ = anchor.insert((Anchor, player)));
}

pub(super) fn remove_player(world: &mut World, anchor: Entity) {
    _ = world
        .get_entity_mut(anchor)
        .map(|mut anchor| _ = anchor.remove::<(Anchor, SequencePlayer)>());
}
