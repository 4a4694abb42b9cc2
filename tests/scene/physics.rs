//! Driven bodies on the real avian3d.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_director::{prelude::*, virtual_camera::*, *};

use crate::{support::*, written::*};

const FRAME_RATES: [f64; 3] = [30.0, 60.0, 144.0];

struct Yard {
    game: Game,
    fps: f64,
}

impl Yard {
    fn new(fps: f64) -> Self {
        let mut game =
            Game::with(|app| _ = app.add_plugins((PhysicsPlugins::default(), VirtualCameraPlugin)));
        game.spawn((
            RigidBody::Static,
            Collider::cuboid(200.0, 1.0, 200.0),
            Transform::from_xyz(0.0, -0.5, 0.0),
        ));
        Self { game, fps }
    }

    fn body(&mut self, name: &str, at: impl Into<Vec3>, body: impl Bundle) -> Entity {
        let entity = self.game.spawn_named(name, at);
        self.game.insert(entity, body);
        entity
    }

    fn run(&mut self, secs: f64, mut check: impl FnMut(&Game)) {
        for _ in 0..(secs * self.fps).round() as usize {
            self.game.step_by(1.0 / self.fps);
            check(&self.game);
        }
    }

    fn play(&mut self, secs: f32, tracks: &str) {
        let handle = self
            .game
            .add(SequenceAsset { shots: vec![slide(0.0, secs, 0.0)], ..written(&[], tracks) });
        self.game.command(|commands| commands.play_sequence(handle));
    }
}

fn glide(name: &str, secs: f32, [from, to]: [&str; 2]) -> String {
    let keys = format!("(time: 0, value: Vec3({from})), (time: {secs}, value: Vec3({to}))");
    clip(
        "Property",
        name,
        &format!("start: 0, duration: {secs}"),
        &format!("path: \"Transform.translation\", keys: [{keys}]"),
    )
}

#[test]
fn a_running_hero_ends_on_his_mark_with_no_jump_and_no_stale_velocity() {
    for (fps, is_interpolated, skips) in FRAME_RATES.into_iter().flat_map(|fps| {
        [(fps, false, false), (fps, true, false), (fps, true, true), (fps, false, true)]
    }) {
        let mut yard = Yard::new(fps);
        let body = (
            RigidBody::Dynamic,
            Collider::capsule(0.3, 1.2),
            LockedAxes::ROTATION_LOCKED,
            Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
        );
        let hero = yard.body("hero", [0.0, 0.9, 0.0], (body, LinearVelocity(Vec3::X * 6.0)));
        is_interpolated.then(|| yard.game.insert(hero, TransformInterpolation));
        yard.run(0.5, |_| {});
        let (mark, mut last) = (Vec3::new(2.0, 0.9, -6.0), yard.game.at(hero));
        yard.play(3.0, &clip("Move", "hero", "start: 0, duration: 3", "to: [Point((2, 0, -6))]"));
        if skips {
            yard.game.command(|commands| commands.skip_sequence());
        } else {
            yard.run(3.05, |game| {
                let at = game.at(hero);
                assert!(
                    at.distance(std::mem::replace(&mut last, at))
                        < 6.0 * (1.0 / fps as f32 + 1.0 / 64.0) + 0.01,
                    "a jump at {fps} fps"
                );
            });
        }
        yard.run(2.0, |game| {
            assert!(
                game.at(hero).distance(mark) < 0.02,
                "{} at {fps} fps, {is_interpolated} {skips}",
                game.at(hero)
            )
        });
        assert_eq!(*yard.game.get::<RigidBody>(hero), RigidBody::Dynamic);
    }
}

#[test]
fn a_keyed_door_pushes_a_crate_at_eight_metres_a_second() {
    for (fps, kind) in FRAME_RATES
        .into_iter()
        .flat_map(|fps| [(fps, RigidBody::Static), (fps, RigidBody::Kinematic)])
    {
        let mut yard = Yard::new(fps);
        let door = yard.body("door", [0.0, 1.05, 0.0], (kind, Collider::cuboid(0.1, 2.0, 3.0)));
        let box_ = yard.body(
            "crate",
            [2.0, 0.25, 0.0],
            (RigidBody::Dynamic, Collider::cuboid(0.5, 0.5, 0.5)),
        );
        yard.run(2.0, |_| {});
        yard.play(1.5, &glide("door", 1.0, ["(0, 1.05, 0)", "(8, 1.05, 0)"]));
        yard.run(2.0, |game| {
            assert!(
                game.at(box_).x > game.at(door).x + 0.1,
                "{} behind {} at {fps} fps",
                game.at(box_),
                game.at(door)
            )
        });
        assert_near(yard.game.at(door), [8.0, 1.05, 0.0]);
        assert_eq!(*yard.game.get::<RigidBody>(door), kind);
    }
}

#[test]
fn a_keyed_lift_carries_its_rider_up_and_along() {
    for fps in FRAME_RATES {
        let mut yard = Yard::new(fps);
        let lift = yard.body(
            "lift",
            [0.0, 1.0, 0.0],
            (RigidBody::Kinematic, Collider::cuboid(3.0, 0.1, 3.0), TransformInterpolation),
        );
        let rider = yard.body(
            "rider",
            [0.0, 1.3, 0.0],
            (RigidBody::Dynamic, Collider::cuboid(0.5, 0.5, 0.5)),
        );
        yard.run(2.0, |_| {});
        yard.play(4.0, &glide("lift", 4.0, ["(0, 1, 0)", "(4, 9, 0)"]));
        yard.run(3.9, |game| {
            let offset = game.at(rider) - game.at(lift);
            assert!((offset.y - 0.3).abs() < 0.15 && offset.x.abs() < 0.3, "{offset} at {fps} fps");
        });
        yard.run(2.0, |_| {});
        assert!((yard.game.at(rider).y - 9.3).abs() < 0.02);
    }
}

