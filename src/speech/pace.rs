//! The timing of words that have no recording to follow.

use super::{
    Utterance,
    words::{Ending, Text, Word},
};

/// Seconds before the first sound and after the last, in which the mouth leaves its rest and returns.
const MARGIN: f32 = 0.1;
/// The least share of its usual length that a sound is given. A faster mouth would only flutter.
const FASTEST: f32 = 0.65;

/// The time that words are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fit {
    /// At most these seconds. They may be over sooner.
    Within(f32),
    /// Those of a recording of which nothing else is known.
    Filling(f32),
}

fn pause_after(word: &Word) -> f32 {
    match word.ending {
        Ending::None => 0.0,
        Ending::Comma => 0.25,
        Ending::Stop | Ending::Exclamation | Ending::Question => 0.45,
    }
}

/// With no voice to go by, a phrase's last word and an exclamation get the weight.
fn effort(word: &Word) -> f32 {
    match word.ending {
        Ending::None => 0.45,
        Ending::Comma | Ending::Stop => 0.6,
        Ending::Question => 0.7,
        Ending::Exclamation => 0.95,
    }
}

impl Utterance {
    /// `text` at a natural pace, as far as that fits. Words that would not fit even in a hurry are left out.
    pub fn of_words(text: Text, fit: Fit) -> Self {
        let words = text.words();
        let pauses: f32 = words.iter().rev().skip(1).map(pause_after).sum();
        let usual = pauses + words.iter().flat_map(Word::usual_lengths).sum::<f32>();
        let (secs, slowest) = match fit {
            Fit::Within(secs) => (secs, 1.1),
            Fit::Filling(secs) => (secs, 1.7),
        };
        let scale = ((secs - 2.0 * MARGIN) / usual).max(FASTEST).min(slowest);
        let (mut sounds, mut now) = (Vec::new(), MARGIN);
        for word in &words {
            for (nth, length) in word.usual_lengths().enumerate() {
                let start = now;
                now += length * scale;
                sounds.push(word.timed(nth, start..now, effort(word)));
            }
            now += pause_after(word) * scale;
        }
        sounds.retain(|it| it.end <= secs - MARGIN / 2.0);
        // Hurried speech is also smaller.
        Self::new(&sounds, secs, scale.min(1.0).sqrt())
    }
}
