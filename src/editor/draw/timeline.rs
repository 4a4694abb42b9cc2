//! The ruler, the lanes and the playhead.

use bevy::prelude::*;

use super::widgets::{fill, scroll_hint};
use crate::{
    authoring::items::Edge,
    editor::{
        EditorSelection as Item,
        canvas::{Canvas, Layer, Style, inset, rect},
        icons::Icon,
        model::{
            lanes::{self, Entry, Lane, Shape},
            rows::Unit,
            time_axis::TimeAxis,
        },
        state::{Target, Tool},
        theme::{self, PAD},
    },
    sequence::usable_length,
    tracks::{Sound, TrackKind},
};

/// Pixels at each end of a bar that trim it.
const HANDLE: f32 = 7.0;

/// Pixels from a bar's start to its caption.
const CAPTION_MARGIN: f32 = 8.0;

/// Pixels. Of items closer together than this, one stands for them all.
const CROWDED: f32 = 5.0;

pub fn draw(canvas: &mut Canvas, tool: &Tool, lanes: &[Lane]) {
    let (layout, axis) = (&tool.ui.layout, tool.axis());
    canvas.begin(Layer::Panels, layout.dock);
    canvas.fill(layout.tracks.union(layout.scrollbar), theme::WELL);
    canvas.hit(layout.tracks, Target::Lanes);
    canvas.hit(layout.headers, Target::Headers);

    let mut top = layout.tracks.min.y - tool.ui.lane_scroll.offset;
    for lane in lanes {
        let strip = rect(0.0, top, layout.tracks.max.x, lane.height());
        top = strip.max.y;
        if !strip.intersect(layout.tracks).is_empty() {
            header(canvas, tool, lane, strip);
            canvas.begin(Layer::Lanes, layout.tracks);
            entries(canvas, tool, lane, strip.min.y);
        }
    }
    glide_home(canvas, tool, axis);
    clock(canvas, tool);
    if let Some(marquee) = tool.ui.marquee {
        canvas.block(marquee, theme::ACCENT.with_alpha(0.08), Some(theme::ACCENT), 0.0);
    }
}

/// All that says when: the ruler, the scrollbar, the loop and the playhead.
pub fn clock(canvas: &mut Canvas, tool: &Tool) {
    let (layout, axis) = (&tool.ui.layout, tool.axis());
    ruler(canvas, tool, axis);
    scrollbar(canvas, tool, axis);
    canvas.begin(Layer::Playhead, layout.ruler.union(layout.tracks));
    scroll_hint(canvas, layout.tracks, tool.ui.lane_scroll);
    if let Some(range) = &tool.session.looped {
        let [from, to] = [range.start, range.end].map(|t| axis.x(t).round());
        canvas.fill(
            rect(from, layout.ruler.max.y - 5.0, to - from, 5.0),
            theme::ACCENT.with_alpha(0.6),
        );
    }
    let upright = |t: f32, top: f32| rect(axis.x(t).round(), top, 1.0, layout.tracks.max.y - top);
    if let Some(t) = tool.ui.press.as_ref().and_then(|press| press.snapped_to) {
        canvas.fill(upright(t, layout.tracks.min.y), theme::ACCENT);
    }
    let line = upright(tool.session.playhead, layout.ruler.max.y - 4.0);
    canvas.fill(line, theme::PLAYHEAD);
    canvas.glyph(
        rect(line.min.x - 6.0, layout.ruler.max.y - 13.0, 13.0, 13.0),
        Icon::Playhead,
        theme::PLAYHEAD,
    );
}

