//! The list of controls.

use bevy::prelude::*;

use super::popups::dialog;
use crate::editor::{
    actions::key_name,
    canvas::{Canvas, Style, inset, rect},
    state::Tool,
    theme::{self, PAD},
};

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    const LINE: f32 = 22.0;
    const COLUMN: f32 = 400.0;
    let keys = &*tool.viewfinder;
    let [pilot, eject, key, delete, play, back, forward] = [
        tool.config.toggle,
        keys.toggle,
        keys.capture,
        keys.delete,
        keys.play_pause,
        keys.scrub_back,
        keys.scrub_forward,
    ]
    .map(key_name);
    let scrub = format!("{back}  {forward}");
    let columns: [&[(&str, &str)]; 2] = [
        &[
            ("Piloting", ""),
            (&pilot, "Switch between piloting and the cursor"),
            ("Right button", "Pilot while it is held on the picture"),
            ("W A S D, mouse", "Fly and look"),
            ("Q, E", "Sink, rise"),
            ("Shift", "Three times as fast"),
            ("Wheel, Ctrl+wheel", "Flying speed, zoom"),
            (&key, "Key the view at the playhead"),
            (&scrub, "Scrub; with Shift, by one frame"),
            (&play, "Preview"),
            (&delete, "Remove the nearest key"),
            ("Shots", ""),
            ("R", "Frame an entity with a recipe"),
            ("V", "Free view: drag turns, middle-drag pans"),
            ("Drag a handle", "Move it level; with Shift, up and down"),
            ("The sequence", ""),
            ("Ctrl+S, O, N", "Save, open, new"),
            ("Ctrl+Z, Y", "Undo, redo"),
            ("1, 2, 3, 4", "Timeline, curves, storyboard, problems"),
            (&eject, "Back to the game"),
        ],
        &[
            ("Timeline", ""),
            ("Click or drag", "Scrub, move an item, or trim its end"),
            ("A shot's end", "Shift ripples, Ctrl rolls, both stretch"),
            ("A bar's dot", "Drag out a blend or a fade"),
            ("Shift+click, drag", "Add to the selection; draw a box"),
            ("Ctrl+A, C, X, V, D", "All, copy, cut, paste, duplicate"),
            ("↑ ↓", "The key before, the next key"),
            ("I, O, L", "Loop from here, to here, on and off"),
            ("Space", "Preview"),
            ("← →, Home, End", "Step a frame, go to either end"),
            ("Alt+← →", "Nudge the selection by a frame"),
            ("C, T, M", "Cut, add text, add a marker"),
            ("Delete", "Delete the selection"),
            ("Wheel", "Zoom; over the headers, scroll"),
            ("Shift+wheel", "Pan, as the middle button does"),
            ("F, N, G", "Fit, snapping, grid"),
            ("Escape", "Cancel a drag, or select nothing"),
            ("Inspector", ""),
            ("Click or drag", "Type a number, or slide it"),
            ("↑ ↓", "Nudge the number being typed"),
            ("Enter, Shift+Enter", "Confirm, begin a new line"),
        ],
    ];
    let room = dialog(
        canvas,
        tool,
        "Controls",
        Vec2::new(2.0 * COLUMN, columns[0].len().max(columns[1].len()) as f32 * LINE),
    );
    for (column, lines) in columns.iter().enumerate() {
        for (line, (input, effect)) in lines.iter().enumerate() {
            let area = rect(
                room.min.x + column as f32 * COLUMN,
                room.min.y + line as f32 * LINE,
                COLUMN - PAD,
                LINE,
            );
            let ink = if effect.is_empty() { theme::ACCENT } else { theme::TEXT };
            canvas.label(inset(area, 0.0, area.width() - 126.0), input, Style::BODY.color(ink));
            canvas.label(inset(area, 130.0, 0.0), effect, Style::MUTED);
        }
    }
}
