//! Warnings about sequences that play, but hardly as meant.

use bevy::prelude::*;
use bevy_director::{prelude::*, *};

use crate::support::*;

fn warnings(sequence: &SequenceAsset) -> Vec<String> {
    check_sequence(to_ron_string(sequence).unwrap().as_bytes())
        .into_iter()
        .map(|found| found.cause)
        .collect()
}

#[test]
fn each_slip_gets_one_warning() {
    let flyover = |z: f32| {
        let keys = [-3.0, 4.0].map(|x| Key::at(x + 3.0).pos(Vec3::new(x, 5.0, z)));
        SequenceAsset::single_shot(
            "",
            Shot::keys(0.0, 7.0, keys).look(Look::At { target: default(), damping: None }),
        )
    };
    let cut_at = |start| SequenceAsset {
        shots: vec![slide(0.0, 4.0, 0.0), slide(start, 4.0, 0.0)],
        ..default()
    };
    let caption = |start, secs| SequenceAsset {
        texts: vec![TextBlock::at(start, secs, "A line of forty-odd characters, more or less")],
        ..slider(4.0)
    };
    let cue = |start| SequenceAsset {
        actors: vec![ActorTrack::entity("hero").cue(ActorCue::at(start, 2.0, "bow"))],
        ..slider(4.0)
    };
    for (faulty, sound, words) in [
        (cut_at(5.0), cut_at(4.0), "a gap of 1.00 s"),
        (cut_at(0.0), cut_at(3.0), "hidden"),
        (caption(0.0, 1.0), caption(0.0, 2.0), "too brief"),
        (caption(3.5, 2.0), caption(2.0, 9.0), "too brief"),
        (cue(4.0), cue(3.0), "never plays"),
        (flyover(0.0), flyover(1.0), "straight over"),
    ] {
        assert!(
            matches!(&warnings(&faulty)[..], [only] if only.contains(words)),
            "{:?}",
            warnings(&faulty)
        );
        assert_eq!(warnings(&sound), [""; 0]);
    }
}
