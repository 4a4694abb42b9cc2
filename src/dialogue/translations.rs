//! Wordings in other languages, as a file keeps them.

use std::sync::Arc;

use crate::{
    base::language::nearest,
    sequence::is_default,
    timeline::{
        Part, PlacedClip, Timeline,
        kind::{ClipPlan, Effect, TrackKind},
    },
};
use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

/// A line, an option or a text in one other language.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Translation {
    /// A tag such as `"fr"` or `"pt-BR"`.
    pub language: String,
    /// Default: empty, which leaves the original.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// For a line, the asset path of its recording. Default: empty, which leaves the original.
    #[serde(skip_serializing_if = "is_default")]
    pub voice: String,
}

impl Translation {
    /// A text with no recording.
    pub fn new(language: impl Into<String>, text: impl Into<String>) -> Self {
        Self { language: language.into(), text: text.into(), voice: String::new() }
    }

    /// Sets the asset path of its recording.
    #[must_use]
    pub fn voice(self, path: impl Into<String>) -> Self {
        Self { voice: path.into(), ..self }
    }

    /// The `part` of whichever of `all` is nearest to `language`.
    pub(crate) fn pick<'a>(
        all: &'a [Self],
        language: &str,
        part: fn(&Self) -> &String,
    ) -> Option<&'a str> {
        nearest(language, all.iter().map(|it| (it.language.as_str(), part(it).as_str())))
    }

    pub(super) fn fault(all: &[Self]) -> Option<&'static str> {
        all.iter()
            .any(|it| it.language.trim().is_empty())
            .then_some("a translation names no language")
    }
}

/// Holds the translations of a sequence's text blocks and speakers' names. The clip's time does not matter.
///
/// `director import` writes it. Lines and options hold their own.
///
/// ```
/// # use bevy_director::{dialogue::{TranslatedText, Translation, Translations}, prelude::*};
/// let mut title = TranslatedText::default();
/// title.text = "Chapter One".into();
/// title.translations.push(Translation::new("fr", "Chapitre un"));
///
/// let mut translations = Translations::default();
/// translations.texts.push(title);
/// let track = Track::of().clip(0.0, 1.0, translations).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Translations {
    /// Default: none.
    pub texts: Vec<TranslatedText>,
}

/// One text in other languages.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TranslatedText {
    /// Exactly as the file has it.
    pub text: String,
    /// Default: none.
    pub translations: Vec<Translation>,
}

impl TrackKind for Translations {
    const NAME: &'static str = "Translations";

    fn fault(&self) -> Option<String> {
        self.texts.iter().find_map(|text| Translation::fault(&text.translations)).map(Into::into)
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        for TranslatedText { text, translations } in &self.texts {
            translations.iter().for_each(|it| _ = plan.translate(text, &it.language, &it.text));
        }
    }
}

/// A text's wording in one other language, for the file that asks for it.
pub(crate) struct Translated {
    text: String,
    language: String,
    wording: String,
}

impl ClipPlan {
    /// Gives a text block or a speaker's name of this file its wording in another language.
    pub fn translate(&mut self, text: &str, language: &str, translation: &str) -> &mut Self {
        self.add_effect(Translated {
            text: text.into(),
            language: language.into(),
            wording: translation.into(),
        })
    }
}

impl Effect for Translated {
    /// By part and by text, each language with its wording.
    type Index = Vec<Arc<HashMap<String, Vec<(String, String)>>>>;

    fn index(parts: &[Part], _: &[PlacedClip]) -> Self::Index {
        let mut by_file = HashMap::new();
        let table = |part: &Part| {
            let mut table = HashMap::<_, Vec<_>>::new();
            for it in part.file.clips.iter().flat_map(|clip| clip.data.plan.effects::<Self>()) {
                table
                    .entry_ref(&it.text)
                    .or_default()
                    .push((it.language.clone(), it.wording.clone()));
            }
            Arc::new(table)
        };
        parts
            .iter()
            .map(|part| {
                by_file.entry(Arc::as_ptr(&part.file)).or_insert_with(|| table(part)).clone()
            })
            .collect()
    }
}

impl Translated {
    /// A text block or a speaker's name of the part at `part` in `language`, or else as it was written.
    pub fn wording<'a>(
        timeline: &'a Timeline,
        part: usize,
        text: &'a str,
        language: &str,
    ) -> &'a str {
        let versions = timeline.clips.effect::<Self>().and_then(|all| all[part].get(text));
        let versions =
            versions.into_iter().flatten().map(|(tag, wording)| (tag.as_str(), wording.as_str()));
        nearest(language, versions).unwrap_or(text)
    }
}

/// An id that depends only on `words`, and that no spreadsheet takes for a number or a date.
pub(crate) fn derived_id(prefix: &str, words: &[&str]) -> String {
    derived_id_of_bytes(prefix, words.iter().flat_map(|word| word.bytes().chain([0])))
}

/// As [`derived_id`], for what is no text.
pub(crate) fn derived_id_of_bytes(prefix: &str, bytes: impl Iterator<Item = u8>) -> String {
    let hash = crate::base::dice::stable_hash(bytes);
    let letter = |place: u32| {
        char::from(b"bcdfghjklmnpqrstvwxz"[((hash >> 8) / 20_u64.pow(place) % 20) as usize])
    };
    format!("{prefix}-{}", (0..8).map(letter).collect::<String>())
}
