//! Every command follows the files that a sequence nests, or that follow it.

use std::fs;

use tempfile::TempDir;

use crate::{SRT, director, folder};

fn saying(words: &str, more: &str) -> String {
    format!(
        r#"(name: "", shots: [(start: 0, duration: 4, rig: Held())], {more} tracks: [(kind: "Line", clips: [(start: 1, duration: 2, data: (text: "{words}"))])])"#
    )
}

fn nesting(clips: &str) -> String {
    format!(r#"(name: "", shots: [], tracks: [(kind: "Sequence", clips: [{clips}])])"#)
}

fn project() -> TempDir {
    let scenes = r#"(start: 0, duration: 4, data: (file: "deep/a.dir.ron")), (start: 4, duration: 1, data: (file: "b.dir.ron", offset: 2, rate: 2))"#;
    let film = nesting(scenes).replace("shots", "next: \"c.dir.ron\", shots");
    let [a, b, c] =
        [saying("One", ""), saying("Two", ""), saying("Three", "next: \"film.dir.ron\",")];
    folder(&[
        ("film.dir.ron", &film),
        ("deep/a.dir.ron", &a),
        ("b.dir.ron", &b),
        ("c.dir.ron", &c),
        ("own.srt", SRT),
    ])
}

fn read(project: &TempDir, file: &str) -> String {
    fs::read_to_string(project.path().join(file)).unwrap()
}

#[test]
fn subtitles_have_every_scene_at_its_time_and_a_file_that_was_there_is_kept() {
    let project = project();
    let (code, _, warnings) = director(&project, "subtitles film.dir.ron own.srt");
    assert!(code == 0 && warnings.contains("own.srt.bak"), "{warnings}");
    assert_eq!(read(&project, "own.srt.bak"), SRT);
    let cues = "1\n00:00:01,000 --> 00:00:03,000\nOne\n\n2\n00:00:04,000 --> 00:00:04,500\nTwo\n\n3\n00:00:06,000 --> 00:00:08,000\nThree\n\n";
    assert_eq!(read(&project, "own.srt"), cues);
    assert_eq!(director(&project, "subtitles film.dir.ron own.srt").2, "");
}

#[test]
fn one_table_translates_all_of_a_film() {
    let (project, check) = (project(), "check film.dir.ron --language fr --deny-warnings");
    let (code, missing, _) = director(&project, check);
    assert_eq!((code, missing.matches("has no text in fr").count()), (1, 3), "{missing}");
    assert!(director(&project, "table film.dir.ron all.csv --language fr").1.contains("3 entries"));
    fs::write(
        project.path().join("all.csv"),
        read(&project, "all.csv").replace(",,,\r", ",,Oui,\r"),
    )
    .unwrap();
    assert!(director(&project, "import all.csv film.dir.ron").1.contains("3 translations"));
    assert!(director(&project, check).0 == 0 && read(&project, "deep/a.dir.ron").contains("Oui"));
    assert!(director(&project, "info film.dir.ron").1.contains("Languages\n  fr"));
}

#[test]
fn a_ring_or_a_missing_scene_is_an_error() {
    let to =
        |file: &str| nesting(&format!("(start: 0, duration: 1, data: (file: \"{file}.dir.ron\"))"));
    let project =
        folder(&[("a.dir.ron", &to("b")), ("b.dir.ron", &to("a")), ("c.dir.ron", &to("gone"))]);
    let (code, said, _) = director(&project, "check a.dir.ron");
    assert!(code == 1 && said.contains("a.dir.ron > b.dir.ron > a.dir.ron"), "{said}");
    for (line, cause) in [
        ("subtitles a.dir.ron out.srt", "within itself"),
        ("table c.dir.ron out.csv", "gone.dir.ron"),
    ] {
        let (code, _, errors) = director(&project, line);
        assert!(code == 1 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn subtitles_that_are_imported_into_a_film_add_no_shot() {
    let project = project();
    assert_eq!(director(&project, "import own.srt film.dir.ron").0, 0);
    let film = bevy_director::parse_sequence(read(&project, "film.dir.ron").as_bytes()).unwrap();
    assert_eq!((film.shots.len(), film.texts.len(), film.duration()), (0, 1, 5.0));
}
