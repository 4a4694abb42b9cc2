//! What an export could not carry, or did otherwise than it was asked.

use std::sync::{Arc, Mutex, PoisonError};

/// A level with a thousand custom materials must not bury the rest.
const MOST: usize = 100;

/// Each once, in the order in which they came. Clones share one list, across threads.
#[derive(Clone, Default)]
pub(super) struct Notices(Arc<Mutex<Vec<String>>>);

impl Notices {
    pub fn add(&self, notice: String) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match all.len() {
            _ if all.contains(&notice) => {}
            ..MOST => all.push(notice),
            MOST => all.push("and there is more".into()),
            _ => {}
        }
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
