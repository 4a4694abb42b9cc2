//! A sequence file together with the files that it plays.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use super::{ImportOptions, Imported, InterchangeError, Written, languages};
use crate::{
    sequence::{
        Clip, SequenceAsset, TextBlock, asset_path,
        loader::{EXTENSION, load_sequence},
    },
    timeline::{NestingError, check_nesting, kind::TrackKinds},
    tracks::NestedSequence,
};

/// The most files that are followed from one.
pub const MAX_FILM_FILES: usize = 10_000;

/// A sequence and every file that it nests, branches to or is followed by, as a tool reads them from disk.
///
/// ```no_run
/// # use std::path::Path;
/// # use bevy_director::{interchange::{Film, save_subtitles}, loader::load_sequence};
/// let path = Path::new("assets/act.dir.ron");
/// let film = Film::around(load_sequence(path)?, path, None)?;
/// save_subtitles(&film.captions("fr"), Path::new("act.srt"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Film {
    /// The outer one first. Each is here once.
    pub sequences: Vec<SequenceAsset>,
    /// Where each of those lies.
    pub paths: Vec<PathBuf>,
    /// The asset paths of the files that would follow it, or be branched to, and that do not exist.
    pub missing: Vec<String>,
    /// For each sequence, the place of each file that it names.
    links: Vec<HashMap<String, usize>>,
}

/// The file that `asset` means in the sequence at `from`. With no `assets` folder, that is one of those that `from` lies in.
pub fn find_asset(asset: &str, from: &Path, assets: Option<&Path>) -> Option<PathBuf> {
    let (asset, from) = (asset_path(asset).ok()?, std::path::absolute(from).ok()?);
    let above = || from.ancestors().skip(1).filter(|_| assets.is_none());
    let folders =
        assets.into_iter().chain(above().filter(|it| it.ends_with("assets"))).chain(above());
    folders.map(|folder| folder.join(asset.path())).find(|file| file.is_file())
}

/// The asset paths of the sequences that `sequence` nests, branches to or is followed by.
pub fn linked_sequences(sequence: &SequenceAsset) -> Vec<String> {
    let files = TrackKinds::built_in().files(sequence).into_iter().map(|(_, file)| file);
    files.filter(|file| file.ends_with(EXTENSION)).collect()
}

fn nested(sequence: &SequenceAsset) -> impl Iterator<Item = (&Clip, NestedSequence)> {
    sequence.nesting_clips().filter_map(|clip| Some((clip, clip.data()?)))
}

impl Film {
    /// `sequence`, which lies at `path`, with the files that it leads to. They are found as by [`find_asset`].
    ///
    /// # Errors
    ///
    /// If a nested file does not exist, a file cannot be read, or their nesting is one that a game refuses.
    pub fn around(
        sequence: SequenceAsset,
        path: &Path,
        assets: Option<&Path>,
    ) -> Result<Self, InterchangeError> {
        let mut faults = Vec::new();
        let film = Self::gather(sequence, path, assets, linked_sequences, &mut faults);
        let refusal = (0..film.sequences.len()).find_map(|outer| film.check_nesting(outer).err());
        faults.extend(refusal.map(|it| it.to_string()));
        faults.into_iter().next().map_or(Ok(film), |cause| Err(InterchangeError::Invalid(cause)))
    }

    /// Why a game would refuse what `sequence` nests, going by the files that can be read.
    pub fn nesting_fault(
        sequence: &SequenceAsset,
        path: &Path,
        assets: Option<&Path>,
    ) -> Option<NestingError> {
        let files = |sequence: &SequenceAsset| nested(sequence).map(|(_, it)| it.file).collect();
        let film = sequence
            .nests()
            .then(|| Self::gather(sequence.clone(), path, assets, files, &mut Vec::new()))?;
        film.check_nesting(0).err()
    }

