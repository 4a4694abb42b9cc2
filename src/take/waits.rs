//! Moving through a timeline that waits for the game.

use serde::{Deserialize, Serialize};

use super::{
    LoopMode,
    travel::{Position, Step},
};
use crate::{
    curve::moments::{has_come, tolerance},
    timeline::{PlacedMarker, Stop, Timeline},
};

/// Stops go by their time, so that they are still known after a reload or in a saved game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Waits {
    /// The stop that has been reached.
    waiting_at: Option<f32>,
    /// The game has said to go on from every stop up to this one, which ends at the second time.
    released: Option<(f32, f32)>,
    /// Since the last seek or lap.
    delays: Vec<Delay>,
}

/// Time that has passed at one stop, and that the playhead did not gain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Delay {
    /// The stretch that the playhead kept to meanwhile.
    from: f32,
    at: f32,
    secs: f64,
}

impl Waits {
    #[inline]
    pub fn waiting<'a>(&self, timeline: &'a Timeline) -> Option<&'a Stop> {
        let at = self.waiting_at?;
        let stops = &timeline.stops;
        stops.get(stops.partition_point(|stop| stop.at < at)).filter(|stop| stop.at == at)
    }

    #[inline]
    fn next<'a>(&self, t: f32, timeline: &'a Timeline) -> Option<&'a Stop> {
        let is_behind =
            |stop: &Stop| stop.at < t || self.released.is_some_and(|(at, _)| stop.at <= at);
        timeline.stops.get(timeline.stops.partition_point(is_behind))
    }

    /// Lets the playhead pass the wait that it is in, if it is in one.
    pub fn go_on(&mut self, t: f32, timeline: &Timeline) {
        // Once it may leave a stop, it is as good as past that wait's end.
        let reached = self.released.filter(|(at, _)| *at <= t).map_or(t, |(_, end)| end.max(t));
        if let Some(stop) = self.next(t, timeline).filter(|stop| has_come(stop.from, reached)) {
            (self.released, self.waiting_at) = (Some((stop.at, stop.end)), None);
        }
    }

    /// Whether all its numbers can be times, which those of a damaged saved game need not be.
    pub fn is_sound(&self) -> bool {
        let is_near =
            |(at, end): (f32, f32)| end.is_finite() && (end - at).abs() <= 3.0 * tolerance(end);
        self.released.is_none_or(is_near) && self.delays.iter().all(|delay| delay.secs.is_finite())
    }

    /// Arms every wait again, as a seek or a new lap does.
    pub fn reset(&mut self) {
        (self.released, self.waiting_at) = (None, None);
        self.delays.clear();
    }

    /// Seconds of waiting, by the time `t`, that something lasting from `start` to `end` has lasted through.
    #[inline]
    pub fn waited(&self, start: f32, end: f32, t: f32) -> f64 {
        let lasted = |delay: &&Delay| {
            has_come(start, delay.from) && has_come(delay.from, t) && !has_come(end, delay.at)
        };
        self.delays.iter().filter(lasted).map(|delay| delay.secs).sum()
    }

    /// As [`Position::advance`], but held up by waits. Playing backward passes them by.
    #[inline]
    pub fn advance(
        &mut self,
        position: &mut Position,
        mut delta: f64,
        mode: LoopMode,
        timeline: &Timeline,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> Step {
        if delta < 0.0 {
            (self.released, self.waiting_at) = (None, None);
        }
        let mut wrapped = false;
        if delta > 0.0 && !timeline.stops.is_empty() {
            delta += self.leave(*position);
            if self.next(position.secs(), timeline).is_none() && mode == LoopMode::Loop {
                // The next lap has waits, so go only as far as its start.
                let room = position.distance_to(timeline.duration).max(f64::MIN_POSITIVE);
                wrapped = position.advance(delta.min(room), mode, timeline, report).wrapped;
                delta -= delta.min(room);
                if wrapped {
                    self.reset();
                }
            }
            let is_reached = |stop: &&Stop| {
                delta > 0.0
                    && delta + f64::from(tolerance(stop.at)) >= position.distance_to(stop.at)
            };
            if let Some(stop) = self.next(position.secs(), timeline).filter(is_reached) {
                self.wait(stop, position, delta, timeline, report);
                return Step {
                    wrapped,
                    repeated: stop.repeats,
                    is_held: !stop.repeats,
                    ..Step::default()
                };
            }
        }
        let step = position.advance(delta, mode, timeline, report);
        if step.wrapped {
            self.reset();
        }
        Step { wrapped: wrapped || step.wrapped, ..step }
    }

    /// On leaving a stop, the seconds by which it stood short of the wait's end. They count as waited.
    fn leave(&mut self, position: Position) -> f64 {
        let Some((at, end)) = self.released.filter(|(at, _)| position.0 == f64::from(*at)) else {
            return 0.0;
        };
        let shortfall = position.distance_to(end);
        self.delays
            .iter_mut()
            .rfind(|delay| delay.at == at)
            .into_iter()
            .for_each(|delay| delay.secs -= shortfall);
        shortfall
    }

    fn wait(
        &mut self,
        stop: &Stop,
        position: &mut Position,
        delta: f64,
        timeline: &Timeline,
        report: &mut impl FnMut(&PlacedMarker),
    ) {
        let unhindered = position.0 + delta;
        position.move_to(stop.at.into(), timeline, report);
        if stop.repeats {
            *position = Position(stop.from.into());
            position.touch(timeline, report);
            let into_lap =
                (unhindered - f64::from(stop.end)).max(0.0) % position.distance_to(stop.end);
            position.move_to((position.0 + into_lap).min(stop.at.into()), timeline, report);
        }
        let secs = unhindered - position.0;
        match self.delays.iter_mut().rfind(|delay| delay.at == stop.at) {
            Some(delay) => delay.secs += secs,
            None => {
                let from = if stop.repeats { stop.from } else { stop.at };
                self.delays.push(Delay { from, at: stop.at, secs });
            }
        }
        self.waiting_at = Some(stop.at);
    }
}
