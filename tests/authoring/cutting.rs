//! Roll, stretch, blends, groups, the clipboard, and the transport.

use bevy::prelude::*;
use bevy_director::{
    eval::{EvalCtx, bake},
    prelude::*,
};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn spans(d: &Designer) -> Vec<(f32, f32)> {
    d.take().shots.iter().map(|shot| (shot.start, shot.duration)).collect()
}

fn x_at(d: &Designer, t: f32) -> f32 {
    bake(d.take()).unwrap().pose_at(t, &EvalCtx::still(&default())).position.x
}

#[test]
fn a_roll_moves_the_cut_and_nothing_else() {
    for (secs, rolled) in [(1.0, [(0.0, 5.0), (5.0, 3.0)]), (-1.0, [(0.0, 3.0), (3.0, 5.0)])] {
        let mut d = Designer::editing(scene());
        d.holding(&[ControlLeft], |d| d.drag_in("Shots", 3.95, secs));
        assert_eq!(spans(&d), rolled);
        assert_eq!((x_at(&d, 2.0), x_at(&d, 6.0)), (2.0, 102.0));
    }
}

#[test]
fn a_stretch_slows_the_whole_move() {
    let mut d = Designer::editing(scene());
    d.holding(&[ControlLeft, ShiftLeft], |d| d.drag_in("Shots", 3.95, 4.0));
    assert_eq!(spans(&d), [(0.0, 8.0), (8.0, 4.0)]);
    assert_eq!((x_at(&d, 2.0), x_at(&d, 6.0), x_at(&d, 9.0)), (1.0, 3.0, 101.0));
}

#[test]
fn blends_and_fades_are_dragged_by_their_corners() {
    let mut d = Designer::editing(scene());
    for (dot, pixels) in
        [("Blend into Shot 2", 80.0), ("Blend home handle", 120.0), ("Fade out of Hello", -40.0)]
    {
        d.drag_control(dot, [pixels, 0.0]);
    }
    let take = d.take();
    assert_eq!(
        (
            take.shots[1].blend_in.unwrap().secs,
            take.blend_out.unwrap().secs,
            take.texts[0].fade_out
        ),
        (1.0, 1.5, 0.5)
    );
}

#[test]
fn a_box_selects_and_the_group_moves_as_one_step() {
    let mut d = Designer::editing(scene());
    let (from, to) = (d.at("hero", 3.5), d.at("Texts", 2.5));
    d.holding(&[ShiftLeft], |d| d.drag(from, to - from));
    assert!(d.shows("2 items"));
    d.drag_in("Texts", 2.0, -5.0);
    d.chord(&[AltLeft, ShiftLeft, ArrowRight]);
    let starts = |d: &Designer| [d.take().texts[0].start, d.take().actors[0].cues[0].start];
    approx::assert_abs_diff_eq!(starts(&d)[..], [1.0 / 3.0; 2], epsilon = 1e-5);
    d.ctrl(KeyZ);
    assert_eq!(starts(&d), [0.0; 2]);
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_group_stops_at_a_shot_that_is_not_in_it() {
    let mut d = Designer::editing(SequenceAsset {
        shots: vec![slide(0.0, 4.0, 0.0), slide(5.0, 4.0, 0.0)],
        ..scene()
    });
    d.click_in("Texts", 2.0);
    d.holding(&[ControlLeft], |d| d.click_in("Shots", 2.0));
    d.drag_in("Shots", 2.0, 3.0);
    assert_eq!((spans(&d), d.take().texts[0].start), (vec![(1.0, 4.0), (5.0, 4.0)], 2.0));
}

#[test]
fn copies_land_at_the_playhead_and_shots_at_the_next_cut() {
    let mut d = Designer::editing(scene());
    d.click_in("hero", 2.0);
    d.holding(&[ShiftLeft], |d| d.click_in("Shots", 2.0));
    d.ctrl(KeyC);
    d.scrub_to(3.0);
    d.ctrl(KeyV);
    assert_eq!(spans(&d), [(0.0, 4.0), (4.0, 4.0), (8.0, 4.0)]);
    assert_eq!((x_at(&d, 5.0), x_at(&d, 9.0), d.take().actors[0].cues[1].start), (1.0, 101.0, 5.0));
    d.tap(Delete);
    assert_eq!((spans(&d).len(), &d.take().actors), (2, &scene().actors));

    d.click_in("Camera keys", 0.07);
    d.ctrl(KeyC);
    d.scrub_to(10.0);
    d.ctrl(KeyV);
    assert_eq!(x_at(&d, 10.0), 0.0);
}

#[test]
fn deleting_everything_leaves_a_shot_and_can_be_undone() {
    let mut d = Designer::editing(scene());
    d.ctrl(KeyA);
    d.ctrl(KeyX);
    assert_eq!(*d.take(), SequenceAsset::single_shot("scene", slide(0.0, 4.0, 0.0)));
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), scene());
}

#[test]
fn the_arrows_step_from_key_to_key() {
    let mut d = Designer::editing(SequenceAsset { markers: vec![Marker::at(5.5, "m")], ..scene() });
    for (key, t) in
        [(ArrowDown, 4.0), (ArrowDown, 5.5), (ArrowDown, 8.0), (ArrowDown, 8.0), (ArrowUp, 5.5)]
    {
        d.tap(key);
        assert_eq!(d.session().playhead, t);
    }
}

#[test]
fn a_preview_goes_round_its_loop_at_its_speed() {
    let mut d = Designer::editing(scene());
    for (t, key) in [(1.0, KeyI), (3.0, KeyO)] {
        d.scrub_to(t);
        d.tap(key);
    }
    for (from, to, secs) in [("1×", "0.25×", 0.25), ("0.25×", "8×", 8.0)] {
        d.click(from);
        d.pick(to);
        d.tap(Space);
        for _ in 0..5 {
            let before = d.session().playhead;
            d.step();
            assert_eq!(d.session().playhead, 1.0 + (before - 1.0 + secs * FRAME) % 2.0);
        }
        d.tap(Space);
    }
}

#[test]
fn keys_keep_together_and_inside_their_shot() {
    let mut d = Designer::editing(scene());
    d.click_in("Camera keys", 0.07);
    d.holding(&[ShiftLeft], |d| d.click_in("Camera keys", 3.93));
    d.drag_in("Camera keys", 0.07, 2.0);
    d.ctrl(KeyC);
    d.scrub_to(1.0);
    d.ctrl(KeyV);
    d.assert_says("past the end");
    assert_eq!(*d.take(), scene());
    d.scrub_to(0.0);
    d.ctrl(KeyV);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_duplicated_shot_pushes_later_captions_along_and_a_blend_cannot_be_split() {
    let shots =
        vec![slide(0.0, 4.0, 0.0), slide(4.0, 4.0, 9.0).blend_in(2.0, EaseFunction::Linear)];
    let mut d = Designer::editing(SequenceAsset {
        shots,
        texts: vec![TextBlock::at(5.0, 1.0, "Two")],
        ..scene()
    });
    d.scrub_to(5.0);
    d.tap(KeyC);
    d.assert_says("inside a blend");
    d.click_in("Shots", 2.0);
    d.ctrl(KeyD);
    assert_eq!((spans(&d)[2], d.take().texts[0].start), ((8.0, 4.0), 9.0));
}

#[test]
fn keying_keeps_its_turn_within_one_slow_frame() {
    let mut d = Designer::editing(scene());
    d.chord(&[KeyK, KeyT]);
    assert_eq!(d.editor().selection, EditorSelection::Text(1));
}
