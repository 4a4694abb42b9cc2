//! Where a take was, by the answers, lines and markers that led there, and finding that again in a file that has changed.

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    base::curve::moments::{earliest, has_come, just_before, latest},
    timeline::{
        Next, PlacedClip, PlacedMarker, Stop, StopKind, Timeline,
        kind::SequenceFlags,
        simulator::{Course, Delay, Holding, Leg, Waits},
    },
};

/// Lines and markers before the playhead that are kept, in case the nearest is gone.
const KEPT_LANDMARKS: usize = 4;
/// Letters of a caption that tell it from the others.
const CAPTION_LETTERS: usize = 60;
/// Seconds within which a stop is the one that a saved time means.
const NEAR: f32 = 2e-3;

/// What a clip or a marker is known by, wherever it lies. With no `kind`, only its place counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Landmark {
    pub kind: String,
    /// A line's id, or the name of a marker, a wait or a choice.
    pub name: String,
    pub caption: String,
    /// The clip's target.
    pub who: String,
    /// How many that are just like it come before it.
    pub nth: usize,
}

impl Landmark {
    pub fn of_clip(timeline: &Timeline, clip: &PlacedClip) -> Self {
        let data = &clip.source.data;
        Self {
            kind: data.name.into(),
            name: data.plan.hold.as_ref().map(|hold| hold.name.clone()).unwrap_or_default(),
            caption: (data.caption)(&*data.value).chars().take(CAPTION_LETTERS).collect(),
            who: clip.target.map(|role| timeline.roles.all[role].name.clone()).unwrap_or_default(),
            nth: 0,
        }
    }

    /// The one at `place` among `all`.
    pub fn among(all: &[Self], place: usize) -> Self {
        Self {
            nth: all[..place].iter().filter(|it| **it == all[place]).count(),
            ..all[place].clone()
        }
    }

    /// 0 for another thing. A name that has stayed counts for more than words that have.
    fn likeness(&self, other: &Self) -> u8 {
        let is_named = !self.name.is_empty() && self.name == other.name;
        let is_worded =
            !self.caption.is_empty() && (&self.caption, &self.who) == (&other.caption, &other.who);
        u8::from(self.kind == other.kind) * (2 * u8::from(is_named) + u8::from(is_worded))
    }

    /// Its place among `all`.
    pub fn find(&self, all: &[Self]) -> Option<usize> {
        let best = all.iter().map(|it| self.likeness(it)).max().filter(|best| *best > 0)?;
        (0..all.len())
            .filter(|&it| self.likeness(&all[it]) == best)
            .take(self.nth.saturating_add(1))
            .last()
    }

    fn describe(&self) -> String {
        if self.caption.is_empty() { &self.name } else { &self.caption }.clone()
    }
}

/// A landmark that the playhead is in or has passed, with its seconds on the take's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spot {
    landmark: Landmark,
    from: f32,
    end: f32,
}

/// A choice or a jump that the take has come by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Turn {
    pub fork: Landmark,
    /// Seconds at which it ended.
    pub secs: f32,
    /// `None` if no way was open.
    pub way: Option<Way>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Way {
    /// The option's text, and the marker that it led to.
    pub text: String,
    pub to: String,
    /// Its place among the options, for a fork with no landmark.
    pub index: Option<usize>,
}

/// The stops that the take had to do with, each by its seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedWaits {
    pub waiting: Option<f32>,
    /// How many stops of that same moment come before it.
    pub waiting_behind: usize,
    pub repeating: Option<f32>,
    pub released: Option<f32>,
    pub is_hurried: bool,
    /// Each stretch that the playhead kept to, and for how many seconds. Music plays on through them.
    pub delays: Vec<(f32, f32, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    /// Seconds on the take's clock, and those at which it came by the last of `turns`.
    pub secs: f64,
    pub since: f32,
    pub turns: Vec<Turn>,
    /// Since the last turn, the nearest first.
    pub spots: Vec<Spot>,
    /// The names of the markers that have fired, once for each time. `None` if that is not known.
    pub markers: Option<Vec<String>>,
    pub waits: SavedWaits,
    /// The file that a branch has just led to.
    pub leaves_for: Option<String>,
}

/// A place, as today's file has it.
pub(super) struct Found<'a> {
    pub course: Course,
    /// Markers before it that have not fired, and the names of those after it that have.
    pub missed: Vec<&'a PlacedMarker>,
    pub spent: Vec<String>,
    /// What is gone, if this is an earlier place.
    pub lost: Option<String>,
}

