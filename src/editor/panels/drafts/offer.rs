//! A draft that is on offer: making it, and taking it into the sequence.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use crate::{
    editor::{
        authoring::{Edit, Offered, folder},
        viewfinder::{AssetRoots, ViewfinderSession},
    },
    sequence::{SequenceAsset, Shot},
    set::Set,
    staging::{
        cinematography::ScreenAspects,
        draft::{
            Draft, DraftOptions, Notice, Sounds, Style, draft_prompt, draft_screenplay,
            read_screenplay,
        },
    },
    timeline::kind::TrackKinds,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    Screenplay(PathBuf),
    Prompt(String),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Screenplay(path) => folder::file_name(path),
            Self::Prompt(_) => "the prompt".into(),
        }
    }
}

/// All that a draft is made from, besides the set.
pub(super) struct Order {
    source: Source,
    options: DraftOptions,
    assets: PathBuf,
    /// The document, and its revision.
    base: (SequenceAsset, u64),
}

impl Order {
    pub fn new(
        world: &World,
        source: Source,
        style: Style,
        seed: u64,
        liked_shots: Vec<Shot>,
    ) -> Self {
        let session = world.resource::<ViewfinderSession>();
        let mut options =
            DraftOptions::default().style(style).seed(seed).aspect(ScreenAspects::narrowest(world));
        options.liked_shots = liked_shots;
        #[cfg(feature = "llm")]
        {
            use crate::staging::draft::LanguageModel;
            options.model =
                world.get_resource::<LanguageModel>().cloned().or_else(LanguageModel::from_env);
        }
        let assets = world.resource::<AssetRoots>().assets.clone();
        Self { source, options, assets, base: (session.sequence.clone(), session.current.revision) }
    }

    /// It reads files, and may wait for a language model.
    pub fn fulfil(self, set: &Set) -> Result<Offer, String> {
        let Self { source, options, assets, base: (base, revision) } = self;
        let options = options.sounds(Sounds::in_folder(assets)).over(base.clone());
        let (drafted, mut notices) = match &source {
            Source::Prompt(prompt) => (draft_prompt(prompt, set, &options), Vec::new()),
            Source::Screenplay(path) => {
                let (text, guesses) = read_screenplay(path).map_err(|error| error.to_string())?;
                (draft_screenplay(&text, set, &options), guesses)
            }
        };
        let Draft { sequence, notices: listed, .. } = drafted.map_err(|error| error.to_string())?;
        notices.extend(listed);
        let is_new = |shot: &Shot| {
            let first = base.shots.partition_point(|old| old.start < shot.start);
            matches!(source, Source::Screenplay(_)) || base.shots.get(first) != Some(shot)
        };
        let shots = sequence.shots.iter().enumerate().filter(|(_, shot)| is_new(shot));
        let shots = shots.map(|(index, _)| OfferedShot { index, is_ticked: true }).collect();
        let is_only_shots = sequence.tracks == base.tracks;
        Ok(Offer { offered: Offered::new(sequence), shots, notices, revision, is_only_shots })
    }
}

pub(super) struct OfferedShot {
    /// Its place among the draft's shots.
    pub index: usize,
    pub is_ticked: bool,
}

pub(super) struct Offer {
    /// The whole document as it would be.
    pub offered: Arc<Offered>,
    pub shots: Vec<OfferedShot>,
    pub notices: Vec<Notice>,
    /// That of the document which it was drafted over.
    revision: u64,
    is_only_shots: bool,
}

impl Offer {
    pub fn shot(&self, offered: &OfferedShot) -> &Shot {
        &self.offered.sequence.shots[offered.index]
    }

    pub fn is_current(&self, session: &ViewfinderSession) -> bool {
        self.revision == session.current.revision
    }

    pub fn ticked(&self) -> usize {
        self.shots.iter().filter(|shot| shot.is_ticked).count()
    }

    /// The shots that rolling again should keep: the ticked ones, unless that is all of them.
    pub fn liked_shots(&self) -> Vec<Shot> {
        let ticked =
            self.shots.iter().filter(|it| it.is_ticked && self.ticked() < self.shots.len());
        ticked.map(|it| self.shot(it).clone()).collect()
    }

    /// The document with the ticked shots. The time of another is taken out, or where something happens in it, given to its neighbour.
    pub fn accepted(&self, kinds: &TrackKinds) -> Result<SequenceAsset, String> {
        if self.ticked() == 0 {
            return Err("Tick at least one shot, or reject the draft.".into());
        }
        let mut sequence = self.offered.sequence.clone();
        for index in self.shots.iter().rev().filter(|it| !it.is_ticked).map(|it| it.index) {
            let (from, to) = (sequence.shots[index].start, sequence.shots[index].end());
            if self.is_only_shots {
                Edit::RemoveTime { from, to }
                    .apply(&mut sequence, kinds)
                    .map_err(|error| error.to_string())?;
                continue;
            }
            sequence.shots.remove(index);
            let neighbour = &mut sequence.shots[index.saturating_sub(1)];
            let (start, end) = (neighbour.start.min(from), neighbour.end().max(to));
            (neighbour.start, neighbour.duration) = (start, end - start);
        }
        Ok(sequence)
    }
}
