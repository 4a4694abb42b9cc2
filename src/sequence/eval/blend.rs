//! Running from one pose to another, so that nothing pops at either end.

use bevy::{camera::Exposure, math::Vec3, utils::default};

use super::{CameraPose, DofParams, EvalCtx, GradeParams, LensState};
use crate::{base::curve::lerp, sequence::MotionBlurSpec};

/// The share of its blur that depth of field keeps as it fades out: too little to see.
const FAINTEST_BLUR: f32 = 1e-4;

/// The pose at `weight` between two others.
///
/// A lens value that only one side has fades to the camera's `own`, or else to no effect.
pub(crate) fn blend_poses(
    from: &CameraPose,
    to: &CameraPose,
    weight: f32,
    own: &LensState,
) -> CameraPose {
    blend_about(None, from, to, weight, own)
}

/// As [`blend_poses`]. Between perspective and orthographic, `subject` keeps its size.
pub(crate) fn blend_about(
    subject: Option<Vec3>,
    from: &CameraPose,
    to: &CameraPose,
    weight: f32,
    own: &LensState,
) -> CameraPose {
    let view = from.snapshot().toward(&to.snapshot(), weight, subject);
    let (from, to) = (&from.lens, &to.lens);
    let number = |a, b| lerp(a, b, weight);
    let own_exposure = own.exposure_ev100.or(Some(Exposure::default().ev100));
    let lens = LensState {
        dof: blend_dof(from.dof, to.dof, own.dof, weight),
        exposure_ev100: mix(from.exposure_ev100, to.exposure_ev100, own_exposure, |_| 0.0, number),
        vignette: mix(from.vignette, to.vignette, own.vignette, |_| 0.0, number),
        distortion: mix(from.distortion, to.distortion, own.distortion, |_| 0.0, number),
        aberration: mix(from.aberration, to.aberration, own.aberration, |_| 0.0, number),
        motion_blur: mix(
            from.motion_blur,
            to.motion_blur,
            own.motion_blur,
            |blur| MotionBlurSpec { shutter_angle: 0.0, ..blur },
            |a, b| MotionBlurSpec {
                shutter_angle: number(a.shutter_angle, b.shutter_angle),
                samples: if weight < 0.5 { a.samples } else { b.samples },
            },
        ),
        grading: mix(
            from.grading,
            to.grading,
            None,
            |_| GradeParams::default(),
            |a, b| GradeParams {
                exposure: number(a.exposure, b.exposure),
                temperature: number(a.temperature, b.temperature),
                tint: number(a.tint, b.tint),
                saturation: number(a.saturation, b.saturation),
            },
        ),
    };
    CameraPose::from_snapshot(&view.usable()).with_lens(lens.usable())
}

/// The pose at `weight` on the way from the context's live camera to `pose`.
///
/// That is another camera: a lens value that it lacks is off, and not the filming camera's own.
pub(crate) fn blend_from_live(
    pose: &CameraPose,
    weight: f32,
    ctx: &EvalCtx,
    subject: Option<Vec3>,
) -> CameraPose {
    let live = CameraPose::from_snapshot(&ctx.live.usable()).with_lens(ctx.live_lens);
    blend_about(subject, &live, &pose.with_lens(pose.lens.or(ctx.own_lens)), weight, &default())
}

/// Mixes two optional values. A missing side is `own`, or else the `neutral` form of the other.
fn mix<T: Copy>(
    from: Option<T>,
    to: Option<T>,
    own: Option<T>,
    neutral: impl Fn(T) -> T,
    between: impl Fn(T, T) -> T,
) -> Option<T> {
    let absent = own.unwrap_or(neutral(from.or(to)?));
    Some(between(from.unwrap_or(absent), to.unwrap_or(absent)))
}

fn blend_dof(
    from: Option<DofParams>,
    to: Option<DofParams>,
    own: Option<DofParams>,
    weight: f32,
) -> Option<DofParams> {
    let present = from.or(to)?;
    if let (Some(a), Some(b)) = (from.or(own), to.or(own)) {
        return Some(DofParams {
            focal_distance: lerp(a.focal_distance, b.focal_distance, weight),
            aperture_f_stops: lerp(a.aperture_f_stops, b.aperture_f_stops, weight),
            sensor_height: lerp(a.sensor_height, b.sensor_height, weight),
            bokeh: if weight < 0.5 { a.bokeh } else { b.bokeh },
        });
    }
    // Blur goes with 1 / f-stop, so this fades it evenly.
    let share = if to.is_some() { weight } else { 1.0 - weight };
    Some(DofParams {
        aperture_f_stops: present.aperture_f_stops / share.clamp(FAINTEST_BLUR, 1.0),
        ..present
    })
}
