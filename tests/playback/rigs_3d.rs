//! Virtual cameras in tight places, far places, and worlds whose up is another.

use std::f32::consts::TAU;

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume, RayCast3d},
    prelude::*,
};
use bevy_director::{
    eval::{EvalCtx, bake},
    prelude::*,
    sequence::KeyInterp,
    tracks::Walk,
    virtual_camera::*,
};

use crate::support::*;

#[derive(Resource, Default)]
struct Walls(Vec<Aabb3d>);

impl Walls {
    fn cast(In(asked): In<SightRay>, walls: Res<Self>) -> Option<f32> {
        let ray = RayCast3d::from_ray(asked.ray, asked.reach);
        walls
            .0
            .iter()
            .filter_map(|wall| ray.aabb_intersection_at(&wall.grow(Vec3::splat(asked.radius))))
            .reduce(f32::min)
    }
}

fn level<B: Bundle>(rig: impl FnOnce(Entity) -> B) -> (Game, Entity, Entity) {
    let mut game = Game::with(|app| {
        _ = app
            .add_plugins(VirtualCameraPlugin)
            .init_resource::<Walls>()
            .set_sight_ray_cast(Walls::cast)
    });
    game.get_mut::<Projection>(game.camera).update(1280.0, 720.0);
    let hero = game.spawn_named("hero", Vec3::ZERO);
    let camera = game.spawn((VirtualCamera::default(), rig(hero)));
    game.insert(game.camera, CameraDirector::default());
    game.step();
    (game, hero, camera)
}

fn put(game: &mut Game, hero: Entity, at: impl Into<Vec3>) {
    game.get_mut::<Transform>(hero).translation = at.into();
    game.step_by(1.0 / 60.0);
}

fn live(game: &Game) -> Option<Entity> {
    game.get::<LiveCamera>(game.camera).camera
}

#[test]
fn a_shoulder_camera_keeps_its_near_plane_out_of_a_wall_and_the_hero_in_sight_round_a_corner() {
    let wall = Aabb3d { min: Vec3A::new(0.4, -5.0, -3.0), max: Vec3A::new(9.0, 5.0, 30.0) };
    for has_sphere in [false, true] {
        let (mut game, hero, _) = level(|hero| {
            (
                Orbit::new(hero, 4.0).offset(Vec3::new(0.8, 1.5, 0.0)).damping(3.0),
                ClearSight::default(),
            )
        });
        game.app.insert_resource(Walls(vec![wall]));
        if has_sphere {
            game.app.set_sight_sphere_cast(move |asked: In<SightRay>, walls: Res<Walls>| {
                assert!(asked.ignore == Some(hero) && asked.radius > 0.1);
                Walls::cast(asked, walls)
            });
        }
        for frame in 0..120 {
            let metres = frame as f32 * 0.08;
            let at = Vec3::new((metres - 3.5).max(0.0), 0.0, -metres.min(3.5));
            put(&mut game, hero, at);
            for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
                let corner =
                    game.view() * (Vec2::from(corner) * Vec2::new(0.074, 0.042)).extend(-0.1);
                assert!(wall.closest_point(corner) != corner.into(), "{corner} in frame {frame}");
            }
            let (way, reach) = Dir3::new_and_length(at + Vec3::Y * 1.5 - game.eye()).unwrap();
            assert_eq!(
                RayCast3d::new(game.eye(), way, reach).aabb_intersection_at(&wall),
                None,
                "frame {frame}"
            );
        }
    }
}

#[test]
fn the_best_camera_that_sees_its_target_wins_once_that_has_lasted() {
    let (mut game, hero, front) = level(|hero| (Transform::from_xyz(0.0, 0.0, 9.0), Aim::at(hero)));
    let [side, _behind] = [(-1.0, Vec3::X), (-2.0, Vec3::NEG_Z)].map(|(priority, way)| {
        game.spawn((
            VirtualCamera::new(priority),
            Transform::from_translation(way * 9.0),
            Aim::at(hero),
        ))
    });
    game.insert(game.camera, PicksClearView::after(0.5));
    let mut with_wall = |centre: Vec3, secs| {
        game.app.insert_resource(Walls(vec![Aabb3d::new(centre, Vec3::ONE)]));
        game.run(secs);
        live(&game).unwrap()
    };
    let (in_front, nowhere, round_him) = (Vec3::Z * 4.0, Vec3::Y * 50.0, Vec3::ZERO);
    let picks = [
        (in_front, 0.375),
        (nowhere, 0.125),
        (in_front, 0.375),
        (in_front, 0.375),
        (round_him, 2.0),
        (nowhere, 0.75),
    ];
    assert_eq!(
        picks.map(|(wall, secs)| with_wall(wall, secs)),
        [front, front, front, side, side, front]
    );
}

