//! The working sequence, and the one way to change it.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    edit::{Edit, EditError},
    file_state::FileState,
    history::{History, Snapshot, Step},
    items,
    numbers::{LATEST, on_frame, within},
    preview_state::{Offered, PreviewState, Trial},
    selection::EditorSelection,
    side_effects::Census,
};
use crate::{
    sequence::{
        SequenceAsset,
        eval::{BakeError, CompiledSequence, Unchanged, bake_draft},
    },
    timeline::kind::TrackKinds,
};

/// What leads from the name of a revision to what else it has changed.
const BESIDES: &str = ". That also ";

/// The sequence that the viewfinder and the editor work on. It outlives ejecting.
///
/// Games may [`apply`](Self::apply) edits, or write these fields directly. A change to the sequence becomes a step that can be undone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{edit::Edit, prelude::*};
/// // One step that the designer can undo.
/// fn add_a_pause(mut session: ResMut<ViewfinderSession>) -> Result {
///     let at = session.playhead;
///     Ok(session.apply(Edit::InsertTime { at, secs: 1.0 })?)
/// }
/// ```
#[derive(Resource, Debug)]
pub struct ViewfinderSession {
    /// The document. Default: an empty one named "untitled".
    pub sequence: SequenceAsset,
    /// The shot under the playhead. Writing it moves the playhead there. Default: 0.
    pub armed_shot: usize,
    /// Seconds on the sequence's clock. Default: 0.
    pub playhead: f32,
    /// Whether the preview is running. Default: false.
    pub playing: bool,
    pub(crate) selection: EditorSelection,
    pub(crate) preview: PreviewState,
    pub(crate) status: Status,
    pub(crate) file: FileState,
    /// A copy of the game's, for edits that reach inside clips.
    pub(crate) kinds: TrackKinds,
    pub(crate) current: Version,
    pub(super) nesting: Nesting,
    history: History,
}

/// The document as we last saw it, and what it bakes to.
#[derive(Debug)]
pub(crate) struct Version {
    /// Counts changes of the document.
    pub revision: u64,
    pub(super) document: Snapshot,
    baked: Arc<CompiledSequence>,
    fault: Option<BakeError>,
}

/// Where a sequence that was opened as a nested scene came from.
#[derive(Debug, Default)]
pub(super) struct Nesting {
    /// The sequences that it was opened from, the outermost first.
    pub outer: Vec<ViewfinderSession>,
    /// Seconds that it lasted then.
    pub length_when_opened: f32,
}

/// What just happened, or why it could not.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Warning,
}

/// How an edit joins others in one undo step. The number tells one gesture from the next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gesture {
    /// A step of its own.
    Single,
    /// It adds to the edit before, as a flight or a run of nudges does.
    Adds(u64),
    /// It replaces the edit before, as a drag does, so that dragging back loses nothing.
    Replaces(u64),
}

impl Default for ViewfinderSession {
    fn default() -> Self {
        let mut sequence = SequenceAsset::empty("untitled");
        let document = Snapshot::default().next(&mut sequence);
        let (baked, fault) = bake_draft(&sequence, None);
        Self {
            sequence,
            armed_shot: 0,
            playhead: 0.0,
            playing: false,
            selection: default(),
            preview: default(),
            status: default(),
            file: FileState { saved: document.clone(), ..default() },
            kinds: TrackKinds::built_in(),
            current: Version { revision: 0, document, baked: Arc::new(baked), fault },
            nesting: default(),
            history: default(),
        }
    }
}

impl ViewfinderSession {
    /// The sequence, with any shot that cannot play held still.
    pub(crate) fn baked(&self) -> &Arc<CompiledSequence> {
        &self.current.baked
    }

    /// What the preview plays: the document, an edit that is being tried, or a draft that is on offer.
    pub(crate) fn previewed(&self) -> (&SequenceAsset, &Arc<CompiledSequence>) {
        self.preview
            .substitute()
            .map_or((&self.sequence, &self.current.baked), |it| (&it.sequence, &it.baked))
    }

    /// Whether the preview plays `offered`, or with `None` the document.
    pub(crate) fn previews(&self, offered: Option<&Arc<Offered>>) -> bool {
        self.preview.offered.as_ref().map(Arc::as_ptr) == offered.map(Arc::as_ptr)
    }

    pub(crate) fn preview_instead(&mut self, offered: Option<Arc<Offered>>) {
        (self.preview.offered, self.playing) = (offered, false);
        self.follow_sequence();
    }

