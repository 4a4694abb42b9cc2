//! What virtual cameras do while they are live.

use bevy::prelude::*;
use bevy_director::{prelude::*, virtual_camera::*};

use crate::{support::*, virtual_cameras::directed_by};

type Rig = fn(&mut EntityWorldMut, Entity);

/// A game with a target at the origin, and one camera that `rig` sets up.
fn filming(rig: impl FnOnce(&mut EntityWorldMut, Entity)) -> (Game, Entity) {
    let mut game = directed_by(default());
    let target = game.spawn(Transform::default());
    rig(
        &mut game.world().spawn((VirtualCamera::new(0.0), Transform::from_xyz(0.0, 0.0, 10.0))),
        target,
    );
    game.step_by(0.0);
    (game, target)
}

fn put(game: &mut Game, target: Entity, at: impl Into<Vec3>) {
    game.get_mut::<Transform>(target).translation = at.into();
}

/// Where `point` is in the picture, from −1 to 1.
fn on_screen(game: &Game, point: Vec3) -> Vec3 {
    let seen = game.view().rotation.inverse() * (point - game.eye());
    (seen.xy() / -seen.z / (game.fov(game.camera) / 2.0).tan()).extend(0.0)
}

const DAMPED: [Rig; 5] = [
    |camera, target| _ = camera.insert(Follow::new(target, Vec3::Z * 5.0)),
    |camera, target| _ = camera.insert(Orbit::new(target, 5.0)),
    |camera, target| {
        _ = camera.insert(
            Dolly::through(&[Vec3::new(-9.0, 1.0, 5.0), Vec3::Z * 6.0, Vec3::new(40.0, 3.0, 5.0)])
                .tracking(target),
        )
    },
    |camera, target| _ = camera.insert(FrameGroup::default().member(target, 1.0, 2.0)),
    |camera, target| {
        _ = camera.insert(Aim::at(target).damping(3.0).dead_zone(Vec2::splat(0.1)).look_ahead(0.3))
    },
];

#[test]
fn each_is_the_same_at_30_and_240_frames_a_second() {
    let shaken: Rig = |camera, _| {
        camera.insert((
            Handheld::new(&Shake { amplitude_deg: 3.0, frequency_hz: 1.0, ..default() }),
            FeelsImpulses::default(),
        ));
    };
    for (index, rig) in DAMPED.into_iter().chain([shaken]).enumerate() {
        let [slow, fast] = [30, 240].map(|rate| {
            let (mut game, target) = filming(rig);
            let start = game.view();
            game.world().write_message(Impulse::at(Vec3::ZERO, 50.0).lasting(2.0));
            for frame in 1..=rate {
                put(&mut game, target, Vec3::X * 6.0 * frame as f32 / rate as f32);
                game.step_by(1.0 / f64::from(rate));
            }
            assert_ne!(game.view(), start);
            game.view()
        });
        assert!(
            slow.translation.distance(fast.translation) < 2e-3
                && slow.forward().distance(*fast.forward()) < 2e-3,
            "{index}: {slow:?} and {fast:?}"
        );
    }
}

#[test]
fn each_jumps_with_a_teleport_and_holds_still_when_its_target_is_gone() {
    for rig in DAMPED {
        let (mut game, target) = filming(rig);
        put(&mut game, target, Vec3::X * 30.0);
        game.world().trigger(Teleported::new(target));
        game.step();
        let arrived = game.view();
        game.despawn(target);
        game.run(2.0);
        assert_near(game.eye(), arrived.translation);
        assert_near(*game.view().forward(), *arrived.forward());
        assert!(arrived.translation.x > 25.0 || arrived.forward().x > 0.9);
    }
}

#[test]
fn a_rigid_follow_keeps_up_with_a_child_in_the_frame_that_its_parent_moves() {
    let (mut game, target) = filming(|camera, target| {
        _ = camera.insert(Follow::new(target, Vec3::Z).turning().damping(None))
    });
    let cart = game.spawn(
        Transform::from_xyz(5.0, 0.0, 0.0)
            .with_rotation(Quat::from_rotation_y(90_f32.to_radians())),
    );
    game.insert(target, ChildOf(cart));
    game.step();
    assert_near(game.eye(), [6.0, 0.0, 0.0]);
}

