//! SRT and WebVTT, as people save them.

use bevy_director::{interchange::*, prelude::*, *};
use proptest::prelude::*;

use crate::support::seeded;

const SRT: &str = "1\n00:00:01,000 --> 00:00:02,500\nÁrvíztűrő tükörfúrógép\nmásodik sor, ő és ű\n\n2\n00:01:03,040 --> 00:01:04,000\nVége\n";

fn cues(bytes: impl AsRef<[u8]>) -> (Vec<(f32, f32, String)>, Vec<usize>) {
    let read = read_subtitles(bytes.as_ref(), None).unwrap();
    (
        read.blocks.into_iter().map(|block| (block.start, block.duration, block.text)).collect(),
        read.notices.iter().map(|notice| notice.line).collect(),
    )
}

fn words(cue: &str) -> String {
    cues(format!("00:01.000 --> 00:02.000\n{cue}")).0.remove(0).2
}

#[test]
fn every_way_of_saving_one_file_reads_the_same() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{SRT}");
    let texts = [
        marked.clone(),
        SRT.replace('\n', "\r\n"),
        SRT.replace('\n', "\r"),
        SRT.replace('\n', "\r\r\n"),
        SRT.replace('\n', " \n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace('\n', "\n\n"),
        SRT.replace(",0", ".0"),
        SRT.replace("\n00:", "\n").replace("> 00:", "> "),
        SRT.replace("00 -->", "00-->").replace(",040", ",04"),
        SRT.replace(",000", ""),
        SRT.replace("1\n00", "00").replace("2\n00", "00"),
        SRT.trim_end().into(),
        SRT.replace("\n\n2", "\n\u{a0}\n2\u{a0}"),
        SRT.replace("04,000\n", "04,000 "),
        format!(
            "WEBVTT - a title\nKind: captions\n\nNOTE one\ntwo\n\nSTYLE\n::cue {{\n\n color: red;\n}}\n\n{}",
            SRT.replace("2\n", "the end\n")
        ),
    ];
    let expected = (
        vec![
            (1.0, 1.5, "Árvíztűrő tükörfúrógép\nmásodik sor, ő és ű".to_owned()),
            (63.04, 0.96, "Vége".to_owned()),
        ],
        vec![],
    );
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(&marked, u16::to_be_bytes), utf16(&marked, u16::to_le_bytes)])
    {
        assert_eq!(cues(&bytes), expected, "{:?}", String::from_utf8_lossy(&bytes));
    }
    let unmarked = utf16(SRT, u16::to_le_bytes);
    assert!(read_subtitles(&unmarked, None).unwrap_err().to_string().contains("name its encoding"));
    assert_eq!(read_subtitles(&unmarked, Some("utf-16le")).unwrap().blocks[1].text, "Vége");
}

#[test]
fn an_older_encoding_is_detected_and_said() {
    let hungarian = "1\n00:00:01,000 --> 00:00:02,000\nAz első kapu már zárva, de a többi még nem. Ő áll ott, és rád vár.\n";
    let portuguese =
        "1\n00:00:01,000 --> 00:00:02,000\nOs portões já estão abertos, não há mais tempo.\n";
    let chinese = "1\n00:00:01,000 --> 00:00:02,000\n城门在黄昏的时候打开了，我们走吧\n";
    for (text, encoding) in [
        (SRT, encoding_rs::ISO_8859_2),
        (chinese, encoding_rs::GBK),
        (hungarian, encoding_rs::ISO_8859_2),
        ("1\n00:00:01,000 --> 00:00:02,000\nこんにちは\n", encoding_rs::ISO_2022_JP),
        (portuguese, encoding_rs::WINDOWS_1252),
    ] {
        assert_eq!(cues(encoding.encode(text).0), (cues(text).0, vec![3]));
    }
    let stated = read_subtitles(b"00:01,0 --> 00:02,0\n\xf5", Some("windows-1250")).unwrap();
    assert_eq!((&*stated.blocks[0].text, stated.notices.len()), ("ő", 0));
    let damaged = read_subtitles(&[SRT.as_bytes(), b"\xff"].concat(), Some("utf-8")).unwrap();
    assert_eq!((&damaged.blocks[0].text, damaged.notices[0].line), (&cues(SRT).0[0].2, 9));
}

#[test]
fn tags_go_and_words_stay() {
    for (written, shown) in [
        ("<i>So</i> <font color=\"#fff\">it</font> <c.loud>is</c>", "So it is"),
        ("<v Ann>One<00:00:01.500> two<br/>three", "One two\nthree"),
        ("1 < 2 > 0 & <sighs> {really}", "1 < 2 > 0 & <sighs> {really}"),
        ("&lt;i&gt; &amp;amp; caf&eacute; &#233;", "<i> &amp; café é"),
        ("<ruby>門<rt>もん</rt></ruby>", "門(もん)"),
        ("left --> right", "left --> right"),
        ("1984", "1984"),
        ("The year is\n\n1984", "The year is\n1984"),
        ("<I am thinking> a<b and c>d", "<I am thinking> a<b and c>d"),
        (" \nAs YouTube has it", "As YouTube has it"),
    ] {
        assert_eq!(words(written), shown);
    }
}

