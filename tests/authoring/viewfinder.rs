//! The viewfinder's table of controls.

use approx::assert_abs_diff_eq;
use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_director::{loader::load_sequence, prelude::*, *};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn times(shot: &Shot) -> Vec<f32> {
    shot.camera_keys().iter().map(|key| key.time).collect()
}

#[test]
fn backquote_possesses_at_the_current_view_and_ejects() {
    let mut d = Designer::viewfinder();
    let cursor = |d: &Designer| {
        (d.get::<CursorOptions>(d.window).grab_mode, d.get::<CursorOptions>(d.window).visible)
    };
    assert_eq!(
        (d.phase(), cursor(&d)),
        (DirectorPhase::Viewfinder, (CursorGrabMode::Locked, false))
    );
    assert_near(d.eye(), HOME);
    d.tap(KeyK);
    d.tap(Backquote);
    assert_eq!((d.state().clone(), cursor(&d)), (default(), (CursorGrabMode::None, true)));
    assert_eq!((d.all::<Camera>().len(), d.take().shots.len()), (1, 1));

    d.play(slider(9.0));
    d.tap(Backquote);
    assert_eq!(d.phase(), DirectorPhase::Shooting);
}

#[test]
fn keys_and_mouse_fly_even_in_a_frozen_world() {
    let mut d = Designer::viewfinder();
    d.world().resource_mut::<Time<Virtual>>().pause();
    for (key, way) in [
        (KeyW, Vec3::NEG_Z),
        (KeyS, Vec3::Z),
        (KeyA, Vec3::NEG_X),
        (KeyD, Vec3::X),
        (KeyQ, Vec3::NEG_Y),
        (KeyE, Vec3::Y),
    ] {
        let before = d.eye();
        d.tap(key);
        assert_near(d.eye(), before + way);
    }
    d.chord(&[KeyW, ShiftLeft]);
    assert_near(d.eye(), HOME - Vec3::Z * 3.0);
    d.move_mouse(Vec2::new(100.0, 100.0));
    assert!(d.view().forward().x > 0.1 && d.view().forward().y < -0.1);
    assert!(d.take().shots.is_empty(), "auto-key waits for a shot");
}

#[test]
fn the_wheel_sets_the_speed_and_with_ctrl_the_fov() {
    let mut d = Designer::viewfinder();
    d.wheel(1.0);
    d.tap(KeyE);
    assert_near(d.eye(), HOME + Vec3::Y * 1.2);
    d.hold(ControlLeft);
    for (notches, degrees) in [(1.0, 43.0), (99.0, 10.0), (-99.0, 120.0)] {
        d.wheel(notches);
        assert_abs_diff_eq!(d.fov(d.filming()).to_degrees(), degrees, epsilon = 1e-3);
    }
}

#[test]
fn k_keys_the_view_and_replaces_a_key_that_is_near() {
    let mut d = Designer::viewfinder();
    d.world().resource_mut::<ViewfinderConfig>().auto_key = false;
    d.tap(KeyK);
    assert_eq!((d.take().shots[0].duration, d.take().shots[0].camera_keys()[0].pos), (5.0, HOME));
    d.chord(&[ShiftLeft, BracketRight]);
    assert_eq!(d.session().playhead, 1.0 / 30.0);
    d.tap(KeyE);
    d.tap(KeyK);
    assert_eq!(
        d.take().shots[0].camera_keys(),
        [Key::at(0.0).pos(HOME + Vec3::Y).rot(Quat::IDENTITY).ease(EaseFunction::SmoothStep)]
    );

    d.session_mut().playhead = 7.0;
    d.tap(BracketRight);
    d.tap(BracketRight);
    d.tap(BracketLeft);
    d.tap(KeyK);
    let shot = &d.take().shots[0];
    assert_eq!(
        (times(shot), shot.duration, shot.lens.fov.track().keys.len()),
        (vec![0.0, 7.5], 7.5, 2)
    );
}

#[test]
fn a_flight_auto_keys_as_one_undo_step_and_p_previews_it() {
    let mut d = Designer::viewfinder();
    d.tap(KeyK);
    let keyed_once = d.take().clone();
    d.tap(BracketRight);
    d.tap(BracketRight);
    d.hold(KeyD);
    d.run(0.5);
    d.tap(KeyD);
    assert_eq!(d.take().shots[0].camera_keys()[1].pos, HOME + Vec3::X * 5.0);

    d.session_mut().playhead = 0.0;
    d.step();
    d.tap(KeyP);
    d.run(0.25);
    assert_near(d.eye(), HOME + Vec3::X * 2.5);
    d.run(5.0);
    assert_eq!((d.session().playing, d.session().playhead), (false, 5.0));
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), keyed_once);
}

#[test]
fn delete_removes_the_nearest_key_within_two_metres() {
    let mut d = Designer::viewfinder();
    d.session_mut().sequence = SequenceAsset::single_shot("", slide(0.0, 10.0, 0.0));
    for (t, left) in [(5.0, vec![0.0, 10.0]), (8.5, vec![0.0]), (0.0, vec![0.0])] {
        d.session_mut().playhead = t;
        d.step();
        d.tap(Delete);
        assert_eq!(times(&d.take().shots[0]), left);
    }
    d.ctrl(KeyZ);
    assert_eq!(times(&d.take().shots[0]), [0.0, 10.0]);
}

