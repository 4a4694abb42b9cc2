//! Noticing what changed without input to the editor, and telling the game how things stand.

use bevy::prelude::*;

use super::{
    editor::Editor,
    layout::Layout,
    workspace::{Redraw, Workspace},
};
use crate::{
    editor::{
        authoring::{EditorSelection, items},
        panels::config::DirectorsCutState,
        viewfinder::ViewfinderSession,
    },
    sequence::eval::CameraSnapshot,
};

/// All that shows and that can change without input to the editor.
#[derive(PartialEq)]
pub(super) struct Seen {
    revision: u64,
    playhead: f32,
    view: CameraSnapshot,
    free_view: Option<CameraSnapshot>,
    selection: EditorSelection,
    layout: Layout,
    switches: [bool; 7],
}

/// What the game was last told, so that its own writes can be told from ours.
#[derive(Resource, Default)]
pub(super) struct Published {
    selection: EditorSelection,
    status: String,
}

pub(super) fn notice(
    mut editor: Editor,
    state: Res<DirectorsCutState>,
    published: Res<Published>,
    mut seen: Local<Option<Seen>>,
) {
    if state.selection != published.selection {
        editor.session.selection = state.selection;
    }
    if state.status != published.status {
        editor.session.say(state.status.clone());
    }
    if !editor.workspace.is_open {
        return *seen = None;
    }
    let selection = editor.session.selection;
    if !matches!(selection, EditorSelection::None | EditorSelection::Entity(_))
        && items::span(editor.sequence(), selection).is_none()
    {
        editor.session.selection = EditorSelection::None;
    }
    if seen.as_ref().is_some_and(|seen| seen.playhead != editor.session.playhead) {
        editor.set_axis(editor.axis().following(editor.session.playhead, editor.session.playing));
    }
    let session = &*editor.session;
    let now = Some(Seen {
        revision: session.current.revision,
        playhead: session.playhead,
        view: editor.controls.view,
        free_view: editor.controls.free_view,
        selection: session.selection,
        layout: editor.workspace.layout.clone(),
        switches: [
            session.playing,
            session.preview.flown_view.is_some(),
            session.file.question.is_some(),
            session.has_unsaved_changes(),
            editor.controls.is_piloting,
            editor.viewfinder.auto_key,
            editor.clock.is_paused(),
        ],
    });
    editor.redraw.0 |=
        editor.config.is_changed() || *seen != now || session.status.text != published.status;
    *seen = now;
}

pub(super) fn publish(
    session: Res<ViewfinderSession>,
    workspace: Res<Workspace>,
    mut state: ResMut<DirectorsCutState>,
    mut published: ResMut<Published>,
    mut redraw: ResMut<Redraw>,
) {
    let typing = workspace.input.is_typing;
    if (state.selection, &state.status, state.typing)
        != (session.selection, &session.status.text, typing)
    {
        (state.selection, state.status, state.typing) =
            (session.selection, session.status.text.clone(), typing);
    }
    published.selection = state.selection;
    published.status.clone_from(&state.status);
    redraw.0 = false;
}
