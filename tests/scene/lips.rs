//! The mouth of a line that has no recording to follow.

use bevy::prelude::*;
use bevy_director::{CaptionTranslator, dialogue::*};

use crate::support::{voices::*, *};

fn said(text: &str, secs: f32, fps: f32) -> Vec<ActiveLine> {
    watch(&mut Game::new(), Line::new(text), secs, fps)
}

fn most(frames: &[ActiveLine], viseme: Viseme) -> f32 {
    frames.iter().map(|it| it.mouth.weight(viseme)).fold(0.0, f32::max)
}

fn is_moving(frame: &ActiveLine) -> bool {
    frame.mouth != MouthShape::default()
}

#[test]
fn every_p_b_and_m_closes_the_lips_in_some_frame_even_at_24_a_second() {
    for secs in [2.3, 2.6, 2.9, 5.0] {
        let frames = said("A happy baby came to the harbour at noon.", secs, 24.0);
        assert_eq!(closures(&frames).len(), 5, "in {secs} s");
    }
    assert_eq!(most(&said("A photograph of a psychic", 3.0, 24.0), Viseme::Pp), 0.0);
}

#[test]
fn the_lips_round_on_o_and_u_and_begin_to_during_the_sound_before() {
    let [see, sue, saw] = ["See", "Sue", "Saw"].map(|word| said(word, 1.0, 60.0));
    assert!(most(&sue, Viseme::U) > 0.6 && most(&saw, Viseme::O) > 0.6);
    assert_eq!(most(&see, Viseme::U) + most(&see, Viseme::O), 0.0);
    let hiss = most(&sue, Viseme::Ss);
    let at_its_height = sue.iter().find(|it| it.mouth.weight(Viseme::Ss) == hiss).unwrap();
    assert!(at_its_height.mouth.weight(Viseme::U) > 0.05);
}

#[test]
fn words_keep_a_natural_pace_rest_at_a_full_stop_and_end_within_the_clip() {
    let text = "Stand aside. Let her through.";
    let last_move =
        |frames: &[ActiveLine]| frames.iter().rposition(is_moving).unwrap() as f32 / 30.0;
    let roomy = said(text, 8.0, 30.0);
    assert!((1.8..3.0).contains(&last_move(&roomy)));
    assert_eq!(
        roomy.chunk_by(|a, b| is_moving(a) == is_moving(b)).filter(|it| is_moving(&it[0])).count(),
        2
    );
    assert!(said(text, 1.6, 30.0).last().unwrap().mouth.opening() < 0.1);

    let mut game = Game::new();
    game.world().resource_mut::<Recordings>().set_length("own.ogg", 3.3);
    let told = watch(&mut game, Line::new(text).voice("own.ogg"), 8.0, 30.0);
    assert!((3.1..3.3).contains(&last_move(&told)));
}

#[test]
fn a_line_that_waits_is_finished_while_it_does() {
    let mut game = Game::new();
    say(&mut game, Line::new("Is anyone there at home").waiting(), 0.2);
    let frames = (0..90)
        .map(|_| (game.step_by(1.0 / 30.0), game.resource::<ActiveLines>().lines[0].clone()).1);
    let frames: Vec<_> = frames.collect();
    assert!(matches!(closures(&frames)[..], [25..60]) && !is_moving(&frames[89]));
}

#[test]
fn the_lips_follow_a_change_of_language_or_of_translator_in_the_middle_of_a_line() {
    let mut game = Game::new();
    let line = Line::new("Hello there").translated(Translation::new("fr", "Beaucoup trop"));
    say(&mut game, line, 2.0);
    let now =
        |game: &mut Game| (game.step_by(0.0), game.resource::<ActiveLines>().lines[0].mouth).1;
    game.player().seek(0.12);
    assert_eq!(now(&mut game).weight(Viseme::Pp), 0.0);
    game.world().insert_resource(Language::new("fr"));
    assert_eq!(now(&mut game).weight(Viseme::Pp), 1.0);
    game.world().insert_resource(CaptionTranslator::new(|_| Some("Chaud".into())));
    assert!(now(&mut game).weight(Viseme::Ch) > 0.3);
}

#[test]
fn a_script_with_no_rules_gets_a_rhythm_and_a_direction_gets_nothing() {
    let frames = said("日落之后谁也不能打开那扇门", 3.0, 30.0);
    let openings: Vec<_> = frames.iter().map(|it| it.mouth.opening()).collect();
    let beats = openings.windows(3).filter(|it| it[0] < it[1] && it[1] > it[2]).count();
    assert!((8..=13).contains(&beats) && most(&frames, Viseme::Pp) == 0.0, "{openings:?}");
    assert!(!said("[door slams] ...", 2.0, 30.0).iter().any(is_moving));
}
