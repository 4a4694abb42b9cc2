//! The clips of one kind that are under the playheads.

use std::{any::TypeId, sync::Arc};

use bevy::{ecs::entity::Entities, prelude::*};

use super::{TrackKind, TrackKinds};
use crate::{
    curve::moments::has_come,
    driven::Precedence,
    names::Bindings,
    take::{ClipsInPlay, EndedTakes, Moment, Playhead, Survey, TakeTimeline},
    timeline::PlacedClip,
};

/// A clip under the playhead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActiveClip<K> {
    /// The take that plays it.
    pub take: Entity,
    /// Whether that take has the camera.
    pub has_camera: bool,
    /// Which use of which file it is in: 0 for the take's own, and another number for each nested sequence.
    pub part: usize,
    /// Its track's place in the document's `tracks`.
    pub track: usize,
    /// Its place in that track.
    pub clip: usize,
    /// The track's target, if that is in the world.
    pub entity: Option<Entity>,
    /// The entities that its plan names, in that order, where they are in the world.
    pub entities: Vec<Option<Entity>>,
    /// From 0 to 1: the lower of its two fade ramps.
    pub weight: f32,
    /// Seconds since its start.
    pub local_time: f32,
    /// Seconds that it lasts.
    pub duration: f32,
    /// Whether the playhead came here by a start, a seek or a wrap.
    pub jumped: bool,
    /// Whether that wrap was a wait going round.
    pub repeated: bool,
    /// Its own seconds for each second of real time. It is 0 in a pause or a scrub, and is not changed by a wait.
    pub rate: f32,
    /// Whether a wait keeps the playhead from moving.
    pub is_held: bool,
    /// Whether it is this clip's hold that the take is waiting at.
    pub is_holding: bool,
    /// Its own seconds that have gone by in waits since it began, or since the last seek.
    pub waited: f64,
    /// The clip's own data.
    pub data: Arc<K>,
}

/// The clips of the kind `K` in this frame, in every take and in the editor's preview.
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
    /// The clips under the playheads: take by take, the cutscene's last, and each take's in document order.
    pub fn iter(&self) -> std::slice::Iter<'_, ActiveClip<K>> {
        self.clips.iter()
    }

    /// Whether no clip is under a playhead.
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

/// What the clips of one take have in common in one frame.
struct Setting<'a> {
    take: Entity,
    has_camera: bool,
    moment: Moment,
    playhead: Option<&'a Playhead>,
    /// By role.
    cast: &'a [Option<Entity>],
    entities: &'a Entities,
}

impl Setting<'_> {
    /// Makes `slots[at]`, which may be one past the end, the clip at `index`. Says whether that is a `K`.
    ///
    /// A steady frame gives each slot the clip that it had, and so neither allocates nor counts references.
    #[inline]
    fn fill<K: TrackKind>(
        &self,
        (slots, at): (&mut Vec<ActiveClip<K>>, usize),
        index: usize,
        placed: &PlacedClip,
    ) -> bool {
        let source = &*placed.source;
        if source.data.kind != TypeId::of::<K>() {
            return false;
        }
        let is_same = |slot: &ActiveClip<K>| {
            std::ptr::addr_eq(Arc::as_ptr(&slot.data), Arc::as_ptr(&source.data.value))
        };
        if !slots.get(at).is_some_and(is_same) {
            let Ok(data) = source.data.value.clone().downcast() else { return false };
            match slots.get_mut(at) {
                Some(slot) => slot.data = data,
                None => slots.push(ActiveClip::blank(data)),
            }
        }
        let (slot, moment, clock) = (&mut slots[at], &self.moment, &placed.clock);
        let entity =
            |role: usize| self.cast[role].filter(|&entity| self.entities.contains_spawned(entity));
        (slot.take, slot.has_camera) = (self.take, self.has_camera);
        (slot.part, slot.track, slot.clip) = (placed.part, source.track, source.index);
        slot.entity = placed.target.and_then(entity);
        slot.entities.clear();
        slot.entities.extend(placed.entities.iter().map(|&role| entity(role)));
        (slot.weight, slot.local_time) = (clock.weight(moment.time), clock.local_time(moment.time));
        (slot.duration, slot.rate) = (clock.duration, moment.rate * clock.rate);
        (slot.jumped, slot.repeated) = (moment.jumped, moment.repeated);
        (slot.is_held, slot.is_holding) = (moment.is_held, moment.holding == Some(index));
        let waited =
            self.playhead.map_or(0.0, |playhead| playhead.waited(placed.start, placed.end));
        slot.waited = waited * f64::from(clock.rate);
        true
    }
}

impl<K> ActiveClip<K> {
    fn blank(data: Arc<K>) -> Self {
        Self {
            take: Entity::PLACEHOLDER,
            has_camera: false,
            part: 0,
            track: 0,
            clip: 0,
            entity: None,
            entities: Vec::new(),
            weight: 0.0,
            local_time: 0.0,
            duration: 0.0,
            jumped: false,
            repeated: false,
            rate: 0.0,
            is_held: false,
            is_holding: false,
            waited: 0.0,
            data,
        }
    }
}

pub(super) fn update<K: TrackKind>(
    (survey, ended, kinds): (Res<Survey>, Res<EndedTakes>, Res<TrackKinds>),
    takes: Query<(&TakeTimeline, &ClipsInPlay, &Moment, &Bindings, &Precedence, Option<&Playhead>)>,
    entities: &Entities,
    mut active: ResMut<ActiveClips<K>>,
) {
    let bit = kinds.bit(TypeId::of::<K>());
    let is_in_play = survey.kinds & bit != 0;
    if !is_in_play && ended.0.is_empty() && active.clips.is_empty() && active.finished.is_empty() {
        return;
    }
    let ActiveClips { clips, finished } = &mut *active;
    finished.clear();
    for ended in &ended.0 {
        let (all, moment) =
            (&ended.timeline.clips, Moment { time: ended.time, jumped: true, ..default() });
        let setting = Setting {
            take: ended.take,
            has_camera: ended.has_frame,
            moment,
            playhead: None,
            cast: &ended.entities,
            entities,
        };
        for &index in
            all.by_start.iter().take_while(|&&index| has_come(all.all[index].start, ended.time))
        {
            let at = finished.len();
            setting.fill((finished, at), index, &all.all[index]);
        }
    }
    let mut filled = 0;
    for &take in survey.takes.iter().filter(|_| is_in_play) {
        let Ok((timeline, in_play, &moment, bindings, precedence, playhead)) = takes.get(take)
        else {
            continue;
        };
        // A hold of no length is under no playhead, and its kind must still hear of it.
        let holding = moment.holding.filter(|clip| in_play.clips.binary_search(clip).is_err());
        if in_play.kinds & bit == 0 && holding.is_none() {
            continue;
        }
        let setting = Setting {
            take,
            has_camera: precedence.has_frame,
            moment,
            playhead,
            cast: &bindings.entities,
            entities,
        };
        let (before, after) = in_play
            .clips
            .split_at(holding.map_or(0, |held| in_play.clips.partition_point(|&clip| clip < held)));
        before.iter().chain(&holding).chain(after).for_each(|&index| {
            filled += usize::from(setting.fill((clips, filled), index, &timeline.clips.all[index]));
        });
    }
    clips.truncate(filled);
}
