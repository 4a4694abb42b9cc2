//! Few keys that stay close to many samples.

use bevy::prelude::*;

use crate::base::portable::PortableQuat;

/// A pose at a moment, with up to three further numbers: a scale, or a field of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    /// Seconds.
    pub time: f64,
    pub position: Vec3,
    pub rotation: Quat,
    pub extra: Vec3,
}

impl Sample {
    /// The sample at `time`, on the straight way to `to`.
    pub fn toward(&self, to: &Self, time: f64) -> Self {
        let weight = if to.time > self.time {
            ((time - self.time) / (to.time - self.time)).clamp(0.0, 1.0) as f32
        } else {
            0.0
        };
        Self {
            time,
            position: self.position.lerp(to.position, weight),
            rotation: self.rotation.portable_slerp(to.rotation, weight),
            extra: self.extra.lerp(to.extra, weight),
        }
    }
}

/// How far keys may stray from what was sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    pub metres: f32,
    pub degrees: f32,
    pub extra: f32,
}

impl Tolerance {
    /// Sees nothing. A part of it is tightened to thin that part alone.
    pub const BLIND: Self =
        Self { metres: f32::INFINITY, degrees: f32::INFINITY, extra: f32::INFINITY };

    /// Whether the straight way from the first sample to the last passes all between.
    pub fn spans(&self, samples: &[Sample]) -> bool {
        let [first, between @ .., last] = samples else { return true };
        between.iter().all(|sample| {
            let guess = first.toward(last, sample.time);
            // By the sine: an arccosine cannot tell such small angles from none.
            let turn = 2.0 * guess.rotation.inverse().times(sample.rotation).xyz().length();
            guess.position.distance(sample.position) <= self.metres
                && turn <= self.degrees.to_radians()
                && guess.extra.distance(sample.extra) <= self.extra
        })
    }
}

/// The samples that are needed as keys. Two of one moment are a jump.
pub(crate) fn thin(samples: &[Sample], tolerance: Tolerance) -> Vec<Sample> {
    let kept = thin_by(samples.len(), |from, to| tolerance.spans(&samples[from..=to]));
    kept.into_iter().map(|index| samples[index]).collect()
}

/// Which of `count` samples are needed. `spans` says whether two of them can stand for all between.
pub(crate) fn thin_by(count: usize, spans: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut kept, mut from) = (Vec::from_iter((count > 0).then_some(0)), 0);
    while from + 1 < count {
        // Doubles its reach until that fails, and then halves the difference.
        let (mut good, mut bad) = (1, count - from);
        while bad - good > 1 {
            let reach = (good * 2).min(good.midpoint(bad));
            *(if spans(from, from + reach) { &mut good } else { &mut bad }) = reach;
        }
        from += good;
        kept.push(from);
    }
    kept
}