/// A part of the way that has no choice or jump within it.
struct Stretch<'a> {
    /// As it is at `from`.
    course: Course,
    from: f32,
    /// What ends it, unless that is the file's end.
    fork: Option<&'a Stop>,
}

/// The lines, waits, choices and markers from `from` to `to` seconds, in order of start.
fn spots(timeline: &Timeline, from: f32, to: f32) -> Vec<Spot> {
    let markers = timeline.markers_between(earliest(from), latest(to)).iter().map(|it| {
        let landmark = Landmark { kind: "marker".into(), name: it.name.clone(), ..default() };
        Spot { landmark, from: it.time, end: it.time }
    });
    let stops = timeline
        .stops
        .iter()
        .filter(|it| it.kind != StopKind::Jump && it.at >= from && has_come(it.from, to));
    let stops =
        stops.map(|it| Spot { landmark: of_stop(timeline, it), from: it.from, end: it.end });
    let mut all: Vec<_> = markers.chain(stops).collect();
    all.sort_by(|a, b| a.from.total_cmp(&b.from));
    all
}

fn of_stop(timeline: &Timeline, stop: &Stop) -> Landmark {
    Landmark::of_clip(timeline, &timeline.clips.all[stop.clip])
}

fn landmarks(spots: &[Spot]) -> Vec<Landmark> {
    spots.iter().map(|it| it.landmark.clone()).collect()
}

/// The markers that playing has crossed on the way to where `course` is.
fn markers_passed<'a>(course: &Course, timeline: &'a Timeline) -> Vec<&'a PlacedMarker> {
    let legs = course.route.until(course.secs()).legs();
    let between = |leg: Leg| {
        timeline.markers_between(
            earliest(leg.from),
            latest(if leg.is_current { leg.to } else { just_before(leg.to) }),
        )
    };
    legs.flat_map(between).collect()
}

impl Place {
    /// Markers count only for a take that runs forward. `spent` are those ahead that have fired.
    pub fn of(
        course: &Course,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        spent: Option<&[String]>,
    ) -> Self {
        let (t, mut turns, mut since) = (course.secs(), Vec::new(), 0.0);
        let jumps = course.route.turns().map(|(_, to)| Some(to)).chain([None]);
        for (leg, jump) in course.route.until(t).legs().zip(jumps) {
            since = leg.from.max(0.0);
            for fork in timeline.forks_from(leg.from).take_while(|fork| fork.at < leg.to) {
                let exits = course.answer_at(fork).into_iter().chain(fork.open_exits(flags));
                let leading = |next| {
                    exits
                        .clone()
                        .chain(0..fork.exits.len())
                        .find(|&exit| fork.leads_to(exit) == next)
                };
                let taken = jump
                    .filter(|_| has_come(leg.to, fork.end))
                    .and_then(|to| leading(Next::Jump(to)));
                let exit = taken
                    .or_else(|| exits.clone().find(|&exit| fork.leads_to(exit) == Next::Onward));
                let branch = exit.map(|exit| &fork.exits[exit].branch);
                let way = branch.map(|it| Way {
                    text: it.name.clone(),
                    to: it.to.name().into(),
                    index: None,
                });
                turns.push(Turn { fork: of_stop(timeline, fork), secs: fork.end, way });
                since = fork.end;
                if taken.is_some() {
                    break;
                }
            }
        }
        let passed = spots(timeline, since, t);
        let all = landmarks(&passed);
        let mut nearest: Vec<_> = (0..passed.len()).rev().collect();
        nearest.sort_by_key(|&it| passed[it].end <= t);
        nearest.truncate(KEPT_LANDMARKS);
        let fired = |spent: &[String]| {
            markers_passed(course, timeline)
                .into_iter()
                .map(|it| &it.name)
                .chain(spent)
                .cloned()
                .collect()
        };
        let (Holding { waiting, repeating, released, is_hurried }, waiting_behind) =
            (course.waits.holding(), course.waits.waiting_behind);
        let delays = course.waits.delays.iter().map(|it| (it.from, it.at, it.secs)).collect();
        Self {
            secs: course.position.time,
            since,
            turns,
            spots: nearest
                .into_iter()
                .map(|it| Spot { landmark: Landmark::among(&all, it), ..passed[it] })
                .collect(),
            markers: spent.map(fired),
            waits: SavedWaits { waiting, waiting_behind, repeating, released, is_hurried, delays },
            leaves_for: course.leaves_for.clone(),
        }
    }

