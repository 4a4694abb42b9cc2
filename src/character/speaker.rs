//! What captions call a character.

use bevy::prelude::*;

/// What captions call the entity that this is on, unless a [`Line`](crate::dialogue::Line) says otherwise.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::Speaker;
/// let guard = (Name::new("guard"), Speaker::new("Captain Orla", Color::srgb(1.0, 0.7, 0.4)));
/// ```
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Speaker {
    /// In the language that the files are written in.
    pub name: String,
    /// The colour of that name.
    pub color: Color,
}

impl Speaker {
    /// A speaker with this name and colour.
    pub fn new(name: impl Into<String>, color: impl Into<Color>) -> Self {
        Self { name: name.into(), color: color.into() }
    }
}
