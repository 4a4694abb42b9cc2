//! Warnings about faults that playback meets in every frame.

use bevy::{platform::collections::HashSet, prelude::*};

/// What has been said about faulty tracks and names, so that each thing is said once.
#[derive(Resource, Default)]
pub(crate) struct Warnings {
    said: HashSet<String>,
    /// The newest, for the editor's status line.
    pub unread: Option<String>,
}

impl Warnings {
    pub fn say(&mut self, warning: String) {
        self.say_with_hint(warning, String::new);
    }

    /// Appends `hint`, which is worked out only if the warning is new.
    pub fn say_with_hint(&mut self, warning: String, hint: impl FnOnce() -> String) {
        if self.said.insert(warning.clone()) {
            let warning = warning + &hint();
            warn!("{warning}");
            self.unread = Some(warning);
        }
    }
}
