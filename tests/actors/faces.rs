//! Lips, blinks, eyes, nods and moods, on faces in each convention and on figures with none.

use bevy::mesh::morph::MorphWeights;
use bevy_director::{
    actors::{Acting, Character, FaceMap, FaceShape},
    dialogue::*,
    interchange::read_gltf_character,
    tracks::*,
};
use proptest::prelude::*;

use crate::{
    stagehand::*,
    support::{logs, puppets::*, seeded},
    *,
};

const SPEECH: &str =
    "Mama, my brother bought a barn, and who knew? Are we to move to Rome tomorrow morning?";

const OCULUS: &str = "viseme_sil viseme_PP viseme_FF viseme_aa viseme_E viseme_I viseme_O viseme_U";
const ARKIT: &str = "jawOpen mouthFunnel mouthPucker mouthSmileLeft mouthSmileRight mouthFrownLeft mouthFrownRight \
    mouthStretchLeft browDownLeft browDownRight browInnerUp browOuterUpLeft eyeWideLeft noseSneerLeft eyeBlinkLeft eyeBlinkRight";
const VROID: &str = "Fcl_MTH_A Fcl_MTH_I Fcl_MTH_U Fcl_MTH_E Fcl_MTH_O Fcl_MTH_Angry Fcl_MTH_Fun Fcl_EYE_Close \
    Fcl_EYE_Close_L Fcl_BRW_Angry Fcl_BRW_Sorrow Fcl_BRW_Surprised Fcl_ALL_Joy";
const VRM: &str = "aa ih ou ee oh blink blinkLeft happy angry sad surprised";

impl Puppet {
    /// With eye bones and a jaw, and with those morph targets on "Skin", and in the other order on "Teeth".
    fn with_face(&self, targets: &str) -> Glb {
        let mut file = self.file();
        let head = node_of(&file, self.trunk[HEAD]);
        let places = [("Eye.L", 0.03, 1.68), ("Eye.R", -0.03, 1.68), ("Jaw", 0.0, 1.6)];
        let bones = places.map(|(name, x, y)| {
            let place = Transform::from_translation(self.turn * Vec3::new(x, y, 0.07))
                .with_rotation(self.turn);
            file.node(
                name,
                Some(head),
                GlobalTransform::from(place).reparented_to(&file.place(head)),
            )
        });
        let speck = || Mesh::from(Cuboid::from_length(0.01));
        let parts = bones.map(|it| (it, speck().translated_by(file.place(it).translation())));
        let features = file.node("Features", None, default());
        file.skinned((features, "Features"), &bones, parts.into(), None);
        let mut names: Vec<_> = targets.split_whitespace().collect();
        for mesh in ["Skin", "Teeth"] {
            let node = file.node(mesh, Some(head), default());
            file.mesh(node, mesh, &speck(), None);
            file.morph_targets(node, names.iter().map(|&name| (name, vec![Vec3::ZERO; 24])));
            names.reverse();
        }
        file
    }
}

impl Game {
    fn weights(&self, actor: Entity, mesh: &str) -> Vec<f32> {
        self.get::<MorphWeights>(self.part(actor, mesh)).weights().into()
    }

    /// That of `name`, which is one of `targets`. It must be the same on both meshes.
    #[track_caller]
    fn weight(&self, actor: Entity, targets: &str, name: &str) -> f32 {
        let (skin, mut teeth) = (self.weights(actor, "Skin"), self.weights(actor, "Teeth"));
        teeth.reverse();
        assert_eq!(skin, teeth);
        skin[targets.split_whitespace().position(|it| it == name).unwrap()]
    }

    /// What `measure` gives in each frame of `secs` at 30 frames a second.
    fn watch<T>(&mut self, secs: f32, measure: impl Fn(&Self) -> T) -> Vec<T> {
        let frame = |_| {
            self.step_by(1.0 / 30.0);
            measure(self)
        };
        (0..(secs * 30.0) as usize).map(frame).collect()
    }

    fn turn_of(&self, actor: Entity, bone: &str) -> Quat {
        self.place(self.part(actor, bone)).rotation()
    }

    /// The way that a bone of the face points.
    fn way_of(&self, actor: Entity, bone: &str) -> Vec3 {
        self.place(self.part(actor, bone)).affine().transform_vector3(Vec3::Z).normalize()
    }

