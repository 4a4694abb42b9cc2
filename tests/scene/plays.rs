//! Every play is an entity, with one outcome.

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_director::{
    player::*,
    prelude::*,
    tracks::{AfterTake::*, *},
};
use proptest::{prelude::*, sample::select};

use crate::{support::*, takes::*, with_tracks};

fn marked(name: &str, next: Option<&str>) -> SequenceAsset {
    let markers = [0.0, 3.0].map(|t| Marker::at(t, format!("{name}{t}"))).into();
    SequenceAsset { markers, next: next.map(file), ..slider(4.0) }
}

#[test]
fn a_play_reports_one_outcome_after_its_whole_chain_and_a_skip_reports_the_markers_that_it_passes()
{
    let files = Files::new([("a", marked("a", Some("b"))), ("b", marked("b", None))]);
    for has_camera in [true, false] {
        let mut game = files.game();
        let play = |game: &mut Game| {
            let play = Play::new(game.load("a.dir.ron"));
            game.ask(if has_camera { play } else { play.without_camera() })
        };
        let watched = play(&mut game);
        game.run(8.0 + 2.0 * FRAME);
        assert_eq!(game.told(watched), ["started", "a0", "a3", "b0", "b3", "Completed"]);

        let skipped = play(&mut game);
        game.run(1.0);
        game.heard();
        game.tell(skipped, |take| _ = take.skip_take());
        game.step();
        assert_eq!(
            game.told(skipped),
            ["started", "a0", "skipped a3", "skipped b0", "skipped b3", "Skipped"]
        );
        assert_eq!(
            (game.markers(), game.exists(watched), game.exists(skipped)),
            (String::new(), false, false)
        );
    }
}

#[test]
fn a_play_that_never_starts_has_an_outcome_too() {
    let files = Files::new([("a", marked("a", Some("absent")))]);
    let mut game = files.game();
    let running = game.play_file("a");
    let [stopped, despawned, dropped] =
        [(); 3].map(|()| game.ask(Play::new(game.load("a.dir.ron")).queued()));
    let broken = game.spawn_player(SequenceAsset::default());
    game.tell(stopped, |take| _ = take.stop_take());
    game.despawn(despawned);
    game.step();
    assert!(game.told(broken)[0].starts_with("Failed: the sequence has no shots"));
    assert_eq!([stopped, despawned].map(|take| game.told(take)), [["Stopped"]; 2]);

    game.run(4.0);
    game.wait_for(|game| game.get::<Take>(dropped).has_started());
    assert!(game.told(running).last().unwrap().starts_with("Failed"));
    let never = game.ask(Play::new(game.load("a.dir.ron")));
    game.stop();
    assert_eq!(
        (game.told(never), game.told(dropped).pop()),
        (vec!["Stopped".into()], Some("Stopped".into()))
    );
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Level {
    #[default]
    Yard,
    Cellar,
}

#[derive(Resource, Default)]
struct SeenByObserver(Vec<f32>);

#[test]
fn a_play_goes_with_its_level_and_its_own_observer_hears_of_it_with_the_fields_given_back() {
    for has_camera in [true, false] {
        let mut game = Game::with(|app| {
            _ = app
                .add_plugins(StatesPlugin)
                .init_state::<Level>()
                .init_resource::<SeenByObserver>()
        });
        let lamp = game.spawn_named("lamp", Vec3::X);
        let play = Play::new(game.add(with_tracks([hold_x("lamp", 9.0, (0.0, 4.0), Restore)])));
        let take = game.ask(if has_camera { play } else { play.without_camera() });
        game.world().entity_mut(take).insert(DespawnOnExit(Level::Yard)).observe(
            move |_: On<TakeEnded>, places: Query<&Transform>, mut seen: ResMut<SeenByObserver>| {
                seen.0.push(places.get(lamp).unwrap().translation.x)
            },
        );
        game.run(1.0);
        assert_eq!((game.x(lamp), game.state().take), (9.0, has_camera.then_some(take)));
        game.world().resource_mut::<NextState<Level>>().set(Level::Cellar);
        game.step();
        assert_eq!(
            (&game.resource::<SeenByObserver>().0[..], game.state().clone()),
            (&[1.0][..], default())
        );
        assert_eq!(game.heard().contains(&Heard::Finished(FinishReason::Stopped)), has_camera);
    }
}

#[test]
fn a_trigger_that_waits_for_the_director_to_be_ready_starts_one_play() {
    let files = Files::new([("a", slider(99.0))]);
    let mut game = files.cold_game();
    let trigger = |mut commands: Commands, assets: Res<AssetServer>| {
        commands.play_sequence(assets.load("a.dir.ron"))
    };
    game.app.add_systems(Update, trigger.run_if(director_ready));
    game.spawn_player(slider(99.0));
    game.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    game.run(1.0);
    assert_eq!(game.heard(), [Heard::Started]);
}

#[test]
fn a_continue_counts_in_the_frame_of_a_play_or_of_a_seek() {
    let waits = |starts: &[f32]| {
        with_tracks([starts
            .iter()
            .fold(Track::of(), |track, &t| track.clip(t, 1.0, Wait::default()))
            .build()])
    };
    let go_on = |game: &mut Game| game.command(|commands| commands.continue_sequence());
    let mut game = Game::new();
    let handle = game.add(waits(&[0.0, 1.0, 2.0]));
    game.command(|commands| commands.play_sequence(handle));
    go_on(&mut game);
    game.run(3.0);
    assert_near(game.eye(), Vec3::X * 2.0);

    game.player().seek(0.5);
    go_on(&mut game);
    game.run(3.0);
    assert_near(game.eye(), Vec3::X * 2.0);

    // A frame later the playhead would be in the next wait.
    (0..2).for_each(|_| go_on(&mut game));
    game.run(1.5);
    assert_near(game.eye(), Vec3::X * 3.5);
}

#[test]
fn a_seek_and_a_stop_in_one_frame_keep_the_values_of_the_sought_moment() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.play(with_tracks([crate::walk("hero")]));
    game.player().seek(2.0);
    game.stop();
    assert_eq!(game.x(hero), 15.0);
}

