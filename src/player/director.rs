//! The state machine: requests in, phases and messages out.

use std::{collections::VecDeque, mem::take};

use bevy::{asset::LoadState, prelude::*};

use super::{
    CineCamera, DirectorPhase, DirectorState, FailReason, FinishReason, PlayOptions, Playback,
    SequenceFailed, SequencePlayer, Timeline, TrackHooks,
    commands::{Play, Request, Requests},
    handback::Handback,
    take::{Take, remove_player},
};
use crate::{
    camera::Stage,
    eval::{CompiledSequence, bake},
    lend::{Lendable, lend},
    sequence::SequenceAsset,
};

#[derive(Default)]
enum Mode {
    #[default]
    Idle,
    Shooting(Box<Take>),
    Leaving(Box<Handback>),
}

#[derive(Default)]
pub(super) struct Director {
    mode: Mode,
    /// Plays that wait for their asset, or for the viewfinder to close. They start in order.
    waiting: VecDeque<Play>,
    /// Plays that wait for the running take to end.
    queued: VecDeque<Play>,
    /// The sequence to come whose sounds have been asked for.
    prefetched: Option<AssetId<SequenceAsset>>,
    /// A new version of the playing sequence.
    reloaded: Option<CompiledSequence>,
}

pub(super) fn is_busy(director: Res<Lendable<Director>>, requests: Res<Requests>) -> bool {
    !matches!(director.mode, Mode::Idle)
        || !director.waiting.is_empty()
        || !director.queued.is_empty()
        || !requests.0.is_empty()
}

/// The play that a game asks for by setting up `player` itself.
fn play_of(player: &SequencePlayer, camera: Entity, options: PlayOptions) -> Play {
    let options = PlayOptions {
        rate: player.rate,
        clock: player.clock,
        loop_mode: player.loop_mode,
        ..options
    };
    Play {
        playback: player.playback,
        camera: Some(camera),
        ..Play::new(player.sequence.clone(), options)
    }
}

pub(super) fn adopt_players(
    players: Query<(Entity, &SequencePlayer), (Added<SequencePlayer>, With<CineCamera>)>,
    director: Res<Lendable<Director>>,
    mut requests: ResMut<Requests>,
) {
    for (camera, player) in players.iter().filter(|(camera, _)| Some(*camera) != director.anchor())
    {
        let start_at = Some(player.playhead).filter(|&t| t != 0.0);
        requests.0.push(Request::Play(play_of(
            player,
            camera,
            PlayOptions { start_at, ..default() },
        )));
    }
}

pub(super) fn reload_changed(
    mut events: MessageReader<AssetEvent<SequenceAsset>>,
    assets: Res<Assets<SequenceAsset>>,
    mut director: ResMut<Lendable<Director>>,
) {
    let Some(Director { mode: Mode::Shooting(take), reloaded, .. }) = director.get_mut() else {
        return events.clear();
    };
    let handle = &take.player.sequence;
    let changes = events.read().filter(|event| event.is_modified(handle)).count();
    if let Some(asset) = assets.get(handle).filter(|_| changes > 0) {
        match bake(asset) {
            Ok(sequence) => *reloaded = Some(sequence),
            Err(error) => {
                warn!("{}: {error}; the last good version plays on", label(handle, Some(asset)))
            }
        }
    }
}

/// What to call a sequence in the log.
fn label(handle: &Handle<SequenceAsset>, asset: Option<&SequenceAsset>) -> String {
    match (handle.path(), asset) {
        (Some(path), _) => path.to_string(),
        (None, Some(asset)) => format!("sequence {:?}", asset.name),
        (None, None) => "a sequence".into(),
    }
}

/// The baked sequence, or why there will be none. `None` while it is loading.
fn prepare(world: &mut World, play: &Play) -> Option<Result<CompiledSequence, FailReason>> {
    let handle = &play.sequence;
    if !play.skipped && !(world.resource::<TrackHooks>().preload)(world, handle.id()) {
        return None;
    }
    let asset = world.resource::<Assets<SequenceAsset>>().get(handle);
    let outcome = match (asset, world.resource::<AssetServer>().load_state(handle)) {
        (Some(asset), _) => bake(asset).map_err(FailReason::Bake),
        (None, LoadState::Loading) => return None,
        (None, LoadState::Failed(error)) => Err(FailReason::Load(error)),
        (None, LoadState::Loaded | LoadState::NotLoaded) => Err(FailReason::Missing),
    };
    Some(outcome.inspect_err(|reason| error!("cannot play {}: {reason}", label(handle, asset))))
}

