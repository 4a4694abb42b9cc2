//! The moments at which a playhead waits, or goes somewhere else.

use super::{
    Clips, Part, PlacedClip,
    kind::{Branch, ClipPlan, Destination, SequenceFlags},
};
use crate::base::curve::moments::{has_come, just_before};

/// Seconds of silence before the next line that a press leaves out as well.
const LONGEST_PAUSE: f32 = 1.0;

/// Seconds. A shorter clip has no moment of its own for the playhead to stand at.
const SHORTEST_AWAITED: f32 = 1e-3;

/// Of the stops at one moment, the earlier kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StopKind {
    /// It waits until one of its exits is chosen.
    Answer,
    /// It waits until the game says to go on.
    Continue,
    /// It waits for as long as its clip still needs.
    Timed,
    /// It takes its first open exit at once.
    Jump,
}

/// All times are seconds on the take's clock.
pub(crate) struct Stop {
    pub kind: StopKind,
    pub name: String,
    /// Its place in [`Clips::all`].
    pub clip: usize,
    /// From here on the game may already say to go on.
    pub from: f32,
    /// Where the playhead stands: just short of `end`, so that a caption which ends with the clip still shows.
    pub at: f32,
    pub end: f32,
    /// Whether it goes round from `from` meanwhile.
    pub repeats: bool,
    /// Where the playhead goes at once when it is told to go on, if it does.
    pub hurries_to: Option<f32>,
    pub exits: Vec<Exit>,
    /// Whether it is timed by its clip's motion. The game cannot hurry that, and no earlier wait counts toward it.
    pub awaits_motion: bool,
}

pub(crate) struct Exit {
    pub branch: Branch,
    /// `None` for one that leads to another file.
    time: Option<f32>,
}

/// Where an exit leads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Next<'a> {
    /// To whatever follows the stop.
    Onward,
    /// To this time on the take's clock.
    Jump(f32),
    /// To the file at this asset path.
    File(&'a str),
}

impl Stop {
    pub fn has_exits(&self) -> bool {
        !self.exits.is_empty()
    }

    /// The places of the exits that `flags` leave open.
    pub fn open_exits(&self, flags: Option<&SequenceFlags>) -> impl Iterator<Item = usize> + Clone {
        (0..self.exits.len()).filter(move |&exit| self.exits[exit].branch.is_open(flags))
    }

    /// The place of the exit that a stated route means by `name`.
    #[cfg_attr(not(any(feature = "export", feature = "viewfinder")), allow(dead_code))]
    pub fn exit_called(&self, name: &str) -> Option<usize> {
        self.exits.iter().position(|exit| exit.branch.is_called(name))
    }

    /// What follows if it is left by the exit at `exit`.
    pub fn leads_to(&self, exit: usize) -> Next<'_> {
        let Some(Exit { branch, time }) = self.exits.get(exit) else { return Next::Onward };
        match (*time, &branch.to) {
            (Some(to), _) if !(has_come(to, self.end) && has_come(self.end, to)) => Next::Jump(to),
            (None, Destination::File(file)) => Next::File(file),
            _ => Next::Onward,
        }
    }
}

