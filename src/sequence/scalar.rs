use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{is_default, is_linear, linear};
use crate::base::curve::{Bezier, Pace, lerp, moments::has_come};

/// A number that changes over a shot. The default has no keys.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let keys = [(0.0, 60.0), (2.0, 30.0)].map(|(time, value)| ScalarKey { time, value, ..default() });
/// let zoom = ScalarTrack { keys: keys.into() };
/// assert_eq!((zoom.sample(1.0), zoom.sample(5.0)), (45.0, 30.0));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScalarTrack {
    /// In order of time.
    pub keys: Vec<ScalarKey>,
}

impl ScalarTrack {
    /// One linear key at time 0.
    pub fn constant(value: f32) -> Self {
        Self::from([ScalarKey::at(0.0, value)])
    }

    /// The value at `t` seconds on the shot's clock. The end keys hold, and no keys give 0.
    pub fn sample(&self, t: f32) -> f32 {
        self.sample_after(self.keys.partition_point(|key| has_come(key.time, t)), t)
    }

    /// The value at `t`, given how many keys lie at or before it.
    #[inline]
    pub(crate) fn sample_after(&self, passed: usize, t: f32) -> f32 {
        let before = passed.checked_sub(1).and_then(|index| self.keys.get(index));
        match (before, self.keys.get(passed)) {
            (Some(a), Some(b)) => lerp(a.value, b.value, a.pace().weight(a.time, b.time, t)),
            (Some(end), None) | (None, Some(end)) => end.value,
            (None, None) => 0.0,
        }
    }
}

impl<const N: usize> From<[ScalarKey; N]> for ScalarTrack {
    fn from(keys: [ScalarKey; N]) -> Self {
        Self { keys: keys.into() }
    }
}

/// A value at a moment of a shot.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScalarKey {
    /// Seconds on the shot's clock.
    pub time: f32,
    /// In the track's unit.
    pub value: f32,
    /// The ease toward the next key. Default: linear.
    #[serde(default = "linear", skip_serializing_if = "is_linear")]
    pub ease: EaseFunction,
    /// An ease of its own, which wins over `ease`. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bezier: Option<Bezier>,
    /// Seconds that it stays before it sets off for the next key. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: f32,
}

impl Default for ScalarKey {
    fn default() -> Self {
        Self::at(0.0, 0.0)
    }
}

impl ScalarKey {
    /// A linear key.
    pub fn at(time: f32, value: f32) -> Self {
        Self { time, value, ease: linear(), bezier: None, hold: 0.0 }
    }

    /// Gives it a cubic-Bézier ease toward the next key.
    #[must_use]
    pub fn bezier(mut self, bezier: Bezier) -> Self {
        self.bezier = Some(bezier);
        self
    }

    /// Makes it stay for `secs` seconds before it sets off.
    #[must_use]
    pub fn hold(mut self, secs: f32) -> Self {
        self.hold = secs;
        self
    }

    pub(crate) fn pace(&self) -> Pace {
        Pace { hold: self.hold, ease: self.ease, bezier: self.bezier }
    }

    /// Sets the ease toward the next key.
    #[must_use]
    pub fn ease(mut self, ease: EaseFunction) -> Self {
        self.ease = ease;
        self
    }
}
