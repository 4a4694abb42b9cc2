//! Finding an animation clip by the name that a cue gives it.

use bevy::{gltf::Gltf, platform::collections::HashMap, prelude::*};

/// The animation clips that an actor can be cued to play, by name.
///
/// It goes on the entity that the cues name. An entity spawned from a glTF scene needs none, as
/// long as the game holds a `Handle<Gltf>` of that file.
#[derive(Component, Clone, Debug, Default)]
pub struct Repertoire {
    clips: HashMap<String, Handle<AnimationClip>>,
    gltf: Option<Handle<Gltf>>,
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

    /// The clips of the glTF file that `actor`'s scene comes from, if the game has that loaded.
    ///
    /// Loading it here would make Bevy respawn every instance of the scene.
    pub(super) fn of_scene(world: &World, actor: Entity) -> Option<Self> {
        let file = world.get::<WorldAssetRoot>(actor)?.0.path()?.without_label();
        world.resource::<AssetServer>().get_handle(file).map(Self::from_gltf)
    }

    fn loaded_gltf<'a>(&self, world: &'a World) -> Option<&'a Gltf> {
        world.get_resource::<Assets<Gltf>>()?.get(self.gltf.as_ref()?)
    }

    /// The names of the clips that `actor` can play.
    pub(crate) fn names_of(world: &World, actor: Entity) -> Vec<String> {
        let Some(own) = world.get::<Self>(actor).cloned().or_else(|| Self::of_scene(world, actor))
        else {
            return Vec::new();
        };
        let in_file =
            own.loaded_gltf(world).into_iter().flat_map(|gltf| gltf.named_animations.keys());
        in_file.map(ToString::to_string).chain(own.clips.keys().cloned()).collect()
    }

    pub(super) fn is_loading(&self, world: &World) -> bool {
        self.gltf
            .as_ref()
            .is_some_and(|gltf| world.resource::<AssetServer>().load_state(gltf).is_loading())
    }

    pub(super) fn find<'a>(
        &'a self,
        world: &'a World,
        name: &str,
    ) -> Option<&'a Handle<AnimationClip>> {
        self.clips.get(name).or_else(|| self.loaded_gltf(world)?.named_animations.get(name))
    }
}

impl<N: Into<String>> FromIterator<(N, Handle<AnimationClip>)> for Repertoire {
    fn from_iter<I: IntoIterator<Item = (N, Handle<AnimationClip>)>>(clips: I) -> Self {
        clips
            .into_iter()
            .fold(Self::default(), |repertoire, (name, clip)| repertoire.with(name, clip))
    }
}
