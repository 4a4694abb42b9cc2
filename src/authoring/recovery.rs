//! Autosaves, and offering them back after a crash or a closed window.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    ViewfinderSession,
    files::{Next, Question, read},
    folder::{EXTENSION, file_name, unused_sibling},
};
use crate::loader::save_sequence;

const ENDING: &str = "autosave";

/// This run's own autosave. Those of earlier runs are never written over.
#[derive(Debug, Default)]
pub(crate) struct Autosave {
    path: Option<PathBuf>,
    revision: Option<u64>,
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

    pub(crate) fn autosave(&mut self) {
        if !self.needs_autosave() {
            return;
        }
        if !self.has_unsaved_changes() {
            return self.file.autosave.discard();
        }
        let file = self.file_path();
        let autosave = &mut self.file.autosave;
        let path = autosave.path.get_or_insert_with(|| unused_sibling(&file, ENDING));
        match save_sequence(&self.sequence, path) {
            Ok(()) => autosave.revision = Some(self.revision),
            Err(error) => self.warn(format!("Could not autosave: {error}")),
        }
    }

    /// Opens the game's fixed file if there is no take yet, and offers back any unsaved work.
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
        let sequence = match read(autosave) {
            Ok((sequence, _)) => sequence,
            Err(refusal) => return self.warn(refusal),
        };
        if let Some(fixed) = &mut self.file.folder.fixed_file
            && let Some((name, _)) = file_name(autosave).rsplit_once(EXTENSION)
        {
            fixed.set_file_name(format!("{name}{EXTENSION}"));
        }
        // With its file open first, undo leads back to the saved version, and Save asks nothing.
        let file = self.file.folder.file_for(&sequence.name);
        let is_its_file =
            file_name(autosave).starts_with(&file_name(&file)) && date(&file) <= date(autosave);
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