#[test]
fn an_aim_has_a_screen_position_a_dead_zone_and_look_ahead() {
    let (mut game, target) = filming(|camera, target| {
        _ = camera.insert(Aim::at(target).screen_position(Vec2::new(0.3, -0.4)))
    });
    put(&mut game, target, [9.0, 6.0, 1.0]);
    game.step();
    assert_near(on_screen(&game, Vec3::new(9.0, 6.0, 1.0)), [0.3, -0.4, 0.0]);

    let (mut game, target) =
        filming(|camera, target| _ = camera.insert(Aim::at(target).dead_zone(Vec2::splat(0.25))));
    for (x, seen) in [(1.0, 0.1 / 22.5_f32.to_radians().tan()), (5.0, 0.25), (-5.0, -0.25)] {
        put(&mut game, target, Vec3::X * x);
        game.step();
        assert_near(on_screen(&game, Vec3::X * x), Vec3::X * seen);
    }

    let (mut game, target) =
        filming(|camera, target| _ = camera.insert(Aim::at(target).look_ahead(0.5)));
    for frame in 1..=32 {
        put(&mut game, target, Vec3::X * frame as f32 * FRAME);
        game.step();
    }
    assert_near(on_screen(&game, Vec3::X * 4.5), Vec3::ZERO);
}

#[test]
fn a_group_is_centred_by_weight_and_all_in_the_picture() {
    let (game, _) = filming(|camera, hero| {
        let boss =
            camera.world_scope(|world| world.spawn(Transform::from_xyz(20.0, 0.0, 0.0)).id());
        camera.insert(FrameGroup::default().member(hero, 3.0, 1.0).member(boss, 1.0, 2.0));
    });
    assert_near(on_screen(&game, Vec3::X * 5.0), Vec3::ZERO);
    assert!((0.7..=0.8).contains(&on_screen(&game, Vec3::X * 22.0).x));
}

#[test]
fn a_confined_orbit_stays_inside_and_still_faces_its_target() {
    let (game, _) = filming(|camera, target| {
        _ = camera.insert((
            Orbit::new(target, 10.0).angles(30.0, 0.0),
            Confine::between(Vec3::splat(-6.0), Vec3::splat(6.0)),
        ))
    });
    assert_near(game.eye(), [5.0, 0.0, 6.0]);
    assert_near(on_screen(&game, Vec3::ZERO), Vec3::ZERO);
}

#[test]
fn an_obstacle_pulls_the_camera_in_at_once_and_lets_it_out_slowly() {
    #[derive(Resource)]
    struct Wall(f32);
    let (mut game, _) =
        filming(|camera, target| _ = camera.insert((Aim::at(target), ClearSight::default())));
    game.app.insert_resource(Wall(4.0)).set_sight_ray_cast(
        |In(sight): In<SightRay>, wall: Res<Wall>| Some(wall.0).filter(|z| *z < sight.reach),
    );
    game.step();
    assert_near(game.eye(), Vec3::Z * 3.7);
    game.app.insert_resource(Wall(99.0));
    game.run(0.25);
    assert_near(game.eye(), Vec3::Z * (10.0 - 6.3 * (-1.0_f32).exp()));
}

#[test]
fn an_impulse_falls_off_with_distance_and_dies_away() {
    let [near, far, beyond] = [1.0, 10.0, 30.0].map(|metres| {
        let (mut game, _) = filming(|camera, _| _ = camera.insert(FeelsImpulses::default()));
        game.world().write_message(Impulse::at(Vec3::new(metres, 0.0, 10.0), 20.0));
        game.step();
        let jolt = game.eye().distance(Vec3::Z * 10.0);
        game.run(0.5);
        assert_eq!(game.eye(), Vec3::Z * 10.0);
        jolt
    });
    assert!(near > 2.0 * far && far > 0.0 && beyond == 0.0, "{near}, {far}, {beyond}");
}

#[test]
fn no_number_breaks_the_real_camera() {
    for odd in [f32::NAN, f32::INFINITY, -1e38, 0.0] {
        let (mut game, target) = filming(|camera, target| {
            let (three, two) = (Vec3::splat(odd), Vec2::splat(odd));
            camera.insert((
                Follow::new(target, three).damping(odd),
                Orbit::new(target, odd).angles(odd, odd),
                Dolly::through(&[three; 3]).tracking(target),
            ));
            camera.insert((
                FrameGroup::default().member(target, odd, odd),
                Confine::between(three, three),
                CameraLens::fov_deg(odd),
                FeelsImpulses::by(odd),
            ));
            camera.insert((
                Aim::at(target).dead_zone(two).screen_position(two).look_ahead(odd),
                Handheld::new(&Shake { amplitude_deg: odd, frequency_hz: odd, ..default() }),
            ));
        });
        game.world().write_message(Impulse::at(Vec3::splat(odd), odd).strength(odd).lasting(odd));
        game.spawn((
            VirtualCamera::new(1.0),
            Transitions::default().enter(Transition::default().arc()),
            Orbit::new(target, odd),
        ));
        put(&mut game, target, Vec3::splat(odd));
        for _ in 0..10 {
            game.step();
            assert!(
                game.get::<Transform>(game.camera).is_finite()
                    && game.view().rotation.is_normalized()
                    && game.fov(game.camera) > 0.0
            );
        }
    }
}
