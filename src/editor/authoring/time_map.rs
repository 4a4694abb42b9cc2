//! Inserting, removing and swapping stretches of time: the one operation that everything but the shots obeys.

use std::{collections::BTreeMap, ops::Range};

use bevy::{math::FloatOrd, utils::default};

use super::{
    clips::{HasTiming, Timing},
    cues::AnimationClock,
    numbers::{SAME_TIME, one_frame, settled, tidy},
    tracks::changed_data,
};
use crate::{
    actors::Gaze,
    base::{curve::moments::just_before, driven::Value},
    dialogue::Translations,
    sequence::{ActorCue, Clip, SequenceAsset, Track},
    timeline::{
        Channel, Route, Timeline,
        kind::{DataChange, Kind, Retiming, TrackKind, TrackKinds},
    },
};

/// Where each stretch of the old timeline goes.
pub(super) struct TimeMap {
    /// In their new order, each with the seconds that it moves by. The first and the last are endless.
    pieces: Vec<(Range<f32>, f32)>,
}

/// Old stretches of one clip that still follow each other, and so stay one clip.
type Run = Vec<(Range<f32>, f32)>;

impl TimeMap {
    pub fn insert(at: f32, secs: f32) -> Self {
        Self { pieces: vec![(f32::NEG_INFINITY..at, 0.0), (at..f32::INFINITY, secs)] }
    }

    pub fn remove(span: Range<f32>) -> Self {
        let after = (span.end..f32::INFINITY, span.start - span.end);
        Self { pieces: vec![(f32::NEG_INFINITY..span.start, 0.0), after] }
    }

    /// Swaps the stretch from `start` to `middle` with the one from there to `end`.
    pub fn swap(start: f32, middle: f32, end: f32) -> Self {
        let pieces = vec![
            (f32::NEG_INFINITY..start, 0.0),
            (middle..end, start - middle),
            (start..middle, end - middle),
            (end..f32::INFINITY, 0.0),
        ];
        Self { pieces }
    }

    /// Where a moment goes. One that was removed goes to the cut.
    pub fn moment(&self, t: f32) -> f32 {
        let piece = self.pieces.iter().find(|(old, _)| old.contains(&(t + SAME_TIME)));
        piece.map_or(if t.is_finite() { self.pieces[0].0.end } else { t }, |(_, shift)| t + shift)
    }

    /// Moves every marker, text, cue and clip. One that lies across an edge is lengthened, shortened or split.
    pub fn apply(&self, sequence: &mut SequenceAsset, kinds: &TrackKinds) {
        let rate = sequence.frames_per_second();
        let (last, shift) = &self.pieces[self.pieces.len() - 1];
        let results = results_at(sequence, kinds, last.start);
        let clock = AnimationClock::of(sequence, kinds);

        for marker in &mut sequence.markers {
            marker.time = settled(self.moment(marker.time), rate);
        }
        self.move_all(&mut sequence.texts, rate, |text| self.plain_parts(text));
        for actor in &mut sequence.actors {
            self.move_all(&mut actor.cues, rate, |cue| self.cue_parts(cue, &clock));
        }
        let was_empty: Vec<_> = sequence.tracks.iter().map(|it| it.clips.is_empty()).collect();
        // Translations are of the whole file, wherever their clip lies.
        let has_time = |track: &&mut Track| track.has_time() && track.kind != Translations::NAME;
        for track in sequence.tracks.iter_mut().filter(has_time) {
            let kind = kinds.get(&track.kind);
            self.move_all(&mut track.clips, rate, |clip| self.clip_parts(clip, kind));
        }
        keep_results(sequence, kinds, results, settled(last.start + shift, rate));
        let mut was_empty = was_empty.into_iter();
        sequence.tracks.retain(|it| was_empty.next() == Some(true) || !it.clips.is_empty());
        sequence.actors.retain(|actor| !actor.cues.is_empty());
    }

