//! A `.glb` file in the making: its JSON and its one buffer.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use serde_json::{Map, Value, json};

const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    Floats,
    /// Of 16 bits.
    Whole,
    /// Of 16 bits, for 0 to 1.
    Shares,
}

#[derive(Default)]
pub(in crate::exchange::export) struct Glb {
    /// Such as `nodes` and `meshes`.
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// The rest of the top level.
    pub top: Map<String, Value>,
    extensions: BTreeSet<&'static str>,
    buffer: Vec<u8>,
}

/// glTF allows no null and no empty list.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => fields.retain(|name, field| {
            if name != "extras" {
                prune(field);
            }
            !field.is_null() && field.as_array().is_none_or(|items| !items.is_empty())
        }),
        _ => {}
    }
}

impl Glb {
    /// Gives its place in that list.
    pub(super) fn add(&mut self, list: &'static str, item: Value) -> usize {
        let items = self.lists.entry(list).or_default();
        items.push(item);
        items.len() - 1
    }

    pub(super) fn node(&mut self, index: usize) -> &mut Value {
        &mut self.lists.entry("nodes").or_default()[index]
    }

    pub(super) fn extend(&mut self, owner: &mut Value, extension: &'static str, value: Value) {
        self.extensions.insert(extension);
        owner["extensions"][extension] = value;
    }

    /// Gives the buffer view that holds them.
    pub fn add_bytes(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len(), "target": target});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// `numbers` must not be empty.
    pub(super) fn add_accessor(
        &mut self,
        numbers: &[f32],
        width: usize,
        kind: Numbers,
        is_of_vertices: bool,
    ) -> usize {
        let (component, bytes): (_, Vec<_>) = match kind {
            Numbers::Floats => (5126, numbers.iter().flat_map(|it| it.to_le_bytes()).collect()),
            _ => (5123, numbers.iter().flat_map(|it| (*it as u16).to_le_bytes()).collect()),
        };
        let view = self.add_bytes(&bytes, is_of_vertices.then_some(VERTICES));
        let shape =
            if width == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1] };
        // Positions and times must state them.
        let [min, max] = [f32::min, f32::max].map(|pick| {
            let axis = |axis: usize| numbers[axis..].iter().step_by(width).copied().reduce(pick);
            (kind == Numbers::Floats && matches!(width, 1 | 3))
                .then(|| (0..width).map(axis).collect::<Vec<_>>())
        });
        let (count, normalized) =
            (numbers.len() / width, (kind == Numbers::Shares).then_some(true));
        let accessor = json!({"bufferView": view, "componentType": component, "count": count, "type": shape, "normalized": normalized, "min": min, "max": max});
        self.add("accessors", accessor)
    }

    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        let (component, bytes): (_, Vec<_>) =
            match indices.iter().all(|&index| index < u16::MAX.into()) {
                true => (5123, indices.iter().flat_map(|it| (*it as u16).to_le_bytes()).collect()),
                false => (5125, indices.iter().flat_map(|it| it.to_le_bytes()).collect()),
            };
        let view = self.add_bytes(&bytes, Some(INDICES));
        self.add("accessors", json!({"bufferView": view, "componentType": component, "count": indices.len(), "type": "SCALAR"}))
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        let Self { lists, mut top, extensions, buffer } = self;
        top.extend(lists.into_iter().map(|(name, items)| (name.into(), items.into())));
        top.insert("asset".into(), json!({"version": "2.0", "generator": "bevy_director"}));
        top.insert("extensionsUsed".into(), json!(extensions));
        top.insert(
            "buffers".into(),
            json!(Vec::from_iter(
                (!buffer.is_empty()).then(|| json!({"byteLength": buffer.len()}))
            )),
        );
        let mut top = Value::Object(top);
        prune(&mut top);
        let mut text = serde_json::to_vec(&top)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let mut bytes = [&b"glTF"[..], &2_u32.to_le_bytes(), &[0; 4]].concat();
        for (kind, chunk) in
            [(b"JSON", text), (b"BIN\0", buffer)].into_iter().filter(|(_, it)| !it.is_empty())
        {
            bytes.extend([&(chunk.len() as u32).to_le_bytes(), kind, &chunk[..]].concat());
        }
        let length = u32::try_from(bytes.len())
            .map_err(|_| io::Error::other("the scene passes glTF's limit of 4 GiB"))?;
        bytes[8..12].copy_from_slice(&length.to_le_bytes());
        Ok(bytes)
    }
}