#[test]
fn a_cue_that_cannot_be_read_is_reported_with_its_line() {
    for (bad, line) in [
        ("00:00:0x,000 --> 00:00:05,000\nLost", 6),
        ("00:00:06,000 --> 00:00:05,000\nLost", 6),
        ("00:00:04,000 00:00:05,000\nLost", 6),
        ("00:00:04,000 -->\nLost", 6),
        ("Lost", 6),
        ("00:00:04,000 --> 00:00:05,000\n<i></i>", 6),
        ("00:00:04,000 --> 00:00:05,000\n&#10;", 6),
        ("00:99:04,000 --> 00:99:05,000\nLost", 6),
    ] {
        let (read, lines) = cues(format!(
            "1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n{bad}\n\n3\n00:00:07,000 --> 00:00:08,000\nThree\n"
        ));
        assert_eq!(
            (read.iter().map(|cue| &*cue.2).collect::<Vec<_>>(), lines),
            (vec!["One", "Three"], vec![line]),
            "{bad}"
        );
    }
    assert_eq!(
        cues("1\n00:00:01,000 --> 00:00:02,000\nOne\n2\n00:00:03,000 --> 00:00:4x,000\nLost"),
        (vec![(1.0, 1.0, "One".into())], vec![5])
    );
    assert!(read_subtitles(b"Just a letter.", None).unwrap_err().to_string().contains("line 1"));
    assert!(matches!(
        read_subtitles(&vec![b'a'; MAX_SUBTITLE_BYTES + 1], None),
        Err(InterchangeError::TooLarge(_))
    ));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn what_is_written_reads_back(
        lines in prop::collection::vec("(é|a|7|<i>|&amp;|&|<|>|-->|->|\\{\\\\an8\\}|NOTE|00:00:01,000|: ){1,6}[a7]", 1..4),
        (start, length) in (0..4_000_000_u32, 1..9000_u32),
        anchor in prop::sample::select(&[TextAnchor::Center, TextAnchor::TopCenter, TextAnchor::LowerThird][..]),
    ) {
        let block = TextBlock::at(start as f32 / 1e3, length as f32 / 1e3, lines.join("\n")).anchor(anchor);
        let blocks = [block.clone(), block];
        for written in [to_srt(&blocks), to_webvtt(&blocks)] {
            let read = read_subtitles(written.as_bytes(), None).unwrap();
            prop_assert_eq!((&read.blocks[..], read.notices), (&blocks[..], vec![]), "{}", written);
        }
    }
}

#[test]
fn arrows_and_settings_as_people_type_them_lose_no_cue_and_add_no_words() {
    let wanted = (vec![(1.0, 1.0, "Hello".to_owned())], vec![]);
    for arrow in ["- >", "-- >", "->", "—>", "→", "–>", "- - >"] {
        assert_eq!(
            cues(format!("1\n00:00:01,000 {arrow} 00:00:02,000\nHello\n")),
            wanted,
            "{arrow}"
        );
    }
    for settings in
        ["align: center", "align : center size: 50%", "position:10% line: -1", "X1:4 X2: 9"]
    {
        assert_eq!(
            cues(format!("WEBVTT\n\n00:01.000 --> 00:02.000 {settings}\nHello\n")),
            wanted,
            "{settings}"
        );
    }
    assert_eq!(words("{y:i}One\\Ntwo\\hthree{c:$0000ff}").replace('\u{a0}', " "), "One\ntwo three");
    let spaced = cues("WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n \ntwo\n");
    assert_eq!(spaced, (vec![(1.0, 1.0, "One\ntwo".to_owned())], vec![]));
}

#[test]
fn voices_become_speakers_when_asked_and_hindi_is_saved_as_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("talk.vtt");
    std::fs::write(&path, "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Mara>नमस्ते, दुनिया\n\n00:03.000 --> 00:04.000\nThunder\n").unwrap();
    for (speakers, texts, lines) in [(false, 2, 0), (true, 1, 1)] {
        let (mut sequence, mut options) = (SequenceAsset::default(), ImportOptions::default());
        options.speakers = speakers;
        let imported = import(&path, &mut sequence, &options).unwrap();
        assert_eq!(
            (imported.lines, sequence.texts.len(), sequence.tracks.len()),
            (lines, texts, lines)
        );
        let file = folder.path().join(format!("{speakers}.dir.ron"));
        loader::save_sequence(&sequence, &file).unwrap();
        let saved = std::fs::read_to_string(&file).unwrap();
        assert!(
            saved.contains("नमस्ते, दुनिया") && saved.contains("Entity(\"Mara\")") == speakers,
            "{saved}"
        );
        assert_eq!(loader::load_sequence(&file).unwrap(), sequence);
    }
}
