//! Autosaves, and offering them back after a crash or a closed window.

use std::{fs, path::Path};

use super::{
    autosave::{Autosave, Claim, ENDING, heading_for},
    file_state::{Next, Question, read},
    folder::{EXTENSION, file_name},
    session::ViewfinderSession,
};
use crate::sequence::loader::read_limited;

impl ViewfinderSession {
    /// Whether the autosave is behind the sequence.
    pub(crate) fn needs_autosave(&self) -> bool {
        if self.has_unsaved_changes() {
            self.file.autosave.revision != Some(self.current.revision)
        } else {
            self.file.autosave.path().is_some()
        }
    }

    /// Has the autosave written again if something has deleted it.
    pub(crate) fn watch_autosave(&mut self) {
        if self.file.autosave.path().is_some_and(|path| !path.exists()) {
            self.file.autosave.revision = None;
        }
    }

    /// Starts an autosave if one is needed, and none is under way.
    pub(crate) fn autosave(&mut self) {
        self.watch_autosave();
        if !self.needs_autosave() || self.file.autosave.is_busy() {
            return;
        }
        if !self.has_unsaved_changes() {
            return self.file.autosave.discard();
        }
        let (file, base) = (self.file_path(), self.file.base());
        self.file.autosave.write(&file, base, self.current.document.clone(), self.current.revision);
        self.collect_autosave(false);
    }

    /// Takes in an autosave that is over, or with `waits` any autosave.
    pub(crate) fn collect_autosave(&mut self, waits: bool) {
        if let Err(cause) = self.file.autosave.collect(waits) {
            self.warn(format!("Could not autosave: {cause}"));
        }
    }

    /// Waits until all work is in a file, that of the sequences that this one is nested in too.
    pub(crate) fn finish_writing(&mut self) {
        self.nesting.outer.iter_mut().for_each(Self::finish_writing);
        self.collect_save(true);
        self.collect_autosave(true);
        self.autosave();
        self.collect_autosave(true);
    }

    /// Opens the game's fixed file if there is no sequence yet, and offers back any unsaved work.
    pub(crate) fn pick_up_earlier_work(&mut self) {
        if self.current.revision == 0
            && let Some(path) = self.file.folder.fixed_file.clone().filter(|path| path.exists())
        {
            self.leave_for(Next::Open(path));
        }
        self.offer_autosave("");
    }

    /// Offers the newest autosave whose name begins with `prefix`, unless its editor is still running.
    pub(super) fn offer_autosave(&mut self, prefix: &str) {
        let mut autosaves = self.file.folder.files(&format!(".{ENDING}"));
        autosaves.retain(|path| file_name(path).starts_with(prefix) && Claim::of(path).is_some());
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

    /// Another editor may have restored it while the question was open.
    fn claim(&mut self, autosave: &Path) -> Option<Claim> {
        let claim = Claim::of(autosave);
        if claim.is_none() {
            self.warn(format!("Another editor is working on {}.", file_name(autosave)));
        }
        claim
    }

    pub(super) fn discard_autosave(&mut self, autosave: &Path) {
        match self.claim(autosave).map(|_claim| fs::remove_file(autosave)) {
            Some(Ok(())) => self.say("Discarded the autosave"),
            Some(Err(error)) => {
                self.warn(format!("Could not remove {}: {error}", file_name(autosave)))
            }
            None => {}
        }
    }

    pub(super) fn recover(&mut self, autosave: &Path) {
        let Some(claim) = self.claim(autosave) else { return };
        let Some((sequence, bytes)) = self.or_warn(read(autosave)) else { return };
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
        self.file.autosave.discard();
        self.file.autosave = Autosave::taken_over(claim, self.current.revision);
        self.say(format!("Restored the unsaved work on {}", file_name(&file)));
    }
}

fn date(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
