//! The keys of the control that has the focus. What it leaves goes on to dialogs and shortcuts.

use bevy::{
    clipboard::Clipboard,
    ecs::system::SystemParam,
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    prelude::*,
    text::{EditableText, FontCx, LayoutCx, TextEdit},
    ui::ComputedStackIndex,
    ui_widgets::ScrollIntoView,
    window::WindowCloseRequested,
};

use super::focus::{Focus, Focusable, POPUP_LAYER, Typing};
use crate::{
    editor::{
        panels::shared::Editor,
        viewfinder::{KeyPress, is_up},
    },
    playback::screen::DirectorState,
};

#[derive(SystemParam)]
pub(super) struct Inputs<'w, 's> {
    texts: Query<'w, 's, &'static mut EditableText>,
    fonts: ResMut<'w, FontCx>,
    layouts: ResMut<'w, LayoutCx>,
    clipboard: ResMut<'w, Clipboard>,
}

impl Inputs<'_, '_> {
    /// Reads the text, with this frame's keys in it. Says whether an input method has those keys.
    fn read(&mut self, typing: &mut Typing) -> bool {
        let Some(mut input) = typing.input.and_then(|input| self.texts.get_mut(input).ok()) else {
            return false;
        };
        let was_composing = input.is_composing();
        if !input.pending_edits.is_empty() {
            // Bevy would apply them only after a save or a click in this frame had missed them.
            input.apply_pending_edits(
                &mut self.fonts,
                &mut self.layouts.0,
                &mut self.clipboard,
                |_| true,
            );
        }
        // A pasted line may bring its ending along.
        let text = input.value().to_string();
        typing.text = text
            .replace(|c: char| c.is_control() && !(c == '\n' && typing.field.has_two_lines), "");
        was_composing || input.is_composing()
    }

    fn write(&mut self, typing: &Typing) {
        if let Some(mut input) = typing.input.and_then(|input| self.texts.get_mut(input).ok()) {
            input.editor_mut().set_text(&typing.text);
            input.queue_edit(TextEdit::SelectAll);
        }
    }
}

pub(super) fn handle(
    mut editor: Editor,
    mut focus: ResMut<Focus>,
    mut inputs: If<Inputs>,
    state: Option<Res<DirectorState>>,
    mut closes: MessageReader<WindowCloseRequested>,
    controls: Query<(Entity, &Focusable, &ComputedStackIndex)>,
) {
    let editor = &mut editor;
    let is_composing = focus.typing.as_mut().is_some_and(|typing| inputs.read(typing));
    if let Some(typing) = focus.typing.as_mut().filter(|typing| typing.field.is_live) {
        typing.apply(editor);
    }
    let is_open = is_up(state) && editor.workspace.is_open;
    let has_lost_field =
        focus.typing.as_ref().is_some_and(|typing| !controls.contains(typing.control));
    if closes.read().count() > 0 || !is_open {
        // What was being typed is work too.
        if focus.typing.is_some() && focus.release(editor) {
            editor.session.finish_writing();
        }
        return;
    } else if has_lost_field {
        focus.release(editor);
    }
    if is_composing {
        return editor.controls.presses.clear();
    }
    for press in std::mem::take(&mut editor.controls.presses) {
        let steps =
            press.is(KeyCode::F6) || (press.code == KeyCode::Tab && focus.control.is_some());
        let is_used = if steps && !editor.controls.is_piloting {
            step_focus(editor, &mut focus, &controls, press.modifiers.shift);
            true
        } else if focus.typing.is_some() {
            type_in(editor, &mut focus, &mut inputs, &press)
        } else if focus.control.is_some() && press.code == KeyCode::Escape {
            focus.release(editor);
            editor.popup.0.is_none() && editor.session.file.question.is_none()
        } else {
            // Bevy's own widget answers these.
            focus.control.is_some() && matches!(press.code, KeyCode::Enter | KeyCode::Space)
        };
        editor.controls.presses.extend((!is_used).then_some(press));
    }
}

