//! Cutscenes, which take turns at the frame: requests in, phases and messages out.

use std::{collections::VecDeque, mem, sync::Arc, task::Poll};

use bevy::prelude::*;

use super::{
    CameraRequest, Frame, SequenceFailed, SequenceFinished, SequenceStarted,
    anchor::{self, put_player, remove_player},
    blend_home::Handback,
    filming::Filming,
    owner::Owner,
};
use crate::{
    base::{lend::lend, schedules::Awake},
    camera::CameraHandoff,
    playback::{
        self, FinishReason, MAX_HANDOVERS, Pending, PlayOptions, Playback, PlayedOut, Playhead,
        SequencePlayer, Take, TakeCommand, TakeOutcome, TakeTimeline, Upcoming,
    },
    timeline::Timeline,
};

pub(crate) enum Request {
    Play(Entity),
    Queue(Entity),
    /// A saved play: whether it was still waiting for its turn, and its place among the plays.
    Resume(Entity, (bool, u64)),
    /// For that cutscene, or with `None` for whichever `DirectorCommands` are about.
    Command(Option<Entity>, TakeCommand),
}

#[derive(Resource, Default)]
pub(crate) struct CutsceneQueue {
    requests: Vec<Request>,
    /// Plays that wait for their files, or for the viewfinder to close. They start in order.
    waiting: VecDeque<Entity>,
    /// Plays that wait for the running one to end.
    queued: VecDeque<Entity>,
    /// The first of those, once there is nothing more to load for it.
    prefetched: Option<Entity>,
}

impl CutsceneQueue {
    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Forgets `take`, whose entity is about to be another play.
    pub fn forget(&mut self, take: Entity) {
        self.requests.retain(|request| match *request {
            Request::Play(of) | Request::Queue(of) | Request::Resume(of, _) => of != take,
            Request::Command(of, _) => of != Some(take),
        });
        [&mut self.waiting, &mut self.queued]
            .into_iter()
            .for_each(|line| line.retain(|&of| of != take));
    }

    pub(super) fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}

pub(super) fn is_busy(queue: Res<CutsceneQueue>, frame: Res<Frame>) -> bool {
    frame.cutscene().is_some()
        || frame.handback().is_some()
        || !(queue.requests.is_empty() && queue.waiting.is_empty() && queue.queued.is_empty())
}

/// The world and its cameras. A handoff changes several entities that must agree within one frame.
struct Cutscenes<'a> {
    world: &'a mut World,
    handoff: &'a mut CameraHandoff,
}

/// Runs `step`, and then publishes the state.
fn direct(world: &mut World, step: impl FnOnce(&mut Cutscenes)) {
    lend(world, |world, handoff: &mut CameraHandoff| {
        step(&mut Cutscenes { world, handoff });
        Frame::publish(world, handoff);
    });
}

pub(super) fn control(world: &mut World) {
    direct(world, |cutscenes| {
        cutscenes.notice_outside_changes();
        let mut requests = mem::take(&mut cutscenes.queue().requests);
        // A game restores its takes in any order.
        let turn = |request: &Request| {
            if let Request::Resume(_, turn) = request { Some(*turn) } else { None }
        };
        requests
            .chunk_by_mut(|a, b| turn(a).and(turn(b)).is_some())
            .for_each(|run| run.sort_by_key(turn));
        requests.into_iter().for_each(|request| cutscenes.obey(request));
        cutscenes.start_ready(0.0);
        cutscenes.prefetch();
    });
}

pub(super) fn glide(world: &mut World) {
    world.resource_mut::<Awake>().wake();
    direct(world, |cutscenes| {
        let Some(mut handback) = cutscenes.frame().handback().cloned() else { return };
        if cutscenes.first_waiting().is_some() {
        } else if handback.tick(cutscenes.world, cutscenes.handoff) {
            cutscenes.cut_home(FinishReason::Completed);
        } else {
            cutscenes.set_handback(handback);
        }
    });
}

/// Goes on to the next file or the next in the queue in the frame in which a cutscene has played out, if that is ready.
pub(super) fn hand_over(world: &mut World) {
    direct(world, |cutscenes| {
        for _ in 0..MAX_HANDOVERS {
            let Some((mut filming, overrun)) = cutscenes.played_out() else { return };
            if !cutscenes.has_ready_successor(filming.take) {
                return;
            }
            // The next one blends from this one's very end.
            cutscenes.handoff.track_gameplay(cutscenes.world);
            filming.present(cutscenes.world, cutscenes.handoff);
            cutscenes.world.resource_mut::<PlayedOut>().0.retain(|(take, _)| *take != filming.take);
            cutscenes.finish(FinishReason::Completed);
            cutscenes.start_ready(overrun);
            playback::advance_new(cutscenes.world);
        }
    });
}

