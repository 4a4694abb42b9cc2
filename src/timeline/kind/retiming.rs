//! How a clip's own times follow when time is inserted, removed or reordered.

use std::ops::Range;

use bevy::prelude::*;

use super::PropertyKey;
use crate::base::{
    curve::{Bezier, Pace, moments::tolerance},
    driven::Value,
};

/// The share of a move by which an ease may change when it is cut in two.
const EASE_ERROR: f32 = 2e-4;

/// How often a part of an ease is halved, at most, to get within that error.
const MOST_HALVINGS: u32 = 9;

/// What an edit of time does within one clip. [`TrackKind::retime`](super::TrackKind::retime) gets it.
///
/// Old times are seconds from the clip's old start, and new ones from its new start.
#[derive(Clone, Debug, PartialEq)]
pub struct Retiming {
    /// The old stretches that the clip keeps, in their new order, each with the seconds that it moves by.
    pub(crate) kept: Vec<(Range<f32>, f32)>,
}

impl Retiming {
    /// Seconds at the clip's start that it no longer plays.
    pub fn skipped(&self) -> f32 {
        self.kept.iter().map(|(old, _)| old.start.max(0.0)).reduce(f32::min).unwrap_or(0.0)
    }

    /// Where an old time is now. `None` if it was removed, or went to another clip.
    pub fn new_time(&self, old: f32) -> Option<f32> {
        let (_, shift) = self.kept.iter().find(|(stretch, _)| stretch.contains(&old))?;
        Some(old + shift)
    }

    /// Moves keys so that each kept moment has the value it had. The value stands still in inserted time.
    pub fn move_keys(&self, keys: &mut Vec<PropertyKey>) {
        let mut old: Vec<_> = keys.iter().map(|&key| Marked { key, is_added: false }).collect();
        let cuts = self.kept.iter().flat_map(|(stretch, _)| [stretch.start, stretch.end]);
        cuts.filter(|t| t.is_finite()).for_each(|t| split(&mut old, t));

        let mut new = Vec::new();
        for (stretch, shift) in &self.kept {
            // Two keys at one time are a jump, of which each side takes its own.
            let first =
                old.partition_point(|it| it.key.time <= stretch.start + slack(stretch.start));
            let last = old.partition_point(|it| it.key.time < stretch.end - slack(stretch.end));
            let first = first.saturating_sub(1);
            let inside = old.iter().take(last.max(first) + 1).skip(first);
            for (place, &Marked { key, is_added }) in inside.enumerate() {
                let key = PropertyKey { time: rounded(key.time + shift), ..key };
                let is_seam = place == 0 && !new.is_empty();
                append(&mut new, Marked { key, is_added }, is_seam);
            }
        }
        let next_values = new.iter().skip(1).map(|next| Some(next.key.value)).chain([None]);
        let is_still: Vec<_> = (new.iter().zip(next_values))
            .map(|(it, next)| next.is_none_or(|next| next == it.key.value))
            .collect();
        *keys = new.into_iter().map(|it| it.key).collect();
        for (key, _) in keys.iter_mut().zip(is_still).filter(|(_, is_still)| *is_still) {
            key.hold = 0.0;
        }
    }
}

#[derive(Clone, Copy)]
struct Marked {
    key: PropertyKey,
    /// Whether a cut made it, so that it can go again if it changes nothing.
    is_added: bool,
}

fn slack(t: f32) -> f32 {
    if t.is_finite() { tolerance(t) } else { 0.0 }
}

/// Without the noise of adding and subtracting.
fn rounded(secs: f32) -> f32 {
    ((f64::from(secs) * 1e5).round() / 1e5) as f32
}

/// Appends a key, or lengthens the hold of the last one where that gives the same curve.
fn append(keys: &mut Vec<Marked>, new: Marked, is_seam: bool) {
    let is_only = keys.len() == 1;
    match keys.last_mut() {
        Some(last) if last.key.value == new.key.value && last.is_added && is_only => *last = new,
        Some(last) if last.key.value == new.key.value && (new.is_added || is_seam) => {
            let hold = rounded(new.key.pace().departure(new.key.time) - last.key.time);
            last.key = PropertyKey { time: last.key.time, hold, ..new.key };
        }
        Some(last) if is_seam => {
            last.key.hold = rounded(new.key.time - last.key.time).max(0.0);
            let time = new.key.time.max(last.key.time);
            keys.push(Marked { key: PropertyKey { time, ..new.key }, ..new });
        }
        _ => keys.push(new),
    }
}

/// Makes sure of a key at `t`, and keeps the curve's shape.
fn split(keys: &mut Vec<Marked>, t: f32) {
    if keys.is_empty() || keys.iter().any(|it| (it.key.time - t).abs() <= tolerance(t)) {
        return;
    }
    let place = keys.partition_point(|it| it.key.time < t);
    let (from, added) = (keys[place.saturating_sub(1)], |key| Marked { key, is_added: true });
    let Some(to) = keys.get(place).filter(|_| place > 0).map(|to| to.key) else {
        return keys.insert(place, added(PropertyKey { time: t, hold: 0.0, ..from.key }));
    };
    let (pace, departure) = (from.key.pace(), from.key.pace().departure(from.key.time));
    let switches_on_arrival = matches!(to.value, Value::Bool(_))
        || (pace.bezier.is_none() && pace.ease == EaseFunction::Steps(1, JumpAt::End));
    if t <= departure + tolerance(t) || from.key.value == to.value || switches_on_arrival {
        let hold = (departure - t).max(0.0);
        return keys.insert(place, added(PropertyKey { time: t, hold, ..from.key }));
    }

    let (share, mut parts) = ((t - departure) / (to.time - departure), Vec::new());
    fit(&pace, 0.0..share, 0, &mut parts);
    fit(&pace, share..1.0, 0, &mut parts);
    let key_of = |(start, bezier): (f32, Option<Bezier>)| {
        let time = if start == share { t } else { departure.lerp(to.time, start) };
        let key = PropertyKey::at(time, from.key.value.mix(to.value, pace.ease(start)));
        match start {
            0.0 => Marked { key: PropertyKey { ease: key.ease, bezier, ..from.key }, ..from },
            _ => added(PropertyKey { bezier, ..key }),
        }
    };
    keys.splice(place - 1..place, parts.into_iter().map(key_of));
}

/// Appends the parts that together follow `pace` over `shares`: each one's start and its ease, or `None` for linear.
fn fit(pace: &Pace, shares: Range<f32>, halvings: u32, parts: &mut Vec<(f32, Option<Bezier>)>) {
    let weight = |share: f32| pace.ease(shares.start.lerp(shares.end, share));
    let (first, last) = (weight(0.0), weight(1.0));
    let follows = |ease: &dyn Fn(f32) -> f32| {
        (1..16_u8)
            .map(|sixteenths| f32::from(sixteenths) / 16.0)
            .all(|share| (first.lerp(last, ease(share)) - weight(share)).abs() <= EASE_ERROR)
    };
    let bezier = Bezier::through(|share| (weight(share) - first) / (last - first));
    if halvings == MOST_HALVINGS || follows(&|share| share) {
        parts.push((shares.start, None));
    } else if follows(&|share| bezier.ease(share)) {
        parts.push((shares.start, Some(bezier)));
    } else {
        let middle = shares.start.midpoint(shares.end);
        fit(pace, shares.start..middle, halvings + 1, parts);
        fit(pace, middle..shares.end, halvings + 1, parts);
    }
}
