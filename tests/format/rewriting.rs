//! Saving over a hand-written file.

use bevy::prelude::*;
use bevy_director::{loader::rewrite_sequence, prelude::*, *};
use proptest::{prelude::*, sample::Index};

use crate::{properties::each_number, support::*};

const INTRO: &str = include_str!("../../assets/sequences/intro.dir.ron");

const TERSE: &str = r#"// Mine.
(name: "t", shots: [
  // The first.
  (start: 0, duration: 2, rig: Held(), look: Free, camera: "a"), // short
  // The second.
  (start: 2, duration: 3, rig: Held(), camera: "bravo", blend_in: (secs: 1, ease: Linear)),
])
"#;

/// The text after `change`, and whether a comment was dropped.
fn rewritten(file: &str, change: impl FnOnce(&mut SequenceAsset)) -> (String, bool) {
    let mut sequence = parse_sequence(file.as_bytes()).unwrap();
    change(&mut sequence);
    let result = rewrite_sequence(file.as_bytes(), &sequence).unwrap();
    assert_eq!(parse_sequence(&result.bytes).unwrap(), sequence);
    (String::from_utf8(result.bytes).unwrap(), result.drops_comments)
}

#[test]
fn saving_changes_no_byte_and_one_value_changes_only_itself() {
    let windows = format!("\u{feff}{}", TERSE.replace('\n', "\r\n"));
    for file in [TERSE, &windows] {
        assert_eq!(rewritten(file, |_| {}).0, file);
        let blended = rewritten(file, |sequence| sequence.shots[1].blend_in = linear(0.5));
        assert_eq!(blended, (file.replace("secs: 1,", "secs: 0.5,"), false));
    }
}

#[test]
fn fields_and_items_come_and_go_in_the_authors_style() {
    let (text, _) = rewritten(TERSE, |sequence| {
        (sequence.shots[0].camera, sequence.shots[1].mount) = (None, Some("cart".into()));
    });
    assert_eq!(
        text,
        TERSE
            .replace(r#" camera: "a""#, "")
            .replace("Linear))", r#"Linear), mount: Some("cart"))"#)
    );
    let (text, _) = rewritten(INTRO, |sequence| sequence.markers.push(Marker::at(9.0, "x")));
    assert_eq!(
        text,
        INTRO.replace(
            "\"hero_wakes\"),",
            "\"hero_wakes\"),\n        Marker(time: 9.0, name: \"x\"),"
        )
    );
}

#[test]
fn comments_move_with_their_items_and_a_dropped_one_is_reported() {
    let (text, drops_comments) = rewritten(TERSE, |sequence| {
        sequence.shots.swap(0, 1);
        (sequence.shots[0].start, sequence.shots[1].start) = (0.0, 3.0);
    });
    let order = ["The second", "bravo", "The first", "\"a\"), // short"]
        .map(|words| text.find(words).unwrap());
    assert!(order.is_sorted() && !drops_comments, "{text}");
    assert!(rewritten(TERSE, |sequence| _ = sequence.shots.pop()).1);
}

#[test]
fn a_comment_in_any_position_outlives_additions_and_moves() {
    let tokens = r#"( name : "t" , shots : [ ( start : 0 , duration : 2 , rig : Held ( ) ) ,
        ( start : 2 , duration : 3 , rig : Held ( ) , camera : "b" ) ] , markers : [ ] ,
        texts : [ ( start : 4 , duration : 2 , text : "x" ) , ] )"#;
    let tokens: Vec<_> = tokens.split_whitespace().collect();
    let changes: [fn(&mut SequenceAsset); 5] = [
        |sequence| sequence.texts.push(TextBlock { start: 9.0, ..sequence.texts[0].clone() }),
        |sequence| sequence.texts.insert(0, TextBlock { start: 1.0, ..sequence.texts[0].clone() }),
        |sequence| sequence.markers.push(Marker::at(1.0, "x")),
        |sequence| sequence.shots[1].mount = Some("cart".into()),
        |sequence| sequence.shots.swap(0, 1),
    ];
    for comment in ["// note\n", "/* note */"] {
        for place in 0..=tokens.len() {
            let file = [&tokens[..place], &[comment], &tokens[place..]].concat().join(" ");
            for change in changes {
                let (text, drops_comments) = rewritten(&file, change);
                assert!(text.contains("note") && !drops_comments, "{file}\nbecame\n{text}");
            }
        }
    }
}

