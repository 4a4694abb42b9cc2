//! Things that move on other things: passengers, props in hands, extras, and actors whom two takes want.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{support::*, takes::*, written::*};

/// Runs `check` once the take has been watched to its end, and once for a skip at each of `skips` seconds.
fn watched_and_skipped<T>(
    skips: &[f32],
    start: impl Fn() -> (Game, T),
    check: impl Fn(&mut Game, T),
) {
    for skip in [None].into_iter().chain(skips.iter().map(Some)) {
        let (mut game, things) = start();
        game.run(*skip.unwrap_or(&21.0));
        game.skip();
        game.step();
        assert_eq!(game.phase(), DirectorPhase::Idle);
        check(&mut game, things);
    }
}

#[test]
fn a_passenger_who_walks_after_his_lift_has_risen_ends_on_it() {
    let start = || {
        let mut game = Game::new();
        let lift = game.spawn_named("lift", Vec3::ZERO);
        let passenger = game.spawn_part(lift, "passenger", Vec3::ZERO);
        let walk = clip("Move", "passenger", "start: 3, duration: 2", "to: [Point((2, 4, 0))]");
        game.play(written(
            &[],
            &(rise("lift", "start: 0, duration: 2", &[(0.0, 0.0), (2.0, 4.0)]) + &walk),
        ));
        (game, passenger)
    };
    watched_and_skipped(&[0.0, 1.0, 4.0], start, |game, it| {
        assert_near(game.at(it), [2.0, 4.0, 0.0])
    });
}

fn with_porters(app: &mut App) {
    app.add_prefab("porter", |porter| {
        porter.with_child((Name::new("hand"), Transform::from_xyz(0.5, 1.0, 0.0)));
    });
}

#[test]
fn a_crate_lands_under_the_hand_of_a_porter_who_was_never_seen() {
    let start = || {
        let mut game = Game::with(with_porters);
        let load = game.spawn_named("crate", [9.0, 0.0, 9.0]);
        let tracks = [
            clip("Spawn", "porter", "start: 2, duration: 4", "prefab: \"porter\", scale: 2"),
            clip("Move", "porter", "start: 2, duration: 2", "to: [Point((0, 0, -5))]"),
            clip("Attach", "crate", "start: 2, duration: 3", "to: \"porter/hand\", then: Drop"),
        ];
        game.play(written(&[], &tracks.concat()));
        (game, load)
    };
    watched_and_skipped(&[0.0, 3.0, 8.0], start, |game, load| {
        assert_near(game.at(load), [1.0, 2.0, -5.0]);
        assert_eq!(game.all::<Name>(), [load]);
    });
}

