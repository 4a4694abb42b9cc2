//! A button that is down, and what moving the pointer then does.

use bevy::prelude::*;

use crate::{
    authoring::{
        Gesture,
        items::{self, Edge},
        on_frame, shots,
    },
    editor::{
        EditorSelection as Item,
        model::{
            lanes,
            rows::{Cell, Unit},
            time_axis::TimeAxis,
        },
        ui::{Target, Tool},
    },
};

/// Pixels that the pointer may wander in a click.
const DRAG_THRESHOLD: f32 = 3.0;

/// Pixels of dragging for each step of a number.
const PIXELS_PER_STEP: f32 = 4.0;

pub struct Press {
    pub button: PointerButton,
    pub target: Target,
    pub area: Rect,
    pub has_dragged: bool,
    /// The edge that the drag is holding on to, in seconds.
    pub snapped_to: Option<f32>,
    origin: Vec2,
    axis: TimeAxis,
    gesture: u64,
    drag: Drag,
}

enum Drag {
    Nothing,
    Scrub,
    /// Timeline pixels for each pixel of the pointer.
    Pan(f32),
    Dock(f32),
    Item {
        item: Item,
        edge: Option<Edge>,
        span: std::ops::Range<f32>,
        edges: Vec<f32>,
    },
    Number(String, Cell),
}

/// What a drag of `item` can snap to: the playhead, and the ends of all else in view.
fn edges_near(tool: &Tool, item: Item) -> Vec<f32> {
    let moves_along = |other: Item| match (item, other) {
        (Item::Shot(dragged), Item::Key { shot, .. }) => shot == dragged,
        _ => other == item,
    };
    let lanes = lanes::lanes(&tool.session.sequence, tool.kinds, &tool.axis().times());
    let others =
        lanes.iter().flat_map(|lane| &lane.entries).filter(|entry| !moves_along(entry.item));
    others.flat_map(|entry| [entry.start, entry.end]).chain([tool.session.playhead]).collect()
}

impl Press {
    pub fn begin(
        tool: &mut Tool,
        button: PointerButton,
        area: Rect,
        target: Target,
        origin: Vec2,
    ) -> Self {
        let axis = tool.axis();
        let item = |item, edge| {
            let span = items::span(&tool.session.sequence, item)?;
            Some(Drag::Item { item, edge, span, edges: edges_near(tool, item) })
        };
        let drag = match target {
            Target::Ruler | Target::Lanes | Target::Item(_) | Target::Handle(..)
                if button == PointerButton::Middle =>
            {
                Some(Drag::Pan(-1.0))
            }
            _ if button != PointerButton::Primary => None,
            Target::Ruler | Target::Lanes => Some(Drag::Scrub),
            Target::Scrollbar => Some(Drag::Pan(
                lanes::extent(tool.session, tool.config).max(*axis.times().end()) * axis.scale
                    / area.width(),
            )),
            Target::Splitter => Some(Drag::Dock(tool.ui.layout.dock.height())),
            Target::Item(dragged) => item(dragged, None),
            Target::Handle(dragged, edge) => item(dragged, Some(edge)),
            Target::Cell(row, cell) => (tool.ui.rows.get(row).and_then(|row| row.cell(cell)))
                .filter(|(_, cell)| matches!(cell, Cell::Number { .. }))
                .map(|(name, cell)| Drag::Number(name, cell)),
            _ => None,
        };
        let (gesture, drag) = (tool.controls.new_gesture(), drag.unwrap_or(Drag::Nothing));
        Self {
            button,
            target,
            area,
            has_dragged: false,
            snapped_to: None,
            origin,
            axis,
            gesture,
            drag,
        }
    }

    pub fn drag_to(&mut self, tool: &mut Tool, point: Vec2) {
        let moved = point - self.origin;
        self.has_dragged |= moved.length() > DRAG_THRESHOLD && !matches!(self.drag, Drag::Nothing);
        let gesture = Gesture::Replaces(self.gesture);
        match &self.drag {
            Drag::Scrub => {
                tool.session.scrub_to(on_frame(&tool.session.sequence, tool.axis().time(point.x)))
            }
            _ if !self.has_dragged => {}
            Drag::Pan(gain) => tool.set_axis(self.axis.panned(moved.x * gain)),
            Drag::Dock(height) => tool.config.dock_height = height - moved.y,
            Drag::Number(name, Cell::Number { value, unit, set }) => {
                let value = unit.settle(value + (moved.x / PIXELS_PER_STEP).round() * unit.step);
                tool.session.edit(name, gesture, |sequence| set(sequence, value));
            }
            Drag::Number(..) | Drag::Nothing => {}
            &Drag::Item { item, edge, ref span, ref edges } => {
                let axis = tool.axis();
                let shift = axis.time(point.x) - self.axis.time(self.origin.x);
                let wanted = shift + if edge == Some(Edge::End) { span.end } else { span.start };
                // A bar that moves whole snaps by either end.
                let offsets = [0.0, if edge.is_none() { span.end - span.start } else { 0.0 }];
                let snap = (offsets
                    .into_iter()
                    .filter(|_| !tool.ui.ignores_edges && !tool.controls.modifiers.alt))
                .find_map(|offset| {
                    axis.snap(wanted + offset, edges).map(|edge| (edge, edge - offset))
                });
                self.snapped_to = snap.map(|(edge, _)| edge);
                let t = snap.map_or_else(|| on_frame(&tool.session.sequence, wanted), |(_, t)| t);
                place(tool, item, edge, t, gesture);
            }
        }
    }

    /// Puts back what the drag had changed.
    pub fn cancel(self, tool: &mut Tool) {
        tool.session.cancel_gesture(self.gesture);
        tool.controls.is_piloting &= self.button != PointerButton::Secondary;
    }
}

/// Moves an item, or one `edge` of it, to `t`, and says where it ended up.
pub fn place(tool: &mut Tool, item: Item, edge: Option<Edge>, t: f32, gesture: Gesture) {
    let rippled = match (item, edge) {
        (Item::Shot(index), Some(Edge::End)) if tool.controls.modifiers.shift => Some(index),
        _ => None,
    };
    let verb = rippled.map_or(if edge.is_some() { "Trim" } else { "Move" }, |_| "Ripple");
    let name = format!("{verb} the {}", item.noun());
    let session = &mut *tool.session;
    let accepted = session.edit(&name, gesture, |sequence| match (rippled, edge) {
        (Some(index), _) => shots::ripple(sequence, index, t),
        (None, Some(edge)) => items::trim(sequence, item, edge, t),
        (None, None) => items::move_to(sequence, item, t),
    });
    if let Some(span) = items::span(&session.sequence, session.selection).filter(|_| accepted) {
        let is_blocked = matches!(item, Item::Shot(_))
            && edge.is_none()
            && session.selection == item
            && (span.start - t.max(0.0)).abs() > 1e-3;
        session.say(match edge {
            _ if is_blocked => {
                "Another shot is in the way. Drag past its middle to swap them.".into()
            }
            Some(_) => format!("{name}: it lasts {} s", Unit::digits(span.end - span.start)),
            None => format!("{name}: it is at {} s", Unit::digits(span.start)),
        });
    }
}
