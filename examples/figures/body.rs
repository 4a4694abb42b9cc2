//! A figure's skeleton and skin.

use bevy::prelude::*;
use serde_json::json;

use crate::{
    face,
    glb::Glb,
    sculpt::{Sculpt, at},
};

/// Metres from the ground to the hips, standing, and from a hip to its ankle.
pub const HIP_HEIGHT: f32 = 0.82;
pub const LEG: f32 = 0.7;

pub const LEATHER: Color = Color::srgb(0.3, 0.19, 0.13);
pub const STEEL: Color = Color::srgb(0.55, 0.58, 0.62);

pub struct Outfit {
    pub tunic: Color,
    pub cape: Color,
    pub skin: Color,
    pub hair: Color,
    pub has_helmet: bool,
}

/// The nodes that clips move. Each pair is the left and then the right.
pub struct Joints {
    pub hips: usize,
    pub chest: usize,
    pub head: usize,
    pub arms: [usize; 2],
    pub legs: [usize; 2],
    pub feet: [usize; 2],
}

pub fn build(file: &mut Glb, outfit: &Outfit) -> Joints {
    let Outfit { tunic, cape, skin, .. } = *outfit;
    let (rig, mut parts) = (file.node("rig", None, default()), Vec::new());
    let mut joint = |name: &str, parent: usize, place: [f32; 3], shape: &mut Sculpt| {
        let node = file.node(name, Some(parent), at(place));
        parts.push((node, shape.mesh().translated_by(file.place(node).translation())));
        node
    };

    let mut skirt = Sculpt::default();
    skirt.drum([0.27, 0.19], 0.3, 8, [0.0, -0.2, 0.0], tunic);
    let hips = joint("hips", rig, [0.0, HIP_HEIGHT, 0.0], &mut skirt);
    let mut torso = Sculpt::default();
    let hanging = at([0.0, 0.04, -0.27]).with_rotation(Quat::from_rotation_x(0.16));
    torso
        .drum([0.18, 0.22], 0.46, 8, [0.0; 3], tunic)
        .drum([0.205, 0.2], 0.07, 8, [0.0; 3], LEATHER)
        .drum([0.27, 0.11], 0.14, 8, [0.0, 0.42, 0.0], cape)
        .add(Cuboid::new(0.42, 0.86, 0.04), hanging, cape);
    let chest = joint("chest", hips, [0.0, 0.08, 0.0], &mut torso);
    let head = joint("head", chest, [0.0, 0.69, 0.0], &mut head(outfit));
    let [left, right] = [("L", 1.0), ("R", -1.0)].map(|(side, x)| {
        let mut shape = Sculpt::default();
        let shin = shape.drum([0.065, 0.09], LEG + 0.02, 6, [0.0, -LEG - 0.02, 0.0], LEATHER);
        let leg = joint(&format!("leg.{side}"), hips, [x * 0.1, -0.04, 0.0], shin);
        let boot = shape.block([0.14, 0.1, 0.26], [0.0, -0.03, 0.05], LEATHER.darker(0.015));
        let foot = joint(&format!("foot.{side}"), leg, [0.0, -LEG, 0.0], boot);
        let sleeve = shape.drum([0.052, 0.07], 0.5, 6, [0.0, -0.47, 0.0], tunic);
        let arm = joint(&format!("arm.{side}"), chest, [x * 0.265, 0.4, 0.0], sleeve);
        let hand = joint(
            &format!("hand.{side}"),
            arm,
            [0.0, -0.51, 0.0],
            shape.ball(0.058, [0.0; 3], skin),
        );
        [arm, leg, foot, hand]
    });
    // What it holds points forward from a hanging arm, and upward from a raised one.
    file.node("grip.R", Some(right[3]), Transform::from_rotation(Quat::from_rotation_x(1.15)));

    let matte = json!({"metallicFactor": 0.0, "roughnessFactor": 0.9});
    let material = file.material(json!({"name": "matte", "pbrMetallicRoughness": matte}));
    let joints: Vec<_> = parts.iter().map(|(node, _)| *node).collect();
    let body = file.node("body", Some(rig), default());
    file.skinned((body, "body"), &joints, parts, Some(material));
    let features = file.node("features", Some(rig), default());
    face::add(file, features, &joints, head, outfit.hair, material);
    let [arms, legs, feet] = [0, 1, 2].map(|limb| [left[limb], right[limb]]);
    Joints { hips, chest, head, arms, legs, feet }
}

fn head(&Outfit { skin, hair, has_helmet, .. }: &Outfit) -> Sculpt {
    let mut head = Sculpt::default();
    head.add(Sphere::new(face::RADIUS).mesh().ico(2).expect("few subdivisions"), default(), skin);
    head.ball(0.165, [0.0, 0.035, -0.035], hair);
    head.block([0.026, 0.036, 0.04], [0.0, -0.026, 0.15], skin);
    if has_helmet {
        head.drum([0.24, 0.16], 0.04, 10, [0.0, 0.07, 0.0], STEEL);
        head.drum([0.165, 0.02], 0.17, 10, [0.0, 0.11, 0.0], STEEL);
    }
    head
}