fn header(canvas: &mut Canvas, tool: &Tool, lane: &Lane, strip: Rect) {
    let layout = &tool.ui.layout;
    canvas.begin(Layer::Panels, layout.headers.union(layout.tracks));
    canvas.fill(inset(strip, layout.tracks.min.x, 0.0), theme::LANE);
    canvas.fill(
        rect(0.0, strip.max.y - 1.0, strip.width(), 1.0),
        theme::BACKDROP.mix(&theme::WELL, 0.5),
    );
    let title = rect(0.0, strip.min.y, layout.headers.width(), lane.row_height());
    canvas.icon(
        Vec2::new(PAD + 8.0, title.center().y),
        lane.icon,
        lane.color.mix(&Color::WHITE, 0.25),
    );
    canvas.label(inset(title, PAD + 24.0, 4.0), &lane.title, Style::BODY);
}

fn ruler(canvas: &mut Canvas, tool: &Tool, axis: TimeAxis) {
    let (layout, sequence) = (&tool.ui.layout, &tool.session.sequence);
    let (ruler, rate) = (layout.ruler, sequence.frames_per_second());
    canvas.begin(Layer::Panels, layout.dock);
    canvas.fill(rect(0.0, ruler.min.y, ruler.max.x, ruler.height()), theme::GRID_LINE);
    let summary = format!(
        "{} s  ·  {} fps",
        Unit::digits((tool.session.baked().duration() * 10.0).round() / 10.0),
        Unit::digits(rate)
    );
    canvas.label(rect(PAD, ruler.min.y, ruler.min.x - PAD, ruler.height()), &summary, Style::SMALL);

    canvas.begin(Layer::Panels, ruler.union(layout.tracks));
    canvas.hit(ruler, Target::Ruler);
    for (t, label) in axis.ticks(rate) {
        let (x, height) = (axis.x(t).round(), if label.is_some() { 16.0 } else { 4.0 });
        canvas.fill(rect(x, ruler.max.y - height, 1.0, height), theme::DISABLED);
        if let Some(label) = label {
            canvas.fill(rect(x, ruler.max.y, 1.0, layout.tracks.height()), theme::GRID_LINE);
            if x + 6.0 + Style::SMALL.width(&label) < ruler.max.x {
                canvas.label(rect(x + 5.0, ruler.min.y + 1.0, 58.0, 16.0), &label, Style::SMALL);
            }
        }
    }
    // Nothing plays after the last shot.
    let end = axis.x(tool.session.baked().duration()).round();
    canvas.fill(
        rect(end, ruler.max.y, ruler.max.x - end, layout.tracks.height()),
        theme::SHADE.with_alpha(0.35),
    );
}

fn scrollbar(canvas: &mut Canvas, tool: &Tool, axis: TimeAxis) {
    let bar = tool.ui.layout.scrollbar;
    let (from, to) = (axis.start, *axis.times().end());
    let whole = lanes::extent(tool.session, tool.config).max(to);
    let thumb = rect(
        bar.min.x + bar.width() * from / whole,
        bar.min.y + 3.0,
        (bar.width() * (to - from) / whole).max(16.0),
        6.0,
    );
    canvas.begin(Layer::Playhead, bar);
    canvas.block(thumb, fill(tool, Target::Scrollbar, theme::HOVERED), None, 3.0);
    canvas.hit(bar, Target::Scrollbar);
}

/// The blend home, as a wedge after the last shot.
fn glide_home(canvas: &mut Canvas, tool: &Tool, axis: TimeAxis) {
    let (tracks, end) = (tool.ui.layout.tracks, tool.session.baked().duration());
    let secs = tool.session.sequence.blend_out.map_or(0.0, |blend| usable_length(blend.secs));
    let wedge = rect(
        axis.x(end) + 1.0,
        tracks.min.y - tool.ui.lane_scroll.offset + 2.0,
        secs * axis.scale,
        35.0,
    );
    canvas.begin(Layer::Lanes, tracks);
    canvas.glyph(wedge.intersect(tracks), Icon::Ramp, theme::SHOT.with_alpha(0.3));
    if !tool.session.sequence.shots.is_empty() {
        fade_grip(
            canvas,
            tool,
            Vec2::new(wedge.max.x + 5.0, wedge.min.y + 4.0),
            Target::Fade(Item::None, Edge::End),
            true,
        );
    }
}

