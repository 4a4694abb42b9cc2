//! The hero, who is a rigid body, and the camera that follows her.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_director::{
    player::Directed,
    prelude::*,
    replay::Recorded,
    virtual_camera::{ClearSight, Orbit},
};

use crate::{
    Screen,
    saves::Saved,
    stage::{
        acting::Walking,
        figure::{Workshop, facing},
    },
};

/// Metres per second.
const WALK_SPEED: f32 = 3.2;
/// Degrees per second.
const TURN_SPEED: f32 = 100.0;
const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (walk, turn_camera.run_if(gameplay_camera_free)));
}

#[derive(Component)]
pub struct Hero;

/// The collider of a figure that stands on its origin.
pub fn figure_collider() -> Collider {
    Collider::capsule_endpoints(0.3, Vec3::Y * 0.3, Vec3::Y * 1.45)
}

pub fn spawn(workshop: &mut Workshop, place: Transform, level: Screen) {
    let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    let body = (
        RigidBody::Dynamic,
        figure_collider(),
        LockedAxes::ROTATION_LOCKED,
        slippery,
        TransformInterpolation,
    );
    let hero = workshop
        .hero(place.with_rotation(facing(Vec3::NEG_Z)))
        .insert((Hero, body, Recorded, Saved, DespawnOnExit(level)))
        .id();
    workshop.commands.spawn((
        VirtualCamera::new(0.0),
        Orbit::new(hero, 5.5).offset(EYES).angles(0.0, 12.0),
        ClearSight::default(),
        DespawnOnExit(level),
    ));
}

/// `Without<Directed>` leaves her alone while a scene moves her.
fn walk(
    (time, keys, director): (Res<Time>, Res<ButtonInput<KeyCode>>, Res<DirectorState>),
    camera: Single<&Orbit>,
    hero: Single<
        (&mut LinearVelocity, &mut Rotation, &mut Walking),
        (With<Hero>, Without<Directed>),
    >,
) {
    let (mut velocity, mut rotation, mut walking) = hero.into_inner();
    let axis = |minus, plus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let input =
        Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    let heading = Dir3::new(Quat::from_rotation_y(camera.yaw_deg.to_radians()) * input).ok();
    let heading = heading.filter(|_| director.phase != DirectorPhase::Shooting);
    velocity.0 = heading.map_or(Vec3::ZERO, |it| it * WALK_SPEED).with_y(velocity.y);
    walking.is_walking = heading.is_some();
    if let Some(heading) = heading {
        rotation.0.smooth_nudge(&facing(heading), 12.0, time.delta_secs());
    }
}

fn turn_camera(time: Res<Time>, keys: Res<ButtonInput<KeyCode>>, mut orbit: Single<&mut Orbit>) {
    let turn = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE));
    orbit.steer(Vec2::X * turn * TURN_SPEED * time.delta_secs());
}
