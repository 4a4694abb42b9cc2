//! The curve view.

use bevy::prelude::*;
use bevy_director::{prelude::*, sequence::Bezier, tracks::Property};

use crate::{scene, support::designer::Designer};
use KeyCode::*;

fn camera_keys(d: &mut Designer) -> [Vec2; 2] {
    ["Camera X key 1", "Camera X key 2"].map(|name| d.control(name))
}

#[test]
fn a_key_takes_a_preset_and_its_handles_make_a_bezier() {
    let mut d = Designer::editing(scene());
    d.tap(Digit2);
    let ends = camera_keys(&mut d);
    d.click_at(ends[0]);
    d.click("Ease in");
    assert_eq!(d.take().shots[0].camera_keys()[0].ease, EaseFunction::QuadraticIn);

    d.drag_control("Handle out of the key", Vec2::new(0.0, 0.5) * (ends[1] - ends[0]));
    let Bezier(x1, y1, x2, y2) = d.take().shots[0].camera_keys()[0].bezier.unwrap();
    approx::assert_abs_diff_eq!([x1, y1, x2, y2][..], [0.333, 0.5, 0.667, 0.333], epsilon = 0.01);
}

#[test]
fn keys_are_added_dragged_and_deleted() {
    let mut d = Designer::editing(scene());
    d.tap(Digit2);
    let ends = camera_keys(&mut d);
    d.scrub_to(2.0);
    d.click("Add key");
    d.drag(ends[0].midpoint(ends[1]), Vec2::new(80.0, (ends[1].y - ends[0].y) / -4.0));
    let key = d.take().shots[0].camera_keys()[1];
    assert!(key.time == 3.0 && (key.pos.x - 1.0).abs() < 0.03, "{key:?}");
    d.tap(Delete);
    d.tap(Delete);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_property_has_a_curve_for_each_of_its_numbers() {
    let rise = Property::new("Transform.translation").key(0.0, Vec3::ZERO).key(2.0, Vec3::Y);
    let mut d = Designer::editing(SequenceAsset {
        tracks: vec![Track::of().on("door").clip(1.0, 2.0, rise).build()],
        ..scene()
    });
    d.click_in("door", 2.0);
    d.tap(Digit2);
    let heights = ["X key 2", "Y key 2", "Z key 2"].map(|name| d.control(name).y);
    assert!(heights[1] < heights[0] && heights[0] == heights[2], "x, y and z share one scale");
    d.press("Y key 2");
    assert!(d.shows("Y: key 2"));
    d.enter("Y", "5");
    assert_eq!(
        d.take().tracks[0].clips[0].data(),
        Some(Property::new("Transform.translation").key(0.0, Vec3::ZERO).key(2.0, Vec3::Y * 5.0))
    );
}

#[test]
fn a_new_key_lies_on_the_move_in_every_axis() {
    let keys = [
        Key::at(0.0).rot(Quat::IDENTITY),
        Key::at(4.0).pos(Vec3::splat(8.0)).rot(Quat::from_rotation_y(1.0)),
    ];
    let mut d = Designer::editing(SequenceAsset::single_shot("", Shot::keys(0.0, 4.0, keys)));
    d.tap(Digit2);
    d.scrub_to(1.0);
    d.click("Add key");
    let key = d.take().shots[0].camera_keys()[1];
    assert!(
        key.pos == Vec3::splat(2.0)
            && key.rot.unwrap().abs_diff_eq(Quat::from_rotation_y(0.25), 1e-5),
        "{key:?}"
    );
}
