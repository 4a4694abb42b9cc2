//! The small movements of somebody who is alive, as functions of a seed and a time.
//!
//! A turn is in degrees: upward, to its left, and a tilt to its left.

use bevy::prelude::*;

use crate::{
    actors::{Talker, body::smooth},
    base::dice::dice,
    speech::{Phrase, Stress},
};

/// Seconds in which there is one blink. People at rest blink about 17 times a minute.
const BLINK_PERIOD: f32 = 3.4;
/// Seconds in which the eyes move once.
const FIXATION: f32 = 1.1;
/// Seconds of a speech in which a listener nods once at most.
const NOD_PERIOD: f32 = 2.2;

/// What a roll of the dice decides, so that no two decisions go together.
#[derive(Clone, Copy)]
enum Roll {
    Blink,
    Fixation,
    Beat,
    Phrase,
    Nod,
    Shift,
}

/// Four numbers from 0 to 1, for the `nth` time that `roll` is decided.
fn roll(seed: u64, roll: Roll, nth: usize) -> Vec4 {
    let bits = dice(dice(seed, roll as usize), nth);
    Vec4::from_array([0, 16, 32, 48].map(|shift| f32::from((bits >> shift) as u16) / 65535.0))
}

/// From -1 to 1, for a number from 0 to 1.
fn signed(share: f32) -> f32 {
    2.0 * share - 1.0
}

/// Rises to 1 in the `rise` seconds before 0, and falls again in `fall`.
fn swell(secs: f32, rise: f32, fall: f32) -> f32 {
    smooth(if secs < 0.0 { 1.0 + secs / rise } else { 1.0 - secs / fall })
}

/// 1 from `start` to `end`, with `edge` seconds to rise and to fall.
fn during(secs: f32, [start, end]: [f32; 2], edge: f32) -> f32 {
    smooth(1.0 + (secs - start) / edge).min(smooth(1.0 + (end - secs) / edge))
}

/// How far the lids are shut, `secs` after a blink began. They stay shut for more than a frame of film, and open slowly.
fn lids(secs: f32) -> f32 {
    smooth(secs / 0.06).min(smooth((0.25 - secs) / 0.14))
}

pub(super) fn blink(seed: u64, secs: f32) -> f32 {
    let start =
        0.3.lerp(BLINK_PERIOD - 0.4, roll(seed, Roll::Blink, (secs / BLINK_PERIOD) as usize).x);
    lids(secs.rem_euclid(BLINK_PERIOD) - start)
}

/// The blink that often goes with a turn of the head, `secs` after one that began at `start`.
pub(super) fn blink_of_turn(seed: u64, start: f32, secs: f32) -> f32 {
    let dice = roll(seed, Roll::Shift, (start * 10.0) as usize);
    if start > 0.0 && dice.x < 0.4 { lids(secs - 0.05 - 0.1 * dice.y) } else { 0.0 }
}

/// Eyes rest on one point of what they look at, and then jump to another.
pub(super) fn wander(seed: u64, secs: f32) -> Vec3 {
    let nth = (secs / FIXATION) as usize;
    let point = |nth: usize| {
        let dice = roll(seed, Roll::Fixation, nth);
        Vec3::new(1.3 * signed(dice.x), 2.4 * signed(dice.y), 0.0) * f32::from(nth > 0)
    };
    let jumps_at = 0.1.lerp(FIXATION - 0.2, roll(seed, Roll::Fixation, nth + 1).z);
    point(nth).lerp(point(nth + 1), smooth((secs.rem_euclid(FIXATION) - jumps_at) / 0.05))
}

/// What somebody does besides moving the lips, at one moment of a line.
#[derive(Default)]
pub(super) struct Delivery {
    pub head: Vec3,
    pub chest: Vec3,
    pub glance: Vec3,
    pub brows: f32,
    pub blink: f32,
    /// From 0 to 1 or a little more: how far the left hand is raised, and the right.
    pub hands: Vec2,
}

