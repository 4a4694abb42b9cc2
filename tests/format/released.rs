//! The format promise: a file that a release saved opens, whole, in every later one.
//!
//! Files in `tests/fixtures` are never edited. A new format version adds a folder beside them.

use std::{fs, path::Path};

use bevy::prelude::*;
use bevy_director::eval::Zoom;
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    tracks::*,
    *,
};

/// A line of numbers for each quarter of a second: all that the camera shows.
fn film(sequence: &SequenceAsset) -> Vec<Vec<f32>> {
    let (baked, live) = (bake(sequence).unwrap(), CameraSnapshot::default());
    let ctx = EvalCtx {
        resolve_entity: &|name| Some(Vec3::new(name.len() as f32, 1.0, -2.0)),
        ..EvalCtx::still(&live)
    };
    let line = |t: f32| {
        let pose = baked.pose_at(t, &ctx);
        let lens = [
            pose.lens.dof.map(|dof| dof.focal_distance),
            pose.lens.exposure_ev100,
            pose.lens.vignette,
            pose.lens.grading.map(|grade| grade.saturation),
        ];
        let axes = [pose.position, pose.rotation * Vec3::Z, pose.rotation * Vec3::Y];
        // The tables have a height as a negative angle.
        let (Zoom::Angle(size) | Zoom::Height(size)) = pose.zoom;
        [t, pose.zoom.angle().unwrap_or(-size)]
            .into_iter()
            .chain(axes.into_iter().flat_map(|axis| axis.to_array()))
            .chain(lens.map(Option::unwrap_or_default))
            .collect()
    };
    (0..=(baked.duration() * 4.0) as u32).map(|step| line(step as f32 / 4.0)).collect()
}

#[test]
fn every_fixture_opens_whole_and_films_as_it_did() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let sequences: Vec<_> = files.filter(|path| path.extension().unwrap() == "ron").collect();
    assert!(sequences.len() >= 3);
    for path in sequences {
        let (text, sequence) = (
            fs::read_to_string(&path).unwrap().replace('\r', ""),
            loader::load_sequence(&path).unwrap(),
        );
        assert_eq!(to_ron_string(&sequence).unwrap(), text, "{path:?} loses something");
        let unread: Vec<_> = TrackKinds::built_in()
            .problems(&sequence)
            .into_iter()
            .filter(|problem| problem.to_string().contains(".data"))
            .collect();
        assert_eq!(unread, []);
        let recorded = fs::read_to_string(path.with_extension("tsv")).unwrap();
        let recorded: Vec<f32> =
            recorded.split_whitespace().map(|number| number.parse().unwrap()).collect();
        approx::assert_abs_diff_eq!(film(&sequence).concat()[..], recorded[..], epsilon = 2e-3);
    }
}

#[test]
fn every_built_in_kind_is_in_a_fixture() {
    let fixtures = include_str!("../fixtures/v1/everything.dir.ron").to_owned()
        + include_str!("../fixtures/v1/scenes.dir.ron")
        + include_str!("../fixtures/v1/face_light.dir.ron")
        + include_str!("../fixtures/v1/extras.dir.ron")
        + include_str!("../fixtures/v1/faces.dir.ron")
        + include_str!("../fixtures/v1/cast.dir.ron")
        + include_str!("../fixtures/v1/acting.dir.ron");
    for name in TrackKinds::built_in().names() {
        assert!(fixtures.contains(&format!("kind: {name:?}")), "{name}");
    }
}