    fn mouth(&self) -> MouthShape {
        self.resource::<ActiveLines>().lines.first().map_or_else(default, |it| it.mouth)
    }

    /// Every number of a figure that acting may change.
    fn looks(&self, actor: Entity) -> Vec<f32> {
        let turns = self
            .family(actor)
            .into_iter()
            .flat_map(|it| self.get::<Transform>(it).rotation.to_array());
        turns.chain(self.weights(actor, "Skin")).chain(self.weights(actor, "Teeth")).collect()
    }
}

fn says(who: &str, start: f32, line: Line) -> Track {
    Track::of().on(who).clip(start, 6.0, line).build()
}

fn speech() -> Track {
    says("hero", 0.5, Line::new(SPEECH))
}

fn feels(mood: &str) -> Track {
    Track::of().on("hero").clip(0.0, 8.0, Expression::new(mood)).build()
}

/// A track that only puts `who` in the cast.
fn is_there(who: &str) -> Track {
    Track::of().on(who).clip(0.0, 0.1, Property::new("Transform.scale.x").key(0.0, 1.0)).build()
}

fn most(all: impl IntoIterator<Item = f32>) -> f32 {
    all.into_iter().fold(0.0, f32::max)
}

fn with_hero(targets: &str) -> (Studio, Entity) {
    let mut studio = Studio::new();
    let hero = studio.cast("hero", &kaykit().bare().with_face(targets), default());
    (studio, hero)
}

#[test]
fn a_face_in_any_convention_speaks_and_blinks_on_all_its_meshes_and_is_given_back() {
    let old_vroid = VROID.replace("Fcl_", "Face.M_F00_000_00_Fcl_");
    for (targets, [wide, round, blink]) in [
        (OCULUS.to_owned() + " " + ARKIT, ["viseme_aa", "viseme_U", "eyeBlinkRight"]),
        (ARKIT.into(), ["jawOpen", "mouthPucker", "eyeBlinkLeft"]),
        (
            "blendShape1.jawOpen blendShape1.mouthPucker eyeBlink_L eyeBlink.R".into(),
            ["blendShape1.jawOpen", "blendShape1.mouthPucker", "eyeBlink.R"],
        ),
        (VROID.into(), ["Fcl_MTH_A", "Fcl_MTH_U", "Fcl_EYE_Close"]),
        (
            old_vroid,
            [
                "Face.M_F00_000_00_Fcl_MTH_A",
                "Face.M_F00_000_00_Fcl_MTH_U",
                "Face.M_F00_000_00_Fcl_EYE_Close",
            ],
        ),
        (VRM.into(), ["aa", "ou", "blink"]),
        (
            "vrc.v_aa vrc.v_oh vrc.v_ou vrc.blink_left".into(),
            ["vrc.v_aa", "vrc.v_ou", "vrc.blink_left"],
        ),
    ] {
        let (mut studio, hero) = with_hero(&targets);
        let file = kaykit().bare().with_face(&targets).bytes();
        let read = read_gltf_character(&file, |_| Err("none".into())).unwrap();
        assert_eq!(read.to_string(), Character::of(studio.world(), hero).to_string());
        assert_eq!(read.morph_targets(), Vec::from_iter(targets.split_whitespace()));

        let before = studio.looks(hero);
        studio.stage(7.0, [speech()]);
        let frames = studio.watch(6.9, |it| {
            (it.mouth(), [wide, round, blink].map(|name| it.weight(hero, &targets, name)))
        });
        let when = |viseme, at: usize| {
            Vec::from_iter(frames.iter().filter(|it| it.0.weight(viseme) > 0.7).map(|it| it.1[at]))
        };
        assert!(most(when(Viseme::Aa, 0)) > 0.25 && most(when(Viseme::U, 1)) > 0.5, "{wide}");
        assert!(
            when(Viseme::Pp, 0).len() > 4
                && most(when(Viseme::Pp, 0)) < 0.5 * most(when(Viseme::Aa, 0)),
            "{wide}"
        );
        assert!(most(frames.iter().map(|it| it.1[2])) > 0.95, "{blink}");
        assert_eq!(frames[5].1[..2], [0.0; 2], "it is silent before its line");
        studio.run(1.0);
        assert_eq!(studio.looks(hero), before);
    }
}

