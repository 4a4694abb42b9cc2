//! The parts of a glTF file's JSON that cameras and sets need. The rest is passed over, and costs no memory.

use std::collections::HashSet;

use gltf::json::{self, Root, animation::Sampler};
use serde::{Deserialize, de::IgnoredAny};

use super::invalid;
use crate::{exchange::interchange::InterchangeError, set::GLASS_TRANSMISSION};

/// The most JSON objects. A parsed one takes a few hundred bytes, however short it is written.
const MAX_OBJECTS: usize = 2_000_000;
/// So, beyond a few, objects must be this long on average, which any that say something are.
const BYTES_PER_OBJECT: usize = 12;
const FEW_OBJECTS: usize = 100_000;

pub(super) struct Document {
    pub root: Root,
    pub animations: Vec<Animation>,
    /// The materials that can be seen through.
    pub glass: HashSet<usize>,
    pub packed_views: Vec<usize>,
}

pub(super) struct Animation {
    pub name: Option<String>,
    pub samplers: Vec<Sampler>,
    /// Each with its sampler.
    pub channels: Vec<(Target, usize)>,
}

/// What a channel changes, whether it says so plainly or by `KHR_animation_pointer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// A node, and 0, 1 or 2 for its translation, rotation or scale.
    Node(usize, usize),
    Weights(usize),
    /// The field of view, or the orthographic height, of a camera.
    Zoom(usize),
}

impl Target {
    pub fn node(self) -> Option<usize> {
        match self {
            Self::Node(node, _) | Self::Weights(node) => Some(node),
            Self::Zoom(_) => None,
        }
    }

    fn of_node(node: usize, property: &str) -> Option<Self> {
        let part = ["translation", "rotation", "scale"].iter().position(|it| *it == property);
        part.map(|part| Self::Node(node, part))
            .or((property == "weights").then_some(Self::Weights(node)))
    }

    fn of_pointer(pointer: &str) -> Option<Self> {
        match pointer.split('/').collect::<Vec<_>>()[..] {
            ["", "nodes", node, property] => Self::of_node(node.parse().ok()?, property),
            ["", "cameras", lens, "perspective", "yfov"]
            | ["", "cameras", lens, "orthographic", "ymag"] => lens.parse().ok().map(Self::Zoom),
            _ => None,
        }
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Written {
    asset: Option<IgnoredAny>,
    accessors: Vec<json::Accessor>,
    animations: Vec<WrittenAnimation>,
    buffers: Vec<json::Buffer>,
    buffer_views: Vec<json::buffer::View>,
    cameras: Vec<json::Camera>,
    extensions_required: Vec<String>,
    materials: Vec<WrittenMaterial>,
    meshes: Vec<json::Mesh>,
    nodes: Vec<json::Node>,
    scene: Option<json::Index<json::Scene>>,
    scenes: Vec<json::Scene>,
    skins: Vec<json::Skin>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct WrittenMaterial {
    name: Option<String>,
    alpha_mode: String,
    extensions: Extensions,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Transmission {
    transmission_factor: f32,
}

#[derive(Deserialize)]
struct WrittenAnimation {
    name: Option<String>,
    samplers: Vec<Sampler>,
    channels: Vec<WrittenChannel>,
}

#[derive(Deserialize)]
struct WrittenChannel {
    sampler: usize,
    target: WrittenTarget,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct WrittenTarget {
    node: Option<usize>,
    path: String,
    extensions: Extensions,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Extensions {
    #[serde(rename = "KHR_animation_pointer")]
    pointer: Option<Pointer>,
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    meshopt: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_transmission")]
    transmission: Transmission,
}

#[derive(Deserialize)]
struct Pointer {
    pointer: String,
}

/// The buffer views once more, since the `gltf` crate drops their extensions.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct WrittenViews {
    buffer_views: Vec<WrittenTarget>,
}

impl Document {
    pub fn parse(text: &[u8]) -> Result<Self, InterchangeError> {
        let most = (text.len() / BYTES_PER_OBJECT).clamp(FEW_OBJECTS, MAX_OBJECTS);
        if text.iter().filter(|byte| **byte == b'{').count() > most {
            return Err(InterchangeError::TooLarge(format!(
                "{most} nodes, accessors and other objects for a file of its size"
            )));
        }
        let not_gltf = |error| invalid(format!("it is not glTF 2: {error}"));
        let all: Written = json::deserialize::from_slice(text).map_err(not_gltf)?;
        all.asset.ok_or_else(|| invalid("it is not glTF 2: it has no `asset`"))?;
        let mut packed_views = Vec::new();
        // A file that only uses it has the plain numbers too.
        if all.extensions_required.iter().any(|name| name.contains("meshopt")) {
            let views =
                json::deserialize::from_slice::<WrittenViews>(text).map_err(not_gltf)?.buffer_views;
            packed_views
                .extend((0..views.len()).filter(|&view| views[view].extensions.meshopt.is_some()));
        }
        let channel = |WrittenChannel { sampler, target }| {
            let pointed = target.extensions.pointer.and_then(|it| Target::of_pointer(&it.pointer));
            Some((pointed.or_else(|| Target::of_node(target.node?, &target.path))?, sampler))
        };
        let animation = |WrittenAnimation { name, samplers, channels }| Animation {
            name,
            samplers,
            channels: channels.into_iter().filter_map(channel).collect(),
        };
        let is_glass = |it: &WrittenMaterial| {
            it.alpha_mode == "BLEND"
                || it.extensions.transmission.transmission_factor > GLASS_TRANSMISSION
        };
        let glass =
            (0..all.materials.len()).filter(|&index| is_glass(&all.materials[index])).collect();
        let named = |it: WrittenMaterial| json::Material { name: it.name, ..Default::default() };
        let root = Root {
            accessors: all.accessors,
            buffers: all.buffers,
            buffer_views: all.buffer_views,
            cameras: all.cameras,
            extensions_required: all.extensions_required,
            materials: all.materials.into_iter().map(named).collect(),
            meshes: all.meshes,
            nodes: all.nodes,
            scene: all.scene,
            scenes: all.scenes,
            skins: all.skins,
            ..Root::default()
        };
        let animations = all.animations.into_iter().map(animation).collect();
        Ok(Self { root, animations, glass, packed_views })
    }
}
