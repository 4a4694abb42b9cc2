//! A game's own translations.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use super::Blanks;
use crate::base::language::Language;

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

    fn translated<'a>(&'a mut self, text: &'a str) -> &'a str {
        let Self { translate, known } = self;
        known.entry_ref(text).or_insert_with(|| translate(text)).as_deref().unwrap_or(text)
    }

    /// The translation of a text that has been shown.
    pub(crate) fn known(&self, text: &str) -> Option<&str> {
        self.known.get(text)?.as_deref()
    }
}

/// The player's language, the game's translator and its blanks.
#[derive(SystemParam)]
pub(super) struct Wording<'w, 's> {
    blanks: Option<Res<'w, Blanks>>,
    filled: Local<'s, String>,
    language: Option<Res<'w, Language>>,
    translator: Option<ResMut<'w, CaptionTranslator>>,
}

impl Wording<'_, '_> {
    pub fn language(&self) -> &str {
        self.language.as_ref().map_or("", |language| &language.0)
    }

    /// What goes on screen for the text that `in_language` gives.
    pub fn of<'a, 'b: 'a>(&'a mut self, in_language: impl FnOnce(&str) -> &'b str) -> &'a str {
        let text = in_language(self.language());
        let text = self
            .translator
            .as_mut()
            .map_or(text, |it| it.bypass_change_detection().translated(text));
        self.blanks.as_ref().map_or(text, |it| it.fill(text, &mut self.filled))
    }
}
