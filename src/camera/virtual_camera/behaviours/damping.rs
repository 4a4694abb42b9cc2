//! Catching up with something that moves, the same at any frame rate.

use bevy::{math::ops, prelude::*};

/// Per second.
pub(super) const DAMPING: Option<f32> = Some(6.0);

/// The share of a gap that is left after `dt` seconds.
pub(super) fn kept(rate: Option<f32>, dt: f32) -> f32 {
    lag_after(Vec3::X, Vec3::ZERO, rate, dt).x
}

/// How far a value is from its goal after `dt` seconds, in which the goal moved evenly by `travel`.
///
/// A plain exponential step treats the goal as standing still, and so trails less at a low frame rate.
fn lag_after(lag: Vec3, travel: Vec3, rate: Option<f32>, dt: f32) -> Vec3 {
    let Some(decay) = rate.filter(|rate| rate.is_finite() && *rate > 0.0).map(|rate| rate * dt)
    else {
        return Vec3::ZERO;
    };
    let trailed = if decay > 1e-6 { -ops::exp_m1(-decay) / decay } else { 1.0 };
    Some(lag * ops::exp(-decay) - travel * trailed)
        .filter(|lag| lag.is_finite())
        .unwrap_or_default()
}

/// Where `value` is after `dt` seconds, in which its goal went evenly from `before` to `goal`.
pub(super) fn chased(value: Vec3, before: Vec3, goal: Vec3, rate: Option<f32>, dt: f32) -> Vec3 {
    goal + lag_after(value - before, goal - before, rate, dt)
}

/// As [`chased`], for two numbers.
pub(super) fn chased_2d(value: Vec2, before: Vec2, goal: Vec2, rate: Option<f32>, dt: f32) -> Vec2 {
    chased(value.extend(0.0), before.extend(0.0), goal.extend(0.0), rate, dt).xy()
}

/// A value that trails its goal. It keeps the gap and not the value, whose small steps would be lost far from the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chaser {
    goal: Option<Vec3>,
    lag: Vec3,
}

impl Chaser {
    /// Moves toward `goal` at `rate` per second, or with `None` at once. The first time it is there already.
    pub fn chase(&mut self, goal: Vec3, rate: Option<f32>, dt: f32) -> Vec3 {
        self.lag = lag_after(self.lag, goal - self.goal.replace(goal).unwrap_or(goal), rate, dt);
        goal + self.lag
    }

    /// As [`Self::chase`], for a share of a ring, which it goes round the short way.
    pub fn chase_round(&mut self, share: f32, rate: Option<f32>, dt: f32) -> f32 {
        self.goal.iter_mut().for_each(|before| before.x += (share - before.x).round());
        self.chase(Vec3::X * share, rate, dt).x
    }
}

/// The smoothed velocity of a target.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Speedometer {
    trail: Chaser,
    of: Option<Entity>,
}

impl Speedometer {
    /// The rate per second at which it follows a change of speed.
    const SMOOTHING: f32 = 4.0;

    /// Units per second, now that `target` is at `point`.
    pub fn read(&mut self, target: Entity, point: Vec3, dt: f32) -> Vec3 {
        // A change of target is no travel.
        if self.of.replace(target) != Some(target) {
            self.trail = default();
        }
        self.trail.chase(point, Some(Self::SMOOTHING), dt);
        -self.trail.lag * Self::SMOOTHING
    }
}

/// How far a limit shifts a camera, kept from jumping when the limit is replaced.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EasedShift {
    needed: Option<Vec3>,
    left_over: Vec3,
    /// That of the last limit, which also holds once that is gone.
    pub rate: Option<f32>,
}

impl EasedShift {
    /// What the limit asked for in the last frame.
    pub fn last(&self) -> Option<Vec3> {
        self.needed
    }

    pub fn toward(&mut self, needed: Vec3, is_replaced: bool, dt: f32) -> Vec3 {
        let before = self.needed.replace(needed).filter(|_| is_replaced).unwrap_or(needed);
        let left_over = (self.left_over + before - needed) * kept(self.rate, dt);
        self.left_over =
            if left_over.is_finite() && left_over.length() > 1e-5 { left_over } else { Vec3::ZERO };
        needed + self.left_over
    }
}
