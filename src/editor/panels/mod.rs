//! The editor's panels, which turn input into edits.

// What the panels stand on, each on those before it.
mod config;
mod shared;
mod ui;

mod actions;
mod host;
mod ruler;

// The panels. None imports another.
mod curves;
mod dialogs;
mod drafts;
mod inspector;
mod outliner;
mod picture;
mod problems;
mod storyboard;
mod timeline;
mod toolbars;

pub use config::{DirectorsCutConfig, DirectorsCutGrid, DirectorsCutState};

use bevy::prelude::*;

use crate::{
    DirectorPlugin, dialogue::titles::TitlesPlugin, editor::viewfinder::ViewfinderPlugin,
    exchange::export::ExportPlugin,
};

/// Adds Director's Cut, the in-game timeline editor. Backquote opens it.
///
/// It adds whichever of the director, viewfinder, titles, export, grid and widget plugins are missing.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, DirectorsCutPlugin)).run();
/// ```
pub struct DirectorsCutPlugin;

impl Plugin for DirectorsCutPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((DirectorPlugin, ViewfinderPlugin, TitlesPlugin, ExportPlugin))
            .add_plugins((shared::plugin, ui::plugin, actions::plugin, host::plugin))
            .add_plugins((toolbars::plugin, picture::plugin, outliner::plugin, inspector::plugin))
            .add_plugins((timeline::plugin, curves::plugin, storyboard::plugin, problems::plugin))
            .add_plugins((drafts::plugin, dialogs::plugin));
    }
}
