//! The loudness of each sound file over time, worked out in the background.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::state::Ui;
use crate::{
    sequence::Track,
    tracks::{Pcm, Sound, TrackKind},
    viewfinder::ViewfinderSession,
};

const PEAKS_PER_SECOND: f32 = 100.0;

enum Waveform {
    Loading(Task<Vec<f32>>),
    /// Empty for a file that cannot be read.
    Ready(Vec<f32>),
}

#[derive(Default)]
pub struct Waveforms {
    files: HashMap<String, Waveform>,
    seen: Option<Arc<[Track]>>,
}

impl Waveforms {
    /// How loud `sound` is at most, from 0 to 1, between two times counted from its clip's start.
    pub fn peak(&self, sound: &Sound, from: f32, to: f32) -> Option<f32> {
        let Waveform::Ready(peaks) = self.files.get(&sound.file)? else { return None };
        let [first, last] = [from, to].map(|t| ((t + sound.offset) * PEAKS_PER_SECOND) as usize);
        let at = |index: usize| {
            peaks.get(if sound.looping { index.checked_rem(peaks.len())? } else { index })
        };
        // Zoomed far out, a few dozen looks say as much as all.
        (first..=last)
            .step_by(1 + last.saturating_sub(first) / 32)
            .filter_map(at)
            .copied()
            .reduce(f32::max)
    }
}

pub(super) fn load(mut ui: ResMut<Ui>, session: Res<ViewfinderSession>, server: Res<AssetServer>) {
    let Ui { is_open, is_dirty, waveforms, .. } = ui.bypass_change_detection();
    if !*is_open {
        // The files may have changed by the next time.
        return *waveforms = default();
    }
    let tracks = session.baked().tracks();
    if !waveforms.seen.replace(tracks.clone()).is_some_and(|seen| Arc::ptr_eq(&seen, tracks)) {
        let clips =
            tracks.iter().filter(|track| track.kind == Sound::NAME).flat_map(|track| &track.clips);
        for sound in
            clips.filter_map(|clip| clip.data::<Sound>()).filter(|sound| sound.fault().is_none())
        {
            waveforms.files.entry(sound.file).or_insert_with_key(|file| {
                let pcm = Pcm::load(server.clone(), file.clone());
                Waveform::Loading(AsyncComputeTaskPool::get().spawn(async {
                    pcm.await.map(|pcm| pcm.peaks(PEAKS_PER_SECOND)).unwrap_or_default()
                }))
            });
        }
    }
    for waveform in waveforms.files.values_mut() {
        if let Waveform::Loading(task) = waveform
            && let Some(peaks) = check_ready(task)
        {
            (*waveform, *is_dirty) = (Waveform::Ready(peaks), true);
        }
    }
}
