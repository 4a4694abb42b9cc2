//! Sound in the editor: each file's loudness and length, read in the background, and hearing a scrub.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::workspace::{Redraw, Workspace};
use crate::{
    dialogue::{Line, Recordings},
    editor::{
        authoring::{Edge, Edit, EditorSelection, Gesture, clips::NEW_CLIP},
        viewfinder::ViewfinderSession,
    },
    playback::{reload::preload_again, screen::ScreenOwner},
    sequence::{Clip, Track},
    timeline::kind::TrackKind,
    tracks::{ActiveSounds, Pcm, Sound, SoundRole},
};

const PEAKS_PER_SECOND: f32 = 100.0;

/// Seconds that are heard after each move of the playhead.
const SCRUB_SECS: f32 = 0.1;

enum Waveform {
    Loading(Task<Vec<f32>>),
    /// Empty for a file that cannot be read.
    Ready(Vec<f32>),
}

#[derive(Resource, Default)]
pub struct SoundFiles {
    /// A new clip that is to last as long as its file, and the gesture that made it.
    pub to_fit: Option<(EditorSelection, u64)>,
    files: HashMap<String, Waveform>,
    seen: Option<Arc<[Track]>>,
}

/// What a clip of this kind plays: a sound, or a line's original recording.
pub fn sound_of(kind: &str, clip: &Clip) -> Option<Sound> {
    match kind {
        Sound::NAME => clip.data(),
        Line::NAME => Some(Sound::new(clip.data::<Line>()?.voice_in("")?, SoundRole::Voice)),
        _ => None,
    }
}

/// Has the editor show and play what is in `files` now, which have been written anew.
pub fn reread(world: &mut World, files: &[String]) {
    for file in files {
        #[cfg(feature = "audio")]
        crate::tracks::audio::reread(world, file);
        world.resource_mut::<Recordings>().forget(file);
        let mut known = world.resource_mut::<SoundFiles>();
        (known.seen, _) = (None, known.files.remove(file));
    }
    preload_again(world);
}

impl SoundFiles {
    /// Once its file has been read, gives the new clip that length, unless it has been changed meanwhile.
    fn fit_clip(&mut self, session: &mut ViewfinderSession) {
        let Some((item @ EditorSelection::Clip { track, clip }, gesture)) = self.to_fit.take()
        else {
            return;
        };
        let Some(track) = session.sequence.tracks.get(track) else { return };
        let Some(clip) = track.clips.get(clip) else { return };
        let is_new = clip.duration == NEW_CLIP || track.kind == Line::NAME;
        let sound = sound_of(&track.kind, clip).filter(|_| is_new);
        let Some(waveform) = sound.and_then(|it| self.files.get(&it.file)) else { return };
        let Waveform::Ready(peaks) = waveform else {
            self.to_fit = Some((item, gesture));
            return;
        };
        let rate = session.sequence.frames_per_second();
        let frames = (peaks.len() as f32 / PEAKS_PER_SECOND * rate - 1e-3).ceil();
        if frames <= 0.0 {
            return;
        }
        let edit = Edit::Trim { item, edge: Edge::End, time: clip.start + frames / rate };
        let selection = session.selection;
        _ = session.apply_as("Fit the clip to its sound", Gesture::Adds(gesture), edit);
        session.selection = selection;
    }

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

pub(super) fn load(
    workspace: Res<Workspace>,
    mut redraw: ResMut<Redraw>,
    mut sounds: ResMut<SoundFiles>,
    mut session: ResMut<ViewfinderSession>,
    server: Res<AssetServer>,
) {
    if !workspace.is_open {
        // The files may have changed by the next time.
        return *sounds = default();
    }
    let tracks = session.baked().tracks();
    if !sounds.seen.replace(tracks.clone()).is_some_and(|seen| Arc::ptr_eq(&seen, tracks)) {
        let all = tracks
            .iter()
            .flat_map(|track| track.clips.iter().filter_map(|clip| sound_of(&track.kind, clip)));
        for sound in all.filter(|sound| sound.fault().is_none()) {
            sounds.files.entry(sound.file).or_insert_with_key(|file| {
                let pcm = Pcm::load(server.clone(), file.clone());
                Waveform::Loading(AsyncComputeTaskPool::get().spawn(async {
                    pcm.await.map(|pcm| pcm.peaks(PEAKS_PER_SECOND)).unwrap_or_default()
                }))
            });
        }
    }
    for waveform in sounds.files.values_mut() {
        if let Waveform::Loading(task) = waveform
            && let Some(peaks) = check_ready(task)
        {
            (*waveform, redraw.0) = (Waveform::Ready(peaks), true);
        }
    }
    // An edit in the middle of a drag would end that drag's undo step.
    if !workspace.input.is_pressing && !workspace.input.is_typing {
        sounds.fit_clip(&mut session);
    }
}

/// Plays a moment of the preview's sounds whenever the playhead is moved by hand.
pub(super) fn play_scrub(
    session: Res<ViewfinderSession>,
    workspace: Res<Workspace>,
    frame: Res<ScreenOwner>,
    time: Res<Time<Real>>,
    mut active: ResMut<ActiveSounds>,
    mut scrub: Local<Option<(f32, f32)>>,
) {
    let (playhead, heard) = scrub.get_or_insert((session.playhead, SCRUB_SECS));
    let has_moved = std::mem::replace(playhead, session.playhead) != session.playhead;
    *heard = if has_moved { 0.0 } else { *heard + time.delta_secs() };
    if session.playing
        || session.preview.thumbnail_time.is_some()
        || workspace.options.scrubs_silently
    {
        *heard = SCRUB_SECS;
    }
    let take = frame.filming().map(|filming| filming.take).filter(|_| *heard < SCRUB_SECS);
    for sound in active.sounds.iter_mut().filter(|sound| Some(sound.take) == take) {
        (sound.position, sound.rate) = (sound.position + *heard, 1.0);
    }
}
