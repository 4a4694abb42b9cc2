//! The language that the player has chosen.

use bevy::prelude::*;
use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use unic_langid::LanguageIdentifier;

/// The language of lines, choices, texts and voices, as a tag such as `"fr"` or `"pt-BR"`.
///
/// It may change in the middle of a take. A tag that the file lacks gets the nearest of the same language, as `"fr"` for
/// `"fr-CA"` and `"zh-Hans"` for `"zh-CN"`, and then what the file was written in. Default: empty, which is that too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::Language;
/// App::new().insert_resource(Language::new("fr"));
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
pub struct Language(pub String);

impl Language {
    /// The language with this tag.
    pub fn new(tag: impl Into<String>) -> Self {
        Self(tag.into())
    }

    pub(crate) fn of(world: &World) -> &str {
        world.get_resource::<Self>().map_or("", |language| &language.0)
    }
}

/// Whether two tags are one, however they are spelled.
pub(crate) fn is_same_tag(a: &str, b: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    a.trim().bytes().map(plain).eq(b.trim().bytes().map(plain))
}

/// The "pt" of "pt-BR".
pub(crate) fn primary(tag: &str) -> &str {
    tag.split(['-', '_', '.', '@']).next().unwrap_or(tag)
}

/// Of `versions`, each a tag and a text, the one that is nearest to `language` and is not empty.
pub(crate) fn nearest<'a>(
    language: &str,
    versions: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> Option<&'a str> {
    let versions = versions.filter(|(_, text)| !text.is_empty() && !language.is_empty());
    let parsed = |tag: &str| tag.trim().parse::<LanguageIdentifier>().ok();
    let related = || {
        let mut kin =
            versions.clone().filter(|(tag, _)| is_same_tag(primary(tag), primary(language)));
        let (first, text) = kin.next()?;
        // The usual cases, in which there is nothing to choose between, must not allocate either.
        if kin.next().is_none() && primary(first) == first {
            return Some(text);
        }
        // A system's locale may end in its encoding, as "fr_FR.UTF-8" does.
        let wanted = parsed(language.split(['.', '@']).next()?)?;
        let all = versions.clone().filter_map(|(tag, text)| Some((parsed(tag)?, text)));
        let (tags, texts): (Vec<_>, Vec<_>) =
            all.filter(|it| it.0.language == wanted.language).unzip();
        let best =
            *negotiate_languages(&[wanted], &tags, None, NegotiationStrategy::Matching).first()?;
        Some(texts[tags.iter().position(|tag| tag == best)?])
    };
    // Most frames ask for a tag that is there, and must not allocate.
    versions.clone().find(|(tag, _)| is_same_tag(tag, language)).map(|it| it.1).or_else(related)
}
