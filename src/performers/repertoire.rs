//! Finding an animation clip by the name that a cue gives it.

use bevy::{
    asset::AssetPath,
    gltf::Gltf,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    hierarchy::lineage,
    kind::Preload,
    scene_files::{GltfClips, file_of, is_awaited, is_gltf},
    timeline::Roles,
};

/// The animation clips that an actor can be cued to play, by name.
///
/// It goes on the entity that the cues name. An entity spawned from a glTF scene needs none, and
/// neither does a node of such a scene, or an entity that has one under it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
///     let animations = Repertoire::from_gltf(assets.load("models/hero.glb"))
///         .with("bow", assets.load("models/gestures.glb#Animation0"));
///     commands.spawn((Name::new("hero"), animations));
/// }
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Repertoire {
    clips: HashMap<String, Handle<AnimationClip>>,
    gltf: Option<Handle<Gltf>>,
    /// Those of a file whose `Gltf` the game does not hold.
    of_file: Option<Handle<GltfClips>>,
}

impl Repertoire {
    /// The named animations of a glTF file.
    pub fn from_gltf(gltf: Handle<Gltf>) -> Self {
        Self { gltf: Some(gltf), ..default() }
    }

    /// Adds a clip, which wins over one of the same name in the glTF.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, clip: Handle<AnimationClip>) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// The clips of the glTF file that a scene comes from.
    pub(super) fn of_file(world: &World, file: AssetPath<'static>) -> Option<Self> {
        let server = world.resource::<AssetServer>();
        if let Some(gltf) = server.get_handle(&file) {
            return Some(Self::from_gltf(gltf));
        }
        world.get_resource::<Assets<GltfClips>>()?;
        // Loading a file that has failed would try it again.
        Some(Self {
            of_file: Some(server.get_handle(&file).unwrap_or_else(|| server.load(file))),
            ..default()
        })
    }

    fn loaded_gltf<'a>(&self, world: &'a World) -> Option<&'a Gltf> {
        world.get_resource::<Assets<Gltf>>()?.get(self.gltf.as_ref()?)
    }

    fn loaded_file<'a>(&self, world: &'a World) -> Option<&'a GltfClips> {
        world.get_resource::<Assets<GltfClips>>()?.get(self.of_file.as_ref()?)
    }

    /// Each clip that has come, with its name. Of two with one name, the first wins.
    pub(super) fn clips<'a>(
        &'a self,
        world: &'a World,
    ) -> impl Iterator<Item = (&'a str, &'a Handle<AnimationClip>)> {
        let in_gltf = self.loaded_gltf(world).into_iter().flat_map(|gltf| &gltf.named_animations);
        let read = self.loaded_file(world).into_iter().flat_map(|file| &file.0);
        let named = self.clips.iter().chain(read).map(|(name, clip)| (name.as_str(), clip));
        named.chain(in_gltf.map(|(name, clip)| (&**name, clip)))
    }

    pub(super) fn is_loading(&self, world: &World) -> bool {
        let files = [
            self.gltf.as_ref().map(|it| it.id().untyped()),
            self.of_file.as_ref().map(|it| it.id().untyped()),
        ];
        files
            .into_iter()
            .flatten()
            .any(|file| world.resource::<AssetServer>().load_state(file).is_loading())
    }

    pub(super) fn find<'a>(
        &'a self,
        world: &'a World,
        name: &str,
    ) -> Option<&'a Handle<AnimationClip>> {
        let in_gltf = || self.loaded_gltf(world)?.named_animations.get(name);
        self.clips.get(name).or_else(in_gltf).or_else(|| self.loaded_file(world)?.0.get(name))
    }
}

/// The root of the glTF scene that `player` came with.
pub(super) fn scene_root_of(world: &World, player: Entity) -> Option<Entity> {
    let has_gltf = |it: &Entity| {
        file_of(world, *it).is_some_and(|file| is_gltf(&file.path().to_string_lossy()))
    };
    lineage(world, player).find(has_gltf)
}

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

/// Loads the clips of each animated glTF scene as it appears, so that they are known before any take or draft asks.
pub(super) fn keep_scene_clips(
    world: &mut World,
    players: &mut QueryState<Entity, Added<AnimationPlayer>>,
) {
    let lacking: Vec<_> = players.iter(world).filter_map(|it| lacking_clips(world, it)).collect();
    for (root, file) in lacking {
        let server = world.resource::<AssetServer>();
        let clips = server.get_handle(&file).unwrap_or_else(|| server.load(file));
        world.entity_mut(root).insert(SceneClips(clips));
    }
}

/// Waits for the models of those whom `roles` name, and for the clips of all animated glTF scenes, since any may be cast.
pub(super) fn preload_scene_clips(preload: &mut Preload, roles: &Roles) {
    let world = preload.world();
    let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
    let mut scenes = world.query_filtered::<Entity, With<WorldAssetRoot>>();
    let world = &*world;
    let named: HashSet<_> =
        roles.all.iter().filter_map(|role| role.name.split('/').next()).collect();
    let is_named =
        |it: Entity| world.get::<Name>(it).is_some_and(|name| named.contains(name.as_str()));
    let is_due = |root: Entity| is_awaited(world, root) && lineage(world, root).any(is_named);
    let files: HashSet<_> =
        players.iter(world).filter_map(|it| Some(lacking_clips(world, it)?.1)).collect();
    if scenes.iter(world).any(is_due) {
        preload.wait();
    }
    files.into_iter().for_each(|file| _ = preload.asset::<GltfClips>(&file.to_string()));
}

impl<N: Into<String>> FromIterator<(N, Handle<AnimationClip>)> for Repertoire {
    fn from_iter<I: IntoIterator<Item = (N, Handle<AnimationClip>)>>(clips: I) -> Self {
        clips
            .into_iter()
            .fold(Self::default(), |repertoire, (name, clip)| repertoire.with(name, clip))
    }
}
