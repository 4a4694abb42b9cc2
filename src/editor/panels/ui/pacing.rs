//! Keeping input right in a slow game.
//!
//! Bevy's picking and widgets see the pointer, the modifiers and the focus as they are at the end of
//! a frame. At a few frames a second, a whole click or chord falls into one, and lands in the wrong
//! place. So while the editor is open, input that depends on earlier input waits for the next frame.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor, input::keyboard::KeyboardInput, prelude::*, window::WindowEvent,
};

use crate::editor::panels::shared::Workspace;

/// What one frame has been given so far.
#[derive(Default)]
struct Frame {
    has_button: bool,
    has_wheel: bool,
    /// The last key that went down, other than a modifier.
    key: Option<KeyCode>,
}

impl Frame {
    /// Takes `event`, unless that needs what came before it to be handled and drawn first.
    fn takes(&mut self, event: &WindowEvent, is_typing: bool) -> bool {
        use KeyCode::*;
        let is_empty = !self.has_button && !self.has_wheel && self.key.is_none();
        let ends_typing = |key| matches!(key, Enter | NumpadEnter | Escape | Tab);
        match event {
            WindowEvent::CursorMoved(_) => !self.has_button && !self.has_wheel,
            WindowEvent::MouseButtonInput(_) => {
                is_empty && !std::mem::replace(&mut self.has_button, true)
            }
            WindowEvent::MouseWheel(_) => {
                self.has_wheel = true;
                !self.has_button
            }
            WindowEvent::Ime(_) => !self.has_button && !self.key.is_some_and(ends_typing),
            WindowEvent::KeyboardInput(input) => match input.key_code {
                ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight
                | SuperLeft | SuperRight => is_empty,
                _ if !input.state.is_pressed() => true,
                key => {
                    let follows = |last| last == key || (is_typing && !ends_typing(last));
                    !self.has_button && self.key.replace(key).is_none_or(follows)
                }
            },
            _ => true,
        }
    }
}

fn is_input(event: &WindowEvent) -> bool {
    use WindowEvent::*;
    matches!(
        event,
        CursorMoved(_) | MouseButtonInput(_) | MouseWheel(_) | Ime(_) | KeyboardInput(_)
    )
}

pub(super) fn spread_over_frames(
    workspace: Res<Workspace>,
    mut events: ResMut<Messages<WindowEvent>>,
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut compositions: ResMut<Messages<Ime>>,
    mut cursor: Local<MessageCursor<WindowEvent>>,
    mut waiting: Local<VecDeque<WindowEvent>>,
) {
    let had_waiting = !waiting.is_empty();
    if !workspace.is_open && !had_waiting {
        return cursor.clear(&events);
    }
    let (input, others): (Vec<_>, Vec<_>) = cursor.read(&events).cloned().partition(is_input);
    // A key that is held down would otherwise repeat faster than it is taken.
    let is_repeat = |event: &_| matches!(event, WindowEvent::KeyboardInput(input) if input.repeat);
    waiting.extend(input.into_iter().filter(|event| !(had_waiting && is_repeat(event))));
    let is_ending = !workspace.is_open
        || others.iter().any(|event| matches!(event, WindowEvent::WindowCloseRequested(_)));
    let mut frame = Frame::default();
    let due = waiting
        .iter()
        .take_while(|event| is_ending || frame.takes(event, workspace.input.is_typing))
        .count();
    if due == waiting.len() && !had_waiting {
        return waiting.clear();
    }
    events.clear();
    keys.clear();
    compositions.clear();
    for event in others.into_iter().chain(waiting.drain(..due)) {
        match &event {
            WindowEvent::KeyboardInput(input) => _ = keys.write(input.clone()),
            WindowEvent::Ime(composition) => _ = compositions.write(composition.clone()),
            _ => {}
        }
        events.write(event);
    }
    cursor.clear(&events);
}
