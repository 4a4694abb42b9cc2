//! A film of three scenes, made with nothing but the pointer and the keyboard.

use bevy::prelude::*;
use bevy_director::{loader::load_sequence, prelude::*, tracks::TrackKinds, *};

use crate::support::{designer::Designer, *};
use KeyCode::*;

#[test]
fn a_designer_builds_a_film_reorders_it_and_edits_a_scene() {
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    let scenes = [("yard", -30.0), ("well", 0.0), ("gate", 30.0)];
    for (name, x) in scenes {
        d.spawn_box(name, [x, 0.0, 0.0], [1.0, 2.0, 1.0]);
    }
    d.run(0.5);
    d.gestures = 0;
    for (name, _) in scenes {
        d.enter("File name", name);
        d.press(&format!("Select {name}"));
        d.tap(KeyR);
        d.pick("Close-up");
        d.tap(KeyT);
        let content = d.cell_under("Content", 0);
        d.enter_at(content, &format!("At the {name}"));
        d.ctrl(KeyS);
        d.ctrl(KeyN);
    }

    d.enter("File name", "film");
    d.tap(Digit3);
    for (name, _) in scenes {
        d.press("Add scene");
        d.pick(&format!("sequences/{name}.dir.ron"));
    }
    let [first, last] = ["Card 1", "Card 3"].map(|card| d.control(card));
    d.drag(last, first - last);
    d.ctrl(KeyS);

    // The yard is second now. It gets two more seconds.
    d.press("Card 2");
    assert_eq!(d.take().texts[0].text, "At the yard");
    d.click_in("Shots", 2.0);
    d.enter("Duration", "7");
    d.ctrl(KeyS);
    d.press("Back to film");
    assert_eq!(d.take().name, "film");
    d.ctrl(KeyS);
    d.tap(Backquote);
    assert!(d.gestures < 75, "it took {} gestures", d.gestures);

    assert_eq!(d.files(), ["film", "gate", "well", "yard"].map(|name| format!("{name}.dir.ron")));
    let film = load_sequence(&d.file("film.dir.ron")).unwrap();
    assert_eq!((TrackKinds::built_in().problems(&film), film.duration()), (vec![], 17.0));
    let handle = d.load("sequences/film.dir.ron");
    d.command(|commands| commands.play_sequence(handle));
    d.wait_for(|game| game.phase() == DirectorPhase::Shooting);
    for (t, name, x) in [(1.0, "gate", 30.0), (6.0, "yard", -30.0), (13.0, "well", 0.0)] {
        d.seek(t);
        assert_eq!(d.resource::<ActiveTexts>().blocks[0].block.text, format!("At the {name}"));
        assert!((d.eye().x - x).abs() < 5.0, "{name} is filmed from {}", d.eye());
    }
}

#[test]
fn unsaved_work_on_the_film_and_on_its_scene_outlives_going_in_and_out() {
    let mut d = Designer::editing(SequenceAsset::empty("film"));
    loader::save_sequence(&slider(2.0), &d.file("yard.dir.ron")).unwrap();
    d.tap(Digit3);
    d.press("Add scene");
    d.pick("sequences/yard.dir.ron");
    let film = d.take().clone();
    d.press("Card 1");
    d.tap(KeyT);
    d.run(2.5);
    assert_eq!(d.files(), ["film.dir.ron.autosave", "yard.dir.ron", "yard.dir.ron.autosave"]);

    d.press("Back to film");
    d.click("Save first");
    assert_eq!(load_sequence(&d.file("yard.dir.ron")).unwrap().texts.len(), 1);
    assert!(*d.take() == film && d.shows("Unsaved"));
    d.ctrl(KeyZ);
    assert_eq!(d.take().tracks, []);
}

#[test]
fn the_toolbar_names_no_shot_of_the_film_while_a_scene_has_the_camera() {
    let mut d = Designer::editing(slider(2.0));
    loader::save_sequence(&slider(3.0), &d.file("scene.dir.ron")).unwrap();
    d.tap(Digit3);
    d.press("Add scene");
    d.pick("sequences/scene.dir.ron");
    for (time, is_nested) in [("1", false), ("2", true), ("4", true)] {
        let clock = d.control("Timecode");
        d.enter_at(clock, time);
        assert_eq!(d.shows("A nested scene"), is_nested, "at {time} s");
    }
}
