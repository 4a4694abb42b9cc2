#![doc = include_str!("../docs/guide.md")]
// Marks each item with the feature that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]
// The crate's inner helpers serve every feature. The build with the editor is the one checked for dead code.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

#[warn(clippy::disallowed_methods)]
pub mod actors;
#[cfg(feature = "viewfinder")]
mod authoring;
#[cfg(feature = "avian3d")]
mod avian;
mod camera;
#[warn(clippy::disallowed_methods)]
pub mod cinematography;
#[warn(clippy::disallowed_methods)]
pub mod curve;
pub mod dialogue;
mod dice;
#[cfg(feature = "draft")]
#[warn(clippy::disallowed_methods)]
pub mod draft;
mod driven;
/// Changes to a sequence, as data.
///
/// The editor's panels and shortcuts make every change by sending an [`Edit`](edit::Edit). A game, a
/// test or a generator can send the same ones, either to a plain [`SequenceAsset`] or, with undo, to
/// [`ViewfinderSession::apply`].
///
/// ```
/// use bevy_director::{edit::Edit, prelude::*, tracks::TrackKinds};
///
/// let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, 4.0));
/// scene.texts.push(TextBlock::at(3.0, 1.0, "Who goes there?"));
///
/// Edit::InsertTime { at: 2.0, secs: 1.5 }.apply(&mut scene, &TrackKinds::built_in())?;
/// assert_eq!((scene.duration(), scene.texts[0].start), (5.5, 4.5));
/// # Ok::<(), bevy_director::edit::EditError>(())
/// ```
#[cfg(feature = "viewfinder")]
pub mod edit {
    pub use crate::authoring::{
        Edge, Edit, EditError, EditorSelection, KeyTrack, clipboard::Clipping, curves::Curve,
    };
}
#[cfg(feature = "editor")]
pub mod editor;
#[warn(clippy::disallowed_methods)]
pub mod eval;
#[cfg(feature = "export")]
pub mod export;
#[warn(clippy::disallowed_methods)]
mod figure;
mod frame;
#[cfg(feature = "gizmos")]
pub mod gizmos;
#[warn(clippy::disallowed_methods)]
mod ground;
mod hierarchy;
#[cfg(feature = "interchange")]
pub mod interchange;
mod kind;
mod language;
mod lend;
/// Crops a camera to an aspect ratio, with black bars above and below or at the sides.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_director::prelude::*;
///
/// fn setup(mut commands: Commands) {
///     commands.spawn((Camera3d::default(), LetterboxSettings { aspect: 2.39 }));
/// }
/// ```
pub mod letterbox {
    pub use crate::camera::letterbox::LetterboxSettings;
}
pub mod loader;
mod names;
#[cfg(feature = "animation")]
pub mod performers;
#[cfg(feature = "export")]
mod pipelines;
pub mod player;
mod portable;
#[warn(clippy::disallowed_methods)]
pub mod recipes;
pub mod replay;
#[cfg(feature = "animation")]
mod scene_files;
mod schedules;
#[warn(clippy::disallowed_methods)]
pub mod sequence;
#[warn(clippy::disallowed_methods)]
pub mod set;
mod spelling;
mod take;
mod text;
mod timeline;
#[cfg(feature = "titles")]
pub mod titles;
pub mod tracks;
#[cfg(feature = "viewfinder")]
pub mod viewfinder;
pub mod virtual_camera;
mod warnings;

pub use curve::ArcLengthLut;
pub use eval::{BakeError, CameraPose, CameraSnapshot, CompiledSequence, DofParams, EvalCtx, bake};
pub use loader::{SequenceError, SequenceLoader, check_sequence, parse_sequence, to_ron_string};
pub use player::{CameraLook, CaptionTranslator, ClockSource, FailReason, Playback};
pub use prelude::*;
pub use sequence::{Bezier, Clip, DofMode, KeyInterp, Payload, ShotWindow};
#[cfg(feature = "titles")]
pub use titles::{TitleAnchorZone, TitleOverlayRoot};

/// Keeps the extension traits ours to implement, so that they can gain methods.
mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::app::App {}
    impl Sealed for bevy::ecs::system::Commands<'_, '_> {}
    impl Sealed for bevy::ecs::system::EntityCommands<'_> {}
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
    pages!(readme: "../README.md", format: "../docs/format.md", playback: "../docs/playback.md", editor: "../docs/editor.md", embedding: "../docs/embedding.md", takes: "../docs/takes.md", tracks: "../docs/tracks.md", staging: "../docs/staging.md", migrating: "../docs/migrating.md", virtual_cameras: "../docs/virtual_cameras.md", export: "../docs/export.md", import: "../docs/import.md", replay: "../docs/replay.md", first_cutscene: "../docs/first_cutscene.md", builds: "../docs/builds.md", flat: "../docs/2d.md", actors: "../docs/actors.md", characters: "../docs/characters.md", dialogue: "../docs/dialogue.md", languages: "../docs/languages.md", drafts: "../docs/drafts.md", checking: "../docs/checking.md");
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
            ActiveActorCues, ActiveTexts, AddRole, Casting, CineCamera, DirectorCommands,
            DirectorPhase, DirectorState, DuringCutscene, FinishReason, HandoffCamera,
            HideDuringTake, LoopMode, MarkerReached, Play, PlayOptions, SequenceCut,
            SequenceFailed, SequenceFinished, SequencePlayer, SequenceStarted, SequenceWaiting,
            Take, TakeCommands, TakeEnded, TakeMarker, ViewerSettings, director_active,
            director_idle, director_ready, gameplay_camera_free,
        },
        schedules::DirectorSet,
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
    app::{App, Plugin},
    asset::AssetApp,
};

/// The core plugin, which loads and plays sequences. It reads no input and draws no UI.
///
/// It needs only `MinimalPlugins` and `AssetPlugin`, added before it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin));
/// assert!(app.world().contains_resource::<Assets<SequenceAsset>>());
/// ```
pub struct DirectorPlugin;

impl Plugin for DirectorPlugin {
    fn build(&self, app: &mut App) {
        // The editor adds it too, before or after the game does.
        if app.world().contains_resource::<frame::Frame>() {
            return;
        }
        app.init_asset::<SequenceAsset>()
            .register_asset_reflect::<SequenceAsset>()
            .init_asset_loader::<SequenceLoader>()
            .init_resource::<warnings::Warnings>()
            .add_plugins((schedules::plugin, names::plugin, actors::plugin, take::plugin))
            .add_plugins((camera::plugin, frame::plugin, tracks::plugin));
        #[cfg(feature = "avian3d")]
        app.add_plugins(avian::AvianSupport);
    }

    fn is_unique(&self) -> bool {
        false
    }
}
