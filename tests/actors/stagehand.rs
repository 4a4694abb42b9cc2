//! Puppets that can act, and measuring what they do by their bones.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;
use bevy_director::prelude::*;
use serde_json::json;

use crate::{
    support::puppets::{glb::Keys, *},
    *,
};

pub const HIPS: usize = 0;
pub const HEAD: usize = 4;
pub const ARM: usize = 0;
pub const HAND: usize = 2;
pub const THIGH: usize = 3;
pub const SHIN: usize = 4;
pub const FOOT: usize = 5;

/// Metres that the clip "Leap" carries a puppet in its second.
pub const LEAP: f32 = 2.0;

pub fn node_of(file: &Glb, name: &str) -> usize {
    file.json["nodes"].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap()
}

fn parent_of(file: &Glb, node: usize) -> GlobalTransform {
    let holds = |it: &serde_json::Value| {
        it["children"].as_array().is_some_and(|all| all.contains(&json!(node)))
    };
    file.place(file.json["nodes"].as_array().unwrap().iter().position(holds).unwrap())
}

impl Puppet {
    /// With no clips, and so with no `AnimationPlayer`.
    pub fn bare(&self) -> Self {
        Self { clips: [""; 3], ..self.clone() }
    }

    /// The rotation that turns a bone by `turn`, along the axes of a puppet that faces +Z.
    fn turned(&self, file: &Glb, node: usize, turn: Quat) -> Quat {
        parent_of(file, node).rotation().inverse()
            * self.turn
            * turn
            * self.turn.inverse()
            * file.place(node).rotation()
    }

    /// Its file, with its arms hanging as in an A, its shins short, and all of it `size` times as large.
    pub fn reshaped(&self, size: f32) -> Glb {
        let mut file = self.file();
        for side in 0..2 {
            let [arm, foot] = [ARM, FOOT].map(|limb| node_of(&file, &self.limb(limb, side)));
            let hanging = self.turned(&file, arm, Quat::from_rotation_z([-0.8, 0.8][side]));
            file.json["nodes"][arm]["rotation"] = json!(hanging.to_array());
            let shorter = file.place(foot).reparented_to(&parent_of(&file, foot)).translation * 0.8;
            file.json["nodes"][foot]["translation"] = json!(shorter.to_array());
        }
        file.json["nodes"][0]["scale"] = json!((self.armature.scale * size).to_array());
        file
    }

    /// Its file, with clips of a second each: "Fall", "Wave", "Squat", "Leap", "Talk" and "Sit_Idle".
    pub fn actor(&self) -> Glb {
        let mut file = self.file();
        let shares = || (0..=30).map(|key| key as f32 / 30.0);
        let turn = |bone: &str, by: &dyn Fn(f32) -> Quat| {
            let node = node_of(&file, bone);
            (node, Keys::Rotation(shares().map(|it| self.turned(&file, node, by(it))).collect()))
        };
        let hips = |by: &dyn Fn(f32) -> Vec3| {
            let node = node_of(&file, self.trunk[HIPS]);
            let own = |it| {
                parent_of(&file, node)
                    .affine()
                    .inverse()
                    .transform_point3(file.place(node).translation() + self.turn * by(it))
            };
            (node, Keys::Translation(shares().map(own).collect()))
        };
        let bow = |share: f32| 0.5 - 0.5 * (TAU * share).cos();
        let mut squat = vec![hips(&|it| Vec3::NEG_Y * 0.84 * (1.0 - (0.9 * bow(it)).cos()))];
        for (limb, radians) in [(THIGH, -0.9), (SHIN, 1.8), (FOOT, -0.9)] {
            squat.extend([0, 1].map(|side| {
                turn(&self.limb(limb, side), &|it| Quat::from_rotation_x(radians * bow(it)))
            }));
        }
        let wave = || {
            vec![
                turn(&self.limb(ARM, 1), &|it| Quat::from_rotation_z(-1.2 * it)),
                turn(&self.limb(1, 1), &|it| Quat::from_rotation_y(it)),
                turn(&self.limb(ARM, 0), &|it| Quat::from_rotation_y(-it)),
                turn(&self.limb(THIGH, 0), &|it| Quat::from_rotation_x(-it)),
            ]
        };
        let clips = [
            (
                "Fall",
                vec![
                    turn(self.trunk[HIPS], &|it| Quat::from_rotation_x(-FRAC_PI_2 * it)),
                    hips(&|it| Vec3::new(0.0, -0.83, -0.8) * it),
                ],
            ),
            ("Wave", wave()),
            ("Squat", squat),
            ("Leap", vec![hips(&|it| Vec3::new(0.0, 0.3 * bow(it), LEAP * it * it))]),
            ("Talk", vec![turn(&self.limb(ARM, 1), &|_| Quat::from_rotation_y(FRAC_PI_2))]),
            ("Sit_Idle", vec![turn(self.trunk[1], &|_| Quat::from_rotation_x(-0.2))]),
        ];
        clips.into_iter().for_each(|(name, keys)| file.clip(name, 1.0, keys));
        file
    }
}

impl Game {
    /// Where the part of that name is.
    #[track_caller]
    pub fn spot(&self, root: Entity, name: &str) -> Vec3 {
        self.place(self.part(root, name)).translation()
    }

    /// The way of each upper arm, forearm, thigh and shin, for a body that faces +Z.
    pub fn limbs(&self, root: Entity, puppet: &Puppet) -> Vec<Vec3> {
        let way = |limb, side| {
            self.spot(root, &puppet.limb(limb + 1, side))
                - self.spot(root, &puppet.limb(limb, side))
        };
        let all = [0, 1, 3, 4].into_iter().flat_map(|limb| [way(limb, 0), way(limb, 1)]);
        all.map(|it| puppet.turn.inverse() * it.normalize()).collect()
    }

    /// Where all of it is.
    pub fn figure(&self, root: Entity) -> Vec<Vec3> {
        self.family(root).into_iter().map(|it| self.place(it).translation()).collect()
    }

    /// Plays `cues` of "hero" and `tracks` for `secs`.
    pub fn perform(
        &mut self,
        secs: f32,
        cues: impl IntoIterator<Item = ActorCue>,
        tracks: impl IntoIterator<Item = Track>,
    ) {
        self.begin(scene(secs, cues, tracks));
    }

    pub fn offer(&mut self, file: &str) {
        self.world().insert_resource(ClipLibrary::new([file]));
    }
}

pub fn scene(
    secs: f32,
    cues: impl IntoIterator<Item = ActorCue>,
    tracks: impl IntoIterator<Item = Track>,
) -> SequenceAsset {
    let mut scene = SequenceAsset::single_shot("scene", Shot::held(0.0, secs));
    scene.actors.push(cues.into_iter().fold(ActorTrack::entity("hero"), ActorTrack::cue));
    scene.tracks.extend(tracks);
    scene
}

/// Runs `check` on a hero with clips of his own, and on one of another rig who has only the library's.
pub fn own_and_borrowed(check: impl Fn(&mut Studio, &Puppet, Entity)) {
    let other = Puppet { turn: Quat::IDENTITY, ..all()[4].bare() };
    for (puppet, file) in [(kaykit(), kaykit().actor()), (other.clone(), other.file())] {
        let mut studio = Studio::new();
        if puppet.clips[0].is_empty() {
            studio.write("library.glb", &mixamo().actor());
            studio.offer("library.glb");
        }
        let hero = studio.cast("hero", &file, default());
        check(&mut studio, &puppet, hero);
    }
}
