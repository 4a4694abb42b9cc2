//! Moving through a timeline that waits for the game.

use super::{
    LoopMode, Report,
    travel::{Position, Step},
};
use crate::{
    base::curve::moments::{has_come, tolerance},
    timeline::{Stop, StopKind, Timeline, kind::SequenceFlags},
};

/// Seconds that are too short to wait for, or to count as a jump.
const NO_TIME: f64 = 1e-3;

/// What decides whether a stop holds.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub flags: Option<&'a SequenceFlags>,
    /// For the next few timed stops: the clip's place, and the seconds that it needs beyond its length.
    pub overruns: &'a [(usize, f32)],
    pub loop_mode: LoopMode,
    /// Whether a wait for the game holds. Nobody would tell a preview to go on.
    pub waits_for_game: bool,
    /// A wait does not hold a step that goes more than these seconds beyond it.
    pub passes_beyond: f64,
    /// The answer that a choice has before it is asked.
    pub answer: &'a dyn Fn(&Stop) -> Option<usize>,
}

impl<'a> Conditions<'a> {
    /// Those of a take that plays once, and waits for the game.
    pub fn playing(flags: Option<&'a SequenceFlags>) -> Self {
        let (loop_mode, passes_beyond) = (LoopMode::Once, f64::INFINITY);
        Self {
            flags,
            overruns: &[],
            loop_mode,
            waits_for_game: true,
            passes_beyond,
            answer: &|_| None,
        }
    }

    /// For a take that catches up with another, and so waits only where that one stands.
    pub fn catching_up(self) -> Self {
        Self { passes_beyond: NO_TIME, ..self }
    }

    /// The exit by which `stop` is left at once.
    fn exit_of(&self, stop: &Stop) -> Option<usize> {
        match stop.kind {
            StopKind::Jump => stop.open_exits(self.flags).next(),
            StopKind::Answer => (self.answer)(stop),
            StopKind::Continue | StopKind::Timed => None,
        }
    }
}

/// A jump that has been reached: its stop, its exit, and the seconds that were left to go.
pub(super) type ReachedJump<'a> = (&'a Stop, usize, f64);

/// Stops go by their time, so that they are still known after a reload.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Waits {
    /// The stop that has been reached.
    waiting_at: Option<f32>,
    /// How many stops of the same moment come before it.
    pub waiting_behind: usize,
    /// The repeating wait that has been reached: where its stretch begins, and its stop.
    repeating: Option<(f32, f32)>,
    /// Where a press has told the playhead to go at once.
    hurries_to: Option<f32>,
    /// The game has said to go on from every stop up to this one, which ends at the second time.
    released: Option<(f32, f32)>,
    /// Since the last seek or lap.
    pub delays: Vec<Delay>,
}

/// Time that has passed at one stop, and that the playhead did not gain. A jump ahead makes it negative.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Delay {
    /// The stretch that the playhead kept to meanwhile.
    pub from: f32,
    pub at: f32,
    pub secs: f64,
}

/// The stops that a playhead has to do with, for a saved game.
pub(crate) struct Holding<S> {
    pub waiting: Option<S>,
    pub repeating: Option<S>,
    /// The last that the game has said to go on from.
    pub released: Option<S>,
    /// Whether the rest of that one is still to be left out.
    pub is_hurried: bool,
}

