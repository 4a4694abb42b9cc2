use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{fade_weight, is_default, usable_length};

/// A title or a subtitle.
///
/// ```
/// # use bevy_director::prelude::*;
/// let title = TextBlock::at(1.0, 4.0, "The Last Gate").fades(1.0, 1.0);
/// assert_eq!((title.alpha_at(3.0), title.alpha_at(6.0)), (1.0, 0.0));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextBlock {
    /// Seconds on the sequence's clock.
    pub start: f32,
    /// Seconds on screen.
    pub duration: f32,
    /// What it says.
    pub text: String,
    /// Where it stands. Default: [`TextAnchor::LowerThird`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: TextAnchor,
    /// Seconds to appear. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_in: f32,
    /// Seconds to disappear. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_out: f32,
    /// How it looks. Default: white with a shadow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: TextBlockStyle,
}

impl TextBlock {
    /// A subtitle with no fades.
    pub fn at(start: f32, duration: f32, text: impl Into<String>) -> Self {
        Self { start, duration, text: text.into(), ..default() }
    }

    /// Sets where it stands.
    #[must_use]
    pub fn anchor(mut self, anchor: TextAnchor) -> Self {
        self.anchor = anchor;
        self
    }

    /// Sets both fades, in seconds.
    #[must_use]
    pub fn fades(self, fade_in: f32, fade_out: f32) -> Self {
        Self { fade_in, fade_out, ..self }
    }

    /// Sets how it looks.
    #[must_use]
    pub fn style(mut self, style: TextBlockStyle) -> Self {
        self.style = style;
        self
    }

    /// The block with every number that cannot be shown replaced.
    pub(crate) fn usable(&self) -> Self {
        let [duration, fade_in, fade_out] =
            [self.duration, self.fade_in, self.fade_out].map(usable_length);
        Self { duration, fade_in, fade_out, style: self.style.usable(), ..self.clone() }
    }

    /// Where it ends, in seconds on the sequence's clock.
    pub fn end(&self) -> f32 {
        self.start + usable_length(self.duration)
    }

    /// Its opacity at `t`, from 0 to 1: the lower of the two fade ramps.
    pub fn alpha_at(&self, t: f32) -> f32 {
        fade_weight(t, self.start, self.end(), self.fade_in, self.fade_out)
    }
}

/// Where a text block stands in the picture.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextAnchor {
    /// In the middle, as a title does.
    Center,
    /// Near the bottom, as a subtitle does.
    #[default]
    LowerThird,
    /// Near the top.
    TopCenter,
}

/// How a text block looks.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TextBlockStyle {
    /// Pixels in a window 720 high. Default: 28.
    pub font_size: f32,
    /// Default: white.
    #[serde(skip_serializing_if = "is_white")]
    pub color: Color,
    /// Whether it has a drop shadow. Default: true.
    #[serde(skip_serializing_if = "super::is_yes")]
    pub shadow: bool,
    /// The colour of a plate behind it. Default: none.
    #[serde(skip_serializing_if = "is_default")]
    pub background: Option<Color>,
}

impl Default for TextBlockStyle {
    fn default() -> Self {
        Self { font_size: 28.0, color: Color::WHITE, shadow: true, background: None }
    }
}

impl TextBlockStyle {
    /// The style with every number that cannot be drawn put back to its default.
    pub(crate) fn usable(&self) -> Self {
        let drawable = |color: &Color| color.to_linear().to_vec4().is_finite();
        let plain = Self::default();
        Self {
            font_size: if self.font_size > 0.0 && self.font_size.is_finite() {
                self.font_size
            } else {
                plain.font_size
            },
            color: Some(self.color).filter(drawable).unwrap_or(plain.color),
            shadow: self.shadow,
            background: self.background.filter(drawable),
        }
    }
}

fn is_white(color: &Color) -> bool {
    *color == Color::WHITE
}
