//! Dragging keys and handles in the curve view.

use bevy::prelude::*;

use super::drag::Pull;
use crate::{
    authoring::{Gesture, items::Edge, on_frame},
    curve::{Bezier, Pace},
    editor::{
        model::{
            eases::{PRESETS, as_bezier},
            graph::Graph,
            rows::Unit,
        },
        state::Tool,
    },
};

/// Selects a key, and holds the view's curve and scale still for a drag.
fn take_hold(tool: &mut Tool, index: usize) -> Option<Graph> {
    let graph = Graph::of(tool).filter(|graph| index < graph.knots.len())?;
    (tool.ui.curve, tool.ui.knot, tool.ui.held_values) =
        (graph.name, Some((graph.curve, index)), Some(graph.values.clone()));
    (tool.session.selection, tool.ui.inspector_scroll.offset) = (graph.curve.owner(), 0.0);
    Some(graph)
}

/// Moves a key in time and value. With Shift it keeps to the way that the pointer mostly went.
pub fn knot(tool: &mut Tool, index: usize) -> Option<Pull> {
    let graph = take_hold(tool, index)?;
    Some(Box::new(move |tool, from, to, gesture| {
        let (old, mut moved) = (graph.knots[index], to - from);
        if tool.controls.modifiers.shift {
            let lesser = moved.abs().min_position();
            moved[lesser] = 0.0;
        }
        let point = graph.point(old.time, old.value) + moved;
        let time = if moved.x == 0.0 {
            old.time
        } else {
            on_frame(&tool.session.sequence, graph.axis.time(point.x))
        };
        let value = if moved.y == 0.0 {
            old.value
        } else {
            Unit::new("", 0.0).settle(graph.value(point.y))
        };
        tool.session.edit("Move the key", gesture, |sequence| {
            graph.curve.set(sequence, index, |knot| (knot.time, knot.value) = (time, value))
        });
    }))
}

/// Moves a handle. A key with a named ease gets a Bézier in its place.
pub fn tangent(tool: &mut Tool, index: usize, end: Edge) -> Option<Pull> {
    let graph = take_hold(tool, index)?;
    let ([start, finish], side) = (graph.stretch(index)?, usize::from(end == Edge::End));
    Some(Box::new(move |tool, from, to, gesture| {
        let Bezier(a, b, c, d) = as_bezier(&graph.knots[index].pace);
        let mut shares = [Vec2::new(a, b), Vec2::new(c, d)];
        // A level stretch has no height to take a share of.
        let moved = ((to - from) / (finish - start))
            .map(|share| if share.is_finite() { share } else { 0.0 });
        shares[side] = ((shares[side] + moved).clamp(Vec2::new(0.0, -10.0), Vec2::new(1.0, 10.0))
            * 1e3)
            .round()
            / 1e3;
        let bezier = Bezier(shares[0].x, shares[0].y, shares[1].x, shares[1].y);
        tool.session.edit("Shape the curve", gesture, |sequence| {
            graph.curve.set(sequence, index, |knot| knot.pace.bezier = Some(bezier))
        });
    }))
}

/// Gives a preset to the selected key, or with none to the key before the playhead.
pub fn ease(tool: &mut Tool, preset: usize) {
    let Some(graph) = Graph::of(tool) else { return };
    let before =
        graph.knots.partition_point(|knot| knot.time <= tool.session.playhead).saturating_sub(1);
    let index = graph.selected(tool).unwrap_or(before).min(graph.knots.len().saturating_sub(2));
    let (name, ease) = PRESETS[preset];
    tool.session.edit(&format!("Ease: {name}"), Gesture::Single, |sequence| {
        graph
            .curve
            .set(sequence, index, |knot| knot.pace = Pace { ease, bezier: None, ..knot.pace })
    });
    (tool.ui.curve, tool.ui.knot) = (graph.name, Some((graph.curve, index)));
}
