//! One file, baked, with the data of its clips read.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::kind::{ClipData, Nesting, TrackKinds};
use crate::{
    base::{language, warnings::Warnings},
    sequence::{Clip, SequenceAsset, eval::CompiledSequence},
};

pub(crate) struct BakedFile {
    pub handle: Handle<SequenceAsset>,
    /// What to call it in the log.
    pub label: String,
    pub sequence: Arc<CompiledSequence>,
    /// Those that can play, in document order.
    pub clips: Arc<[Arc<FileClip>]>,
    /// For each text, its languages, each with its wording.
    translations: Arc<HashMap<String, Vec<(String, String)>>>,
}

pub(crate) struct FileClip {
    pub track: usize,
    /// Its place in that track.
    pub index: usize,
    pub data: ClipData,
}

/// What to call a sequence in the log.
pub(super) fn label(handle: &Handle<SequenceAsset>, asset: Option<&SequenceAsset>) -> String {
    match (handle.path(), asset) {
        (Some(path), _) => path.to_string(),
        (None, Some(asset)) => format!("sequence {:?}", asset.name),
        (None, None) => "a sequence".into(),
    }
}

impl BakedFile {
    /// Warns of each clip that cannot play. Tracks that `earlier` has too are not read again.
    pub fn new(
        world: &mut World,
        (handle, label): (Handle<SequenceAsset>, String),
        sequence: Arc<CompiledSequence>,
        earlier: Option<&Self>,
    ) -> Self {
        let tracks = sequence.tracks();
        if let Some(earlier) = earlier.filter(|old| Arc::ptr_eq(old.sequence.tracks(), tracks)) {
            let (clips, translations) = (earlier.clips.clone(), earlier.translations.clone());
            return Self { handle, label, sequence, clips, translations };
        }
        let mut clips = Vec::new();
        let problems = world.resource::<TrackKinds>().read_clips(tracks, |track, index, data| {
            if !tracks[track].mute && tracks[track].clips[index].start.is_finite() {
                clips.push(Arc::new(FileClip { track, index, data }));
            }
        });
        let place = handle.path().map(|path| format!("{path}: ")).unwrap_or_default();
        for problem in problems {
            world.resource_mut::<Warnings>().say(format!("{place}{problem}"));
        }
        let mut translations = HashMap::<_, Vec<_>>::new();
        for [text, language, wording] in
            clips.iter().flat_map(|it| it.data.plan.translations.clone())
        {
            translations.entry(text).or_default().push((language, wording));
        }
        Self { handle, label, sequence, clips: clips.into(), translations: translations.into() }
    }

    /// The wording in `language` of a text block or a speaker's name.
    pub fn translation(&self, text: &str, language: &str) -> Option<&str> {
        let versions = self.translations.get(text)?.iter();
        language::nearest(language, versions.map(|(tag, wording)| (tag.as_str(), wording.as_str())))
    }

    /// The clip as the document has it.
    pub fn written(&self, clip: &FileClip) -> &Clip {
        &self.sequence.tracks()[clip.track].clips[clip.index]
    }

    /// The clips that play other files.
    pub fn nesting_clips(&self) -> impl Iterator<Item = (&Arc<FileClip>, &Nesting)> {
        self.clips.iter().filter_map(|clip| Some((clip, clip.data.plan.nesting.as_ref()?)))
    }

    /// Seconds. A game's own kind may nest a sequence past what the document takes for its end.
    pub fn duration(&self) -> f32 {
        let ends = self.nesting_clips().map(|(clip, _)| self.written(clip).end());
        ends.filter(|end| end.is_finite()).fold(self.sequence.duration(), f32::max)
    }
}
