//! One animated value of a glTF file.

use bevy::prelude::*;
use gltf::json::{
    animation::{Interpolation, Sampler},
    validation::Checked,
};

use super::{file::File, invalid};
use crate::{base::curve::unit_rotation, exchange::interchange::InterchangeError};

pub(super) struct Channel {
    /// Never empty, and in order.
    pub times: Vec<f32>,
    /// For a cubic spline, three for each time: the tangent in, the value, and the tangent out.
    values: Vec<Vec4>,
    interpolation: Interpolation,
    is_rotation: bool,
}

impl Channel {
    /// A channel of `width` numbers. With four it is a rotation.
    pub fn read(
        file: &mut File,
        animation: usize,
        sampler: usize,
        width: usize,
    ) -> Result<Self, InterchangeError> {
        let fault =
            |what: &str| invalid(format!("sampler {sampler} of animation {animation} {what}"));
        let Some(&Sampler { input, output, interpolation: Checked::Valid(interpolation), .. }) =
            file.animations[animation].samplers.get(sampler)
        else {
            return Err(fault("is missing, or has an unknown interpolation"));
        };
        let times: Vec<_> = file.numbers(input, 1)?.into_iter().map(|[time, ..]| time).collect();
        let values: Vec<_> = file.numbers(output, width)?.into_iter().map(Vec4::from).collect();
        if times.is_empty()
            || !times.is_sorted()
            || values.len()
                != times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 }
        {
            return Err(fault("has no keys, keys out of order, or not a value for each"));
        }
        Ok(Self { times, values, interpolation, is_rotation: width == 4 })
    }

    /// The value at `t`. With `just_before`, a step at that very moment has not been taken yet.
    pub fn at(&self, t: f32, just_before: bool) -> Vec4 {
        let is_cubic = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&time| time < t || (time == t && !just_before));
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key);
        }
        let secs = self.times[next] - self.times[key];
        let weight = (t - self.times[key]) / secs;
        if is_cubic {
            let [leaving, arriving] =
                [3 * key + 2, 3 * next].map(|tangent| self.values[tangent] * secs / 3.0);
            CubicSegment::new_bezier([
                value(key),
                value(key) + leaving,
                value(next) - arriving,
                value(next),
            ])
            .position(weight)
        } else if self.is_rotation {
            let [from, to] = [key, next]
                .map(|key| unit_rotation(Quat::from_vec4(value(key))).unwrap_or_default());
            from.slerp(to, weight).into()
        } else {
            value(key).lerp(value(next), weight)
        }
    }
}
