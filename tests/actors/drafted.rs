//! Drafts of stage business as a game plays them, judged by where bones and props get to.

use bevy::prelude::*;
use bevy_director::{
    actors::LastingPose,
    cinematography::Cinematographer,
    dialogue::Line,
    draft::{Draft, DraftOptions, draft_screenplay},
    loader::save_sequence,
    prelude::*,
    recipes::{Recipe, Subject},
    sequence::Clip,
    set::Set,
    tracks::*,
};

use crate::{eye::*, levels::warnings, stagehand::*, support::puppets::*, *};

const STOOL: Vec3 = Vec3::new(-3.0, 0.45, 2.0);
const KEY: Vec3 = Vec3::new(3.0, 0.83, 0.0);
const DESK: Vec3 = Vec3::new(-3.0, 0.8, -3.0);
const BED: Vec3 = Vec3::new(-8.0, 0.45, 6.0);
const DOOR: Vec3 = Vec3::new(0.0, 0.0, 9.0);
const CHEST: Vec3 = Vec3::new(4.0, 2.0, -9.0);

/// A hall with a stool, a table with a key on it, a desk, a bed, a door, and stairs up to a gallery with a chest.
fn hall() -> Glb {
    let mut level = floor();
    for (name, top, size) in
        [("stool", STOOL, 0.4), ("table", KEY.with_y(0.8), 0.7), ("desk", DESK, 0.9)]
    {
        add_box(&mut level, name, top.with_y(top.y / 2.0), [size, top.y, size]);
    }
    add_box(&mut level, "bed", BED.with_y(BED.y / 2.0), [2.1, BED.y, 1.0]);
    add_box(&mut level, "key", KEY, [0.15, 0.06, 0.06]);
    add_box(&mut level, "door", DOOR + Vec3::Y * 1.1, [1.2, 2.2, 0.1]);
    add_box(&mut level, "gallery", [6.0, 1.0, -9.0], [8.0, 2.0, 4.0]);
    add_box(&mut level, "chest", CHEST + Vec3::Y * 0.3, [0.6; 3]);
    let stairs = level.node("stairs", None, at(8.0, -3.0));
    for step in 1..=8 {
        let (top, z) = (0.25 * step as f32, 0.25 - 0.5 * step as f32);
        let tread = level.node("tread", Some(stairs), Transform::from_xyz(0.0, top / 2.0, z));
        level.mesh(tread, "Cube", &Cuboid::new(1.6, top, 0.5).into(), None);
    }
    level
}

/// Ana and Bo in the hall, facing each other.
struct Company {
    studio: Studio,
    level: Entity,
    ana: Entity,
    bo: Entity,
    face: Face,
    set: Set<'static>,
}

impl Company {
    fn new() -> Self {
        let mut studio = Studio::new();
        let level = studio.cast("level", &hall(), default());
        let ana = studio.cast("Ana", &mixamo().actor(), default());
        let bo = studio.spawn_model("Bo", "Ana.glb", at(0.0, 3.0).looking_to(Vec3::Z, Vec3::Y));
        let face = Face::of(&studio, ana, studio.part(ana, mixamo().trunk[HEAD]), Vec3::Z);
        let set = Set::of_meshes(studio.world()).unwrap();
        Self { studio, level, ana, bo, face, set }
    }

    /// Drafts `page`, which must check clean and leave nothing out, and begins to play it.
    #[track_caller]
    fn play(&mut self, page: &str) -> SequenceAsset {
        let Draft { sequence, notices, .. } =
            draft_screenplay(page, &self.set, &default()).unwrap();
        assert!(sequence.markers.is_empty(), "{notices:#?}");
        assert_eq!(TrackKinds::built_in().problems(&sequence), []);
        assert_eq!(warnings(&self.set, &sequence), [""; 0], "{page}");
        self.studio.begin(sequence.clone());
        sequence
    }

    /// Goes to the middle of the line that has `words`.
    fn hear(&mut self, scene: &SequenceAsset, words: &str) {
        self.go_to(middle_of(scene, words));
    }

    fn go_to(&mut self, secs: f32) {
        self.studio.seek(secs);
        self.studio.step_by(0.0);
    }

    fn bone(&self, actor: Entity, bone: usize) -> Vec3 {
        self.studio.spot(actor, mixamo().trunk[bone])
    }

    fn hand(&self, actor: Entity) -> Vec3 {
        self.studio.spot(actor, &mixamo().limb(HAND, 1))
    }

    fn foot(&self, actor: Entity) -> Vec3 {
        self.studio.place(actor).translation()
    }

