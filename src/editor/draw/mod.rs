//! From the editor's state to a canvas.

mod bars;
mod curves;
mod export;
mod help;
mod inspector;
mod monitor;
mod pages;
mod popups;
mod timeline;
mod widgets;

pub use inspector::row_top;
pub use popups::answers;

use super::{
    canvas::Canvas,
    model::{board::Board, graph, lanes, selection_rows},
    state::{Page, Tool},
};

pub fn everything(tool: &mut Tool) -> Canvas {
    let mut canvas = Canvas::default();
    tool.ui.rows = selection_rows::rows(tool);
    tool.ui.inspector_scroll.fit(inspector::content_height(tool), inspector::body(tool).height());
    bars::draw(&mut canvas, tool);
    monitor::draw(&mut canvas, tool);
    match tool.ui.page {
        Page::Timeline => lanes_page(&mut canvas, tool),
        Page::Curves => {
            tool.ui.lane_scroll.fit(
                graph::curves(tool).len() as f32 * curves::ROW_HEIGHT,
                tool.ui.layout.tracks.height(),
            );
            curves::draw(&mut canvas, tool);
        }
        Page::Storyboard => {
            tool.ui
                .page_scroll
                .fit(Board::of(tool.ui).scroll_limit(tool.session.sequence.shots.len()), 0.0);
            pages::storyboard(&mut canvas, tool);
        }
        Page::Problems => {
            tool.ui.page_scroll.fit(
                tool.ui.problems.len() as f32 * pages::PROBLEM_HEIGHT,
                tool.ui.layout.page().height(),
            );
            pages::problems(&mut canvas, tool);
        }
    }
    inspector::draw(&mut canvas, tool);
    popups::draw(&mut canvas, tool);
    canvas
}

fn lanes_page(canvas: &mut Canvas, tool: &mut Tool) {
    let lanes = lanes::lanes(&tool.session.sequence, tool.kinds, &tool.axis().times());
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
    timeline::draw(canvas, tool, &lanes);
}
