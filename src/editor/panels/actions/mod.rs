//! What the designer can ask for. A button, a shortcut, a context menu and the command palette run the same [`Action`].

mod action;
mod adding;
pub mod blocking;
mod business;
pub mod casting;
pub mod cueing;
mod dialogue;
mod directions;
pub mod filming;
mod importing;
pub mod pickers;
mod roles;
mod run;
pub mod selection;
mod shortcuts;
pub mod sitting;
mod views;

pub use action::{Action, key_name};
pub use run::context_menu;

use bevy::prelude::*;

use super::shared::EditorSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileDragAndDrop>().add_systems(
        Update,
        (
            shortcuts::obey.in_set(EditorSystems::Shortcuts),
            importing::import_dropped_files.in_set(EditorSystems::Imports),
        ),
    );
}
