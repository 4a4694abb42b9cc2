//! A second view of the world, for a tool.

use bevy::{
    camera::{CameraOutputMode, RenderTarget},
    post_process::{dof::DepthOfField, motion_blur::MotionBlur},
    prelude::*,
};

use super::{ServiceCamera, appearance::CameraCopy};
use crate::{camera::letterbox::LetterboxSettings, sequence::eval::CameraSnapshot};

/// Below any camera that a game is likely to have.
const ORDER: isize = -1_000_000;

/// Spawns a camera with the look of `like`, less its blur and its crop, that draws into `image`.
pub(crate) fn spawn_free_view_camera(
    world: &mut World,
    like: Option<Entity>,
    image: Handle<Image>,
) -> Entity {
    let free_camera =
        CameraCopy::spawn(world, like, (Name::new("Free view camera"), ServiceCamera)).camera;
    let mut entity = world.entity_mut(free_camera);
    entity
        .insert(RenderTarget::from(image))
        .remove::<(DepthOfField, MotionBlur, LetterboxSettings)>();
    if let Some(mut camera) = entity.get_mut::<Camera>() {
        (camera.is_active, camera.order, camera.viewport, camera.output_mode) =
            (true, ORDER, None, CameraOutputMode::default());
    }
    free_camera
}

pub(crate) fn place_free_view_camera(mut free_camera: EntityWorldMut, view: &CameraSnapshot) {
    if let Some(mut transform) = free_camera.get_mut::<Transform>() {
        transform
            .set_if_neq(Transform::from_translation(view.position).with_rotation(view.rotation));
    }
    let size = super::borrowed::own_size(free_camera.world(), free_camera.id(), None);
    if let Some(mut projection) = free_camera.get_mut::<Projection>()
        && let Some(zoomed) = super::projection::zoomed(&projection, view.zoom, || size)
    {
        *projection = zoomed;
    }
}
