#![doc = include_str!("../docs/guide.md")]
// Marks each item with the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]

// Each folder uses only those above it. `docs/architecture.md` has the table.
mod base;

#[warn(clippy::disallowed_methods)]
pub mod sequence;

#[warn(clippy::disallowed_methods)]
mod character;

#[warn(clippy::disallowed_methods)]
pub mod set;

#[warn(clippy::disallowed_methods)]
mod timeline;

mod camera;

mod playback;

pub mod actors;

pub mod tracks;

pub mod dialogue;

mod exchange;

mod speech;

mod staging;

#[cfg(any(feature = "gizmos", feature = "voices"))]
pub mod editor;

mod plugin;
mod public;

pub use base::curve;
pub use camera::virtual_camera;
#[cfg(feature = "voices")]
pub use editor::voices;
#[cfg(feature = "export")]
pub use exchange::export;
#[cfg(feature = "interchange")]
pub use exchange::interchange;
pub use plugin::DirectorPlugin;
pub use public::*;
#[cfg(feature = "draft")]
pub use staging::draft;
pub use staging::{cinematography, recipes, replay};

// What the manual and the examples name at the root.
pub use loader::{check_sequence, parse_sequence, to_ron_string};
pub use player::{
    CaptionTranslator, CineCamera, ClockSource, DirectorSet, Playback, SequencePlayer,
    director_idle, director_ready,
};
pub use sequence::SequenceAsset;

// Lets doc comments link to `crate::Shot` and the like.
#[cfg(doc)]
use prelude::*;

/// Compiles the code in the README and the manual.
#[cfg(all(doctest, feature = "editor"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal),*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }
    pages! {
        readme: "../README.md",
        changelog: "../CHANGELOG.md",
        flat: "../docs/2d.md",
        builds: "../docs/builds.md",
        characters: "../docs/characters.md",
        conversations: "../docs/conversations.md",
        export: "../docs/export.md",
        format: "../docs/format.md",
        levels: "../docs/levels.md",
        playback: "../docs/playback.md",
        replay: "../docs/replay.md",
        saved_games: "../docs/saved_games.md",
        takes: "../docs/takes.md",
        tracks: "../docs/tracks.md",
        virtual_cameras: "../docs/virtual_cameras.md"
    }
}

/// The plugins, components, commands and sequence types that most games need, in one import.
///
/// ```
/// use bevy_director::prelude::*;
///
/// let scene = SequenceAsset::single_shot("intro", Shot::held(0.0, 4.0));
/// assert_eq!(scene.duration(), 4.0);
/// ```
pub mod prelude {
    #[cfg(feature = "titles")]
    pub use crate::dialogue::titles::{TitlesConfig, TitlesPlugin};
    #[cfg(feature = "viewfinder")]
    pub use crate::editor::viewfinder::{ViewfinderConfig, ViewfinderPlugin, ViewfinderSession};
    #[cfg(feature = "export")]
    pub use crate::exchange::export::{ExportCommands, ExportPlugin, ExportSettings};
    pub use crate::{
        DirectorPlugin,
        dialogue::ConversationCommands,
        letterbox::LetterboxSettings,
        player::{
            ActiveActorCue, ActiveActorCues, ActiveText, ActiveTexts, AddRole, Casting, CineCamera,
            DirectorCommands, DirectorPhase, DirectorSet, DirectorState, DuringCutscene,
            FinishReason, HandoffCamera, HideDuringTake, LoopMode, MarkerReached, Play,
            PlayOptions, SequenceCut, SequenceFailed, SequenceFinished, SequencePlayer,
            SequenceStarted, SequenceWaiting, Take, TakeCommands, TakeEnded, TakeMarker,
            ViewerSettings, director_active, director_idle, director_ready, gameplay_camera_free,
        },
        sequence::{
            ActorCue, ActorTrack, Blend, BodyPart, Filmback, FocusTrack, FovSpec, GradeTrack, Key,
            Lens, Look, Marker, MotionBlurSpec, RailKind, Rig, ScalarKey, ScalarTrack,
            SequenceAsset, Shake, Shot, TargetRef, TextAnchor, TextBlock, TextBlockStyle, Track,
        },
        tracks::{ActiveClips, AddTrackKind, TrackKind},
        virtual_camera::{CameraDirector, VirtualCamera, VirtualCameraPlugin},
    };
    #[cfg(feature = "animation")]
    pub use crate::{
        actors::performers::PerformersPlugin,
        character::{ClipLibrary, Repertoire},
    };
    #[cfg(feature = "editor")]
    pub use crate::{
        edit::{EditorSelection, KeyTrack},
        editor::{DirectorsCutConfig, DirectorsCutGrid, DirectorsCutPlugin, DirectorsCutState},
    };
}
