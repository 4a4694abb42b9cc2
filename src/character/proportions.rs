//! The sizes of shots, for a body of any build.

use bevy::prelude::*;

use super::Physique;

/// Metres above the soles, but for the width and the depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proportions {
    pub chin: f32,
    pub eyes: f32,
    /// The top of the skull, and that of any hat.
    pub crown: f32,
    pub top: f32,
    pub head_half_width: f32,
    pub head_half_depth: f32,
}

impl Proportions {
    /// The usual sizes of shots, in heights of a grown person.
    pub const CLOSE_UP: f32 = 0.38;
    pub const MEDIUM: f32 = 0.62;
    pub const WIDE: f32 = 1.7;

    /// In half heights from the middle of the picture: how far up a caption reaches.
    pub const CAPTIONS: f32 = -0.48;

    /// Degrees above somebody who lies from which they are filmed, at least.
    pub const ABOVE_LYING: f32 = 35.0;

    /// `scale` is that of the body's own axes.
    pub fn of(physique: &Physique, scale: Vec3) -> Self {
        let (head, above) = (physique.head, |y: f32| (y - physique.min.y) * scale.y);
        Self {
            chin: above(head.chin),
            eyes: above(head.eyes.y),
            crown: above(head.crown),
            top: above(physique.max.y),
            head_half_width: head.half_width * scale.x,
            head_half_depth: head.half_depth * scale.z,
        }
    }

    /// Those of a grown person of that height.
    pub fn usual(height: f32) -> Self {
        let [chin, eyes, head_half_width] = [0.85, 0.91, 0.06].map(|share| share * height);
        Self { chin, eyes, crown: height, top: height, head_half_width, head_half_depth: 0.0 }
    }

    /// Where the eyes belong in a picture of so many metres: in half heights above its middle.
    pub fn eye_line(&self, picture: f32) -> f32 {
        let half = picture / 2.0;
        // A close-up may cut a hat, and never a chin.
        let top = if picture < 0.9 * self.picture(Self::MEDIUM) { self.crown } else { self.top };
        // On the upper third, until there is room to put all of the body in the middle.
        let line = 0.33.lerp((self.eyes - 0.48 * self.top) / half, self.wholeness(picture));
        let line = line.min(0.85 - (top - self.eyes) / half);
        line.max(Self::CAPTIONS + 0.05 + (self.eyes - self.mouth()) / half).min(0.5)
    }

    /// From 0 to 1: how far a picture of so many metres is one of the whole body.
    fn wholeness(&self, picture: f32) -> f32 {
        ((picture / self.top - 1.0) / 0.4).clamp(0.0, 1.0)
    }

    /// As [`Self::eye_line`], in a pose that has the eyes `sunk` metres lower.
    pub fn sunk_eye_line(&self, picture: f32, sunk: f32) -> f32 {
        self.eye_line(picture) - self.wholeness(picture) * sunk.max(0.0) / picture
    }

    /// From 0, upright, to 1, flat on the floor, in a pose that has the eyes `sunk` metres lower.
    pub fn flatness(&self, sunk: f32) -> f32 {
        // A big head keeps the eyes well off the floor.
        let share = (self.eyes - sunk - self.head_half_depth) / self.chin;
        ((0.35 - share) / 0.15).clamp(0.0, 1.0).max(0.0)
    }

    pub fn mouth(&self) -> f32 {
        self.chin.lerp(self.eyes, 0.4)
    }

    /// Each usual size, with the metres of picture that it takes here: head and shoulders, from the waist, and all.
    fn sizes(&self) -> [Vec2; 4] {
        let close = 1.25 * (self.crown - self.chin) + 0.14 * self.chin;
        let medium = (1.3 * (self.top - 0.6 * self.chin)).max(1.2 * close);
        let wide = (Self::WIDE * self.top).max(1.2 * medium);
        [(0.0, 0.0), (Self::CLOSE_UP, close), (Self::MEDIUM, medium), (Self::WIDE, wide)]
            .map(Vec2::from)
    }

    /// Metres from the bottom to the top of a picture that would be `size` grown people high.
    pub fn picture(&self, size: f32) -> f32 {
        along(self.sizes(), size)
    }

    /// The inverse of [`Self::picture`].
    #[cfg_attr(not(feature = "draft"), allow(dead_code))]
    pub fn size_of(&self, picture: f32) -> f32 {
        along(self.sizes().map(Vec2::yx), picture)
    }
}

/// The y at `x` of a line through `points`, which grows in proportion beyond the last.
fn along(points: [Vec2; 4], x: f32) -> f32 {
    match points.array_windows().find(|[_, to]| x < to.x) {
        Some([from, to]) => from.y.lerp(to.y, (x - from.x) / (to.x - from.x)),
        None => x * points[3].y / points[3].x,
    }
}