    /// Replaces each item by its `parts`. One that only moves along keeps all else as it is written.
    fn move_all<T: HasTiming>(&self, items: &mut Vec<T>, rate: f32, parts: impl Fn(&T) -> Vec<T>) {
        let holds = |old: &Range<f32>, span: &Range<f32>| {
            old.contains(&(span.start + SAME_TIME)) && span.end <= old.end + SAME_TIME
        };
        for mut item in std::mem::take(items) {
            let (timing, span) = (item.timing(), item.timing().span());
            match self.pieces.iter().find(|(old, _)| holds(old, &span)) {
                Some((_, 0.0)) => items.push(item),
                _ if !span.start.is_finite() => items.push(item),
                Some((_, shift)) => {
                    item.set_timing(Timing { start: settled(span.start + shift, rate), ..timing });
                    items.push(item);
                }
                None => items.extend(parts(&item).into_iter().map(|mut part| {
                    let timing = part.timing();
                    let [start, duration] =
                        [timing.start, timing.duration].map(|t| settled(t, rate));
                    part.set_timing(Timing { start, duration, ..timing });
                    part
                })),
            }
        }
    }

    /// What is left of `span`. With `can_join`, neighbours in the new order stay together.
    fn runs(&self, span: &Range<f32>, can_join: bool) -> Vec<Run> {
        let (mut runs, mut is_open) = (Vec::<Run>::new(), false);
        for (old, shift) in &self.pieces {
            let part = span.start.max(old.start)..span.end.min(old.end);
            let is_kept = part.end - part.start > SAME_TIME;
            let joins = can_join && is_open && part.start <= old.start + SAME_TIME;
            is_open = is_kept && part.end >= old.end - SAME_TIME;
            match runs.last_mut() {
                _ if !is_kept => {}
                Some(run) if joins => run.push((part, *shift)),
                _ => runs.push(vec![(part, *shift)]),
            }
        }
        runs
    }

    fn plain_parts<T: HasTiming + Clone>(&self, item: &T) -> Vec<T> {
        self.runs(&item.timing().span(), true).iter().map(|run| part_of(item, run)).collect()
    }

    /// Each begins at the pose that it showed. Only the one that now comes last stays.
    fn cue_parts(&self, cue: &ActorCue, clock: &AnimationClock) -> Vec<ActorCue> {
        let runs = self.runs(&cue.timing().span(), true);
        let part = |(place, run): (usize, &Run)| ActorCue {
            from: clock.reached(cue, run[0].0.start),
            stays: cue.stays && place + 1 == runs.len(),
            ..part_of(cue, run)
        };
        runs.iter().enumerate().map(part).collect()
    }

    fn clip_parts(&self, clip: &Clip, kind: Option<&Kind>) -> Vec<Clip> {
        let Some((kind, data)) = kind.and_then(|kind| Some((kind, (kind.read)(&clip.data).ok()?)))
        else {
            return self.plain_parts(clip);
        };
        // A nested file cannot stand still or leave a stretch out, so it is split at every edge.
        let mut runs = self.runs(&clip.timing().span(), data.plan.nesting.is_none());
        if data.plan.hold.is_some() || !data.plan.branches.is_empty() || data.plan.motion.is_some()
        {
            // It waits, branches or arrives once, where it did.
            let end = |run: &Run| run.iter().map(|(old, _)| old.end).fold(f32::MIN, f32::max);
            runs = runs.into_iter().max_by(|a, b| end(a).total_cmp(&end(b))).into_iter().collect();
        }
        if kind.name == Gaze::NAME && runs.len() > 1 {
            // Halves would snap the head round at their new ends. The longer part stays, and eases in and out as the whole did.
            let secs = |run: &&Run| FloatOrd(run.iter().map(|(old, _)| old.end - old.start).sum());
            let whole = |part| Clip { fade_in: clip.fade_in, fade_out: clip.fade_out, ..part };
            return Vec::from_iter(
                runs.iter().max_by_key(secs).map(|run| whole(part_of(clip, run))),
            );
        }
        let part = |run: &Run| {
            let part = part_of(clip, run);
            let local = |(old, shift): &(Range<f32>, f32)| {
                (old.start - clip.start..old.end - clip.start, shift + clip.start - part.start)
            };
            let (mut kept, last): (Run, _) = (run.iter().map(local).collect(), run.len() - 1);
            // Keys that a trim has hidden stay with the end that they lie beyond.
            if kept[0].0.start <= SAME_TIME {
                kept[0].0.start = f32::NEG_INFINITY;
            }
            if kept[last].0.end >= clip.duration - SAME_TIME {
                kept[last].0.end = f32::INFINITY;
            }
            let data = changed_data(&clip.data, kind, DataChange::Time(&Retiming { kept }));
            Clip { data: data.unwrap_or_else(|_| clip.data.clone()), ..part }
        };
        runs.iter().map(part).collect()
    }
}