#[derive(Clone, Copy, Debug)]
enum Order {
    Play(usize),
    Queue(usize),
    Skip,
    Continue,
    Seek(u8),
}

fn order() -> impl Strategy<Value = Order> {
    prop_oneof![
        (0..3_usize).prop_map(Order::Play),
        (0..3_usize).prop_map(Order::Queue),
        Just(Order::Skip),
        Just(Order::Continue),
    ]
}

fn library() -> Files {
    let waiting = |name: &str, x, next| {
        let wait = Track::of()
            .clip(0.0, 1.0, Wait::named(name))
            .clip(2.0, 1.0, Wait::named("late"))
            .build();
        SequenceAsset {
            tracks: vec![wait, hold_x(name, x, (3.5, 0.5), Keep)],
            ..marked(name, next)
        }
    };
    Files::new([
        ("0", waiting("a", 1.0, None)),
        ("1", waiting("b", 2.0, Some("2"))),
        ("2", waiting("c", 3.0, None)),
    ])
}

#[derive(Clone, Debug)]
enum Act {
    Ask(usize, u8),
    Tell(usize, u8),
    Despawn(usize),
    ToCutscene(u8),
    Frame(f64),
}

fn act() -> impl Strategy<Value = Act> {
    prop_oneof![
        4 => (0..4_usize, 0..4_u8).prop_map(|(file, how)| Act::Ask(file, how)),
        3 => (any::<usize>(), 0..4_u8).prop_map(|(take, what)| Act::Tell(take, what)),
        1 => any::<usize>().prop_map(Act::Despawn),
        2 => (0..3_u8).prop_map(Act::ToCutscene),
        6 => select(&[0.0, 0.3, 5.0][..]).prop_map(Act::Frame),
    ]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn commands_in_one_frame_do_what_they_do_a_frame_apart(
        seek in prop::option::of(0..8_u8),
        orders in prop::collection::vec(order(), 1..7),
    ) {
        let files = library();
        let [together, apart] = [false, true].map(|is_apart| {
            let mut game = files.game();
            let props = ["a", "b", "c"].map(|name| game.spawn_named(name, Vec3::ZERO));
            let mut takes = vec![game.play_file("1")];
            for order in seek.map(Order::Seek).into_iter().chain(orders.clone()) {
                let play = |game: &Game, index: usize| Play::new(game.load(&file(&index.to_string())));
                match order {
                    Order::Play(index) => takes.push(game.ask(play(&game, index))),
                    Order::Queue(index) => takes.push(game.ask(play(&game, index).queued())),
                    Order::Skip => game.command(|commands| commands.skip_sequence()),
                    Order::Continue => game.command(|commands| commands.continue_sequence()),
                    Order::Seek(halves) => game.player().seek(f32::from(halves) / 2.0),
                }
                if is_apart {
                    game.step_by(0.0);
                }
            }
            game.step_by(0.0);
            game.run(6.0);
            // A play that is replaced in its first frame never gets to its first marker.
            let told = |take| game.told(take).into_iter().filter(|what| !what.ends_with('0')).collect::<Vec<_>>();
            (takes.into_iter().map(told).collect::<Vec<_>>(), props.map(|prop| game.x(prop)), game.eye())
        });
        prop_assert_eq!(together, apart);
    }

    #[test]
    fn whatever_happens_each_play_ends_once_and_leaves_nothing_behind(acts in prop::collection::vec(act(), 1..50)) {
        let files = library();
        let mut game = files.game();
        let props = ["a", "b", "c"].map(|name| game.spawn_named(name, Vec3::ZERO));
        let mut takes: Vec<Entity> = Vec::new();
        for act in acts {
            match act {
                Act::Ask(index, how) => {
                    let handle = game.load(&file(&index.to_string()));
                    let play = Play::new(handle.clone());
                    takes.push(match how {
                        0 => game.ask(play),
                        1 => game.ask(play.queued()),
                        2 => game.ask(play.without_camera()),
                        _ => game.spawn(SequencePlayer::new(handle)),
                    });
                }
                Act::Tell(take, what) if !takes.is_empty() => game.tell(takes[take % takes.len()], |take| {
                    _ = match what {
                        0 => take.skip_take(),
                        1 => take.stop_take(),
                        2 => take.continue_take(),
                        _ => take.seek_take(3.6),
                    }
                }),
                Act::Despawn(take) if !takes.is_empty() => _ = game.world().try_despawn(takes[take % takes.len()]),
                Act::ToCutscene(what) => game.command(|commands| match what {
                    0 => commands.skip_sequence(),
                    1 => commands.stop_sequence(),
                    _ => commands.continue_sequence(),
                }),
                Act::Frame(secs) => game.step_by(secs),
                _ => {}
            }
        }
        takes.iter().for_each(|&take| game.tell(take, |take| _ = take.stop_take()));
        game.wait_for(|game| game.all::<Take>().is_empty() && game.phase() == DirectorPhase::Idle);
        for take in takes {
            let told = game.told(take);
            let is_outcome = |what: &&String| what.starts_with(char::is_uppercase);
            prop_assert!(told.iter().filter(is_outcome).count() == 1 && told.last().filter(is_outcome).is_some(), "{told:?}");
            prop_assert!(!game.exists(take) || game.has::<SequencePlayer>(take));
        }
        prop_assert!(props.iter().all(|&prop| !game.has::<DrivenFields>(prop)));
        prop_assert_eq!(game.all::<Camera>(), [game.camera]);
    }
}

