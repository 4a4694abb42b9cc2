//! Lanes under their entity: folding, muting, soloing and locking, and their keys and sounds.

use bevy::prelude::*;
use bevy_director::{prelude::*, tracks::*};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

fn rise(name: &str) -> Track {
    let rise = Property::new("Transform.translation.y").key(0.0, 0.0).key(4.0, 4.0);
    Track::of().on(name).clip(0.0, 6.0, rise).build()
}

fn with_lanes() -> (Designer, [Entity; 2]) {
    let mut d =
        Designer::editing(SequenceAsset { tracks: vec![rise("hero"), rise("gate")], ..scene() });
    d.resize(1280, 1080);
    let actors = ["hero", "gate"].map(|name| d.spawn_named(name, Vec3::ZERO));
    d.scrub_to(2.0);
    (d, actors)
}

fn heights(d: &Designer, actors: [Entity; 2]) -> [f32; 2] {
    actors.map(|actor| d.get::<Transform>(actor).translation.y)
}

#[test]
fn a_mute_is_saved_and_a_solo_is_only_previewed() {
    let (mut d, actors) = with_lanes();
    let before = d.take().clone();
    d.press("Solo gate");
    assert_eq!((heights(&d, actors), d.take()), ([0.0, 2.0], &before));
    assert!(d.resource::<ActiveTexts>().blocks.is_empty());
    d.press("Solo gate");
    d.press("Mute hero");
    assert_eq!(heights(&d, actors), [0.0, 2.0]);
    assert!(d.take().tracks[0].mute && d.resource::<ActiveActorCues>().cues.is_empty());
    d.press("Mute hero");
    assert_eq!((heights(&d, actors), d.take()), ([2.0, 2.0], &before));
}

#[test]
fn a_locked_lane_cannot_be_changed_and_a_folded_one_is_out_of_the_way() {
    let (mut d, _) = with_lanes();
    let before = d.take().clone();
    d.press("Lock hero");
    d.drag_control("wave", [60.0, 0.0]);
    d.tap(Delete);
    d.press("Select hero");
    d.tap(KeyK);
    d.assert_says("locked");
    assert_eq!(*d.take(), before);

    let gate = d.control("gate lane");
    d.press("Fold hero");
    assert!(d.controls("wave").is_empty() && d.control("gate lane").y < gate.y);
    d.press("Unfold hero");
    assert_eq!(d.control("gate lane"), gate);
}

#[test]
fn a_key_inside_a_clip_is_a_diamond_that_drags() {
    let mut d = Designer::editing(SequenceAsset { tracks: vec![rise("gate")], ..slider(8.0) });
    let second = d.pixels_per_second();
    d.drag_control("Transform.translation.y key 2", [-second, 0.0]);
    assert_eq!(
        d.take().tracks[0].clips[0].data::<Property>().unwrap().keys[1],
        PropertyKey::at(3.0, 4.0)
    );
}

#[test]
fn the_shots_stay_in_view_and_a_selected_entitys_lanes_come_into_it() {
    let tracks = (10..40).map(|number| rise(&format!("extra {number}"))).collect();
    let mut d = Designer::editing(SequenceAsset { tracks, ..scene() });
    d.spawn_named("extra 39", Vec3::ZERO);
    d.run(0.5);
    let shots = d.control("Shots lane");
    assert!(d.controls("extra 39 lane").is_empty());
    d.press("Find an entity");
    d.type_text("39");
    d.press("Select extra 39");
    assert_eq!((d.controls("extra 39 lane").len(), d.control("Shots lane")), (1, shots));
}

#[test]
fn a_scrub_is_heard_for_a_moment() {
    let music = Track::of().clip(0.0, 8.0, Sound::new("a.ogg", SoundRole::Music)).build();
    let mut d = Designer::editing(SequenceAsset { tracks: vec![music], ..scene() });
    let heard = |d: &Designer| {
        d.resource::<ActiveSounds>().sounds.iter().map(|it| (it.position, it.rate)).next()
    };
    let at = d.at("0s", 3.0);
    d.press_at(at);
    assert_eq!(heard(&d), Some((3.0, 1.0)));
    d.release();
    assert_eq!(heard(&d), Some((3.0, 0.0)));

    d.press("Hear scrubbing");
    d.press_at(at + Vec2::X * d.pixels_per_second());
    assert_eq!(heard(&d), Some((4.0, 0.0)));
}

#[test]
fn a_new_sound_is_as_long_as_its_file() {
    let mut d = Designer::editing(scene());
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(d.assets.path().join("bell.wav"), spec).unwrap();
    (0..28_000).for_each(|_| wav.write_sample(9000_i16).unwrap());
    wav.finalize().unwrap();
    d.click("Track");
    d.pick("Sound");
    d.pick("bell.wav");
    d.wait_for(|game| {
        game.resource::<ViewfinderSession>().sequence.tracks[0].clips[0].duration == 3.5
    });
    (0..2).for_each(|_| d.ctrl(KeyZ));
    assert_eq!(*d.take(), scene());
}
