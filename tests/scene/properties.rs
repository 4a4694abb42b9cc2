//! Property tracks.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*, *};

use crate::{place, support::*, walk, with_tracks};

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Tide {
    level: f64,
    boats: u8,
    is_rising: bool,
    label: String,
}

#[derive(Component, Reflect)]
#[component(immutable)]
#[reflect(Component)]
struct Frozen(f32);

#[test]
fn a_field_is_the_games_before_its_clip_and_holds_after_it() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::Y);
    game.play(with_tracks([walk("hero")]));
    for (t, expected) in
        [(0.5, Vec3::Y), (2.0, Vec3::X * 15.0), (3.5, Vec3::X * 20.0), (0.5, Vec3::Y)]
    {
        game.seek(t);
        assert_eq!(place(&game, hero), expected, "at {t}");
    }
}

#[test]
fn the_camera_follows_an_actor_in_the_frame_that_a_track_moves_them() {
    let mut game = Game::new();
    game.spawn_named("hero", Vec3::ZERO);
    game.play(SequenceAsset {
        tracks: vec![walk("hero")],
        ..SequenceAsset::single_shot("", slide(0.0, 4.0, 0.0).mount("hero"))
    });
    game.run(2.0);
    assert_near(game.eye(), Vec3::X * 17.0);
}

#[test]
fn numbers_rotations_colours_booleans_visibility_and_resources_can_be_keyed() {
    let mut game = Game::with(|app| _ = app.init_resource::<Tide>());
    let lamp = game.spawn((Name::new("lamp"), PointLight::default()));
    let ramp = |path: &str, from: Value, to: Value| {
        Track::of().clip(0.0, 4.0, Property::new(path).key(0.0, from).key(2.0, to))
    };
    game.play(with_tracks([
        ramp("PointLight.color", Color::BLACK.into(), Color::WHITE.into()).on("lamp").build(),
        ramp("Transform.rotation", Value::Degrees(Vec3::ZERO), Value::Degrees(Vec3::X * 360.0))
            .on("lamp")
            .build(),
        ramp("Transform.scale.y", 1.0.into(), 3.0.into()).on("lamp").build(),
        ramp("Visibility", false.into(), true.into()).on("lamp").build(),
        ramp("Tide.level", 0.0.into(), 1.0.into()).build(),
        ramp("Tide.boats", 0.0.into(), 7.0.into()).build(),
        ramp("Tide.is_rising", true.into(), false.into()).build(),
    ]));
    game.run(1.0);
    assert_eq!(game.get::<PointLight>(lamp).color.to_linear(), LinearRgba::rgb(0.5, 0.5, 0.5));
    assert_near(*game.get::<Transform>(lamp).forward(), Vec3::Z);
    assert_eq!(
        (game.get::<Transform>(lamp).scale.y, *game.get::<Visibility>(lamp)),
        (2.0, Visibility::Hidden)
    );
    let tide = game.resource::<Tide>();
    assert_eq!((tide.level, tide.boats, tide.is_rising), (0.5, 4, true));
    game.run(1.0);
    assert_eq!(
        (*game.get::<Visibility>(lamp), game.resource::<Tide>().is_rising),
        (Visibility::Inherited, false)
    );
}

#[test]
fn a_value_is_kept_or_restored_before_the_game_hears_of_the_end() {
    let endings: [(fn(&mut Game), f32); 3] =
        [(|game| game.run(2.0 + FRAME), 20.0), (Game::skip, 20.0), (Game::stop, 15.0)];
    for (end, kept) in endings {
        let mut game = Game::new();
        let (hero, lamp) = (game.spawn_named("hero", Vec3::Y), game.spawn_named("lamp", Vec3::Y));
        let lent = Track::of().on("lamp").clip(
            0.0,
            4.0,
            Property::new("Transform.translation.y").key(0.0, 9.0).restored(),
        );
        game.play(with_tracks([walk("hero"), lent.build()]));
        game.run(2.0);
        assert_eq!(place(&game, lamp), Vec3::Y * 9.0);
        end(&mut game);
        assert_eq!((place(&game, hero), place(&game, lamp)), (Vec3::X * kept, Vec3::Y));
    }
}

#[test]
fn fades_run_from_and_back_to_the_games_own_value() {
    let mut game = Game::new();
    let lamp = game.spawn_named("lamp", Vec3::Y * 2.0);
    let raised = Track::of()
        .on("lamp")
        .clip(0.0, 3.0, Property::new("Transform.translation.y").key(0.0, 4.0))
        .fades(1.0, 1.0);
    game.play(with_tracks([raised.build()]));
    for y in [3.0, 4.0, 4.0, 4.0, 3.0, 2.0, 2.0] {
        game.run(0.5);
        assert_eq!(place(&game, lamp).y, y);
    }
}

#[test]
fn a_wrong_type_or_path_is_one_clear_warning() {
    for (target, path, words) in [
        (Some("hero"), "Transfrom.scale", "no registered type is called Transfrom"),
        (Some("hero"), "Transform.size", "size"),
        (Some("hero"), "Transform.scale", "takes a Vec3, but a key holds a Number"),
        (Some("hero"), "PointLight.range", "no such component"),
        (Some("hero"), "Frozen.0", "immutable"),
        (Some("hero"), "Transform..[", "not a path"),
        (Some("nobody"), "Transform.scale.x", "no entity has that Name"),
        (None, "Transform.scale.x", "no such resource"),
        (None, "Tide.label", "String cannot be keyed"),
    ] {
        let mut game = Game::with(|app| _ = app.init_resource::<Tide>());
        game.spawn((Name::new("hero"), Transform::default(), Frozen(0.0)));
        let track = Track {
            target: target.map(entity),
            ..Track::of().clip(0.0, 4.0, Property::new(path).key(0.0, 1.0)).build()
        };
        let log = logs::during(|| {
            game.play(with_tracks([track]));
            game.run(5.0);
        });
        assert!(matches!(&log[..], [warning] if warning.contains(words)), "{path}: {log:?}");
    }
}

#[test]
fn a_muted_track_does_nothing_and_a_target_may_come_and_go() {
    let mut game = Game::new();
    let (extra, hero) = (game.spawn_named("extra", Vec3::Y), game.spawn_named("hero", Vec3::Y));
    game.play(with_tracks([Track { mute: true, ..walk("extra") }, walk("hero")]));
    game.run(1.5);
    game.despawn(hero);
    game.run(2.0);
    let understudy = game.spawn_named("hero", Vec3::Y);
    game.skip();
    assert_eq!((place(&game, extra), place(&game, understudy)), (Vec3::Y, Vec3::X * 20.0));
}

#[test]
fn skipping_the_intro_at_any_moment_leaves_the_gate_open_and_the_hero_there() {
    for t in [0.0, 7.0, 13.0, 19.9] {
        let mut game = Game::new();
        let [hero, left, right] =
            ["hero", "gate_left", "gate_right"].map(|name| game.spawn_named(name, Vec3::ZERO));
        game.play(parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap());
        game.step_by(t);
        game.skip();
        assert_eq!(place(&game, hero), Vec3::Z * -8.5);
        let yaw = |gate| {
            game.get::<Transform>(gate).rotation.to_euler(EulerRot::YXZ).0.to_degrees().round()
        };
        assert_eq!([left, right].map(yaw), [85.0, -85.0]);
    }
}
