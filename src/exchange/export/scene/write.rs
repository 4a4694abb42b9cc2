//! A recording as glTF nodes and one animation.

use std::{collections::HashMap, f32::consts::FRAC_PI_2};

use bevy::prelude::*;
use serde_json::{Value, json};

use super::{
    camera::Cameras,
    curve::{Curve, Frame, Mixing},
    glb::{Glb, Numbers},
    meshes,
    stage::{LightShape, Shown, Skin, Stage, Thing},
};
use crate::exchange::export::notices::Notices;

const PROPERTIES: [&str; 3] = ["translation", "rotation", "scale"];
/// Metres. Bevy's own perspective has no far end.
const FAR: f32 = 10_000.0;

#[derive(Default)]
struct Writer {
    glb: Glb,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    lights: Vec<Value>,
    children: Vec<Vec<usize>>,
    /// By the times at which they are hidden: the copy of each node of some skeletons, and under `None` what holds them.
    skeletons: HashMap<Vec<u32>, HashMap<Option<usize>, usize>>,
}

enum Target {
    Node(usize, &'static str),
    /// Anything else needs `KHR_animation_pointer`.
    Pointer(String),
}

/// The nodes of `stage` keep their places, after the one that holds them all.
pub(super) fn scene(stage: &Stage, cameras: &Cameras, title: &str, notices: &Notices) -> Glb {
    let mut writer = Writer::default();
    writer.add_node("Scene", None);
    for node in &stage.nodes {
        let index = writer.add_node(&node.name, Some(node.parent.map_or(0, |parent| parent + 1)));
        writer.add_transform(index, &node.transform);
    }
    stage.materials.write(&mut writer.glb, notices);
    for (index, material) in stage.materials.all.iter().enumerate() {
        let pointer = |field| Target::Pointer(format!("/materials/{index}/{field}"));
        writer.animate(&material.base_color, pointer("pbrMetallicRoughness/baseColorFactor"));
        writer.animate(&material.emissive, pointer("emissiveFactor"));
    }
    writer.add_all_shown(stage, notices);
    writer.add_camera(cameras, notices);

    let Writer { mut glb, channels, samplers, lights, children, .. } = writer;
    for (index, children) in children.into_iter().enumerate() {
        glb.node(index)["children"] = children.into();
    }
    if !channels.is_empty() {
        glb.add("animations", json!({"name": title, "channels": channels, "samplers": samplers}));
    }
    glb.add("scenes", json!({"name": title, "nodes": [0]}));
    glb.top.insert("scene".into(), 0.into());
    if !lights.is_empty() {
        glb.top.insert("extensions".into(), json!({"KHR_lights_punctual": {"lights": lights}}));
    }
    glb
}

impl Writer {
    fn add_node(&mut self, name: &str, parent: Option<usize>) -> usize {
        let index =
            self.glb.add("nodes", json!({"name": Some(name).filter(|name| !name.is_empty())}));
        self.children.push(Vec::new());
        parent.into_iter().for_each(|parent| self.children[parent].push(index));
        index
    }

    fn add_transform(&mut self, node: usize, curves: &[Curve; 3]) {
        for (curve, property) in curves.iter().zip(PROPERTIES) {
            self.set(node, property, curve);
        }
    }

    /// Gives a node's `property` the first value of `curve`, if it has any, and animates it.
    fn set(&mut self, node: usize, property: &'static str, curve: &Curve) {
        if !curve.times.is_empty() {
            self.glb.node(node)[property] = curve.key(0).into();
            self.animate(curve, Target::Node(node, property));
        }
    }

    fn animate(&mut self, curve: &Curve, target: Target) {
        if !curve.is_constant() {
            self.add_channel(curve, target);
        }
    }

    fn add_channel(&mut self, curve: &Curve, target: Target) {
        let width = if matches!(target, Target::Node(_, "weights")) { 1 } else { curve.width };
        let [input, output] = [(&curve.times, 1), (&curve.values, width)]
            .map(|(all, width)| self.glb.add_accessor(all, width, Numbers::Floats, false));
        let target = match target {
            Target::Node(node, path) => json!({"node": node, "path": path}),
            Target::Pointer(pointer) => {
                let mut target = json!({"path": "pointer"});
                self.glb.extend(&mut target, "KHR_animation_pointer", json!({"pointer": pointer}));
                target
            }
        };
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        let interpolation = if curve.mixing == Mixing::Step { "STEP" } else { "LINEAR" };
        self.samplers
            .push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }

