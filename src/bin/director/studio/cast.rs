//! Who plays whom, and where each starts.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_director::{
    SequenceAsset,
    actors::Library,
    dialogue::Line,
    interchange::{InterchangeError, load_gltf_character, load_gltf_library, vet_gltf},
    set::Set,
    tracks::{
        Expression, Gaze, NestedSequence, Reach, Sit, Stand, StandIn, TrackKind, TrackKinds, Walk,
    },
};

use super::{Company, stage::Stage};
use crate::{Failure, WRONG_USE, complain, level::Role};

/// The kinds whose target must be somebody.
const ACTING: [&str; 7] =
    [Line::NAME, Walk::NAME, Sit::NAME, Stand::NAME, Gaze::NAME, Reach::NAME, Expression::NAME];

pub struct Cast {
    /// The level, with everybody so far.
    set: Set<'static>,
    library: Library,
    /// Those that the scene does not have already.
    new: Vec<(String, StandIn)>,
}

impl Cast {
    /// The stand-ins of `scenes`, and over those the company's own. `asset_of` gives the asset path of a model's file.
    pub fn gather(
        company: &Company,
        stage: &Stage,
        scenes: &[SequenceAsset],
        assets: &Path,
        mut asset_of: impl FnMut(&Path) -> Result<String, Failure>,
    ) -> Result<Self, Failure> {
        let load = |file: &PathBuf| {
            vet_gltf(file)
                .and_then(|_| load_gltf_library(file))
                .map_err(|error| Failure::of_import(file, error))
        };
        let library = company.library.iter().map(load).collect::<Result<_, _>>()?;
        let mut cast = Self { set: stage.set.clone(), library, new: Vec::new() };
        let is_given = |name: &str| company.cast.iter().filter(|it| it.name == name).count();
        if let Some(Role { name, .. }) =
            company.cast.iter().find(|it| is_given(&it.name) > 1 || it.name.contains('/'))
        {
            return Err(Failure(
                WRONG_USE,
                format!("error: {name:?} is cast twice, or has a / in it"),
            ));
        }
        let old: Vec<_> = scenes.iter().flat_map(StandIn::all_in).collect();
        for (name, stand_in) in old.iter().filter(|(name, _)| is_given(name) == 0) {
            // One whose model cannot be read is somebody all the same, and is reported as it is loaded.
            let character =
                stand_in.character(assets).or_else(|_| StandIn::default().character(assets));
            let character = character.map_err(|error| Failure::of_import(assets, error))?;
            cast.set = cast.set.with_stand_in(name, stand_in, character, true);
        }
        let earlier =
            |role: &Role| old.iter().find(|(name, _)| *name == role.name).map(|(_, it)| it);
        // Those who have a place come first, so that the others are put near them.
        let mut roles: Vec<_> = company.cast.iter().collect();
        roles.sort_by_key(|it| {
            it.place.is_none() && earlier(it).is_none() && !stage.set.has(&it.name)
        });
        for role in roles {
            let failure = |error| Failure::of_import(&role.model, error);
            let character = vet_gltf(&role.model)
                .and_then(|_| load_gltf_character(&role.model))
                .map_err(failure)?;
            let (model, earlier) = (asset_of(&role.model)?, earlier(role));
            let stand_in = earlier
                .filter(|it| it.model == model)
                .cloned()
                .unwrap_or_else(|| StandIn::suited_to(model, &character));
            let place = role.place.or(earlier.map(StandIn::place)).map(|it| it.to_isometry());
            cast.add(&role.name, stand_in, place, &role.model).map_err(failure)?;
        }
        Ok(cast)
    }

    /// `file` is where its model lies, and is empty for the mannequin. With no `place`, it gets one.
    fn add(
        &mut self,
        name: &str,
        stand_in: StandIn,
        place: Option<Isometry3d>,
        file: &Path,
    ) -> Result<(), InterchangeError> {
        let is_moved = |it: &Isometry3d| *it != stand_in.place().to_isometry();
        let stand_in = place.filter(is_moved).into_iter().fold(stand_in.clone(), StandIn::posed);
        let mut beside = stand_in.clone();
        beside.model = file.file_name().unwrap_or_default().to_string_lossy().into();
        let character = beside.character(file.parent().unwrap_or(file))?;
        self.set = self.set.clone().with_stand_in(name, &stand_in, character, place.is_some());
        let found = self.set.pose_of(name).filter(|_| place.is_none());
        self.new.push((name.into(), found.into_iter().fold(stand_in, StandIn::posed)));
        Ok(())
    }

    pub fn add_mannequins(&mut self, names: Vec<String>) -> Result<(), Failure> {
        names.into_iter().try_for_each(|name| {
            complain(format_args!(
                "{name} is played by a mannequin; --cast {:?} gives a model",
                format!("{name}=FILE")
            ));
            self.add(&name, default(), None, Path::new(""))
                .map_err(|error| Failure::of_import(name.as_ref(), error))
        })
    }

    /// Those who act in `scenes`, and whom nobody plays. What a nested scene calls somebody may be only a role of its own.
    pub fn missing_from(&self, scenes: &[SequenceAsset]) -> Vec<String> {
        let kinds = TrackKinds::built_in();
        let mut taken: Vec<_> = scenes.iter().flat_map(|it| kinds.spawned_names(it)).collect();
        let clips = scenes
            .iter()
            .flat_map(|it| &it.tracks)
            .filter(|it| it.kind == NestedSequence::NAME)
            .flat_map(|it| &it.clips);
        let (mut names, nested) = (Vec::new(), clips.filter_map(|it| it.data::<NestedSequence>()));
        let recast: Vec<_> = nested.flat_map(|it| it.cast).collect();
        for scene in scenes {
            let tracks =
                scene.tracks.iter().filter(|it| !it.mute && ACTING.contains(&it.kind.as_str()));
            let cued = scene.actors.iter().filter_map(|it| it.target.entity_name());
            for name in tracks.filter_map(|it| it.entity_name()).chain(cued) {
                let name = recast.iter().find(|it| it.role == name).map_or(name, |it| &it.entity);
                if !(name.contains('/') || self.set.has(name) || taken.iter().any(|it| it == name))
                {
                    taken.push(name.into());
                    names.push(name.into());
                }
            }
        }
        names
    }

    pub fn set(&self) -> &Set<'static> {
        &self.set
    }

    /// With the clips that the studio lends to all.
    pub fn set_with_clips(&self) -> Set<'static> {
        self.set.clone().with_library_and_mannequin(self.library.clone())
    }

    pub fn write_into(&self, scene: &mut SequenceAsset) {
        self.new.iter().for_each(|(name, stand_in)| stand_in.cast_in(scene, name));
    }
}
