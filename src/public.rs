//! The public modules that are no folder of their own at the top.

#[cfg(feature = "viewfinder")]
pub mod edit {
    //! Changes to a sequence, as data.
    //!
    //! The editor's panels and shortcuts make every change by sending an [`Edit`]. A game, a
    //! test or a generator can send the same ones, either to a plain [`SequenceAsset`](crate::prelude::SequenceAsset) or, with undo, to
    //! [`ViewfinderSession::apply`](crate::prelude::ViewfinderSession::apply).
    //!
    //! ```
    //! use bevy_director::{edit::Edit, prelude::*, tracks::TrackKinds};
    //!
    //! let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, 4.0));
    //! scene.texts.push(TextBlock::at(3.0, 1.0, "Who goes there?"));
    //!
    //! Edit::InsertTime { at: 2.0, secs: 1.5 }.apply(&mut scene, &TrackKinds::built_in())?;
    //! assert_eq!((scene.duration(), scene.texts[0].start), (5.5, 4.5));
    //! # Ok::<(), bevy_director::edit::EditError>(())
    //! ```

    pub use crate::editor::authoring::{
        Edge, Edit, EditError, EditorSelection, KeyTrack, clipboard::Clipping, curves::Curve,
    };
}

pub mod eval {
    //! Computes where a sequence's camera is at any time, without playing it or needing an `App`.
    //!
    //! [`bake`] turns a sequence into a [`CompiledSequence`], which can then be sampled at any time, in any order.
    //!
    //! ```
    //! use bevy::prelude::*;
    //! use bevy_director::{eval::{CameraSnapshot, EvalCtx, bake}, prelude::*};
    //!
    //! let key = |time, x| Key::at(time).pos(Vec3::new(x, 2.0, 8.0)).looking_at(Vec3::ZERO);
    //! let dolly = Shot::keys(0.0, 4.0, [key(0.0, -2.0), key(4.0, 2.0)]);
    //! let baked = bake(&SequenceAsset::single_shot("dolly", dolly))?;
    //!
    //! let live = CameraSnapshot::default();
    //! assert_eq!(baked.pose_at(1.0, &EvalCtx::still(&live)).position.x, -1.0);
    //! # Ok::<(), bevy_director::eval::BakeError>(())
    //! ```

    pub use crate::sequence::eval::*;
}

#[cfg(feature = "gizmos")]
pub mod gizmos {
    //! Draws the camera paths of a sequence, and virtual cameras, as Bevy gizmos for debugging.
    //!
    //! [`draw_sequence`] and [`draw_playhead`] draw in [`DirectorGizmoGroup`]. `ViewfinderPlugin` registers that group;
    //! without it, call `app.init_gizmo_group::<DirectorGizmoGroup>()`.
    //!
    //! ```no_run
    //! use bevy::prelude::*;
    //! use bevy_director::{gizmos::draw_virtual_cameras, prelude::*};
    //!
    //! App::new()
    //!     .add_plugins((DefaultPlugins, DirectorPlugin, VirtualCameraPlugin))
    //!     .add_systems(Update, draw_virtual_cameras)
    //!     .run();
    //! ```

    pub use crate::editor::gizmos::*;
}

pub mod letterbox {
    //! Crops a camera to an aspect ratio, with black bars above and below or at the sides.
    //!
    //! ```
    //! use bevy::prelude::*;
    //! use bevy_director::prelude::*;
    //!
    //! fn setup(mut commands: Commands) {
    //!     commands.spawn((Camera3d::default(), LetterboxSettings { aspect: 2.39 }));
    //! }
    //! ```

    pub use crate::camera::letterbox::LetterboxSettings;
}

pub mod loader {
    //! Reads, checks and writes `.dir.ron` files, the text format of a [`SequenceAsset`](crate::prelude::SequenceAsset).
    //!
    //! A game loads them through its `AssetServer`. The functions here need no `App`, which suits tools and tests.
    //!
    //! ```
    //! use bevy_director::loader::{parse_sequence, to_ron_string};
    //!
    //! let scene = parse_sequence(br#"(name: "intro", shots: [(start: 0.0, duration: 4.0, rig: Held())])"#)?;
    //! assert_eq!(scene.duration(), 4.0);
    //! assert_eq!(parse_sequence(to_ron_string(&scene)?.as_bytes())?, scene);
    //! # Ok::<(), bevy_director::loader::SequenceError>(())
    //! ```

    pub use crate::sequence::loader::*;
}

