//! A Bevy mesh as a glTF primitive.

use std::collections::HashMap;

use bevy::{
    mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues as Values},
    prelude::*,
};
use serde_json::{Map, Value, json};

use super::glb::{Glb, Numbers};

/// A mesh in the file, without its material.
pub(super) struct Geometry {
    pub primitive: Value,
    /// How many joints its vertices refer to. It is 0 if they refer to none.
    pub joints: usize,
    pub morph_targets: usize,
}

struct Attribute {
    name: &'static str,
    width: usize,
    values: Vec<Vec4>,
}

/// The attribute as four numbers for each of `count` vertices, if it is in a format that Bevy's own shaders read.
fn read(mesh: &Mesh, attribute: MeshVertexAttribute, count: usize) -> Option<Vec<Vec4>> {
    let values: Vec<_> = match mesh.try_attribute(attribute).ok()? {
        Values::Float32x2(all) => all.iter().map(|&[x, y]| Vec4::new(x, y, 0.0, 0.0)).collect(),
        Values::Float32x3(all) => all.iter().map(|it| Vec3::from(*it).extend(1.0)).collect(),
        Values::Float32x4(all) => all.iter().copied().map(Vec4::from).collect(),
        Values::Uint16x4(all) => all.iter().map(|it| Vec4::from(it.map(f32::from))).collect(),
        _ => return None,
    };
    let finite = |value: Vec4| if value.is_finite() { value } else { Vec4::ZERO };
    (values.len() >= count).then(|| values.into_iter().take(count).map(finite).collect())
}

/// glTF wants weights that add up to 1, on joints that differ.
fn tidy_weights(joints: &mut Vec4, weights: &mut Vec4) {
    *weights = weights.max(Vec4::ZERO);
    for later in 1..4 {
        if let Some(same) = (0..later).find(|&earlier| joints[earlier] == joints[later]) {
            weights[same] += std::mem::take(&mut weights[later]);
        }
    }
    *weights =
        Some(*weights / weights.element_sum()).filter(|it| it.is_finite()).unwrap_or(Vec4::X);
    *joints = Vec4::select(weights.cmpgt(Vec4::ZERO), *joints, Vec4::ZERO);
}

fn attributes(mesh: &Mesh, uv_sets: usize) -> Option<Vec<Attribute>> {
    let count = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.len();
    let mut all = Vec::new();
    let mut add = |name, width, values: Option<Vec<Vec4>>| {
        all.extend(values.map(|values| Attribute { name, width, values }))
    };
    let changed = |attribute, change: fn(Vec4) -> Vec4| {
        Some(read(mesh, attribute, count)?.into_iter().map(change).collect())
    };
    let normal = |it: Vec4| it.truncate().normalize_or(Vec3::Y).extend(0.0);
    let color = |it: Vec4| (it.clamp(Vec4::ZERO, Vec4::ONE) * 65535.0).round();
    add("POSITION", 3, Some(read(mesh, Mesh::ATTRIBUTE_POSITION, count)?));
    add("NORMAL", 3, changed(Mesh::ATTRIBUTE_NORMAL, normal));
    add("COLOR_0", 4, changed(Mesh::ATTRIBUTE_COLOR, color));
    let sets = [("TEXCOORD_0", Mesh::ATTRIBUTE_UV_0), ("TEXCOORD_1", Mesh::ATTRIBUTE_UV_1)];
    for (name, attribute) in sets.into_iter().take(uv_sets) {
        add(name, 2, read(mesh, attribute, count).or_else(|| Some(vec![Vec4::ZERO; count])));
    }
    if let Some((mut joints, mut weights)) = read(mesh, Mesh::ATTRIBUTE_JOINT_INDEX, count)
        .zip(read(mesh, Mesh::ATTRIBUTE_JOINT_WEIGHT, count))
    {
        joints
            .iter_mut()
            .zip(&mut weights)
            .for_each(|(joints, weights)| tidy_weights(joints, weights));
        add("JOINTS_0", 4, Some(joints));
        add("WEIGHTS_0", 4, Some(weights));
    }
    Some(all)
}

/// For each vertex the one that stands for it, and those that do.
fn weld(attributes: &[Attribute], is_allowed: bool) -> (Vec<u32>, Vec<usize>) {
    let (mut known, mut kept) = (HashMap::new(), Vec::new());
    let place = |vertex: usize| {
        let bits = attributes.iter().flat_map(|it| it.values[vertex].to_array().map(f32::to_bits));
        let key: Vec<_> = bits.chain((!is_allowed).then_some(vertex as u32)).collect();
        *known.entry(key).or_insert_with(|| {
            kept.push(vertex);
            kept.len() as u32 - 1
        })
    };
    ((0..attributes[0].values.len()).map(place).collect(), kept)
}

/// `None` if it has nothing to draw.
pub(super) fn write(glb: &mut Glb, mesh: &Mesh, uv_sets: usize) -> Option<Geometry> {
    let (attributes, morphs) =
        (attributes(mesh, uv_sets)?, mesh.get_morph_targets().unwrap_or_default());
    let (places, kept) = weld(&attributes, morphs.is_empty());
    let (mode, per_shape, least) = match mesh.primitive_topology() {
        PrimitiveTopology::PointList => (0, 1, 1),
        PrimitiveTopology::LineList => (1, 2, 2),
        PrimitiveTopology::LineStrip => (3, 1, 2),
        PrimitiveTopology::TriangleList => (4, 3, 3),
        PrimitiveTopology::TriangleStrip => (5, 1, 3),
    };
    let own: Vec<_> =
        mesh.try_indices().map_or_else(|_| (0..places.len()).collect(), |all| all.iter().collect());
    let shapes =
        own.chunks_exact(per_shape).filter(|shape| shape.iter().all(|&index| index < places.len()));
    let indices: Vec<_> = shapes.flatten().map(|&index| places[index]).collect();
    if indices.len() < least {
        return None;
    }
    let (mut written, mut joints) = (Map::new(), 0);
    for Attribute { name, width, values } in &attributes {
        let numbers: Vec<_> = kept
            .iter()
            .flat_map(|&vertex| values[vertex].to_array().into_iter().take(*width))
            .collect();
        let kind = match *name {
            "COLOR_0" => Numbers::Shares,
            "JOINTS_0" => Numbers::Whole,
            _ => Numbers::Floats,
        };
        if kind == Numbers::Whole {
            joints = numbers.iter().copied().fold(0.0, f32::max) as usize + 1;
        }
        written.insert((*name).into(), glb.add_accessor(&numbers, *width, kind, true).into());
    }
    let target = |target: &[bevy::mesh::morph::MorphAttributes]| {
        let finite = |offset: Vec3| if offset.is_finite() { offset.to_array() } else { [0.0; 3] };
        let [positions, normals]: [Vec<_>; 2] = [
            target.iter().flat_map(|it| finite(it.position)).collect(),
            target.iter().flat_map(|it| finite(it.normal)).collect(),
        ];
        let normals = written
            .contains_key("NORMAL")
            .then(|| glb.add_accessor(&normals, 3, Numbers::Floats, true));
        json!({"POSITION": glb.add_accessor(&positions, 3, Numbers::Floats, true), "NORMAL": normals})
    };
    let targets: Vec<_> = morphs.chunks_exact(places.len()).map(target).collect();
    let (morph_targets, indices) = (targets.len(), glb.add_indices(&indices));
    Some(Geometry {
        primitive: json!({"attributes": written, "indices": indices, "mode": mode, "targets": targets}),
        joints,
        morph_targets,
    })
}
