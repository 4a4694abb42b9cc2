//! The layout, menus and dialogs.

use bevy::prelude::*;
use bevy_director::{loader::load_sequence, prelude::*};

use crate::{scene, support::designer::Designer};
use KeyCode::*;

#[test]
fn panels_resize_and_fold_and_remember_it() {
    let mut d = Designer::editing(scene());
    let (picture, inspector) = (d.picture(), d.controls("Inspector")[0]);
    d.drag_control("Resize the inspector", [-60.0, 0.0]);
    d.press("Fold the outliner");
    d.press("Fold the dock");
    let places = |d: &mut Designer| {
        ["Picture", "Inspector", "Outliner", "Lanes"].map(|name| d.controls(name))
    };
    let arranged = places(&mut d);
    assert_eq!(arranged[1][0].width(), inspector.width() + 60.0);
    assert!(arranged[2..].concat().is_empty() && d.picture().width() > picture.width());

    d.tap(F11);
    assert_eq!(d.picture().size(), d.get::<Window>(d.window).size());
    d.tap(Escape);
    assert_eq!(places(&mut d), arranged);
    assert_eq!(places(&mut d.restarted()), arranged);
}

#[test]
fn the_picture_fills_its_row_and_the_dock_grows_with_the_window() {
    let mut d = Designer::editing(scene());
    let mut lanes = Vec::new();
    for (width, height) in [(1280, 720), (1920, 1080), (3840, 2160)] {
        d.resize(width, height);
        d.step();
        let gutters = d.controls("Inspector")[0].min.x
            - d.controls("Outliner")[0].max.x
            - d.picture().width();
        assert!(gutters < 6.0, "{gutters} pixels are empty at {height}");
        lanes.push(d.controls("Lanes")[0].height());
    }
    assert!(lanes[1] > lanes[0] + 100.0 && lanes[2] == lanes[1] * 2.0, "{lanes:?}");
}

#[test]
fn a_right_click_offers_what_suits_and_the_palette_everything() {
    let mut d = Designer::editing(scene());
    let text = d.control("Hello");
    d.right_click_at(text);
    d.pick("Duplicate");
    assert_eq!(d.take().texts.len(), 2);

    d.ctrl(KeyP);
    d.type_text("insert t");
    d.tap(Enter);
    d.step();
    d.type_text("soon");
    d.tap(Enter);
    assert_eq!(d.take().texts[0].start, 1.0);
    d.step();
    d.ctrl(KeyA);
    d.type_text("2");
    d.tap(Enter);
    assert_eq!(d.take().texts[0].start, 3.0);
}

#[test]
fn a_timecode_is_typed() {
    let mut d = Designer::editing(scene());
    for (typed, t) in [("00:02:15", 2.5), ("4,5", 4.5), ("90f", 3.0), ("never", 3.0)] {
        let clock = d.control("Timecode");
        d.enter_at(clock, typed);
        assert_eq!(d.session().playhead, t, "{typed}");
    }
    d.assert_says("is not a time");
}

#[test]
fn a_colour_is_picked_as_one_step_or_cancelled() {
    let mut d = Designer::editing(scene());
    d.resize(1280, 1000);
    d.press("Hello");
    for (button, color) in [("Cancel", Color::WHITE), ("Done", Color::srgb(0.0, 0.0, 0.0))] {
        d.press("Pick Colour (r, g, b, a)");
        let hex = d.control("Hex");
        d.enter_at(hex, "#ff0000");
        assert_eq!(d.take().texts[0].style.color, Color::srgb(1.0, 0.0, 0.0));
        d.drag_control("Brightness", [-300.0, 0.0]);
        d.press(button);
        assert_eq!(d.take().texts[0].style.color, color);
    }
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), scene());
}

#[test]
fn save_as_leaves_the_first_file_and_every_dialog_can_be_cancelled() {
    let mut d = Designer::editing(scene());
    d.ctrl(KeyS);
    d.tap(KeyT);
    for opener in ["Save as", "Export"] {
        d.press(opener);
        d.press("Cancel");
        assert!(d.controls("Cancel").is_empty());
    }
    d.chord(&[ControlLeft, ShiftLeft, KeyS]);
    d.type_text("second try");
    d.tap(Enter);
    let texts = |name| load_sequence(&d.file(name)).unwrap().texts.len();
    assert_eq!((texts("scene.dir.ron"), texts("second try.dir.ron")), (1, 2));
    assert_eq!(d.files().len(), 2);
}

#[test]
fn an_export_range_must_end_after_it_starts() {
    let mut d = Designer::editing(SequenceAsset { frame_rate: Some(10.0), ..scene() });
    d.press("Export");
    let [from, to] = ["From", "To"].map(|name| d.control(name));
    d.enter_at(from, "2");
    d.enter_at(to, "1");
    d.assert_says("must end after");
}
