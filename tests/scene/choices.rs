//! Choices, jumps, and the branches that are not taken.

use bevy::prelude::*;
use bevy_director::{dialogue::*, player::*, prelude::*, tracks::*};

use crate::{support::*, takes::*, written::*};

/// A choice at 2 s. One branch lifts the gate by 5 m and the other the flag, and they rejoin at 8 s.
fn fork(more: &str) -> (Game, [Entity; 2]) {
    let mut game = Game::new();
    let things = ["gate", "flag"].map(|name| game.spawn_named(name, Vec3::ZERO));
    game.play(forked(more));
    (game, things)
}

fn forked(more: &str) -> SequenceAsset {
    let options = r#"options: [(text: "Open", goto: "a"), (text: "Bribe", goto: "z", flag: "rich"), (text: "Flee", goto: "b")]"#;
    let tracks = clip("Choice", "", "start: 1, duration: 1", options)
        // One clip over the whole scene, as the editor keys it.
        + &rise("gate", "start: 0, duration: 10", &[(3.0, 0.0), (4.0, 5.0)])
        + &clip("Jump", "", "start: 4.5, duration: 0.5", r#"goto: "z""#)
        + &rise("flag", "start: 5, duration: 1", &[(0.0, 0.0), (1.0, 5.0)]);
    written(&[(1.5, "q"), (2.0, "a"), (5.0, "b"), (8.0, "z")], &(tracks + more))
}

fn heights(game: &Game, things: [Entity; 2]) -> [f32; 2] {
    things.map(|thing| game.at(thing).y)
}

#[test]
fn it_waits_for_an_answer_and_only_the_branch_that_is_taken_changes_anything() {
    for (option, markers, expected) in [(0, "qaz", [5.0, 0.0]), (2, "qbz", [0.0, 5.0])] {
        for skips in [false, true] {
            let (mut game, things) = fork("");
            game.choose(0);
            assert_eq!((game.options().len(), game.playhead()), (0, FRAME), "too early to answer");
            if skips {
                game.skip()
            } else {
                game.run(4.0)
            }
            for idle in [
                Game::press_on,
                Game::skip,
                |game: &mut Game| game.choose(1),
                |game: &mut Game| game.choose(7),
            ] {
                idle(&mut game);
                assert_eq!(
                    (game.options(), game.player().is_waiting()),
                    (vec!["Open".into(), "Flee".into()], true)
                );
            }
            game.choose(option);
            assert_eq!(
                (game.options().len(), game.playhead()),
                (0, if option == 0 { 2.0 } else { 5.0 })
            );
            if skips {
                game.skip()
            } else {
                game.run(5.25)
            }
            assert_eq!(heights(&game, things), expected);
            game.step();
            assert_eq!(game.phase(), DirectorPhase::Idle);
            assert!(skips || game.markers() == markers);
        }
    }
}

#[test]
fn a_flag_opens_an_option_an_early_answer_counts_and_the_game_hears_of_it() {
    let (mut game, things) = fork("");
    game.world().resource_mut::<SequenceFlags>().set("rich", true);
    game.run(1.0);
    assert_eq!(game.options(), ["Open", "Bribe", "Flee"]);
    game.choose(1);
    let chosen: Vec<_> = game
        .world()
        .resource_mut::<Messages<TakeChose>>()
        .drain()
        .map(|it| (it.option, it.text, it.leads_to))
        .collect();
    assert_eq!(chosen, [(1, "Bribe".into(), "z".into())]);
    assert_eq!((game.playhead(), &*game.markers(), heights(&game, things)), (8.0, "qz", [0.0; 2]));
}

#[test]
fn a_seek_goes_by_a_route_that_leads_there_and_by_the_answers_given() {
    let (mut game, things) = fork("");
    for (t, expected) in [(7.0, [0.0, 5.0]), (9.0, [5.0, 0.0]), (3.5, [2.5, 0.0]), (1.5, [0.0; 2])]
    {
        game.seek(t);
        assert_eq!(heights(&game, things), expected, "at {t}");
    }
    game.choose(2);
    for (t, expected) in [(9.0, [0.0, 5.0]), (0.0, [0.0; 2]), (9.0, [0.0, 5.0])] {
        game.seek(t);
        assert_eq!(heights(&game, things), expected, "at {t}");
    }
}

#[test]
fn a_kind_hears_only_of_the_clips_that_were_played_and_music_plays_on_through_a_jump() {
    let more = clip("Fade", "", "start: 2, duration: 1", "")
        + &clip("Fade", "", "start: 5, duration: 1", "")
        + &clip("Sound", "", "start: 0, duration: 10", r#"file: "theme.ogg", role: Music"#);
    let (mut game, _) = fork(&more);
    game.run(3.0);
    game.choose(2);
    let music = &game.resource::<ActiveSounds>().sounds[0];
    assert!((music.position - 3.0).abs() < 0.01 && !music.jumped, "{music:?}");
    game.skip();
    assert_eq!(
        game.resource::<ActiveClips<Fade>>()
            .finished()
            .map(|clip| clip.began.1)
            .collect::<Vec<_>>(),
        [5.0]
    );
}

#[test]
fn what_a_branch_did_stays_when_it_leads_back_to_the_question() {
    let tracks = clip(
        "Choice",
        "",
        "start: 1, duration: 1",
        r#"options: [(text: "Pace"), (text: "Leave", goto: "end")]"#,
    ) + &rise("gate", "start: 2, duration: 1", &[(0.0, 0.0), (1.0, 5.0)])
        + &clip("Move", "hero", "start: 2, duration: 1", "to: [Point((16, 0, 0))], stop_short: 4")
        + &clip("Jump", "", "start: 4, duration: 0", r#"goto: "ask""#);
    let mut game = Game::new();
    let [gate, hero] = ["gate", "hero"].map(|name| game.spawn_named(name, Vec3::ZERO));
    game.play(written(&[(1.0, "ask"), (9.0, "end")], &tracks));
    for _ in 0..70 {
        game.skip();
        game.choose(0);
        game.run(0.5);
        assert!(game.at(hero).x > 5.0, "each time it walks on from where it is");
        game.run(2.0);
        assert_eq!((game.options().len(), game.at(gate).y), (2, 5.0));
        assert_near(game.at(hero), [12.0, 0.0, 0.0]);
    }
    game.choose(1);
    game.skip();
    assert_eq!(game.at(gate).y, 5.0);
}

#[test]
fn a_ring_of_jumps_neither_hangs_nor_stops_a_skip_and_a_closed_choice_is_passed() {
    let tracks =
        clip("Choice", "", "start: 0, duration: 1", r#"options: [(text: "Never", flag: "no")]"#)
            + &clip("Jump", "", "start: 2.001, duration: 0", r#"goto: "again", unless: "free""#);
    for is_freed in [false, true] {
        let mut game = Game::new();
        game.play(written(&[(2.0, "again")], &tracks));
        game.run(3.0);
        assert!((game.playhead() - 2.0).abs() < 0.01);
        game.world().resource_mut::<SequenceFlags>().set("free", is_freed);
        if is_freed {
            game.run(8.25)
        } else {
            game.skip()
        }
        game.step();
        assert_eq!(game.phase(), DirectorPhase::Idle);
    }
}

#[test]
fn an_option_leads_to_another_file_and_a_skip_through_a_chain_stops_at_its_choice() {
    let asking = clip(
        "Choice",
        "",
        "start: 1, duration: 1",
        &format!("options: [(text: \"Go\", file: {:?})]", file("away")),
    ) + &rise("gate", "start: 2, duration: 1", &[(0.0, 5.0)]);
    let files = Files::new([
        ("first", SequenceAsset { next: Some(file("asking")), ..slider(1.0) }),
        ("asking", SequenceAsset { next: Some(file("first")), ..written(&[], &asking) }),
        ("away", written(&[], &rise("flag", "start: 0, duration: 1", &[(0.0, 5.0)]))),
    ]);
    for has_camera in [true, false] {
        let mut game = files.game();
        let things = ["gate", "flag"].map(|name| game.spawn_named(name, Vec3::ZERO));
        let play = Play::new(game.load(&file("first")));
        let mut take = Entity::PLACEHOLDER;
        game.command(|commands| {
            take = commands
                .start_take(if has_camera { play } else { play.without_camera() })
                .skip_take()
                .id()
        });
        game.wait_for(|game| !game.options().is_empty());
        game.command(|commands| _ = commands.entity(take).choose_option(0));
        game.wait_for(|game| game.at(things[1]).y == 5.0);
        game.run(10.25);
        assert_eq!((game.has::<Take>(take), heights(&game, things)), (false, [0.0, 5.0]));
    }
}

#[test]
fn a_saved_game_keeps_its_route_and_where_its_walk_began() {
    let files = Files::new([(
        "fork",
        forked(&clip(
            "Move",
            "hero",
            "start: 5, duration: 4",
            "to: [Point((0, 0, -9)), Point((9, 0, -9))]",
        )),
    )]);
    let level = |hero_at: Vec3| {
        let mut game = files.game();
        let things = [("gate", Vec3::ZERO), ("flag", Vec3::ZERO), ("hero", hero_at)]
            .map(|(name, at)| game.spawn_named(name, at));
        (game, things)
    };
    let (mut played, things) = level(Vec3::X * 3.0);
    let handle = played.load(&file("fork"));
    played.command(|commands| commands.play_sequence(handle));
    played.run(2.5);
    played.choose(2);
    played.run(2.0);
    let saved =
        ron::to_string(&SavedTake::of(played.app.world(), played.state().take.unwrap()).unwrap())
            .unwrap();

    let (mut loaded, others) = level(played.at(things[2]));
    loaded
        .command(|commands| _ = commands.spawn_empty().resume_take(ron::from_str(&saved).unwrap()));
    loaded.step();
    for _ in 0..30 {
        things
            .into_iter()
            .zip(others)
            .for_each(|(one, other)| assert_near(loaded.at(other), played.at(one)));
        [&mut played, &mut loaded].into_iter().for_each(Game::step);
    }
}
