//! Cards with a picture each, in rows.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    Element,
    theme::{self, PAD, RADIUS},
    widgets::{Scroll, small},
};
use crate::editor::{
    authoring::cutting::Card,
    panels::shared::{Editor, layout::rect, time_axis::timecode, units::Unit},
};

/// Pixels under a thumbnail, for its two lines.
const CAPTION_HEIGHT: f32 = 40.0;
const TALLEST_THUMBNAIL: f32 = 180.0;
/// Cards shrink to this height so that all are in view. Past that the board scrolls.
const SHORTEST_THUMBNAIL: f32 = 84.0;

#[derive(Clone, Copy, Debug)]
pub struct CardGrid {
    pub thumbnail: Vec2,
    corner: Vec2,
    columns: usize,
    rows: usize,
    first_row: usize,
}

impl CardGrid {
    /// `count` cards in `page`, with pictures of the window's shape. It fits `scroll` to them.
    pub fn scrolled(page: Rect, editor: &Editor, count: usize, scroll: &mut Scroll) -> Self {
        let (room, window) = (page.inflate(-PAD), editor.workspace.layout.window.size());
        let mut height = (room.height() - CAPTION_HEIGHT).clamp(16.0, TALLEST_THUMBNAIL);
        let grid = loop {
            let grid = Self::with_height(room, window, height);
            height -= 4.0;
            if grid.columns * grid.rows >= count || height < SHORTEST_THUMBNAIL {
                break grid;
            }
        };
        let hidden_rows = count.div_ceil(grid.columns).saturating_sub(grid.rows);
        scroll.fit(hidden_rows as f32 * Self::SCROLL_PER_ROW, 0.0);
        Self { first_row: (scroll.offset / Self::SCROLL_PER_ROW).round() as usize, ..grid }
    }

    fn with_height(room: Rect, window: Vec2, height: f32) -> Self {
        let thumbnail = (window * (Vec2::new(2.0 * height, height) / window).min_element()).round();
        let fitting = ((room.size() + PAD) / (thumbnail + PAD + Vec2::Y * CAPTION_HEIGHT))
            .as_usizevec2()
            .max(bevy::math::USizeVec2::ONE);
        Self { thumbnail, corner: room.min, columns: fitting.x, rows: fitting.y, first_row: 0 }
    }

    /// One notch of the wheel turns one row.
    const SCROLL_PER_ROW: f32 = 48.0;

    /// Which of `count` cards are in view.
    pub fn shown(&self, count: usize) -> Range<usize> {
        self.first_row * self.columns..((self.first_row + self.rows) * self.columns).min(count)
    }

    fn pitch(&self) -> Vec2 {
        self.thumbnail + PAD + Vec2::Y * CAPTION_HEIGHT
    }

    /// The card at `index`: its picture, how much of it has played, `caption`, and its times.
    pub fn card_element(
        &self,
        editor: &Editor,
        index: usize,
        card: &Card,
        caption: Element,
        is_marked: bool,
    ) -> Element {
        let (sequence, playhead, Card { item, span }) =
            (editor.session.previewed().0, editor.session.playhead, card);
        let image = editor
            .thumbnails
            .of(sequence, *item)
            .map(|it| Element::image(it).size(self.thumbnail.x, self.thumbnail.y));
        let picture = Element::row(0.0).height(self.thumbnail.y).fill(Color::BLACK).children(image);
        let played = ((playhead - span.start) / (span.end - span.start)).clamp(0.01, 1.0);
        let progress = Element::row(0.0)
            .size(if span.contains(&playhead) { self.thumbnail.x * played } else { 0.0 }, 2.0);
        let sort = item
            .shot()
            .and_then(|shot| sequence.shots.get(shot))
            .map_or("Scene", |shot| shot.rig.name());
        let (start, secs) = (
            timecode(span.start, sequence.frames_per_second()),
            Unit::digits(span.end - span.start),
        );
        let words = Element::column(1.0)
            .padding(6.0, 3.0)
            .children([caption, small(format!("{start}  ·  {secs} s  ·  {sort}"))]);
        let column = Element::column(0.0)
            .at(self.card(index).inflate(2.0))
            .padding(1.0, 1.0)
            .rounded(RADIUS)
            .clipped();
        (column.fill(theme::PANEL).outline(if is_marked { theme::ACCENT } else { theme::LINE }))
            .lighting_up()
            .children([picture, progress.fill(theme::PLAYHEAD), words])
    }

    fn card(&self, index: usize) -> Rect {
        let place = Vec2::new(
            (index % self.columns) as f32,
            (index / self.columns - self.first_row) as f32,
        );
        let corner = self.corner + place * self.pitch();
        rect(corner.x, corner.y, self.thumbnail.x, self.thumbnail.y + CAPTION_HEIGHT)
    }

    /// The place in the order that `point` is over. Above and below the board it is the next row.
    pub fn index_at(&self, point: Vec2) -> usize {
        let place = ((point - self.corner) / self.pitch()).floor();
        (place.y + self.first_row as f32) as usize * self.columns
            + (place.x as usize).min(self.columns - 1)
    }
}
