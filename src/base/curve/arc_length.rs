use bevy::prelude::*;

use super::{TimeIndex, lerp};

/// A table of distances along a curve, for moving along it at an even speed.
#[derive(Clone, Debug)]
pub struct ArcLengthLut {
    /// Metres from the start at each sample.
    lengths: TimeIndex,
    /// How much the parameter grows in a metre, from each sample to the next.
    slopes: Vec<f32>,
    /// How much it grows from one sample to the next.
    step: f32,
    first_parameter: f32,
    last_parameter: f32,
}

impl ArcLengthLut {
    /// Measures `curve` at `samples` points, at least 2. An unbounded curve is measured over 0..1.
    pub fn new(curve: &impl Curve<Vec3>, samples: usize) -> Self {
        let domain =
            Some(curve.domain()).filter(|domain| domain.is_bounded()).unwrap_or(Interval::UNIT);
        let steps = samples.max(2) - 1;
        let parameter_at =
            |step: usize| lerp(domain.start(), domain.end(), step as f32 / steps as f32);
        let mut previous = curve.sample_clamped(domain.start());
        let mut total = 0.0_f64;
        let lengths: Vec<f32> = (0..=steps)
            .map(|step| {
                let point = curve.sample_clamped(parameter_at(step));
                let distance = point.distance(std::mem::replace(&mut previous, point));
                if distance.is_finite() {
                    total += f64::from(distance);
                }
                (total as f32).min(f32::MAX)
            })
            .collect();
        let step = domain.length() / steps as f32;
        Self {
            slopes: lengths
                .array_windows()
                .map(|[from, to]| (step / (to - from)).min(f32::MAX))
                .collect(),
            lengths: TimeIndex::new(lengths),
            step,
            first_parameter: domain.start(),
            last_parameter: domain.end(),
        }
    }

    /// The curve's length, in metres.
    #[inline]
    pub fn total_length(&self) -> f32 {
        self.lengths.times()[self.slopes.len()]
    }

    /// The curve's parameter at `length` metres from its start, held at both ends.
    #[inline(always)]
    pub fn t_at_length(&self, length: f32) -> f32 {
        if length <= 0.0 || length.is_nan() {
            return self.first_parameter;
        }
        let sample = self.lengths.passed(length) - 1;
        let Some(slope) = self.slopes.get(sample) else { return self.last_parameter };
        let at_sample = self.first_parameter + sample as u32 as f32 * self.step;
        at_sample + (length - self.lengths.times()[sample]) * slope
    }

    /// The curve's parameter at a `fraction` of its length, held at both ends.
    #[inline(always)]
    pub fn t_at_fraction(&self, fraction: f32) -> f32 {
        self.t_at_length(fraction * self.total_length())
    }
}
