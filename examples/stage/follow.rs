//! The gameplay camera: a virtual camera that trails the hero. Q and E swing it round.

use bevy::{
    anti_alias::fxaa::Fxaa, core_pipeline::prepass::DepthPrepass, post_process::bloom::Bloom,
    prelude::*,
};
use bevy_director::{
    prelude::*,
    virtual_camera::{Confine, FeelsImpulses, Orbit},
};

use super::{courtyard::HALF_WIDTH, hero::Hero, sky::HAZE};

/// Degrees per second.
const SWING_SPEED: f32 = 100.0;

pub fn plugin(app: &mut App) {
    app.add_plugins(VirtualCameraPlugin)
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(real_camera()))
        .add_observer(follow)
        .add_systems(Update, swing.run_if(gameplay_camera_free));
}

#[derive(Component)]
pub struct FollowCamera;

pub fn real_camera() -> impl Bundle {
    let fog = DistanceFog {
        color: HAZE,
        falloff: FogFalloff::Exponential { density: 0.0028 },
        ..default()
    };
    (
        Camera3d::default(),
        CameraDirector::default(),
        Msaa::Off,
        DepthPrepass,
        Fxaa::default(),
        Bloom::NATURAL,
        fog,
    )
}

fn follow(hero: On<Add, Hero>, mut commands: Commands) {
    let inside = Vec3::splat(HALF_WIDTH - 0.8);
    commands.spawn((
        Name::new("follow_camera"),
        FollowCamera,
        VirtualCamera::new(0.0),
        Orbit::new(hero.entity, 5.7).offset(Vec3::Y * 1.6).angles(6.0, 10.0),
        Confine::between(-inside, inside),
        FeelsImpulses::default(),
    ));
}

fn swing(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut orbit: Single<&mut Orbit, With<FollowCamera>>,
) {
    let turn = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE));
    orbit.steer(Vec2::X * turn * SWING_SPEED * time.delta_secs());
}
