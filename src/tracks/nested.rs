//! One sequence within another.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    sequence::{NESTING_KIND, is_default, loader::EXTENSION},
    timeline::kind::{ClipPlan, Nesting, Picker, Retiming, TrackKind},
};

/// Plays another file for as long as the clip lasts. A file calls this kind `Sequence`.
///
/// Its shots film wherever the outer file has no shot. Its own `next` and `blend_out` do not count.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::NestedSequence};
/// let door = NestedSequence::new("sequences/door.dir.ron").cast("door", "cellar_door");
/// let track = Track::of().clip(2.0, 3.0, door).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NestedSequence {
    /// An asset path.
    pub file: String,
    /// Seconds into that file at the clip's start. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Its seconds for each of the outer file's, from 0.001 to 1000. Default: 1.
    #[serde(skip_serializing_if = "is_own_speed")]
    pub rate: f32,
    /// Who plays its roles. Default: each name in it means what it means in the outer file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cast: Vec<NestedRole>,
    /// The name of the entity that it is placed relative to. Default: empty, as the outer file is placed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub origin: String,
}

/// A name in a nested file, and the name that plays it.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NestedRole {
    /// As the nested file calls it.
    pub role: String,
    /// As the outer file calls it.
    pub entity: String,
}

fn is_own_speed(rate: &f32) -> bool {
    *rate == 1.0
}

impl Default for NestedSequence {
    fn default() -> Self {
        Self::new("")
    }
}

impl NestedSequence {
    /// A file from its start, at its own speed.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), offset: 0.0, rate: 1.0, cast: Vec::new(), origin: String::new() }
    }

    /// Starts `secs` seconds into the file.
    #[must_use]
    pub fn offset(self, secs: f32) -> Self {
        Self { offset: secs, ..self }
    }

    /// Sets the factor on its speed.
    #[must_use]
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Gives the nested file's `role` to what the outer file calls `entity`.
    #[must_use]
    pub fn cast(mut self, role: impl Into<String>, entity: impl Into<String>) -> Self {
        self.cast.push(NestedRole { role: role.into(), entity: entity.into() });
        self
    }

    /// Places it relative to what the outer file calls `entity`.
    #[must_use]
    pub fn relative_to(self, entity: impl Into<String>) -> Self {
        Self { origin: entity.into(), ..self }
    }
}

impl TrackKind for NestedSequence {
    const NAME: &'static str = NESTING_KIND;

    fn caption(&self) -> String {
        let name = self.file.rsplit('/').next().unwrap_or_default().trim_end_matches(EXTENSION);
        if name.is_empty() { Self::NAME } else { name }.into()
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        // A row that a designer has not filled in yet casts nobody.
        let cast = self.cast.iter().filter(|row| !row.role.is_empty() && !row.entity.is_empty());
        let mut nesting = Nesting::of(&self.file);
        (nesting.offset, nesting.rate) = (self.offset, self.rate);
        nesting.cast = cast.map(|row| (row.role.clone(), row.entity.clone())).collect();
        nesting.origin = Some(self.origin.clone()).filter(|name| !name.is_empty());
        plan.nest(nesting);
    }

    fn retime(&mut self, retiming: &Retiming) {
        self.offset += retiming.skipped() * self.rate;
    }

    fn move_in_space(&mut self, _: Isometry3d) -> Result<(), String> {
        match self.origin.is_empty() {
            true => {
                Err(format!("{} is a file of its own. Open it, and move it there.", self.caption()))
            }
            false => Ok(()),
        }
    }

    fn field_picker(field: &str) -> Option<Picker> {
        match field {
            "file" => Some(Picker::File(&[EXTENSION])),
            "entity" | "origin" => Some(Picker::Entity),
            _ => None,
        }
    }
}
