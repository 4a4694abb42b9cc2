//! Characters in files of their own: `director info` and `--cast`.

use std::fs;

use bevy_director::loader::load_sequence;
use tempfile::TempDir;

use crate::{director, folder, puppets::mixamo, sets::Level};

fn project() -> TempDir {
    let page = "EXT. YARD\n\nAda walks to Tom.\n\nADA\nIt is dry.\n\nTOM\nAgain?\n";
    let project = folder(&[("scene.fountain", page), ("broken.glb", "glTF")]);
    fs::write(project.path().join("level.glb"), Level::yard().glb()).unwrap();
    fs::write(project.path().join("ada@2.glb"), mixamo().file().bytes()).unwrap();
    project
}

#[test]
fn info_says_what_was_read_from_a_model() {
    let project = project();
    let (code, report, _) = director(&project, "info ada@2.glb");
    let rows: Vec<_> =
        report.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    for row in [
        "faces +Z, by its skeleton",
        "right_hand mixamorig:RightHand",
        "walk Armature|Walk, 0.80 m/s",
    ] {
        assert!(code == 0 && rows.iter().any(|it| it == row), "{row}: {report}");
    }
    let (code, _, errors) = director(&project, "info broken.glb");
    assert!(code == 1 && errors.contains("broken.glb"), "{errors}");
}

#[test]
fn a_cast_is_drafted_and_checked_with_or_without_a_place() {
    for cast in ["--cast Ada=ada@2.glb", "--cast Ada=ada@2.glb@-6,0,5,90"] {
        let project = project();
        let draft = format!("draft scene.fountain --set level.glb {cast} --out scene.dir.ron");
        let (code, _, errors) = director(&project, &draft);
        assert_eq!((code, &*errors), (0, ""));
        let scene = load_sequence(&project.path().join("scene.dir.ron")).unwrap();
        assert!(scene.tracks.iter().any(|it| it.kind == "Move" && it.entity_name() == Some("Ada")));

        let check = "check scene.dir.ron --set level.glb --deny-warnings";
        let (code, said, _) = director(&project, &format!("{check} {cast}"));
        assert_eq!((code, &*said), (0, ""));
        let (code, said, _) = director(&project, check);
        assert!(code == 1 && said.contains("\"Ada\""), "{said}");
    }
}

#[test]
fn a_cast_that_cannot_be_read_names_the_cause() {
    let project = project();
    for (cast, code, cause) in [
        ("Ada", 2, "Knight=knight.glb"),
        ("Ada=ada.glb@1,2", 2, "@x,y,z"),
        ("Ada=broken.glb", 1, "broken.glb"),
    ] {
        let draft =
            format!("draft scene.fountain --set level.glb --cast {cast} --out scene.dir.ron");
        let (exit, _, errors) = director(&project, &draft);
        assert!(exit == code && errors.contains(cause), "{cast}: {exit} {errors}");
        assert!(!project.path().join("scene.dir.ron").exists());
    }
}
