//! Paths, roles that go by a marker, and names that are missing or in doubt.

use bevy::prelude::*;
use bevy_director::{
    prelude::*,
    tracks::{AfterTake::*, *},
};

use crate::{support::*, takes::*, with_tracks};

/// A figure with an arm, and a `hand_r` on that. Gives the figure and the hand.
fn figure(game: &mut Game, name: &str) -> (Entity, Entity) {
    let body = game.spawn_named(name, Vec3::ZERO);
    let arm = game.spawn((Name::new("arm"), Transform::default(), ChildOf(body)));
    (body, game.spawn((Name::new("hand_r"), Transform::default(), ChildOf(arm))))
}

fn moving(name: &str) -> SequenceAsset {
    with_tracks([hold_x(name, 7.0, (0.0, 4.0), Restore)])
}

#[test]
fn a_path_tells_copies_of_one_model_apart_and_follows_the_casting_of_its_head() {
    let mut game = Game::new();
    let copies: Vec<_> = (0..10).map(|n| figure(&mut game, &format!("guard {n}"))).collect();
    let moved = |game: &Game| Vec::from_iter((0..10).filter(|&n| game.x(copies[n].1) == 7.0));
    let log = logs::during(|| {
        for (path, expected) in
            [("guard 3/hand_r", 3), ("guard 4/arm/hand_r", 4), ("hero/hand_r", 8)]
        {
            game.play_with(moving(path), PlayOptions::default().cast("hero", copies[8].0));
            assert_eq!(moved(&game), [expected]);
        }
    });
    assert_eq!(log, [""; 0]);

    let whole = game.spawn_named("guard 3/hand_r", Vec3::ZERO);
    game.play(moving("guard 3/hand_r"));
    assert_eq!((moved(&game), game.x(whole)), (vec![], 7.0));
}

#[test]
fn a_path_finds_a_part_that_comes_later_and_that_of_a_figure_that_is_respawned() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    let hand = game.spawn_named("hand_r", Vec3::ZERO);
    game.play(moving("hero/hand_r"));
    assert_eq!(game.x(hand), 0.0);
    game.insert(hand, ChildOf(hero));
    game.step();
    assert_eq!(game.x(hand), 7.0);

    game.despawn(hero);
    let (_, hand) = figure(&mut game, "hero");
    game.step();
    assert_eq!(game.x(hand), 7.0);
}

#[derive(Component)]
struct Player;

#[test]
fn a_marker_plays_its_role_in_every_sequence_unless_a_take_casts_another() {
    let mut game = Game::with(|app| _ = app.add_role::<Player>("hero"));
    let [namesake, marked, cast] = ["hero", "Ana", "Bo"].map(|name| figure(&mut game, name));
    let moved = |game: &Game| [namesake, marked, cast].map(|(_, hand)| game.x(hand) == 7.0);
    game.play(moving("hero/hand_r"));
    assert_eq!(moved(&game), [true, false, false]);
    game.insert(marked.0, Player);
    game.play(moving("hero/hand_r"));
    assert_eq!(moved(&game), [false, true, false]);
    game.play_with(moving("hero/hand_r"), PlayOptions::default().cast("hero", cast.0));
    assert_eq!(moved(&game), [false, false, true]);

    game.play(moving("hero"));
    game.world().entity_mut(marked.0).remove::<Player>();
    game.insert(cast.0, Player);
    game.step();
    assert_eq!([marked.0, cast.0].map(|body| game.x(body)), [0.0, 7.0]);
}

/// A sequence for each place in which a name can stand.
fn uses_of(name: &str) -> Vec<SequenceAsset> {
    let orbit = Rig::Orbit {
        center: entity(name),
        radius: ScalarTrack::constant(1.0),
        yaw_deg: default(),
        pitch_deg: default(),
    };
    let focus =
        Lens { focus: Some(FocusTrack::Target { target: entity(name), offset: 0.0 }), ..default() };
    let shot = || slide(0.0, 4.0, 0.0);
    let shots = [
        Shot::new(0.0, 4.0, orbit),
        shot().look(Look::At { target: entity(name), damping: None }),
        shot().mount(name),
        shot().lens(focus),
    ];
    let sound = Track::of().on(name).clip(0.0, 1.0, Sound::new("a.ogg", SoundRole::Effect)).build();
    let cued = SequenceAsset {
        actors: vec![ActorTrack::entity(name).cue(ActorCue::at(1.0, 1.0, "wave"))],
        ..slider(4.0)
    };
    let mut everywhere =
        SequenceAsset { shots: shots.to_vec(), actors: cued.actors.clone(), ..moving(name) };
    everywhere.tracks.push(sound.clone());
    let filmed = shots.map(|shot| SequenceAsset::single_shot("slider", shot));
    filmed.into_iter().chain([moving(name), with_tracks([sound]), cued, everywhere]).collect()
}

#[test]
fn a_name_that_is_missing_or_that_several_carry_is_one_warning_wherever_it_is_used() {
    for (name, words) in [
        ("heor", "no entity has that Name; did you mean \"hero\"?"),
        ("arm", "several entities"),
        ("twin/arm", "several entities"),
    ] {
        for sequence in uses_of(name) {
            let mut game = Game::new();
            for name in ["hero", "twin", "twin"] {
                figure(&mut game, name);
            }
            let log = logs::during(|| {
                for _ in 0..2 {
                    game.play(sequence.clone());
                    game.run(2.0);
                }
            });
            assert!(
                matches!(&log[..], [warning] if warning.contains(name) && warning.contains(words)),
                "{log:?}"
            );
        }
    }
}

#[test]
fn a_name_is_not_missed_before_it_is_needed_or_by_shots_that_do_not_film() {
    let mut game = Game::new();
    let log = logs::during(|| {
        game.spawn_player(SequenceAsset::single_shot("", slide(0.0, 4.0, 0.0).mount("nobody")));
        game.play(with_tracks([hold_x("extra", 1.0, (2.0, 1.0), Keep)]));
        game.run(1.0);
        game.spawn_named("extra", Vec3::ZERO);
        game.run(4.0);
    });
    assert_eq!(log, [""; 0]);
}

#[test]
fn an_entity_that_is_renamed_in_place_is_let_go() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.play(moving("hero"));
    game.get_mut::<Name>(hero).set("ghost");
    game.step();
    assert_eq!(game.x(hero), 0.0);
}

#[test]
fn two_cameras_of_one_name_are_a_warning_and_a_path_picks_one() {
    let mut game = Game::new();
    let [_, second] = ["red car", "blue car"].map(|name| {
        let car = game.spawn_named(name, Vec3::ZERO);
        game.spawn_cine((Name::new("dash"), ChildOf(car)))
    });
    let cut_to = |game: &mut Game, name: &str| {
        logs::during(|| {
            _ = game.play(SequenceAsset::single_shot("", Shot::held(0.0, 4.0).camera(name)))
        })
    };
    assert!(
        matches!(&cut_to(&mut game, "dash")[..], [warning] if warning.contains("several CineCameras"))
    );
    assert_eq!((cut_to(&mut game, "blue car/dash"), game.filming()), (vec![], second));
}
