//! The plan, and the free view under a roof.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{
    support::designer::Designer,
    tavern::{self, GALLERY, ROOF},
};
use KeyCode::*;

fn indoors() -> Designer {
    let view =
        Shot::keys(0.0, 20.0, [Key::at(0.0).pos(Vec3::new(2.0, 1.6, 5.0)).looking_at(Vec3::Y)]);
    tavern::with_cast(SequenceAsset::single_shot("key", view))
}

fn outside_view(d: &mut Designer) -> Transform {
    d.step();
    let camera = d.outside_camera();
    *d.get(camera)
}

#[test]
fn clicks_pass_the_roof_and_the_gallery_until_the_cut_is_raised() {
    let mut d = indoors();
    d.tap(KeyB);
    let view = outside_view(&mut d);
    assert!(
        view.forward().y < -0.999 && (1.9..GALLERY - 0.2).contains(&view.translation.y),
        "{view:?}"
    );
    for (name, height) in [("mark", 0.0), ("mark 2", GALLERY)] {
        d.press("Track");
        d.pick("Mark");
        d.click_on_plan([-1.0, height, -5.5]);
        let at = d.clips::<Mark>(name)[0].1.at;
        assert!(at.distance(Vec3::new(-1.0, height, -5.5)) < 0.05, "{at}");
        d.tap(PageUp);
    }
    assert!(d.shows("mark 2") && d.shows("Rogue"));
    d.tap(Escape);
    d.press("Mark mark 2");
    assert!(matches!(d.editor().selection, EditorSelection::Clip { track: 4, .. }));
}

#[test]
fn a_camera_is_placed_by_two_clicks_and_keeps_its_subject_in_view() {
    let mut d = indoors();
    d.tap(KeyB);
    d.go_to(5.0);
    d.order("Place a camera");
    d.click_on_plan([-2.0, 0.0, 4.0]);
    d.click_on_plan([1.5, 1.7, 1.0]);
    d.tap(KeyB);
    d.go_to(6.0);
    let head = d.head_of("Rogue");
    assert!(d.eye().xz().distance(Vec2::new(-2.0, 4.0)) < 0.05 && (d.eye().y - head.y).abs() < 0.2);
    assert!(d.on_screen(head).length() < 0.1, "{}", d.on_screen(head));
    assert_eq!(d.take().shots.iter().map(|it| it.start).collect::<Vec<_>>(), [0.0, 5.0]);
}

#[test]
fn the_free_view_opens_in_the_room_and_each_view_is_where_it_was_left() {
    let mut d = indoors();
    d.tap(KeyV);
    let first = outside_view(&mut d).translation;
    assert!(first.xz().abs().max_element() < 7.0 && (0.0..ROOF).contains(&first.y), "{first}");

    let corner = d.picture().min + 20.0;
    let left = [KeyB, KeyV].map(|key| {
        d.drag(corner, [60.0, 10.0]);
        let view = outside_view(&mut d);
        d.tap(key);
        view
    });
    assert!(left[0].translation.distance(first) > 0.5 && outside_view(&mut d) == left[0]);
    d.tap(KeyV);
    d.tap(KeyB);
    assert_eq!(outside_view(&mut d), left[1]);
    d.tap(KeyV);
    d.chord(&[ShiftLeft, KeyV]);
    assert!(outside_view(&mut d).translation.distance(first) < 0.01);
}
