//! Whether the files and the fields that a sequence names are there.

use std::{collections::HashMap, sync::LazyLock};

use bevy::reflect::TypeRegistry;

use super::TrackKinds;
use crate::{
    base::driven::misspelling,
    sequence::{DocPath, Problem, SequenceAsset, asset_path},
};

static LINKED_TYPES: LazyLock<TypeRegistry> = LazyLock::new(|| {
    let mut types = TypeRegistry::new();
    types.register_derived_types();
    types
});

impl TrackKinds {
    /// A problem for each sound, voice, scene, nested file, branch and `next` whose asset path `exists` says no to.
    pub fn missing_files(
        &self,
        sequence: &SequenceAsset,
        exists: impl Fn(&str) -> bool,
    ) -> Vec<Problem> {
        let is_missing = |file: &str| {
            let path = asset_path(file).ok().filter(|path| path.source().as_str().is_none());
            path.is_some_and(|path| !exists(&path.path().to_string_lossy()))
        };
        let missing = self.files(sequence).into_iter().filter(|(_, file)| is_missing(file));
        missing
            .map(|(path, file)| {
                Problem::timed(sequence, path, format!("there is no file {file:?}"))
            })
            .collect()
    }

    /// A problem for each driven field that its type does not have, and for each type that is nearly a known one.
    ///
    /// It knows the reflected types that are linked into this program.
    pub fn misspelt_paths(&self, sequence: &SequenceAsset) -> Vec<Problem> {
        let (mut problems, mut faults) = (Vec::new(), HashMap::new());
        self.read_clips(&sequence.tracks, |track, clip, data| {
            for drive in data.plan.drives {
                let fault = faults
                    .entry(drive.path)
                    .or_insert_with_key(|path| misspelling(&LINKED_TYPES, path));
                let path = DocPath::item("tracks", track).field("clips").index(clip);
                problems.extend(fault.as_ref().map(|cause| Problem::timed(sequence, path, cause)));
            }
        });
        problems
    }
}
