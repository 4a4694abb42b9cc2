//! The field that has the keyboard.

use bevy::{clipboard::Clipboard, input::keyboard::Key, prelude::*};

use super::line::{Line, Motion};
use crate::{
    authoring::{
        Gesture,
        folder::{bare_name, file_name},
    },
    editor::{
        canvas::{Style, advance},
        model::rows::{Cell, Unit},
        state::{Target, Tool},
    },
    viewfinder::Stroke,
};

pub struct Field {
    pub target: Target,
    pub line: Line,
    /// What the document holds. Confirming it unchanged must not round a number off.
    applied: String,
    /// The edit's name and its cell. `None` for the file name.
    cell: Option<(String, Cell)>,
    gesture: u64,
}

impl Field {
    /// Puts the caret where the field, `width` pixels wide, was clicked `x` pixels from its left.
    pub fn place_caret(&mut self, x: f32, width: f32) {
        const TEXT_INSET: f32 = 7.0;
        let hidden = (Style::BODY.width(self.line.parts()[0]) + 2.0 * TEXT_INSET - width).max(0.0);
        // The guessed widths are generous by about this much.
        let mut left = (x - TEXT_INSET) * 1.04 + hidden;
        let after = self.line.text.char_indices().find(|&(_, c)| {
            left -= advance(c) * Style::BODY.size;
            left < -advance(c) * Style::BODY.size / 2.0
        });
        self.line.put_caret(after.map_or(self.line.text.len(), |(at, _)| at));
    }
}

fn begin(tool: &mut Tool, target: Target, text: String, cell: Option<(String, Cell)>) {
    let gesture = tool.controls.new_gesture();
    tool.session.playing = false;
    tool.ui.field =
        Some(Field { target, line: Line::new(text.clone()), applied: text, cell, gesture });
}

pub fn begin_rename(tool: &mut Tool) {
    let name = bare_name(&file_name(&tool.session.file_path())).to_owned();
    begin(tool, Target::FileName, name, None);
}

pub fn begin_cell(tool: &mut Tool, target: Target, name: String, cell: Cell) {
    let text = match &cell {
        Cell::Number { value, .. } => Unit::digits(*value),
        Cell::Text { value, .. } => value.clone(),
        _ => return,
    };
    begin(tool, target, text, Some((name, cell)));
}

/// Applies what was typed and gives the keyboard back. Says whether the text was accepted, if there was a field.
pub fn commit(tool: &mut Tool) -> Option<bool> {
    let mut field = tool.ui.field.take()?;
    let is_accepted = apply(tool, &mut field);
    tool.session.end_gesture();
    Some(is_accepted)
}

/// Puts the text into the document. However often that happens, the field is one undo step.
fn apply(tool: &mut Tool, field: &mut Field) -> bool {
    let (typed, gesture) = (&field.line.text, Gesture::Replaces(field.gesture));
    if *typed == field.applied {
        return true;
    }
    field.applied.clone_from(typed);
    match &field.cell {
        None => tool.session.rename(typed),
        Some((name, Cell::Text { set, .. })) => {
            tool.session.edit(name, gesture, |sequence| set(sequence, typed.clone()))
        }
        Some((name, Cell::Number { unit, set, .. })) => {
            tool.session.edit(name, gesture, |sequence| set(sequence, unit.parse(typed)?))
        }
        Some(_) => false,
    }
}

/// Says whether the field kept the stroke. It keeps all but Ctrl+S, which commits it and then saves.
pub fn type_in(tool: &mut Tool, stroke: &Stroke, clipboard: Option<&mut Clipboard>) -> bool {
    let Some(mut field) = tool.ui.field.take() else { return false };
    let is_save = stroke.is_command("s", KeyCode::KeyS);
    let is_enter = matches!(stroke.code, KeyCode::Enter | KeyCode::NumpadEnter);
    let is_text = matches!(field.cell, Some((_, Cell::Text { .. })));
    match (&field.cell, stroke.code) {
        (_, KeyCode::Escape) => {
            tool.session.cancel_gesture(field.gesture);
            return true;
        }
        _ if is_enter && is_text && stroke.modifiers.shift => field.line.insert("\n"),
        _ if is_enter || is_save || stroke.code == KeyCode::Tab => {
            tool.ui.field = Some(field);
            // After a refusal, a save would write under the old name and hide the reason.
            return commit(tool) == Some(false) || !is_save;
        }
        (Some((_, Cell::Number { unit, value, .. })), KeyCode::ArrowUp | KeyCode::ArrowDown) => {
            let steps = if stroke.code == KeyCode::ArrowUp { 1.0 } else { -1.0 }
                * if stroke.modifiers.shift { 10.0 } else { 1.0 };
            field.line = Line::new(Unit::digits(
                unit.settle(unit.parse(&field.line.text).unwrap_or(*value) + steps * unit.step),
            ));
            apply(tool, &mut field);
        }
        _ => edit_line(&mut field.line, stroke, clipboard),
    }
    // Words show in the picture as they are typed.
    if is_text && matches!(tool.session.selection, crate::editor::EditorSelection::Text(_)) {
        apply(tool, &mut field);
    }
    tool.ui.field = Some(field);
    true
}

fn edit_line(line: &mut Line, stroke: &Stroke, clipboard: Option<&mut Clipboard>) {
    // AltGr comes as Ctrl+Alt on Windows, and types characters.
    let is_command = stroke.modifiers.command && !stroke.modifiers.alt;
    let [back, forward] = if is_command {
        [Motion::WordBack, Motion::WordForward]
    } else {
        [Motion::Back, Motion::Forward]
    };
    let selects = stroke.modifiers.shift;
    match stroke.code {
        KeyCode::ArrowLeft => line.go(back, selects),
        KeyCode::ArrowRight => line.go(forward, selects),
        KeyCode::Home => line.go(Motion::Start, selects),
        KeyCode::End => line.go(Motion::End, selects),
        KeyCode::Backspace => line.delete(back),
        KeyCode::Delete => line.delete(forward),
        _ if stroke.is_command("a", KeyCode::KeyA) => line.select_all(),
        _ if is_command => _ = clipboard.map(|clipboard| use_clipboard(line, stroke, clipboard)),
        _ => _ = typed(stroke).map(|typed| line.insert(typed)),
    }
}

/// The characters that a stroke types.
pub fn typed(stroke: &Stroke) -> Option<&str> {
    let typed = match (&stroke.text, &stroke.logical) {
        (Some(text), _) => text,
        (None, Key::Character(text)) => text.as_str(),
        (None, Key::Space) => " ",
        _ => "",
    };
    Some(typed).filter(|typed| !typed.is_empty() && !typed.contains(char::is_control))
}

fn use_clipboard(line: &mut Line, stroke: &Stroke, clipboard: &mut Clipboard) {
    let is_cut = stroke.is_command("x", KeyCode::KeyX);
    if stroke.is_command("v", KeyCode::KeyV) {
        if let Some(Ok(text)) = clipboard.fetch_text().poll_result() {
            line.insert(&text.replace(|c: char| c.is_control() && c != '\n', ""));
        }
    } else if is_cut || stroke.is_command("c", KeyCode::KeyC) {
        let is_copied = clipboard.set_text(line.parts()[1].to_owned()).is_ok();
        if is_copied && is_cut {
            line.insert("");
        }
    }
}
