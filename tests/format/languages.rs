//! Tables for translators.

use std::fs;

use bevy_director::{dialogue::*, interchange::*, loader::*, prelude::*};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::support::seeded;

const SCENE: &str = r#"(name: "gate", shots: [], texts: [(start: 0, duration: 1, text: "Dusk")], tracks: [
    (kind: "Line", target: Entity("guard"), clips: [
        (start: 1, duration: 1, data: (id: "halt", text: "Halt, \"friend\"", voice: "en/halt.ogg" /* take 3 */)),
        (start: 2, duration: 1, data: (id: "sum", text: "=2+2", voice: "en/sum.ogg")),
    ]),
    (kind: "Choice", clips: [(start: 3, duration: 1, data: (options: [(id: "run", text: "Run")]))]),
])"#;

fn scene() -> SequenceAsset {
    parse_sequence(SCENE.as_bytes()).unwrap()
}

fn table(sequence: &SequenceAsset, name: &str, languages: &[&str]) -> String {
    let (folder, languages) =
        (TempDir::new().unwrap(), languages.iter().map(ToString::to_string).collect::<Vec<_>>());
    save_table(sequence, &languages, &folder.path().join(name)).unwrap();
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn take_in(
    sequence: &mut SequenceAsset,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> Result<Vec<String>, String> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let imported = import(&folder.path().join(name), sequence, &ImportOptions::default())
        .map_err(|error| error.to_string())?;
    Ok(imported.notices.iter().map(ToString::to_string).collect())
}

fn in_french(sequence: &SequenceAsset) -> Vec<String> {
    captions(sequence, "fr").into_iter().map(|block| block.text).collect()
}

#[test]
fn a_csv_file_opens_rightly_in_a_spreadsheet_and_holds_no_formula() {
    let csv = table(&scene(), "gate.csv", &["fr"]);
    let rows: Vec<_> = csv.split("\r\n").collect();
    assert_eq!(rows[0], "\u{feff}key,speaker,original,original voice,text fr,voice fr");
    assert!(rows[1].starts_with("text-") && rows[1].ends_with(",(text),Dusk,,,"));
    assert_eq!(
        rows[2..],
        [
            "halt,guard,\"Halt, \"\"friend\"\"\",en/halt.ogg,,",
            "sum,guard,'=2+2,en/sum.ogg,,",
            "run,(option),Run,,,",
            ""
        ]
    );
}

fn with_lines(lines: &[(&str, f32, &str)]) -> SequenceAsset {
    let track = |(who, start, data): &(&str, f32, &str)| {
        format!(
            r#"(kind: "Line", target: Entity("{who}"), clips: [(start: {start}, duration: 1, data: ({data}))]),"#
        )
    };
    parse_sequence(
        format!(
            r#"(name: "", shots: [], tracks: [{}])"#,
            String::from_iter(lines.iter().map(track))
        )
        .as_bytes(),
    )
    .unwrap()
}

#[test]
fn any_id_is_its_lines_key() {
    let lines = || with_lines(&[("a", 0.0, r#"id: "line:07a", text: "Bye""#)]);
    assert!(table(&lines(), "t.csv", &[]).contains("\nline:07a,a,Bye"));
    let fluent = table(&lines(), "t.ftl", &["fr"]).replace("{\"\"}", "Salut");
    for (name, file) in [("t.csv", "key,fr\nline:07a,Salut"), ("t.ftl", &fluent)] {
        let mut sequence = lines();
        assert_eq!(
            (take_in(&mut sequence, name, file), in_french(&sequence)),
            (Ok(vec![]), vec!["Salut".into()])
        );
        assert_eq!(sequence.tracks[0].clips[0].data::<Line>().unwrap().id, "line:07a");
    }
}

#[test]
fn two_speakers_of_the_same_words_keep_their_translations_when_retimed() {
    for data in [r#"text: "Ready""#, r#"id: "copied", text: "Ready""#] {
        let at = |her, him| with_lines(&[("ana", her, data), ("bo", him, data)]);
        let csv = table(&at(0.0, 2.0), "t.csv", &["fr"]);
        let mut retimed = at(2.0, 0.0);
        take_in(
            &mut retimed,
            "t.csv",
            csv.replace("ana,Ready,,", "ana,Ready,,Prête").replace("bo,Ready,,", "bo,Ready,,Prêt"),
        )
        .unwrap();
        assert_eq!(in_french(&retimed), ["Prête", "Prêt"], "{data}");
    }
}

#[test]
fn a_table_can_be_written_again_after_a_rewording() {
    for (name, languages) in [("t.csv", vec!["fr".to_owned()]), ("t.ftl", vec![])] {
        let (folder, mut sequence) = (TempDir::new().unwrap(), scene());
        take_in(&mut sequence, "t.csv", "key,fr\nrun,Cours").unwrap();
        save_table(&sequence, &languages, &folder.path().join(name)).unwrap();
        let reworded = to_ron_string(&sequence).unwrap().replace("\"Run\"", "\"Flee\"");
        save_table(
            &parse_sequence(reworded.as_bytes()).unwrap(),
            &languages,
            &folder.path().join(name),
        )
        .unwrap();
        let read =
            |ending| fs::read_to_string(folder.path().join(format!("{name}{ending}"))).unwrap();
        assert!(read("").contains("Flee") && read(".bak").contains("Run"));
    }
}

#[test]
fn what_is_no_translation_is_left_out_and_said() {
    for cell in ["?????", "??? ??.", "Dzi?kuj?", "#NAME?", "#¡VALOR!", "#N/A", "Err:509"] {
        let mut sequence = scene();
        let notices = take_in(&mut sequence, "t.csv", format!("key,fr\nrun,{cell}")).unwrap();
        assert_eq!((notices.len(), languages(&sequence).len()), (1, 0), "{cell}");
    }
    let mut sequence = scene();
    let notices =
        take_in(&mut sequence, "t.csv", "key,No,QA,Max,FR,pt_BR\nrun,1,ok,20,Quoi ?,#1 fã")
            .unwrap();
    assert_eq!((notices.len(), languages(&sequence)), (3, vec!["fr".into(), "pt-BR".into()]));
}

#[test]
fn a_date_is_guarded_and_a_sad_face_is_text() {
    for (text, is_guarded) in [
        ("June 6, 1944", true),
        ("Sept 3rd", true),
        ("6 juin 1944", true),
        ("Room 101 is free", false),
    ] {
        let csv = table(&with_lines(&[("a", 0.0, &format!("text: {text:?}"))]), "t.csv", &[]);
        assert_eq!(csv.contains(&format!("'{text}")), is_guarded, "{text}");
    }
    let sad = "# Oh :( {\nrun = Non :( {\"{\"} :(\n".repeat(200);
    assert_eq!(take_in(&mut scene(), "t.ftl", format!("### language: fr\n{sad}")), Ok(vec![]));
}

#[test]
fn a_player_gets_the_nearest_tag_of_their_language() {
    let mut line = Line::new("original");
    line.translations =
        ["zh-Hant", "zh-Hans", "pt-PT", "pt-BR", "fr"].map(|tag| Translation::new(tag, tag)).into();
    for (asked, given) in [
        ("zh-CN", "zh-Hans"),
        ("zh_TW", "zh-Hant"),
        ("pt", "pt-BR"),
        ("pt-pt", "pt-PT"),
        ("fr-CA", "fr"),
        ("de", "original"),
    ] {
        assert_eq!(line.text_in(asked), given, "{asked}");
    }
    for (offered, asked, given) in [
        (["zh-CN", "zh-TW"], "zh-HK", "zh-TW"),
        (["zh-Hans", "zh-CN"], "zh-TW", "original"),
        (["en-GB", "en"], "en-AU", "en"),
        (["es-MX", "es-AR"], "es_AR.UTF-8", "es-AR"),
        (["sr-Latn", "sr-Cyrl"], "sr", "sr-Cyrl"),
        (["fr", "portuguese"], "portuguese-br", "portuguese"),
    ] {
        line.translations = offered.map(|tag| Translation::new(tag, tag)).into();
        assert_eq!(line.text_in(asked), given, "{asked}");
    }
}

#[test]
fn it_comes_back_as_spreadsheets_save_it() {
    let plain = "key,original,text fr,voice fr\nhalt,\"Halt, \"\"friend\"\"\",\"Halte là; l’été, ça va\",fr/halt.ogg\nsum,'=2+2,'=4,\n";
    let with =
        |separator: &str| plain.replace(", ", "\0").replace(',', separator).replace('\0', ", ");
    let utf16 = |text: &str| {
        [0xfeff]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let windows = |c: char| if c == '’' { 0x92 } else { c as u8 };
    let saved: [Vec<u8>; 8] = [
        plain.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        with(";").into(),
        format!("sep=;\n{}", with(";")).into(),
        utf16(&with("\t")),
        plain.chars().map(windows).collect(),
        format!("Table 1\n{}\n,,,\n\n", plain.replace("'=", "=").replace('\n', ",,\n")).into(),
        plain
            .replace("key,original,text fr,voice fr", "Key, Original ,FR,Voice (fr)")
            .replace("fr/halt", "fr\\halt")
            .into(),
    ];
    for (index, bytes) in saved.into_iter().enumerate() {
        let mut sequence = scene();
        let notices = take_in(&mut sequence, "back.csv", bytes).unwrap();
        assert_eq!(notices.len(), usize::from(index == 5), "{index}: {notices:?}");
        assert_eq!(in_french(&sequence), ["Dusk", "Halte là; l’été, ça va", "=4"], "{index}");
        assert_eq!(
            sequence.tracks[0].clips[0].data::<Line>().unwrap().voice_in("fr"),
            Some("fr/halt.ogg")
        );
        assert!(to_ron_string(&sequence).unwrap().contains("/* take 3 */"));
    }
}

#[test]
fn what_cannot_be_taken_is_named_by_its_line_and_nothing_is_lost() {
    let mut sequence = scene();
    take_in(&mut sequence, "a.csv", "key,text ja\nhalt,止まれ\nrun,逃げる").unwrap();
    let translated = sequence.clone();
    for (name, text, expected) in [
        ("a.csv", "key,text ja\nhalt,???\nrun,", "line 2: the ja text has lost letters"),
        ("a.csv", "key,text ja\n\ngone,x", "line 3: the sequence has nothing with the key"),
        ("a.csv", "key,text ja\nhalt,one, two", "line 2: the row has more cells"),
        ("a.csv", "key,French\nhalt,x", "line 1: the column \"French\""),
        ("a.csv", "key,voice ja\nhalt,../../x.ogg", "line 2: the voice is left out"),
        ("a.csv", "key,original,text ja\nrun,Walk,逃げる", "line 2: the original has changed"),
        ("a.csv", "key,text ja\nrun,a\nrun,b", "lines 2 and 3 translate"),
        ("a.csv", "halt,x", "no column called \"key\""),
        ("a.ftl", "halt = x", "does not say its language"),
        ("a.ftl", "### language: ja\n\nhalt = { $name }", "line 3: a message with a variable"),
        ("a.ftl", "### language: ja\n\nhalt = {", "line 3: a message is left out"),
        ("a.ftl", &format!("### language: ja\nhalt = {}", "{".repeat(100_000)), "limit"),
    ] {
        let said = take_in(&mut sequence, name, text)
            .map_or_else(|error| error, |notices| notices.concat());
        assert!(said.contains(expected) && sequence == translated, "{text:.40}: {said}");
    }
}

#[test]
fn a_broken_escape_costs_only_its_own_message() {
    let mut sequence = scene();
    let file = "### language: fr\n# \"\\ué\"\nhalt = {\"\\u0é\"}\nrun = Fuis \"C:\\ué\"\n";
    let notices = take_in(&mut sequence, "a.ftl", file).unwrap();
    assert!(matches!(&notices[..], [it] if it.contains("line 3: a message is left out")));
    let saved = bevy_director::to_ron_string(&sequence).unwrap();
    assert!(saved.contains(r#"Fuis \"C:\\ué\""#), "{saved}");
}

#[test]
fn a_table_that_holds_work_is_not_written_over() {
    let (folder, mut sequence) = (TempDir::new().unwrap(), scene());
    let path = folder.path().join("gate.csv");
    (0..2).for_each(|_| assert_eq!(save_table(&sequence, &["fr".into()], &path).unwrap(), 4));
    fs::write(&path, "key,text fr\nrun,Fuir").unwrap();
    assert!(save_table(&sequence, &[], &path).unwrap_err().to_string().contains("import it first"));
    import(&path, &mut sequence, &ImportOptions::default()).unwrap();
    save_table(&sequence, &[], &path).unwrap();
    assert!(fs::read_to_string(path).unwrap().contains("run,(option),Run,,Fuir,"));
}

#[test]
fn what_each_language_lacks_is_listed() {
    let mut sequence = scene();
    assert_eq!(missing_translations(&sequence, &[]), []);
    take_in(&mut sequence, "a.csv", "key,text fr,voice fr\nhalt,Halte,fr/halt.ogg\nsum,Quatre,")
        .unwrap();
    let lacking: Vec<_> =
        missing_translations(&sequence, &[]).iter().map(ToString::to_string).collect();
    let expected = [
        "texts[0]: \"Dusk\" has no text in fr",
        "tracks[0].clips[1]: \"=2+2\" has no voice in fr",
        "tracks[1].clips[0]: \"Run\" has no text in fr",
    ];
    assert_eq!(lacking, expected);
    assert_eq!(missing_translations(&sequence, &["de".into(), "FR".into()]).len(), 7);
}

#[test]
fn a_key_outlasts_a_rewording_and_a_copied_line_gets_its_own() {
    let lines = [Line::new("Yes"), Line::new("No"), Line::new("Yes").voice("yes.ogg")];
    let track = (0..)
        .zip(lines)
        .fold(Track::of(), |track, (start, line): (u8, _)| track.clip(start.into(), 1.0, line));
    let mut sequence = SequenceAsset { tracks: vec![track.build()], ..SequenceAsset::empty("") };
    let keys = |sequence: &SequenceAsset| {
        table(sequence, "a.csv", &[])
            .lines()
            .skip(1)
            .map(|row| row.split(',').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let first = keys(&sequence);
    take_in(
        &mut sequence,
        "a.csv",
        format!("key,fr\n{},Oui\n{},Non\n{},Si", first[0], first[1], first[2]),
    )
    .unwrap();
    assert_eq!(in_french(&sequence), ["Oui", "Non", "Si"]);
    let reworded =
        parse_sequence(to_ron_string(&sequence).unwrap().replace("\"No\"", "\"Never\"").as_bytes())
            .unwrap();
    assert_eq!(keys(&reworded), first);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_words_survive_both_formats(words in r#"[-=+@'"{}\[\].*#,;\\\n\t a1é語]{1,12}"#, name in prop::sample::select(&["a.csv", "a.ftl"][..])) {
        let words = words.trim();
        prop_assume!(!words.is_empty());
        let of = |line: Line| SequenceAsset { tracks: vec![Track::of().clip(0.0, 1.0, line).build()], ..SequenceAsset::empty("") };
        let written = table(&of(Line::new(words).translated(Translation::new("fr", words.repeat(2)))), name, &["fr"]);
        let mut sequence = of(Line::new(words));
        prop_assert_eq!(take_in(&mut sequence, name, written), Ok(Vec::new()));
        prop_assert_eq!(in_french(&sequence), [words.repeat(2)]);
    }

    #[test]
    fn no_table_panics(text in r#"(key|halt|text fr|fr|### language: fr|[,;\t"\n\r={}\\u .'$(]|é){0,40}"#, name in prop::sample::select(&["a.csv", "a.ftl"][..])) {
        let mut sequence = scene();
        let header = if name == "a.csv" { "key,fr\n" } else { "### language: fr\nhalt = " };
        let outcome = take_in(&mut sequence, name, header.to_owned() + &text);
        prop_assert!(outcome.is_ok() || sequence == scene());
        prop_assert_eq!(parse_sequence(to_ron_string(&sequence).unwrap().as_bytes()).unwrap(), sequence);
    }
}

#[test]
fn a_hand_written_file_keeps_its_comments_when_its_payloads_grow_lines() {
    let original = format!("// The gate, at dusk.\n{SCENE}");
    let mut sequence = scene();
    take_in(&mut sequence, "fr.csv", "key,text fr\nhalt,Halte\nrun,Fuir\n").unwrap();
    sequence.tracks.push(sequence.tracks[0].clone());
    let rewritten = rewrite_sequence(original.as_bytes(), &sequence).unwrap();
    assert!(rewritten.bytes.starts_with(b"// The gate") && !rewritten.drops_comments);
    assert_eq!(parse_sequence(&rewritten.bytes).unwrap(), sequence);
}