/// Whether the viewfinder or an export has the frame.
fn is_authoring(world: &World) -> bool {
    world.resource::<super::Exporting>().0
        || world.resource::<DirectorState>().phase == DirectorPhase::Viewfinder
}

/// Runs `step` with the director and the stage at hand, and then publishes the state.
fn direct(world: &mut World, step: impl FnOnce(&mut Director, &mut World, &mut Stage)) {
    lend(world, |world, director: &mut Director| {
        lend(world, |world, stage: &mut Stage| {
            step(director, world, stage);
            director.publish(world, stage);
        });
    });
}

pub(super) fn control(world: &mut World) {
    direct(world, |director, world, stage| {
        director.notice_outside_changes(world, stage);
        for request in take(&mut world.resource_mut::<Requests>().0) {
            director.obey(world, stage, request);
        }
        if !is_authoring(world) {
            director.start_ready_plays(world, stage);
            director.prefetch(world);
        }
    });
}

pub(super) fn tick(world: &mut World) {
    direct(world, |director, world, stage| match &mut director.mode {
        Mode::Idle => {}
        Mode::Shooting(take) => take.tick(world),
        Mode::Leaving(handback) => {
            if director.waiting.is_empty() && handback.tick(world, stage) {
                director.cut_home(world, stage, FinishReason::Completed);
            }
        }
    });
}

pub(super) fn film(world: &mut World) {
    direct(world, |director, world, stage| {
        director.survive_lost_cameras(world, stage);
        match &mut director.mode {
            Mode::Idle => {}
            Mode::Leaving(handback) => handback.present(world, stage),
            Mode::Shooting(take) => {
                take.screening.present(world, stage, take.moment);
                if take.has_ended
                    && let Some(handback) = director.finish(world, stage, FinishReason::Completed)
                {
                    director.mode = Mode::Leaving(Box::new(handback.already_shown()));
                    director.call_queued();
                }
            }
        }
    });
}

impl Director {
    fn anchor(&self) -> Option<Entity> {
        match &self.mode {
            Mode::Idle => None,
            Mode::Shooting(take) => Some(take.anchor()),
            Mode::Leaving(handback) => Some(handback.anchor),
        }
    }

    fn publish(&self, world: &mut World, stage: &Stage) {
        world.resource_mut::<Timeline>().linger = match &self.mode {
            Mode::Leaving(handback) => (1.0 - handback.progress()).clamp(0.0, 1.0),
            _ => 0.0,
        };
        if is_authoring(world) {
            return;
        }
        let next = DirectorState {
            phase: match &self.mode {
                Mode::Idle => DirectorPhase::Idle,
                Mode::Shooting(_) => DirectorPhase::Shooting,
                Mode::Leaving(handback) => handback.phase(!self.waiting.is_empty()),
            },
            camera: stage.filming().or(self.anchor()),
            live_camera: stage.gameplay(),
            anchor: self.anchor(),
        };
        let mut state = world.resource_mut::<DirectorState>();
        if state.phase != next.phase {
            debug!("director: {:?} to {:?}, camera {:?}", state.phase, next.phase, next.camera);
        }
        state.set_if_neq(next);
    }

    /// Ends the take or the glide, and leaves the stage held for whatever comes next.
    fn finish(
        &mut self,
        world: &mut World,
        stage: &Stage,
        reason: FinishReason,
    ) -> Option<Handback> {
        match take(&mut self.mode) {
            Mode::Idle => None,
            Mode::Shooting(take) => {
                // A play that the game has asked for wins over the file's, but a skip's end states come first.
                if let Some(sequel) =
                    take.sequel(reason).filter(|play| play.skipped || self.waiting.is_empty())
                {
                    self.waiting.push_front(sequel);
                }
                Some(take.finish(world, stage, reason))
            }
            Mode::Leaving(handback) => Some(*handback),
        }
    }

    fn cut_home(&mut self, world: &mut World, stage: &mut Stage, reason: FinishReason) {
        if let Some(handback) = self.finish(world, stage, reason) {
            remove_player(world, handback.anchor);
            stage.release(world);
        }
    }

    fn skip(&mut self, world: &mut World, stage: &mut Stage) {
        if let Some(handback) = self.finish(world, stage, FinishReason::Skipped) {
            let has_picture = handback.has_picture();
            self.mode = Mode::Leaving(Box::new(handback));
            if !has_picture {
                self.cut_home(world, stage, FinishReason::Skipped);
            }
        }
    }

