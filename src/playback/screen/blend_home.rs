//! The way home, from the last picture of a take to the gameplay camera.

use bevy::prelude::*;

use super::{DirectorPhase, filming::Filming};
use crate::{
    base::{
        clock::ClockSource,
        curve::{eased, moments::has_come},
    },
    camera::{CameraHandoff, letterbox::Framing},
    sequence::{
        Blend,
        eval::{CameraPose, LensState, blend_about},
    },
};

/// How far the view still has to go on its way home from a cutscene.
///
/// What covered the cutscene's last frame, as a fade does, can lift by this.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlendHome {
    /// From 1 at the cutscene's end, and while the next one loads, down to 0. At any other time it is 0.
    pub remaining: f32,
}

/// Even a cut home keeps the picture for the frame in which the take finished, so that a play
/// given in answer follows with no gameplay between.
#[derive(Clone, Copy)]
pub(super) struct BlendingHome {
    /// The finished take's own camera.
    pub anchor: Entity,
    clock: ClockSource,
    /// `None` if the take ended before it showed anything.
    from: Option<CameraPose>,
    /// `None` for a cut.
    blend: Option<Blend>,
    framing: Framing,
    /// Seconds.
    elapsed: f64,
    /// Whether the take's last picture has been on screen.
    pub has_been_shown: bool,
}

fn can_blend(world: &World, handoff: &CameraHandoff, anchor: Entity) -> bool {
    handoff.can_blend_with_gameplay(world, handoff.filming().unwrap_or(anchor))
}

impl BlendingHome {
    pub fn new(
        world: &World,
        handoff: &CameraHandoff,
        filming: &Filming,
        blend: Option<Blend>,
        clock: ClockSource,
    ) -> Self {
        let Filming { anchor, framing, .. } = *filming;
        Self {
            anchor,
            clock,
            from: handoff.picture(),
            blend: blend.filter(|blend| blend.lasts() && can_blend(world, handoff, anchor)),
            framing,
            elapsed: 0.0,
            has_been_shown: false,
        }
    }

    /// Begins that `share` of the way home.
    pub fn leave_out(&mut self, share: f32, handoff: &CameraHandoff) {
        if let Some((from, home)) = self.from.as_mut().zip(handoff.home()).filter(|_| share > 0.0) {
            *from = blend_about(handoff.subject(), from, &home, share, &LensState::default());
        }
    }

    /// With a play waiting, the player is not given control only to lose it again.
    pub fn phase(&self, play_is_waiting: bool) -> DirectorPhase {
        match self.blend {
            Some(_) if self.elapsed > 0.0 || !play_is_waiting => DirectorPhase::Handback,
            _ => DirectorPhase::Shooting,
        }
    }

    /// Moves on by one frame, and says whether the view is home.
    pub fn tick(&mut self, world: &World, handoff: &CameraHandoff) -> bool {
        if !self.has_been_shown {
            return false;
        }
        self.elapsed += self.clock.delta(world);
        let needs_cut = handoff.gameplay().is_some() && !can_blend(world, handoff, self.anchor);
        needs_cut || self.blend.is_none_or(|blend| has_come(blend.secs, self.elapsed as f32))
    }

    /// How far home the view is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.blend
            .filter(|_| self.elapsed > 0.0)
            .map_or(0.0, |blend| eased(blend.ease, self.elapsed as f32 / blend.secs))
    }

    pub fn present(&mut self, world: &mut World, handoff: &mut CameraHandoff) {
        self.has_been_shown = true;
        let Some(mut pose) = self.from else { return };
        let weight = self.progress();
        if let Some(home) = handoff.home().filter(|_| weight != 0.0) {
            pose = blend_about(handoff.subject(), &pose, &home, weight, &LensState::default());
            self.framing.opened = weight;
        }
        handoff.show(world, &pose, self.framing, false);
    }
}
