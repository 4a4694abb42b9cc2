//! Moving through a sequence: its ends, laps and markers.

use super::LoopMode;
use crate::{eval::CompiledSequence, sequence::Marker};

/// Markers reported for the whole laps of one frame, so that an absurd rate cannot hang the game.
const MAX_LAP_MARKERS: usize = 100_000;

/// What one step did.
#[derive(Default)]
pub(super) struct Step {
    /// It reached the end of a sequence that plays once.
    pub ended: bool,
    /// It went on from the other end, which is a cut.
    pub wrapped: bool,
    /// It now runs the other way.
    pub reversed: bool,
    /// It went back to the start of a wait's stretch.
    pub repeated: bool,
    /// Seconds that passed and that a wait kept it from gaining.
    pub held: f64,
}

/// Seconds on the sequence's clock. In `f64`, so that a loop stays in phase for hours.
#[derive(Clone, Copy)]
pub(super) struct Playhead(f64);

impl Playhead {
    pub fn at(t: f32, sequence: &CompiledSequence) -> Self {
        Self(f64::from(t.max(0.0).min(sequence.duration())))
    }

    pub fn secs(self) -> f32 {
        (self.0 as f32).max(0.0)
    }

    /// Reports the markers exactly under the playhead, which no step from here would cross.
    pub fn touch(self, sequence: &CompiledSequence, report: &mut impl FnMut(&Marker)) {
        let t = self.secs();
        sequence.markers_between(t.next_down(), t).for_each(report);
    }

    /// Seconds from here to `t`.
    pub fn distance_to(self, t: f32) -> f64 {
        f64::from(t) - self.0
    }

    pub fn move_to(
        &mut self,
        t: f64,
        sequence: &CompiledSequence,
        report: &mut impl FnMut(&Marker),
    ) {
        let (from, to) = (self.secs(), Self(t).secs());
        if from <= to {
            sequence.markers_between(from, to).for_each(report);
        } else {
            sequence.markers_between_backward(to, from).rev().for_each(report);
        }
        self.0 = t;
    }

    /// Moves by `delta` seconds, and reports each marker as it is crossed.
    pub fn advance(
        &mut self,
        delta: f64,
        mode: LoopMode,
        sequence: &CompiledSequence,
        report: &mut impl FnMut(&Marker),
    ) -> Step {
        let length = f64::from(sequence.duration());
        let mut step = Step::default();
        self.0 = self.0.min(length);
        if delta == 0.0 || length == 0.0 {
            step.ended = delta != 0.0 && mode == LoopMode::Once;
            return step;
        }
        let (mut left, mut forward) = (delta.abs(), delta > 0.0);
        let mut is_first_end = true;
        loop {
            let end = if forward { length } else { 0.0 };
            let room = (end - self.0).abs();
            // Lengths are written as `f32`: a hair short of the end is the end.
            if left < room - length * f64::from(f32::EPSILON) {
                self.move_to(self.0 + if forward { left } else { -left }, sequence, report);
                return step;
            }
            self.move_to(end, sequence, report);
            left -= room;
            match mode {
                LoopMode::Once => return Step { ended: true, ..step },
                LoopMode::Loop => {
                    self.0 = length - end;
                    self.touch(sequence, report);
                    step.wrapped = true;
                }
                LoopMode::PingPong => (forward, step.reversed) = (!forward, !step.reversed),
            }
            if left <= 0.0 {
                // The hair is carried over, or a loop would gain it on every lap.
                self.0 += if forward { left } else { -left };
                return step;
            }
            if std::mem::take(&mut is_first_end) {
                left = without_silent_laps(left, length, sequence);
            }
        }
    }
}

/// `left` less the whole laps that need not be walked. They go in pairs, to keep a bounce's direction.
fn without_silent_laps(left: f64, length: f64, sequence: &CompiledSequence) -> f64 {
    let markers = sequence.markers_between(f32::NEG_INFINITY, f32::INFINITY).count();
    let walked_pairs = MAX_LAP_MARKERS.checked_div(2 * markers).unwrap_or(0);
    let pair = 2.0 * length;
    left.min(left % pair + pair * walked_pairs as f64)
}
