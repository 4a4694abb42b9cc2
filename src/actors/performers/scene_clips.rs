//! Loading the clips of glTF scenes before a cue asks for them.

use bevy::{
    asset::AssetPath, ecs::query::QueryFilter, gltf::Gltf, platform::collections::HashSet,
    prelude::*,
};

use crate::{
    base::loading::load_once,
    base::{hierarchy::lineage, names::names_of},
    character::{
        Repertoire,
        repertoire::scene_root_of,
        scene_files::{GltfClips, file_of, is_awaited},
    },
    timeline::{Roles, kind::Preload},
};

/// The root and the file of the scene of `player`, if the game has not kept that file's clips.
fn lacking_clips(world: &World, player: Entity) -> Option<(Entity, AssetPath<'static>)> {
    let root = scene_root_of(world, player)?;
    let is_kept =
        |file: &AssetPath| world.resource::<AssetServer>().get_handle::<Gltf>(file).is_some();
    let is_given = lineage(world, player).any(|it| world.get::<Repertoire>(it).is_some());
    Some((root, file_of(world, root).filter(|file| !is_given && !is_kept(file))?))
}

/// Keeps the clips of a scene loaded for as long as its root lives.
#[derive(Component)]
struct SceneClips(#[expect(dead_code, reason = "it is only held")] Handle<GltfClips>);

/// Whether the game has let go of clips. Bevy itself holds a `Gltf` for a moment, to load any part of it.
pub(super) fn are_clips_dropped(
    mut files: MessageReader<AssetEvent<Gltf>>,
    mut repertoires: RemovedComponents<Repertoire>,
) -> bool {
    let unused = files.read().filter(|it| matches!(it, AssetEvent::Unused { .. }));
    unused.count() + repertoires.read().count() > 0
}

/// Loads the clips that the scenes of `players` lack, so that they are known before any take or draft asks.
pub(super) fn keep_scene_clips<F: QueryFilter>(
    world: &mut World,
    players: &mut QueryState<Entity, F>,
) {
    let lacking: Vec<_> = players.iter(world).filter_map(|it| lacking_clips(world, it)).collect();
    for (root, file) in lacking {
        let server = world.resource::<AssetServer>();
        let clips = load_once(server, file);
        world.entity_mut(root).insert(SceneClips(clips));
    }
}

/// Waits for the models of those whom `roles` name, and for the clips of all animated glTF scenes, since any may be cast.
pub(super) fn preload_scene_clips(preload: &mut Preload, roles: &Roles) {
    let world = preload.world();
    if !world.contains_resource::<Assets<GltfClips>>() {
        return;
    }
    let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
    let mut scenes = world.query_filtered::<Entity, With<WorldAssetRoot>>();
    let world = &*world;
    let named: HashSet<_> =
        roles.all.iter().filter_map(|role| role.name.split('/').next()).collect();
    let is_named = |it: Entity| names_of(world, it).any(|name| named.contains(name));
    let is_due = |root: Entity| is_awaited(world, root) && lineage(world, root).any(is_named);
    let files: HashSet<_> =
        players.iter(world).filter_map(|it| Some(lacking_clips(world, it)?.1)).collect();
    if scenes.iter(world).any(is_due) {
        preload.wait();
    }
    files.into_iter().for_each(|file| _ = preload.asset::<GltfClips>(&file.to_string()));
}
