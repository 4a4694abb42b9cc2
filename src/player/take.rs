//! One play of one sequence, from its start to its finish.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};

use super::{
    FinishReason, Leaves, MarkerReached, Moment, PlayOptions, Playback, Screening,
    SequenceFinished, SequencePlayer, SequenceStarted, SequenceWaiting, TrackHooks, commands::Play,
    handback::Handback, playhead::Playhead, waits::Waits,
};
use crate::{
    camera::Stage,
    eval::CompiledSequence,
    sequence::{Marker, SequenceAsset},
};

pub(super) struct Take {
    pub screening: Screening,
    pub options: PlayOptions,
    /// The player as we last left it. Any difference is the game's doing.
    pub player: SequencePlayer,
    pub moment: Moment,
    pub has_ended: bool,
    /// The sequence that the file names to follow, loading while this one plays.
    pub next: Option<Handle<SequenceAsset>>,
    passed: Vec<Handle<SequenceAsset>>,
    playhead: Playhead,
    waits: Waits,
    /// The time of the wait that the game was last told of.
    announced: Option<f32>,
    is_first_frame: bool,
}

/// The camera for a take's player, and for the shots that name no camera.
fn choose_anchor(world: &mut World, stage: &mut Stage, sequence: &CompiledSequence) -> Entity {
    let names_every_camera = sequence.cameras().all(|name| name.is_some());
    let opening = sequence.camera_of(0).filter(|_| names_every_camera);
    (opening.and_then(|name| stage.named(world, name)))
        .unwrap_or_else(|| stage.spare_camera(world, |name| sequence.cuts_to(name)))
}

impl Take {
    pub fn start(
        world: &mut World,
        stage: &mut Stage,
        play: Play,
        sequence: CompiledSequence,
    ) -> Self {
        // This take begins from the world as those before it have left it.
        (world.resource::<TrackHooks>().settle)(world);
        stage.hold(world);
        let anchor = (play.camera.filter(|&camera| Stage::can_film(world, camera)))
            .or_else(|| {
                play.options
                    .through_gameplay_camera
                    .then(|| stage.gameplay_as_cine(world))
                    .flatten()
            })
            .unwrap_or_else(|| choose_anchor(world, stage, &sequence));
        let options = play.options;
        let rate = if options.rate.is_finite() { options.rate } else { 1.0 };
        let natural_start = if rate < 0.0 { sequence.duration() } else { 0.0 };
        let start = options.start_at.filter(|t| !t.is_nan()).unwrap_or(natural_start);
        let playhead = Playhead::at(start, &sequence);
        let player = SequencePlayer {
            sequence: play.sequence,
            playhead: playhead.secs(),
            rate,
            playback: play.playback,
            clock: options.clock,
            loop_mode: options.loop_mode,
            is_waiting: false,
        };
        world.entity_mut(anchor).insert(player.clone());
        world.write_message(SequenceStarted { camera: anchor, sequence: player.sequence.id() });

        let mut take = Self {
            screening: Screening::new(
                world,
                stage,
                Arc::new(sequence),
                anchor,
                &options,
                play.last_origin,
            ),
            options,
            player,
            moment: default(),
            has_ended: false,
            next: None,
            passed: play.passed,
            playhead,
            waits: default(),
            announced: None,
            is_first_frame: true,
        };
        take.read_flow(world);
        take
    }

    /// Goes on with a new version of the sequence.
    pub fn reload(&mut self, world: &mut World, sequence: CompiledSequence) {
        self.screening.replace_sequence(world, Arc::new(sequence));
        self.read_flow(world);
    }

    /// Finds the sequence's waits, and starts loading the one that follows.
    fn read_flow(&mut self, world: &World) {
        let sequence = &self.screening.sequence;
        let mut stops = (world.resource::<TrackHooks>().stops)(sequence.tracks());
        stops.retain(|stop| stop.at <= sequence.duration());
        self.waits = Waits::new(stops);
        self.next = sequence.next().and_then(|text| {
            let path = AssetPath::try_parse(text)
                .inspect_err(|error| warn!("`next` is {text:?}: {error}"))
                .ok()?;
            Some(world.resource::<AssetServer>().load(path.into_owned()))
        });
    }

    pub fn go_on(&mut self) {
        self.waits.go_on(self.playhead.secs());
    }

    /// The play of the sequence that the file names, if the take ends in a way that leads to it.
    pub fn sequel(&self, reason: FinishReason) -> Option<Play> {
        let skipped = reason == FinishReason::Skipped;
        let next = self.next.clone().filter(|_| {
            (skipped || reason == FinishReason::Completed) && self.player.rate >= 0.0
        })?;
        let passed: Vec<_> = self
            .passed
            .iter()
            .chain([&self.player.sequence])
            .filter(|_| skipped)
            .cloned()
            .collect();
        let (rate, clock) = (self.player.rate, self.player.clock);
        let options = PlayOptions {
            rate,
            clock,
            start_at: None,
            loop_mode: default(),
            ..self.options.clone()
        };
        (!passed.contains(&next)).then(|| Play {
            skipped,
            passed,
            last_origin: self.screening.last_origin,
            ..Play::new(next, options)
        })
    }

