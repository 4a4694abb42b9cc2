//! A game's own names for the parts of a face.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::speech::Viseme;

/// Something that a face can do.
#[derive(Reflect, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FaceShape {
    /// The mouth for one group of sounds.
    Viseme(Viseme),
    /// A mouth that is wide open, for a face that has no other shapes of it.
    Open,
    /// Both eyes shut.
    Blink,
    /// Both brows raised.
    Brows,
    /// Both eyes turned 30 degrees to its own left.
    LookLeft,
    /// The same to its right.
    LookRight,
    /// The same upward.
    LookUp,
    /// The same downward.
    LookDown,
    /// What an [`Expression`](crate::tracks::Expression) of this mood shows. It may be a new one.
    Mood(String),
}

/// Tells what the morph targets, sprite clips and bones of a face are for, where their names do not. It goes on the character.
///
/// Whatever it leaves out is still found by name.
///
/// ```
/// # use bevy_director::actors::{FaceMap, FaceShape};
/// let map = FaceMap::default()
///     .shape(FaceShape::Open, [("Gob", 1.0)])
///     .shape(FaceShape::Mood("smug".into()), [("Smirk", 1.0), ("Lids", 0.3)]);
/// let text = r#"(shapes: [(Open, [("Gob", 1)]), (Mood("smug"), [("Smirk", 1), ("Lids", 0.3)])])"#;
/// assert_eq!(ron::from_str(text), Ok(map));
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(immutable)]
#[reflect(Component, Default)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FaceMap {
    /// Each shape, with the names of the morph targets or sprite clips that make it, and their weights.
    pub shapes: Vec<(FaceShape, Vec<(String, f32)>)>,
    /// The name of the bone that opens the mouth. Default: empty, one that is called a jaw.
    pub jaw: String,
    /// The names of the bones that turn the eyes. Default: none, those that are called eyes.
    pub eyes: Vec<String>,
}

impl FaceMap {
    /// Makes `shape` of the morph targets or sprite clips with these names, at these weights. With none, the face lacks it.
    #[must_use]
    pub fn shape<'a>(
        mut self,
        shape: FaceShape,
        targets: impl IntoIterator<Item = (&'a str, f32)>,
    ) -> Self {
        let targets = targets.into_iter().map(|(name, weight)| (name.into(), weight));
        self.shapes.push((shape, targets.collect()));
        self
    }

    /// Names the bone that opens the mouth.
    #[must_use]
    pub fn jaw(self, bone: impl Into<String>) -> Self {
        Self { jaw: bone.into(), ..self }
    }

    /// Names the bones that turn the eyes.
    #[must_use]
    pub fn eyes<'a>(self, bones: impl IntoIterator<Item = &'a str>) -> Self {
        Self { eyes: bones.into_iter().map(Into::into).collect(), ..self }
    }
}
