//! The clips of all parts, on the take's clock.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Part, RoleId, Roles,
    channels::Channels,
    file::FileClip,
    kind::{ClipPlan, TrackKinds},
    part::{Timing, weight_of_all},
    world_speed::WorldSpeeds,
};
use crate::{
    base::curve::{ClipIndex, TimeIndex, moments::has_come},
    sequence::usable_length,
};

/// Seconds that music takes to sink before a voice, and to rise after it.
const DUCKING_SECS: [f32; 2] = [0.2, 0.6];

/// How far a clip has got, and how strong it is, at each of the take's moments.
#[derive(Clone)]
pub(crate) struct ClipClock {
    timing: Timing,
    /// Where its part ends. From then on it stays as it was.
    cutoff: f32,
    /// Its own seconds for each of the take's.
    pub rate: f32,
    /// Its own seconds.
    pub duration: f32,
    outer_fades: Option<Arc<[Timing]>>,
}

impl ClipClock {
    /// Its own seconds at `t`.
    #[inline]
    pub fn local_time(&self, t: f32) -> f32 {
        let t = t.min(self.cutoff);
        if has_come(self.timing.end, t) {
            self.duration
        } else {
            ((t - self.timing.start) * self.rate).max(0.0)
        }
    }

    /// Its own seconds at `t`, while it is active, finely enough for the samples of a sound.
    pub fn exact_time(&self, t: f64) -> f64 {
        (t - f64::from(self.timing.start)) * f64::from(self.rate)
    }

    /// Its weight at `t`, once it has begun. It keeps the last one when it is over.
    #[inline]
    pub fn weight(&self, t: f32) -> f32 {
        self.timing.lasting_weight(t.min(self.cutoff)) * weight_of_all(&self.outer_fades, t)
    }

    /// When it starts, has faded in, starts to fade out, and ends.
    pub fn corners(&self) -> [f32; 4] {
        let Timing { start, end, fade_in, fade_out } = self.timing;
        [start, (start + fade_in).min(end), (end - fade_out).max(start), end]
    }

    /// A clock that has full weight from `t` on, and never moves.
    pub(super) fn still_from(t: f32) -> Self {
        let timing = Timing { start: t, end: t, fade_in: 0.0, fade_out: 0.0 };
        Self { timing, cutoff: f32::INFINITY, rate: 1.0, duration: 0.0, outer_fades: None }
    }

    /// When its local time and its weight last change.
    pub(super) fn last_change(&self) -> f32 {
        let fading = self.outer_fades.iter().flat_map(|fades| fades.iter().map(|fade| fade.end));
        fading.fold(self.timing.end.min(self.cutoff), f32::max)
    }
}

pub(crate) struct PlacedClip {
    pub source: Arc<FileClip>,
    pub part: usize,
    /// See [`TrackKinds::bit`].
    pub kind_bit: u64,
    /// The stretch in which it is active, in seconds on the take's clock.
    pub start: f32,
    pub end: f32,
    pub clock: ClipClock,
    pub target: Option<RoleId>,
    /// What its plan names.
    pub entities: Vec<RoleId>,
}

pub(crate) struct Clips {
    /// By part, and then in document order.
    pub all: Vec<PlacedClip>,
    /// Places in `all`, in order of start.
    pub by_start: Vec<usize>,
    /// The places of those that hold the playhead or branch, that spawn, and that stay active.
    pub stopping: Vec<usize>,
    pub spawning: Vec<usize>,
    pub staying: Vec<usize>,
    pub dissolves: ClipIndex<usize>,
    /// Those that lower the music, with the time that it takes to sink and to rise.
    ducking: ClipIndex<usize>,
    pub world_speeds: Option<WorldSpeeds>,
    pub active: ClipIndex<usize>,
    /// Each start and end. Between two of them, the same clips are active.
    pub edges: TimeIndex,
    pub channels: Channels,
    /// The roles that these name. They are the first of a timeline's.
    pub(super) roles: Roles,
}

impl Clips {
    pub(super) fn new(world: &mut World, parts: &[Part]) -> Self {
        let (mut all, mut roles) = (Vec::new(), Roles::default());
        let kinds = world.resource::<TrackKinds>();
        for (index, part) in parts.iter().enumerate() {
            for source in part.file.clips.iter() {
                let written = part.file.written(source);
                let timing = part.timing(written);
                if !part.reaches(timing.start) {
                    continue;
                }
                let start = timing.start.max(part.start);
                let mut role = |name: &str| roles.add_acting(&part.outer_name(parts, name), start);
                all.push(PlacedClip {
                    source: source.clone(),
                    part: index,
                    kind_bit: kinds.bit(source.data.kind),
                    start,
                    end: timing.end.min(part.end),
                    clock: ClipClock {
                        timing,
                        cutoff: part.end,
                        rate: part.rate as f32,
                        duration: usable_length(written.duration),
                        outer_fades: part.fades.clone(),
                    },
                    target: part.sequence().tracks()[source.track].entity_name().map(&mut role),
                    entities: source.data.plan.entities.iter().map(|name| role(name)).collect(),
                });
            }
        }
        let mut by_start: Vec<_> = (0..all.len()).collect();
        // Clips that an offset has passed over all start with their part, in their own order.
        by_start.sort_by(|&a, &b| {
            let [a, b] = [&all[a], &all[b]];
            a.start.total_cmp(&b.start).then(a.clock.timing.start.total_cmp(&b.clock.timing.start))
        });
        let mut edges: Vec<_> = all.iter().flat_map(|clip| [clip.start, clip.end]).collect();
        edges.retain(|edge| edge.is_finite());
        edges.sort_by(f32::total_cmp);
        edges.dedup();
        let planning = |test: fn(&ClipPlan) -> bool| {
            (0..all.len()).filter(|&n| test(&all[n].source.data.plan)).collect::<Vec<_>>()
        };
        let index = |test, [before, after]: [f32; 2]| {
            let span = |n: usize| (n, all[n].start - before..all[n].end + after);
            ClipIndex::new(planning(test).into_iter().map(span))
        };
        let in_order = by_start.iter().map(|&n| (n, &all[n]));
        Self {
            stopping: planning(|plan| plan.hold.is_some() || !plan.branches.is_empty()),
            spawning: planning(|plan| plan.spawning.is_some()),
            staying: planning(|plan| plan.stays_active),
            dissolves: index(|plan| plan.dissolves, [0.0; 2]),
            ducking: index(|plan| plan.ducks_music, DUCKING_SECS),
            world_speeds: WorldSpeeds::new(&all),
            active: ClipIndex::new(all.iter().map(|clip| clip.start..clip.end).enumerate()),
            edges: TimeIndex::new(edges),
            channels: Channels::new(world, parts, in_order, &mut roles),
            all,
            by_start,
            roles,
        }
    }

    /// How far the music is lowered at `t`, from 0 to 1.
    pub fn ducking(&self, t: f32) -> f32 {
        let [sink, rise] = DUCKING_SECS;
        let share = |clip: &PlacedClip| {
            1.0 - ((clip.start - t) / sink).max((t - clip.end) / rise).clamp(0.0, 1.0)
        };
        self.ducking.at(t).map(|clip| share(&self.all[clip])).fold(0.0, f32::max)
    }
}
