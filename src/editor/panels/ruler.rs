//! What the timeline and the curve view share: the ruler, the playhead, scrubbing, zooming and panning.

use bevy::{math::ops, prelude::*};

use super::{
    shared::{Editor, layout::rect, units::Unit},
    ui::{
        Drag, Element, Icon, Press,
        theme::{self, PAD},
        widgets::{PIXELS_PER_NOTCH, small},
    },
};
use crate::editor::authoring::on_frame;

const ZOOM_PER_NOTCH: f32 = 1.2;

fn scrub_at(editor: &mut Editor, x: f32) {
    let t = on_frame(editor.sequence(), editor.axis().time(x));
    editor.session.scrub_to(t);
}

/// The primary button scrubs, and the middle one pans.
pub fn scrub_or_pan(editor: &mut Editor, press: Press) -> Option<Drag> {
    match press.button {
        PointerButton::Primary => {
            scrub_at(editor, press.point.x);
            Some(Box::new(|editor, step| scrub_at(editor, step.to.x)))
        }
        PointerButton::Middle => Some(pan(editor, -1.0)),
        PointerButton::Secondary => None,
    }
}

/// `gain` is the timeline's pixels for each of the pointer's.
fn pan(editor: &Editor, gain: f32) -> Drag {
    let axis = editor.axis();
    Box::new(move |editor, step| editor.set_axis(axis.panned((step.to.x - step.from.x) * gain)))
}

/// The wheel zooms, and with Shift pans.
pub fn zoom(editor: &mut Editor, notches: Vec2, point: Vec2) {
    let (axis, pixels) = (editor.axis(), -notches * PIXELS_PER_NOTCH);
    editor.set_axis(match editor.controls.modifiers.shift {
        true => axis.panned(pixels.x + pixels.y),
        false => axis.zoomed(ops::powf(ZOOM_PER_NOTCH, notches.y), point.x).panned(pixels.x),
    });
}

/// The ruler and the scrollbar.
pub fn with_scrollbar(editor: &Editor) -> [Element; 3] {
    let (layout, axis) = (&editor.workspace.layout, editor.axis());
    let (ruler, rate) = (layout.ruler, editor.sequence().frames_per_second());
    let secs = (editor.session.baked().duration() * 10.0).round() / 10.0;
    let summary = small(format!("{} s  ·  {} fps", Unit::digits(secs), Unit::digits(rate)));
    let corner =
        Element::block(rect(0.0, ruler.min.y, ruler.min.x, ruler.height()), theme::GRID_LINE);

    let mut marks = Vec::new();
    for (t, label) in axis.ticks(rate) {
        let (x, height) = (axis.x(t).round(), if label.is_some() { 16.0 } else { 4.0 });
        marks.push(Element::block(rect(x, ruler.max.y - height, 1.0, height), theme::DISABLED));
        let place =
            Element::row(0.0).keyed("label").at(rect(x + 5.0, ruler.min.y + 1.0, 58.0, 16.0));
        marks.extend(label.map(|label| place.child(small(label))));
    }
    marks.extend(editor.session.preview.looped.as_ref().map(|range| {
        let [from, to] = [range.start, range.end].map(|t| axis.x(t).round());
        Element::block(rect(from, ruler.max.y - 5.0, to - from, 5.0), theme::ACCENT.with_alpha(0.6))
            .keyed("loop")
    }));
    let ruler = Element::canvas(ruler, marks)
        .fill(theme::GRID_LINE)
        .named("Ruler")
        .on_press(scrub_or_pan)
        .on_wheel(zoom);
    [corner.padding(PAD, 0.0).child(summary), ruler, scrollbar(editor)]
}

fn scrollbar(editor: &Editor) -> Element {
    let (bar, axis) = (editor.workspace.layout.scrollbar, editor.axis());
    let (from, to) = (axis.start, *axis.times().end());
    let whole = editor.extent().max(to);
    let thumb =
        rect(bar.width() * from / whole, 3.0, (bar.width() * (to - from) / whole).max(16.0), 6.0);
    let gain = whole * axis.scale / bar.width();
    let bar = Element::block(bar, theme::WELL).clipped().named("Scroll in time");
    bar.on_drag(move |editor| Some(pan(editor, gain)))
        .on_wheel(zoom)
        .child(Element::block(thumb, theme::HOVERED).rounded(3.0))
}

/// The lines under the ruler's labels, and the shade over the time in which nothing plays.
pub fn grid(editor: &Editor) -> Element {
    let (tracks, axis) = (editor.workspace.layout.tracks, editor.axis());
    let upright = |x: f32, width: f32, ink| {
        Element::block(rect(x.round(), tracks.min.y, width, tracks.height()), ink)
    };
    let ticks = axis
        .ticks(editor.sequence().frames_per_second())
        .into_iter()
        .filter(|(_, label)| label.is_some());
    let end = axis.x(editor.session.baked().duration()).max(tracks.min.x);
    let shade = upright(end, tracks.max.x - end, theme::SHADE.with_alpha(0.35));
    Element::canvas(
        tracks,
        [shade].into_iter().chain(ticks.map(|(t, _)| upright(axis.x(t), 1.0, theme::GRID_LINE))),
    )
}

/// The playhead, and a line at the time that a drag has `snapped_to`.
pub fn playhead(editor: &Editor, snapped_to: Option<f32>) -> Element {
    let (layout, axis) = (&editor.workspace.layout, editor.axis());
    let upright = |t: f32, top: f32| rect(axis.x(t).round(), top, 1.0, layout.tracks.max.y - top);
    let line = upright(editor.session.playhead, layout.ruler.max.y - 4.0);
    let head = Element::icon(Icon::Playhead, theme::PLAYHEAD).at(rect(
        line.min.x - 6.0,
        layout.ruler.max.y - 13.0,
        13.0,
        13.0,
    ));
    let snap = snapped_to.map(|t| Element::block(upright(t, layout.tracks.min.y), theme::ACCENT));
    let marks = [Element::block(line, theme::PLAYHEAD), head].into_iter().chain(snap);
    Element::canvas(layout.ruler.union(layout.tracks), marks).keyed("playhead")
}
