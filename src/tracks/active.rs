//! The clips of one kind that are under the playhead.

use std::{mem::take, sync::Arc};

use bevy::prelude::*;

use super::TrackKind;
use crate::{
    binding::Bindings,
    curve::ClipIndex,
    lend::lend,
    player::{Ending, Leaves, Performance, Timeline},
    sequence::{Clip, Track},
};

/// A clip under the playhead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActiveClip<K> {
    /// Its track's place in the document's `tracks`.
    pub track: usize,
    /// Its place in that track.
    pub clip: usize,
    /// The track's target, if that is in the world.
    pub entity: Option<Entity>,
    /// From 0 to 1: the lower of its two fade ramps.
    pub weight: f32,
    /// Seconds since its start.
    pub local_time: f32,
    /// Seconds that it lasts.
    pub duration: f32,
    /// Whether the playhead came here by a start, a seek or a wrap.
    pub jumped: bool,
    /// The clip's own data.
    pub data: Arc<K>,
}

/// The clips of the kind `K` in this frame, in a take or in the editor's preview.
///
/// It is state, not events, so seeks, loops and scrubbing need no special care.
#[derive(Resource)]
pub struct ActiveClips<K: TrackKind> {
    clips: Vec<ActiveClip<K>>,
    finished: Vec<ActiveClip<K>>,
}

impl<K: TrackKind> Default for ActiveClips<K> {
    fn default() -> Self {
        Self { clips: Vec::new(), finished: Vec::new() }
    }
}

impl<K: TrackKind> ActiveClips<K> {
    /// The clips under the playhead, in document order.
    pub fn iter(&self) -> std::slice::Iter<'_, ActiveClip<K>> {
        self.clips.iter()
    }

    /// Whether no clip is under the playhead.
    pub fn is_empty(&self) -> bool {
        self.clips.is_empty()
    }

    /// For one frame after a take has played out or been skipped: each clip that had begun by its
    /// end, in order of start, as it was at its last moment.
    ///
    /// A kind that leaves something behind in the world applies these, and a skip then equals watching.
    pub fn finished(&self) -> std::slice::Iter<'_, ActiveClip<K>> {
        self.finished.iter()
    }
}

/// A clip that can play, with its data read.
pub(super) struct Decoded<K> {
    pub track: usize,
    pub index: usize,
    /// Without its payload.
    pub clip: Clip,
    pub data: Arc<K>,
}

/// The clips of the kind `K` that can play, in order of start.
pub(super) fn decode<K: TrackKind>(tracks: &[Track]) -> Vec<Decoded<K>> {
    let playing =
        tracks.iter().enumerate().filter(|(_, track)| track.kind == K::NAME && !track.mute);
    let clips = playing.flat_map(|(track, Track { clips, .. })| {
        clips.iter().enumerate().filter(|(_, clip)| clip.start.is_finite()).filter_map(
            move |(index, clip)| {
                let data = Arc::new(clip.data::<K>().filter(|data| data.fault().is_none())?);
                Some(Decoded { track, index, clip: Clip { data: default(), ..*clip }, data })
            },
        )
    });
    let mut clips: Vec<_> = clips.collect();
    clips.sort_by(|a, b| a.clip.start.total_cmp(&b.clip.start));
    clips
}

impl<K> Decoded<K> {
    /// Its weight at `t`, which it keeps once it is over.
    pub fn lasting_weight(&self, t: f32) -> f32 {
        let has_faded_out = self.clip.fade_out > 0.0;
        if t < self.clip.end() { self.clip.weight_at(t) } else { f32::from(!has_faded_out) }
    }

    fn at(&self, t: f32, entity: Option<Entity>, jumped: bool) -> ActiveClip<K> {
        let duration = self.clip.end() - self.clip.start;
        ActiveClip {
            track: self.track,
            clip: self.index,
            entity,
            weight: self.lasting_weight(t),
            local_time: (t - self.clip.start).min(duration),
            duration,
            jumped,
            data: self.data.clone(),
        }
    }
}

pub(super) struct Indexed<K> {
    tracks: Arc<[Track]>,
    clips: Vec<Decoded<K>>,
    index: ClipIndex<usize>,
}

impl<K: TrackKind> Indexed<K> {
    fn of<'a>(cache: &'a mut Option<Self>, tracks: &Arc<[Track]>) -> &'a Self {
        cache.take_if(|cached| !Arc::ptr_eq(&cached.tracks, tracks));
        cache.get_or_insert_with(|| {
            let clips = decode::<K>(tracks);
            let index = ClipIndex::new(
                clips.iter().map(|decoded| decoded.clip.start..decoded.clip.end()).enumerate(),
            );
            Self { tracks: tracks.clone(), clips, index }
        })
    }
}

pub(super) fn is_needed<K: TrackKind>(
    timeline: Option<Res<Timeline>>,
    active: Res<ActiveClips<K>>,
) -> bool {
    let has_tracks = |now: &Performance| !now.sequence.tracks().is_empty();
    timeline.is_some_and(|timeline| {
        timeline.current.as_ref().is_some_and(has_tracks) || !timeline.endings.is_empty()
    }) || !(active.clips.is_empty() && active.finished.is_empty())
}

pub(super) fn update<K: TrackKind>(world: &mut World, mut cache: Local<Option<Indexed<K>>>) {
    let mut active = take(&mut *world.resource_mut::<ActiveClips<K>>());
    active.clips.clear();
    active.finished.clear();
    let timeline = world.resource::<Timeline>();
    for Ending { performance, entities, .. } in
        timeline.endings.iter().filter(|ending| ending.leaves == Leaves::FinalState)
    {
        let (t, all) =
            (performance.moment.time, Indexed::<K>::of(&mut cache, performance.sequence.tracks()));
        let begun = all.clips.iter().take_while(|decoded| decoded.clip.start <= t);
        active.finished.extend(begun.map(|decoded| decoded.at(t, entities[decoded.track], true)));
    }
    if let Some(Performance { sequence, moment, .. }) = timeline.current.clone() {
        let all = Indexed::<K>::of(&mut cache, sequence.tracks());
        // A clip that reaches the end of the sequence is still there in its last frame.
        let is_last_frame = moment.time == sequence.duration() && moment.time > 0.0;
        let probe = if is_last_frame { moment.time.next_down() } else { moment.time };
        lend(world, |world, bindings: &mut Bindings| {
            active.clips.extend(all.index.at(probe).map(|index| {
                let decoded = &all.clips[index];
                let entity = all.tracks[decoded.track]
                    .entity_name()
                    .and_then(|name| bindings.entity(world, name));
                decoded.at(moment.time, entity, moment.jumped)
            }));
        });
        active.clips.sort_unstable_by_key(|clip| (clip.track, clip.clip));
    }
    *world.resource_mut::<ActiveClips<K>>() = active;
}
