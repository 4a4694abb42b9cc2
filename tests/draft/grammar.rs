//! A draft keeps to film grammar, whatever the set.

use bevy::prelude::*;
use bevy_director::{
    cinematography::SetCheck, dialogue::Line, draft::*, eval::bake, prelude::*, sequence::Clip,
    tracks::TrackKinds, *,
};

use crate::{
    Screening, clips, drafted,
    support::sets::{Level, conversation},
};

const STYLES: [Style; 3] = [Style::Calm, Style::Tense, Style::Action];

/// What a viewer would find wrong with the draft on one seeded set.
fn faults(seed: u64) -> Vec<String> {
    let speakers = [2, 2, 3, 2, 4, 1, 2, 5][seed as usize % 8];
    let (level, page) = (
        Level::seeded(seed, speakers, 24),
        conversation(seed, speakers, 6, seed.is_multiple_of(3)),
    );
    let options = DraftOptions::default().seed(seed).style(STYLES[seed as usize / 3 % 3]);
    let sequence = draft_screenplay(&page, &level.set(), &options).unwrap().sequence;
    let lines: Vec<_> = clips::<Line>(&sequence)
        .into_iter()
        .map(|(who, clip, _)| (who[1..].parse::<usize>().unwrap(), clip))
        .collect();
    let partner = |line: usize| lines[if line == 0 { 1 } else { line - 1 }].0;
    let (mut screening, mut faults) = (Screening::new(&level, &sequence), Vec::new());
    let mut note = |is_fault: bool, what: &str, t: f32| {
        faults.extend(is_fault.then(|| format!("set {seed} at {t} s: {what}")))
    };

    for (index, (speaker, clip)) in lines.iter().enumerate() {
        for t in [0.05, 0.5, 0.95].map(|share| clip.start + clip.duration * share) {
            let seen = screening.go_to(t);
            note(
                !seen.sees(*speaker) && !seen.sees(partner(index)),
                "neither speaker nor listener is in view",
                t,
            );
        }
    }
    let mut last = None;
    for shot in &sequence.shots {
        note(shot.duration < 1.15, "the shot is too short to read", shot.start);
        let line =
            lines.iter().position(|(_, clip)| clip.end() > shot.start).unwrap_or(lines.len() - 1);
        let (one, other) = (lines[line].0, partner(line));
        let seen = screening.go_to(shot.start + 0.002);
        let (eye, face) = (seen.game.eye(), seen.face(one));
        if let Some((before, sizes)) = last.take() as Option<(Vec3, Vec<Option<f32>>)> {
            let side = |eye: Vec3| (seen.face(other) - face).xz().perp_dot((eye - face).xz());
            note(
                one != other && side(before) * side(eye) < 0.0,
                "the cut crosses the line",
                shot.start,
            );
            let is_same_size =
                sizes[one].is_some_and(|size| (size / seen.size_of(one)).ln().abs() < 0.2);
            let is_jump = is_same_size
                && seen.frames(face)
                && (before - face).angle_between(eye - face) < 30_f32.to_radians();
            note(is_jump, "a jump cut", shot.start);
        }
        for t in [0.002, shot.duration / 2.0, shot.duration - 0.002].map(|t| shot.start + t) {
            note(screening.go_to(t).is_in_geometry(), "the camera is inside something", t);
        }
        let size =
            |person| screening.frames(screening.face(person)).then(|| screening.size_of(person));
        last = Some((screening.game.eye(), (0..speakers).map(size).collect()));
    }
    let problems = [
        TrackKinds::built_in().problems(&sequence),
        SetCheck::new(&level.set()).problems(&sequence),
    ];
    faults.extend(problems.concat().iter().map(|problem| format!("set {seed}: {problem}")));
    faults
}

