//! The models that a sequence spawns, as members of a set.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use crate::{
    exchange::interchange::load_gltf_character,
    sequence::{SequenceAsset, asset_path},
    set::{Set, SetEntity},
    timeline::kind::TrackKinds,
    tracks::SpawnEntity,
};

impl Set<'_> {
    /// Adds the glTF models that `sequence` spawns, from the `assets` folder. One that cannot be read is left out.
    #[must_use]
    pub fn with_extras(mut self, sequence: &SequenceAsset, assets: &Path) -> Self {
        let mut models = HashMap::new();
        TrackKinds::built_in().read_clips(&sequence.tracks, |track, _, data| {
            let Some(spawn) = data.value.downcast_ref::<SpawnEntity>() else {
                return;
            };
            let name = sequence.tracks[track].entity_name().filter(|name| !self.has(name));
            let Some((name, file)) = name.zip(asset_path(&spawn.scene).ok()) else {
                return;
            };
            let load = |file: &PathBuf| load_gltf_character(file).ok();
            if let Some(character) = models.entry(assets.join(file.path())).or_insert_with_key(load)
            {
                let mut extra = SetEntity::new(name, None, default(), spawn.place());
                extra.describe(character.clone());
                self.add_spawned(extra);
            }
        });
        self
    }
}
