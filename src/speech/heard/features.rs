//! Says how like each class of sound each frame is.
//!
//! The features are relative to the whole recording, so its volume and its microphone matter little.
//! `tests/lips/fit.py` works out the same ones, and must change with this file.

use std::f32::consts::PI;

use super::{
    frames::{BANDS, Frame},
    weights::WEIGHTS,
};

const CEPSTRA: usize = 9;
/// The decibels of a peak below which a recording is silent. A full-scale tone has about 40.
const SILENT: f32 = -25.0;
/// Speech rises at least this many decibels above its own quiet moments. A hiss, a hum and a held chord do not.
const LEAST_RANGE: f32 = 9.0;
/// No frame counts for more than this against a class, so one odd sound cannot move a whole word.
const WORST_COST: f32 = 7.0;
const STEPS_PER_COST: f32 = 32.0;

/// The sounds that a recording tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Silence,
    P,
    B,
    M,
    F,
    V,
    T,
    D,
    N,
    L,
    S,
    Sh,
    K,
    R,
    W,
    H,
    Aa,
    E,
    I,
    Ee,
    O,
    U,
    Uh,
}

/// What is kept of a frame.
pub(super) struct Moment {
    costs: [u8; WEIGHTS.len()],
    /// Decibels from the recording's peak.
    pub level: f32,
    /// Hertz, if it has one.
    pub pitch: Option<f32>,
}

impl Moment {
    /// The logarithm of how much likelier the likeliest class is than `class`.
    pub fn cost(&self, class: Class) -> f32 {
        self.costs[class as usize] as f32 / STEPS_PER_COST
    }
}

/// The overall level of a spectrum, its tilt, and finer and finer ripples.
fn cepstra(frames: &[Frame], peak: f32) -> Vec<[f32; CEPSTRA]> {
    let ripples: [[f32; BANDS]; CEPSTRA] = std::array::from_fn(|nth| {
        std::array::from_fn(|band| (PI / BANDS as f32 * (band as f32 + 0.5) * nth as f32).cos())
    });
    let gain = 10_f32.powf(-peak / 10.0);
    let cepstrum = |frame: &Frame| {
        let logs = frame.bands.map(|power| (power * gain + 3e-6).log10());
        let mut cepstrum = ripples.each_ref().map(|ripple| dot(ripple, &logs) / 5.0);
        cepstrum[0] = cepstrum[0] / 4.0 + 3.0;
        cepstrum
    };
    frames.iter().map(cepstrum).collect()
}

fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    // An unoptimised build runs this several times as fast as it would an iterator.
    let (mut nth, mut sum) = (0, 0.0);
    while nth < N {
        sum += a[nth] * b[nth];
        nth += 1;
    }
    sum
}

/// A moment for each frame, or none at all if they cannot hold speech.
pub(super) fn classify(frames: &[Frame]) -> Vec<Moment> {
    let decibels = |frame: &Frame| 10.0 * (frame.bands.iter().sum::<f32>() + 1e-12).log10();
    let decibels: Vec<_> = frames.iter().map(decibels).collect();
    let mut ranked = decibels.clone();
    ranked.sort_by(f32::total_cmp);
    // A click is no peak, but a few words in a long silence are.
    let Some(&peak) = ranked.iter().rev().nth((ranked.len() / 20).min(100)) else {
        return Vec::new();
    };
    let quiet = ranked[ranked.len() / 30];
    if peak < SILENT || peak - quiet < LEAST_RANGE {
        return Vec::new();
    }
    let floor = quiet.max(peak - 50.0).min(peak - 15.0);

    let cepstra = cepstra(frames, peak);
    // The mean is the voice's and the microphone's. In a short line it is mostly the words', so less is taken off.
    let loud = || cepstra.iter().zip(&decibels).filter(|it| *it.1 > peak - 25.0).map(|it| it.0);
    let count = (loud().count() + 40) as f32;
    let mut mean: [f32; CEPSTRA] =
        std::array::from_fn(|nth| loud().map(|it| it[nth]).sum::<f32>() / count);
    mean[0] = 0.0;

    let weights = WEIGHTS.map(|row| row.map(|tenths| f32::from(tenths) / 10.0));
    let moment = |(now, frame): (usize, &Frame)| {
        let level = (decibels[now] - peak).max(-50.0);
        let voicing = if level > -40.0 { frame.voicing } else { 0.0 };
        let above_floor = ((decibels[now] - floor) / 15.0).clamp(0.0, 1.0);
        let changes = [(0, -2), (0, 2), (0, -5), (0, 5), (1, -3), (1, 3)].map(|(nth, offset)| {
            cepstra[now.saturating_add_signed(offset).min(frames.len() - 1)][nth]
                - cepstra[now][nth]
        });
        let features = std::array::from_fn(|nth| match nth {
            0..4 => [1.0, level / 10.0, above_floor, voicing][nth],
            _ if nth < 4 + CEPSTRA => cepstra[now][nth - 4] - mean[nth - 4],
            _ => changes[nth - 4 - CEPSTRA],
        });
        let odds = weights.each_ref().map(|row| dot(row, &features));
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        let costs = odds.map(|odds| ((best - odds).min(WORST_COST) * STEPS_PER_COST) as u8);
        Moment { costs, level, pitch: (voicing > 0.6).then_some(frame.pitch) }
    };
    frames.iter().enumerate().map(moment).collect()
}
