//! No work is ever lost.

use std::fs;

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_director::{
    eval::bake,
    loader::{load_sequence, save_sequence},
    prelude::*,
    *,
};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

/// The editor with `scene.dir.ron` opened from its folder.
fn with_saved_scene() -> Designer {
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    save_sequence(&scene(), &d.file("scene.dir.ron")).unwrap();
    open(&mut d, "scene.dir.ron");
    d
}

fn open(d: &mut Designer, name: &str) {
    d.ctrl(KeyO);
    d.click(name);
}

fn rename(d: &mut Designer, typed: &str) {
    d.enter("File name", typed);
}

#[test]
fn open_lists_the_folder_and_names_the_take_after_the_file() {
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    d.click("Open");
    assert!(d.shows("There are none"));
    d.tap(Escape);
    assert!(!d.shows("There are none"));

    save_sequence(&scene(), &d.file("other.dir.ron")).unwrap();
    fs::write(d.file("notes.txt"), "").unwrap();
    d.click("Open");
    assert!(!d.shows("notes"));
    d.click("other.dir.ron");
    assert_eq!(*d.take(), SequenceAsset { name: "other".into(), ..scene() });
    assert!(!d.shows("Unsaved"));
}

#[test]
fn a_save_reaches_the_running_game_at_once() {
    let mut d = with_saved_scene();
    let handle = d.load("sequences/scene.dir.ron");
    d.wait_for(|game| game.resource::<Assets<SequenceAsset>>().contains(&handle));
    d.click("Text");
    assert!(d.shows("Unsaved"));
    d.click("Save");
    assert!(!d.shows("Unsaved"));
    assert_eq!(d.resource::<Assets<SequenceAsset>>().get(&handle), Some(d.take()));
    assert_eq!(d.files(), ["scene.dir.ron"]);
}

#[test]
fn a_name_has_its_ending_once_and_cannot_leave_the_folder() {
    let mut d = Designer::editing(scene());
    for typed in ["../up", "a/b", "C:\\x", "..", " ", "nul", "a#b"] {
        rename(&mut d, typed);
        assert_eq!(d.take().name, "scene", "{typed}");
    }
    d.press("File name");
    d.type_text("dropped");
    d.tap(Escape);
    rename(&mut d, "fête.dir.ron.dir.ron");
    d.ctrl(KeyS);
    d.session_mut().sequence.name = "../../by the game".into();
    d.ctrl(KeyS);
    assert_eq!(d.files(), ["_.._by the game.dir.ron", "fête.dir.ron"]);
}

#[test]
fn new_and_open_ask_about_unsaved_work() {
    for (answer, texts_in_take, texts_on_disk) in
        [("Cancel", 2, 1), ("Discard", 0, 1), ("Save first", 0, 2)]
    {
        let mut d = with_saved_scene();
        d.click("Text");
        d.click("New");
        d.click(answer);
        assert_eq!(d.take().texts.len(), texts_in_take, "{answer}");
        assert_eq!(
            load_sequence(&d.file("scene.dir.ron")).unwrap().texts.len(),
            texts_on_disk,
            "{answer}"
        );
    }
    let mut d = with_saved_scene();
    d.click("Text");
    open(&mut d, "scene.dir.ron");
    assert!(d.shows("Save your changes?") && d.take().texts.len() == 2);
}

#[test]
fn saving_over_another_file_asks_even_while_piloting_and_keeps_a_backup() {
    let mut d = with_saved_scene();
    save_sequence(&slider(1.0), &d.file("taken.dir.ron")).unwrap();
    rename(&mut d, "taken");
    d.tap(Tab);
    d.ctrl(KeyS);
    d.click("Cancel");
    assert_eq!(load_sequence(&d.file("taken.dir.ron")).unwrap(), slider(1.0));
    d.ctrl(KeyS);
    d.click("Replace");
    assert_eq!(load_sequence(&d.file("taken.dir.ron")).unwrap(), *d.take());
    assert_eq!(load_sequence(&d.file("taken.dir.ron.bak")).unwrap(), slider(1.0));
}

#[test]
fn save_as_over_another_file_changes_nothing_until_the_designer_agrees() {
    let mut d = with_saved_scene();
    save_sequence(&slider(1.0), &d.file("taken.dir.ron")).unwrap();
    for (answer, name) in [("Cancel", "scene"), ("Replace", "taken")] {
        d.press("Save as");
        d.type_text("taken");
        d.tap(Enter);
        d.click(answer);
        assert_eq!((d.take().name.clone(), d.shows("Unsaved")), (name.into(), false));
    }
    assert_eq!(load_sequence(&d.file("taken.dir.ron")).unwrap(), *d.take());
    assert_eq!(load_sequence(&d.file("taken.dir.ron.bak")).unwrap(), slider(1.0));
}

