//! The playhead: clocks, rates, loops, seeks and markers.

use bevy::prelude::*;
use bevy_director::{prelude::*, *};
use proptest::prelude::*;

use crate::support::{Heard::*, *};

/// Two seconds, with markers at both ends and two in between, out of order in the file.
fn marked() -> SequenceAsset {
    let markers =
        [(2.0, "z"), (1.0, "c"), (0.0, "a"), (0.5, "b")].map(|(t, name)| Marker::at(t, name));
    SequenceAsset { markers: markers.into(), ..slider(2.0) }
}

fn playing(rate: f32, loop_mode: LoopMode) -> Game {
    let mut game = Game::new();
    game.play_with(marked(), PlayOptions { rate, loop_mode, ..default() });
    game
}

#[test]
fn the_last_pose_and_every_marker_come_at_any_frame_rate() {
    for dt in [1.0 / 240.0, 1.0 / 30.0, 0.7, 5.0] {
        for (rate, markers, last) in [(1.0, "abcz", 2.0), (-1.0, "zcba", 0.0), (3.0, "abcz", 2.0)] {
            let mut game = playing(rate, LoopMode::Once);
            let mut shown = Vec3::NAN;
            while game.phase() != DirectorPhase::Idle {
                shown = game.eye();
                game.step_by(dt);
            }
            assert_eq!(shown, Vec3::X * last);
            assert_eq!(game.markers(), markers);
        }
    }
}

#[test]
fn markers_fire_once_a_lap_even_in_one_long_frame() {
    let cases = [
        (1.0, LoopMode::Loop, "abczabczabczab", 0.75),
        (-1.0, LoopMode::Loop, "zcbazcbazcbaz", 1.25),
        (1.0, LoopMode::PingPong, "abczcbabcz", 1.25),
    ];
    for (rate, mode, markers, x) in cases {
        for frames in [1, 54] {
            let mut game = playing(rate, mode);
            (0..frames).for_each(|_| game.step_by(6.75 / f64::from(frames)));
            assert_eq!(game.markers(), markers, "{mode:?} at {rate} in {frames}");
            assert_near(game.eye(), Vec3::X * x);
        }
    }
}

#[test]
fn a_loop_stays_in_phase_for_ten_hours() {
    let mut game = Game::new();
    // Or the fixed schedule would have ten hours of ticks to catch up on.
    game.world().insert_resource(Time::<Fixed>::from_seconds(1000.0));
    game.play_with(slider(7.25), PlayOptions { loop_mode: LoopMode::Loop, ..default() });
    (0..3600).for_each(|_| game.step_by(10.000_1));
    assert_near(game.eye(), Vec3::X * (36_000.36_f64 % 7.25) as f32);
}

#[test]
fn a_seek_shows_its_moment_and_fires_no_marker() {
    let mut game = playing(1.0, LoopMode::Once);
    game.heard();
    game.seek(1.0);
    assert_near(game.eye(), Vec3::X);
    game.player().playhead = 0.25;
    game.step();
    assert_eq!(game.markers(), "");
    game.run(0.25);
    assert_eq!(game.markers(), "b");
    game.seek(99.0);
    game.step();
    assert_eq!(game.heard(), [Finished(FinishReason::Completed)]);
}

#[test]
fn a_play_can_start_at_a_time() {
    let mut game = Game::new();
    game.play_with(marked(), PlayOptions { start_at: Some(1.0), ..default() });
    assert_near(game.eye(), Vec3::X);
    assert_eq!(game.markers(), "c");
}

#[test]
fn only_the_virtual_clock_stops_with_the_game() {
    for (clock, x) in [(ClockSource::Virtual, 0.0), (ClockSource::Real, 1.0)] {
        let mut game = Game::new();
        game.play_with(slider(2.0), PlayOptions { clock, ..default() });
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(1.0);
        assert_near(game.eye(), Vec3::X * x);
    }
}

#[test]
fn numbers_from_the_game_are_harmless() {
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40] {
        for loop_mode in [LoopMode::Once, LoopMode::Loop, LoopMode::PingPong] {
            let mut game = Game::new();
            let (letterbox, start_at) = (Some(number), Some(number));
            game.play_with(
                marked(),
                PlayOptions { rate: number, loop_mode, letterbox, start_at, ..default() },
            );
            (game.player().playhead, game.player().rate) = (number, number);
            game.step();
            assert!((0.0..=2.0).contains(&game.player().playhead));
            game.step();
            game.stop();
            assert_eq!(game.heard().iter().filter(|heard| matches!(heard, Finished(_))).count(), 1);
        }
    }
}

#[test]
fn a_sequence_of_no_length_shows_its_pose_and_fires_its_marker_once() {
    for loop_mode in [LoopMode::Once, LoopMode::Loop, LoopMode::PingPong] {
        let mut game = Game::new();
        let sequence = SequenceAsset { markers: vec![Marker::at(0.0, "m")], ..slider(0.0) };
        game.play_with(sequence, PlayOptions { loop_mode, ..default() });
        assert_near(game.eye(), Vec3::ZERO);
        game.run(1.0);
        assert_eq!(game.markers(), "m");
        assert_eq!(game.phase() == DirectorPhase::Idle, loop_mode == LoopMode::Once);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn markers_do_not_depend_on_how_time_is_cut_into_frames(
        eighths in prop::collection::vec(0..40_u8, 1..20),
        rate in prop::sample::select(&[1.0_f32, -1.0, 0.5, -2.0][..]),
        mode in prop::sample::select(&[LoopMode::Once, LoopMode::Loop, LoopMode::PingPong][..]),
    ) {
        let (mut many, mut one) = (playing(rate, mode), playing(rate, mode));
        let frames = eighths.iter().map(|&eighths| f64::from(eighths) / 8.0);
        frames.clone().for_each(|secs| many.step_by(secs));
        one.step_by(frames.sum());
        prop_assert_eq!(many.markers(), one.markers());
    }
}
