//! Keys on any reflected field of a component or a resource.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        driven::{AfterTake, Field, Value},
        portable::PortableQuat,
    },
    timeline::kind::{ClipPlan, Picker, PropertyKey, TrackKind},
};

/// Animates one field of the track's target, or of a resource if the track has none.
///
/// Before the clip the field is the game's. After it, the last value holds; with a `fade_out`, the
/// one from before comes back. A `fade_in` runs from that earlier value too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::{Property, Value}};
/// let rise = Property::new("Transform.translation").key(0.0, Vec3::ZERO).key(2.0, Vec3::Y * 4.0);
/// assert_eq!(rise.sample(2.0), Some(Value::Vec3(Vec3::Y * 4.0)));
/// let track = Track::of().on("gate").clip(1.0, 2.0, rise).build();
/// ```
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
        PropertyKey::sample(&self.keys, t)
    }

    /// Turns it to the field at `path`, which holds `now`. Keys that cannot suit it give way to that value.
    #[cfg_attr(not(feature = "editor"), allow(dead_code))]
    pub(crate) fn retarget(&mut self, path: &str, now: Option<Value>) {
        let is_unsuited = |now: &Value| match &self.keys[..] {
            [first, _, ..] => first.value.sort() != now.sort(),
            _ => true,
        };
        if let Some(now) = now.filter(is_unsuited) {
            self.keys = vec![PropertyKey::at(0.0, now)];
        }
        self.path = path.into();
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
        if let Some(fault) = Field::syntax_fault(&self.path) {
            return Some(fault);
        }
        let cause = match &self.keys[..] {
            [] => "the property has no keys",
            keys => PropertyKey::fault(keys)?,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        let keys = self.keys.clone();
        plan.drive_field(&self.path, self.after, move |t| PropertyKey::sample(&keys, t));
    }

    fn move_in_space(&mut self, change: Isometry3d) -> Result<(), String> {
        let (turns, way) = (change.rotation != Quat::IDENTITY, change.translation);
        let (yaw, pitch, roll) = change.rotation.to_euler(EulerRot::YXZ);
        let is_level = pitch.abs() < 1e-6 && roll.abs() < 1e-6;
        for key in &mut self.keys {
            key.value = match (self.path.strip_prefix("Transform.").unwrap_or_default(), key.value)
            {
                ("translation", Value::Vec3(point)) => Value::Vec3(change * point),
                ("translation.y", Value::Number(y)) if is_level => Value::Number(y + way.y),
                ("translation.x", Value::Number(x)) if !turns => Value::Number(x + way.x),
                ("translation.z", Value::Number(z)) if !turns => Value::Number(z + way.z),
                ("translation.x" | "translation.y" | "translation.z", _) => {
                    return Err(format!(
                        "{} is keyed on one axis, which cannot be turned.",
                        self.path
                    ));
                }
                ("rotation", Value::Degrees(angles)) if is_level => {
                    Value::Degrees(angles + Vec3::X * yaw.to_degrees())
                }
                ("rotation", value) => match value.plain() {
                    Value::Rotation(rotation) => Value::Rotation(change.rotation.times(rotation)),
                    other => other,
                },
                (_, value) => value,
            };
        }
        Ok(())
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "path").then_some(Picker::Field)
    }

    fn curve_keys(&mut self) -> Option<&mut Vec<PropertyKey>> {
        Some(&mut self.keys)
    }
}
