//! New, Open and Save, and going into a nested scene and back.

use std::{
    hash::BuildHasher,
    mem::{replace, take},
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::platform::hash::FixedHasher;

use super::{
    edit::Edit,
    file_state::{Answer, FileState, Next, Question, RELOAD, read},
    folder::{Folder, bare_name, checked_name, file_name},
    history::Snapshot,
    jobs::SMALL_FILE,
    saving::{Origin, Save, Saved},
    selection::EditorSelection,
    session::{Gesture, ViewfinderSession},
    tracks::clip_at,
};
use crate::{
    sequence::{STAND_IN_KIND, SequenceAsset, loader::read_limited},
    tracks::NestedSequence,
};

/// As [`read`], with the sequence named after its file.
fn read_named(path: &Path) -> Result<(SequenceAsset, Origin), String> {
    let (mut sequence, bytes) = read(path)?;
    let own_name = Some(replace(&mut sequence.name, bare_name(&file_name(path)).into()));
    Ok((sequence, Origin { own_name, ..Origin::new(path, bytes) }))
}

impl ViewfinderSession {
    /// Whether a save is still being written. A large file is saved while the game runs on.
    pub fn is_saving(&self) -> bool {
        self.file.saving.is_busy()
    }

    pub(crate) fn has_unsaved_changes(&self) -> bool {
        !self.current.document.is_same_as(&self.file.saved)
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

    /// Says whether the name was accepted.
    pub(crate) fn rename(&mut self, typed: &str) -> bool {
        let name = match self.file.folder.fixed_file {
            Some(_) if self.nesting.outer.is_empty() => {
                Err("The game has fixed which file this is. Use Save as.".into())
            }
            Some(_) => Err("The film finds this scene by its name. Use Save as.".into()),
            None => checked_name(typed),
        };
        self.or_warn(name).is_some_and(|name| self.apply(Edit::Rename(name.into())).is_ok())
    }

    /// Saves to another file in the same folder, and goes on working on that one.
    pub(crate) fn save_as(&mut self, typed: &str) -> bool {
        let other = checked_name(typed)
            .map(|name| self.file.folder.file_named(name))
            .ok()
            .filter(|path| self.file.origin.as_ref().is_none_or(|origin| origin.path != *path));
        if let Some(path) = other.filter(|path| self.file.can_ask && path.exists()) {
            self.file.question = Some(Question::OverwriteAs(path, typed.into()));
            return true;
        }
        let is_named = self.move_to_name(typed);
        if is_named {
            self.save();
        }
        is_named
    }

    /// As [`Self::rename`], even where the game or a film has fixed the file.
    fn move_to_name(&mut self, typed: &str) -> bool {
        let fixed = self.file.folder.fixed_file.take();
        let is_named = self.rename(typed);
        let renamed = self.file_path();
        self.file.folder.fixed_file = fixed.map(|old| if is_named { renamed } else { old });
        is_named
    }

    /// Goes on to `next`, asking first if that would drop unsaved work.
    pub(crate) fn leave_for(&mut self, next: Next) {
        self.notice_outside_change();
        self.collect_save(true);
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
            Next::Recover(autosave) => self.recover(&autosave),
            Next::Outer(level) if level >= self.nesting.outer.len() => {}
            // Each sequence on the way out is asked about in turn.
            next if !self.nesting.outer.is_empty() => {
                self.close_scene();
                if next != Next::Outer(self.nesting.outer.len()) {
                    self.leave_for(next);
                }
            }
            Next::Open(path) => self.open(&path),
            Next::Unsaved(sequence) => {
                self.start_empty();
                // As an edit, so that it is asked about before it is dropped.
                if self.apply_as("Open", Gesture::Single, Edit::Replace(sequence)).is_ok() {
                    self.say(format!("Opened {:?}, which has no file yet", self.sequence.name));
                }
            }
            Next::New | Next::Outer(_) => {
                // Where there is no game, nobody else would be there to film.
                let mut new = SequenceAsset::empty("untitled");
                new.tracks.extend(
                    self.sequence.tracks.iter().filter(|it| it.kind == STAND_IN_KIND).cloned(),
                );
                self.start_with(new);
                self.say("Started a new sequence");
            }
        }
    }

    /// Starts on `sequence` as **New** does on an empty one: it has no file yet, and nothing to undo or to lose.
    pub fn start_with(&mut self, sequence: SequenceAsset) {
        self.begin_file(sequence, None);
    }

    pub(super) fn start_empty(&mut self) {
        self.begin_file(SequenceAsset::empty("untitled"), None);
    }

    fn begin_file(&mut self, sequence: SequenceAsset, origin: Option<Origin>) {
        self.begin(sequence);
        self.mark_saved(self.current.document.clone(), origin);
    }

    fn mark_saved(&mut self, document: Snapshot, origin: Option<Origin>) {
        (self.file.saved, self.file.origin, self.file.noticed) = (document, origin, None);
        self.file.saved_before_damage = None;
        // Any autosave was made from the old file.
        self.file.autosave.revision = None;
        if !self.has_unsaved_changes() && !self.file.autosave.is_busy() {
            self.file.autosave.discard();
        }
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

    /// The names of the sequences that this one was opened from, the outermost first.
    pub(crate) fn outer_names(&self) -> impl Iterator<Item = &str> {
        self.nesting.outer.iter().map(|outer| outer.sequence.name.as_str())
    }

    /// Opens the file at `path`, which the selected clip plays. This sequence waits, with its undo steps and unsaved changes.
    pub(crate) fn open_scene(&mut self, path: &Path) {
        if self.nesting.outer.iter().chain([&*self]).any(|open| open.file_path() == path) {
            return self.warn(format!("{} is open already.", file_name(path)));
        }
        self.collect_save(true);
        let mut scene = Self::default();
        (scene.kinds, scene.current.revision) = (self.kinds.clone(), self.current.revision);
        scene.file.can_ask = self.file.can_ask;
        let folder = path.parent().unwrap_or(path).to_owned();
        scene.file.folder = Folder { path: folder, fixed_file: Some(path.to_owned()) };
        if let Err(refusal) = scene.try_open(path) {
            return self.warn(refusal);
        }
        self.autosave();
        scene.nesting.length_when_opened = scene.sequence.duration();
        (self.playing, scene.nesting.outer) = (false, take(&mut self.nesting.outer));
        let film = replace(self, scene);
        self.nesting.outer.push(film);
        self.say(format!("Editing {}", file_name(path)));
        self.offer_autosave(&file_name(path));
    }

    /// Goes back to the sequence that nests this one.
    fn close_scene(&mut self) {
        let Some(mut film) = self.nesting.outer.pop() else { return };
        self.file.autosave.discard();
        film.nesting.outer = take(&mut self.nesting.outer);
        film.file.just_saved.append(&mut self.file.just_saved);
        // A revision names one version of one document.
        film.current.revision = self.current.revision + 1;
        let scene = replace(self, film);
        self.say(format!("Back in {}", self.sequence.name));
        self.fit_clip(scene.nesting.length_when_opened, scene.file.saved.to_sequence().duration());
    }

    /// If the selected clip played a scene of `old` seconds to its end, makes it play one of `new` seconds to its end.
    fn fit_clip(&mut self, old: f32, new: f32) {
        let item @ EditorSelection::Clip { track, clip } = self.selection else { return };
        if let Some(clip) = clip_at(&self.sequence, track, clip)
            && let Some(scene) = clip.data::<NestedSequence>()
            && (scene.offset + clip.duration * scene.rate - old).abs() < 1e-3
            && (new - old).abs() > 1e-3
        {
            _ = self.apply(Edit::Ripple { item, end: clip.end() + (new - old) / scene.rate });
        }
    }

    /// Saves the sequence, asking first if that would replace a file that is not its own.
    pub(crate) fn save(&mut self) {
        if self.file.awaited_edits > 0 {
            self.file.saves_again = true;
            self.say("Saving as soon as the shot is placed…");
        } else if self.is_saving() {
            self.file.saves_again = true;
        } else {
            self.start_save(None, !self.file.can_ask);
        }
    }

    /// An edit that was awaited has been made, or given up.
    #[cfg(feature = "editor")]
    pub(crate) fn end_awaited_edit(&mut self) {
        self.file.awaited_edits = self.file.awaited_edits.saturating_sub(1);
        if self.file.awaited_edits == 0 && std::mem::take(&mut self.file.saves_again) {
            self.save();
        }
    }

    fn start_save(&mut self, next: Option<Next>, may_replace: bool) {
        self.collect_save(true);
        self.notice_outside_change();
        self.link_to_matching_file();
        let (path, has_changes) = (self.file_path(), self.has_unsaved_changes());
        let (document, origin) = (self.current.document.clone(), self.file.origin.clone());
        let bytes = document.size_up_to(SMALL_FILE).max(self.file.size());
        self.say(format!("Saving {}…", file_name(&path)));
        let save = Save { path: path.clone(), document, origin, has_changes, may_replace };
        self.file.saving.start(bytes, move || (path, next, save.run()));
        self.collect_save(false);
    }

    /// Takes in a save that is over, or with `waits` any save.
    pub(crate) fn collect_save(&mut self, waits: bool) {
        let Some((path, next, saved)) = self.file.saving.collect(waits) else { return };
        let (name, saves_again) = (file_name(&path), take(&mut self.file.saves_again));
        let note = match saved {
            Err(cause) => {
                return self
                    .warn(format!("Could not save {name}: {cause}. The sequence is still here."));
            }
            Ok(Saved::NeedsConsent) => {
                return self.file.question = Some(Question::Overwrite(path, next));
            }
            Ok(Saved::Unchanged) => " (nothing had changed)".into(),
            Ok(Saved::Written { document, origin, asset, note }) => {
                self.mark_saved(document, Some(origin));
                self.file.just_saved.push((path, *asset));
                note
            }
        };
        match self.is_playable() {
            true => self.say(format!("Saved {name}{note}")),
            false => self.warn(format!("Saved {name}, though it cannot play yet{note}")),
        }
        if saves_again && self.has_unsaved_changes() {
            self.start_save(next, !self.file.can_ask);
            self.collect_save(waits);
        } else if let Some(next) = next {
            self.leave_for(next);
        }
    }

    pub(crate) fn answer(&mut self, answer: Answer) {
        let Some(question) = self.file.question.take() else { return };
        match (question, answer) {
            (Question::Unsaved(next), Answer::Yes) => self.start_save(Some(next), false),
            (Question::Unsaved(next), Answer::No) => self.go_on(next),
            (Question::Overwrite(_, next), Answer::Yes) => self.start_save(next, true),
            (Question::OverwriteAs(_, name), Answer::Yes) => {
                if self.move_to_name(&name) {
                    self.start_save(None, true);
                }
            }
            (Question::ChangedOnDisk(path), Answer::Yes) => self.reload(&path),
            (Question::Recover(autosave), Answer::Yes) => self.leave_for(Next::Recover(autosave)),
            (Question::Recover(autosave), Answer::No) => self.discard_autosave(&autosave),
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
            self.mark_saved(
                self.current.document.clone(),
                Some(Origin::new(&self.file_path(), bytes)),
            );
        }
    }

    /// Reloads the sequence's file if its contents have changed, or asks if there are unsaved edits.
    pub(crate) fn watch_file(&mut self) {
        let file = &mut self.file;
        let is_free = file.question.is_none() && !file.saving.is_busy();
        let Some(Origin { path, bytes, .. }) = file.origin.clone().filter(|_| is_free) else {
            return;
        };
        if !file.watching.is_busy() {
            let (path, known) = (path.clone(), bytes.clone());
            file.watching.start(known.len(), move || {
                let found = read_limited(&path).ok();
                let other = (found.as_deref() != Some(&known)).then(|| FixedHasher.hash_one(found));
                (known, other)
            });
        }
        // A look that began before a save says nothing about the saved file.
        let look = file.watching.collect(false).filter(|(known, _)| Arc::ptr_eq(known, &bytes));
        let Some((_, other)) = look else { return };
        if replace(&mut file.noticed, other) == other {
            return;
        }
        if other.is_none() {
            if let Some(saved) = file.saved_before_damage.take() {
                self.mark_saved(saved, self.file.origin.clone());
                self.say(format!("{} is back as it was", file_name(&path)));
            }
            return;
        }
        match read(&path) {
            Err(refusal) => {
                // The only good copy is now the one in memory.
                let saved = take(&mut self.file.saved);
                self.file.saved_before_damage.get_or_insert(saved);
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
        let Some((sequence, origin)) = self.or_warn(read_named(path)) else { return };
        self.sequence = sequence;
        self.record_change(RELOAD);
        self.mark_saved(self.current.document.clone(), Some(origin));
        self.say(format!("Reloaded {}, which changed on disk", file_name(path)));
    }
}
