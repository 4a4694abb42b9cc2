//! Settings for one play.

use bevy::prelude::*;

use super::names::Casting;
use crate::{base::clock::ClockSource, sequence::Blend, timeline::LoopMode};

/// Settings for one playback of a sequence (a *take*), such as its speed, its looping and which entities it uses.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn greet(commands: &mut Commands, sequence: Handle<SequenceAsset>, guard: Entity) {
///     let options = PlayOptions { letterbox: Some(2.39), ..default() }.cast("guard", guard);
///     commands.play_sequence_with(sequence, options);
/// }
/// ```
#[derive(Reflect, Clone, Debug, PartialEq)]
pub struct PlayOptions {
    /// A factor on the clock. Below 0 plays backward, from the end. Default: 1.
    pub rate: f32,
    /// Which clock moves the playhead and the blend home. Default: [`ClockSource::Virtual`].
    pub clock: ClockSource,
    /// What happens at an end. Default: [`LoopMode::Once`].
    pub loop_mode: LoopMode,
    /// The blend home. Default: the sequence's own.
    pub blend_out: Option<Blend>,
    /// The letterbox, as width over height. Default: the sequence's own.
    pub letterbox: Option<f32>,
    /// Seconds at which to begin. Default: the start, or the end when playing backward.
    pub start_at: Option<f32>,
    /// Names in the file, and the entities that play them. Default: each is found by its `Name`.
    pub cast: Vec<(String, Entity)>,
    /// The entity that the whole sequence is placed relative to. Default: the world.
    pub origin: Option<Entity>,
    /// Films with the gameplay camera itself, whose `Transform` stays the game's. With `false`, a copy of it films.
    /// A [`CineCamera`](crate::CineCamera) of the game's wins over both. Default: true.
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

    pub(crate) fn casting(&self) -> Casting {
        Casting { roles: self.cast.clone(), origin: self.origin }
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
            through_gameplay_camera: true,
        }
    }
}
