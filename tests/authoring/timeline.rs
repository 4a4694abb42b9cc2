//! The timeline and the toolbar.

use bevy::{input::ButtonState, post_process::dof::DepthOfField, prelude::*};
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    *,
};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn spans(d: &Designer) -> Vec<(f32, f32)> {
    d.take().shots.iter().map(|shot| (shot.start, shot.duration)).collect()
}

fn positions(sequence: &SequenceAsset) -> Vec<Vec3> {
    let (baked, live) = (bake(sequence).unwrap(), CameraSnapshot::default());
    (0..=80)
        .map(|tenth| baked.pose_at(tenth as f32 / 10.0, &EvalCtx::still(&live)).position)
        .collect()
}

#[test]
fn scrubbing_previews_the_pose_lens_texts_and_cues() {
    let mut sequence = scene();
    sequence.shots[0].lens.focus = Some(default());
    let mut d = Designer::editing(sequence.clone());
    d.scrub_to(1.51);
    assert_eq!(d.session().playhead, 1.5);
    assert_near(d.eye(), Vec3::X * 1.5);
    assert!(d.has::<DepthOfField>(d.filming()) && d.shows("00:01:15"));
    assert_eq!(
        (d.resource::<ActiveTexts>().blocks.len(), d.resource::<ActiveActorCues>().cues.len()),
        (1, 1)
    );
    d.drag_in("Texts", 5.0, 1.0);
    assert_near(d.eye(), Vec3::X * 102.0);
    assert_eq!(*d.take(), sequence);
}

#[test]
fn clips_move_by_their_body_and_trim_by_their_edges() {
    let mut d = Designer::editing(scene());
    for lane in ["Texts", "hero"] {
        d.drag_in(lane, 2.0, 3.51);
        d.drag_in(lane, 6.45, 0.5);
        d.drag_in(lane, 4.53, 0.5);
    }
    let (text, cue) = (&d.take().texts[0], &d.take().actors[0].cues[0]);
    assert_eq!([(text.start, text.duration), (cue.start, cue.duration)], [(5.0, 2.0); 2]);
    (0..6).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(*d.take(), scene());
    d.ctrl(KeyY);
    assert_eq!(d.take().texts[0].start, 4.5);
}

#[test]
fn a_drag_snaps_to_edges_unless_alt_is_held_and_escape_cancels_it() {
    let mut d = Designer::editing(scene());
    d.drag_in("Texts", 2.0, 3.06);
    assert_eq!(d.take().texts[0].start, 4.0);
    d.ctrl(KeyZ);
    d.hold(AltLeft);
    d.drag_in("Texts", 2.0, 3.06);
    assert_eq!(d.take().texts[0].start, 122.0 / 30.0);
    d.let_go(AltLeft);
    d.ctrl(KeyZ);

    let from = d.at("Texts", 2.0);
    d.press_at(from);
    d.point_at(from + Vec2::X * 200.0);
    d.tap(Escape);
    d.release();
    assert_eq!(*d.take(), scene());
    d.chord(&[ControlLeft, ShiftLeft, KeyZ]);
    assert_eq!(d.take().texts[0].start, 122.0 / 30.0, "what was undone can still be redone");
}

#[test]
fn trimming_a_shot_past_its_keys_and_back_loses_nothing() {
    let mut d = Designer::editing(scene());
    d.drag_in("Shots", 3.95, -9.0);
    assert_eq!(spans(&d), [(0.0, 1.0 / 30.0), (4.0, 4.0)]);
    assert!(bake(d.take()).is_ok());
    d.session_mut()
        .apply(edit::Edit::Trim {
            item: EditorSelection::Shot(0),
            edge: edit::Edge::End,
            time: 4.0,
        })
        .unwrap();
    d.step();
    assert_eq!(*d.take(), scene());

    d.drag_in("Shots", 4.03, 1.0);
    assert_eq!(positions(d.take())[50..], positions(&scene())[50..]);
    d.drag_in("Shots", 5.03, -2.0);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_longer_shot_pushes_the_next_and_a_dragged_one_reorders() {
    let mut d = Designer::editing(scene());
    d.drag_in("Shots", 3.95, 1.0);
    assert_eq!(spans(&d), [(0.0, 5.0), (5.0, 4.0)]);
    d.drag_in("Shots", 1.0, 0.5);
    d.assert_says("in the way");
    d.drag_in("Shots", 1.0, 3.0);
    assert_eq!(
        (spans(&d), d.editor().selection),
        (vec![(0.0, 4.0), (4.0, 5.0)], EditorSelection::Shot(1))
    );
    assert_eq!(d.take().shots[0].camera_keys()[0].pos.x, 100.0);
    d.drag_in("Shots", 6.0, 1.5);
    assert_eq!(spans(&d), [(0.0, 4.0), (5.5, 5.0)]);
}

#[test]
fn a_ripple_moves_everything_that_begins_after_the_shot() {
    let timed = |shift: f32| SequenceAsset {
        shots: vec![
            Shot { duration: 4.0 + shift, ..slide(0.0, 4.0, 0.0) },
            slide(4.0 + shift, 4.0, 100.0),
        ],
        texts: vec![TextBlock::at(1.0, 2.0, "stays"), TextBlock::at(5.0 + shift, 1.0, "moves")],
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(4.0 + shift, 1.0, "bow"))],
        markers: vec![Marker::at(7.0 + shift, "boom")],
        tracks: vec![Track::of().clip(6.0 + shift, 1.0, tracks::Fade::default()).build()],
        ..default()
    };
    let mut d = Designer::editing(timed(0.0));
    d.hold(ShiftLeft);
    d.drag_in("Shots", 3.95, 1.5);
    assert_eq!(*d.take(), timed(1.5));
    d.drag_in("Shots", 5.45, -1.5);
    assert_eq!(*d.take(), timed(0.0));
}

