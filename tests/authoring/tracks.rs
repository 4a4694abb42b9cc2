//! Tracks of any kind in the editor.

use bevy::prelude::*;
use bevy_director::{loader::load_sequence, prelude::*, tracks::*, *};
use serde::{Deserialize, Serialize};

use crate::{
    scene,
    support::{designer::Designer, *},
};

#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Weather {
    sky: Sky,
    gusts: Option<u32>,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Sky {
    #[default]
    Clear,
    Rain {
        drop_size: f32,
    },
}

impl TrackKind for Weather {
    const NAME: &'static str = "Weather";
}

fn add(d: &mut Designer, kind: &str) {
    d.click("Track");
    d.press(kind);
}

#[test]
fn a_games_own_kind_gets_a_lane_dragging_an_inspector_and_undo() {
    let mut d = Designer::editing_with(scene(), |app| _ = app.add_track_kind::<Weather>());
    d.scrub_to(5.0);
    add(&mut d, "Weather");
    d.choose("Sky", "Rain");
    d.enter("Drop size", "2.5");
    let gusts = d.cell("Gusts");
    d.click_at(gusts);
    let count = d.control("Gusts");
    d.enter_at(count, "3");
    d.drag_in("Weather", 6.0, -0.5);
    let weather = Weather { sky: Sky::Rain { drop_size: 2.5 }, gusts: Some(3) };
    assert_eq!(d.take().tracks, [Track::of().clip(4.5, 2.0, weather.clone()).build()]);
    assert_eq!(*d.resource::<ActiveClips<Weather>>().iter().next().unwrap().data, weather);

    d.scrub_to(7.0);
    add(&mut d, "Weather");
    assert_eq!(d.take().tracks[0].clips[1].data(), Some(weather));
    (0..7).for_each(|_| d.ctrl(KeyCode::KeyZ));
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_property_is_made_in_the_inspector_previews_and_is_put_back() {
    let mut d = Designer::editing(scene());
    d.resize(1280, 1000);
    let gate = d.spawn_named("gate", Vec3::Z);
    add(&mut d, "Property");
    d.enter("Target", "gate");
    d.click("Add");
    let second = d.control("Vec3 1");
    d.enter_at(second, "8");
    d.scrub_to(0.5);
    assert_eq!(d.get::<Transform>(gate).translation, Vec3::new(4.0, 0.0, 1.0));

    let path = d.cell_under("Path", 0);
    d.enter_at(path, "Transform.size");
    d.assert_says("cannot be animated");
    assert_eq!(d.get::<Transform>(gate).translation, Vec3::Z);
    d.ctrl(KeyCode::KeyZ);
    assert_eq!(d.get::<Transform>(gate).translation, Vec3::new(4.0, 0.0, 1.0));
    d.tap(KeyCode::Backquote);
    assert_eq!(d.get::<Transform>(gate).translation, Vec3::Z);
}

#[test]
fn fades_sounds_and_waits_are_added_and_preview() {
    let mut d = Designer::editing(scene());
    ["Wait", "Fade"].into_iter().for_each(|kind| add(&mut d, kind));
    d.enter("Fade in", "2");
    d.enter("Fade out", "0");
    add(&mut d, "Sound");
    assert!(d.shows("Which sound?"));
    d.type_text("a.ogg");
    d.tap(KeyCode::Enter);
    d.scrub_to(1.0);
    let sound = &d.resource::<ActiveSounds>().sounds[0];
    assert_eq!(
        (d.resource::<ScreenFade>().color.alpha, sound.position, sound.rate),
        (0.5, 1.0, 0.0)
    );
    d.tap(KeyCode::Space);
    assert_eq!(d.resource::<ActiveSounds>().sounds[0].rate, 1.0);
    d.run(2.0);
    assert!(d.session().playhead > 3.0);
}

#[test]
fn an_unknown_kind_can_be_moved_and_keeps_its_data() {
    let mut sequence = scene();
    sequence.tracks.push(Track::of().clip(1.0, 2.0, Weather::default()).build());
    let data = sequence.tracks[0].clips[0].data.clone();
    let mut d = Designer::editing(sequence);
    d.drag_in("Weather", 2.0, 4.0);
    assert!(d.shows("does not know the kind"));
    d.ctrl(KeyCode::KeyS);
    let saved = load_sequence(&d.file("scene.dir.ron")).unwrap();
    assert_eq!((saved.tracks[0].clips[0].start, &saved.tracks[0].clips[0].data), (5.0, &data));
}

#[test]
fn a_key_on_a_mounted_rig_is_captured_in_the_mounts_axes() {
    let mut d =
        Designer::editing(SequenceAsset::single_shot("", slide(0.0, 4.0, 0.0).mount("cart")));
    d.spawn_named("cart", Vec3::Z * 50.0);
    d.tap(KeyCode::Tab);
    d.tap(KeyCode::KeyE);
    assert_near(d.eye(), [0.0, 1.0, 50.0]);
    assert_eq!(d.take().shots[0].camera_keys()[0].pos, Vec3::Y);
}

#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Glow {
    lamp: String,
    levels: Vec<PropertyKey>,
}

