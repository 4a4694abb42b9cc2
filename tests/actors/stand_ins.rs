//! A sequence's own cast, which gives way to the game's.

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    interchange::vet_gltf,
    prelude::*,
    tracks::*,
};

use crate::{Studio, at, floor, support::puppets::*};

const GOAL: Vec3 = Vec3::new(4.0, 0.0, 0.0);

/// The hero starts at x = 1, and walks to the goal in the first four of six seconds.
fn scene(stand_in: StandIn) -> SequenceAsset {
    let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, 6.0));
    scene.tracks.push(Track::of().on("hero").clip(0.0, 4.0, Walk::to(GOAL)).build());
    stand_in.at(Vec3::X).cast_in(&mut scene, "hero");
    scene
}

fn studio() -> Studio {
    let mut studio = Studio::new();
    studio.cast("floor", &floor(), Transform::IDENTITY);
    studio.write("knight.glb", &kaykit().file());
    studio
}

fn heroes(studio: &mut Studio) -> Vec<Entity> {
    let mut all = studio.all::<Name>();
    all.retain(|&it| studio.get::<Name>(it).as_str() == "hero");
    all
}

#[test]
fn it_is_there_from_the_first_frame_acts_and_leaves_with_the_take() {
    for stand_in in [StandIn::model("knight.glb"), StandIn::default()] {
        let mut studio = studio();
        let before = studio.all::<Transform>().len();
        studio.begin(scene(stand_in.clone()));
        let [hero] = heroes(&mut studio)[..] else { panic!("{stand_in:?}") };
        assert!(
            studio.player().playhead < 0.05
                && studio.place(hero).translation().distance(Vec3::X) < 0.05
        );
        assert!(studio.family(hero).iter().any(|&it| studio.has::<Mesh3d>(it)));

        let foot = Character::of(studio.world(), hero).bone(Bone::LeftFoot).unwrap().to_owned();
        let foot = studio.part(hero, &foot);
        let strides: Vec<_> = (0..30)
            .map(|_| {
                studio.step_by(0.1);
                studio.place(foot).translation().x - studio.place(hero).translation().x
            })
            .collect();
        assert!(
            strides.iter().any(|it| *it > 0.08) && strides.iter().any(|it| *it < -0.08),
            "{strides:?}"
        );
        studio.run(2.0);
        assert!(studio.place(hero).translation().distance(GOAL) < 0.05);
        studio.run(4.0);
        assert_eq!(studio.all::<Transform>().len(), before);
    }
}

#[test]
fn the_games_own_entity_plays_the_part_even_if_it_comes_late() {
    for is_late in [false, true] {
        let mut studio = studio();
        if is_late {
            studio.begin(scene(StandIn::default()));
            studio.run(1.0);
        }
        let own = studio.spawn_model("hero", "knight.glb", at(-2.0, 0.0));
        if !is_late {
            studio.begin(scene(StandIn::default()));
            assert!(studio.place(own).translation().x < -1.9, "it starts where the game has it");
        }
        studio.run(0.2);
        assert_eq!(heroes(&mut studio), [own]);
        studio.run(8.0);
        assert!(studio.place(own).translation().distance(GOAL) < 0.05, "{is_late}");
    }
}

#[test]
fn the_games_prop_outlives_the_stand_in_that_kept_it() {
    let mut studio = studio();
    let cup = studio.spawn_named("cup", [1.0, 1.0, 0.5]);
    let (mut scene, mut attach) =
        (scene(StandIn::model("knight.glb")), Attach::to("hero/right_hand"));
    attach.then = AfterRide::Keep;
    scene.tracks.push(Track::of().on("cup").clip(0.0, 1.0, attach).build());
    studio.begin(scene);
    studio.run(9.0);
    assert!(heroes(&mut studio).is_empty() && !studio.has::<ChildOf>(cup));
    assert!(studio.place(cup).translation().distance(GOAL + Vec3::Y) < 1.0);
}

#[test]
fn it_stays_where_it_went_through_a_chain() {
    let mut studio = studio();
    let next = SequenceAsset::single_shot("next", Shot::held(0.0, 6.0));
    bevy_director::loader::save_sequence(&next, &studio.folder.path().join("next.dir.ron"))
        .unwrap();
    let first =
        SequenceAsset { next: Some("next.dir.ron".into()), ..scene(StandIn::model("knight.glb")) };
    studio.begin(first);
    let [hero] = heroes(&mut studio)[..] else { panic!() };
    studio.run(8.0);
    assert_eq!((studio.phase(), heroes(&mut studio)), (DirectorPhase::Shooting, vec![hero]));
    assert!(studio.place(hero).translation().distance(GOAL) < 0.05);
    studio.stop();
    studio.run(2.0);
    assert_eq!(heroes(&mut studio), []);
}

#[test]
fn a_model_that_is_missing_or_outside_the_assets_stops_nothing() {
    for model in ["gone.glb", "../knight.glb", "/etc/passwd", "#"] {
        let mut studio = studio();
        studio.begin(scene(StandIn::model(model)));
        studio.run(5.0);
        assert_eq!(studio.all::<Mesh3d>().len(), 1, "{model} leaves only the floor");
        studio.run(3.0);
        assert_eq!(studio.phase(), DirectorPhase::Idle, "{model}");
    }
}

#[test]
fn a_file_that_bevy_cannot_show_gets_what_to_change() {
    use serde_json::json;
    let folder = tempfile::tempdir().unwrap();
    let ktx2 = |format: u8| [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &[format, 0, 0, 0]].concat();
    for (name, bytes) in [
        ("a b.png", b"\x89PNG\r\n\x1a\n".to_vec()),
        ("a.jpg", b"\xff\xd8\xff".to_vec()),
        ("plain.ktx2", ktx2(43)),
        ("basis.ktx2", ktx2(0)),
        ("a.webp", b"RIFF0000WEBP".to_vec()),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let vet = |key: &str, value| {
        let (mut file, path) = (floor(), folder.path().join("level.glb"));
        file.json[key] = value;
        std::fs::write(&path, file.bytes()).unwrap();
        vet_gltf(&path).map(|it| it.files).map_err(|error| error.to_string())
    };
    let good =
        vet("images", json!([{"uri": "a%20b.png"}, {"uri": "a.jpg"}, {"uri": "plain.ktx2"}]));
    assert_eq!(good, Ok(["a b.png", "a.jpg", "plain.ktx2"].map(Into::into).to_vec()));
    for (key, value, words) in [
        ("images", json!([{"uri": "basis.ktx2"}]), "Basis Universal; export it with PNG or JPEG"),
        ("images", json!([{"uri": "a.webp"}]), "\"a.webp\" is no PNG, JPEG or KTX2"),
        ("images", json!([{"uri": "lost.png"}]), "it needs the file \"lost.png\""),
        ("extensionsRequired", json!(["EXT_meshopt_compression"]), "without compression"),
    ] {
        let message = vet(key, value).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
