//! One thing's path through time, thinned as it is recorded.

use std::{collections::VecDeque, ops::Range};

use bevy::prelude::*;

use crate::base::curve::{Sample, Tolerance};

/// Samples since the last key that are kept to test a longer stretch against.
const MAX_PENDING: usize = 120;

#[derive(Clone, Debug, Default)]
pub(super) struct Reel {
    keys: VecDeque<Sample>,
    /// The last key, and every sample since.
    pending: Vec<Sample>,
    /// The last two steps from sample to sample, the later one first.
    steps: [Step; 2],
}

/// Metres and radians, and the seconds that they took.
#[derive(Clone, Copy, Debug, Default)]
struct Step(Vec2, f32);

impl Step {
    /// What a jump is at least, and how many times as fast as the steps round it.
    const LEAST_JUMP: Vec2 = Vec2::new(0.5, 0.5);
    const JUMP_FACTOR: f32 = 6.0;

    fn between(from: &Sample, to: &Sample) -> Self {
        Self(
            Vec2::new(
                from.position.distance(to.position),
                from.rotation.angle_between(to.rotation),
            ),
            (to.time - from.time) as f32,
        )
    }

    fn is_jump_between(self, before: Self, after: Self) -> bool {
        let speed = |Self(way, secs)| way / secs.max(f32::MIN_POSITIVE);
        (self.0.cmpgt(Self::LEAST_JUMP)
            & speed(self).cmpgt(speed(before).max(speed(after)) * Self::JUMP_FACTOR))
        .any()
    }
}

impl Reel {
    pub fn push(&mut self, sample: Sample, tolerance: Tolerance) {
        let [last, before] = self.steps;
        let next = self.pending.last().map_or_else(default, |last| Step::between(last, &sample));
        self.steps = [next, last];
        // Two keys of one moment, so that no slow replay shows the way between them.
        if let [.., from, to] = self.pending[..]
            && last.is_jump_between(before, next)
        {
            self.keys.extend(self.pending.first().filter(|first| **first != from));
            self.keys.extend([from, Sample { time: to.time, ..from }]);
            self.pending.drain(..self.pending.len() - 1);
        }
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

    pub fn has_moved(&self) -> bool {
        let pose = |sample: &Sample| (sample.position, sample.rotation, sample.extra);
        let mut all = self.keys.iter().chain(&self.pending).map(pose);
        all.next().is_some_and(|first| all.any(|other| other != first))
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
