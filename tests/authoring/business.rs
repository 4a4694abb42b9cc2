//! Sitting, handling props and marks, each by one command.

use bevy::prelude::*;
use bevy_director::{actors::LastingPose, edit::Edit, prelude::*, tracks::*};

use crate::{
    room::*,
    support::{entity, puppets::*},
};
use KeyCode::*;

fn sit_down(room: &mut Room) {
    room.select("hero");
    room.tap(KeyS);
    room.click_on(STOOL);
}

fn command(room: &mut Room, name: &str, point: [f32; 3]) {
    room.order(name);
    room.click_on(point);
    room.step();
}

/// The hero fetches the key and gives it to the friend, who puts it on the crate. Then he sits down.
fn errand(room: &mut Room) -> Vec<SequenceAsset> {
    let mut versions = vec![room.take().clone()];
    room.select("hero");
    for (name, point) in
        [("Pick up", KEY), ("Hand over", [3.0, 1.0, 2.5]), ("Put down", CRATE), ("Sit", STOOL)]
    {
        match name {
            "Put down" => room.select("friend"),
            "Sit" => room.select("hero"),
            _ => {}
        }
        command(room, name, point);
        assert_ne!(versions.last(), Some(room.take()), "{name}: {}", room.editor().status);
        versions.push(room.take().clone());
    }
    versions
}

#[test]
fn sitting_takes_three_gestures_and_lasts_past_the_take() {
    let mut room = Room::open(3.0);
    let (before, hero) = (room.take().clone(), room.hero);
    room.gestures = 0;
    room.click_on([-2.0, 1.0, 1.5]);
    room.press("Sit");
    room.click_on(STOOL);
    assert_eq!(room.gestures, 3);
    room.step();
    assert!(room.is_seated(hero), "{}", room.editor().status);
    let [(clip, sit)] = &room.clips::<Sit>("hero")[..] else { panic!() };
    assert!(sit.on == "stool" && (clip.end() - room.take().duration()).abs() < 1e-4);
    assert!(
        clip.duration > 4.0 / WALK_SPEED + 1.0,
        "the shot has grown, so that he need not hurry"
    );
    assert_eq!(room.controls("Sit on stool stays").len(), 1);

    room.ctrl(KeyZ);
    assert_eq!(*room.take(), before);
    room.ctrl(KeyY);
    room.toggle();
    room.start_take();
    room.skip();
    room.step();
    assert!(room.get::<LastingPose>(hero).is_seated() && room.is_seated(hero));
}

#[test]
fn he_stays_seated_as_the_sequence_grows_until_he_is_told_to_get_up() {
    let mut room = Room::open(10.0);
    let (hero, sit_end) = (room.hero, |room: &Room| room.clips::<Sit>("hero")[0].0.end());
    room.go_to(1.0);
    sit_down(&mut room);
    room.enter("Start", "0");
    assert_eq!(sit_end(&room), 10.0);
    room.drag_in("Shots", 9.9, 2.0);
    assert_eq!(sit_end(&room), 12.0);
    room.go_to(12.0);
    room.tap(KeyC);
    assert_eq!((sit_end(&room), room.take().duration()), (17.0, 17.0));

    room.tap(Escape);
    room.tap(KeyU);
    room.step();
    assert!(!room.is_seated(hero) && room.controls("Sit on stool stays").is_empty());
    room.go_to(12.0);
    assert!(room.is_seated(hero));
    let risen = sit_end(&room);
    room.drag_in("Shots", 16.9, 2.0);
    assert_eq!(sit_end(&room), risen);

    room.press("Sit on stool");
    room.press("Stay seated");
    assert_eq!(sit_end(&room), 19.0);
    // At the very end, the sequence must go on for him to be seen standing.
    room.go_to(19.0);
    room.press("Ends seated");
    assert!(room.clips::<Sit>("hero")[0].1.ends_seated);
    room.press("Get up");
    assert!(!room.clips::<Sit>("hero")[0].1.ends_seated);
    room.go_to(30.0);
    assert!(!room.is_seated(hero) && room.take().duration() > sit_end(&room));
}

#[test]
fn a_seated_actor_gets_up_to_walk_and_stays_put_for_what_is_within_reach() {
    let mut room = Room::open(20.0);
    let hero = room.hero;
    sit_down(&mut room);
    command(&mut room, "Pick up", CUP);
    assert!(room.is_seated(hero) && room.clips::<Walk>("hero").is_empty());
    assert_eq!(room.clips::<Attach>("cup").len(), 1, "{}", room.editor().status);

    room.select("hero");
    room.tap(KeyW);
    room.click_on(FLOOR);
    room.tap(Enter);
    let (sit, walk) =
        (room.clips::<Sit>("hero")[0].0.clone(), room.clips::<Walk>("hero")[0].0.clone());
    assert!((sit.end() - walk.start).abs() < 1e-4 && walk.end() < 20.0);
    assert!(!room.is_seated(hero) && room.at(hero).distance(FLOOR.into()) < 0.1);
}

