//! Settings that belong to the player of the game, not to the designer.

use bevy::prelude::*;

use crate::sequence::{TextAnchor, TextBlock};

/// How the player likes their cutscenes. A game's options menu writes to it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn reduce_motion(mut settings: ResMut<ViewerSettings>) {
///     settings.motion = 0.0;
/// }
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct ViewerSettings {
    /// A factor on shake and motion blur, from 0 (none) to 1. Default: 1.
    pub motion: f32,
    /// A factor on the size of text blocks, from 0.25 to 4. Default: 1.
    pub subtitle_scale: f32,
    /// The opacity of a black plate behind lines and other subtitles that have none, from 0 to 1. Default: 0.
    pub subtitle_background: f32,
    /// Whether captions name their speakers. Default: true.
    pub shows_speakers: bool,
    /// A factor on music while a line's voice is heard, from 0 to 1. Default: 0.4.
    pub music_under_voice: f32,
}

impl Default for ViewerSettings {
    fn default() -> Self {
        Self {
            motion: 1.0,
            subtitle_scale: 1.0,
            subtitle_background: 0.0,
            shows_speakers: true,
            music_under_voice: 0.4,
        }
    }
}

impl ViewerSettings {
    /// The game's settings, each within its limits.
    pub(crate) fn usable(set: Option<&Self>) -> Self {
        let set = set.copied().unwrap_or_default();
        let factor =
            |value: f32, min, max| if value.is_nan() { 1.0 } else { value.clamp(min, max) };
        Self {
            motion: factor(set.motion, 0.0, 1.0),
            subtitle_scale: factor(set.subtitle_scale, 0.25, 4.0),
            subtitle_background: factor(set.subtitle_background, 0.0, 1.0),
            music_under_voice: factor(set.music_under_voice, 0.0, 1.0),
            ..set
        }
    }

    /// Gives `block` the viewer's size and background.
    pub(crate) fn restyle(self, TextBlock { style, anchor, .. }: &mut TextBlock) {
        style.font_size *= self.subtitle_scale;
        if *anchor == TextAnchor::LowerThird && self.subtitle_background > 0.0 {
            style.background.get_or_insert(Color::BLACK.with_alpha(self.subtitle_background));
        }
    }
}