#[test]
fn a_jaw_bone_drops_on_any_rig_and_a_lone_target_called_a_is_no_vowel() {
    for puppet in all() {
        let mut studio = Studio::new();
        let hero = studio.cast("hero", &puppet.bare().with_face("A Mouth_01"), default());
        studio.insert(hero, Acting::default().with_body(0.0));
        studio.stage(7.0, [speech()]);
        let frames = studio.watch(6.0, |it| {
            (it.mouth().opening(), it.way_of(hero, "Jaw"), it.weights(hero, "Skin"))
        });
        for (opening, way, weights) in &frames {
            let way = puppet.turn.inverse() * *way;
            assert!(
                way.x.abs() < 1e-3 && (-way.y.asin().to_degrees() - 14.0 * opening).abs() < 0.1,
                "{}: {way}",
                puppet.label
            );
            assert_eq!(weights[..], [0.0; 2]);
        }
        assert!(most(frames.iter().map(|it| it.0)) > 0.5);
    }
}

#[test]
fn the_cast_blinks_each_in_its_own_time_also_in_a_wait_and_the_dead_and_strangers_do_not() {
    let mut studio = Studio::new();
    let mut file = kaykit().bare().with_face(VRM);
    file.clip("Death_A", 1.0, vec![(0, glb::Keys::Translation(vec![Vec3::ZERO; 2]))]);
    file.clip("Studying", 1.0, vec![(0, glb::Keys::Translation(vec![Vec3::ZERO; 2]))]);
    let all = ["friend", "foe", "hero", "stranger"].map(|name| studio.cast(name, &file, default()));
    let waits = Track::of().clip(29.0, 1.0, Wait::default()).build();
    let mut wake =
        scene(40.0, [ActorCue::at(0.0, 40.0, "Death_A").once()], [is_there("friend"), waits]);
    wake.actors.push(ActorTrack::entity("foe").cue(ActorCue::at(0.0, 40.0, "Studying")));
    studio.begin(wake);
    studio.run(1.0);
    let frames = studio.watch(60.0, |game| all.map(|it| game.weight(it, VRM, "blink") > 0.9));
    let blinks = |who: usize| {
        Vec::from_iter((1..frames.len()).filter(|&at| frames[at][who] && !frames[at - 1][who]))
    };
    for who in [0, 1] {
        let in_wait = blinks(who).into_iter().filter(|at| *at > 900).count();
        assert!((14..=22).contains(&blinks(who).len()) && in_wait >= 7, "{:?}", blinks(who));
        assert!(frames.iter().filter(|it| it[who]).count() < frames.len() / 20);
    }
    assert!(blinks(0).iter().filter(|at| blinks(1).contains(at)).count() < 3);
    assert!(frames.iter().all(|it| it[2] && !it[3]));
}

#[test]
fn a_gaze_is_shared_and_the_eyes_lead_it_and_stay_on_it_through_a_speech() {
    for (puppet, mirror) in all().into_iter().zip([1.0, 1.0, -1.0, 1.0, 1.0, -1.0]) {
        let mut studio = Studio::new();
        let place =
            Transform::from_rotation(puppet.turn.inverse()).with_scale(Vec3::new(mirror, 1.0, 1.0));
        let hero = studio.cast("hero", &puppet.bare().with_face(VRM), place);
        let goal = Vec3::new(20.0, 1.68, 20.0);
        let gaze = Track::of()
            .on("hero")
            .clip(0.0, 9.0, Gaze::at(TargetRef::Point(goal)))
            .fades(1.0, 0.0)
            .build();
        let across = |game: &Game| {
            game.spot(hero, &puppet.limb(ARM, 0)) - game.spot(hero, &puppet.limb(ARM, 1))
        };
        let shoulders = across(&studio);
        studio.stage(9.0, [gaze, says("hero", 2.0, Line::new(SPEECH))]);
        let yaws = |game: &Game| {
            ["Eye.L", "Jaw"].map(|it| game.way_of(hero, it)).map(|it| it.x.atan2(it.z).to_degrees())
        };
        studio.run(0.25);
        let [eyes, head] = yaws(&studio);
        assert!(eyes > head + 15.0 && head > 5.0, "{}: {eyes} {head}", puppet.label);
        studio.run(1.5);
        let ([eyes, head], chest) =
            (yaws(&studio), across(&studio).angle_between(shoulders).to_degrees());
        assert!(
            (eyes - 45.0).abs() < 3.0 && (38.0..43.0).contains(&head),
            "{}: {eyes} {head}",
            puppet.label
        );
        assert!(
            (8.0..15.0).contains(&chest) && across(&studio).z * shoulders.x < 0.0,
            "{}: {chest}",
            puppet.label
        );
        let mut misses = studio
            .watch(6.0, |it| it.way_of(hero, "Eye.R").angle_between(goal.with_y(0.0)).to_degrees());
        misses.sort_by(f32::total_cmp);
        assert!(
            (0.3..2.8).contains(&misses[misses.len() / 2]) && misses[misses.len() - 1] < 12.0,
            "{misses:?}"
        );
    }
}

