use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Zoom;
use crate::{
    base::{curve::unit_rotation, portable::PortableQuat},
    sequence::MotionBlurSpec,
};

/// Beyond any real scene, yet its square still fits an `f32`, so nothing downstream overflows.
pub(super) const HUGE: f32 = 1e12;

/// Stops of exposure either way, beyond which `2^x` is no use to a shader.
const MAX_STOPS: f32 = 64.0;

/// More would stall the GPU for no visible gain.
const MAX_BLUR_SAMPLES: u32 = 256;

/// `value` within its limits. NaN gives the lower one.
#[inline]
pub(super) fn bounded(value: f32, min: f32, max: f32) -> f32 {
    let raised = if value > min { value } else { min };
    if raised < max { raised } else { max }
}

#[inline]
pub(super) fn usable_position(position: Vec3) -> Vec3 {
    if position.abs().cmple(Vec3::splat(HUGE)).all() {
        return position;
    }
    clamped(position)
}

#[cold]
fn clamped(position: Vec3) -> Vec3 {
    position.map(|x| if x.is_nan() { 0.0 } else { x.clamp(-HUGE, HUGE) })
}

/// A camera to blend from or to. The default is at the origin, with a 45-degree view.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraSnapshot {
    /// World position, in metres.
    pub position: Vec3,
    /// World rotation.
    pub rotation: Quat,
    /// How much it takes in.
    pub zoom: Zoom,
}

impl CameraSnapshot {
    /// The snapshot with anything that a camera cannot have replaced.
    pub(crate) fn usable(&self) -> Self {
        let plain = Self::default();
        let is_unit = (self.rotation.portable_dot(self.rotation) - 1.0).abs() < 1e-5;
        Self {
            position: usable_position(self.position),
            rotation: if is_unit {
                self.rotation
            } else {
                unit_rotation(self.rotation).unwrap_or(plain.rotation)
            },
            zoom: match self.zoom {
                Zoom::Angle(size) | Zoom::Height(size) if size.is_nan() => plain.zoom,
                zoom => zoom.usable(),
            },
        }
    }
}

/// The sampled camera.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraPose {
    /// World position, in metres.
    pub position: Vec3,
    /// World rotation.
    pub rotation: Quat,
    /// How much it takes in.
    pub zoom: Zoom,
    /// Focus, exposure and effects.
    pub lens: LensState,
}

impl CameraPose {
    /// A pose with every lens value `None`.
    #[inline]
    pub fn from_snapshot(snapshot: &CameraSnapshot) -> Self {
        let CameraSnapshot { position, rotation, zoom } = *snapshot;
        Self { position, rotation, zoom, lens: default() }
    }

    /// The position, rotation and zoom.
    pub fn snapshot(&self) -> CameraSnapshot {
        CameraSnapshot { position: self.position, rotation: self.rotation, zoom: self.zoom }
    }

    /// How much it takes in.
    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    /// Replaces the lens values.
    #[must_use]
    pub fn with_lens(self, lens: LensState) -> Self {
        Self { lens, ..self }
    }
}

/// The lens values of a [`CameraPose`]. One that is `None`, as all are by default, leaves the camera's own setting.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LensState {
    /// Depth of field.
    pub dof: Option<DofParams>,
    /// Exposure, in EV100.
    pub exposure_ev100: Option<f32>,
    /// Darkening of the corners, from 0 to 1.
    pub vignette: Option<f32>,
    /// Barrel distortion above 0, pincushion below.
    pub distortion: Option<f32>,
    /// Colour fringing, as a share of the picture's size.
    pub aberration: Option<f32>,
    /// Motion blur.
    pub motion_blur: Option<MotionBlurSpec>,
    /// Changes laid over the camera's own colour grade.
    pub grading: Option<GradeParams>,
}

impl LensState {
    /// Each value of `self`, or else that of `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            dof: self.dof.or(other.dof),
            exposure_ev100: self.exposure_ev100.or(other.exposure_ev100),
            vignette: self.vignette.or(other.vignette),
            distortion: self.distortion.or(other.distortion),
            aberration: self.aberration.or(other.aberration),
            motion_blur: self.motion_blur.or(other.motion_blur),
            grading: self.grading.or(other.grading),
        }
    }

    /// Every value within its limits. Eases overshoot, so this comes after them.
    pub(crate) fn usable(self) -> Self {
        let signed = |value: f32, limit: f32| {
            if value.is_nan() { 0.0 } else { value.clamp(-limit, limit) }
        };
        Self {
            dof: self.dof.map(DofParams::usable),
            exposure_ev100: self.exposure_ev100.map(|ev| signed(ev, MAX_STOPS)),
            vignette: self.vignette.map(|value| bounded(value, 0.0, 1.0)),
            distortion: self.distortion.map(|value| signed(value, HUGE)),
            aberration: self.aberration.map(|value| bounded(value, 0.0, HUGE)),
            motion_blur: self.motion_blur.map(|blur| MotionBlurSpec {
                shutter_angle: bounded(blur.shutter_angle, 0.0, HUGE),
                samples: blur.samples.min(MAX_BLUR_SAMPLES),
            }),
            grading: self.grading.map(|grade| GradeParams {
                exposure: signed(grade.exposure, MAX_STOPS),
                temperature: signed(grade.temperature, HUGE),
                tint: signed(grade.tint, HUGE),
                saturation: bounded(grade.saturation, 0.0, HUGE),
            }),
        }
    }
}

/// Sampled depth of field.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DofParams {
    /// Metres to what is sharp.
    pub focal_distance: f32,
    /// The f-stop: lower blurs more.
    pub aperture_f_stops: f32,
    /// The sensor's height, in metres.
    pub sensor_height: f32,
    /// Whether the blur is bokeh, not Gaussian.
    pub bokeh: bool,
}

impl DofParams {
    #[inline(always)]
    pub(super) fn usable(self) -> Self {
        Self {
            focal_distance: bounded(self.focal_distance, 0.05, HUGE),
            aperture_f_stops: bounded(self.aperture_f_stops, 0.1, HUGE),
            sensor_height: bounded(self.sensor_height, 1e-5, HUGE),
            bokeh: self.bokeh,
        }
    }
}

/// A sampled grade, laid over the camera's own.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeParams {
    /// Stops added. Default: 0.
    pub exposure: f32,
    /// Added to the temperature. Default: 0.
    pub temperature: f32,
    /// Added to the tint. Default: 0.
    pub tint: f32,
    /// A factor on the saturation. Default: 1.
    pub saturation: f32,
}

impl Default for GradeParams {
    fn default() -> Self {
        Self { exposure: 0.0, temperature: 0.0, tint: 0.0, saturation: 1.0 }
    }
}
