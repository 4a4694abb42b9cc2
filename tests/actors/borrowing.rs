//! Clips of one rig on another.

use bevy::prelude::*;
use bevy_director::{
    actors::Character,
    dialogue::Line,
    interchange::{load_gltf_character, load_gltf_library},
    prelude::*,
    tracks::*,
};

use crate::{
    eye::*,
    stagehand::*,
    support::{puppets::*, *},
    *,
};

#[test]
fn limbs_point_as_the_sources_do_and_planted_feet_stay_whatever_the_two_rigs() {
    for (number, source) in all().iter().enumerate() {
        let mut studio = Studio::new();
        let owner = studio.cast("source", &source.actor(), default());
        let mut cast = vec![];
        for (place, puppet) in all().iter().enumerate() {
            let (name, size) = (format!("borrower{place}"), [0.6, 1.0, 1.7][(number + place) % 3]);
            cast.push((
                studio.cast(&name, &puppet.bare().reshaped(size), default()),
                name,
                puppet.clone(),
            ));
        }
        let cues = |name: &str, file: &str| {
            let clips = ["Squat", "Wave", "Fall"].into_iter().zip([0.0, 1.0, 2.0]);
            clips.fold(ActorTrack::entity(name), |all, (clip, t)| {
                all.cue(ActorCue::at(t, 1.0, format!("{file}{clip}")))
            })
        };
        let mut scene = scene(3.0, [], []);
        scene.actors =
            cast.iter().map(|it| cues(&it.1, "source.glb#")).chain([cues("source", "")]).collect();
        assert_eq!(logs::during(|| studio.begin(scene)), [""; 0]);
        let ankles = |studio: &Studio| -> Vec<_> {
            cast.iter().map(|it| studio.spot(it.0, &it.2.limb(FOOT, 0))).collect()
        };
        let planted = ankles(&studio);
        for step in 1..30 {
            studio.step_by(0.1);
            for (actor, _, puppet) in &cast {
                let degrees =
                    apart(&studio.limbs(owner, source), &studio.limbs(*actor, puppet)).to_degrees();
                assert!(
                    degrees < 8.0,
                    "{} on {} is {degrees} off at {step}",
                    source.label,
                    puppet.label
                );
            }
            let slip = apart(&planted, &ankles(&studio));
            assert!(step >= 10 || slip < 0.003, "{} slips {slip} at {step}", source.label);
        }
    }
}

#[test]
fn a_character_with_no_clips_idles_walks_and_talks_from_the_library_and_is_given_back() {
    let mut studio = Studio::new();
    let puppet = all()[2].bare();
    studio.write("library.glb", &mixamo().actor());
    studio.offer("library.glb");
    let hero = studio.cast("hero", &puppet.file(), default());
    let (rest, hand) =
        (studio.figure(hero), |studio: &Studio| studio.spot(hero, &puppet.limb(HAND, 1)));
    let line = Track::of().on("hero").clip(1.0, 2.0, Line::new("Hello.")).build();
    let walk = Track::of().on("hero").clip(4.0, 4.0, Walk::to(Vec3::Z * 2.9)).build();
    assert_eq!(logs::during(|| studio.perform(9.0, [], [line, walk])), [""; 0]);
    assert!(hand(&studio).y < 1.0, "its arms hang");
    studio.run(2.0);
    assert!(hand(&studio).z > 0.5, "it talks with its hand");
    studio.run(3.0);
    let hips = studio.spot(hero, puppet.trunk[HIPS]);
    assert!(
        hips.xz().distance(studio.place(hero).translation().xz()) < 0.3 && hand(&studio).y < 1.0
    );

    studio.stop();
    *studio.get_mut::<Transform>(hero) = default();
    studio.run(0.1);
    assert!(apart(&rest, &studio.figure(hero)) < 1e-5);
    assert!(studio.family(hero).into_iter().all(|it| !studio.has::<AnimationPlayer>(it)));

    let [own, library] = ["hero.glb", "library.glb"].map(|it| studio.folder.path().join(it));
    let read =
        load_gltf_character(&own).unwrap().with_library(&load_gltf_library(&library).unwrap());
    assert_eq!(Character::of(studio.world(), hero).to_string(), read.to_string());
    assert_eq!((read.idle(), read.clip_secs("Fall")), (Some("Breathing Idle"), Some(1.0)));
    assert!(read.borrowed_clips().contains(&"Wave".into()) && read.clips().is_empty());
}

