//! The `director` program, run as a user runs it.

#[cfg(feature = "llm")]
#[path = "../support/model_server.rs"]
#[expect(dead_code)]
mod model_server;
#[path = "../support/puppets.rs"]
#[expect(dead_code)]
mod puppets;
#[path = "../support/sets.rs"]
#[expect(dead_code)]
mod sets;

#[cfg(unix)]
#[path = "../support/speech.rs"]
mod speech;

mod drafts;
mod films;
mod models;
mod notes;
#[cfg(all(feature = "studio", unix))]
mod studio;
#[cfg(unix)]
mod voices;

use std::{fs, process::Command};

use bevy_director::{eval::bake, loader::load_sequence};
use tempfile::TempDir;

const INTRO: &str = include_str!("../../assets/sequences/intro.dir.ron");
const SRT: &str = "1\n00:00:01,000 --> 00:00:03,500\nHello\n\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The exit code, the output and the errors.
fn director(folder: &TempDir, line: &str) -> (i32, String, String) {
    let run = Command::new(env!("CARGO_BIN_EXE_director"))
        .args(line.split_whitespace())
        .current_dir(folder)
        .output()
        .unwrap();
    (
        run.status.code().unwrap(),
        String::from_utf8(run.stdout).unwrap(),
        String::from_utf8(run.stderr).unwrap(),
    )
}

#[test]
fn check_lists_problems_and_exits_by_them() {
    let own_kind = "(name: \"\", shots: [(start: 0, duration: 1, rig: Held())],\n tracks: [(kind: \"Rumble\")])";
    let broken = "(name: \"\", shots: [\n  (start: 0, duraton: 1, rig: Held())])";
    let files = folder(&[
        ("intro.dir.ron", INTRO),
        ("own.dir.ron", own_kind),
        ("deep/bad.dir.ron", broken),
        ("notes.txt", "?"),
    ]);
    for (line, code, output) in [
        ("check intro.dir.ron --deny-warnings", 0, ""),
        ("check own.dir.ron", 0, "own.dir.ron:2:12: warning: the kind \"Rumble\""),
        ("check own.dir.ron --deny-warnings", 1, "own.dir.ron:2:12: warning"),
        ("check own.dir.ron --deny-warnings --kind Rumble", 0, ""),
        ("check intro.dir.ron deep", 1, "deep/bad.dir.ron:2:14: error: unknown field `duraton`"),
        ("check nowhere", 2, ""),
        ("check", 2, ""),
        ("dance", 2, ""),
    ] {
        let (exit, said, _) = director(&files, line);
        assert!(
            exit == code
                && said.replace('\\', "/").starts_with(output)
                && said.lines().count() == usize::from(!output.is_empty()),
            "{line}: {exit} {said}"
        );
    }
    let found: serde_json::Value =
        serde_json::from_str(&director(&files, "check . --json").1).unwrap();
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["line"], &found[1]["severity"]),
        (2, &2.into(), &"warning".into())
    );
}

#[test]
fn import_keeps_every_line_of_the_file_and_adds_nothing_twice() {
    let files = folder(&[
        ("intro.dir.ron", INTRO),
        ("lines.SRT", &format!("{SRT}2\nsoon --> 00:00:09,000\nLost\n")),
    ]);
    let (code, _, warnings) = director(&files, "import lines.SRT intro.dir.ron");
    assert!(code == 0 && warnings.starts_with("lines.SRT:6: warning"), "{warnings}");
    director(&files, "import lines.SRT intro.dir.ron");
    let text = fs::read_to_string(files.path().join("intro.dir.ron")).unwrap();
    assert_eq!(
        text.lines().filter(|line| !line.contains("Hello")).collect::<Vec<_>>(),
        INTRO.lines().collect::<Vec<_>>()
    );
    assert_eq!(text.matches("Hello").count(), 1);
}

