//! What all panels share: the sequence and its selection, the layout, and what is known of the level.

pub mod animations;
pub mod candidates;
pub mod catalog;
mod changes;
pub mod clip_places;
pub mod eases;
mod editor;
pub mod held;
pub mod layout;
pub mod level;
pub mod names;
pub mod popup;
pub mod projection;
pub mod rehearsal;
pub mod set_work;
pub mod sound_files;
mod thumbnails;
pub mod time_axis;
pub mod units;
pub mod voicing;
pub mod workspace;

pub use editor::Editor;
pub use workspace::{Page, Redraw, Tooltip, Workspace, is_open};

use bevy::{camera::visibility::VisibilitySystems, prelude::*, ui::UiSystems};

use super::config::{DirectorsCutConfig, DirectorsCutGrid, DirectorsCutState};
use crate::{
    base::schedules::{DirectorSchedule, DirectorSet, FollowStep, NewCameraSystems, TickStep},
    editor::viewfinder::{PreviewSystems, ToolSystems},
};

/// The editor's steps in a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EditorSystems {
    /// In `Update`: the pointer, and the keys of whatever has the focus.
    Controls,
    /// The keys of a dialog.
    Dialogs,
    Shortcuts,
    /// What comes from neither: loaded sounds, work on the set, and trying a list's marked choice.
    Background,
    /// Files dropped on the window.
    Imports,
    Exports,
    Drafts,
    Outline,
    /// In `PostUpdate`, before the preview is filmed: opening, closing, and the layout.
    Open,
    /// The image that the sequence is filmed into.
    Picture,
    /// For a moment, another such image.
    Thumbnails,
    /// After the preview: finding out what has changed.
    Notice,
    Draw,
    /// Telling the game, and Bevy's widgets, how things stand.
    Publish,
}

pub(super) fn plugin(app: &mut App) {
    use EditorSystems::*;
    app.register_type::<DirectorsCutConfig>()
        .register_type::<DirectorsCutGrid>()
        .init_resource::<DirectorsCutConfig>()
        .init_resource::<DirectorsCutState>()
        .init_resource::<Workspace>()
        .init_resource::<popup::OpenPopup>()
        .init_resource::<Redraw>()
        .init_resource::<level::Level>()
        .init_resource::<sound_files::SoundFiles>()
        .init_resource::<set_work::SetWork>()
        .init_resource::<thumbnails::Thumbnails>()
        .init_resource::<changes::Published>()
        .add_observer(level::notice_model)
        .configure_sets(
            Update,
            (Controls, Dialogs, Shortcuts, Background, Imports, Exports, Drafts, Outline)
                .chain()
                .in_set(ToolSystems::Editor),
        )
        .configure_sets(
            PostUpdate,
            (
                (Open, Picture, Thumbnails)
                    .chain()
                    .after(NewCameraSystems)
                    .before(PreviewSystems)
                    .before(DirectorSet::Control),
                (Notice, Draw, Publish)
                    .chain()
                    .in_set(FollowStep::Editor)
                    .before(UiSystems::Prepare)
                    .before(UiSystems::Stack)
                    .before(bevy::text::detect_text_needs_rerender)
                    .before(VisibilitySystems::VisibilityPropagate),
            ),
        )
        .add_systems(
            Update,
            (
                set_work::tend.run_if(set_work::is_under_way),
                voicing::tend.run_if(voicing::is_under_way),
                sound_files::load,
                popup::try_marked.run_if(popup::has_trial),
            )
                .chain()
                .in_set(Background),
        )
        .add_systems(
            PostUpdate,
            (
                (changes::notice, level::read.run_if(level::is_due)).chain().in_set(Notice),
                (thumbnails::film, candidates::film.run_if(candidates::has_work))
                    .chain()
                    .in_set(Thumbnails),
                changes::publish.after(Publish),
            ),
        )
        .add_systems(
            DirectorSchedule::Tick,
            sound_files::play_scrub.run_if(is_open).after(TickStep::Read),
        );
}
