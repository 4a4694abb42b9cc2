//! Drafting again keeps what the designer has touched.

use bevy::prelude::*;
use bevy_director::{dialogue::Line, draft::*, edit::*, prelude::*, sequence::Clip, tracks::*, *};

use crate::{clips, drafted, said, support::sets::Level};

const PAGE: &str = "EXT. YARD\n\nMARA\nThe first line is of a fair length.\n\nTOM\nSo is the second, I would say.\n\n\
    MARA\nThe third is the one that matters.\n\nTOM\nAnd the fourth one ends the scene.\n\nThe wind howls.";
const EARLIER: &str = "TOM\nA new line comes before all the others.\n\nMARA\nThe first";

/// Through a file, as between two days' work.
fn again(page: &str, old: &SequenceAsset, seed: u64) -> Draft {
    let old = parse_sequence(to_ron_string(old).unwrap().as_bytes()).unwrap();
    let draft =
        draft_screenplay(page, &Level::yard().set(), &DraftOptions::default().seed(seed).over(old))
            .unwrap();
    assert_eq!(TrackKinds::built_in().problems(&draft.sequence), []);
    draft
}

fn line(sequence: &SequenceAsset, words: &str) -> Clip {
    clips::<Line>(sequence).into_iter().find(|(.., line)| line.text.contains(words)).unwrap().1
}

#[test]
fn an_untouched_draft_follows_its_screenplay_and_another_seed_cuts_all_of_it_anew() {
    let (old, page) =
        (drafted(PAGE, &Level::yard()).sequence, PAGE.replace("MARA\nThe first", EARLIER));
    assert_eq!(again(PAGE, &old, 0).sequence, old);
    let fresh = draft_screenplay(&page, &Level::yard().set(), &DraftOptions::default().seed(1));
    let (fresh, new) = (fresh.unwrap().sequence, again(&page, &old, 1).sequence);
    assert_eq!((&new.shots, clips::<Line>(&new)), (&fresh.shots, clips::<Line>(&fresh)));
}

#[test]
fn a_touched_shot_stays_with_its_line_through_any_number_of_drafts() {
    let mut sequence = drafted(PAGE, &Level::yard()).sequence;
    let index = sequence
        .shots
        .iter()
        .rposition(|shot| shot.start <= line(&sequence, "third").start)
        .unwrap();
    sequence.shots[index].lens.vignette = Some(ScalarTrack::constant(0.5));
    let (own, lead) = (
        sequence.shots[index].clone(),
        line(&sequence, "third").start - sequence.shots[index].start,
    );
    for (seed, page) in [
        PAGE.replace("MARA\nThe first", EARLIER),
        PAGE.into(),
        PAGE.replace("fourth one", "last of all"),
    ]
    .iter()
    .enumerate()
    {
        sequence = again(page, &sequence, seed as u64 + 1).sequence;
        let kept: Vec<_> =
            sequence.shots.iter().filter(|shot| shot.lens.vignette.is_some()).collect();
        assert_eq!(kept, [&Shot { start: kept[0].start, ..own.clone() }]);
        assert!((line(&sequence, "third").start - kept[0].start - lead).abs() < 1e-3);
        assert!(sequence.shots.array_windows().all(|[a, b]| (a.end() - b.start).abs() < 2e-3));
        assert_eq!(said(&sequence), said(&drafted(page, &Level::yard()).sequence));
    }
}

#[test]
fn timings_additions_and_deletions_are_kept() {
    let (mut sequence, kinds) = (drafted(PAGE, &Level::yard()).sequence, TrackKinds::built_in());
    let second = line(&sequence, "second");
    Edit::InsertTime { at: second.start + 1.0, secs: 2.0 }.apply(&mut sequence, &kinds).unwrap();
    sequence.markers = vec![Marker::at(line(&sequence, "fourth").start + 0.5, "own")];
    sequence.aspect = Some(2.39);
    let pause = |it: &SequenceAsset| line(it, "third").start - line(it, "second").start;

    let page = PAGE.replace("MARA\nThe first", EARLIER);
    let new = again(&page, &again(&page, &sequence, 1).sequence, 2).sequence;
    assert_eq!((said(&new).len(), new.aspect), (5, Some(2.39)));
    assert!(
        (line(&new, "second").duration - second.duration - 2.0).abs() < 1e-3
            && (pause(&new) - pause(&sequence)).abs() < 1e-3
    );
    assert!(
        matches!(&new.markers[..], [own] if own.name == "own" && (own.time - line(&new, "fourth").start - 0.5).abs() < 1e-3)
    );
}

