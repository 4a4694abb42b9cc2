//! Which stretches of a timeline a take has played, where choices and jumps have left others out.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::{
    base::curve::moments::has_come,
    timeline::{Next, Stop, StopKind, Timeline, kind::SequenceFlags},
};

/// Past this many legs, one that is played again takes the place of its earlier self.
const MANY_LEGS: usize = 64;

/// A stretch that was played without a jump, in seconds on the take's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    pub from: f32,
    pub to: f32,
    /// It differs between legs that were reached in different ways.
    pub id: u32,
    /// Whether the playhead is on it. Any other was left just before its end.
    pub is_current: bool,
}

impl Leg {
    /// Whether what starts at `start` began on this leg.
    #[inline]
    pub fn begins(&self, start: f32) -> bool {
        has_come(self.from, start) && self.reaches(start)
    }

    #[inline]
    pub fn reaches(&self, start: f32) -> bool {
        if self.is_current { has_come(start, self.to) } else { !has_come(self.to, start) }
    }

    /// Whether any of what lasts from `start` to `end` was played on this leg.
    pub fn meets(&self, start: f32, end: f32) -> bool {
        self.reaches(start) && (has_come(self.from, start) || !has_come(end, self.from))
    }
}

#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Route {
    past: Vec<Leg>,
    /// Where the current leg starts.
    from: f32,
    pub id: u32,
}

impl Default for Route {
    fn default() -> Self {
        Self { past: Vec::new(), from: f32::MIN, id: 0 }
    }
}

/// A route as far as one moment.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    pub past: &'a [Leg],
    pub current: Leg,
}

impl<'a> History<'a> {
    pub fn legs(self) -> impl DoubleEndedIterator<Item = Leg> + Clone + 'a {
        self.past.iter().copied().chain([self.current])
    }

    /// The place among its legs of the last on which what starts at `start` began.
    pub fn leg_of(self, start: f32) -> Option<usize> {
        let current = self.current.begins(start).then_some(self.past.len());
        current.or_else(|| self.past.iter().rposition(|leg| leg.begins(start)))
    }

    /// How it was when the leg at `place` had got to `t`.
    pub fn back_to(self, place: usize, t: f32) -> Self {
        let leg = self.past.get(place).unwrap_or(&self.current);
        Self { past: &self.past[..place], current: Leg { to: t, is_current: true, ..*leg } }
    }
}

impl Route {
    #[inline]
    pub fn until(&self, t: f32) -> History<'_> {
        let current = Leg { from: self.from, to: t, id: self.id, is_current: true };
        History { past: &self.past, current }
    }

    /// Leaves the current leg at `end`, and starts another at `to`.
    pub fn turn(&mut self, end: f32, to: f32) {
        let leg = Leg { from: self.from, to: end, id: self.id, is_current: false };
        if self.past.len() >= MANY_LEGS {
            self.past.retain(|old| (old.from, old.to) != (leg.from, leg.to));
        }
        self.past.push(leg);
        let mixed = [end, to].map(f32::to_bits).into_iter();
        (self.from, self.id) =
            (to, mixed.fold(self.id, |id, bits| (id ^ bits).wrapping_mul(0x0100_0193) >> 1 | 1));
    }

    /// Where each leg was left, and where the next began.
    pub fn turns(&self) -> impl Iterator<Item = (f32, f32)> {
        let starts = self.past.iter().skip(1).map(|leg| leg.from).chain([self.from]);
        self.past.iter().map(|leg| leg.to).zip(starts)
    }

    /// Whether the current leg leads to `t` with no branch on the way.
    pub fn leads_straight_to(&self, t: f32, timeline: &Timeline) -> bool {
        let next = timeline.forks_from(self.from).next();
        has_come(self.from, t) && next.is_none_or(|fork| !has_come(fork.end, t))
    }

    /// A route by which playing gets to `t`. At a choice it tries the exit that `preferred` gives, and then the others in order.
    pub fn reaching(
        t: f32,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        preferred: impl Fn(&Stop) -> Option<usize>,
    ) -> Self {
        let forks: Vec<_> = timeline.forks().collect();
        let mut is_tried = vec![false; forks.len()];
        // Each turn that was tried: where it left and arrived, and the turn before it.
        let mut turns: Vec<(f32, f32, Option<usize>)> = Vec::new();
        // The next fork, and the last turn. Ways that play would not take wait at the back.
        let mut open = VecDeque::from([(0, None::<usize>)]);
        while let Some((next, last_turn)) = open.pop_front() {
            let from = last_turn.map_or(f32::MIN, |turn| turns[turn].1);
            if has_come(from, t) && forks.get(next).is_none_or(|fork| !has_come(fork.end, t)) {
                let taken = std::iter::successors(last_turn, |&turn| turns[turn].2);
                let mut route = Self::default();
                for turn in taken.collect::<Vec<_>>().into_iter().rev() {
                    route.turn(turns[turn].0, turns[turn].1);
                }
                return route;
            }
            let Some(fork) =
                forks.get(next).filter(|_| !std::mem::replace(&mut is_tried[next], true))
            else {
                continue;
            };
            let likely: Vec<_> = match fork.kind {
                StopKind::Answer => {
                    preferred(fork).into_iter().chain(fork.open_exits(flags)).collect()
                }
                _ => fork.open_exits(flags).take(1).collect(),
            };
            let mut through = |exit: usize| match fork.leads_to(exit) {
                Next::Onward => {
                    Some((forks.partition_point(|other| other.at <= fork.at), last_turn))
                }
                Next::Jump(to) => {
                    turns.push((fork.end, to, last_turn));
                    Some((forks.partition_point(|other| other.at < to), Some(turns.len() - 1)))
                }
                Next::File(_) => None,
            };
            open.extend((0..fork.exits.len()).filter_map(&mut through));
            match likely.is_empty() {
                true => open.push_front((next + 1, last_turn)),
                false => open.push_back((next + 1, last_turn)),
            }
            likely.into_iter().rev().filter_map(through).for_each(|way| open.push_front(way));
        }
        Self::default()
    }
}