    fn is_on_stool(&self) -> bool {
        self.bone(self.ana, HIPS).distance(STOOL) < 0.25
    }

    fn sees_ana(&self) -> bool {
        let obstacles = [self.level, self.bo].map(|it| posed(&self.studio, it));
        self.face.is_seen(&self.studio, obstacles.iter().flatten())
    }
}

fn clips_of<K: TrackKind>(scene: &SequenceAsset) -> impl Iterator<Item = &Clip> {
    scene.tracks.iter().filter(|track| track.kind == K::NAME).flat_map(|track| &track.clips)
}

pub fn middle_of(scene: &SequenceAsset, words: &str) -> f32 {
    let is_it = |clip: &&Clip| clip.data::<Line>().unwrap().text.contains(words);
    let clip = clips_of::<Line>(scene).find(is_it).unwrap();
    clip.start + clip.duration / 2.0
}

#[test]
fn she_sits_once_stays_through_talk_and_gestures_and_gets_up_to_walk() {
    let mut company = Company::new();
    let scene = company.play(
        "Ana crosses to the stool and sits down.\n\nANA\nOne.\n\nBO\nTwo.\n\nANA\n(waving)\nThree.\n\n\
         Ana walks to the table.\n\nANA\nFour.",
    );
    assert_eq!(clips_of::<Sit>(&scene).count(), 1);
    for words in ["One", "Two", "Three"] {
        company.hear(&scene, words);
        assert!(company.is_on_stool(), "{words}: {}", company.bone(company.ana, HIPS));
    }
    company.hear(&scene, "Four");
    let hips = company.bone(company.ana, HIPS);
    assert!(hips.y > 0.85 && hips.xz().distance(KEY.xz()) < 1.5, "{hips}");
}

#[test]
fn one_who_never_gets_up_is_left_seated_and_is_filmed_so_in_the_next_draft() {
    let mut company = Company::new();
    let scene = company.play("Ana sits down.\n\nBO\nStay there.\n\nFADE OUT.");
    company.go_to(scene.duration() - 0.2);
    assert!(company.is_on_stool());
    company.studio.run(3.0);
    assert!(company.is_on_stool() && company.studio.has::<LastingPose>(company.ana));

    company.set = Set::of_meshes(company.studio.world()).unwrap();
    let scene = company.play("BO\nWell?\n\nCLOSE ON ANA\n\nANA\nI stay.");
    company.hear(&scene, "I stay");
    assert!(company.is_on_stool() && company.sees_ana());
}

#[test]
fn a_close_up_has_the_face_of_one_who_sits_crouches_or_lies() {
    for (action, highest) in
        [("sits on the stool", 1.3), ("crouches", 1.4), ("lies down", 0.4), ("falls", 0.4)]
    {
        let mut company = Company::new();
        let scene = company.play(&format!(
            "Ana {action}.\n\nBO\nOne.\n\nANA\nTwo.\n\nCLOSE ON ANA\n\nANA\nThree.\n\nAna gets up.\n\nANA\nFour."
        ));
        company.hear(&scene, "Three");
        let head = company.bone(company.ana, HEAD);
        assert!(head.y < highest && company.sees_ana(), "{action}: {head}");
        assert!(company.studio.height_at(head) < 1.0, "{action}");
        company.hear(&scene, "Four");
        assert!(company.bone(company.ana, HEAD).y > 1.45 && company.sees_ana(), "{action}");
    }
}

#[test]
fn recipes_and_the_check_go_by_the_pose() {
    let mut company = Company::new();
    let standing =
        Recipe::CloseUp.shot(&Subject::of(company.studio.world(), company.ana).unwrap(), None, 2.0);
    let fall = ActorTrack::entity("Ana").cue(ActorCue::at(0.0, 1.0, "Fall").once().staying());
    let with = |shot: Shot| SequenceAsset {
        actors: vec![fall.clone()],
        shots: vec![Shot::held(0.0, 2.0), Shot { start: 2.0, ..shot }],
        ..SequenceAsset::empty("scene")
    };
    assert!(warnings(&company.set, &with(standing.clone())).concat().contains("out of frame"));

    let placed = Cinematographer::new(&company.set, &with(standing)).shoot(
        Recipe::CloseUp,
        "Ana",
        None,
        2.0..4.0,
    );
    let scene = with(placed.unwrap());
    assert_eq!(warnings(&company.set, &scene), [""; 0]);
    company.studio.begin(scene);
    company.go_to(3.0);
    assert!(company.sees_ana());

    company.studio.run(3.0);
    let lying = Subject::of(company.studio.world(), company.ana).unwrap();
    company
        .studio
        .begin(SequenceAsset::single_shot("scene", Recipe::Medium.shot(&lying, None, 2.0)));
    company.studio.run(1.0);
    assert!(company.sees_ana());
}

