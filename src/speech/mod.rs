//! How a line is said: its sounds, their times in its recording, and the mouth's shapes.
//!
//! `words` spells a text as phones. `heard` times those by a recording, or `pace` does without one.
//! `gestures` and `accents` then make an [`Utterance`] of them.

mod accents;
mod gestures;
#[cfg(any(feature = "audio", feature = "export"))]
mod heard;
mod pace;
mod phone;
mod shape;
mod utterance;
mod words;

#[cfg(any(feature = "audio", feature = "export"))]
pub(crate) use heard::Hearing;
pub(crate) use pace::Fit;
pub use shape::{MouthShape, Viseme};
pub(crate) use utterance::{Phrase, Stress, Utterance};
pub(crate) use words::Text;
#[cfg(feature = "voices")]
pub(crate) use words::tokens::without_asides;

#[cfg(test)]
mod tests;
