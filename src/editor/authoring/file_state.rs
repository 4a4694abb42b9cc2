//! How the sequence stands to its file, and the questions that keep work from being lost.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    autosave::Autosave,
    folder::{Folder, file_name},
    history::Snapshot,
    jobs::Job,
    saving::{Origin, Saved},
};
use crate::sequence::{
    SequenceAsset,
    loader::{parse_sequence, read_limited},
};

/// The undo step that takes the file's version.
pub(super) const RELOAD: &str = "Reload from disk";

/// What to go on to, once the sequence is safe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Next {
    New,
    Open(PathBuf),
    /// A document that has no file yet.
    Unsaved(Box<SequenceAsset>),
    Recover(PathBuf),
    /// The sequence that this one is nested in, so many levels from the outermost.
    Outer(usize),
}

/// What the designer must decide before anything is lost.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Unsaved(Next),
    Overwrite(PathBuf, Option<Next>),
    /// Save as, with the name that was typed. The sequence keeps its own until the designer agrees.
    OverwriteAs(PathBuf, String),
    ChangedOnDisk(PathBuf),
    Recover(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    /// Changes nothing.
    Cancel,
}

#[derive(Debug, Default)]
pub(crate) struct FileState {
    pub folder: Folder,
    pub question: Option<Question>,
    /// Whether there is a UI to ask with. Without one, nothing is asked and a backup is kept.
    pub can_ask: bool,
    /// Files that were written and that the asset server has not been told of, with what they hold.
    pub just_saved: Vec<(PathBuf, SequenceAsset)>,
    /// The game wrote the document, perhaps straight from its file.
    pub(super) may_match_disk: bool,
    pub(super) saved: Snapshot,
    /// What `saved` was before the file became unreadable, for when the same contents come back.
    pub(super) saved_before_damage: Option<Snapshot>,
    pub(super) autosave: Autosave,
    pub(super) origin: Option<Origin>,
    /// The save that is under way: its file, what follows it, and how it went.
    pub(super) saving: Job<(PathBuf, Option<Next>, Result<Saved, String>)>,
    /// Another save was asked for meanwhile.
    pub(super) saves_again: bool,
    /// Edits that are still being worked out, which a save waits for.
    pub awaited_edits: usize,
    /// A look at the file. It gives the contents that it compared with, and a hash of the file if that differs.
    pub(super) watching: Job<(Arc<[u8]>, Option<u64>)>,
    /// The hash of the other version that the designer was last told of.
    pub(super) noticed: Option<u64>,
}

impl FileState {
    pub(super) fn note_undo_of(&mut self, step: &str) {
        if let Some(origin) = &mut self.origin {
            origin.is_undone |= step == RELOAD;
        }
    }

    /// The contents of the file that the sequence was made from.
    pub(super) fn base(&self) -> Option<Arc<[u8]>> {
        self.origin.as_ref().filter(|origin| !origin.is_undone).map(|origin| origin.bytes.clone())
    }

    /// Bytes in that file.
    pub fn size(&self) -> usize {
        self.origin.as_ref().map_or(0, |origin| origin.bytes.len())
    }
}

/// A file's document and bytes, or a sentence that says why not.
pub(super) fn read(path: &Path) -> Result<(SequenceAsset, Vec<u8>), String> {
    let refusal =
        |cause: &dyn std::fmt::Display| format!("Cannot open {}: {cause}", file_name(path));
    let bytes = read_limited(path).map_err(|error| refusal(&error))?;
    Ok((parse_sequence(&bytes).map_err(|error| refusal(&error))?, bytes))
}
