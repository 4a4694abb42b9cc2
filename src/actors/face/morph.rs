//! Keys on a morph target, by its name.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::driven::Value,
    timeline::kind::{ClipPlan, Picker, PropertyKey, TrackKind},
};

/// Animates the morph target of one name, on every mesh of the track's target that has it, while the clip lasts.
///
/// By the clip's weight, it takes the place of the game's own value and of all other acting.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Morph};
/// let wink = Morph::new("eyeBlinkLeft").key(0.0, 0.0).key(0.2, 1.0).key(0.5, 0.0);
/// let track = Track::of().on("hero").clip(2.0, 0.5, wink).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Morph {
    /// The morph target's name, as the model has it.
    pub name: String,
    /// At least one, each a number, in order of time.
    pub keys: Vec<PropertyKey>,
}

impl Default for Morph {
    fn default() -> Self {
        Self::new("jawOpen").key(0.0, 1.0)
    }
}

impl Morph {
    /// The morph target of that name, with no keys yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }

    /// Appends a linear key, `time` seconds from the clip's start.
    #[must_use]
    pub fn key(mut self, time: f32, weight: f32) -> Self {
        self.keys.push(PropertyKey::at(time, weight));
        self
    }

    /// Its weight at `t` seconds from the clip's start. The end keys hold.
    pub fn sample(&self, t: f32) -> Option<f32> {
        let Value::Number(weight) = PropertyKey::sample(&self.keys, t)? else { return None };
        Some(weight)
    }
}

impl TrackKind for Morph {
    const NAME: &'static str = "Morph";

    fn caption(&self) -> String {
        self.name.clone()
    }

    fn tidy(&mut self) {
        self.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
    }

    fn fault(&self) -> Option<String> {
        let cause = match () {
            _ if self.name.is_empty() => "it names no morph target",
            _ if self.keys.is_empty() => "the morph target has no keys",
            _ if self.keys.iter().any(|key| !matches!(key.value, Value::Number(_))) => {
                "a key is not a number"
            }
            _ => PropertyKey::fault(&self.keys)?,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.require_target();
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::MorphTarget)
    }

    fn curve_keys(&mut self) -> Option<&mut Vec<PropertyKey>> {
        Some(&mut self.keys)
    }
}
