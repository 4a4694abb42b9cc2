//! The figure that stands in for a character with no model: a jointed one of ordinary build, with a face.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use serde_json::json;

use crate::{
    face,
    glb::{Glb, Keys},
    sculpt::{Sculpt, at},
};

/// Metres.
const HIP_HEIGHT: f32 = 0.94;
const THIGH: f32 = 0.42;
const SHIN: f32 = 0.42;
const UPPER_ARM: f32 = 0.28;
const FOREARM: f32 = 0.25;

const WOOD: Color = Color::srgb(0.87, 0.7, 0.52);
const JOINT: Color = Color::srgb(0.45, 0.3, 0.2);

/// Smooth shapes of one colour each, as one mesh.
fn shapes(all: impl IntoIterator<Item = (Mesh, Transform, Color)>) -> Mesh {
    let mut whole = Sculpt::default();
    for (mesh, place, color) in all {
        whole.add_smooth(mesh, place, color);
    }
    whole.mesh()
}

fn egg(radii: [f32; 3], middle: [f32; 3], color: Color) -> (Mesh, Transform, Color) {
    (Sphere::new(1.0).mesh().uv(10, 7), at(middle).with_scale(radii.into()), color)
}

/// A ball joint, and what hangs from it.
fn limb(radius: f32, length: f32, color: Color) -> Mesh {
    let shaft =
        Capsule3d::new(radius, length - 2.2 * radius).mesh().longitudes(10).latitudes(4).build();
    shapes([
        egg([0.92 * radius; 3], [0.0; 3], JOINT),
        (shaft, at([0.0, -length / 2.0, 0.0]), color),
    ])
}

/// The nodes that clips move. Each limb is the left and then the right, from the top.
struct Joints {
    hips: usize,
    chest: usize,
    arms: [[usize; 2]; 2],
    legs: [[usize; 3]; 2],
}

pub fn build() -> Glb {
    let mut file = Glb::default();
    let (rig, mut skin, mut clothes) = (file.node("rig", None, default()), Vec::new(), Vec::new());
    // What is white takes the colour of its material.
    let mut joint = |name: &str, parent: usize, place: [f32; 3], is_clothed: bool, shape: Mesh| {
        let node = file.node(name, Some(parent), at(place));
        let part = (node, shape.translated_by(file.place(node).translation()));
        if is_clothed {
            clothes.push(part)
        } else {
            skin.push(part)
        }
        node
    };
    let cloth = Color::WHITE;
    let hips = joint(
        "hips",
        rig,
        [0.0, HIP_HEIGHT, 0.0],
        true,
        shapes([egg([0.17, 0.13, 0.12], [0.0; 3], cloth)]),
    );
    let spine = joint(
        "spine",
        hips,
        [0.0, 0.1, 0.0],
        true,
        shapes([egg([0.14, 0.14, 0.105], [0.0, 0.04, 0.0], cloth)]),
    );
    let chest = joint(
        "chest",
        spine,
        [0.0, 0.14, 0.0],
        true,
        shapes([egg([0.19, 0.19, 0.125], [0.0, 0.1, 0.0], cloth)]),
    );
    let neck = joint(
        "neck",
        chest,
        [0.0, 0.26, 0.0],
        false,
        shapes([egg([0.048, 0.08, 0.048], [0.0, 0.03, 0.0], JOINT)]),
    );
    let skull = (Sphere::new(face::RADIUS).mesh().uv(24, 16), default(), WOOD);
    let nose = egg([0.017, 0.024, 0.022], [0.0, -0.026, 0.152], WOOD);
    let head = joint("head", neck, [0.0, 0.19, 0.0], false, shapes([skull, nose]));
    let [left, right] = [("L", 1.0), ("R", -1.0)].map(|(side, x)| {
        let mut joint = |name: &str, parent, place, is_clothed, shape| {
            joint(&format!("{name}.{side}"), parent, place, is_clothed, shape)
        };
        let arm =
            joint("upper_arm", chest, [x * 0.215, 0.19, 0.0], true, limb(0.052, UPPER_ARM, cloth));
        let forearm =
            joint("forearm", arm, [0.0, -UPPER_ARM, 0.0], false, limb(0.042, FOREARM, WOOD));
        let palm = [
            egg([0.024, 0.075, 0.042], [0.0, -0.06, 0.0], WOOD),
            egg([0.016, 0.036, 0.016], [0.0, -0.045, 0.042], WOOD),
        ];
        joint("hand", forearm, [0.0, -FOREARM, 0.0], false, shapes(palm));
        let thigh = joint("thigh", hips, [x * 0.09, -0.03, 0.0], true, limb(0.078, THIGH, cloth));
        let shin = joint("shin", thigh, [0.0, -THIGH, 0.0], true, limb(0.058, SHIN, cloth));
        let shoe = egg([0.052, 0.05, 0.13], [0.0, -0.02, 0.05], JOINT);
        let foot = joint("foot", shin, [0.0, -SHIN, 0.0], false, shapes([shoe]));
        ([arm, forearm], [thigh, shin, foot])
    });
    let joints: Vec<_> = skin.iter().chain(&clothes).map(|(node, _)| *node).collect();
    let mut material = |name: &str, color: [f32; 4]| {
        let matte =
            json!({"baseColorFactor": color, "metallicFactor": 0.0, "roughnessFactor": 0.75});
        file.material(json!({"name": name, "pbrMetallicRoughness": matte}))
    };
    let (wood, dye) = (material("wood", [1.0; 4]), material("clothes", [0.12, 0.2, 0.32, 1.0]));
    for (name, parts, material) in [("body", skin, wood), ("clothes", clothes, dye)] {
        let node = file.node(name, Some(rig), default());
        file.skinned((node, name), &joints, parts, Some(material));
    }
    let features = file.node("features", Some(rig), default());
    face::add(&mut file, features, &joints, head, JOINT, wood);
    add_clips(&mut file, &Joints { hips, chest, arms: [left.0, right.0], legs: [left.1, right.1] });
    file
}

