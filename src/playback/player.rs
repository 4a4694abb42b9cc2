//! The component through which a game steers a take.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::PlayOptions;
use crate::{base::clock::ClockSource, sequence::SequenceAsset, timeline::LoopMode};

/// A component that plays a sequence. The game changes it to control the playback.
///
/// It is always on the entity of its [`Take`](super::Take), and removing it stops that.
///
/// Put on an ordinary entity, it plays everything but the shots, much as an `AudioPlayer` plays a sound. When it has
/// finished it stays, as [`Playback::Stopped`]; setting it to `Playing` plays it again. Put on a
/// [`CineCamera`](crate::CineCamera), it plays a cutscene.
///
/// A cutscene that a command asks for gets its player when it has the screen, so that only one of them has a player.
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
    #[reflect(ignore)]
    pub(super) followed: Option<f64>,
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
            followed: None,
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

    /// Keeps the take in step with an outside clock, such as a host's. `played` is that one's
    /// [`Playhead::played`](super::Playhead::played).
    ///
    /// A take that is behind plays on to there in the next frame. Its markers fire, and it passes the waits on the
    /// way, but not a choice. One that is ahead stands still until the other has caught up. Between calls it runs on
    /// its own clock.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::prelude::*;
    /// #[derive(Message)]
    /// struct FromHost {
    ///     played: f64,
    /// }
    ///
    /// fn keep_in_step(mut messages: MessageReader<FromHost>, mut player: Single<&mut SequencePlayer>) {
    ///     messages.read().for_each(|message| player.follow(message.played));
    /// }
    /// ```
    pub fn follow(&mut self, played: f64) {
        self.followed = Some(played).filter(|played| played.is_finite()).or(self.followed);
    }

    /// One that plays `sequence` as `options` say.
    pub(super) fn with_options(sequence: Handle<SequenceAsset>, options: &PlayOptions) -> Self {
        let PlayOptions { rate, clock, loop_mode, start_at, .. } = *options;
        let mut player = Self { rate, clock, loop_mode, ..Self::new(sequence) };
        start_at.into_iter().for_each(|t| player.seek(t));
        player
    }

    /// Where a take that has not begun is to start, if not at an end.
    pub(super) fn start_at(&self) -> Option<f32> {
        Some(self.playhead).filter(|&t| (self.is_seeking || t != 0.0) && !t.is_nan())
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
