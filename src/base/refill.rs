//! Lists that are written anew in each frame, in the memory of the last, so that a steady frame allocates nothing.

use bevy::prelude::*;

/// Fills a list slot by slot. A steady frame gives each slot what it had.
pub(crate) struct Refill<'a, T> {
    slots: &'a mut Vec<T>,
    filled: usize,
}

/// What a [`Refill`] has left over, for the systems that add to the list later in the frame. The next is last.
#[derive(Resource, Default)]
pub(crate) struct Spares<T>(Vec<T>);

impl<T: Default> Spares<T> {
    pub fn next(&mut self) -> T {
        self.0.pop().unwrap_or_default()
    }
}

impl<'a, T> Refill<'a, T> {
    pub fn new(slots: &'a mut Vec<T>) -> Self {
        Self { slots, filled: 0 }
    }

    /// What `stays` is moved to the front, and is not filled.
    pub fn keeping(slots: &'a mut Vec<T>, stays: impl Fn(&T) -> bool) -> Self {
        let filled = slots.iter().filter(|slot| stays(slot)).count();
        if !slots[..filled].iter().all(&stays) {
            slots.sort_by_key(|slot| !stays(slot));
        }
        Self { slots, filled }
    }

    pub fn next(&mut self, blank: impl FnMut() -> T) -> &mut T {
        self.filled += 1;
        self.slots.resize_with(self.filled.max(self.slots.len()), blank);
        &mut self.slots[self.filled - 1]
    }

    pub fn finish(self) {
        self.slots.truncate(self.filled);
    }

    pub fn finish_into(self, Spares(spares): &mut Spares<T>) {
        spares.clear();
        spares.extend(self.slots.drain(self.filled..).rev());
    }
}

/// Writes `new` into the memory of `old`, and takes that.
pub(crate) fn reused(old: &mut String, new: &str) -> String {
    new.clone_into(old);
    std::mem::take(old)
}
