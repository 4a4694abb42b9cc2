//! Finds when each sound of some words is said.
//!
//! It is a Viterbi search through a chain of *units*: the sounds, and a pause that may be left out after each word.
//! A way through costs what each frame does for its unit's class, and more for a unit of an unusual length.
//! Only a band of units around the cheapest is kept, so time and memory grow in step with the recording.

use std::{collections::VecDeque, ops::Range};

use super::{
    features::{Class, Moment},
    frames::FRAMES_PER_SECOND,
};
use crate::speech::{
    phone::Phone,
    words::{Ending, Word},
};

/// Units in the band: some seven seconds of speech.
const BAND: usize = 112;
/// Each length up to this many frames has a cost of its own.
const LENGTHS: usize = 24;
const SHORTEST_SOUND: usize = 2;
const SHORTEST_PAUSE: usize = 6;
/// The cost of being e times as long as usual, or as short.
const STIFFNESS: f32 = 6.0;
/// The cost of each frame by which a sound is drawn out past [`LENGTHS`].
const DRAWL: f32 = 0.4;
/// The most that a frame of a pause costs, since a breath or a laugh may be in it.
const STRAY_SOUND: f32 = 3.0;
/// The cost of a pause where there is no punctuation.
const HESITATION: f32 = 10.0;

/// Two classes, since accents differ and spelling rules are rough.
fn classes(phone: Phone) -> [Class; 2] {
    use Class::*;
    match phone {
        Phone::P => [P, P],
        Phone::B => [B, B],
        Phone::M => [M, M],
        Phone::F | Phone::Th => [F, F],
        Phone::V | Phone::Dh => [V, V],
        Phone::T => [T, D],
        Phone::D | Phone::G => [D, D],
        Phone::K => [K, K],
        Phone::N => [N, N],
        Phone::L => [L, L],
        Phone::S => [S, S],
        Phone::Sh => [Sh, Sh],
        Phone::R => [R, R],
        Phone::W => [W, W],
        Phone::H => [H, H],
        Phone::Y | Phone::Ee => [Ee, Ee],
        Phone::FrontGlide | Phone::I => [I, Ee],
        Phone::RoundGlide => [O, U],
        Phone::Aa => [Aa, Aa],
        Phone::Uh => [Aa, Uh],
        Phone::Aw => [Aa, O],
        Phone::E => [E, E],
        Phone::O => [O, O],
        Phone::U => [U, W],
        Phone::Er => [R, Uh],
        Phone::Schwa => [Uh, I],
    }
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Sound { classes: [Class; 2], frames: f32 },
    Pause { cost: f32 },
}

impl Unit {
    /// The chain for `words`, with their usual lengths times `scale`.
    pub fn chain(words: &[Word], scale: f32) -> Vec<Self> {
        let mut units = vec![Self::Pause { cost: 0.0 }];
        for word in words {
            units.extend(word.sounds.iter().zip(word.usual_lengths()).map(|(sound, secs)| {
                Self::Sound {
                    classes: classes(sound.phone),
                    frames: secs * scale * FRAMES_PER_SECOND,
                }
            }));
            units.push(Self::Pause {
                cost: if word.ending == Ending::None { HESITATION } else { 0.0 },
            });
        }
        units
    }

    fn cost(self, moment: &Moment) -> f32 {
        match self {
            Self::Sound { classes: [a, b], .. } => moment.cost(a).min(moment.cost(b)),
            Self::Pause { .. } => moment.cost(Class::Silence).min(STRAY_SOUND),
        }
    }

    fn length_cost(self, length: usize) -> f32 {
        match self {
            Self::Sound { frames, .. } if length >= SHORTEST_SOUND => {
                STIFFNESS * (length as f32 / frames).ln().powi(2)
            }
            Self::Pause { cost } if cost == 0.0 || length >= SHORTEST_PAUSE => cost,
            _ => f32::INFINITY,
        }
    }
}

/// The cheapest ways into one unit of the band.
struct Ways {
    unit: Unit,
    length_costs: [f32; LENGTHS],
    /// Of having been in it for one frame, for two, and so on. The last is for any greater length too.
    costs: [f32; LENGTHS],
    /// The length that the last stands for.
    longest: u32,
    /// Of having just left it, and after how many frames.
    exit: (f32, u32),
}

