//! Files as people really save them, and files that are wrong.

use bevy_director::{loader::MAX_FILE_BYTES, *};

const PLAIN: &str = r#"SequenceAsset(
    name: "Café",
    shots: [Shot(start: 0.0, duration: 2.0, blend_in: Some(Blend(secs: 1.0, ease: Linear)), rig: Held())],
    texts: [TextBlock(start: 0.0, duration: 1.0, text: "two
lines")],
)"#;

fn refusal(text: impl AsRef<[u8]>) -> String {
    parse_sequence(text.as_ref()).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_a_file_reads_the_same() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{PLAIN}");
    let commented = format!("// über\n/* a /* nested */ note */{PLAIN} // no line end");
    let bare = ["SequenceAsset", "Shot", "TextBlock"]
        .iter()
        .fold(PLAIN.to_owned(), |text, name| text.replace(name, ""));
    let variants = [
        marked.clone().into_bytes(),
        commented.replace('\n', "\r\n").into(),
        commented.replace('\n', "\r").into(),
        PLAIN.replace(".0", "").into(),
        bare.into(),
        PLAIN.replace("Some(Blend(secs: 1.0, ease: Linear))", "(secs: 1, ease: Linear)").into(),
        format!("#![enable(implicit_some)]\n{PLAIN}").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    let expected = parse_sequence(PLAIN.as_bytes()).unwrap();
    assert_eq!(expected.texts[0].text, "two\nlines");
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(parse_sequence(bytes).unwrap(), expected, "variant {index}");
        assert_eq!(check_sequence(bytes), [], "variant {index}");
    }
    assert!(refusal(utf16("(name: \"\")", u16::to_le_bytes)).contains("save the file as UTF-8"));
}

#[test]
fn a_misspelt_name_gets_its_place_and_the_nearest_right_one() {
    assert_eq!(
        refusal(PLAIN.replace("blend_in", "blendin")),
        "line 3, column 45: unknown field `blendin` in `Shot`; did you mean `blend_in`?"
    );
    assert!(refusal(PLAIN.replace("Linear", "Smoothstep")).contains("did you mean `SmoothStep`?"));
    assert!(
        refusal(PLAIN.replace("Held()", "Held(dampng: 1)")).contains("did you mean `damping`?")
    );
    assert!(refusal(PLAIN.replace("Held()", "Zzz()")).contains("Keys, Rail, Orbit, Held"));
    assert!(refusal(PLAIN.replace("texts", "txets")).starts_with("line 4, column 5:"));
}

#[test]
fn other_faults_name_their_cause() {
    assert!(refusal("").contains("empty"));
    assert!(refusal(PLAIN.replace("duration: 2.0, ", "")).contains("duration"));
    assert!(refusal(&PLAIN[..PLAIN.len() - 1]).starts_with("line 6"));
    assert_eq!(
        refusal(b"(\n name: \"Caf\xe9\", shots: [])"),
        "line 2, column 12: the text is not valid UTF-8 here; save the file as UTF-8"
    );
}

#[test]
fn a_newer_format_says_so_wherever_it_states_its_version() {
    for file in [
        "(version: 2, name: \"\", shots: [])",
        "(name: \"\", holograms: [], shots: [], version: Some(2))",
    ] {
        assert!(refusal(file).contains("format version 2, which is newer"), "{file}");
        assert_eq!(check_sequence(file.as_bytes()).len(), 1);
    }
    assert_eq!(parse_sequence(b"(version: 1, name: \"\", shots: [])").unwrap().version, Some(1));
}

#[test]
fn files_beyond_the_limits_are_refused() {
    assert!(refusal(vec![b' '; MAX_FILE_BYTES + 1]).contains("256 MiB"));
    for opening in ["(", "[", "Some(", "/*"] {
        let deep = format!("(name: \"version\", shots: [], blend_out: {}", opening.repeat(200_000));
        assert!(refusal(&deep).starts_with("line 1"));
        assert!(!check_sequence(deep.as_bytes()).is_empty());
    }
}
