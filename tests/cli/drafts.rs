//! `director draft`, and `director check` on a set.

use std::fs;

use bevy_director::loader::load_sequence;
use tempfile::TempDir;

use crate::{director, folder, sets::Level};

const PAGE: &str =
    "EXT. YARD\n\nMara walks to the well.\n\nMARA\nIt is dry.\n\nTOM\nAgain?\n\nThunder rolls.\n";

fn project(page: &str) -> TempDir {
    let project = folder(&[("scene.fountain", page)]);
    fs::write(project.path().join("level.glb"), Level::yard().glb()).unwrap();
    project
}

#[test]
fn a_screenplay_is_drafted_checked_and_drafted_again() {
    let (project, draft) =
        (project(PAGE), "draft scene.fountain --set level.glb --out scene.dir.ron");
    let (out, check) = (
        project.path().join("scene.dir.ron"),
        "check scene.dir.ron --set level.glb --deny-warnings",
    );
    let (code, _, errors) = director(&project, draft);
    assert!(
        code == 0
            && errors.starts_with("scene.fountain:11: warning:")
            && errors.lines().count() == 1,
        "{errors}"
    );
    assert_eq!(director(&project, check).0, 0);
    let first = fs::read_to_string(&out).unwrap();
    director(&project, &draft.replace("scene.dir", "twin.dir"));
    assert_eq!(fs::read_to_string(project.path().join("twin.dir.ron")).unwrap(), first);
    assert!(director(&project, draft).1.contains("up to date"));

    fs::write(&out, format!("// Approved.\n{}", first.replacen("\"Establishing\"", "\"Mine\"", 1)))
        .unwrap();
    fs::write(project.path().join("scene.fountain"), format!("{PAGE}\nMARA\nAgain.\n")).unwrap();
    assert_eq!(director(&project, &format!("{draft} --seed 4 --style tense")).0, 0);
    let second = fs::read_to_string(&out).unwrap();
    assert!(
        ["// Approved.", "\"Mine\"", "\"Again.\""].iter().all(|kept| second.contains(kept)),
        "{second}"
    );

    assert!(director(&project, draft).1.contains("up to date"), "it keeps the seed and the style");

    let eye = load_sequence(&out).unwrap().shots[0].camera_keys()[0].pos;
    fs::write(
        project.path().join("level.glb"),
        Level::yard().with("shed", eye.with_y(0.0), [2.0, 20.0, 2.0]).glb(),
    )
    .unwrap();
    let (code, output, _) = director(&project, check);
    assert!(
        code == 1 && output.contains("warning: at 0.0 s the camera is inside \"shed\""),
        "{output}"
    );
}

#[test]
fn several_scenes_become_a_film_beside_its_scenes() {
    let project = project(&format!("{PAGE}\nINT. HALL\n\nTOM\nLater.\n"));
    assert_eq!(
        director(
            &project,
            "draft scene.fountain --set level.glb --out assets/sequences/act.dir.ron"
        )
        .0,
        0
    );
    let (code, output, errors) = director(&project, "check assets --set level.glb --deny-warnings");
    assert!(code == 0 && errors.contains("files checked: 3"), "{output}{errors}");
    fs::remove_file(project.path().join("assets/sequences/act.int-hall.dir.ron")).unwrap();
    let (code, output, _) = director(&project, "check assets --deny-warnings");
    assert!(
        code == 1 && output.contains("there is no file \"sequences/act.int-hall.dir.ron\""),
        "{output}"
    );
}

#[test]
fn a_draft_never_loses_the_file_that_was_there() {
    let project = project(PAGE);
    let (own, path) = (
        "(name: \"mine\", shots: [(start: 0, duration: 1, rig: Held())])",
        project.path().join("tour.dir.ron"),
    );
    fs::write(&path, own).unwrap();
    for (line, code, words) in [
        ("draft --prompt gibberish --set level.glb --out tour.dir.ron", 1, "asks for no shot"),
        ("draft --prompt tour --set scene.fountain --out tour.dir.ron", 1, "not glTF"),
        ("draft gone.fountain --set level.glb --out tour.dir.ron", 1, "gone.fountain"),
        ("draft --prompt tour --out tour.dir.ron", 2, "--set"),
        (
            "draft scene.fountain --prompt tour --set level.glb --out tour.dir.ron",
            2,
            "cannot be used with",
        ),
        ("draft scene.fountain --set level.glb --out scene.fountain", 2, "must end in .dir.ron"),
        ("draft --prompt tour --set level.glb --out tour.dir.ron --aspect 0:0", 2, "16:9"),
    ] {
        let (found, _, errors) = director(&project, line);
        assert!(found == code && errors.contains(words), "{line}: {errors}");
        assert_eq!(fs::read_to_string(&path).unwrap(), own);
    }
    assert_eq!(
        director(&project, "draft --prompt tour --set level.glb --out tour.dir.ron --forward -x").0,
        0
    );
    assert_eq!(load_sequence(&path).unwrap().shots.len(), 4);
    assert_eq!(fs::read_to_string(project.path().join("tour.dir.ron.bak")).unwrap(), own);
}

#[cfg(feature = "llm")]
#[test]
fn a_model_on_this_machine_is_not_asked_through_a_proxy() {
    use crate::model_server::*;

    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, _) =
        serve_in_turn(vec![(200, saying(r#"{"shots":[{"shot":"wide","subject":"well"}]}"#))]);
    let project = project("");
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_director"))
        .args("draft --prompt well --set level.glb --out a.dir.ron".split(' '))
        .current_dir(&project)
        .env_clear()
        .envs([("DIRECTOR_MODEL_URL", &*address), ("DIRECTOR_MODEL_TIMEOUT", "60")])
        .env("HTTPS_PROXY", format!("http://{}", proxy.local_addr().unwrap()))
        .output();
    proxy.set_nonblocking(true).unwrap();
    assert!(run.unwrap().status.success() && proxy.accept().is_err());
}
