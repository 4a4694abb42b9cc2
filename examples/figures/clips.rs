//! The figures' animation clips.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::{
    body::{HIP_HEIGHT, Joints, LEG},
    glb::{Glb, Keys},
};

/// A figure's whole body at one moment. Angles are radians; above 0 swings a limb forward.
#[derive(Clone, Copy, Default)]
struct Pose {
    /// Metres that the hips are below standing height.
    crouch: f32,
    lean: f32,
    nod: f32,
    head_turn: f32,
    arms: [f32; 2],
    legs: [f32; 2],
    /// Metres that each foot is drawn up.
    lifts: [f32; 2],
}

/// Each clip's name, length in seconds, and pose at a share of that length.
const CLIPS: [(&str, f32, fn(f32) -> Pose); 8] = [
    ("idle", 3.0, |u| {
        let breath = (u * TAU).sin();
        Pose { lean: 0.015 * breath, arms: [0.04 * breath; 2], ..default() }
    }),
    ("walk", 0.9, |u| {
        // A foot on the ground goes back at an even pace.
        let stride = (u * TAU).sin().asin() / (TAU / 4.0);
        let (swing, forward) = ((0.55 * stride).asin(), (u * TAU).cos());
        let (arms, legs) = ([-0.5, 0.5].map(|it| it * (u * TAU).sin()), [swing, -swing]);
        let lifts = [forward, -forward].map(|it| 0.07 * it.max(0.0));
        Pose { crouch: LEG * (1.0 - swing.cos()), lean: 0.08, arms, legs, lifts, ..default() }
    }),
    ("sleep", 4.0, |u| seated(1.0, 0.55 + 0.04 * (u * TAU).sin())),
    ("wake", 3.0, |u| {
        let ramp =
            |from: f32, to: f32| EaseFunction::SmoothStep.sample_clamped((u - from) / (to - from));
        seated(1.0 - ramp(0.4, 0.9), 0.55 * (1.0 - ramp(0.05, 0.35)))
    }),
    ("look", 4.0, |u| Pose {
        head_turn: 0.5 * (u * TAU).sin(),
        nod: -0.12 * (u * TAU / 2.0).sin(),
        ..default()
    }),
    ("talk", 2.4, |u| {
        let beat = (u * TAU * 2.0).sin();
        Pose { lean: 0.03, arms: [0.45 + 0.2 * beat, 0.25], ..default() }
    }),
    ("offer", 1.0, |_| Pose { lean: 0.1, arms: [-0.15, 1.15], ..default() }),
    ("raise", 8.0, |u| {
        let lift = EaseFunction::SmoothStep.sample_clamped(u * 4.5);
        Pose {
            lean: -0.08 * lift,
            nod: -0.25 * lift,
            arms: [-0.2 * lift, 1.55 * lift],
            ..default()
        }
    }),
];

fn seated(share: f32, slump: f32) -> Pose {
    let legs = [1.5 * share; 2];
    let crouch = LEG * (1.0 - legs[0].cos());
    let rising = 2.0 * share * (1.0 - share);
    Pose {
        crouch,
        lean: 0.6 * slump + rising,
        nod: slump,
        arms: [0.7 * share; 2],
        legs,
        ..default()
    }
}

pub fn add_all(file: &mut Glb, joints: &Joints) {
    const STEPS: usize = 32;
    for (name, secs, pose) in CLIPS {
        let poses = || (0..=STEPS).map(|step| pose(step as f32 / STEPS as f32));
        let turns = |turn: &dyn Fn(Pose) -> Quat| Keys::Rotation(poses().map(turn).collect());
        let moves = |place: &dyn Fn(Pose) -> Vec3| Keys::Translation(poses().map(place).collect());
        let mut tracks = vec![
            (joints.hips, moves(&|it| Vec3::Y * (HIP_HEIGHT - it.crouch))),
            (joints.chest, turns(&|it| Quat::from_rotation_x(it.lean))),
            (joints.head, turns(&|it| Quat::from_euler(EulerRot::YXZ, it.head_turn, it.nod, 0.0))),
        ];
        for (side, outward) in [(0, 0.1), (1, -0.1)] {
            tracks.extend([
                (
                    joints.arms[side],
                    turns(&|it| Quat::from_euler(EulerRot::XYZ, -it.arms[side], 0.0, outward)),
                ),
                (joints.legs[side], turns(&|it| Quat::from_rotation_x(-it.legs[side]))),
                (
                    joints.feet[side],
                    turns(&|it| Quat::from_rotation_x(it.legs[side].clamp(-0.6, 0.6))),
                ),
                (joints.feet[side], moves(&|it| Vec3::NEG_Y * (LEG - it.lifts[side]))),
            ]);
        }
        file.clip(name, secs, tracks);
    }
}
