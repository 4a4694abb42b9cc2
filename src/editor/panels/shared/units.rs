//! How numbers are shown and typed.

use crate::{
    editor::authoring::{LATEST, Refusal, within},
    sequence::SequenceAsset,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub suffix: &'static str,
    /// What one nudge adds.
    pub step: f32,
    pub min: f32,
    pub max: f32,
    /// Whether the value is a time, which keeps to frames of one `step`.
    pub is_time: bool,
}

impl Unit {
    pub fn new(suffix: &'static str, step: f32) -> Self {
        Self { suffix, step, min: -1e9, max: 1e9, is_time: false }
    }

    pub fn seconds(sequence: &SequenceAsset) -> Self {
        Self {
            is_time: true,
            ..Self::new(" s", sequence.frames_per_second().recip()).within(0.0, LATEST)
        }
    }

    pub fn within(self, min: f32, max: f32) -> Self {
        Self { min, max, ..self }
    }

    /// The nearest value that is allowed, without the noise of adding up steps.
    pub fn settle(&self, value: f32) -> f32 {
        let grain = if self.is_time { f64::from(self.step.recip()) } else { 1e4 };
        let grain = (grain * 1e3).round() / 1e3;
        within(((f64::from(value) * grain).round() / grain) as f32, self.min, self.max)
    }

    /// At most three decimals, and no unit.
    pub fn digits(value: f32) -> String {
        let text = format!("{value:.3}");
        match text.trim_end_matches('0').trim_end_matches('.') {
            "-0" => "0".into(),
            digits => digits.into(),
        }
    }

    /// Reads what a designer typed: with or without the unit, a comma for the point, `12f` for frames.
    pub fn parse(&self, typed: &str) -> Result<f32, Refusal> {
        let text = typed.trim();
        let (digits, factor) = match text.strip_suffix('f').filter(|_| self.is_time) {
            Some(frames) => (frames, self.step),
            None => (text.strip_suffix(self.suffix.trim()).unwrap_or(text), 1.0),
        };
        let number =
            digits.trim().replace(',', ".").parse::<f32>().ok().filter(|number| number.is_finite());
        number
            .map(|number| self.settle(number * factor))
            .ok_or_else(|| format!("“{text}” is not a number.").into())
    }
}
