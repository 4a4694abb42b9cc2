//! Loading what clips need before their take starts.

use std::any::Any;

use bevy::{asset::RecursiveDependencyLoadState, prelude::*};

use crate::{base::loading::load_once, sequence::asset_path};

/// What must stay loaded for as long as a sequence plays.
pub(crate) type Preloaded = Vec<Box<dyn Any + Send + Sync>>;

/// What a timeline's clips keep loaded.
#[derive(Default)]
pub(crate) struct Preloads {
    /// The language for which all has come.
    pub ready_for: Option<String>,
    pub _kept: Preloaded,
}

/// What [`TrackKind::preload_clip`](super::TrackKind::preload_clip) loads with.
///
/// A take waits until everything has come or failed. The editor's preview does not wait.
pub struct Preload<'a> {
    world: &'a mut World,
    pub(crate) kept: Preloaded,
    pub(crate) is_ready: bool,
}

impl<'a> Preload<'a> {
    pub(crate) fn new(world: &'a mut World) -> Self {
        Self { world, kept: Vec::new(), is_ready: true }
    }

    /// Loads an asset with its dependencies, and keeps it loaded while the take plays.
    ///
    /// `None` if `path` is no path within the assets folder, or the app has no such type of asset.
    pub fn asset<A: Asset>(&mut self, path: &str) -> Option<Handle<A>> {
        let path = asset_path(path).ok().filter(|_| self.world.contains_resource::<Assets<A>>())?;
        let server = self.world.resource::<AssetServer>();
        let handle = load_once(server, path);
        let state = server.recursive_dependency_load_state(&handle);
        self.is_ready &= !matches!(state, RecursiveDependencyLoadState::Loading);
        self.keep(handle.clone());
        Some(handle)
    }

    /// As [`Self::asset`] for a scene, with the animation clips that cues may want of it.
    #[cfg(feature = "animation")]
    pub(crate) fn scene(&mut self, path: &str) {
        self.asset::<WorldAsset>(path);
        if let Some(file) = path.split('#').next().filter(|file| crate::sequence::is_gltf(file)) {
            self.asset::<crate::character::scene_files::GltfClips>(file);
        }
    }

    /// Keeps the take from starting in this frame, for work of the kind's own such as decoding.
    pub fn wait(&mut self) {
        self.is_ready = false;
    }

    /// Keeps `value` alive until no take plays the sequence any more.
    pub fn keep(&mut self, value: impl Any + Send + Sync) {
        self.kept.push(Box::new(value));
    }

    /// The game's world.
    pub fn world(&mut self) -> &mut World {
        self.world
    }
}