    /// Has the preview show what `edit` would make, and with `None` the document again.
    pub(crate) fn try_out(&mut self, edit: Option<Edit>) {
        let trial = |edit: Edit| {
            let mut sequence = self.sequence.clone();
            let item = *edit.apply_in_place(&mut sequence, &self.kinds).ok()?.last()?;
            let span = items::span(&sequence, item)?;
            self.preview.silenced.leave_out(&mut sequence);
            Some(Trial::new(sequence, span))
        };
        self.preview.trial = edit.and_then(trial);
        self.playing &= self.preview.trial.is_none();
    }

    /// As [`Self::previewed`], without the document's lanes that are silenced.
    pub(crate) fn bake_audible(&mut self) -> Arc<CompiledSequence> {
        if let Some(offered) = self.preview.substitute() {
            return offered.baked.clone();
        }
        let (sequence, silenced) = (&mut self.sequence, &self.preview.silenced);
        if *silenced == default() {
            return self.current.baked.clone();
        }
        let whole = (sequence.texts.clone(), sequence.actors.clone(), sequence.tracks.clone());
        silenced.leave_out(sequence);
        let is_clean = self.current.fault.is_none();
        let unchanged = Unchanged { baked: &self.current.baked, shots: &|_| is_clean, rest: false };
        let (audible, _) = bake_draft(sequence, Some(unchanged));
        (sequence.texts, sequence.actors, sequence.tracks) = whole;
        Arc::new(audible)
    }

