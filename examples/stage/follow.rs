//! The gameplay camera, which trails the hero. Q and E swing it round.

use bevy::{
    anti_alias::fxaa::Fxaa, core_pipeline::prepass::DepthPrepass, post_process::bloom::Bloom,
    prelude::*,
};
use bevy_director::prelude::*;

use super::{courtyard::HALF_WIDTH, hero::Hero, sky::HAZE};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (swing.run_if(gameplay_camera_free), follow).chain());
}

#[derive(Component, Default)]
pub struct FollowCamera {
    /// Radians round the hero.
    pub yaw: f32,
    focus: Option<Vec3>,
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        FollowCamera::default(),
        Msaa::Off,
        DepthPrepass,
        Fxaa::default(),
        Bloom::NATURAL,
        DistanceFog {
            color: HAZE,
            falloff: FogFalloff::Exponential { density: 0.0028 },
            ..default()
        },
    ));
}

fn swing(time: Res<Time>, keys: Res<ButtonInput<KeyCode>>, mut camera: Single<&mut FollowCamera>) {
    let turn = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE));
    camera.yaw += turn * 1.8 * time.delta_secs();
}

/// It runs through a take too, so that the glide home finds it already behind the hero.
fn follow(
    time: Res<Time>,
    hero: Single<&Transform, With<Hero>>,
    camera: Single<(&mut FollowCamera, &mut Transform), Without<Hero>>,
) {
    let (mut rig, mut transform) = camera.into_inner();
    let yaw = Quat::from_rotation_y(rig.yaw);
    let shoulders = hero.translation + Vec3::Y * 1.6;
    let focus = rig.focus.get_or_insert(shoulders);
    focus.smooth_nudge(&shoulders, 6.0, time.delta_secs());
    let inside = Vec3::splat(HALF_WIDTH - 0.8);
    let eye = (*focus + yaw * Vec3::new(0.6, 1.0, 5.6)).clamp(-inside, inside);
    *transform = Transform::from_translation(eye).looking_at(*focus, Vec3::Y);
}
