//! The timeline: the shots, which stay in view, and under them the lanes, grouped by their entity.

mod drags;
mod headers;
mod items;
mod lanes;
mod state;

use std::sync::Arc;

use bevy::prelude::*;

use self::{
    items::ItemPainter,
    lanes::{Entry, Lane, LaneBuilder},
    state::Timeline,
};
use super::{
    ruler,
    shared::{Editor, Page, layout::rect},
    ui::{AddPanel, Element, Panel, theme},
};

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Timeline>();
}

impl Panel for Timeline {
    const LAYER: i32 = 4;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        if !editor.shows(Page::Timeline) {
            return Vec::new();
        }
        if !editor.workspace.input.is_pressing {
            (self.marquee, self.snapped_to) = (None, None);
        }
        let wants_reveal = std::mem::take(&mut editor.workspace.selection.wants_reveal);
        let (editor, layout) = (&*editor, &editor.workspace.layout);
        let (view, toggled, summaries) =
            (editor.axis().times(), &self.toggled, &mut self.summaries);
        let lanes = LaneBuilder { editor, view, toggled, summaries }.all();

        let pinned = lanes[0].height().min(layout.tracks.height() / 2.0);
        let scrolling = rect(
            0.0,
            layout.tracks.min.y + pinned,
            layout.tracks.max.x,
            layout.tracks.height() - pinned,
        );
        self.scroll.fit(lanes[1..].iter().map(Lane::height).sum(), scrolling.height());
        if wants_reveal {
            self.reveal(editor, &lanes[1..], scrolling.height());
        }
        let mut top = scrolling.min.y - self.scroll.offset;
        let strips = lanes[1..].iter().map(|lane| {
            top += lane.height();
            (lane, rect(0.0, top - lane.height(), scrolling.width(), lane.height()))
        });
        let strips: Vec<_> =
            strips.filter(|(_, strip)| !strip.intersect(scrolling).is_empty()).collect();
        let shots =
            [(&lanes[0], rect(0.0, layout.tracks.min.y, scrolling.width(), lanes[0].height()))];
        let sections = [
            (&shots[..], rect(0.0, layout.tracks.min.y, scrolling.width(), pinned)),
            (&strips, scrolling),
        ];

        let placed = sections.iter().flat_map(|(strips, _)| {
            strips.iter().flat_map(|(lane, strip)| items::places(editor, lane, *strip))
        });
        let placed: Arc<[_]> = placed.collect();
        let mut painter =
            ItemPainter { editor, summaries: &mut self.summaries, placed: placed.clone() };
        let background =
            Element::block(layout.tracks, theme::WELL).named("Lanes").on_wheel(ruler::zoom);
        let mut parts = vec![
            Element::block(layout.page, theme::PANEL).solid().on_wheel(headers::scroll),
            background
                .on_press(move |editor, press| drags::press_background(editor, press, &placed)),
        ];
        for (strips, area) in sections {
            let headers = strips.iter().map(|(lane, strip)| headers::header(editor, lane, *strip));
            parts.push(Element::canvas(area, headers));
        }
        parts.push(ruler::grid(editor));
        for (strips, area) in sections {
            let items: Vec<_> =
                strips.iter().flat_map(|(lane, strip)| painter.lane(lane, *strip)).collect();
            parts.push(Element::canvas(area.intersect(layout.tracks), items));
        }
        parts.extend(ruler::with_scrollbar(editor));
        parts.push(ruler::playhead(editor, self.snapped_to));
        parts.extend(self.scroll.bar(scrolling, |timeline: &mut Self| &mut timeline.scroll));
        parts.extend(self.marquee.map(|area| {
            Element::block(area.intersect(layout.tracks), theme::ACCENT.with_alpha(0.08))
                .outline(theme::ACCENT)
                .keyed("marquee")
        }));
        parts
    }
}

impl Timeline {
    /// Scrolls to the lane of the selection, or to the last lane of the selected entity.
    fn reveal(&mut self, editor: &Editor, lanes: &[Lane], height: f32) {
        let entity =
            editor.level.selected.as_ref().and_then(|selected| selected.name.as_ref().ok());
        let is_selected = |it: &Entry| it.item == editor.session.selection && it.key.is_none();
        let holds_selection = |lane: &Lane| {
            let mut entities = lane.members.iter().filter_map(|(name, _)| name.entity.as_ref());
            lane.entries.iter().any(is_selected) || entities.any(|it| Some(it) == entity)
        };
        if let Some(index) = lanes.iter().rposition(holds_selection) {
            let [top, bottom] = [index, index + 1]
                .map(|count| lanes[..count].iter().map(Lane::height).sum::<f32>());
            self.scroll.offset = self.scroll.offset.max(bottom - height).min(top);
        }
    }
}