#[test]
fn a_damaged_file_counts_as_saved_again_only_if_it_comes_back_the_same() {
    for (word, is_deleted) in [("Hello", false), ("Hello", true), ("Bye", false)] {
        let mut d = with_saved_scene();
        let path = d.file("scene.dir.ron");
        let text = fs::read_to_string(&path).unwrap();
        if is_deleted { fs::remove_file(&path) } else { fs::write(&path, "(oops") }.unwrap();
        d.run(3.0);
        assert!(d.shows("Unsaved"));
        fs::write(&path, text.replace("Hello", word)).unwrap();
        d.run(5.0);
        // A repair may have lost something, so the only whole copy is not given up without a question.
        let has_autosave = d.files().len() > 1;
        let seen = [d.shows("Unsaved"), d.shows("The file changed on disk"), has_autosave];
        assert_eq!((seen, d.take().texts[0].text.as_str()), ([word != "Hello"; 3], "Hello"));
    }
}

#[test]
fn a_failed_save_says_why_and_keeps_the_take() {
    let mut d = Designer::editing(scene());
    fs::write(d.assets.path().join("sequences"), "a file where the folder should be").unwrap();
    d.click("New");
    d.click("Save first");
    d.assert_says("Could not save scene.dir.ron: ");
    assert!(*d.take() == scene() && d.shows("Unsaved"));
}

#[test]
fn unsaved_work_is_offered_back_after_a_crash_or_a_closed_window() {
    let endings: [fn(&mut Designer); 3] = [
        |d| d.run(2.5),
        |d| {
            let window = d.window;
            d.world().write_message(WindowCloseRequested { window });
            d.step();
        },
        |d| d.tap(Backquote),
    ];
    for end in endings {
        let mut d = with_saved_scene();
        d.click("Text");
        end(&mut d);
        assert_eq!(d.files(), ["scene.dir.ron", "scene.dir.ron.autosave"]);

        let (unsaved, mut next) = (d.take().clone(), d.restarted());
        next.click("Restore");
        assert!(*next.take() == unsaved && next.shows("Unsaved"));
        next.ctrl(KeyS);
        assert_eq!(next.files(), ["scene.dir.ron"]);
    }
}

#[test]
fn an_autosave_that_is_put_off_is_not_written_over() {
    let mut d = Designer::editing(SequenceAsset { name: "untitled".into(), ..scene() });
    d.run(2.5);
    let (unsaved, mut next) = (d.take().clone(), d.restarted());
    next.click("Later");
    next.tap(KeyK);
    next.run(2.5);
    assert_eq!(next.files().len(), 2);
    assert_eq!(load_sequence(&next.file("untitled.dir.ron.autosave")).unwrap(), unsaved);
}

#[test]
fn an_unreadable_file_is_refused_and_an_unplayable_one_opens_with_its_problems() {
    let mut d = with_saved_scene();
    fs::write(d.file("typo.dir.ron"), "(name: \"\",\n shoots: [])").unwrap();
    open(&mut d, "typo.dir.ron");
    d.assert_says("typo.dir.ron: line 2, column 2: unknown field `shoots`");
    assert_eq!(*d.take(), scene());

    let mut broken = scene();
    broken.shots[1].duration = 1.0;
    save_sequence(&broken, &d.file("broken.dir.ron")).unwrap();
    open(&mut d, "broken.dir.ron");
    assert!(d.shows("shots[1].rig.keys[1]: a key lies outside its shot"));
    d.drag_in("Shots", 4.95, 0.5);
    assert!(bake(d.take()).is_ok(), "a trim keeps the key, outside the window");
}

#[test]
fn a_file_that_changes_on_disk_is_reloaded_or_asked_about() {
    let mut d = with_saved_scene();
    let change = |d: &mut Designer, secs| {
        save_sequence(&slider(secs), &d.file("scene.dir.ron")).unwrap();
        d.run(1.0);
    };
    change(&mut d, 3.0);
    assert_eq!(d.take().duration(), 3.0);
    for (secs, answer, duration) in [(15.0, "Keep mine", 3.0), (125.0, "Reload", 125.0)] {
        d.click("Text");
        change(&mut d, secs);
        d.click(answer);
        assert_eq!(d.take().duration(), duration);
    }
    d.ctrl(KeyZ);
    assert_eq!(d.take().texts.len(), 2);

    fs::write(d.file("scene.dir.ron"), "half a fi").unwrap();
    d.run(1.0);
    d.assert_says("line 1");
    assert_eq!(d.take().texts.len(), 2);
}