#[test]
fn observers_of_a_skip_find_the_end_states_in_place_and_may_despawn_the_take() {
    let mut game = Game::with(|app| _ = app.add_plugins(listen).init_resource::<SeenByObserver>());
    let (hero, lamp) = (game.spawn_named("hero", Vec3::ZERO), game.spawn_named("lamp", Vec3::X));
    let mut raised = hold_x("lamp", 9.0, (0.0, 3.0), Keep);
    raised.clips[0].fade_out = 0.5;
    game.play(SequenceAsset {
        markers: vec![Marker::at(3.0, "leave")],
        ..with_tracks([crate::walk("hero"), raised])
    });
    let take = game.state().take.unwrap();
    game.world().add_observer(
        move |marker: On<TakeMarker>,
              places: Query<&Transform>,
              mut seen: ResMut<SeenByObserver>,
              mut commands: Commands| {
            seen.0.extend([hero, lamp].map(|thing| places.get(thing).unwrap().translation.x));
            commands.entity(marker.take).despawn();
        },
    );
    game.skip();
    assert_eq!(game.resource::<SeenByObserver>().0, [20.0, 1.0]);
    assert_eq!(game.told(take), ["started", "skipped leave", "Skipped"]);
}

#[test]
fn a_seek_from_the_last_marker_does_not_undo_a_take_that_has_played_out() {
    let mut game = Game::new();
    let hero = game.spawn_named("hero", Vec3::ZERO);
    game.world().add_observer(|_: On<TakeMarker>, mut player: Single<&mut SequencePlayer>| {
        player.seek(0.0)
    });
    game.play(SequenceAsset {
        markers: vec![Marker::at(4.0, "end")],
        ..with_tracks([crate::walk("hero")])
    });
    game.run(4.0 + FRAME);
    assert_eq!(game.x(hero), 20.0);
}

#[test]
fn a_casting_beside_a_play_without_the_camera_casts_it() {
    let mut game = Game::new();
    let [lamp, torch] = ["lamp", "torch"].map(|name| game.spawn_named(name, Vec3::X));
    let play = Play::new(game.add(with_tracks([hold_x("lamp", 9.0, (0.0, 4.0), Restore)])));
    let take = game.ask(play.without_camera());
    game.insert(take, Casting::default().cast("lamp", torch));
    game.run(1.0);
    assert_eq!([game.x(lamp), game.x(torch)], [1.0, 9.0]);
}
