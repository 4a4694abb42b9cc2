//! What a cutscene's picture depends on in a saved game, besides the playhead and the world.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    playback::screen::CameraMemory,
    sequence::{
        MotionBlurSpec,
        eval::{CameraPose, CameraSnapshot, DofParams, GradeParams, LensState, Zoom},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::playback) struct SavedCamera {
    /// The picture that the first shot blends from, and whether it can.
    pub(super) live: SavedView,
    pub(super) blends_from_live: bool,
    /// Where a damped look had got to, and that of the shot being blended from.
    pub(super) aim: Option<Quat>,
    pub(super) outgoing_aim: Option<Quat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "CameraPose")]
pub(super) struct SavedView {
    position: Vec3,
    rotation: Quat,
    /// Radians, or minus the height of an orthographic picture.
    fov_y: f32,
    dof: Option<DofParams>,
    exposure_ev100: Option<f32>,
    vignette: Option<f32>,
    distortion: Option<f32>,
    aberration: Option<f32>,
    motion_blur: Option<MotionBlurSpec>,
    grading: Option<GradeParams>,
}

impl SavedCamera {
    pub fn of(
        CameraMemory { live, blends_from_live, aim, outgoing_aim, .. }: CameraMemory,
    ) -> Self {
        let LensState {
            dof,
            exposure_ev100,
            vignette,
            distortion,
            aberration,
            motion_blur,
            grading,
        } = live.lens;
        let fov_y = match live.zoom {
            Zoom::Angle(radians) => radians,
            Zoom::Height(units) => -units,
        };
        let (position, rotation) = (live.position, live.rotation);
        let live = SavedView {
            position,
            rotation,
            fov_y,
            dof,
            exposure_ev100,
            vignette,
            distortion,
            aberration,
            motion_blur,
            grading,
        };
        Self { live, blends_from_live, aim, outgoing_aim }
    }

    /// For a take that resumes in the cut at `cut`.
    pub fn restore(self, cut: usize) -> CameraMemory {
        let Self { live, blends_from_live, aim, outgoing_aim } = self;
        let SavedView {
            position,
            rotation,
            fov_y,
            dof,
            exposure_ev100,
            vignette,
            distortion,
            aberration,
            motion_blur,
            grading,
        } = live;
        let zoom = if fov_y < 0.0 { Zoom::Height(-fov_y) } else { Zoom::Angle(fov_y) };
        let view = CameraSnapshot { position, rotation, zoom }.usable();
        let lens = LensState {
            dof,
            exposure_ev100,
            vignette,
            distortion,
            aberration,
            motion_blur,
            grading,
        };
        let live = CameraPose::from_snapshot(&view).with_lens(lens.usable());
        CameraMemory { live, blends_from_live, last_cut: Some(cut), aim, outgoing_aim }
    }
}