#[test]
fn the_dead_stay_down_and_attend_to_nobody() {
    let mut company = Company::new();
    let scene =
        company.play("ANA\nOne.\n\nAna dies.\n\nBO\nTwo.\n\nBo walks to the table.\n\nBO\nThree.");
    let death = scene.actors.iter().flat_map(|it| &it.cues).find(|it| it.anim == "Fall").unwrap();
    assert_eq!(death.duration, 1.0);
    company.hear(&scene, "Two");
    let fallen = company.studio.figure(company.ana);
    assert!(company.bone(company.ana, HEAD).y < 0.4);
    company.hear(&scene, "Three");
    company.studio.run(5.0);
    assert!(apart(&fallen, &company.studio.figure(company.ana)) < 0.01);
}

#[test]
fn she_does_not_fall_through_the_seat_that_she_has_got_up_from() {
    let mut company = Company::new();
    let scene = company.play("Ana sits on the stool.\n\nAna dies.\n\nBO\nGone.");
    company.hear(&scene, "Gone");
    let [hips, head] = [HIPS, HEAD].map(|it| company.bone(company.ana, it));
    let gap = |share: u8| hips.lerp(head, f32::from(share) / 4.0).xz().distance(STOOL.xz());
    assert!(head.y < 0.3 && (0..=4).all(|it| gap(it) > 0.35), "{hips} {head}");
}

#[test]
fn she_lies_along_the_bed_and_gets_up_onto_the_floor() {
    for opening in ["Ana lies down on the bed.", "Ana is lying in bed."] {
        let mut company = Company::new();
        let scene = company.play(&format!("{opening}\n\nANA\nOne.\n\nAna gets up.\n\nANA\nTwo."));
        company.hear(&scene, "One");
        for part in [HIPS, HEAD].map(|it| company.bone(company.ana, it) - BED) {
            assert!(
                part.y > 0.0 && part.abs().cmplt(Vec3::new(1.05, 0.3, 0.2)).all(),
                "{opening} {part}"
            );
        }
        company.hear(&scene, "Two");
        let foot = company.foot(company.ana);
        assert!(foot.y.abs() < 0.05 && foot.distance(BED) < 2.5, "{opening} {foot}");
    }
}

#[test]
fn a_key_is_picked_up_handed_over_and_put_down_with_no_jump() {
    let mut company = Company::new();
    let scene = company.play(
        "Ana walks to the table and picks up the key.\n\nANA\nOne.\n\nShe hands it to Bo.\n\nBO\nTwo.\n\n\
         He puts it on the desk.\n\nBO\nThree.",
    );
    let key = |company: &Company| company.studio.spot(company.level, "key");
    let (mut now, mut last) = (0.0, KEY);
    for words in ["One", "Two", "Three"] {
        while now < middle_of(&scene, words) {
            company.studio.step_by(0.05);
            assert!(key(&company).distance(last) < 0.25, "at {now} s");
            (now, last) = (now + 0.05, key(&company));
        }
        let holder = if words == "One" { company.ana } else { company.bo };
        assert_eq!(last.distance(company.hand(holder)) < 0.2, words != "Three", "{words}: {last}");
    }
    assert!((last - DESK).abs().cmplt(Vec3::new(0.45, 0.06, 0.45)).all(), "{last}");
}

#[test]
fn a_hand_is_at_the_key_as_it_leaves_the_table() {
    let mut company = Company::new();
    let scene = company.play("Ana takes the key.\n\nANA\nOne.\n\nShe drops it.\n\nANA\nTwo.");
    company.go_to(clips_of::<Attach>(&scene).next().unwrap().start);
    assert!(company.hand(company.ana).distance(KEY) < 0.2, "{}", company.hand(company.ana));
    company.hear(&scene, "Two");
    assert!(company.studio.spot(company.level, "key").y < 0.1);
}

#[test]
fn a_prop_that_the_game_has_put_in_a_hand_is_handed_over_from_there() {
    let mut company = Company::new();
    let (key, hand) = (
        company.studio.part(company.level, "key"),
        company.studio.part(company.ana, &mixamo().limb(HAND, 0)),
    );
    let unscaled = Transform::from_scale(company.studio.place(hand).scale().recip());
    company.studio.insert(key, (ChildOf(hand), unscaled));
    company.studio.step();
    company.set = Set::of_meshes(company.studio.world()).unwrap();
    let scene = company.play("Ana gives Bo the key.\n\nBO\nThanks.");
    assert!(clips_of::<Reach>(&scene).any(|it| it.data::<Reach>().unwrap().hand == Hand::Left));
    company.hear(&scene, "Thanks");
    assert!(company.studio.place(key).translation().distance(company.hand(company.bo)) < 0.2);
}