/// With its place, each of `all` whose stretch is within a second of `secs`.
fn near<T>(
    all: &[T],
    secs: f32,
    span: impl Fn(&T) -> [f32; 2],
) -> impl Iterator<Item = (usize, &T)> {
    let first = all.partition_point(|it| span(it)[1] < secs - 1.0);
    all.iter().enumerate().skip(first).take_while(move |(_, it)| span(it)[0] <= secs + 1.0)
}

impl Delivery {
    pub fn of(seed: u64, talker: &Talker) -> Self {
        let (secs, utterance, mut all) = (talker.secs, &*talker.utterance, Self::default());
        let seed = dice(seed, talker.salt);
        let mut beat = 0.0;
        for (nth, &Stress { secs: at, strength }) in
            near(&utterance.stresses, secs, |it| [it.secs; 2])
        {
            let dice = roll(seed, Roll::Beat, nth);
            // The head lifts, and comes down on the word.
            let (lift, stroke) = (swell(secs - at + 0.2, 0.25, 0.22), swell(secs - at, 0.2, 0.4));
            let way = Vec3::new(-2.0 - 1.5 * dice.x, 1.6 * signed(dice.y), 1.0 * signed(dice.z));
            all.head += strength * (way * stroke + Vec3::X * 1.2 * lift);
            all.chest.x -= 0.7 * strength * stroke;
            if dice.w < 0.8 * strength {
                all.brows = all.brows.max(0.45 * strength * swell(secs - at + 0.05, 0.2, 0.45));
            }
            beat += strength * (lift - 0.6 * stroke);
        }
        for (nth, &Phrase { start, end, is_question }) in
            near(&utterance.phrases, secs, |it| [it.start, it.end])
        {
            let (dice, held) =
                (roll(seed, Roll::Phrase, nth), during(secs, [start + 0.2, end], 0.45));
            // Each phrase has its own attitude, and the next leans the other way.
            let side = if (seed as usize).wrapping_add(nth).is_multiple_of(2) { 1.0 } else { -1.0 };
            all.head += held * Vec3::new(0.8, 2.5 * signed(dice.x), side * (1.0 + 1.5 * dice.y));
            all.chest += held * Vec3::new(-0.6, side * 1.5 * dice.y, -side * 0.5);
            all.hands += held * if side > 0.0 { Vec2::new(0.8, 0.3) } else { Vec2::new(0.3, 0.8) };
            if is_question {
                let asking = during(secs, [end - 0.15, end + 0.2], 0.35);
                all.head += asking * Vec3::new(2.5, 0.0, side * 2.0);
                all.brows = all.brows.max(0.5 * asking);
            }
            // People look away to find their words, and back to hand over.
            if dice.z < 0.4 && end - start > 1.6 {
                all.glance += during(secs, [start + 0.1, start + 0.65], 0.06)
                    * Vec3::new(-3.0, side * 8.0, 0.0);
            }
            if dice.w < 0.4 {
                all.blink = all.blink.max(lids(secs - end + 0.05));
            }
        }
        all.hands = all.hands.min(Vec2::ONE) * (1.0 + 0.45 * beat);
        all
    }
}

/// The degrees by which one who listens to `talker` has nodded.
pub(super) fn nod(seed: u64, talker: &Talker) -> f32 {
    const SECS: f32 = 0.7;
    let (seed, stresses) = (dice(seed, talker.salt), &talker.utterance.stresses);
    let of_period = |nth: usize| {
        let dice = roll(seed, Roll::Nod, nth);
        let from = (nth as f32 + 0.15 + 0.4 * dice.y) * NOD_PERIOD;
        let heard = stresses.get(stresses.partition_point(|it| it.secs < from))?.secs + 0.1;
        let is_in_time = heard < (nth as f32 + 1.0) * NOD_PERIOD && heard + SECS < talker.length;
        let secs = talker.secs - heard;
        let depth = swell(secs - 0.18, 0.18, 0.22) + 0.45 * dice.z * swell(secs - 0.52, 0.14, 0.18);
        (dice.x < 0.6 && is_in_time).then_some(-4.0 * depth)
    };
    let nth = (talker.secs / NOD_PERIOD) as usize;
    (nth.saturating_sub(1)..=nth).filter_map(of_period).sum()
}
