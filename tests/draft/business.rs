//! The words for stage business, and the clips and notices that they come to.

use bevy::prelude::*;
use bevy_director::{draft::*, parse_sequence, prelude::*, to_ron_string, tracks::*};
use proptest::prelude::*;

use crate::{
    clips, drafted,
    support::{seeded, sets::Level},
};

fn parlour() -> Level {
    let mut level = (Level::ground().person("Ana", 0.0, 0.0).person("Bo", 0.0, 3.0))
        .with("Chair", [3.0, 0.0, 0.0], [0.5, 0.45, 0.5])
        .with("Stool.001", [-5.0, 0.0, 1.5], [0.4, 0.45, 0.4])
        .with("Table", [-5.0, 0.0, 0.0], [1.0, 0.8, 1.0])
        .with("Cup", [-4.7, 0.8, 0.0], [0.1; 3])
        .with("Broom", [7.0, 0.0, -5.0], [0.2, 1.5, 0.2])
        .with("Lamp", [5.0, 4.0, 5.0], [0.3; 3])
        .with("Door", [0.0, 0.0, -6.0], [1.2, 2.2, 0.1]);
    let names = ["Death01", "Kneeling", "Lie_Down", "Lie_StandUp", "Crouch_Idle", "Crouch_Walk"];
    let more = ["Jump_Start", "Jump_Full", "Hit_A", "Punch_Jab", "Waving", "Sword_Attack"];
    level.animations = names.into_iter().chain(more).map(|name| (0, name)).collect();
    level
}

/// The sitting, the rides of props, the cues and the hiding in `sequence`, in order of time.
fn business(sequence: &SequenceAsset) -> String {
    let sits = clips::<Sit>(sequence)
        .into_iter()
        .map(|(who, clip, it)| (clip.start, format!("{who} sits on {}", it.on)));
    let rides = clips::<Attach>(sequence).into_iter().map(|(prop, clip, it)| {
        let onto = it.onto.map(|it| format!("on {}", it.entity_name().unwrap_or("floor")));
        (clip.start, format!("{prop} {}", onto.unwrap_or(format!("to {}", it.to))))
    });
    let hidden = clips::<Property>(sequence)
        .into_iter()
        .map(|(who, clip, _)| (clip.start, format!("{who} hidden")));
    let cues = sequence.actors.iter().flat_map(|it| &it.cues);
    let cues =
        cues.map(|it| (it.start, format!("{}{}", it.anim, if it.stays { " stays" } else { "" })));
    let mut all: Vec<_> = sits.chain(rides).chain(hidden).chain(cues).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|it| it.1).collect::<Vec<_>>().join(", ")
}

fn staged(action: &str) -> Draft {
    drafted(&format!("INT. PARLOUR\n\nBO\nHm.\n\nANA\nHm.\n\n{action}\n\nBO\nSo."), &parlour())
}

