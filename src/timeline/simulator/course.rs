//! What comes next: a playhead's way through waits, choices and jumps.

use std::collections::HashSet;

use super::{Conditions, Route, Step, Waits, travel::Position};
use crate::{
    base::curve::moments::has_come,
    timeline::{Next, PlacedMarker, Stop, StopKind, Timeline, kind::SequenceFlags},
};

/// Jumps within one step, so that a ring of them cannot hang the game.
const MAX_JUMPS: usize = 64;

/// Hears of each marker as it is crossed.
pub(crate) trait Report: FnMut(&PlacedMarker) {}

impl<F: FnMut(&PlacedMarker)> Report for F {}

/// Where a playhead is, and how it has come there.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Course {
    pub position: Position,
    pub waits: Waits,
    pub route: Route,
    /// The file that a branch leads to, in the place of the rest of this one.
    pub leaves_for: Option<String>,
    /// Whether the route has yet to be found for where the playhead has been put.
    is_lost: bool,
    /// Whether its last turn was played, and not just found for a seek.
    is_played: bool,
    /// The last exit that was chosen at each stop, by that stop's time.
    answers: Vec<(f32, usize)>,
    /// The flags that its answers have set.
    pub raised: Vec<String>,
}

impl Course {
    /// Seconds on the take's clock.
    #[inline]
    pub fn secs(&self) -> f32 {
        self.position.secs()
    }

    /// Puts the playhead at `t`, with every wait armed again. [`Self::find_route`] must follow.
    pub fn seek(&mut self, t: f32, timeline: &Timeline) {
        let time = f64::from(t.max(0.0).min(timeline.duration));
        self.position = Position { time, played: self.position.played + time - self.position.time };
        self.waits.reset();
        (self.is_lost, self.leaves_for) = (true, None);
    }

    /// The exit that was last chosen at `stop`.
    pub fn answer_at(&self, stop: &Stop) -> Option<usize> {
        Some(self.answers.iter().find(|(at, _)| *at == stop.at)?.1)
    }

    /// Finds how playing would have got to where the playhead has been put.
    #[inline(always)]
    pub fn find_route(&mut self, timeline: &Timeline, conditions: Conditions) {
        if std::mem::take(&mut self.is_lost) && (timeline.has_forks() || self.route.id != 0) {
            self.reroute(timeline, conditions);
        }
    }

    #[cold]
    fn reroute(&mut self, timeline: &Timeline, conditions: Conditions) {
        let t = self.secs();
        if !(self.is_played && self.route.leads_straight_to(t, timeline)) {
            let answer = |stop: &Stop| (conditions.answer)(stop).or(self.answer_at(stop));
            (self.route, self.is_played) =
                (Route::reaching(t, timeline, conditions.flags, answer), false);
        }
        self.waits.reset();
        self.route.turns().for_each(|(end, to)| self.waits.carry_over(end, to));
    }

