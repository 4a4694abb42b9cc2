//! Small characters in the conventions of real rigs, written as glTF files.

#[path = "../../examples/figures/glb.rs"]
pub mod glb;

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use glb::{Glb, Keys};

/// Metres per second that the planted foot goes back in each clip.
pub const WALK_SPEED: f32 = 0.8;
pub const RUN_SPEED: f32 = 3.2;
pub const HEIGHT: f32 = 1.8;

/// Hips, spine, chest, neck and head. An empty name is a bone that the rig lacks.
type Trunk = [&'static str; 5];
/// Upper arm, forearm, hand, thigh, shin, foot and toe. `*` stands for the side.
type Limbs = [&'static str; 7];

#[derive(Clone, Debug)]
pub struct Puppet {
    pub label: &'static str,
    pub trunk: Trunk,
    pub limbs: Limbs,
    pub sides: [&'static str; 2],
    /// Idle, walk and run.
    pub clips: [&'static str; 3],
    pub armature: Transform,
    /// From +Z to the way that it faces.
    pub turn: Quat,
    /// Of every bone's own axes.
    pub twist: Quat,
    /// Metres from the chin to the crown. The body keeps its size.
    pub head: f32,
    pub has_hat: bool,
    pub is_rigid: bool,
    /// Whether its walk carries the hips forward.
    pub has_root_motion: bool,
}

pub fn kaykit() -> Puppet {
    Puppet {
        label: "KayKit",
        trunk: ["hips", "spine", "chest", "", "head"],
        limbs: [
            "upperarm.*",
            "lowerarm.*",
            "hand.*",
            "upperleg.*",
            "lowerleg.*",
            "foot.*",
            "toes.*",
        ],
        sides: ["l", "r"],
        clips: ["Idle", "Walking_A", "Running_A"],
        armature: Transform::IDENTITY,
        turn: Quat::IDENTITY,
        twist: Quat::IDENTITY,
        head: 0.25,
        has_hat: false,
        is_rigid: false,
        has_root_motion: false,
    }
}

pub fn mixamo() -> Puppet {
    Puppet {
        label: "Mixamo",
        trunk: [
            "mixamorig:Hips",
            "mixamorig:Spine",
            "mixamorig:Spine2",
            "mixamorig:Neck",
            "mixamorig:Head",
        ],
        limbs: [
            "mixamorig:*Arm",
            "mixamorig:*ForeArm",
            "mixamorig:*Hand",
            "mixamorig:*UpLeg",
            "mixamorig:*Leg",
            "mixamorig:*Foot",
            "mixamorig:*ToeBase",
        ],
        sides: ["Left", "Right"],
        clips: ["Breathing Idle", "Armature|Walk", "Running"],
        armature: Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2))
            .with_scale(Vec3::splat(0.01)),
        has_root_motion: true,
        ..kaykit()
    }
}

pub fn all() -> [Puppet; 6] {
    let rigify = Puppet {
        label: "Rigify",
        trunk: ["DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-spine.004", "DEF-spine.006"],
        limbs: [
            "DEF-upper_arm.*",
            "DEF-forearm.*",
            "DEF-hand.*",
            "DEF-thigh.*",
            "DEF-shin.*",
            "DEF-foot.*",
            "DEF-toe.*",
        ],
        sides: ["L", "R"],
        clips: ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop"],
        twist: Quat::from_rotation_x(0.3),
        ..kaykit()
    };
    let vroid = Puppet {
        label: "VRoid",
        trunk: [
            "J_Bip_C_Hips",
            "J_Bip_C_Spine",
            "J_Bip_C_UpperChest",
            "J_Bip_C_Neck",
            "J_Bip_C_Head",
        ],
        limbs: [
            "J_Bip_*_UpperArm",
            "J_Bip_*_LowerArm",
            "J_Bip_*_Hand",
            "J_Bip_*_UpperLeg",
            "J_Bip_*_LowerLeg",
            "J_Bip_*_Foot",
            "J_Bip_*_ToeBase",
        ],
        sides: ["L", "R"],
        clips: ["Idle", "Walk", "Run"],
        turn: Quat::from_rotation_y(PI),
        ..kaykit()
    };
    let unreal = Puppet {
        label: "Unreal",
        trunk: ["pelvis", "spine_01", "spine_03", "neck_01", "head"],
        limbs: ["upperarm_*", "lowerarm_*", "hand_*", "thigh_*", "calf_*", "foot_*", "ball_*"],
        clips: ["MM_Idle", "MM_Walk_Fwd", "MM_Run_Fwd"],
        turn: Quat::from_rotation_y(FRAC_PI_2),
        twist: Quat::from_euler(EulerRot::XYZ, FRAC_PI_2, 0.2, FRAC_PI_2),
        ..kaykit()
    };
    let rigid = Puppet {
        label: "rigid parts",
        trunk: ["Hips", "Belly", "Torso", "", "Head"],
        limbs: ["arm-*", "forearm-*", "hand-*", "leg-*", "shin-*", "foot-*", "toe-*"],
        sides: ["left", "right"],
        clips: ["idle", "walk", "sprint"],
        is_rigid: true,
        ..kaykit()
    };
    [kaykit(), mixamo(), rigify, vroid, unreal, rigid]
}

/// A node, with its parent's.
type Link = (usize, usize);

impl Puppet {
    /// The name of one of `limbs`, on the left with a `side` of 0.
    pub fn limb(&self, limb: usize, side: usize) -> String {
        self.limbs[limb].replace('*', self.sides[side])
    }

    pub fn file(&self) -> Glb {
        let mut file = Glb::default();
        self.add_to(&mut file, "Armature", None);
        file
    }

    /// Gives its topmost node.
    pub fn add_to(&self, file: &mut Glb, name: &str, parent: Option<usize>) -> usize {
        let armature = file.node(name, parent, self.armature);
        let space = parent.map_or_else(default, |parent| file.place(parent))
            * Transform::from_rotation(self.turn);
        let mut parts = Vec::new();
        let mut bone = |name: &str, parent: usize, at: Vec3, [middle, size]: [Vec3; 2]| -> Link {
            if name.is_empty() {
                return (parent, parent);
            }
            let place = space
                * Transform { translation: at, rotation: self.twist, scale: self.armature.scale };
            let node = file.node(name, Some(parent), place.reparented_to(&file.place(parent)));
            let shape = Mesh::from(Cuboid::from_size(size)).translated_by(at + middle);
            parts.push((node, shape.transformed_by(space.compute_transform())));
            (node, parent)
        };
        let column = |height: f32, width: f32| {
            [Vec3::Y * height / 2.0, Vec3::new(width, height.abs(), width.min(0.22))]
        };
        let hips = bone(self.trunk[0], armature, Vec3::Y * 0.95, column(0.15, 0.34));
        let spine = bone(self.trunk[1], hips.0, Vec3::Y * 1.1, column(0.15, 0.3));
        let chest = bone(self.trunk[2], spine.0, Vec3::Y * 1.25, column(0.22, 0.4));
        let neck = bone(self.trunk[3], chest.0, Vec3::Y * 1.47, column(0.08, 0.1));
        let skull = [Vec3::Y * self.head / 2.0, Vec3::new(0.8, 1.0, 0.8) * self.head];
        let head = bone(self.trunk[4], neck.0, Vec3::Y * 1.55, skull);
        let [left, right] = [0, 1].map(|side| {
            let (x, name) = ([1.0, -1.0][side], |limb| self.limb(limb, side));
            let out = |length: f32| [Vec3::X * x * length / 2.0, Vec3::new(length, 0.08, 0.08)];
            let arm = bone(&name(0), chest.0, Vec3::new(0.2 * x, 1.42, 0.0), out(0.28));
            let forearm = bone(&name(1), arm.0, Vec3::new(0.48 * x, 1.42, 0.0), out(0.26));
            bone(&name(2), forearm.0, Vec3::new(0.74 * x, 1.42, 0.0), out(0.14));
            let thigh = bone(&name(3), hips.0, Vec3::new(0.1 * x, 0.92, 0.0), column(-0.42, 0.14));
            let shin = bone(&name(4), thigh.0, Vec3::new(0.1 * x, 0.5, 0.0), column(-0.3, 0.1));
            let foot = bone(&name(5), shin.0, Vec3::new(0.1 * x, 0.08, 0.0), column(-0.08, 0.1));
            bone(&name(6), foot.0, Vec3::new(0.1 * x, 0.04, 0.1), column(-0.04, 0.1));
            (arm, foot)
        });

        if self.has_hat {
            let level = space * Transform::from_xyz(0.0, 1.55 + self.head, 0.0);
            let hat = file.node("Hat", Some(head.0), level.reparented_to(&file.place(head.0)));
            file.mesh(hat, "Brim", &Cylinder::new(1.3 * self.head, 0.1 * self.head).into(), None);
        }
        if self.is_rigid {
            for (node, part) in parts {
                let own =
                    GlobalTransform::from(file.place(node).affine().inverse()).compute_transform();
                file.mesh(node, "Part", &part.transformed_by(own), None);
            }
        } else {
            let joints: Vec<_> = parts.iter().map(|(node, _)| *node).collect();
            let (skull, body) = parts.into_iter().partition(|(node, _)| *node == head.0);
            // As in real files, a mesh that is called a head comes before the bone.
            for (name, parts) in [("Hero_Head", skull), ("Hero_Body", body)] {
                let node = file.node(name, Some(armature), default());
                file.skinned((node, name), &joints, parts, None);
            }
        }
        self.add_clips(file, space, hips, [left, right]);
        armature
    }

    fn add_clips(
        &self,
        file: &mut Glb,
        space: GlobalTransform,
        hips: Link,
        limbs: [(Link, Link); 2],
    ) {
        const KEYS: usize = 32;
        let [idle, walk, run] = self.clips;
        let backward = format!("{walk}_Backwards");
        for (name, speed, secs) in [
            (&*backward, -0.5, 1.0),
            (idle, 0.0, 2.0),
            (walk, WALK_SPEED, 1.0),
            (run, RUN_SPEED, 0.5),
        ] {
            let moved = |(node, parent): Link, by: &dyn Fn(f32) -> Vec3| {
                let key = |key: usize| {
                    let way = space.affine().transform_vector3(by(key as f32 / KEYS as f32));
                    file.place(parent)
                        .affine()
                        .inverse()
                        .transform_point3(file.place(node).translation() + way)
                };
                (node, Keys::Translation((0..=KEYS).map(key).collect()))
            };
            let (stride, mut tracks) = (speed * secs, Vec::new());
            tracks.push(moved(hips, &|share| {
                Vec3::Z * share * stride * f32::from(self.has_root_motion)
            }));
            for (side, ((arm, shoulder), foot)) in limbs.into_iter().enumerate() {
                tracks.push(moved(foot, &|share| {
                    let phase = (share + 0.5 * side as f32).fract();
                    let lift =
                        (-0.12 * (phase * 2.0 * PI).sin()).max(0.0) * f32::from(speed != 0.0);
                    Vec3::new(0.0, lift, stride * ((phase - 0.5).abs() - 0.25))
                }));
                let lowered = Quat::from_axis_angle(*space.back(), [-1.4, 1.4][side])
                    * file.place(arm).rotation();
                tracks.push((
                    arm,
                    Keys::Rotation(vec![file.place(shoulder).rotation().inverse() * lowered; 2]),
                ));
            }
            if !name.is_empty() && !name.starts_with('_') {
                file.clip(name, secs, tracks);
            }
        }
    }
}

/// The farthest that any point of one figure is from the other's.
pub fn apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}
