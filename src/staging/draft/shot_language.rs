//! The words that film-makers have for shots.

use super::{
    script::Direction,
    words::{Mention, Names, find_phrase, words},
};
use crate::staging::recipes::Recipe;

/// Of two that begin at one word, the first here wins.
const PHRASES: [(Recipe, &[&str]); 11] = [
    (Recipe::OverTheShoulder, &["over the shoulder", "ots", "over shoulder"]),
    (Recipe::TwoShot, &["two shot", "2 shot", "twoshot"]),
    (
        Recipe::CloseUp,
        &[
            "extreme close",
            "close up",
            "closeup",
            "close on",
            "close shot",
            "closer on",
            "cu",
            "ecu",
            "tight on",
            "insert",
            "detail",
        ],
    ),
    (Recipe::Medium, &["medium", "mid shot", "angle on", "ms", "mcu", "back to"]),
    (
        Recipe::Establishing,
        &[
            "establishing",
            "establish",
            "extreme wide",
            "open on",
            "start on",
            "begin on",
            "start with",
            "open with",
        ],
    ),
    (Recipe::Wide, &["wide", "wider", "long shot", "full shot", "master shot", "ws"]),
    (
        Recipe::DollyIn,
        &[
            "push in",
            "dolly in",
            "zoom in",
            "move in",
            "close in",
            "dolly",
            "push",
            "zoom",
            "approach",
            "end on",
            "end with",
            "end at",
            "finish on",
            "finish with",
        ],
    ),
    (Recipe::CraneDown, &["crane", "descend", "come down", "drop down", "swoop", "land"]),
    (
        Recipe::Orbit,
        &[
            "orbit",
            "circle",
            "go round",
            "go around",
            "fly around",
            "fly round",
            "sweep around",
            "spin around",
        ],
    ),
    (Recipe::Follow, &["follow", "tracking", "track"]),
    (Recipe::FlyIn, &["fly", "flyover", "aerial", "from above", "bird s eye", "overhead", "soar"]),
];

/// The first kind of shot that `words` name, and where.
pub(super) fn recipe_among(words: &[String]) -> Option<(Recipe, std::ops::Range<usize>)> {
    let phrases =
        PHRASES.iter().flat_map(|(recipe, all)| all.iter().map(|phrase| (*recipe, *phrase)));
    let found = phrases.filter_map(|(recipe, phrase)| Some((recipe, find_phrase(words, phrase)?)));
    let shoulder = words
        .iter()
        .position(|it| it == "over")
        .filter(|_| words.iter().any(|it| it == "shoulder"));
    shoulder
        .map(|over| (Recipe::OverTheShoulder, over..over + 1))
        .into_iter()
        .chain(found)
        .min_by_key(|(_, at)| at.start)
}

/// Whether a screenplay's line is meant for the camera: it begins, in capitals, with a kind of shot.
pub(super) fn is_direction(text: &str, names: &Names) -> bool {
    /// Words that are nothing but shots. Any other could begin a name or a place, as in "LANDING BAY".
    const PLAIN: [&str; 12] = [
        "ots",
        "twoshot",
        "closeup",
        "cu",
        "ecu",
        "mcu",
        "insert",
        "establishing",
        "wide",
        "wider",
        "ws",
        "flyover",
    ];
    const SEQUELS: [&str; 16] = [
        "in", "on", "of", "to", "at", "shot", "down", "up", "out", "close", "over", "the",
        "around", "round", "with", "view",
    ];
    let start: String = text.chars().take(80).collect();
    let first = start.split(|it: char| !it.is_alphabetic()).find(|it| !it.is_empty());
    let all = words(&start);
    let Some((_, shot)) = recipe_among(&all).filter(|(_, at)| at.start == 0) else { return false };
    let is_set_apart = || {
        start.split_whitespace().nth(1).is_some_and(|it| it.starts_with(['-', '–', '—']))
            || start.split_whitespace().next().is_some_and(|it| it.ends_with(':'))
    };
    let goes_on = |next: &String| {
        SEQUELS.contains(&next.as_str()) || names.at(&all, 1).is_some() || is_set_apart()
    };
    first.is_some_and(|it| it.chars().all(char::is_uppercase))
        && names.at(&all, 0).is_none_or(|name| name.is_guess)
        && (shot.len() > 1
            || PLAIN.contains(&all[0].as_str())
            || all[0] == "over"
            || all.get(1).is_some_and(goes_on))
}

/// Whether `text` is one word in capitals for a shot, such as "ORBIT". With lines below it, it is a character.
pub(super) fn is_bare_direction(text: &str, names: &Names) -> bool {
    let all = words(text);
    let is_name = names.called(text).is_some_and(|name| !name.is_guess);
    all.len() == 1 && !is_name && !text.contains(char::is_lowercase) && recipe_among(&all).is_some()
}

/// The shot that `words` ask for, with the names that it takes from them.
pub(super) fn direction(words: &[String], names: &Names) -> (Option<Direction>, Vec<Mention>) {
    let mut mentions = names.among(words);
    // A name wins over a word for a shot, as in "the stone circle", unless it comes first.
    let is_named =
        |index: usize| mentions.iter().any(|it| it.words.contains(&index) && it.words.start > 0);
    let masked = words
        .iter()
        .enumerate()
        .map(|(index, word)| if is_named(index) { String::new() } else { word.clone() });
    let Some((recipe, at)) = recipe_among(&masked.collect::<Vec<_>>()) else {
        return (None, mentions);
    };
    mentions.retain(|mention| !at.contains(&mention.words.start));
    let mut ids = mentions.iter().map(|mention| mention.id);
    let (first, second) = (ids.next(), ids.next());
    let is_shoulders = |mention: &Mention| {
        words.get(mention.words.end).is_some_and(|next| next == "s" || next == "shoulder")
    };
    let has_two = recipe.takes_two() || matches!(recipe, Recipe::Wide | Recipe::Establishing);
    let (subject, other) =
        match recipe == Recipe::OverTheShoulder && mentions.first().is_some_and(is_shoulders) {
            true => (second, first),
            false => (first, second.filter(|_| has_two)),
        };
    let other = other.filter(|other| Some(*other) != subject);
    (Some(Direction { recipe, subject, other }), mentions)
}

/// The words after "on", "of" or "to", where a direction names its subject.
pub(super) fn wanted_subject(words: &[String]) -> Option<&[String]> {
    const VAGUE: [&str; 12] = [
        "it", "them", "both", "all", "scene", "everyone", "him", "her", "the", "two", "of", "shot",
    ];
    let start =
        words.iter().position(|it| ["on", "of", "to", "the", "insert"].contains(&it.as_str()))? + 1;
    let is_noun = |word: &String| !VAGUE.contains(&word.as_str()) && word != "shoulder";
    Some(&words[start..]).filter(|rest| rest.iter().any(is_noun))
}