impl Waits {
    #[inline]
    pub fn waiting<'a>(&self, timeline: &'a Timeline) -> Option<&'a Stop> {
        let at = self.waiting_at?;
        let stops = &timeline.stops;
        let first = stops.partition_point(|stop| stop.at < at);
        stops.get(first.saturating_add(self.waiting_behind)).filter(|stop| stop.at == at)
    }

    /// The wait whose stretch the playhead is going round.
    #[inline]
    pub fn repeating<'a>(&self, timeline: &'a Timeline) -> Option<&'a Stop> {
        let (_, at) = self.repeating?;
        self.ahead(at, timeline).take_while(|stop| stop.at == at).find(|stop| stop.repeats)
    }

    /// The stops from `t` on that have not been released.
    #[inline]
    fn ahead<'a>(
        &self,
        t: f32,
        timeline: &'a Timeline,
    ) -> impl Iterator<Item = &'a Stop> + Clone + use<'a> {
        let (stops, released) = (&timeline.stops, self.released);
        let is_armed = move |stop: &&Stop| {
            stop.has_exits() || stop.awaits_motion || released.is_none_or(|(at, _)| stop.at > at)
        };
        stops[stops.partition_point(|stop| stop.at < t)..].iter().filter(is_armed)
    }

    /// Seconds for which `stop` would hold the playhead from now on. A jump that is open counts as endless.
    fn patience(&self, stop: &Stop, conditions: Conditions) -> f64 {
        match stop.kind {
            StopKind::Timed => {
                let overrun = conditions.overruns.iter().find(|(clip, _)| *clip == stop.clip);
                overrun.map_or(0.0, |(_, secs)| {
                    f64::from(*secs) - self.waited(stop.from, stop.end, stop.at)
                })
            }
            StopKind::Answer | StopKind::Jump
                if stop
                    .open_exits(conditions.flags)
                    .next()
                    .or(conditions.exit_of(stop))
                    .is_none() =>
            {
                0.0
            }
            StopKind::Continue if !conditions.waits_for_game => 0.0,
            _ => f64::INFINITY,
        }
    }

    /// Lets the playhead pass the wait that it is in, or else the rest of the line.
    pub fn go_on(&mut self, t: f32, timeline: &Timeline) {
        // Once it may leave a stop, it is as good as past that wait's end.
        let reached = self.released.filter(|(at, _)| *at <= t).map_or(t, |(_, end)| end.max(t));
        let ahead =
            self.ahead(t, timeline).filter(|it| it.kind != StopKind::Jump && !it.awaits_motion);
        let first_of = |kind: StopKind, stop: Option<&'_ Stop>| {
            stop.filter(|stop| stop.kind == kind && has_come(stop.from, reached))
                .map(|stop| (stop.at, stop.end, stop.hurries_to))
        };
        let for_game = ahead.clone().find(|stop| stop.kind != StopKind::Timed);
        let stop = first_of(StopKind::Continue, for_game)
            .or_else(|| first_of(StopKind::Timed, ahead.clone().next()));
        if let Some((at, end, hurries_to)) = stop {
            (self.released, self.waiting_at, self.hurries_to) = (Some((at, end)), None, hurries_to);
        }
    }

    /// Leaves a choice or a jump at `exit` for the time `to`. A wait that holds both times goes on repeating, or stays released.
    pub fn take_exit(&mut self, exit: f32, to: f32) {
        let repeating = self.repeating.filter(|&(from, at)| has_come(from, to) && to <= at);
        let released = self.released.filter(|&(at, _)| {
            (exit..=at).contains(&to) || repeating.is_some_and(|repeating| repeating.1 == at)
        });
        self.forget_stop();
        (self.repeating, self.released) = (repeating, released);
    }

    /// Forgets the stop that it was at.
    pub fn forget_stop(&mut self) {
        (self.released, self.waiting_at, self.hurries_to) = (None, None, None);
        self.repeating = None;
    }

    /// Notes a jump, so that what plays on through a wait plays on through this too.
    pub fn carry_over(&mut self, from: f32, to: f32) {
        let mut secs = f64::from(from) - f64::from(to);
        // The waits of a stretch that is played again begin anew.
        let undone = self.delays.extract_if(.., |delay| to < from && delay.at >= to);
        secs += undone.map(|delay| delay.secs).sum::<f64>();
        if secs.abs() > NO_TIME {
            self.delays.push(Delay { from: from.min(to), at: from.max(to).next_down(), secs });
        }
    }

    /// Each stop by its time.
    pub fn holding(&self) -> Holding<f32> {
        Holding {
            waiting: self.waiting_at,
            repeating: self.repeating.map(|(_, at)| at),
            released: self.released.map(|(at, _)| at),
            is_hurried: self.hurries_to.is_some(),
        }
    }

    pub fn resuming(holding: Holding<&Stop>, delays: Vec<Delay>, timeline: &Timeline) -> Self {
        let Holding { waiting, repeating, released, is_hurried } = holding;
        let mut waits = Self {
            repeating: repeating.map(|stop| (stop.from, stop.at)),
            hurries_to: released.filter(|_| is_hurried).and_then(|stop| stop.hurries_to),
            released: released.map(|stop| (stop.at, stop.end)),
            delays,
            ..Self::default()
        };
        waiting.into_iter().for_each(|stop| waits.stand_at(stop, timeline));
        waits
    }

    /// Keeps only the sum of all waits but the last, for a timeline whose past is gone.
    pub fn fold_delays(&mut self) {
        if let Some(last) = self.delays.pop() {
            let secs = self.delays.drain(..).map(|it| it.secs).sum();
            self.delays.extend([Delay { from: 0.0, at: 0.0, secs }, last]);
        }
    }

    /// Arms every wait again, as a seek or a new lap does.
    pub fn reset(&mut self) {
        self.forget_stop();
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

    /// Seconds for which the playhead has stood at `t`.
    pub fn waited_at(&self, t: f32) -> f64 {
        self.waited(t, t + 4.0 * tolerance(t), t)
    }

    /// As [`Position::advance`], but held up by waits, and only as far as a jump. Playing backward passes both by.
    #[inline]
    pub fn advance<'a>(
        &mut self,
        position: &mut Position,
        mut delta: f64,
        timeline: &'a Timeline,
        conditions: Conditions,
        report: &mut impl Report,
    ) -> (Step, Option<ReachedJump<'a>>) {
        if delta < 0.0 {
            self.forget_stop();
        }
        let (mut early, mode) = (Step::default(), conditions.loop_mode);
        if delta > 0.0 && !timeline.stops.is_empty() {
            let shortfall = self.leave(*position);
            let hurry =
                self.hurries_to.take().map_or(0.0, |to| position.distance_to(to) - shortfall);
            if hurry > NO_TIME {
                self.carry_over(position.secs(), position.secs() + hurry as f32);
                early.branched = true;
            }
            (delta, self.waiting_at) = (delta + shortfall + hurry.max(0.0), None);
            let holds = |waits: &Self, stop: &Stop| waits.patience(stop, conditions) > NO_TIME;
            if mode == LoopMode::Loop
                && !self.ahead(position.secs(), timeline).any(|stop| holds(self, stop))
            {
                // The next lap has waits, so go only as far as its start.
                let room = position.distance_to(timeline.duration).max(f64::MIN_POSITIVE);
                early.wrapped = position.advance(delta.min(room), mode, timeline, report).wrapped;
                delta -= delta.min(room);
                if early.wrapped {
                    self.reset();
                }
            }
            for stop in self.ahead(position.secs(), timeline) {
                let beyond = delta - position.distance_to(stop.at);
                if delta <= 0.0 || beyond + f64::from(tolerance(stop.at)) < 0.0 {
                    break;
                } else if !holds(self, stop)
                    || (beyond > conditions.passes_beyond && !stop.has_exits())
                {
                    continue;
                }
                let patience = self.patience(stop, conditions);
                if let Some(exit) = conditions.exit_of(stop) {
                    let left = (delta - position.distance_to(stop.end)).max(0.0);
                    return (early, Some((stop, exit, left)));
                } else if beyond > patience {
                    self.wait(stop, position, delta - beyond + patience, timeline, report);
                    (delta, self.waiting_at) = (beyond - patience, None);
                } else {
                    self.wait(stop, position, delta, timeline, report);
                    return (
                        Step { repeated: stop.repeats, is_held: !stop.repeats, ..early },
                        None,
                    );
                }
            }
        }
        let step = position.advance(delta, mode, timeline, report);
        if step.wrapped {
            self.reset();
        }
        (Step { wrapped: early.wrapped || step.wrapped, branched: early.branched, ..step }, None)
    }

    /// On leaving a stop, the seconds by which it stood short of the wait's end. They count as waited.
    fn leave(&mut self, position: Position) -> f64 {
        let Some((at, end)) = self.released.filter(|(at, _)| position.time == f64::from(*at))
        else {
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
        report: &mut impl Report,
    ) {
        let unhindered = position.time + delta;
        position.move_to(stop.at.into(), timeline, report);
        if stop.repeats {
            self.repeating = Some((stop.from, stop.at));
            // Going round gets it no further.
            position.played += position.distance_to(stop.from);
            position.time = stop.from.into();
            position.touch(timeline, report);
            let into_lap =
                (unhindered - f64::from(stop.end)).max(0.0) % position.distance_to(stop.end);
            position.move_to((position.time + into_lap).min(stop.at.into()), timeline, report);
        }
        let secs = unhindered - position.time;
        match self.delays.iter_mut().rfind(|delay| delay.at == stop.at) {
            Some(delay) => delay.secs += secs,
            None => {
                let from = if stop.repeats { stop.from } else { stop.at };
                self.delays.push(Delay { from, at: stop.at, secs });
            }
        }
        self.stand_at(stop, timeline);
    }

    fn stand_at(&mut self, stop: &Stop, timeline: &Timeline) {
        let mut same_moment =
            timeline.stops[timeline.stops.partition_point(|it| it.at < stop.at)..].iter();
        self.waiting_behind = same_moment.position(|it| it.clip == stop.clip).unwrap_or(0);
        self.waiting_at = Some(stop.at);
    }
}
