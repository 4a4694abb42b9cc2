//! The `Gaze`, `Attach` and `Spawn` kinds.

use bevy::prelude::*;
use bevy_director::{player::Directed, prelude::*, tracks::*};

use crate::{support::*, written::*};

fn yaw(game: &Game, entity: Entity) -> f32 {
    let way = game.facing(entity);
    (-way.x).atan2(-way.z).to_degrees().round()
}

#[test]
fn the_head_turns_by_the_weight_within_its_limits_and_comes_back() {
    let mut game = Game::new();
    let (hero, guard) =
        (game.spawn_named("hero", Vec3::ZERO), game.spawn_named("guard", [-3.0, 0.0, -3.0]));
    let head = game.spawn_part(hero, "mixamorig:Head", [0.0, 1.6, 0.0]);
    game.spawn_part(guard, "guard_head", [0.0, 1.6, 0.0]);
    game.play(written(
        &[],
        &clip("Gaze", "hero", "start: 0, duration: 4, fade_in: 1.5", r#"at: Entity("guard")"#),
    ));
    game.run(0.5);
    assert_eq!((yaw(&game, head), yaw(&game, hero)), (15.0, 0.0));
    game.run(1.5);
    assert_near(game.facing(head), Vec3::new(-1.0, 0.0, -1.0).normalize());
    assert!(!game.has::<Directed>(hero), "the player may walk on while the head turns");
    game.get_mut::<Transform>(guard).translation = Vec3::new(5.0, 0.0, 1.0);
    game.step();
    assert_eq!(yaw(&game, head), -70.0);
    game.run(2.0);
    assert_eq!(game.get::<Transform>(head).rotation, Quat::IDENTITY);
    game.seek(2.0);
    game.stop();
    assert_eq!(
        (game.get::<Transform>(head).rotation, game.has::<Directed>(head)),
        (Quat::IDENTITY, false)
    );
}

#[test]
fn a_bone_with_other_axes_aims_its_face_and_with_no_head_the_body_turns() {
    let mut game = Game::new();
    let [hero, turret] = ["hero", "turret"].map(|name| game.spawn_named(name, Vec3::ZERO));
    let head = game.spawn_part(hero, "Head", Vec3::ZERO);
    game.get_mut::<Transform>(head).look_to(Vec3::Y, Vec3::NEG_Z);
    let gaze = |who, at| clip("Gaze", who, "start: 0, duration: 4", &format!("at: Point({at})"));
    game.play(written(&[], &(gaze("hero", "(1, 0, -1)") + &gaze("turret", "(0, 3, 5)"))));
    game.run(1.0);
    assert_near(*game.get::<GlobalTransform>(head).up(), Vec3::new(1.0, 0.0, -1.0).normalize());
    assert_near(game.facing(turret), Vec3::Z);
}

/// A hero who walks 8 m in 4 s with a hand to the right, a guard, and a torch on a table.
fn with_torch(rides: &str) -> (Game, [Entity; 3]) {
    let mut game = Game::new();
    let (hero, guard) =
        (game.spawn_named("hero", Vec3::ZERO), game.spawn_named("guard", [20.0, 0.0, 0.0]));
    let hands = [hero, guard].map(|owner| game.spawn_part(owner, "hand_r", [0.5, 1.0, 0.0]));
    let torch = game.spawn_named("torch", [3.0, 3.0, 3.0]);
    game.play(written(
        &[],
        &(clip("Move", "hero", "start: 0, duration: 4", "to: [Point((0, 0, -8))], ease: 0")
            + rides),
    ));
    (game, [torch, hands[0], hands[1]])
}

#[test]
fn a_prop_rides_with_no_lag_and_is_put_back_dropped_or_kept() {
    for (then, end) in
        [("PutBack", [3.0, 3.0, 3.0]), ("Drop", [0.5, 1.2, -6.0]), ("Keep", [0.5, 1.2, -8.0])]
    {
        let data = format!("to: \"hero/hand_r\", offset: (0, 0.2, 0), then: {then}");
        for skips_after in [0.0, 2.0, 9.5] {
            let (mut game, [torch, hand, _]) =
                with_torch(&clip("Attach", "torch", "start: 1, duration: 2", &data));
            for frame in 1..=(skips_after / FRAME) as usize {
                game.step();
                match frame {
                    ..8 => assert_near(game.at(torch), [3.0; 3]),
                    8..24 => assert_near(game.at(torch), game.at(hand) + Vec3::Y * 0.2),
                    32.. => assert_near(game.at(torch), end),
                    _ => {}
                }
            }
            game.skip();
            assert_near(game.at(torch), end);
            assert_eq!(
                game.app.world().get::<ChildOf>(torch).map(ChildOf::parent),
                (then == "Keep").then_some(hand)
            );
        }
    }
}

#[test]
fn a_prop_changes_hands_and_what_rides_on_it_comes_along() {
    let rides = clip("Attach", "guard", "start: 0, duration: 9", r#"to: "guard/hand_r""#)
        + &clip("Attach", "flame", "start: 0, duration: 9", r#"to: "torch""#)
        + &clip(
            "Attach",
            "torch",
            "start: 5, duration: 1, fade_in: 1",
            r#"to: "guard/hand_r", then: Keep"#,
        )
        + &clip("Attach", "torch", "start: 0, duration: 1", r#"to: "hero/hand_r", then: Keep"#);
    let log = logs::during(|| {
        let (mut game, [torch, hero_hand, guard_hand]) = with_torch(&rides);
        let flame = game.spawn_named("flame", Vec3::ZERO);
        game.run(2.0);
        assert_near(game.at(flame), game.at(hero_hand));
        game.run(3.5);
        assert_near(game.at(torch), game.at(hero_hand).midpoint(game.at(guard_hand)));
        game.run(5.0);
        assert_eq!(game.get::<ChildOf>(torch).parent(), guard_hand);
    });
    assert!(log.iter().any(|line| line.contains("cannot ride on \"guard/hand_r\"")), "{log:?}");
}

#[derive(Component)]
struct Extra;

fn with_extras() -> (Game, SequenceAsset) {
    let game = Game::with(|app| {
        app.add_prefab("extra", |extra| {
            _ = extra.insert(Extra).with_child((Extra, Name::new("hat"), Transform::default()))
        });
    });
    let tracks =
        clip("Spawn", "porter", "start: 1, duration: 4", r#"prefab: "extra", at: (2, 0, 0)"#)
            + &clip("Move", "porter", "start: 1, duration: 2", "to: [Point((2, 0, -4))], ease: 0")
            + &rise("porter/hat", "start: 0, duration: 9", &[(0.0, 1.5)])
            + &clip("Move", "hero", "start: 3, duration: 1", r#"to: [Entity("porter")]"#);
    (game, written(&[], &tracks))
}

#[test]
fn an_extra_exists_for_its_clip_and_other_tracks_find_it_in_its_first_frame() {
    let (mut game, sequence) = with_extras();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    let log = logs::during(|| {
        game.play(sequence.clone());
        for (t, place) in
            [(0.5, None), (2.0, Some(-2.0)), (6.0, None), (1.0, Some(0.0)), (0.0, None)]
        {
            game.seek(t);
            let mut places: Vec<_> =
                game.all::<Extra>().into_iter().map(|extra| game.at(extra).to_array()).collect();
            places.sort_by(|a, b| a[1].total_cmp(&b[1]));
            assert_eq!(places.len(), 2 * usize::from(place.is_some()), "at {t}");
            place.into_iter().for_each(|z| assert_near(places[1].into(), [2.0, 1.5, z]));
        }
        game.skip();
    });
    assert_eq!(log, [""; 0]);
    assert_near(game.at(hero), [2.0, 0.0, -4.0]);
}

#[test]
fn nothing_is_left_over_however_the_take_ends_and_each_take_has_its_own() {
    let endings: [fn(&mut Game); 5] = [
        Game::skip,
        Game::stop,
        |game| game.run(9.0),
        |game| game.despawn(game.state().take.unwrap()),
        |game| _ = game.play(slider(1.0)),
    ];
    for end in endings {
        let (mut game, sequence) = with_extras();
        game.spawn_named("hero", Vec3::ZERO);
        game.play(sequence);
        game.run(2.0);
        assert_eq!(game.all::<Extra>().len(), 2);
        end(&mut game);
        assert_eq!(game.all::<Extra>(), []);
    }
    let (mut game, sequence) = with_extras();
    let handle = game.add(sequence);
    for x in [100.0, 200.0] {
        let origin = game.spawn(Transform::from_xyz(x, 0.0, 0.0));
        game.spawn((SequencePlayer::new(handle.clone()), Casting::default().relative_to(origin)));
    }
    game.run(3.5);
    let mut places: Vec<_> = game
        .all::<Extra>()
        .into_iter()
        .map(|extra| game.at(extra).round().as_ivec3().to_array())
        .collect();
    places.sort();
    assert_eq!(places, [[102, 0, -4], [102, 2, -4], [202, 0, -4], [202, 2, -4]]);
}

#[test]
fn a_role_that_the_game_casts_is_not_spawned() {
    let (mut game, sequence) = with_extras();
    let own = game.spawn_named("Ada", Vec3::ZERO);
    game.play_with(sequence, PlayOptions::default().cast("porter", own));
    game.run(3.5);
    assert_eq!(game.all::<Extra>(), []);
    assert_near(game.at(own), [2.0, 0.0, -4.0]);
}