#[test]
fn an_orbit_recentres_behind_a_moving_target_but_not_while_it_is_steered() {
    let (mut game, hero, camera) = level(|hero| Orbit::new(hero, 5.0).recentring(1.0));
    game.run(3.0);
    for frame in 0..420 {
        if frame < 90 {
            game.get_mut::<Orbit>(camera).steer(Vec2::X * 0.5);
        }
        put(&mut game, hero, Vec3::X * frame as f32 * 0.05);
        assert!(frame != 145 || game.get::<Orbit>(camera).yaw_deg == 45.0);
    }
    assert!(
        (game.get::<Orbit>(camera).yaw_deg + 90.0).abs() < 0.1 && game.view().forward().x > 0.95
    );
}

#[test]
fn the_horizon_is_level_in_a_z_up_world_on_a_wall_and_all_round_a_planet() {
    let (mut game, hero, first) =
        level(|hero| Orbit::new(hero, 5.0).offset(Vec3::Y).angles(0.0, 0.0));
    game.insert(game.camera, CameraUp::along(Dir3::Z));
    game.run(4.0);
    assert_near(game.eye(), [0.0, -5.0, 1.0]);
    let second =
        game.spawn((VirtualCamera::new(1.0), Transform::from_xyz(4.0, 5.0, 6.0), Aim::at(hero)));
    for _ in 0..10 {
        game.step();
        assert!(game.view().right().z.abs() < 1e-3 && game.view().up().z > 0.5);
    }
    game.despawn(second);
    game.insert(first, CameraUp::of(hero));
    game.get_mut::<Transform>(hero).rotation = Quat::from_rotation_z(TAU / 4.0);
    game.run(4.0);
    assert_near(*game.view().up(), Vec3::NEG_X);

    let (mut game, hero, _) = level(|hero| {
        (
            Orbit::new(hero, 5.0).angles(0.0, 0.0),
            CameraUp::away_from(Vec3::NEG_Y * 20.0).damping(None),
        )
    });
    for frame in 0..=360 {
        let (up, before) =
            (Quat::from_rotation_x(-(frame as f32).to_radians()) * Vec3::Y, game.view().rotation);
        put(&mut game, hero, (up - Vec3::Y) * 20.0);
        assert!(
            game.view().up().dot(up) > 0.9999 && game.view().rotation.angle_between(before) < 0.02,
            "{frame}"
        );
    }
}

#[test]
fn a_dolly_crosses_the_seam_of_a_ring_and_never_runs_backward_between_uneven_points() {
    let round = |turns: f32| Quat::from_rotation_y(turns * TAU) * Vec3::Z;
    let ring: Vec<_> = (0..=8).map(|n| round(n as f32 / 8.0) * 10.0).collect();
    let (mut game, hero, _) = level(|hero| Dolly::through(&ring).tracking(hero));
    for frame in 0..400 {
        let way = round((frame as f32 / 30.0).sin() * 0.1);
        put(&mut game, hero, way * 5.0);
        assert!(frame < 60 || game.eye().normalize().dot(way) > 0.96, "{frame}");
    }
    let uneven = Dolly::through(&[0.0, 10.0, 10.1, 20.1].map(|x| Vec3::X * x));
    assert!((0..=2000).map(|step| uneven.point(step as f32 / 2000.0).x).is_sorted());
}

#[test]
fn a_dead_zone_is_a_rectangle_of_the_picture_however_steep_the_view() {
    for eye in [[0.0, 0.0, 10.0], [0.0, 9.0, 4.0], [0.0, 10.0, 0.8], [0.0, -9.0, 2.0]] {
        let (mut game, hero, _) = level(|hero| {
            (Transform::from_translation(eye.into()), Aim::at(hero).dead_zone(Vec2::splat(0.6)))
        });
        let (view, half) = (game.view(), Vec2::new(16.0 / 9.0, 1.0) * 22.5_f32.to_radians().tan());
        let at = |place: Vec2| view * ((place * half).extend(-1.0) * 10.0);
        for corner in [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]] {
            put(&mut game, hero, at(Vec2::from(corner) * 0.59));
            assert_eq!(game.view(), view, "{eye:?} {corner:?}");
        }
        put(&mut game, hero, at(Vec2::new(-0.63, 0.59)));
        assert!(
            game.on_screen(at(Vec2::new(-0.63, 0.59))).distance(Vec2::new(-0.6, 0.59)) < 1e-3,
            "{eye:?}"
        );
    }
}

#[test]
fn a_teleport_cuts_to_a_new_levels_camera_and_ends_a_blend() {
    for frames_between in [0, 2] {
        let (mut game, hero, old) = level(|hero| Orbit::new(hero, 5.0));
        game.despawn(old);
        game.get_mut::<Transform>(hero).translation.x = 500.0;
        game.world().trigger(Teleported::new(hero));
        (0..frames_between).for_each(|_| game.step());
        game.spawn((VirtualCamera::default(), Orbit::new(hero, 5.0)));
        game.step();
        assert!((game.eye().distance(Vec3::X * 500.0) - 5.0).abs() < 1e-3);

        game.spawn((
            VirtualCamera::new(1.0),
            Orbit::new(hero, 9.0),
            Transitions::default().enter(Transition::default().frozen()),
        ));
        game.step();
        game.world().trigger(Teleported::new(hero));
        put(&mut game, hero, Vec3::ZERO);
        assert!((game.eye().length() - 9.0).abs() < 1e-3);
    }
}

