//! Keeping an orthographic picture on the screen's pixels.

use bevy::prelude::*;

use crate::sequence::eval::{CameraSnapshot, Zoom};

/// On a real orthographic camera: virtual cameras and takes move it by whole pixels of the screen, so that nothing shimmers.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct PixelSnap {
    /// The world's units that one pixel of the art covers. With it, a virtual camera at rest zooms so that
    /// this is a whole number of the screen's. Default: `None`, any zoom.
    pub art_pixel: Option<f32>,
}

impl PixelSnap {
    /// For art whose pixels are `units` of the world's across.
    pub fn with_art_pixel(units: f32) -> Self {
        Self { art_pixel: Some(units) }
    }

    /// The nearest zoom at which the art's pixels are all of one size, in a picture of `pixels`.
    pub(crate) fn zoom(&self, zoom: Zoom, pixels: Vec2) -> Zoom {
        let Some((height, art)) = zoom.height().zip(self.art_pixel.filter(|art| *art > 0.0)) else {
            return zoom;
        };
        let magnification = pixels.y * art / height;
        if magnification < 1.0 {
            zoom
        } else {
            Zoom::Height(pixels.y * art / magnification.round())
        }
    }
}

/// Where a snapped camera was in the last frame, in the plane of its picture.
#[derive(Clone, Copy, Default)]
pub(crate) struct PixelMemory(Option<(Vec2, Vec2)>);

impl PixelMemory {
    /// Moves `view` onto the grid of a picture of `pixels`.
    ///
    /// While it moves, it steps when `followed` does. Rounding each by itself would make that jitter on the screen.
    pub fn snap(&mut self, view: &mut CameraSnapshot, pixels: Vec2, followed: Option<Vec3>) {
        let Some(height) = view.zoom.height() else { return };
        let (pixel, to_own) = (height / pixels.y, view.rotation.inverse());
        // The middle of an odd number of pixels is the middle of one.
        let phase = (pixels % 2.0) / 2.0;
        let exact = (to_own * view.position).xy();
        let plain = ((exact / pixel - phase).round() + phase) * pixel;
        let snapped = match followed.zip(self.0) {
            Some((followed, (last_exact, last))) => {
                let steps = (to_own * followed).xy() / pixel;
                let in_step =
                    (steps.round() + (exact / pixel - steps - phase).round() + phase) * pixel;
                let travel = exact - last_exact;
                let turns_back = ((in_step - last) * travel).cmplt(Vec2::ZERO)
                    & (last - exact).abs().cmple(Vec2::splat(pixel));
                Vec2::select(
                    travel.cmpeq(Vec2::ZERO),
                    plain,
                    Vec2::select(turns_back, last, in_step),
                )
            }
            None => plain,
        };
        if snapped.is_finite() {
            self.0 = Some((exact, snapped));
            view.position = view.rotation * snapped.extend((to_own * view.position).z);
        }
    }
}
