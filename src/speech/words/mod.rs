//! From a line's text to its words and their sounds.

mod english;
mod languages;
mod numbers;
mod rules;
mod scripts;
pub(super) mod tokens;

use std::ops::Range;

use languages::Spelling;
use tokens::Token;

use super::phone::{Sound, Timed};

/// The words of a line, as they are written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Text<'a> {
    pub text: &'a str,
    /// A tag such as `"pt-BR"`. If it is empty, the language is guessed from the text.
    pub language: &'a str,
}

/// The punctuation after a word. Of several marks, the one that is latest here counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ending {
    #[default]
    None,
    Comma,
    Stop,
    Exclamation,
    Question,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Word {
    pub sounds: Vec<Sound>,
    pub ending: Ending,
    /// From 0 for "the" to 1 for a word that is written to stand out.
    pub importance: f32,
    /// Whether there were no rules for it, so that its sounds only give a rhythm.
    pub is_made_up: bool,
}

impl Word {
    /// Of the words that are not little, a longer one is rarer, and so says more.
    fn new(sounds: Vec<Sound>, is_little: bool) -> Self {
        let importance = if is_little { 0.0 } else { (0.3 + 0.06 * sounds.len() as f32).min(0.8) };
        Self { sounds, importance, ..Self::default() }
    }

    /// The seconds of each sound. Speakers slow down before a pause, and hurry over little words.
    pub fn usual_lengths(&self) -> impl Iterator<Item = f32> {
        let last_vowel = self.sounds.iter().rposition(|it| it.phone.is_vowel()).unwrap_or(0);
        self.sounds.iter().enumerate().map(move |(nth, sound)| match self.ending {
            Ending::None if self.importance == 0.0 => 0.85 * sound.usual_secs(),
            ending if ending != Ending::None && nth >= last_vowel => 1.5 * sound.usual_secs(),
            _ => sound.usual_secs(),
        })
    }

    /// Its `nth` sound, said during `secs`.
    pub fn timed(&self, nth: usize, secs: Range<f32>, effort: f32) -> Timed {
        let (Range { start, end }, asks) = (secs, self.ending == Ending::Question);
        Timed { sound: self.sounds[nth], start, end, effort, importance: self.importance, asks }
    }
}

impl Text<'_> {
    /// Each has at least one sound.
    pub(super) fn words(self) -> Vec<Word> {
        let tokens = tokens::split(self.text);
        let spelling = Spelling::of(self.language, &tokens);
        let is_all_capitals = !self.text.chars().any(char::is_lowercase);
        let mut words: Vec<Word> = Vec::new();
        for Token { letters, ending, is_capitals } in tokens {
            let first = words.len();
            spelling.read(&letters, &mut words);
            for word in words[first..].iter_mut().filter(|_| is_capitals && !is_all_capitals) {
                word.importance = 1.0;
            }
            if let Some(last) = words.last_mut() {
                last.ending = last.ending.max(ending);
            }
        }
        if let Some(last) = words.last_mut() {
            last.ending = last.ending.max(Ending::Stop);
        }
        // Even a little word is stressed when a sentence ends on it, or it is written to be.
        for word in words.iter_mut().filter(|it| it.ending >= Ending::Stop || it.importance == 1.0)
        {
            if !word.sounds.iter().any(|it| it.is_stressed) {
                let vowel = word.sounds.iter_mut().find(|it| it.phone.is_vowel());
                vowel.into_iter().for_each(|it| it.is_stressed = true);
            }
        }
        words
    }
}

#[cfg(test)]
mod tests;
