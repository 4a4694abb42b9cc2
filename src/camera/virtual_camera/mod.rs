//! Gameplay cameras: the game places viewpoints, and the real camera cuts or blends to the one of highest priority.
//!
//! Put a [`CameraDirector`] on the real camera, and a [`VirtualCamera`] on any entity with a
//! `Transform`. Behaviours are components beside it, and apply in this order: [`CameraUp`], [`Follow`],
//! [`Follow2d`], [`Orbit`], [`Dolly`], [`FrameGroup`], [`Confine`], [`ViewLimits`], [`ClearSight`], [`Aim`],
//! [`Handheld`], [`FeelsImpulses`].
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::{prelude::*, virtual_camera::{Aim, Follow}};
//!
//! fn setup(mut commands: Commands) {
//!     let player = commands.spawn(Transform::default()).id();
//!     commands.spawn((Camera3d::default(), CameraDirector::default()));
//!     commands.spawn((VirtualCamera::new(0.0), Follow::new(player, Vec3::new(0.0, 3.0, 8.0)), Aim::at(player)));
//! }
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin, VirtualCameraPlugin))
//!     .add_systems(Startup, setup)
//!     .update();
//! ```

mod behaviours;
mod components;
mod mixer;
mod ranking;
mod rooms;
mod transition;

pub use behaviours::{
    Aim, CameraLens, CameraUp, ClearSight, Confine, Dolly, FeelsImpulses, Follow, Follow2d,
    FrameGroup, GroupMember, Handheld, Impulse, MAX_LIMIT_CORNERS, Orbit, Teleported, ViewLimits,
};

pub use components::{
    CameraChanged, CameraDirector, DisabledCamera, LiveCamera, PicksClearView, Serves, Transitions,
    VirtualCamera,
};
pub use rooms::Room;
pub use transition::Transition;

pub use crate::{
    camera::PixelSnap,
    set::sight::{SetSightRayCast, SightRay},
};

use bevy::prelude::*;

use crate::{
    base::{
        lend::Lendable,
        schedules::{CameraSystems, NewCameraSystems},
    },
    camera::VirtualViews,
    sequence::eval::CameraPose,
};

/// Makes each real camera that has a [`CameraDirector`] show the [`VirtualCamera`] of highest priority.
/// A game adds it beside [`DirectorPlugin`](crate::DirectorPlugin).
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().add_plugins((DefaultPlugins, DirectorPlugin, VirtualCameraPlugin)).run();
/// ```
pub struct VirtualCameraPlugin;

impl Plugin for VirtualCameraPlugin {
    fn build(&self, app: &mut App) {
        let has_new_director = |new: Query<(), Added<CameraDirector>>| !new.is_empty();
        app.add_plugins((ranking::plugin, rooms::plugin, behaviours::plugin))
            .init_resource::<Lendable<mixer::Mixer>>()
            .insert_resource(VirtualViews(mixer::view_of))
            .add_message::<CameraChanged>()
            .add_systems(
                PostUpdate,
                (
                    // A take that begins in the same frame then blends from the right place.
                    mixer::direct::<false>.run_if(has_new_director).in_set(NewCameraSystems),
                    (behaviours::age_impulses, mixer::direct::<true>)
                        .chain()
                        .in_set(CameraSystems::Steer),
                ),
            );
    }
}

/// What a virtual camera shows.
#[derive(Clone, Copy, Debug, Default)]
struct View {
    pose: CameraPose,
    /// What it is looking at, in the world.
    target: Option<Vec3>,
    subject: Option<Subject>,
    /// Axes whose Y is up.
    up: Quat,
    /// Whether a target jumped in this frame, and the view with it.
    has_jumped: bool,
}

/// What a view must keep in sight.
#[derive(Clone, Copy, Debug)]
struct Subject {
    /// Where it is now, with no damping.
    point: Vec3,
    entity: Option<Entity>,
}
