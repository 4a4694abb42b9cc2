//! The hero: a jointed figure whom the player walks with W, A, S and D.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId},
    prelude::*,
};
use bevy_director::{prelude::*, virtual_camera::Orbit};

use super::{
    courtyard::HALF_WIDTH,
    follow::FollowCamera,
    sculpt::{Sculpt, at, matte},
};

/// Metres per second.
const WALK_SPEED: f32 = 3.2;

/// Metres from the ground to the hips, standing.
pub const HIP_HEIGHT: f32 = 0.82;

pub fn plugin(app: &mut App) {
    // Input waits for the glide home, not for its end, so the player is moving as the view arrives.
    app.add_systems(Startup, spawn)
        .add_systems(Update, (rest, walk.run_if(gameplay_camera_free)).chain());
}

#[derive(Component, Default)]
pub struct Hero {
    pub is_walking: bool,
}

pub fn joint_id(joint: &'static str) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(joint))
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (teal, leather) = (Color::srgb(0.1, 0.45, 0.5), Color::srgb(0.3, 0.19, 0.13));
    let (skin, scarf) = (Color::srgb(0.9, 0.68, 0.53), Color::srgb(0.85, 0.25, 0.16));
    let material = MeshMaterial3d(materials.add(matte()));
    let hero = commands
        .spawn((
            Name::new("hero"),
            Hero::default(),
            at([0.0, 0.0, 3.0]),
            Visibility::default(),
            AnimationPlayer::default(),
        ))
        .id();
    let mut joint = |name: &'static str, parent: Entity, place: [f32; 3], shape: &mut Sculpt| {
        let body = (shape.finish(&mut meshes), material.clone(), at(place), ChildOf(parent));
        commands.spawn((Name::new(name), joint_id(name), AnimatedBy(hero), body)).id()
    };

    let hips = joint(
        "hero_hips",
        hero,
        [0.0, HIP_HEIGHT, 0.0],
        Sculpt::default().drum([0.27, 0.19], 0.3, 8, [0.0, -0.2, 0.0], teal),
    );
    let chest = joint(
        "hero_chest",
        hips,
        [0.0, 0.08, 0.0],
        Sculpt::default()
            .drum([0.18, 0.22], 0.46, 8, [0.0; 3], teal)
            .drum([0.205, 0.2], 0.07, 8, [0.0; 3], leather)
            .drum([0.27, 0.11], 0.14, 8, [0.0, 0.42, 0.0], scarf)
            .add(
                Cuboid::new(0.42, 0.86, 0.04),
                at([0.0, 0.04, 0.27]).with_rotation(Quat::from_rotation_x(-0.16)),
                scarf,
            ),
    );
    let mut head = Sculpt::default();
    head.ball(0.155, [0.0; 3], skin).ball(0.165, [0.0, 0.035, 0.035], leather).block(
        [0.03, 0.045, 0.04],
        [0.0, -0.025, -0.15],
        skin,
    );
    for x in [-0.055, 0.055] {
        head.block([0.024, 0.036, 0.02], [x, 0.008, -0.142], Color::srgb(0.08, 0.07, 0.08));
    }
    joint("hero_head", chest, [0.0, 0.69, 0.0], &mut head);
    for (arm, leg, side) in
        [("hero_arm_left", "hero_leg_left", -1.0), ("hero_arm_right", "hero_leg_right", 1.0)]
    {
        joint(
            arm,
            chest,
            [side * 0.265, 0.4, 0.0],
            Sculpt::default().drum([0.052, 0.07], 0.5, 6, [0.0, -0.47, 0.0], teal).ball(
                0.058,
                [0.0, -0.51, 0.0],
                skin,
            ),
        );
        joint(
            leg,
            hips,
            [side * 0.1, -0.04, 0.0],
            Sculpt::default().drum([0.065, 0.09], 0.72, 6, [0.0, -0.72, 0.0], leather).block(
                [0.14, 0.1, 0.26],
                [0.0, -0.73, -0.05],
                leather.darker(0.015),
            ),
        );
    }
}

fn rest(mut hero: Single<&mut Hero>) {
    hero.is_walking = false;
}

fn walk(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&Orbit, With<FollowCamera>>,
    hero: Single<(&mut Hero, &mut Transform)>,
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
    let facing = Transform::IDENTITY.looking_to(heading, Vec3::Y).rotation;
    transform.rotation.smooth_nudge(&facing, 12.0, time.delta_secs());
}
