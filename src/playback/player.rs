//! The component through which a game steers a take.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{PlayOptions, names::Casting};
use crate::{base::clock::ClockSource, sequence::SequenceAsset, timeline::LoopMode};

/// A component that plays a sequence. The game changes it to control the playback.
///
/// On an ordinary entity it plays everything but the shots, much as an `AudioPlayer` plays a sound,
/// and that entity is the [`Take`](super::Take). When it has finished it stays, as
/// [`Playback::Stopped`]; setting it to `Playing` plays it again.
///
/// On a [`CineCamera`](crate::CineCamera) it plays a cutscene. A cutscene that was started in any
/// other way has one on [`DirectorState::take_anchor`](crate::DirectorState::take_anchor) until the
/// view is home. Removing a player stops its take.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn start_windmill(mut commands: Commands, assets: Res<AssetServer>) {
///     let turning = SequencePlayer::new(assets.load("sequences/windmill.dir.ron"));
///     commands.spawn(turning.with_loop_mode(LoopMode::Loop));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct SequencePlayer {
    /// What is playing. Another handle here plays that one instead.
    pub sequence: Handle<SequenceAsset>,
    /// Seconds on the sequence's clock. Writing another number to it is a seek.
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
    /// Tells a seek to where the playhead already is from no seek at all.
    #[reflect(ignore)]
    pub(super) is_seeking: bool,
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
            is_seeking: false,
        }
    }

    /// Sets what happens at an end.
    #[must_use]
    pub fn with_loop_mode(self, loop_mode: LoopMode) -> Self {
        Self { loop_mode, ..self }
    }

    /// Sets the factor on the clock.
    #[must_use]
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Whether a wait is holding the playhead.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Moves the playhead to `t` seconds, never below 0. The next frame shows exactly that
    /// moment, and no marker on the way fires.
    pub fn seek(&mut self, t: f32) {
        if !t.is_nan() {
            (self.playhead, self.is_seeking) = (t.max(0.0), true);
        }
    }

    /// `options` with what this player says, and the `casting` that is beside it.
    pub(crate) fn options(&self, casting: Option<&Casting>, options: PlayOptions) -> PlayOptions {
        let Casting { roles: cast, origin } = casting.cloned().unwrap_or_else(|| options.casting());
        let start_at = Some(self.playhead).filter(|&t| t != 0.0);
        let (rate, clock, loop_mode) = (self.rate, self.clock, self.loop_mode);
        PlayOptions { rate, clock, loop_mode, start_at, cast, origin, ..options }
    }
}

/// Whether the playhead moves.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Playback {
    /// It stands still. The player of a finished take is left like this.
    Stopped,
    /// It moves.
    #[default]
    Playing,
    /// It stands still, and so does the picture.
    Paused,
}
