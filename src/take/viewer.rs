//! Settings that belong to the player of the game, not to the designer.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::eval::ActiveText;

/// How the player likes their cutscenes. A game's options menu writes to it.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct ViewerSettings {
    /// A factor on shake and motion blur, from 0 (none) to 1. Default: 1.
    pub motion: f32,
    /// A factor on the size of text blocks, from 0.25 to 4. Default: 1.
    pub subtitle_scale: f32,
}

impl Default for ViewerSettings {
    fn default() -> Self {
        Self { motion: 1.0, subtitle_scale: 1.0 }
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
        }
    }
}

/// Translates text blocks on their way into [`ActiveTexts`](super::ActiveTexts).
///
/// Insert a new one when the language changes.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::CaptionTranslator;
/// App::new().insert_resource(CaptionTranslator::new(|text| (text == "Hello").then(|| "Bonjour".into())));
/// ```
#[derive(Resource)]
pub struct CaptionTranslator {
    translate: Box<dyn Fn(&str) -> Option<String> + Send + Sync>,
    known: HashMap<String, Option<String>>,
}

impl CaptionTranslator {
    /// `translate` is asked once for each text. With `None`, the text shows as it was written.
    pub fn new(translate: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { translate: Box::new(translate), known: default() }
    }
}

/// Gives `text` the viewer's language and size.
pub(super) fn adapt_text(
    ActiveText { block, .. }: &mut ActiveText,
    settings: ViewerSettings,
    translator: Option<&mut CaptionTranslator>,
) {
    block.style.font_size *= settings.subtitle_scale;
    if let Some(CaptionTranslator { translate, known }) = translator
        && let Some(translation) =
            known.entry_ref(&block.text).or_insert_with(|| translate(&block.text))
    {
        block.text.clone_from(translation);
    }
}
