//! `director voices`, recording scripts, and what `check` says of recordings.

use std::{collections::HashSet, fs, path::PathBuf, process::Command};

use bevy_director::{dialogue::Line, loader::load_sequence, prelude::*, sequence::Clip};
use tempfile::TempDir;

use crate::{director, sets::Level, speech};

const GATE: &str = r#"// At the gate.
(name: "gate", markers: [(time: 5, name: "open")],
shots: [(start: 0, duration: 4, rig: Held()), (start: 4, duration: 4, rig: Held())],
tracks: [
    (kind: "Line", target: Entity("guard"), clips: [
        // Loudly.
        (start: 1, duration: 2, data: (text: "Halt!", translations: [(language: "fr-CA", text: "Halte !")])),
    ]),
    (kind: "Line", target: Entity("hero"), clips: [(start: 4, duration: 4, data: (text: "It is me."))]),
])"#;
const FILE: &str = "assets/scenes/gate.dir.ron";

struct Project(TempDir);

impl Project {
    fn of(sequence: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write(FILE, sequence);
        project
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn reword(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old));
        self.write(file, self.read(file).replace(old, new));
    }

    /// `director voices`, with no program of the user's in reach but those that `set_up` names.
    fn voices_with(&self, line: &str, set_up: impl FnOnce(&mut Command)) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_director"));
        command.arg("voices").args(line.split_whitespace()).current_dir(&self.0).env_clear();
        set_up(command.env("HOME", self.0.path()).env("PATH", self.0.path()));
        let run = command.output().unwrap();
        (run.status.code().unwrap(), String::from_utf8([run.stdout, run.stderr].concat()).unwrap())
    }

    fn try_voices(&self, line: &str) -> (i32, String) {
        let program = speech::program(self.0.path());
        self.voices_with(line, |command| {
            command.env("DIRECTOR_ESPEAK", &program).env("DIRECTOR_PIPER", &program);
            command.env("PATH", std::env::var_os("PATH").unwrap());
        })
    }

    /// The arguments and the words of each line that is spoken.
    #[track_caller]
    fn voices(&self, line: &str) -> Vec<(String, String)> {
        let (code, said) = self.try_voices(line);
        assert_eq!(code, 0, "{said}");
        speech::said(self.0.path())
    }

    fn sequence(&self, file: &str) -> SequenceAsset {
        load_sequence(&self.path(file)).unwrap()
    }

    fn lines(&self, file: &str) -> Vec<(Clip, Line)> {
        let tracks = self.sequence(file).tracks.into_iter().filter(|it| it.kind == Line::NAME);
        tracks.flat_map(|it| it.clips).map(|clip| (clip.clone(), clip.data().unwrap())).collect()
    }

    /// What `check` says, but for the translations that are missing.
    fn check(&self) -> String {
        let report = director(&self.0, &format!("check {FILE}")).1;
        report.split_inclusive('\n').filter(|it| !it.ends_with(" in fr-CA\n")).collect()
    }
}

fn words(said: &[(String, String)]) -> Vec<&str> {
    said.iter().map(|(_, words)| words.as_str()).collect()
}

#[test]
fn each_line_is_spoken_in_each_language_and_the_scene_makes_room() {
    let project = Project::of(GATE);
    assert_eq!(project.check(), "");
    let said = project.voices(FILE);
    assert_eq!(words(&said), ["Halt!", "It is me.", "Halte !"]);
    assert!(said[0].0 != said[1].0 && said[2].0.starts_with("-v roa/fr+"), "{said:?}");

    let (scene, lines) = (project.sequence(FILE), project.lines(FILE));
    let times = [lines[0].0.duration, lines[1].0.start, lines[1].0.duration, scene.markers[0].time];
    approx::assert_abs_diff_eq!(times[..], [3.1, 5.1, 4.0, 6.1][..], epsilon = 1e-4);
    assert_eq!(Vec::from_iter(scene.shots.iter().map(|it| it.duration)), [5.1, 4.0]);
    for language in ["", "fr"] {
        assert!(project.path("assets").join(lines[0].1.voice_in(language).unwrap()).is_file());
    }
    let text = project.read(FILE);
    assert!(text.starts_with("// At the gate.") && text.contains("// Loudly."), "{text}");
    assert_eq!(project.check().matches("still has a scratch voice").count(), 3);

    assert!(project.voices(FILE).is_empty() && project.read(FILE) == text);
    project.reword(FILE, "It is me.", "A friend.");
    assert!(project.check().contains("\"A friend.\" has changed since its scratch voice"));
    assert_eq!(project.voices(FILE), [(said[1].0.clone(), "A friend.".into())]);
}