    /// Plays the saved turns, and any jumps that are new, as far as a choice that has no answer.
    ///
    /// Gives the stretches since the last turn that it could take, and the turns that are left.
    fn retrace<'a>(
        &self,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
    ) -> (Vec<Stretch<'a>>, &[Turn]) {
        let is_at = |turn: &Turn, fork: &Stop| (fork.end - turn.secs).abs() < NEAR;
        let (has_landmarks, has_times) = (
            self.markers.is_some()
                || self.turns.iter().any(|it| !it.fork.kind.is_empty())
                || !self.spots.is_empty(),
            self.turns.iter().all(|turn| timeline.forks().any(|fork| is_at(turn, fork))),
        );
        let (mut course, mut turns, mut from, mut stretches) =
            (Course::default(), &self.turns[..], 0.0, Vec::new());
        let (mut forks, mut new_jumps) = (course.forks_ahead(timeline), Vec::new());
        loop {
            let fork = forks.next();
            stretches.push(Stretch { course: course.clone(), from, fork });
            let Some(fork) = fork else { break };
            let landmark = of_stop(timeline, fork);
            let is_same = |(place, turn): &(usize, &Turn)| match has_landmarks {
                // A choice whose options were all reworded still leads where it did.
                true => {
                    turn.fork.likeness(&landmark) > 0
                        || *place == 0
                            && turn.fork.kind == landmark.kind
                            && fork.kind == StopKind::Answer
                            && turn.exit(fork).is_some()
                }
                false if has_times => *place == 0 && is_at(turn, fork) && turn.exit(fork).is_some(),
                false => *place == 0 && turn.exit(fork).is_some(),
            };
            let exit = match (turns.iter().enumerate().find(is_same), fork.open_exits(flags).next())
            {
                (Some((_, turn)), _) if turn.way.is_some() && turn.exit(fork).is_none() => break,
                (Some((place, turn)), _) => {
                    (turns, stretches) = (&turns[place + 1..], Vec::new());
                    turn.exit(fork)
                }
                (None, exit) if exit.is_none() || !has_landmarks => None,
                (None, exit) if fork.kind == StopKind::Jump && !new_jumps.contains(&fork.clip) => {
                    new_jumps.push(fork.clip);
                    exit
                }
                (None, _) => break,
            };
            from = match exit
                .map(|exit| course.take_exit(fork, exit, timeline, &mut |_: &PlacedMarker| {}))
            {
                Some(Next::Jump(to)) => to,
                _ => fork.end,
            };
            if course.leaves_for.is_some() {
                stretches.push(Stretch { course, from: fork.at, fork: Some(fork) });
                break;
            } else if exit.is_some() {
                forks = course.forks_ahead(timeline);
            }
        }
        (stretches, turns)
    }

    /// Where it is in `timeline`.
    pub fn find<'a>(&self, timeline: &'a Timeline, flags: Option<&SequenceFlags>) -> Found<'a> {
        let (stretches, untaken) = self.retrace(timeline, flags);
        let limit = |stretch: &Stretch| {
            stretch.fork.map_or(timeline.duration, |fork| fork.at).max(stretch.from)
        };
        let of_stretch = |it: &Stretch| spots(timeline, it.from, limit(it));
        let (owners, now): (Vec<_>, Vec<_>) = stretches
            .iter()
            .flat_map(|it| of_stretch(it).into_iter().map(move |spot| (it, spot)))
            .unzip();
        let (all, last) = (landmarks(&now), &stretches[stretches.len() - 1]);
        let found = self
            .spots
            .iter()
            .enumerate()
            .find_map(|(place, old)| Some((place, old, old.landmark.find(&all)?)));
        let start = |since: f32| Spot { landmark: default(), from: since, end: since };
        let (before, after) = (start(self.since), start(stretches[0].from));
        let (stretch, anchor) = match (found, untaken.iter().find(|turn| turn.way.is_some())) {
            (Some((0, old, new)), _) => (owners[new], Ok((old, &now[new]))),
            (Some((_, old, new)), _) => (
                owners[new],
                Err(if f64::from(old.end) <= self.secs { now[new].end } else { now[new].from }),
            ),
            (None, Some(_)) if last.fork.is_some_and(|it| it.kind == StopKind::Answer) => {
                (last, Err(last.fork.map_or(0.0, |it| it.from)))
            }
            (None, None) if self.spots.is_empty() => (&stretches[0], Ok((&before, &after))),
            (None, _) => (&stretches[0], Err(stretches[0].from)),
        };
        let mut course = stretch.course.clone();
        let is_timed = self.markers.is_none() && self.spots.is_empty();
        let time = match anchor {
            Ok((old, new)) => self.time_by(old, new, timeline, is_timed),
            Err(time) => time.into(),
        };
        // A save that knows no landmarks does not say which closed jumps it had passed.
        let limit = if is_timed { timeline.duration } else { limit(stretch) };
        course.position.time =
            time.max(f64::from(stretch.from) - f64::from(NEAR)).min(limit.into());
        course.leaves_for = course.leaves_for.or(self.leaves_for.clone());
        match anchor {
            Ok((old, new)) => course.waits = self.waits.restore(timeline, old, new),
            Err(_) => course.waits.forget_stop(),
        }

        let mut fired = HashMap::<_, usize>::new();
        self.markers.iter().flatten().for_each(|name| *fired.entry(name).or_default() += 1);
        let mut missed = markers_passed(&course, timeline);
        missed.retain(|marker| {
            let left = fired.get_mut(&marker.name).filter(|left| **left > 0).map(|left| *left -= 1);
            left.is_none() && self.markers.is_some()
        });
        let spent = fired
            .into_iter()
            .flat_map(|(name, left)| std::iter::repeat_n(name.clone(), left))
            .collect();
        let gone = || match untaken.iter().find_map(|turn| turn.way.as_ref()) {
            Some(way) => if way.text.is_empty() { &way.to } else { &way.text }.clone(),
            None => self.spots.first().map(|it| it.landmark.describe()).unwrap_or_default(),
        };
        Found { course, missed, spent, lost: anchor.is_err().then(gone) }
    }

    /// Its seconds, now that the landmark `old` is at `new`.
    fn time_by(&self, old: &Spot, new: &Spot, timeline: &Timeline, is_timed: bool) -> f64 {
        let [old_end, new_end] = [old, new].map(|it| f64::from(just_before(it.end).max(it.from)));
        if self.secs < f64::from(old.end) && old.from < old.end {
            let into = self.secs + f64::from(new.from) - f64::from(old.from);
            return if self.secs >= old_end { new_end } else { into.min(new_end) };
        }
        // What has been put in since is played, and not passed over.
        let later = timeline
            .stops
            .iter()
            .filter(|it| it.kind != StopKind::Jump && has_come(new.end, it.from) && !is_timed);
        let next = later.map(|it| it.from).fold(f32::MAX, f32::min);
        (self.secs + f64::from(new.end) - f64::from(old.end)).min(next.into())
    }
}

