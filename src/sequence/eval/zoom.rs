//! How much a view takes in, through a lens or with parallel rays.

use std::f32::consts::FRAC_PI_4;

use bevy::{math::ops, prelude::*};

use super::{
    CameraSnapshot,
    pose::{HUGE, bounded},
};
use crate::base::{curve::lerp, portable::PortableQuat};

const MIN_FOV: f32 = 0.5_f32.to_radians();
const MAX_FOV: f32 = 179.0_f32.to_radians();

/// Radians. A blend to an orthographic view backs away until its lens is this long, and then changes projection.
const NARROWEST: f32 = 2.0_f32.to_radians();

/// The square of the sine of the angle below which two lines of sight are taken to be parallel.
const PARALLEL: f32 = 0.01;

/// How much of the world a view takes in. The default is an angle of 45 degrees.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    /// Perspective, with this vertical field of view in radians.
    Angle(f32),
    /// Orthographic, with a picture this many of the world's units high.
    Height(f32),
}

impl Default for Zoom {
    fn default() -> Self {
        Self::Angle(FRAC_PI_4)
    }
}

impl Zoom {
    /// Within what a camera can have.
    #[inline]
    pub(crate) fn usable(self) -> Self {
        match self {
            Self::Angle(radians) => Self::Angle(bounded(radians, MIN_FOV, MAX_FOV)),
            Self::Height(units) => Self::Height(bounded(units, 1e-4, HUGE)),
        }
    }

    /// The vertical field of view in radians, if it has perspective.
    pub fn angle(self) -> Option<f32> {
        if let Self::Angle(radians) = self { Some(radians) } else { None }
    }

    /// The picture's height, if it is orthographic.
    pub fn height(self) -> Option<f32> {
        if let Self::Height(units) = self { Some(units) } else { None }
    }

    /// The world's units that the picture is high, `depth` units ahead.
    pub fn height_at(self, depth: f32) -> f32 {
        match self {
            Self::Angle(radians) => 2.0 * depth * ops::tan(radians / 2.0),
            Self::Height(units) => units,
        }
    }

    /// For a camera that has no perspective: the default lens shows `usual`, and any other magnifies as it would in 3D.
    pub(crate) fn flattened(self, usual: f32) -> Self {
        let magnified = || usual * self.height_at(1.0) / Self::default().height_at(1.0);
        Self::Height(self.height().unwrap_or_else(magnified))
    }
}

impl CameraSnapshot {
    /// Sets how much it takes in, within what a camera can have.
    #[must_use]
    pub fn with_zoom(self, zoom: Zoom) -> Self {
        Self { zoom: zoom.usable(), ..self }
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        matches!(self.zoom, Zoom::Height(_))
    }

    fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// How far ahead `point` is.
    pub(crate) fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.forward())
    }

    /// The view at `weight` on the way to `to`. Between two projections, `subject` keeps its size.
    pub(super) fn toward(&self, to: &Self, weight: f32, subject: Option<Vec3>) -> Self {
        let straight = |zoom: Zoom| Self {
            position: self.position.lerp(to.position, weight),
            rotation: self.rotation.portable_slerp(to.rotation, weight),
            zoom: zoom.usable(),
        };
        match (self.zoom, to.zoom) {
            (Zoom::Angle(a), Zoom::Angle(b)) => straight(Zoom::Angle(lerp(a, b, weight))),
            (Zoom::Height(a), Zoom::Height(b)) => straight(Zoom::Height(by_ratio(a, b, weight))),
            (Zoom::Angle(_), _) => losing_perspective(self, to, weight, subject),
            _ => losing_perspective(to, self, 1.0 - weight, subject),
        }
    }
}

fn by_ratio(from: f32, to: f32, weight: f32) -> f32 {
    from * ops::powf(to / from, weight)
}

/// How far ahead of `deep` the thing lies that both views are of.
fn likely_depth(deep: &CameraSnapshot, flat: &CameraSnapshot) -> f32 {
    let across = deep.forward().reject_from_normalized(flat.forward());
    let crossing = (flat.position - deep.position).dot(across) / across.length_squared();
    match across.length_squared() > PARALLEL && crossing > 0.0 {
        true => crossing,
        // Where both pictures are of one size.
        false => flat.zoom.height_at(1.0) / deep.zoom.height_at(1.0),
    }
}

/// The camera backs away as its lens gets longer.
fn losing_perspective(
    deep: &CameraSnapshot,
    flat: &CameraSnapshot,
    weight: f32,
    subject: Option<Vec3>,
) -> CameraSnapshot {
    let weight = weight.clamp(0.0, 1.0);
    let depth = subject.map(|point| deep.depth_of(point)).filter(|depth| *depth > 1e-3);
    let depth = depth.unwrap_or_else(|| likely_depth(deep, flat));
    let near_centre = deep.position + deep.forward() * depth;
    let flat_depth = flat.depth_of(subject.unwrap_or(near_centre));
    let centre = near_centre.lerp(flat.position + flat.forward() * flat_depth, weight);
    let height = by_ratio(deep.zoom.height_at(depth), flat.zoom.height_at(depth), weight);
    let spread = deep.zoom.height_at(1.0) * (1.0 - weight);
    let angle = 2.0 * ops::atan(spread / 2.0);
    let (zoom, distance) =
        match angle >= deep.zoom.angle().map_or(NARROWEST, |own| NARROWEST.min(own / 2.0)) {
            true => (Zoom::Angle(angle), height / spread),
            false => (Zoom::Height(height), flat_depth),
        };
    let rotation = deep.rotation.portable_slerp(flat.rotation, weight);
    CameraSnapshot {
        position: centre + rotation * Vec3::Z * distance,
        rotation,
        zoom: zoom.usable(),
    }
}
