//! Keys on any reflected field of a component or a resource.

mod channel;
mod fields;
mod puppets;
mod value;

pub(crate) use fields::keyable_fields;
pub(super) use puppets::{is_needed, perform, settle};
pub use value::Value;

use bevy::{prelude::*, reflect::ParsedPath};
use serde::{Deserialize, Serialize};

use super::{AddTrackKind, TrackKind};
use crate::{
    curve::{Bezier, Pace},
    lend::Lendable,
    sequence::{is_default, is_linear, linear},
};

/// Animates one field of the track's target, or of a resource if the track has none.
///
/// Before the clip the field is the game's. After it, the last value holds; with a `fade_out`, the
/// one from before comes back. A `fade_in` runs from that earlier value too.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Property {
    /// The type's name and the way to the field, such as `Transform.translation.y`.
    pub path: String,
    /// What becomes of the field when the take ends. Default: [`AfterTake::Keep`].
    #[serde(default)]
    pub after: AfterTake,
    /// At least one, all of one sort of value, in order of time.
    pub keys: Vec<PropertyKey>,
}

/// What becomes of a property when the take ends. Of several clips on one field, the last decides.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AfterTake {
    /// The last value stays: the gate remains open.
    #[default]
    Keep,
    /// The value from before the take comes back.
    Restore,
}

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

    pub(crate) fn pace(&self) -> Pace {
        Pace { hold: self.hold, ease: self.ease, bezier: self.bezier }
    }
}

impl Default for Property {
    fn default() -> Self {
        Self::new("Transform.translation").key(0.0, Vec3::ZERO)
    }
}

impl Property {
    /// A property with no keys yet, whose last value is kept.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), after: default(), keys: Vec::new() }
    }

    /// Appends a linear key, `time` seconds from the clip's start.
    #[must_use]
    pub fn key(mut self, time: f32, value: impl Into<Value>) -> Self {
        self.keys.push(PropertyKey::at(time, value));
        self
    }

    /// Sets the ease from the last key toward the next.
    #[must_use]
    pub fn ease(mut self, ease: EaseFunction) -> Self {
        self.keys.last_mut().into_iter().for_each(|key| key.ease = ease);
        self
    }

    /// Brings the old value back when the take ends.
    #[must_use]
    pub fn restored(self) -> Self {
        Self { after: AfterTake::Restore, ..self }
    }

    /// The value at `t` seconds from the clip's start. The end keys hold.
    pub fn sample(&self, t: f32) -> Option<Value> {
        let passed = self.keys.partition_point(|key| key.time <= t);
        let from = self.keys.get(passed.saturating_sub(1))?;
        let next = self.keys.get(passed).filter(|_| passed > 0);
        Some(next.map_or(from.value, |to| {
            from.value.mix(to.value, from.pace().weight(from.time, to.time, t))
        }))
    }

    /// Turns it to the field at `path`, which holds `now`. Keys that cannot suit it give way to that value.
    pub(crate) fn retarget(&mut self, path: &str, now: Option<Value>) {
        let is_unsuited =
            |now: &Value| self.keys.len() < 2 || self.keys[0].value.sort() != now.sort();
        if let Some(now) = now.filter(is_unsuited).filter(|_| self.path != path) {
            self.keys = vec![PropertyKey::at(0.0, now)];
        }
        self.path = path.into();
    }

    /// The type's name, and the way from it to the field.
    fn split_path(&self) -> (&str, &str) {
        self.path.split_at(self.path.find(['.', '[']).unwrap_or(self.path.len()))
    }
}

impl TrackKind for Property {
    const NAME: &'static str = "Property";

    fn caption(&self) -> String {
        self.path
            .rsplit_once('.')
            .filter(|(_, field)| field.len() > 1)
            .map_or(&*self.path, |(_, field)| field)
            .into()
    }

    /// Keys go in order of time, and a key that has changed its sort takes the others along.
    fn tidy(&mut self) {
        self.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let count = |key: &&PropertyKey| {
            self.keys.iter().filter(|other| other.value.sort() == key.value.sort()).count()
        };
        if self.keys.iter().any(|key| key.value.sort() != self.keys[0].value.sort())
            && let Some(&PropertyKey { value, .. }) = self.keys.iter().min_by_key(count)
        {
            self.keys
                .iter_mut()
                .filter(|key| key.value.sort() != value.sort())
                .for_each(|key| key.value = value);
        }
    }

    fn fault(&self) -> Option<String> {
        if let Err(error) = ParsedPath::parse(self.split_path().1) {
            return Some(format!("{:?} is not a path: {error}", self.path));
        }
        let cause = match &self.keys[..] {
            [] => "the property has no keys",
            keys if !keys.iter().all(|key| {
                key.time.is_finite() && key.pace().is_finite() && key.value.is_usable()
            }) =>
            {
                "a key is not finite, or is a rotation of all zeros"
            }
            keys if !keys.is_sorted_by(|a, b| a.time <= b.time) => {
                "the keys are not in order of time"
            }
            [first, rest @ ..] if rest.iter().any(|key| key.value.sort() != first.value.sort()) => {
                "the keys hold different sorts of value"
            }
            _ => return None,
        };
        Some(cause.into())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_track_kind::<Property>().init_resource::<Lendable<puppets::Puppets>>();
    app.world_mut().resource_mut::<crate::player::TrackHooks>().settle = settle;
}
