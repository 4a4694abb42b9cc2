//! The editor's shortcuts. What it leaves alone goes on to the viewfinder.

use bevy::prelude::*;

use super::{action::Action, blocking, selection};
use crate::{
    editor::{
        authoring::{Edit, EditorSelection, Gesture, items, on_frame, one_frame},
        panels::{config::DirectorsCutState, shared::Editor},
        viewfinder::{KeyPress, is_up},
    },
    playback::screen::DirectorState,
};

/// The gesture that a run of nudges shares. The numbers that `Controls` gives out begin at 1.
const NUDGES: u64 = 0;

pub(super) fn obey(
    mut editor: Editor,
    director: Option<Res<DirectorState>>,
    mut state: ResMut<DirectorsCutState>,
) {
    if editor.controls.presses.is_empty() || !is_up(director) {
        return;
    }
    if !editor.workspace.is_open {
        state.open |= editor.controls.presses.iter().any(|press| press.is(editor.config.toggle));
        return;
    }
    editor.redraw.0 = true;
    for press in std::mem::take(&mut editor.controls.presses) {
        if !handle(&mut editor, &press) {
            editor.controls.presses.push(press);
        }
    }
}

/// Says whether the editor used the key.
fn handle(editor: &mut Editor, press: &KeyPress) -> bool {
    let (keys, is_piloting) = (&*editor.viewfinder, editor.controls.is_piloting);
    // The game may have moved one of the viewfinder's keys onto one of ours.
    let is_viewfinders = !press.modifiers.command
        && ([keys.toggle, keys.scrub_back, keys.scrub_forward].contains(&press.code)
            || press.means(keys.play_pause));
    let action = match Action::of_key(press) {
        _ if press.is(editor.config.toggle) && !press.modifiers.alt => Action::Pilot,
        _ if is_piloting && press.is(KeyCode::Escape) => Action::Pilot,
        _ if is_viewfinders => return false,
        _ if editor.workspace.placing.is_some()
            && (press.is(KeyCode::Enter) || press.is(KeyCode::Escape)) =>
        {
            blocking::end_placing(editor, press.is(KeyCode::Enter));
            return true;
        }
        Some(
            action @ (Action::Open
            | Action::New
            | Action::SaveAs
            | Action::Palette
            | Action::Play
            | Action::PictureOnly),
        ) => action,
        // Flying needs the letters, and has a Delete of its own.
        _ if is_piloting => return false,
        _ if press.means(keys.capture) => Action::Key,
        Some(Action::Undo) if press.modifiers.shift => Action::Redo,
        Some(Action::EditScene) if selection::scene_file(editor).is_none() => return true,
        Some(action) => action,
        None if press.is(keys.delete) || press.is(KeyCode::Backspace) => Action::Delete,
        None => {
            step(editor, press);
            return true;
        }
    };
    let repeats = matches!(
        action,
        Action::Undo
            | Action::Redo
            | Action::PreviousKey
            | Action::NextKey
            | Action::ZoomIn
            | Action::ZoomOut
    );
    if repeats || !press.is_repeat {
        action.run(editor);
    }
    true
}

fn step(editor: &mut Editor, press: &KeyPress) {
    let frames = match press.code {
        KeyCode::Escape if editor.workspace.sizes.is_picture_only => {
            return Action::PictureOnly.run(editor);
        }
        KeyCode::Escape => return editor.select(EditorSelection::None),
        KeyCode::ArrowLeft => -1.0,
        KeyCode::ArrowRight => 1.0,
        _ => return,
    };
    let (sequence, item) = (editor.sequence(), editor.session.selection);
    let secs = frames * one_frame(sequence) * if press.modifiers.shift { 10.0 } else { 1.0 };
    let key = editor
        .selected_key()
        .and_then(|(curve, index)| Some((curve, index, *editor.keys_of(curve).get(index)?)));
    let edit = match (items::span(sequence, item).filter(|_| press.modifiers.alt), key) {
        (Some(_), Some((curve, index, key))) => Edit::MoveKey {
            curve,
            index,
            time: on_frame(sequence, key.time + secs),
            value: key.value,
        },
        (Some(_), _) if editor.selected().len() > 1 => {
            Edit::Shift { items: editor.selected().into(), secs }
        }
        (Some(span), _) => Edit::Move { item, time: on_frame(sequence, span.start + secs) },
        (None, _) => {
            let t = on_frame(sequence, editor.session.playhead + secs);
            return editor.session.scrub_to(t);
        }
    };
    selection::place(editor, Gesture::Adds(NUDGES), edit);
}
