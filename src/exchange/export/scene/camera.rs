//! The director's view in each frame, and all that lies over the picture.

use bevy::{
    camera::Exposure, post_process::effect_stack::Vignette, prelude::*, render::view::ColorGrading,
};
use serde_json::{Value, json};

use super::{
    culling::Views,
    curve::{Curve, Frame, Mixing},
    stage::transform_curves,
};
use crate::sequence::eval::Zoom;
use crate::{
    base::lend::Lendable,
    camera::{CameraHandoff, ScreenDissolve},
    exchange::export::notices::Notices,
    playback::screen,
    sequence::eval::CameraPose,
    tracks::ScreenFade,
};

pub(super) struct View {
    /// Translation, rotation, and a scale that stays empty.
    pub transform: [Curve; 3],
    /// As the web page reads it: radians, or for an orthographic view minus its height.
    pub fov_y: Curve,
}

impl View {
    fn new() -> Self {
        Self { transform: transform_curves(1e-3, 0.01), fov_y: Curve::new(Mixing::Linear(1e-4)) }
    }

    fn push(&mut self, frame: Frame, pose: &CameraPose) {
        self.transform[0].push(frame, &pose.position.to_array());
        self.transform[1].push(frame, &pose.rotation.normalize().to_array());
        let fov_y = match pose.zoom {
            Zoom::Angle(radians) => radians,
            Zoom::Height(units) => -units,
        };
        self.fov_y.push(frame, &[fov_y]);
    }

    fn to_json(&self) -> Value {
        json!({"position": self.transform[0].to_json(), "rotation": self.transform[1].to_json(), "fovY": self.fov_y.to_json()})
    }
}

pub(in crate::exchange::export) struct Cameras {
    pub(super) view: View,
    pub(super) views: Views,
    /// Metres.
    pub(super) near: f32,
    /// Width over height of the letterbox, or 0.
    pub(super) aspect: Curve,
    pub(super) secs: f32,
    /// The other shot of a dissolve, and its opacity.
    other: View,
    dissolve: Curve,
    fade: Curve,
    /// Exposure in EV100, stops added to the whole picture, saturation, and vignette.
    grade: Curve,
    ambient: Curve,
    was_dissolving: bool,
}

impl Default for Cameras {
    fn default() -> Self {
        let [dissolve, fade] = [(); 2].map(|()| Curve::new(Mixing::Linear(2e-3)));
        let [grade, ambient] = [1e-3, 0.05].map(Mixing::Linear).map(Curve::new);
        let (view, other, aspect) = (View::new(), View::new(), Curve::new(Mixing::Step));
        Self {
            view,
            views: default(),
            near: 0.1,
            aspect,
            secs: 0.0,
            other,
            dissolve,
            fade,
            grade,
            ambient,
            was_dissolving: false,
        }
    }
}

impl Cameras {
    pub(super) fn sample(
        &mut self,
        world: &World,
        camera: Entity,
        frame: Frame,
        notices: &Notices,
    ) {
        self.secs = frame.secs;
        let Some(pose) =
            world.resource::<Lendable<CameraHandoff>>().get().and_then(CameraHandoff::picture)
        else {
            return;
        };
        self.view.push(frame, &pose);
        self.views.add(0, pose.snapshot());
        if let Some(Projection::Perspective(lens)) = world.get::<Projection>(camera) {
            self.near = self.near.min(lens.near).max(1e-3);
        }
        let aspect =
            world.resource::<screen::ScreenOwner>().filming().and_then(|filming| filming.aspect());
        self.aspect.push(Frame::at(frame.jump.unwrap_or(frame.secs)), &[aspect.unwrap_or(0.0)]);

        let dissolve = world.resource::<ScreenDissolve>();
        let has_begun = !std::mem::replace(&mut self.was_dissolving, dissolve.pose.is_some());
        if let Some(other) = &dissolve.pose {
            self.views.add(1, other.snapshot());
            self.other.push(frame.or_jumped(has_begun), other);
        }
        self.dissolve.push(frame, &[dissolve.pose.map_or(0.0, |_| dissolve.opacity)]);
        self.fade.push(frame, &world.resource::<ScreenFade>().color.to_f32_array());

        let ev100 = world.get::<Exposure>(camera).copied().unwrap_or_default().ev100;
        let grading = world.get::<ColorGrading>(camera).cloned().unwrap_or_default().global;
        let vignette = world.get::<Vignette>(camera).map_or(0.0, |it| it.intensity);
        self.grade.push(frame, &[ev100, grading.exposure, grading.post_saturation, vignette]);
        let own = world.get::<AmbientLight>(camera).map(|it| (it.color, it.brightness));
        let ambient =
            own.or(world.get_resource::<GlobalAmbientLight>().map(|it| (it.color, it.brightness)));
        let surrounding =
            world.get::<EnvironmentMapLight>(camera).map_or(0.0, |it| it.intensity / 2.0);
        let ambient = ambient
            .map_or(Vec3::ZERO, |(color, brightness)| color.to_linear().to_vec3() * brightness);
        self.ambient.push(frame, &(ambient + surrounding).to_array());

        let is_tinted = grading.temperature != 0.0 || grading.tint != 0.0;
        for (is_used, effect) in [
            (pose.lens.dof.is_some(), "depth of field"),
            (pose.lens.motion_blur.is_some(), "motion blur"),
            (pose.lens.distortion.is_some_and(|it| it != 0.0), "lens distortion"),
            (pose.lens.aberration.is_some_and(|it| it != 0.0), "chromatic aberration"),
            (is_tinted, "the grade's temperature and tint"),
        ] {
            if is_used {
                notices.add(format!("{effect} cannot be carried, and is left out"));
            }
        }
    }

    pub(super) fn settle(&mut self) {
        let views = [&mut self.view, &mut self.other]
            .into_iter()
            .flat_map(|it| it.transform.iter_mut().chain([&mut it.fov_y]));
        views
            .chain([&mut self.dissolve, &mut self.fade, &mut self.grade, &mut self.ambient])
            .for_each(Curve::settle);
    }

    /// As the page's player reads it.
    pub fn to_json(&self) -> Value {
        json!({
            "view": self.view.to_json(), "near": self.near, "aspect": self.aspect.to_json(),
            "other": self.other.to_json(), "dissolve": self.dissolve.to_json(), "fade": self.fade.to_json(),
            "grade": self.grade.to_json(), "ambient": self.ambient.to_json(),
        })
    }
}