#[test]
fn with_no_face_the_head_and_hands_show_who_speaks_and_a_listener_only_nods() {
    for puppet in all() {
        let mut studio = Studio::new();
        let all = [("hero", 0.0), ("friend", 2.0), ("far", 40.0)]
            .map(|(name, x)| studio.cast(name, &puppet.file(), at(x, 0.0)));
        let lines = (0..4).map(|nth| {
            says("hero", 6.0 * nth as f32, Line::new(format!("{SPEECH} {}", "Oh. ".repeat(nth))))
        });
        let rest = studio.turn_of(all[0], puppet.trunk[HEAD]);
        studio.stage(25.0, lines.chain([is_there("friend"), is_there("far")]));
        let hand = |game: &Game, it| {
            (puppet.turn.inverse()
                * (game.spot(it, &puppet.limb(HAND, 1)) - game.place(it).translation()))
            .z
        };
        let frames = studio.watch(24.5, |game| {
            all.map(|it| (game.turn_of(it, puppet.trunk[HEAD]), hand(game, it)))
        });
        let degrees = |a: Quat, b: Quat| (a.inverse() * b).xyz().length().asin().to_degrees() * 2.0;
        let steps =
            |who: usize| frames.array_windows().map(move |[a, b]| degrees(a[who].0, b[who].0));
        let [speaker, listener, far] = [0, 1, 2].map(|who| steps(who).sum::<f32>());
        assert!(
            speaker > 5.0 * listener && listener > 8.0 && far < 0.5,
            "{}: {speaker} {listener} {far}",
            puppet.label
        );
        let widest = most(frames.iter().map(|it| degrees(rest, it[0].0)));
        assert!(
            (5.0..18.0).contains(&widest) && most(steps(0)) < 4.0,
            "{widest} {}",
            most(steps(0))
        );
        let [own, other] = [0, 1].map(|who| most(frames.iter().map(|it| it[who].1)));
        assert!(own > other + 0.1, "{}: {own} {other}", puppet.label);
    }
}

#[test]
fn a_speaker_talks_by_its_own_clip_over_the_games_idle_and_not_over_its_other_work() {
    for (clip, gestures) in [("Idle", true), ("Squat", false)] {
        let mut studio = Studio::new();
        studio.write("hero.glb", &kaykit().actor());
        let place = kaykit().actor().json["animations"]
            .as_array()
            .unwrap()
            .iter()
            .position(|it| it["name"] == clip);
        let (graph, node) = AnimationGraph::from_clip(
            studio.world().load_asset(format!("hero.glb#Animation{}", place.unwrap())),
        );
        let hero = studio.spawn_model("hero", "hero.glb", default());
        let (graph, player) = (studio.world().add_asset(graph), studio.all::<AnimationPlayer>()[0]);
        studio.insert(player, AnimationGraphHandle(graph));
        studio.get_mut::<AnimationPlayer>(player).play(node).repeat();
        studio.stage(7.0, [speech()]);
        studio.run(3.0);
        assert!(studio.get::<AnimationPlayer>(player).is_playing_animation(node));
        assert_eq!(studio.limbs(hero, &kaykit())[1].z > 0.9, gestures, "{clip}");
    }
}

