//! The values that the published crate gives for its own files.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_director::{
    eval::{CameraSnapshot, CompiledSequence, EvalCtx, bake},
    loader::load_sequence,
    prelude::*,
    *,
};

pub fn cases() -> Vec<PathBuf> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ron"));
    assert_eq!(paths.len(), 24);
    paths
}

fn sampled_columns(baked: &CompiledSequence, t: f32) -> Vec<Vec<f32>> {
    let live = CameraSnapshot {
        position: Vec3::new(0.0, 5.0, 26.0),
        rotation: Quat::from_rotation_x(-0.1),
        ..default()
    };
    let locate = |name: &str| match name {
        "hero" => Some(Vec3::new(2.0, 0.5, -3.0)),
        "gate" => Some(Vec3::new(0.0, 0.0, 12.0)),
        "tower" => Some(Vec3::new(-14.0, -1.0, 4.0)),
        _ => None,
    };
    let pose = baked.pose_at(t, &EvalCtx { resolve_entity: &locate, ..EvalCtx::still(&live) });
    let texts =
        baked.texts().iter().zip(0_u8..).filter(|(text, _)| (text.start..text.end()).contains(&t));
    let cues = baked.actors().iter().zip(0_u8..).flat_map(|(actor, track)| {
        let active = actor
            .cues
            .iter()
            .zip(0_u8..)
            .filter(move |(cue, _)| (cue.start..cue.end()).contains(&t));
        active.flat_map(move |(cue, index)| {
            [track.into(), index.into(), cue.alpha_at(t), (t - cue.start).max(0.0)]
        })
    });
    let dof = pose
        .lens
        .dof
        .map(|d| vec![d.focal_distance, d.aperture_f_stops, d.sensor_height, f32::from(d.bokeh)]);
    let grade = pose.lens.grading.map(|g| vec![g.exposure, g.temperature, g.tint, g.saturation]);
    vec![
        vec![t],
        pose.position.to_array().into(),
        pose.rotation.to_array().into(),
        Vec::from_iter(pose.zoom.angle()),
        dof.unwrap_or_default(),
        Vec::from_iter(pose.lens.exposure_ev100),
        Vec::from_iter(pose.lens.vignette),
        Vec::from_iter(pose.lens.distortion),
        Vec::from_iter(pose.lens.aberration),
        Vec::from_iter(pose.lens.motion_blur.map(|blur| blur.shutter_angle)),
        grade.unwrap_or_default(),
        texts.flat_map(|(text, index)| [index.into(), text.alpha_at(t)]).collect(),
        cues.collect(),
    ]
}

fn agrees(column: &str, actual: &[f32], expected: &[f32]) -> bool {
    // The tables write no grade as either nothing or the neutral one.
    if column == "grade" && actual.is_empty() {
        return expected.is_empty() || expected == [0.0, 0.0, 0.0, 1.0];
    }
    let rotation = |parts| Quat::from_slice(parts).normalize();
    let tolerance = |index| if column == "dof" && index == 0 { 0.02 } else { 0.001 };
    actual.len() == expected.len()
        && match column {
            "pos" => Vec3::from_slice(actual).distance(Vec3::from_slice(expected)) <= 0.02,
            "rot" => rotation(actual).angle_between(rotation(expected)) <= 0.3_f32.to_radians(),
            _ => actual
                .iter()
                .zip(expected)
                .enumerate()
                .all(|(i, (a, b))| (a - b).abs() <= tolerance(i)),
        }
}

fn check_all(prepare: fn(SequenceAsset) -> SequenceAsset) {
    let mut faults = Vec::new();
    for path in cases() {
        let baked = bake(&prepare(load_sequence(&path).unwrap())).unwrap();
        let table = fs::read_to_string(path.with_extension("").with_extension("tsv")).unwrap();
        let rows: Vec<Vec<_>> = table.lines().map(|line| line.split('\t').collect()).collect();
        assert_eq!(rows.len(), 25);
        for row in &rows[1..] {
            let sampled = sampled_columns(&baked, row[0].parse().unwrap());
            assert_eq!(sampled.len(), row.len());
            for ((column, cell), actual) in
                rows[0].iter().zip(row).zip(sampled).filter(|((_, cell), _)| **cell != "?")
            {
                let expected: Vec<f32> =
                    cell.split(',').filter(|n| *n != "-").map(|n| n.parse().unwrap()).collect();
                if !agrees(column, &actual, &expected) {
                    faults.push(format!(
                        "{} at {}: {column} {actual:?}, not {cell}",
                        path.display(),
                        row[0]
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults[..faults.len().min(10)].join("\n"));
}

#[test]
fn every_case_passes_as_read() {
    check_all(|sequence| sequence);
}

#[test]
fn every_case_passes_after_saving() {
    check_all(|sequence| {
        let reread = parse_sequence(to_ron_string(&sequence).unwrap().as_bytes()).unwrap();
        assert_eq!(reread, sequence);
        reread
    });
}
