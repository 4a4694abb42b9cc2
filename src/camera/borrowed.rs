//! One camera that is borrowed from the game: writing a pose to it, and putting back what it had.

use bevy::{camera::RenderTarget, prelude::*};

use super::{
    PixelMemory, PixelSnap,
    effects::Effects,
    in_place::FilmsInPlace,
    projection::{BorrowedProjection, zoom_of},
};
use crate::{
    base::{
        curve::unit_rotation,
        hierarchy::{parent_transform, rotation_of, world_transform},
    },
    camera::letterbox::{Framing, picture_size},
    sequence::eval::{CameraPose, CameraSnapshot, LensState, Zoom},
};

/// A value of the game's that we overwrite each frame.
struct Borrowed<T> {
    own: T,
    written: T,
}

impl<T: Copy + PartialEq> Borrowed<T> {
    pub fn new(own: T) -> Self {
        Self { own, written: own }
    }

    /// The game's value, given what stands there `now`. If we did not write that, the game did.
    pub fn own(&self, now: T) -> T {
        if now == self.written { self.own } else { now }
    }

    pub fn write(&mut self, place: &mut T, value: T) {
        self.own = self.own(*place);
        (*place, self.written) = (value, value);
    }
}

pub(super) struct BorrowedCamera {
    pub camera: Entity,
    own_order: isize,
    pub own_target: Option<RenderTarget>,
    translation: Borrowed<Vec3>,
    rotation: Borrowed<Quat>,
    pub projection: BorrowedProjection,
    effects: Effects,
}

/// Whether it is a `Camera2d`, and no `Camera3d` as well.
pub(crate) fn is_2d(world: &World, camera: Entity) -> bool {
    world.get::<Camera2d>(camera).is_some() && world.get::<Camera3d>(camera).is_none()
}

/// The logical pixels of a camera's picture, on `target` or else on its own, with no take's crop.
pub(super) fn own_size(world: &World, camera: Entity, target: Option<&RenderTarget>) -> Vec2 {
    picture_size(world, camera, target, default()).logical()
}

/// What a camera that is not borrowed takes in. `None` with a custom projection.
pub(super) fn zoom_now(world: &World, camera: Entity) -> Option<Zoom> {
    zoom_of(world.get(camera)?, || own_size(world, camera, None))
}

fn snapshot(transform: GlobalTransform, zoom: Option<Zoom>) -> CameraSnapshot {
    CameraSnapshot {
        position: transform.translation(),
        rotation: rotation_of(transform),
        zoom: zoom.unwrap_or_default().usable(),
    }
    .usable()
}

/// What a camera that is not borrowed shows.
pub(super) fn picture_of(world: &World, camera: Entity) -> Option<CameraPose> {
    let view = snapshot(world_transform(world, camera)?, zoom_now(world, camera));
    let lens = Effects::default().own_lens(world.get_entity(camera).ok()?);
    Some(CameraPose::from_snapshot(&view).with_lens(lens))
}

impl BorrowedCamera {
    pub fn begin(world: &World, camera: Entity) -> Self {
        let transform = world.get::<Transform>(camera).copied().unwrap_or_default();
        Self {
            camera,
            own_order: world.get::<Camera>(camera).map_or(0, |camera| camera.order),
            own_target: None,
            translation: Borrowed::new(transform.translation),
            rotation: Borrowed::new(transform.rotation),
            projection: default(),
            effects: Effects::default(),
        }
    }

    fn own_transform(&self, now: &Transform) -> Transform {
        Transform {
            translation: self.translation.own(now.translation),
            rotation: self.rotation.own(now.rotation),
            scale: now.scale,
        }
    }

    /// Where the camera would be without the director.
    pub fn own_view(&self, world: &World) -> Option<CameraSnapshot> {
        let own = self.own_transform(world.get(self.camera)?);
        let projection = world.get(self.camera).and_then(|now| self.projection.own(now));
        let zoom = projection.and_then(|own| {
            zoom_of(&own, || own_size(world, self.camera, self.own_target.as_ref()))
        });
        Some(snapshot(parent_transform(world, self.camera) * own, zoom))
    }

