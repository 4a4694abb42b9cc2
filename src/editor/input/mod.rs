//! Pointer and keyboard messages in, edits out.
//!
//! Each message is handled in turn against the canvas, so a whole drag or chord may come in one frame.

mod curves;
pub mod drag;
pub mod field;
pub mod group;
mod keyboard;
mod line;
mod pointer;
pub mod roaming;

use std::iter::repeat_n;

use bevy::{
    camera::NormalizedRenderTarget,
    clipboard::Clipboard,
    picking::pointer::PointerInput,
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested, WindowEvent},
};

use super::{DirectorsCutState, state::ToolParam};
use crate::{DirectorPhase, DirectorState};

pub(super) fn handle(
    mut tool: ToolParam,
    (mut director, mut state): (ResMut<DirectorState>, ResMut<DirectorsCutState>),
    (mut pointer, mut closes): (MessageReader<PointerInput>, MessageReader<WindowCloseRequested>),
    mut window_events: MessageReader<WindowEvent>,
    mut clipboard: Option<ResMut<Clipboard>>,
    windows: Query<(), With<PrimaryWindow>>,
) {
    let tool = &mut tool.tool();
    let is_up = director.phase == DirectorPhase::Viewfinder;
    if closes.read().count() > 0 || !(is_up && tool.ui.is_open) {
        // What was being typed is work too.
        if field::commit(tool).is_some() {
            tool.session.autosave();
        }
        (tool.ui.press, tool.ui.popup, tool.ui.marquee, tool.ui.held_values) = default();
    }
    if !(is_up && tool.ui.is_open) {
        pointer.clear();
        window_events.clear();
        tool.controls.is_mid_gesture = false;
        if is_up && tool.controls.strokes.iter().any(|stroke| stroke.is(tool.config.toggle)) {
            state.open = true;
        }
        return;
    }

    let mut strokes = std::mem::take(&mut tool.controls.strokes).into_iter();
    // Keys and pointer come as two streams. The window's own says how they were interleaved.
    let key_turns = window_events.read().filter_map(|event| match event {
        WindowEvent::KeyboardInput(input) => input.state.is_pressed().then_some(true),
        WindowEvent::CursorMoved(_)
        | WindowEvent::MouseButtonInput(_)
        | WindowEvent::MouseWheel(_) => Some(false),
        _ => None,
    });
    let leftovers = repeat_n(false, pointer.len()).chain(repeat_n(true, strokes.len()));
    let mut pointer = pointer.read();
    for is_key in key_turns.chain(leftovers) {
        if is_key && let Some(stroke) = strokes.next() {
            tool.ui.is_dirty = true;
            if !keyboard::handle(tool, &stroke, clipboard.as_deref_mut()) {
                tool.controls.strokes.push(stroke);
            }
        } else if !is_key
            && let Some(input) = pointer.next()
            && matches!(&input.location.target, NormalizedRenderTarget::Window(window) if windows.contains(window.entity()))
        {
            pointer::handle(tool, input);
        }
    }

    tool.controls.is_mid_gesture = tool.ui.field.is_some()
        || tool.ui.press.is_some()
        || tool.ui.popup.is_some()
        || tool.ui.export.is_some();
    if std::mem::take(&mut tool.ui.wants_eject) {
        crate::frame::set_viewfinder_open(&mut director, false);
    }
}
