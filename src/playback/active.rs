//! The clips of one kind that are under the playheads.

use std::{any::TypeId, mem, sync::Arc};

use bevy::{
    ecs::{entity::Entities, system::BoxedSystem},
    prelude::*,
};

use super::{
    ClipsInPlay, EndedTakes, Moment, Playhead, Survey, TakeMotions, TakeTimeline, names::Bindings,
};
use crate::{
    base::{
        curve::moments::is_within,
        driven::Precedence,
        lend::{Lendable, lend},
    },
    timeline::{
        History, PlacedClip, Route, Timeline,
        kind::{SequenceFlags, Stride, TrackKind, TrackKinds},
    },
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
    /// Whether the playhead came here by a start, a seek, a wrap or a branch.
    pub jumped: bool,
    /// Whether that was a wait going round or a branch, through which music plays on.
    pub repeated: bool,
    /// Its own seconds for each second of real time. It is 0 in a pause or a scrub, and is not changed by a wait.
    pub rate: f32,
    /// Whether a wait keeps the playhead from moving.
    pub is_held: bool,
    /// Whether it is this clip's hold that the take is waiting at.
    pub is_holding: bool,
    /// Its own seconds that have gone by in waits since it began, or since the last seek.
    pub waited: f64,
    /// When it began: after how many of the take's jumps, and at how many seconds on the take's clock.
    pub began: (usize, f32),
    /// Whether it has ended, as one that [stays active](crate::timeline::kind::ClipPlan::stay_active) may have.
    pub is_over: bool,
    /// Whether its branches are the ones that can be chosen from now.
    pub is_offered: bool,
    /// Metres that its [motion](crate::timeline::kind::ClipPlan::drive_pose) has covered.
    pub travelled: f32,
    pub(crate) stride: Stride,
    /// Where its file is placed in the world, by where the origin first stood.
    pub origin: Isometry3d,
    /// The clip's own data.
    pub data: Arc<K>,
}

/// The clips of the kind `K` in this frame, in every take and in the editor's preview.
///
/// It is state, not events, so seeks, loops and scrubbing need no special care.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{prelude::*, tracks::Fade};
/// fn is_fading(fades: Res<ActiveClips<Fade>>) -> bool {
///     fades.iter().any(|clip| clip.weight > 0.0)
/// }
/// ```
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

    /// Runs `work` for each clip under a playhead. It finds the resource empty meanwhile.
    pub(crate) fn for_each(world: &mut World, mut work: impl FnMut(&mut World, &ActiveClip<K>)) {
        // A game may have a kind of its own by this one's name.
        if world.get_resource::<Self>().is_none_or(Self::is_empty) {
            return;
        }
        let swap = |world: &mut World, clips| {
            mem::replace(&mut world.resource_mut::<Self>().bypass_change_detection().clips, clips)
        };
        let clips = swap(world, Vec::new());
        clips.iter().for_each(|clip| work(world, clip));
        swap(world, clips);
    }

    /// For one frame after a take has played out or been skipped: each clip that had begun by its
    /// end, in the order of play, as it was at its last moment. Those of a branch that was not taken are left out.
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
    /// The time that says what is active.
    probe: f32,
    history: History<'a>,
    playhead: Option<&'a Playhead>,
    /// `None` once the take has ended.
    playing: Option<(&'a Timeline, &'a Bindings, &'a TakeMotions)>,
    flags: Option<&'a SequenceFlags>,
    /// By role.
    cast: &'a [Option<Entity>],
    entities: &'a Entities,
}

impl Setting<'_> {
    /// Makes `slots[at]`, which may be one past the end, the clip at `index`. Says whether that is a `K`.
    ///
    /// A steady frame gives each slot the clip that it had, and so neither allocates nor counts references.
    #[inline(always)]
    fn fill<K: TrackKind>(
        &self,
        slots: &mut Vec<ActiveClip<K>>,
        at: usize,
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
        for &role in &placed.entities {
            slot.entities.push(entity(role));
        }
        let (plan, history) = (&source.data.plan, self.history);
        slot.began = (history.leg_of(placed.start).unwrap_or(history.past.len()), placed.start);
        slot.is_over =
            !is_within(placed.start, placed.end, self.probe) && moment.holding != Some(index);
        // After a jump back, one that stays active lies ahead of the playhead.
        let t = if plan.stays_active && slot.is_over {
            placed.end.max(moment.time)
        } else {
            moment.time
        };
        (slot.weight, slot.local_time) = (clock.weight(t), clock.local_time(t));
        (slot.origin, slot.travelled) = (Isometry3d::IDENTITY, 0.0);
        (slot.stride, slot.is_offered) = (default(), false);
        if let Some((timeline, bindings, motions)) = self.playing {
            // As `origin_of`, whose copy of a default shows in the cost of many takes.
            if let Some((_, origin)) = bindings.first_space(timeline.parts[placed.part].origin) {
                slot.origin = origin;
            }
            if plan.motion.is_some()
                && let Some(it) = motions.sample(index, history, slot.local_time)
            {
                (slot.travelled, slot.stride) = (it.travelled, it.stride);
            }
            slot.is_offered = !plan.branches.is_empty()
                && self.playhead.is_none_or(|it| it.offered(timeline, self.flags) == Some(index));
        }
        (slot.duration, slot.rate) = (clock.duration, moment.rate * clock.rate);
        (slot.jumped, slot.repeated) = (moment.jumped, moment.repeated);
        (slot.is_held, slot.is_holding) = (moment.is_held, moment.holding == Some(index));
        let waited = self
            .playhead
            .map_or(moment.held_for.into(), |playhead| playhead.waited(placed.start, placed.end));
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
            began: (0, 0.0),
            is_over: false,
            is_offered: false,
            travelled: 0.0,
            stride: default(),
            origin: default(),
            data,
        }
    }
}

