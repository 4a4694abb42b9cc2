//! The inspector and its fields.

use bevy::prelude::*;
use bevy_director::{loader::load_sequence, prelude::*};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

#[test]
fn a_key_has_time_position_rotation_and_fov() {
    let mut d = Designer::editing(scene());
    d.click_in("Camera keys", 0.07);
    let (y, yaw) = (d.cell_under("Position x, y, z", 1), d.cell_under("Yaw, pitch, roll", 0));
    d.enter_at(y, "2,5 m");
    d.enter_at(yaw, "90");
    d.enter("Field of view", "30°");
    assert_near(d.eye(), Vec3::Y * 2.5);
    assert_near(*d.view().forward(), Vec3::NEG_X);
    assert_eq!(d.fov(d.filming()), 30_f32.to_radians());
    d.enter("Time", "15f");
    assert_eq!(d.take().shots[0].camera_keys()[0].time, 0.5);
    assert!(d.shows("2.5 m") && d.shows("0.5 s"));
}

#[test]
fn a_lens_key_shows_its_own_unit() {
    let mut sequence = scene();
    sequence.shots[0].lens.fov =
        FovSpec::FocalLengthMm { track: ScalarTrack::constant(50.0), filmback: default() };
    let mut d = Designer::editing(sequence);
    d.click_in("Lens keys", 0.07);
    d.enter("Focal length", "85");
    assert_eq!(d.take().shots[0].lens.fov.track().keys[0].value, 85.0);
}

#[test]
fn a_text_block_is_edited_in_place() {
    let mut d = Designer::editing(scene());
    d.click_in("Texts", 2.0);
    let content = d.cell_under("Content", 0);
    d.enter_at(content, "Café — déjà vu…");
    for (row, typed) in [
        ("Start", "0.51"),
        ("Duration", "3"),
        ("Fade in", "0.2"),
        ("Fade out", "0.4"),
        ("Size", "40"),
    ] {
        d.enter(row, typed);
    }
    d.choose("Anchor", "Top");
    let style = TextBlockStyle { font_size: 40.0, ..default() };
    assert_eq!(
        d.take().texts,
        [TextBlock::at(0.5, 3.0, "Café — déjà vu…")
            .fades(0.2, 0.4)
            .style(style)
            .anchor(TextAnchor::TopCenter)]
    );
}

#[test]
fn a_cue_is_edited_in_place_and_recast_alone() {
    let mut sequence = scene();
    sequence.actors[0].cues.push(ActorCue::at(6.0, 1.0, "bow"));
    let mut d = Designer::editing(sequence);
    d.click_in("hero", 2.0);
    for (row, typed) in [
        ("Animation", "run"),
        ("Target", "guard"),
        ("Speed", "2"),
        ("Start", "2"),
        ("Duration", "1"),
        ("Fade in", "0.5"),
    ] {
        d.enter(row, typed);
    }
    let guard =
        ActorTrack::entity("guard").cue(ActorCue::at(2.0, 1.0, "run").speed(2.0).fades(0.5, 0.0));
    assert_eq!(
        d.take().actors,
        [ActorTrack::entity("hero").cue(ActorCue::at(6.0, 1.0, "bow")), guard]
    );
}

#[test]
fn a_dragged_number_and_thirty_nudges_are_one_step_each() {
    let mut d = Designer::editing(scene());
    d.click_in("Camera keys", 0.07);
    let x = d.cell_under("Position x, y, z", 0);
    d.drag(x, [40.0, 0.0]);
    d.click_at(x);
    (0..30).for_each(|_| d.tap(ArrowUp));
    d.tap(Enter);
    for expected in [4.0, 1.0, 0.0] {
        assert_eq!(d.take().shots[0].camera_keys()[0].pos.x, expected);
        d.ctrl(KeyZ);
    }
    d.click_in("Texts", 2.0);
    d.hold(AltLeft);
    (0..30).for_each(|_| d.tap(ArrowRight));
    d.let_go(AltLeft);
    assert_eq!(d.take().texts[0].start, 2.0);
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_field_owns_the_keyboard_and_loses_nothing() {
    let endings: [(fn(&mut Designer), &str); 4] = [
        (|d| d.click_in("Texts", 9.0), "`k c"),
        (|d| d.ctrl(KeyS), "`k c"),
        (|d| d.tap(Escape), "Hello"),
        (
            |d| {
                d.world().resource_mut::<DirectorState>().phase = DirectorPhase::Idle;
                d.step();
            },
            "`k c",
        ),
    ];
    for (index, (end, text)) in endings.into_iter().enumerate() {
        let mut d = Designer::editing(scene());
        d.click_in("Texts", 2.0);
        let content = d.cell_under("Content", 0);
        d.click_at(content);
        d.type_text("`k c");
        assert!(d.editor().typing() && !d.session().playing);
        assert_eq!((d.phase(), &d.take().shots), (DirectorPhase::Viewfinder, &scene().shots));
        end(&mut d);
        assert_eq!((d.editor().typing(), d.take().texts[0].text.as_str()), (false, text));
        if index == 1 {
            assert_eq!(load_sequence(&d.file("scene.dir.ron")).unwrap(), *d.take());
        }
    }
}

#[test]
fn typing_and_clicking_away_within_one_slow_frame_keep_their_order() {
    let mut d = Designer::editing(scene());
    d.click_in("Texts", 2.0);
    let (content, elsewhere) = (d.cell_under("Content", 0), d.cell("Size"));
    d.click_at(content);
    d.type_without_waiting("Quick");
    d.click_at(elsewhere);
    assert_eq!(d.take().texts[0].text, "Quick");
}

#[test]
fn the_caret_moves_selects_cuts_and_pastes() {
    let mut d = Designer::editing(scene());
    d.click_in("Texts", 2.0);
    let content = d.cell_under("Content", 0);
    d.click_at(content);
    d.type_text("déjà vu");
    d.chord(&[ControlLeft, ShiftLeft, ArrowLeft]);
    d.ctrl(KeyX);
    d.tap(Backspace);
    d.tap(Backspace);
    d.tap(Home);
    d.ctrl(KeyV);
    d.chord(&[ShiftLeft, Enter]);
    d.tap(Enter);
    assert_eq!(d.take().texts[0].text, "vu\ndéj");
}

#[test]
fn what_is_not_a_number_is_refused_with_a_reason() {
    let mut d = Designer::editing(scene());
    d.click_in("Shots", 1.0);
    for typed in ["soon", "NaN", "1e99"] {
        d.enter("Duration", typed);
        d.assert_says("not a number");
    }
    assert_eq!(*d.take(), scene());
}