#[test]
fn the_first_hundred_seeded_sets_are_filmed_without_a_fault() {
    assert_eq!((0..100).flat_map(faults).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_second_hundred_seeded_sets_are_filmed_without_a_fault() {
    assert_eq!((100..200).flat_map(faults).collect::<Vec<_>>(), [""; 0]);
}

fn pair() -> Level {
    Level::ground().person("p0", -0.9, 0.0).person("p1", 0.9, 0.0)
}

#[test]
fn a_dialogue_is_established_and_closes_in_with_matching_reverses_and_reactions() {
    let sequence = drafted(&conversation(1, 2, 24, false), &pair()).sequence;
    let mut screening = Screening::new(&pair(), &sequence);
    let opening = screening.go_to(1.0);
    assert!(opening.sees(0) && opening.sees(1) && opening.size_of(0) > 6.0);
    assert!(opening.game.view().forward().y > -0.1, "it shows the skyline, not the floor");

    // Whom each shot of one person is named after, and its size.
    let single = |shot: &Shot| {
        let person: usize = shot.name.as_ref()?.split_once(": p")?.1.parse().ok()?;
        let seen = screening.go_to(shot.start + 0.01);
        let (own, other) = (seen.place_of(seen.face(person))?, seen.face(1 - person));
        let looks_right = seen.game.view().right().dot(other - seen.face(person)) > 0.0;
        assert!(if looks_right { own.x < -0.1 } else { own.x > 0.1 }, "room to look into: {own}");
        assert!(
            own.y > 0.15 && seen.frames(seen.level.people[person].foot + Vec3::Y * 1.82),
            "headroom: {own}"
        );
        Some((person, seen.size_of(person), shot.start..shot.end()))
    };
    let singles: Vec<_> = sequence.shots.iter().filter_map(single).collect();
    let (first, last) = (singles[0].1, singles[singles.len() - 1].1);
    assert!(last < 0.65 * first, "from {first} m to {last} m");
    let reverses = || singles.array_windows().filter(|[a, b]| a.0 != b.0);
    let matched = reverses().filter(|[a, b]| (a.1 / b.1).ln().abs() < 0.1).count();
    assert!(
        reverses().count() >= 10 && matched + 3 >= reverses().count(),
        "{matched} of {}",
        reverses().count()
    );
    let is_reaction = |(who, clip, _): &(String, Clip, Line)| {
        singles.iter().any(|(person, _, span)| {
            *who != format!("p{person}") && span.contains(&(clip.end() - 0.5))
        })
    };
    let reactions = clips::<Line>(&sequence).iter().filter(|it| is_reaction(it)).count();
    assert!((2..=14).contains(&reactions), "{reactions} reaction shots");
}

#[test]
fn a_seed_and_a_style_give_another_take_and_the_same_inputs_the_same_bytes() {
    let page = conversation(2, 2, 16, false);
    let take = |seed, style| {
        draft_screenplay(&page, &pair().set(), &DraftOptions::default().seed(seed).style(style))
            .unwrap()
            .sequence
    };
    assert_eq!(
        to_ron_string(&take(3, Style::Tense)).unwrap(),
        to_ron_string(&take(3, Style::Tense)).unwrap()
    );
    let takes: Vec<_> = (0..4).map(|seed| take(seed, Style::Calm).shots).collect();
    assert!(takes.array_windows().all(|[a, b]| a != b));
    let [calm, tense, action] =
        STYLES.map(|style| take(0, style)).map(|it| it.duration() / it.shots.len() as f32);
    assert!(calm > tense && tense > action, "shots of {calm}, {tense} and {action} s");
}

#[test]
fn a_narrow_screen_is_framed_for() {
    let options = DraftOptions::default().aspect(9.0 / 16.0);
    let sequence =
        draft_screenplay(&conversation(4, 2, 8, false), &pair().set(), &options).unwrap().sequence;
    assert_eq!(SetCheck::new(&pair().set()).aspects([9.0 / 16.0, 2.39]).problems(&sequence), []);
}

#[test]
fn a_small_room_is_filmed_from_inside_and_a_walled_in_speaker_is_reported() {
    let walled = |half: f32, level: Level| {
        let (long, thin) = (2.0 * half + 0.4, 0.2);
        (level.with("north", [0.0, 0.0, -half - 0.1], [long, 2.4, thin]).with(
            "south",
            [0.0, 0.0, half + 0.1],
            [long, 2.4, thin],
        ))
        .with("west", [-half - 0.1, 0.0, 0.0], [thin, 2.4, long])
        .with("east", [half + 0.1, 0.0, 0.0], [thin, 2.4, long])
        .with("roof", [0.0, 2.4, 0.0], [long, thin, long])
    };
    let room = walled(1.8, pair());
    let draft = drafted(&conversation(5, 2, 6, false), &room);
    assert_eq!(
        (draft.notices, SetCheck::new(&room.set()).problems(&draft.sequence)),
        (vec![], vec![])
    );
    let mut screening = Screening::new(&room, &draft.sequence);
    assert!(
        draft.sequence.shots.iter().all(|it| screening
            .go_to(it.start + 0.1)
            .game
            .eye()
            .xz()
            .abs()
            .max_element()
            < 1.7)
    );

    let cupboard =
        drafted("P0\nLet me out.", &walled(0.35, Level::ground().person("p0", 0.0, 0.0)));
    assert!(
        cupboard.notices.iter().any(|it| it.cause.contains("no camera has a clear view")),
        "{:?}",
        cupboard.notices
    );
    assert!(bake(&cupboard.sequence).is_ok());
}
