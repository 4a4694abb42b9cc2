//! The export dialog, and its progress.

use bevy::prelude::*;

use super::{
    popups::dialog,
    widgets::{button, button_width, chip},
};
use crate::{
    editor::{
        actions::Action,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        state::{Target, Tool},
        theme::{self, CONTROL_HEIGHT},
        transfer::FOLDER,
    },
    export::ExportProgress,
};

const WIDTH: f32 = 560.0;
const ROW_HEIGHT: f32 = 32.0;

/// A button at the bottom right of `room`, with a note beside it.
fn footer(canvas: &mut Canvas, tool: &Tool, room: Rect, note: &str, action: Action) {
    let (line, width) = (
        rect(room.min.x, room.max.y - CONTROL_HEIGHT, room.width(), CONTROL_HEIGHT),
        button_width(tool, action),
    );
    canvas.label(inset(line, 0.0, width), note, Style::MUTED);
    button(canvas, tool, action, Vec2::new(line.max.x - width, line.center().y));
}

pub fn form(canvas: &mut Canvas, tool: &Tool) {
    let room =
        dialog(canvas, tool, "Export the sequence", Vec2::new(WIDTH, 5.0 * ROW_HEIGHT + 6.0));
    for (row, (label, options)) in tool.ui.export_form.rows(tool).into_iter().enumerate() {
        let top = room.min.y + row as f32 * ROW_HEIGHT;
        canvas.label(rect(room.min.x, top, 80.0, CONTROL_HEIGHT), label, Style::MUTED);
        for (index, name) in options.into_iter().enumerate() {
            let area = rect(room.min.x + 84.0 + index as f32 * 68.0, top, 65.0, CONTROL_HEIGHT);
            chip(
                canvas,
                tool,
                area,
                Target::ExportChoice(row, index),
                name,
                tool.ui.export_form.0[row] == index,
            );
        }
    }
    footer(
        canvas,
        tool,
        room,
        &format!("It goes into “{FOLDER}”, beside the assets folder, and replaces nothing."),
        Action::StartExport,
    );
}

pub fn progress(canvas: &mut Canvas, tool: &Tool, progress: &ExportProgress) {
    const PICTURE_HEIGHT: f32 = 270.0;
    canvas.begin(Layer::Popup, tool.ui.layout.window);
    let room = dialog(canvas, tool, "Exporting", Vec2::new(480.0, PICTURE_HEIGHT + 62.0));
    let frame = rect(room.min.x, room.min.y, room.width(), PICTURE_HEIGHT);
    canvas.fill(frame, Color::BLACK);
    if let Some(picture) = &progress.picture {
        let size = crate::camera::letterbox::fitted(
            frame.size(),
            Some(progress.size.x as f32 / progress.size.y as f32),
        );
        canvas.still(Rect::from_center_size(frame.center(), size), picture);
    }
    let bar = rect(room.min.x, frame.max.y + 14.0, room.width(), 6.0);
    canvas.block(bar, theme::CONTROL, None, 3.0);
    canvas.block(
        inset(bar, 0.0, bar.width() * (1.0 - progress.done as f32 / progress.total.max(1) as f32)),
        theme::ACCENT,
        None,
        3.0,
    );
    let note = if progress.done == 0 {
        "Getting ready…".into()
    } else {
        format!("Frame {} of {}", progress.done, progress.total)
    };
    footer(canvas, tool, room, &note, Action::CancelExport);
}

pub fn notice(canvas: &mut Canvas, tool: &Tool, text: &str) {
    let style = Style::BODY.align(Align::Wrap);
    let room = dialog(
        canvas,
        tool,
        "Could not export",
        Vec2::new(WIDTH, style.wrapped_height(text, WIDTH)),
    );
    canvas.label(room, text, style);
}