#[test]
fn stairs_are_climbed_and_come_down_again() {
    let mut company = Company::new();
    let scene = company.play(
        "Ana goes upstairs.\n\nANA\nOne.\n\nShe comes down the stairs.\n\nANA\nTwo.\n\n\
         She climbs the stairs and walks to the chest.\n\nANA\nThree.",
    );
    for (words, near, reach) in [
        ("One", Vec3::new(8.0, 2.0, -7.0), 1.2),
        ("Two", Vec3::new(8.0, 0.0, -3.0), 1.2),
        ("Three", CHEST, 1.4),
    ] {
        company.hear(&scene, words);
        let foot = company.foot(company.ana);
        assert!((foot.y - near.y).abs() < 0.05 && foot.distance(near) < reach, "{words}: {foot}");
    }
    // Bo is far below, so she speaks of what she has found.
    let way = (CHEST - company.foot(company.ana)).normalize();
    assert!(company.studio.place(company.ana).back().dot(way) > 0.9 && company.sees_ana());
}

#[test]
fn the_chest_is_the_levels_and_not_a_bone() {
    let mut studio = Studio::new();
    studio.cast("Ana", &kaykit().file(), default());
    let mut level = floor();
    add_box(&mut level, "Chest", [4.0, 0.3, 0.0], [0.6; 3]);
    studio.cast("level", &level, default());
    let set = Set::of_meshes(studio.world()).unwrap();
    assert!(set.has("Ana/chest"));
    let draft = draft_screenplay("Ana walks to the chest.", &set, &default()).unwrap();
    let walk: Walk = clips_of::<Walk>(&draft.sequence).next().unwrap().data().unwrap();
    assert_eq!((walk.face, draft.notices), (Some(TargetRef::Entity("Chest".into())), vec![]));
}

#[test]
fn she_is_seen_only_between_her_entrance_and_her_exit_and_both_are_at_the_door() {
    let mut company = Company::new();
    let scene = company.play("BO\nOne.\n\nAna enters.\n\nANA\nTwo.\n\nAna leaves.\n\nBO\nThree.");
    let is_hidden =
        |company: &Company| *company.studio.get::<Visibility>(company.ana) == Visibility::Hidden;
    for (words, is_there) in [("One", false), ("Two", true), ("Three", false)] {
        company.hear(&scene, words);
        let is_at_door = company.foot(company.ana).distance(DOOR) < 1.0;
        assert_eq!([is_hidden(&company), is_at_door], [!is_there; 2], "{words}");
    }
    let [before, after] = clips_of::<Property>(&scene).collect::<Vec<_>>()[..] else { panic!() };
    for pop in [before.end(), after.start] {
        assert!(
            scene.shots.iter().any(|shot| (shot.start - pop).abs() < 0.01),
            "no cut at {pop} s"
        );
    }
    company.studio.run(6.0);
    assert!(!is_hidden(&company));
}

#[test]
fn a_step_back_keeps_her_facing_and_a_turned_back_stays_turned() {
    let mut company = Company::new();
    let scene = company.play(
        "ANA\nOne.\n\nAna steps back.\n\nANA\nTwo.\n\nAna turns away.\n\nBO\nThree.\n\nANA\nFour.",
    );
    let facing = |company: &Company| company.studio.place(company.ana).back().z;
    for tenth in 0..(10.0 * middle_of(&scene, "Two")) as u16 {
        company.go_to(f32::from(tenth) / 10.0);
        assert!(facing(&company) > 0.99, "at {tenth}");
    }
    assert!((-1.0..-0.5).contains(&company.foot(company.ana).z));
    company.hear(&scene, "Four");
    assert!(facing(&company) < -0.99 && company.sees_ana());
}

