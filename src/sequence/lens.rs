use bevy::{math::ops, prelude::*};
use serde::{Deserialize, Serialize};

use super::{ScalarTrack, TargetRef, eval::Zoom, is_default, spelling::ReadFov};

/// Field of view, focus and effects. An effect left `None`, or with no keys, is the camera's own.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // A 50 mm lens that is focused on the hero.
/// let lens = Lens {
///     fov: FovSpec::FocalLengthMm { track: ScalarTrack::constant(50.0), filmback: Filmback::FullFrame },
///     focus: Some(FocusTrack::Target { target: TargetRef::Entity("hero".into()), offset: 0.0 }),
///     ..default()
/// };
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    /// The field of view. Default: 45 degrees, vertical, or on an orthographic camera its own zoom.
    pub fov: FovSpec,
    /// What is sharp. There is depth of field only with this. Default: none.
    #[serde(skip_serializing_if = "is_default")]
    pub focus: Option<FocusTrack>,
    /// The f-stop: lower blurs more. It does not change the brightness. Default: f/1.
    #[serde(skip_serializing_if = "is_default")]
    pub aperture_f_stops: Option<ScalarTrack>,
    /// Exposure in EV100: lower is brighter. Default: the camera's own.
    #[serde(skip_serializing_if = "is_default")]
    pub exposure_ev100: Option<ScalarTrack>,
    /// The kind of blur. Default: [`DofMode::Gaussian`].
    #[serde(skip_serializing_if = "is_default")]
    pub dof_mode: DofMode,
    /// Darkening of the corners, from 0 to 1. Default: the camera's own.
    #[serde(skip_serializing_if = "is_default")]
    pub vignette: Option<ScalarTrack>,
    /// Barrel distortion above 0, pincushion below. Default: the camera's own.
    #[serde(skip_serializing_if = "is_default")]
    pub distortion: Option<ScalarTrack>,
    /// Colour fringing, as a share of the picture's size. Default: the camera's own.
    #[serde(skip_serializing_if = "is_default")]
    pub aberration: Option<ScalarTrack>,
    /// Motion blur for the whole shot. Default: the camera's own.
    #[serde(skip_serializing_if = "is_default")]
    pub motion_blur: Option<MotionBlurSpec>,
    /// Changes laid over the camera's own colour grade. Default: none.
    #[serde(skip_serializing_if = "is_default")]
    pub grading: Option<GradeTrack>,
}

/// A field of view, in the unit that its author thinks in.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "ReadFov")]
pub enum FovSpec {
    /// The vertical angle, in degrees.
    VerticalFovDeg(ScalarTrack),
    /// A focal length on a filmback.
    FocalLengthMm {
        /// Millimetres, at least 1.
        track: ScalarTrack,
        /// The sensor behind the lens. Default: [`Filmback::Super35`].
        #[serde(skip_serializing_if = "is_default")]
        filmback: Filmback,
    },
    /// An orthographic view whose picture is this many of the world's units high. It zooms evenly by ratio.
    Height(ScalarTrack),
}

impl Default for FovSpec {
    fn default() -> Self {
        Self::VerticalFovDeg(ScalarTrack::constant(45.0))
    }
}

impl FovSpec {
    /// The same as [`Self::Height`].
    pub fn height(track: ScalarTrack) -> Self {
        Self::Height(track)
    }

    /// Whether its keys are heights.
    pub fn is_orthographic(&self) -> bool {
        matches!(self, Self::Height(_))
    }

    /// The keys, in degrees, millimetres or the world's units.
    pub fn track(&self) -> &ScalarTrack {
        let (Self::VerticalFovDeg(track) | Self::FocalLengthMm { track, .. } | Self::Height(track)) =
            self;
        track
    }

    /// The keys, in degrees, millimetres or the world's units.
    pub fn track_mut(&mut self) -> &mut ScalarTrack {
        let (Self::VerticalFovDeg(track) | Self::FocalLengthMm { track, .. } | Self::Height(track)) =
            self;
        track
    }

    /// The filmback, if the track is a focal length.
    pub fn filmback(&self) -> Option<Filmback> {
        match self {
            Self::FocalLengthMm { filmback, .. } => Some(*filmback),
            _ => None,
        }
    }