#[test]
fn an_edited_line_that_the_writer_has_cut_is_muted_and_not_lost() {
    let mut sequence = drafted(PAGE, &Level::yard()).sequence;
    let track = sequence
        .tracks
        .iter_mut()
        .find(|it| it.kind == "Line" && it.entity_name() == Some("tom"))
        .unwrap();
    track.clips[0].duration += 0.2;
    let page = PAGE.replace("So is the second, I would say.", "Quite.");
    let Draft { sequence, notices, .. } = again(&page, &sequence, 0);
    assert_eq!(said(&sequence), said(&drafted(&page, &Level::yard()).sequence));
    assert!(
        sequence
            .tracks
            .iter()
            .any(|track| track.mute && track.clips[0].data.as_str().contains("second"))
    );
    assert!(notices.iter().any(|it| it.line == 7 && it.cause.contains("muted")), "{notices:?}");
}

#[test]
fn a_sequence_that_was_made_by_hand_is_kept_and_the_draft_follows_it() {
    let mut own = crate::support::slider(4.0);
    own.texts.push(TextBlock::at(1.0, 2.0, "Mine"));
    let first = again(PAGE, &own, 0).sequence;
    for new in [&first, &again(PAGE, &first, 1).sequence] {
        assert_eq!(
            (&new.shots[0], &new.texts, new.shots[1].start, said(new).len()),
            (&own.shots[0], &own.texts, 4.0, 4)
        );
    }
}

#[test]
fn a_films_scenes_keep_their_changes_when_a_scene_is_put_before_them() {
    let (set, page) = (Level::yard().set(), format!("{PAGE}\n\nINT. HALL\n\nTOM\nLater."));
    let mut options = DraftOptions::default().film("film.dir.ron");
    let Draft { sequence, mut scenes, .. } = draft_screenplay(&page, &set, &options).unwrap();
    scenes[1].1.shots[0].name = Some("Mine".into());
    (options.previous, options.previous_scenes) = (Some(sequence), scenes);
    let film = draft_screenplay(
        &format!("EXT. ROAD\n\nMARA\nEarlier.\n\n{page}\n\nMARA\nMuch later."),
        &set,
        &options,
    )
    .unwrap();
    assert_eq!(
        (film.scenes[2].1.shots[0].name.as_deref(), said(&film.scenes[2].1).len()),
        (Some("Mine"), 2)
    );
    let lengths: Vec<_> =
        clips::<NestedSequence>(&film.sequence).iter().map(|(_, clip, _)| clip.duration).collect();
    assert!(
        lengths.len() == 3
            && lengths
                .iter()
                .zip(&film.scenes)
                .all(|(secs, (_, it))| (secs - it.duration()).abs() < 1e-3)
    );
    options.film = None;
    assert_eq!(draft_screenplay(&page, &set, &options), Err(DraftError::FilmOfFiles));
}

/// The film of `tests/fixtures/drafts_0.9`, which the release drafted on the yard, and a designer then changed.
#[test]
fn a_film_that_the_release_drafted_keeps_its_changes_when_it_is_drafted_again() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/drafts_0.9");
    let load = |file: &str| loader::load_sequence(&folder.join(file)).unwrap();
    let page = std::fs::read_to_string(folder.join("film.fountain")).unwrap();
    let mut options = DraftOptions::default().film("film.dir.ron").over(load("film.dir.ron"));
    let files = clips::<NestedSequence>(&load("film.dir.ron")).into_iter().map(|it| it.2.file);
    options.previous_scenes = files.map(|file| (file.clone(), load(&file))).collect();
    let page = page.replace("TOM\nIt was full", "TOM\nA new line.\n\nTOM\nIt was full");
    let film = draft_screenplay(&page, &Level::yard().set(), &options).unwrap();

    let paths = |all: &[(String, SequenceAsset)]| Vec::from_iter(all.iter().map(|it| it.0.clone()));
    assert_eq!(paths(&film.scenes), paths(&options.previous_scenes));
    let [(_, yard), (_, hall), (_, again)] = &film.scenes[..] else { panic!("three scenes") };
    assert_eq!(
        said(yard),
        ["Mara: It is dry.", "tom: A new line.", "tom: It was full at dawn.", "Mara: Yes."]
    );
    assert_eq!(yard.shots[0].name.as_deref(), Some("Mine"));
    let splash = yard.markers.iter().find(|it| it.name == "splash").unwrap();
    assert!((splash.time - line(yard, "full at dawn").start - 0.5).abs() < 0.01);
    assert_eq!(said(hall), ["tom: Much later, as the designer has it.", "Mara: Yes."]);
    assert_eq!(clips::<Gaze>(again).len(), clips::<Gaze>(&options.previous_scenes[2].1).len());
    assert_eq!(film.sequence.texts[0].text, "Act one");
}
