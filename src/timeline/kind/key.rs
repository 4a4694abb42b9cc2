//! A value at a moment, as the curve view edits it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        curve::{Bezier, Pace, count_early, moments::latest},
        driven::Value,
    },
    sequence::{is_default, is_linear, linear},
};

/// A value at a moment of a clip.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PropertyKey {
    /// Seconds from the clip's start.
    pub time: f32,
    /// The field's value.
    pub value: Value,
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

impl PropertyKey {
    /// A linear key.
    pub fn at(time: f32, value: impl Into<Value>) -> Self {
        Self { time, value: value.into(), ease: linear(), bezier: None, hold: 0.0 }
    }

    /// The value of `keys`, which are in order of time, at `t` seconds. The end keys hold.
    #[inline(always)]
    pub fn sample(keys: &[Self], t: f32) -> Option<Value> {
        let reach = latest(t);
        let passed = count_early(keys, |key| key.time <= reach);
        let from = keys.get(passed.saturating_sub(1))?;
        Some(match keys.get(passed).filter(|_| passed > 0) {
            Some(to) => from.value.mix(to.value, from.pace().weight(from.time, to.time, t)),
            None => from.value,
        })
    }

    /// Why `keys` cannot be sampled.
    pub(crate) fn fault(keys: &[Self]) -> Option<&'static str> {
        let is_usable =
            |key: &Self| key.time.is_finite() && key.pace().is_finite() && key.value.is_usable();
        match keys {
            _ if !keys.iter().all(is_usable) => {
                Some("a key is not finite, or is a rotation of all zeros")
            }
            _ if !keys.is_sorted_by(|a, b| a.time <= b.time) => {
                Some("the keys are not in order of time")
            }
            [first, rest @ ..] if rest.iter().any(|key| key.value.sort() != first.value.sort()) => {
                Some("the keys hold different sorts of value")
            }
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn pace(&self) -> Pace {
        Pace { hold: self.hold, ease: self.ease, bezier: self.bezier }
    }
}
