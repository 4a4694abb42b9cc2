//! Drawing curves, and dragging their keys and handles.

use std::sync::Arc;

use bevy::prelude::*;

use super::graph::{Graph, axis_of};
use crate::{
    base::curve::Bezier,
    editor::{
        authoring::{Edit, curves::Curve, items, on_frame},
        panels::{
            actions::context_menu,
            ruler,
            shared::{Editor, eases::as_bezier, layout::rect, units::Unit},
            ui::{Drag, Element, Icon, theme, widgets::small},
        },
    },
};

/// Pixels between the points of a drawn curve.
const GRAIN: f32 = 6.0;

pub(super) fn color_of(curve: Curve) -> Color {
    axis_of(curve).map_or(theme::SETTING_KEY, |axis| theme::AXES[axis % theme::AXES.len()])
}

/// The last of `graphs` is the current one.
pub(super) fn draw(editor: &Editor, graphs: &[Graph]) -> Element {
    let (mut lines, mut marks) = (Vec::new(), Vec::new());
    let Some(current @ &Graph { area, .. }) = graphs.last() else { return Element::row(0.0) };
    for y in [0.15, 0.5, 0.85].map(|share| (area.min.y + area.height() * share).round()) {
        lines.push(Element::block(rect(area.min.x, y, area.width(), 1.0), theme::GRID_LINE));
        let place = Element::row(0.0).at(rect(area.max.x - 86.0, y - 15.0, 80.0, 14.0));
        lines.push(
            place
                .style(|node| node.justify_content = JustifyContent::End)
                .child(small(Unit::digits(current.value(y)))),
        );
    }
    let span = items::span(editor.sequence(), current.curve.owner()).unwrap_or_default();
    let [from, to] =
        [span.start, span.end].map(|t| current.axis.x(t).max(area.min.x).min(area.max.x));
    lines.push(Element::block(
        rect(from, area.min.y, to - from, area.height()),
        theme::SHOT.with_alpha(0.06),
    ));
    for graph in graphs.iter().cloned().map(Arc::new) {
        let (width, ink) = match graph.curve == current.curve {
            true => (2.0, color_of(graph.curve)),
            false => (1.2, color_of(graph.curve).with_alpha(0.55)),
        };
        let steps = ((to - from) / GRAIN).ceil().max(1.0);
        let times =
            (0..=steps as u32).map(|step| graph.axis.time(from.lerp(to, step as f32 / steps)));
        let points: Vec<_> = times.map(|t| graph.point(t, graph.sample(t))).collect();
        lines.extend(
            points
                .array_windows()
                .filter_map(|&[from, to]| Element::line(from, to, width, ink, area)),
        );
        keys(editor, &graph, ink, &mut lines, &mut marks);
    }
    Element::canvas(area, lines.into_iter().chain(marks)).keyed("plot")
}

fn mark(at: Vec2, name: String, icon: Icon, ink: Color) -> Element {
    let mark =
        Element::row(0.0).at(Rect::from_center_size(at.round(), Vec2::splat(16.0))).rounded(8.0);
    mark.named(name).lighting_up().on_wheel(ruler::zoom).child(Element::icon(icon, ink))
}

fn keys(
    editor: &Editor,
    graph: &Arc<Graph>,
    ink: Color,
    lines: &mut Vec<Element>,
    marks: &mut Vec<Element>,
) {
    let selected = editor
        .selected_key()
        .filter(|&(curve, index)| curve == graph.curve && index < graph.keys.len());
    let (selected, mut last_x) = (selected.map(|(_, index)| index), f32::MIN);
    for (index, key) in graph.keys.iter().enumerate() {
        let (at, is_selected) = (graph.point(key.time, key.value), selected == Some(index));
        if graph.area.contains(at) && (is_selected || at.x - last_x >= GRAIN) {
            let (name, graph) = (format!("{} key {}", graph.name, index + 1), graph.clone());
            let key = mark(at, name, Icon::Diamond, if is_selected { theme::ACCENT } else { ink });
            marks.push(key.on_press(move |editor, press| {
                editor.select_key(graph.curve, index);
                if press.button == PointerButton::Secondary {
                    context_menu(editor, press.point);
                }
                (press.button == PointerButton::Primary).then(|| drag_key(graph.clone(), index))
            }));
            last_x = at.x;
        }
    }
    // The last key has no way onward, so it shows the way that leads to it.
    let Some(index) = selected.map(|index| index.min(graph.keys.len().saturating_sub(2))) else {
        return;
    };
    let Some((ends, handles)) = graph.stretch(index).zip(graph.handles(index)) else { return };
    for (side, name) in
        ["Handle out of the key", "Handle into the next key"].into_iter().enumerate()
    {
        lines.extend(Element::line(ends[side], handles[side], 1.0, theme::ACCENT, graph.area));
        let (at, graph) =
            (handles[side].max(graph.area.min + 8.0).min(graph.area.max - 8.0), graph.clone());
        marks.push(
            mark(at, name.into(), Icon::Dot, theme::ACCENT)
                .on_drag(move |_| drag_handle(&graph, index, side)),
        );
    }
}

/// Moves a key in time and value. With Shift it keeps to the way that the pointer mostly went.
fn drag_key(graph: Arc<Graph>, index: usize) -> Drag {
    Box::new(move |editor, step| {
        let (old, mut moved) = (graph.keys[index], step.to - step.from);
        if editor.controls.modifiers.shift {
            let lesser = moved.abs().min_position();
            moved[lesser] = 0.0;
        }
        let point = graph.point(old.time, old.value) + moved;
        let time = if moved.x == 0.0 {
            old.time
        } else {
            on_frame(editor.sequence(), graph.axis.time(point.x))
        };
        let value = if moved.y == 0.0 {
            old.value
        } else {
            Unit::new("", 0.0).settle(graph.value(point.y))
        };
        editor.apply_in(step.gesture, Edit::MoveKey { curve: graph.curve, index, time, value });
    })
}

/// Moves a handle. A key with a named ease gets a Bézier in its place.
fn drag_handle(graph: &Graph, index: usize, side: usize) -> Option<Drag> {
    let ([start, finish], curve, pace) =
        (graph.stretch(index)?, graph.curve, graph.keys[index].pace);
    Some(Box::new(move |editor, step| {
        let Bezier(a, b, c, d) = as_bezier(&pace);
        let mut shares = [Vec2::new(a, b), Vec2::new(c, d)];
        // A level stretch has no height to take a share of.
        let moved = ((step.to - step.from) / (finish - start))
            .map(|share| if share.is_finite() { share } else { 0.0 });
        shares[side] =
            ((shares[side] + moved).max(Vec2::new(0.0, -10.0)).min(Vec2::new(1.0, 10.0)) * 1e3)
                .round()
                / 1e3;
        let bezier = Some(Bezier(shares[0].x, shares[0].y, shares[1].x, shares[1].y));
        editor.apply_in(
            step.gesture,
            Edit::SetKeyEase { curve, index, ease: pace.ease, bezier, hold: pace.hold },
        );
    }))
}
