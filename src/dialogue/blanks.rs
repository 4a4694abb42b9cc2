//! Words that the game puts into a text, such as the hero's name.

use bevy::{platform::collections::HashMap, prelude::*};

/// What `{name}` stands for in lines, options and text blocks, in any language.
///
/// A name that has no value here is shown as it was written. A value is plain text, and is not filled in again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::dialogue::Blanks;
/// // For the line "Welcome back, {hero}. You owe me {debt} crowns."
/// fn fill_in(mut blanks: ResMut<Blanks>) {
///     blanks.set("hero", "Mara").set("debt", 12);
/// }
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Blanks(HashMap<String, String>);

impl Blanks {
    /// Has `{name}` shown as `value`.
    pub fn set(&mut self, name: impl Into<String>, value: impl ToString) -> &mut Self {
        self.0.insert(name.into(), value.to_string());
        self
    }

    /// `text` with its blanks filled in. `filled` is only memory to work in.
    pub(super) fn fill<'a>(&self, text: &'a str, filled: &'a mut String) -> &'a str {
        if self.0.is_empty() || !text.contains('{') {
            return text;
        }
        let mut pieces = text.split('{');
        pieces.next().unwrap_or_default().clone_into(filled);
        for piece in pieces {
            let blank = piece.split_once('}');
            let known = blank.and_then(|(name, rest)| Some([self.0.get(name.trim())?, rest]));
            filled.extend(known.unwrap_or(["{", piece]));
        }
        filled
    }
}
