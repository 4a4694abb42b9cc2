//! A writer rewrites while a designer edits. Every edit stays in its place, or is muted and listed.

use bevy::prelude::*;
use bevy_director::{dialogue::Line, draft::*, prelude::*, sequence::Clip, tracks::*, *};
use proptest::prelude::*;

use crate::{
    clips, said,
    support::{
        seeded,
        sets::{Level, conversation},
    },
};

/// Through files, as between two days' work.
fn again(page: &str, old: Option<&Draft>) -> Draft {
    let stored =
        |it: &SequenceAsset| parse_sequence(to_ron_string(it).unwrap().as_bytes()).unwrap();
    let mut options = DraftOptions::default().film("film.dir.ron");
    options.previous = old.map(|it| stored(&it.sequence));
    options.previous_scenes =
        old.iter().flat_map(|it| &it.scenes).map(|it| (it.0.clone(), stored(&it.1))).collect();
    draft_screenplay(page, &Level::yard().set(), &options).unwrap()
}

fn change<K: TrackKind>(
    sequence: &mut SequenceAsset,
    start: f32,
    edit: impl FnOnce(&mut Clip, &mut K),
) {
    let tracks = sequence.tracks.iter_mut().filter(|it| it.kind == K::NAME && !it.mute);
    let clip = tracks.flat_map(|it| &mut it.clips).find(|it| it.start == start).unwrap();
    let mut data = clip.data().unwrap();
    edit(clip, &mut data);
    clip.data = Track::of().clip(0.0, 1.0, data).build().clips.remove(0).data;
}

const YARD: &str = "EXT. YARD - DAY\n\nMARA\nIt is dry.\n\nTOM\nYes.\n\n";
const HALL: &str = "INT. HALL - NIGHT\n\nTOM\nLater on.\n\nMARA\nYes.\n\n";

fn film() -> Draft {
    let mut film = again(&format!("{YARD}{HALL}"), None);
    film.scenes[0].1.shots[0].name = Some("Mine".into());
    film
}

fn edited_scenes(film: &Draft) -> Vec<bool> {
    film.scenes.iter().map(|(_, it)| it.shots[0].name.as_deref() == Some("Mine")).collect()
}

#[test]
fn a_scenes_clip_keeps_its_fade_and_still_plays_all_of_the_scene() {
    let mut old = film();
    change(&mut old.sequence, 0.0, |clip, _: &mut NestedSequence| clip.fade_in = 0.5);
    for page in [format!("{YARD}{HALL}"), format!("{YARD}MARA\nOne more line.\n\n{HALL}")] {
        let new = again(&page, Some(&again(&page, Some(&old))));
        let [(_, first, _), (_, second, _)] = &clips::<NestedSequence>(&new.sequence)[..] else {
            panic!()
        };
        assert!(first.fade_in == 0.5 && (first.duration - new.scenes[0].1.duration()).abs() < 2e-3);
        assert!((second.start - first.end()).abs() < 2e-3);
    }
}

#[test]
fn a_scene_is_known_by_what_happens_in_it() {
    let old = film();
    let dusk = again(&format!("{}{HALL}", YARD.replace("DAY", "DUSK")), Some(&old));
    assert_eq!((edited_scenes(&dusk), &dusk.scenes[0].0), (vec![true, false], &old.scenes[0].0));
    let twin = again(&format!("EXT. YARD - DAY\n\nTOM\nEarlier.\n\n{YARD}{HALL}"), Some(&old));
    assert_eq!(
        (edited_scenes(&twin), &twin.scenes[1].0),
        (vec![false, true, false], &old.scenes[0].0)
    );
    assert_eq!(edited_scenes(&again(&format!("{HALL}{YARD}"), Some(&old))), [false, true]);
}

#[test]
fn a_removed_scene_does_not_play_though_its_clip_was_edited() {
    let mut old = film();
    change(&mut old.sequence, 0.0, |clip, _: &mut NestedSequence| clip.fade_in = 0.5);
    let new = again(HALL, Some(&old));
    assert_eq!(clips::<NestedSequence>(&new.sequence).len(), 1);
    assert!((new.sequence.duration() - new.scenes[0].1.duration()).abs() < 2e-3);
    assert!(new.sequence.tracks.iter().any(|it| it.mute && it.clips[0].fade_in == 0.5));
    assert!(new.notices.iter().any(|it| it.cause.contains("muted")), "{:?}", new.notices);
}

#[test]
fn a_film_with_a_narrator_is_still_a_film() {
    let mut old = film();
    old.sequence.tracks.push(Track::of().clip(1.0, 2.0, Line::new("Long ago.")).build());
    let new = again(&format!("{YARD}{HALL}"), Some(&old));
    assert_eq!(
        (edited_scenes(&new), said(&new.sequence)),
        (vec![true, false], vec![": Long ago.".into()])
    );
}

#[test]
fn an_edit_of_only_spaces_is_an_edit() {
    let mut old = again(YARD, None);
    change(&mut old.sequence, 3.2, |_, line: &mut Line| line.text = "It is  dry.".into());
    assert_eq!(said(&again(YARD, Some(&old)).sequence)[0], "Mara: It is  dry.");
}

#[test]
fn an_edit_does_not_hide_new_words_of_the_second_of_two_at_once() {
    let page = "MARA\nRun!\n\nTOM ^\nStay!";
    let mut old = again(page, None);
    let his = old
        .sequence
        .tracks
        .iter_mut()
        .find(|it| it.kind == Line::NAME && it.entity_name() == Some("tom"));
    his.unwrap().clips[0].duration += 0.1;
    let new = again(&page.replace("Stay", "Hide"), Some(&old));
    assert!(
        said(&new.sequence).contains(&"tom: Hide!".into())
            && new.notices[0].cause.contains("Stay!")
    );
}

