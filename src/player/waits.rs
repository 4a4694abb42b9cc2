//! Moving the playhead through a sequence that waits for the game.

use super::{
    LoopMode,
    playhead::{Playhead, Step},
    timeline::Stop,
};
use crate::{eval::CompiledSequence, sequence::Marker};

#[derive(Default)]
pub(super) struct Waits {
    stops: Vec<Stop>,
    /// The stop that has been reached.
    waiting: Option<usize>,
    /// The game has said to go on from every stop up to this time.
    released_to: Option<f32>,
}

impl Waits {
    pub fn new(stops: Vec<Stop>) -> Self {
        Self { stops, ..Self::default() }
    }

    pub fn waiting(&self) -> Option<&Stop> {
        self.stops.get(self.waiting?)
    }

    fn next(&self, t: f32) -> Option<usize> {
        let is_behind = |stop: &Stop| {
            stop.at < t || self.released_to.is_some_and(|released| stop.at <= released)
        };
        Some(self.stops.partition_point(is_behind)).filter(|&index| index < self.stops.len())
    }

    /// Lets the playhead pass the wait that it is in, if it is in one.
    pub fn go_on(&mut self, t: f32) {
        if let Some(stop) =
            self.next(t).map(|index| &self.stops[index]).filter(|stop| stop.from <= t)
        {
            (self.released_to, self.waiting) = (Some(stop.at), None);
        }
    }

    /// Arms every wait again, as a seek or a new lap does.
    pub fn reset(&mut self) {
        (self.released_to, self.waiting) = (None, None);
    }

    /// As [`Playhead::advance`], but held up by waits. Playing backward passes them by.
    pub fn advance(
        &mut self,
        playhead: &mut Playhead,
        mut delta: f64,
        mode: LoopMode,
        sequence: &CompiledSequence,
        report: &mut impl FnMut(&Marker),
    ) -> Step {
        if delta < 0.0 {
            self.reset();
        }
        let mut step = Step::default();
        if delta > 0.0
            && !self.stops.is_empty()
            && self.next(playhead.secs()).is_none()
            && mode == LoopMode::Loop
        {
            // The next lap has waits, so go only as far as its start.
            let room = playhead.distance_to(sequence.duration()).max(f64::MIN_POSITIVE);
            step = playhead.advance(delta.min(room), mode, sequence, report);
            delta -= delta.min(room);
            if step.wrapped {
                self.reset();
            }
        }
        let hair = f64::from(sequence.duration() * f32::EPSILON);
        let is_reached = |index: &usize| {
            delta > 0.0 && delta + hair >= playhead.distance_to(self.stops[*index].at)
        };
        let Some(index) = self.next(playhead.secs()).filter(is_reached) else {
            let rest = playhead.advance(delta, mode, sequence, report);
            return Step { wrapped: step.wrapped || rest.wrapped, ..rest };
        };

        let stop = &self.stops[index];
        let left = (delta - playhead.distance_to(stop.at)).max(0.0);
        playhead.move_to(stop.at.into(), sequence, report);
        (self.waiting, step.held) = (Some(index), left);
        if stop.repeats && stop.at > stop.from {
            *playhead = Playhead::at(stop.from, sequence);
            playhead.touch(sequence, report);
            let lap = playhead.distance_to(stop.at.next_up());
            let into_lap = (left % lap).min(playhead.distance_to(stop.at));
            playhead.move_to(f64::from(stop.from) + into_lap, sequence, report);
            (step.held, step.repeated) = (left + lap - into_lap, true);
        }
        step
    }
}
