//! A game's own translations.

use bevy::{platform::collections::HashMap, prelude::*};

/// Translates text blocks, lines and options on their way to the screen, after the file's own translations.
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

    pub(crate) fn apply(&mut self, text: &mut String) {
        let Self { translate, known } = self;
        if let Some(translation) = known.entry_ref(text.as_str()).or_insert_with(|| translate(text))
        {
            text.clone_from(translation);
        }
    }

    /// The translation of a text that has been shown.
    pub(crate) fn known(&self, text: &str) -> Option<&str> {
        self.known.get(text)?.as_deref()
    }
}
