//! The `Move` kind.

use bevy::prelude::*;
use bevy_director::{player::Directed, prelude::*, tracks::*};

use crate::{support::*, written::*};

fn walk(timing: &str, data: &str) -> String {
    clip("Move", "hero", timing, data)
}

#[test]
fn it_starts_where_gameplay_left_it_eases_through_its_places_and_stays_on_the_last() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", [50.0, 0.0, 0.0]);
    game.spawn_named("well", [6.0, 0.0, -4.0]);
    game.play(written(
        &[],
        &walk("start: 1, duration: 6", r#"to: [Point((0, 0, -4)), Entity("well")]"#),
    ));
    game.run(0.5);
    assert!(!game.has::<Directed>(hero));
    game.get_mut::<Transform>(hero).translation = Vec3::Z * 2.0;
    game.run(0.5);
    assert!(game.has::<Directed>(hero));

    let path: Vec<_> =
        (0..400).map(|_| (game.step_by(1.0 / 60.0), game.at(hero), game.facing(hero))).collect();
    let steps: Vec<_> = path.array_windows().map(|[from, to]| to.1 - from.1).collect();
    assert!(
        path[0].1.distance(Vec3::Z * 2.0) < 0.002 && steps[357].length() < 0.004,
        "it eases off and on"
    );
    assert!(path.iter().any(|(_, at, _)| at.distance(Vec3::Z * -4.0) < 0.03));
    for (frame, step) in steps.iter().enumerate().take(330).skip(40) {
        assert!(
            (step.length() / steps[100].length() - 1.0).abs() < 0.02,
            "an even pace in frame {frame}"
        );
        assert!(step.angle_between(path[frame].2) < 0.1, "it faces its way in frame {frame}");
    }
    game.run(3.0);
    assert_eq!(game.phase(), DirectorPhase::Idle);
    game.step();
    assert_near(game.at(hero), [6.0, 0.0, -4.0]);
    assert!(game.facing(hero).x > 0.95 && !game.has::<Directed>(hero));
}

#[test]
fn it_turns_into_its_way_stops_short_and_ends_with_its_facing_whichever_way_its_model_faces() {
    for forward in [Dir3::NEG_Z, Dir3::Z, Dir3::X] {
        let mut game = Game::new();
        let hero = game.spawn_named("hero", Vec3::ZERO);
        game.insert(hero, Figure::facing(forward));
        game.spawn_named("guard", [-10.0, 0.0, 0.0]);
        let data = r#"to: [Entity("guard")], stop_short: 2, face: Point((-8, 5, 9))"#;
        game.play(written(&[], &walk("start: 0, duration: 4", data)));
        let facing = |game: &Game| game.get::<Transform>(hero).rotation * *forward;
        assert_near(facing(&game), *forward);
        game.run(2.0);
        assert_near(facing(&game), Vec3::NEG_X);
        game.run(2.0);
        assert_near(game.at(hero), [-8.0, 0.0, 0.0]);
        assert_near(facing(&game), Vec3::Z);
    }
}

#[test]
fn it_follows_the_ground_at_the_height_that_it_had() {
    let hill = |x: f32| 2.0 * (x / 3.0).sin();
    let mut game = Game::with(|app| {
        app.set_ground_ray_cast(move |In(asked): In<GroundRay>| {
            Some(asked.ray.origin.y - hill(asked.ray.origin.x))
        });
    });
    let hero = game.spawn_named("hero", [0.0, 0.9, 0.0]);
    game.play(written(&[], &walk("start: 0, duration: 8", "to: [Point((12, 0, 0))]")));
    for _ in 0..70 {
        game.step();
        let at = game.at(hero);
        assert!((at.y - 0.9 - hill(at.x)).abs() < 0.01 && game.facing(hero).y.abs() < 1e-4, "{at}");
    }
    assert_near(game.at(hero), [12.0, 0.9 + hill(12.0), 0.0]);
}

#[test]
fn the_walk_clip_keeps_pace_with_the_distance() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.insert(hero, Figure::default().walking_at(2.0));
    game.play(written(
        &[],
        &walk("start: 0, duration: 3, fade_in: 0", "to: [Point((0, 0, -9))], ease: 1"),
    ));
    for _ in 0..23 {
        game.step();
        let [cue] = &game.resource::<ActiveActorCues>().cues[..] else { panic!("one cue") };
        assert_eq!((cue.entity, &*cue.cue.anim), (Some(hero), "walk"));
        assert!((cue.local_time * cue.cue.speed * 2.0 + game.at(hero).z).abs() < 1e-3);
    }
    game.step();
    assert!(game.resource::<ActiveActorCues>().cues.is_empty());
}

#[test]
fn places_are_in_the_origins_axes_also_for_a_walker_with_a_parent() {
    let mut game = Game::new();
    let turned = Transform::from_xyz(100.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y);
    let (origin, ship) = (game.spawn(turned), game.spawn(turned.with_scale(Vec3::splat(2.0))));
    let hero = game.spawn_part(ship, "hero", [1.0, 0.0, 0.0]);
    let options = PlayOptions::default().relative_to(origin);
    game.play_with(
        written(&[], &walk("start: 0, duration: 1", "to: [Point((0, 0, -5))]")),
        options,
    );
    game.skip();
    assert_near(game.at(hero), [105.0, 0.0, 0.0]);
}

#[test]
fn it_goes_to_where_an_entity_will_be_and_a_missing_place_is_left_out() {
    let mut game = Game::new();
    let [hero, _] = ["hero", "guard"].map(|name| game.spawn_named(name, Vec3::ZERO));
    let tracks = clip("Move", "guard", "start: 0, duration: 3", "to: [Point((7, 0, 0))]")
        + &walk("start: 1, duration: 3", r#"to: [Entity("nobody"), Entity("guard")]"#);
    let log = logs::during(|| {
        game.play(written(&[], &tracks));
        game.run(4.0);
    });
    assert_near(game.at(hero), [7.0, 0.0, 0.0]);
    assert!(matches!(&log[..], [only] if only.contains("\"nobody\"")), "{log:?}");
}