#[test]
fn business_is_staged_however_it_is_put() {
    for (expected, actions) in [
        (
            "Ana sits on Chair",
            &[
                "Ana sits.",
                "She sits down heavily.",
                "Ana takes a seat.",
                "Ana sinks into the chair.",
                "Ana crosses to the chair and sits down.",
                "Ana walks to the chair. She sits on it.",
                "Ana sat down on the chair.",
                "ANA, a miller, seats herself.",
                "Ana is sitting on the chair.",
            ][..],
        ),
        ("Ana sits on Stool.001", &["Ana sits at the table.", "Ana goes to the table and sits."]),
        (
            "Ana sits on Chair, Bo sits on Stool.001",
            &["Ana sits on the chair. Bo sits on the chair."],
        ),
        (
            "Death01 stays",
            &[
                "Ana dies.",
                "Ana drops dead.",
                "Ana collapses.",
                "Ana falls to the floor and dies.",
                "Ana is dying.",
            ],
        ),
        (
            "Kneeling stays",
            &["Ana kneels.", "Ana drops to her knees.", "Ana kneels before Bo.", "Ana knelt."],
        ),
        ("Crouch_Idle stays", &["Ana crouches behind the table.", "Ana squats down."]),
        (
            "Lie_Down stays, Lie_StandUp",
            &["Ana lies down, then gets to her feet.", "Ana lies on the floor. She walks to Bo."],
        ),
        (
            "Cup to Ana",
            &[
                "Ana picks up the cup.",
                "Ana picks the cup up.",
                "Ana grabs the cup from the table.",
                "Ana walks to the cup and takes it.",
                "Ana carries the cup to the door.",
            ],
        ),
        (
            "Cup to Ana, Cup to Bo",
            &[
                "Ana hands the cup to Bo.",
                "Ana gives Bo the cup.",
                "Ana lifts the cup and passes it to him.",
                "Ana takes the cup. Bo takes it from her.",
                "Ana offers the cup to Bo. Bo takes it.",
            ],
        ),
        (
            "Cup to Ana, Cup on Chair",
            &["Ana puts the cup on the chair.", "Ana takes the cup and sets it down on the chair."],
        ),
        (
            "Cup to Ana, Cup on Table",
            &["Ana takes the cup and puts it down.", "Ana takes the cup, then puts it back."],
        ),
        (
            "Cup to Ana, Cup on floor",
            &["Ana takes the cup and drops it.", "Ana lays the cup on the floor."],
        ),
        (
            "Ana hidden",
            &[
                "Ana exits.",
                "Exit Ana.",
                "Ana leaves the parlour.",
                "Ana storms out.",
                "Ana goes out through the door.",
            ],
        ),
        ("Ana hidden", &["Ana exits.\n\nBO\nGone.\n\nAna comes back in."]),
        ("Waving", &["Ana waves.", "Ana greets Bo.", "Waving, Ana walks to the door."]),
        ("Jump_Full", &["Ana jumps.", "Ana leaps."]),
        ("Punch_Jab", &["Ana hits Bo."]),
        ("Hit_A", &["Ana flinches."]),
    ] {
        for action in actions {
            let Draft { sequence, notices, .. } = staged(action);
            assert_eq!(business(&sequence), expected, "{action}: {notices:#?}");
            assert!(sequence.markers.is_empty(), "{action}: {notices:#?}");
        }
    }
}

#[test]
fn what_is_not_done_is_listed_and_is_not_mimed() {
    for (action, cause) in [
        ("Ana falls silent.", "not understood"),
        ("Ana falls in love.", "not understood"),
        ("Ana lies to Bo.", "not understood"),
        ("Ana takes a breath.", "not understood"),
        ("Ana takes Bo by the arm.", "not understood"),
        ("Ana gives Bo a look.", "not understood"),
        ("Ana strikes a match.", "not understood"),
        ("Ana opens the door handle.", "not understood"),
        ("The cup falls to the floor.", "not understood"),
        ("The broom lies on the floor.", "not understood"),
        ("Anna picks up the cup.", "nobody who is in the set"),
        ("Ana picks up the sword.", "\"sword\""),
        ("Ana picks up the table.", "too large"),
        ("Ana picks up the lamp.", "\"Lamp\""),
        ("Ana puts it down.", "holds nothing"),
        ("Ana drops the cup.", "does not hold"),
        ("Ana sits on the door.", "too high"),
        ("Ana stands up.", "standing already"),
        ("Ana climbs the stairs.", "\"stairs\""),
        ("Ana climbs the door.", "no way"),
        ("Ana sits on the floor.", "no animation"),
        ("Ana looks at Bo and the door.", "the door"),
    ] {
        let Draft { sequence, notices, .. } = staged(action);
        assert_eq!(business(&sequence), "", "{action}");
        assert!(
            notices.iter().any(|it| it.line == 9 && it.cause.contains(cause)),
            "{action}: {notices:#?}"
        );
        assert_eq!(sequence.markers.len(), 1, "{action}");
    }
}

#[test]
fn what_is_done_only_in_part_is_listed() {
    for (action, cause) in [
        ("Ana opens the door.", "only touched"),
        ("Ana lies down on the door.", "and not on it"),
        ("Ana points at Bo.", "no humanoid"),
        ("Ana sits.", "taken to be \"Chair\""),
    ] {
        let notices = staged(action).notices;
        assert!(notices.iter().any(|it| it.cause.contains(cause)), "{action}: {notices:#?}");
    }
}

#[test]
fn a_scene_can_open_with_her_seated() {
    let sequence =
        drafted("INT. PARLOUR\n\nAna is sitting on the chair.\n\nANA\nCome.", &parlour()).sequence;
    let [(_, clip, sit)] = &clips::<Sit>(&sequence)[..] else { panic!() };
    assert!(
        sit.starts_seated && clip.start == 0.0 && (clip.end() - sequence.duration()).abs() < 1e-3
    );
}

