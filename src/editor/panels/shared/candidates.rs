//! Other shots that the selected one could be, and their pictures.

use bevy::prelude::*;

use super::{Redraw, Workspace};
use crate::{
    base::lend::Lendable,
    camera::{CameraHandoff, place_free_view_camera, spawn_free_view_camera},
    exchange::pipelines::Pipelines,
    sequence::Shot,
    staging::cinematography::Candidate,
};

/// How many are offered.
pub const OFFERED: usize = 4;
/// Editor pixels across a picture.
const WIDTH: f32 = 220.0;
/// Frames that a picture is filmed for: at least, and at most while shaders compile.
const FILMED_FRAMES: [u32; 2] = [3, 120];

/// They are on offer for as long as the shot is one of them.
#[derive(Default)]
pub struct Candidates {
    pub all: Vec<Candidate>,
    /// Those that have been filmed, or are being. With no renderer there are none.
    pub pictures: Vec<Handle<Image>>,
}

impl Candidates {
    /// Which of them `shot` is. Its blend is its own.
    pub fn place_of(&self, shot: &Shot) -> Option<usize> {
        let is_it = |it: &Shot| {
            (&it.rig, &it.look, &it.lens, it.start)
                == (&shot.rig, &shot.look, &shot.lens, shot.start)
        };
        self.all.iter().position(|it| is_it(&it.shot))
    }
}

/// A camera, the picture that it draws, and the frames that it has done so for.
#[derive(Resource)]
pub(super) struct Filming(Entity, Handle<Image>, u32);

pub(super) fn has_work(
    workspace: Res<Workspace>,
    filming: Option<Res<Filming>>,
    renderer: Option<Res<Pipelines>>,
) -> bool {
    let Candidates { all, pictures } = &workspace.candidates;
    filming.is_some() || renderer.is_some() && workspace.is_open && pictures.len() < all.len()
}

/// One after another, each through a camera of its own, so that the picture and the playhead stay as they are.
pub(super) fn film(world: &mut World) {
    if let Some(Filming(camera, picture, frames)) = world.remove_resource() {
        let is_compiling = world.get_resource::<Pipelines>().is_some_and(Pipelines::are_compiling);
        match frames < FILMED_FRAMES[usize::from(is_compiling)] {
            true => world.insert_resource(Filming(camera, picture, frames + 1)),
            false => _ = world.try_despawn(camera),
        }
        return;
    }
    let Workspace { layout, candidates, .. } = world.resource::<Workspace>();
    let Some(view) = candidates.all.get(candidates.pictures.len()).map(|it| it.view) else {
        return;
    };
    let (layout, mut picture) = (layout.clone(), default());
    let Some(mut images) = world.get_resource_mut::<Assets<Image>>() else { return };
    let size = layout.window.size() * WIDTH / layout.window.width();
    layout.film_target(&mut picture, size, &mut images);
    let handoff = world.resource::<Lendable<CameraHandoff>>();
    let camera =
        spawn_free_view_camera(world, handoff.gameplay().or(handoff.filming()), picture.clone());

    place_free_view_camera(world.entity_mut(camera), &view);
    world.resource_mut::<Workspace>().candidates.pictures.push(picture.clone());
    world.insert_resource(Filming(camera, picture, 0));
    world.resource_mut::<Redraw>().0 = true;
}