/// The whole body at one moment. Angles are radians; above 0 swings forward.
#[derive(Clone, Copy)]
struct Pose {
    /// Metres that the hips are below their height with straight legs.
    crouch: f32,
    lean: f32,
    twist: f32,
    /// At the shoulder and at the elbow.
    arms: [[f32; 2]; 2],
    /// Metres that each ankle is ahead of the hips, and above where it stands.
    feet: [Vec2; 2],
}

const STANDING: Pose =
    Pose { crouch: 0.004, lean: 0.0, twist: 0.0, arms: [[-0.05, 0.22]; 2], feet: [Vec2::ZERO; 2] };

/// A foot goes back by twice `reach` at an even pace, for the share `planted` of the cycle, and is then carried forward.
fn stride(u: f32, reach: f32, planted: f32, lift: f32) -> [Vec2; 2] {
    [u, u + 0.5].map(|u| match u.fract() {
        u if u < planted => Vec2::new(reach * (1.0 - 2.0 * u / planted), 0.0),
        u => {
            let swing = PI * (u - planted) / (1.0 - planted);
            Vec2::new(-reach * swing.cos(), lift * swing.sin())
        }
    })
}

/// Each clip's name, length in seconds, and pose at a share of that length.
const CLIPS: [(&str, f32, fn(f32) -> Pose); 4] = [
    ("idle", 3.6, |u| {
        let breath = (u * TAU).sin();
        Pose { lean: 0.012 * breath, arms: [[-0.05, 0.22 + 0.03 * breath]; 2], ..STANDING }
    }),
    ("walk", 1.0, |u| {
        let swing = (u * TAU).cos();
        let arms = [-swing, swing].map(|it| [0.35 * it - 0.05, 0.3 + 0.15 * it]);
        let crouch = 0.048 + 0.03 * (2.0 * u * TAU).cos();
        Pose { crouch, lean: 0.04, twist: 0.08 * swing, arms, feet: stride(u, 0.35, 0.56, 0.1) }
    }),
    ("run", 0.66, |u| {
        let swing = (u * TAU).cos();
        let arms = [-swing, swing].map(|it| [0.7 * it - 0.15, 1.4 + 0.2 * it]);
        let crouch = 0.1 + 0.02 * (2.0 * u * TAU - 2.0).cos();
        Pose { crouch, lean: 0.2, twist: 0.15 * swing, arms, feet: stride(u, 0.38, 0.35, 0.28) }
    }),
    ("talk", 3.6, |u| {
        let (beat, sway) = ((u * TAU * 3.0).sin(), (u * TAU).sin());
        let arms = [[0.0, 0.5 + 0.2 * sway], [0.12, 1.05 + 0.2 * beat - 0.2 * sway]];
        Pose { lean: 0.02 + 0.01 * beat, twist: 0.05 * sway, arms, ..STANDING }
    }),
];

/// The turns forward of the thigh, the shin and the foot that put a level foot at `foot`.
fn leg(crouch: f32, foot: Vec2) -> [f32; 3] {
    let down = THIGH + SHIN - crouch - foot.y;
    let bend = (foot.x.hypot(down) / (THIGH + SHIN)).min(1.0).acos();
    let toward = foot.x.atan2(down);
    [toward + bend, -2.0 * bend, bend - toward]
}

fn add_clips(file: &mut Glb, joints: &Joints) {
    const STEPS: usize = 32;
    for (name, secs, pose) in CLIPS {
        let poses = || (0..=STEPS).map(|step| pose(step as f32 / STEPS as f32));
        let turns = |turn: &dyn Fn(Pose) -> Quat| Keys::Rotation(poses().map(turn).collect());
        let mut tracks = vec![
            (
                joints.hips,
                Keys::Translation(poses().map(|it| Vec3::Y * (HIP_HEIGHT - it.crouch)).collect()),
            ),
            (joints.chest, turns(&|it| Quat::from_euler(EulerRot::YXZ, it.twist, it.lean, 0.0))),
        ];
        for (side, outward) in [(0, 0.1), (1, -0.1)] {
            let [arm, forearm] = joints.arms[side];
            tracks.push((
                arm,
                turns(&|it| Quat::from_euler(EulerRot::XYZ, -it.arms[side][0], 0.0, outward)),
            ));
            tracks.push((forearm, turns(&|it| Quat::from_rotation_x(-it.arms[side][1]))));
            for (part, node) in joints.legs[side].into_iter().enumerate() {
                tracks.push((
                    node,
                    turns(&|it| Quat::from_rotation_x(-leg(it.crouch, it.feet[side])[part])),
                ));
            }
        }
        file.clip(name, secs, tracks);
    }
}