#[cfg(feature = "animation")]
pub mod performers {
    //! Plays a sequence's character animations on Bevy's `AnimationPlayer`.
    //!
    //! A *cue* names an animation and says when it plays, and a *performer* is the entity that plays it. Add
    //! [`PerformersPlugin`] to have the cues in [`ActiveActorCues`](crate::prelude::ActiveActorCues) played.
    //!
    //! The cues are put on the player just before Bevy poses the skeleton, and taken off just after. So
    //! the game never sees them there, and its own animation runs on underneath.
    //!
    //! ```
    //! use bevy::prelude::*;
    //! use bevy_director::prelude::*;
    //!
    //! fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    //!     // This finds the animations of its own glTF file by name.
    //!     commands.spawn((Name::new("guard"), WorldAssetRoot(assets.load("guard.glb#Scene0"))));
    //! }
    //!
    //! let mut scene = SequenceAsset::empty("greeting");
    //! scene.actors.push(ActorTrack::entity("guard").cue(ActorCue::at(1.0, 2.0, "wave")));
    //! assert_eq!(scene.duration(), 3.0);
    //! ```

    pub use crate::{
        actors::performers::PerformersPlugin,
        character::{ClipLibrary, Repertoire},
    };
}

pub mod player {
    //! Plays sequences: the commands that start, skip and stop them, and the messages that they send to the game.
    //!
    //! A *take* is one playing of a sequence, and is an entity. Any number play at once. At most one of
    //! them, the *cutscene*, has the camera; [`DirectorState`], [`DirectorCommands`] and the `Sequence…`
    //! messages are about that one.
    //!
    //! ```
    //! use bevy::prelude::*;
    //! use bevy_director::prelude::*;
    //!
    //! fn begin(mut commands: Commands, assets: Res<AssetServer>) {
    //!     commands.spawn(SequencePlayer::new(assets.load("sequences/windmill.dir.ron")));
    //!     commands
    //!         .start_take(Play::new(assets.load("sequences/intro.dir.ron")))
    //!         .observe(|ended: On<TakeEnded>| info!("the intro is over: {:?}", ended.outcome));
    //! }
    //! ```

    pub use crate::{
        actors::cues::{ActiveActorCue, ActiveActorCues},
        base::{
            clock::ClockSource,
            driven::{Directed, DrivenFields},
            schedules::DirectorSet,
        },
        camera::{
            CameraLook, CineCamera, HandoffCamera, HideDuringTake, HideUiDuringTakes,
            ShowDuringTake, ViewerSettings,
        },
        dialogue::{
            texts::{ActiveText, ActiveTexts},
            translator::CaptionTranslator,
        },
        playback::{
            ActorPlaced, DirectorCommands, DuringCutscene, FailReason, FinishReason, Play,
            PlayOptions, Playback, Playhead, SaveTakeError, SavedTake, SequencePlayer, Take,
            TakeChose, TakeCommands, TakeEnded, TakeLostPlace, TakeMarker, TakeOutcome, TakeRank,
            TakeStarted, TakeWaiting,
            names::{AddRole, Casting, Role},
            screen::{
                BlendHome, DirectorPhase, DirectorState, KeepLastView, MarkerReached, SequenceCut,
                SequenceFailed, SequenceFinished, SequenceStarted, SequenceWaiting,
                director_active, director_idle, director_ready, gameplay_camera_free,
            },
        },
        timeline::{LoopMode, MAX_NESTED_ITEMS, MAX_NESTING_DEPTH, NestingError},
    };
}

#[cfg(feature = "titles")]
pub mod titles {
    //! Draws a playing sequence's titles, subtitles, dialogue choices, fades and dissolves with `bevy_ui`.
    //!
    //! Add [`TitlesPlugin`], and adjust the font and layout with [`TitlesConfig`].
    //!
    //! ```no_run
    //! use bevy::prelude::*;
    //! use bevy_director::prelude::*;
    //!
    //! App::new()
    //!     .add_plugins((DefaultPlugins, DirectorPlugin, TitlesPlugin))
    //!     .insert_resource(TitlesConfig { lower_third_offset_percent: 15.0, ..default() })
    //!     .run();
    //! ```

    pub use crate::dialogue::titles::*;
}

#[cfg(feature = "viewfinder")]
pub mod viewfinder {
    //! Lets you fly a camera through the running game and record keyframes, without the editor's panels.
    //!
    //! Add [`ViewfinderPlugin`], and press Backquote in the game. [`ViewfinderConfig`] sets the keys and the flying speed.
    //!
    //! ```no_run
    //! use bevy::prelude::*;
    //! use bevy_director::prelude::*;
    //!
    //! App::new()
    //!     .add_plugins((DefaultPlugins, DirectorPlugin, ViewfinderPlugin))
    //!     .insert_resource(ViewfinderConfig { toggle: KeyCode::F9, fly_speed: 20.0, ..default() })
    //!     .run();
    //! ```

    pub use crate::editor::viewfinder::*;
}
