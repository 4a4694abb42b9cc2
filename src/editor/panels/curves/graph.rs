//! Which curves the view shows, and where their keys and handles stand.

use std::ops::Range;

use bevy::prelude::*;

use crate::{
    editor::{
        authoring::{
            EditorSelection as Item,
            curves::{Curve, CurveKey},
            shots,
        },
        panels::shared::{Editor, eases::as_bezier, time_axis::TimeAxis},
    },
    sequence::{Rig, eval::KeyedPath},
};

/// The curves of the selection, or else of the shot under the playhead, each with its name.
pub(super) fn curves(editor: &Editor) -> Vec<(&'static str, Curve)> {
    let sequence = editor.sequence();
    let under = shots::under(sequence, editor.session.playhead).map_or(Item::None, Item::Shot);
    let mut lists = [editor.session.selection, under]
        .into_iter()
        .map(|item| Curve::all_of(sequence, &editor.kinds, item));
    lists.find(|curves| !curves.is_empty()).unwrap_or_default()
}

/// Which number of a vector a curve is. Such curves are drawn together.
pub(super) fn axis_of(curve: Curve) -> Option<usize> {
    match curve {
        Curve::Position { axis, .. } | Curve::Clip { part: axis, .. } => Some(axis),
        Curve::Number { .. } => None,
    }
}

fn path_of(editor: &Editor, curve: Curve) -> Option<(KeyedPath, usize, f32)> {
    let Curve::Position { shot, axis } = curve else { return None };
    let shot = &editor.sequence().shots[shot];
    let Rig::Keys { keys, interp } = &shot.rig else { return None };
    keys.first()?;
    Some((KeyedPath::new(keys, *interp).ok()?, axis, shot.sequence_time(0.0)))
}

/// One curve, as it is plotted.
#[derive(Clone)]
pub(super) struct Graph {
    pub name: &'static str,
    pub curve: Curve,
    pub keys: Vec<CurveKey>,
    pub axis: TimeAxis,
    pub area: Rect,
    /// From the bottom of the area to its top.
    pub values: Range<f32>,
    /// For a position: its path, its axis, and where the shot's clock starts.
    path: Option<(KeyedPath, usize, f32)>,
}

impl Graph {
    /// The graphs of `curves`, on one scale: `values`, or else one that holds all their keys.
    pub fn together(
        editor: &Editor,
        curves: &[(&'static str, Curve)],
        area: Rect,
        values: Option<Range<f32>>,
    ) -> Vec<Self> {
        let keys: Vec<_> = curves.iter().map(|(_, curve)| editor.keys_of(*curve)).collect();
        let all = || keys.iter().flatten().map(|key| key.value);
        let (low, high) = (all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max));
        let margin = if high > low { (high - low) * 0.15 } else { (high.abs() * 0.5).max(1.0) };
        let values = values.unwrap_or(low - margin..high + margin);
        let graph = |(&(name, curve), keys): (&(_, Curve), Vec<CurveKey>)| {
            let path = path_of(editor, curve);
            Self { name, curve, keys, axis: editor.axis(), area, values: values.clone(), path }
        };
        curves.iter().zip(keys).map(graph).collect()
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
        let index = self.keys.partition_point(|key| key.time <= t).saturating_sub(1);
        let Some([from, to]) = self.keys.get(index..index + 2) else {
            return self.keys.last().map_or(0.0, |last| last.value);
        };
        let weight = from.pace.weight(from.time, to.time, t);
        match &self.path {
            Some((path, axis, start)) => path.at(t - start).0[*axis],
            None => from.value.lerp(to.value, weight),
        }
    }

    /// Where the way from a key to the next sets off, and where it arrives.
    pub fn stretch(&self, index: usize) -> Option<[Vec2; 2]> {
        let [from, to] = self.keys.get(index..index + 2)? else { return None };
        Some([
            self.point(from.pace.departure(from.time).min(to.time), from.value),
            self.point(to.time, to.value),
        ])
    }

    /// The two Bézier handles of that way.
    pub fn handles(&self, index: usize) -> Option<[Vec2; 2]> {
        let ([from, to], bezier) = (self.stretch(index)?, as_bezier(&self.keys[index].pace));
        Some(
            [Vec2::new(bezier.0, bezier.1), Vec2::new(bezier.2, bezier.3)]
                .map(|share| from + (to - from) * share),
        )
    }
}
