//! Waiting for the game.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*, *};

use crate::{sounds::heard, support::*, with_tracks};

/// A wait from 1 s to 2 s, with a caption, music and a voice.
fn dialogue(wait: Wait) -> SequenceAsset {
    let sounds = Track::of().clip(0.0, 4.0, Sound::new("a.ogg", SoundRole::Music)).clip(
        0.0,
        4.0,
        Sound::new("b.ogg", SoundRole::Voice),
    );
    SequenceAsset {
        texts: vec![TextBlock::at(1.0, 1.0, "Well?")],
        markers: vec![Marker::at(1.0, "in"), Marker::at(2.0, "out")],
        ..with_tracks([Track::of().clip(1.0, 1.0, wait).build(), sounds.build()])
    }
}

fn go_on(game: &mut Game) {
    game.command(|commands| commands.continue_sequence());
    game.step();
}

#[test]
fn the_playhead_stops_and_the_music_plays_on() {
    for frames in [1, 40] {
        let mut game = Game::new();
        game.play(dialogue(Wait::named("answer")));
        let mut cursor = game.resource::<Messages<SequenceWaiting>>().get_cursor();
        let mut told = Vec::new();
        for _ in 0..frames {
            game.step_by(5.0 / f64::from(frames));
            told.extend(cursor.read(game.resource()).map(|waiting| waiting.name.clone()));
        }
        assert_eq!((told, game.markers()), (vec!["answer".to_owned()], "in".into()));
        assert!(game.player().is_waiting() && game.resource::<ActiveTexts>().blocks.len() == 1);
        assert_eq!(heard(&game), [[5.0, 1.0, 1.0], [2.0, 1.0, 0.0]]);
        go_on(&mut game);
        assert_eq!(heard(&game), [[5.125, 1.0, 1.0], [2.125, 1.0, 1.0]]);
        assert_eq!((game.player().is_waiting(), game.markers()), (false, "out".into()));
    }
}

#[test]
fn a_repeating_wait_goes_round_and_then_plays_out_its_stretch() {
    let mut game = Game::new();
    game.play(dialogue(Wait::named("").repeating()));
    game.run(4.25);
    assert_eq!(game.markers(), "inininin");
    assert_eq!(heard(&game), [[4.25, 1.0, 1.0], [1.25, 1.0, 1.0]]);
    go_on(&mut game);
    game.run(1.0);
    assert_near(game.eye(), Vec3::X * 2.375);
}

#[test]
fn a_repeating_wait_is_announced_once_and_waits_between_its_laps_too() {
    for has_jump in [false, true] {
        let (mut game, mut sequence) = (Game::new(), dialogue(Wait::named("talk").repeating()));
        sequence.markers.push(Marker::at(1.75, "later"));
        let jump = Track::of().clip(1.25, 0.25, dialogue::Jump::to("later")).build();
        sequence.tracks.extend(has_jump.then_some(jump));
        game.play(sequence);
        let mut cursor = game.resource::<Messages<SequenceWaiting>>().get_cursor();
        let mut told = 0;
        for _ in 0..if has_jump { 14 } else { 16 } {
            game.step();
            told += cursor.read(game.resource()).count();
        }
        // A whole number of laps, with the jump or without.
        for _ in 0..24 {
            game.step();
            told += cursor.read(game.resource()).count();
            assert!(game.player().is_waiting());
            assert!(game.resource::<ActiveClips<Wait>>().iter().any(|clip| clip.is_holding));
        }
        assert_eq!(told, 1);
        go_on(&mut game);
        game.run(1.5);
        assert!(!game.player().is_waiting() && game.player().playhead > 2.0, "{has_jump}");
    }
}

#[test]
fn going_on_still_counts_after_a_jump_within_the_wait() {
    let (mut game, mut sequence) = (Game::new(), dialogue(Wait::default()));
    sequence.markers.push(Marker::at(1.75, "later"));
    sequence.tracks.push(Track::of().clip(1.25, 0.25, dialogue::Jump::to("later")).build());
    game.play(sequence);
    game.run(1.125);
    go_on(&mut game);
    game.run(1.0);
    assert_eq!((game.player().is_waiting(), game.player().playhead), (false, 2.5));
}

#[test]
fn going_on_counts_only_inside_the_clip() {
    for (at, waits) in [(0.5, true), (1.25, false)] {
        let mut game = Game::new();
        game.play(dialogue(Wait::default()));
        game.run(at);
        go_on(&mut game);
        game.run(2.0);
        assert_eq!(game.player().is_waiting(), waits);
    }
}

#[test]
fn seeks_and_skips_pass_it_by_and_each_lap_waits_again() {
    let mut game = Game::new();
    game.play_with(
        dialogue(Wait::default()),
        PlayOptions { loop_mode: LoopMode::Loop, ..default() },
    );
    game.run(3.0);
    game.seek(2.0);
    game.step();
    assert_eq!(heard(&game)[0], [2.125, 1.0, 1.0]);
    for _ in 0..2 {
        game.step_by(30.0);
        assert!(game.player().is_waiting());
        go_on(&mut game);
    }
    game.run(4.0);
    game.skip();
    game.step();
    assert_eq!(game.phase(), DirectorPhase::Idle);
}

#[test]
fn a_wait_at_either_end_holds_the_take() {
    for (start, duration) in [(0.0, 0.0), (3.0, 1.0), (4.0, 0.0)] {
        let mut game = Game::new();
        game.play(with_tracks([Track::of().clip(start, duration, Wait::default()).build()]));
        game.run(6.0);
        assert!(game.player().is_waiting(), "{start}");
        go_on(&mut game);
        game.run(4.5);
        assert_eq!(game.phase(), DirectorPhase::Idle);
    }
}