#[test]
fn a_file_keeps_its_own_spelling_of_a_centripetal_rig_or_a_height() {
    let keys = "keys: [/* first */ (time: 0, pos: (1, 2, 3)), (time: 1, pos: (4, 5, 6))]";
    let points = "points: [/* first */ (1, 2, 3), (4, 5, 6)]";
    let track = "(keys: [(time: 0, value: 9)])";
    let file = |rig: &str, fov: &str| {
        format!("(name: \"\", shots: [(start: 0, duration: 1, rig: {rig}, lens: (fov: {fov}))])")
    };
    for (smooth, spelt_out) in [
        (format!("SmoothKeys({keys})"), format!("Keys({keys}, interp: Centripetal)")),
        (format!("SmoothRail({points})"), format!("Rail({points}, kind: Centripetal)")),
    ] {
        let files = [
            file(&smooth, &format!("FocalLengthMm(track: {track}, filmback: Orthographic)")),
            file(&spelt_out, &format!("Height({track})")),
        ];
        let [one, other] = files.each_ref().map(|file| parse_sequence(file.as_bytes()).unwrap());
        assert_eq!(one, other);
        assert_eq!(one.shots[0].lens.fov, FovSpec::Height(ScalarTrack::constant(9.0)));
        for file in files {
            let moved = rewritten(&file, |sequence| match &mut sequence.shots[0].rig {
                Rig::Keys { keys, interp: sequence::KeyInterp::Centripetal } => keys[1].pos.y = 5.5,
                Rig::Rail { points, kind: RailKind::Centripetal, .. } => points[1].y = 5.5,
                other => panic!("{other:?}"),
            });
            assert_eq!(moved, (file.replace("4, 5, 6", "4, 5.5, 6"), false));
        }
    }
}

#[test]
fn a_file_whose_comment_has_no_place_left_is_kept_beside_the_new_one() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("a.dir.ron");
    std::fs::write(&path, TERSE).unwrap();
    let mut sequence = parse_sequence(TERSE.as_bytes()).unwrap();
    sequence.shots.pop();
    loader::save_sequence_keeping_comments(&sequence, &path).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("a.dir.ron.bak")).unwrap(), TERSE);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn changing_any_one_number_of_the_intro_is_a_one_line_diff(which: Index) {
        let (text, drops_comments) = rewritten(INTRO, |sequence| {
            let mut count = 0;
            each_number(sequence, &mut |_| count += 1);
            let mut seen = 0;
            each_number(sequence, &mut |number| {
                *number += if seen == which.index(count) { 0.375 } else { 0.0 };
                seen += 1;
            });
        });
        prop_assert_eq!(text.lines().count(), INTRO.lines().count());
        prop_assert_eq!((text.lines().zip(INTRO.lines()).filter(|(a, b)| a != b).count(), drops_comments), (1, false));
    }
}

#[test]
fn a_list_that_held_only_comments_keeps_them() {
    let file = "(name: \"\", shots: [ /* soon */ ], texts: [\n    // TODO: the lines\n])";
    let filled = SequenceAsset {
        texts: vec![TextBlock::at(0.0, 1.0, "Hi")],
        ..SequenceAsset::single_shot("", Shot::held(0.0, 1.0))
    };
    let saved = loader::rewrite_sequence(file.as_bytes(), &filled).unwrap();
    assert_eq!((parse_sequence(&saved.bytes).unwrap(), saved.drops_comments), (filled, false));
}
