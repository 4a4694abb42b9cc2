//! The images that the sequence and the free view are filmed into.

use bevy::prelude::*;

use crate::{
    base::lend::Lendable,
    camera::{CameraHandoff, place_free_view_camera, spawn_free_view_camera},
    editor::{
        panels::shared::{Redraw, Workspace},
        viewfinder::Controls,
    },
};

#[derive(Resource, Default)]
pub(super) struct PictureImages {
    pub shot: Handle<Image>,
    pub free_view: Handle<Image>,
    /// The free view's camera, and the image that it draws to.
    free_camera: Option<(Entity, AssetId<Image>)>,
}

pub(super) fn keep_images(
    mut picture: ResMut<PictureImages>,
    mut redraw: ResMut<Redraw>,
    mut handoff: ResMut<Lendable<CameraHandoff>>,
    workspace: Res<Workspace>,
    controls: Res<Controls>,
    mut images: If<ResMut<Assets<Image>>>,
) {
    let Some(handoff) =
        handoff.get_mut().filter(|_| workspace.is_open || picture.shot != Handle::default())
    else {
        return;
    };
    if !workspace.is_open {
        (picture.shot, picture.free_view) = default();
        return handoff.set_destination(None);
    }
    let (layout, before) = (&workspace.layout, [picture.shot.id(), picture.free_view.id()]);
    let shot = if controls.free_view.is_some() {
        layout.film_target(&mut picture.free_view, layout.picture.size(), &mut images);
        layout.inset
    } else {
        picture.free_view = default();
        layout.picture
    };
    handoff.set_destination(Some(layout.film_target(&mut picture.shot, shot.size(), &mut images)));
    redraw.0 |= before != [picture.shot.id(), picture.free_view.id()];
}

pub(super) fn needs_free_view_camera(picture: Res<PictureImages>, controls: Res<Controls>) -> bool {
    picture.free_camera.is_some() || controls.free_view.is_some()
}

/// Keeps the free view's camera for as long as that view is on.
pub(super) fn keep_free_view_camera(world: &mut World) {
    let (view, picture) =
        (world.resource::<Controls>().free_view, world.resource::<PictureImages>());
    let (image, mut free_camera) = (picture.free_view.clone(), picture.free_camera);
    let view = view.filter(|_| image != Handle::default());
    if let Some((old, _)) = free_camera.take_if(|(camera, drawn)| {
        view.is_none() || *drawn != image.id() || world.get::<Camera>(*camera).is_none()
    }) {
        _ = world.try_despawn(old);
    }
    if let Some(view) = view {
        let handoff = world.resource::<Lendable<CameraHandoff>>();
        let like = handoff.gameplay().or(handoff.filming());
        let (camera, _) = *free_camera.get_or_insert_with(|| {
            (spawn_free_view_camera(world, like, image.clone()), image.id())
        });
        place_free_view_camera(world.entity_mut(camera), &view);
    }
    world.resource_mut::<PictureImages>().free_camera = free_camera;
}
