//! A few numbers over time, sampled each frame and kept as few keys.

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::base::curve::thin_by;

/// Samples that wait to be thinned, at most.
const BATCH: usize = 1024;
/// Seconds over which a jump is made, since glTF has no two keys at one time.
const JUMP: f32 = 5e-4;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mixing {
    /// In a straight line, to within this much.
    Linear(f32),
    /// As a rotation, to within so many degrees.
    Rotation(f32),
    #[default]
    Step,
}

/// The frame that a value is of.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub secs: f32,
    /// When things jumped since the frame before, if they did.
    pub jump: Option<f32>,
}

impl Frame {
    /// One with no jump before it.
    pub fn at(secs: f32) -> Self {
        Self { secs, jump: None }
    }

    /// With a jump just now, if it has none and `has_jumped`.
    pub fn or_jumped(self, has_jumped: bool) -> Self {
        Self { jump: self.jump.or(has_jumped.then_some(self.secs)), ..self }
    }
}

#[derive(Default)]
pub(in crate::exchange::export) struct Curve {
    pub(super) mixing: Mixing,
    pub(super) width: usize,
    pub(super) times: Vec<f32>,
    pub(super) values: Vec<f32>,
    /// The keys before this one are already thinned.
    settled: usize,
    /// The first key since the last jump.
    since_jump: usize,
    /// When the last jump was, if that key is of a later moment.
    early_jump: Option<f32>,
}

fn mixed(mixing: Mixing, a: &[f32], b: &[f32], weight: f32) -> Vec<f32> {
    match mixing {
        Mixing::Rotation(_) => {
            Quat::from_slice(a).slerp(Quat::from_slice(b), weight).normalize().to_array().into()
        }
        _ => a.iter().zip(b).map(|(a, b)| a + (b - a) * weight).collect(),
    }
}

impl Curve {
    pub(super) fn new(mixing: Mixing) -> Self {
        Self { mixing, ..default() }
    }

    pub(super) fn key(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub(super) fn is_constant(&self) -> bool {
        (1..self.times.len()).all(|index| self.key(index) == self.key(0))
    }

    /// A value that is not finite, or is of another width than the first, leaves the curve as it was.
    pub(super) fn push(&mut self, frame: Frame, value: &[f32]) {
        if self.times.is_empty() {
            self.width = value.len();
        }
        if value.len() != self.width || value.iter().any(|number| !number.is_finite()) {
            return;
        }
        let count = self.times.len();
        let is_changed = count > 0 && self.key(count - 1) != value;
        if let Some(jump) = frame.jump.filter(|_| is_changed && self.mixing != Mixing::Step) {
            let (last, end) = (self.times[count - 1], (jump - JUMP).min(jump.next_down()));
            // It goes on as it was going, right up to the jump.
            let before = count.checked_sub(2).filter(|before| *before >= self.since_jump);
            let carried = before
                .map(|it| self.between(it, count - 1, end))
                .unwrap_or_else(|| self.key(count - 1).into());
            if end > last {
                self.add(end, &carried);
            }
            self.since_jump = self.times.len();
            self.early_jump =
                Some(jump.max(last.next_up())).filter(|jump| *jump < frame.secs - JUMP);
            return self.add(frame.secs, value);
        }
        // The first value after a jump was seen a little after it. With the second, it can be traced back.
        if let Some(jump) = self.early_jump.take().filter(|_| self.since_jump + 1 == count) {
            let (seen, first) = (self.times[count - 1], self.key(count - 1).to_vec());
            let share = (jump - seen) / (frame.secs - seen);
            let traced =
                mixed(self.mixing, &first, value, if frame.jump.is_some() { 0.0 } else { share });
            self.times[count - 1] = jump;
            self.values[(count - 1) * self.width..].copy_from_slice(&traced);
            self.add(seen, &first);
        }
        self.add(frame.secs, value);
    }

    fn add(&mut self, secs: f32, value: &[f32]) {
        let count = self.times.len();
        let is_same = |back: usize| count >= back && self.key(count - back) == value;
        match self.mixing {
            _ if self.times.last().is_some_and(|last| *last >= secs) => {}
            Mixing::Step if is_same(1) => {}
            _ if is_same(1) && is_same(2) => self.times[count - 1] = secs,
            _ => {
                self.times.push(secs);
                self.values.extend(value);
            }
        }
        if self.times.len() - self.settled > BATCH {
            self.settle();
        }
    }

    /// On the straight way through two keys, which `secs` need not lie between.
    fn between(&self, from: usize, to: usize, secs: f32) -> Vec<f32> {
        let weight = (secs - self.times[from]) / (self.times[to] - self.times[from]);
        mixed(self.mixing, self.key(from), self.key(to), weight)
    }

    /// The same, but nothing wherever the stepped curve `shown` is 0.
    pub(super) fn only_while(&self, shown: &Self) -> Self {
        let at = |secs: f32| {
            let next = self.times.partition_point(|time| *time <= secs);
            match next.checked_sub(1) {
                Some(last) if next < self.times.len() => self.between(last, next, secs),
                last => self.key(last.unwrap_or(0)).into(),
            }
        };
        let switches = shown.times.iter().flat_map(|&secs| [(secs - JUMP).max(0.0), secs]);
        let mut times: Vec<_> = self.times.iter().copied().chain(switches).collect();
        times.sort_by(f32::total_cmp);
        let mut curve = Self::new(self.mixing);
        for secs in times {
            let factor = shown.key(shown.times.partition_point(|time| *time <= secs).max(1) - 1)[0];
            curve.push(Frame::at(secs), &Vec::from_iter(at(secs).iter().map(|it| it * factor)));
        }
        curve
    }

    /// Thins the keys that have come since it was last called.
    pub(super) fn settle(&mut self) {
        let first = self.settled;
        let is_near = |guess: Vec<f32>, actual: &[f32]| match self.mixing {
            Mixing::Rotation(degrees) => {
                2.0 * (Quat::from_slice(&guess).inverse() * Quat::from_slice(actual)).xyz().length()
                    <= degrees.to_radians()
            }
            Mixing::Linear(tolerance) => {
                guess.iter().zip(actual).all(|(a, b)| (a - b).abs() <= tolerance)
            }
            Mixing::Step => false,
        };
        let spans = |from: usize, to: usize| {
            (first + from + 1..first + to).all(|it| {
                is_near(self.between(first + from, first + to, self.times[it]), self.key(it))
            })
        };
        let kept = thin_by(self.times.len() - first, spans);
        for (place, index) in (first..).zip(kept.iter().map(|index| first + index)) {
            self.times[place] = self.times[index];
            self.values
                .copy_within(index * self.width..(index + 1) * self.width, place * self.width);
        }
        self.times.truncate(first + kept.len());
        self.values.truncate(self.times.len() * self.width);
        self.settled = self.times.len().saturating_sub(1);
        self.since_jump = self.since_jump.min(self.settled);
    }

    /// As the page's player reads it.
    pub(in crate::exchange::export) fn to_json(&self) -> Value {
        let mixing = match self.mixing {
            Mixing::Linear(_) => "linear",
            Mixing::Rotation(_) => "rotation",
            Mixing::Step => "step",
        };
        json!({"mixing": mixing, "times": self.times, "values": self.values})
    }
}
