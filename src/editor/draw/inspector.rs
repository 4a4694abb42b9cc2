//! The column beside the picture: the file, and the selection's properties.

use bevy::prelude::*;

use super::widgets::{FIELD_PAD, button, buttons, buttons_width, chip, field, fill, scroll_hint};
use crate::{
    authoring::folder::file_name,
    editor::{
        EditorSelection as Item,
        actions::Action,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        icons::Icon,
        model::rows::{Cell, Row, Unit},
        state::{Target, Tool},
        theme::{self, CONTROL_HEIGHT, PAD, RADIUS},
    },
};

const FILE_PANEL_HEIGHT: f32 = 110.0;
const TITLE_HEIGHT: f32 = 38.0;
const LINKS_HEIGHT: f32 = 28.0;
/// Pixels for each button at the end of a row of numbers.
const SMALL_BUTTON: f32 = 24.0;
const LABEL_WIDTH: f32 = 98.0;
const CELL_HEIGHT: f32 = 24.0;
const CAPTION_HEIGHT: f32 = 20.0;
const ROW_GAP: f32 = 5.0;
const NOTE: Style = Style::MUTED.align(Align::Wrap);

/// Where the rows go.
pub fn body(tool: &Tool) -> Rect {
    let panel = tool.ui.layout.inspector;
    let links = if has_links(tool) { LINKS_HEIGHT } else { 0.0 };
    Rect { min: panel.min + Vec2::Y * (FILE_PANEL_HEIGHT + TITLE_HEIGHT + links), max: panel.max }
}

/// Whether the rows are long enough to need links to their headings.
fn has_links(tool: &Tool) -> bool {
    headings(tool).count() > 2
}

fn headings<'a>(tool: &'a Tool) -> impl Iterator<Item = (usize, &'a str)> {
    tool.ui.rows.iter().enumerate().filter_map(|(index, row)| {
        if let Row::Heading(text) = row { Some((index, &**text)) } else { None }
    })
}

/// Pixels from the first row to this one.
pub fn row_top(tool: &Tool, index: usize) -> f32 {
    tool.ui
        .rows
        .iter()
        .take(index)
        .map(|row| row_height(row, tool.ui.layout.inspector.width() - 2.0 * PAD))
        .sum()
}

fn row_height(row: &Row, width: f32) -> f32 {
    ROW_GAP
        + match row {
            Row::Heading(_) => 30.0,
            Row::Section(..) => 32.0,
            Row::Keyed(..) => CELL_HEIGHT,
            Row::Cells(_, cells) if cells.len() == 1 => CELL_HEIGHT,
            Row::Cells(..) | Row::Wide(..) => CAPTION_HEIGHT + CELL_HEIGHT,
            Row::Note(text) | Row::Problem(text) => NOTE.wrapped_height(text, width) + 6.0,
        }
}

