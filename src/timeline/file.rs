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
        let mut clips = Vec::new();
        let mut add = |track, index, times: [f32; 4], target: Option<&str>, kind_bit, data| {
            let (start, target) = (times[0], target.map(String::from));
            let [_, duration, fade_in, fade_out] = times.map(usable_length);
            let timing = Timing { start, end: start + duration, fade_in, fade_out };
            let clip = FileClip { track, index, timing, duration, target, kind_bit, data };
            clips.extend(start.is_finite().then(|| Arc::new(clip)));
        };
        let problems = kinds.read_clips(tracks, |track, index, data| {
            let (owner, it) = (&tracks[track], &tracks[track].clips[index]);
            if !owner.mute {
                let times = [it.start, it.duration, it.fade_in, it.fade_out];
                add(track, index, times, owner.entity_name(), kinds.bit(data.kind), data);
            }
        });
        for (index, it) in sequence.texts().iter().enumerate() {
            let times = [it.start, it.duration, it.fade_in, it.fade_out];
            add(0, index, times, None, TrackKinds::TEXTS, ClipData::plain("", it.clone()));
        }
        for (track, actor) in sequence.actors().iter().enumerate() {
            for (index, it) in actor.cues.iter().enumerate() {
                let times =
                    [it.start, it.duration, it.fade_in, if it.stays { 0.0 } else { it.fade_out }];
                let data = Cue { target: actor.target.clone(), cue: it.clone() }.into_data();
                add(track, index, times, actor.target.entity_name(), TrackKinds::CUES, data);
            }
        }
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