impl Default for Glow {
    fn default() -> Self {
        Self {
            lamp: String::new(),
            levels: vec![PropertyKey::at(0.0, 0.0), PropertyKey::at(2.0, 8.0)],
        }
    }
}

impl TrackKind for Glow {
    const NAME: &'static str = "Glow";

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.name_entity(&self.lamp);
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "lamp").then_some(Picker::Entity)
    }

    fn curve_keys(&mut self) -> Option<&mut Vec<PropertyKey>> {
        Some(&mut self.levels)
    }
}

#[test]
fn a_games_own_kind_gets_a_picker_curves_and_a_check_of_its_names() {
    let mut d = Designer::editing_with(scene(), |app| _ = app.add_track_kind::<Glow>());
    let lantern = d.spawn_named("lantern", Vec3::ZERO);
    add(&mut d, "Glow");
    let cell = d.cell_under("Lamp", 0);
    d.click_at(cell);
    d.pick("lantern");
    d.tap(KeyCode::Digit2);
    d.scrub_to(0.5);
    d.click("Add key");
    let glow: Glow = d.take().tracks[0].clips[0].data().unwrap();
    assert_eq!((&*glow.lamp, glow.levels[1]), ("lantern", PropertyKey::at(0.5, 2.0)));

    d.despawn(lantern);
    d.tap(KeyCode::Digit4);
    d.ctrl(KeyCode::KeyZ);
    assert!(d.shows("nobody in the world is named \"lantern\""));
}

#[test]
fn a_film_of_nested_files_is_put_together_and_previewed() {
    let mut d = Designer::editing(SequenceAsset::empty("film"));
    let hero = d.spawn_named("hero", Vec3::ZERO);
    let walk = Property::new("Transform.translation.z").key(0.0, 0.0).key(2.0, 8.0);
    let scene = SequenceAsset {
        tracks: vec![Track::of().on("hero").clip(0.0, 2.0, walk).build()],
        ..slider(2.0)
    };
    loader::save_sequence(&scene, &d.file("yard.dir.ron")).unwrap();
    add(&mut d, "Sequence");
    let cell = d.cell_under("File", 0);
    d.click_at(cell);
    d.pick("sequences/yard.dir.ron");
    d.scrub_to(1.0);
    d.wait_for(|game| game.get::<Transform>(hero).translation.z == 4.0);
    assert_near(d.eye(), Vec3::X);
    d.tap(KeyCode::Space);
    d.run(2.0);
    assert_near(d.eye(), Vec3::X * 2.0);
    d.tap(KeyCode::Backquote);
    d.step();
    assert_eq!(d.get::<Transform>(hero).translation, Vec3::ZERO);
}
