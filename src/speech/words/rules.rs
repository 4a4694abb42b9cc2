//! Spelling rules, and the small language that they are written in.
//!
//! A rule is `letters=sounds` or `before[letters]after=sounds`, and the first that fits is used.
//! Around the letters, these stand for more than themselves:
//!
//! | | |
//! |---|---|
//! | `#` | The edge of the word |
//! | `V`, `C` | A vowel letter, and any other letter |
//! | `E` | An e, an i or a y |
//! | `*` | Any letters with a vowel among them |
//! | `_` | An English ending that makes the vowel before it long, as in "make" and "making" |
//!
//! The sounds are those of [`Phone`]. A `'` stresses the next vowel, and a `<` the one before.

use std::collections::HashMap;

use crate::speech::phone::{Phone, Sound};

const LENGTHENING_ENDINGS: [&str; 14] = [
    "e", "es", "e's", "ed", "er", "ers", "est", "ely", "ing", "ings", "eful", "eless", "ement",
    "eness",
];

struct Rule {
    /// Nearest first.
    before: Vec<char>,
    letters: Vec<char>,
    after: Vec<char>,
    sounds: &'static str,
}

/// By their first letters.
pub(super) struct Rules(HashMap<char, Vec<Rule>>);

fn is_vowel(letter: &char) -> bool {
    "aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýœąęěůőűıаеёиоуыэюяієїαεηιουωάέήίόύώ".contains(*letter)
}

/// Whether `letters`, which lead away from those of a rule, begin as `pattern` says.
fn fits<'a>(pattern: &[char], mut letters: impl Iterator<Item = &'a char> + Clone) -> bool {
    pattern.iter().all(|symbol| match symbol {
        '#' => letters.next().is_none(),
        'V' => letters.next().is_some_and(is_vowel),
        'C' => letters.next().is_some_and(|it| !is_vowel(it)),
        'E' => letters.next().is_some_and(|it| "eiyéèêëíìî".contains(*it)),
        '*' => letters.any(is_vowel),
        '_' => LENGTHENING_ENDINGS.iter().any(|it| it.chars().eq(letters.clone().copied())),
        letter => letters.next() == Some(letter),
    })
}

impl Rules {
    /// The rules in `tables`, which are parted by white space.
    pub fn new(tables: &[&'static str]) -> Self {
        let mut rules = HashMap::<_, Vec<_>>::new();
        for rule in tables.iter().flat_map(|table| table.split_whitespace()) {
            let (pattern, sounds) = rule.split_once('=').unwrap_or((rule, ""));
            let (before, rest) = pattern.split_once('[').unwrap_or(("", pattern));
            let (letters, after) = rest.split_once(']').unwrap_or((rest, ""));
            let [letters, after] = [letters, after].map(|it| it.chars().collect::<Vec<_>>());
            let before = before.chars().rev().collect();
            if let Some(&first) = letters.first() {
                rules.entry(first).or_default().push(Rule { before, letters, after, sounds });
            }
        }
        Self(rules)
    }

    pub fn knows(&self, letter: char) -> bool {
        self.0.contains_key(&letter)
    }

    /// What `letter` stands for when nothing around it matters.
    pub fn alone(&self, letter: char) -> &'static str {
        self.0.get(&letter).and_then(|rules| rules.last()).map_or("", |rule| rule.sounds)
    }

    /// A letter that no rule fits is silent.
    pub fn read(&self, word: &str) -> Vec<Sound> {
        let (word, mut symbols, mut place) = (word.chars().collect::<Vec<_>>(), String::new(), 0);
        while let (before, rest @ [first, ..]) = word.split_at(place) {
            let rule = self.0.get(first).into_iter().flatten().find(|rule| {
                rest.starts_with(&rule.letters)
                    && fits(&rule.before, before.iter().rev())
                    && fits(&rule.after, rest[rule.letters.len()..].iter())
            });
            symbols += rule.map_or("", |rule| rule.sounds);
            place += rule.map_or(1, |rule| rule.letters.len());
        }
        sounds(&symbols)
    }
}

/// The sounds that `symbols` stand for. A doubled consonant is said once, and only the last stress counts.
pub(super) fn sounds(symbols: &str) -> Vec<Sound> {
    let (mut sounds, mut stressed) = (Vec::<Sound>::new(), None);
    for symbol in symbols.chars() {
        match (symbol, Phone::written(symbol)) {
            ('\'', _) => stressed = Some(sounds.len()),
            ('<', _) => stressed = sounds.iter().rposition(|it| it.phone.is_vowel()),
            (_, Some(phone))
                if phone.is_vowel() || sounds.last().is_none_or(|it| it.phone != phone) =>
            {
                sounds.push(Sound { phone, is_stressed: false });
            }
            _ => {}
        }
    }
    let vowel = stressed.and_then(|from| sounds[from..].iter_mut().find(|it| it.phone.is_vowel()));
    vowel.into_iter().for_each(|it| it.is_stressed = true);
    sounds
}

/// Which syllable a language stresses, where the spelling does not say.
#[derive(Clone, Copy)]
pub(super) enum Accent {
    First,
    LastButOne,
    Last,
}

impl Accent {
    /// Stresses a vowel, unless one is. A schwa is passed over if there is another.
    pub fn place(self, sounds: &mut [Sound]) {
        if sounds.iter().any(|it| it.is_stressed) {
            return;
        }
        let mut vowels: Vec<_> = sounds.iter_mut().filter(|it| it.phone.is_vowel()).collect();
        if vowels.iter().any(|it| it.phone != Phone::Schwa) {
            vowels.retain(|it| it.phone != Phone::Schwa);
        }
        let nth = match self {
            Self::First => 0,
            Self::LastButOne => vowels.len().saturating_sub(2),
            Self::Last => vowels.len().saturating_sub(1),
        };
        vowels.get_mut(nth).into_iter().for_each(|it| it.is_stressed = true);
    }
}
