//! The eases that have a button, and any ease as a Bézier.

use bevy::prelude::*;

use crate::base::curve::{Bezier, Pace};

/// The ones that get a button in the curve view.
pub const PRESETS: [(&str, EaseFunction); 9] = [
    ("Linear", EaseFunction::Linear),
    ("Smooth", EaseFunction::SmoothStep),
    ("Smoother", EaseFunction::SmootherStep),
    ("Ease in", EaseFunction::QuadraticIn),
    ("Ease out", EaseFunction::QuadraticOut),
    ("Sine", EaseFunction::SineInOut),
    ("Cubic", EaseFunction::CubicInOut),
    ("Overshoot", EaseFunction::BackOut),
    ("Hold", EaseFunction::Steps(1, JumpAt::End)),
];

/// The Bézier that a key has, or else one near its ease.
pub fn as_bezier(pace: &Pace) -> Bezier {
    let Bezier(a, b, c, d) = Bezier::through(|share| pace.ease(share));
    let [a, b, c, d] = [a, b, c, d].map(|n| (n * 1e3).round() / 1e3 + 0.0);
    pace.bezier.unwrap_or(Bezier(a, b, c, d))
}
