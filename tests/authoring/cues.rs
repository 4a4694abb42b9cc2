//! The list of animations, and edits of cues.

use bevy::prelude::*;
use bevy_director::{edit::*, loader::load_sequence, prelude::*, tracks::*};

use crate::{
    room::*,
    support::{designer::Designer, puppets::apart, slide},
};
use KeyCode::*;

fn cues(room: &Room) -> &[ActorCue] {
    room.take().actors.first().map_or(&[], |actor| &actor.cues)
}

fn add_cue(room: &mut Room, anim: &str) {
    room.select("hero");
    room.press("Actor");
    room.type_text(anim);
    room.tap(Enter);
}

fn playing(room: &Room) -> Vec<String> {
    room.resource::<ActiveActorCues>().cues.iter().map(|it| it.cue.anim.clone()).collect()
}

#[test]
fn the_list_has_lengths_and_the_library_and_plays_what_is_marked() {
    let mut room = Room::open(6.0);
    room.go_to(1.0);
    let (before, figures) = (room.take().clone(), room.figures());
    room.select("hero");
    room.press("Actor");
    assert!(room.shows("1.5 s") && room.shows("library  ·  3 s"));
    room.step();
    assert_eq!(playing(&room), ["Fall"]);
    room.run(0.5);
    let falling = room.figures();
    room.run(0.5);
    assert!(apart(&figures, &falling) > 0.1 && apart(&falling, &room.figures()) > 0.1);
    room.tap(ArrowDown);
    assert_eq!(playing(&room), ["Idle"]);
    let row = room.control("Dance");
    room.point_at(row);
    room.run(1.0);
    assert_eq!(playing(&room), ["Dance"]);
    // A pointer at rest leaves the list to the keys.
    room.tap(ArrowUp);
    assert_ne!(playing(&room), ["Dance"]);
    assert_eq!(*room.take(), before);

    room.tap(Escape);
    assert_eq!((room.take(), room.session().playhead), (&before, 1.0));
    assert!(playing(&room).is_empty());
    room.ctrl(KeyZ);
    room.assert_says("nothing to undo");
}

#[test]
fn closing_the_editor_over_the_list_leaves_nothing_behind() {
    let mut room = Room::closed(6.0);
    let at_rest = room.figures();
    room.toggle();
    room.select("hero");
    room.press("Actor");
    room.run(0.7);
    assert!(apart(&at_rest, &room.figures()) > 0.1);
    room.world().resource_mut::<DirectorState>().phase = DirectorPhase::Idle;
    room.run(0.2);
    assert!(apart(&at_rest, &room.figures()) < 1e-5);
    room.toggle();
    assert!(playing(&room).is_empty() && cues(&room).is_empty());
}

#[test]
fn a_cue_is_as_long_as_its_animation_until_the_designer_says_otherwise() {
    let mut room = Room::open(1.0);
    let shape = |room: &Room| (cues(room)[0].duration, cues(room)[0].once);
    add_cue(&mut room, "fall");
    assert_eq!((shape(&room), room.take().duration()), ((1.5, true), 1.5));
    room.choose("Animation", "Dance");
    assert_eq!(shape(&room), (3.0, false));
    room.enter("Speed", "2");
    assert_eq!(shape(&room).0, 1.5);
    room.enter("Duration", "4");
    room.choose("Animation", "Wave");
    assert_eq!((cues(&room)[0].anim.as_str(), shape(&room).0), ("Wave", 4.0));
    room.press("Fit to the animation");
    assert_eq!(shape(&room).0, 0.4);
    (0..6).for_each(|_| room.ctrl(KeyZ));
    assert!(cues(&room).is_empty());
}

#[test]
fn a_new_cue_over_a_walk_or_a_sit_is_for_the_upper_body() {
    let mut room = Room::closed(20.0);
    room.session_mut().sequence.tracks.extend([
        Track::of().on("hero").clip(2.0, 2.0, Walk::to(FLOOR.into())).build(),
        Track::of().on("friend").clip(4.0, 2.0, Walk::to(Vec3::Z)).build(),
        Track::of().on("hero").clip(8.0, 12.0, Sit::on("stool")).build(),
    ]);
    room.toggle();
    for t in [0.0, 2.5, 5.0, 15.0] {
        room.go_to(t);
        add_cue(&mut room, "wave");
    }
    let parts: Vec<_> = cues(&room).iter().map(|it| it.part).collect();
    assert_eq!(parts, [BodyPart::Whole, BodyPart::UpperBody, BodyPart::Whole, BodyPart::UpperBody]);
}