#[test]
fn each_mood_shows_differently_on_any_face_and_in_the_posture() {
    let moods = ["happy", "sad", "angry", "afraid", "surprised", "disgusted"];
    for targets in [ARKIT, VROID, VRM] {
        let (mut studio, hero) = with_hero(targets);
        let (rest, mut seen) = (studio.turn_of(hero, "head"), Vec::new());
        for mood in moods {
            studio.stage(8.0, [feels(mood)]);
            studio.step_by(0.1);
            let (weights, head) = (studio.weights(hero, "Skin"), studio.turn_of(hero, "head"));
            assert!(
                (0.3..=1.0).contains(&most(weights.clone())) && !seen.contains(&weights),
                "{mood} {weights:?}"
            );
            assert!((4.0..20.0).contains(&head.angle_between(rest).to_degrees()), "{mood}");
            seen.push(weights);
        }
    }
    let (mut studio, hero) = with_hero(ARKIT);
    for (mood, shown, absent) in [
        ("Happy", "mouthSmileRight", "browDownLeft"),
        ("angry", "browDownLeft", "mouthSmileLeft"),
        ("eyeWideLeft", "eyeWideLeft", "jawOpen"),
    ] {
        studio.stage(8.0, [feels(mood)]);
        studio.step_by(0.1);
        assert!(
            studio.weight(hero, ARKIT, shown) > 0.5 && studio.weight(hero, ARKIT, absent) == 0.0
        );
    }
    let said = logs::during(|| {
        let wink =
            Track::of().on("hero").clip(0.0, 8.0, Morph::new("jawOpn").key(0.0, 1.0)).build();
        studio.stage(8.0, [feels("angyr"), wink]);
        studio.run(1.0);
    });
    assert!(
        matches!(&said[..], [mood, target] if mood.contains("mean \"angry\"") && target.contains("mean \"jawOpen\"")),
        "{said:?}"
    );
}

#[test]
fn acting_lies_over_the_games_weights_and_keys_take_their_place() {
    let (mut studio, hero) = with_hero(VRM);
    for mesh in ["Skin", "Teeth"].map(|it| studio.part(hero, it)) {
        studio.get_mut::<MorphWeights>(mesh).weights_mut().fill(0.05);
    }
    let before = studio.looks(hero);
    let keyed = Track::of()
        .on("hero")
        .clip(2.0, 2.0, Morph::new("happy").key(0.0, 0.0).key(2.0, 0.5))
        .build();
    studio.stage(8.0, [feels("happy"), keyed]);
    for (t, expected) in [(1.0, 0.95), (2.0, 0.0), (3.0, 0.25), (5.0, 0.95)] {
        studio.seek(t);
        assert!((studio.weight(hero, VRM, "happy") - expected).abs() < 0.02, "at {t}");
    }
    studio.run(4.0);
    assert_eq!(studio.looks(hero), before);

    // One mesh is keyed by itself, and the game keeps the smile as the take ends.
    let (skin, teeth) = (studio.part(hero, "Skin"), Track::of().on("hero/Teeth"));
    studio.stage(
        1.0,
        [feels("happy"), teeth.clip(0.0, 1.0, Morph::new("happy").key(0.0, 0.3)).build()],
    );
    studio.step();
    assert_eq!(
        [studio.weights(hero, "Skin")[7], studio.weights(hero, "Teeth")[3]],
        [0.05 + 0.9, 0.3]
    );
    let keeper =
        studio.spawn(Observer::new(move |_: On<TakeEnded>, mut all: Query<&mut MorphWeights>| {
            all.get_mut(skin).unwrap().weights_mut()[7] = 1.0
        }));
    studio.run(2.0);
    assert_eq!([studio.weights(hero, "Skin")[7], studio.weights(hero, "Teeth")[3]], [1.0, 0.05]);
    studio.despawn(keeper);
    studio.get_mut::<MorphWeights>(skin).weights_mut()[7] = 0.05;

    // A property on what the mood moves too ends as it would with no mood.
    let smile = Property::new("MorphWeights.weights[7]").key(0.0, 0.0).restored();
    let tilt = Property::new("Transform.rotation").key(0.0, Quat::from_rotation_z(0.5));
    let keys = [("hero/Skin", smile), ("hero/head", tilt)]
        .map(|(on, it)| Track::of().on(on).clip(0.0, 1.0, it).build());
    studio.stage(1.0, keys.into_iter().chain([feels("happy")]));
    studio.run(0.5);
    assert_eq!(studio.weights(hero, "Skin")[7], 0.9);
    studio.run(2.0);
    assert_eq!(studio.weights(hero, "Skin"), [0.05; 11]);
    assert!(
        studio
            .get::<Transform>(studio.part(hero, "head"))
            .rotation
            .abs_diff_eq(Quat::from_rotation_z(0.5), 1e-5)
    );
}

