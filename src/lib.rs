#![doc = include_str!("../docs/guide.md")]
// The crate's inner helpers serve every feature. The build with the editor is the one checked for dead code.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[cfg(feature = "viewfinder")]
mod authoring;
mod binding;
mod camera;
pub mod curve;
#[cfg(feature = "editor")]
pub mod editor;
pub mod eval;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "gizmos")]
pub mod gizmos;
#[cfg(feature = "interchange")]
pub mod interchange;
mod lend;
/// Cropping a camera to an aspect, with black bars or pillars.
pub mod letterbox {
    pub use crate::camera::letterbox::LetterboxSettings;
}
pub mod loader;
#[cfg(feature = "animation")]
pub mod performers;
#[cfg(feature = "export")]
mod pipelines;
pub mod player;
pub mod recipes;
pub mod replay;
pub mod sequence;
#[cfg(feature = "titles")]
pub mod titles;
pub mod tracks;
#[cfg(feature = "viewfinder")]
pub mod viewfinder;
pub mod virtual_camera;

pub use curve::ArcLengthLut;
pub use eval::{BakeError, CameraPose, CameraSnapshot, CompiledSequence, DofParams, EvalCtx, bake};
pub use loader::{SequenceError, SequenceLoader, check_sequence, parse_sequence, to_ron_string};
pub use player::{
    CameraLook, CaptionTranslator, ClockSource, FailReason, LoopMode, Playback, director_active,
    director_idle,
};
pub use prelude::*;
pub use sequence::{Bezier, Clip, DofMode, KeyInterp, Payload, ShotWindow};
#[cfg(feature = "titles")]
pub use titles::{TitleAnchorZone, TitleOverlayRoot};

/// Keeps the extension traits ours to implement, so that they can gain methods.
mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::app::App {}
    impl Sealed for bevy::ecs::system::Commands<'_, '_> {}
}

/// Compiles the code in the README and the manual.
#[cfg(all(doctest, feature = "editor"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal),*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }
    pages!(readme: "../README.md", format: "../docs/format.md", playback: "../docs/playback.md", editor: "../docs/editor.md", embedding: "../docs/embedding.md", tracks: "../docs/tracks.md", staging: "../docs/staging.md", migrating: "../docs/migrating.md", virtual_cameras: "../docs/virtual_cameras.md", export: "../docs/export.md", replay: "../docs/replay.md", first_cutscene: "../docs/first_cutscene.md", builds: "../docs/builds.md");
}

/// What most games need.
pub mod prelude {
    #[cfg(feature = "editor")]
    pub use crate::editor::{
        DirectorsCutConfig, DirectorsCutGrid, DirectorsCutPlugin, DirectorsCutState,
        EditorSelection, KeyTrack,
    };
    #[cfg(feature = "export")]
    pub use crate::export::{ExportCommands, ExportPlugin, ExportSettings};
    #[cfg(feature = "animation")]
    pub use crate::performers::{PerformersPlugin, Repertoire};
    #[cfg(feature = "titles")]
    pub use crate::titles::{TitlesConfig, TitlesPlugin};
    #[cfg(feature = "viewfinder")]
    pub use crate::viewfinder::{ViewfinderConfig, ViewfinderPlugin, ViewfinderSession};
    pub use crate::{
        DirectorPlugin,
        eval::{ActiveActorCue, ActiveText},
        letterbox::LetterboxSettings,
        player::{
            ActiveActorCues, ActiveTexts, CineCamera, DirectorCommands, DirectorPhase,
            DirectorState, FinishReason, HandoffCamera, HideDuringTake, MarkerReached, PlayOptions,
            SequenceCut, SequenceFailed, SequenceFinished, SequencePlayer, SequenceStarted,
            SequenceWaiting, ViewerSettings, gameplay_camera_free,
        },
        sequence::{
            ActorCue, ActorTrack, Blend, Filmback, FocusTrack, FovSpec, GradeTrack, Key, Lens,
            Look, Marker, MotionBlurSpec, RailKind, Rig, ScalarKey, ScalarTrack, SequenceAsset,
            Shake, Shot, TargetRef, TextAnchor, TextBlock, TextBlockStyle, Track,
        },
        tracks::{ActiveClips, AddTrackKind, TrackKind},
        virtual_camera::{CameraDirector, VirtualCamera, VirtualCameraPlugin},
    };
}

use bevy::{
    app::{AnimationSystems, App, Plugin, PostUpdate},
    asset::AssetApp,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    ecs::schedule::{IntoScheduleConfigs, SystemSet},
    transform::TransformSystems,
};

/// Plays sequences. It reads no key and draws no UI.
///
/// It needs only `MinimalPlugins` and `AssetPlugin`, added before it.
pub struct DirectorPlugin;

impl Plugin for DirectorPlugin {
    fn build(&self, app: &mut App) {
        // The editor adds it too, before or after the game does.
        if app.world().contains_resource::<player::Timeline>() {
            return;
        }
        app.init_asset::<SequenceAsset>()
            .register_asset_reflect::<SequenceAsset>()
            .init_asset_loader::<SequenceLoader>()
            .configure_sets(
                PostUpdate,
                (
                    DirectorSet::Control,
                    DirectorSet::Tick,
                    DirectorSet::Apply.after(AnimationSystems),
                )
                    .chain()
                    .before(CameraUpdateSystems)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::VisibilityPropagate),
            )
            .add_plugins((binding::plugin, camera::plugin, player::plugin, tracks::plugin));
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// The director's steps, in order, in `PostUpdate` before transforms propagate.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DirectorSet {
    /// Commands and hot reload take effect.
    Control,
    /// The playhead moves, markers fire, and what is under it is published: [`ActiveTexts`],
    /// [`ActiveActorCues`] and [`ActiveClips`].
    Tick,
    /// Properties, the camera and the letterbox are written. It runs after animation.
    Apply,
}