#[test]
fn after_a_skipped_walk_the_orbit_is_at_its_radius() {
    let (mut game, hero, _) = level(|hero| Orbit::new(hero, 5.0));
    let tracks = vec![Track::of().on("hero").clip(0.0, 20.0, Walk::to(Vec3::X * 30.0)).build()];
    game.play(SequenceAsset { tracks, ..slider(20.0) });
    game.run(0.5);
    game.skip();
    game.step();
    assert_near(game.get::<Transform>(hero).translation, Vec3::X * 30.0);
    assert!((game.eye().distance(Vec3::X * 30.0) - 5.0).abs() < 1e-3);
}

#[test]
fn a_confine_that_is_replaced_added_or_removed_glides_and_one_that_rides_holds() {
    let cell = |x: f32| Confine::between(Vec3::X * x, Vec3::X * x + 1.0);
    let (mut game, _, camera) = level(|_| cell(10.0));
    for (confine, goal) in [(Some(cell(30.0)), 30.0), (None, 0.0), (Some(cell(10.0)), 10.0)] {
        let from = game.eye().x;
        match confine {
            Some(confine) => game.insert(camera, confine),
            None => _ = game.world().entity_mut(camera).remove::<Confine>(),
        }
        game.step_by(1.0 / 60.0);
        assert!((game.eye().x - from.lerp(goal, 1.0 - (-0.1_f32).exp())).abs() < 1e-3);
        game.run(3.0);
        assert_near(game.eye(), Vec3::X * goal);
    }
    game.get_mut::<Confine>(camera).pose.translation.x = 0.5;
    game.step();
    assert_near(game.eye(), Vec3::X * 10.5);
}

#[test]
fn far_from_the_origin_a_follow_arrives_and_a_velocity_look_is_steady() {
    let far = Vec3::new(1e5, 0.0, -1e5);
    for fps in [30.0, 144.0, 500.0] {
        let (mut game, hero, _) = level(|hero| Follow::new(hero, Vec3::Z).damping(2.0));
        game.world().trigger(Teleported::new(hero));
        put(&mut game, hero, far);
        put(&mut game, hero, far + Vec3::X * 3.0);
        (0..fps as u32 * 4).for_each(|_| game.step_by(1.0 / fps));
        assert!(game.eye().distance(far + Vec3::new(3.0, 0.0, 1.0)) < 0.01, "{fps}");
    }
    let points = [0.0, 1.0, 2.0].map(|n| far + Vec3::new(3.0, 0.0, -4.0) * n);
    let keys: Vec<_> = (0..3).map(|n| Key::at(n as f32 * 5.0).pos(points[n])).collect();
    let rail = Rig::Rail {
        points: points.into(),
        kind: default(),
        constant_speed: true,
        progress: default(),
    };
    for rig in [
        Rig::Keys { keys: keys.clone(), interp: default() },
        Rig::Keys { keys, interp: KeyInterp::Centripetal },
        rail,
    ] {
        let baked =
            bake(&SequenceAsset::single_shot("", Shot::new(0.0, 10.0, rig).look(Look::Velocity)))
                .unwrap();
        for frame in 0..600 {
            let pose = baked.pose_at(frame as f32 / 60.0, &EvalCtx::still(&default()));
            assert_near(pose.rotation * Vec3::NEG_Z, [0.6, 0.0, -0.8]);
        }
    }
}

#[test]
fn a_lattice_of_empty_groups_is_passed_over_and_a_cycle_that_is_gone_is_forgiven() {
    let (mut game, _, plain) = level(|_| ());
    let group = |game: &mut Game| game.spawn((VirtualCamera::new(1.0), CameraDirector::default()));
    // Four wide, it has a billion ways through it.
    let mut above = vec![game.camera];
    for _ in 0..15 {
        let layer = [(); 4].map(|()| group(&mut game));
        layer.iter().for_each(|&it| game.insert(it, Serves::only(above.clone())));
        above = layer.into();
    }
    game.step();
    assert_eq!(live(&game), Some(plain));

    let [outer, inner] = [(); 2].map(|()| group(&mut game));
    game.insert(outer, Serves::only([inner]));
    game.step();
    game.insert(inner, Serves::only([outer]));
    game.spawn((VirtualCamera::default(), Serves::only([inner])));
    game.step();
    game.world().entity_mut(outer).remove::<Serves>();
    game.step();
    assert_eq!(live(&game), Some(outer));
}
