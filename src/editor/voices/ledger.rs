//! What a project remembers between runs: who has which voice, and which words each recording was made for.
//!
//! It is a file of its own, so that no sequence's format changes and all of them share it.

use std::{
    collections::BTreeMap,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    VoiceError,
    casting::Voice,
    files::{Found, SoundFile},
    lines::Saying,
};
use crate::sequence::{
    is_default,
    loader::{read_limited, write_atomically},
};

/// Within the assets folder.
pub(super) const FOLDER: &str = "voices";
const FILE: &str = "voices/recordings.ron";
const HEADING: &str =
    "// Kept by `director voices`. Commit it. To give a speaker another voice, change `cast`.\n";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Ledger {
    /// The tag of the language that lines are written in.
    #[serde(skip_serializing_if = "is_default")]
    pub language: String,
    /// By language, and then by speaker.
    pub cast: BTreeMap<String, BTreeMap<String, Voice>>,
    /// By asset path.
    recordings: BTreeMap<String, Note>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Note {
    words: String,
    /// The fingerprint of the real recording. It is empty while that is awaited.
    #[serde(default, skip_serializing_if = "is_default")]
    take: String,
}

/// The folder that the asset paths of the sequence at `file` lead into.
///
/// That is the `stated` one, or the nearest above it that is called `assets` or has had voices made in it, or else its own.
pub fn assets_folder(file: &Path, stated: Option<&Path>) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let is_it = |it: &&Path| it.ends_with("assets") || it.join(FILE).is_file();
    stated
        .or_else(|| file.ancestors().skip(1).find(is_it))
        .or(file.parent())
        .unwrap_or(&file)
        .into()
}

/// Whether an actor would say both alike. Capitals and punctuation are no reason to record again.
fn sound_alike(one: &str, other: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    one == other || letters(one) == letters(other)
}

impl Ledger {
    pub fn load(assets: &Path) -> Result<Self, VoiceError> {
        let path = assets.join(FILE);
        let bytes = match read_limited(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|error| VoiceError::of_file(&path, error))?,
        };
        ron::de::from_bytes(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(|error| VoiceError::of_file(&path, error))
    }

    /// Writes it, if it differs from the file.
    pub fn save(&self, assets: &Path) -> Result<(), VoiceError> {
        if Self::load(assets)? == *self {
            return Ok(());
        }
        let (path, layout) = (assets.join(FILE), ron::ser::PrettyConfig::new().new_line("\n"));
        let text = ron::ser::to_string_pretty(self, layout.depth_limit(3))
            .map_err(|error| VoiceError::of_file(&path, error))?;
        write_atomically(&path, format!("{HEADING}{text}\n").as_bytes())
            .map_err(|error| VoiceError::of_file(&path, error))
    }

    /// Notes that whatever an actor saves as the scratch voice of `line` will say its words.
    pub fn await_recording(&mut self, line: &Saying) {
        self.recordings
            .insert(line.own_file(), Note { words: line.text.clone(), take: String::new() });
    }

    /// Whether `asset` is the name of a scratch voice that no actor is known to have recorded.
    pub fn awaits(&self, asset: &str) -> bool {
        self.recordings.get(asset).is_some_and(|note| note.take.is_empty())
    }

    /// The words that the real recording at `asset` is known to say. One that has been replaced is not known.
    fn words_of(&self, asset: &str, file: &SoundFile) -> Option<&str> {
        let note = self.recordings.get(asset)?;
        (note.take.is_empty() || note.take == file.fingerprint()).then_some(&note.words)
    }

    /// What the real recording at `asset` says, if that is no longer `text`.
    pub fn outdated_words(&self, asset: &str, file: &SoundFile, text: &str) -> Option<&str> {
        self.recordings.get(asset).filter(|note| !sound_alike(&note.words, text))?;
        self.words_of(asset, file)
    }

    /// What an actor has saved as the own file of `line`, whose recording `old` has other words.
    pub fn retake(&self, line: &Saying, old: &SoundFile, assets: &Path) -> Option<SoundFile> {
        self.outdated_words(&line.voice, old, &line.text)
            .filter(|_| line.voice != line.own_file())?;
        let Found::Real(new) = Found::at(assets, &line.own_file()) else { return None };
        Some(new)
    }

    /// Notes the real recording at `asset`. It says `text` if it is new, or if the user `vouches` for that.
    pub fn note_recording(&mut self, asset: &str, file: &SoundFile, text: &str, vouches: bool) {
        let words = self.words_of(asset, file).filter(|_| !vouches).unwrap_or(text).into();
        self.recordings.insert(asset.into(), Note { words, take: file.fingerprint() });
    }
}
