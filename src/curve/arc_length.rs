use bevy::prelude::*;

use super::{TimeIndex, lerp};

/// A table of distances along a curve, for moving along it at an even speed.
#[derive(Clone, Debug)]
pub struct ArcLengthLut {
    /// Metres from the start at each sample.
    lengths: Vec<f32>,
    search: TimeIndex,
    first_parameter: f32,
    last_parameter: f32,
}

impl ArcLengthLut {
    /// Measures `curve` at `samples` points, at least 2. An unbounded curve is measured over 0..1.
    pub fn new(curve: &impl Curve<Vec3>, samples: usize) -> Self {
        let domain =
            Some(curve.domain()).filter(|domain| domain.is_bounded()).unwrap_or(Interval::UNIT);
        let steps = samples.max(2) - 1;
        let mut previous = curve.sample_clamped(domain.start());
        let mut total = 0.0_f64;
        let lengths: Vec<f32> = (0..=steps)
            .map(|step| {
                let parameter = lerp(domain.start(), domain.end(), step as f32 / steps as f32);
                let point = curve.sample_clamped(parameter);
                let distance = point.distance(std::mem::replace(&mut previous, point));
                if distance.is_finite() {
                    total += f64::from(distance);
                }
                (total as f32).min(f32::MAX)
            })
            .collect();
        Self {
            search: TimeIndex::new(lengths.iter().copied()),
            lengths,
            first_parameter: domain.start(),
            last_parameter: domain.end(),
        }
    }

    /// The curve's length, in metres.
    pub fn total_length(&self) -> f32 {
        self.lengths[self.lengths.len() - 1]
    }

    /// The curve's parameter at `length` metres from its start, held at both ends.
    pub fn t_at_length(&self, length: f32) -> f32 {
        if length <= 0.0 || length.is_nan() {
            return self.first_parameter;
        }
        let next = self.search.passed(length);
        let Some(&after) = self.lengths.get(next) else {
            return self.last_parameter;
        };
        let before = self.lengths[next - 1];
        let step = (next - 1) as f32 + (length - before) / (after - before);
        let fraction = step / (self.lengths.len() - 1) as f32;
        lerp(self.first_parameter, self.last_parameter, fraction)
    }

    /// The curve's parameter at a `fraction` of its length, held at both ends.
    pub fn t_at_fraction(&self, fraction: f32) -> f32 {
        self.t_at_length(fraction * self.total_length())
    }
}
