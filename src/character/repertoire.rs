//! Finding an animation clip by the name that a cue gives it.

use bevy::{asset::AssetPath, gltf::Gltf, platform::collections::HashMap, prelude::*};

use super::scene_files::{GltfClips, file_of};
use crate::{
    base::{hierarchy::lineage, loading::load_once},
    sequence::is_gltf,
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
    pub(crate) fn of_file(world: &World, file: AssetPath<'static>) -> Option<Self> {
        let server = world.resource::<AssetServer>();
        if let Some(gltf) = server.get_handle(&file) {
            return Some(Self::from_gltf(gltf));
        }
        world.get_resource::<Assets<GltfClips>>()?;
        Some(Self { of_file: Some(load_once(server, file)), ..default() })
    }

    fn loaded_gltf<'a>(&self, world: &'a World) -> Option<&'a Gltf> {
        world.get_resource::<Assets<Gltf>>()?.get(self.gltf.as_ref()?)
    }

    fn loaded_file<'a>(&self, world: &'a World) -> Option<&'a GltfClips> {
        world.get_resource::<Assets<GltfClips>>()?.get(self.of_file.as_ref()?)
    }

    /// Each clip that has come, with its name. Of two with one name, the first wins.
    pub(crate) fn clips<'a>(
        &'a self,
        world: &'a World,
    ) -> impl Iterator<Item = (&'a str, &'a Handle<AnimationClip>)> {
        let in_gltf = self.loaded_gltf(world).into_iter().flat_map(|gltf| &gltf.named_animations);
        let read = self.loaded_file(world).into_iter().flat_map(|file| &file.0);
        let named = self.clips.iter().chain(read).map(|(name, clip)| (name.as_str(), clip));
        named.chain(in_gltf.map(|(name, clip)| (&**name, clip)))
    }

    pub(crate) fn is_loading(&self, world: &World) -> bool {
        let gltf = self.gltf.iter().map(|it| it.id().untyped());
        let mut files = gltf.chain(self.of_file.iter().map(|it| it.id().untyped()));
        files.any(|file| world.resource::<AssetServer>().load_state(file).is_loading())
    }

    pub(crate) fn find<'a>(
        &'a self,
        world: &'a World,
        name: &str,
    ) -> Option<&'a Handle<AnimationClip>> {
        let in_gltf = || self.loaded_gltf(world)?.named_animations.get(name);
        self.clips.get(name).or_else(in_gltf).or_else(|| self.loaded_file(world)?.0.get(name))
    }
}

/// The root of the glTF scene that `player` came with.
pub(crate) fn scene_root_of(world: &World, player: Entity) -> Option<Entity> {
    let has_gltf = |it: &Entity| {
        file_of(world, *it).is_some_and(|file| is_gltf(&file.path().to_string_lossy()))
    };
    lineage(world, player).find(has_gltf)
}

impl<N: Into<String>> FromIterator<(N, Handle<AnimationClip>)> for Repertoire {
    fn from_iter<I: IntoIterator<Item = (N, Handle<AnimationClip>)>>(clips: I) -> Self {
        clips
            .into_iter()
            .fold(Self::default(), |repertoire, (name, clip)| repertoire.with(name, clip))
    }
}
