//! Sampling a shot's lens.

use bevy::prelude::*;

use super::{
    DofParams, EvalCtx, GradeParams, LensState, Zoom,
    track::{BakedTrack, sample_optional},
};
use crate::sequence::{DofMode, FocusTrack, FovSpec, Lens, LensUnit, MotionBlurSpec, TargetRef};

/// Metres at which the lens focuses when its target cannot be found.
const LOST_FOCUS: f32 = 10.0;

#[derive(Clone, Debug)]
pub(crate) struct BakedFov {
    track: BakedTrack,
    unit: LensUnit,
    /// Whether it is the default, which leaves an orthographic camera its own zoom.
    is_unstated: bool,
}

impl BakedFov {
    pub fn new(fov: &FovSpec) -> Self {
        let track = if fov.is_orthographic() {
            // Between logarithms, a zoom runs evenly by ratio.
            let mut heights = fov.track().clone();
            heights.keys.iter_mut().for_each(|key| key.value = ops::ln(key.value.max(1e-4)));
            match &fov.track().keys[..] {
                [only] => BakedTrack::Constant(only.value),
                _ => BakedTrack::new(&heights),
            }
        } else {
            BakedTrack::new(fov.track())
        };
        Self { track, unit: fov.unit(), is_unstated: *fov == FovSpec::default() }
    }

    /// A usable zoom, for a camera whose own is `own`.
    #[inline(always)]
    pub fn at(&self, t: f32, own: Zoom) -> Zoom {
        let value = self.track.at(t);
        match (self.unit, &self.track) {
            (LensUnit::Degrees, _) if self.is_unstated && own.height().is_some() => own.usable(),
            (LensUnit::Height, BakedTrack::Constant(_)) => Zoom::Height(value).usable(),
            (LensUnit::Height, _) => Zoom::Height(ops::exp(value)).usable(),
            (unit, _) => unit.zoom(value).usable(),
        }
    }
}

#[derive(Clone, Debug)]
enum Focus {
    Distance(BakedTrack),
    Target(TargetRef, f32),
}

/// All of a lens but its field of view.
#[derive(Clone, Debug)]
pub(crate) struct BakedEffects {
    focus: Option<Focus>,
    aperture: Option<BakedTrack>,
    /// Metres.
    sensor_height: f32,
    bokeh: bool,
    exposure: Option<BakedTrack>,
    vignette: Option<BakedTrack>,
    distortion: Option<BakedTrack>,
    aberration: Option<BakedTrack>,
    motion_blur: Option<MotionBlurSpec>,
    /// Exposure, temperature, tint and saturation.
    grade: Option<[Option<BakedTrack>; 4]>,
}

impl BakedEffects {
    /// `None` for a lens that has only a field of view.
    pub fn new(lens: &Lens) -> Option<Box<Self>> {
        let plain = Lens { fov: lens.fov.clone(), ..default() };
        if *lens == plain {
            return None;
        }
        let bake = |track: &Option<_>| BakedTrack::optional(track.as_ref());
        Some(Box::new(Self {
            focus: lens.focus.as_ref().and_then(|focus| match focus {
                FocusTrack::Distance(track) => {
                    BakedTrack::optional(Some(track)).map(Focus::Distance)
                }
                FocusTrack::Target { target, offset } => {
                    Some(Focus::Target(target.clone(), *offset))
                }
            }),
            aperture: bake(&lens.aperture_f_stops),
            sensor_height: lens.fov.filmback().unwrap_or_default().sensor_height_mm() / 1000.0,
            bokeh: lens.dof_mode == DofMode::Bokeh,
            exposure: bake(&lens.exposure_ev100),
            vignette: bake(&lens.vignette),
            distortion: bake(&lens.distortion),
            aberration: bake(&lens.aberration),
            motion_blur: lens.motion_blur,
            grade: (lens.grading.as_ref())
                .map(|g| [&g.exposure, &g.temperature, &g.tint, &g.saturation].map(bake))
                .filter(|tracks| tracks.iter().any(Option::is_some)),
        }))
    }

    pub fn has_more_than_focus(&self) -> bool {
        let tracks = [&self.exposure, &self.vignette, &self.distortion, &self.aberration];
        tracks.iter().any(|track| track.is_some())
            || self.motion_blur.is_some()
            || self.grade.is_some()
    }

    /// The depth of field of [`Self::at`].
    #[inline(always)]
    pub fn dof(&self, t: f32, eye: Vec3, focus_wobble: f32, ctx: &EvalCtx) -> Option<DofParams> {
        let distance = match self.focus.as_ref()? {
            Focus::Distance(track) => track.at(t),
            Focus::Target(target, offset) => {
                ctx.locate(target).map_or(LOST_FOCUS, |at| at.distance(eye) + offset)
            }
        };
        let dof = DofParams {
            focal_distance: distance + focus_wobble,
            aperture_f_stops: sample_optional(&self.aperture, t).unwrap_or(1.0),
            sensor_height: self.sensor_height,
            bokeh: self.bokeh,
        };
        Some(dof.usable())
    }

    /// The values at `t`, for a camera at `eye` whose focus has wobbled by `focus_wobble` metres.
    pub fn at(&self, t: f32, eye: Vec3, focus_wobble: f32, ctx: &EvalCtx) -> LensState {
        let grading = self.grade.as_ref().map(|tracks| {
            let [exposure, temperature, tint, saturation] =
                tracks.each_ref().map(|track| sample_optional(track, t));
            GradeParams {
                exposure: exposure.unwrap_or(0.0),
                temperature: temperature.unwrap_or(0.0),
                tint: tint.unwrap_or(0.0),
                saturation: saturation.unwrap_or(1.0),
            }
        });
        LensState {
            dof: self.dof(t, eye, focus_wobble, ctx),
            exposure_ev100: sample_optional(&self.exposure, t),
            vignette: sample_optional(&self.vignette, t),
            distortion: sample_optional(&self.distortion, t),
            aberration: sample_optional(&self.aberration, t),
            motion_blur: self.motion_blur,
            grading,
        }
        .usable()
    }
}
