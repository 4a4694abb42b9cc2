use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::eased;

/// A cubic-Bézier ease, as in CSS: the handles (x1, y1) and (x2, y2). x is held within 0..1.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default)]
pub struct Bezier(pub f32, pub f32, pub f32, pub f32);

impl Default for Bezier {
    /// CSS's `ease-in-out`.
    fn default() -> Self {
        Self(0.42, 0.0, 0.58, 1.0)
    }
}

impl Bezier {
    /// The cubic that has the values of `ease` at a third and at two thirds of the way.
    pub(crate) fn through(ease: impl Fn(f32) -> f32) -> Self {
        let [a, b] = [1.0 / 3.0, 2.0 / 3.0].map(ease);
        Self(1.0 / 3.0, 3.0 * a - 1.5 * b + 1.0 / 3.0, 2.0 / 3.0, 3.0 * b - 1.5 * a - 5.0 / 6.0)
    }

    /// The weight at a `fraction` of the way. It may overshoot.
    pub fn ease(&self, fraction: f32) -> f32 {
        if fraction <= 0.0 || fraction >= 1.0 || fraction.is_nan() {
            return f32::from(fraction >= 1.0);
        }
        let curve = |a: f32, b: f32, u: f64| {
            3.0 * u * (1.0 - u) * (f64::from(a) * (1.0 - u) + f64::from(b) * u) + u * u * u
        };
        let [x1, x2] = [self.0, self.2].map(|x| x.clamp(0.0, 1.0));
        // By bisection: Bevy's Newton steps diverge where the curve is steep.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..28 {
            let middle = (low + high) / 2.0;
            *(if curve(x1, x2, middle) < f64::from(fraction) { &mut low } else { &mut high }) =
                middle;
        }
        curve(self.1, self.3, (low + high) / 2.0).clamp(-1e6, 1e6) as f32
    }
}

/// How a key makes its way to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// Seconds that it stays before it sets off.
    pub hold: f32,
    pub ease: EaseFunction,
    pub bezier: Option<Bezier>,
}

impl Pace {
    pub fn is_finite(&self) -> bool {
        self.hold.is_finite()
            && !matches!(self.ease, EaseFunction::Elastic(omega) if !omega.is_finite())
            && self.bezier.is_none_or(|Bezier(a, b, c, d)| Vec4::new(a, b, c, d).is_finite())
    }

    /// When a key at `time` sets off.
    #[inline]
    pub fn departure(&self, time: f32) -> f32 {
        time + self.hold.max(0.0)
    }

    #[inline]
    pub fn ease(&self, fraction: f32) -> f32 {
        match &self.bezier {
            Some(bezier) => bezier.ease(fraction),
            None => eased(self.ease, fraction),
        }
    }

    /// The weight at `t`, between a key at `from` and the next at `to`.
    #[inline]
    pub fn weight(&self, from: f32, to: f32, t: f32) -> f32 {
        let from = self.departure(from);
        if t < from { 0.0 } else { self.ease((t - from) / (to - from)) }
    }
}
