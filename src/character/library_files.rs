//! Loading the files whose clips are borrowed: the game's library, and those that cues name.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::{
    animation::AnimationTargetId,
    asset::{
        AssetLoader, LoadContext, LoadDirectError, LoadState, LoadedAsset, RenderAssetUsages,
        io::Reader,
    },
    gltf::{GltfMesh, GltfNode, GltfSkin},
    math::Affine3A,
    mesh::skinning::SkinnedMeshInverseBindposes,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    Character, Library,
    library::LibraryClip,
    model::{Model, Node, NodeId, Part},
    model_clips::clip_of,
    scene_files::read_again,
    world::{positions, skinned_part},
};
use crate::{
    base::warnings::Warnings,
    sequence::{asset_path, file_and_clip},
};

/// Offers the clips of glTF files to all humanoids, whatever their rigs. It needs the `PerformersPlugin`.
///
/// A cue can then name any of them. A character with no idle, walk or run of its own takes the library's.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// App::new().insert_resource(ClipLibrary::new(["animations/library.glb"]));
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct ClipLibrary {
    /// Asset paths. Of two clips with one name, that of the earlier file is played.
    pub files: Vec<String>,
}

impl ClipLibrary {
    /// The clips of the files at those asset paths.
    pub fn new(files: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect() }
    }
}

/// The clips of a glTF file, with the rig that they were made for.
#[derive(Asset, TypePath)]
pub(crate) struct LibraryFile(Library);

/// Each file that has been asked for. They stay loaded, so that what has been fitted stays of use.
#[derive(Resource, Default)]
pub(crate) struct LibraryFiles {
    /// Behind a lock, so that anything that can read the world can ask.
    handles: Mutex<HashMap<String, Handle<LibraryFile>>>,
    /// All of the [`ClipLibrary`] that has come.
    pub offered: Library,
    pub is_loading: bool,
}

/// The clips of the file at `path`, or why there are none. `None` while it is on its way.
fn file<'a>(world: &'a World, path: &str) -> Result<Option<&'a Library>, String> {
    let (files, assets) = (world.get_resource::<LibraryFiles>())
        .zip(world.get_resource::<Assets<LibraryFile>>())
        .ok_or("the app has no `GltfPlugin`")?;
    let (server, mut handles) = (
        world.resource::<AssetServer>(),
        files.handles.lock().unwrap_or_else(PoisonError::into_inner),
    );
    if !handles.contains_key(path) {
        handles.insert(path.into(), server.load(asset_path(path)?));
    }
    match (assets.get(&handles[path]), server.load_state(&handles[path])) {
        (None, LoadState::Failed(error)) => Err(error.to_string()),
        (file, _) => Ok(file.map(|file| &file.0)),
    }
}

/// The clip of another rig that `anim` names, or why there is none. `None` while it is on its way.
pub(crate) fn borrowed<'a>(
    world: &'a World,
    anim: &str,
) -> Result<Option<&'a Arc<LibraryClip>>, Option<String>> {
    let Some((path, name)) = file_and_clip(anim) else {
        let files = world.get_resource::<LibraryFiles>().ok_or(None)?;
        return files.offered.find(anim).map(Some).or(files.is_loading.then_some(None)).ok_or(None);
    };
    let Some(file) = file(world, path)? else { return Ok(None) };
    // Bevy's own label for a clip is its place in the file.
    let place =
        name.strip_prefix("Animation").map_or(name.is_empty().then_some(0), |it| it.parse().ok());
    let clip = file.find(name).or_else(|| file.clips().get(place?));
    clip.map(Some).ok_or_else(|| Some("that file has no clip of that name".into()))
}

pub(crate) fn has_news(
    library: Option<Res<ClipLibrary>>,
    files: Res<LibraryFiles>,
    mut events: MessageReader<AssetEvent<LibraryFile>>,
) -> bool {
    let is_changed = library.map_or(!files.offered.clips().is_empty(), |it| it.is_changed());
    events.read().count() > 0 || is_changed || files.is_loading
}

/// Brings what is offered up to the [`ClipLibrary`].
pub(crate) fn gather(world: &mut World) {
    let paths = world.get_resource::<ClipLibrary>().map(|it| it.files.clone()).unwrap_or_default();
    let found: Vec<_> = paths.iter().map(|path| file(world, path).map(|it| it.cloned())).collect();
    for (path, found) in paths.iter().zip(&found) {
        let cause = match found {
            Ok(Some(library)) if library.clips().is_empty() => "it has no clips",
            Ok(_) => continue,
            Err(cause) => cause,
        };
        let warning = format!("{path:?} is left out of the ClipLibrary: {cause}");
        world.get_resource_or_init::<Warnings>().say(warning);
    }
    let mut files = world.resource_mut::<LibraryFiles>();
    files.is_loading = found.iter().any(|it| matches!(it, Ok(None)));
    files.offered = found.into_iter().flatten().flatten().collect();
    super::actor::forget_all(world);
}