    /// What the camera would show without the director.
    pub fn own_picture(&self, world: &World) -> Option<CameraPose> {
        Some(CameraPose::from_snapshot(&self.own_view(world)?).with_lens(self.own_lens(world)))
    }

    pub fn own_lens(&self, world: &World) -> LensState {
        let camera = world.get_entity(self.camera);
        camera.map_or_else(|_| default(), |camera| self.effects.own_lens(camera))
    }

    /// Sends the picture to `target`, or with `None` back to where the game had it.
    pub fn redirect(&mut self, world: &mut World, target: Option<&RenderTarget>) {
        let Some(mut current) = world.get_mut::<RenderTarget>(self.camera) else {
            return;
        };
        let wanted = match target {
            Some(target) if current.normalize(None) == target.normalize(None) => return,
            Some(target) => {
                self.own_target.get_or_insert_with(|| current.clone());
                target.clone()
            }
            None => match self.own_target.take() {
                Some(own) => own,
                None => return,
            },
        };
        *current = wanted;
        // Bevy measures a camera's target again only when something else about it changes.
        if let Some(mut projection) = world.get_mut::<Projection>(self.camera) {
            projection.set_changed();
        }
    }

    /// Shows `pose`, which is in world space. After a jump, nothing of the last frame lingers.
    pub fn write(&mut self, world: &mut World, pose: &CameraPose, framing: Framing, jumped: bool) {
        let lens = self.effects.for_frame(world, self.camera, pose.lens, jumped);
        let size = |world: &World| picture_size(world, self.camera, None, framing);
        let mut view = pose.snapshot();
        if world.get::<PixelSnap>(self.camera).is_some() {
            PixelMemory::default().snap(&mut view, size(world).pixels.as_vec2(), None);
        }
        let pose = &CameraPose::from_snapshot(&view);
        self.projection.write(world, self.camera, pose.zoom, |world| size(world).logical());
        let local = local_pose(world, self.camera, pose);
        let Ok(mut camera) = world.get_entity_mut(self.camera) else {
            return;
        };
        if let Some(mut in_place) = camera.get_mut::<FilmsInPlace>() {
            in_place.0 =
                Some(Transform::from_translation(pose.position).with_rotation(pose.rotation));
        } else if let Some((translation, rotation)) = local
            && let Some(mut transform) = camera.get_mut::<Transform>()
        {
            self.translation.write(&mut transform.translation, translation);
            self.rotation.write(&mut transform.rotation, rotation);
        }
        match camera.get_mut::<Framing>() {
            Some(mut current) => *current = framing,
            None => _ = camera.insert(framing),
        }
        self.effects.drive(&mut camera, &lens);
    }

    /// Puts back all that was changed, except whether the camera is active.
    pub fn end(mut self, world: &mut World) {
        self.redirect(world, None);
        self.projection.restore(world, self.camera);
        let Ok(mut camera) = world.get_entity_mut(self.camera) else {
            return;
        };
        if let Some(mut transform) = camera.get_mut::<Transform>() {
            *transform = self.own_transform(&transform);
        }
        if let Some(mut camera) = camera.get_mut::<Camera>() {
            camera.order = self.own_order;
        }
        if let Some(mut in_place) = camera.get_mut::<FilmsInPlace>() {
            in_place.0 = None;
        }
        camera.remove::<Framing>();
        self.effects.restore(&mut camera);
    }
}

/// `pose` in the space of the camera's parent. `None` if the parent has collapsed to nothing.
pub(super) fn local_pose(world: &World, camera: Entity, pose: &CameraPose) -> Option<(Vec3, Quat)> {
    if world.get::<ChildOf>(camera).is_none() {
        return Some((pose.position, pose.rotation));
    }
    let to_local = parent_transform(world, camera).affine().inverse();
    let translation = to_local.transform_point3(pose.position);
    let [forward, up] =
        [Vec3::NEG_Z, Vec3::Y].map(|axis| to_local.transform_vector3(pose.rotation * axis));
    let rotation = unit_rotation(Transform::IDENTITY.looking_to(forward, up).rotation)?;
    translation.is_finite().then_some((translation, rotation))
}