#[test]
fn comments_are_kept_and_never_dropped_without_a_backup_and_a_word() {
    let mut d = with_saved_scene();
    let commented =
        to_ron_string(&scene()).unwrap().replace("TextBlock(", "// mine\n        TextBlock(");
    fs::write(d.file("scene.dir.ron"), &commented).unwrap();
    d.run(1.0);
    d.drag_in("Texts", 2.0, 0.5);
    d.ctrl(KeyS);
    let moved = commented.replace("TextBlock(start: 1.0", "TextBlock(start: 1.5");
    assert_eq!(
        (fs::read_to_string(d.file("scene.dir.ron")).unwrap(), d.files().len()),
        (moved.clone(), 1)
    );

    d.tap(Delete);
    d.ctrl(KeyS);
    d.assert_says("comments");
    assert_eq!(fs::read_to_string(d.file("scene.dir.ron.bak")).unwrap(), moved);
}

#[test]
fn sequence_path_fixes_the_file_and_open_lists_its_folder() {
    let mut d = Designer::with(|app| _ = app.add_plugins(DirectorsCutPlugin));
    let path = d.assets.path().join("cuts/boss.dir.ron");
    save_sequence(&scene(), &path).unwrap();
    save_sequence(&scene(), &path.with_file_name("minion.dir.ron")).unwrap();
    d.world().resource_mut::<DirectorsCutConfig>().sequence_path =
        Some("assets/cuts/boss.dir.ron".into());
    let mut d = d.opened();
    d.session_mut().sequence.name = "whatever".into();
    d.click("Text");
    d.ctrl(KeyS);
    assert_eq!(load_sequence(&path).unwrap().texts.len(), 2);
    d.ctrl(KeyO);
    assert!(d.shows("minion.dir.ron"));
}

#[test]
fn a_refused_name_stops_the_save_that_was_to_use_it() {
    let saves: [fn(&mut Designer); 2] = [|d| d.ctrl(KeyS), |d| d.click("Save")];
    for save in saves {
        let mut d = with_saved_scene();
        d.click("Text");
        d.press("File name");
        d.type_text("scene: v2");
        save(&mut d);
        d.assert_says("cannot hold");
        assert_eq!(load_sequence(&d.file("scene.dir.ron")).unwrap(), scene());
    }
}

#[test]
fn a_take_whose_file_is_damaged_or_gone_counts_as_unsaved() {
    let harms: [fn(std::path::PathBuf) -> std::io::Result<()>; 2] =
        [|path| fs::write(path, ""), fs::remove_file];
    for harm in harms {
        let mut d = with_saved_scene();
        d.run(1.0);
        harm(d.file("scene.dir.ron")).unwrap();
        d.run(3.0);
        assert_eq!(load_sequence(&d.file("scene.dir.ron.autosave")).unwrap(), scene());
    }
}

#[test]
fn a_failed_autosave_is_tried_again() {
    let mut d = Designer::editing(scene());
    let blocker = d.assets.path().join("sequences");
    fs::write(&blocker, "").unwrap();
    d.run(2.5);
    d.assert_says("Could not autosave");
    fs::remove_file(blocker).unwrap();
    d.run(2.5);
    assert_eq!(d.files(), ["scene.dir.ron.autosave"]);
}

#[test]
fn changing_a_value_in_a_clip_writes_none_of_the_defaults_that_its_author_left_out() {
    let file = r#"(name: "scene", shots: [(start: 0, duration: 8, rig: Held())], tracks: [
  (kind: "Sound", clips: [(start: 1, duration: 2, data: (
    file: "a.ogg", // The bell.
    offset: 0.25,
  ))]),
  (kind: "Property", target: Entity("door"), clips: [(start: 1, duration: 2, data: (path: "Transform.scale.y", keys: [
    (time: 0, value: Number(1)),
    (time: 2, value: Number(3)), // Tall.
  ]))]),
])
"#;
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    d.resize(1280, 1000);
    fs::create_dir_all(d.file("")).unwrap();
    fs::write(d.file("scene.dir.ron"), file).unwrap();
    open(&mut d, "scene.dir.ron");
    d.click_in("Sound", 2.0);
    d.enter("Offset", "0.5");
    d.click_in("door", 2.0);
    d.tap(Digit2);
    d.scrub_to(2.0);
    d.click("Add key");
    d.ctrl(KeyS);
    let added = "    (time: 1.0, value: Number(2.0)),\n    (time: 2,";
    let expected = file.replace("0.25", "0.5").replace("    (time: 2,", added);
    assert_eq!(fs::read_to_string(d.file("scene.dir.ron")).unwrap(), expected);
}

