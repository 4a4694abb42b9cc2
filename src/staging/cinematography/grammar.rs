//! The two rules that a cut can break.

use bevy::prelude::*;

use super::sight::View;

/// How far apart two shots of one subject must be, by angle or by size.
#[derive(Clone, Copy)]
pub(crate) struct JumpLimits {
    degrees: f32,
    size_ratio: f32,
}

impl JumpLimits {
    pub const CHECKED: Self = Self { degrees: 30.0, size_ratio: 1.3 };
    /// With room for a push in, and for an actor who is a little off the mark.
    pub const PLACED: Self = Self { degrees: 36.0, size_ratio: 1.55 };

    /// Whether both views show `subject` from nearly the same side, at nearly the same size.
    pub fn is_jump(self, [before, after]: [&View; 2], subject: Vec3, aspect: f32) -> bool {
        let (a, b) = (before.eye() - subject, after.eye() - subject);
        let is_same_side = a.dot(b) > a.length() * b.length() * ops::cos(self.degrees.to_radians());
        is_same_side && before.holds(subject, aspect, 1.0) && after.holds(subject, aspect, 1.0) && {
            let ratio = before.height_at(subject) / after.height_at(subject);
            ratio.max(ratio.recip()) < self.size_ratio
        }
    }
}

/// The line through two who talk to each other. Cutting across it swaps their places on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineOfAction(pub Vec3, pub Vec3);

impl LineOfAction {
    /// The sine of the angle between the line and `eye`, seen from its middle. It is above 0 on one side.
    pub fn side(self, eye: Vec3) -> f32 {
        let (way, out) = ((self.1 - self.0).xz(), (eye - self.0.midpoint(self.1)).xz());
        way.normalize_or_zero().perp_dot(out.normalize_or_zero())
    }

    /// Whether the eyes are on opposite sides, each by more than a sine of `slack`.
    pub fn is_crossed(self, eyes: [Vec3; 2], slack: f32) -> bool {
        let [a, b] = eyes.map(|eye| self.side(eye));
        a * b < 0.0 && a.abs().min(b.abs()) > slack
    }

    /// The level direction toward the side on which [`Self::side`] has the sign of `side`.
    pub fn across(self, side: f32) -> Vec3 {
        let across = (self.1 - self.0).xz().normalize_or(Vec2::X).perp() * side;
        Vec3::new(across.x, 0.0, across.y)
    }
}
