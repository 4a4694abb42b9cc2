use std::marker::PhantomData;

use bevy::prelude::*;

use super::TrackKind;
use crate::sequence::{
    Clip, TargetRef, Track,
    loader::{decode_payload, encode_payload},
};

/// Builds a track of one kind from code. It begins with [`Track::of`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TrackBuilder<K>(Track, PhantomData<K>);

impl Track {
    /// Begins a track of the kind `K`.
    pub fn of<K: TrackKind>() -> TrackBuilder<K> {
        TrackBuilder(Self { kind: K::NAME.into(), ..default() }, PhantomData)
    }
}

impl Clip {
    /// The clip's data, if it is a `K`.
    pub fn data<K: TrackKind>(&self) -> Option<K> {
        decode_payload(&self.data).ok()
    }
}

impl<K: TrackKind> TrackBuilder<K> {
    /// Makes the clips act on the entity of that `Name`.
    pub fn on(mut self, name: impl Into<String>) -> Self {
        self.0.target = Some(TargetRef::Entity(name.into()));
        self
    }

    /// Appends a clip. Data that cannot be written as RON is logged and left out.
    pub fn clip(mut self, start: f32, duration: f32, data: K) -> Self {
        match encode_payload(&data) {
            Ok(data) => self.0.clips.push(Clip { start, duration, data, ..default() }),
            Err(error) => error!("a {} clip cannot be written: {error}", K::NAME),
        }
        self
    }

    /// Sets both fades of the last clip, in seconds.
    pub fn fades(mut self, fade_in: f32, fade_out: f32) -> Self {
        if let Some(clip) = self.0.clips.last_mut() {
            (clip.fade_in, clip.fade_out) = (fade_in, fade_out);
        }
        self
    }

    /// The finished track.
    pub fn build(self) -> Track {
        self.0
    }
}
