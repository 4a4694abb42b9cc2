//! What is read from a model.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    interchange::read_gltf_character,
    prelude::Repertoire,
    tracks::Figure,
};
use proptest::prelude::*;
use serde_json::json;

use crate::{
    support::{puppets::*, *},
    *,
};

fn read(file: &Glb) -> Arc<Character> {
    read_gltf_character(&file.bytes(), |_| Err("none".into())).unwrap()
}

#[test]
fn each_convention_gives_its_bones_facing_size_and_gaits_in_a_file_and_in_a_game() {
    for puppet in all() {
        let (mut studio, label) = (Studio::new(), puppet.label);
        let actor = studio.cast("hero", &puppet.file(), at(3.0, 1.0));
        let character = Character::of(studio.world(), actor);
        assert_eq!(character.to_string(), read(&puppet.file()).to_string(), "{label}");

        let [hips, _, chest, neck, head] = puppet.trunk.map(String::from);
        let ends = [(2, 0), (2, 1), (5, 0), (5, 1)].map(|(limb, side)| puppet.limb(limb, side));
        let found = Bone::ALL.iter().map(|&bone| character.bone(bone).unwrap_or_default());
        assert_eq!(Vec::from_iter(found), [[head, neck, chest, hips], ends].concat(), "{label}");
        assert_near(*character.forward(), puppet.turn * Vec3::Z);
        assert!((character.height().unwrap() - HEIGHT).abs() < 0.01, "{label}: {character}");
        assert!((1.63..1.72).contains(&character.eye_height().unwrap()), "{label}: {character}");

        let (walk, run) = (character.walk().unwrap(), character.run().unwrap());
        assert_eq!([character.idle().unwrap(), walk.clip(), run.clip()], puppet.clips, "{label}");
        assert!((walk.speed().unwrap() - WALK_SPEED).abs() < 0.02, "{label}: {character}");
        assert!((run.speed().unwrap() - RUN_SPEED).abs() < 0.08, "{label}: {character}");
        assert_eq!(character.gaps(), [""; 0], "{label}");
    }
}

#[test]
fn copies_share_one_description_whatever_pose_they_are_in() {
    let mut studio = Studio::new();
    let one = studio.cast("one", &mixamo().file(), default());
    let other = studio.spawn_model("other", "one.glb", at(5.0, 0.0).with_scale(Vec3::splat(2.0)));
    let head = studio.part(other, "mixamorig:Head");
    studio.get_mut::<Transform>(head).rotate_y(1.0);
    let [one, other] = [one, other].map(|it| Character::of(studio.world(), it));
    assert!(Arc::ptr_eq(&one, &other));
}

#[test]
fn only_a_model_with_no_skeleton_is_taken_to_face_as_gltf_says() {
    let (mut studio, mut robot) = (Studio::new(), Glb::default());
    add_box(&mut robot, "shell", [0.0, 0.5, 0.0], [1.0; 3]);
    assert_eq!(read(&robot).forward(), Dir3::Z);
    let plain = studio.cast("robot", &robot, default());
    let wrapper = studio.spawn_named("wrapper", Vec3::ZERO);
    let turned = studio.spawn_model(
        "model",
        "robot.glb",
        Transform::from_rotation(Quat::from_rotation_y(90_f32.to_radians())),
    );
    studio.insert(turned, ChildOf(wrapper));
    let (bare, told) = (
        studio.spawn_named("bare", Vec3::ZERO),
        studio.spawn_model("told", "robot.glb", default()),
    );
    studio.insert(told, Figure::facing(Dir3::NEG_X));
    let shell = studio.part(plain, "shell");
    let ways =
        [plain, shell, wrapper, bare, told].map(|it| Character::of(studio.world(), it).forward());
    assert_eq!(ways, [Dir3::Z, Dir3::Z, Dir3::X, Dir3::NEG_Z, Dir3::NEG_X]);
}

