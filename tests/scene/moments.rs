//! Times that are equal on paper are equal in play, and no clock drifts.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};
use proptest::prelude::*;

use crate::{sounds::heard, support::*, takes::*, with_tracks};

/// The `f32` that a file's decimal gives.
fn tenths(count: u32) -> f32 {
    format!("{}.{}", count / 10, count % 10).parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn what_ends_where_another_thing_starts_on_paper_does_so_in_play(
        (start, length) in prop_oneof![Just((2, 11)), Just((3, 11)), (0..40_u32, 1..40_u32), (30_000..40_000_u32, 1..40_u32)],
    ) {
        let [from, secs, end] = [start, length, start + length].map(tenths);
        let hiding = Track::of().on("lamp").clip(from, secs, Property::new("Visibility").key(0.0, true).key(secs, false));
        let mut game = Game::listening();
        let lamp = game.spawn((Name::new("lamp"), Visibility::Visible));
        let ending = SequenceAsset { tracks: vec![hiding.clone().build()], markers: vec![Marker::at(from + secs, "m")], ..slider(end) };
        prop_assert_eq!(TrackKinds::built_in().problems(&ending), []);
        game.play_with(ending, PlayOptions { start_at: Some(from), ..default() });
        game.run(5.0);
        prop_assert_eq!((*game.get::<Visibility>(lamp), game.markers()), (Visibility::Hidden, "m".into()));

        game.play_with(SequenceAsset {
            shots: vec![slide(0.0, from + secs, 0.0), slide(from + secs, 9.0, -100.0)],
            texts: vec![TextBlock::at(from, secs, "question"), TextBlock::at(end, 9.0, "answer")],
            markers: vec![Marker::at(end, "after")],
            tracks: vec![Track::of().clip(from, secs, Wait::default()).build(), hiding.build()],
            ..default()
        }, PlayOptions { start_at: Some(from), ..default() });
        game.run(5.0);
        prop_assert_eq!((game.markers(), game.captions(), game.eye().x > 0.0), (String::new(), vec!["question"], true));
        prop_assert_eq!(*game.get::<Visibility>(lamp), Visibility::Inherited);
        game.seek(end);
        prop_assert_eq!((game.captions(), game.eye().x.round()), (vec!["answer"], -100.0));
        prop_assert_eq!(*game.get::<Visibility>(lamp), Visibility::Hidden);
    }
}

#[test]
fn a_wait_that_outlasts_the_last_shot_holds_the_end_and_one_after_it_is_a_warning() {
    let mut game = Game::new();
    let waits = Track::of().clip(3.0, 2.0, Wait::named("last")).clip(6.0, 1.0, Wait::named("late"));
    let log = logs::during(|| _ = game.play(with_tracks([waits.build()])));
    assert!(
        matches!(&log[..], [warning] if warning.contains("\"late\" starts after the end")),
        "{log:?}"
    );
    game.run(6.0);
    assert!(game.player().is_waiting());
    assert_near(game.eye(), Vec3::X * 4.0);
}

#[test]
fn music_keeps_time_through_a_wait_of_hours() {
    for wait in [Wait::default(), Wait::default().repeating()] {
        let mut game = Game::new();
        game.world().insert_resource(Time::<Fixed>::from_seconds(1000.0));
        let music =
            Track::of().clip(0.0, 4.0, Sound::new("a.ogg", SoundRole::Music).looping()).build();
        game.play(with_tracks([Track::of().clip(0.3, 1.1, wait).build(), music]));
        game.step_by(36_000.0);
        (0..600).for_each(|_| game.step_by(1.0 / 60.0));
        assert!((heard(&game)[0][0] - 36_010.0).abs() < 0.01, "{:?}", heard(&game));
    }
}

#[test]
fn twenty_takes_of_half_a_second_last_ten_and_nothing_blinks_between_them() {
    let kneeling = |next: Option<String>| SequenceAsset {
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(0.0, 0.5, "kneel"))],
        texts: vec![TextBlock::at(0.0, 0.5, "On and on")],
        next,
        ..slider(0.5)
    };
    let names: Vec<_> = (0..20).map(|n| n.to_string()).collect();
    let chain = Files::new(
        (0..20).map(|n| (&*names[n], kneeling(names.get(n + 1).map(|next| file(next))))),
    );
    for (fps, how) in [60.0, 144.0, 7.0]
        .into_iter()
        .flat_map(|fps| ["queue", "next", "no camera"].map(|how| (fps, how)))
    {
        let mut game = chain.game();
        game.spawn_named("hero", Vec3::ZERO);
        let [first, single] = ["0", "19"].map(|name| Play::new(game.load(&file(name))));
        match how {
            "queue" => (0..20).for_each(|_| _ = game.ask(single.clone().queued())),
            "next" => _ = game.ask(first),
            _ => _ = game.ask(first.without_camera()),
        }
        game.step();
        for frame in 1..(10.0 * fps) as u32 {
            game.step_by(1.0 / fps);
            let cues = &game.resource::<ActiveActorCues>().cues;
            assert_eq!(
                (cues.len(), game.captions().len()),
                (1, 1),
                "{how} at {fps}, frame {frame}"
            );
            let into_take = (f64::from(frame) / fps + 1e-6) % 0.5;
            assert!(
                (f64::from(cues[0].local_time) - into_take).abs() < 1e-3,
                "{how} at {fps}, frame {frame}"
            );
        }
        (0..2).for_each(|_| game.step_by(1.0 / fps));
        assert_eq!(game.all::<Take>(), [], "{how} at {fps}");
    }
}

#[test]
fn seeking_to_one_moment_in_every_frame_stays_there() {
    let mut game = Game::new();
    game.play(SequenceAsset { markers: vec![Marker::at(1.1, "m")], ..slider(4.0) });
    for _ in 0..4 {
        game.seek(1.0);
        assert_eq!((game.eye().x, game.markers()), (1.0, String::new()));
    }
}

#[test]
fn a_camera_that_has_come_to_rest_keeps_its_heading_in_play_and_after_a_seek() {
    let key = |time, x: f32, z: f32| {
        Key::at(time).pos(Vec3::new(x, 5.0, z)).ease(EaseFunction::QuinticInOut)
    };
    let overhead = Look::At { target: TargetRef::Point(Vec3::new(3.0, 0.0, 0.0)), damping: None };
    for (look, across) in [(Look::Velocity, Vec3::NEG_Z), (overhead, Vec3::Y)] {
        let keys = [key(0.5, 0.0, 2.0), key(1.0, 0.0, 0.0), key(2.0, 3.0, 0.0), key(2.5, 3.0, 0.0)];
        let sequence = SequenceAsset::single_shot("", Shot::keys(0.0, 4.0, keys).look(look));
        let (mut played, mut sought) = (Game::new(), Game::new());
        played.play(sequence.clone());
        played.run(3.0);
        sought.play_with(sequence, PlayOptions { start_at: Some(3.0), ..default() });
        assert_eq!(played.view(), sought.view());
        assert!((sought.view().rotation * across).distance(Vec3::X) < 0.01, "{:?}", sought.view());
    }
}

#[test]
fn a_skip_of_a_ping_pong_take_ends_the_same_on_the_way_there_and_back() {
    for secs in [2.0, 6.0, 10.0] {
        let mut game = Game::new();
        let hero = game.spawn_named("hero", Vec3::ZERO);
        game.play_with(
            with_tracks([crate::walk("hero")]),
            PlayOptions { loop_mode: LoopMode::PingPong, ..default() },
        );
        game.run(secs);
        game.skip();
        assert_eq!(game.x(hero), 20.0, "after {secs} s");
    }
}
