//! What a game sets and reads of the editor.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::editor::authoring::EditorSelection;

/// The editor's keys, sizes and steps.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // Always edit this one file, with no grid over the game's own floor.
/// let sequence_path = Some("assets/cutscenes/boss.dir.ron".into());
/// App::new().insert_resource(DirectorsCutConfig { sequence_path, show_grid: false, ..default() });
/// ```
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct DirectorsCutConfig {
    /// Switches between the cursor and piloting. Default: Tab.
    pub toggle: KeyCode,
    /// Whether the editor opens with the viewfinder. If not, `toggle` opens it. Default: true.
    pub auto_open: bool,
    /// The dock's height in a window 720 pixels high. It grows with a taller window. Dragging its
    /// edge changes it, and the editor remembers that. Default: 372.
    pub dock_height: f32,
    /// The timeline's zoom. Zooming changes it. Default: 80.
    pub pixels_per_second: f32,
    /// Seconds that the timeline spans at least. Default: 12.
    pub min_timeline_seconds: f32,
    /// Metres for each nudge of a position. Default: 0.1.
    pub position_step: f32,
    /// Degrees for each nudge of a rotation. Default: 1.
    pub angle_step_deg: f32,
    /// Degrees, or millimetres, for each nudge of a lens. Default: 1.
    pub fov_step_deg: f32,
    /// Whether the ground grid shows while the viewfinder is up. Default: true.
    pub show_grid: bool,
    /// The file to work on, whatever the sequence is called. It is opened if nothing is open yet, and
    /// Open lists its folder. Default: `None`, the sequence's name in the viewfinder's `save_dir`.
    pub sequence_path: Option<PathBuf>,
    /// Where **Export** writes. A relative path starts where the assets folder is. Default: `exports`, so that no video ships
    /// with the game by accident.
    pub export_dir: PathBuf,
    /// Whether F1 and F2 switch the debug views of Bevy's dev tools, which the editor brings in. It is read at startup. Default: false.
    pub debug_view_keys: bool,
}

impl Default for DirectorsCutConfig {
    fn default() -> Self {
        Self {
            toggle: KeyCode::Tab,
            auto_open: true,
            dock_height: 372.0,
            pixels_per_second: 80.0,
            min_timeline_seconds: 12.0,
            position_step: 0.1,
            angle_step_deg: 1.0,
            fov_step_deg: 1.0,
            show_grid: true,
            sequence_path: None,
            export_dir: "exports".into(),
            debug_view_keys: false,
        }
    }
}

/// What a game can ask of the editor.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct DirectorsCutState {
    /// Whether the dock is up. Default: false.
    pub open: bool,
    /// What is selected. Default: nothing.
    pub selection: EditorSelection,
    /// The status line. Default: a hint that names the Backquote key.
    pub status: String,
    pub(super) typing: bool,
}

impl Default for DirectorsCutState {
    fn default() -> Self {
        Self {
            open: false,
            selection: default(),
            status: "Backquote (`) opens and closes Director's Cut".into(),
            typing: false,
        }
    }
}

impl DirectorsCutState {
    /// Whether a text field has the keyboard.
    pub fn typing(&self) -> bool {
        self.typing
    }
}

/// Marks the ground grid that the editor spawns in `Startup`. A game may despawn it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component)]
#[require(crate::set::OffSet)]
pub struct DirectorsCutGrid;