#[test]
fn an_own_cue_and_a_borrowed_one_cross_fade_with_nothing_showing_through() {
    let mut studio = Studio::new();
    studio.write("other.glb", &mixamo().actor());
    let hero = studio.cast("hero", &kaykit().actor(), default());
    let held = |t, anim: &str| ActorCue::at(t, 2.0, anim).starting_at(1.0).once();
    studio.perform(
        5.0,
        [
            held(0.0, "Wave").fades(0.0, 1.0),
            held(1.0, "other.glb#Wave").fades(1.0, 1.0),
            held(2.0, "Wave").fades(1.0, 0.0),
        ],
        [],
    );
    let first = studio.limbs(hero, &kaykit());
    for _ in 0..35 {
        studio.step_by(0.1);
        assert!(apart(&first, &studio.limbs(hero, &kaykit())) < 0.02);
    }
}

#[test]
fn a_file_with_one_clip_that_says_nothing_lends_it_under_its_own_name() {
    let mut studio = Studio::new();
    studio.write("Strut Walking.glb", &Puppet { clips: ["mixamo.com", "", ""], ..mixamo() }.file());
    studio.offer("Strut Walking.glb");
    let hero = studio.cast("hero", &kaykit().bare().file(), default());
    studio.perform(1.0, [ActorCue::at(0.0, 1.0, "Strut Walking.glb")], []);
    assert_eq!(Character::of(studio.world(), hero).borrowed_clips(), ["Strut Walking"]);
    assert!(studio.spot(hero, "hand.r").y < 1.0);
}

#[test]
fn a_clip_that_cannot_be_had_gives_one_warning_and_the_rest_plays() {
    let mut door = Glb::default();
    let leaf = add_box(&mut door, "leaf", [0.0; 3], [1.0; 3]);
    door.clip("Open", 1.0, vec![(leaf, glb::Keys::Translation(vec![Vec3::ZERO, Vec3::X]))]);
    for (anim, cause) in [
        ("door.glb#Open", "fits none of its bones"),
        ("door.glb#Shut", "that file has no clip of that name"),
        ("gone.glb#Open", "not found"),
        ("broken.glb#Open", "broken.glb"),
        ("../door.glb#Open", "outside"),
    ] {
        let mut studio = Studio::new();
        studio.write("door.glb", &door);
        std::fs::write(studio.folder.path().join("broken.glb"), "glTF").unwrap();
        let hero = studio.cast("hero", &kaykit().actor(), default());
        let said = logs::during(|| {
            studio.perform(
                3.0,
                [ActorCue::at(0.0, 1.0, anim), ActorCue::at(1.0, 2.0, "Fall").once()],
                [],
            );
            studio.run(2.5);
        });
        assert!(said.len() == 1 && said[0].contains(cause) && said[0].contains(anim), "{said:?}");
        assert!(extent(posed(&studio, hero).into_iter().flat_map(|it| it.points))[1].y < 0.5);
    }
}

#[test]
fn a_library_file_that_is_missing_gives_one_warning_and_the_others_are_offered() {
    let mut studio = Studio::new();
    studio.write("library.glb", &mixamo().actor());
    let hero = studio.cast("hero", &kaykit().bare().file(), default());
    studio.world().insert_resource(ClipLibrary::new(["gone.glb", "library.glb"]));
    let said =
        logs::during(|| studio.perform(1.0, [ActorCue::at(0.0, 1.0, "Fall").starting_at(1.0)], []));
    assert!(said.len() == 1 && said[0].contains("gone.glb"), "{said:?}");
    assert!(studio.spot(hero, "head").y < 0.5);
}

#[test]
fn a_check_knows_the_library_and_the_files_that_cues_name() {
    use bevy_director::{cinematography::SetCheck, set::Set};
    let studio = Studio::new();
    studio.write("hero.glb", &kaykit().file());
    studio.write("library.glb", &mixamo().actor());
    let (folder, cue) = (studio.folder.path(), |anim| ActorCue::at(0.0, 1.0, anim));
    let hero = load_gltf_character(&folder.join("hero.glb")).unwrap();
    let set = Set::of_meshes(&World::new()).unwrap().with_actor("hero", hero, Some(default()));
    let set = set.with_library(&load_gltf_library(&folder.join("library.glb")).unwrap());
    let scene = scene(2.0, ["Wave", "library.glb#Fall", "Wove", "gone.glb#Fall"].map(cue), []);
    let said = Vec::from_iter(
        SetCheck::new(&set).assets(folder).problems(&scene).iter().map(ToString::to_string),
    );
    assert!(
        said.len() == 2 && ["Wove", "gone.glb"].iter().all(|it| said.concat().contains(it)),
        "{said:?}"
    );
}
