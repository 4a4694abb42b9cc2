//! What an inspector row can hold, and how numbers are shown and typed.

use std::{borrow::Cow, sync::Arc};

use crate::editor::{catalog::List, state::Tool};
use crate::{
    authoring::{LATEST, Outcome, Refusal, within},
    sequence::SequenceAsset,
};
use bevy::prelude::*;

/// The edit behind a cell.
pub type Setter<T> = Arc<dyn Fn(&mut SequenceAsset, T) -> Outcome + Send + Sync>;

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

#[derive(Clone)]
pub enum Cell {
    Number {
        value: f32,
        unit: Unit,
        set: Setter<f32>,
    },
    Text {
        value: String,
        set: Setter<String>,
    },
    Choice {
        options: Vec<String>,
        current: usize,
        set: Setter<usize>,
    },
    Toggle {
        value: bool,
        set: Setter<bool>,
    },
    Button {
        label: &'static str,
        run: Setter<()>,
    },
    /// A name from a searchable list. One that is not in it can be typed.
    Name {
        value: String,
        list: List,
        set: Setter<String>,
    },
    /// A button that does more than edit. It is told where it stands.
    Command {
        label: &'static str,
        run: Arc<dyn Fn(&mut Tool, Rect) + Send + Sync>,
    },
}

impl Cell {
    pub fn number(
        value: f32,
        unit: Unit,
        set: impl Fn(&mut SequenceAsset, f32) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self::Number { value, unit, set: Arc::new(set) }
    }

    pub fn text(
        value: &str,
        set: impl Fn(&mut SequenceAsset, String) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self::Text { value: value.into(), set: Arc::new(set) }
    }

    /// A cell for each of `parts`. `set` gets them all, with one changed.
    pub fn numbers<const N: usize>(
        parts: [f32; N],
        unit: Unit,
        set: impl Fn(&mut SequenceAsset, [f32; N]) -> Outcome + Send + Sync + 'static,
    ) -> Vec<Self> {
        let set = Arc::new(set);
        let cell = |index: usize| {
            let set = set.clone();
            Self::number(parts[index], unit, move |sequence, value| {
                set(sequence, std::array::from_fn(|n| if n == index { value } else { parts[n] }))
            })
        };
        (0..N).map(cell).collect()
    }

    pub fn name(
        value: Option<&str>,
        list: List,
        set: impl Fn(&mut SequenceAsset, String) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self::Name { value: value.unwrap_or_default().into(), list, set: Arc::new(set) }
    }

    pub fn toggle(
        value: bool,
        set: impl Fn(&mut SequenceAsset, bool) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self::Toggle { value, set: Arc::new(set) }
    }

    /// One of `options`, each with its name. A `value` that is not among them is offered too.
    pub fn choice<T: Clone + PartialEq + std::fmt::Debug + Send + Sync + 'static>(
        value: &T,
        options: &[(&str, T)],
        set: impl Fn(&mut SequenceAsset, T) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let (mut names, mut values): (Vec<String>, Vec<T>) =
            options.iter().map(|(name, value)| (name.to_string(), value.clone())).unzip();
        let current = values.iter().position(|option| option == value).unwrap_or_else(|| {
            names.push(format!("{value:?}"));
            values.push(value.clone());
            values.len() - 1
        });
        Self::Choice {
            options: names,
            current,
            set: Arc::new(move |sequence, index| set(sequence, values[index].clone())),
        }
    }
}

#[derive(Clone)]
pub enum Row {
    Heading(Cow<'static, str>),
    /// A label, a number at the playhead, and the toggle of its key.
    Keyed(Cow<'static, str>, [Cell; 2]),
    /// A heading with a button at its end.
    Section(Cow<'static, str>, Cell),
    /// A label, and one to four cells beside it.
    Cells(Cow<'static, str>, Vec<Cell>),
    /// A label over one cell of the full width.
    Wide(Cow<'static, str>, Cell),
    Note(String),
    Problem(String),
}

impl Row {
    pub fn one(label: impl Into<Cow<'static, str>>, cell: Cell) -> Self {
        Self::Cells(label.into(), vec![cell])
    }

    /// A cell, with the name of the edit that it makes.
    pub fn cell(&self, index: usize) -> Option<(String, Cell)> {
        let (label, cell) = match self {
            Self::Cells(label, cells) => (label, cells.get(index)?),
            Self::Keyed(label, cells) => (label, cells.get(index)?),
            Self::Wide(label, cell) | Self::Section(label, cell) => (label, cell),
            _ => return None,
        };
        let verb = if let Cell::Button { label, .. } = cell { label } else { "Set" };
        Some((format!("{verb} {}", label.trim().to_lowercase()), cell.clone()))
    }
}
