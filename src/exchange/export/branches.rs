//! Every way through a take's choices, laid end to end, for a page on which the viewer chooses.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    ops::Range,
};

use bevy::prelude::*;

use super::{
    ExportSettings,
    itinerary::{Decision, Itinerary, Span},
};
use crate::{
    base::curve::moments::just_before,
    playback::Holds,
    timeline::kind::SequenceFlags,
    timeline::{Next, PlacedMarker, StopKind, Timeline, simulator::Course},
};

/// Up to this many segments, a branch is recorded anew for each way of getting to it. After that one recording serves all.
const MOST_VARIANTS: usize = 24;

/// A stretch with no choice in it.
pub(super) struct Segment {
    /// Seconds into the export, and how long it lasts. Its last pose is held for a frame or two after that.
    pub start: f64,
    pub secs: f64,
    /// Its places among the itinerary's spans, without that hold.
    pub spans: Range<usize>,
    /// The choice at its end.
    pub choice: Option<Offer>,
}

pub(super) struct Offer {
    /// Its place among the timeline's stops.
    pub stop: usize,
    /// Each open exit, with the segment that it leads to. One that leads to another file has none.
    pub exits: Vec<(usize, Option<usize>)>,
    /// The place among those of the one that the stated route takes.
    pub preferred: usize,
}

/// All that a scene's export steps through. Those of the stated route come first.
pub(super) struct Segments {
    pub itinerary: Itinerary,
    pub all: Vec<Segment>,
    /// Seconds after which the other routes begin.
    pub stated_end: f64,
}

/// A segment that is still to be laid out.
struct Start {
    /// The segment before, and the place among its offer's exits.
    from: Option<(usize, usize)>,
    course: Course,
    is_stated: bool,
    /// The stop and exit by which each segment on the way here was entered.
    way: Vec<((usize, usize), usize)>,
}

impl Segments {
    pub fn single(itinerary: Itinerary, fps: f64) -> Self {
        let mut segments =
            Self { itinerary: Itinerary(Vec::new()), all: Vec::new(), stated_end: f64::MAX };
        segments.append(itinerary, fps);
        segments
    }

    fn append(&mut self, piece: Itinerary, fps: f64) {
        let (spans, secs) = (&mut self.itinerary.0, piece.secs());
        let (start, first) = (spans.last().map_or(0.0, Span::end), spans.len());
        let moved = |(index, span): (usize, Span)| Span {
            start: start + span.start,
            is_first: index == 0,
            ..span
        };
        spans.extend(piece.0.into_iter().enumerate().map(moved));
        self.all.push(Segment { start, secs, spans: first..spans.len(), choice: None });
        let last = &spans[spans.len() - 1];
        let time = just_before(last.time_at(last.end()) as f32).max(last.time);
        let end = (((start + secs) * fps).ceil() + 2.0) / fps;
        let hold = Span::new(start + secs, time, &last.route);
        spans.push(Span { secs: end - start - secs, is_held: true, ..hold });
    }

    pub fn of_every_branch(
        timeline: &Timeline,
        settings: &ExportSettings,
        flags: Option<&SequenceFlags>,
        holds: &mut Holds,
        fps: f64,
    ) -> Self {
        let mut segments =
            Self { itinerary: Itinerary(Vec::new()), all: Vec::new(), stated_end: 0.0 };
        let first = Start { from: None, course: default(), is_stated: true, way: Vec::new() };
        let (mut open, mut recorded) = (VecDeque::from([first]), HashMap::new());
        let mut stated: Vec<_> = settings.route.iter().collect();
        while let Some(mut start) = open.pop_front() {
            let index = segments.all.len();
            if let Some((before, place)) = start.from {
                let offer =
                    segments.all[before].choice.as_mut().expect("it was entered by a choice");
                let key = (offer.stop, offer.exits[place].0);
                let on_way =
                    start.way.iter().find(|(known, _)| *known == key).map(|(_, segment)| *segment);
                let known =
                    on_way.or(recorded.get(&key).copied().filter(|_| index >= MOST_VARIANTS));
                offer.exits[place].1 = known.or(Some(index));
                if known.is_some() {
                    continue;
                }
                recorded.entry(key).or_insert(index);
                start.way.push((key, index));
            }
            let (mut jumps, mut asked) = (HashSet::new(), None);
            let flags = Some(&SequenceFlags::with(flags, &start.course.raised));
            let piece = Itinerary::along(&mut start.course, timeline, holds, |stop| {
                let exit = stop.open_exits(flags).next()?;
                asked = Some(stop).filter(|stop| stop.kind == StopKind::Answer);
                let is_new_jump = asked.is_none() && jumps.insert(stop.clip);
                Some(if is_new_jump { Decision::Take(exit) } else { Decision::End })
            });
            segments.append(piece, fps);
            if start.is_stated {
                segments.stated_end = segments.itinerary.secs();
            }
            let Some((place, stop)) =
                asked.and_then(|stop| Some((timeline.stops.element_offset(stop)?, stop)))
            else {
                continue;
            };
            let exits: Vec<_> = stop.open_exits(flags).map(|exit| (exit, None)).collect();
            let among = |exit: usize| exits.iter().position(|(open, _)| *open == exit);
            let named = stated
                .iter()
                .enumerate()
                .find_map(|(at, name)| Some((at, among(stop.exit_called(name)?)?)));
            let named = named.filter(|_| start.is_stated).inspect(|(at, _)| _ = stated.remove(*at));
            let is_new =
                |(exit, _): &(usize, _)| start.way.iter().all(|(key, _)| *key != (place, *exit));
            let preferred = named
                .map(|(_, among)| among)
                .or_else(|| exits.iter().position(is_new))
                .unwrap_or(0);
            for (among, &(exit, _)) in exits.iter().enumerate() {
                let (mut course, is_stated) =
                    (start.course.clone(), start.is_stated && among == preferred);
                if let Next::File(_) =
                    course.take_exit(stop, exit, timeline, &mut |_: &PlacedMarker| {})
                {
                    continue;
                }
                let next =
                    Start { from: Some((index, among)), course, is_stated, way: start.way.clone() };
                if is_stated { open.push_front(next) } else { open.push_back(next) }
            }
            segments.all[index].choice = Some(Offer { stop: place, exits, preferred });
        }
        segments
    }
}