    fn add_all_shown(&mut self, stage: &Stage, notices: &Notices) {
        let (mut uv_sets, mut uses) = (vec![0; stage.meshes.len()], vec![0; stage.nodes.len()]);
        for shown in &stage.shown {
            uses[shown.node] += 1;
            if let Thing::Mesh { mesh, material, .. } = shown.thing {
                uv_sets[mesh] = stage.materials.uv_sets(material).max(uv_sets[mesh]);
            }
        }
        let used = stage.meshes.iter().zip(uv_sets);
        let geometries: Vec<_> =
            used.map(|(mesh, uv_sets)| meshes::write(&mut self.glb, mesh, uv_sets)).collect();
        let mut written = HashMap::new();
        for shown @ Shown { thing, scale, .. } in &stage.shown {
            // glTF cannot hide a node, so what comes and goes gets one of its own, which is scaled to nothing.
            let mut node = shown.node + 1;
            if uses[shown.node] > 1 || !scale.is_constant() {
                node = self.add_node(&stage.nodes[shown.node].name, Some(node));
                self.set(node, "scale", scale);
            }
            self.glb.node(node)["extras"] = json!({"castsShadows": shown.casts_shadows});
            match thing {
                Thing::Light { shape, color, intensity } => {
                    // A light shines at any scale.
                    let dimmed = (!scale.is_constant() && !intensity.times.is_empty())
                        .then(|| intensity.only_while(scale));
                    self.add_light(node, *shape, [color, dimmed.as_ref().unwrap_or(intensity)])
                }
                Thing::Mesh { mesh, material, skin, weights } => {
                    let Some(geometry) = &geometries[*mesh] else { continue };
                    let index = *written.entry((*mesh, *material)).or_insert_with(|| {
                        let mut primitive = geometry.primitive.clone();
                        primitive["material"] = (*material).into();
                        let names = stage.meshes[*mesh].morph_target_names().filter(|it| it.len() == geometry.morph_targets);
                        self.glb.add("meshes", json!({"primitives": [primitive], "extras": names.map(|it| json!({"targetNames": it}))}))
                    });
                    self.glb.node(node)["mesh"] = index.into();
                    if weights.width == geometry.morph_targets && weights.width > 0 {
                        self.set(node, "weights", weights);
                    }
                    let fits = |skin: &Skin| {
                        let joints = self.joints(stage, skin, scale);
                        self.add_skin(node, &joints, &skin.inverse_bindposes, geometry.joints)
                    };
                    if skin.as_ref().map(fits) == Some(false) {
                        notices.add(format!(
                            "the skin of {:?} does not fit its mesh, which stays in its rest pose",
                            stage.nodes[shown.node].name
                        ));
                    }
                }
            }
        }
    }

    /// The nodes of the joints of `skin`. A skin ignores its own node's scale, so one that is hidden at times gets a copy of
    /// its skeleton, which is scaled to nothing.
    fn joints(&mut self, stage: &Stage, skin: &Skin, shown: &Curve) -> Vec<usize> {
        if shown.is_constant() {
            return skin.joints.iter().map(|joint| joint + 1).collect();
        }
        let key = shown.times.iter().chain(&shown.values).map(|it| it.to_bits()).collect();
        let mut copies = self.skeletons.remove(&key).unwrap_or_else(|| {
            let root = self.add_node("", Some(0));
            self.glb.node(root)["extras"] = json!({"hidesSkin": true});
            self.set(root, "scale", shown);
            HashMap::from([(None, root)])
        });
        for &joint in &skin.joints {
            let above = std::iter::successors(Some(joint), |&it| stage.nodes[it].parent);
            let new: Vec<_> = above.take_while(|&it| !copies.contains_key(&Some(it))).collect();
            for (index, node) in new.into_iter().rev().map(|it| (it, &stage.nodes[it])) {
                let copy = self.add_node(&node.name, Some(copies[&node.parent]));
                self.add_transform(copy, &node.transform);
                copies.insert(Some(index), copy);
            }
        }
        let joints = skin.joints.iter().map(|&joint| copies[&Some(joint)]).collect();
        self.skeletons.insert(key, copies);
        joints
    }

