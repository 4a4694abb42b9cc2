//! Flying a camera and keying it, and previewing the sequence.

mod cursor;
mod disk;
mod flight;
mod input;
mod overlay;
mod preview;
mod shield;
mod shortcuts;

pub use crate::editor::authoring::ViewfinderSession;
pub(crate) use disk::AssetRoots;
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use flight::{HEIGHT_PER_NOTCH, turned};
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use input::{Controls, KeyPress, Modifiers, notches};
#[cfg(feature = "editor")]
pub(crate) use shield::LateShieldSystems;
pub(crate) use shortcuts::capture;

use std::path::PathBuf;

use bevy::{
    gizmos::GizmoPlugin,
    input::{
        keyboard::KeyboardInput,
        mouse::{MouseMotion, MouseWheel},
    },
    prelude::*,
    window::{ExitSystems, WindowCloseRequested},
};

use crate::{
    base::schedules::{
        CameraSystems, DirectorSet, FollowStep, NewCameraSystems, PlayerInputSystems,
        SteppingSystems,
    },
    editor::gizmos::DirectorGizmoGroup,
    playback::screen::{DirectorPhase, DirectorState, ScreenOwner},
};

/// Lets you fly a camera through the running game and record keyframes.
/// It needs [`DirectorPlugin`](crate::DirectorPlugin), and does not add it.
///
/// While it is closed it reads only [`ViewfinderConfig::toggle`].
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, DirectorPlugin, ViewfinderPlugin)).run();
/// ```
pub struct ViewfinderPlugin;

/// The viewfinder's keys and habits.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource, Default)]
pub struct ViewfinderConfig {
    /// Possesses the camera, and ejects. Default: Backquote.
    pub toggle: KeyCode,
    /// Keys the framing and field of view at the playhead. Default: K.
    pub capture: KeyCode,
    /// Removes the key nearest to the camera. Default: Delete.
    pub delete: KeyCode,
    /// Previews the sequence. Default: P.
    pub play_pause: KeyCode,
    /// Scrubs back. Default: `[`.
    pub scrub_back: KeyCode,
    /// Scrubs forward. Default: `]`.
    pub scrub_forward: KeyCode,
    /// Seconds for each press of a scrub key. Default: 0.5.
    pub scrub_step: f32,
    /// Metres per second. The wheel changes it. Default: 8.
    pub fly_speed: f32,
    /// Whether flying or zooming writes the key at the playhead. Default: true.
    pub auto_key: bool,
    /// Where sequences are saved. A relative path starts where the assets folder is, never at the
    /// working directory. Default: `assets/sequences`.
    pub save_dir: PathBuf,
    /// The ease of new keys. Default: `SmoothStep`.
    pub capture_ease: EaseFunction,
    /// Whether the game's systems go on getting keys, clicks and the mouse's motion while it is open. Default: false.
    pub shares_input: bool,
}

impl Default for ViewfinderConfig {
    fn default() -> Self {
        Self {
            toggle: KeyCode::Backquote,
            capture: KeyCode::KeyK,
            delete: KeyCode::Delete,
            play_pause: KeyCode::KeyP,
            scrub_back: KeyCode::BracketLeft,
            scrub_forward: KeyCode::BracketRight,
            scrub_step: 0.5,
            fly_speed: 8.0,
            auto_key: true,
            save_dir: "assets/sequences".into(),
            capture_ease: EaseFunction::SmoothStep,
            shares_input: false,
        }
    }
}

/// The steps of a frame's input, in `Update`. The editor has its turn before the viewfinder's own.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ToolSystems {
    Gather,
    Editor,
    Viewfinder,
}

/// Where the viewfinder lets go of the camera, in `PostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PreviewSystems;

pub(crate) fn is_up(state: Option<Res<DirectorState>>) -> bool {
    state.is_some_and(|state| state.phase == DirectorPhase::Viewfinder)
}

/// Whether it is up, and has not lent the camera to an export.
pub(crate) fn has_camera(
    state: Option<Res<DirectorState>>,
    frame: Option<Res<ScreenOwner>>,
) -> bool {
    is_up(state) && !frame.is_some_and(|frame| frame.is_wanted_for_export)
}

impl Plugin for ViewfinderPlugin {
    fn build(&self, app: &mut App) {
        // The editor adds it too, before or after the game does.
        if app.world().contains_resource::<Controls>() {
            return;
        }
        let roots = AssetRoots::of(app);
        let has_director = resource_exists::<DirectorState>;
        app.register_type::<ViewfinderConfig>()
            .init_resource::<ViewfinderConfig>()
            .init_resource::<ViewfinderSession>()
            .init_resource::<Controls>()
            .init_resource::<preview::Preview>()
            .insert_resource(roots)
            .add_plugins(shield::plugin)
            .add_message::<KeyboardInput>()
            .add_message::<MouseMotion>()
            .add_message::<MouseWheel>()
            .add_message::<WindowCloseRequested>()
            .configure_sets(
                Update,
                (ToolSystems::Gather, ToolSystems::Editor, ToolSystems::Viewfinder)
                    .chain()
                    .after(PlayerInputSystems)
                    .run_if(has_director),
            )
            .add_systems(
                Update,
                (disk::learn_kinds, disk::locate.run_if(is_up)).chain().in_set(ToolSystems::Gather),
            )
            .add_systems(
                Update,
                (shortcuts::obey, flight::fly.run_if(has_camera))
                    .chain()
                    .in_set(ToolSystems::Viewfinder),
            )
            .add_systems(
                PostUpdate,
                (
                    (
                        preview::let_go.run_if(preview::is_holding.and_then(not(has_camera))),
                        disk::refresh_asset,
                        cursor::keep,
                    )
                        .chain()
                        .in_set(PreviewSystems)
                        .after(NewCameraSystems)
                        .before(DirectorSet::Control),
                    (preview::notice_nested_changes, preview::advance)
                        .chain()
                        .run_if(has_camera)
                        .in_set(SteppingSystems),
                    preview::film.run_if(has_camera).in_set(CameraSystems::Film),
                )
                    .run_if(has_director),
            )
            .add_systems(
                Last,
                (disk::keep_safe, disk::log_status, disk::show_track_warning.run_if(is_up))
                    .chain()
                    .after(ExitSystems)
                    .run_if(has_director),
            );
        add_overlay(app);
    }

    fn finish(&self, app: &mut App) {
        add_overlay(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// Draws gizmos if the game has them, whichever plugin came first.
fn add_overlay(app: &mut App) {
    #[derive(Resource)]
    struct Added;

    if app.is_plugin_added::<GizmoPlugin>() && !app.world().contains_resource::<Added>() {
        app.insert_resource(Added).init_gizmo_group::<DirectorGizmoGroup>().add_systems(
            PostUpdate,
            overlay::draw.run_if(has_camera).in_set(FollowStep::Viewfinder),
        );
    }
}
