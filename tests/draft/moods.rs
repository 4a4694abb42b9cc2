//! Moods, from parentheticals and action.

use bevy_director::{draft::*, tracks::*};

use crate::{clips, drafted, support::sets::Level};

fn staged(middle: &str) -> Draft {
    let level = Level::ground().person("Ana", 0.0, 0.0).person("Bo", 0.0, 3.0).with(
        "Well",
        [5.0, 0.0, 0.0],
        [1.0; 3],
    );
    drafted(&format!("INT. YARD\n\nBO\nHm.\n\nANA\nHm.\n\n{middle}\n\nBO\nSo.\n\nANA\nSo."), &level)
}

fn moods(draft: &Draft) -> String {
    let all = clips::<Expression>(&draft.sequence).into_iter();
    Vec::from_iter(all.map(|(who, _, it)| format!("{who} {} {}", it.mood, it.strength))).join(", ")
}

#[test]
fn a_mood_is_taken_however_it_is_put() {
    for (expected, ways) in [
        (
            "Ana angry 1",
            &[
                "ANA\n(angry)\nGo.",
                "ANA\n(furiously)\nGo.",
                "ANA\n(to Bo, angrily)\nGo.",
                "Ana glares at Bo.",
                "Ana is furious.",
                "Ana walks angrily to the well.",
            ][..],
        ),
        (
            "Ana happy 1",
            &[
                "ANA\n(laughing)\nGo.",
                "Ana grins.",
                "Ana laughed.",
                "Grinning, Ana walks to the well.",
            ],
        ),
        (
            "Ana happy 0.7",
            &[
                "She smiles.",
                "ANA\n(with a smile)\nGo.",
                "Ana walks to the well, smiling.",
                "Ana looks at Bo with a smile.",
                "Ana looks at the frightened Bo with a smile.",
            ],
        ),
        ("Ana happy 0.5", &["Ana smiles faintly.", "ANA\n(a little amused)\nGo."]),
        ("Ana sad 1", &["ANA\n(sadly)\nGo.", "ANA\n(in tears)\nGo.", "Ana sobs."]),
        ("Ana afraid 1", &["Ana looks terrified.", "ANA\n(afraid)\nGo."]),
        ("Ana surprised 1", &["Ana gasps.", "ANA\n(shocked)\nGo."]),
        ("Bo disgusted 1", &["Bo grimaces.", "ANA\n(Bo sneers)\nGo."]),
    ] {
        for way in ways {
            let draft = staged(way);
            assert_eq!(moods(&draft), expected, "{way}");
            assert!(
                draft.notices.iter().all(|it| it.cause.contains("taken to be")),
                "{way}: {:?}",
                draft.notices
            );
        }
    }
}

#[test]
fn a_mood_that_is_denied_or_is_nobodys_is_not_shown() {
    for way in [
        "Ana does not smile.",
        "Ana doesn't laugh.",
        "ANA\n(not angry)\nGo.",
        "Ana almost smiles.",
        "The wind is angry.",
        "Ana reads the sad letter.",
        "Ana would smile.",
        "ANA\n(tears open the letter)\nGo.",
        "ANA\nI am angry.",
        "Ana looks at Bo without a smile.",
    ] {
        assert_eq!(moods(&staged(way)), "", "{way}");
    }
}

#[test]
fn a_mood_lasts_through_the_line_that_follows_and_then_ebbs() {
    for way in
        ["Ana frowns.\n\nANA\nGo away.", "ANA\n(sad)\nGo away.", "Ana is afraid.\n\nANA\nGo away."]
    {
        let sequence = staged(way).sequence;
        let [(_, mood, _)] = &clips::<Expression>(&sequence)[..] else { panic!("{way}") };
        let lines = clips::<bevy_director::dialogue::Line>(&sequence);
        assert!(
            mood.start < lines[2].1.start && mood.end() - mood.fade_out >= lines[2].1.end(),
            "{way}"
        );
        assert!(mood.end() < lines[4].1.start && mood.fade_in > 0.0, "{way}");
    }
}
