//! The Import and Export buttons. What is rendered is tested in `tests/rendered`.

use bevy::prelude::*;

use crate::{scene, support::designer::Designer};

#[test]
fn an_import_is_one_step_and_shows_what_it_left_out() {
    let mut d = Designer::editing(scene());
    let file = d.assets.path().join("lines.srt");
    std::fs::write(
        &file,
        "1\n00:00:04,000 --> 00:00:06,000\nBonjour\n\n2\n00:00:09,000 --> 00:00:07,000\nLost\n",
    )
    .unwrap();
    d.click("Import");
    d.pick("lines.srt");
    assert!(
        d.take().texts[1].text == "Bonjour"
            && d.shows("line 6: the cue does not end after it starts")
    );
    assert!(d.shows("Imported 1 text. Please check"));
    d.tap(KeyCode::Escape);
    d.ctrl(KeyCode::KeyZ);
    assert_eq!(*d.take(), scene());

    d.drop_file(file.with_extension("png"));
    d.assert_says("must end in .srt");
}

#[test]
fn an_export_that_cannot_begin_says_why_and_leaves_the_editor_as_it_was() {
    let mut d = Designer::editing(scene());
    d.scrub_to(2.0);
    d.click("Export");
    d.pick("GIF");
    d.pick("Start");
    d.run(0.5);
    assert!(d.shows("the renderer gives no frames"));
    d.tap(KeyCode::Enter);
    d.scrub_to(3.0);
    assert_eq!(d.eye().x, 3.0);
}