#[test]
fn a_seek_is_a_teleport_that_sweeps_nothing() {
    let mut yard = Yard::new(60.0);
    let door = yard.body(
        "door",
        [0.0, 1.05, 0.0],
        (RigidBody::Kinematic, Collider::cuboid(0.1, 2.0, 3.0)),
    );
    let box_ = yard.body(
        "crate",
        [0.45, 0.25, 0.0],
        (RigidBody::Dynamic, Collider::cuboid(0.3, 0.5, 0.5)),
    );
    yard.play(9.0, &glide("door", 8.0, ["(0, 1.05, 0)", "(0.9, 1.05, 0)"]));
    yard.run(0.2, |_| {});
    yard.game.player().seek(8.0);
    yard.run(0.5, |_| {});
    assert!(
        (yard.game.at(box_).x - 0.45).abs() < 0.01
            && (yard.game.get::<Position>(door).x - 0.9).abs() < 1e-3
    );
}

#[test]
fn avians_casts_serve_ground_and_sight() {
    let mut yard = Yard::new(60.0);
    yard.body("step", [6.0, 0.2, 0.0], (RigidBody::Static, Collider::cuboid(4.0, 0.4, 4.0)));
    yard.body("zone", [2.0, 0.2, 0.0], (Sensor, Collider::cuboid(2.0, 0.4, 4.0)));
    yard.body("wall", [6.0, 2.0, 3.0], (RigidBody::Static, Collider::cuboid(9.0, 4.0, 0.2)));
    // In the middle of a jump.
    let hero =
        yard.body("hero", [0.0, 1.6, 0.0], (RigidBody::Kinematic, Collider::capsule(0.3, 1.2)));
    yard.run(0.1, |_| {});
    yard.play(3.0, &clip("Move", "hero", "start: 0, duration: 2", "to: [Point((6, 0, 0))]"));
    yard.run(3.2, |game| {
        assert!(!(1.0..3.8).contains(&game.at(hero).x) || (game.at(hero).y - 0.9).abs() < 0.01)
    });
    assert_near(yard.game.at(hero), [6.0, 1.3, 0.0]);

    let camera = yard.game.camera;
    yard.game.insert(camera, CameraDirector::default());
    yard.game.spawn((
        VirtualCamera::default(),
        Orbit::new(hero, 8.0).angles(0.0, 0.0),
        ClearSight::default(),
    ));
    yard.run(1.0, |_| {});
    assert!((yard.game.eye().z - 2.6).abs() < 0.01, "{}", yard.game.eye());
}

#[test]
fn avians_casts_pass_through_glass_and_through_layers_that_collide_with_nothing() {
    let ghostly = CollisionLayers::new(LayerMask(2), LayerMask::NONE);
    for (kind, z) in [("wall", 2.6), ("glass", 8.0), ("ghost", 8.0)] {
        let mut yard = Yard::new(60.0);
        let wall =
            yard.body(kind, [0.0, 2.0, 3.0], (RigidBody::Static, Collider::cuboid(9.0, 4.0, 0.2)));
        match kind {
            "glass" => yard.game.insert(wall, set::SeeThrough),
            "ghost" => yard.game.insert(wall, ghostly),
            _ => {}
        }
        let (hero, camera) = (yard.body("hero", Vec3::Y, ()), yard.game.camera);
        yard.game.insert(camera, CameraDirector::default());
        let orbit = Orbit::new(hero, 8.0).angles(0.0, 0.0);
        yard.game.spawn((VirtualCamera::default(), orbit, ClearSight::default()));
        yard.run(1.0, |_| {});
        assert!((yard.game.eye().z - z).abs() < 0.01, "{kind}: {}", yard.game.eye());
    }
}

#[test]
fn a_walk_stands_only_on_the_layers_that_its_walker_collides_with() {
    for (filters, height) in [(3, 1.3), (1, 0.9)] {
        let mut yard = Yard::new(60.0);
        let water = CollisionLayers::new(LayerMask(2), LayerMask::ALL);
        yard.body(
            "pond",
            [6.0, 0.2, 0.0],
            (RigidBody::Static, Collider::cuboid(4.0, 0.4, 4.0), water),
        );
        let own = CollisionLayers::new(LayerMask(1), LayerMask(filters));
        let hero = yard.body(
            "hero",
            [0.0, 0.9, 0.0],
            (RigidBody::Kinematic, Collider::capsule(0.3, 1.2), own),
        );
        yard.run(0.1, |_| {});
        yard.play(3.0, &clip("Move", "hero", "start: 0, duration: 2", "to: [Point((6, 0, 0))]"));
        yard.run(3.2, |_| {});
        assert_near(yard.game.at(hero), [6.0, height, 0.0]);
    }
}

#[test]
fn a_check_by_avians_casts_finds_a_still_camera_inside_a_wall() {
    let mut yard = Yard::new(60.0);
    yard.body("wall", [0.0, 2.0, 0.0], (RigidBody::Static, Collider::cuboid(9.0, 4.0, 3.0)));
    yard.run(0.1, |_| {});
    let set = set::Set::of_ray_cast(yard.game.app.world_mut()).unwrap();
    let problems = [0.0, 4.0].map(|z| {
        let key = Key::at(0.0).pos(Vec3::new(0.0, 2.0, z)).rot(Quat::IDENTITY);
        let scene = SequenceAsset::single_shot("still", Shot::keys(0.0, 2.0, [key]));
        cinematography::SetCheck::new(&set).problems(&scene)
    });
    assert!(
        problems[0][0].to_string().contains("is inside") && problems[1].is_empty(),
        "{problems:?}"
    );
}