/// The dot that a blend or a fade is dragged by.
fn fade_grip(canvas: &mut Canvas, tool: &Tool, at: Vec2, target: Target, is_shown: bool) {
    if is_shown || tool.is_hovering(target) {
        let ink = if tool.is_hovering(target) { theme::ACCENT } else { theme::TEXT };
        canvas.glyph(Rect::from_center_size(at.round(), Vec2::splat(12.0)), Icon::Dot, ink);
    }
    canvas.hit(Rect::from_center_size(at, Vec2::new(10.0, 8.0)), target);
}

fn waveform(canvas: &mut Canvas, tool: &Tool, entry: &Entry, body: Rect) -> Option<()> {
    const PITCH: f32 = 3.0;
    let Item::Clip { track, clip } = entry.item else { return None };
    let track =
        Some(&tool.session.sequence.tracks[track]).filter(|track| track.kind == Sound::NAME)?;
    let (sound, shown, axis) =
        (track.clips[clip].data::<Sound>()?, body.intersect(tool.ui.layout.tracks), tool.axis());
    let caption = lanes::caption(&tool.session.sequence, tool.kinds, entry.item);
    let caption_end = shown.min.x + CAPTION_MARGIN + Style::BODY.width(&caption);
    for x in (0..(shown.width() / PITCH) as u32).map(|n| shown.min.x + n as f32 * PITCH) {
        let [from, to] = [x, x + PITCH].map(|x| axis.time(x) - entry.start);
        // By its square root, so that quiet passages still show.
        let height = (tool.ui.waveforms.peak(&sound, from, to)?.sqrt() * body.height()).max(1.0);
        canvas.fill(
            rect(x, body.center().y - height / 2.0, PITCH - 1.0, height),
            Color::WHITE.with_alpha(if x < caption_end { 0.04 } else { 0.22 }),
        );
    }
    Some(())
}

fn entries(canvas: &mut Canvas, tool: &Tool, lane: &Lane, top: f32) {
    let axis = tool.axis();
    let mut last_drawn = vec![f32::MIN; lane.rows];
    for (index, entry) in lane.entries.iter().enumerate() {
        let (left, right) = (axis.x(entry.start).round(), axis.x(entry.end).round());
        let center = match entry.item {
            // A key keeps inside its shot, or the keys on either side of a cut would hide each other.
            Item::Key { shot, .. } => {
                let shot = &tool.session.sequence.shots[shot];
                let (first, last) = (axis.x(shot.start), axis.x(shot.end()));
                let margin = ((last - first) / 2.0).min(6.0);
                left.max(first + margin).min(last - margin)
            }
            _ => right,
        };
        if center - last_drawn[entry.row] < CROWDED
            && entry.item != tool.session.selection
            && lane.entries.len() > 40
        {
            continue;
        }
        last_drawn[entry.row] = center;
        let row = rect(
            left,
            top + entry.row as f32 * lane.row_height(),
            right - left,
            lane.row_height() - 1.0,
        );
        let point = Vec2::new(center, row.center().y);
        match lane.shape {
            Shape::Shots | Shape::Bars => bar(canvas, tool, lane, entry, row),
            Shape::Diamonds => pin(canvas, tool, lane, entry.item, point, Icon::Diamond),
            Shape::Flags => {
                pin(canvas, tool, lane, entry.item, point, Icon::Flag);
                let room = lane
                    .entries
                    .get(index + 1)
                    .map_or(160.0, |next| axis.x(next.start) - left - 16.0);
                canvas.label(
                    rect(left + 11.0, row.min.y, room.min(160.0), row.height()),
                    &lanes::caption(&tool.session.sequence, tool.kinds, entry.item),
                    Style::SMALL,
                );
            }
        }
    }
}

