//! Screenplays as people really write them. A misreading is worse than a notice.

use bevy::prelude::*;
use bevy_director::{dialogue::Line, draft::*, tracks::*};
use proptest::prelude::*;

use crate::{
    clips, drafted, said,
    support::{seeded, sets::Level},
};

fn mill() -> Level {
    let people = ["Ana", "Bo", "Élodie", "小明", "Flying Dutchman", "Zoom"].into_iter().zip(0_u8..);
    let level = people
        .fold(Level::ground(), |level, (name, x)| level.person(name, 3.0 * f32::from(x), 0.0));
    level.with("Door", [0.0, 0.0, -8.0], [1.5, 2.2, 1.2]).with(
        "Sack",
        [-5.0, 0.0, 0.0],
        [0.8, 0.6, 0.8],
    )
}

/// What Ana is made to do, and the notices.
fn staged(action: &str) -> (String, Vec<Notice>) {
    let Draft { sequence, notices, .. } = drafted(&format!("ANA\nHm.\n\n{action}"), &mill());
    let name =
        |target: &bevy_director::prelude::TargetRef| target.entity_name().unwrap().to_owned();
    let walks = clips::<Walk>(&sequence).into_iter().filter(|it| !it.2.to.is_empty());
    let walks = walks.map(|(_, _, walk)| format!("walk {}", name(&walk.face.unwrap())));
    let looks = clips::<Gaze>(&sequence).into_iter().map(|it| format!("look {}", name(&it.2.at)));
    (walks.chain(looks).collect::<Vec<_>>().join(", "), notices)
}

#[test]
fn plain_actions_are_staged_however_they_are_put() {
    for (action, expected) in [
        ("ANA (30s) walks to Bo.", "walk Bo"),
        ("ANA, a miller, walks to the door.", "walk Door"),
        ("At last Ana walks to Bo.", "walk Bo"),
        ("Suddenly, Ana runs to the door.", "walk Door"),
        ("Without another word, Ana heads for the door.", "walk Door"),
        ("Ana walks slowly back up to the old door.", "walk Door"),
        ("Ana crosses the room to Bo.", "walk Bo"),
        ("Ana walks past the sack to the door.", "walk Door"),
        ("Ana walks to the door to let Bo out.", "walk Door"),
        ("Ana is walking toward Bo.", "walk Bo"),
        ("Ana approaches the door.", "walk Door"),
        ("Thunder rolls and Ana hurries to Bo.", "walk Bo"),
        ("Ana is staring at Bo.", "look Bo"),
        ("Ana looks up at Bo.", "look Bo"),
        ("Ana turns to face the door.", "look Door"),
        ("Ana watches E\u{301}lodie.", "look Élodie"),
    ] {
        assert_eq!(staged(action).0, expected, "{action}");
    }
}

#[test]
fn what_only_sounds_like_an_action_stages_nothing_and_is_listed() {
    for action in [
        "Ana is lit by the door.",
        "Ana is married to Bo.",
        "Ana is talking to Bo.",
        "Ana nearly walks to the door.",
        "Ana never looks at Bo.",
        "Ana looks like Bo.",
        "Ana looks away from Bo.",
        "Ana looks for the sack.",
        "Ana runs a hand over the door.",
        "Ana returns the sack to Bo.",
        "Ana moves the sack to the door.",
        "Ana turns the sack over.",
        "Ana waits for Bo.",
        "Ana stands up to Bo.",
        "Ana follows Bo's gaze.",
        "Ana follows Bo with her eyes.",
        "Ana comes to terms with Bo.",
        "Ana tells Bo to stop and walk to the door.",
        "If it rains, Ana walks to the door.",
        "...flying debris.",
    ] {
        let (staged, notices) = staged(action);
        assert!(staged.is_empty() && !notices.is_empty(), "{action}: {staged} {notices:?}");
        assert!(notices.iter().all(|it| it.line == 4 && !it.cause.contains("shot")), "{notices:?}");
    }
}

#[test]
fn description_is_summed_up_and_what_an_actor_was_asked_is_listed() {
    let weather = "The wind howls. Ana is tired. Rain falls on the mill.\n\n".repeat(50);
    let (_, notices) = staged(&format!("{weather}Ana juggles. Anna walks to the door."));
    let causes: Vec<_> = notices.iter().map(|it| it.cause.as_str()).collect();
    assert!(
        matches!(causes[..], [sum, one, other] if sum.contains("149 more") && one.contains("juggles") && other.contains("Anna")),
        "{causes:#?}"
    );
}

