//! Plain English as words, and the set's names among them.

use std::{collections::HashMap, ops::Range};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::set::{EntityId, Naming, Set};

/// Words in a name.
const LONGEST_NAME: usize = 6;

/// The words of `text` in lower case, with each comma as a word. `CastleGate` and `castle_gate` are two each.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut all, mut word, mut last) = (Vec::new(), String::new(), ' ');
    let text = text.replace('’', "'");
    let mut letters = text.nfc().chain([' ']).peekable();
    while let Some(letter) = letters.next() {
        let is_decimal = letter == '.'
            && last.is_ascii_digit()
            && letters.peek().is_some_and(char::is_ascii_digit);
        let is_part = letter.is_alphanumeric() || is_decimal || is_combining_mark(letter);
        let is_new_word = last.is_lowercase() && letter.is_uppercase() && word != "mc";
        if !is_part || is_new_word {
            all.extend(Some(std::mem::take(&mut word)).filter(|word| !word.is_empty()));
        }
        match letter {
            _ if is_part => word.extend(letter.to_lowercase()),
            ',' | ';' => all.push(",".into()),
            _ => {}
        }
        last = letter;
    }
    all
}

/// The sentences of `text`. A title such as "Dr." ends none.
pub(super) fn sentences(text: &str) -> Vec<&str> {
    const TITLES: [&str; 7] = ["mr.", "mrs.", "ms.", "dr.", "st.", "sgt.", "capt."];
    let (mut all, mut start) = (Vec::new(), 0);
    // Chinese and Japanese have no space after these.
    const WIDE_STOPS: [char; 3] = ['。', '！', '？'];
    const CLOSERS: [char; 6] = ['"', '”', ')', '」', '』', '）'];
    let (mut word, mut last) = (0, ' ');
    for (at, letter) in text.char_indices().chain([(text.len(), ' ')]) {
        let is_title = || TITLES.iter().any(|title| text[word..at].eq_ignore_ascii_case(title));
        let has_ended = match letter {
            _ if CLOSERS.contains(&letter) => continue,
            _ if WIDE_STOPS.contains(&last) => !WIDE_STOPS.contains(&letter),
            _ => letter.is_whitespace() && ['.', '!', '?', '…'].contains(&last) && !is_title(),
        };
        if has_ended || at == text.len() {
            all.extend(Some(text[start..at].trim()).filter(|it| !it.is_empty()));
            start = at;
        }
        (word, last) = (if letter.is_whitespace() { at + letter.len_utf8() } else { word }, letter);
    }
    all
}

/// Whether `word` is `verb`, with or without its -s or -ing.
pub(super) fn is_form_of(word: &str, verb: &str) -> bool {
    let ends = |stem: Option<&str>, endings: &[&str]| {
        stem.and_then(|stem| word.strip_prefix(stem)).is_some_and(|rest| endings.contains(&rest))
    };
    let is_doubled = word.strip_prefix(verb).and_then(|rest| rest.strip_suffix("ing"));
    ends(Some(verb), &["", "s", "es", "ing"])
        || ends(verb.strip_suffix('e'), &["ing"])
        || ends(verb.strip_suffix("ie"), &["ying"])
        || ends(verb.strip_suffix('y'), &["ies"])
        || is_doubled.is_some_and(|letter| letter.len() == 1 && verb.ends_with(letter))
}

/// Where `phrase` first stands among `words`. Its first word may be in any form.
pub(super) fn find_phrase(words: &[String], phrase: &str) -> Option<Range<usize>> {
    let parts: Vec<_> = phrase.split(' ').collect();
    let is_it = |here: &[String]| is_form_of(&here[0], parts[0]) && here[1..] == parts[1..];
    words.windows(parts.len()).position(is_it).map(|start| start..start + parts.len())
}

/// An entity that some words stand for.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub id: EntityId,
    pub words: Range<usize>,
    /// Whether it took a guess: they are only part of its name, or the name of several.
    pub is_guess: bool,
}

struct Meaning {
    id: EntityId,
    /// 0 for a name, 1 for what captions call it and for a bone's, 2 for a part of a name.
    rank: u8,
    is_shared: bool,
}

/// The set's entities by what a writer calls them.
pub(super) struct Names(HashMap<String, Meaning>);

impl Names {
    pub fn of(set: &Set) -> Self {
        let mut meanings = HashMap::<String, Meaning>::new();
        let mut add = |words: &[String], id: EntityId, rank: u8| {
            let meaning = Meaning { id, rank, is_shared: false };
            match meanings.get_mut(&words.concat()) {
                Some(known) if rank < known.rank => *known = meaning,
                // A glTF object and its mesh often have one name.
                Some(known) => {
                    known.is_shared |= rank == known.rank && !set.entities.is_within(id, known.id)
                }
                None => _ = meanings.insert(words.concat(), meaning),
            }
        };
        for (id, entity) in
            set.entities.all.iter().enumerate().filter(|(_, it)| it.naming != Naming::Primitive)
        {
            let own = words(&entity.name);
            let others = entity.display_name.iter().chain(&entity.other_names);
            others.for_each(|name| add(&words(name), id, 1));
            let is_number = |word: &&String| word.starts_with(|it: char| it.is_ascii_digit());
            let plain = &own[..own.len() - own.iter().rev().take_while(is_number).count()];
            let above = std::iter::successors(entity.parent, |&it| set.entity(it).parent);
            let is_in_figure = above.take(16).any(|it| set.entity(it).is_somebody());
            // "The chest" is a level's before it is a bone.
            add(&own, id, u8::from(is_in_figure));
            if !plain.is_empty() && (!is_in_figure || entity.is_somebody()) {
                add(plain, id, 2);
                add(&plain[plain.len() - 1..], id, 2);
            }
        }
        meanings.remove("");
        Self(meanings)
    }

    /// The longest name that begins at `words[start]`.
    pub fn at(&self, words: &[String], start: usize) -> Option<Mention> {
        let ends = start + 1..=words.len().min(start + LONGEST_NAME);
        ends.rev().find_map(|end| {
            let meaning = self.0.get(&words[start..end].concat())?;
            Some(Mention {
                id: meaning.id,
                words: start..end,
                is_guess: meaning.rank == 2 || meaning.is_shared,
            })
        })
    }

    /// The entity that is called all of `text`.
    pub fn called(&self, text: &str) -> Option<Mention> {
        let all = words(text);
        let whole = |start| self.at(&all, start).filter(|mention| mention.words.end == all.len());
        whole(0).or_else(|| whole(1).filter(|_| all[0] == "the"))
    }

    /// Each name among `words`, in order. A guess is made only at a noun: after an article or a preposition.
    pub fn among(&self, words: &[String]) -> Vec<Mention> {
        const BEFORE_NOUNS: [&str; 10] =
            ["the", "a", "an", "my", "our", "to", "at", "on", "of", "and"];
        let (mut found, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let follows_article = words[start.saturating_sub(2)..start]
                .iter()
                .any(|it| BEFORE_NOUNS.contains(&it.as_str()));
            let mention = self
                .at(words, start)
                .filter(|it| !it.is_guess || follows_article || it.words.len() == words.len());
            let mention = mention.filter(|it| {
                it.words.len() > 1
                    || !BEFORE_NOUNS.contains(&words[start].as_str())
                    || start + 1 == words.len()
            });
            start = mention.as_ref().map_or(start + 1, |it| it.words.end);
            found.extend(mention);
        }
        found
    }
}