impl Turn {
    /// The place of the exit of `fork` that it took.
    fn exit(&self, fork: &Stop) -> Option<usize> {
        let (way, all) = (self.way.as_ref()?, || fork.exits.iter().map(|exit| &exit.branch));
        if self.fork.kind.is_empty() {
            let exit =
                way.index
                    .filter(|_| fork.kind == StopKind::Answer)
                    .or((way.index.is_none() && fork.kind == StopKind::Jump).then_some(0));
            return exit.filter(|&exit| exit < fork.exits.len());
        }
        let by_text = || all().position(|it| !way.text.is_empty() && it.name == way.text);
        let by_marker = || all().position(|it| !way.to.is_empty() && it.to.name() == way.to);
        let by_both = all().position(|it| it.name == way.text && it.to.name() == way.to);
        by_both.or_else(by_text).or_else(by_marker)
    }
}

impl SavedWaits {
    /// Now that the landmark `old` is at `new`.
    fn restore(&self, timeline: &Timeline, old: &Spot, new: &Spot) -> Waits {
        let moved =
            |t: f32| t + if t < old.end - NEAR { new.from - old.from } else { new.end - old.end };
        let stop = |at: Option<f32>, behind: usize| {
            let at = moved(at?);
            let first = timeline.stops.partition_point(|stop| stop.at < at - NEAR);
            timeline.stops[first..]
                .iter()
                .take_while(|stop| stop.at <= at + NEAR)
                .take(behind.saturating_add(1))
                .last()
        };
        let repeats = |at: f32| {
            timeline.stops.iter().find(|it| it.repeats && (it.at - moved(at)).abs() <= NEAR)
        };
        let holding = Holding {
            waiting: stop(self.waiting, self.waiting_behind),
            repeating: self.repeating.and_then(repeats),
            released: stop(self.released, usize::MAX),
            is_hurried: self.is_hurried,
        };
        let snapped = |t: f32| {
            stop(Some(t), 0).filter(|_| old.end != new.end).map_or(moved(t), |stop| stop.at)
        };
        let delays = self.delays.iter().filter(|(.., secs)| secs.is_finite());
        let delays =
            delays.map(|&(from, at, secs)| Delay { from: snapped(from), at: snapped(at), secs });
        Waits::resuming(holding, delays.collect(), timeline)
    }
}
