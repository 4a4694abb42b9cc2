//! A playhead's way through waits, choices and jumps.

use serde::{Deserialize, Serialize};

use super::{
    LoopMode, PlacedMarker, Route, Stop, StopKind, Timeline,
    kind::{Destination, SequenceFlags},
    travel::{Position, Step},
    waits::{Conditions, Waits},
};
use crate::{base::clock::ClockSource, playback::Playback};

/// Jumps within one frame, so that a ring of them cannot hang the game.
const MAX_JUMPS: usize = 64;

/// All of a playhead that lasts from frame to frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Course {
    pub(crate) position: Position,
    pub(crate) waits: Waits,
    pub(crate) rate: f32,
    pub(crate) playback: Playback,
    pub(crate) clock: ClockSource,
    pub(crate) loop_mode: LoopMode,
    /// Whether a bounce has turned it away from the way that it was asked to go.
    pub(crate) is_on_way_back: bool,
    #[serde(default)]
    pub(crate) branching: Branching,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Branching {
    pub route: Route,
    /// Whether the route has yet to be found for where the playhead has been put.
    pub is_lost: bool,
    /// Whether its last turn was played, and not just found for a seek.
    is_played: bool,
    /// The last exit that was chosen at each stop, by that stop's time.
    answers: Vec<(f32, usize)>,
    /// The file that a branch leads to, in the place of the rest of this one.
    pub leaves_for: Option<String>,
}

impl Branching {
    pub fn lost() -> Self {
        Self { is_lost: true, ..Self::default() }
    }
}

impl Course {
    /// Finds how playing would have got to where the playhead has been put.
    #[inline]
    pub(crate) fn find_route(&mut self, timeline: &Timeline, flags: Option<&SequenceFlags>) {
        let Branching { route, is_lost, is_played, answers, .. } = &mut self.branching;
        if !std::mem::take(is_lost) || (!timeline.has_forks() && route.id == 0) {
            return;
        }
        let t = self.position.secs();
        if !(*is_played && route.leads_straight_to(t, timeline)) {
            let answer = |stop: &Stop| Some(answers.iter().find(|(at, _)| *at == stop.at)?.1);
            (*route, *is_played) = (Route::reaching(t, timeline, flags, answer), false);
        }
        self.waits.reset();
        route.turns().for_each(|(end, to)| self.waits.carry_over(end, to));
    }

    /// Leaves `stop` by one of its exits. Says whether that is a jump in time.
    fn take_exit(
        &mut self,
        (stop, exit): (&Stop, usize),
        timeline: &Timeline,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> bool {
        let exit = &stop.exits[exit];
        self.position.move_to(stop.at.into(), timeline, report);
        self.waits.take_exit(stop.at, exit.time.unwrap_or(stop.at));
        match (exit.time, &exit.branch.to) {
            (Some(to), _) if stop.is_onward(to) => {
                self.position.move_to(to.max(stop.at.next_up()).into(), timeline, report)
            }
            (Some(to), _) => {
                self.branching.route.turn(stop.end, to);
                self.branching.is_played = true;
                self.waits.carry_over(stop.end, to);
                self.position = Position(to.into());
                self.position.touch(timeline, report);
                return true;
            }
            (None, Destination::File(file)) => self.branching.leaves_for = Some(file.clone()),
            (None, _) => {}
        }
        false
    }

    /// Moves by `delta` seconds.
    #[inline]
    pub(crate) fn travel(
        &mut self,
        mut delta: f64,
        timeline: &Timeline,
        conditions: Conditions,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> Step {
        let (is_backward, mut has_branched) = (delta < 0.0, false);
        for _ in 0..MAX_JUMPS {
            if self.branching.leaves_for.is_some() {
                return Step { overrun: Some(0.0), ..Step::default() };
            }
            let (step, jump) = self.waits.advance(
                &mut self.position,
                delta,
                self.loop_mode,
                (timeline, conditions),
                report,
            );
            if step.wrapped {
                (self.branching.route, self.branching.is_played) = (Route::default(), false);
            }
            let Some((stop, exit, left)) = jump else {
                self.branching.is_lost |= is_backward || step.reversed;
                return Step { branched: step.branched || has_branched, ..step };
            };
            has_branched |=
                step.branched | step.wrapped | self.take_exit((stop, exit), timeline, report);
            delta = left;
        }
        Step { branched: true, ..Step::default() }
    }

    /// The first choice or jump ahead that has a way open.
    fn next_fork<'a>(
        &self,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<&'a Stop> {
        let t = self.position.secs();
        timeline.forks().find(|fork| fork.at >= t && fork.open_exits(flags).next().is_some())
    }

    /// The choice that can be answered now.
    pub(crate) fn offered<'a>(
        &self,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<&'a Stop> {
        let is_offered = |fork: &&Stop| {
            fork.kind == StopKind::Answer
                && crate::base::curve::moments::has_come(fork.from, self.position.secs())
        };
        self.next_fork(timeline, flags)
            .filter(is_offered)
            .filter(|_| self.branching.leaves_for.is_none())
    }

    /// Answers the choice that is offered, if it has that option open, and gives its stop.
    pub(crate) fn choose<'a>(
        &mut self,
        exit: usize,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> Option<&'a Stop> {
        let stop = self.offered(timeline, flags)?;
        stop.open_exits(flags).find(|&open| open == exit)?;
        self.branching.answers.retain(|(at, _)| *at != stop.at);
        self.branching.answers.push((stop.at, exit));
        self.waits.carry_over(self.position.secs(), stop.at);
        self.take_exit((stop, exit), timeline, report);
        Some(stop)
    }

    /// Goes on to the end, by way of its jumps. Says whether a choice has stopped it first.
    pub(crate) fn skip_forward(
        &mut self,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> bool {
        let mut passed = std::collections::HashSet::new();
        while self.branching.leaves_for.is_none() {
            let Some(fork) = self.next_fork(timeline, flags) else {
                self.position.move_to(timeline.duration.into(), timeline, report);
                break;
            };
            if fork.kind == StopKind::Answer {
                if self.position.secs() < fork.at {
                    self.waits.forget_stop();
                }
                self.waits.carry_over(self.position.secs(), fork.at);
                self.position.move_to(fork.at.into(), timeline, report);
                return true;
            }
            // A ring of jumps is passed once.
            match fork.open_exits(flags).next().filter(|_| passed.insert(fork.clip)) {
                Some(exit) => _ = self.take_exit((fork, exit), timeline, report),
                None => break,
            }
        }
        false
    }
}
