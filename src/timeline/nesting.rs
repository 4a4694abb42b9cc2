//! The files that a sequence nests: what is refused, and how the rest become parts.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use thiserror::Error;

use super::{BakedFile, Part};
use crate::sequence::SequenceAsset;

/// How many files may be nested one within another, besides the outer one.
pub const MAX_NESTING_DEPTH: usize = 16;

/// How many shots, clips, texts, cues and markers the nested files of one sequence may have together.
/// A file counts each time that it is used.
pub const MAX_NESTED_ITEMS: usize = 200_000;

/// Why a sequence's nesting is refused. Each holds the names of the files that lead there, outermost first.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum NestingError {
    /// A file is nested within itself.
    #[error("a sequence is nested within itself: {}", .0.join(" > "))]
    Ring(Vec<String>),
    /// Files are nested deeper than [`MAX_NESTING_DEPTH`].
    #[error("sequences are nested more than {MAX_NESTING_DEPTH} deep: {}", .0.join(" > "))]
    TooDeep(Vec<String>),
    /// The nested files hold more than [`MAX_NESTED_ITEMS`].
    #[error("the nested sequences have more than {MAX_NESTED_ITEMS} shots, clips and markers: {}", .0.join(" > "))]
    TooLarge(Vec<String>),
}

pub(crate) enum NestedFile {
    Loading(Handle<SequenceAsset>),
    Baked(Arc<BakedFile>),
    /// It has been warned of, and the rest plays without it.
    Broken(Handle<SequenceAsset>),
}

/// By the path as a clip writes it.
#[derive(Default)]
pub(crate) struct NestedFiles(pub HashMap<String, NestedFile>);

/// What is nested within one file.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    items: usize,
}

/// For one file, each that it nests with the number of that one's own shots, clips and markers.
type Inner<'a, File> = &'a dyn Fn(&File) -> Vec<(File, usize)>;

/// Refuses a ring, and nesting that passes a limit.
pub(crate) fn check_nesting<File: Copy + Eq + std::hash::Hash>(
    outer: File,
    inner: Inner<File>,
    label: &dyn Fn(&File) -> String,
) -> Result<(), NestingError> {
    let mut chain = vec![outer];
    let measured = measure(&mut chain, inner, &mut HashMap::new());
    measured.map(drop).map_err(|refusal| refusal(chain.iter().map(label).collect()))
}

/// After a refusal, `chain` leads to its cause.
fn measure<File: Copy + Eq + std::hash::Hash>(
    chain: &mut Vec<File>,
    inner: Inner<File>,
    known: &mut HashMap<File, Extent>,
) -> Result<Extent, fn(Vec<String>) -> NestingError> {
    let (file, mut extent) = (chain[chain.len() - 1], Extent::default());
    for (nested, items) in inner(&file) {
        let (is_ring, room) = (chain.contains(&nested), MAX_NESTING_DEPTH.checked_sub(chain.len()));
        chain.push(nested);
        let within = match (room, known.get(&nested)) {
            _ if is_ring => return Err(NestingError::Ring),
            (None, _) => return Err(NestingError::TooDeep),
            (Some(room), Some(&within)) if within.depth <= room => within,
            _ => measure(chain, inner, known)?,
        };
        extent.depth = extent.depth.max(within.depth + 1);
        extent.items += within.items + 1 + items;
        if extent.items > MAX_NESTED_ITEMS {
            return Err(NestingError::TooLarge);
        }
        chain.pop();
    }
    known.insert(file, extent);
    Ok(extent)
}

impl NestedFiles {
    fn baked(&self, path: &str) -> Option<&Arc<BakedFile>> {
        match self.0.get(path)? {
            NestedFile::Baked(file) => Some(file),
            _ => None,
        }
    }

    pub fn broken(&self) -> Vec<Handle<SequenceAsset>> {
        let broken = |file: &NestedFile| match file {
            NestedFile::Broken(handle) => Some(handle.clone()),
            _ => None,
        };
        self.0.values().filter_map(broken).collect()
    }

    /// Refuses what must not be expanded, going by the files that have come so far. Each is visited once.
    pub fn check(&self, outer: &BakedFile) -> Result<(), NestingError> {
        let files = self.0.values().filter_map(|file| match file {
            NestedFile::Baked(file) => Some(&**file),
            _ => None,
        });
        let files: HashMap<_, _> = files.chain([outer]).map(|it| (&*it.label, it)).collect();
        let inner = |id: &&str| {
            let nested = files[id].nesting_clips().filter_map(|(_, it)| self.baked(&it.file));
            let items = |BakedFile { sequence: own, clips, .. }: &BakedFile| {
                clips.len() + own.shots().count() + own.markers().len()
            };
            nested.map(|file| (&*file.label, items(file))).collect()
        };
        check_nesting(&*outer.label, &inner, &|id| id.to_string())
    }

    /// The parts of `chain` laid end to end, and after them all that they nest. They must have been checked.
    pub fn expand(&self, chain: &[Arc<BakedFile>]) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for (index, file) in chain.iter().enumerate() {
            let start = parts.last().map(|before| before.end);
            parts.push(Part::outer(file.clone(), start, index + 1 == chain.len()));
        }
        let mut index = 0;
        while let Some(outer) = parts.get(index) {
            let nested = outer.file.nesting_clips().filter_map(|(clip, nesting)| {
                outer.nest(index, clip, nesting, self.baked(&nesting.file)?.clone())
            });
            let nested: Vec<_> = nested.collect();
            parts.extend(nested);
            index += 1;
        }
        parts
    }
}
