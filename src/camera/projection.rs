//! Between a view's zoom and a camera's `Projection`.
//!
//! An orthographic zoom is a height in the world. It reaches the camera as a `scale`, so the game's `ScalingMode` stays.

use bevy::{
    camera::{CameraProjection, ScalingMode},
    prelude::*,
};

use crate::sequence::eval::Zoom;

/// Units that a perspective sees at least, on a camera that is not the game's perspective one. A blend backs far away.
const FAR: f32 = 1e5;

/// The world's units that `lens` shows at a scale of 1, in a picture of `size` logical pixels.
fn unscaled_area(lens: &OrthographicProjection, size: Vec2) -> Vec2 {
    let mut unscaled = OrthographicProjection { scale: 1.0, ..lens.clone() };
    unscaled.update(size.x, size.y);
    let area = (unscaled.area.max - unscaled.area.min).abs();
    if area.x.is_normal() && area.y.is_normal() { area } else { size }
}

/// What `projection` takes in, in a picture of `size` logical pixels. `None` for a custom one.
pub(super) fn zoom_of(projection: &Projection, size: impl FnOnce() -> Vec2) -> Option<Zoom> {
    match projection {
        Projection::Perspective(lens) => Some(Zoom::Angle(lens.fov)),
        Projection::Orthographic(lens) => {
            Some(Zoom::Height(unscaled_area(lens, size()).y * lens.scale.abs()))
        }
        Projection::Custom(_) => None,
    }
}

/// The width over height of what `projection` shows.
pub(super) fn aspect_of(projection: &Projection, size: impl FnOnce() -> Vec2) -> f32 {
    let aspect = match projection {
        Projection::Perspective(lens) => lens.aspect_ratio.abs(),
        Projection::Orthographic(lens) => {
            let area = unscaled_area(lens, size());
            area.x / area.y
        }
        Projection::Custom(_) => 1.0,
    };
    if aspect.is_normal() { aspect } else { 1.0 }
}

/// `own`, or as near to it as can be, taking in `zoom`.
pub(super) fn zoomed(
    own: &Projection,
    zoom: Zoom,
    size: impl FnOnce() -> Vec2,
) -> Option<Projection> {
    Some(match (own, zoom) {
        (Projection::Custom(_), _) => return None,
        (Projection::Perspective(lens), Zoom::Angle(fov)) => {
            PerspectiveProjection { fov, ..lens.clone() }.into()
        }
        (Projection::Orthographic(lens), Zoom::Height(height)) => {
            let unit = unscaled_area(lens, size()).y;
            // The camera's own zoom comes back exactly.
            let scale = if unit * lens.scale.abs() == height {
                lens.scale
            } else {
                (height / unit).copysign(lens.scale)
            };
            OrthographicProjection { scale, ..lens.clone() }.into()
        }
        (Projection::Perspective(lens), Zoom::Height(scale)) => OrthographicProjection {
            scale,
            far: lens.far,
            scaling_mode: ScalingMode::FixedVertical { viewport_height: 1.0 },
            ..OrthographicProjection::default_3d()
        }
        .into(),
        (Projection::Orthographic(lens), Zoom::Angle(fov)) => {
            PerspectiveProjection { fov, far: lens.far.max(FAR), ..default() }.into()
        }
    })
}

/// The kind of a projection, and the one number of it that we write.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Fov(f32),
    Scale(f32),
}

impl Setting {
    fn of(projection: &Projection) -> Option<Self> {
        match projection {
            Projection::Perspective(lens) => Some(Self::Fov(lens.fov)),
            Projection::Orthographic(lens) => Some(Self::Scale(lens.scale)),
            Projection::Custom(_) => None,
        }
    }
}

/// A camera's projection while we zoom it: the game's own, and what we last wrote.
#[derive(Default)]
pub(super) struct BorrowedProjection(Option<(Projection, Setting)>);

impl BorrowedProjection {
    /// The game's projection, given what is on the camera `now`. What we did not write, the game did.
    pub fn own(&self, now: &Projection) -> Option<Projection> {
        let setting = Setting::of(now)?;
        let kept = self.0.as_ref().filter(|(_, written)| *written == setting);
        Some(match (kept.map(|(own, _)| own), now.clone()) {
            (None, now) => now,
            (Some(Projection::Perspective(own)), Projection::Perspective(now)) => {
                PerspectiveProjection { fov: own.fov, ..now }.into()
            }
            (Some(Projection::Orthographic(own)), Projection::Orthographic(now)) => {
                OrthographicProjection { scale: own.scale, ..now }.into()
            }
            (Some(own), _) => own.clone(),
        })
    }

    /// Makes `camera` take in `zoom`, in a picture of `size` logical pixels.
    pub fn write(
        &mut self,
        world: &mut World,
        camera: Entity,
        zoom: Zoom,
        size: impl FnOnce(&World) -> Vec2,
    ) {
        let Some(own) = world.get(camera).and_then(|now| self.own(now)) else { return };
        let Some(wanted) = zoomed(&own, zoom, || size(world)) else { return };
        self.0 = Setting::of(&wanted).map(|setting| (own, setting));
        put(world, camera, wanted);
    }

    /// Whether what we last wrote differs from the game's own.
    pub fn is_changed(&self) -> bool {
        self.0.as_ref().is_some_and(|(own, written)| Setting::of(own) != Some(*written))
    }

    pub fn restore(&mut self, world: &mut World, camera: Entity) {
        let Some(own) = world.get(camera).and_then(|now| self.own(now)) else { return };
        self.0 = None;
        put(world, camera, own);
    }
}

/// Leaves the component untouched if it is right already.
fn put(world: &mut World, camera: Entity, wanted: Projection) {
    let Some(mut projection) = world.get_mut::<Projection>(camera) else { return };
    if Setting::of(&projection) != Setting::of(&wanted) {
        *projection = wanted;
    }
}
