//! What an inspector row can hold.

use std::{borrow::Cow, sync::Arc};

use bevy::prelude::*;

use crate::{
    editor::{
        authoring::{Edit, Refusal},
        panels::{
            actions::Action,
            shared::{Editor, catalog::List, popup::Attempt, units::Unit},
        },
    },
    sequence::SequenceAsset,
};

/// The edit that gives a cell a value, or why there is none.
pub type Outcome = Result<Edit, Refusal>;

/// Turns a cell's new value into an edit.
pub trait Set<T>: Fn(&SequenceAsset, T) -> Outcome + Send + Sync + 'static {}
impl<T, F: Fn(&SequenceAsset, T) -> Outcome + Send + Sync + 'static> Set<T> for F {}

pub type Setter<T> = Arc<dyn Fn(&SequenceAsset, T) -> Outcome + Send + Sync>;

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
    /// As `Name`, where choosing needs a look at the world first.
    Lookup {
        value: String,
        list: List,
        choose: Arc<dyn Fn(&mut Editor, &str) + Send + Sync>,
    },
    /// One of the animations of the entity named `actor`, from a list that shows each.
    Animation {
        value: String,
        actor: String,
        has_blank: bool,
        attempt: Attempt,
    },
    /// A swatch that opens the colour picker.
    Color {
        value: Color,
        set: Setter<Color>,
    },
    /// The diamond that adds or removes a key at the playhead.
    Key {
        is_keyed: bool,
        toggle: Setter<()>,
    },
    /// An empty tick box, where ticking needs a look at the world first.
    Tick(Arc<dyn Fn(&mut Editor) + Send + Sync>),
    /// The button of an action.
    Action(Action),
    /// A button that does more than edit.
    Command {
        label: &'static str,
        run: Arc<dyn Fn(&mut Editor) + Send + Sync>,
    },
}

impl Cell {
    pub fn number(value: f32, unit: Unit, set: impl Set<f32>) -> Self {
        Self::Number { value, unit, set: Arc::new(set) }
    }

    pub fn text(value: &str, set: impl Set<String>) -> Self {
        Self::Text { value: value.into(), set: Arc::new(set) }
    }

    /// A cell for each of `parts`. `set` gets them all, with one changed.
    pub fn numbers<const N: usize>(
        parts: [f32; N],
        unit: Unit,
        set: impl Set<[f32; N]>,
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

    /// Red, green, blue and alpha from 0 to `max`, and a swatch.
    pub fn color(value: Color, max: f32, set: impl Set<Color>) -> Vec<Self> {
        let (set, unit) = (Arc::new(set), Unit::new("", 0.02).within(0.0, max));
        let swatch = Self::Color { value, set: set.clone() };
        let parts = value.to_srgba().to_f32_array();
        let mut cells =
            Self::numbers(parts, unit, move |s, parts| set(s, Srgba::from_f32_array(parts).into()));
        cells.push(swatch);
        cells
    }

    /// Whether it is a small square at the end of its row.
    pub fn is_small(&self) -> bool {
        matches!(self, Self::Button { .. } | Self::Color { .. } | Self::Key { .. })
    }

    pub fn name(value: Option<&str>, list: List, set: impl Set<String>) -> Self {
        Self::Name { value: value.unwrap_or_default().into(), list, set: Arc::new(set) }
    }

    pub fn toggle(value: bool, set: impl Set<bool>) -> Self {
        Self::Toggle { value, set: Arc::new(set) }
    }
}

#[derive(Clone)]
pub enum Row {
    Heading(Cow<'static, str>),
    /// A heading with a button at its end.
    Section(Cow<'static, str>, Cell),
    /// The end of a list, with the button that lengthens it.
    ListEnd(Cow<'static, str>, Cell),
    /// A label, with one value beside it or several under it.
    Cells(Cow<'static, str>, Vec<Cell>),
    /// A label over one cell of the full width.
    Wide(Cow<'static, str>, Cell),
    /// A tick box, with a label that may be long after it.
    Ticked(Cow<'static, str>, Cell),
    /// The pictures of the shots that the one at this index could be.
    Candidates(usize),
    /// The buttons of some actions, over the full width.
    Buttons(Vec<Action>),
    Note(String),
    Problem(String),
}

impl Row {
    pub fn one(label: impl Into<Cow<'static, str>>, cell: Cell) -> Self {
        Self::Cells(label.into(), vec![cell])
    }

    pub fn number(label: &'static str, value: f32, unit: Unit, set: impl Set<f32>) -> Self {
        Self::one(label, Cell::number(value, unit, set))
    }

    pub fn toggle(label: &'static str, value: bool, set: impl Set<bool>) -> Self {
        Self::one(label, Cell::toggle(value, set))
    }

    pub fn command(
        row: &'static str,
        label: &'static str,
        run: impl Fn(&mut Editor) + Send + Sync + 'static,
    ) -> Self {
        Self::one(row, Cell::Command { label, run: Arc::new(run) })
    }

    /// One of `options`, each with its name. A `value` that is not among them is offered too.
    pub fn choice<T: Clone + PartialEq + std::fmt::Debug + Send + Sync + 'static>(
        label: impl Into<Cow<'static, str>>,
        value: &T,
        options: &[(&str, T)],
        set: impl Set<T>,
    ) -> Self {
        let (mut names, mut values): (Vec<String>, Vec<T>) =
            options.iter().map(|(name, value)| (name.to_string(), value.clone())).unzip();
        let current = values.iter().position(|option| option == value).unwrap_or_else(|| {
            names.push(format!("{value:?}"));
            values.push(value.clone());
            values.len() - 1
        });
        let set: Setter<usize> =
            Arc::new(move |sequence, index| set(sequence, values[index].clone()));
        Self::one(label, Cell::Choice { options: names, current, set })
    }
}

pub fn unless_blank(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Yaw, pitch and roll, in degrees.
pub fn angles_of(rotation: Quat) -> [f32; 3] {
    <[f32; 3]>::from(
        crate::base::curve::unit_rotation(rotation).unwrap_or_default().to_euler(EulerRot::YXZ),
    )
    .map(f32::to_degrees)
}

pub fn turned(degrees: [f32; 3]) -> Quat {
    let [yaw, pitch, roll] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}