/// Says whether the field kept the key. It keeps all but those of its popup, and Ctrl+S, which confirms it and then saves.
fn type_in(editor: &mut Editor, focus: &mut Focus, inputs: &mut Inputs, press: &KeyPress) -> bool {
    let Some(typing) = &mut focus.typing else { return false };
    let is_save = press.is_command(KeyCode::KeyS);
    let is_enter = matches!(press.code, KeyCode::Enter | KeyCode::NumpadEnter);
    let is_arrow = matches!(press.code, KeyCode::ArrowUp | KeyCode::ArrowDown);
    match (press.code, typing.field.nudge.clone()) {
        (code, _) if typing.field.leads_popup => {
            return !(is_enter || is_arrow || is_save || code == KeyCode::Escape);
        }
        (KeyCode::Escape, _) => {
            editor.session.cancel_gesture(typing.gesture);
            (focus.typing, focus.control, editor.redraw.0) = (None, None, true);
        }
        _ if is_enter && press.modifiers.shift && typing.field.has_two_lines => {}
        // After a refusal, a save would write under the old name and hide the reason.
        _ if is_enter || is_save => return !focus.release(editor) || !is_save,
        (code, Some(nudge)) if is_arrow => {
            let steps = if press.modifiers.shift { 10.0 } else { 1.0 };
            typing.text =
                nudge(&typing.text, if code == KeyCode::ArrowUp { steps } else { -steps });
            inputs.write(typing);
            typing.apply(editor);
        }
        _ => {}
    }
    true
}

/// Confirms the field, and moves the focus to the next control, or with `is_back` the one before.
fn step_focus(
    editor: &mut Editor,
    focus: &mut Focus,
    controls: &Query<(Entity, &Focusable, &ComputedStackIndex)>,
    is_back: bool,
) {
    let current = focus.control;
    if !focus.release(editor) {
        return;
    }
    let has_popup = controls.iter().any(|(_, layer, _)| layer.0 >= POPUP_LAYER);
    let mut order: Vec<_> =
        controls.iter().filter(|(_, layer, _)| (layer.0 >= POPUP_LAYER) == has_popup).collect();
    order.sort_by_key(|(.., place)| place.0);
    if is_back {
        order.reverse();
    }
    let next =
        order.iter().position(|(entity, ..)| Some(*entity) == current).map_or(0, |place| place + 1);
    if let Some(&(entity, ..)) = order.get(next).or(order.first()) {
        (focus.control, editor.redraw.0) = (Some(entity), true);
        editor.commands.trigger(ScrollIntoView { entity });
    }
}

/// Bevy's text input ignores a space, Backspace or Enter with Shift, and any character typed with Alt, as AltGr and Option are.
pub(super) fn type_what_bevy_drops(
    event: On<FocusedInput<KeyboardInput>>,
    focus: Res<Focus>,
    keys: Option<Res<ButtonInput<Key>>>,
    mut texts: Query<&mut EditableText>,
) {
    let (entity, input) = (event.focused_entity, &event.input);
    let typing = focus
        .typing
        .as_ref()
        .filter(|typing| typing.input == Some(entity) && input.state.is_pressed());
    let (Some(typing), Some(keys), Ok(mut text)) = (typing, keys, texts.get_mut(entity)) else {
        return;
    };
    let edit = match (&input.logical_key, &input.text) {
        _ if text.is_composing() => return,
        (Key::Character(_), Some(typed)) if keys.pressed(Key::Alt) => {
            TextEdit::Insert(typed.clone())
        }
        _ if !keys.pressed(Key::Shift) => return,
        (Key::Space, _) => TextEdit::Insert(" ".into()),
        (Key::Backspace, _) => TextEdit::Backspace,
        (Key::Enter, _) if typing.field.has_two_lines => TextEdit::Insert("\n".into()),
        _ => return,
    };
    text.queue_edit(edit);
}
