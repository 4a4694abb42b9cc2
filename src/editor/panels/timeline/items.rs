//! The bars, diamonds and flags in the lanes.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    drags,
    headers::is_muted,
    lanes::{ClipSummaries, ClipSummary, Entry, Lane, Shape},
    state::Placed,
};
use crate::{
    editor::{
        authoring::{
            Edge, EditorSelection as Item,
            clips::LaneName,
            cues::cue_at,
            curves::{Curve, number_name},
        },
        panels::{
            ruler,
            shared::{Editor, layout::rect, names, units::Unit},
            ui::{
                Element, Icon, theme,
                widgets::{label, one_line, small},
            },
        },
    },
    sequence::usable_length,
};

/// Pixels at each end of a bar that trim it.
const HANDLE: f32 = 7.0;

/// Pixels. Of items closer together than this, one stands for them all.
const CROWDED: f32 = 5.0;

/// Pixels at the bottom of a keyed bar, for its keys.
const KEY_STRIP: f32 = 13.0;

/// The entries of `lane` that are drawn, each with its area. A diamond or a flag stands at that area's middle.
fn areas<'a>(
    editor: &'a Editor,
    lane: &'a Lane,
    strip: Rect,
) -> impl Iterator<Item = (&'a Entry, Rect)> {
    let (axis, mut last_drawn) = (editor.axis(), vec![f32::MIN; lane.rows]);
    lane.entries.iter().filter_map(move |entry| {
        let (left, right) = (axis.x(entry.start).round(), axis.x(entry.end).round());
        let row = rect(
            left,
            strip.min.y + entry.row as f32 * lane.row_height(),
            right - left,
            lane.row_height() - 1.0,
        );
        let area = match entry.item.shot().map(|shot| &editor.sequence().shots[shot]) {
            _ if !is_instant(entry) => rect(
                left,
                row.min.y + 1.0,
                (row.width() - 1.0).max(CROWDED - 1.0),
                row.height() - 2.0,
            ),
            // A key keeps inside its shot, or the keys on either side of a cut would hide each other.
            Some(shot) => pin_area(kept_within(left, axis.x(shot.start), axis.x(shot.end())), row),
            None => pin_area(left, row),
        };
        let is_hidden = area.max.x - last_drawn[entry.row] < CROWDED
            && lane.entries.len() > 40
            && entry.item != editor.session.selection;
        (!is_hidden).then(|| {
            last_drawn[entry.row] = area.max.x;
            (entry, area)
        })
    })
}

fn is_instant(entry: &Entry) -> bool {
    entry.key.is_some() || matches!(entry.item, Item::Key { .. } | Item::Marker(_))
}

fn kept_within(x: f32, first: f32, last: f32) -> f32 {
    let margin = ((last - first) / 2.0).min(6.0);
    x.max(first + margin).min(last - margin).round()
}

fn pin_area(x: f32, row: Rect) -> Rect {
    rect(x - 6.0, row.min.y, 12.0, row.height())
}

pub(super) fn places<'a>(
    editor: &'a Editor,
    lane: &'a Lane,
    strip: Rect,
) -> impl Iterator<Item = Placed> {
    let whole = areas(editor, lane, strip).filter(|(entry, _)| entry.key.is_none());
    whole.map(|(entry, area)| Placed { item: entry.item, area, ends: [entry.start, entry.end] })
}

pub(super) struct ItemPainter<'a, 'w, 's> {
    pub editor: &'a Editor<'w, 's>,
    pub summaries: &'a mut ClipSummaries,
    pub placed: Arc<[Placed]>,
}

