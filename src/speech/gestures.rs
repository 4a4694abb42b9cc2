//! From timed sounds to a moving mouth.
//!
//! Each sound pulls the mouth towards its own shape, from a little before it until a little after, and the mouth is
//! the mean of those pulls. Sounds that only the tongue makes pull weakly, so the vowels show through them.
//! A mean would never quite close the lips, so p, b, m, f and v are laid over it as *seals*.

use super::{
    MouthShape, Viseme,
    phone::{Phone, Timed},
};

/// Seconds by which the mouth is ahead of the sound.
const LEAD: f32 = 0.02;
/// Seconds on each side of a sound's edge in which its pull comes and goes.
const BLEND: f32 = 0.065;
/// The same for rounding the lips, and for coming to rest, which are slower.
const SLOW_BLEND: f32 = 0.11;
/// A seal lasts a whole frame at 24 frames a second, so that one frame always shows it.
const SHORTEST_SEAL: f32 = 1.0 / 24.0;
/// Seconds in which the lips meet, or part.
const SEALING: f32 = 0.065;
/// Seconds before it that the lips are closed for a p after a pause, which is silent until they part.
const SILENT_CLOSURE: f32 = 0.04;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Gestures {
    /// In order, with no gaps.
    pulls: Vec<Pull>,
    /// For f and v, in order.
    bites: Vec<Seal>,
    /// For p, b and m, in order.
    closures: Vec<Seal>,
    secs: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pull {
    start: f32,
    end: f32,
    towards: [(Viseme, f32); 2],
    force: f32,
    onset: f32,
    release: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Seal {
    start: f32,
    end: f32,
}

/// Rises from 0 at 0 to 1 at 1, with no corners.
fn eased(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The shape of `phone` when it is said in full, and how hard it pulls.
fn look(phone: Phone) -> ([(Viseme, f32); 2], f32) {
    use Viseme::*;
    let only = |viseme, weight| [(viseme, weight), (viseme, 0.0)];
    match phone {
        Phone::P | Phone::B | Phone::M => (only(Pp, 0.6), 0.25),
        Phone::F | Phone::V => (only(Ff, 0.6), 0.25),
        Phone::Th | Phone::Dh => (only(Th, 0.75), 0.8),
        Phone::T | Phone::D => (only(Dd, 0.65), 0.55),
        Phone::K | Phone::G => (only(Kk, 0.6), 0.35),
        Phone::N | Phone::L => (only(Nn, 0.65), 0.5),
        Phone::S => (only(Ss, 0.8), 1.0),
        Phone::Sh => (only(Ch, 0.85), 1.2),
        Phone::R => (only(Rr, 0.7), 0.6),
        Phone::W => (only(U, 0.95), 1.5),
        Phone::RoundGlide => (only(U, 0.75), 0.9),
        Phone::Y | Phone::FrontGlide => (only(I, 0.65), 0.6),
        Phone::H => (only(Aa, 0.3), 0.2),
        Phone::Aa => (only(Aa, 0.95), 1.0),
        Phone::Uh => (only(Aa, 0.7), 1.0),
        Phone::Aw => ([(O, 0.6), (Aa, 0.35)], 1.0),
        Phone::E => (only(E, 1.0), 1.0),
        Phone::I => ([(I, 0.7), (E, 0.25)], 1.0),
        Phone::Ee => (only(I, 1.0), 1.0),
        Phone::O => (only(O, 1.0), 1.2),
        Phone::U => ([(U, 0.85), (O, 0.15)], 1.3),
        Phone::Er => ([(Rr, 0.6), (E, 0.4)], 1.0),
        Phone::Schwa => ([(Aa, 0.35), (E, 0.25)], 0.8),
    }
}

impl Pull {
    fn rest(start: f32, end: f32) -> Self {
        let towards = [(Viseme::Aa, 0.0); 2];
        Self { start, end, towards, force: 0.7, onset: SLOW_BLEND, release: SLOW_BLEND }
    }

    fn of(timed: &Timed, vigour: f32) -> Self {
        let (towards, force) = look(timed.sound.phone);
        let (size, insistence) = match timed.sound {
            sound if sound.is_stressed => (0.75 + 0.25 * timed.effort, 1.8),
            sound if sound.phone.is_vowel() => (0.55 + 0.3 * timed.effort, 1.0),
            _ => (1.0, 1.0),
        };
        let is_round = matches!(towards[0].0, Viseme::O | Viseme::U);
        Self {
            start: timed.start,
            end: timed.end,
            towards: towards.map(|(viseme, weight)| (viseme, weight * size * vigour)),
            force: force * insistence,
            onset: if is_round { SLOW_BLEND } else { BLEND },
            // The jaw is slow to close after a stressed vowel.
            release: if timed.sound.is_stressed { SLOW_BLEND } else { BLEND },
        }
    }

    fn force_at(&self, secs: f32) -> f32 {
        let edge = |inside: f32, blend: f32| eased(0.5 + 0.5 * inside / blend);
        self.force * edge(secs - self.start, self.onset) * edge(self.end - secs, self.release)
    }
}

impl Seal {
    /// One for each run of `phones`.
    fn all(sounds: &[Timed], phones: &[Phone]) -> Vec<Self> {
        let mut seals: Vec<Self> = Vec::new();
        let sealed = sounds.iter().enumerate().filter(|(_, it)| phones.contains(&it.sound.phone));
        for (nth, timed) in sealed {
            let previous = nth.checked_sub(1).map(|nth| &sounds[nth]);
            let follows_pause = previous.is_none_or(|it| it.end < timed.start);
            // The last part of a p is breath, through lips that have already parted.
            let share = if timed.sound.phone == Phone::P { 0.25 } else { 0.1 };
            let (length, mut start) = (timed.end - timed.start, timed.start);
            start += if follows_pause { -SILENT_CLOSURE } else { 0.3 * length };
            let end = timed.end - share * length;
            let missing = (SHORTEST_SEAL - (end - start)).max(0.0);
            let seal = Self { start: start - missing / 2.0, end: end + missing / 2.0 };
            match seals.last_mut() {
                Some(last) if seal.start - last.end < SHORTEST_SEAL => last.end = seal.end,
                _ => seals.push(seal),
            }
        }
        seals
    }

    /// From 0 to 1.
    fn tightness(seals: &[Self], secs: f32) -> f32 {
        let next = seals.partition_point(|it| it.end < secs);
        let tightness = |it: &Self| eased(1.0 - (it.start - secs).max(secs - it.end) / SEALING);
        seals[next.saturating_sub(1)..].iter().take(2).map(tightness).fold(0.0, f32::max)
    }
}

impl Gestures {
    pub fn new(sounds: &[Timed], secs: f32, vigour: f32) -> Self {
        let (mut pulls, mut reached) = (Vec::with_capacity(sounds.len() + 2), -1.0);
        for timed in sounds {
            pulls.extend((reached < timed.start).then(|| Pull::rest(reached, timed.start)));
            pulls.push(Pull::of(timed, vigour));
            reached = timed.end;
        }
        pulls.push(Pull::rest(reached, f32::INFINITY));
        let bites = Seal::all(sounds, &[Phone::F, Phone::V]);
        Self { pulls, bites, closures: Seal::all(sounds, &[Phone::P, Phone::B, Phone::M]), secs }
    }

    pub fn at(&self, secs: f32) -> MouthShape {
        let mut shape = MouthShape::default();
        if !(0.0..self.secs).contains(&secs) {
            return shape;
        }
        // A recording may be cut close to its speech, and the mouth must not jump as the line comes and goes.
        let presence = eased(secs.min(self.secs - secs) / SEALING);
        let (secs, mut total) = (secs + LEAD, f32::EPSILON);
        let first = self.pulls.partition_point(|it| it.end + SLOW_BLEND < secs);
        for pull in self.pulls[first..].iter().take_while(|it| it.start - SLOW_BLEND < secs) {
            let force = pull.force_at(secs);
            total += force;
            for (viseme, weight) in pull.towards {
                shape.0[viseme as usize] += weight * force;
            }
        }
        shape.0.iter_mut().for_each(|weight| *weight *= presence / total);
        for (viseme, seals, most) in
            [(Viseme::Ff, &self.bites, 0.9), (Viseme::Pp, &self.closures, 1.0)]
        {
            let tightness = most * presence * Seal::tightness(seals, secs);
            shape.0.iter_mut().for_each(|weight| *weight *= 1.0 - tightness);
            shape.0[viseme as usize] += tightness;
        }
        shape
    }
}
