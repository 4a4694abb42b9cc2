//! The dock's two pages that have no time axis: the storyboard, and the list of problems.

use bevy::prelude::*;

use super::{
    inspector::heading,
    widgets::{fill, scroll_hint},
};
use crate::{
    authoring::{items, shots},
    editor::{
        EditorSelection as Item,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        icons::Icon,
        model::{board::Board, lanes, rows::Unit, time_axis::timecode},
        state::{Target, Tool},
        theme::{self, PAD, RADIUS},
    },
    sequence::ProblemSeverity,
};

pub const PROBLEM_HEIGHT: f32 = 26.0;

/// The page's background, with `if_empty` across it if there is nothing to list.
fn page(canvas: &mut Canvas, tool: &Tool, count: usize, if_empty: &str) -> Rect {
    let page = tool.ui.layout.page();
    canvas.begin(Layer::Lanes, page);
    canvas.fill(page, theme::WELL);
    canvas.hit(page, Target::Page);
    scroll_hint(canvas, page, tool.ui.page_scroll);
    if count == 0 {
        canvas.label(page, if_empty, Style::MUTED.align(Align::Center));
    }
    page
}

pub fn storyboard(canvas: &mut Canvas, tool: &Tool) {
    let (sequence, board) = (&tool.session.sequence, Board::of(tool.ui));
    page(canvas, tool, sequence.shots.len(), "Each shot will have a card here.");
    for index in board.shown(sequence.shots.len()) {
        let (shot, card, item) = (&sequence.shots[index], board.card(index), Item::Shot(index));
        let outline =
            if tool.session.selection.shot() == Some(index) { theme::ACCENT } else { theme::LINE };
        canvas.block(
            card.inflate(2.0),
            fill(tool, Target::Card(index), theme::PANEL),
            Some(outline),
            RADIUS,
        );
        canvas.hit(card, Target::Card(index));
        let picture = Rect::from_corners(card.min, card.min + board.thumbnail);
        canvas.fill(picture, Color::BLACK);
        if let Some(image) = tool.ui.thumbnails.of(shot) {
            canvas.still(picture, image);
        }
        if shots::under(sequence, tool.session.playhead) == Some(index) {
            let played = ((tool.session.playhead - shot.start) / shot.duration).clamp(0.01, 1.0);
            canvas
                .fill(rect(card.min.x, picture.max.y, card.width() * played, 2.0), theme::PLAYHEAD);
        }
        let line = |y: f32| rect(card.min.x + 6.0, picture.max.y + y, card.width() - 12.0, 16.0);
        canvas.label(
            line(5.0),
            &format!("{}  {}", index + 1, lanes::caption(sequence, tool.kinds, item)),
            Style::BODY,
        );
        let start = timecode(shot.start, sequence.frames_per_second());
        canvas.label(
            line(21.0),
            &format!("{start}  ·  {} s  ·  {}", Unit::digits(shot.duration), shot.rig.name()),
            Style::SMALL,
        );
    }
}

pub fn problems(canvas: &mut Canvas, tool: &Tool) {
    let (sequence, scrolled) = (&tool.session.sequence, tool.ui.page_scroll.offset);
    let page = page(canvas, tool, tool.ui.problems.len(), "No problems were found.");
    let listed = tool.ui.problems.iter().enumerate().skip((scrolled / PROBLEM_HEIGHT) as usize);
    for (index, problem) in listed.take((page.height() / PROBLEM_HEIGHT) as usize + 2) {
        let row = rect(
            page.min.x,
            page.min.y + index as f32 * PROBLEM_HEIGHT - scrolled,
            page.width() - 6.0,
            PROBLEM_HEIGHT - 1.0,
        );
        let (item, target) = (items::at_path(&problem.path), Target::Problem(index));
        let is_selected = item != Item::None && item == tool.session.selection;
        canvas
            .fill(row, fill(tool, target, if is_selected { theme::CONTROL } else { theme::LANE }));
        canvas.hit(row, target);
        let ink = if problem.severity() == ProblemSeverity::Error {
            theme::PLAYHEAD
        } else {
            theme::ACCENT
        };
        canvas.icon(Vec2::new(row.min.x + PAD + 8.0, row.center().y), Icon::Warning, ink);
        let time = items::span(sequence, item)
            .map(|span| timecode(span.start, sequence.frames_per_second()));
        canvas.label(
            inset(row, 36.0, row.width() - 106.0),
            &time.unwrap_or_default(),
            Style::MUTED,
        );
        canvas.label(inset(row, 110.0, row.width() - 196.0), &heading(item), Style::MUTED);
        canvas.label(inset(row, 200.0, PAD), &problem.cause, Style::BODY);
    }
}