    fn survive_lost_cameras(&mut self, world: &mut World, stage: &mut Stage) {
        let has_camera = match &mut self.mode {
            Mode::Idle => return,
            Mode::Shooting(take) => take.keep_anchored(world, stage),
            Mode::Leaving(_) => {
                stage.filming().is_some_and(|camera| Stage::can_film(world, camera))
            }
        };
        stage.track_gameplay(world);
        if !has_camera {
            self.cut_home(world, stage, FinishReason::Interrupted);
        }
    }

    /// Reacts to what the game did to the phase, the cameras, the player or the file.
    fn notice_outside_changes(&mut self, world: &mut World, stage: &mut Stage) {
        if is_authoring(world) {
            self.cut_home(world, stage, FinishReason::Interrupted);
        }
        self.survive_lost_cameras(world, stage);
        let reloaded = self.reloaded.take();
        if let Mode::Leaving(handback) = &mut self.mode
            && let Some(player) = world.get::<SequencePlayer>(handback.anchor)
            && (player.sequence != handback.player.sequence
                || (player.playback, player.playhead) == (Playback::Playing, 0.0))
            && *player != handback.player
        {
            // The game has given the finished take's player something to play.
            handback.player = player.clone();
            self.waiting.push_back(Play {
                playback: default(),
                ..play_of(player, handback.anchor, default())
            });
        }
        let Mode::Shooting(take) = &mut self.mode else { return };
        if let Some(sequence) = reloaded {
            take.reload(world, sequence);
        }
        match world.get::<SequencePlayer>(take.anchor()) {
            None => self.cut_home(world, stage, FinishReason::Stopped),
            Some(player) if player.sequence != take.player.sequence => {
                let options = PlayOptions { start_at: None, ..take.options.clone() };
                self.waiting.push_back(play_of(player, take.anchor(), options));
            }
            Some(_) => {}
        }
    }

    /// Removes the hand-placed player of a play that will not start, so that another can be placed.
    fn forget(&self, world: &mut World, play: &Play) {
        if let Some(camera) = play.camera.filter(|&camera| Some(camera) != self.anchor()) {
            remove_player(world, camera);
        }
    }

    fn obey(&mut self, world: &mut World, stage: &mut Stage, request: Request) {
        match request {
            Request::Play(play) => self.waiting.push_back(play),
            Request::Queue(play) => {
                self.queued.push_back(play);
                self.call_queued();
            }
            Request::Continue => {
                if let Mode::Shooting(take) = &mut self.mode {
                    take.go_on();
                }
            }
            Request::Skip => match self.waiting.back_mut() {
                Some(play) => play.skipped = true,
                None => self.skip(world, stage),
            },
            Request::Stop => {
                // A play that was skipped first still owes its two messages.
                let (owed, dropped) =
                    take(&mut self.waiting).into_iter().partition(|play| play.skipped);
                self.waiting = owed;
                dropped.iter().for_each(|play| self.forget(world, play));
                self.queued.clear();
                self.cut_home(world, stage, FinishReason::Stopped);
            }
        }
    }

    /// Calls up the next queued play if nothing is ahead of it, and gives whichever play is next.
    fn call_queued(&mut self) -> Option<&Play> {
        if self.waiting.is_empty() && !matches!(self.mode, Mode::Shooting(_)) {
            self.waiting.extend(self.queued.pop_front());
        }
        self.waiting.front()
    }

    /// Loads the sounds of the sequence to come while this one plays, so that it follows at once.
    fn prefetch(&mut self, world: &mut World) {
        let Mode::Shooting(take) = &self.mode else { return };
        let coming =
            take.next.as_ref().or(self.queued.front().map(|play| &play.sequence)).map(Handle::id);
        if let Some(id) = coming.filter(|&id| {
            self.prefetched != coming && world.resource::<Assets<SequenceAsset>>().contains(id)
        }) {
            (world.resource::<TrackHooks>().preload)(world, id);
            self.prefetched = coming;
        }
    }

    fn start_ready_plays(&mut self, world: &mut World, stage: &mut Stage) {
        while let Some(outcome) = self.call_queued().and_then(|play| prepare(world, play))
            && let Some(play) = self.waiting.pop_front()
        {
            let sequence = match outcome {
                Ok(sequence) => sequence,
                Err(reason) => {
                    world.write_message(SequenceFailed { sequence: play.sequence.id(), reason });
                    self.forget(world, &play);
                    continue;
                }
            };
            if let Some(replaced) = self.finish(world, stage, FinishReason::Replaced) {
                remove_player(world, replaced.anchor);
            }
            let skipped = play.skipped;
            self.prefetched = None;
            self.mode = Mode::Shooting(Box::new(Take::start(world, stage, play, sequence)));
            if skipped {
                self.skip(world, stage);
            }
        }
    }
}
