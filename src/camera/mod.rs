//! The only writer of cameras: the handoff, the lens, and putting everything back.

mod appearance;
mod effects;
mod helm;
mod hud;
mod in_place;
mod lease;
pub(crate) mod letterbox;
mod overlays;
mod reflected;
mod roster;
mod stage;
mod target;
mod ui;
mod witness;

pub use appearance::CameraLook;
pub(crate) use helm::Helm;
pub use hud::HideDuringTake;
pub(crate) use reflected::remembers_frames;
pub(crate) use stage::Stage;
pub(crate) use target::{TargetSize, TargetSizes};
pub(crate) use witness::{place_witness, spawn_witness};

use bevy::{
    prelude::*,
    transform::systems::{propagate_parent_transforms, sync_simple_transforms},
};

use crate::{DirectorSet, lend::Lendable};

/// A camera that films takes. With none in the world, the director spawns one for each take.
///
/// Give it a `Name` to cut to it with [`Shot::camera`](crate::Shot::camera). Between takes it is
/// kept inactive.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct CineCamera;

/// Marks the gameplay camera, for a game that has several cameras on its window.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct HandoffCamera;

/// Gives the view of an entity that is a virtual camera, given the camera that would film it.
#[derive(Resource, Clone, Copy)]
pub(crate) struct VirtualViews(
    pub fn(&mut World, Entity, Entity) -> Option<crate::eval::CameraPose>,
);

/// A camera of ours that is neither the game's nor a take's.
#[derive(Component, Default)]
pub(crate) struct ServiceCamera;

/// Within [`DirectorSet::Apply`]: gameplay cameras move, the take's pose is written, and then all that depends on the camera.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CameraSystems {
    Steer,
    Film,
    Frame,
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<CineCamera>()
        .register_type::<HandoffCamera>()
        .register_type::<HideDuringTake>()
        .register_type::<letterbox::LetterboxSettings>()
        .init_resource::<CameraLook>()
        .init_resource::<Lendable<Stage>>()
        .configure_sets(
            PostUpdate,
            (CameraSystems::Steer, CameraSystems::Film, CameraSystems::Frame)
                .chain()
                .in_set(DirectorSet::Apply),
        )
        .add_systems(
            PostUpdate,
            // Inside the set, so that all that runs after propagation sees the filmed pose.
            in_place::override_poses
                .in_set(TransformSystems::Propagate)
                .after(sync_simple_transforms)
                .after(propagate_parent_transforms),
        )
        .add_systems(
            PostUpdate,
            (
                stage::park_cine_cameras.run_if(stage::has_stray_camera),
                letterbox::crop_cameras,
                overlays::lift_overlays.run_if(overlays::is_needed),
                hud::hide_huds,
                ui::route_ui.run_if(ui::may_be_misrouted),
            )
                .chain()
                .in_set(CameraSystems::Frame),
        );
}
