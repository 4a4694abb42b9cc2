//! Between the world and a picture of it.

use bevy::prelude::*;

use crate::sequence::eval::CameraSnapshot;

/// Metres. Anything nearer counts as behind the eye.
const NEAR: f32 = 0.05;

/// A 2D camera sees what is behind it too, so its rays start this many units back.
const BEHIND: f32 = 2000.0;

#[derive(Clone, Copy, Debug)]
pub struct PictureProjection {
    pub rect: Rect,
    pub view: CameraSnapshot,
    pub is_2d: bool,
}

impl PictureProjection {
    /// The world's units that one pixel covers, `depth` units away.
    pub fn pixel_at(&self, depth: f32) -> f32 {
        self.view.zoom.height_at(depth) / self.rect.height()
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        let seen = self.view.rotation.inverse() * (point - self.view.position);
        if self.view.is_orthographic() { seen.with_z(-1.0) } else { seen }
    }

    fn flattened(&self, seen: Vec3) -> Vec2 {
        self.rect.center() + Vec2::new(seen.x, -seen.y) / self.pixel_at(-seen.z)
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.seen(point)).filter(|seen| seen.z < -NEAR).map(|seen| self.flattened(seen))
    }

    /// The part of a line that is ahead of the eye.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let [a, b] = [from, to].map(|point| self.seen(point));
        let cut = a.lerp(b, (-NEAR - a.z) / (b.z - a.z));
        (a.z.min(b.z) < -NEAR)
            .then(|| [a, b].map(|end| self.flattened(if end.z < -NEAR { end } else { cut })))
    }

    pub fn ray(&self, pixel: Vec2) -> Ray3d {
        let offset = (pixel - self.rect.center()) * self.pixel_at(1.0) * Vec2::new(1.0, -1.0);
        let (start, way) = match self.view.is_orthographic() {
            true => (offset.extend(if self.is_2d { BEHIND } else { 0.0 }), Vec3::NEG_Z),
            false => (Vec3::ZERO, offset.extend(-1.0)),
        };
        Ray3d::new(
            self.view.position + self.view.rotation * start,
            Dir3::new(self.view.rotation * way).unwrap_or(Dir3::NEG_Z),
        )
    }
}
