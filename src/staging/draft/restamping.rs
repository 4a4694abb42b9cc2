//! Keeping a draft's records true when a tool changes it, so that the change is not taken for a designer's.

use std::collections::HashSet;

use super::{
    items::{Item, Spaces, tidy},
    previous::step_at,
};
use crate::{
    exchange::interchange::languages::entries::{change, clips_of},
    sequence::SequenceAsset,
    tracks::Drafted,
};

/// Whether the next draft will give a step the time that a tool has added to it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AddedTime {
    Drafted,
    /// It counts as the designer's, which the next draft keeps.
    Kept,
}

struct Record {
    track: usize,
    clip: usize,
    start: f32,
    end: f32,
    data: Drafted,
}

/// In order of time.
fn records(sequence: &SequenceAsset) -> Vec<Record> {
    let record = |(track, clip, it, data): (_, _, &crate::sequence::Clip, _)| Record {
        track,
        clip,
        start: it.start,
        end: it.end(),
        data,
    };
    let mut all: Vec<_> = clips_of(sequence).map(record).collect();
    all.sort_by(|a, b| a.start.total_cmp(&b.start));
    all
}

/// Each item's step and its fingerprint there, role by role. It is `None` for one that lies before all steps.
fn prints(sequence: &SequenceAsset, records: &[Record]) -> Vec<(String, Option<(usize, String)>)> {
    let starts: Vec<_> = records.iter().map(|it| it.start).collect();
    let print = |item: Item| {
        let print = step_at(&starts, item.start()).map(|step| {
            let Record { start, data, .. } = &records[step];
            let spaces = if data.key.is_empty() { Spaces::Ignored } else { Spaces::Counted };
            (step, item.fingerprint(&data.id, *start, spaces))
        });
        (item.role(), print)
    };
    let items = Item::all_of(sequence).filter(|item| !item.is_clip_of::<Drafted>());
    let mut all: Vec<_> = items.map(print).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

/// Whatever was as drafted in `old` counts as drafted in `new`, in which items have only changed their data and their times.
pub(crate) fn restamp(old: &SequenceAsset, new: &mut SequenceAsset, time: AddedTime) {
    let (before, mut after) = (records(old), records(new));
    if before.is_empty() || before.len() != after.len() {
        return;
    }
    let (was, is) = (prints(old, &before), prints(new, &after));
    let roles = was.chunk_by(|a, b| a.0 == b.0).filter_map(|was| {
        let first = is.partition_point(|it| it.0 < was[0].0);
        let is = is[first..].chunk_by(|a, b| a.0 == b.0).next()?;
        // With one split or added, there is no telling which is which.
        (is.len() == was.len() && is[0].0 == was[0].0).then(|| was.iter().zip(is))
    });
    let mut changed = HashSet::new();
    for ((_, was), (_, is)) in roles.flatten() {
        if let (Some((step, was)), Some((_, is))) = (was, is)
            && was != is
        {
            after[*step].data.made = after[*step].data.made.replacen(was, is, 1);
            changed.insert(*step);
        }
    }
    for (step, (was, mut is)) in before.iter().zip(after).enumerate() {
        let added = tidy((is.end - is.start) - (was.end - was.start));
        if time == AddedTime::Drafted && added > 0.0 {
            is.data.secs = tidy(is.data.secs + added);
        } else if !changed.contains(&step) {
            continue;
        }
        // It has just been read, so it can be written.
        _ = change(&mut new.tracks[is.track].clips[is.clip].data, |data| *data = is.data);
    }
}
