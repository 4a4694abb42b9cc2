//! Remarks on a shot or a moment.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::timeline::kind::TrackKind;

/// A remark for whoever works on the scene. It does nothing in play, and is printed on the storyboard sheet.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Note};
/// let track = Track::of().clip(4.0, 1.0, Note::new("Hold on her face for longer")).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Note {
    /// Default: empty.
    pub text: String,
}

impl Note {
    /// Seconds that a note on a moment lasts, so that its bar can be clicked.
    #[cfg(feature = "interchange")]
    pub(crate) const MOMENT: f32 = 1.0;

    /// A note with these words.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }
}

impl TrackKind for Note {
    const NAME: &'static str = "Note";

    fn caption(&self) -> String {
        if self.text.is_empty() { Self::NAME.into() } else { self.text.clone() }
    }
}
