//! A button that is down, and what moving the pointer then does.

use super::{curves, group, roaming};
use crate::{authoring::Outcome, sequence::SequenceAsset};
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
            board::Board,
            lanes,
            rows::{Cell, Unit},
            time_axis::TimeAxis,
        },
        state::{Target, Tool},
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

/// What a drag does, given where it began and where the pointer is now.
pub type Pull = Box<dyn Fn(&mut Tool, Vec2, Vec2, Gesture) + Send + Sync>;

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
    Pull(Pull),
}

/// Drags the blend or fade at one end of an item.
fn fade(tool: &Tool, item: Item, edge: Edge) -> Option<Pull> {
    let secs = items::fade(&tool.session.sequence, item, edge)?;
    let scale =
        tool.axis().scale * if edge == Edge::End && item != Item::None { -1.0 } else { 1.0 };
    let name =
        if matches!(item, Item::None | Item::Shot(_)) { "Set the blend" } else { "Set the fade" };
    Some(Box::new(move |tool, from, to, gesture| {
        let secs = on_frame(&tool.session.sequence, secs + (to.x - from.x) / scale);
        if tool.session.edit(name, gesture, |sequence| items::set_fade(sequence, item, edge, secs))
        {
            let secs = items::fade(&tool.session.sequence, item, edge).unwrap_or(secs);
            tool.session.say(format!("{name}: {} s", Unit::digits(secs)));
        }
    }))
}

fn card(tool: &Tool, index: usize) -> Pull {
    let board = Board::of(tool.ui);
    Box::new(move |tool, _, point, gesture| {
        let to = board.index_at(point).min(tool.session.sequence.shots.len().saturating_sub(1));
        tool.session
            .edit("Reorder the shots", gesture, |sequence| shots::reorder(sequence, index, to));
    })
}

/// What a drag of `item` can snap to: the playhead, and the ends of all else in view.
fn edges_near(tool: &Tool, item: Item) -> Vec<f32> {
    let moving: bevy::platform::collections::HashSet<_> =
        tool.selected().iter().copied().chain([item]).collect();
    let moves_along = |other: Item| {
        moving.contains(&other)
            || other.shot().is_some_and(|shot| moving.contains(&Item::Shot(shot)))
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
        let item = |tool: &Tool, item, edge| {
            let span = items::span(&tool.session.sequence, item)?;
            Some(Drag::Item { item, edge, span, edges: edges_near(tool, item) })
        };
        let adds = tool.controls.modifiers.shift || tool.controls.modifiers.command;
        let drag = match target {
            Target::Ruler | Target::Lanes | Target::Item(_) | Target::Handle(..)
                if button == PointerButton::Middle =>
            {
                Some(Drag::Pan(-1.0))
            }
            Target::Picture | Target::Grip(_) if button == PointerButton::Middle => {
                roaming::pan(tool).map(Drag::Pull)
            }
            _ if button != PointerButton::Primary => None,
            Target::Picture if tool.ui.popup.is_none() => roaming::turn(tool).map(Drag::Pull),
            Target::Grip(handle) => Some(Drag::Pull(roaming::grip(tool, handle))),
            Target::Fade(item, edge) => fade(tool, item, edge).map(Drag::Pull),
            Target::Knot(index) => curves::knot(tool, index).map(Drag::Pull),
            Target::Tangent(index, end) => curves::tangent(tool, index, end).map(Drag::Pull),
            Target::Card(index) => Some(Drag::Pull(card(tool, index))),
            Target::Lanes if adds => Some(Drag::Pull(group::marquee(tool))),
            Target::Item(_) if adds => None,
            Target::Ruler | Target::Lanes => Some(Drag::Scrub),
            Target::Scrollbar => Some(Drag::Pan(
                lanes::extent(tool.session, tool.config).max(*axis.times().end()) * axis.scale
                    / area.width(),
            )),
            Target::Splitter => Some(Drag::Dock(tool.ui.layout.dock.height())),
            Target::Item(dragged) => item(tool, dragged, None),
            Target::Handle(dragged, edge) => item(tool, dragged, Some(edge)),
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
            Drag::Pull(pull) => pull(tool, self.origin, point, gesture),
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
                match edge {
                    None if tool.selected().len() > 1 => {
                        group::shift(tool, t - span.start, gesture)
                    }
                    _ => place(tool, item, edge, t, gesture),
                }
            }
        }
    }

    /// Puts back what the drag had changed.
    pub fn cancel(self, tool: &mut Tool) {
        tool.session.cancel_gesture(self.gesture);
        (tool.ui.marquee, tool.ui.held_values) = (None, None);
        tool.controls.is_piloting &= self.button != PointerButton::Secondary;
    }
}

/// Moves an item, or one `edge` of it, to `t`, and says where it ended up.
pub fn place(tool: &mut Tool, item: Item, edge: Option<Edge>, t: f32, gesture: Gesture) {
    let keys = tool.controls.modifiers;
    let (verb, change): (_, &dyn Fn(&mut SequenceAsset) -> Outcome) = match (item, edge) {
        (Item::Shot(index), Some(Edge::End)) if keys.shift && keys.command => {
            ("Stretch", &move |s| shots::stretch(s, index, t))
        }
        (Item::Shot(index), Some(Edge::End)) if keys.shift => {
            ("Ripple", &move |s| shots::ripple(s, index, t))
        }
        (Item::Shot(index), Some(Edge::End)) if keys.command => {
            ("Roll", &move |s| shots::roll(s, index, t))
        }
        (Item::Shot(index @ 1..), Some(Edge::Start)) if keys.command => ("Roll", &move |s| {
            let [before, shot] = s.shots.get(index - 1..=index).unwrap_or_default() else {
                return Ok(item);
            };
            shots::roll(s, index - 1, before.end() + t - shot.start).map(|_| item)
        }),
        (_, Some(edge)) => ("Trim", &move |s| items::trim(s, item, edge, t)),
        (_, None) => ("Move", &move |s| items::move_to(s, item, t)),
    };
    let (name, session) = (format!("{verb} the {}", item.noun()), &mut *tool.session);
    let accepted = session.edit(&name, gesture, change);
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
