//! Director's Cut: a timeline editor inside the running game.
//!
//! Input becomes edits (`input`); the sequence becomes lanes and rows (`model`); those become a flat
//! list of boxes, icons and labels (`draw`); and `nodes` keeps bevy_ui in step with that list.

mod actions;
mod canvas;
mod catalog;
mod draw;
mod errands;
mod host;
mod icons;
mod input;
mod menus;
mod model;
mod nodes;
mod picker;
mod state;
mod theme;
mod thumbnails;
mod transfer;
mod waveforms;

pub use crate::authoring::{EditorSelection, KeyTrack};

use std::path::PathBuf;

use bevy::{
    dev_tools::infinite_grid::InfiniteGridPlugin, picking::pointer::PointerInput, prelude::*,
    ui::UiSystems,
};

use crate::{
    DirectorPlugin, DirectorSet,
    titles::TitlesPlugin,
    viewfinder::{ToolSystems, ViewfinderPlugin, ViewfinderSession},
};

/// The editor. It adds whichever of the director, viewfinder, titles, export and grid plugins are missing.
pub struct DirectorsCutPlugin;

impl Plugin for DirectorsCutPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<InfiniteGridPlugin>() {
            app.add_plugins(InfiniteGridPlugin);
        }
        app.add_plugins((
            DirectorPlugin,
            ViewfinderPlugin,
            TitlesPlugin,
            crate::export::ExportPlugin,
        ))
        .register_type::<DirectorsCutConfig>()
        .register_type::<DirectorsCutGrid>()
        .init_resource::<DirectorsCutConfig>()
        .init_resource::<DirectorsCutState>()
        .init_resource::<state::Ui>()
        .init_resource::<host::Surface>()
        .init_resource::<nodes::Nodes>()
        .add_message::<PointerInput>()
        .add_message::<FileDragAndDrop>()
        .add_message::<bevy::window::WindowEvent>()
        .add_systems(Startup, host::spawn_grid)
        .add_systems(
            Update,
            (
                host::fix_file,
                transfer::follow,
                input::handle,
                errands::run.run_if(errands::has_work),
                waveforms::load,
            )
                .chain()
                .in_set(ToolSystems::Editor),
        )
        .add_systems(
            PostUpdate,
            (
                (
                    host::follow_viewfinder,
                    host::keep_surface,
                    host::keep_free_view_camera.run_if(host::needs_free_view_camera),
                    thumbnails::develop,
                    host::show_grid,
                )
                    .chain()
                    .before(crate::viewfinder::PreviewSystems)
                    .before(DirectorSet::Control),
                (state::refresh, nodes::sync)
                    .chain()
                    .after(DirectorSet::Apply)
                    .before(UiSystems::Prepare)
                    .before(UiSystems::Stack)
                    .before(bevy::text::detect_text_needs_rerender)
                    .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
            ),
        );
        app.world_mut().resource_mut::<ViewfinderSession>().file.can_ask = true;
    }
}

/// The editor's keys, sizes and steps.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct DirectorsCutConfig {
    /// Switches between the cursor and piloting. Default: Tab.
    pub toggle: KeyCode,
    /// Whether the editor opens with the viewfinder. If not, `toggle` opens it. Default: true.
    pub auto_open: bool,
    /// The dock's height, in pixels. Dragging its edge changes it. Default: 372.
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
    typing: bool,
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
pub struct DirectorsCutGrid;
