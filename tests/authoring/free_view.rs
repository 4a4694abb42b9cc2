//! The free view and its handles.

use bevy::prelude::*;
use bevy_director::prelude::*;

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn in_free_view(sequence: SequenceAsset) -> (Designer, Entity) {
    let mut d = Designer::editing(sequence);
    d.tap(KeyV);
    let camera = d.outside_camera();
    (d, camera)
}

fn drag_between(d: &mut Designer, camera: Entity, from: impl Into<Vec3>, to: impl Into<Vec3>) {
    let [from, to] = [from.into(), to.into()].map(|point| d.in_picture(camera, point));
    d.drag(from, to - from);
}

#[test]
fn looking_around_edits_nothing_and_the_shot_plays_on() {
    let (mut d, camera) = in_free_view(scene());
    let (before, corner) = (*d.get::<Transform>(camera), d.picture().min + 20.0);
    d.drag(corner, [60.0, 10.0]);
    d.wheel(2.0);
    [Tab, KeyW, Tab, Space].into_iter().for_each(|key| d.tap(key));
    d.run(1.0);
    assert!(d.get::<Transform>(camera).translation.distance(before.translation) > 1.0);
    assert_eq!((d.take(), d.eye().x), (&scene(), d.session().playhead));
    d.tap(Backquote);
    d.step();
    assert_eq!(d.all::<Camera>(), [d.camera]);
}

#[test]
fn a_key_is_dragged_level_lifted_snapped_and_aimed() {
    let (mut d, camera) = in_free_view(scene());
    drag_between(&mut d, camera, [4.0, 0.0, 0.0], [3.0, 0.0, 1.0]);
    let key = |d: &Designer| d.take().shots[0].camera_keys()[1];
    assert_near(key(&d).pos, [3.0, 0.0, 1.0]);
    d.click("Snap 3D");
    d.pick("0.5 m");
    d.holding(&[ShiftLeft], |d| drag_between(d, camera, [3.0, 0.0, 1.0], [3.0, 0.9, 1.0]));
    assert_near(key(&d).pos, [3.0, 1.0, 1.0]);
    drag_between(&mut d, camera, [3.0, 1.0, -1.5], [1.0, 1.0, 1.0]);
    assert_near(key(&d).rot.unwrap() * Vec3::NEG_Z, Vec3::NEG_X);
    (0..3).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(*d.take(), scene());
}

#[test]
fn rail_points_the_aim_and_the_ring_have_handles() {
    let rail = Rig::Rail {
        points: vec![Vec3::Z * 3.0, Vec3::X * 3.0],
        kind: default(),
        constant_speed: true,
        progress: default(),
    };
    let (mut d, camera) = in_free_view(SequenceAsset::single_shot(
        "rail",
        Shot::new(0.0, 4.0, rail).look(Look::At { target: default(), damping: None }),
    ));
    drag_between(&mut d, camera, Vec3::X * 3.0, Vec3::X * 2.0);
    drag_between(&mut d, camera, Vec3::ZERO, Vec3::NEG_X);
    let Shot {
        rig: Rig::Rail { points, .. },
        look: Look::At { target: TargetRef::Point(aim), .. },
        ..
    } = &d.take().shots[0]
    else {
        panic!()
    };
    assert_near(points[1], Vec3::X * 2.0);
    assert_near(*aim, Vec3::NEG_X);

    let orbit = Rig::Orbit {
        center: default(),
        radius: ScalarTrack::constant(3.0),
        yaw_deg: default(),
        pitch_deg: default(),
    };
    let (mut d, camera) =
        in_free_view(SequenceAsset::single_shot("orbit", Shot::new(0.0, 4.0, orbit)));
    drag_between(&mut d, camera, Vec3::Z * -3.0, Vec3::Z * -2.0);
    assert_near(d.eye(), Vec3::Z * 2.0);
    drag_between(&mut d, camera, Vec3::Z * 2.0, Vec3::X * -2.5);
    assert_near(d.eye(), Vec3::X * -2.5);
}

#[test]
fn a_shot_is_cut_to_this_view_or_to_a_placed_camera() {
    let (mut d, camera) = in_free_view(scene());
    d.spawn_cine((Name::new("balcony"), Transform::from_xyz(7.0, 8.0, 9.0)));
    for (t, choice, eye) in [
        (2.0, "This view", d.get::<Transform>(camera).translation),
        (4.0, "balcony", Vec3::new(7.0, 8.0, 9.0)),
    ] {
        d.scrub_to(t);
        d.click("Cut to");
        d.pick(choice);
        assert_near(d.eye(), eye);
    }
    assert_eq!(d.take().shots.iter().map(Shot::end).collect::<Vec<_>>(), [2.0, 4.0, 8.0]);
}
