//! What a command does when it is told nothing more, and what it says.

use bevy::prelude::*;
use bevy_director::{dialogue::*, edit::*, prelude::*, tracks::*};

use crate::{
    room::{FLOOR, Room},
    support::{designer::Designer, puppets::WALK_SPEED, slide, slider},
};
use KeyCode::*;

#[test]
fn the_actor_button_cues_whoever_is_selected_and_never_a_chair() {
    let mut room = Room::open(10.0);
    room.select("friend");
    room.tap(KeyS);
    room.click_on(crate::room::STOOL);
    room.step();
    room.press("Actor");
    room.pick("Wave");
    let cued: Vec<_> = room.take().actors.iter().map(|it| it.target.entity_name()).collect();
    assert_eq!(cued, [Some("friend")]);
}

#[test]
fn attach_lists_everybodys_hands_and_keeps_the_prop() {
    let mut room = Room::open(10.0);
    room.select("cup");
    room.press("Track");
    room.pick("Attach");
    room.step();
    for hand in ["hero/right_hand", "hero/left_hand", "friend/right_hand"] {
        assert!(room.shows(hand), "{hand}");
    }
    room.pick("friend/left_hand");
    room.step();
    let attach = room.clips::<Attach>("cup").remove(0).1;
    assert_eq!((&*attach.to, attach.then), ("friend/left_hand", AfterRide::Keep));
}

#[test]
fn a_fade_at_the_end_fades_out_in_every_branch() {
    let mut d = Designer::editing(slider(2.0));
    d.tap(End);
    d.press("Track");
    d.pick("Choice");
    d.type_text("Fight / Run / Hide");
    d.tap(Enter);
    d.tap(Escape);
    d.tap(End);
    d.press("Track");
    d.pick("Fade");
    let sequence = d.take().clone();
    d.tap(Backquote);
    for option in 0..3 {
        d.run(2.0);
        d.play(sequence.clone());
        d.skip();
        d.command(|commands| commands.choose_option(option));
        let mut darkness = vec![0.0];
        while d.phase() == DirectorPhase::Shooting {
            darkness.push(d.resource::<ScreenFade>().color.alpha());
            d.step_by(0.05);
        }
        assert!(
            darkness.last() == Some(&1.0) && darkness[9] == 0.0,
            "option {option}: {darkness:?}"
        );
        assert!(
            darkness.windows(2).all(|it| (0.0..0.3).contains(&(it[1] - it[0]))),
            "option {option}: {darkness:?}"
        );
    }
}

#[test]
fn a_ticked_speed_starts_at_the_walkers_own() {
    let mut room = Room::open(20.0);
    room.select("hero");
    room.tap(KeyW);
    room.click_on(FLOOR);
    room.tap(Enter);
    let (hero, t) = (room.hero, room.clips::<Walk>("hero")[0].0.duration / 2.0);
    room.go_to(t);
    let halfway = room.at(hero);
    room.press("Fold the dock");
    let cell = room.cell("Anim speed");
    room.click_at(cell);
    room.run(0.1);
    let speed = room.clips::<Walk>("hero")[0].1.anim_speed.unwrap();
    assert!((speed - WALK_SPEED).abs() < 0.15 && room.at(hero).distance(halfway) < 0.2, "{speed}");
}

#[test]
fn a_reworded_line_gets_its_time_and_what_follows_makes_room() {
    let lines = Track::of()
        .on("hero")
        .clip(0.5, 1.0, Line::new("No."))
        .clip(2.0, 1.0, Line::new("Go."))
        .build();
    let mut d = Designer::editing(SequenceAsset { tracks: vec![lines], ..slider(4.0) });
    let (before, words) =
        (d.take().clone(), "No, and I will tell you why, though it takes all night.");
    d.press("No.");
    d.enter("Text", words);
    let [first, second] = [0, 1].map(|place| d.clips::<Line>("hero")[place].0.clone());
    assert!(first.duration >= Line::reading_secs(words) - 0.05, "{}", first.duration);
    assert!(
        (second.start - first.end() - 0.5).abs() < 0.01
            && (d.take().duration() - second.end() - 1.0).abs() < 0.01
    );
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), before);
}

fn three_shots() -> Designer {
    let mut gaze = Track::of().on("hero").clip(1.0, 4.5, Gaze::at_entity("friend")).build();
    (gaze.clips[0].fade_in, gaze.clips[0].fade_out) = (0.4, 0.4);
    let lines = Track::of()
        .on("hero")
        .clip(4.5, 1.0, Line::new("One"))
        .clip(9.0, 1.0, Line::new("Two"))
        .build();
    let shots = vec![slide(0.0, 4.0, 0.0), slide(4.0, 4.0, 9.0), slide(8.0, 4.0, 19.0)];
    Designer::editing(SequenceAsset { shots, tracks: vec![gaze, lines], ..default() })
}

#[test]
fn a_revision_says_what_else_it_changed_and_splits_no_gaze() {
    let mut d = three_shots();
    d.click_in("Shots", 6.0);
    d.chord(&[ShiftLeft, Delete]);
    d.assert_says("removed 1 Line clip, changed the length of 1 Gaze clip, moved 1 thing");

    d.ctrl(KeyZ);
    d.tap(Digit3);
    let [second, last] = ["Card 2", "Card 3"].map(|card| d.control(card));
    d.drag(last, second - last);
    d.assert_says("That also");
    let [(gaze, _)] = &d.clips::<Gaze>("hero")[..] else { panic!("it is split") };
    assert_eq!((gaze.start, gaze.duration, gaze.fade_in, gaze.fade_out), (1.0, 3.0, 0.4, 0.4));
}

#[test]
fn a_long_message_is_shown_whole_in_a_small_window() {
    let mut d = three_shots();
    d.resize(960, 540);
    let message = format!("{}and that is the end.", "This message goes on, ".repeat(12));
    d.world().resource_mut::<DirectorsCutState>().status = message.clone();
    d.run(0.2);
    let nodes = d.all::<Text>();
    let is_whole = |&node: &Entity| {
        let (place, card) = (d.place_of(node), d.place_of(d.get::<ChildOf>(node).parent()));
        let text = d.get::<bevy::text::TextLayoutInfo>(node).size;
        d.get::<Text>(node).0 == message
            && text.x <= place.width() + 1.0
            && text.y > 30.0
            && card.union(place) == card
            && card.min.min_element() >= 0.0
            && card.max.cmple(Vec2::new(960.0, 540.0)).all()
    };
    assert!(nodes.iter().any(is_whole));
}

#[test]
fn notes_lie_on_a_shot_or_a_moment_go_with_it_and_are_not_played() {
    let mut d = three_shots();
    let mut note = |lane, t, words| {
        d.tap(Escape);
        d.click_in(lane, t);
        d.chord(&[ShiftLeft, KeyM]);
        d.type_text(words);
        d.tap(Enter);
    };
    note("Shots", 10.0, "Hold longer");
    note("0s", 5.0, "He blinks");
    d.session_mut().apply(Edit::InsertTime { at: 4.0, secs: 2.0 }).unwrap();
    let notes = d.take().tracks.iter().filter(|it| it.kind == Note::NAME).flat_map(|it| &it.clips);
    let mut notes: Vec<_> = notes.map(|it| (it.data::<Note>().unwrap().text, it.start)).collect();
    notes.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(notes, [("He blinks".into(), 7.0), ("Hold longer".into(), 10.0)]);
    d.go_to(11.0);
    assert!(d.resource::<ActiveTexts>().blocks.iter().all(|it| it.block.text == "Two"));
}