#[test]
fn diamonds_retime_their_keys_within_the_shot() {
    let mut d = Designer::editing(scene());
    d.drag_in("Camera keys", 3.93, -1.5);
    d.drag_in("Camera keys", 0.07, 9.0);
    let keys: Vec<_> =
        d.take().shots[0].camera_keys().iter().map(|key| (key.time, key.pos.x)).collect();
    assert_eq!(keys, [(2.5, 4.0), (4.0, 0.0)]);
    d.drag_in("Lens keys", 4.07, 1.5);
    assert_eq!(d.take().shots[1].lens.fov.track().keys[0].time, 1.5);
    assert_eq!(
        d.editor().selection,
        EditorSelection::Key { shot: 1, track: KeyTrack::Lens, key: 0 }
    );
}

#[test]
fn the_buttons_add_at_the_playhead_and_a_cut_changes_no_frame() {
    let mut d = Designer::editing(scene());
    d.scrub_to(1.5);
    ["Text", "Actor", "Shot"].into_iter().for_each(|button| d.click(button));
    assert_eq!((d.take().texts[1].start, d.take().actors[0].cues[1].start), (1.5, 1.5));
    assert_eq!(spans(&d), [(0.0, 1.5), (1.5, 2.5), (4.0, 4.0)]);
    for (after, before) in positions(d.take()).into_iter().zip(positions(&scene())) {
        assert_near(after, before);
    }
    d.click("Shot");
    d.assert_says("already a cut");
    d.scrub_to(9.0);
    d.click("Shot");
    assert_eq!(spans(&d)[3], (9.0, 5.0));
}

#[test]
fn overlapping_clips_stack_so_that_both_can_be_reached() {
    let mut d = Designer::editing(SequenceAsset {
        texts: vec![TextBlock::at(1.0, 2.0, "one"), TextBlock::at(1.0, 2.0, "two")],
        ..scene()
    });
    for (index, label) in ["one", "two"].into_iter().enumerate() {
        let place = d.labels().into_iter().find(|(text, _)| text == label).unwrap().1;
        d.click_at(place.center());
        assert_eq!(d.editor().selection, EditorSelection::Text(index));
    }
}

#[test]
fn key_and_auto_buttons_work_and_tab_switches_to_piloting() {
    let mut d = Designer::editing(scene());
    d.scrub_to(2.0);
    d.tap(KeyE);
    assert_near(d.eye(), Vec3::X * 2.0);
    d.click("Auto");
    d.tap(Tab);
    d.tap(KeyE);
    assert!(d.shows("auto-key off") && d.shows("00:02:00") && d.shows("45°  ·"));
    assert_eq!(*d.take(), scene());
    d.tap(Tab);
    d.click("Key");
    assert_eq!(d.take().shots[0].camera_keys()[1].pos, Vec3::new(2.0, 1.0, 0.0));
}

#[test]
fn the_right_button_pilots_while_it_is_held_on_the_picture() {
    let mut d = Designer::editing(scene());
    let middle = d.picture().center();
    d.point_at(middle);
    d.button(MouseButton::Right, ButtonState::Pressed);
    d.tap(KeyE);
    d.button(MouseButton::Right, ButtonState::Released);
    d.tap(KeyE);
    assert_eq!(d.take().shots[0].camera_keys()[0].pos, Vec3::Y);
}

#[test]
fn delete_removes_the_selection_and_nothing_else() {
    let mut d = Designer::editing(scene());
    d.tap(Delete);
    d.click_in("Texts", 2.0);
    d.tap(Delete);
    assert_eq!(*d.take(), SequenceAsset { texts: vec![], ..scene() });
    for t in [5.0, 1.0] {
        d.click_in("Shots", t);
        d.tap(Delete);
    }
    d.assert_says("needs a shot");
    assert_eq!(spans(&d), [(0.0, 4.0)]);
}

#[test]
fn play_and_space_preview_with_a_live_timecode_and_the_view_follows() {
    let mut d = Designer::editing(slider(30.0));
    d.click("Play");
    d.run(0.875);
    assert!(d.shows("00:01:00"));
    d.session_mut().playhead = 12.0;
    d.step();
    assert!(d.shows("13s"));
    d.tap(Space);
    assert!(!d.session().playing);
}

#[test]
fn zooming_keeps_the_time_under_the_cursor_and_a_click_moves_nothing() {
    let mut d = Designer::editing(slider(60.0));
    let at_six = d.at("Texts", 6.0);
    d.point_at(at_six);
    d.wheel(4.0);
    assert!(d.pixels_per_second() > 160.0);
    let tick = d.find("6s");
    d.click_at(at_six);
    assert_eq!((d.session().playhead, d.find("6s")), (6.0, tick));

    d.hold(ShiftLeft);
    d.wheel(-1.0);
    d.let_go(ShiftLeft);
    assert!((d.find("6s").min.x - (tick.min.x - 48.0)).abs() <= 1.0);

    let scales = ["Fit", "Zoom in", "Zoom out"].map(|button| {
        d.press(button);
        d.pixels_per_second()
    });
    assert!(
        (12.0..13.6).contains(&scales[0]) && scales[1] > scales[0] && scales[2] < scales[1],
        "{scales:?}"
    );
}

#[test]
fn help_and_tooltips_name_the_shortcuts() {
    let mut d = Designer::editing(scene());
    let save = d.find("Save").center();
    d.point_at(save);
    d.step();
    assert!(!d.shows("Ctrl+S"));
    d.run(0.5);
    assert!(d.shows("Ctrl+S"));
    d.tap(KeyH);
    assert!(d.shows("Three times as fast"));
    d.tap(Escape);
    assert!(!d.shows("Three times as fast"));
}
