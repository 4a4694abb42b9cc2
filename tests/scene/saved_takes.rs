//! Saving a game in the middle of a take.

use bevy::{
    ecs::entity::{EntityHashMap, MapEntities},
    prelude::*,
};
use bevy_director::{
    player::*,
    prelude::*,
    tracks::{AfterTake::*, *},
};
use proptest::prelude::*;

use crate::{sounds::heard, support::*, takes::*, walk, with_tracks};

fn files() -> Files {
    let watching = Look::At { target: entity("hero"), damping: Some(1.0) };
    let mut dimming = hold_x("lamp", 9.0, (0.5, 3.0), Restore);
    dimming.clips[0].fade_in = 2.0;
    let tracks = vec![
        walk("hero"),
        dimming,
        Track::of().clip(1.5, 0.5, Wait::named("answer")).build(),
        Track::of().clip(0.0, 4.0, Sound::new("a.ogg", SoundRole::Music)).build(),
        nest(2.0, 2.0, NestedSequence::new(file("last")).cast("hero", "prop").rate(2.0)),
    ];
    let first = SequenceAsset {
        shots: vec![slide(0.0, 4.0, 0.0).look(watching).blend_in(2.5, EaseFunction::Linear)],
        markers: [0.0, 1.0, 3.0].map(|t| Marker::at(t, format!("at {t}"))).into(),
        next: Some(file("last")),
        tracks,
        ..default()
    };
    let ambient = of_tracks([hold_x("lamp", -4.0, (0.0, 3.0), Restore), walk("mill")]);
    Files::new([("first", first), ("last", with_tracks([walk("hero")])), ("ambient", ambient)])
}

const NAMES: [&str; 5] = ["Ana", "lamp", "prop", "mill", "post"];

/// The level as it is built. `padding` gives its entities other ids.
fn level(files: &Files, padding: usize) -> (Game, [Entity; 5]) {
    let mut game = files.game();
    (0..padding).for_each(|_| _ = game.spawn(()));
    let things = NAMES.map(|name| game.spawn_named(name, Vec3::new(1.0, 2.0, name.len() as f32)));
    (game, things)
}

fn save(game: &mut Game) -> String {
    let saved: Vec<_> = game
        .all::<Take>()
        .into_iter()
        .map(|take| SavedTake::of(game.app.world(), take).unwrap())
        .collect();
    ron::to_string(&saved).unwrap()
}

fn resume(game: &mut Game, saved: impl IntoIterator<Item = SavedTake>) {
    game.command(|commands| {
        saved.into_iter().for_each(|saved| _ = commands.spawn_empty().resume_take(saved))
    });
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn after_loading_takes_go_on_as_if_never_interrupted(saved_at in 1..68_usize, is_reversed in any::<bool>()) {
        let files = files();
        let (mut original, things) = level(&files, 0);
        original.spawn(SequencePlayer::new(original.load("ambient.dir.ron")).with_loop_mode(LoopMode::PingPong));
        let options = PlayOptions::default().cast("hero", things[0]).relative_to(things[4]);
        original.ask(Play::new(original.load("first.dir.ron")).options(options));
        let frame = |game: &mut Game, number: usize| {
            if number == 24 {
                game.command(|commands| commands.continue_sequence());
            }
            game.step();
        };
        (0..saved_at).for_each(|number| frame(&mut original, number));
        let text = save(&mut original);

        let (mut loaded, loaded_things) = level(&files, 7);
        for (from, to) in things.into_iter().zip(loaded_things) {
            loaded.insert(to, *original.get::<Transform>(from));
        }
        let mut saved: Vec<SavedTake> = ron::from_str(&text).unwrap();
        if is_reversed {
            saved.reverse();
        }
        resume(&mut loaded, saved);
        loaded.step();
        original.heard();
        let seen = |game: &mut Game, things: [Entity; 5]| {
            let is_waiting = game.state().take.is_some() && game.player().is_waiting();
            let round = |n: f32| (n * 1e3).round();
            let view = game.view().to_matrix().to_cols_array().map(round);
            (view, things.map(|thing| *game.get::<Transform>(thing)), heard(game), game.markers(), is_waiting)
        };
        for number in saved_at..80 {
            prop_assert_eq!(seen(&mut loaded, loaded_things), seen(&mut original, things), "in frame {}", number);
            frame(&mut original, number);
            frame(&mut loaded, number);
        }
        for take in loaded.all::<Take>() {
            loaded.despawn(take);
        }
        prop_assert_eq!(loaded.x(loaded_things[1]), 1.0);
    }
}