fn update<K: TrackKind>(
    survey: Res<Survey>,
    ended: Res<EndedTakes>,
    kinds: Res<TrackKinds>,
    takes: Query<(
        Entity,
        (&TakeTimeline, &ClipsInPlay, &Moment, &Route),
        (&Bindings, &TakeMotions, &Precedence, Option<&Playhead>),
    )>,
    entities: &Entities,
    flags: Option<Res<SequenceFlags>>,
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
        let (clips, history) = (&ended.timeline.clips, ended.route.until(ended.time));
        for (place, leg) in history.legs().enumerate() {
            let setting = Setting {
                take: ended.take,
                has_camera: ended.has_screen,
                moment: Moment { time: leg.to, jumped: true, ..default() },
                probe: leg.to,
                history,
                playhead: None,
                playing: None,
                flags: None,
                cast: &ended.entities,
                entities,
            };
            for &index in
                clips.by_start.iter().take_while(|&&index| leg.reaches(clips.all[index].start))
            {
                let (clip, at) = (&clips.all[index], finished.len());
                let mut met = history.legs().skip(place).map(|leg| leg.meets(clip.start, clip.end));
                if met.next() == Some(true) && !met.any(|is_met_again| is_met_again) {
                    setting.fill(finished, at, index, clip);
                }
            }
        }
    }
    // Takes mostly lie in their order, and going through them is quicker than looking each up.
    let (mut filled, mut in_turn) = (0, takes.iter());
    for &take in survey.takes.iter().filter(|_| is_in_play) {
        let Some((
            _,
            (timeline, in_play, &moment, route),
            (bindings, motions, precedence, playhead),
        )) = in_turn.next().filter(|it| it.0 == take).or_else(|| takes.get(take).ok())
        else {
            continue;
        };
        // A hold of no length is under no playhead, and its kind must still hear of it.
        let listed = &in_play.clips;
        let hold = moment.holding.and_then(|clip| Some((listed.binary_search(&clip).err()?, clip)));
        if in_play.kinds & bit == 0 && hold.is_none() {
            continue;
        }
        let setting = Setting {
            take,
            has_camera: precedence.has_screen,
            moment,
            probe: moment.probe(timeline),
            history: route.until(moment.time),
            playhead,
            playing: Some((timeline, bindings, motions)),
            flags: flags.as_deref(),
            cast: &bindings.entities,
            entities,
        };
        for place in 0..listed.len() + usize::from(hold.is_some()) {
            let index = match hold {
                Some((at, clip)) if place == at => clip,
                Some((at, _)) if place > at => listed[place - 1],
                _ => listed[place],
            };
            filled += usize::from(setting.fill(clips, filled, index, &timeline.clips.all[index]));
        }
    }
    clips.truncate(filled);
}

/// Each kind's [`update`]. In a schedule, all of them would run in every frame, and most takes have few kinds in play.
#[derive(Default)]
pub(super) struct Publishers {
    /// With the bits of their kinds.
    all: Vec<(u64, BoxedSystem)>,
    /// The bits of those that may have left something in the last frame.
    uncleared: u64,
}

pub(super) fn publish_all(world: &mut World) {
    let has_ended = !world.resource::<EndedTakes>().0.is_empty();
    let in_play = if has_ended { u64::MAX } else { world.resource::<Survey>().kinds };
    lend(world, |world, publishers: &mut Publishers| {
        let due = in_play | mem::replace(&mut publishers.uncleared, in_play);
        for (_, system) in publishers.all.iter_mut().filter(|(bit, _)| bit & due != 0) {
            if let Err(error) = system.run((), world) {
                error_once!("the clips of a kind cannot be published: {error}");
            }
        }
    });
}

/// Registers kinds of track on an [`App`].
pub trait AddTrackKind: crate::base::sealed::Sealed {
    /// Makes `K` playable and editable, and adds [`ActiveClips<K>`].
    fn add_track_kind<K: TrackKind>(&mut self) -> &mut Self;
}

impl AddTrackKind for App {
    fn add_track_kind<K: TrackKind>(&mut self) -> &mut Self {
        if self.world().contains_resource::<ActiveClips<K>>() {
            return self;
        }
        let world = self.init_resource::<ActiveClips<K>>().world_mut();
        let bit = world.get_resource_or_init::<TrackKinds>().add::<K>().bit(TypeId::of::<K>());
        let mut system = IntoSystem::into_system(update::<K>);
        system.initialize(world);
        world.init_resource::<Lendable<Publishers>>();
        lend(world, |_, publishers: &mut Publishers| publishers.all.push((bit, Box::new(system))));
        self
    }
}

/// A game that has a kind of this name keeps it.
pub(crate) fn add_built_in<K: TrackKind>(app: &mut App) -> &mut App {
    match app.world().resource::<TrackKinds>().get(K::NAME) {
        Some(_) => app,
        None => app.add_track_kind::<K>(),
    }
}

/// Run condition: whether any clip of the kind is under a playhead.
pub(crate) fn is_active<K: TrackKind>(clips: Option<Res<ActiveClips<K>>>) -> bool {
    clips.is_some_and(|clips| !clips.is_empty())
}
