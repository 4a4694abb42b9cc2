//! One file, baked, with its track clips, text blocks and cues as one list of clips.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Cue,
    kind::{ClipData, Nesting, TrackKinds},
    part::Timing,
};
use crate::sequence::{Problem, SequenceAsset, eval::CompiledSequence, usable_length};

pub(crate) struct BakedFile {
    /// The default for one that is no asset.
    pub handle: Handle<SequenceAsset>,
    /// What to call it in the log.
    pub label: String,
    pub sequence: Arc<CompiledSequence>,
    /// Those that can play, in document order: of its tracks, its texts, and its actors.
    pub clips: Arc<[Arc<FileClip>]>,
    /// Why the others cannot.
    pub problems: Vec<Problem>,
}

pub(crate) struct FileClip {
    /// Its place in the document's `tracks` or `actors`.
    pub track: usize,
    /// Its place in that, or in `texts`.
    pub index: usize,
    /// In its file's seconds.
    pub timing: Timing,
    pub duration: f32,
    pub target: Option<String>,
    /// See [`TrackKinds::bit`].
    pub kind_bit: u64,
    pub data: ClipData,
}

impl FileClip {
    /// Its list in the document (0 for the tracks, or else the bit of its kind), and its places there. This gives the document's order.
    fn place(&self) -> (u64, usize, usize) {
        (self.kind_bit & (TrackKinds::TEXTS | TrackKinds::CUES), self.track, self.index)
    }

    /// Whether all that it was baked from in `old` is in the same place in `new`.
    fn is_unchanged(&self, old: &CompiledSequence, new: &CompiledSequence) -> bool {
        let (both, (list, track, index)) = ([old, new], self.place());
        match list {
            TrackKinds::TEXTS => old.texts().get(index) == new.texts().get(index),
            TrackKinds::CUES => {
                let actors = both.map(|it| it.actors().get(track));
                let [old, new] = actors.map(|it| it.map(|it| (&it.target, it.cues.get(index))));
                old == new
            }
            _ => {
                let [old, new] = both.map(|it| {
                    let it = it.tracks().get(track)?;
                    Some((&it.kind, it.mute, it.entity_name(), it.clips.get(index)))
                });
                old == new
            }
        }
    }
}

impl BakedFile {
    /// Clips that `earlier` has too are not read again.
    pub fn new(
        kinds: &TrackKinds,
        handle: Handle<SequenceAsset>,
        label: String,
        sequence: Arc<CompiledSequence>,
        earlier: Option<&Self>,
    ) -> Self {
        let tracks = sequence.tracks();
        if let Some(earlier) = earlier.filter(|old| Arc::ptr_eq(old.sequence.tracks(), tracks)) {
            return Self {
                handle,
                label,
                sequence,
                clips: earlier.clips.clone(),
                problems: vec![],
            };
        }
        let kept = earlier.iter().flat_map(|old| {
            old.clips.iter().filter(|clip| clip.is_unchanged(&old.sequence, &sequence))
        });
        let mut clips: Vec<_> = kept.cloned().collect();
        let kept: Vec<_> = clips.iter().map(|clip| clip.place()).collect();
        let is_new = |list, track, index| kept.binary_search(&(list, track, index)).is_err();
        let mut add = |track, index, times: [f32; 4], target: Option<&str>, kind_bit, data| {
            let (start, target) = (times[0], target.map(String::from));
            let [_, duration, fade_in, fade_out] = times.map(usable_length);
            let timing = Timing { start, end: start + duration, fade_in, fade_out };
            let clip = FileClip { track, index, timing, duration, target, kind_bit, data };
            clips.extend(start.is_finite().then(|| Arc::new(clip)));
        };
        let is_new_clip = |track, index| is_new(0, track, index);
        let problems = kinds.read_some_clips(tracks, is_new_clip, |track, index, data| {
            let (owner, it) = (&tracks[track], &tracks[track].clips[index]);
            if !owner.mute {
                let times = [it.start, it.duration, it.fade_in, it.fade_out];
                add(track, index, times, owner.entity_name(), kinds.bit(data.kind), data);
            }
        });
        let texts = sequence.texts().iter().enumerate();
        for (index, it) in texts.filter(|it| is_new(TrackKinds::TEXTS, 0, it.0)) {
            let times = [it.start, it.duration, it.fade_in, it.fade_out];
            add(0, index, times, None, TrackKinds::TEXTS, ClipData::plain("", it.clone()));
        }
        for (track, actor) in sequence.actors().iter().enumerate() {
            let cues = actor.cues.iter().enumerate();
            for (index, it) in cues.filter(|it| is_new(TrackKinds::CUES, track, it.0)) {
                let times =
                    [it.start, it.duration, it.fade_in, if it.stays { 0.0 } else { it.fade_out }];
                let data = Cue { target: actor.target.clone(), cue: it.clone() }.into_data();
                add(track, index, times, actor.target.entity_name(), TrackKinds::CUES, data);
            }
        }
        clips.sort_by_key(|clip| clip.place());
        Self { handle, label, sequence, clips: clips.into(), problems }
    }

    /// The clips that play other files.
    pub fn nesting_clips(&self) -> impl Iterator<Item = (&Arc<FileClip>, &Nesting)> {
        self.clips.iter().filter_map(|clip| Some((clip, clip.data.plan.nesting.as_ref()?)))
    }

    /// Seconds. A game's own kind may nest a sequence past what the document takes for its end.
    pub fn duration(&self) -> f32 {
        let ends = self.nesting_clips().map(|(clip, _)| clip.timing.end);
        ends.filter(|end| end.is_finite()).fold(self.sequence.duration(), f32::max)
    }
}
