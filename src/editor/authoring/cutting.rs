//! Revising the cut: edits that change when shots and scenes play, and take the rest of the sequence along.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    clips,
    numbers::{LATEST, SAME_TIME, one_frame, settled, within},
    outcome::{GONE, Outcome, Refusal},
    selection::EditorSelection as Item,
    shots::{self, set_window, settle_starts},
    time_map::TimeMap,
};
use crate::{
    sequence::{NESTING_KIND, SequenceAsset, Shot},
    timeline::kind::TrackKinds,
};

/// A shot, or a nested scene that plays where there is no shot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Card {
    pub item: Item,
    /// Seconds.
    pub span: Range<f32>,
}

/// What the storyboard shows, in the order in which it plays.
pub(crate) fn cards(sequence: &SequenceAsset) -> Vec<Card> {
    let shots = sequence.shots.iter().enumerate();
    let mut cards: Vec<_> = shots
        .map(|(index, shot)| Card { item: Item::Shot(index), span: shot.start..shot.end() })
        .collect();
    let nesting =
        sequence.tracks.iter().enumerate().filter(|(_, it)| it.kind == NESTING_KIND && !it.mute);
    for (track, owner) in nesting {
        for (clip, it) in owner.clips.iter().enumerate() {
            let before = sequence.shots.partition_point(|shot| shot.start < it.end() - SAME_TIME);
            if sequence.shots[..before].last().is_none_or(|shot| shot.end() <= it.start + SAME_TIME)
            {
                cards.push(Card { item: Item::Clip { track, clip }, span: it.start..it.end() });
            }
        }
    }
    cards.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
    cards
}

fn checked(secs: f32) -> Result<f32, Refusal> {
    Some(secs)
        .filter(|secs| (0.0..=LATEST).contains(secs))
        .ok_or("That is not a time within a day.".into())
}

/// Moves the shots that begin after `first`, and everything else, by `map`.
fn move_rest(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    map: &TimeMap,
    first: usize,
    by: f32,
) {
    sequence.shots[first..].iter_mut().for_each(|shot| shot.start += by);
    settle_starts(sequence);
    map.apply(sequence, kinds);
}

/// Splits the shot that `t` lies inside, if there is one, and gives the index of the first shot from `t` on.
fn first_shot_from(sequence: &mut SequenceAsset, t: f32) -> Result<usize, Refusal> {
    let half_frame = one_frame(sequence) / 2.0;
    let is_split = |shot: &Shot| shot.start + half_frame <= t && t < shot.end() - half_frame;
    if shots::under(sequence, t).is_some_and(|index| is_split(&sequence.shots[index])) {
        shots::cut(sequence, t, &default(), EaseFunction::Linear)?;
    }
    Ok(sequence.shots.partition_point(|shot| shot.start < t - half_frame))
}

/// Opens `secs` seconds at `at`. The shot that runs up to there goes on for that long.
pub(super) fn insert_time(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    at: f32,
    secs: f32,
) -> Outcome {
    let (at, secs, frame) = (checked(at)?, checked(secs)?, one_frame(sequence));
    let first = first_shot_from(sequence, at)?;
    if let Some(shot) =
        sequence.shots[..first].last_mut().filter(|shot| shot.end() > at - frame / 2.0)
    {
        set_window(shot, shot.in_point(), shot.duration + secs);
    }
    move_rest(sequence, kinds, &TimeMap::insert(at, secs), first, secs);
    Ok(Item::None)
}

/// Opens `secs` seconds with nothing in them, before the shot at `index`.
pub(super) fn open_gap(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    index: usize,
    at: f32,
    secs: f32,
) {
    if secs > SAME_TIME {
        move_rest(sequence, kinds, &TimeMap::insert(at, secs), index, secs);
    }
}

pub(super) fn remove_time(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    span: Range<f32>,
) -> Outcome {
    let secs = checked(checked(span.end)? - checked(span.start)?)?;
    let first = first_shot_from(sequence, span.start)?;
    let after = first_shot_from(sequence, span.end)?;
    sequence.shots.drain(first..after.max(first));
    move_rest(sequence, kinds, &TimeMap::remove(span), first, -secs);
    Ok(Item::None)
}

