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
    /// Names in the file, and the entities that play them. Default: each is found by its `Name`.
    pub cast: Vec<(String, Entity)>,
    /// The entity that the whole sequence is placed relative to. Default: the world.
    pub origin: Option<Entity>,
    /// Films with the gameplay camera itself, for one whose components cannot be copied. Its
    /// `Transform` stays the game's. Default: false.
    pub through_gameplay_camera: bool,
}

impl PlayOptions {
    /// Gives the role that the file calls `name` to `entity`.
    #[must_use]
    pub fn cast(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.cast.push((name.into(), entity));
        self
    }

    /// Places the whole sequence relative to `entity`.
    #[must_use]
    pub fn relative_to(mut self, entity: Entity) -> Self {
        self.origin = Some(entity);
        self
    }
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
            cast: Vec::new(),
            origin: None,
            through_gameplay_camera: false,
        }
    }
}

/// Playing sequences from [`Commands`]. The calls take effect in the order given.
pub trait DirectorCommands: crate::sealed::Sealed {
    /// Starts a take with default options, once the asset has loaded.
    ///
    /// A take that is running gives way to it, from the picture on screen.
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>);

    /// As [`Self::play_sequence`], with options.
    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions);

    /// Plays a sequence after the running take and those that its file names, with no gap.
    fn queue_sequence(&mut self, sequence: Handle<SequenceAsset>);

    /// As [`Self::queue_sequence`], with options.
    fn queue_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions);

    /// Goes on from the wait that the playhead is in. Anywhere else it does nothing.
    fn continue_sequence(&mut self);

    /// Ends the last play that was asked for, and glides home from the picture on screen.
    ///
    /// The sequences that its file names are skipped too, and the world is left as if all had played.
    fn skip_sequence(&mut self);

    /// Cuts home at once. A play that has not started yet never does, and the queue is dropped.
    fn stop_sequence(&mut self);
}

impl DirectorCommands for Commands<'_, '_> {
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>) {
        self.play_sequence_with(sequence, default());
    }

    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions) {
        self.queue(Request::Play(Play::new(sequence, options)).into_command());
    }

    fn queue_sequence(&mut self, sequence: Handle<SequenceAsset>) {
        self.queue_sequence_with(sequence, default());
    }

    fn queue_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions) {
        self.queue(Request::Queue(Play::new(sequence, options)).into_command());
    }

    fn continue_sequence(&mut self) {
        self.queue(Request::Continue.into_command());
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
    /// The sequences that the same skip has passed already, so that a ring of files ends.
    pub passed: Vec<Handle<SequenceAsset>>,
    /// Where the take before last saw the origin, in case that has vanished.
    pub last_origin: Option<Isometry3d>,
}

impl Play {
    pub fn new(sequence: Handle<SequenceAsset>, options: PlayOptions) -> Self {
        Self {
            sequence,
            options,
            playback: default(),
            camera: None,
            skipped: false,
            passed: Vec::new(),
            last_origin: None,
        }
    }
}

pub(super) enum Request {
    Play(Play),
    Queue(Play),
    Continue,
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
