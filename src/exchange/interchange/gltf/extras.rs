//! The models that a sequence spawns or has as stand-ins, as members of a set.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use super::{MAX_GLTF_BYTES, character::read_as};
use crate::{
    character::{Character, Library},
    exchange::interchange::{InterchangeError, load_gltf_character, read_beside, read_up_to},
    sequence::{SequenceAsset, asset_path},
    set::{Set, SetEntity},
    timeline::kind::TrackKinds,
    tracks::{MANNEQUIN_FILE, SpawnEntity, StandIn},
};

impl StandIn {
    /// What is read from its model, without the parts that it hides. `assets` is the folder that its path starts from.
    ///
    /// # Errors
    ///
    /// As [`load_gltf_character`], and if its path leads out of that folder.
    pub fn character(&self, assets: &Path) -> Result<Arc<Character>, InterchangeError> {
        if self.model.is_empty() {
            return read_as(MANNEQUIN_FILE, &|_| Err(String::new()), self);
        }
        let file = assets.join(asset_path(&self.model).map_err(InterchangeError::Invalid)?.path());
        read_as(&read_up_to(&file, MAX_GLTF_BYTES)?, &|uri| read_beside(&file, uri), self)
    }
}

impl Set<'_> {
    /// Adds `stand_in` as `name`, where `character` is its model. Unless it `has_place`, it is put as by [`Self::with_actor`].
    #[must_use]
    pub fn with_stand_in(
        self,
        name: &str,
        stand_in: &StandIn,
        character: Arc<Character>,
        has_place: bool,
    ) -> Self {
        let place = Some(stand_in.place()).filter(|_| has_place);
        self.with_scaled_actor(name, character, place, stand_in.scale, stand_in.figure())
    }

    /// Lets all its humanoids borrow the clips of `library`, and after those the mannequin's.
    #[must_use]
    pub fn with_library_and_mannequin(self, library: Library) -> Self {
        let own = super::read_gltf_library("", MANNEQUIN_FILE, |_| Err(String::new()));
        self.with_library(&[library].into_iter().chain(own).collect())
    }

    /// Adds the glTF models that `sequence` spawns, and its stand-ins for names that the set lacks, from the `assets` folder.
    /// One that cannot be read is left out.
    #[must_use]
    pub fn with_extras(mut self, sequence: &SequenceAsset, assets: &Path) -> Self {
        for (name, stand_in) in StandIn::all_in(sequence) {
            if !self.has(name)
                && let Ok(character) = stand_in.character(assets)
            {
                self = self.with_stand_in(name, &stand_in, character, true);
            }
        }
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