/// Moves the end of a shot or a clip, by inserting or removing time there.
pub(super) fn ripple(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
    end: f32,
) -> Outcome {
    let (frame, end) = (one_frame(sequence), within(end, 0.0, LATEST));
    let Item::Shot(index) = item else { return ripple_clip(sequence, kinds, item, end) };
    let (shot, later) =
        sequence.shots.get_mut(index..).and_then(<[Shot]>::split_first_mut).ok_or(GONE)?;
    let old_end = shot.end();
    // With an overlap, the next shot must not come to start before this one.
    let overlap = later.first().map_or(0.0, |next| (old_end - next.start).max(0.0));
    set_window(shot, shot.in_point(), (end - shot.start).max(frame + overlap));
    let (cut, shift) = (old_end - overlap, shot.end() - old_end);
    match shift {
        SAME_TIME.. => move_rest(sequence, kinds, &TimeMap::insert(cut, shift), index + 1, shift),
        ..0.0 => move_rest(sequence, kinds, &TimeMap::remove(cut + shift..cut), index + 1, shift),
        _ => {}
    }
    Ok(item)
}

fn ripple_clip(sequence: &mut SequenceAsset, kinds: &TrackKinds, item: Item, end: f32) -> Outcome {
    let timing = clips::timing(sequence, item).ok_or(GONE)?;
    let (span, end) = (timing.span(), end.max(timing.start + one_frame(sequence)));
    // The edit may split or remove other clips, after which `item` names another.
    let owner = clips::lane_of(sequence, item);
    if end > span.end {
        insert_time(sequence, kinds, span.end, end - span.end)?;
    } else {
        remove_time(sequence, kinds, end..span.end)?;
    }
    let item = clips::find(sequence, &owner, timing.start).ok_or(GONE)?;
    clips::retime(sequence, item, |now| {
        *now = clips::Timing { duration: end - timing.start, ..timing }
    })
}

/// Makes a clip `secs` longer, by opening time within it, and says where. The shot there is slowed to fit, so no cut is added.
pub(crate) fn lengthen(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    [track, clip]: [usize; 2],
    secs: f32,
) -> Result<f32, Refusal> {
    /// Seconds at the clip's end that stay as they are, with the fades and the dissolves in them.
    const TAIL: f32 = 0.6;
    let timing = clips::timing(sequence, Item::Clip { track, clip }).ok_or(GONE)?;
    let span = checked(timing.start)?..checked(timing.span().end)?;
    let (at, secs) = (span.start.midpoint(span.end).max(span.end - TAIL), checked(secs)?);
    let at = Some(super::numbers::on_frame(sequence, at))
        .filter(|it| span.start < *it && *it < span.end)
        .unwrap_or(at.max(span.start + 3.0 * SAME_TIME));
    let sitters = super::legwork::Sitters::note(sequence, None);
    // With no length it is not split, whatever its kind.
    sequence.tracks[track].clips[clip].duration = 0.0;
    let first = sequence.shots.partition_point(|shot| shot.start < at - SAME_TIME);
    if let Some(shot) = sequence.shots[..first].last_mut().filter(|it| it.end() > at - SAME_TIME) {
        let old = shot.clone();
        shot.duration = super::numbers::tidy(old.duration + secs);
        shots::refit(shot, &old);
    }
    move_rest(sequence, kinds, &TimeMap::insert(at, secs), first, secs);
    let mut clips = sequence.tracks.get_mut(track).ok_or(GONE)?.clips.iter_mut().skip(clip);
    let own = clips.find(|it| it.start == span.start && it.duration == 0.0).ok_or(GONE)?;
    own.duration = super::numbers::tidy(span.end - span.start + secs);
    sitters.keep_seated(sequence);
    Ok(at)
}

/// Moves a shot's end, and slows or speeds its whole move to fit.
pub(super) fn stretch(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    index: usize,
    end: f32,
) -> Outcome {
    let old = sequence.shots.get(index).ok_or(GONE)?.clone();
    ripple(sequence, kinds, Item::Shot(index), end)?;
    shots::refit(&mut sequence.shots[index], &old);
    Ok(Item::Shot(index))
}

/// Moves a shot's end. Where it would cover the next shot, time is inserted before that.
pub(super) fn trim_end(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    index: usize,
    end: f32,
) -> Outcome {
    let frame = one_frame(sequence);
    let (shot, later) =
        sequence.shots.get_mut(index..).and_then(<[Shot]>::split_first_mut).ok_or(GONE)?;
    let old_end = shot.end();
    set_window(shot, shot.in_point(), within(end - shot.start, frame, LATEST));
    if let Some(next) = later.first().map(|next| next.start) {
        // An overlap that the author wrote, for a blend, stays as long as it was.
        let push = shot.end() - next.max(old_end);
        open_gap(sequence, kinds, index + 1, next, push);
    }
    Ok(Item::Shot(index))
}