#[test]
fn a_trim_a_split_and_a_copy_keep_the_animation_and_only_the_last_piece_stays() {
    let mut room = Room::closed(12.0);
    let fall = ActorCue::at(1.0, 6.0, "Fall").speed(0.25).once().staying();
    room.session_mut().sequence.actors.push(ActorTrack::entity("hero").cue(fall));
    room.toggle();
    let poses = |room: &mut Room| {
        [3.0, 5.0, 9.0]
            .map(|t| {
                room.go_to(t);
                room.figures()
            })
            .concat()
    };
    let before = poses(&mut room);
    room.drag_control("Start of Fall", [30.0, 0.0]);
    assert_eq!((cues(&room)[0].start, cues(&room)[0].from), (2.0, 0.25));
    room.go_to(4.0);
    room.chord(&[ShiftLeft, KeyC]);
    assert_eq!(Vec::from_iter(cues(&room).iter().map(|it| it.stays)), [false, true]);
    assert!(apart(&before, &poses(&mut room)) < 1e-3);

    room.ctrl(KeyC);
    room.go_to(8.0);
    room.ctrl(KeyV);
    assert_eq!(cues(&room)[2], ActorCue { start: 8.0, ..cues(&room)[1].clone() });
    // The first tail ends where the copy takes the body.
    let mut tails: Vec<_> = room.controls("Fall stays").iter().map(Rect::width).collect();
    tails.sort_by(f32::total_cmp);
    assert!(tails.len() == 2 && (tails[0] - 30.0).abs() < 3.0 && tails[1] > 200.0, "{tails:?}");
}

#[test]
fn ripple_edits_keep_each_piece_at_its_pose_also_in_slow_motion() {
    let fall = ActorCue::at(2.0, 4.0, "Fall").speed(2.0).starting_at(0.5).staying();
    let scene = SequenceAsset {
        shots: vec![slide(0.0, 4.0, 0.0), slide(4.0, 4.0, 0.0)],
        actors: vec![ActorTrack::entity("hero").cue(fall)],
        ..SequenceAsset::empty("scene")
    };
    let after = |mut scene: SequenceAsset, edit: Edit| {
        edit.apply(&mut scene, &TrackKinds::built_in()).unwrap();
        Vec::from_iter(scene.actors[0].cues.iter().map(|it| (it.start, it.from, it.stays)))
    };
    assert_eq!(after(scene.clone(), Edit::RemoveTime { from: 1.0, to: 3.0 }), [(1.0, 2.5, true)]);
    assert_eq!(
        after(scene.clone(), Edit::Reorder { from: 0, to: 1 }),
        [(0.0, 4.5, false), (6.0, 0.5, true)]
    );
    let item = EditorSelection::ActorCue { track: 0, cue: 0 };
    assert_eq!(
        after(scene.clone(), Edit::Trim { item, edge: Edge::Start, time: 0.0 }),
        [(0.0, 0.0, true)]
    );

    let (mut slowed, mut speed) = (scene, WorldSpeed::default());
    speed.rate = 0.25;
    slowed.tracks.push(Track::of().clip(0.0, 8.0, speed).build());
    assert_eq!(
        after(slowed, Edit::Trim { item, edge: Edge::Start, time: 4.0 }),
        [(4.0, 1.5, true)]
    );
}

#[test]
fn the_new_fields_are_saved_into_a_file_with_comments() {
    let mut d = Designer::with(|app| _ = app.add_plugins(DirectorsCutPlugin));
    std::fs::create_dir_all(d.file("")).unwrap();
    let text = r#"(
    name: "duel",
    shots: [(start: 0, duration: 8, rig: Held())],
    actors: [(target: Entity("hero"), cues: [
        // He does not get up.
        (start: 1, duration: 2, anim: "Fall"),
    ])],
    tracks: [(kind: "Sit", target: Entity("judge"), clips: [
        (start: 0, duration: 8, data: (on: "bench" /* not the stool */)),
    ])],
)
"#;
    std::fs::write(d.file("duel.dir.ron"), text).unwrap();
    d.resize(1280, 1000);
    let mut d = d.opened();
    d.ctrl(KeyO);
    d.pick("duel.dir.ron");
    d.press("Fall");
    d.press("Stays");
    d.choose("Part", "Head");
    d.press("Sit on bench");
    d.press("Face");
    d.ctrl(KeyS);
    let saved = std::fs::read_to_string(d.file("duel.dir.ron")).unwrap();
    assert!(
        saved.contains("// He does not get up.") && saved.contains("/* not the stool */"),
        "{saved}"
    );
    let saved = load_sequence(&d.file("duel.dir.ron")).unwrap();
    assert_eq!(saved.actors[0].cues, [ActorCue::at(1.0, 2.0, "Fall").staying().on(BodyPart::Head)]);
    assert!(saved.tracks[0].clips[0].data::<Sit>().unwrap().face.is_some());
}
