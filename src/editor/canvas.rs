//! What the editor shows, as plain data: boxes, icons and labels, and what lies under each point.

use std::borrow::Cow;

use bevy::prelude::*;

use super::{icons::Icon, state::Target, theme};

/// From back to front. Within one, the order is boxes, stills, strokes, icons, labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    #[default]
    Panels,
    Scene,
    Lanes,
    Playhead,
    Inspector,
    Popup,
    Tooltip,
}

pub const LAYERS: usize = Layer::Tooltip as usize + 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub rect: Rect,
    pub fill: Color,
    pub outline: Option<Color>,
    pub radius: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Glyph {
    pub rect: Rect,
    pub icon: Icon,
    pub color: Color,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub width: f32,
    pub color: Color,
}

/// A rendered picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Still {
    pub rect: Rect,
    pub image: Handle<Image>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
    /// From the top left, over as many lines as it needs.
    Wrap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub size: f32,
    pub color: Color,
    pub align: Align,
}

impl Style {
    pub const BODY: Self = Self { size: theme::FONT, color: theme::TEXT, align: Align::Left };
    pub const MUTED: Self = Self::BODY.color(theme::MUTED);
    pub const SMALL: Self = Self { size: theme::SMALL_FONT, ..Self::MUTED };
    pub const TITLE: Self = Self { size: theme::TITLE_FONT, ..Self::BODY };

    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// A generous guess at the width of `text`, so that layout need not wait for the font.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(advance).sum::<f32>() * self.size
    }

    /// The height of `text`, wrapped to `width`.
    pub fn wrapped_height(&self, text: &str, width: f32) -> f32 {
        (self.width(text) * 1.12 / width).ceil().max(1.0) * (self.size * 1.25).ceil()
    }

    /// `text` on one line, cut short with an ellipsis if it is wider than `width`.
    fn fitted<'a>(&self, text: &'a str, width: f32) -> Cow<'a, str> {
        let (mut used, mut cut) = (0.0, 0);
        for (at, c) in text.char_indices() {
            if used + advance('…') * self.size <= width {
                cut = at;
            }
            used += advance(c) * self.size;
            if used > width + 0.01 || c == '\n' {
                return if cut == 0 {
                    "".into()
                } else {
                    format!("{}…", text[..cut].trim_end()).into()
                };
            }
        }
        text.into()
    }
}

/// A character's width in the bundled font, in ems, rounded up.
pub fn advance(c: char) -> f32 {
    match c {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '·' => 0.3,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '/' => 0.4,
        'm' | 'w' | 'M' | '…' | '%' => 0.92,
        'a'..='z' | '-' | '°' | 'à'..='ÿ' => 0.61,
        '0'..='9' | '+' | '_' => 0.66,
        'A'..='V' | 'X'..='Z' => 0.73,
        _ => 1.0,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub rect: Rect,
    pub text: String,
    pub style: Style,
}

/// The text that is being typed: before the selection, in it, and after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub rect: Rect,
    pub parts: [String; 3],
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub blocks: Vec<Block>,
    pub stills: Vec<Still>,
    pub strokes: Vec<Stroke>,
    pub glyphs: Vec<Glyph>,
    pub labels: Vec<Label>,
}

#[derive(Debug, Default)]
pub struct Canvas {
    pub layers: [Marks; LAYERS],
    pub entry: Option<Entry>,
    hits: Vec<(Rect, Target)>,
    layer: Layer,
    clip: Rect,
}

pub fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { min: Vec2::new(x, y), max: Vec2::new(x + width.max(0.0), y + height.max(0.0)) }
}

/// `area` less `left` and `right` pixels at its sides.
pub fn inset(area: Rect, left: f32, right: f32) -> Rect {
    rect(area.min.x + left, area.min.y, area.width() - left - right, area.height())
}

impl Canvas {
    /// Draws on `layer`, inside `clip`, from now on.
    pub fn begin(&mut self, layer: Layer, clip: Rect) {
        (self.layer, self.clip) = (layer, clip);
    }

    fn visible(&self, rect: Rect) -> Option<Rect> {
        let is_sane = !rect.min.is_nan() && !rect.max.is_nan();
        Some(rect.intersect(self.clip)).filter(|rect| is_sane && !rect.is_empty())
    }

    /// Whether `rect` is uncut from top to bottom. Half a line of text is worse than none.
    fn has_room_for(&self, rect: Rect) -> bool {
        rect.min.y >= self.clip.min.y - 0.5 && rect.max.y <= self.clip.max.y + 0.5
    }

    fn marks(&mut self) -> &mut Marks {
        &mut self.layers[self.layer as usize]
    }

    pub fn fill(&mut self, rect: Rect, fill: Color) {
        self.block(rect, fill, None, 0.0);
    }

    pub fn block(&mut self, rect: Rect, fill: Color, outline: Option<Color>, radius: f32) {
        if let Some(rect) = self.visible(rect) {
            self.marks().blocks.push(Block { rect, fill, outline, radius });
        }
    }

    /// A straight line, cut to the clip.
    pub fn stroke(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (way, mut enter, mut leave) = (to - from, 0.0_f32, 1.0_f32);
        for axis in 0..2 {
            let [a, b] =
                [self.clip.min, self.clip.max].map(|edge| (edge[axis] - from[axis]) / way[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        if enter < leave && way.is_finite() && way != Vec2::ZERO {
            self.marks().strokes.push(Stroke {
                from: from + way * enter,
                to: from + way * leave,
                width,
                color,
            });
        }
    }

    /// Lines from each point to the next.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.stroke(from, to, width, color);
            to
        });
    }

    pub fn still(&mut self, rect: Rect, image: &Handle<Image>) {
        self.marks().stills.push(Still { rect, image: image.clone() });
    }

    pub fn icon(&mut self, center: Vec2, icon: Icon, color: Color) {
        self.glyph(Rect::from_center_size(center.round(), Vec2::splat(theme::ICON)), icon, color);
    }

    /// An icon stretched over `rect`. One that the clip would cut is left out.
    pub fn glyph(&mut self, rect: Rect, icon: Icon, color: Color) {
        if self.visible(rect) == Some(rect) {
            self.marks().glyphs.push(Glyph { rect, icon, color });
        }
    }

    pub fn label(&mut self, rect: Rect, text: &str, style: Style) {
        let Some(rect) = self.visible(rect).filter(|_| self.has_room_for(rect)) else { return };
        let text =
            if style.align == Align::Wrap { text.into() } else { style.fitted(text, rect.width()) };
        if !text.is_empty() {
            self.marks().labels.push(Label { rect, text: text.into_owned(), style });
        }
    }

    /// Makes `rect` answer to the pointer, in front of all that was given before.
    pub fn hit(&mut self, rect: Rect, target: Target) {
        if let Some(rect) = self.visible(rect) {
            self.hits.push((rect, target));
        }
    }

    pub fn targets_in(&self, area: Rect) -> impl Iterator<Item = Target> {
        self.hits
            .iter()
            .filter(move |(rect, _)| {
                rect.min.cmple(area.max).all() && rect.max.cmpge(area.min).all()
            })
            .map(|(_, target)| *target)
    }

    pub fn target_at(&self, point: Vec2) -> Option<(Rect, Target)> {
        self.hits.iter().rev().find(|(rect, _)| rect.contains(point)).copied()
    }
}
