//! Waiting for the game, as dialogue waits for a button.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::timeline::kind::{ClipPlan, Hold, TrackKind};

/// Holds the playhead at the end of the clip until the game calls
/// [`continue_sequence`](crate::DirectorCommands::continue_sequence), or
/// [`continue_take`](crate::TakeCommands::continue_take).
///
/// A call made anywhere in the clip counts. Seeks, skips, playing backward and the editor's preview pass it by.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::Wait};
/// // The playhead stops at 3 s.
/// let track = Track::of().clip(2.0, 1.0, Wait::named("button")).build();
///
/// fn go_on(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>) {
///     if keys.just_pressed(KeyCode::Space) {
///         commands.continue_sequence();
///     }
/// }
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Wait {
    /// What [`SequenceWaiting`](crate::SequenceWaiting) calls it. Default: empty.
    pub name: String,
    /// Whether the clip's stretch plays round and round meanwhile. Default: false.
    pub repeat: bool,
}

impl Wait {
    /// A wait that stands still.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), repeat: false }
    }

    /// Plays the clip's stretch round and round instead.
    #[must_use]
    pub fn repeating(mut self) -> Self {
        self.repeat = true;
        self
    }
}

impl TrackKind for Wait {
    const NAME: &'static str = "Wait";

    fn caption(&self) -> String {
        format!(
            "{} {}",
            if self.repeat { "Loop until" } else { "Wait for" },
            if self.name.is_empty() { "the game" } else { &self.name }
        )
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.hold_playhead(Hold::named(&self.name).repeating(self.repeat));
    }
}
