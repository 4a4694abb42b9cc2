//! One play of one sequence, from its start to its finish.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    FinishReason, MarkerReached, Moment, PlayOptions, Playback, Screening, SequenceFinished,
    SequencePlayer, SequenceStarted, commands::Play, handback::Handback, playhead::Playhead,
};
use crate::{camera::Stage, eval::CompiledSequence, sequence::Marker};

pub(super) struct Take {
    pub screening: Screening,
    pub options: PlayOptions,
    /// The player as we last left it. Any difference is the game's doing.
    pub player: SequencePlayer,
    pub moment: Moment,
    pub has_ended: bool,
    playhead: Playhead,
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
        stage.hold(world);
        let anchor = (play.camera.filter(|&camera| Stage::can_film(world, camera)))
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
        };
        world.entity_mut(anchor).insert(player.clone());
        world.write_message(SequenceStarted { camera: anchor, sequence: player.sequence.id() });

        let mut screening = Screening::new(world, stage, Arc::new(sequence), anchor);
        screening.letterbox = options.letterbox;
        Self {
            screening,
            options,
            player,
            moment: default(),
            has_ended: false,
            playhead,
            is_first_frame: true,
        }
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
        let step = self.playhead.advance(delta, player.loop_mode, &sequence, &mut report);
        if step.reversed {
            player.rate = -player.rate;
        }
        player.playhead = self.playhead.secs();
        self.has_ended = step.ended;
        self.moment = Moment {
            time: player.playhead,
            step: delta.abs() as f32,
            jumped: is_first_frame || sought || step.wrapped,
        };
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
        Screening::end(world);
        world.write_message(SequenceFinished {
            camera: self.anchor(),
            sequence: self.player.sequence.id(),
            reason,
        });
        let blend = self.options.blend_out.or(self.screening.sequence.blend_out());
        let framing = self.screening.framing(world);
        Handback::new(world, stage, self.anchor(), blend, self.player.clock, framing)
    }
}

pub(super) fn remove_player(world: &mut World, anchor: Entity) {
    if let Ok(mut anchor) = world.get_entity_mut(anchor) {
        anchor.remove::<SequencePlayer>();
    }
}
