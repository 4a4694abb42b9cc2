//! What stands in front of everything: questions, menus, help and tooltips.

use bevy::prelude::*;

use super::widgets::{fill, scroll_hint};
use crate::{
    authoring::{
        files::{Answer, Question},
        folder::file_name,
        within,
    },
    editor::{
        actions::key_name,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        model::rows::{Cell, Row},
        theme::{self, CONTROL_HEIGHT, PAD, RADIUS},
        ui::{Menu, Popup, Scroll, Target, Tool},
    },
};

/// Choices that show at once.
pub const MENU_ROWS: usize = 14;

const MARGIN: f32 = 20.0;

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    canvas.begin(Layer::Popup, tool.ui.layout.window);
    match (&tool.session.file.question, &tool.ui.popup) {
        (Some(question), _) => ask(canvas, tool, question),
        (None, Some(Popup::Menu(menu))) => list(canvas, tool, menu),
        (None, Some(Popup::Help)) => help(canvas, tool),
        (None, None) => tooltip(canvas, tool),
    }
}

fn card(canvas: &mut Canvas, tool: &Tool, area: Rect) {
    canvas.hit(tool.ui.layout.window, Target::Outside);
    canvas.block(area, theme::PANEL, Some(theme::HOVERED), RADIUS + 2.0);
    canvas.hit(area, Target::Popup);
}

/// A card in the middle of the dimmed window. Gives the room under its title.
fn dialog(canvas: &mut Canvas, tool: &Tool, title: &str, content: Vec2) -> Rect {
    let window = tool.ui.layout.window;
    let size = content + Vec2::new(2.0 * MARGIN, 2.0 * MARGIN + 30.0);
    let corner = (window.center() - size / 2.0).round();
    canvas.fill(window, theme::SHADE);
    card(canvas, tool, Rect::from_corners(corner, corner + size));
    canvas.label(
        rect(corner.x + MARGIN, corner.y + MARGIN - 2.0, content.x, 20.0),
        title,
        Style::TITLE,
    );
    rect(corner.x + MARGIN, corner.y + MARGIN + 30.0, content.x, content.y)
}

/// A question's buttons, the one that Enter presses first. That one never loses anything.
pub fn answers(question: &Question) -> &'static [(&'static str, Answer)] {
    match question {
        Question::Unsaved(_) => {
            &[("Save first", Answer::Yes), ("Discard", Answer::No), ("Cancel", Answer::Cancel)]
        }
        Question::Overwrite(..) => &[("Cancel", Answer::Cancel), ("Replace", Answer::Yes)],
        Question::ChangedOnDisk(_) => &[("Keep mine", Answer::Cancel), ("Reload", Answer::Yes)],
        Question::Recover(_) => {
            &[("Restore", Answer::Yes), ("Discard", Answer::No), ("Later", Answer::Cancel)]
        }
    }
}

fn ask(canvas: &mut Canvas, tool: &Tool, question: &Question) {
    const WIDTH: f32 = 400.0;
    let (title, text) = match question {
        Question::Unsaved(_) => (
            "Save your changes?",
            format!("{} has changes that are not saved.", file_name(&tool.session.file_path())),
        ),
        Question::Overwrite(path, _) => (
            "Replace that file?",
            format!(
                "{} is on disk already, and it is not what this take was opened from. Replacing it keeps a backup beside it.",
                file_name(path)
            ),
        ),
        Question::ChangedOnDisk(path) => (
            "The file changed on disk",
            format!(
                "Something else changed {}, and you have unsaved edits. A reload can be undone.",
                file_name(path)
            ),
        ),
        Question::Recover(path) => (
            "Restore unsaved work?",
            format!(
                "The last run ended with unsaved changes. They were kept in {}.",
                file_name(path)
            ),
        ),
    };
    let style = Style::MUTED.align(Align::Wrap);
    let height = style.wrapped_height(&text, WIDTH);
    let room = dialog(canvas, tool, title, Vec2::new(WIDTH, height + MARGIN + CONTROL_HEIGHT));
    canvas.label(rect(room.min.x, room.min.y, WIDTH, height), &text, style);
    for (index, &(label, answer)) in answers(question).iter().enumerate() {
        let area = rect(
            room.max.x - 92.0 - index as f32 * 100.0,
            room.max.y - CONTROL_HEIGHT,
            92.0,
            CONTROL_HEIGHT,
        );
        let (resting, ink) = if index == 0 {
            (theme::ACCENT, theme::ON_ACCENT)
        } else {
            (theme::CONTROL, theme::TEXT)
        };
        canvas.block(area, fill(tool, Target::Answer(answer), resting), None, RADIUS);
        canvas.label(area, label, Style::BODY.color(ink).align(Align::Center));
        canvas.hit(area, Target::Answer(answer));
    }
}

