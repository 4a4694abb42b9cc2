//! The storyboard, the list of problems, and waveforms.

use bevy::{camera::RenderTarget, prelude::*};
use bevy_director::{prelude::*, tracks::*};

use crate::{
    scene,
    support::{designer::Designer, *},
};
use KeyCode::*;

#[test]
fn each_card_is_filmed_at_its_shots_middle_and_dragging_reorders() {
    let mut d = Designer::editing(scene());
    d.tap(Digit3);
    let mut filmed = Vec::new();
    for _ in 0..12 {
        d.step();
        let image = d.get::<RenderTarget>(d.filming()).as_image().unwrap().clone();
        let node = d
            .all::<ImageNode>()
            .into_iter()
            .find(|&node| d.get::<ImageNode>(node).image == image)
            .unwrap();
        filmed.push((d.eye().x, d.place_of(node).min));
    }
    filmed.dedup();
    let cards = ["Card 1", "Card 2"].map(|card| d.controls(card)[0]);
    let [.., (2.0, first), (102.0, second), (0.0, monitor)] = filmed[..] else {
        panic!("{filmed:?}")
    };
    assert!(cards[0].contains(first) && cards[1].contains(second) && monitor == d.picture().min);

    d.drag(cards[1].center(), cards[0].center() - cards[1].center());
    assert_eq!(d.take().shots, [slide(0.0, 4.0, 100.0), slide(4.0, 4.0, 0.0)]);
    d.ctrl(KeyZ);
    assert_eq!(*d.take(), scene());
}

#[test]
fn a_problem_leads_to_its_item_and_goes_when_it_is_mended() {
    let mut d = Designer::editing(SequenceAsset {
        texts: vec![TextBlock::at(6.0, 0.5, "Far more than anyone reads in half a second")],
        ..scene()
    });
    d.tap(Digit4);
    assert!(d.shows("Problems (2)") && d.shows("nobody in the world is named \"hero\""));
    let (_, row) = d.labels().into_iter().find(|(text, _)| text.contains("too brief")).unwrap();
    d.click_at(row.center());
    assert_eq!((d.editor().selection, d.session().playhead), (EditorSelection::Text(0), 6.0));
    d.spawn_named("hero", Vec3::ZERO);
    d.enter("Duration", "2");
    assert!(d.shows("No problems were found."));
}

#[test]
fn a_sound_clip_shows_where_its_file_is_loud() {
    let mut d = Designer::with(|app| _ = app.add_plugins(DirectorsCutPlugin));
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(d.assets.path().join("knock.wav"), spec).unwrap();
    (0..24_000).for_each(|n| {
        wav.write_sample(if (8000..16_000).contains(&n) { 30_000_i16 } else { 0 }).unwrap()
    });
    wav.finalize().unwrap();
    d.session_mut()
        .sequence
        .tracks
        .push(Track::of().clip(2.0, 3.0, Sound::new("knock.wav", default()).offset(0.5)).build());
    let mut d = d.opened();
    let lane = d.find("Sound").center().y;
    let loud = |game: &mut Game| -> Vec<f32> {
        let bars = game.all::<Node>().into_iter().map(|node| game.rect(node));
        bars.filter(|bar| {
            bar.width() == 2.0 && bar.height() > 15.0 && (bar.center().y - lane).abs() < 2.0
        })
        .map(|bar| bar.min.x)
        .collect()
    };
    d.wait_for(|game| !loud(game).is_empty());
    let bars = loud(&mut d);
    let [from, to] =
        [bars.iter().copied().fold(f32::MAX, f32::min), bars.iter().copied().fold(0.0, f32::max)];
    assert!(
        (from - d.at("Sound", 2.5).x).abs() < 5.0 && (to - d.at("Sound", 3.5).x).abs() < 5.0,
        "{from} to {to}"
    );
}
