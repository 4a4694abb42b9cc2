//! One saying of one line.

use super::{MouthShape, Viseme};

/// One saying of one line. Its times are seconds from the line's start.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Utterance {
    /// In order.
    pub phrases: Vec<Phrase>,
    /// In order.
    pub stresses: Vec<Stress>,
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
    /// `text` with no recording, said within `secs`.
    pub fn of_words(text: &str, secs: f32) -> Self {
        let end = secs.min(text.len() as f32 / 14.0);
        let stress = |nth| Stress { secs: 0.3 + nth as f32 * 0.7, strength: 0.7 };
        Self {
            phrases: vec![Phrase { start: 0.0, end, is_question: text.ends_with('?') }],
            stresses: (0..).map(stress).take_while(|it| it.secs < end).collect(),
        }
    }

    /// The mouth after `secs`.
    pub fn mouth(&self, secs: f32) -> MouthShape {
        let mut shape = MouthShape::default();
        if self.phrases.iter().any(|it| (it.start..it.end).contains(&secs)) {
            shape.0[(secs * 8.0) as usize * 5 % Viseme::ALL.len()] = 1.0;
        }
        shape
    }
}