#[test]
fn it_is_turned_down_for_a_character_or_a_line_and_a_games_mouth_moves_alone() {
    let widest = |acting: Acting, of_line: f32, has_mouth: bool| {
        let (mut studio, hero) = with_hero(VRM);
        let (rest, mut line) = (studio.turn_of(hero, "head"), Line::new(SPEECH));
        line.acting = of_line;
        studio.insert(hero, acting);
        if has_mouth {
            let skin = studio.part(hero, "Skin");
            studio.insert(skin, Mouth::morph_target(8));
        }
        studio.stage(7.0, [says("hero", 0.0, line)]);
        let frames = studio.watch(5.9, |it| {
            let (weights, loudness) =
                (it.weights(hero, "Skin"), it.resource::<ActiveLines>().lines[0].loudness);
            assert!((weights[8] - if has_mouth { loudness * of_line } else { 0.0 }).abs() < 1e-5);
            [weights[0], weights[5], (rest.inverse() * it.turn_of(hero, "head")).xyz().length()]
        });
        [0, 1, 2].map(|at| most(frames.iter().map(|it| it[at])))
    };
    let [lips, blink, head] = widest(default(), 1.0, false);
    assert!(lips > 0.5 && blink == 1.0 && head > 0.02);
    assert_eq!(widest(Acting::OFF, 1.0, false), [0.0; 3]);
    assert_eq!(widest(Acting::at(f32::NAN), 1.0, false), [0.0; 3]);
    assert_eq!(widest(default(), 0.0, false), [0.0, 1.0, 0.0]);
    assert_eq!(widest(default(), 1.0, true), [0.0, 1.0, head]);
    assert_eq!(widest(default(), 0.0, true), [0.0, 1.0, 0.0]);
    for half in [widest(Acting::at(0.5), 1.0, false), widest(default(), 0.5, false)] {
        approx::assert_abs_diff_eq!(half[..], [lips / 2.0, 1.0, head / 2.0][..], epsilon = 2e-3);
    }
}

#[test]
fn a_game_maps_its_own_names_as_data() {
    const OWN: &str = "Gob Lids Smirk";
    let (mut studio, hero) = with_hero(OWN);
    let text = r#"(shapes: [(Open, [("Gob", 1)]), (Blink, [("Lids", 1)]), (Mood("smug"), [("Smirk", 0.8), ("Chin", 1)])])"#;
    studio.insert(hero, ron::from_str::<FaceMap>(text).unwrap());
    let character = Character::of(studio.world(), hero);
    assert_eq!(character.moods().last(), Some(&"smug"));
    assert!(character.gaps().iter().any(|it| it.contains("\"Chin\"")));
    studio.stage(7.0, [speech(), feels("smug")]);
    let frames = studio.watch(6.0, |it| it.weights(hero, "Skin"));
    assert!((0..3).all(|at| most(frames.iter().map(|it| it[at])) > 0.5));

    studio.insert(hero, FaceMap::default().shape(FaceShape::Viseme(Viseme::Aa), [("Smirk", 1.0)]));
    studio.stage(7.0, [speech()]);
    let frames = studio.watch(6.0, |it| it.weights(hero, "Skin"));
    assert_eq!(
        [0, 1, 2].map(|at| most(frames.iter().map(|it| it[at])) > 0.5),
        [false, false, true]
    );
}