#[test]
fn speakers_and_their_words_are_found() {
    for (page, expected) in [
        (
            "FLYING DUTCHMAN\nAhoy.\n\nZOOM\nFast.\n\nLANDING OFFICER\nPapers.",
            &["Flying Dutchman: Ahoy.", "Zoom: Fast.", "Landing Officer: Papers."][..],
        ),
        ("E\u{301}LODIE\nFarine.", &["Élodie: Farine."]),
        (
            "标题：磨坊\n作者：我\n\n风很大。\n门开了。\n\n小明（画外音）\n（小声）\n面粉，\n盐。",
            &["小明: 面粉，盐。"],
        ),
        (
            "BANG!\nThe door flies open.\n\nANA\n*(quietly)*\nFlour.\n(softly) Now.",
            &["Ana: Flour.", "Ana: Now."],
        ),
        (
            "ANA\n~Row, row\n~Down the stream\n\n~Ana walks to the door",
            &["Ana: Row, row", "Ana: Down the stream", ": Ana walks to the door"],
        ),
        (
            "BO\nTen.\n  \nNO!\n  \n@小明\n盐。\n  \nINT. HALL - day\n  \nANA\nYes.",
            &["Bo: Ten. NO!", "小明: 盐。", "Ana: Yes."],
        ),
    ] {
        assert_eq!(said(&drafted(page, &mill()).sequence), expected, "{page}");
    }
    let unseen = drafted("ANA (V/O)\nLong ago.", &mill()).sequence;
    assert!(unseen.tracks.iter().any(|it| it.kind == Line::NAME && it.target.is_none()));
    let scenes =
        drafted("INT. MILL\n\nANA\nOne.\n\n.LANDING BAY - NIGHT\n\nANA\nTwo.", &mill()).sequence;
    assert_eq!(scenes.markers[1].name, "LANDING BAY - NIGHT");
}

#[test]
fn a_caret_joins_only_the_speech_just_before_and_never_ones_own() {
    let starts = |page| {
        Vec::from_iter(clips::<Line>(&drafted(page, &mill()).sequence).iter().map(|it| it.1.start))
    };
    assert!(matches!(starts("ANA\nA.\n\nBO ^\nB.\n\nANA ^\nC.")[..], [a, b, c] if a == b && b < c));
    assert!(matches!(starts("ANA\nA.\n\nIt rains.\n\nBO ^\nB.")[..], [a, b] if a < b));
    let parts = starts("ANA\nA.\n(beat)\nB.\n\nBO ^\nC.\n(beat)\nD.");
    assert!(matches!(parts[..], [a, b, c, d] if a == b && b < c && c == d), "{parts:?}");
}

#[test]
fn a_fade_has_its_colour_and_the_next_comes_back_from_it() {
    let page = "ANA\nA.\n\nFADE TO WHITE.\n\nINT. HALL\n\nFADE IN:\n\nANA\nB.\n\nFADE OUT.";
    let fades = clips::<Fade>(&drafted(page, &mill()).sequence);
    assert_eq!(Vec::from_iter(fades.iter().map(|it| it.2.color.to_srgba().red)), [1.0, 1.0, 0.0]);
}

#[test]
fn a_set_with_no_names_says_so() {
    let set = bevy_director::set::Set::of_meshes(&World::new()).unwrap();
    let refusal = draft_prompt("circle the tower", &set, &default()).unwrap_err().to_string();
    assert!(refusal.ends_with("that are to be filmed"), "{refusal}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_caption_fits_and_no_word_is_lost(speech in "(([a-z]{1,12}[,.]? ){1,60}|([风很大我们]{1,30}[，。]?){1,8})x") {
        let lines = clips::<Line>(&drafted(&format!("@Ana\n{speech}"), &Level::ground().person("Ana", 0.0, 0.0)).sequence);
        let width = |text: &str| text.chars().map(|it| if it.is_ascii() { 1 } else { 2 }).sum::<usize>();
        prop_assert!(lines.iter().all(|it| width(&it.2.text) <= 84));
        let all: String = lines.iter().map(|it| &*it.2.text).collect();
        prop_assert_eq!(all.replace(' ', ""), speech.replace(' ', ""));
    }
}