#[test]
fn a_sit_ends_before_a_later_walk_and_is_refused_if_there_is_no_time() {
    let mut room = Room::closed(20.0);
    let walk = Track::of().on("hero").clip(12.0, 3.0, Walk::to(FLOOR.into())).build();
    room.session_mut().sequence.tracks.push(walk);
    room.toggle();
    room.go_to(10.0);
    sit_down(&mut room);
    room.assert_says("too soon");
    assert_eq!(room.take().tracks.len(), 1);
    room.go_to(0.0);
    sit_down(&mut room);
    assert_eq!(room.clips::<Sit>("hero")[0].0.end(), 12.0);
}

#[test]
fn each_deed_is_one_step_with_a_walk_at_a_natural_pace_and_no_pop() {
    let mut room = Room::open(2.0);
    let (hero, key) = (room.hero, room.key);
    let versions = errand(&mut room);
    assert_eq!(TrackKinds::built_in().problems(room.take()), []);
    let fetch = room.clips::<Walk>("hero")[0].0.clone();
    assert!(fetch.duration > 5.0 / WALK_SPEED, "round the bar, in {} s", fetch.duration);
    for version in versions.iter().rev().skip(1) {
        room.ctrl(KeyZ);
        assert_eq!(room.take(), version);
    }
    (1..versions.len()).for_each(|_| room.ctrl(KeyY));

    room.toggle();
    room.start_take();
    let (mut before, mut secs) = ([hero, key].map(|it| room.at(it)), 0.0);
    while room.state().take.is_some() {
        room.step_by(0.04);
        let now = [hero, key].map(|it| room.at(it));
        assert!(now[0].distance(before[0]) < 0.04 * WALK_SPEED * 1.15, "he hurries at {secs} s");
        assert!(now[1].distance(before[1]) < 0.16, "the key pops at {secs} s");
        (before, secs) = (now, secs + 0.04);
        assert!(secs < room.take().duration() + 0.3, "the take waits");
    }
    let lies = room.at(key) - Vec3::from(CRATE);
    assert!(lies.y.abs() < 0.01 && lies.abs().max_element() < 0.4, "{lies}");
}

#[test]
fn the_preview_shows_it_all_as_playing_does_and_leaves_no_trace() {
    let mut room = Room::closed(2.0);
    let (cast, at_rest) = ([room.hero, room.friend, room.key], room.figures());
    room.toggle();
    errand(&mut room);
    let end = room.take().duration();
    let cues = [
        ("friend", ActorCue::at(end - 3.0, 1.5, "Fall").once().staying()),
        ("hero", ActorCue::at(1.0, 3.0, "Dance").on(BodyPart::LeftArm)),
    ];
    for (actor, cue) in cues {
        room.session_mut().apply(Edit::AddCue { actor: actor.into(), cue }).unwrap();
    }
    // The preview runs into the end, where a take would leave its poses.
    room.go_to(end - 0.5);
    room.tap(Space);
    room.run(1.0);
    assert!(room.is_seated(room.hero));
    room.toggle();
    assert!(apart(&at_rest, &room.figures()) < 1e-5);
    assert!(cast.iter().all(|&it| !room.has::<LastingPose>(it) && !room.has::<ChildOf>(it)));

    let starts = cast.map(|it| *room.get::<Transform>(it));
    room.start_take();
    let mut played = Vec::new();
    while room.player().playhead < end - 0.6 {
        room.step_by(0.25);
        room.step_by(0.25);
        played.push((room.player().playhead, room.figures()));
    }
    room.stop();
    for (entity, start) in cast.into_iter().zip(starts) {
        room.world().entity_mut(entity).insert(start).remove::<LastingPose>();
    }
    room.run(1.0);
    room.toggle();
    for (t, figures) in played.iter().rev() {
        room.go_to(*t);
        let gap = apart(figures, &room.figures());
        assert!(gap < 5e-3, "at {t} s it is {gap} m off");
    }
}

#[test]
fn a_pose_that_the_game_has_outlasts_the_editor() {
    let mut room = Room::open(10.0);
    let hero = room.hero;
    sit_down(&mut room);
    room.toggle();
    room.start_take();
    room.skip();
    room.run(1.0);
    room.toggle();
    room.ctrl(KeyZ);
    room.go_to(0.0);
    room.select("hero");
    room.tap(KeyW);
    room.click_on(FLOOR);
    room.tap(Enter);
    room.run(1.0);
    assert!(!room.is_seated(hero) && room.at(hero).distance(FLOOR.into()) < 0.1);
    room.toggle();
    room.run(1.0);
    assert!(room.is_seated(hero) && room.get::<LastingPose>(hero).is_seated());
}