/// In order of time. A hold that outlasts its sequence holds at that sequence's end.
pub(super) fn place(
    parts: &[Part],
    clips: &Clips,
    duration: f32,
    warnings: &mut Vec<String>,
) -> Vec<Stop> {
    let mut stops = Vec::new();
    let holds = |plan: &ClipPlan| plan.hold.is_some() || !plan.branches.is_empty();
    for (clip, placed) in clips.all.iter().enumerate().filter(|(_, it)| holds(it.plan())) {
        let (plan, part) = (&placed.source.data.plan, &parts[placed.part]);
        let hold = plan.hold.clone().unwrap_or_default();
        let kind = match (&plan.hold, plan.branches.is_empty()) {
            (None, _) => StopKind::Jump,
            (Some(_), false) => StopKind::Answer,
            (Some(hold), true) if hold.is_timed => StopKind::Timed,
            (Some(_), true) => StopKind::Continue,
        };
        let (from, end) = (placed.start.max(0.0), placed.end.min(duration));
        if plan.awaits_motion && end - from < SHORTEST_AWAITED {
            continue;
        } else if !has_come(from, duration) {
            if kind == StopKind::Continue {
                let (file, name) = (&part.file.label, &hold.name);
                warnings.push(format!(
                    "{file}: the wait {name:?} starts after the end, so it never holds"
                ));
            }
        } else if has_come(from, end) {
            // What starts just where a branch is taken belongs to one of the ways on.
            let earliest = if plan.branches.is_empty() { from.min(duration) } else { 0.0 };
            let at = just_before(end).max(earliest);
            stops.push(Stop {
                exits: exits(placed, part, end, duration, warnings),
                hurries_to: hold.is_cut_short.then_some(end),
                repeats: hold.repeats && at > from,
                from: from.min(at),
                name: hold.name,
                awaits_motion: plan.awaits_motion,
                kind,
                clip,
                at,
                end,
            });
        }
    }
    stops.sort_by(|a, b| a.at.total_cmp(&b.at));
    for same_moment in stops.chunk_by_mut(|a, b| has_come(b.at, a.at)) {
        let at = same_moment[0].at;
        if same_moment.iter().any(|stop| stop.kind != StopKind::Continue) {
            same_moment.iter_mut().for_each(|stop| stop.at = at);
            same_moment.sort_by_key(|stop| stop.kind);
        }
    }
    stops.iter_mut().filter(|stop| stop.awaits_motion).for_each(|stop| stop.from = stop.at);
    skip_short_pauses(&mut stops);
    stops
}

fn exits(
    clip: &PlacedClip,
    part: &Part,
    end: f32,
    duration: f32,
    warnings: &mut Vec<String>,
) -> Vec<Exit> {
    let exit = |branch: &Branch| {
        let time = match &branch.to {
            Destination::File(_) => None,
            Destination::Onward => Some(end),
            Destination::Marker(name) => {
                let marker = part.sequence().markers().iter().find(|marker| marker.name == *name);
                let time = marker.map(|marker| part.take_time(marker.time));
                if time.is_none() {
                    let file = &part.file.label;
                    warnings
                        .push(format!("{file} has no marker {name:?}, so the take just goes on"));
                }
                Some(time.map_or(end, |t| t.max(part.start).min(part.end).clamp(0.0, duration)))
            }
        };
        let mut branch = branch.clone();
        // The same words in another file are another option.
        if !branch.once.is_empty() {
            branch.once = format!("{}#{}", part.file.label, branch.once);
        }
        Exit { branch, time }
    };
    clip.source.data.plan.branches.iter().map(exit).collect()
}

fn skip_short_pauses(stops: &mut [Stop]) {
    let hurried = stops.iter().filter(|stop| stop.hurries_to.is_some());
    let mut starts: Vec<_> = hurried.map(|stop| stop.from).collect();
    starts.sort_by(f32::total_cmp);
    for end in stops.iter_mut().filter_map(|stop| stop.hurries_to.as_mut()) {
        let next = starts.get(starts.partition_point(|&start| !has_come(*end, start)));
        *end = next.filter(|&&start| start - *end <= LONGEST_PAUSE).map_or(*end, |start| *start);
    }
}

impl super::Timeline {
    /// Whether a take that gets to `t` plays no more of this timeline.
    pub fn ends_at(&self, t: f32) -> bool {
        let is_last = |t: f32| has_come(self.duration, t);
        let leaves = |fork: &Stop| {
            let leaves = |exit| match fork.leads_to(exit) {
                Next::Onward => false,
                Next::Jump(to) => is_last(to),
                Next::File(_) => true,
            };
            has_come(fork.end, t)
                && (0..fork.exits.len()).all(leaves)
                && fork.open_exits(None).next().is_some()
        };
        is_last(t) || self.forks_from(just_before(just_before(t))).next().is_some_and(leaves)
    }
}