#[test]
fn each_nested_copy_walks_its_own_extra_at_once_or_in_turn() {
    let tracks = clip("Spawn", "porter", "start: 0, duration: 4", "prefab: \"porter\"")
        + &clip("Move", "porter", "start: 1, duration: 2", "to: [Point((0, 0, -5))]");
    let copy =
        |start, at: &str| nest(start, 4.0, NestedSequence::new(file("errand")).relative_to(at));
    let outer = SequenceAsset {
        tracks: vec![copy(0.0, "west"), copy(0.0, "east"), copy(5.0, "east")],
        ..slider(10.0)
    };
    let files = Files::new([("errand", written(&[], &tracks)), ("outer", outer)]);
    let mut game = files.game();
    with_porters(&mut game.app);
    _ = [("west", -9.0), ("east", 9.0)].map(|(name, x)| game.spawn_named(name, [x, 0.0, 0.0]));
    game.play_file("outer");
    let mut porters = |secs| {
        game.run(secs);
        let all =
            game.all::<Children>().into_iter().map(|it| game.at(it).round().as_ivec3().to_array());
        all.collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(porters(3.5), [[-9, 0, -5], [9, 0, -5]].into());
    assert_eq!(porters(2.0), [[9, 0, 0]].into());
}

/// A hero in a level, whose hand is half a metre to his right, and a torch.
fn hero_and_torch(game: &mut Game) -> [Entity; 4] {
    let level = game.spawn_named("level", [0.0, 0.0, 0.0]);
    let hero = game.spawn_part(level, "hero", Vec3::ZERO);
    [
        level,
        hero,
        game.spawn_part(hero, "palm", [0.5, 1.0, 0.0]),
        game.spawn_named("torch", [7.0, 0.0, 7.0]),
    ]
}

fn drop_and_leave() -> SequenceAsset {
    let tracks = [
        clip("Move", "hero", "start: 0, duration: 2", "to: [Point((0, 0, -4))]"),
        clip("Attach", "torch", "start: 2, duration: 1", "to: \"hero/palm\", then: Drop"),
        clip("Move", "hero", "start: 4, duration: 2", "to: [Point((6, 0, -4))]"),
    ];
    written(&[], &tracks.concat())
}

#[test]
fn a_prop_that_is_a_child_of_the_hand_is_let_go_whoever_put_it_there() {
    let keep = written(
        &[],
        &clip("Attach", "torch", "start: 1, duration: 1", "to: \"hero/palm\", then: Keep"),
    );
    let files = Files::new([
        ("keep", SequenceAsset { next: Some(file("drop")), ..keep }),
        ("drop", drop_and_leave()),
    ]);
    for first in ["keep", "drop"] {
        let start = || {
            let mut game = files.game();
            let things @ [.., palm, torch] = hero_and_torch(&mut game);
            if first == "drop" {
                game.insert(torch, (ChildOf(palm), Transform::default()));
            }
            game.play_file(first);
            (game, things)
        };
        watched_and_skipped(&[0.0, 2.5, 5.0], start, |game, [level, hero, _, torch]| {
            assert_near(game.at(hero), [6.0, 0.0, -4.0]);
            assert_near(game.at(torch), [0.5, 1.0, -4.0]);
            assert_eq!(game.get::<ChildOf>(torch).parent(), level);
        });
    }
}

#[test]
fn a_dropped_child_lies_still_is_back_in_the_hand_after_a_seek_and_stays_down_if_the_take_is_cut_short()
 {
    for is_despawned in [false, true] {
        let mut game = Game::new();
        let [_, hero, palm, torch] = hero_and_torch(&mut game);
        game.insert(torch, (ChildOf(palm), Transform::default()));
        game.play(drop_and_leave());
        game.run(5.0);
        assert_near(game.at(torch), [0.5, 1.0, -4.0]);
        game.seek(1.0);
        assert_near(game.at(torch), game.at(palm));
        game.seek(5.0);
        if is_despawned {
            game.despawn(game.state().take.unwrap())
        } else {
            game.stop()
        }
        game.get_mut::<Transform>(hero).translation.x += 9.0;
        game.step();
        assert_near(game.at(torch), [0.5, 1.0, -4.0]);
    }
}

#[test]
fn a_skipped_chain_walks_to_where_an_earlier_file_has_left_a_kept_prop() {
    let keep = written(
        &[],
        &clip("Attach", "torch", "start: 1, duration: 1", "to: \"hero/palm\", then: Keep"),
    );
    let fetch =
        written(&[], &clip("Move", "moth", "start: 1, duration: 1", "to: [Entity(\"torch\")]"));
    let files = Files::new([
        ("keep", SequenceAsset { next: Some(file("fetch")), ..keep }),
        ("fetch", fetch),
    ]);
    let start = || {
        let mut game = files.game();
        hero_and_torch(&mut game);
        let moth = game.spawn_named("moth", [5.0, 5.0, 5.0]);
        game.play_file("keep");
        (game, moth)
    };
    watched_and_skipped(&[0.0, 12.0], start, |game, moth| {
        assert_near(game.at(moth), [0.5, 1.0, 0.0])
    });
}

#[test]
fn a_prop_is_kept_or_dropped_just_as_it_was_held_however_it_is_mirrored_or_faces() {
    for scale in [[1.0, 1.0, -1.0], [-1.0, 2.0, 1.0], [1.0, -1.0, 1.0], [-1.0, -1.0, 1.0], [1.0; 3]]
    {
        for then in ["Keep", "Drop"] {
            let mut game = Game::new();
            let [.., palm, torch] = hero_and_torch(&mut game);
            game.get_mut::<Transform>(palm).rotate_y(0.7);
            game.get_mut::<Transform>(torch).scale = scale.into();
            game.insert(torch, Figure::facing(Dir3::Z));
            let data = format!("to: \"hero/palm\", turn: (20, 30, 0), then: {then}");
            game.play(written(&[], &clip("Attach", "torch", "start: 1, duration: 2", &data)));
            game.run(2.0);
            let held = game.get::<GlobalTransform>(torch).affine();
            game.run(9.0);
            let left = game.get::<GlobalTransform>(torch).affine();
            assert!(left.abs_diff_eq(held, 1e-4), "{then} at {scale:?}: {left} is not {held}");
            assert_near(game.get::<Transform>(torch).scale, scale);
        }
    }
}

#[test]
fn an_ambient_actor_walks_back_to_its_round_however_the_cutscene_that_borrowed_it_ends() {
    for end in [Game::skip, Game::stop, |game: &mut Game| game.run(6.25)] {
        let mut game = Game::new();
        let guard = game.spawn_named("guard", Vec3::ZERO);
        let round = clip(
            "Move",
            "guard",
            "start: 0, duration: 10",
            "to: [Point((4, 0, 0)), Point((0, 0, 0))]",
        );
        let round = game.add(written(&[], &round));
        let ambient = game.spawn(SequencePlayer::new(round).with_loop_mode(LoopMode::Loop));
        game.run(1.0);
        game.play(written(
            &[],
            &clip("Move", "guard", "start: 0, duration: 3", "to: [Point((0, 0, 5))]"),
        ));
        game.run(4.0);
        end(&mut game);
        assert!(game.at(guard).z > 4.5, "{}", game.at(guard));
        let mut has_walked = false;
        for _ in 0..48 {
            let before = game.at(guard);
            game.step();
            assert!(
                game.at(guard).distance(before) < 1.5 * FRAME,
                "{before} to {}",
                game.at(guard)
            );
            let cues = &game.resource::<ActiveActorCues>().cues;
            has_walked |= game.at(guard).z > 2.0
                && game.facing(guard).z < -0.5
                && cues.iter().any(|it| it.is_walk && it.take == Some(ambient));
            assert!(cues.iter().map(|it| it.weight).sum::<f32>() < 1.001);
        }
        assert!(has_walked && game.at(guard).z == 0.0, "{}", game.at(guard));
    }
}
