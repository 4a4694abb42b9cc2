//! The hero, whom the player walks with W, A, S and D.

use bevy::prelude::*;
use bevy_director::{player::Directed, prelude::*, virtual_camera::Orbit};

use super::{acting::Walking, courtyard::HALF_WIDTH, figure::facing, follow::FollowCamera};

/// Metres per second.
const WALK_SPEED: f32 = 3.2;

pub fn plugin(app: &mut App) {
    // Input waits for the blend home, not for its end, so the player is moving as the view arrives.
    app.add_systems(Update, (rest, walk.run_if(gameplay_camera_free)).chain());
}

#[derive(Component)]
pub struct Hero;

fn rest(mut hero: Single<&mut Walking, With<Hero>>) {
    hero.is_walking = false;
}

fn walk(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&Orbit, With<FollowCamera>>,
    hero: Single<(&mut Walking, &mut Transform), (With<Hero>, Without<Directed>)>,
) {
    let (mut hero, mut transform) = hero.into_inner();
    let axis = |minus, plus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let input =
        Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    let Ok(heading) = Dir3::new(Quat::from_rotation_y(camera.yaw_deg.to_radians()) * input) else {
        return;
    };
    hero.is_walking = true;
    let limit = Vec3::splat(HALF_WIDTH - 1.5);
    transform.translation =
        (transform.translation + heading * WALK_SPEED * time.delta_secs()).clamp(-limit, limit);
    transform.rotation.smooth_nudge(&facing(heading), 12.0, time.delta_secs());
}