    /// Says whether it has the `needed` joints, each once.
    fn add_skin(
        &mut self,
        node: usize,
        joints: &[usize],
        inverse_bindposes: &[Mat4],
        needed: usize,
    ) -> bool {
        let are_distinct =
            joints.iter().collect::<std::collections::HashSet<_>>().len() == joints.len();
        let poses =
            inverse_bindposes.get(..joints.len()).filter(|all| all.iter().all(Mat4::is_finite));
        let Some(poses) = poses.filter(|_| are_distinct && (1..=joints.len()).contains(&needed))
        else {
            return false;
        };
        let affine =
            |pose: &Mat4| Mat4::from(bevy::math::Affine3A::from_mat4(*pose)).to_cols_array();
        let numbers: Vec<_> = poses.iter().flat_map(affine).collect();
        let matrices = self.glb.add_accessor(&numbers, 16, Numbers::Floats, false);
        let skin =
            self.glb.add("skins", json!({"joints": joints, "inverseBindMatrices": matrices}));
        self.glb.node(node)["skin"] = skin.into();
        true
    }

    fn add_light(&mut self, node: usize, shape: LightShape, [color, intensity]: [&Curve; 2]) {
        if color.times.is_empty() || intensity.times.is_empty() {
            return;
        }
        let reach = |range: f32| Some(range).filter(|range| *range > 0.0 && range.is_finite());
        let mut light = match shape {
            LightShape::Directional => json!({"type": "directional"}),
            LightShape::Point { range } => json!({"type": "point", "range": reach(range)}),
            LightShape::Spot { range, inner, outer } => {
                let outer = outer.max(0.002).min(FRAC_PI_2.next_down());
                json!({"type": "spot", "range": reach(range), "spot": {"innerConeAngle": inner.max(0.0).min(outer - 0.001), "outerConeAngle": outer}})
            }
        };
        (light["color"], light["intensity"]) = (color.key(0).into(), intensity.key(0)[0].into());
        let index = self.lights.len();
        self.lights.push(light);
        let mut owner = self.glb.node(node).take();
        self.glb.extend(&mut owner, "KHR_lights_punctual", json!({"light": index}));
        *self.glb.node(node) = owner;
        for (curve, property) in [(color, "color"), (intensity, "intensity")] {
            let pointer = format!("/extensions/KHR_lights_punctual/lights/{index}/{property}");
            self.animate(curve, Target::Pointer(pointer));
        }
    }

    fn add_camera(&mut self, cameras: &Cameras, notices: &Notices) {
        let Cameras { view, near, aspect, secs, .. } = cameras;
        let Some(&first) = view.fov_y.values.first() else { return };
        let node = self.add_node("Camera", Some(0));
        self.add_transform(node, &view.transform);
        // The animation lasts as long as the take, even if nothing moves at its end.
        let mut length = Curve::new(Mixing::Linear(0.0));
        length.push(Frame::at(0.0), &[1.0; 3]);
        length.push(Frame::at(*secs), &[1.0; 3]);
        self.add_channel(&length, Target::Node(node, "scale"));

        let is_orthographic = first < 0.0;
        let (mut zoom, aspect) =
            (Curve::new(Mixing::Linear(0.0)), Some(aspect.key(0)[0]).filter(|it| *it > 0.0));
        for (&secs, &fov_y) in view.fov_y.times.iter().zip(&view.fov_y.values) {
            match (fov_y < 0.0) == is_orthographic {
                true => zoom.push(Frame::at(secs), &[if is_orthographic { -fov_y / 2.0 } else { fov_y.min(3.1) }]),
                false => notices.add("a glTF camera cannot change between perspective and orthographic, so there it stays as it starts".into()),
            }
        }
        let size = zoom.key(0)[0];
        let (kind, property) =
            if is_orthographic { ("orthographic", "ymag") } else { ("perspective", "yfov") };
        let lens = if is_orthographic {
            json!({"ymag": size, "xmag": size * aspect.unwrap_or(16.0 / 9.0), "znear": 0.0, "zfar": FAR})
        } else {
            json!({"yfov": size, "aspectRatio": aspect, "znear": near, "zfar": FAR})
        };
        let camera = self.glb.add("cameras", json!({"name": "Camera", "type": kind, kind: lens}));
        self.glb.node(node)["camera"] = camera.into();
        self.animate(&zoom, Target::Pointer(format!("/cameras/{camera}/{kind}/{property}")));
    }
}