#[test]
fn the_commands_know_what_is_in_which_hand() {
    let mut room = Room::open(2.0);
    room.select("hero");
    room.press("Put down");
    room.assert_says("holds nothing");
    command(&mut room, "Pick up", KEY);
    command(&mut room, "Pick up", CUP);
    assert_eq!(room.clips::<Attach>("cup")[0].1.to, "hero/left_hand");
    let full = room.take().clone();
    command(&mut room, "Pick up", CRATE);
    room.assert_says("no hand free");
    assert_eq!(*room.take(), full);

    room.order("Put down");
    room.press("cup");
    room.click_on(FLOOR);
    assert_eq!(room.clips::<Reach>("hero").pop().unwrap().1.hand, Hand::Left);
    let put = room.clips::<Attach>("cup").pop().unwrap().1;
    assert!(matches!(put.onto, Some(TargetRef::Point(at)) if at.distance(FLOOR.into()) < 0.05));
    // Only the key is left to give.
    room.order("Hand over");
    room.press("friend");
    assert_eq!(room.clips::<Attach>("key").pop().unwrap().1.to, "friend/right_hand");
    room.order("Hand over");
    room.assert_says("holds nothing");
}

#[test]
fn a_hand_over_waits_until_the_taker_has_stopped() {
    for sets_off in [0.0, 12.0] {
        let mut room = Room::closed(30.0);
        let stroll = Track::of().on("friend").clip(sets_off, 14.0, Walk::to(FLOOR.into())).build();
        room.session_mut().sequence.tracks.push(stroll);
        room.toggle();
        room.select("hero");
        command(&mut room, "Pick up", KEY);
        room.order("Hand over");
        room.press("friend");
        let taken = room.clips::<Attach>("key")[1].0.clone();
        assert!(taken.start > sets_off + 14.0);
        let [before, after] = [taken.start, taken.end()].map(|t| {
            room.go_to(t);
            room.at(room.key)
        });
        assert!(before.distance(after) < 0.03, "{before} {after}");
    }
}

#[test]
fn a_prop_that_the_game_has_put_in_a_hand_can_be_put_down() {
    let mut room = Room::closed(2.0);
    let (key, name) = (room.key, kaykit().limb(2, 0));
    let mut bones = room.family(room.hero).into_iter();
    let hand =
        bones.find(|&it| room.app.world().get::<Name>(it).is_some_and(|it| it.as_str() == name));
    room.insert(key, (ChildOf(hand.unwrap()), Transform::default()));
    room.toggle();
    room.select("hero");
    command(&mut room, "Put down", CRATE);
    assert_eq!(room.clips::<Reach>("hero")[0].1, Reach::to_entity("crate").with(Hand::Left));
    assert!(room.at(key).distance(CRATE.into()) < 0.45);
    room.order("Put down");
    room.assert_says("holds nothing");
}

#[test]
fn a_click_that_misses_the_seat_is_doubted() {
    let mut room = Room::open(10.0);
    room.select("hero");
    command(&mut room, "Sit", FLOOR);
    room.assert_says("floor does not look like a seat");
}

#[test]
fn a_selected_thing_is_what_the_command_is_done_with() {
    let mut room = Room::open(10.0);
    let row = room.control("Select stool");
    room.right_click_at(row);
    room.pick("Sit");
    room.click_on([3.0, 1.0, 2.5]);
    assert_eq!(room.clips::<Sit>("friend")[0].1, Sit::on("stool"));
}

#[test]
fn a_reach_and_a_mark_are_placed_and_dragged_in_the_picture() {
    let mut room = Room::open(5.0);
    let drag = |room: &mut Room, handle: &str, by: Vec3| {
        let [from, to] = [Vec3::ZERO, by].map(|by| {
            let camera = room.filming();
            room.in_picture(camera, Vec3::from(FLOOR) + by)
        });
        room.drag_control(handle, to - from);
    };
    room.select("hero");
    room.press("Track");
    room.pick("Reach");
    room.click_on(FLOOR);
    drag(&mut room, "Place 1", Vec3::X);
    let TargetRef::Point(point) = room.clips::<Reach>("hero")[0].1.to else { panic!() };
    assert!(point.distance(Vec3::from(FLOOR) + Vec3::X) < 0.1, "{point}");
    room.choose("To", "key");
    assert_eq!(room.clips::<Reach>("hero")[0].1.to, entity("key"));

    room.press("Track");
    room.pick("Mark");
    room.click_on(FLOOR);
    drag(&mut room, "Facing", Vec3::new(-0.8, 0.0, 0.8));
    let mark = room.clips::<Mark>("mark")[0].1.clone();
    assert!(mark.at.distance(FLOOR.into()) < 0.05 && (mark.yaw - 90.0).abs() < 15.0, "{mark:?}");
}

#[test]
fn where_a_prop_is_put_down_moves_with_its_carrier_and_not_with_its_parent() {
    let put = Attach::to("hero/right_hand").put_down(TargetRef::Point(Vec3::X));
    let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, 4.0));
    scene.tracks.push(Track::of().on("key").clip(0.0, 1.0, put).build());
    for (left_alone, x) in [("hero", 1.0), ("key", 3.0)] {
        let (offset, left_alone) = (Vec3::X * 2.0, vec![left_alone.into()]);
        let edit = Edit::MoveScene { offset, degrees: 0.0, pivot: Vec3::ZERO, left_alone };
        edit.apply(&mut scene, &TrackKinds::built_in()).unwrap();
        let onto = scene.tracks[0].clips[0].data::<Attach>().unwrap().onto;
        assert_eq!(onto, Some(TargetRef::Point(Vec3::X * x)));
    }
}
