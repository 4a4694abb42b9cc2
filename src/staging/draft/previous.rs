//! An earlier draft as it is now: its steps, and what a designer has done to each.
//!
//! Each thing belongs to the step of the screenplay in which it starts.

use std::collections::{HashMap, HashSet};

use super::{
    items::{Item, Spaces, numbered_id, role_code},
    matching::Sign,
    step::Step,
};
use crate::{
    sequence::{SequenceAsset, Shot},
    timeline::kind::TrackKind,
    tracks::{Drafted, NestedSequence, StandIn},
};

/// Seconds within which two times are one.
pub(super) const SLACK: f32 = 0.005;

pub(super) struct OldStep {
    pub record: Drafted,
    pub start: f32,
    /// As the designer has left it.
    pub secs: f32,
    /// What the designer has added or changed in it.
    pub touched: Vec<Item>,
    /// The entries of its record whose items the designer has changed or deleted.
    pub overruled: Vec<String>,
    /// The shots that are as they were drafted.
    pub shots: Vec<Shot>,
    /// The role and the id of each line.
    pub lines: Vec<(String, String)>,
}

#[derive(Default)]
pub(super) struct Previous {
    pub steps: Vec<OldStep>,
    /// What starts before the first step, and after the last.
    pub before: Vec<Item>,
    pub after: Vec<Item>,
    pub start: f32,
    pub end: f32,
}

pub(super) fn step_at(starts: &[f32], t: f32) -> Option<usize> {
    starts.partition_point(|start| *start <= t + SLACK).checked_sub(1)
}

/// The keys of a script's steps, by the ids that they have in a file whose records hold no keys.
pub(super) struct KeysById(HashMap<String, String>);

impl KeysById {
    pub fn of<'a>(steps: impl Iterator<Item = &'a Step>) -> Self {
        /// Uses of the same words that the writer may have cut since.
        const SPARE: usize = 8;
        let (mut uses, mut keys) = (HashMap::<_, usize>::new(), HashMap::new());
        steps.for_each(|step| *uses.entry(&step.key).or_default() += 1);
        for (key, count) in uses {
            let words = key.split([':', '+']).nth(1).unwrap_or_default();
            let id = |number: usize| (numbered_id(words, number), key.clone());
            keys.extend((1..=count + SPARE).map(id));
        }
        Self(keys)
    }
}

impl Previous {
    /// A sequence that was not drafted is kept whole, and the draft follows it.
    pub fn of(sequence: &SequenceAsset, keys: &KeysById) -> Self {
        let (records, mut items): (Vec<_>, Vec<_>) =
            Item::all_of(sequence).partition(Item::is_clip_of::<Drafted>);
        let old_step = |item: Item| {
            let (record, clip) = item.clip_of::<Drafted>().filter(|it| it.1.start.is_finite())?;
            let (start, secs) = (clip.start, clip.end() - clip.start);
            let (touched, overruled, shots, lines) = Default::default();
            Some(OldStep { record, start, secs, touched, overruled, shots, lines })
        };
        let mut steps: Vec<_> = records.into_iter().filter_map(old_step).collect();
        steps.sort_by(|a, b| a.start.total_cmp(&b.start));
        let starts: Vec<_> = steps.iter().map(|step| step.start).collect();
        // Time that was inserted between two steps counts toward the first.
        for (step, next) in steps.iter_mut().zip(starts.iter().skip(1)) {
            step.secs = next - step.start;
        }
        let start = starts.first().copied().unwrap_or(sequence.duration());
        let end = steps.last().map_or(start, |last| last.start + last.secs);
        let mut previous = Self { steps, start, end, ..Self::default() };

        let mut untouched = HashSet::new();
        items.sort_by(|a, b| a.start().total_cmp(&b.start()));
        for item in items {
            // The cast belongs to no step.
            let step = step_at(&starts, item.start()).filter(|_| !item.is_clip_of::<StandIn>());
            let Some(step) = step.map(|index| &mut previous.steps[index]) else {
                previous.before.push(item);
                continue;
            };
            let record = &mut step.record;
            let spaces = if record.key.is_empty() { Spaces::Ignored } else { Spaces::Counted };
            let print = item.fingerprint(&record.id, step.start, spaces);
            step.lines.extend(item.line_id().map(|id| (item.role(), id)));
            if record.file.is_empty() && plays_scene(record) {
                record.file.extend(item.clip_of::<NestedSequence>().map(|it| it.0.file));
            }
            match (record.made.contains(&print) && untouched.insert(print), item) {
                (true, Item::Shot(shot)) => step.shots.push(*shot),
                (true, _) => {}
                (false, item) if item.start() >= end - SLACK => previous.after.push(item),
                (false, item) => step.touched.push(item),
            }
        }
        for OldStep { record, overruled, .. } in &mut previous.steps {
            let is_gone = |entry: &&str| {
                entry.split_once(':').is_some_and(|(_, print)| !untouched.contains(print))
            };
            *overruled = record.made.split(' ').filter(is_gone).map(String::from).collect();
            if record.key.is_empty() {
                record.key.clone_from(keys.0.get(&record.id).unwrap_or(&record.id));
            }
        }
        previous
    }

    /// All of `sequence` is the designer's own, and the draft follows it.
    pub fn kept_whole(sequence: &SequenceAsset) -> Self {
        let end = sequence.duration();
        Self { before: Item::all_of(sequence).collect(), start: end, end, ..Self::default() }
    }

    pub fn signs(&self) -> Vec<Sign<'_>> {
        self.steps.iter().map(|it| Sign { key: &it.record.key, text: &it.record.text }).collect()
    }
}

/// What an earlier draft has noted of each of its steps.
pub(super) fn records(sequence: &SequenceAsset) -> impl Iterator<Item = Drafted> {
    let tracks = sequence.tracks.iter().filter(|track| track.kind == Drafted::NAME);
    tracks.flat_map(|track| &track.clips).filter_map(|clip| clip.data())
}

/// Whether the draft made this step to play a scene's file.
fn plays_scene(record: &Drafted) -> bool {
    let role = role_code(&format!("{} ", NestedSequence::NAME), 1);
    record.made.split(' ').any(|entry| entry.split_once(':').is_some_and(|it| it.0 == role))
}

/// Whether `sequence` was drafted as a film with a file for each scene. `None` if it was not drafted.
pub(super) fn is_film(sequence: &SequenceAsset) -> Option<bool> {
    records(sequence).map(|record| plays_scene(&record)).reduce(|a, b| a || b)
}

/// The asset paths of the scenes that were drafted for `film`, which [`DraftOptions::previous_scenes`](super::DraftOptions) should hold.
pub fn scene_files(film: &SequenceAsset) -> Vec<String> {
    let steps = Previous::of(film, &KeysById(HashMap::new())).steps.into_iter();
    steps.map(|step| step.record.file).filter(|file| !file.is_empty()).collect()
}
