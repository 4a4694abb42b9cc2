//! From the editor's state to a canvas.

mod bars;
mod inspector;
mod popups;
mod timeline;
mod widgets;

pub use popups::{MENU_ROWS, answers};

use super::{
    canvas::Canvas,
    model::{lanes, properties},
    ui::Tool,
};

pub fn everything(tool: &mut Tool) -> Canvas {
    let mut canvas = Canvas::default();
    tool.ui.rows = properties::rows(tool);
    let sequence = &tool.session.sequence;
    let lanes = lanes::lanes(sequence, tool.kinds, &tool.axis().times());
    tool.ui
        .lane_scroll
        .fit(lanes.iter().map(lanes::Lane::height).sum(), tool.ui.layout.tracks.height());
    if std::mem::take(&mut tool.ui.reveals_selection)
        && let Some(index) = lanes
            .iter()
            .position(|lane| lane.entries.iter().any(|entry| entry.item == tool.session.selection))
    {
        let [top, bottom] = [index, index + 1]
            .map(|count| lanes[..count].iter().map(lanes::Lane::height).sum::<f32>());
        let scroll = &mut tool.ui.lane_scroll;
        scroll.offset = scroll.offset.max(bottom - tool.ui.layout.tracks.height()).min(top);
    }
    tool.ui.inspector_scroll.fit(inspector::content_height(tool), inspector::body(tool).height());

    bars::draw(&mut canvas, tool);
    timeline::draw(&mut canvas, tool, &lanes);
    inspector::draw(&mut canvas, tool);
    popups::draw(&mut canvas, tool);
    canvas
}
