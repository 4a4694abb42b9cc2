//! Cuts a text into words and numbers, and leaves out what is not said.

use super::{Ending, scripts};

/// More characters than anyone says in an hour. The rest are not read.
const LONGEST_TEXT: usize = 100_000;
/// No word has more letters. A longer run is cut.
const LONGEST_WORD: usize = 40;
/// A script that has no spaces is cut into words of this many characters.
const UNSPACED_WORD: usize = 3;
/// The most characters between two brackets that are taken for a direction.
const LONGEST_ASIDE: usize = 200;
/// A full stop after one of these ends no sentence.
const TITLES: [&str; 5] = ["mr", "mrs", "ms", "dr", "st"];

pub(super) struct Token {
    /// In lower case. A number has its digits, with its points and commas.
    pub letters: String,
    pub ending: Ending,
    pub is_capitals: bool,
}

fn ending(mark: char) -> Ending {
    match mark {
        '?' | '？' | '؟' | '\u{37e}' => Ending::Question,
        '!' | '！' => Ending::Exclamation,
        '.' | '…' | '。' | '।' | '۔' => Ending::Stop,
        ',' | ';' | ':' | '—' | '–' | '(' | ')' | '，' | '、' | '；' | '：' | '،' => {
            Ending::Comma
        }
        _ => Ending::None,
    }
}

/// The length of the markup or direction that `rest` begins with. Round brackets within a sentence are speech.
fn aside(rest: &[char], is_between_sentences: bool) -> Option<usize> {
    let close = match rest {
        ['[', ..] => ']',
        ['{', ..] => '}',
        ['<', next, ..] if next.is_alphabetic() || *next == '/' => '>',
        ['(', ..] if is_between_sentences => ')',
        ['（', ..] if is_between_sentences => '）',
        _ => return None,
    };
    rest.iter().take(LONGEST_ASIDE).position(|&it| it == close).map(|place| place + 1)
}

/// The length of the word or number that `rest` begins with, or 0.
fn word_length(rest: &[char]) -> usize {
    let at = |nth: usize| rest.get(nth).copied().unwrap_or(' ');
    let is_unspaced = scripts::is_unspaced(at(0));
    let belongs = |&nth: &usize| match at(nth) {
        '.' | ',' if at(0).is_ascii_digit() => at(nth + 1).is_ascii_digit(),
        it if at(0).is_ascii_digit() => it.is_ascii_alphanumeric(),
        '\'' | '’' => nth > 0 && at(nth + 1).is_alphabetic(),
        '\u{300}'..='\u{36f}' => nth > 0,
        it => {
            it.is_alphanumeric() && !it.is_ascii_digit() && scripts::is_unspaced(it) == is_unspaced
        }
    };
    (0..if is_unspaced { UNSPACED_WORD } else { LONGEST_WORD }).take_while(belongs).count()
}

/// `text` with a space in the place of each piece of markup and each direction.
pub(crate) fn without_asides(text: &str) -> String {
    let characters: Vec<_> = text.chars().take(LONGEST_TEXT).collect();
    let (mut said, mut rest, mut is_between_sentences) = (String::new(), &characters[..], true);
    while let [first, ..] = rest {
        let length = aside(rest, is_between_sentences);
        said.push(if length.is_some() { ' ' } else { *first });
        is_between_sentences =
            ending(*first) >= Ending::Stop || is_between_sentences && !first.is_alphanumeric();
        rest = &rest[length.unwrap_or(1)..];
    }
    said
}

pub(super) fn split(text: &str) -> Vec<Token> {
    let characters: Vec<_> = without_asides(text).chars().collect();
    let (mut tokens, mut rest) = (Vec::<Token>::new(), &characters[..]);
    while let [first, after @ ..] = rest {
        let length = if matches!(first, '&' | '%') { 1 } else { word_length(rest) };
        let word = &rest[..length];
        if length > 0 {
            let letters = word.iter().map(|&it| if it == '’' { '\'' } else { it });
            tokens.push(Token {
                letters: letters.flat_map(char::to_lowercase).collect(),
                ending: Ending::None,
                is_capitals: length > 1 && word.iter().all(|it| it.is_uppercase()),
            });
        } else if let Some(last) = tokens.last_mut() {
            let mark = match first {
                '.' if TITLES.contains(&&*last.letters) => Ending::None,
                '-' if matches!(after, [] | ['-' | ' ', ..]) => Ending::Comma,
                _ => ending(*first),
            };
            last.ending = last.ending.max(mark);
        }
        rest = &rest[length.max(1)..];
    }
    tokens
}