    pub(crate) fn unit(&self) -> LensUnit {
        match self {
            Self::VerticalFovDeg(_) => LensUnit::Degrees,
            Self::FocalLengthMm { filmback, .. } => LensUnit::Millimetres(*filmback),
            Self::Height(_) => LensUnit::Height,
        }
    }
}

/// What the keys of a [`FovSpec`] measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LensUnit {
    Degrees,
    Millimetres(Filmback),
    Height,
}

impl LensUnit {
    /// What a key of this `value` takes in.
    #[inline(always)]
    pub fn zoom(self, value: f32) -> Zoom {
        match self {
            Self::Degrees => Zoom::Angle(value.to_radians()),
            Self::Millimetres(filmback) => Zoom::Angle(filmback.fov_y(value)),
            Self::Height => Zoom::Height(value),
        }
    }
}

/// The size of a camera's sensor.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Filmback {
    /// 18.66 mm high.
    #[default]
    Super35,
    /// 24 mm high.
    FullFrame,
    /// 7.41 mm high.
    Super16,
    /// Any other size.
    Custom {
        /// Millimetres.
        sensor_height_mm: f32,
    },
}

impl Filmback {
    /// The sensor's height in millimetres.
    pub fn sensor_height_mm(&self) -> f32 {
        match *self {
            Self::Super35 => 18.66,
            Self::FullFrame => 24.0,
            Self::Super16 => 7.41,
            Self::Custom { sensor_height_mm } => sensor_height_mm,
        }
    }

    /// The vertical field of view, in radians, of a lens of `focal_length_mm` (at least 1).
    #[inline]
    pub fn fov_y(&self, focal_length_mm: f32) -> f32 {
        2.0 * atan(self.sensor_height_mm() / (2.0 * focal_length_mm.max(1.0)))
    }

    /// The focal length, in millimetres, that gives a vertical field of view of `fov_y` radians.
    pub fn focal_length_mm(&self, fov_y: f32) -> f32 {
        self.sensor_height_mm() / (2.0 * ops::tan(fov_y / 2.0))
    }
}

/// As `ops::atan`. For all but wide lenses a polynomial is as exact in `f32`, and much cheaper.
#[inline(always)]
fn atan(x: f32) -> f32 {
    if x.abs() > 0.4142 {
        return ops::atan(x);
    }
    let square = x * x;
    let (low, high) = (0.199_777_1 * square - 0.333_329_5, 0.080_537_446 * square - 0.138_776_85);
    x + (x * square) * (low + high * (square * square))
}

/// What is in focus. The default is 10 metres away.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum FocusTrack {
    /// Metres from the camera.
    Distance(ScalarTrack),
    /// As far away as a target is.
    Target {
        /// What to keep sharp.
        target: TargetRef,
        /// Metres added to the distance. Default: 0.
        #[serde(default, skip_serializing_if = "is_default")]
        offset: f32,
    },
}

impl Default for FocusTrack {
    fn default() -> Self {
        Self::Distance(ScalarTrack::constant(10.0))
    }
}

/// The kind of depth-of-field blur.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DofMode {
    /// Soft and cheap.
    #[default]
    Gaussian,
    /// Turns highlights into spots.
    Bokeh,
}

/// Motion blur.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MotionBlurSpec {
    /// The share of a frame that the shutter is open. Default: 0.5, which is 180 degrees.
    pub shutter_angle: f32,
    /// Samples in each direction. Default: 1.
    pub samples: u32,
}

impl Default for MotionBlurSpec {
    fn default() -> Self {
        Self { shutter_angle: 0.5, samples: 1 }
    }
}

/// Keyed changes to the camera's own colour grade.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GradeTrack {
    /// Stops added. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub exposure: Option<ScalarTrack>,
    /// Added to the temperature: above 0 is redder. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub temperature: Option<ScalarTrack>,
    /// Added to the tint: above 0 is more magenta. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub tint: Option<ScalarTrack>,
    /// A factor on the saturation. Default: 1.
    #[serde(skip_serializing_if = "is_default")]
    pub saturation: Option<ScalarTrack>,
}
