//! The sound files that a draft can use.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::staging::on_grid;
use crate::{
    dialogue::translations::derived_id,
    sequence::asset_path,
    tracks::{Pcm, Sound},
};

/// Files and folders that are looked at.
const MOST_FILES: usize = 50_000;
const LARGEST_FILE: usize = 256 << 20;

/// A project's voices and music. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Sounds {
    folder: Option<PathBuf>,
    /// By asset path, with the seconds of those that were stated.
    files: BTreeMap<String, Option<f32>>,
    /// The first path in order for each file name, without its extension.
    by_name: HashMap<String, String>,
}

impl Sounds {
    /// The sound files in an assets folder. Ogg Vorbis and WAV files can be measured.
    pub fn in_folder(assets: impl Into<PathBuf>) -> Self {
        let folder = assets.into();
        let entries =
            walkdir::WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
        let mut sounds = Self { folder: Some(folder.clone()), ..Self::default() };
        for entry in entries.take(MOST_FILES).flatten() {
            let Some(path) = entry.path().strip_prefix(&folder).ok().and_then(Path::to_str) else {
                continue;
            };
            if Sound::FILE_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending)) {
                sounds.add(path.replace(std::path::MAIN_SEPARATOR, "/"), None);
            }
        }
        sounds
    }

    /// Adds the file at an asset path, which lasts `secs` seconds.
    #[must_use]
    pub fn with(mut self, path: impl Into<String>, secs: f32) -> Self {
        self.add(path.into(), Some(crate::sequence::usable_length(secs)));
        self
    }

    fn add(&mut self, path: String, secs: Option<f32>) {
        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        self.by_name.entry(name.into()).or_insert_with(|| path.clone());
        self.files.insert(path, secs);
    }

    /// The asset path of each.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn named(&self, name: &str) -> Option<&str> {
        self.by_name.get(name).map(String::as_str)
    }

    /// The file that `director voices` has made of these words, and the seconds that its line needs.
    pub(super) fn scratch(&self, speaker: &str, text: &str) -> Option<(&str, f32)> {
        let path = self.named(&scratch_name(speaker, "", text))?;
        Some((path, spoken_secs(self.secs(path).ok()?)))
    }

    pub(super) fn secs(&self, path: &str) -> Result<f32, String> {
        let inside = asset_path(path)?;
        if let Some(Some(secs)) = self.files.get(path) {
            return Ok(*secs);
        }
        let file = self.folder.as_ref().ok_or("there is no assets folder")?.join(inside.path());
        let bytes = crate::sequence::loader::read_up_to(&file, LARGEST_FILE)
            .map_err(|error| error.to_string())?;
        Ok(Pcm::decode(bytes.into())?.secs())
    }
}

/// The start of `text` in small Latin letters, digits and hyphens, which any disk takes as a name.
pub(crate) fn file_label(text: &str) -> String {
    const LONGEST: usize = 24;
    let plain: String = text.nfd().filter(|it| !is_combining_mark(*it)).collect();
    let words = plain.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let label = words.collect::<Vec<_>>().join("-").to_lowercase();
    label[..label.len().min(LONGEST)].trim_end_matches('-').into()
}

/// What the file of a line's scratch voice is called, without its extension. `language` is empty for the original.
pub(crate) fn scratch_name(speaker: &str, language: &str, text: &str) -> String {
    let (language, text) = (language.trim().to_lowercase().replace('_', "-"), text.trim());
    let labels = [speaker, &language, text].map(file_label).into_iter();
    let label = labels.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-");
    derived_id(if label.is_empty() { "line" } else { &label }, &[speaker, &language, text])
}

/// Seconds that a line lasts whose recording lasts `recorded`.
pub(crate) fn spoken_secs(recorded: f32) -> f32 {
    on_grid(recorded + 0.1)
}