    pub fn anchor(&self) -> Entity {
        self.screening.anchor
    }

    /// Moves the player to the filming camera if its own is gone. False if both are.
    pub fn keep_anchored(&mut self, world: &mut World, stage: &Stage) -> bool {
        if Stage::can_film(world, self.anchor()) {
            return true;
        }
        let Some(filming) = stage.filming().filter(|&camera| Stage::can_film(world, camera)) else {
            return false;
        };
        remove_player(world, self.anchor());
        self.screening.anchor = filming;
        world.entity_mut(filming).insert(self.player.clone());
        true
    }

    /// Takes in what the game wrote to the player, moves the playhead, and sends markers.
    pub fn tick(&mut self, world: &mut World) {
        let (camera, sequence) = (self.anchor(), self.screening.sequence.clone());
        let Some(written) = world.get::<SequencePlayer>(camera) else { return };
        let sought = written.playhead != self.player.playhead && !written.playhead.is_nan();
        if sought {
            self.playhead = Playhead::at(written.playhead, &sequence);
            self.waits.reset();
        }
        let player = &mut self.player;
        player.rate = if written.rate.is_finite() { written.rate } else { player.rate };
        (player.playback, player.clock, player.loop_mode) =
            (written.playback, written.clock, written.loop_mode);

        // The frame of a start or a seek shows exactly that moment.
        let is_first_frame = std::mem::take(&mut self.is_first_frame);
        let moves = player.playback == Playback::Playing && !is_first_frame && !sought;
        let delta = if moves { player.clock.delta(world) * f64::from(player.rate) } else { 0.0 };

        let id = player.sequence.id();
        let mut report = |marker: &Marker| {
            let name = marker.name.clone();
            world.write_message(MarkerReached { camera, sequence: id, name, time: marker.time });
        };
        if is_first_frame && !sought {
            self.playhead.touch(&sequence, &mut report);
        }
        let step =
            self.waits.advance(&mut self.playhead, delta, player.loop_mode, &sequence, &mut report);
        if let Some(stop) = self.waits.waiting().filter(|stop| self.announced != Some(stop.at)) {
            world.write_message(SequenceWaiting { camera, sequence: id, name: stop.name.clone() });
        }
        self.announced = self.waits.waiting().map(|stop| stop.at);
        player.is_waiting = self.announced.is_some();
        if step.reversed {
            player.rate = -player.rate;
        }
        player.playhead = self.playhead.secs();
        self.has_ended = step.ended;
        self.moment = Moment {
            time: player.playhead,
            step: delta.abs() as f32,
            jumped: is_first_frame || sought || step.wrapped || step.repeated,
            repeated: step.repeated && !step.wrapped,
            rate: if player.playback == Playback::Playing {
                player.rate * player.clock.speed(world)
            } else {
                0.0
            },
            held: step.held as f32,
        };
        self.screening.cue(world, self.moment);
        self.publish_player(world);
    }

    fn publish_player(&self, world: &mut World) {
        if let Some(mut player) = world.get_mut::<SequencePlayer>(self.anchor()) {
            player.set_if_neq(self.player.clone());
        }
    }

    /// Sends [`SequenceFinished`], and gives the way home from the picture on screen.
    pub fn finish(mut self, world: &mut World, stage: &Stage, reason: FinishReason) -> Handback {
        if reason == FinishReason::Skipped {
            let backward = self.player.rate < 0.0;
            self.player.playhead = if backward { 0.0 } else { self.screening.sequence.duration() };
        }
        self.player.playback = Playback::Stopped;
        self.publish_player(world);
        let is_whole = matches!(reason, FinishReason::Completed | FinishReason::Skipped);
        self.screening.end(
            world,
            self.player.playhead,
            if is_whole { Leaves::FinalState } else { Leaves::CurrentState },
        );
        world.write_message(SequenceFinished {
            camera: self.anchor(),
            sequence: self.player.sequence.id(),
            reason,
        });
        let blend = self.options.blend_out.or(self.screening.sequence.blend_out());
        let framing = self.screening.framing(world);
        Handback::new(world, stage, self.screening.anchor, blend, self.player, framing)
    }
}

pub(super) fn remove_player(world: &mut World, anchor: Entity) {
    if let Ok(mut anchor) = world.get_entity_mut(anchor) {
        anchor.remove::<SequencePlayer>();
    }
}