impl Ways {
    fn new(unit: Unit) -> Self {
        let length_costs = std::array::from_fn(|nth| unit.length_cost(nth + 1));
        Self {
            unit,
            length_costs,
            costs: [f32::INFINITY; LENGTHS],
            longest: 0,
            exit: (f32::INFINITY, 0),
        }
    }

    /// Spends a frame that costs `cost`, on each way and on a new one that has cost `entry`. Gives the cheapest.
    fn advance(&mut self, entry: f32, cost: f32) -> f32 {
        let drawl = if matches!(self.unit, Unit::Sound { .. }) { DRAWL } else { 0.0 };
        let drawn_out = self.costs[LENGTHS - 1] + drawl;
        self.costs.copy_within(..LENGTHS - 1, 1);
        self.costs[0] = entry;
        if drawn_out < self.costs[LENGTHS - 1] {
            (self.costs[LENGTHS - 1], self.longest) = (drawn_out, self.longest + 1);
        } else {
            self.longest = LENGTHS as u32;
        }
        let (mut nth, mut cheapest, mut exit) = (0, f32::INFINITY, (f32::INFINITY, 0));
        // An unoptimised build runs this several times as fast as it would an iterator.
        while nth < LENGTHS {
            let so_far = self.costs[nth] + cost;
            let on_leaving = so_far + self.length_costs[nth];
            self.costs[nth] = so_far;
            nth += 1;
            if so_far < cheapest {
                cheapest = so_far;
            }
            if on_leaving < exit.0 {
                exit = (on_leaving, nth);
            }
        }
        self.exit = (exit.0, if exit.1 == LENGTHS { self.longest } else { exit.1 as u32 });
        cheapest
    }
}

pub(super) struct Alignment {
    /// The frames of each sound, in order.
    pub spans: Vec<Range<usize>>,
    pub cost: f32,
}

/// `None` if the recording ends well before the units do.
pub(super) fn align(units: &[Unit], moments: &[Moment]) -> Option<Alignment> {
    let width = BAND.min(units.len());
    let mut band: VecDeque<_> = units[..width].iter().copied().map(Ways::new).collect();
    // The first pause may be left out too.
    band.front_mut()?.exit.0 = 0.0;
    // For each frame, where the band begins, and how long each of its units was if it ended then.
    let (mut first, mut firsts) = (0, Vec::with_capacity(moments.len()));
    let mut lengths = Vec::with_capacity(moments.len() * width);
    for (now, moment) in moments.iter().enumerate() {
        let mut entry = if now == 0 { 0.0 } else { f32::INFINITY };
        let (mut left_previous, mut leader) = (f32::INFINITY, (f32::INFINITY, 0));
        for (nth, ways) in band.iter_mut().enumerate() {
            let next_entry = ways.exit.0;
            let cheapest = ways.advance(entry, ways.unit.cost(moment));
            if matches!(ways.unit, Unit::Pause { .. }) && left_previous <= ways.exit.0 {
                ways.exit = (left_previous, 0);
            }
            if cheapest < leader.0 {
                leader = (cheapest, first + nth);
            }
            (entry, left_previous) = (next_entry, ways.exit.0);
            lengths.push(ways.exit.1);
        }
        firsts.push(first);
        if leader.1 > first + width / 2 && first + width < units.len() {
            band.pop_front();
            band.push_back(Ways::new(units[first + width]));
            first += 1;
        }
    }

    let cost = band.back().map(|it| it.exit.0).filter(|it| it.is_finite())?;
    let (mut spans, mut end) = (Vec::new(), moments.len());
    for (nth, unit) in units.iter().enumerate().skip(1).rev() {
        let frame = end.checked_sub(1)?;
        let place = nth.checked_sub(firsts[frame]).filter(|&place| place < width)?;
        let start = end.checked_sub(lengths[frame * width + place] as usize)?;
        spans.extend(matches!(unit, Unit::Sound { .. }).then_some(start..end));
        end = start;
    }
    spans.reverse();
    Some(Alignment { spans, cost })
}
