//! Steering a gameplay camera, as the game's own rig would.

use bevy::prelude::*;

use super::{
    CameraHandoff,
    borrowed::{Borrowed, local_pose, perspective_fov, picture_of},
    effects::Effects,
};
use crate::{
    eval::CameraPose,
    lend::{Lendable, lend},
};

pub(crate) struct SteeredCamera {
    camera: Entity,
    fov: Borrowed<f32>,
    effects: Effects,
    /// Where the camera stood when it was taken, with the lens that the game has given it.
    pub own: CameraPose,
}

impl SteeredCamera {
    pub fn take(world: &World, camera: Entity) -> Self {
        let own = picture_of(world, camera).unwrap_or_default();
        Self {
            camera,
            fov: Borrowed::new(perspective_fov(world, camera).unwrap_or(0.0)),
            effects: default(),
            own,
        }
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
            self.own.fov_y =
                perspective_fov(world, self.camera).map_or(self.own.fov_y, |now| self.fov.own(now));
        }
    }

    pub fn steer(&mut self, world: &mut World, pose: &CameraPose, jumped: bool) {
        if let Some((translation, rotation)) = local_pose(world, self.camera, pose)
            && let Some(mut transform) = world.get_mut::<Transform>(self.camera)
        {
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
        }
        if self.is_filming(world) {
            tell_handoff(world, Some(pose.with_lens(pose.lens().or(self.own.lens()))));
        } else {
            self.write_fov(world, pose.fov_y);
            let lens = self.effects.for_frame(world, self.camera, pose.lens(), jumped);
            _ = world
                .get_entity_mut(self.camera)
                .map(|mut camera| self.effects.drive(&mut camera, &lens));
        }
    }

    fn write_fov(&mut self, world: &mut World, fov: f32) {
        let Some(mut projection) = world.get_mut::<Projection>(self.camera) else { return };
        if let Projection::Perspective(lens) = projection.bypass_change_detection() {
            let has_changed = lens.fov != fov;
            self.fov.write(&mut lens.fov, fov);
            has_changed.then(|| projection.set_changed());
        }
    }

    /// Gives the lens back, and leaves the camera where it is. While a take has the lens, it gives itself back instead.
    pub fn let_go(mut self, world: &mut World) -> Option<Self> {
        if self.is_filming(world) {
            tell_handoff(world, None);
            return Some(self);
        }
        self.refresh(world);
        self.write_fov(world, self.own.fov_y);
        _ = world.get_entity_mut(self.camera).map(|mut camera| self.effects.restore(&mut camera));
        None
    }
}

fn tell_handoff(world: &mut World, pose: Option<CameraPose>) {
    lend(world, |_, handoff: &mut CameraHandoff| handoff.set_steered(pose));
}