#[test]
fn a_new_file_can_play_and_gives_its_subtitles_back() {
    let files = folder(&[("lines.srt", SRT)]);
    assert_eq!(director(&files, "import lines.srt new/talk.dir.ron").0, 0);
    assert_eq!(
        bake(&load_sequence(&files.path().join("new/talk.dir.ron")).unwrap()).unwrap().duration(),
        3.5
    );
    assert_eq!(director(&files, "subtitles new/talk.dir.ron out.srt").0, 0);
    assert_eq!(fs::read_to_string(files.path().join("out.srt")).unwrap(), SRT);
}

#[test]
fn a_camera_takes_the_place_of_the_shot_that_subtitles_brought() {
    let still = r#"{"asset": {"version": "2.0"}, "nodes": [{"camera": 0}], "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]}"#;
    let files = folder(&[("lines.srt", SRT), ("still.gltf", still)]);
    for source in ["lines.srt", "still.gltf", "still.gltf"] {
        assert_eq!(director(&files, &format!("import {source} a.dir.ron")).0, 0);
    }
    let shots = load_sequence(&files.path().join("a.dir.ron")).unwrap().shots;
    assert_eq!(
        shots.iter().map(|shot| (shot.start, shot.rig.name())).collect::<Vec<_>>(),
        [(0.0, "Keys"), (5.0, "Keys")]
    );
}

#[test]
fn a_refusal_changes_no_file() {
    let files = folder(&[
        ("bad.dir.ron", "(oops"),
        ("intro.dir.ron", INTRO),
        ("lines.srt", SRT),
        ("empty.glb", ""),
    ]);
    for (line, code) in [
        ("import lines.srt bad.dir.ron", 1),
        ("import empty.glb intro.dir.ron", 1),
        ("import empty.glb new.dir.ron", 1),
        ("import intro.dir.ron lines.srt", 1),
        ("import a.doc intro.dir.ron", 2),
        ("subtitles intro.dir.ron intro.dir.ron", 2),
    ] {
        assert_eq!(director(&files, line).0, code, "{line}");
    }
    assert_eq!(
        ["bad.dir.ron", "intro.dir.ron", "lines.srt"]
            .map(|name| fs::read_to_string(files.path().join(name)).unwrap()),
        ["(oops", INTRO, SRT]
    );
    assert!(!files.path().join("new.dir.ron").exists());
}

#[test]
fn info_names_shots_entities_and_assets() {
    let (_, said, _) = director(&folder(&[("intro.dir.ron", INTRO)]), "info intro.dir.ron");
    assert!(
        ["Crane down", "Close-up", "  hero/head\n", "  gate_left\n", "  sounds/intro.ogg\n"]
            .iter()
            .all(|words| said.contains(words)),
        "{said}"
    );
}

#[test]
fn imports_at_once_into_one_file_all_arrive() {
    let files = folder(&[("intro.dir.ron", INTRO)]);
    let texts = || load_sequence(&files.path().join("intro.dir.ron")).unwrap().texts.len();
    let before = texts();
    std::thread::scope(|scope| {
        for number in 0..8 {
            let (files, name) = (&files, format!("{number}.srt"));
            fs::write(files.path().join(&name), SRT.replace("Hello", &name)).unwrap();
            scope.spawn(move || {
                assert_eq!(director(files, &format!("import {name} intro.dir.ron")).0, 0);
            });
        }
    });
    assert_eq!(texts(), before + 8);
}

const TALK: &str = r#"// At the gate.
(name: "talk", shots: [(start: 0, duration: 9, rig: Held())], markers: [(time: 6, name: "on")], tracks: [
    (kind: "Line", target: Entity("guard"), clips: [(start: 1, duration: 2, data: (id: "halt", text: "Halt!"))]),
    (kind: "Choice", clips: [(start: 3, duration: 1, data: (options: [(id: "go", text: "Go on", goto: "on")]))]),
])"#;