    /// Goes on to `stop`, and leaves it by one of its exits.
    pub fn take_exit<'a>(
        &mut self,
        stop: &'a Stop,
        exit: usize,
        timeline: &Timeline,
        report: &mut impl Report,
    ) -> Next<'a> {
        let next = stop.leads_to(exit);
        if stop.kind == StopKind::Answer {
            self.answers.retain(|(at, _)| *at != stop.at);
            self.answers.push((stop.at, exit));
            for flag in stop.exits.get(exit).into_iter().flat_map(|it| it.branch.raised()) {
                self.raised.extend((!self.raised.contains(flag)).then(|| flag.clone()));
            }
        }
        self.position.move_to(stop.at.into(), timeline, report);
        match next {
            Next::Onward => {
                self.waits.take_exit(stop.at, stop.end);
                self.position.move_to(stop.end.max(stop.at.next_up()).into(), timeline, report);
            }
            Next::Jump(to) => {
                self.waits.take_exit(stop.at, to);
                self.waits.carry_over(stop.end, to);
                self.route.turn(stop.end, to);
                (self.position.time, self.is_played) = (to.into(), true);
                self.position.touch(timeline, report);
            }
            Next::File(file) => {
                self.waits.take_exit(stop.at, stop.at);
                self.leaves_for = Some(file.into());
            }
        }
        next
    }

    /// Moves by `delta` seconds.
    #[inline]
    pub fn travel(
        &mut self,
        mut delta: f64,
        timeline: &Timeline,
        conditions: Conditions,
        report: &mut impl Report,
    ) -> Step {
        let (is_backward, mut has_branched) = (delta < 0.0, false);
        for _ in 0..MAX_JUMPS {
            if self.leaves_for.is_some() {
                return Step { overrun: Some(0.0), ..Step::default() };
            }
            let (step, jump) =
                self.waits.advance(&mut self.position, delta, timeline, conditions, report);
            if step.wrapped {
                (self.route, self.is_played) = (Route::default(), false);
            }
            let Some((stop, exit, left)) = jump else {
                self.is_lost |= is_backward || step.reversed;
                return Step { branched: step.branched || has_branched, ..step };
            };
            let has_jumped = matches!(self.take_exit(stop, exit, timeline, report), Next::Jump(_));
            has_branched |= step.branched | step.wrapped | has_jumped;
            delta = left;
        }
        Step { branched: true, ..Step::default() }
    }

    /// The choices and jumps that lie ahead, whether or not they are open.
    pub fn forks_ahead<'a>(
        &self,
        timeline: &'a Timeline,
    ) -> impl Iterator<Item = &'a Stop> + use<'a> {
        timeline.forks_from(self.secs())
    }

    /// The first of those that has a way open, with its first open exit.
    fn next_fork<'a>(
        &self,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<(&'a Stop, usize)> {
        self.forks_ahead(timeline).find_map(|fork| Some((fork, fork.open_exits(flags).next()?)))
    }

    /// The choice that can be answered now.
    pub fn offered<'a>(
        &self,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<&'a Stop> {
        let (fork, _) = self.next_fork(timeline, flags).filter(|_| self.leaves_for.is_none())?;
        (fork.kind == StopKind::Answer && has_come(fork.from, self.secs())).then_some(fork)
    }

    /// The choice that is offered, if it has that option open.
    pub fn accepting<'a>(
        &self,
        exit: usize,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<&'a Stop> {
        self.offered(timeline, flags).filter(|stop| stop.open_exits(flags).any(|it| it == exit))
    }

    /// Answers the choice that is offered, if it has that option open, and gives its stop.
    pub fn choose<'a>(
        &mut self,
        exit: usize,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
        report: &mut impl Report,
    ) -> Option<&'a Stop> {
        let stop = self.accepting(exit, timeline, flags)?;
        self.waits.carry_over(self.secs(), stop.at);
        self.take_exit(stop, exit, timeline, report);
        Some(stop)
    }

    /// Goes on to the end, by way of its jumps. Says whether a choice has stopped it first.
    pub fn skip_forward(
        &mut self,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        report: &mut impl Report,
    ) -> bool {
        let mut passed = HashSet::new();
        while self.leaves_for.is_none() {
            match self.next_fork(timeline, flags) {
                None => self.position.move_to(timeline.duration.into(), timeline, report),
                Some((fork, _)) if fork.kind == StopKind::Answer => {
                    if self.secs() < fork.at {
                        self.waits.forget_stop();
                    }
                    self.waits.carry_over(self.secs(), fork.at);
                    self.position.move_to(fork.at.into(), timeline, report);
                    return true;
                }
                // A ring of jumps is passed once.
                Some((fork, exit)) if passed.insert(fork.clip) => {
                    self.take_exit(fork, exit, timeline, report);
                    continue;
                }
                Some(_) => {}
            }
            break;
        }
        false
    }
}
