//! Which moment of the timeline each moment of an export shows, along its route and through its holds.

use std::collections::HashSet;

use bevy::prelude::*;

use super::{ExportError, ExportSettings};
use crate::{
    base::curve::moments::{earliest, has_come, just_before, latest},
    playback::Holds,
    timeline::{
        Next, PlacedMarker, Route, Stop, StopKind, Timeline, kind::SequenceFlags, simulator::Course,
    },
};

/// A stretch in which the playhead runs, or stands still for a long line.
pub(super) struct Span {
    /// Seconds into the export.
    pub start: f64,
    pub secs: f64,
    /// Seconds on the take's clock at its start.
    pub time: f32,
    pub is_held: bool,
    /// Whether the playhead jumps to it, even if the route is the same.
    pub is_first: bool,
    pub route: Route,
}

impl Span {
    /// One in which the playhead runs, and that has no length yet.
    pub fn new(start: f64, time: f32, route: &Route) -> Self {
        Self { start, secs: 0.0, time, is_held: false, is_first: false, route: route.clone() }
    }

    /// The take's time at `secs` into the export.
    pub fn time_at(&self, secs: f64) -> f64 {
        f64::from(self.time) + if self.is_held { 0.0 } else { secs - self.start }
    }

    pub fn end(&self) -> f64 {
        self.start + self.secs
    }
}

/// In order, with no gaps. Never empty.
pub(super) struct Itinerary(pub Vec<Span>);

/// Picks the exit of each choice and jump, so that the export always comes to an end.
struct Router<'a> {
    stated: Vec<&'a String>,
    /// The game's, with those that its own answers set.
    flags: SequenceFlags,
    /// Each stop's clip, with an exit that has been taken.
    chosen: HashSet<(usize, usize)>,
    jumps_since_choice: HashSet<usize>,
}

/// What an export does at a choice or a jump.
pub(super) enum Decision {
    Take(usize),
    /// It would only go round again, or the viewer is to be asked.
    End,
}

impl Router<'_> {
    /// `None` passes the stop by.
    fn decide(&mut self, stop: &Stop) -> Option<Decision> {
        let mut open = Vec::from_iter(stop.open_exits(Some(&self.flags))).into_iter();
        if stop.kind == StopKind::Jump {
            let (exit, is_new) = (open.next()?, self.jumps_since_choice.insert(stop.clip));
            return Some(if is_new { Decision::Take(exit) } else { Decision::End });
        }
        let named = |(place, name): (usize, &&String)| Some((place, stop.exit_called(name)?));
        let exit = match self.stated.iter().enumerate().find_map(named) {
            Some((place, exit)) => {
                self.stated.remove(place);
                exit
            }
            None => {
                open.clone().next()?;
                let Some(exit) = open.find(|&exit| !self.chosen.contains(&(stop.clip, exit)))
                else {
                    return Some(Decision::End);
                };
                exit
            }
        };
        self.chosen.insert((stop.clip, exit));
        stop.exits[exit].branch.raised().for_each(|flag| self.flags.set(flag, true));
        self.jumps_since_choice.clear();
        Some(Decision::Take(exit))
    }
}

impl Itinerary {
    pub fn new(
        timeline: &Timeline,
        settings: &ExportSettings,
        flags: Option<&SequenceFlags>,
        holds: &mut Holds,
    ) -> Result<Self, ExportError> {
        let (stated, flags) = (settings.route.iter().collect(), SequenceFlags::with(flags, &[]));
        let mut router = Router { stated, flags, chosen: default(), jumps_since_choice: default() };
        let itinerary = Self::along(&mut default(), timeline, holds, |stop| router.decide(stop));
        match router.stated.first().filter(|_| !settings.allows_unused_route) {
            Some(name) => {
                Err(ExportError::Settings(format!("no choice on the route has an option {name:?}")))
            }
            None => Ok(itinerary),
        }
    }

    /// Runs `course` on from where it is. `decide` picks the way at each fork, as [`Router::decide`] does.
    pub fn along<'a>(
        course: &mut Course,
        timeline: &'a Timeline,
        holds: &mut Holds,
        mut decide: impl FnMut(&'a Stop) -> Option<Decision>,
    ) -> Self {
        let mut spans = Self(vec![Span::new(0.0, course.secs(), &course.route)]);
        loop {
            let fork = course.forks_ahead(timeline).find_map(|fork| Some((fork, decide(fork)?)));
            let on_the_way = course.secs()..=fork.as_ref().map_or(f32::MAX, |(fork, _)| fork.at);
            for stop in
                timeline.stops.iter().filter(|it| !it.has_exits() && on_the_way.contains(&it.at))
            {
                let overrun =
                    f64::from(holds.overrun(stop, &course.route)) - spans.held_since(stop.from);
                if overrun > 1e-3 {
                    spans.go(stop.at, stop.at, course);
                    spans.hold(overrun);
                }
            }
            let end = match fork {
                None => timeline.duration,
                Some((fork, Decision::End)) => fork.end,
                Some((fork, Decision::Take(exit))) => {
                    match course.take_exit(fork, exit, timeline, &mut |_: &PlacedMarker| {}) {
                        Next::File(_) => fork.end,
                        Next::Onward => continue,
                        Next::Jump(to) => {
                            spans.go(fork.end, to, course);
                            continue;
                        }
                    }
                }
            };
            spans.run_to(end);
            return spans;
        }
    }

