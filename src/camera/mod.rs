//! What a take does to cameras: the handoff, the lens, and putting everything back.

mod after_propagation;
mod appearance;
mod backstage;
mod borrowed;
mod dissolve;
mod effects;
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
mod free_view;
mod handoff;
mod hud;
mod in_place;
pub(crate) mod letterbox;
mod list;
mod overlays;
mod pixel_snap;
mod projection;
mod reflected;
mod riders;
mod steered;
mod target;
mod ui;
mod view_models;
mod viewer;
pub mod virtual_camera;

pub use appearance::CameraLook;
pub(crate) use borrowed::is_2d;
#[cfg_attr(not(feature = "titles"), allow(unused_imports))]
pub(crate) use dissolve::DrawsDissolves;
pub use dissolve::ScreenDissolve;
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use free_view::{place_free_view_camera, spawn_free_view_camera};
pub(crate) use handoff::CameraHandoff;
pub use hud::{HideDuringTake, HideUiDuringTakes, ShowDuringTake};
#[cfg(feature = "audio")]
pub(crate) use in_place::shown_pose;
pub(crate) use list::Viewpoint;
pub(crate) use pixel_snap::PixelMemory;
pub use pixel_snap::PixelSnap;
#[cfg_attr(not(feature = "export"), allow(unused_imports))]
pub(crate) use reflected::remembers_frames;
pub(crate) use steered::{Screen, SteeredCamera};
pub(crate) use target::{TargetSize, TargetSizes};
#[cfg(feature = "titles")]
pub(crate) use ui::UiOverPicture;
pub use viewer::ViewerSettings;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    base::{
        lend::Lendable,
        schedules::{DirectorSchedule, FilmStep, TickStep},
    },
    sequence::eval::CameraPose,
};

/// A camera that films takes. With none in the world, the gameplay camera films them.
///
/// Give it a `Name` to cut to it with [`Shot::camera`](crate::Shot::camera). Between takes it is
/// kept inactive.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // A shot whose `camera` is "balcony" films through this one.
/// fn spawn_balcony_camera(mut commands: Commands) {
///     let camera = (Camera3d::default(), Camera { is_active: false, ..default() });
///     commands.spawn((camera, CineCamera, Name::new("balcony"), Transform::from_xyz(0.0, 6.0, 9.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct CineCamera;

/// Marks the gameplay camera, for a game that has several cameras on its window.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct HandoffCamera;

/// Gives the view of an entity that is a virtual camera.
#[derive(Resource, Clone, Copy)]
pub(crate) struct VirtualViews(pub fn(&mut World, Entity, VirtualShot) -> Option<CameraPose>);

/// What a virtual camera needs to know when a shot names it.
#[derive(Clone, Copy)]
pub(crate) struct VirtualShot {
    /// The gameplay camera, and what that shows without the take.
    pub real: Entity,
    pub own: CameraPose,
    /// Seconds since the sequence cut to it.
    pub age: f32,
}

/// On a UI root of ours that is drawn in the picture, and so stays with the filming camera.
#[derive(Component)]
pub(crate) struct InPicture;

/// A camera of ours that is neither the game's nor a take's.
#[derive(Component, Default)]
#[require(crate::set::OffSet)]
pub(crate) struct ServiceCamera;

/// The cameras and nodes that need looking after even while no take plays.
pub(crate) type Tended<'w, 's> = Query<
    'w,
    's,
    (),
    (
        Or<(
            With<CineCamera>,
            With<ServiceCamera>,
            With<letterbox::LetterboxSettings>,
            With<letterbox::Cropped>,
            With<overlays::Lifted>,
            With<ui::Rerouted>,
        )>,
        Allow<Disabled>,
    ),
>;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((target::plugin, after_propagation::plugin))
        .register_type::<CineCamera>()
        .register_type::<HandoffCamera>()
        .register_type::<(HideDuringTake, HideUiDuringTakes, ShowDuringTake)>()
        .init_resource::<hud::HiddenUi>()
        .init_resource::<ui::UiOverPicture>()
        .register_type::<letterbox::LetterboxSettings>()
        .init_resource::<CameraLook>()
        .init_resource::<ScreenDissolve>()
        .add_systems(
            DirectorSchedule::Tick,
            (|mut dissolve: ResMut<ScreenDissolve>| _ = dissolve.set_if_neq(default()))
                .in_set(TickStep::Publish),
        )
        .init_resource::<Lendable<CameraHandoff>>()
        .add_systems(
            PostUpdate,
            // So that all that runs after propagation sees the filmed pose.
            in_place::override_poses
                .run_if(in_place::has_overrides)
                // It takes the world, but touches only what propagation does.
                .ambiguous_with_all()
                .in_set(after_propagation::AfterPropagation),
        )
        .add_systems(
            RunFixedMainLoop,
            backstage::hide
                .run_if(any_with_component::<backstage::Backstage>)
                .before(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(
            DirectorSchedule::Film,
            (
                backstage::show,
                handoff::park_cine_cameras.run_if(handoff::has_stray_camera),
                letterbox::crop_cameras,
                dissolve::render_other_shot.run_if(dissolve::is_needed),
                overlays::lift_overlays.run_if(overlays::is_needed),
                riders::carry.run_if(riders::is_needed),
                view_models::blank,
                ui::route_ui.run_if(ui::may_be_misrouted),
                hud::hide_huds,
            )
                .chain()
                .in_set(FilmStep::Surroundings),
        );
}
