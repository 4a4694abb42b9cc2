//! What stands in front of everything: questions, menus, help and tooltips.

use bevy::prelude::*;

use super::{
    export,
    widgets::{fill, scroll_hint},
};
use crate::{
    authoring::{
        files::{Answer, Question},
        folder::file_name,
        items::Edge,
        within,
    },
    editor::{
        EditorSelection,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        icons::Icon,
        model::rows::{Cell, Row},
        picker::{MENU_ROWS, Menu},
        state::{Popup, Scroll, Target, Tool},
        theme::{self, CONTROL_HEIGHT, PAD, RADIUS},
    },
};

const MARGIN: f32 = 20.0;

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    canvas.begin(Layer::Popup, tool.ui.layout.window);
    if let Some(progress) = &tool.ui.export {
        return export::progress(canvas, tool, progress);
    }
    match (&tool.session.file.question, &tool.ui.popup) {
        (Some(question), _) => ask(canvas, tool, question),
        (None, Some(Popup::Menu(menu))) => list(canvas, tool, menu),
        (None, Some(Popup::Help)) => super::help::draw(canvas, tool),
        (None, Some(Popup::Export)) => export::form(canvas, tool),
        (None, Some(Popup::Notice(text))) => export::notice(canvas, tool, text),
        (None, None) => tooltip(canvas, tool),
    }
}

fn card(canvas: &mut Canvas, tool: &Tool, area: Rect) {
    canvas.hit(tool.ui.layout.window, Target::Outside);
    canvas.block(area, theme::PANEL, Some(theme::HOVERED), RADIUS + 2.0);
    canvas.hit(area, Target::Popup);
}

/// A card in the middle of the dimmed window. Gives the room under its title.
pub fn dialog(canvas: &mut Canvas, tool: &Tool, title: &str, content: Vec2) -> Rect {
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
                "{} is on disk already, and it is not what this sequence was opened from. Replacing it keeps a backup beside it.",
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
    let search = if menu.has_search_box() { CONTROL_HEIGHT + 4.0 } else { 0.0 };
    let height = menu.matches.len().clamp(1, MENU_ROWS) as f32 * CONTROL_HEIGHT + search;
    let mut room = match menu.anchor {
        None => dialog(canvas, tool, &menu.title, Vec2::new(560.0, height)),
        Some(anchor) => {
            let (window, width) = (
                tool.ui.layout.window,
                anchor.width().max(if menu.takes_text { 190.0 } else { 150.0 }),
            );
            // The side is chosen for a full list, so that the search box stays put as the list narrows.
            let tallest = if menu.has_search_box() {
                MENU_ROWS as f32 * CONTROL_HEIGHT + search
            } else {
                height
            };
            let fits_below = anchor.max.y + tallest + 12.0 <= window.max.y;
            let top = if fits_below {
                anchor.max.y + 6.0
            } else {
                (anchor.min.y - height - 6.0).max(6.0)
            };
            let room =
                rect(anchor.min.x.min(window.max.x - width - 6.0) + 4.0, top, width - 8.0, height);
            card(canvas, tool, room.inflate(4.0));
            if menu.takes_entity {
                canvas.hit(tool.ui.layout.picture, Target::Picture);
                canvas.hit(room.inflate(4.0), Target::Popup);
            }
            room
        }
    };
    if menu.has_search_box() {
        let area = rect(room.min.x, room.min.y, room.width(), CONTROL_HEIGHT);
        canvas.block(area, theme::WELL, Some(theme::ACCENT), RADIUS);
        canvas.icon(Vec2::new(area.min.x + 14.0, area.center().y), Icon::Search, theme::MUTED);
        let (text, style) = match (&*menu.query, menu.anchor) {
            ("", Some(_)) => (&*menu.title, Style::MUTED),
            ("", None) => ("Search", Style::MUTED),
            (query, _) => (query, Style::BODY),
        };
        canvas.label(inset(area, 28.0, 4.0), text, style);
        room.min.y += search;
    }
    if menu.matches.is_empty() {
        canvas.label(
            inset(room, 8.0, 0.0),
            if menu.query.is_empty() { "There are none yet." } else { "Nothing matches." },
            Style::MUTED,
        );
    }
    for (row, place) in (menu.scroll..menu.matches.len()).take(MENU_ROWS).enumerate() {
        let area = rect(
            room.min.x,
            room.min.y + row as f32 * CONTROL_HEIGHT,
            room.width(),
            CONTROL_HEIGHT,
        );
        if tool.is_hovering(Target::Choice(place)) {
            canvas.block(area, theme::HOVERED, None, RADIUS);
        }
        let ink = if menu.current == Some(place) { theme::ACCENT } else { theme::TEXT };
        canvas.label(inset(area, 8.0, 8.0), &menu.label(place), Style::BODY.color(ink));
        canvas.hit(area, Target::Choice(place));
    }
    let [offset, limit] = [menu.scroll, menu.matches.len().saturating_sub(MENU_ROWS)]
        .map(|rows| rows as f32 * CONTROL_HEIGHT);
    scroll_hint(canvas, room, Scroll { offset, limit });
}

fn tooltip(canvas: &mut Canvas, tool: &Tool) {
    let Some((owner, target)) =
        tool.ui.hover.filter(|_| tool.shows_tooltip() && tool.ui.field.is_none())
    else {
        return;
    };
    let (text, shortcut) = match target {
        Target::Action(action) => action.tooltip(tool),
        Target::Handle(EditorSelection::Shot(_), Edge::End) => {
            ("Trim. Shift ripples, Ctrl rolls, and both stretch.".into(), String::new())
        }
        Target::Fade(EditorSelection::None, _) => ("Drag out the blend home".into(), String::new()),
        Target::Fade(EditorSelection::Shot(_), _) => {
            ("Drag out a blend from the shot before".into(), String::new())
        }
        Target::Fade(..) => ("Drag out a fade".into(), String::new()),
        Target::Grip(handle) => {
            (format!("Drag the {}; with Shift, up and down", handle.noun()), String::new())
        }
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
        if owner.max.y + 40.0 < window.max.y {
            owner.max.y + 6.0
        } else {
            owner.min.y - CONTROL_HEIGHT - 6.0
        },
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
