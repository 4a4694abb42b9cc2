//! The editor's shortcuts. What it leaves alone goes on to the viewfinder.

use bevy::{clipboard::Clipboard, prelude::*};

use super::{drag::place, field, pointer};
use crate::{
    authoring::{Gesture, files::Answer, items, on_frame, one_frame},
    editor::{
        EditorSelection,
        actions::Action,
        draw::{MENU_ROWS, answers},
        ui::{Popup, Tool},
    },
    viewfinder::Stroke,
};

/// The gesture that a run of nudges shares. The numbers that `Controls` gives out begin at 1.
const NUDGES: u64 = 0;

const SHORTCUTS: [(KeyCode, Action); 13] = [
    (KeyCode::Space, Action::Play),
    (KeyCode::Home, Action::Rewind),
    (KeyCode::Delete, Action::Delete),
    (KeyCode::Backspace, Action::Delete),
    (KeyCode::KeyC, Action::Shot),
    (KeyCode::KeyT, Action::Text),
    (KeyCode::KeyM, Action::Marker),
    (KeyCode::KeyF, Action::Fit),
    (KeyCode::KeyG, Action::Grid),
    (KeyCode::KeyH, Action::Help),
    (KeyCode::KeyN, Action::Snap),
    (KeyCode::Minus, Action::ZoomOut),
    (KeyCode::Equal, Action::ZoomIn),
];

/// Says whether the editor used the stroke.
pub fn handle(tool: &mut Tool, stroke: &Stroke, clipboard: Option<&mut Clipboard>) -> bool {
    let is_enter = stroke.is(KeyCode::Enter) || stroke.is(KeyCode::NumpadEnter);
    let is_escape = stroke.is(KeyCode::Escape);
    if let Some(question) = &tool.session.file.question {
        if is_enter || is_escape {
            tool.session.answer(if is_enter { answers(question)[0].1 } else { Answer::Cancel });
        }
    } else if tool.ui.field.is_some() {
        return field::type_in(tool, stroke, clipboard);
    } else if tool.ui.popup.is_some() && !stroke.is_command("s", KeyCode::KeyS) {
        steer_popup(tool, stroke, is_enter);
    } else if tool.ui.press.is_some() && !tool.controls.is_piloting {
        // An undo or a save in the middle of a drag would pull the take from under it.
        if let Some(press) = tool.ui.press.take_if(|_| is_escape) {
            press.cancel(tool);
        }
    } else {
        return shortcut(tool, stroke);
    }
    true
}

fn steer_popup(tool: &mut Tool, stroke: &Stroke, is_enter: bool) {
    match (&mut tool.ui.popup, stroke.code) {
        (_, KeyCode::Escape) | (Some(Popup::Help), KeyCode::KeyH) => tool.ui.popup = None,
        (Some(Popup::Menu(menu)), KeyCode::ArrowUp | KeyCode::ArrowDown)
            if !menu.choices.is_empty() =>
        {
            let step = if stroke.code == KeyCode::ArrowUp { -1 } else { 1 };
            let index = menu
                .current
                .map_or(0, |index| index.saturating_add_signed(step))
                .min(menu.choices.len() - 1);
            (menu.current, menu.scroll) =
                (Some(index), menu.scroll.clamp((index + 1).saturating_sub(MENU_ROWS), index));
        }
        (Some(Popup::Menu(menu)), _) if is_enter => {
            if let Some(index) = menu.current {
                pointer::choose(tool, index);
            }
        }
        _ => {}
    }
}

fn shortcut(tool: &mut Tool, stroke: &Stroke) -> bool {
    let keys = &*tool.viewfinder;
    // The game may have moved one of the viewfinder's keys onto one of ours.
    let is_viewfinders =
        [keys.toggle, keys.capture, keys.play_pause, keys.scrub_back, keys.scrub_forward]
            .contains(&stroke.code);
    let action = if stroke.is(tool.config.toggle) && !stroke.modifiers.alt
        || (tool.controls.is_piloting && stroke.is(KeyCode::Escape))
    {
        tool.ui.press = None;
        Action::Pilot
    } else if stroke.is_command("o", KeyCode::KeyO) || stroke.is_command("n", KeyCode::KeyN) {
        tool.controls.is_piloting = false;
        if stroke.is_command("o", KeyCode::KeyO) { Action::Open } else { Action::New }
    } else if is_viewfinders || stroke.modifiers.command {
        return false;
    } else if tool.controls.is_piloting {
        // The viewfinder's own Delete is for piloting only; Space previews in both.
        if !stroke.is(KeyCode::Space) {
            return false;
        }
        Action::Play
    } else if stroke.is(keys.delete) {
        Action::Delete
    } else if let Some(&(_, action)) = SHORTCUTS.iter().find(|(code, _)| stroke.is(*code)) {
        action
    } else {
        step(tool, stroke);
        return true;
    };
    action.run(tool);
    true
}

fn step(tool: &mut Tool, stroke: &Stroke) {
    let (sequence, selection) = (&tool.session.sequence, tool.session.selection);
    let frames = match stroke.code {
        KeyCode::Escape => return pointer::select(tool, EditorSelection::None),
        KeyCode::End => return tool.session.scrub_to(tool.session.baked().duration()),
        KeyCode::ArrowLeft => -1.0,
        KeyCode::ArrowRight => 1.0,
        _ => return,
    };
    let shift = frames * one_frame(sequence) * if stroke.modifiers.shift { 10.0 } else { 1.0 };
    match items::span(sequence, selection).filter(|_| stroke.modifiers.alt) {
        Some(span) => place(
            tool,
            selection,
            None,
            on_frame(sequence, span.start + shift),
            Gesture::Adds(NUDGES),
        ),
        None => tool.session.scrub_to(on_frame(sequence, tool.session.playhead + shift)),
    }
}
