//! Autosaves, and offering them back after a crash or a closed window.

use std::{
    fs,
    hash::BuildHasher,
    path::{Path, PathBuf},
};

use bevy::platform::hash::FixedHasher;

use super::{
    ViewfinderSession,
    files::{Next, Question, read},
    folder::{EXTENSION, file_name},
};
use crate::loader::{read_limited, to_ron_string, unused_sibling, write_sequence_file};

const ENDING: &str = "autosave";

/// This run's own autosave. Those of earlier runs are never written over.
#[derive(Debug, Default)]
pub(crate) struct Autosave {
    path: Option<PathBuf>,
    revision: Option<u64>,
}

/// The first line of an autosave, by which the file that it was made from is known again.
fn heading_for(base: &[u8]) -> String {
    format!("// Unsaved changes to the file whose hash is {:016x}.\n", FixedHasher.hash_one(base))
}

impl Autosave {
    pub(super) fn discard(&mut self) {
        if let Some(path) = std::mem::take(self).path {
            // One that stays behind is only offered back once more.
            let _ = fs::remove_file(path);
        }
    }
}

impl ViewfinderSession {
    /// Whether the autosave is behind the sequence.
    pub(crate) fn needs_autosave(&self) -> bool {
        if self.has_unsaved_changes() {
            self.file.autosave.revision != Some(self.revision)
        } else {
            self.file.autosave.path.is_some()
        }
    }

    /// Has the autosave written again if something has deleted it.
    pub(crate) fn watch_autosave(&mut self) {
        let Autosave { path, revision } = &mut self.file.autosave;
        revision.take_if(|_| path.as_ref().is_some_and(|path| !path.exists()));
    }

    pub(crate) fn autosave(&mut self) {
        self.watch_autosave();
        if !self.needs_autosave() {
            return;
        }
        if !self.has_unsaved_changes() {
            return self.file.autosave.discard();
        }
        let file = self.file_path();
        let heading = self.file.base().map(heading_for).unwrap_or_default();
        let autosave = &mut self.file.autosave;
        let path = autosave.path.get_or_insert_with(|| unused_sibling(&file, ENDING));
        let written = to_ron_string(&self.sequence)
            .and_then(|text| Ok(write_sequence_file(path, (heading + &text).as_bytes())?));
        match written {
            Ok(()) => autosave.revision = Some(self.revision),
            Err(error) => self.warn(format!("Could not autosave: {error}")),
        }
    }

    /// Opens the game's fixed file if there is no sequence yet, and offers back any unsaved work.
    pub(crate) fn pick_up_earlier_work(&mut self) {
        if self.revision == 0
            && let Some(path) = self.file.folder.fixed_file.clone().filter(|path| path.exists())
        {
            self.leave_for(Next::Open(path));
        }
        let mut autosaves = self.file.folder.files(&format!(".{ENDING}"));
        autosaves.retain(|path| Some(path) != self.file.autosave.path.as_ref());
        match autosaves.into_iter().max_by_key(|path| date(path)) {
            Some(newest) if self.file.can_ask => {
                self.file.question = Some(Question::Recover(newest))
            }
            Some(newest) => {
                self.warn(format!("Unsaved work from an earlier run is in {}", newest.display()))
            }
            None => {}
        }
    }

    pub(super) fn recover(&mut self, autosave: &Path) {
        let (sequence, bytes) = match read(autosave) {
            Ok(contents) => contents,
            Err(refusal) => return self.warn(refusal),
        };
        let file = match file_name(autosave).rsplit_once(EXTENSION) {
            Some((name, _)) => autosave.with_file_name(format!("{name}{EXTENSION}")),
            None => self.file.folder.file_for(&sequence.name),
        };
        if let Some(fixed) = &mut self.file.folder.fixed_file {
            fixed.clone_from(&file);
        }
        // With its file open first, undo leads back to the saved version, and Save asks nothing.
        let is_its_file =
            read_limited(&file).is_ok_and(|base| bytes.starts_with(heading_for(&base).as_bytes()));
        if !is_its_file || self.try_open(&file).is_err() {
            self.start_empty();
        }
        self.sequence = sequence;
        self.record_change("Restore unsaved work");
        self.file.autosave =
            Autosave { path: Some(autosave.to_owned()), revision: Some(self.revision) };
        self.say(format!("Restored the unsaved work on {}", file_name(&file)));
    }
}

fn date(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
