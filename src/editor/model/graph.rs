//! The curve view: which curve it shows, and where its keys and handles stand.

use std::ops::Range;

use bevy::prelude::*;

use super::{eases::as_bezier, time_axis::TimeAxis};
use crate::{
    authoring::{
        curves::{Curve, Knot},
        shots,
    },
    editor::{EditorSelection as Item, state::Tool},
    sequence::{KeyInterp, Rig},
};

/// Pixels at the top of the view, for its buttons.
pub const STRIP_HEIGHT: f32 = 32.0;

#[derive(Clone)]
pub struct Graph {
    pub name: &'static str,
    pub curve: Curve,
    pub knots: Vec<Knot>,
    pub axis: TimeAxis,
    pub area: Rect,
    /// From the bottom of the area to its top.
    pub values: Range<f32>,
    spline: Option<CubicCurve<f32>>,
}

/// The curves of the selection, or else of the shot under the playhead.
pub fn curves(tool: &Tool) -> Vec<(&'static str, Curve)> {
    let sequence = &tool.session.sequence;
    let under = shots::under(sequence, tool.session.playhead).map_or(Item::None, Item::Shot);
    let mut lists = [tool.session.selection, under]
        .into_iter()
        .map(|item| Curve::all_of(sequence, tool.kinds, item));
    lists.find(|curves| !curves.is_empty()).unwrap_or_default()
}

impl Graph {
    /// Of the curve that was chosen, or else of the first that goes anywhere.
    pub fn of(tool: &Tool) -> Option<Self> {
        let (sequence, curves) = (&tool.session.sequence, curves(tool));
        let moves =
            |curve: Curve| curve.knots(sequence).array_windows().any(|[a, b]| a.value != b.value);
        let chosen = curves.iter().find(|(name, _)| *name == tool.ui.curve);
        let &(name, curve) =
            chosen.or_else(|| curves.iter().find(|(_, curve)| moves(*curve))).or(curves.first())?;
        let knots = curve.knots(sequence);
        let values = || knots.iter().map(|knot| knot.value);
        let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
        let margin = if high > low { (high - low) * 0.22 } else { (high.abs() * 0.5).max(1.0) };
        let is_curved = matches!(curve, Curve::Position { shot, .. } if matches!(sequence.shots[shot].rig, Rig::Keys { interp: KeyInterp::CatmullRom, .. }));
        let tracks = tool.ui.layout.tracks;
        Some(Self {
            name,
            curve,
            axis: tool.axis(),
            area: Rect { min: tracks.min + Vec2::Y * STRIP_HEIGHT, max: tracks.max },
            // The scale stands still under a drag.
            values: tool.ui.held_values.clone().unwrap_or(low - margin..high + margin),
            spline: is_curved
                .then(|| CubicCardinalSpline::new_catmull_rom(values()).to_curve().ok())
                .flatten(),
            knots,
        })
    }

    /// The index of the selected key, if that is on this curve.
    pub fn selected(&self, tool: &Tool) -> Option<usize> {
        tool.ui
            .knot
            .filter(|&(curve, index)| curve == self.curve && index < self.knots.len())
            .map(|(_, index)| index)
    }

    pub fn point(&self, time: f32, value: f32) -> Vec2 {
        Vec2::new(
            self.axis.x(time),
            value.remap(self.values.start, self.values.end, self.area.max.y, self.area.min.y),
        )
    }

    pub fn value(&self, y: f32) -> f32 {
        y.remap(self.area.max.y, self.area.min.y, self.values.start, self.values.end)
    }

    pub fn sample(&self, t: f32) -> f32 {
        let index = self.knots.partition_point(|knot| knot.time <= t).saturating_sub(1);
        let Some([from, to]) = self.knots.get(index..index + 2) else {
            return self.knots.last().map_or(0.0, |last| last.value);
        };
        let weight = from.pace.weight(from.time, to.time, t);
        self.spline.as_ref().map_or(from.value.lerp(to.value, weight), |spline| {
            spline.position(index as f32 + weight)
        })
    }

    /// Where the way from a key to the next sets off, and where it arrives.
    pub fn stretch(&self, index: usize) -> Option<[Vec2; 2]> {
        let [from, to] = self.knots.get(index..index + 2)? else { return None };
        Some([
            self.point(from.pace.departure(from.time).min(to.time), from.value),
            self.point(to.time, to.value),
        ])
    }

    /// The two Bézier handles of that way.
    pub fn handles(&self, index: usize) -> Option<[Vec2; 2]> {
        let ([from, to], bezier) = (self.stretch(index)?, as_bezier(&self.knots[index].pace));
        Some(
            [Vec2::new(bezier.0, bezier.1), Vec2::new(bezier.2, bezier.3)]
                .map(|share| from + (to - from) * share),
        )
    }
}