    fn last(&self) -> &Span {
        &self.0[self.0.len() - 1]
    }

    fn run_to(&mut self, t: f32) {
        if let Some(span) = self.0.last_mut() {
            span.secs = (f64::from(t) - f64::from(span.time)).max(0.0);
        }
    }

    /// Runs as far as `end`, and starts another span at `time`, on the route of `course`.
    fn go(&mut self, end: f32, time: f32, course: &Course) {
        self.run_to(end);
        self.0.push(Span::new(self.secs(), time, &course.route));
    }

    /// Stands still for `secs` before the last span, which has not run yet.
    fn hold(&mut self, secs: f64) {
        let Some(next) = self.0.pop() else { return };
        self.0.push(Span { secs, is_held: true, route: next.route.clone(), ..next });
        self.0.push(Span { start: next.start + secs, is_first: false, ..next });
    }

    /// Seconds that the current leg has been held for since `t`.
    fn held_since(&self, t: f32) -> f64 {
        let leg = self.last().route.id;
        let on_leg = self.0.iter().rev().take_while(|span| span.route.id == leg && span.time >= t);
        on_leg.filter(|span| span.is_held).map(|span| span.secs).sum()
    }

    pub fn secs(&self) -> f64 {
        self.last().end()
    }

    /// The place of the span that is under way at `secs`.
    fn place(&self, secs: f64) -> usize {
        self.0.partition_point(|span| has_come(span.start as f32, secs as f32)).saturating_sub(1)
    }

    pub fn span_at(&self, secs: f64) -> &Span {
        &self.0[self.place(secs)]
    }

    /// Seconds for which the playhead has stood where it is at `secs`, which may be at several stops.
    pub fn held_for(&self, secs: f64) -> f32 {
        let (place, mut held) = (self.place(secs), 0.0);
        let (t, leg) = (self.0[place].time_at(secs) as f32, self.0[place].route.id);
        for span in self.0[..=place]
            .iter()
            .rev()
            .take_while(|it| it.route.id == leg && has_come(t, it.time))
        {
            held += if span.is_held { span.secs.min(secs - span.start) } else { 0.0 };
            if span.is_first {
                break;
            }
        }
        held as f32
    }

    /// Whether a span that the playhead jumps to begins after `before`, and by `secs`.
    pub fn starts_anew(&self, before: f64, secs: f64) -> bool {
        self.0[self.place(before)..=self.place(secs)].iter().skip(1).any(|span| span.is_first)
    }

    /// When the export first shows the take's time `t`, if it does.
    pub fn first_showing(&self, t: f32) -> Option<f64> {
        let shows = |span: &&Span| {
            !span.is_held
                && (span.time_at(span.start)..=span.time_at(span.end())).contains(&t.into())
        };
        self.0.iter().find(shows).map(|span| span.start + f64::from(t - span.time))
    }

    /// The markers that are passed after `before`, or from the start, and by `secs`.
    pub fn markers<'a>(
        &self,
        timeline: &'a Timeline,
        before: Option<f64>,
        secs: f64,
    ) -> Vec<&'a PlacedMarker> {
        let (first, last) = (before.map_or(0, |before| self.place(before)), self.place(secs));
        let in_span = |place: usize| {
            let span = &self.0[place];
            let is_other_leg =
                |other: Option<&Span>| other.is_none_or(|it| it.route.id != span.route.id);
            let low = match before.filter(|_| place == first) {
                Some(before) => latest(span.time_at(before) as f32),
                None if is_other_leg(place.checked_sub(1).map(|it| &self.0[it])) => {
                    earliest(span.time)
                }
                None => latest(span.time),
            };
            let end = span.time_at(span.end()) as f32;
            let high = match () {
                _ if place == last => span.time_at(secs) as f32,
                _ if is_other_leg(self.0.get(place + 1)) => just_before(end),
                _ => end,
            };
            timeline.markers_between(low, latest(high))
        };
        (first..=last).flat_map(in_span).collect()
    }
}
