//! The editor's shortcuts. What it leaves alone goes on to the viewfinder.

use bevy::{clipboard::Clipboard, prelude::*};

use super::{drag::place, field, group, pointer};
use crate::{
    authoring::{Gesture, files::Answer, groups, items, on_frame, one_frame},
    editor::{
        EditorSelection,
        actions::Action,
        draw::answers,
        state::{Page, Popup, Tool},
    },
    viewfinder::Stroke,
};

/// The gesture that a run of nudges shares. The numbers that `Controls` gives out begin at 1.
const NUDGES: u64 = 0;

const SHORTCUTS: [(KeyCode, Action); 24] = [
    (KeyCode::ArrowUp, Action::PreviousKey),
    (KeyCode::ArrowDown, Action::NextKey),
    (KeyCode::KeyL, Action::Loop),
    (KeyCode::KeyI, Action::LoopIn),
    (KeyCode::KeyO, Action::LoopOut),
    (KeyCode::KeyR, Action::Recipe),
    (KeyCode::KeyV, Action::FreeView),
    (KeyCode::Digit1, Action::Show(Page::Timeline)),
    (KeyCode::Digit2, Action::Show(Page::Curves)),
    (KeyCode::Digit3, Action::Show(Page::Storyboard)),
    (KeyCode::Digit4, Action::Show(Page::Problems)),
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
    if tool.ui.export.is_some() {
        if is_escape {
            Action::CancelExport.run(tool);
        }
    } else if let Some(question) = &tool.session.file.question {
        if is_enter || is_escape {
            tool.session.answer(if is_enter { answers(question)[0].1 } else { Answer::Cancel });
        }
    } else if tool.ui.field.is_some() {
        return field::type_in(tool, stroke, clipboard);
    } else if tool.ui.popup.is_some() && !stroke.is_command("s", KeyCode::KeyS) {
        steer_popup(tool, stroke, is_enter);
    } else if tool.ui.press.is_some() && !tool.controls.is_piloting {
        // An undo or a save in the middle of a drag would pull the sequence from under it.
        if let Some(press) = tool.ui.press.take_if(|_| is_escape) {
            press.cancel(tool);
        }
    } else {
        return (!tool.controls.is_piloting && edit_selection(tool, stroke))
            || shortcut(tool, stroke);
    }
    true
}

fn steer_popup(tool: &mut Tool, stroke: &Stroke, is_enter: bool) {
    let typed = field::typed(stroke).filter(|_| !stroke.modifiers.command || stroke.modifiers.alt);
    match (&mut tool.ui.popup, stroke.code, typed) {
        (Some(Popup::Menu(menu)), _, Some(typed)) => {
            menu.query.push_str(typed);
            menu.search();
        }
        (_, KeyCode::Escape, _) | (Some(Popup::Help), KeyCode::KeyH, _) => tool.ui.popup = None,
        (Some(Popup::Menu(menu)), KeyCode::Backspace, _) => {
            menu.query.pop();
            menu.search();
        }
        (Some(Popup::Menu(menu)), KeyCode::ArrowUp, _) => {
            menu.mark(menu.current.map_or(0, |place| place.saturating_sub(1)))
        }
        (Some(Popup::Menu(menu)), KeyCode::ArrowDown, _) => {
            menu.mark(menu.current.map_or(0, |place| place + 1))
        }
        (Some(Popup::Export), ..) if is_enter => Action::StartExport.run(tool),
        (Some(Popup::Notice(_)), ..) if is_enter => tool.ui.popup = None,
        (Some(Popup::Menu(menu)), ..) if is_enter => {
            if let Some(place) = menu.current {
                pointer::choose(tool, place);
            }
        }
        _ => {}
    }
}

/// Select all, copy, cut, paste and duplicate. Says whether the stroke was one of them.
fn edit_selection(tool: &mut Tool, stroke: &Stroke) -> bool {
    let commands: [(_, _, fn(&mut Tool)); 5] = [
        ("a", KeyCode::KeyA, |tool| tool.select_all(groups::everything(&tool.session.sequence))),
        ("c", KeyCode::KeyC, |tool| _ = group::copy(tool)),
        ("x", KeyCode::KeyX, |tool| {
            if tool.ui.page != Page::Curves && group::copy(tool) {
                group::delete(tool)
            }
        }),
        ("v", KeyCode::KeyV, group::paste),
        ("d", KeyCode::KeyD, group::duplicate),
    ];
    commands
        .iter()
        .find(|(letter, code, _)| stroke.is_command(letter, *code))
        .map(|(.., run)| run(tool))
        .is_some()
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
    } else if stroke.is(keys.capture) && !tool.controls.is_piloting {
        // Here, so that it keeps its turn among the editor's keys in a slow frame.
        Action::Key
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
        KeyCode::Escape => return group::select(tool, EditorSelection::None, false),
        KeyCode::End => return tool.session.scrub_to(tool.session.baked().duration()),
        KeyCode::ArrowLeft => -1.0,
        KeyCode::ArrowRight => 1.0,
        _ => return,
    };
    let shift = frames * one_frame(sequence) * if stroke.modifiers.shift { 10.0 } else { 1.0 };
    match items::span(sequence, selection).filter(|_| stroke.modifiers.alt) {
        Some(_) if tool.selected().len() > 1 => group::shift(tool, shift, Gesture::Adds(NUDGES)),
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
