//! A whole frame of the editor, layout included and rendering aside.

use bevy::prelude::*;
use bevy_director::{prelude::*, *};

use crate::{ratios::Ratios, support::designer::Designer};

/// 200 shots, 5,000 keys and 500 clips.
fn feature_film() -> SequenceAsset {
    let key = |n: usize| Key::at(n as f32 / 5.0).pos(Vec3::X * n as f32).rot(Quat::IDENTITY);
    let starts = || (0..250).map(|n| 1.0 + n as f32 * 4.0);
    SequenceAsset {
        shots: (0..200)
            .map(|n| Shot::keys(n as f32 * 5.0, 5.0, (0..25).map(key).collect::<Vec<_>>()))
            .collect(),
        texts: starts()
            .map(|start| TextBlock::at(start, 3.0, format!("A line at {start}")).fades(0.2, 0.2))
            .collect(),
        actors: vec![ActorTrack {
            cues: starts().map(|start| ActorCue::at(start, 3.0, "walk")).collect(),
            ..ActorTrack::entity("hero")
        }],
        ..SequenceAsset::empty("film")
    }
}

pub fn measure(ratios: &mut Ratios) {
    let intro = parse_sequence(include_bytes!("../../assets/sequences/intro.dir.ron")).unwrap();
    for (gesture, lane) in
        [("scrubbing", "0s"), ("dragging a shot", "Shots"), ("dragging a text", "Texts")]
    {
        for (name, sequence) in [("intro", intro.clone()), ("200 shots", feature_film())] {
            let mut d = Designer::editing(sequence);
            let from = d.at(lane, 2.0);
            d.press_at(from);
            // The clock stands still, so that no autosave falls inside a measurement.
            d.step_by(0.0);
            let mut frame = 0;
            ratios.time(&format!("{gesture}, {name}"), || {
                frame = (frame + 1) % 100;
                d.point_at(from + Vec2::X * (10.0 + 4.0 * frame as f32));
                d.app.update();
            });
        }
        ratios.compare(&format!("{gesture}, 200 shots"), &format!("{gesture}, intro"), 2.0);
    }
}