#[test]
fn a_hat_counts_toward_the_size_and_a_weapon_or_a_hidden_part_does_not() {
    let mut studio = Studio::new();
    let actor =
        studio.cast("hero", &Puppet { has_hat: true, head: 1.0, ..kaykit() }.file(), default());
    let pole = studio.world().resource_mut::<Assets<Mesh>>().add(Cuboid::new(0.1, 9.0, 0.1));
    let (hand, chest) = (studio.part(actor, "hand.r"), studio.part(actor, "chest"));
    let slot = studio.spawn((Name::new("handslot.r"), Transform::default(), ChildOf(hand)));
    studio.spawn((Mesh3d(pole.clone()), ChildOf(slot)));
    let banner = studio.spawn((Mesh3d(pole), Visibility::Hidden, ChildOf(chest)));
    assert!((Character::of(studio.world(), actor).height().unwrap() - 2.6).abs() < 0.01);
    studio.insert(banner, Visibility::Inherited);
    assert!(Character::of(studio.world(), actor).height().unwrap() > 8.0);
}

#[test]
fn what_is_missing_is_said_with_its_remedy() {
    let gaps = read(&Puppet { clips: [""; 3], ..kaykit() }.file()).gaps();
    assert_eq!(gaps.len(), 2);
    assert!(
        gaps[0].contains("glides") && gaps[0].contains("Repertoire") && gaps[1].contains("idle"),
        "{gaps:?}"
    );

    let mut file = kaykit().file();
    file.json["skins"][1]["joints"] = json!([1, 2]);
    let gaps = read(&file).gaps();
    assert!(gaps[0].contains("\"Hero_Body\" is bound to joints that are missing"), "{gaps:?}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_skeleton_gives_a_description_or_a_message(
        convention in 0..6_usize,
        damage in prop::collection::vec((0..6_u8, 0..24_usize, 0..40_usize), 1..5),
    ) {
        let mut file = all()[convention].file();
        for (kind, node, other) in damage {
            let (nodes, node) = (&mut file.json["nodes"], node % 18);
            match kind {
                0 => nodes[node]["scale"] = json!([0, 0, 0]),
                1 => nodes[node]["children"] = json!([other]),
                2 => nodes[node]["name"] = nodes[other % 18]["name"].clone(),
                3 => nodes[node]["translation"] = json!([3e38, -3e38, 0]),
                4 => nodes[node]["rotation"] = json!([0, 0, 0, 0]),
                _ => file.json["skins"] = json!([{"joints": [other, node]}]),
            }
        }
        match read_gltf_character(&file.bytes(), |_| Err("none".into())) {
            Ok(character) => prop_assert!(!character.to_string().contains("NaN"), "{character}"),
            Err(error) => prop_assert!(error.to_string().contains("node"), "{error}"),
        }
    }
}

#[test]
fn a_model_has_its_clips_after_the_game_lets_go_of_them() {
    for has_repertoire in [false, true] {
        let mut studio = Studio::new();
        studio.write("hero.glb", &kaykit().actor());
        let file: Handle<Gltf> = studio.world().load_asset("hero.glb");
        studio.wait_for(|game| game.resource::<Assets<Gltf>>().contains(&file));
        let (id, scene) = (file.id(), studio.scene("hero.glb"));
        let hero = studio.spawn((Transform::default(), scene));

        studio.settle(hero);
        if has_repertoire {
            studio.insert(hero, Repertoire::default());
        }
        drop(file);
        studio.wait_for(|game| !game.resource::<Assets<Gltf>>().contains(id));
        (0..3).for_each(|_| studio.step());
        studio.world().entity_mut(hero).remove::<Repertoire>();
        studio.settle(hero);
        let clips = |character: Arc<Character>| character.clips().len();
        assert_eq!(clips(Character::of(studio.world(), hero)), clips(read(&kaykit().actor())));
    }
}
