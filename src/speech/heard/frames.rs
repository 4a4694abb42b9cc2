//! Measures a recording a hundred times a second.

use std::f32::consts::TAU;

use realfft::RealFftPlanner;

/// Every recording is brought to this many samples a second.
const RATE: usize = 16_000;
pub(super) const FRAMES_PER_SECOND: f32 = 100.0;
const HOP: usize = RATE / FRAMES_PER_SECOND as usize;
/// The samples that give a frame's spectrum, and those that give its pitch. Both are centred on its hop.
const WINDOW: usize = 2 * HOP;
const PITCH_WINDOW: usize = 3 * HOP;
/// Pitch needs only low frequencies, so this many samples are taken as one.
const PITCH_STEP: usize = 5;
pub(super) const BANDS: usize = 20;
/// An hour. What comes later is not heard.
const MOST_FRAMES: usize = 360_000;

pub(super) struct Frame {
    /// The power in bands that are even on the mel scale.
    pub bands: [f32; BANDS],
    /// How periodic it is, from 0 to 1.
    pub voicing: f32,
    /// Hertz. It means little if there is not much voicing.
    pub pitch: f32,
}

/// Each new sample is the mean of the stretch of `samples` that it covers.
fn resampled(mut samples: impl Iterator<Item = f32>, rate: u32) -> impl Iterator<Item = f32> {
    let (rate, mut sample, mut left) = (rate.max(1) as usize, 0.0, 0);
    std::iter::from_fn(move || {
        let (mut sum, mut wanted) = (0.0, rate);
        while wanted > left {
            (sum, wanted) = (sum + sample * left as f32, wanted - left);
            (sample, left) = (samples.next()?, RATE);
        }
        left -= wanted;
        Some((sum + sample * wanted as f32) / rate as f32)
    })
}

/// The voicing and the pitch, by how like itself the sound is one period later.
fn periodicity(samples: &[f32; PITCH_WINDOW]) -> (f32, f32) {
    const COUNT: usize = PITCH_WINDOW / PITCH_STEP;
    // From 460 Hz down to 70.
    const LAGS: std::ops::Range<usize> = 7..47;
    let mut low: [f32; COUNT] =
        std::array::from_fn(|nth| samples[nth * PITCH_STEP..][..PITCH_STEP].iter().sum());
    let (mean, mut energy) = (low.iter().sum::<f32>() / COUNT as f32, [0.0; COUNT + 1]);
    for (nth, sample) in low.iter_mut().enumerate() {
        *sample -= mean;
        energy[nth + 1] = energy[nth] + *sample * *sample;
    }
    let mut likeness = [0.0; LAGS.end];
    for lag in LAGS {
        // An unoptimised build runs this several times as fast as it would an iterator.
        let (mut nth, mut product) = (lag, 0.0);
        while nth < COUNT {
            product += low[nth] * low[nth - lag];
            nth += 1;
        }
        likeness[lag] = 2.0 * product / (energy[COUNT] - energy[lag] + energy[COUNT - lag] + 1e-12);
    }
    let best = likeness.iter().copied().fold(0.0, f32::max);
    // Two periods are as alike as one, so the shortest good lag is taken.
    let mut lag = LAGS.into_iter().find(|&lag| likeness[lag] >= 0.85 * best).unwrap_or(LAGS.start);
    while lag + 1 < LAGS.end && likeness[lag + 1] > likeness[lag] {
        lag += 1;
    }
    (best.min(1.0), (RATE / PITCH_STEP) as f32 / lag as f32)
}

/// The frames of mono `samples`, of which there are `rate` a second.
pub(super) fn measure(samples: impl Iterator<Item = f32>, rate: u32) -> Vec<Frame> {
    let fft = RealFftPlanner::<f32>::new().plan_fft_forward(WINDOW);
    let (mut spectrum, mut scratch) = (fft.make_output_vec(), fft.make_scratch_vec());
    let hann: [f32; WINDOW] =
        std::array::from_fn(|nth| 0.5 - 0.5 * (TAU * (nth as f32 + 0.5) / WINDOW as f32).cos());
    let mel = |hertz: f32| (hertz / 700.0).ln_1p();
    // Each bin is shared between two bands, of which the first and the last two are dropped.
    let places: [(usize, f32); WINDOW / 2 + 1] = std::array::from_fn(|bin| {
        let share = (mel((bin * RATE / WINDOW) as f32) - mel(60.0)) / (mel(7600.0) - mel(60.0));
        let place = share.clamp(0.0, 1.0) * (BANDS + 1) as f32;
        (place as usize, place.fract())
    });

    let (mut frames, mut recent, mut filled) = (Vec::new(), [0.0; PITCH_WINDOW], HOP);
    for sample in resampled(samples, rate).take(MOST_FRAMES * HOP).chain([0.0; HOP]) {
        recent[filled] = sample;
        filled += 1;
        if filled < PITCH_WINDOW {
            continue;
        }
        let mut windowed: [f32; WINDOW] =
            std::array::from_fn(|nth| recent[HOP / 2 + nth] * hann[nth]);
        // It fails only for buffers of the wrong length.
        _ = fft.process_with_scratch(&mut windowed, &mut spectrum, &mut scratch);
        let mut bands = [0.0; BANDS + 3];
        for (bin, &(band, share)) in spectrum.iter().zip(&places) {
            let power = bin.re * bin.re + bin.im * bin.im;
            bands[band] += power * (1.0 - share);
            bands[band + 1] += power * share;
        }
        let (voicing, pitch) = periodicity(&recent);
        frames.push(Frame { bands: std::array::from_fn(|nth| bands[nth + 1]), voicing, pitch });
        recent.copy_within(HOP.., 0);
        filled -= HOP;
    }
    frames
}