fn list(canvas: &mut Canvas, tool: &Tool, menu: &Menu) {
    let height = menu.choices.len().clamp(1, MENU_ROWS) as f32 * CONTROL_HEIGHT;
    let room = match menu.anchor {
        None => dialog(canvas, tool, &menu.title, Vec2::new(380.0, height)),
        Some(anchor) => {
            let (window, width) = (tool.ui.layout.window, anchor.width().max(150.0));
            let fits_below = anchor.max.y + height + 12.0 <= window.max.y;
            let top = if fits_below {
                anchor.max.y + 6.0
            } else {
                (anchor.min.y - height - 6.0).max(6.0)
            };
            let room =
                rect(anchor.min.x.min(window.max.x - width - 6.0) + 4.0, top, width - 8.0, height);
            card(canvas, tool, room.inflate(4.0));
            room
        }
    };
    if menu.choices.is_empty() {
        canvas.label(room, "There are none in the folder yet. Save puts one there.", Style::MUTED);
    }
    for (row, (index, choice)) in
        menu.choices.iter().enumerate().skip(menu.scroll).take(MENU_ROWS).enumerate()
    {
        let area = rect(
            room.min.x,
            room.min.y + row as f32 * CONTROL_HEIGHT,
            room.width(),
            CONTROL_HEIGHT,
        );
        if tool.is_hovering(Target::Choice(index)) {
            canvas.block(area, theme::HOVERED, None, RADIUS);
        }
        let ink = if menu.current == Some(index) { theme::ACCENT } else { theme::TEXT };
        canvas.label(inset(area, 8.0, 8.0), choice, Style::BODY.color(ink));
        canvas.hit(area, Target::Choice(index));
    }
    let [offset, limit] = [menu.scroll, menu.choices.len().saturating_sub(MENU_ROWS)]
        .map(|rows| rows as f32 * CONTROL_HEIGHT);
    scroll_hint(canvas, room, Scroll { offset, limit });
}

fn help(canvas: &mut Canvas, tool: &Tool) {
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
            ("The take", ""),
            ("Ctrl+S, O, N", "Save, open, new"),
            ("Ctrl+Z, Y", "Undo, redo"),
            (&eject, "Back to the game"),
        ],
        &[
            ("Timeline", ""),
            ("Click or drag", "Scrub, move an item, or trim its end"),
            ("Shift+drag", "On a shot's end: ripple what follows"),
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

fn tooltip(canvas: &mut Canvas, tool: &Tool) {
    let Some((owner, target)) =
        tool.ui.hover.filter(|_| tool.shows_tooltip() && tool.ui.field.is_none())
    else {
        return;
    };
    let (text, shortcut) = match target {
        Target::Action(action) => action.tooltip(tool),
        Target::FileName => ("Click to rename".into(), String::new()),
        Target::Cell(row, cell) => match tool.ui.rows.get(row).and_then(|row| row.cell(cell)) {
            Some((_, Cell::Number { .. })) => {
                ("Click to type, or drag sideways".into(), String::new())
            }
            Some(_) if cell == 1 && matches!(tool.ui.rows[row], Row::Keyed(..)) => {
                ("Add or remove a key at the playhead".into(), String::new())
            }
            _ => return,
        },
        _ => return,
    };
    let window = tool.ui.layout.window;
    let keys_width = if shortcut.is_empty() { 0.0 } else { Style::BODY.width(&shortcut) + PAD };
    let width = (Style::BODY.width(&text) + keys_width + 2.0 * PAD).ceil();
    let area = rect(
        within(owner.center().x - width / 2.0, 4.0, window.max.x - width - 4.0).round(),
        owner.max.y + 6.0,
        width,
        CONTROL_HEIGHT,
    );
    canvas.begin(Layer::Tooltip, window);
    canvas.block(area, theme::BACKDROP, Some(theme::HOVERED), RADIUS);
    canvas.label(inset(area, PAD, PAD + keys_width), &text, Style::BODY);
    canvas.label(
        inset(area, width - PAD - keys_width, PAD),
        &shortcut,
        Style::BODY.color(theme::ACCENT).align(Align::Right),
    );
}