#[test]
fn a_table_goes_out_comes_back_and_check_lists_what_is_missing() {
    for (table, empty, filled) in
        [("fr.csv", "Halt!,,,", "Halt!,,Halte !,"), ("fr.ftl", "halt = {\"\"}", "halt = Halte !")]
    {
        let files = folder(&[("talk.dir.ron", TALK)]);
        assert_eq!(director(&files, &format!("table talk.dir.ron {table} --language fr")).0, 0);
        let (code, missing, _) =
            director(&files, "check talk.dir.ron --language fr --deny-warnings");
        assert!(
            code == 1 && missing.starts_with("talk.dir.ron:3:") && missing.lines().count() == 2,
            "{missing}"
        );

        let text = fs::read_to_string(files.path().join(table)).unwrap();
        assert!(text.contains(empty), "{text}");
        fs::write(files.path().join(table), text.replace(empty, filled)).unwrap();
        assert_eq!(director(&files, &format!("import {table} talk.dir.ron")).0, 0);
        let missing = director(&files, "check talk.dir.ron").1;
        assert!(
            missing.contains("\"Go on\" has no text in fr") && missing.lines().count() == 1,
            "{missing}"
        );
        assert!(
            fs::read_to_string(files.path().join("talk.dir.ron"))
                .unwrap()
                .starts_with("// At the gate.")
        );
        director(&files, "subtitles talk.dir.ron fr.srt --language fr");
        assert!(fs::read_to_string(files.path().join("fr.srt")).unwrap().contains("Halte !"));
    }
}

#[test]
fn check_finds_an_option_that_leads_nowhere() {
    for (option, words) in [(r#"goto: "off""#, "off"), (r#"file: "gone.dir.ron""#, "gone.dir.ron")]
    {
        let files = folder(&[("talk.dir.ron", &TALK.replace(r#"goto: "on""#, option))]);
        let (code, said, _) = director(&files, "check . --deny-warnings");
        assert!(code == 1 && said.contains("talk.dir.ron:4:") && said.contains(words), "{said}");
    }
}

#[test]
fn check_finds_every_typo_of_a_large_file_or_says_that_it_stopped() {
    let file = |shots: usize, every: usize| {
        let field = |shot: usize| if shot.is_multiple_of(every) { "duraton" } else { "duration" };
        let shot = |shot| {
            format!(
                "(start: {shot}, {}: 1, rig: Held(), name: Some({:?})),\n",
                field(shot),
                "x".repeat(shots.pow(2) / 16_000)
            )
        };
        format!("(name: \"\", shots: [\n{}])", (0..shots).map(shot).collect::<String>())
    };
    let deep = format!(
        "(name: \"\", tracks: [(kind: \"Own\", clips: [(start: 0, duration: 1, data: {}{})])])",
        "[".repeat(999),
        "]".repeat(999)
    );
    let files = folder(&[
        ("large.dir.ron", &file(4000, 40)),
        ("many.dir.ron", &file(600, 1)),
        ("deep.dir.ron", &deep),
    ]);
    assert_eq!(director(&files, "check large.dir.ron").1.matches("duraton").count(), 100);
    assert!(
        director(&files, "check many.dir.ron").1.contains("the check stops here, after 500 faults")
    );
    let report = director(&files, "check deep.dir.ron").1;
    assert!(report.contains("nested too deeply") && !report.contains("ron::"), "{report}");
}

#[test]
fn control_characters_are_printed_as_escapes() {
    let files = folder(&[(
        "a.dir.ron",
        "(name: \"a\\u{1b}[2Jb\", shots: [(start: 0, duration: 1, rig: Held(), name: Some(\"\\u{7}\\r\"))])",
    )]);
    let (code, output, _) = director(&files, "info a.dir.ron");
    assert!(
        code == 0 && output.contains("[2Jb") && !output.contains(['\u{1b}', '\u{7}', '\r']),
        "{output:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_a_failure() {
    let files = folder(&[("intro.dir.ron", INTRO)]);
    let mut info = Command::new(env!("CARGO_BIN_EXE_director"));
    let run = info
        .args(["info", "intro.dir.ron"])
        .current_dir(&files)
        .stdout(fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert!(String::from_utf8(run.stderr).unwrap().contains("No space"));
}
