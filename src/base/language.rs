//! The language that the player has chosen.

use bevy::prelude::*;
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
    let related = || {
        // A system's locale may end in its encoding, as "fr_FR.UTF-8" does.
        let asked = parsed(language.split(['.', '@']).next()?)?;
        let kin = versions.clone().filter_map(|(tag, text)| {
            Some((
                distance(&parsed(tag).filter(|it| it.language == asked.language)?, &asked)?,
                text,
            ))
        });
        Some(kin.min_by_key(|it| it.0)?.1)
    };
    let tagged = |wanted| Some(versions.clone().find(|(tag, _)| is_same_tag(tag, wanted))?.1);
    // A game's own tags need not be ones that parse.
    tagged(language).or_else(related).or_else(|| tagged(primary(language)))
}

fn parsed(tag: &str) -> Option<LanguageIdentifier> {
    tag.trim().parse().ok()
}

/// How far `offered` is from another tag of its language, or `None` if it is written in another script.
///
/// Captions ask in every frame, and the crates that negotiate languages allocate.
fn distance(offered: &LanguageIdentifier, asked: &LanguageIdentifier) -> Option<[bool; 3]> {
    let likeliest = |script, region| {
        let mut whole = LanguageIdentifier::from_parts(asked.language, script, region, &[]);
        whole.maximize();
        whole
    };
    let wanted = likeliest(asked.script, asked.region);
    let usual = likeliest(wanted.script, None);
    let is_plain = offered.script.or(wanted.script) == wanted.script && offered.region.is_none();
    (is_plain || likeliest(offered.script, offered.region).script == wanted.script).then_some([
        asked.region.is_none() || offered.region != asked.region,
        !is_plain,
        offered.region != usual.region,
    ])
}
