//! The built-in reader of prompts.

use bevy::prelude::*;
use bevy_director::{cinematography::SetCheck, draft::*, tracks::TrackKinds};

use crate::{Screening, support::sets::Level};

fn shots(prompt: &str) -> (Vec<String>, Draft) {
    let set = Level::yard().set();
    let draft = draft_prompt(prompt, &set, &default()).unwrap();
    assert_eq!(
        [
            SetCheck::new(&set).problems(&draft.sequence),
            TrackKinds::built_in().problems(&draft.sequence)
        ]
        .concat(),
        []
    );
    (draft.sequence.shots.iter().map(|shot| shot.name.clone().unwrap()).collect(), draft)
}

#[test]
fn show_my_kingdom_flies_in_descends_circles_and_ends_on_a_detail() {
    let (names, Draft { sequence, notices, .. }) = shots("Show my kingdom");
    assert_eq!(names, ["Fly in: tower", "Crane down: tower", "Orbit: tower", "Dolly in: tom"]);
    assert_eq!(notices, []);
    let (mut screening, tower) =
        (Screening::new(&Level::yard(), &sequence), Vec3::new(12.0, 8.0, -12.0));
    let mut ends = |shot: usize| {
        [sequence.shots[shot].start + 0.01, sequence.shots[shot].end() - 0.01].map(|t| {
            assert!(!screening.go_to(t).is_in_geometry() && (shot == 3 || screening.frames(tower)));
            screening.game.eye() - tower
        })
    };
    let [flight, descent, circle, _] = [0, 1, 2, 3].map(&mut ends);
    assert!(
        flight[0].y > 30.0
            && flight[1].length() < 0.7 * flight[0].length()
            && descent[1].y < descent[0].y - 10.0
    );
    assert!(circle[0].xz().angle_to(circle[1].xz()).abs() > 2.0);
    assert!(screening.sees(1) && screening.size_of(1) < 1.5);
}

#[test]
fn shot_language_and_the_sets_names_are_understood() {
    for (prompt, expected) in [
        (
            "fly in over the castle gate, circle the tower, end on Mara",
            &["Fly in: Castle_Gate", "Orbit: tower", "Dolly in: Mara"][..],
        ),
        (
            "Start on the WELL. Then a close-up of tom and slowly push in on mara",
            &["Establishing: well", "Close-up: tom", "Dolly in: Mara"],
        ),
        (
            "two shot of Mara and Tom; over Tom's shoulder on Mara",
            &["Two-shot", "Over the shoulder: Mara"],
        ),
        ("crane down to the well and then orbit it", &["Crane down: well", "Orbit: well"]),
    ] {
        let (names, draft) = shots(prompt);
        assert_eq!(
            (&names[..], &draft.notices[..]),
            (&Vec::from_iter(expected.iter().map(|it| it.to_string()))[..], &[][..]),
            "{prompt}"
        );
    }
    assert_eq!(shots("circle the tower for 7.5 seconds").1.sequence.duration(), 7.5);
}

#[test]
fn the_rest_is_listed_or_refused() {
    let (names, draft) = shots("circle the dragon, make it epic, close on Tom");
    assert_eq!(
        (names, draft.notices.len(), draft.sequence.markers.len()),
        (vec!["Close-up: tom".into()], 2, 2)
    );
    for prompt in ["", "show the dragon", "qwerty uiop"] {
        let refusal =
            draft_prompt(prompt, &Level::yard().set(), &default()).unwrap_err().to_string();
        assert!(refusal.contains("such as: tower"), "{refusal}");
    }
    assert!(matches!(
        draft_prompt(&"orbit ".repeat(1000), &Level::yard().set(), &default()),
        Err(DraftError::TooLarge(_))
    ));
}

#[test]
fn faces_are_lit_when_the_prompt_asks() {
    let (plain, unlit) = shots("Close on Mara");
    assert_eq!(unlit.sequence.tracks, []);
    assert_eq!(shots("Close on Mara as her face lights up").1.sequence.tracks, []);
    for prompt in ["Close on Mara, and light the faces", "Close on Mara with face lighting"] {
        let (names, Draft { sequence, notices, .. }) = shots(prompt);
        let [light] = &sequence.tracks[..] else { panic!("{prompt}") };
        assert_eq!((&*light.kind, light.clips[0].end()), ("FaceLight", sequence.duration()));
        assert_eq!((names, notices), (plain.clone(), vec![]));
    }
}
