//! How a line is said: its sounds, their times in its recording, and the mouth's shapes.

mod shape;
mod utterance;

pub use shape::{MouthShape, Viseme};
pub(crate) use utterance::{Phrase, Stress, Utterance};