fn pin(canvas: &mut Canvas, tool: &Tool, lane: &Lane, item: Item, center: Vec2, icon: Icon) {
    let color = match item {
        _ if tool.selected().contains(&item) => theme::ACCENT,
        _ if tool.is_hovering(Target::Item(item)) => Color::WHITE,
        _ => lane.color,
    };
    canvas.icon(center, icon, color);
    canvas.hit(
        Rect::from_center_size(center, Vec2::new(12.0, lane.row_height())),
        Target::Item(item),
    );
}

fn bar(canvas: &mut Canvas, tool: &Tool, lane: &Lane, entry: &Entry, row: Rect) {
    let (sequence, item, tracks) = (&tool.session.sequence, entry.item, tool.ui.layout.tracks);
    let body = rect(
        row.min.x,
        row.min.y + 2.0,
        (row.width() - 1.0).max(CROWDED - 1.0),
        row.height() - 4.0,
    );
    let is_selected = tool.selected().contains(&item);
    let outline = if is_selected { theme::ACCENT } else { lane.color.mix(&Color::WHITE, 0.15) };
    canvas.block(body, fill(tool, Target::Item(item), lane.color), Some(outline), 3.0);
    canvas.hit(body, Target::Item(item));

    let inner = body.inflate(-1.0);
    waveform(canvas, tool, entry, inner);
    let [fade_in, fade_out] =
        entry.fades.map(|secs| (usable_length(secs) * tool.axis().scale).min(inner.width()));
    for (ramp, icon) in [
        (inset(inner, 0.0, inner.width() - fade_in), Icon::Ramp),
        (inset(inner, inner.width() - fade_out, 0.0), Icon::RampDown),
    ] {
        if ramp.width() >= 3.0 {
            canvas.glyph(ramp.intersect(tracks), icon, theme::SHADE);
        }
    }
    if body.width() >= 2.0 * HANDLE {
        // On a short bar only the marked end trims, so that there is a body left to drag.
        let edges = [(Edge::End, body.max.x - HANDLE), (Edge::Start, body.min.x)];
        for (edge, x) in edges.into_iter().take(if body.width() >= 5.0 * HANDLE { 2 } else { 1 }) {
            let (grip, target) =
                (rect(x, body.min.y, HANDLE, body.height()), Target::Handle(item, edge));
            if edge == Edge::End || tool.is_hovering(target) {
                let ink = if tool.is_hovering(target) {
                    theme::ACCENT
                } else {
                    Color::WHITE.with_alpha(0.3)
                };
                canvas.block(
                    Rect::from_center_size(grip.center(), Vec2::new(2.0, grip.height() - 10.0)),
                    ink,
                    None,
                    1.0,
                );
            }
            canvas.hit(grip, target);
        }
    }

    if body.width() >= 5.0 * HANDLE {
        let grips = [
            (Edge::Start, body.min.x + fade_in.max(4.0)),
            (Edge::End, body.max.x - fade_out.max(4.0)),
        ];
        for (edge, x) in grips.into_iter().take(if lane.shape == Shape::Shots { 1 } else { 2 }) {
            fade_grip(
                canvas,
                tool,
                Vec2::new(x, body.min.y + 3.0),
                Target::Fade(item, edge),
                is_selected || tool.is_hovering(Target::Item(item)),
            );
        }
    }

    // The caption stays in view while its bar scrolls off to the left.
    let words =
        inset(inset(body, (tracks.min.x - body.min.x).max(0.0), 0.0), CAPTION_MARGIN, HANDLE + 1.0);
    if words.width() < 14.0 {
        return;
    }
    let caption = lanes::caption(sequence, tool.kinds, item);
    if let Item::Shot(index) = item {
        let line = |y: f32| rect(words.min.x, words.min.y + y, words.width(), 16.0);
        let shot = &sequence.shots[index];
        canvas.label(line(2.0), &caption, Style::BODY);
        let detail = format!("{}  ·  {} s", shot.rig.name(), Unit::digits(shot.duration));
        canvas.label(line(17.0), &detail, Style::SMALL.color(theme::TEXT.with_alpha(0.55)));
    } else {
        canvas.label(words, &caption, Style::BODY);
    }
}
