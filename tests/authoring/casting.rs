//! Stand-ins, made and changed in the editor.

use bevy::prelude::*;
use bevy_director::{
    actors::{Bone, Character},
    dialogue::Line,
    prelude::*,
    tracks::*,
};

use crate::{
    support::{designer::Designer, puppets::kaykit, slider},
    tavern,
};
use KeyCode::*;

fn stand_in(d: &Designer, name: &str) -> StandIn {
    d.clips::<StandIn>(name).remove(0).1
}

#[test]
fn a_dropped_model_is_copied_to_the_assets_cast_and_placed() {
    let (mut d, downloads) = (tavern::empty(), tempfile::tempdir().unwrap());
    let file = downloads.path().join("Old Smith.glb");
    std::fs::write(&file, kaykit().file().bytes()).unwrap();
    d.tap(KeyB);
    for name in ["Old Smith", "Old Smith 2"] {
        d.drop_file(file.clone());
        d.arrived(name);
        d.click_on_plan([if name.ends_with('2') { -2.0 } else { 2.0 }, 0.0, 3.0]);
    }
    assert!(d.foot_of("Old Smith").distance(Vec3::new(2.0, 0.0, 3.0)) < 0.05);
    let models = ["Old Smith", "Old Smith 2"].map(|name| stand_in(&d, name).model);
    assert!(models[0] == models[1] && d.assets.path().join(&models[0]).is_file(), "{models:?}");

    (0..4).for_each(|_| d.ctrl(KeyZ));
    assert!(d.take().tracks.is_empty() && d.named("Old Smith").is_empty());
}

#[test]
fn a_model_from_the_folder_or_the_mannequin_plays_whom_the_sequence_lacks() {
    let mut d = tavern::empty();
    let line = |who| Track::of().on(who).clip(0.0, 2.0, Line::new("Yes?")).build();
    d.session_mut().sequence =
        SequenceAsset { tracks: vec![line("guard"), line("cook")], ..slider(3.0) };
    d.run(0.6);
    for (model, role) in [("Mage.glb", "guard"), ("Mannequin", "cook")] {
        d.press("Cast");
        d.pick(model);
        d.step();
        d.pick(role);
        let entity = d.arrived(role);
        assert!(Character::of(d.world(), entity).bone(Bone::Head).is_some());
        d.tap(Escape);
        d.run(0.6);
    }
    assert_eq!(["guard", "cook"].map(|name| stand_in(&d, name).model), ["Mage.glb", ""]);
}

#[test]
fn a_file_that_bevy_cannot_read_is_refused_with_what_to_change() {
    let mut d = tavern::empty();
    let mut packed = kaykit().file();
    packed.json["extensionsRequired"] = serde_json::json!(["KHR_draco_mesh_compression"]);
    for (name, bytes, words) in [
        ("packed.glb", packed.bytes(), "Compression turned off"),
        ("cut.glb", kaykit().file().bytes()[..300].to_vec(), "cut.glb"),
        ("knight.fbx", vec![0; 9], "glTF 2.0"),
    ] {
        std::fs::write(d.assets.path().join(name), bytes).unwrap();
        d.drop_file(d.assets.path().join(name));
        d.assert_says(words);
        assert_eq!(d.take().tracks, []);
    }
}

#[test]
fn it_is_moved_turned_scaled_and_corrected_once_for_the_character() {
    let mut d = tavern::with_cast(slider(3.0));
    let rogue = d.named("Rogue")[0];
    d.tap(KeyB);
    d.select("Rogue");
    d.press("Fold the dock");
    d.enter("Yaw", "90");
    d.enter("Scale", "1.5");
    d.press("Forward");
    d.step();
    assert_eq!(
        stand_in(&d, "Rogue").forward,
        Some(ModelAxis::PlusZ),
        "a ticked field starts as it is"
    );
    d.press("Walk speed");
    d.step();
    let speed = stand_in(&d, "Rogue").walk_speed.unwrap();
    assert!((speed - 1.5 * crate::support::puppets::WALK_SPEED).abs() < 0.1, "{speed}");
    assert_eq!(d.get::<Figure>(rogue).walk_speed, Some(speed));
    let place = *d.get::<Transform>(rogue);
    assert!(place.back().x > 0.99 && place.scale == Vec3::splat(1.5));

    let camera = d.outside_camera();
    let [from, to] =
        [place.translation, Vec3::new(-1.0, 0.0, 2.0)].map(|it| d.in_picture(camera, it));
    d.drag(from, to - from);
    d.step();
    assert!(stand_in(&d, "Rogue").at.distance(Vec3::new(-1.0, 0.0, 2.0)) < 0.06);
    assert_eq!(d.take().tracks.len(), 3, "that made no keys");

    d.enter("Plays", "Mage");
    d.assert_says("Another stand-in plays Mage");
    d.tap(Escape);
    d.select("Rogue");
    d.tap(Delete);
    d.step();
    assert!(d.named("Rogue").is_empty() && d.take().tracks.len() == 2);
}

#[test]
fn the_spare_weapons_of_a_hand_start_hidden_and_each_part_has_a_box() {
    let mut d = tavern::empty();
    let mut file = kaykit().file();
    let hand = file.json["nodes"].as_array().unwrap().iter().position(|it| it["name"] == "hand.r");
    for name in ["Sword", "Axe"] {
        let node = file.node(name, hand, Transform::IDENTITY);
        file.mesh(node, name, &Cuboid::new(0.05, 0.8, 0.05).into(), None);
    }
    std::fs::write(d.assets.path().join("Knight.glb"), file.bytes()).unwrap();
    d.drop_file(d.assets.path().join("Knight.glb"));
    d.arrived("Knight");
    d.tap(Escape);
    d.select("Knight");
    d.press("Fold the dock");
    let shown = |d: &mut Designer| {
        d.step();
        ["Sword", "Axe"]
            .map(|name| {
                d.named(name).iter().any(|&it| *d.get::<Visibility>(it) == Visibility::Hidden)
            })
            .map(|is_hidden| !is_hidden)
    };
    assert_eq!(shown(&mut d), [false, false]);
    let cell = d.cell("Axe");
    d.click_at(cell);
    assert_eq!(shown(&mut d), [false, true]);
    assert_eq!(stand_in(&d, "Knight").hide, ["Sword"]);
}

#[test]
fn a_new_sequence_and_a_draft_keep_the_cast() {
    let mut d = tavern::with_cast(slider(3.0));
    d.ctrl(KeyS);
    d.ctrl(KeyN);
    assert!(d.take().shots.is_empty() && StandIn::all_in(d.take()).count() == 3);
    tavern::CAST.iter().for_each(|(name, _)| _ = d.arrived(name));

    let page = "INT. TAVERN - DAY\n\nThe Knight walks to the bar.\n\nMAGE\nWe're closed.\n";
    std::fs::write(d.assets.path().join("a.fountain"), page).unwrap();
    d.press("Draft");
    d.press("Screenplay");
    d.pick("a.fountain");
    d.wait_for(|game| game.resource::<DirectorsCutState>().status.contains("on offer"));
    d.run(1.0);
    d.press("Accept");
    d.step();
    assert_eq!((StandIn::all_in(d.take()).count(), d.clips::<Walk>("Knight").len()), (3, 1));
}
