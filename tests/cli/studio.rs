//! `director render` and `director edit`, as far as they need no screen.

use std::{fs, process::Command};

use tempfile::TempDir;

use crate::{director, folder, puppets::kaykit, sets::Level, speech};

const PAGE: &str = "Title: The Well\n\nEXT. YARD - DAY\n\nThe Knight walks to the well.\n\nKNIGHT\nIt is dry.\n\nOLD COOK\nIt always was.\n";

fn project() -> TempDir {
    let files = folder(&[("well.fountain", PAGE)]);
    let yard = Level::ground().with("well", [-3.0, 0.0, -2.0], [1.6, 1.0, 1.6]);
    fs::write(files.path().join("deep/yard.glb"), yard.glb()).unwrap();
    fs::write(files.path().join("deep/knight.glb"), kaykit().file().bytes()).unwrap();
    files
}

fn names_in(files: &TempDir) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(files)
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

const RENDER: &str = "render well.fountain --set deep/yard.glb --cast Knight=deep/knight.glb";

#[test]
fn a_screenplay_becomes_a_page_with_a_mannequin_for_whom_nobody_plays() {
    let files = project();
    let (code, said, warnings) = director(&files, &format!("{RENDER} --out well.html"));
    assert!(code == 0 && said.contains("well.html"), "{warnings}");
    assert!(
        warnings.to_lowercase().contains("old cook is played by a mannequin")
            && warnings.contains("frames made"),
        "{warnings}"
    );
    let page = fs::read_to_string(files.path().join("well.html")).unwrap();
    assert!(page.contains("<canvas") && page.len() > 200_000, "it holds its player and its scene");
    assert_eq!(names_in(&files), ["deep", "well.fountain", "well.html"]);
}

#[test]
fn voices_make_a_film_longer_and_leave_no_file_behind() {
    let (files, tools) = (project(), TempDir::new().unwrap());
    std::os::unix::fs::symlink(speech::program(tools.path()), tools.path().join("espeak-ng"))
        .unwrap();
    let frames = |more: &str| -> u32 {
        let path = format!("{}:/usr/bin:/bin", tools.path().display());
        let mut render = Command::new(env!("CARGO_BIN_EXE_director"));
        render.args(format!("{RENDER} --fps 10 --out well.glb {more}").split_whitespace());
        let run = render.env("PATH", path).current_dir(&files).output().unwrap();
        let said = String::from_utf8(run.stdout).unwrap();
        let count = said.lines().last().and_then(|it| it.split(' ').nth(1)?.parse().ok());
        count.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&run.stderr)))
    };
    assert!(frames("--voices") > frames("") + 20);
    assert_eq!(speech::said(tools.path()).len(), 2);
    let scene =
        String::from_utf8_lossy(&fs::read(files.path().join("well.glb")).unwrap()).into_owned();
    for name in ["Knight", "Old Cook", "well"] {
        assert!(
            scene.contains(&format!("{name:?}")),
            "{name} is not among {:?}",
            Vec::from_iter(scene.split(r#""name":"#).skip(1).map(|it| it.split(',').next()))
        );
    }
    assert!(names_in(&files).iter().all(|it| it == "deep" || it.starts_with("well.")));
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause_and_changes_no_file() {
    let files = project();
    let yard = fs::read(files.path().join("deep/yard.glb")).unwrap();
    fs::write(files.path().join("cut.glb"), &yard[..99]).unwrap();
    let lost = r#"(name: "", shots: [(start: 0, duration: 1, rig: Held())],
        tracks: [(kind: "StandIn", target: Entity("Knight"), clips: [(start: 0, duration: 0, data: (model: "lost.glb"))])])"#;
    fs::write(files.path().join("lost.dir.ron"), lost).unwrap();
    let before = names_in(&files);
    for (line, code, words) in [
        (format!("{RENDER} --out deep/yard.glb"), 2, "choose another name"),
        (format!("{RENDER} --out a.html --size big"), 2, "1280x720"),
        (format!("{RENDER} --out a.html --cast Knight=deep/knight.glb"), 2, "cast twice"),
        ("render well.fountain --set cut.glb --out a.html".into(), 1, "cut.glb"),
        ("render well.fountain --set well.fountain --out a.html".into(), 1, "glTF 2.0"),
        ("render lost.dir.ron --out a.html".into(), 1, "It plays \"Knight\""),
        ("edit --cast Knight=cut.glb".into(), 1, "cut.glb"),
        ("edit scene.ron".into(), 2, ".dir.ron"),
    ] {
        let (exit, _, error) = director(&files, &line);
        assert!(exit == code && error.contains(words), "{line}: {exit} {error}");
    }
    assert_eq!(
        (names_in(&files), fs::read(files.path().join("deep/yard.glb")).unwrap()),
        (before, yard)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_screen_the_editor_says_so() {
    let mut edit = Command::new(env!("CARGO_BIN_EXE_director"));
    let files = project();
    let run = edit
        .arg("edit")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .current_dir(&files)
        .output()
        .unwrap();
    let error = String::from_utf8(run.stderr).unwrap();
    assert!(run.status.code() == Some(1) && error.contains("there is no screen"), "{error}");
}
