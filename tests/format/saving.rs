//! Writing files.

use std::fs;

use bevy::prelude::*;
use bevy_director::{loader::*, prelude::*, *};

use crate::support::*;

#[test]
fn a_file_has_one_key_to_a_line_and_nothing_that_is_unset() {
    let lens = Lens { exposure_ev100: constant(9.0), ..default() };
    let sequence = SequenceAsset::single_shot("a \"b\", (c)", slide(0.0, 2.0, 0.0).lens(lens));
    let expected = r#"SequenceAsset(
    name: "a \"b\", (c)",
    shots: [
        Shot(
            start: 0.0,
            duration: 2.0,
            rig: Keys(keys: [
                Key(time: 0.0, pos: (0.0, 0.0, 0.0), rot: Some((0.0, 0.0, 0.0, 1.0))),
                Key(time: 2.0, pos: (2.0, 0.0, 0.0), rot: Some((0.0, 0.0, 0.0, 1.0))),
            ]),
            lens: Lens(
                fov: VerticalFovDeg(ScalarTrack(keys: [
                    ScalarKey(time: 0.0, value: 45.0),
                ])),
                exposure_ev100: Some(ScalarTrack(keys: [
                    ScalarKey(time: 0.0, value: 9.0),
                ])),
            ),
        ),
    ],
)
"#;
    assert_eq!(to_ron_string(&sequence).unwrap(), expected);
}

#[test]
fn a_saved_file_needs_no_ron_extension() {
    for path in crate::conformance::cases() {
        let sequence = load_sequence(&path).unwrap();
        assert_eq!(
            ron::from_str::<SequenceAsset>(&to_ron_string(&sequence).unwrap()).unwrap(),
            sequence
        );
    }
}

#[test]
fn saving_creates_folders_and_leaves_only_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a/b/take.dir.ron");
    for secs in [1.0, 2.0] {
        save_sequence(&slider(secs), &path).unwrap();
        assert_eq!(load_sequence(&path).unwrap(), slider(secs));
    }
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_failed_save_leaves_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let (locked, occupied) =
        (folder.path().join("locked.dir.ron"), folder.path().join("folder.dir.ron"));
    save_sequence(&slider(1.0), &locked).unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    fs::create_dir(&occupied).unwrap();

    assert!(save_sequence(&slider(2.0), &locked).unwrap_err().to_string().contains("read-only"));
    assert!(matches!(save_sequence(&slider(2.0), &occupied), Err(SequenceError::Io(_))));
    assert_eq!(load_sequence(&locked).unwrap(), slider(1.0));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn saving_replaces_the_file_in_one_step_and_follows_links() {
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.dir.ron"), folder.path().join("link.dir.ron"));
    save_sequence(&slider(1.0), &real).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let reader = fs::File::open(&real).unwrap();
    save_sequence(&slider(2.0), &link).unwrap();

    assert_eq!(std::io::read_to_string(reader).unwrap(), to_ron_string(&slider(1.0)).unwrap());
    assert_eq!(load_sequence(&real).unwrap(), slider(2.0));
    assert!(link.is_symlink());
}

#[test]
fn whatever_loads_is_saved_as_a_file_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.dir.ron");
    let mut loaded = 0;
    for (depth, (open, close)) in
        (1..140).flat_map(|depth| [("Some(", ")"), ("[", "]")].map(|it| (depth, it)))
    {
        let data = format!("{}1{}", open.repeat(depth), close.repeat(depth));
        let file = format!(
            r#"(name: "", shots: [], tracks: [(kind: "Own", clips: [(start: 0, duration: 1, data: {data})])])"#
        );
        if let Ok(sequence) = parse_sequence(file.as_bytes()) {
            loaded += 1;
            loader::save_sequence(&sequence, &path).unwrap();
            assert_eq!(loader::load_sequence(&path).unwrap(), sequence, "{depth} of {open}");
        }
    }
    assert!(loaded > 20);
}
