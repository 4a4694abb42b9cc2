//! Steering a gameplay camera, as the game's own rig would.

use bevy::prelude::*;

use super::{
    CameraHandoff, PixelMemory, PixelSnap,
    borrowed::{is_2d, local_pose, own_size, picture_of},
    effects::Effects,
    letterbox::picture_size,
    projection::{BorrowedProjection, aspect_of, zoom_of},
};
use crate::{
    base::lend::{Lendable, lend},
    sequence::eval::{CameraPose, Zoom},
};

/// What a rig needs to know of the picture that a real camera draws.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// Width over height.
    pub aspect: f32,
    /// Metres to the near plane of a perspective.
    pub near: f32,
    pub is_2d: bool,
    /// With the picture's physical pixels.
    pub pixel_snap: Option<(PixelSnap, Vec2)>,
}

impl Screen {
    pub fn of(world: &World, camera: Entity) -> Self {
        let projection = world.get::<Projection>(camera);
        Self {
            aspect: projection.map_or(1.0, |it| aspect_of(it, || own_size(world, camera, None))),
            near: if let Some(Projection::Perspective(lens)) = projection {
                lens.near.max(0.0)
            } else {
                0.0
            },
            is_2d: is_2d(world, camera),
            pixel_snap: Self::pixel_snap(world, camera),
        }
    }

    fn pixel_snap(world: &World, camera: Entity) -> Option<(PixelSnap, Vec2)> {
        Some((*world.get(camera)?, picture_size(world, camera, None, default()).pixels.as_vec2()))
    }
}

pub(crate) struct SteeredCamera {
    camera: Entity,
    projection: BorrowedProjection,
    pixels: PixelMemory,
    effects: Effects,
    /// Where the camera stood when it was taken, with the lens that the game has given it.
    pub own: CameraPose,
}

impl SteeredCamera {
    pub fn take(world: &World, camera: Entity) -> Self {
        let own = picture_of(world, camera).unwrap_or_default();
        Self { camera, projection: default(), pixels: default(), effects: default(), own }
    }

    /// Whether a take films through this very camera, and so has its lens.
    fn is_filming(&self, world: &World) -> bool {
        world
            .get_resource::<Lendable<CameraHandoff>>()
            .is_some_and(|handoff| handoff.filming() == Some(self.camera))
    }

    /// Takes in what the game has done to the lens.
    pub fn refresh(&mut self, world: &World) {
        if let Ok(camera) = world.get_entity(self.camera)
            && !self.is_filming(world)
        {
            self.own = self.own.with_lens(self.effects.own_lens(camera));
            let own = camera.get().and_then(|now| self.projection.own(now));
            let zoom = own.and_then(|own| zoom_of(&own, || own_size(world, self.camera, None)));
            self.own.zoom = zoom.map_or(self.own.zoom, Zoom::usable);
        }
    }

    /// Shows `pose`, which keeps `followed` in the picture.
    pub fn steer(
        &mut self,
        world: &mut World,
        pose: &CameraPose,
        followed: Option<Vec3>,
        jumped: bool,
    ) {
        let mut view = pose.snapshot();
        if let Some((_, pixels)) = Screen::pixel_snap(world, self.camera) {
            self.pixels.snap(&mut view, pixels, followed);
        }
        let pose = &CameraPose { position: view.position, ..*pose };
        if let Some((translation, rotation)) = local_pose(world, self.camera, pose)
            && let Some(mut transform) = world.get_mut::<Transform>(self.camera)
        {
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
        }
        if self.is_filming(world) {
            tell_handoff(world, Some(pose.with_lens(pose.lens.or(self.own.lens))));
        } else {
            self.projection
                .write(world, self.camera, pose.zoom(), |world| own_size(world, self.camera, None));
            let lens = self.effects.for_frame(world, self.camera, pose.lens, jumped);
            _ = world
                .get_entity_mut(self.camera)
                .map(|mut camera| self.effects.drive(&mut camera, &lens));
        }
    }

    /// Gives the lens back, and leaves the camera where it is. While a take has the lens, it gives itself back instead.
    pub fn let_go(mut self, world: &mut World) -> Option<Self> {
        if self.is_filming(world) {
            tell_handoff(world, None);
            return Some(self);
        }
        self.projection.restore(world, self.camera);
        _ = world.get_entity_mut(self.camera).map(|mut camera| self.effects.restore(&mut camera));
        None
    }
}

fn tell_handoff(world: &mut World, pose: Option<CameraPose>) {
    lend(world, |_, handoff: &mut CameraHandoff| handoff.set_steered(pose));
}
