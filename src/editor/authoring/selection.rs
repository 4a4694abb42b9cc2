//! The names of the things that an edit can be about.

use bevy::prelude::*;

/// What is selected, as indices into the document.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EditorSelection {
    /// Nothing.
    #[default]
    None,
    /// A shot.
    Shot(usize),
    /// A key of a shot.
    Key {
        /// The shot.
        shot: usize,
        /// The lane that the key is on.
        track: KeyTrack,
        /// The key's place in that lane.
        key: usize,
    },
    /// A text block.
    Text(usize),
    /// An actor cue.
    ActorCue {
        /// The actor's track.
        track: usize,
        /// The cue's place in it.
        cue: usize,
    },
    /// A marker.
    Marker(usize),
    /// A clip of a track.
    Clip {
        /// The track.
        track: usize,
        /// The clip's place in it.
        clip: usize,
    },
    /// An entity of the level.
    Entity(Entity),
}

impl EditorSelection {
    /// The shot that it is, or is a key of.
    pub(crate) fn shot(self) -> Option<usize> {
        match self {
            Self::Shot(shot) | Self::Key { shot, .. } => Some(shot),
            _ => None,
        }
    }

    /// What to call it in a sentence.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::None => "sequence",
            Self::Shot(_) => "shot",
            Self::Key { track: KeyTrack::Camera, .. } => "camera key",
            Self::Key { track: KeyTrack::Lens, .. } => "lens key",
            Self::Text(_) => "text",
            Self::ActorCue { .. } => "cue",
            Self::Marker(_) => "marker",
            Self::Clip { .. } => "clip",
            Self::Entity(_) => "entity",
        }
    }
}

/// Which lane a key is on.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyTrack {
    /// Position and rotation.
    Camera,
    /// Field of view, or focal length.
    Lens,
}

/// One end of a shot or a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// Where it begins.
    Start,
    /// Where it ends.
    End,
}
