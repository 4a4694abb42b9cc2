//! The way home, from the last picture of a take to the gameplay camera.

use bevy::prelude::*;

use super::{DirectorPhase, SequencePlayer};
use crate::{
    camera::Stage,
    camera::letterbox::Framing,
    curve::eased,
    eval::{CameraPose, LensState, blend_poses},
    sequence::Blend,
};

/// Even a cut home keeps the picture for the frame in which the take finished, so that a play
/// given in answer follows with no gameplay between.
pub(super) struct Handback {
    /// The camera that still holds the finished take's player.
    pub anchor: Entity,
    /// That player, as we left it.
    pub player: SequencePlayer,
    /// `None` if the take ended before it showed anything.
    from: Option<CameraPose>,
    /// `None` for a cut.
    blend: Option<Blend>,
    framing: Framing,
    elapsed: f32,
    has_been_shown: bool,
}

impl Handback {
    pub fn new(
        world: &World,
        stage: &Stage,
        anchor: Entity,
        blend: Option<Blend>,
        player: SequencePlayer,
        framing: Framing,
    ) -> Self {
        Self {
            anchor,
            from: stage.picture(),
            blend: blend.filter(|blend| blend.lasts() && stage.can_blend_with_gameplay(world)),
            player,
            framing,
            elapsed: 0.0,
            has_been_shown: false,
        }
    }

    pub fn has_picture(&self) -> bool {
        self.from.is_some()
    }

    /// With a play waiting, the player is not given control only to lose it again.
    pub fn phase(&self, play_is_waiting: bool) -> DirectorPhase {
        match self.blend {
            Some(_) if self.elapsed > 0.0 || !play_is_waiting => DirectorPhase::Handback,
            _ => DirectorPhase::Shooting,
        }
    }

    /// Moves on by one frame, and says whether the view is home.
    pub fn tick(&mut self, world: &World, stage: &Stage) -> bool {
        if !self.has_been_shown {
            return false;
        }
        self.elapsed += self.player.clock.delta(world) as f32;
        let needs_cut = stage.gameplay().is_some() && !stage.can_blend_with_gameplay(world);
        needs_cut || self.blend.is_none_or(|blend| self.elapsed >= blend.secs)
    }

    /// How far home the view is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.blend
            .filter(|_| self.elapsed > 0.0)
            .map_or(0.0, |blend| eased(blend.ease, self.elapsed / blend.secs))
    }

    pub fn present(&mut self, world: &mut World, stage: &mut Stage) {
        self.has_been_shown = true;
        let Some(mut pose) = self.from else { return };
        let weight = self.progress();
        if let Some(home) = stage.home().filter(|_| weight != 0.0) {
            pose = blend_poses(&pose, &home, weight, &LensState::default());
            self.framing.opened = weight;
        }
        stage.show(world, &pose, self.framing, false);
    }

    /// Notes that the take's own last frame is the one on screen.
    pub fn already_shown(mut self) -> Self {
        self.has_been_shown = true;
        self
    }
}