pub fn content_height(tool: &Tool) -> f32 {
    // With room for the last heading to come to the top.
    let last = headings(tool)
        .last()
        .filter(|_| has_links(tool))
        .map_or(0.0, |(row, _)| row_top(tool, row) + body(tool).height());
    row_top(tool, usize::MAX).max(last)
}

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    let panel = tool.ui.layout.inspector;
    canvas.begin(Layer::Inspector, panel);
    canvas.fill(panel, theme::PANEL);
    canvas.fill(rect(panel.min.x, 0.0, 1.0, panel.height()), theme::LINE);
    canvas.hit(panel, Target::Inspector);
    file_panel(canvas, tool, inset(panel, PAD, PAD));

    let title = rect(panel.min.x + PAD, FILE_PANEL_HEIGHT, panel.width() - 2.0 * PAD, TITLE_HEIGHT);
    canvas.fill(rect(panel.min.x, title.min.y, panel.width(), 1.0), theme::LINE);
    let name = match tool.selected().len() {
        ..2 => heading(tool.session.selection),
        count => format!("{count} items"),
    };
    canvas.label(inset(title, 0.0, 30.0), &name, Style::TITLE);
    if has_links(tool) {
        let links = [(0, "Timing")].into_iter().chain(headings(tool));
        let pitch = (title.width() + 3.0) / (headings(tool).count() + 1) as f32;
        for (place, (row, name)) in links.enumerate() {
            chip(
                canvas,
                tool,
                rect((title.min.x + pitch * place as f32).round(), title.max.y, pitch - 3.0, 22.0),
                Target::Panel(row),
                name,
                false,
            );
        }
    }
    if tool.session.selection != Item::None {
        button(
            canvas,
            tool,
            Action::Delete,
            Vec2::new(title.max.x - CONTROL_HEIGHT, title.center().y),
        );
    }

    let body = body(tool);
    canvas.begin(Layer::Inspector, body);
    let mut top = body.min.y - tool.ui.inspector_scroll.offset;
    for (index, row) in tool.ui.rows.iter().enumerate() {
        let height = row_height(row, title.width());
        draw_row(canvas, tool, index, row, rect(title.min.x, top, title.width(), height - ROW_GAP));
        top += height;
    }
    scroll_hint(canvas, body, tool.ui.inspector_scroll);
}

pub fn heading(item: Item) -> String {
    let noun = item.noun();
    let name = noun[..1].to_uppercase() + &noun[1..];
    match item {
        Item::Shot(index) => format!("{name} {}", index + 1),
        Item::Key { shot, key, .. } => format!("{name} {} of shot {}", key + 1, shot + 1),
        Item::Text(_) => "Text block".into(),
        Item::ActorCue { .. } => "Actor cue".into(),
        _ => name,
    }
}

fn file_panel(canvas: &mut Canvas, tool: &Tool, column: Rect) {
    use Action::*;
    let right_aligned = |canvas: &mut Canvas, actions: &[Action], y| {
        buttons(canvas, tool, actions, Vec2::new(column.max.x - buttons_width(tool, actions), y));
    };
    canvas.label(rect(column.min.x, 8.0, 110.0, CONTROL_HEIGHT), "Director’s Cut", Style::TITLE);
    right_aligned(canvas, &[Help, Eject], 21.0);
    if tool.session.has_unsaved_changes() {
        let style = Style::SMALL.color(theme::ACCENT).align(Align::Right);
        canvas.label(rect(column.max.x - 150.0, 8.0, 85.0, CONTROL_HEIGHT), "● Unsaved", style);
    }
    let name = rect(column.min.x, 41.0, column.width(), CONTROL_HEIGHT);
    field(canvas, tool, name, Target::FileName, &file_name(&tool.session.file_path()), Style::BODY);
    buttons(canvas, tool, &[New, Open, Save], Vec2::new(column.min.x, 87.0));
    right_aligned(canvas, &[Undo, Redo], 87.0);
}