    fn gather(
        sequence: SequenceAsset,
        path: &Path,
        assets: Option<&Path>,
        linked: fn(&SequenceAsset) -> Vec<String>,
        faults: &mut Vec<String>,
    ) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let mut places = HashMap::from([(real(path), 0)]);
        let (sequences, paths) = (vec![sequence], vec![path.into()]);
        let mut film = Self { sequences, paths, missing: vec![], links: vec![] };
        while let Some(outer) = film.sequences.get(film.links.len()) {
            let (from, mut links) = (film.paths[film.links.len()].clone(), HashMap::new());
            let needed: Vec<_> = nested(outer).map(|(_, it)| it.file).collect();
            for name in linked(outer) {
                let Some(file) = find_asset(&name, &from, assets) else {
                    match needed.contains(&name) {
                        true => {
                            faults.push(format!("it plays {name:?}, and there is no such file"))
                        }
                        false => film.missing.push(name),
                    }
                    continue;
                };
                if let Entry::Vacant(place) = places.entry(real(&file)) {
                    let read = match film.sequences.len() {
                        MAX_FILM_FILES.. => {
                            Err(format!("it passes the limit of {MAX_FILM_FILES} files"))
                        }
                        _ => load_sequence(&file)
                            .map_err(|error| format!("it leads to {name:?}: {error}")),
                    };
                    let Ok(sequence) = read.map_err(|cause| faults.push(cause)) else { continue };
                    place.insert(film.sequences.len());
                    film.sequences.push(sequence);
                    film.paths.push(file.clone());
                }
                links.insert(name, places[&real(&file)]);
            }
            film.links.push(links);
        }
        film
    }

    /// The place of the file that the sequence at `outer` calls `asset`.
    #[cfg(feature = "voices")]
    pub(crate) fn place_of(&self, outer: usize, asset: &str) -> Option<usize> {
        self.links[outer].get(asset).copied()
    }

    fn inner(&self, outer: usize) -> impl Iterator<Item = (&Clip, NestedSequence, usize)> {
        nested(&self.sequences[outer]).filter_map(move |(clip, it)| {
            let place = *self.links[outer].get(&it.file)?;
            Some((clip, it, place))
        })
    }

    fn check_nesting(&self, outer: usize) -> Result<(), NestingError> {
        let inner = |&file: &usize| {
            let items = |file: usize| {
                let SequenceAsset { shots, actors, markers, tracks, .. } = &self.sequences[file];
                shots.len()
                    + actors.len()
                    + markers.len()
                    + tracks.iter().map(|it| it.clips.len()).sum::<usize>()
            };
            self.inner(file).map(|(.., file)| (file, items(file))).collect()
        };
        check_nesting(outer, &inner, &|&file| {
            self.paths[file].file_name().unwrap_or_default().display().to_string()
        })
    }

    /// As [`captions`](super::captions), with those of the nested files at their times, and then those of each `next` file.
    pub fn captions(&self, language: &str) -> Vec<TextBlock> {
        let own: Vec<_> = self.sequences.iter().map(|it| super::captions(it, language)).collect();
        let (mut all, mut played, mut start) = (Vec::new(), vec![false; own.len()], 0.0);
        let mut next = Some(0);
        while let Some(file) = next.filter(|&file| !std::mem::replace(&mut played[file], true)) {
            let blocks = self.captions_within(file, &own).into_iter();
            all.extend(blocks.map(|it| TextBlock { start: start + it.start, ..it }));
            start += self.sequences[file].duration();
            next =
                self.sequences[file].next.as_ref().and_then(|it| self.links[file].get(it).copied());
        }
        all
    }

    fn captions_within(&self, file: usize, own: &[Vec<TextBlock>]) -> Vec<TextBlock> {
        let mut all = own[file].clone();
        for (clip, NestedSequence { offset, rate, .. }, inner) in self.inner(file) {
            let outer = |t: f32| (clip.start + (t - offset) / rate).max(clip.start).min(clip.end());
            all.extend(self.captions_within(inner, own).into_iter().filter_map(|block| {
                let (start, end) = (outer(block.start), outer(block.end()));
                (end > start).then_some(TextBlock { start, duration: end - start, ..block })
            }));
        }
        all
    }

    /// As [`save_table`](super::save_table), with one table for all its files.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn save_table(
        &self,
        languages: &[String],
        path: &Path,
    ) -> Result<Written, InterchangeError> {
        languages::write_table(&self.sequences, languages, path)
    }

    /// Takes the notes of a web page into whichever of its sequences has their lines.
    ///
    /// # Errors
    ///
    /// As [`import`](super::import).
    pub fn import_notes(
        &mut self,
        source: &Path,
        options: &ImportOptions,
    ) -> Result<Imported, InterchangeError> {
        super::notes::import(source, &mut self.sequences, options)
    }

    /// Takes the translations of a table into whichever of its sequences they are for.
    ///
    /// # Errors
    ///
    /// As [`import`](super::import).
    pub fn import_table(
        &mut self,
        source: &Path,
        options: &ImportOptions,
    ) -> Result<Imported, InterchangeError> {
        languages::import(source, &mut self.sequences, options)
    }
}