#[test]
fn a_turn_that_the_script_asks_for_is_not_made_before_it_does() {
    let sequence = drafted("ANA\nOne.\n\nBo turns to Ana.\n\nBO\nTwo.", &parlour()).sequence;
    let turns: Vec<_> = clips::<Walk>(&sequence).into_iter().filter(|it| it.0 == "Bo").collect();
    let heard = clips::<bevy_director::dialogue::Line>(&sequence)[0].1.end();
    assert!(matches!(&turns[..], [(_, turn, _)] if turn.start > heard), "{turns:?}");
}

#[test]
fn she_looks_up_at_whoever_has_just_come() {
    let sequence = drafted("Bo walks to the table. Ana looks up.", &parlour()).sequence;
    let [(who, _, gaze)] = &clips::<Gaze>(&sequence)[..] else { panic!() };
    assert_eq!((who.as_str(), gaze.at.entity_name()), ("Ana", Some("Bo")));
}

const PAGE: &str =
    "INT. PARLOUR\n\nAna sits on the chair.\n\nANA\nOne.\n\nBo takes the cup.\n\nBO\nTwo.";

fn again(page: &str, old: &SequenceAsset) -> Draft {
    let old = parse_sequence(to_ron_string(old).unwrap().as_bytes()).unwrap();
    draft_screenplay(page, &parlour().set(), &DraftOptions::default().over(old)).unwrap()
}

#[test]
fn a_seat_that_the_designer_chose_is_kept_for_as_long_as_the_script_has_her_sit() {
    let mut old = drafted(PAGE, &parlour()).sequence;
    assert_eq!(again(PAGE, &old).sequence, old);
    let track = old.tracks.iter_mut().find(|it| it.kind == Sit::NAME).unwrap();
    let (start, secs) = (track.clips[0].start, track.clips[0].duration);
    *track = Track::of().on("Ana").clip(start, secs, Sit::on("Stool.001")).build();

    let longer = again(&format!("{PAGE}\n\nANA\nThree."), &old).sequence;
    assert_eq!(business(&longer), "Ana sits on Stool.001, Cup to Bo");
    assert!((clips::<Sit>(&longer)[0].1.end() - longer.duration()).abs() < 1e-3);

    let shorter = again(&PAGE.replace("Bo takes", "Ana gets up.\n\nBo takes"), &old).sequence;
    assert_eq!(business(&shorter), "Ana sits on Stool.001, Cup to Bo");
    assert!(clips::<Sit>(&shorter)[0].1.end() < clips::<Attach>(&shorter)[0].1.start);

    let reworded = again(&PAGE.replace("sits on the chair", "kneels by the chair"), &old);
    assert_eq!(business(&reworded.sequence), "Kneeling stays, Cup to Bo");
    assert!(
        reworded
            .notices
            .iter()
            .any(|it| it.cause.contains("Sit clip that was edited there is muted"))
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_run_of_business_plays_and_gives_nobody_two_things_to_do_with_their_legs(
        actions in prop::collection::vec((0..3_usize, 0..20_usize), 1..9),
    ) {
        const DEEDS: [&str; 20] = [
            "sits", "sits at the table", "is sitting on the chair", "stands up", "kneels", "lies down", "dies", "enters",
            "exits", "takes the cup", "hands it over", "puts it on the table", "drops it", "opens the door",
            "steps back", "turns away", "turns", "walks to the table", "leans on the table", "walks to the door, waving",
        ];
        let line = |&(form, deed): &(usize, usize)| match form {
            0 => format!("Ana {}.\n\nBO\nYes.\n\n", DEEDS[deed]),
            1 => format!("Bo {}.\n\n", DEEDS[deed]),
            _ => format!("ANA\n({})\nNo.\n\n{}", DEEDS[deed], if deed % 4 == 0 { "INT. LATER\n\n" } else { "" }),
        };
        let page = format!("INT. PARLOUR\n\n{}ANA\nWell.", actions.iter().map(line).collect::<String>());
        let sequence = drafted(&page, &parlour()).sequence;
        prop_assert_eq!(TrackKinds::built_in().problems(&sequence), [], "{}", page);
        prop_assert_eq!(&again(&page, &sequence).sequence, &sequence, "{}", page);
        let walks = clips::<Walk>(&sequence).into_iter().map(|it| (it.0, it.1));
        let mut all: Vec<_> = walks.chain(clips::<Sit>(&sequence).into_iter().map(|it| (it.0, it.1))).collect();
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)).then(a.1.duration.total_cmp(&b.1.duration)));
        for [(one, first), (other, second)] in all.array_windows() {
            prop_assert!(one != other || first.end() < second.start + 1e-3, "{}", page);
        }
    }
}
