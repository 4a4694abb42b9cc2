use bevy::prelude::*;

use super::{ClockSource, LoopMode, Playback};
use crate::sequence::{Blend, SequenceAsset};

/// Settings for one take.
#[derive(Reflect, Clone, Debug, PartialEq)]
pub struct PlayOptions {
    /// A factor on the clock. Below 0 plays backward, from the end. Default: 1.
    pub rate: f32,
    /// Which clock moves the playhead and the glide home. Default: [`ClockSource::Virtual`].
    pub clock: ClockSource,
    /// What happens at an end. Default: [`LoopMode::Once`].
    pub loop_mode: LoopMode,
    /// The glide home. Default: the sequence's own.
    pub blend_out: Option<Blend>,
    /// The letterbox, as width over height. Default: the sequence's own.
    pub letterbox: Option<f32>,
    /// Seconds at which to begin. Default: the start, or the end when playing backward.
    pub start_at: Option<f32>,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self {
            rate: 1.0,
            clock: default(),
            loop_mode: default(),
            blend_out: None,
            letterbox: None,
            start_at: None,
        }
    }
}

/// Playing sequences from [`Commands`]. The calls take effect in the order given.
pub trait DirectorCommands {
    /// Starts a take with default options, once the asset has loaded.
    ///
    /// A take that is running gives way to it, from the picture on screen.
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>);

    /// As [`Self::play_sequence`], with options.
    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions);

    /// Ends the last play that was asked for, and glides home from the picture on screen.
    fn skip_sequence(&mut self);

    /// Cuts home at once. A play that has not started yet never does.
    fn stop_sequence(&mut self);
}

impl DirectorCommands for Commands<'_, '_> {
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>) {
        self.play_sequence_with(sequence, default());
    }

    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions) {
        self.queue(Request::Play(Play::new(sequence, options)).into_command());
    }

    fn skip_sequence(&mut self) {
        self.queue(Request::Skip.into_command());
    }

    fn stop_sequence(&mut self) {
        self.queue(Request::Stop.into_command());
    }
}

/// A play that has been asked for and has not started.
pub(super) struct Play {
    pub sequence: Handle<SequenceAsset>,
    pub options: PlayOptions,
    pub playback: Playback,
    /// The camera on which the game put a player by hand.
    pub camera: Option<Entity>,
    pub skipped: bool,
}

impl Play {
    pub fn new(sequence: Handle<SequenceAsset>, options: PlayOptions) -> Self {
        Self { sequence, options, playback: default(), camera: None, skipped: false }
    }
}

pub(super) enum Request {
    Play(Play),
    Skip,
    Stop,
}

impl Request {
    fn into_command(self) -> impl FnOnce(&mut World) {
        move |world| match world.get_resource_mut::<Requests>() {
            Some(mut requests) => requests.0.push(self),
            None => error!("a sequence command was ignored: the app has no `DirectorPlugin`"),
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Requests(pub Vec<Request>);