#[test]
fn speakers_differ_and_keep_their_voices_in_other_files() {
    let crowd = |names: std::ops::Range<u32>, text: &str| {
        let track = |name| {
            format!(
                r#"(kind: "Line", target: Entity("{name}"), clips: [(start: 0, duration: 4, data: (text: "{text} {name}"))]),"#
            )
        };
        format!(r#"(name: "", shots: [], tracks: [{}])"#, names.map(track).collect::<String>())
    };
    let project = Project::of(&crowd(10..22, "I am"));
    let first = project.voices(FILE);
    assert_eq!(first.iter().map(|it| &it.0).collect::<HashSet<_>>().len(), 12);
    project.write("assets/b.dir.ron", crowd(16..22, "Still"));
    let second = project.voices("assets/b.dir.ron");
    assert!(second.iter().map(|it| &it.0).eq(first[6..].iter().map(|it| &it.0)), "{second:?}");
}

#[test]
fn a_real_recording_is_never_replaced_and_check_follows_its_words() {
    let project = Project::of(&GATE.replace(r#""It is me.""#, r#""It is me.", voice: "me.wav""#));
    project.write("assets/me.wav", speech::wav(1));
    assert_eq!(words(&project.voices(FILE)), ["Halt!", "Halte !"]);
    // The actor's program keeps the file's other chunks.
    let halt = format!("assets/{}", project.lines(FILE)[0].1.voice);
    let mut take = fs::read(project.path(&halt)).unwrap();
    take[1000] = 7;
    project.write(&halt, &take);
    project.reword(FILE, "It is me.", "It is... me!");
    assert_eq!(project.check().lines().count(), 1, "only the French is left");

    project.reword(FILE, "\"Halt!", "\"Stop!");
    project.reword(FILE, "It is... me!", "A friend.");
    assert_eq!(words(&project.voices(&format!("{FILE} --recast"))), [""; 0]);
    assert_eq!(fs::read(project.path(&halt)).unwrap(), take);
    let found = project.check();
    assert!(found.contains("recorded as \"Halt!\"") && found.contains("recorded as \"It is me.\""));

    project.write("assets/me.wav", speech::wav(2));
    assert_eq!(project.check().matches("since it was recorded").count(), 1);
    project.voices(&format!("{FILE} --accept"));
    assert_eq!(project.check().matches("since it was recorded").count(), 0);
}

#[test]
fn a_reworded_line_is_recorded_again_in_a_file_of_its_own() {
    let twice = GATE.replace("\"hero\"", "\"guard\"").replace("It is me.", "Halt!");
    let project = Project::of(&twice);
    project.voices(FILE);
    let shared = project.lines(FILE).remove(1).1.voice;
    project.write(&format!("assets/{shared}"), speech::wav(1));
    project.voices(FILE);
    let text = project.read(FILE);
    let (before, after) = text.rsplit_once("\"Halt!").unwrap();
    project.write(FILE, format!("{before}\"Stop!{after}"));

    director(&project.0, &format!("table {FILE} scripts --scripts"));
    let script = project.read("scripts/script-guard.csv");
    let (row, file) = script.lines().nth(2).unwrap().rsplit_once(',').unwrap();
    assert!(row.ends_with("record again; it was: Halt!") && file != shared, "{script}");
    project.write(&format!("assets/{file}"), speech::wav(5));
    project.voices(FILE);
    let lines = project.lines(FILE);
    assert_eq!(
        (&*lines[0].1.voice, &*lines[1].1.voice, lines[1].0.duration),
        (&*shared, file, 5.1)
    );
    assert!(!project.check().contains("since it was recorded"));
}

#[test]
fn markup_and_directions_are_not_spoken() {
    let marked = GATE
        .replace("It is me.", "(softly) <i>Run</i> [sighs] (if you can).")
        .replace("Halte !", "[bruit]");
    assert_eq!(words(&Project::of(&marked).voices(FILE)), ["Halt!", "Run (if you can)."]);
}

#[test]
fn scenes_that_overlap_in_a_film_each_grow_by_their_own_lines() {
    let project = Project::of(
        r#"(name: "film", shots: [], tracks: [
        (kind: "Sequence", clips: [(start: 0, duration: 4, data: (file: "scenes/quiet.dir.ron")), (start: 4, duration: 4, data: (file: "scenes/b.dir.ron"))]),
        (kind: "Sequence", clips: [(start: 1, duration: 2, data: (file: "scenes/c.dir.ron"))])])"#,
    );
    let scene = |secs: u32, clips: &str| {
        format!(
            r#"(name: "", shots: [(start: 0, duration: {secs}, rig: Held())], tracks: [(kind: "Line", clips: [{clips}])])"#
        )
    };
    project.write("assets/scenes/quiet.dir.ron", scene(4, ""));
    project.write(
        "assets/scenes/b.dir.ron",
        scene(4, r#"(start: 0, duration: 1, data: (text: "Bee."))"#),
    );
    project.write(
        "assets/scenes/c.dir.ron",
        scene(2, r#"(start: 0, duration: 2, data: (text: "Sea."))"#),
    );
    project.voices(FILE);
    let clips: Vec<_> = project.sequence(FILE).tracks.into_iter().flat_map(|it| it.clips).collect();
    for name in ["quiet", "b", "c"].map(|it| format!("scenes/{it}.dir.ron")) {
        let own = clips
            .iter()
            .filter(|it| it.data::<bevy_director::tracks::NestedSequence>().unwrap().file == name);
        let secs = project.sequence(&format!("assets/{name}")).duration();
        approx::assert_abs_diff_eq!(own.map(|it| it.duration).sum::<f32>(), secs, epsilon = 1e-3);
    }
}

#[test]
fn words_are_data_and_files_stay_in_their_folder() {
    let odd = GATE
        .replace("\"guard\"", "\"../../con\"")
        .replace("\"Halt!\"", r#""-w /x [[h@loU]]\n<break/>\u{1}9S", id: "../up""#)
        .replace("fr-CA", "../-v");
    let project = Project::of(&odd);
    let (code, warnings) = project.try_voices(FILE);
    assert!(code == 0 && warnings.contains("has a voice for \"../-v\""), "{warnings}");
    let said = speech::said(project.0.path());
    assert_eq!(words(&said), ["-w /x 9S", "It is me."]);
    assert!(!said[0].0.contains("/x") && !said[0].0.contains("con"));
    let voice = project.lines(FILE).remove(0).1.voice;
    let name = voice.strip_prefix("voices/").unwrap().strip_suffix(".wav").unwrap();
    assert!(name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-'), "{voice}");
}

#[test]
fn a_failure_changes_no_sequence_and_the_next_run_goes_on_from_there() {
    let scene = GATE.replace("It is me.", "boom");
    let project = Project::of(&scene);
    let (code, error) = project.voices_with(FILE, |_| {});
    assert!(code == 1 && error.contains("apt install espeak-ng") && error.contains("piper-tts"));
    let (code, error) = project.try_voices(FILE);
    assert!(code == 1 && error.contains("could not say \"boom\": no such sound"), "{error}");
    assert_eq!(project.read(FILE), scene);
    project.reword(FILE, "boom", "Hush.");
    assert_eq!(words(&project.voices(FILE)), ["Halt!", "Hush.", "Halte !"], "each was said once");
    assert_eq!(project.voices_with(FILE, |_| {}).0, 0, "with nothing to make, it needs no program");

    project.write("assets/voices/recordings.ron", "(oops");
    assert!(project.try_voices(FILE).1.contains("recordings.ron: 1:"));
    assert_eq!(project.read("assets/voices/recordings.ron"), "(oops");
}

#[test]
fn piper_speaks_the_languages_that_it_has_a_voice_for() {
    let project = Project::of(GATE);
    project.write("models/en_US-a.onnx", "");
    project.write("models/en_US-a.onnx.json", r#"{"language": {"code": "en_US"}}"#);
    let said = project.voices(&format!("{FILE} --piper-voices models"));
    let by_piper: Vec<_> = said.iter().map(|it| it.0.starts_with("--model")).collect();
    assert!(by_piper == [true, true, false] && said[0].0 != said[1].0, "{said:?}");
    // Somebody with no Piper leaves those files as they are.
    assert_eq!(words(&project.voices(FILE)), [""; 0]);
    assert_eq!(words(&project.voices(&format!("{FILE} --recast"))), ["Halt!", "It is me."]);
}

#[test]
fn a_script_tells_each_actor_what_to_say_and_where_to_save_it() {
    let project = Project::of(GATE);
    let (code, said, _) = director(&project.0, &format!("table {FILE} scripts --scripts"));
    assert!(code == 0 && said.lines().count() == 3, "{said}");
    assert!(project.read("scripts/script-guard-fr-ca.csv").contains("Halte !"));
    let script = project.read("scripts/script-hero.csv");
    let (row, file) = script.lines().nth(1).unwrap().rsplit_once(',').unwrap();
    assert_eq!(row, "gate,'4.0,guard: Halt!,It is me.,to record");

    project.write(&format!("assets/{file}"), speech::wav(5));
    assert_eq!(words(&project.voices(FILE)), ["Halt!", "Halte !"]);
    let (clip, line) = project.lines(FILE).remove(1);
    assert_eq!((line.voice.as_str(), clip.duration), (file, 5.1));
}

#[test]
fn a_drafted_film_is_drafted_again_as_if_nobody_had_edited_it() {
    let page = "EXT. YARD\n\nMARA\nIt is dry.\n\nTOM\nAgain?\n\nMara walks to the well.\n\nMARA\nLook.\n\n\
                DISSOLVE TO:\n\nEXT. YARD - NIGHT\n\nTOM\nStill dry.\n\nMARA\nYes.\n";
    let project = Project::of("");
    project.write("page.fountain", page);
    project.write("level.glb", Level::yard().glb());
    let film = "assets/film.dir.ron";
    let draft = |more: &str| {
        let line = format!("draft page.fountain --set level.glb --out {film} {more}");
        let (code, said, warnings) = director(&project.0, &line);
        assert_eq!((code, warnings.as_str()), (0, ""));
        said
    };
    let scenes = || {
        let files = bevy_director::draft::scene_files(&project.sequence(film));
        Vec::from_iter(files.iter().map(|it| format!("assets/{it}")))
    };
    let times = || {
        let lines = scenes().into_iter().flat_map(|it| project.lines(&it));
        let hundredths = |secs: f32| (secs * 100.0).round();
        Vec::from_iter(
            lines.map(|(it, line)| (hundredths(it.start), hundredths(it.duration), line)),
        )
    };
    draft("--face-light");
    assert_eq!(project.voices(film).len(), 5);
    let length = scenes().iter().map(|it| project.sequence(it).duration()).sum::<f32>();
    approx::assert_abs_diff_eq!(project.sequence(film).duration(), length, epsilon = 1e-3);

    let (voiced, shots) = (times(), project.sequence(&scenes()[0]).shots);
    draft("");
    assert_eq!(times(), voiced);
    draft("--seed 5 --style action");
    let recut = project.sequence(&scenes()[0]).shots;
    assert!(shots.iter().all(|shot| !recut.contains(shot)), "no shot counts as a designer's");

    project.reword("page.fountain", "Again?", "Once more?");
    project.reword("page.fountain", "MARA\nYes.\n", "");
    draft("");
    let all = || scenes().into_iter().chain([film.into()]).map(|it| project.sequence(&it));
    assert!(all().flat_map(|it| it.tracks).all(|track| !track.mute));
    assert_eq!(words(&project.voices(film)), ["Once more?"]);
    let (film, length) = (project.sequence(film), all().take(2).map(|it| it.duration()).sum());
    let lights = film.tracks.iter().filter(|it| it.kind == "FaceLight").flat_map(|it| &it.clips);
    let lengths: Vec<_> = lights.map(|it| it.duration).chain([film.duration()]).collect();
    approx::assert_abs_diff_eq!(lengths[..], [length; 2][..], epsilon = 1e-3);
}

#[test]
#[ignore = "needs espeak-ng"]
fn espeak_itself_gives_two_speakers_two_voices() {
    let project = Project::of(&GATE.replace("It is me.", "Halt!"));
    let on_path =
        |command: &mut Command| _ = command.env("PATH", std::env::var_os("PATH").unwrap());
    let (code, said) = project.voices_with(&format!("{FILE} --language de-DE"), on_path);
    assert!(code == 0 && !said.contains("warning"), "{said}");
    let sound = |(_, line): &(Clip, Line)| {
        fs::read(project.path("assets").join(&line.voice)).unwrap()[2000..12_000].to_vec()
    };
    let lines = project.lines(FILE);
    assert!(sound(&lines[0]) != sound(&lines[1]) && sound(&lines[0]).iter().any(|it| *it != 0));
}