#[test]
fn a_sprite_speaks_by_a_chart_of_mouths_or_a_run_of_frames() {
    let chart = |names: &str| {
        let clips = names.split(' ').zip(1..);
        clips.fold(SpriteClips::default(), |all, (name, at)| all.once(name, at..=at, 1.0))
    };
    // Each with its frames for closed lips, for "ah" and for "oo".
    for (clips, expected) in [
        (chart("A B C D E F X"), [1, 4, 6]),
        (chart("AI E O U MBP FV etc rest"), [5, 1, 4]),
        (chart("a i u e o"), [0, 1, 3]),
    ] {
        let mut game = Game::new();
        let mouth = game.spawn((Sprite { texture_atlas: Some(default()), ..default() }, clips));
        let hero = game.spawn_named("hero", Vec3::ZERO);
        game.insert(mouth, ChildOf(hero));
        game.stage(7.0, [speech()]);
        let index = |game: &Game| game.get::<Sprite>(mouth).texture_atlas.as_ref().unwrap().index;
        let frames = game.watch(8.0, |it| (it.mouth(), index(it)));
        for (viseme, expected) in [Viseme::Pp, Viseme::Aa, Viseme::U].into_iter().zip(expected) {
            let shown: Vec<_> =
                frames.iter().filter(|it| it.0.weight(viseme) > 0.75).map(|it| it.1).collect();
            assert!(
                !shown.is_empty() && shown.iter().all(|it| *it == expected),
                "{viseme:?}: {shown:?}"
            );
        }
        assert_eq!(index(&game), 0);
    }
    for clips in [
        SpriteClips::default().once("mouth", 4..=6, 1.0),
        SpriteClips::default().looping("talk", 4..=6, 8.0),
    ] {
        let mut game = Game::new();
        let hero = game.spawn((
            Name::new("hero"),
            Sprite { texture_atlas: Some(default()), ..default() },
            clips,
        ));
        game.stage(7.0, [speech()]);
        let frames =
            game.watch(8.0, |it| it.get::<Sprite>(hero).texture_atlas.as_ref().unwrap().index);
        assert!(
            [5, 6].iter().all(|it| frames.contains(it)) && [frames[3], frames[239]] == [0, 0],
            "{frames:?}"
        );
    }
}

#[test]
fn a_first_person_camera_is_not_shaken_by_what_its_player_says() {
    let (mut studio, hero) = with_hero(VRM);
    let (head, camera) = (studio.part(hero, "head"), studio.camera);
    studio.write("library.glb", &mixamo().actor());
    studio.offer("library.glb");
    studio.insert(camera, ChildOf(head));
    let bark = studio.add(scene(7.0, [], [speech()]));
    studio.command(|commands| _ = commands.start_take(Play::new(bark).without_camera()));
    studio.wait_for(|game| {
        game.app.world().iter_entities().any(|it| it.contains::<SequencePlayer>())
    });
    let frames = studio.watch(6.0, |it| {
        (it.place(camera).rotation(), it.weights(hero, "Skin")[0], it.limbs(hero, &kaykit())[1])
    });
    assert!(
        frames.iter().all(|it| it.0.abs_diff_eq(frames[0].0, 1e-5) && it.2.z < 0.5)
            && frames.iter().any(|it| it.1 > 0.5)
    );
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_seek_shows_what_playing_does_and_any_end_gives_all_back(frames in 1..220_usize, rig in 0..6_usize, ending in 0..3) {
        let targets = OCULUS.to_owned() + " " + ARKIT;
        let mut studio = Studio::new();
        let both = ["hero", "friend"].map(|name| studio.cast(name, &all()[rig].bare().with_face(&targets), at(name.len() as f32, 0.0)));
        let looks = |game: &Game| both.map(|it| game.looks(it)).concat();
        let before = looks(&studio);
        let gaze = Track::of().on("friend").clip(1.0, 7.0, Gaze::at_entity("hero")).fades(0.5, 0.5).build();
        studio.stage(8.0, [speech(), feels("sad"), gaze]);
        let played = studio.watch(frames as f32 / 30.0 + 0.01, looks).pop().unwrap();
        let t = studio.player().playhead;
        studio.seek(7.9);
        studio.player().playhead = t;
        studio.step_by(0.0);
        prop_assert_ne!(&played, &before);
        approx::assert_abs_diff_eq!(looks(&studio)[..], played[..], epsilon = 1e-3);
        match ending {
            0 => studio.skip(),
            1 => studio.stop(),
            _ => studio.run(8.0),
        }
        studio.run(0.5);
        prop_assert_eq!(looks(&studio), before);
    }
}
