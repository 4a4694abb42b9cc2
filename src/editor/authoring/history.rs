//! Versions of the document, for undo.

use std::{fmt::Debug, mem::take, sync::Arc};

use super::selection::EditorSelection;
use crate::sequence::{Rig, SequenceAsset, Shot};

/// Steps that can be undone.
const DEPTH: usize = 1000;

/// Equality under which a broken file's NaN is still the same NaN.
fn same<T: PartialEq + Debug>(a: &T, b: &T) -> bool {
    a == b || (T::ne(a, a) && format!("{a:?}") == format!("{b:?}"))
}

/// One version of the document. It shares what did not change with the version before.
#[derive(Clone, Debug, Default)]
pub(super) struct Snapshot {
    shots: Vec<Arc<Shot>>,
    /// The document without its shots.
    rest: Arc<SequenceAsset>,
}

impl Snapshot {
    /// The version that `sequence` is now. It is borrowed mutably only to set its shots aside.
    pub fn next(&self, sequence: &mut SequenceAsset) -> Self {
        let shots = take(&mut sequence.shots);
        let rest = if same(&*self.rest, sequence) {
            self.rest.clone()
        } else {
            Arc::new(sequence.clone())
        };
        // Adding or removing a shot shifts the later ones by the difference in count.
        let shift = self.shots.len().wrapping_sub(shots.len());
        let shared = |(index, shot): (usize, &Shot)| {
            let mut candidates =
                [index, index.wrapping_add(shift)].into_iter().filter_map(|at| self.shots.get(at));
            candidates
                .find(|old| same(&***old, shot))
                .cloned()
                .unwrap_or_else(|| Arc::new(shot.clone()))
        };
        let next = Self { shots: shots.iter().enumerate().map(shared).collect(), rest };
        sequence.shots = shots;
        next
    }

    /// A copy of the document.
    pub fn to_sequence(&self) -> SequenceAsset {
        let shots = self.shots.iter().map(|shot| (**shot).clone()).collect();
        SequenceAsset { shots, ..(*self.rest).clone() }
    }

    /// About how many bytes its file takes, counted no further than `limit`.
    pub fn size_up_to(&self, limit: usize) -> usize {
        const LINE: usize = 100;
        let of_shot = |shot: &Arc<Shot>| {
            let numbers: usize =
                shot.scalar_tracks().iter().map(|(_, track)| track.keys.len()).sum();
            let points = if let Rig::Rail { points, .. } = &shot.rig { points.len() } else { 0 };
            LINE * (4 + shot.camera_keys().len() + numbers + points)
        };
        let rest = &self.rest;
        let clips = rest
            .tracks
            .iter()
            .flat_map(|track| &track.clips)
            .map(|clip| LINE + clip.data.as_str().len());
        let cues = rest.actors.iter().map(|actor| LINE * actor.cues.len());
        let lines = [LINE * (rest.texts.len() + rest.markers.len())];
        let mut sizes =
            lines.into_iter().chain(self.shots.iter().map(of_shot)).chain(cues).chain(clips);
        sizes.try_fold(0, |sum, size| Some(sum + size).filter(|sum| *sum < limit)).unwrap_or(limit)
    }

    pub fn shares_shot(&self, other: &Self, index: usize) -> bool {
        matches!((self.shots.get(index), other.shots.get(index)), (Some(a), Some(b)) if Arc::ptr_eq(a, b))
    }

    pub fn shares_rest(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rest, &other.rest)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.shots.len() == other.shots.len()
            && self.shots.iter().zip(&other.shots).all(|(a, b)| Arc::ptr_eq(a, b) || same(a, b))
            && (self.shares_rest(other) || same(&self.rest, &other.rest))
    }

    /// Turns `sequence`, which is the version `current`, into this one.
    pub fn restore(&self, sequence: &mut SequenceAsset, current: &Self) {
        let mut old = take(&mut sequence.shots).into_iter();
        if !self.shares_rest(current) {
            *sequence = (*self.rest).clone();
        }
        let shot = |(index, shot): (usize, &Arc<Shot>)| {
            old.next()
                .filter(|_| self.shares_shot(current, index))
                .unwrap_or_else(|| (**shot).clone())
        };
        sequence.shots = self.shots.iter().enumerate().map(shot).collect();
    }
}

/// A named change, and the state on its other side.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub name: String,
    pub document: Snapshot,
    pub selection: EditorSelection,
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub past: Vec<Step>,
    pub future: Vec<Step>,
    /// The gesture that made the newest step, while it can still add to it.
    pub open_gesture: Option<u64>,
    /// What could be redone before the newest step, in case that step is withdrawn.
    replaced_future: Vec<Step>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.replaced_future = take(&mut self.future);
        if self.past.len() == DEPTH {
            self.past.remove(0);
        }
        self.past.push(step);
    }

    /// Removes the step that was just recorded, as if it never had been.
    pub fn withdraw(&mut self) -> Option<Step> {
        self.future = take(&mut self.replaced_future);
        self.past.pop()
    }
}
