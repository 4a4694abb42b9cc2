//! New, Open and Save, and the questions that keep them from losing work.

use std::{
    fs,
    io::ErrorKind,
    mem::{replace, take},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{
    EditorSelection, Gesture, ViewfinderSession,
    folder::{Folder, bare_name, checked_name, file_name},
    history::Snapshot,
    recovery::Autosave,
};
use crate::{
    loader::{
        parse_sequence, read_limited, rewrite_sequence, unused_sibling, write_atomically,
        write_sequence_file,
    },
    sequence::SequenceAsset,
};

/// The undo step that takes the file's version.
const RELOAD: &str = "Reload from disk";

/// What to go on to, once the sequence is safe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Next {
    New,
    Open(PathBuf),
    Recover(PathBuf),
}

/// What the designer must decide before anything is lost.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Unsaved(Next),
    Overwrite(PathBuf, Option<Next>),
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

/// The file that the sequence was last read from or written to, as it was then.
#[derive(Debug)]
struct Origin {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The `name` in the file, if the sequence was named after the file instead.
    own_name: Option<String>,
    /// Its reload was undone, so the sequence no longer holds what someone wrote there.
    is_undone: bool,
    /// The size and date of the file when it was last looked at.
    stamp: Option<(u64, SystemTime)>,
}