#[test]
fn an_autosave_that_is_deleted_is_written_again() {
    let endings: [fn(&mut Designer); 2] = [|d| d.run(3.5), |d| d.tap(Backquote)];
    for end in endings {
        let mut d = with_saved_scene();
        d.click("Text");
        d.run(2.5);
        fs::remove_file(d.file("scene.dir.ron.autosave")).unwrap();
        end(&mut d);
        assert_eq!(load_sequence(&d.file("scene.dir.ron.autosave")).unwrap(), *d.take());
    }
}

#[test]
fn another_version_of_the_file_outlives_every_way_of_saving_over_it() {
    let keep_mine: fn(&mut Designer) = |d| d.click("Keep mine");
    let reload_and_undo: fn(&mut Designer) = |d| {
        d.click("Reload");
        d.ctrl(KeyZ);
    };
    for (decide, restarts) in
        [(keep_mine, false), (keep_mine, true), (reload_and_undo, false), (reload_and_undo, true)]
    {
        let mut d = with_saved_scene();
        d.click("Text");
        save_sequence(&slider(3.0), &d.file("scene.dir.ron")).unwrap();
        d.run(1.0);
        decide(&mut d);
        d.run(2.5);
        if restarts {
            d = d.restarted();
            d.click("Restore");
        }
        d.ctrl(KeyS);
        if d.shows("Replace") {
            d.click("Replace");
        }
        assert_eq!(load_sequence(&d.file("scene.dir.ron")).unwrap().texts.len(), 2);
        assert_eq!(load_sequence(&d.file("scene.dir.ron.bak")).unwrap(), slider(3.0));
    }
}

#[test]
fn a_save_keeps_the_name_in_the_file_and_the_name_of_the_file() {
    let file = if cfg!(windows) { "act #1.dir.ron" } else { "act 1: boss.dir.ron" };
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    let titled = SequenceAsset { name: "Act I: The Gate".into(), ..scene() };
    save_sequence(&titled, &d.file(file)).unwrap();
    open(&mut d, file);
    for texts in [2, 3] {
        d.click("Text");
        d.ctrl(KeyS);
        let saved = load_sequence(&d.file(file)).unwrap();
        assert_eq!((&saved.name, saved.texts.len()), (&titled.name, texts));
        assert_eq!(d.files(), [file]);
    }
    rename(&mut d, "boss");
    d.ctrl(KeyS);
    assert_eq!(load_sequence(&d.file("boss.dir.ron")).unwrap().name, "boss");
}

#[test]
fn a_second_editor_leaves_the_first_ones_autosave_alone() {
    let mut first = with_saved_scene();
    first.click("Text");
    first.run(2.5);
    let mut second = first.second_editor();
    open(&mut second, "scene.dir.ron");
    assert!(!second.shows("Restore"));
    second.press("Marker");
    second.run(2.5);
    let mut autosaves: Vec<_> = first.files()[1..]
        .iter()
        .map(|name| load_sequence(&first.file(name)).unwrap())
        .map(|kept| (kept.texts.len(), kept.markers.len()))
        .collect();
    autosaves.sort();
    assert_eq!(autosaves, [(1, 1), (2, 0)]);
    second.ctrl(KeyS);
    assert_eq!(first.files(), ["scene.dir.ron", "scene.dir.ron.autosave"]);
}

#[test]
fn a_change_on_disk_is_seen_though_its_size_and_time_are_the_same() {
    let mut d = with_saved_scene();
    let path = d.file("scene.dir.ron");
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Hello", "Howdy")).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    d.run(2.0);
    assert_eq!(d.take().texts[0].text, "Howdy");
}

#[test]
fn a_large_save_holds_what_was_there_when_it_began_and_ends_before_the_game_does() {
    let markers = (0..5000_u16).map(|n| Marker::at(100.0 + f32::from(n), "far off")).collect();
    let mut d = Designer::editing(SequenceAsset::empty("untitled"));
    save_sequence(&SequenceAsset { markers, ..scene() }, &d.file("scene.dir.ron")).unwrap();
    open(&mut d, "scene.dir.ron");
    let (path, assets) = (d.file("scene.dir.ron"), d.assets.clone());
    d.tap(KeyT);
    d.ctrl(KeyS);
    d.tap(KeyT);
    d.wait_for(|game| !game.resource::<ViewfinderSession>().is_saving());
    assert!(load_sequence(&path).unwrap().texts.len() == 2 && d.shows("Unsaved"));

    [ControlLeft, KeyS].into_iter().for_each(|key| d.hold(key));
    d.step();
    drop(d);
    assert_eq!(load_sequence(&assets.path().join(&path)).unwrap().texts.len(), 3);
}