#[test]
fn ctrl_s_saves_and_does_not_fly_backward() {
    let mut d = Designer::viewfinder();
    d.tap(KeyK);
    d.ctrl(KeyS);
    assert_near(d.eye(), HOME);
    assert_eq!(
        load_sequence(&d.file("untitled.dir.ron")).unwrap().shots[0].camera_keys()[0].pos,
        HOME
    );
}

#[test]
fn with_no_editor_to_ask_an_overwritten_file_is_backed_up() {
    let mut d = Designer::viewfinder();
    loader::save_sequence(&scene(), &d.file("untitled.dir.ron")).unwrap();
    d.tap(KeyK);
    d.ctrl(KeyS);
    assert_eq!(load_sequence(&d.file("untitled.dir.ron.bak")).unwrap(), scene());
    assert_eq!(load_sequence(&d.file("untitled.dir.ron")).unwrap(), *d.take());
}

#[test]
fn a_rail_says_that_it_moves_whole_and_a_zoom_is_keyed_in_millimetres() {
    let rig = Rig::Rail {
        points: vec![Vec3::ZERO, Vec3::X],
        kind: default(),
        constant_speed: true,
        progress: default(),
    };
    let fov = FovSpec::FocalLengthMm {
        track: ScalarTrack::constant(50.0),
        filmback: Filmback::FullFrame,
    };
    let mut d = Designer::editing(SequenceAsset::single_shot(
        "",
        Shot::new(0.0, 4.0, rig).look(Look::Velocity).lens(Lens { fov, ..default() }),
    ));
    d.tap(KeyK);
    d.assert_says("rail");
    d.tap(Tab);
    d.hold(ControlLeft);
    d.wheel(-99.0);
    assert_abs_diff_eq!(
        d.take().shots[0].lens.fov.track().keys[0].value,
        12.0 / 60_f32.to_radians().tan(),
        epsilon = 1e-3
    );
}

#[test]
fn the_game_can_open_it_with_its_own_camera_and_arm_a_shot() {
    let mut d = Designer::with(|app| _ = app.add_plugins(ViewfinderPlugin));
    let own = d.spawn_cine(Transform::from_xyz(1.0, 2.0, 3.0));
    let mut state = d.world().resource_mut::<DirectorState>();
    (state.phase, state.camera) = (DirectorPhase::Viewfinder, Some(own));
    d.step();
    assert_eq!((d.filming(), d.eye()), (own, Vec3::new(1.0, 2.0, 3.0)));

    d.session_mut().sequence = scene();
    d.session_mut().armed_shot = 1;
    d.step();
    assert_near(d.eye(), Vec3::X * 100.0);
}

#[test]
fn gizmos_show_while_piloting_and_never_in_a_preview() {
    let mut d =
        Designer::editing_with(scene(), |app| _ = app.add_plugins(bevy::gizmos::GizmoPlugin));
    let lines = |d: &mut Designer| {
        d.run(0.5);
        d.resource::<Assets<GizmoAsset>>()
            .iter()
            .map(|(_, gizmo)| gizmo.buffer().list_positions.len())
            .sum::<usize>()
    };
    assert_eq!(lines(&mut d), 0);
    d.tap(Tab);
    assert!(lines(&mut d) > 100);
    d.tap(KeyP);
    assert_eq!(lines(&mut d), 0);
}

#[test]
fn a_key_at_a_cut_between_frames_goes_to_the_shot_on_screen() {
    let shots = vec![slide(0.0, 1.01, 0.0), slide(1.01, 2.0, 50.0)];
    let mut d = Designer::editing(SequenceAsset { shots: shots.clone(), ..default() });
    d.session_mut().playhead = 1.01;
    d.tap(Tab);
    d.tap(KeyE);
    assert_eq!(
        (&d.take().shots[0], d.take().shots[1].camera_keys()[0].pos),
        (&shots[0], Vec3::new(50.0, 1.0, 0.0))
    );
}

#[test]
fn a_twitch_of_the_mouse_during_a_scrub_or_a_save_keys_nothing() {
    let mut d = Designer::editing(scene());
    d.tap(Tab);
    d.hold(BracketRight);
    d.move_mouse(Vec2::X);
    d.hold(ControlLeft);
    d.hold(KeyS);
    d.move_mouse(Vec2::X);
    d.assert_says("Saved");
    assert_eq!(*d.take(), scene());
}

#[test]
fn the_readmes_steps_make_and_play_three_shots() {
    let mut d = Designer::editing(scene());
    d.ctrl(KeyS);
    d.click("New");
    [Tab, KeyW, KeyK, BracketRight, BracketRight, KeyD, Tab].into_iter().for_each(|key| d.tap(key));
    for _ in 0..2 {
        d.tap(End);
        d.click("Shot");
        [Tab, KeyE, Tab].into_iter().for_each(|key| d.tap(key));
    }
    d.click_at(Vec2::new(1200.0, 54.0));
    d.type_text("mine");
    d.ctrl(KeyS);
    d.tap(Backquote);
    let saved = d.load("sequences/mine.dir.ron");
    d.command(|commands| commands.play_sequence(saved));
    d.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    for (secs, offset) in [
        (0.0, [0.0, 0.0, -1.0]),
        (4.0, [1.0, 0.0, -1.0]),
        (5.0, [1.0, 1.0, -1.0]),
        (5.0, [1.0, 2.0, -1.0]),
    ] {
        d.run(secs);
        assert_near(d.eye(), HOME + Vec3::from(offset));
    }
}
