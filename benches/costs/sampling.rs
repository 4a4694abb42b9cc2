//! Poses and parsing.

use std::hint::black_box;

use bevy::prelude::*;
use bevy_director::{
    eval::{CameraSnapshot, EvalCtx, bake},
    prelude::*,
    *,
};

use crate::{
    ratios::Ratios,
    support::{entity, slide},
};

/// Keys about a second apart, unevenly, each with a position and rotation of its own.
fn keys(count: usize) -> Vec<Key> {
    let key = |n: f32| Key::at(n + 0.4 * n.sin().abs()).pos(Vec3::new(n.cos(), 2.0, n.sin()) * 9.0);
    (0..count).map(|n| key(n as f32).looking_at(Vec3::ZERO)).collect()
}

fn keyed(count: usize) -> SequenceAsset {
    SequenceAsset::single_shot("keys", Shot::keys(0.0, count as f32, keys(count)))
}

/// Times as playback asks for them: a frame apart, over the whole length, round and round.
fn playhead(length: usize) -> impl FnMut() -> f32 {
    let mut t = 0.0_f32;
    move || {
        t = if t < length as f32 - 1.0 { t + 1.0 / 60.0 } else { 0.0 };
        black_box(t)
    }
}

fn time_poses(ratios: &mut Ratios, case: &str, sequence: &SequenceAsset) {
    let (baked, live) = (bake(sequence).unwrap(), CameraSnapshot::default());
    let (ctx, mut next) = (EvalCtx::still(&live), playhead(baked.duration() as usize));
    ratios.time(case, || baked.pose_at(next(), &ctx));
}

/// Four seconds on a rail, with a damped look at the hero, a zoom in millimetres, and the focus on the hero.
fn full_shot(start: f32) -> Shot {
    let points = keys(4).into_iter().map(|key| key.pos).collect();
    let rail =
        Rig::Rail { points, kind: RailKind::CatmullRom, constant_speed: true, progress: default() };
    let track = [ScalarKey::at(0.0, 24.0), ScalarKey::at(4.0, 50.0)].into();
    let lens = Lens {
        fov: FovSpec::FocalLengthMm { track, filmback: default() },
        focus: Some(FocusTrack::Target { target: entity("hero"), offset: 0.0 }),
        ..default()
    };
    Shot::new(start, 4.0, rail)
        .look(Look::At { target: entity("hero"), damping: Some(3.0) })
        .lens(lens)
}

/// Samples `sequence` as playback does, each pose damped from the one before.
fn follow_poses(sequence: &SequenceAsset) -> impl FnMut() + use<> {
    let (baked, live, mut prev_rot) = (bake(sequence).unwrap(), CameraSnapshot::default(), None);
    let mut next = playhead(baked.duration() as usize + 1);
    move || {
        let hero = |name: &str| (name == "hero").then_some(black_box(Vec3::Y));
        let ctx =
            EvalCtx { dt: 1.0 / 60.0, prev_rot, resolve_entity: &hero, ..EvalCtx::still(&live) };
        prev_rot = Some(black_box(baked.pose_at(next(), black_box(&ctx))).rotation);
    }
}

fn time_bevys_curves(ratios: &mut Ratios, count: usize) {
    let keys = keys(count);
    let positions =
        AnimatableKeyframeCurve::new(keys.iter().map(|key| (key.time, key.pos))).unwrap();
    let rotations =
        AnimatableKeyframeCurve::new(keys.iter().map(|key| (key.time, key.rot.unwrap()))).unwrap();
    let mut next = playhead(count);
    ratios.time(&format!("Bevy's curves, {count} keys"), || {
        let t = next();
        (positions.sample_clamped(t), rotations.sample_clamped(t))
    });
}

pub fn measure(ratios: &mut Ratios) {
    for count in [10, 10_000] {
        time_poses(ratios, &format!("pose, {count} keys"), &keyed(count));
        time_bevys_curves(ratios, count);
        ratios.compare(
            &format!("pose, {count} keys"),
            &format!("Bevy's curves, {count} keys"),
            1.0,
        );
    }
    ratios.compare("pose, 10000 keys", "pose, 10 keys", 2.0);

    for count in [10, 1000] {
        let shots = (0..count).map(|n| slide(n as f32, 1.0, 0.0)).collect();
        time_poses(ratios, &format!("pose, {count} shots"), &SequenceAsset { shots, ..default() });
    }
    ratios.compare("pose, 1000 shots", "pose, 10 shots", 2.0);

    let [plain, one, among] = ["pose, keyed", "pose, full rig", "pose, full rig among 1000"];
    let full = |count| SequenceAsset {
        shots: (0..count).map(|n| full_shot(4.0 * n as f32)).collect(),
        ..default()
    };
    let cases = [(plain, keyed(10)), (one, full(1)), (among, full(1000))];
    ratios.time_in_turn(cases.map(|(case, sequence)| (case, follow_poses(&sequence))));
    ratios.compare(one, plain, 3.0);
    ratios.compare(among, plain, 3.0);

    let file = to_ron_string(&keyed(2000)).unwrap();
    ratios.time("parse_sequence", || parse_sequence(file.as_bytes()).unwrap());
    ratios.time("plain ron", || ron::de::from_bytes::<SequenceAsset>(file.as_bytes()).unwrap());
    ratios.compare("parse_sequence", "plain ron", 1.1);
}