    pub(crate) fn is_playable(&self) -> bool {
        self.current.fault.is_none()
    }

    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.status = Status { text: text.into(), tone: Tone::Plain };
    }

    /// Puts the last edit in other words, and keeps what was said of its side effects.
    #[cfg(feature = "editor")]
    pub(crate) fn say_instead(&mut self, text: &str) {
        let rest = self.status.text.find(BESIDES).map_or("", |at| &self.status.text[at..]);
        self.say(format!("{text}{rest}"));
    }

    pub(crate) fn warn(&mut self, text: impl Into<String>) {
        self.status = Status { text: text.into(), tone: Tone::Warning };
    }

    /// The value of `result`. A refusal goes to the status line instead.
    pub(crate) fn or_warn<T>(&mut self, result: Result<T, impl Into<String>>) -> Option<T> {
        result.map_err(|refusal| self.warn(refusal)).ok()
    }

    /// Moves the playhead, and puts the camera back on the sequence.
    pub(crate) fn scrub_to(&mut self, t: f32) {
        (self.playhead, self.playing) = (within(t, 0.0, LATEST), false);
        self.follow_sequence();
    }

    pub(crate) fn follow_sequence(&mut self) {
        let (sequence, _) = self.previewed();
        if !sequence.shots.is_empty() || sequence.nests() {
            self.preview.flown_view = None;
        }
    }

    pub(crate) fn toggle_preview(&mut self) {
        let end = self.previewed().1.duration();
        if self.previewed().0.has_nothing() {
            return self.warn("There is nothing to preview yet. Key a shot first.");
        }
        self.playing = !self.playing;
        let range =
            self.preview.looped.clone().filter(|range| range.start < end).unwrap_or(0.0..end);
        if self.playing && !(range.start..range.end.min(end)).contains(&self.playhead) {
            self.playhead = range.start;
        }
        if !self.playing {
            self.playhead = on_frame(&self.sequence, self.playhead);
        }
        self.follow_sequence();
    }

    /// Makes `edit` as one step that can be undone. The status line says what happened.
    ///
    /// # Errors
    ///
    /// As [`Edit::apply`], and if it would stop a sequence that can play from playing.
    pub fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        self.apply_as(&edit.name(), Gesture::Single, edit).map(drop)
    }

    /// As [`Self::apply`], for the undo step `name`. Gives the items that the edit made or moved.
    pub(crate) fn apply_as(
        &mut self,
        name: &str,
        gesture: Gesture,
        edit: Edit,
    ) -> Result<Vec<EditorSelection>, EditError> {
        let id = match gesture {
            Gesture::Single => None,
            Gesture::Adds(id) | Gesture::Replaces(id) => Some(id),
        };
        if id.is_none() || id != self.history.open_gesture {
            self.notice_outside_change();
            self.history.open_gesture = None;
        }
        let before = self.step_here(name);
        let start = self
            .history
            .past
            .last()
            .filter(|_| self.history.open_gesture.is_some())
            .map(|step| step.document.clone());
        let base = start
            .as_ref()
            .filter(|_| matches!(gesture, Gesture::Replaces(_)))
            .unwrap_or(&before.document);
        base.restore(&mut self.sequence, &self.current.document);

        let was_playable = self.is_playable();
        let keeps_selection = edit.keeps_selection();
        let census = edit.revises().then(|| Census::of(&self.sequence));
        let outcome = edit.apply_in_place(&mut self.sequence, &self.kinds);
        let changed = base.next(&mut self.sequence);
        self.adopt(changed);
        let outcome = outcome.and_then(|items| match &self.current.fault {
            Some(fault) if was_playable => {
                Err(format!("That would stop the sequence from playing ({fault}).").into())
            }
            _ => Ok(items),
        });
        let items = outcome.map_err(|refusal| {
            self.go_to(&before.document);
            self.warn(refusal.clone());
            EditError(refusal)
        })?;
        if !keeps_selection {
            self.selection = items.last().copied().unwrap_or_default();
        }
        match start {
            Some(start) if start.is_same_as(&self.current.document) => {
                self.history.open_gesture = self.history.withdraw().and(None)
            }
            None if !before.document.is_same_as(&self.current.document) => {
                self.history.record(before);
                self.history.open_gesture = id;
            }
            _ => {}
        }
        self.follow_sequence();
        self.say(name);
        if let Some(changes) = census.and_then(|it| it.changes_to(&self.sequence)) {
            self.status.text += &format!("{BESIDES}{changes}");
        }
        Ok(items)
    }

    /// Closes the open undo step, so that the next edit begins another.
    pub(crate) fn end_gesture(&mut self) {
        self.history.open_gesture = None;
    }

    /// Takes back the open step, as if its gesture had never been made.
    pub(crate) fn cancel_gesture(&mut self, id: u64) {
        // A change by the game closes the gesture, and is not to be taken back with it.
        self.notice_outside_change();
        if self.history.open_gesture == Some(id)
            && let Some(step) = self.history.withdraw()
        {
            self.cross(step, "Cancelled");
        }
        self.say("Cancelled");
    }

    pub(crate) fn next_undo(&self) -> Option<&str> {
        self.history.past.last().map(|step| step.name.as_str())
    }

    pub(crate) fn next_redo(&self) -> Option<&str> {
        self.history.future.last().map(|step| step.name.as_str())
    }

    pub(crate) fn undo(&mut self) {
        self.notice_outside_change();
        let Some(step) = self.history.past.pop() else {
            return self.warn("There is nothing to undo.");
        };
        self.file.note_undo_of(&step.name);
        let reverse = self.cross(step, "Undid");
        self.history.future.push(reverse);
    }

    pub(crate) fn redo(&mut self) {
        self.notice_outside_change();
        let Some(step) = self.history.future.pop() else {
            return self.warn("There is nothing to redo.");
        };
        let reverse = self.cross(step, "Redid");
        self.history.past.push(reverse);
    }

    /// A step that leads back to how things stand now.
    fn step_here(&self, name: &str) -> Step {
        Step {
            name: name.into(),
            document: self.current.document.clone(),
            selection: self.selection,
        }
    }

    /// Goes to the other side of `step`, and gives the step that leads back.
    fn cross(&mut self, step: Step, verb: &str) -> Step {
        let back = self.step_here(&step.name);
        self.go_to(&step.document);
        (self.selection, self.history.open_gesture) = (step.selection, None);
        self.follow_sequence();
        self.say(format!("{verb}: {}", back.name));
        back
    }

    /// Takes in what the game wrote to `sequence`, and says whether it had.
    pub(crate) fn notice_outside_change(&mut self) -> bool {
        let changed = self.record_change("Change made by the game");
        self.file.may_match_disk |= changed;
        changed
    }

    /// Makes whatever was written to `sequence` an undo step, playable or not.
    pub(super) fn record_change(&mut self, name: &str) -> bool {
        let now = self.current.document.next(&mut self.sequence);
        if now.is_same_as(&self.current.document) {
            return false;
        }
        // A sequence handed over before any work began is where undo ends.
        if self.current.revision > 0 {
            self.history.record(self.step_here(name));
        }
        self.history.open_gesture = None;
        self.adopt(now);
        self.follow_sequence();
        true
    }

    /// Starts on another document, with no history.
    pub(super) fn begin(&mut self, sequence: SequenceAsset) {
        self.sequence = sequence;
        self.record_change("");
        (self.history, self.selection, self.preview.keyed_shot) = default();
        (self.preview.silenced, self.preview.looped, self.preview.route) = default();
        self.scrub_to(0.0);
    }

    fn go_to(&mut self, version: &Snapshot) {
        version.restore(&mut self.sequence, &self.current.document);
        self.adopt(version.clone());
    }

    /// Notes that `sequence` is now `version`, and bakes what changed.
    fn adopt(&mut self, version: Snapshot) {
        let is_clean = self.is_playable();
        let unchanged = Unchanged {
            baked: &self.current.baked,
            shots: &|index| is_clean && version.shares_shot(&self.current.document, index),
            rest: version.shares_rest(&self.current.document),
        };
        let (baked, fault) = bake_draft(&self.sequence, Some(unchanged));
        let revision = self.current.revision + 1;
        self.current = Version { revision, document: version, baked: Arc::new(baked), fault };
    }
}
