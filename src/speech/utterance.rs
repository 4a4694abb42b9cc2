//! One saying of one line.

use super::{MouthShape, accents, gestures::Gestures, phone::Timed};

/// A silence of this many seconds ends a phrase.
const PAUSE: f32 = 0.15;

/// One saying of one line. Its times are seconds from the line's start.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Utterance {
    /// In order.
    pub phrases: Vec<Phrase>,
    /// In order.
    pub stresses: Vec<Stress>,
    gestures: Gestures,
}

/// A run of words between two pauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Phrase {
    pub start: f32,
    pub end: f32,
    pub is_question: bool,
}

/// The middle of the stressed vowel of a word that stands out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stress {
    pub secs: f32,
    /// From 0 to 1.
    pub strength: f32,
}

impl Utterance {
    /// `sounds` are in order. The mouth is at rest again by `secs`, and its movements are scaled by `vigour`.
    pub(super) fn new(sounds: &[Timed], secs: f32, vigour: f32) -> Self {
        let mut utterance =
            Self { gestures: Gestures::new(sounds, secs, vigour), ..Self::default() };
        for run in sounds.chunk_by(|a, b| b.start - a.end < PAUSE) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let phrase = Phrase { start: first.start, end: last.end, is_question: last.asks };
            utterance.phrases.push(phrase);
            accents::add(run, &mut utterance.stresses);
        }
        utterance
    }

    /// The mouth after `secs`.
    pub fn mouth(&self, secs: f32) -> MouthShape {
        self.gestures.at(secs)
    }
}
