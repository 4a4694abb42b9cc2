//! Moving through a timeline: its ends, laps and markers.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::{
    base::curve::moments::{earliest, latest, tolerance},
    timeline::Timeline,
};

/// Markers reported for the whole laps of one frame, so that an absurd rate cannot hang the game.
const MAX_LAP_MARKERS: usize = 100_000;

/// What happens when the playhead reaches an end.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoopMode {
    /// The take finishes.
    #[default]
    Once,
    /// It goes on from the other end.
    Loop,
    /// It turns round.
    PingPong,
}

/// What one step did.
#[derive(Default)]
pub(crate) struct Step {
    /// If it reached the end of a sequence that plays once, the seconds that it had left to go.
    pub overrun: Option<f64>,
    /// It went on from the other end, which is a cut.
    pub wrapped: bool,
    /// It now runs the other way.
    pub reversed: bool,
    /// It went back to the start of a wait's stretch.
    pub repeated: bool,
    /// It took a branch, or left out the rest of a line.
    pub branched: bool,
    /// A wait keeps it from moving.
    pub is_held: bool,
}

/// In `f64`, so that a loop stays in phase for hours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// Seconds on the take's clock.
    pub time: f64,
    /// Seconds of the timeline that it has come through. Waiting adds none.
    pub played: f64,
}

impl Position {
    #[inline]
    pub fn secs(self) -> f32 {
        (self.time as f32).max(0.0)
    }

    /// Reports the markers of this very moment, which no step from here would cross.
    pub fn touch(self, timeline: &Timeline, report: &mut impl Report) {
        let t = self.secs();
        timeline.markers_between(earliest(t), latest(t)).iter().for_each(report);
    }

    /// Seconds from here to `t`.
    pub fn distance_to(self, t: f32) -> f64 {
        f64::from(t) - self.time
    }

    #[inline(always)]
    pub fn move_to(&mut self, t: f64, timeline: &Timeline, report: &mut impl Report) {
        let from = self.secs();
        (self.time, self.played) = (t, self.played + (t - self.time).abs());
        let to = self.secs();
        if timeline.markers.is_empty() {
        } else if from <= to {
            timeline.markers_between(latest(from), latest(to)).iter().for_each(report);
        } else {
            timeline.markers_between(earliest(to), earliest(from)).iter().rev().for_each(report);
        }
    }

    /// Moves by `delta` seconds, and reports each marker as it is crossed.
    #[inline(always)]
    pub fn advance(
        &mut self,
        delta: f64,
        mode: LoopMode,
        timeline: &Timeline,
        report: &mut impl Report,
    ) -> Step {
        // The usual frame: forward, and short of the end.
        let room = self.distance_to(timeline.duration) - f64::from(tolerance(timeline.duration));
        if delta > 0.0 && delta < room {
            self.move_to(self.time + delta, timeline, report);
            return Step::default();
        }
        self.advance_past_ends(delta, mode, timeline, report)
    }

    #[inline(never)]
    fn advance_past_ends(
        &mut self,
        delta: f64,
        mode: LoopMode,
        timeline: &Timeline,
        report: &mut impl Report,
    ) -> Step {
        let (length, slack) =
            (f64::from(timeline.duration), f64::from(tolerance(timeline.duration)));
        let mut step = Step::default();
        self.time = self.time.min(length);
        if delta == 0.0 || length == 0.0 {
            step.overrun = Some(delta.abs()).filter(|_| delta != 0.0 && mode == LoopMode::Once);
            return step;
        }
        let (mut left, mut forward) = (delta.abs(), delta > 0.0);
        let mut is_first_end = true;
        loop {
            let end = if forward { length } else { 0.0 };
            let room = if forward { length - self.time } else { self.time };
            if left < room - slack {
                self.move_to(self.time + if forward { left } else { -left }, timeline, report);
                return step;
            }
            self.move_to(end, timeline, report);
            left -= room;
            match mode {
                LoopMode::Once => return Step { overrun: Some(left), ..step },
                LoopMode::Loop => {
                    self.time = length - end;
                    self.touch(timeline, report);
                    step.wrapped = true;
                }
                LoopMode::PingPong => (forward, step.reversed) = (!forward, !step.reversed),
            }
            if left <= 0.0 {
                // An end that came a hair early is owed, or a loop would gain that on every lap.
                self.time += if forward { left } else { -left };
                self.played += left;
                return step;
            }
            if std::mem::take(&mut is_first_end) {
                let walked = without_silent_laps(left, length, timeline);
                (self.played, left) = (self.played + left - walked, walked);
            }
        }
    }
}

/// `left` less the whole laps that need not be walked. They go in pairs, to keep a bounce's direction.
fn without_silent_laps(left: f64, length: f64, timeline: &Timeline) -> f64 {
    let walked_pairs = MAX_LAP_MARKERS.checked_div(2 * timeline.markers.len()).unwrap_or(0);
    let pair = 2.0 * length;
    left.min(left % pair + pair * walked_pairs as f64)
}
