//! Writes a small binary glTF file: nodes, meshes, skins and animations.

// The tests use another part of it than the example does.
#![allow(dead_code)]

use bevy::{mesh::VertexAttributeValues, prelude::*};
use serde_json::{Value, json};

/// The keys of one node in a clip, evenly spread over its length.
pub enum Keys {
    Translation(Vec<Vec3>),
    Rotation(Vec<Quat>),
}

#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    data: Vec<u8>,
    /// Each node's place in the scene.
    places: Vec<GlobalTransform>,
}

impl Default for Glb {
    fn default() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]});
        Self { json, data: Vec::new(), places: Vec::new() }
    }
}

/// Appends to a JSON array, which is made if need be, and gives the place.
fn push(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    items.push(item);
    let place = items.len() - 1;
    *list = items.into();
    place
}

impl Glb {
    /// With an empty `name` it has none.
    pub fn node(&mut self, name: &str, parent: Option<usize>, local: Transform) -> usize {
        let Transform { translation, rotation, scale } = local;
        let mut node = json!({"translation": translation, "rotation": rotation, "scale": scale});
        if !name.is_empty() {
            node["name"] = name.into();
        }
        let index = push(&mut self.json["nodes"], node);
        match parent {
            Some(parent) => push(&mut self.json["nodes"][parent]["children"], index.into()),
            None => push(&mut self.json["scenes"][0]["nodes"], index.into()),
        };
        self.places.push(parent.map_or_else(default, |parent| self.places[parent]) * local);
        index
    }

    pub fn place(&self, node: usize) -> GlobalTransform {
        self.places[node]
    }

    fn accessor(&mut self, bytes: Vec<u8>, mut accessor: Value) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        accessor["bufferView"] = push(&mut self.json["bufferViews"], view).into();
        push(&mut self.json["accessors"], accessor)
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let [min, max] = [f32::min, f32::max].map(|pick| {
            Vec::from_iter((0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick)))
        });
        self.accessor(
            items.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect(),
            json!({"componentType": 5126, "count": items.len(), "type": kind, "min": min, "max": max}),
        )
    }

    pub fn material(&mut self, material: Value) -> usize {
        push(&mut self.json["materials"], material)
    }

    /// Gives `node` a mesh of one primitive, and gives that mesh's place.
    pub fn mesh(&mut self, node: usize, name: &str, mesh: &Mesh, material: Option<usize>) -> usize {
        let mut primitive = json!({"attributes": {}});
        for (semantic, attribute) in [
            ("POSITION", Mesh::ATTRIBUTE_POSITION),
            ("NORMAL", Mesh::ATTRIBUTE_NORMAL),
            ("COLOR_0", Mesh::ATTRIBUTE_COLOR),
            ("JOINTS_0", Mesh::ATTRIBUTE_JOINT_INDEX),
            ("WEIGHTS_0", Mesh::ATTRIBUTE_JOINT_WEIGHT),
        ] {
            let accessor = match mesh.attribute(attribute) {
                Some(VertexAttributeValues::Float32x3(items)) => self.floats(items),
                Some(VertexAttributeValues::Float32x4(items)) => self.floats(items),
                Some(joints) => self.accessor(
                    joints.get_bytes().into(),
                    json!({"componentType": 5123, "count": joints.len(), "type": "VEC4"}),
                ),
                None => continue,
            };
            primitive["attributes"][semantic] = accessor.into();
        }
        if let Some(indices) = mesh.indices() {
            let bytes = indices.iter().flat_map(|index| (index as u32).to_le_bytes()).collect();
            let accessor = json!({"componentType": 5125, "count": indices.len(), "type": "SCALAR"});
            primitive["indices"] = self.accessor(bytes, accessor).into();
        }
        if let Some(material) = material {
            primitive["material"] = material.into();
        }
        let index =
            push(&mut self.json["meshes"], json!({"name": name, "primitives": [primitive]}));
        self.json["nodes"][node]["mesh"] = index.into();
        index
    }

    /// Gives `node` a skinned mesh. Each part lies in the scene's space, and moves with one of `joints`.
    pub fn skinned(
        &mut self,
        (node, name): (usize, &str),
        joints: &[usize],
        parts: Vec<(usize, Mesh)>,
        material: Option<usize>,
    ) {
        let bound = parts.into_iter().map(|(joint, part)| {
            let place =
                joints.iter().position(|it| *it == joint).expect("one of the joints") as u16;
            let count = part.count_vertices();
            let places = VertexAttributeValues::Uint16x4(vec![[place, 0, 0, 0]; count]);
            part.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, places)
                .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; count])
        });
        let whole = bound.reduce(|mut whole, part| {
            whole.merge(&part).expect("every part has the same attributes");
            whole
        });
        self.mesh(node, name, &whole.expect("a part"), material);
        let unbind = |joint: &usize| self.places[*joint].to_matrix().inverse().to_cols_array();
        let poses = self.floats(&joints.iter().map(unbind).collect::<Vec<_>>());
        let skin =
            push(&mut self.json["skins"], json!({"joints": joints, "inverseBindMatrices": poses}));
        self.json["nodes"][node]["skin"] = skin.into();
    }

    /// Gives the mesh of `node` named morph targets. Each says how far it moves every vertex.
    pub fn morph_targets<'a>(
        &mut self,
        node: usize,
        targets: impl IntoIterator<Item = (&'a str, Vec<Vec3>)>,
    ) {
        let mesh = self.json["nodes"][node]["mesh"].as_u64().expect("a mesh") as usize;
        for (name, moves) in targets {
            let moves = self.floats(&Vec::from_iter(moves.iter().map(Vec3::to_array)));
            let mesh = &mut self.json["meshes"][mesh];
            push(&mut mesh["primitives"][0]["targets"], json!({"POSITION": moves}));
            push(&mut mesh["extras"]["targetNames"], name.into());
        }
    }

    pub fn clip(&mut self, name: &str, secs: f32, tracks: Vec<(usize, Keys)>) {
        let mut clip = json!({"name": name});
        for (node, keys) in tracks {
            let (path, count, output) = match keys {
                Keys::Translation(keys) => (
                    "translation",
                    keys.len(),
                    self.floats(&Vec::from_iter(keys.iter().map(Vec3::to_array))),
                ),
                Keys::Rotation(keys) => (
                    "rotation",
                    keys.len(),
                    self.floats(&Vec::from_iter(keys.iter().map(|key| key.to_array()))),
                ),
            };
            let times =
                Vec::from_iter((0..count).map(|key| [secs * key as f32 / (count - 1) as f32]));
            let sampler = push(
                &mut clip["samplers"],
                json!({"input": self.floats(&times), "output": output}),
            );
            push(
                &mut clip["channels"],
                json!({"sampler": sampler, "target": {"node": node, "path": path}}),
            );
        }
        push(&mut self.json["animations"], clip);
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.data.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let number = |count: usize| (count as u32).to_le_bytes();
        let header = [*b"glTF", number(2), number(28 + text.len() + self.data.len())];
        [
            header.as_flattened(),
            &number(text.len()),
            b"JSON",
            &text,
            &number(self.data.len()),
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }
}
