//! The curve view.

use bevy::prelude::*;

use super::{
    timeline,
    widgets::{button, chip},
};
use crate::{
    authoring::items::{self, Edge},
    editor::{
        actions::Action,
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        icons::Icon,
        model::{
            eases::PRESETS,
            graph::{self, Graph, STRIP_HEIGHT},
            rows::Unit,
        },
        state::{Target, Tool},
        theme::{self, PAD},
    },
};

pub const ROW_HEIGHT: f32 = 24.0;
/// Pixels between the points of a drawn curve.
const GRAIN: f32 = 4.0;

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    let layout = &tool.ui.layout;
    canvas.begin(Layer::Panels, layout.dock);
    canvas.fill(layout.tracks.union(layout.scrollbar), theme::WELL);
    canvas.hit(layout.tracks, Target::Lanes);
    canvas.hit(layout.headers, Target::Headers);
    timeline::clock(canvas, tool);
    canvas.begin(Layer::Lanes, layout.tracks);
    let Some(graph) = Graph::of(tool) else {
        return canvas.label(
            layout.tracks,
            "Select a shot or a property clip to see its curves.",
            Style::MUTED.align(Align::Center),
        );
    };
    strip(canvas, tool, &graph);
    plot(canvas, tool, &graph);

    canvas.begin(Layer::Lanes, layout.headers);
    for (index, (name, _)) in graph::curves(tool).into_iter().enumerate() {
        let row = rect(
            0.0,
            layout.headers.min.y + index as f32 * ROW_HEIGHT - tool.ui.lane_scroll.offset,
            layout.headers.width(),
            ROW_HEIGHT,
        );
        let (target, is_shown) = (Target::Curve(name), name == graph.name);
        if is_shown || tool.is_hovering(target) {
            canvas.fill(row, if is_shown { theme::ACTIVE } else { theme::CONTROL });
        }
        canvas.label(
            inset(row, PAD, 4.0),
            name,
            Style::BODY.color(if is_shown { theme::ACCENT } else { theme::TEXT }),
        );
        canvas.hit(row, target);
    }
}

fn strip(canvas: &mut Canvas, tool: &Tool, graph: &Graph) {
    let tracks = tool.ui.layout.tracks;
    let middle = tracks.min.y + STRIP_HEIGHT / 2.0;
    canvas.fill(rect(tracks.min.x, tracks.min.y, tracks.width(), STRIP_HEIGHT), theme::LANE);
    let mut x =
        button(canvas, tool, Action::AddKnot, Vec2::new(tracks.min.x + PAD, middle)) + 2.0 * PAD;
    let pace = graph
        .selected(tool)
        .map(|index| graph.knots[index].pace)
        .filter(|pace| pace.bezier.is_none());
    for (index, (name, ease)) in PRESETS.into_iter().enumerate() {
        let area = rect(x, middle - 11.0, (Style::SMALL.width(name) + 16.0).ceil(), 22.0);
        chip(
            canvas,
            tool,
            area,
            Target::Ease(index),
            name,
            pace.is_some_and(|pace| pace.ease == ease),
        );
        x = area.max.x + 3.0;
    }
}

fn plot(canvas: &mut Canvas, tool: &Tool, graph: &Graph) {
    let area = graph.area;
    canvas.begin(Layer::Lanes, area);
    for y in [0.15, 0.5, 0.85].map(|share| (area.min.y + area.height() * share).round()) {
        canvas.fill(rect(area.min.x, y, area.width(), 1.0), theme::GRID_LINE);
        canvas.label(
            rect(area.max.x - 86.0, y - 15.0, 80.0, 14.0),
            &Unit::digits(graph.value(y)),
            Style::SMALL.align(Align::Right),
        );
    }
    let span = items::span(&tool.session.sequence, graph.curve.owner()).unwrap_or_default();
    let [from, to] =
        [span.start, span.end].map(|t| graph.axis.x(t).max(area.min.x).min(area.max.x));
    canvas.fill(rect(from, area.min.y, to - from, area.height()), theme::SHOT.with_alpha(0.06));
    let steps = ((to - from) / GRAIN).ceil().max(1.0);
    let times = (0..=steps as u32).map(|step| graph.axis.time(from.lerp(to, step as f32 / steps)));
    canvas.polyline(times.map(|t| graph.point(t, graph.sample(t))), 2.0, theme::CAMERA_KEY);

    let grip = |canvas: &mut Canvas, at: Vec2, target, icon, ink| {
        canvas.icon(at, icon, if tool.is_hovering(target) { Color::WHITE } else { ink });
        canvas.hit(Rect::from_center_size(at, Vec2::splat(14.0)), target);
    };
    let (selected, mut last_x) = (graph.selected(tool), f32::MIN);
    for (index, knot) in graph.knots.iter().enumerate() {
        let (at, is_selected) = (graph.point(knot.time, knot.value), selected == Some(index));
        if is_selected || at.x - last_x >= GRAIN {
            grip(
                canvas,
                at,
                Target::Knot(index),
                Icon::Diamond,
                if is_selected { theme::ACCENT } else { theme::CAMERA_KEY },
            );
            last_x = at.x;
        }
    }
    // The last key has no way onward, so it shows the way that leads to it.
    if let Some(index) = selected.map(|index| index.min(graph.knots.len().saturating_sub(2)))
        && let Some((ends, handles)) = graph.stretch(index).zip(graph.handles(index))
    {
        for ((end, handle), edge) in ends.into_iter().zip(handles).zip([Edge::Start, Edge::End]) {
            canvas.stroke(end, handle, 1.0, theme::ACCENT);
            grip(
                canvas,
                handle.max(area.min + 8.0).min(area.max - 8.0),
                Target::Tangent(index, edge),
                Icon::Dot,
                theme::ACCENT,
            );
        }
    }
}
