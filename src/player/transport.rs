use bevy::prelude::*;

use crate::sequence::SequenceAsset;

/// The transport of a take, which games write to.
///
/// It sits on [`DirectorState::take_anchor`](super::DirectorState::take_anchor) until the view is
/// home. Removing it stops the take, and putting one on a [`CineCamera`](super::CineCamera) starts one.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct SequencePlayer {
    /// What is playing. Another handle here plays that one instead.
    pub sequence: Handle<SequenceAsset>,
    /// Seconds on the sequence's clock. Writing to it is a seek.
    pub playhead: f32,
    /// A factor on the clock; below 0 plays backward. A bounce flips its sign. Default: 1.
    pub rate: f32,
    /// Whether the playhead moves. Default: [`Playback::Playing`].
    pub playback: Playback,
    /// Which clock moves it. Default: [`ClockSource::Virtual`].
    pub clock: ClockSource,
    /// What happens at an end. Default: [`LoopMode::Once`].
    pub loop_mode: LoopMode,
    pub(super) is_waiting: bool,
}

impl SequencePlayer {
    /// A player at the start of `sequence`.
    pub fn new(sequence: Handle<SequenceAsset>) -> Self {
        Self {
            sequence,
            playhead: 0.0,
            rate: 1.0,
            playback: default(),
            clock: default(),
            loop_mode: default(),
            is_waiting: false,
        }
    }

    /// Whether a wait is holding the playhead.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Moves the playhead to `t` seconds, never below 0. The next frame shows exactly that
    /// moment, and no marker on the way fires.
    pub fn seek(&mut self, t: f32) {
        if !t.is_nan() {
            self.playhead = t.max(0.0);
        }
    }
}

/// Whether the playhead moves.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playback {
    /// It stands still. The player of a finished take is left like this.
    Stopped,
    /// It moves.
    #[default]
    Playing,
    /// It stands still, and so does the picture.
    Paused,
}

/// Which clock moves the playhead.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClockSource {
    /// `Time<Virtual>`, which stops with the game's pause.
    #[default]
    Virtual,
    /// `Time<Real>`, which does not.
    Real,
}

impl ClockSource {
    /// Its seconds for each second of real time.
    pub(super) fn speed(self, world: &World) -> f32 {
        let virtual_speed = world.get_resource::<Time<Virtual>>().map(Time::effective_speed);
        virtual_speed.filter(|_| self == Self::Virtual).unwrap_or(1.0)
    }

    /// The length of this frame, in seconds.
    pub(crate) fn delta(self, world: &World) -> f64 {
        let delta = match self {
            Self::Virtual => world.get_resource::<Time<Virtual>>().map(Time::delta_secs_f64),
            Self::Real => world.get_resource::<Time<Real>>().map(Time::delta_secs_f64),
        };
        delta.unwrap_or(0.0)
    }
}

/// What happens when the playhead reaches an end.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopMode {
    /// The take finishes.
    #[default]
    Once,
    /// It goes on from the other end.
    Loop,
    /// It turns round.
    PingPong,
}