impl ItemPainter<'_, '_, '_> {
    pub fn lane(&mut self, lane: &Lane, strip: Rect) -> Vec<Element> {
        let editor = self.editor;
        let silenced = &editor.session.preview.silenced;
        let is_silent = |(name, track): &(LaneName, _)| {
            is_muted(editor, name, *track)
                || silenced.contains(name.entity.as_deref(), name.contents.clone())
        };
        let plays = lane.members.is_empty() || !lane.members.iter().all(is_silent);
        let color = if plays { lane.color } else { theme::UNPLAYED };
        let (mut parts, mut entries) = (Vec::new(), areas(editor, lane, strip).peekable());
        while let Some((entry, area)) = entries.next() {
            match lane.shape {
                Shape::Flags => {
                    let room = entries
                        .peek()
                        .map_or(160.0, |(_, next)| next.min.x - area.max.x - 10.0)
                        .min(160.0);
                    let words = small(one_line(&editor.caption(entry.item)));
                    parts.push(self.pin(entry, area, Icon::Flag, color));
                    parts.push(
                        Element::row(0.0)
                            .at(rect(area.max.x + 5.0, area.min.y, room, area.height()))
                            .clipped()
                            .child(words),
                    );
                }
                _ if is_instant(entry) => parts.push(self.pin(entry, area, Icon::Diamond, color)),
                Shape::Group { .. } => parts.push(
                    Element::block(
                        rect(area.min.x, area.center().y - 2.5, area.width(), 5.0),
                        color,
                    )
                    .rounded(2.0),
                ),
                _ => self.bar(lane, entry, area, color, &mut parts),
            }
        }
        if lane.shape == Shape::Shots {
            parts.extend(self.blend_home(strip));
        }
        parts
    }

    /// `element` with what a press on `entry` does, unless its lane is locked.
    fn pressable(&self, element: Element, entry: Entry, edge: Option<Edge>) -> Element {
        if self.editor.is_locked(entry.item) {
            return element;
        }
        let placed = self.placed.clone();
        (element.lighting_up().on_wheel(ruler::zoom))
            .on_press(move |editor, press| drags::press_entry(editor, press, entry, edge, &placed))
            .on_click(move |editor| drags::click_entry(editor, entry))
    }

    fn pin(&self, entry: &Entry, area: Rect, icon: Icon, color: Color) -> Element {
        let (is_selected, name) = match entry.key {
            Some((curve, index)) => {
                let of = match curve {
                    Curve::Number { path, .. } => number_name(path).into(),
                    _ => self.editor.caption(entry.item),
                };
                (
                    self.editor.selected_key().is_some_and(|(selected, key)| {
                        key == index && is_same_keys(selected, curve)
                    }),
                    format!("{of} key {}", index + 1),
                )
            }
            None => (self.editor.selected().contains(&entry.item), names::heading(entry.item)),
        };
        let size = if area.height() < theme::ICON { 12.0 } else { theme::ICON };
        let icon =
            Element::icon(icon, if is_selected { theme::ACCENT } else { color }).size(size, size);
        // All share a key, so that a node is used again for whatever comes into view.
        self.pressable(
            Element::row(0.0).keyed("pin").named(name).at(area).centred().rounded(3.0).child(icon),
            *entry,
            None,
        )
    }

    fn bar(
        &mut self,
        lane: &Lane,
        entry: &Entry,
        area: Rect,
        color: Color,
        parts: &mut Vec<Element>,
    ) {
        let (editor, item) = (self.editor, entry.item);
        let summary = match item {
            Item::Clip { track, clip } => self.summaries.of(editor, track, clip),
            _ => Arc::new(ClipSummary { caption: editor.caption(item).into(), ..default() }),
        };
        let (caption, is_locked) = (one_line(&summary.caption), editor.is_locked(item));
        // A bar may be millions of pixels long, and layout gets only the part in view.
        let tracks = editor.workspace.layout.tracks.inflate(HANDLE);
        if let Some(t) = entry.stays_until {
            let (left, right) =
                (area.max.x.max(tracks.min.x), editor.axis().x(t).min(tracks.max.x));
            let tail = rect(left, area.center().y.round() - 2.0, (right - left).max(0.0), 4.0);
            parts.push(Element::block(tail, color).keyed("tail").named(format!("{caption} stays")));
        }
        if area.max.x < tracks.min.x {
            return;
        }
        let shown = Rect::new(
            area.min.x.max(tracks.min.x),
            area.min.y,
            area.max.x.min(tracks.max.x),
            area.max.y,
        );
        let is_selected = editor.selected().contains(&item) && editor.selected_key().is_none();
        let fill = if is_locked { color.mix(&theme::LANE, 0.55) } else { color };
        let outline = if is_selected { theme::ACCENT } else { fill.mix(&Color::WHITE, 0.15) };
        let fades =
            entry.fades.map(|secs| (usable_length(secs) * editor.axis().scale).min(area.width()));
        let ramps =
            [(area.min.x, fades[0], Icon::Ramp), (area.max.x - fades[1], fades[1], Icon::RampDown)]
                .into_iter();
        let ramps = (ramps.filter(|(_, width, _)| *width >= 3.0)).map(|(x, width, icon)| {
            Element::icon(icon, theme::SHADE).at(rect(
                x - shown.min.x - 1.0,
                0.0,
                width,
                area.height() - 2.0,
            ))
        });
        let mut words = Element::column(0.0).keyed("words").child(label(&caption));
        if let Item::Shot(index) = item {
            let shot = &editor.sequence().shots[index];
            let detail = format!("{}  ·  {} s", shot.rig.name(), Unit::digits(shot.duration));
            words =
                words.child(Element::text(detail, theme::SMALL_FONT, theme::TEXT.with_alpha(0.55)));
        }
        // The caption stays in view while its bar scrolls off to the left.
        let left = (editor.workspace.layout.tracks.min.x - shown.min.x).max(0.0) + HANDLE + 2.0;
        let words =
            words.at(rect(left, 2.0, shown.width() - left - HANDLE - 3.0, area.height())).clipped();
        let body = Element::block(shown, fill)
            .keyed("bar")
            .named(&caption)
            .outline(outline)
            .rounded(3.0)
            .clipped();
        let body = body
            .children(waveform(editor, &summary, entry, shown))
            .children(ramps)
            .children((shown.width() > 30.0).then_some(words));
        parts.push(self.pressable(body, *entry, None));
        if !is_locked {
            parts.extend(self.handles(lane, entry, area, &caption, fades));
        }
        if let (Item::Clip { track, clip }, Some(times)) = (item, &summary.key_times) {
            let (axis, mut last_x) = (editor.axis(), f32::MIN);
            let row = rect(0.0, area.max.y - KEY_STRIP, 0.0, KEY_STRIP);
            for (index, t) in times.iter().map(|time| entry.start + time).enumerate() {
                let x = kept_within(axis.x(t), area.min.x, area.max.x);
                if (entry.start - 1e-3..=entry.end + 1e-3).contains(&t)
                    && axis.times().contains(&t)
                    && x - last_x >= CROWDED
                {
                    let key = Entry {
                        key: Some((Curve::Clip { track, clip, part: 0 }, index)),
                        ..Entry::instant(item, t)
                    };
                    parts.push(self.pin(&key, pin_area(x, row), Icon::Diamond, theme::TEXT));
                    last_x = x;
                }
            }
        }
    }

    /// The ends that trim a bar, and the dots that drag its blend or fades.
    fn handles(
        &self,
        lane: &Lane,
        entry: &Entry,
        area: Rect,
        caption: &str,
        fades: [f32; 2],
    ) -> Vec<Element> {
        let (is_roomy, is_shot) = (area.width() >= 5.0 * HANDLE, lane.shape == Shape::Shots);
        let is_in_view = |x: f32| (0.0..self.editor.workspace.layout.tracks.max.x).contains(&x);
        // On a short bar only the marked end trims, so that there is a body left to drag.
        let ends = [
            (Edge::End, "End", area.max.x - HANDLE, area.width() >= 2.0 * HANDLE),
            (Edge::Start, "Start", area.min.x, is_roomy),
        ];
        let ends = ends.into_iter().filter(|&(_, _, x, is_shown)| is_shown && is_in_view(x)).map(
            |(edge, name, x, _)| {
                let ink = Color::WHITE.with_alpha(if edge == Edge::End { 0.3 } else { 0.0 });
                let mark = Element::row(0.0).size(2.0, area.height() - 10.0).rounded(1.0).fill(ink);
                let handle = Element::row(0.0)
                    .keyed("end")
                    .named(format!("{name} of {caption}"))
                    .at(rect(x, area.min.y, HANDLE, area.height()));
                let tip = match edge {
                    Edge::End if is_shot => "Trim. Shift ripples, Ctrl rolls, and both stretch.",
                    Edge::End => "Trim. Shift ripples.",
                    Edge::Start => "Trim",
                };
                self.pressable(handle.centred().child(mark), *entry, Some(edge)).tip(tip)
            },
        );
        let stays = cue_at(self.editor.sequence(), entry.item).is_some_and(|cue| cue.stays);
        let dots = [
            (Edge::Start, area.min.x + fades[0].max(5.0)),
            (Edge::End, area.max.x - fades[1].max(5.0)),
        ];
        let dots = dots
            .into_iter()
            .take(if is_shot || stays { 1 } else { 2 })
            .filter(|&(_, x)| is_roomy && is_in_view(x))
            .map(|(edge, x)| {
                let (name, tip) = match edge {
                    _ if is_shot => ("Blend into", "Drag out a blend from the shot before"),
                    Edge::Start => ("Fade in of", "Drag out a fade"),
                    Edge::End => ("Fade out of", "Drag out a fade"),
                };
                self.dot(
                    Vec2::new(x, area.min.y + 4.0),
                    format!("{name} {caption}"),
                    entry.item,
                    edge,
                )
                .tip(tip)
            });
        ends.chain(dots).collect()
    }

    fn dot(&self, at: Vec2, name: String, item: Item, edge: Edge) -> Element {
        let is_strong =
            matches!(item, Item::None | Item::Shot(_)) || self.editor.selected().contains(&item);
        let icon =
            Element::icon(Icon::Dot, theme::TEXT.with_alpha(if is_strong { 0.9 } else { 0.2 }))
                .size(12.0, 12.0);
        let dot = Element::row(0.0)
            .keyed("dot")
            .named(name)
            .at(Rect::from_center_size(at.round(), Vec2::new(10.0, 8.0)));
        dot.centred()
            .rounded(4.0)
            .lighting_up()
            .on_wheel(ruler::zoom)
            .on_drag(move |editor| drags::fade(editor, item, edge))
            .child(icon)
    }

    /// The blend home, as a wedge after the last shot.
    fn blend_home(&self, strip: Rect) -> Vec<Element> {
        let (sequence, axis) = (self.editor.sequence(), self.editor.axis());
        let secs = sequence.blend_out.map_or(0.0, |blend| usable_length(blend.secs));
        let wedge = rect(
            axis.x(self.editor.session.baked().duration()) + 1.0,
            strip.min.y + 1.0,
            secs * axis.scale,
            35.0,
        );
        if (sequence.shots.is_empty() && !sequence.nests()) || wedge.min.x > strip.max.x {
            return Vec::new();
        }
        let dot = self.dot(
            Vec2::new(wedge.max.x + 5.0, wedge.min.y + 4.0),
            "Blend home handle".into(),
            Item::None,
            Edge::End,
        );
        vec![
            Element::icon(Icon::Ramp, theme::SHOT.with_alpha(0.3)).at(wedge),
            dot.tip("Drag out the blend home"),
        ]
    }
}

/// Whether two curves have the same keys, as the x and the y of one clip do.
fn is_same_keys(a: Curve, b: Curve) -> bool {
    a == b || (matches!(a, Curve::Clip { .. }) && a.owner() == b.owner())
}

/// How loud a sound is, as upright lines within its bar, which stands at `shown`.
fn waveform(editor: &Editor, summary: &ClipSummary, entry: &Entry, shown: Rect) -> Vec<Element> {
    const PITCH: f32 = 3.0;
    let Some(sound) = &summary.sound else { return Vec::new() };
    let line = |x: f32| {
        let [from, to] =
            [x, x + PITCH].map(|x| editor.axis().time(shown.min.x + 1.0 + x) - entry.start);
        // By its square root, so that quiet passages still show.
        let height =
            (editor.sounds.peak(sound, from, to)?.sqrt() * (shown.height() - 2.0)).max(1.0);
        Some(Element::block(
            rect(x, (shown.height() - 2.0 - height) / 2.0, PITCH - 1.0, height),
            Color::WHITE.with_alpha(0.1),
        ))
    };
    (0..(shown.width() / PITCH) as u32).map_while(|n| line(n as f32 * PITCH)).collect()
}
