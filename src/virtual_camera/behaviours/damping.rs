//! Catching up with something that moves, the same at any frame rate.

use bevy::{math::ops, prelude::*};

/// A value that trails its goal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chaser(Option<(Vec3, Vec3)>);

/// Where `value` is after `dt` seconds, in which its goal went evenly from `before` to `goal`.
///
/// A plain exponential step treats the goal as standing still, and so trails less at a low frame rate.
pub(super) fn chased(value: Vec3, before: Vec3, goal: Vec3, rate: Option<f32>, dt: f32) -> Vec3 {
    let Some(decay) = rate.filter(|rate| rate.is_finite() && *rate > 0.0).map(|rate| rate * dt)
    else {
        return goal;
    };
    let kept = ops::exp(-decay);
    let trailed = if decay > 1e-6 { -ops::exp_m1(-decay) / decay } else { 1.0 };
    Some(goal + (value - before) * kept - (goal - before) * trailed)
        .filter(|value| value.is_finite())
        .unwrap_or(goal)
}

impl Chaser {
    /// Moves toward `goal` at `rate` per second, or with `None` at once. The first time it is there already.
    pub fn chase(&mut self, goal: Vec3, rate: Option<f32>, dt: f32) -> Vec3 {
        let value = self.0.map_or(goal, |(value, before)| chased(value, before, goal, rate, dt));
        self.0 = Some((value, goal));
        value
    }
}