#[derive(Default, TypePath)]
pub(crate) struct LibraryFileLoader;

impl AssetLoader for LibraryFileLoader {
    type Asset = LibraryFile;
    type Settings = ();
    type Error = Box<LoadDirectError>;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LibraryFile, Self::Error> {
        let gltf = read_again(reader, context, RenderAssetUsages::MAIN_WORLD).await?;
        let (model, targets) = read_model(&gltf);
        let targets: Arc<[_]> = targets.into();
        let named = &gltf.get().named_animations;
        let clips = gltf.get().animations.iter().enumerate().filter_map(|(place, handle)| {
            let name = named.iter().find(|(_, it)| *it == handle).map(|(name, _)| name.to_string());
            let (clip, targets) = (Arc::new(part(&gltf, handle)?.clone()), targets.clone());
            let clip = clip_of(clip, move |node| targets[node]);
            Some((name.unwrap_or_else(|| format!("Animation{place}")), clip))
        });
        let stem = context.path().path().file_stem().unwrap_or_default().to_string_lossy();
        let rig = Arc::new(Character::describe(model, Vec::new(), |_| None));
        Ok(LibraryFile(Library::of_file(&stem, rig, clips.collect())))
    }
}

fn part<'a, A: Asset>(gltf: &'a LoadedAsset<Gltf>, handle: &Handle<A>) -> Option<&'a A> {
    gltf.get_labeled_by_id(handle)?.get()
}

/// All the nodes of a file, and what its clips call each.
fn read_model(gltf: &LoadedAsset<Gltf>) -> (Model, Vec<Option<AnimationTargetId>>) {
    let all: Vec<&GltfNode> = gltf.get().nodes.iter().filter_map(|it| part(gltf, it)).collect();
    let children = |node: &GltfNode| -> Vec<&GltfNode> {
        node.children.iter().rev().filter_map(|it| part(gltf, it)).collect()
    };
    let inner: HashSet<_> = all.iter().flat_map(|it| children(it)).map(|it| it.index).collect();
    let mut open: Vec<_> =
        all.iter().rev().filter(|it| !inner.contains(&it.index)).map(|&it| (it, 0)).collect();

    let top = Node { name: String::new(), parent: None, rest: default(), is_joint: false };
    let mut model = Model { nodes: vec![top], gltf_space: Some(0), ..default() };
    let (mut targets, mut ids) = (vec![None], HashMap::<usize, NodeId>::new());
    while let Some((node, parent)) = open.pop() {
        let id = model.nodes.len();
        if ids.try_insert(node.index, id).is_err() {
            continue;
        }
        let (name, rest) = (node.name.clone(), node.transform);
        model.nodes.push(Node { name, parent: Some(parent), rest, is_joint: false });
        let path: Vec<_> = model.lineage(id).map(|it| &model.nodes[it].name).collect();
        targets.push(Some(AnimationTargetId::from_iter(path.into_iter().rev().skip(1))));
        open.extend(children(node).into_iter().map(|child| (child, id)));
    }

    let joints = |skin: &GltfSkin| -> Vec<_> {
        let poses: Option<&SkinnedMeshInverseBindposes> = part(gltf, &skin.inverse_bind_matrices);
        let joint = |(handle, pose): (&Handle<GltfNode>, &Mat4)| {
            Some((*ids.get(&part(gltf, handle)?.index)?, Affine3A::from_mat4(*pose)))
        };
        skin.joints.iter().zip(poses.into_iter().flat_map(|it| it.iter())).map(joint).collect()
    };
    for (node, &id) in all.iter().filter_map(|it| Some((it, ids.get(&it.index)?))) {
        let drawn: Option<&GltfMesh> = node.mesh.as_ref().and_then(|it| part(gltf, it));
        let skin = node.skin.as_ref().and_then(|it| part(gltf, it)).map(joints);
        skin.iter().flatten().flatten().for_each(|it| model.nodes[it.0].is_joint = true);
        for mesh in drawn.iter().flat_map(|it| &it.primitives).filter_map(|it| part(gltf, &it.mesh))
        {
            let points = positions(mesh).unwrap_or_default();
            let stride = Part::stride(points.len(), 4 * points.len());
            model.parts.extend(match &skin {
                Some(joints) => skinned_part(id, mesh, joints, stride),
                None => {
                    Some(Part::rigid(id, points.iter().step_by(stride).copied().map(Vec3::from)))
                }
            });
        }
    }
    (model, targets)
}
