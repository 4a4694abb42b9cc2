//! A node of a glTF file, with all under it, as a character.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bevy::{math::Affine3A, prelude::*};
use gltf::json::{
    Index,
    mesh::{Primitive, Semantic},
    validation::Checked,
};

use super::{
    channel::Channel,
    document::Target,
    file::File,
    scene::{Scene, positions},
};
use crate::{
    base::curve::unit_rotation,
    character::{
        Character, Library,
        model::{Clip, Model, Node, NodeId, Part, TargetList},
    },
    exchange::interchange::InterchangeError,
    tracks::StandIn,
};

/// The character that the scene of a `.gltf` or `.glb` file is, as a game that spawns it would find it.
///
/// `load` gives the bytes of a file beside this one.
///
/// # Errors
///
/// If the file is damaged or compressed, or passes [`MAX_GLTF_BYTES`](super::MAX_GLTF_BYTES).
pub fn read_gltf_character(
    bytes: &[u8],
    load: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Arc<Character>, InterchangeError> {
    read_as(bytes, &load, &default())
}

/// As [`read_gltf_character`], less what `stand_in` hides, and facing as that says.
pub(super) fn read_as(
    bytes: &[u8],
    load: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    stand_in: &StandIn,
) -> Result<Arc<Character>, InterchangeError> {
    let (mut file, scene) = Scene::read(bytes, load)?;
    describe(&mut file, &scene, None, stand_in)
}

/// The clips of a `.gltf` or `.glb` file, for other characters to borrow. `stem` is its name without the ending.
///
/// # Errors
///
/// As [`read_gltf_character`].
pub fn read_gltf_library(
    stem: &str,
    bytes: &[u8],
    load: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Library, InterchangeError> {
    let (mut file, scene) = Scene::read(bytes, &load)?;
    let (model, ids) = read_model(&mut file, &scene, None)?;
    let named = (0..file.animations.len()).map(|place| {
        let name = file.animations[place].name.clone();
        Ok((name.unwrap_or_else(|| format!("Animation{place}")), clip(&mut file, place, &ids)?))
    });
    let clips = named.collect::<Result<_, InterchangeError>>()?;
    Ok(Library::of_file(stem, Character::describe(model, Vec::new(), |_| None).into(), clips))
}

/// The model, and the node of it that each of the file's is.
fn read_model(
    file: &mut File,
    scene: &Scene,
    top: Option<usize>,
) -> Result<(Model, HashMap<usize, NodeId>), InterchangeError> {
    let placed = top.map_or(&scene.order[..], |top| &scene.order[top..scene.order[top].end]);
    let mut model = Model { gltf_space: Some(0), ..default() };
    let own = |name: String, parent, rest| Node { name, parent, rest, is_joint: false };
    model.nodes.extend(top.is_none().then(|| own(String::new(), None, default())));
    let mut ids = HashMap::new();
    for node in placed {
        let parent = node.parent.and_then(|above| ids.get(&scene.order[above].index).copied());
        ids.insert(node.index, model.nodes.len());
        model.nodes.push(match model.nodes.is_empty() {
            true => own(String::new(), None, default()),
            false => own(scene.name(node.index), parent.or(Some(0)), node.local),
        });
    }

    for node in placed {
        let names = scene.morph_names(node.index);
        model.targets.extend(names.map(|names| TargetList {
            node: ids[&node.index],
            is_sprite: false,
            names,
        }));
    }
    let drawn =
        || placed.iter().flat_map(|node| scene.primitives(node.index).map(move |it| (node, it)));
    let count = |file: &File, primitive: &Primitive| {
        positions(primitive).and_then(|it| file.root.get(it)).map_or(0, |it| it.count.0 as usize)
    };
    let all = drawn().map(|(_, primitive)| count(file, primitive)).fold(0, usize::saturating_add);
    for (node, primitive) in drawn() {
        let Some(points) = positions(primitive) else { continue };
        // Bevy puts each on a child of its node.
        let (id, stride) = (model.nodes.len(), Part::stride(count(file, primitive), all));
        let name = scene.primitive_name(file, node.index, primitive);
        model.nodes.push(own(name, Some(ids[&node.index]), default()));
        let points = file.points(points)?.into_iter().step_by(stride);
        let Some(skin) = scene.nodes[node.index].skin else {
            model.parts.push(Part::rigid(id, points));
            continue;
        };
        let joints = joints(file, skin, &ids);
        joints.iter().flatten().for_each(|(joint, _)| model.nodes[*joint].is_joint = true);
        let part = bindings(file, primitive).and_then(|bindings| {
            let vertices = points.zip(bindings.step_by(stride));
            let vertices = vertices.map(|(point, (places, weights))| (point, places, weights));
            Part::skinned(id, &joints, vertices)
        });
        match part {
            Some(part) => model.parts.push(part),
            None => model.note_broken_skin(id),
        }
    }
    Ok((model, ids))
}

/// `top` is a place in the scene's order, or `None` for the whole scene.
pub(super) fn describe(
    file: &mut File,
    scene: &Scene,
    top: Option<usize>,
    stand_in: &StandIn,
) -> Result<Arc<Character>, InterchangeError> {
    let (mut model, ids) = read_model(file, scene, top)?;
    let is_hidden = model
        .under((1..model.nodes.len()).filter(|&it| stand_in.hide.contains(&model.nodes[it].name)));
    model.parts.retain(|part| !is_hidden[part.node]);
    model.forward = stand_in.figure().forward.map(Vec3::from);
    let moves_it = |index: &usize| {
        let mut moved =
            file.animations[*index].channels.iter().filter_map(|(target, _)| target.node());
        moved.any(|node| ids.contains_key(&node))
    };
    let own = (0..file.animations.len()).filter(moves_it);
    let named: HashMap<_, _> =
        own.filter_map(|it| Some((file.animations[it].name.clone()?, it))).collect();
    let (names, mut damage) = (named.keys().cloned().collect(), Vec::new());
    let read = |name: &str| {
        let note = |error| {
            damage.push(format!("the clip {name:?} is damaged: {error}. Export the model again"))
        };
        clip(file, named[name], &ids).map_err(note).ok()
    };
    let mut character = Character::describe(model, names, read);
    character.model.damage.append(&mut damage);
    Ok(character.into())
}

fn joints(
    file: &mut File,
    skin: Index<gltf::json::Skin>,
    ids: &HashMap<usize, NodeId>,
) -> Vec<Option<(NodeId, Affine3A)>> {
    let Some(skin) = file.root.get(skin).cloned() else { return Vec::new() };
    let poses = skin.inverse_bind_matrices.map(|it| file.matrices(it).unwrap_or_default());
    let joint = |(place, joint): (usize, &Index<_>)| {
        let pose = poses.as_ref().map_or(Some(&Mat4::IDENTITY), |poses| poses.get(place))?;
        Some((*ids.get(&joint.value())?, Affine3A::from_mat4(*pose)))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// For each vertex, four places among its skin's joints, and their weights.
fn bindings(
    file: &mut File,
    primitive: &Primitive,
) -> Option<impl Iterator<Item = ([usize; 4], Vec4)> + use<>> {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let places = file.whole_numbers(attribute(Semantic::Joints(0))?).ok()?;
    let weights = file.numbers(attribute(Semantic::Weights(0))?, 4).ok()?;
    Some(places.into_iter().zip(weights.into_iter().map(Vec4::from)))
}

fn clip(
    file: &mut File,
    animation: usize,
    ids: &HashMap<usize, NodeId>,
) -> Result<Clip<'static>, InterchangeError> {
    let (mut channels, mut secs) = (HashMap::new(), 0.0_f32);
    for (target, sampler) in file.animations[animation].channels.clone() {
        let Target::Node(node, part) = target else { continue };
        let Some(&id) = ids.get(&node) else { continue };
        let channel = Channel::read(file, animation, sampler, if part == 1 { 4 } else { 3 })?;
        secs = secs.max(channel.times[channel.times.len() - 1]);
        channels.insert((id, part), channel);
    }
    let moved: HashSet<_> = channels.keys().map(|(node, _)| *node).collect();
    let pose = move |node: NodeId, t: f32, own: &mut Transform| {
        let at = |part: usize| channels.get(&(node, part)).map(|channel| channel.at(t, false));
        own.translation = at(0).map_or(own.translation, Vec4::truncate);
        own.rotation = at(1).map(Quat::from_vec4).and_then(unit_rotation).unwrap_or(own.rotation);
        own.scale = at(2).map_or(own.scale, Vec4::truncate);
    };
    Ok(Clip { secs, pose: Box::new(pose), moves: Box::new(move |node| moved.contains(&node)) })
}