fn draw_row(canvas: &mut Canvas, tool: &Tool, index: usize, row: &Row, area: Rect) {
    let below = |y: f32| rect(area.min.x, area.min.y + y, area.width(), area.height() - y);
    let (label, cells) = match row {
        Row::Heading(text) => {
            canvas.fill(rect(area.min.x, area.min.y + 5.0, area.width(), 1.0), theme::LINE);
            return canvas.label(below(10.0), text, Style::BODY);
        }
        Row::Section(text, button) => {
            draw_row(canvas, tool, index, &Row::Heading(text.clone()), area);
            return draw_cell(
                canvas,
                tool,
                button,
                Target::Cell(index, 0),
                inset(below(10.0), area.width() - 66.0, 0.0),
            );
        }
        Row::Keyed(label, [number, key]) => {
            let (button, target) =
                (inset(area, area.width() - CELL_HEIGHT, 0.0), Target::Cell(index, 1));
            let ink = if matches!(key, Cell::Toggle { value: true, .. }) {
                theme::ACCENT
            } else {
                theme::DISABLED
            };
            canvas.block(button, fill(tool, target, theme::CONTROL), None, RADIUS);
            canvas.icon(button.center(), Icon::Diamond, ink);
            canvas.hit(button, target);
            return draw_row(
                canvas,
                tool,
                index,
                &Row::one(label.clone(), number.clone()),
                inset(area, 0.0, CELL_HEIGHT + 4.0),
            );
        }
        Row::Note(text) => return canvas.label(below(6.0), text, NOTE),
        Row::Problem(text) => return canvas.label(below(6.0), text, NOTE.color(theme::WARNING)),
        Row::Cells(label, cells) if cells.len() == 1 => {
            canvas.label(
                rect(area.min.x, area.min.y, LABEL_WIDTH - 4.0, CELL_HEIGHT),
                label,
                Style::MUTED,
            );
            return draw_cell(
                canvas,
                tool,
                &cells[0],
                Target::Cell(index, 0),
                inset(area, LABEL_WIDTH, 0.0),
            );
        }
        Row::Cells(label, cells) => (label, &cells[..]),
        Row::Wide(label, cell) => (label, std::slice::from_ref(cell)),
    };
    canvas.label(
        rect(area.min.x, area.min.y, area.width(), CAPTION_HEIGHT - 2.0),
        label,
        Style::MUTED,
    );
    let wide = cells.iter().take_while(|cell| !matches!(cell, Cell::Button { .. })).count();
    let pitch =
        (area.width() + 4.0 - (cells.len() - wide) as f32 * SMALL_BUTTON) / wide.max(1) as f32;
    let left = |n: usize| {
        (area.min.x + pitch * n.min(wide) as f32 + SMALL_BUTTON * n.saturating_sub(wide) as f32)
            .round()
    };
    for (n, cell) in cells.iter().enumerate() {
        let place =
            rect(left(n), area.min.y + CAPTION_HEIGHT, left(n + 1) - left(n) - 4.0, CELL_HEIGHT);
        draw_cell(canvas, tool, cell, Target::Cell(index, n), place);
    }
}

fn draw_cell(canvas: &mut Canvas, tool: &Tool, cell: &Cell, target: Target, area: Rect) {
    match cell {
        Cell::Number { value, unit, .. } => {
            field(canvas, tool, area, target, &(Unit::digits(*value) + unit.suffix), Style::BODY)
        }
        Cell::Text { value, .. } => field(canvas, tool, area, target, value, Style::BODY),
        Cell::Choice { options, current, .. } => {
            drop_down(canvas, tool, area, target, &options[*current], Style::BODY)
        }
        Cell::Name { value, .. } if value.is_empty() => {
            drop_down(canvas, tool, area, target, "None", Style::MUTED)
        }
        Cell::Name { value, .. } => drop_down(canvas, tool, area, target, value, Style::BODY),
        Cell::Button { label, .. } | Cell::Command { label, .. } => {
            canvas.block(area, fill(tool, target, theme::CONTROL), None, RADIUS);
            canvas.label(area, label, Style::BODY.align(Align::Center));
            canvas.hit(area, target);
        }
        Cell::Toggle { value, .. } => {
            let tick_box = rect(area.min.x, area.min.y + 3.0, 18.0, 18.0);
            let resting = if *value { theme::ACCENT } else { theme::CONTROL };
            canvas.block(tick_box, fill(tool, target, resting), None, RADIUS);
            if *value {
                canvas.icon(tick_box.center(), Icon::Check, theme::ON_ACCENT);
            }
            canvas.hit(area, target);
        }
    }
}

fn drop_down(
    canvas: &mut Canvas,
    tool: &Tool,
    area: Rect,
    target: Target,
    text: &str,
    style: Style,
) {
    canvas.block(area, fill(tool, target, theme::CONTROL), None, RADIUS);
    canvas.label(inset(area, FIELD_PAD, 22.0), text, style);
    canvas.icon(Vec2::new(area.max.x - 12.0, area.center().y), Icon::Chevron, theme::MUTED);
    canvas.hit(area, target);
}