pub(super) fn film(world: &mut World) {
    direct(world, |cutscenes| {
        cutscenes.survive_lost_cameras();
        if let Some(mut handback) = cutscenes.frame().handback().cloned() {
            handback.present(cutscenes.world, cutscenes.handoff);
            cutscenes.set_handback(handback);
        } else if let Some(mut filming) = cutscenes.frame().cutscene() {
            filming.present(cutscenes.world, cutscenes.handoff);
            cutscenes.world.resource_mut::<Frame>().set_filming(filming);
            if cutscenes.played_out().is_some() {
                // Its fields are given back in the next frame, when this one has been rendered.
                cutscenes.finish_on_screen(FinishReason::Completed);
                cutscenes.world.resource_mut::<Frame>().handback_mut().map(Handback::mark_shown);
                cutscenes.call_queued();
            }
        }
    });
}

impl Cutscenes<'_> {
    fn frame(&self) -> &Frame {
        self.world.resource()
    }

    fn queue(&mut self) -> &mut CutsceneQueue {
        self.world.resource_mut::<CutsceneQueue>().into_inner()
    }

    fn set_handback(&mut self, changed: Handback) {
        _ = self.world.resource_mut::<Frame>().handback_mut().map(|handback| *handback = changed);
    }

    fn played_out(&self) -> Option<(Filming, f64)> {
        let filming = self.frame().cutscene()?;
        Some((filming, self.world.resource::<PlayedOut>().overrun(filming.take)?))
    }

    /// One end of one line. The game may have stopped or despawned any play in it.
    fn living(
        &mut self,
        line: fn(&mut CutsceneQueue) -> &mut VecDeque<Entity>,
        pop: fn(&mut VecDeque<Entity>) -> Option<Entity>,
        peek: fn(&VecDeque<Entity>) -> Option<&Entity>,
    ) -> Option<Entity> {
        loop {
            let take = *peek(line(self.queue()))?;
            if self.world.get::<Take>(take).is_some_and(Take::has_camera) {
                return Some(take);
            }
            pop(line(self.queue()));
        }
    }

    fn first_waiting(&mut self) -> Option<Entity> {
        self.living(|queue| &mut queue.waiting, VecDeque::pop_front, VecDeque::front)
    }

    fn last_waiting(&mut self) -> Option<Entity> {
        self.living(|queue| &mut queue.waiting, VecDeque::pop_back, VecDeque::back)
    }

    fn first_queued(&mut self) -> Option<Entity> {
        self.living(|queue| &mut queue.queued, VecDeque::pop_front, VecDeque::front)
    }

    /// Calls up the next queued play if nothing is ahead of it, and gives whichever play is next.
    fn call_queued(&mut self) -> Option<Entity> {
        if self.first_waiting().is_none() && self.frame().cutscene().is_none() {
            let next = self.first_queued()?;
            self.queue().queued.pop_front();
            self.queue().waiting.push_back(next);
        }
        self.first_waiting()
    }

    /// Loads what the next in the queue needs while this one plays, so that it follows at once.
    fn prefetch(&mut self) {
        if let Some(next) = self.first_queued()
            && self.queue().prefetched != Some(next)
            && playback::poll(self.world, next).is_ready()
        {
            self.queue().prefetched = Some(next);
        }
    }

    fn has_ready_successor(&mut self, take: Entity) -> bool {
        let is_ready = |cutscenes: &mut Self| {
            let next = cutscenes.first_queued();
            next.is_some_and(|next| {
                matches!(playback::poll(cutscenes.world, next), Poll::Ready(Ok(_)))
            })
        };
        self.first_waiting().is_none()
            && !Frame::is_reserved(self.world)
            && Upcoming::is_ready(self.world, take).unwrap_or_else(|| is_ready(self))
    }

    /// Ends the cutscene's file, and leaves the cameras held for whatever comes next. Gives its take, to be settled.
    fn finish_on_screen(&mut self, reason: FinishReason) -> Option<Entity> {
        let Filming { take, anchor, sequence, framing, .. } = self.frame().cutscene()?;
        let of_file =
            self.world.get::<TakeTimeline>(take).and_then(|it| it.file().sequence.blend_out());
        let blend =
            self.world.get::<Take>(take).and_then(|take| take.options.blend_out).or(of_file);
        let is_outbid = self.first_waiting().is_some();
        if playback::finish(self.world, take, reason, is_outbid) == Some(true) {
            self.queue().waiting.push_front(take);
        }
        self.world.write_message(SequenceFinished { camera: anchor, sequence, reason });
        let handback = Handback::new(self.world, self.handoff, anchor, blend, framing);
        Frame::pass(self.world, self.handoff, Owner::GlideHome(handback));
        Some(take)
    }

    fn finish(&mut self, reason: FinishReason) {
        if let Some(take) = self.finish_on_screen(reason) {
            playback::settle(self.world, take);
        }
    }

    /// As [`Self::finish`], and takes the player off its camera. Says whether the frame was ours.
    fn clear_screen(&mut self, reason: FinishReason) -> bool {
        self.finish(reason);
        let anchor = self.frame().handback().map(|handback| handback.anchor);
        anchor.map(|anchor| remove_player(self.world, anchor)).is_some()
    }

    fn cut_home(&mut self, reason: FinishReason) {
        if self.clear_screen(reason) {
            Frame::pass(self.world, self.handoff, Owner::Gameplay);
        }
    }

    fn skip(&mut self) {
        self.finish(FinishReason::Skipped);
        if self.frame().handback().is_some_and(|handback| !handback.has_picture()) {
            self.cut_home(FinishReason::Skipped);
        }
    }

    /// Moves the player to the filming camera if its own is gone, and goes home if both are.
    fn survive_lost_cameras(&mut self) {
        let can_film = |camera: &Entity| CameraHandoff::can_film(self.world, *camera);
        let (cutscene, camera) = (self.frame().cutscene(), self.handoff.filming().filter(can_film));
        match (cutscene, camera) {
            (Some(filming), _) if self.world.get::<Playhead>(filming.take).is_none() => {
                return self.cut_home(FinishReason::Stopped);
            }
            (Some(filming), _) if can_film(&filming.anchor) => {}
            (Some(filming), Some(camera)) => _ = self.move_player(filming, camera),
            (None, _) if self.frame().handback().is_none() => return,
            (None, Some(_)) => {}
            (_, None) => return self.cut_home(FinishReason::Interrupted),
        }
        self.handoff.track_gameplay(self.world);
    }

    fn move_player(&mut self, filming: Filming, anchor: Entity) -> Option<()> {
        remove_player(self.world, filming.anchor);
        self.world.resource_mut::<Frame>().set_filming(Filming { anchor, ..filming });
        let mut player =
            SequencePlayer::new(self.world.get::<Take>(filming.take)?.sequence().clone());
        let mut playhead = self.world.get_mut::<Playhead>(filming.take)?;
        playhead.player = Some(anchor);
        playhead.write(&mut player);
        put_player(self.world, anchor, player);
        Some(())
    }

    /// Reacts to what the game did to the phase, the cameras, the take or the player.
    fn notice_outside_changes(&mut self) {
        if Frame::is_reserved(self.world) {
            self.cut_home(FinishReason::Interrupted);
        }
        self.survive_lost_cameras();
        if let Some(filming) = self.frame().cutscene() {
            match self.world.get::<SequencePlayer>(filming.anchor) {
                None => self.cut_home(FinishReason::Stopped),
                Some(player) if player.sequence.id() != filming.sequence => {
                    _ = self.swap_sequence(filming)
                }
                Some(_) => {}
            }
        } else if let Some(mut handback) = self.frame().handback().cloned()
            && let Some(player) = handback.replaced_player(self.world).cloned()
        {
            let (anchor, options) = (handback.anchor, player.options(None, default()));
            let options = PlayOptions { start_at: None, ..options };
            handback.player = Some(player.clone());
            self.set_handback(handback);
            let take = anchor::ask_for(self.world, (anchor, &player), options, Playback::Playing);
            self.queue().waiting.push_back(take);
        }
    }

    /// The game has put another handle in the player. That names what is playing until the new one starts.
    fn swap_sequence(&mut self, filming: Filming) -> Option<()> {
        let take = self.world.get::<Take>(filming.take)?;
        let (playing, options) = (take.sequence().clone(), take.options.clone());
        let mut player = self.world.get_mut::<SequencePlayer>(filming.anchor)?;
        let asked = player.clone();
        player.sequence = playing;
        let last = self.last_waiting().and_then(|take| self.world.get::<Take>(take));
        if last.is_none_or(|last| *last.sequence() != asked.sequence) {
            let options = PlayOptions { start_at: None, ..asked.options(None, options) };
            let take =
                anchor::ask_for(self.world, (filming.anchor, &asked), options, asked.playback);
            self.queue().waiting.push_back(take);
        }
        Some(())
    }

    /// Ends a play that will not start, and removes its hand-placed player, so that another can be placed.
    fn drop_play(&mut self, take: Entity, outcome: TakeOutcome) {
        let placed_on = self.world.get::<CameraRequest>(take).and_then(|request| request.camera);
        if let Some(camera) = placed_on.filter(|&camera| Some(camera) != self.frame().anchor()) {
            remove_player(self.world, camera);
        }
        playback::conclude(self.world, take, outcome);
    }

    /// Each request finds things as it would a frame after the one before, except that a stop forestalls a start.
    fn obey(&mut self, request: Request) {
        self.call_queued();
        match request {
            Request::Play(take) | Request::Resume(take, (false, _)) => {
                self.queue().waiting.push_back(take)
            }
            Request::Queue(take) | Request::Resume(take, (true, _)) => {
                self.queue().queued.push_back(take)
            }
            Request::Command(None, TakeCommand::Stop) => self.stop_all(),
            Request::Command(Some(take), TakeCommand::Stop)
                if self.world.get::<Pending>(take).is_some() =>
            {
                self.drop_play(take, TakeOutcome::Finished(FinishReason::Stopped))
            }
            Request::Command(take, command) => {
                self.start_ready(0.0);
                let (running, last) =
                    (self.frame().cutscene().map(|filming| filming.take), self.last_waiting());
                let addressed =
                    if command == TakeCommand::Skip { last.or(running) } else { running.or(last) };
                match take.or(addressed).and_then(|take| playback::obey(self.world, take, command))
                {
                    Some(FinishReason::Skipped) => self.skip(),
                    Some(reason) => self.cut_home(reason),
                    None => {}
                }
                self.start_ready(0.0);
            }
        }
    }

    fn stop_all(&mut self) {
        let queued = mem::take(&mut self.queue().queued);
        // A play that was skipped first still owes its end states and its two messages.
        let is_owed = |world: &World, take: Entity| {
            world.get::<Pending>(take).is_some_and(|it| it.is_skipped)
        };
        let waiting = mem::take(&mut self.queue().waiting);
        let (owed, dropped): (_, VecDeque<_>) =
            waiting.into_iter().partition(|&take| is_owed(self.world, take));
        self.queue().waiting = owed;
        self.cut_home(FinishReason::Stopped);
        for take in dropped.into_iter().chain(queued) {
            self.drop_play(take, TakeOutcome::Finished(FinishReason::Stopped));
        }
    }

    /// Starts the plays whose turn it is and whose files have come. The first gets `head_start` seconds.
    fn start_ready(&mut self, mut head_start: f64) {
        while !Frame::is_reserved(self.world)
            && let Some(take) = self.call_queued()
        {
            if !anchor::follow_player(self.world, take) {
                self.drop_play(take, TakeOutcome::Finished(FinishReason::Stopped));
                continue;
            }
            let Poll::Ready(outcome) = playback::poll(self.world, take) else { return };
            self.queue().waiting.pop_front();
            match outcome {
                Ok(timeline) => {
                    self.clear_screen(FinishReason::Replaced);
                    if self.start(take, timeline, mem::take(&mut head_start)) == Some(true) {
                        self.skip();
                    }
                }
                Err(reason) => {
                    if let Some(sequence) =
                        self.world.get::<Take>(take).map(|take| take.sequence().id())
                    {
                        self.world
                            .write_message(SequenceFailed { sequence, reason: reason.clone() });
                    }
                    self.drop_play(take, TakeOutcome::Failed(reason));
                }
            }
        }
    }

    /// Says whether the take is to be skipped at once.
    fn start(&mut self, take: Entity, timeline: Arc<Timeline>, head_start: f64) -> Option<bool> {
        let mut entity = self.world.get_entity_mut(take).ok()?;
        let request = entity.take::<CameraRequest>().unwrap_or_default();
        let asked = entity.get::<Take>()?;
        let (options, sequence) = (asked.options.clone(), asked.sequence().clone());
        self.handoff.hold(self.world);
        let anchor =
            anchor::choose(self.world, self.handoff, &timeline, (request.camera, &options));
        let mut filming =
            Filming::new(self.world, self.handoff, (take, &timeline), anchor, &options);
        if let Some(memory) = request.memory {
            (filming.memory, filming.is_resumed) = (memory, true);
        }
        Frame::pass(self.world, self.handoff, Owner::Cutscene(filming));
        self.world.write_message(SequenceStarted { camera: anchor, sequence: sequence.id() });
        put_player(self.world, anchor, SequencePlayer::new(sequence));
        playback::begin(self.world, take, timeline, (Some(anchor), head_start))
    }
}