/// Deletes a shot or a clip with all that lies within it, and closes the gap.
pub(super) fn ripple_delete(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    item: Item,
) -> Outcome {
    let span = match item {
        Item::Shot(_) if cards(sequence).len() == 1 => return Err(shots::LAST_SHOT),
        Item::Shot(index) => {
            let shot = sequence.shots.get(index).ok_or(GONE)?;
            let next = sequence.shots.get(index + 1).map_or(f32::MAX, |next| next.start);
            shot.start..shot.end().min(next)
        }
        _ => clips::timing(sequence, item).ok_or("Select a shot or a clip first.")?.span(),
    };
    sequence.markers.retain(|marker| !span.contains(&(marker.time + SAME_TIME)));
    let Item::Shot(index) = item else { return remove_time(sequence, kinds, span) };
    let secs = checked(span.end - span.start)?;
    sequence.shots.remove(index);
    move_rest(sequence, kinds, &TimeMap::remove(span), index, -secs);
    Ok(Item::None)
}

/// Makes the card at `from` the one at `to`. Each card takes along its time up to the next.
pub(super) fn reorder(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    from: usize,
    to: usize,
) -> Outcome {
    let cards = cards(sequence);
    cards.get(from.max(to)).ok_or(GONE)?;
    if from == to {
        return Ok(cards[from].item);
    }
    let edge = |place: usize| {
        cards.get(place).map_or_else(|| cards[place - 1].span.end, |it| it.span.start)
    };
    let [start, middle, end] =
        if from < to { [from, from + 1, to + 1] } else { [to, from, from + 1] }.map(edge);
    checked(middle - start).and(checked(end - middle))?;
    let map = TimeMap::swap(start, middle, end);
    sequence.shots.iter_mut().for_each(|shot| shot.start = map.moment(shot.start));
    sequence.shots.sort_by(|a, b| a.start.total_cmp(&b.start));
    settle_starts(sequence);
    map.apply(sequence, kinds);
    Ok(self::cards(sequence).get(to).map_or(Item::None, |card| card.item))
}

/// Moves a shot to `start`. It stops against a neighbour, and past the neighbour's middle they swap.
pub(super) fn move_shot(
    sequence: &mut SequenceAsset,
    kinds: &TrackKinds,
    index: usize,
    start: f32,
) -> Outcome {
    let cards = cards(sequence);
    let from = cards.iter().position(|card| card.item == Item::Shot(index)).ok_or(GONE)?;
    let (old_start, duration) = (sequence.shots[index].start, sequence.shots[index].duration);
    let middle = |card: &Card| card.span.start.midpoint(card.span.end);
    let to = if start > old_start {
        from + cards[from + 1..].iter().take_while(|later| middle(later) < start + duration).count()
    } else {
        from - cards[..from].iter().rev().take_while(|earlier| middle(earlier) > start).count()
    };
    let item = reorder(sequence, kinds, from, to)?;
    let (index, cards) = (item.shot().ok_or(GONE)?, self::cards(sequence));
    let now = cards.get(to).ok_or(GONE)?.span.clone();
    let earliest = to.checked_sub(1).map_or(0.0, |before| cards[before].span.end);
    let latest = cards.get(to + 1).map_or(LATEST, |next| next.span.start - duration);
    let start = within(start, earliest.min(now.start), latest.max(now.start));
    sequence.shots[index].start = start;
    slide_within(sequence, &now, start - now.start);
    Ok(item)
}

/// Moves all that lies wholly within `span` by `secs`.
fn slide_within(sequence: &mut SequenceAsset, span: &Range<f32>, secs: f32) {
    let rate = sequence.frames_per_second();
    let slide = |start: &mut f32, duration: f32| {
        if span.contains(&(*start + SAME_TIME)) && *start + duration <= span.end + SAME_TIME {
            *start = settled(*start + secs, rate);
        }
    };
    if secs.abs() > 0.0 {
        sequence.markers.iter_mut().for_each(|marker| slide(&mut marker.time, 0.0));
        for item in Vec::from_iter(clips::all(sequence)) {
            _ = clips::retime(sequence, item, |it| slide(&mut it.start, it.duration));
        }
    }
}