#[test]
fn an_earlier_line_of_the_same_words_takes_neither_the_marker_nor_the_id() {
    let mut old = again(YARD, None);
    let (_, yes, line) = clips::<Line>(&old.sequence).remove(1);
    old.sequence.markers.push(Marker::at(yes.start, "nod"));
    let new = again(&YARD.replace("MARA", "TOM\nYes.\n\nMARA"), Some(&old)).sequence;
    let lines = clips::<Line>(&new);
    assert!((new.markers[0].time - lines[2].1.start).abs() < 2e-3);
    assert!(lines[2].2.id == line.id && lines[0].2.id != line.id);
}

#[test]
fn shots_far_from_a_change_stay_as_they_were() {
    let page = conversation(3, 2, 24, false).replace("P0", "MARA").replace("P1", "TOM");
    let old = again(&page, None);
    let new =
        again(&page.replace("Line 12 ", "A new line comes first.\n(beat)\nLine 12 "), Some(&old))
            .sequence;
    let is_kept = |shot: &&Shot| {
        new.shots.iter().any(|it| **shot == Shot { start: shot.start, ..it.clone() })
    };
    let recut: f32 =
        old.sequence.shots.iter().filter(|it| !is_kept(it)).map(|it| it.duration).sum();
    assert!(recut < 14.0 && old.sequence.duration() > 70.0, "{recut} s were cut anew");
    assert!(new.shots.array_windows().all(|[a, b]| (a.end() - b.start).abs() < 2e-3));
}

#[test]
fn a_shot_that_the_level_now_blocks_is_cut_anew() {
    let old = again(YARD, None).sequence;
    let eye = old.shots[1].camera_keys()[0].pos;
    let set = Level::yard().with("post", eye.with_y(0.0), [0.3, 4.0, 0.3]).set();
    let new = draft_screenplay(YARD, &set, &DraftOptions::default().over(old)).unwrap().sequence;
    assert_eq!(cinematography::SetCheck::new(&set).problems(&new), []);
}

/// A speaker and their words. Those with a number are said only once.
type Page = Vec<(&'static str, String)>;

fn written(page: &Page) -> String {
    page.iter().fold("EXT. YARD\n\n".into(), |all, (who, words)| format!("{all}{who}\n{words}\n\n"))
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_edit_is_in_its_place_or_listed(
        edits in prop::collection::btree_map(0..8_usize, 0..4_u8, 1..6),
        rewrites in prop::collection::vec((0..5_u8, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..5),
    ) {
        let mut page: Page = (0..8).map(|n| (["MARA", "TOM"][n % 2], format!("Number {n} is said."))).collect();
        let mut old = again(&written(&page), None);
        let lines = clips::<Line>(&old.sequence);
        for (n, kind) in &edits {
            let (start, tag, sequence) = (lines[*n].1.start, format!("edit {n}"), &mut old.sequence);
            match kind {
                0 => sequence.markers.push(Marker::at(start, tag)),
                1 => sequence.texts.push(TextBlock::at(start, 1.0, tag)),
                2 => sequence.tracks.push(Track::of().clip(start, 1.0, Sound::new(tag, SoundRole::Effect)).build()),
                _ => change(sequence, start, |_, line: &mut Line| line.name = tag),
            }
        }
        for (turn, (kind, at, to)) in rewrites.iter().enumerate() {
            let (at, to) = (at.index(page.len()), to.index(page.len()));
            match kind {
                0 => drop(page.remove(at)),
                1 => page.insert(at, ("TOM", "Yes.".into())),
                2 => page.insert(at, ("MARA", format!("Fresh words, take {turn}!"))),
                3 => page[at].1 += " Truly.",
                _ => page.swap(at, to),
            }
        }
        let Draft { sequence, notices, .. } = again(&written(&page), Some(&old));
        let lines = clips::<Line>(&sequence);
        prop_assert_eq!(Vec::from_iter(lines.iter().map(|it| &it.2.text)), Vec::from_iter(page.iter().map(|it| &it.1)));
        let file = to_ron_string(&sequence).unwrap();
        for n in edits.keys() {
            let (tag, words) = (format!("edit {n}"), format!("Number {n} is said."));
            let markers = sequence.markers.iter().map(|it| (it.name.clone(), it.time));
            let texts = sequence.texts.iter().map(|it| (it.text.clone(), it.start));
            let sounds = clips::<Sound>(&sequence).into_iter().map(|it| (it.2.file, it.1.start));
            let names = lines.iter().map(|it| (it.2.name.clone(), it.1.start));
            let plays_at = markers.chain(texts).chain(sounds).chain(names).find(|it| it.0 == tag).map(|it| it.1);
            let own = lines.iter().find(|it| it.2.text.starts_with(&words));
            let is_listed = notices.iter().any(|it| it.cause.contains(&words));
            prop_assert!(file.contains(&tag), "{tag} is lost");
            match own {
                Some((_, clip, line)) if line.text == words || !is_listed => {
                    prop_assert!(plays_at.is_some_and(|at| (at - clip.start).abs() < 2e-3), "{tag} in {page:?}")
                }
                _ => prop_assert!(is_listed, "{tag} is not listed for {page:?}"),
            }
        }
    }
}