#[test]
fn a_nameless_actor_is_mapped_or_cast_again_and_a_take_that_is_loading_can_be_saved() {
    let files = files();
    for (is_mapped, secs) in [(true, 0.0), (false, 2.0 + FRAME)] {
        let mut game = files.game();
        let actor = game.spawn(Transform::default());
        let take = game.spawn((
            SequencePlayer::new(game.load("last.dir.ron")),
            Casting::default().cast("hero", actor),
        ));
        game.run(secs);
        let mut saved = SavedTake::of(game.app.world(), take).unwrap();

        let mut game = files.cold_game();
        let (bystander, understudy) =
            (game.spawn(Transform::default()), game.spawn(Transform::default()));
        if is_mapped {
            saved.map_entities(&mut EntityHashMap::from([(actor, understudy)]));
        } else {
            saved = saved.cast("hero", understudy);
        }
        resume(&mut game, [saved]);
        game.wait_for(|game| !game.all::<Playhead>().is_empty());
        game.run(if is_mapped { 2.5 } else { 0.5 });
        assert_eq!((game.x(understudy), game.x(bystander)), (17.5, 0.0));
    }
}

#[test]
fn what_cannot_be_saved_says_why_and_a_save_from_another_version_is_harmless() {
    let files = files();
    let (mut game, _) = level(&files, 0);
    let pathless = game.spawn_player(slider(1.0));
    assert_eq!(SavedTake::of(game.app.world(), pathless), Err(SaveTakeError::NoPath(pathless)));
    game.despawn(pathless);
    assert_eq!(SavedTake::of(game.app.world(), pathless), Err(SaveTakeError::NoTake(pathless)));

    game.play_file("first");
    game.run(1.75);
    let text = save(&mut game);
    for (from, to) in [
        ("secs:1.75", "secs:NaN"),
        ("secs:1.75", "secs:1e300"),
        ("since:0.0", "since:-inf"),
        ("nth:0", "nth:18446744073709551615"),
        ("played:1.75", "played:inf"),
        ("rate:1.0", "rate:inf"),
        ("first.dir", "last.dir"),
        ("released:None", "released:Some(inf)"),
        ("from:1.5", "from:NaN"),
        ("fov_y:0.7", "fov_y:-1e30,_:0.7"),
    ] {
        assert!(text.contains(from), "{from} is not in {text}");
        resume(
            &mut game,
            ron::from_str::<Vec<SavedTake>>(&text.replace(from, to).replace("Once", "Loop"))
                .unwrap(),
        );
        game.run(0.5);
        assert!(game.eye().is_finite() && game.phase() == DirectorPhase::Shooting, "{to}");
    }
}

#[test]
fn the_queue_the_ranks_and_the_muting_come_back_in_whatever_order_takes_are_resumed() {
    let files = files();
    let (mut game, _) = level(&files, 0);
    game.play_file("last");
    for name in ["ambient", "first"] {
        game.ask(Play::new(game.load(&file(name))).queued());
    }
    game.spawn((
        SequencePlayer::new(game.load("first.dir.ron")),
        TakeRank(3),
        DuringCutscene::MUTED,
    ));
    game.run(1.0);
    let saved: Vec<SavedTake> = ron::from_str(&save(&mut game)).unwrap();
    for saved in [saved.clone(), saved.into_iter().rev().collect()] {
        let (mut game, _) = level(&files, 0);
        resume(&mut game, saved);
        game.step();
        let ranked = game.all::<TakeRank>()[0];
        assert_eq!((*game.get(ranked), heard(&game)[0][1]), (TakeRank(3), 0.0));
        for name in ["last", "ambient", "first"] {
            let playing = game.get::<Take>(game.state().take.unwrap()).sequence().path().unwrap();
            assert_eq!(playing.to_string(), file(name));
            game.skip();
        }
    }
}

#[test]
fn a_cast_is_found_by_its_path_and_one_that_is_in_doubt_is_a_warning() {
    let files = files();
    let build = |padding: usize, houses: [&str; 2]| {
        let (mut game, _) = level(&files, padding);
        let doors = houses.map(|house| {
            let house = game.spawn_named(house, Vec3::ZERO);
            game.spawn((Name::new("door"), Transform::default(), ChildOf(house)))
        });
        (game, doors)
    };
    for (houses, moved, warning) in
        [(["inn", "mill house"], [0.0, 15.0], ""), (["house"; 2], [0.0; 2], "several entities")]
    {
        let (mut game, doors) = build(0, houses);
        game.spawn((
            SequencePlayer::new(game.load("last.dir.ron")),
            Casting::default().cast("hero", doors[1]),
        ));
        game.run(2.0 + FRAME);
        let saved: Vec<SavedTake> = ron::from_str(&save(&mut game)).unwrap();

        let (mut game, doors) = build(9, houses);
        resume(&mut game, saved);
        let log = logs::during(|| game.step()).concat();
        assert_eq!(doors.map(|door| game.x(door)), moved);
        assert!(log.contains(warning) && log.is_empty() == warning.is_empty(), "{log}");
    }
}
