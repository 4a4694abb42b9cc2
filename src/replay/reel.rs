//! One thing's path through time, thinned as it is recorded.

use std::{collections::VecDeque, ops::Range};

use crate::curve::{Sample, Tolerance};

/// Samples since the last key that are kept to test a longer stretch against.
const MAX_PENDING: usize = 120;

#[derive(Clone, Debug, Default)]
pub(super) struct Reel {
    keys: VecDeque<Sample>,
    /// The last key, and every sample since.
    pending: Vec<Sample>,
}

impl Reel {
    pub fn push(&mut self, sample: Sample, tolerance: Tolerance) {
        // Standing still is one stretch, however long it lasts.
        if let [before, last] = &mut self.pending[..]
            && [*before, *last].iter().all(|old| Sample { time: sample.time, ..*old } == sample)
        {
            return *last = sample;
        }
        self.pending.push(sample);
        if self.pending.len() > MAX_PENDING || !tolerance.spans(&self.pending) {
            self.keys.push_back(self.pending[0]);
            self.pending.drain(..self.pending.len() - 2);
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len() + 2
    }

    pub fn ends_before(&self, time: f64) -> bool {
        self.pending.last().is_none_or(|last| last.time < time)
    }

    /// Drops the keys that no moment from `time` on depends on.
    pub fn forget_before(&mut self, time: f64) {
        while !self.keys.is_empty()
            && self.keys.get(1).or(self.pending.first()).is_some_and(|next| next.time <= time)
        {
            self.keys.pop_front();
        }
    }

    /// The keys within `window` and one at each end of it, timed from its start.
    pub fn cut(&self, window: &Range<f64>) -> Vec<Sample> {
        let keys: Vec<_> = self
            .keys
            .iter()
            .chain(self.pending.first())
            .chain(self.pending.last())
            .copied()
            .collect();
        let at = |time: f64| {
            let next = keys.partition_point(|key| key.time <= time);
            let from = keys.get(next.saturating_sub(1))?;
            Some(from.toward(keys.get(next).unwrap_or(from), time))
        };
        let inside =
            keys.iter().filter(|key| window.start < key.time && key.time < window.end).copied();
        let all = at(window.start).into_iter().chain(inside).chain(at(window.end));
        all.map(|key| Sample { time: key.time - window.start, ..key }).collect()
    }
}