impl Origin {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        // With no stamp it is read once more, in case it changed since `bytes` were read.
        Self { path: path.to_owned(), bytes, own_name: None, is_undone: false, stamp: None }
    }

    fn is_named(&self, name: &str) -> bool {
        bare_name(&file_name(&self.path)) == name
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[derive(Debug, Default)]
pub(crate) struct FileState {
    pub folder: Folder,
    pub question: Option<Question>,
    /// Whether there is a UI to ask with. Without one, nothing is asked and a backup is kept.
    pub can_ask: bool,
    /// A file that was written and that the asset server has not been told of.
    pub just_saved: Option<PathBuf>,
    /// The game wrote the document, perhaps straight from its file.
    pub(super) may_match_disk: bool,
    pub(super) saved: Snapshot,
    pub(super) autosave: Autosave,
    origin: Option<Origin>,
}

impl FileState {
    pub(super) fn new(saved: Snapshot) -> Self {
        Self { saved, ..Self::default() }
    }

    pub(super) fn note_undo_of(&mut self, step: &str) {
        if let Some(origin) = &mut self.origin {
            origin.is_undone |= step == RELOAD;
        }
    }

    /// The contents of the file that the sequence was made from.
    pub(super) fn base(&self) -> Option<&[u8]> {
        self.origin.as_ref().filter(|origin| !origin.is_undone).map(|origin| &origin.bytes[..])
    }
}

/// A file's document and bytes, or a sentence that says why not.
pub(super) fn read(path: &Path) -> Result<(SequenceAsset, Vec<u8>), String> {
    let refusal =
        |cause: &dyn std::fmt::Display| format!("Cannot open {}: {cause}", file_name(path));
    let bytes = read_limited(path).map_err(|error| refusal(&error))?;
    Ok((parse_sequence(&bytes).map_err(|error| refusal(&error))?, bytes))
}

/// As [`read`], with the sequence named after its file.
fn read_named(path: &Path) -> Result<(SequenceAsset, Origin), String> {
    let (mut sequence, bytes) = read(path)?;
    let own_name = Some(replace(&mut sequence.name, bare_name(&file_name(path)).into()));
    Ok((sequence, Origin { own_name, ..Origin::new(path, bytes) }))
}

impl ViewfinderSession {
    pub(crate) fn has_unsaved_changes(&self) -> bool {
        !self.known.is_same_as(&self.file.saved)
    }

    pub(crate) fn file_path(&self) -> PathBuf {
        let FileState { folder, origin, .. } = &self.file;
        match origin {
            // Its file may have a name that we would not give to a new one.
            Some(origin)
                if folder.fixed_file.is_none()
                    && origin.path.parent() == Some(&folder.path)
                    && origin.is_named(&self.sequence.name) =>
            {
                origin.path.clone()
            }
            _ => folder.file_for(&self.sequence.name),
        }
    }

    pub(crate) fn rename(&mut self, typed: &str) -> bool {
        let is_fixed = self.file.folder.fixed_file.is_some();
        self.edit("Rename", Gesture::Single, |sequence| {
            if is_fixed {
                return Err(
                    "The game has fixed which file this is, so it cannot be renamed.".into()
                );
            }
            sequence.name = checked_name(typed)?.into();
            Ok(EditorSelection::None)
        })
    }

    /// Goes on to `next`, asking first if that would drop unsaved work.
    pub(crate) fn leave_for(&mut self, next: Next) {
        self.notice_outside_change();
        // There is no use in asking about a file that cannot be opened.
        if let Next::Open(path) = &next
            && let Err(refusal) = read(path)
        {
            return self.warn(refusal);
        }
        if self.has_unsaved_changes() {
            self.file.question = Some(Question::Unsaved(next));
        } else {
            self.go_on(next);
        }
    }

    fn go_on(&mut self, next: Next) {
        match next {
            Next::New => {
                self.start_empty();
                self.say("Started a new sequence");
            }
            Next::Open(path) => self.open(&path),
            Next::Recover(autosave) => self.recover(&autosave),
        }
    }

    pub(super) fn start_empty(&mut self) {
        self.begin_file(SequenceAsset::empty("untitled"), None);
    }

    fn begin_file(&mut self, sequence: SequenceAsset, origin: Option<Origin>) {
        self.begin(sequence);
        self.mark_saved(origin);
    }

    fn mark_saved(&mut self, origin: Option<Origin>) {
        (self.file.saved, self.file.origin) = (self.known.clone(), origin);
        self.file.autosave.discard();
    }

    /// Opens `path` if it can be read, and says whether it could.
    pub(super) fn try_open(&mut self, path: &Path) -> Result<(), String> {
        let (sequence, origin) = read_named(path)?;
        self.begin_file(sequence, Some(origin));
        if let Some(file) = &mut self.file.folder.fixed_file {
            path.clone_into(file);
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) {
        match self.try_open(path) {
            Err(refusal) => self.warn(refusal),
            Ok(()) if self.is_playable() || self.sequence.shots.is_empty() => {
                self.say(format!("Opened {}", file_name(path)))
            }
            Ok(()) => self.warn(format!(
                "Opened {}, but it cannot play. The inspector lists why.",
                file_name(path)
            )),
        }
    }

    /// Saves the sequence, asking first if that would replace a file that is not its own.
    pub(crate) fn save(&mut self) {
        self.save_then(None);
    }

    fn save_then(&mut self, next: Option<Next>) {
        self.notice_outside_change();
        self.link_to_matching_file();
        let path = self.file_path();
        let is_foreign = read_limited(&path).is_ok_and(|bytes| !self.is_own(&path, &bytes));
        if is_foreign && self.file.can_ask {
            self.file.question = Some(Question::Overwrite(path, next));
        } else {
            self.write_then(&path, next);
        }
    }

    fn is_own(&self, path: &Path, bytes: &[u8]) -> bool {
        self.file.origin.as_ref().is_some_and(|origin| origin.path == path && origin.bytes == bytes)
    }

    fn write_then(&mut self, path: &Path, next: Option<Next>) {
        let name = file_name(path);
        match self.write(path) {
            Ok(note) => {
                self.say(format!("Saved {name}{note}"));
                if !self.is_playable() {
                    self.warn(format!("Saved {name}, though it cannot play yet{note}"));
                }
                next.into_iter().for_each(|next| self.go_on(next));
            }
            Err(cause) => {
                self.warn(format!("Could not save {name}: {cause}. The sequence is still here."))
            }
        }
    }

    /// Writes the file, and says what became of the old one.
    fn write(&mut self, path: &Path) -> Result<String, String> {
        let old = match read_limited(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old.map_err(|error| error.to_string())?),
        };
        let is_own = old.as_ref().is_some_and(|old| self.is_own(path, old));
        if is_own && !self.has_unsaved_changes() {
            return Ok(" (nothing had changed)".into());
        }
        // A sequence keeps the layout of the file that it came from, under any name.
        let source = self.file.origin.as_ref().map_or(&[][..], |origin| &origin.bytes);
        let own_name = (self.file.origin.as_ref())
            .filter(|origin| origin.is_named(&self.sequence.name))
            .and_then(|origin| origin.own_name.clone());
        let written_name = own_name.clone().unwrap_or_else(|| self.sequence.name.clone());
        let shown_name = replace(&mut self.sequence.name, written_name);
        let new = rewrite_sequence(source, &self.sequence);
        self.sequence.name = shown_name;
        let new = new.map_err(|error| error.to_string())?;
        let mut note = String::new();
        let holds_old = is_own && self.file.base().is_some();
        if let Some(old) = old.filter(|_| !holds_old || new.drops_comments) {
            let backup = unused_sibling(path, "bak");
            write_atomically(&backup, &old)
                .map_err(|error| format!("no backup could be made ({error})"))?;
            let what = if holds_old {
                "Some comments had no place left, so the old file"
            } else {
                "The old file"
            };
            note = format!(". {what} is kept as {}", file_name(&backup));
        }
        write_sequence_file(path, &new.bytes).map_err(|error| error.to_string())?;
        self.mark_saved(Some(Origin { own_name, ..Origin::new(path, new.bytes) }));
        self.file.just_saved = Some(path.to_owned());
        Ok(note)
    }

    pub(crate) fn answer(&mut self, answer: Answer) {
        let Some(question) = self.file.question.take() else { return };
        match (question, answer) {
            (Question::Unsaved(next), Answer::Yes) => self.save_then(Some(next)),
            (Question::Unsaved(next), Answer::No) => self.go_on(next),
            (Question::Overwrite(path, next), Answer::Yes) => self.write_then(&path, next),
            (Question::ChangedOnDisk(path), Answer::Yes) => self.reload(&path),
            (Question::Recover(autosave), Answer::Yes) => self.leave_for(Next::Recover(autosave)),
            (Question::Recover(autosave), Answer::No) => match fs::remove_file(&autosave) {
                Ok(()) => self.say("Discarded the autosave"),
                Err(error) => {
                    self.warn(format!("Could not remove {}: {error}", file_name(&autosave)))
                }
            },
            _ => self.say("Nothing was changed"),
        }
    }

    /// A document that the game handed over, and that is just what its file holds, is that file.
    pub(crate) fn link_to_matching_file(&mut self) {
        if take(&mut self.file.may_match_disk)
            && self.file.origin.as_ref().is_none_or(|origin| origin.path != self.file_path())
            && let Ok((sequence, bytes)) = read(&self.file_path())
            && sequence == self.sequence
        {
            self.mark_saved(Some(Origin::new(&self.file_path(), bytes)));
        }
    }

    /// Reloads the sequence's file if something else has changed it, or asks if there are unsaved edits.
    pub(crate) fn watch_file(&mut self) {
        let Some(origin) = self.file.origin.as_mut().filter(|_| self.file.question.is_none())
        else {
            return;
        };
        let stamp = stamp_of(&origin.path);
        if replace(&mut origin.stamp, stamp) == stamp
            || read_limited(&origin.path).is_ok_and(|bytes| bytes == origin.bytes)
        {
            return;
        }
        let path = origin.path.clone();
        match read(&path) {
            Err(refusal) => {
                // The only good copy is now the one in memory.
                self.file.saved = Snapshot::default();
                self.warn(format!("{refusal}. The sequence is still here, unsaved."));
            }
            Ok(_) if !self.has_unsaved_changes() => self.reload(&path),
            Ok(_) if self.file.can_ask => self.file.question = Some(Question::ChangedOnDisk(path)),
            Ok(_) => self.warn(format!(
                "{} changed on disk. A save keeps that version as a backup.",
                file_name(&path)
            )),
        }
    }

    /// Takes the file's version, as a step that can be undone.
    fn reload(&mut self, path: &Path) {
        match read_named(path) {
            Ok((sequence, origin)) => {
                self.sequence = sequence;
                self.record_change(RELOAD);
                self.mark_saved(Some(origin));
                self.say(format!("Reloaded {}, which changed on disk", file_name(path)));
            }
            Err(refusal) => self.warn(refusal),
        }
    }
}
