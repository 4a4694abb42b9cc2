//! What a mouth looks like at one moment.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The look of the mouth for a group of sounds. These are Oculus's visemes, without the one for silence.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Viseme {
    /// p, b and m: the lips are pressed together.
    Pp,
    /// f and v.
    Ff,
    /// th.
    Th,
    /// t and d.
    Dd,
    /// k and g.
    Kk,
    /// ch, j and sh.
    Ch,
    /// s and z.
    Ss,
    /// n and l.
    Nn,
    /// r.
    Rr,
    /// The vowel of "car".
    Aa,
    /// The vowel of "bed".
    E,
    /// The vowel of "tip".
    I,
    /// The vowel of "toe".
    O,
    /// The vowel of "book", and w.
    U,
}

impl Viseme {
    /// All of them, in Oculus's order.
    pub const ALL: [Self; 14] = {
        use Viseme::*;
        [Pp, Ff, Th, Dd, Kk, Ch, Ss, Nn, Rr, Aa, E, I, O, U]
    };

    /// How far apart it has the lips, from 0 to 1.
    pub(crate) fn opening(self) -> f32 {
        match self {
            Self::Pp => 0.0,
            Self::Ff => 0.1,
            Self::Ss => 0.15,
            Self::Ch | Self::Rr | Self::Dd | Self::Nn | Self::Th => 0.25,
            Self::Kk | Self::U => 0.35,
            Self::I => 0.45,
            Self::E => 0.65,
            Self::O => 0.75,
            Self::Aa => 1.0,
        }
    }
}

/// A blend of [`Viseme`]s. Their weights add up to 1 at most, and what is left is the mouth at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MouthShape(pub(crate) [f32; Viseme::ALL.len()]);

impl MouthShape {
    /// The share of `viseme` in it, from 0 to 1.
    pub fn weight(&self, viseme: Viseme) -> f32 {
        self.0[viseme as usize]
    }

    /// How far apart the lips are, from 0 to 1.
    pub fn opening(&self) -> f32 {
        Viseme::ALL.iter().map(|&viseme| viseme.opening() * self.weight(viseme)).sum()
    }
}
