//! A viewer's notes, which come back to a scene that has been recut.

use bevy_director::{loader::load_sequence, tracks::Note};
use serde_json::json;

use crate::{director, folder};

/// Since the page was made, a line has been put first, the guard's have changed places, and the cook's is reworded.
const RECUT: &str = r#"// Recut.
(name: "", shots: [(start: 0, duration: 30, rig: Held())], tracks: [
    (kind: "Line", target: Entity("guard"), clips: [
        (start: 1, duration: 2, data: (text: "A new line.")),
        (start: 4, duration: 2, data: (text: "No.")),
        (start: 8, duration: 4, data: (text: "Who goes there?")),
        (start: 14, duration: 2, data: (text: "No.")),
    ]),
    (kind: "Line", target: Entity("cook"), clips: [
        (start: 18, duration: 2, data: (text: "The soup is nearly ready now.")),
        (start: 22, duration: 2, data: (id: "bye", text: "Farewell.")),
    ]),
])"#;

#[test]
fn each_note_finds_its_line_again_and_none_is_added_twice_or_lost() {
    let note = |text, line| json!({"text": text, "time": 2.5, "line": line});
    let notes = json!({"notes": [
        note("Louder", json!({"speaker": "guard", "text": "Who goes there?", "share": 0.5})),
        note("The second no", json!({"speaker": "guard", "text": "No.", "repeat": 1})),
        note("Reworded", json!({"speaker": "cook", "text": "The soup is nearly ready.", "share": 1, "beyond": 0.5})),
        note("By its id", json!({"id": "bye", "speaker": "cook", "text": "Off with you."})),
        note("\"Cut\" <b>this</b>", json!({"speaker": "cook", "text": "Xyzzy!"})),
    ]});
    let files = folder(&[
        ("a.dir.ron", RECUT),
        ("a.notes.json", &notes.to_string()),
        ("bad.notes.json", "[1"),
    ]);
    let (code, _, warnings) = director(&files, "import a.notes.json a.dir.ron");
    assert!(code == 0 && warnings.matches("is gone").count() == 1, "{warnings}");
    director(&files, "import a.notes.json a.dir.ron");
    let (code, _, error) = director(&files, "import bad.notes.json a.dir.ron");
    assert!(code == 1 && error.contains("not the notes of a web page"), "{error}");

    let scene = load_sequence(&files.path().join("a.dir.ron")).unwrap();
    let found: Vec<_> = scene.tracks[2]
        .clips
        .iter()
        .map(|it| (it.data::<Note>().unwrap().text, it.start))
        .collect();
    let wanted = [
        ("Louder", 10.0),
        ("The second no", 14.0),
        ("Reworded", 20.5),
        ("By its id", 22.0),
        ("\"Cut\" <b>this</b>", 2.5),
    ];
    assert_eq!(found, wanted.map(|(text, t)| (text.to_owned(), t)));
    assert_eq!(director(&files, "check a.dir.ron --deny-warnings").0, 0);
}