#[test]
fn a_gesture_has_its_own_length_and_leaves_a_walk_its_legs() {
    let mut company = Company::new();
    let scene = company.play(
        "Ana waves.\n\nAna walks to the desk, waving.\n\nAna leaps.\n\nAna touches the desk.",
    );
    let cues =
        scene.actors[0].cues.iter().map(|it| (it.anim.as_str(), it.duration, it.once, it.part));
    let [whole, upper] = [BodyPart::Whole, BodyPart::UpperBody];
    assert_eq!(
        Vec::from_iter(cues),
        [("Wave", 1.0, true, whole), ("Wave", 1.0, true, upper), ("Leap", 1.0, true, whole)]
    );
    let wave = &scene.actors[0].cues[1];
    assert!(clips_of::<Walk>(&scene).any(|it| it.start < wave.start && wave.end() < it.end()));
    assert!(scene.actors[0].cues[2].in_place, "the desk is in the way of her leap");
}

#[test]
fn an_arm_points_at_what_is_near_without_touching_it_and_a_leaning_hand_stays() {
    let mut company = Company::new();
    let scene =
        company.play("Ana points at Bo.\n\nAna leans on the desk.\n\nBO\nOne.\n\nANA\nTwo.");
    company.go_to(clips_of::<Reach>(&scene).next().unwrap().start + 1.0);
    let arm = company.hand(company.ana) - company.studio.spot(company.ana, &mixamo().limb(ARM, 1));
    assert!(arm.normalize().z > 0.95, "{arm}");
    for words in ["One", "Two"] {
        company.hear(&scene, words);
        assert!(
            (company.hand(company.ana) - DESK).abs().cmplt(Vec3::new(0.6, 0.2, 0.6)).all(),
            "{words}"
        );
    }
}

#[test]
fn each_scene_of_a_film_opens_as_the_last_left_her_and_does_so_alone_too() {
    let page = "INT. HALL - DAY\n\nAna takes the key and sits on the stool. Bo falls.\n\n\
        INT. HALL - NIGHT\n\nANA\nStill here.";
    let company = Company::new();
    let film = draft_screenplay(page, &company.set, &DraftOptions::default().film("film.dir.ron"))
        .unwrap();
    let (cut, alone) = (film.scenes[0].1.duration(), film.scenes[1].1.clone());
    let in_one_file = draft_screenplay(page, &company.set, &default()).unwrap().sequence;
    let near_cut = [cut - 0.05, cut, cut + 0.05, cut + 2.0];
    for (scene, times) in
        [(film.sequence, near_cut), (in_one_file, near_cut), (alone, [0.0, 0.05, 1.0, 4.0])]
    {
        let mut company = Company::new();
        for (path, scene) in &film.scenes {
            save_sequence(scene, &company.studio.folder.path().join(path)).unwrap();
        }
        company.studio.begin(scene);
        for secs in times {
            company.go_to(secs);
            let key = company.studio.spot(company.level, "key");
            assert!(
                company.is_on_stool() && company.bone(company.bo, HEAD).y < 0.4,
                "at {secs} s of {times:?}"
            );
            assert!(key.distance(company.hand(company.ana)) < 0.2, "at {secs} s of {times:?}");
        }
    }
}

#[test]
fn a_look_is_held_through_the_fade_that_follows() {
    let mut company = Company::new();
    let scene = company.play("BO\nWell?\n\nAna looks at the stool.\n\nFADE OUT.");
    company.go_to(scene.duration() - 0.5);
    let way = (STOOL.with_y(STOOL.y / 2.0) - company.bone(company.ana, HEAD)).normalize();
    assert!(company.face.front(&company.studio).dot(way) > 0.98);
}

#[test]
fn she_takes_a_place_at_the_furniture_that_is_not_in_somebodys_face() {
    let mut company = Company::new();
    let (bo, place) = (company.bo, at(BED.x + 1.3, BED.z - 0.9));
    company.studio.insert(bo, place);
    company.set = Set::of_meshes(company.studio.world()).unwrap();
    let scene = company.play("Ana walks to the bed.\n\nBO\nOne.");
    company.hear(&scene, "One");
    let foot = company.foot(company.ana);
    assert!(foot.distance(place.translation) > 1.2 && foot.distance(BED) < 2.2, "{foot}");
}

#[test]
fn a_thing_that_she_has_come_to_and_speaks_of_is_in_the_picture_with_her_face() {
    let mut company = Company::new();
    let scene =
        company.play("BO\nGo.\n\nAna walks to the chest.\n\nANA\nIt is empty.\n\nBO\nI know.");
    company.hear(&scene, "empty");
    let (middle, studio) = (CHEST + Vec3::Y * 0.45, &company.studio);
    assert!(company.sees_ana() && studio.on_screen(middle).abs().max_element() < 1.0);
    let (share, _) = first_met(&posed(studio, company.level), studio.eye(), middle).unwrap();
    assert!(studio.eye().lerp(middle, share).distance(middle) < 0.5, "from {}", studio.eye());
}