/// `item` over the time that `run` now takes. A fade ends at the moment of the scene at which it did.
fn part_of<T: HasTiming + Clone>(item: &T, run: &Run) -> T {
    let (timing, mut part) = (item.timing(), item.clone());
    let ((first, first_shift), (last, last_shift)) = (&run[0], &run[run.len() - 1]);
    let (start, end) = (first.start + first_shift, last.end + last_shift);
    let (risen, falls) = (timing.start + timing.fade_in, timing.span().end - timing.fade_out);
    let before = run.iter().filter(|(old, _)| old.start < risen - SAME_TIME);
    let fade_in = before.max_by(|a, b| a.0.start.total_cmp(&b.0.start)).map(|(old, shift)| {
        let is_cut = run.iter().any(|(later, _)| later.end > old.end);
        shift - start + if is_cut { risen.min(old.end) } else { risen }
    });
    let after = run.iter().filter(|(old, _)| old.end > falls + SAME_TIME);
    let fade_out = after.min_by(|a, b| a.0.start.total_cmp(&b.0.start)).map(|(old, shift)| {
        let is_cut = run.iter().any(|(earlier, _)| earlier.start < old.start);
        end - shift - if is_cut { falls.max(old.start) } else { falls }
    });
    let [fade_in, fade_out] = [fade_in, fade_out].map(|secs| tidy(secs.unwrap_or(0.0)));
    part.set_timing(Timing { start, duration: end - start, fade_in, fade_out });
    part
}

/// The clip that has the say over a field, and the value that it gives.
struct FieldResult {
    track: usize,
    clip: Clip,
    value: Option<Value>,
}

/// By entity and path, what each driven field shows just before `t`.
fn results_at(
    sequence: &SequenceAsset,
    kinds: &TrackKinds,
    t: f32,
) -> BTreeMap<(Option<String>, String), FieldResult> {
    let timeline = Timeline::of_tracks(sequence, kinds, |_| None);
    let before = t - SAME_TIME;
    let route = Route::reaching(before, &timeline, None, |_| None);
    let result = |channel: &Channel| {
        let last = channel.value(route.until(just_before(before)), &default(), |_| None)?;
        let placed = &timeline.clips.all[last.clip];
        let (track, value) =
            (placed.source.track, placed.plan().drives.iter().find(|it| it.path == channel.path)?);
        let value = (value.value_at)(placed.clock.local_time(t));
        let clip = sequence.tracks[track].clips[placed.source.index].clone();
        Some((
            (placed.source.target.clone(), channel.path.clone()),
            FieldResult { track, clip, value },
        ))
    };
    timeline.clips.channels.all.iter().filter_map(result).collect()
}

/// A field keeps the value that a clip left. Where the edit has changed that value at `t`, a short clip puts it back.
fn keep_results(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    before: BTreeMap<(Option<String>, String), FieldResult>,
    t: f32,
) {
    if before.is_empty() {
        return;
    }
    // A clip that goes on past `t`, or begins there, has the say anyway.
    let (after, frame) = (results_at(sequence, kinds, t + 3.0 * SAME_TIME), one_frame(sequence));
    for (field, FieldResult { track, clip, value }) in before {
        let is_kept = after.get(&field).is_some_and(|now| {
            let is_alike = now.value.zip(value).is_some_and(|(now, old)| now.is_near(old));
            is_alike || (now.clip.end() > t + SAME_TIME && now.clip.fade_in <= t - now.clip.start)
        });
        let kind = kinds.get(&sequence.tracks[track].kind);
        let Some(kind) = kind.filter(|_| !is_kept && clip.fade_out == 0.0) else { continue };
        let last_moment = Retiming { kept: vec![(clip.duration..clip.duration, -clip.duration)] };
        if let Ok(data) = changed_data(&clip.data, kind, DataChange::Time(&last_moment)) {
            let result = Clip { start: t, duration: frame, fade_in: 0.0, fade_out: 0.0, data };
            // In front, so that a clip which begins at the same time wins.
            sequence.tracks[track].clips.insert(0, result);
        }
    }
}
