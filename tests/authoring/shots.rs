//! A shot's rig, look, lens and shake, made in the inspector.

use approx::assert_abs_diff_eq;
use bevy::{post_process::dof::DepthOfField, prelude::*};
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
};

use crate::{
    scene,
    support::{designer::Designer, *},
};

/// The editor with `shot` selected, in a window tall enough for all of its rows.
fn inspecting(shot: Shot) -> Designer {
    let mut d = Designer::editing(SequenceAsset::single_shot("", shot));
    d.spawn_named("hero", Vec3::new(2.0, 0.0, -6.0));
    d.resize(1280, 2400);
    d.click_in("Shots", 2.0);
    d
}

fn views(d: &mut Designer) -> Vec<Transform> {
    let view = |t| {
        d.scrub_to(t);
        d.view()
    };
    [0.0, 1.2, 2.9, 4.0].map(view).into()
}

#[test]
fn changing_the_rig_keeps_the_framing() {
    let mut d =
        inspecting(slide(0.0, 4.0, 0.0).look(Look::At { target: entity("hero"), damping: None }));
    let before = views(&mut d);
    for (kind, rig) in [("Orbit", "Orbit"), ("Rail", "SmoothRail"), ("Keys", "Keys")] {
        d.choose("Rig", kind);
        assert!(d.take().shots[0].rig.name().ends_with(rig), "{:?}", d.take().shots[0].rig);
        for (now, before) in views(&mut d).into_iter().zip(&before) {
            assert!(
                now.translation.distance(before.translation) < 0.03
                    && now.rotation.angle_between(before.rotation) < 0.01,
                "{kind}"
            );
        }
    }
}

#[test]
fn a_look_at_an_entity_is_set_and_given_up_without_a_jump() {
    let mut d =
        inspecting(Shot::keys(0.0, 4.0, [Key::at(0.0).pos(Vec3::X * 2.0)]).look(Look::Velocity));
    d.choose("Look", "At a target");
    d.enter("Look at", "hero");
    let up = d.cell_under("Offset x, y, z", 1);
    d.enter_at(up, "6");
    assert_near(*d.view().forward(), Vec3::new(0.0, 1.0, -1.0).normalize());
    d.choose("Look", "As the rig does");
    assert_near(*d.view().forward(), Vec3::new(0.0, 1.0, -1.0).normalize());
}

#[test]
fn a_focus_pull_is_keyed_at_the_playhead_on_a_preset_lens() {
    let mut d = inspecting(slide(0.0, 4.0, 0.0));
    d.choose("Preset", "85 mm");
    let fov = d.fov(d.filming());
    assert_abs_diff_eq!(fov, Filmback::Super35.fov_y(85.0), epsilon = 1e-5);
    d.choose("Filmback", "Full frame");
    assert_abs_diff_eq!(d.fov(d.filming()), fov, epsilon = 1e-5);

    d.choose("Focus", "At a distance");
    d.enter("Distance", "2");
    d.enter("F-stop", "2.8");
    d.scrub_to(3.0);
    d.press("Key Distance");
    d.enter("Distance", "8");
    d.scrub_to(1.5);
    let dof = d.get::<DepthOfField>(d.filming());
    assert_eq!((dof.focal_distance, dof.aperture_f_stops), (5.0, 2.8));
}

#[test]
fn setting_a_rails_travel_keeps_it_running_to_its_end() {
    let mut d = inspecting(slide(0.0, 4.0, 0.0));
    d.choose("Rig", "Rail");
    d.scrub_to(2.0);
    d.enter("Travel", "0.25");
    assert_near(d.eye(), Vec3::X);
    d.scrub_to(4.0);
    assert_near(d.eye(), Vec3::X * 4.0);
}

#[test]
fn effects_and_shake_are_set() {
    let mut d = inspecting(slide(0.0, 4.0, 0.0));
    let handheld = d.cell("Handheld");
    d.click_at(handheld);
    for (row, typed) in [
        ("Vignette", "0.4"),
        ("Saturation", "0.5"),
        ("Shutter", "90"),
        ("Roll", "10"),
        ("Sway", "2"),
        ("Zoom wobble", "1"),
    ] {
        d.enter(row, typed);
    }
    let (shot, live) = (&d.take().shots[0], CameraSnapshot::default());
    let pose = bake(d.take()).unwrap().pose_at(0.0, &EvalCtx::still(&live));
    assert_eq!(
        (
            pose.lens.vignette,
            pose.lens.grading.unwrap().saturation,
            pose.lens.motion_blur.unwrap().shutter_angle
        ),
        (Some(0.4), 0.5, 0.25)
    );
    let shake = shot.shake.as_ref().unwrap();
    assert_eq!(
        (shot.roll_deg.as_ref().unwrap().sample(0.0), shake.amplitude_deg, shake.fov_amplitude_deg),
        (10.0, 2.0, Some(1.0))
    );
}

#[test]
fn markers_and_text_colours_are_made_in_the_editor() {
    let mut d = Designer::editing(scene());
    d.scrub_to(2.5);
    d.tap(KeyCode::KeyM);
    d.enter("Name", "boom");
    assert_eq!(d.take().markers, [Marker::at(2.5, "boom")]);
    d.click_in("Texts", 2.0);
    let alpha = d.cell_under("Plate (r, g, b, a)", 3);
    d.enter_at(alpha, "0.5");
    assert_eq!(d.take().texts[0].style.background, Some(Color::srgba(0.0, 0.0, 0.0, 0.5)));
}
