//! The clips of all parts, on the take's clock.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use bevy::platform::collections::HashMap;

use super::{
    Part, RoleId, Roles,
    channels::Channels,
    file::FileClip,
    kind::{ClipPlan, Effect},
    part::{Timing, weight_of_all},
};
use crate::base::curve::{ClipIndex, TimeIndex, moments::has_come};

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
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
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

    /// The same clock, at full weight throughout.
    pub(super) fn unfaded(&self) -> Self {
        let timing = Timing { fade_in: 0.0, fade_out: 0.0, ..self.timing };
        Self { timing, outer_fades: None, ..*self }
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

    /// The stretch in which it is active, in seconds on the take's clock.
    pub start: f32,
    pub end: f32,
    pub clock: ClipClock,
    pub target: Option<RoleId>,
    /// What its plan names.
    pub entities: Vec<RoleId>,
}

impl PlacedClip {
    pub fn plan(&self) -> &ClipPlan {
        &self.source.data.plan
    }

    /// Its data, if it is of that kind.
    pub fn data<K: Any>(&self) -> Option<&K> {
        self.source.data.value.downcast_ref()
    }

    /// Those of `clips` that ask for `E`, with their places.
    pub fn asking<E: Effect>(clips: &[Self]) -> impl Iterator<Item = (usize, &Self, &E)> {
        let all = clips.iter().enumerate();
        all.filter_map(|(index, clip)| Some((index, clip, clip.plan().effects().next()?)))
    }
}

pub(crate) struct Clips {
    /// By part, and then in document order.
    pub all: Vec<PlacedClip>,
    /// Places in `all`, in order of start.
    pub by_start: Vec<usize>,
    /// The places of those that stay active.
    pub staying: Vec<usize>,
    /// By their target and in order of start, the places of those that spawn it, and of those that make it ride.
    pub spawning: HashMap<RoleId, Vec<usize>>,
    pub riding: HashMap<RoleId, Vec<usize>>,
    pub active: ClipIndex<usize>,
    /// Each start and end. Between two of them, the same clips are active.
    pub edges: TimeIndex,
    pub channels: Channels,
    /// Each [`Effect`] that any asks for, with its index.
    effects: Vec<(TypeId, Box<dyn Any + Send + Sync>)>,
    /// The roles that these name. They are the first of a timeline's.
    pub(super) roles: Roles,
}

impl Clips {
    pub(super) fn new(parts: &[Part]) -> Self {
        let (mut all, mut roles) = (Vec::new(), Roles::new(parts));
        for (index, part) in parts.iter().enumerate() {
            for source in part.file.clips.iter() {
                let timing = part.timing(source);
                if !part.reaches(timing.start) {
                    continue;
                }
                let start = timing.start.max(part.start);
                let mut role = |name: &String| {
                    roles.add_acting(parts, index, &part.outer_name(parts, name), start)
                };
                all.push(PlacedClip {
                    source: source.clone(),
                    part: index,
                    start,
                    end: timing.end.min(part.end),
                    clock: ClipClock {
                        timing,
                        cutoff: part.end,
                        rate: part.rate as f32,
                        duration: source.duration,
                        outer_fades: part.fades.clone(),
                    },
                    target: source.target.as_ref().map(&mut role),
                    entities: source.data.plan.entities.iter().map(role).collect(),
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
        let in_order = || by_start.iter().map(|&n| (n, &all[n]));
        let by_target = |test: fn(&ClipPlan) -> bool| {
            let mut found = HashMap::<_, Vec<_>>::new();
            for (index, clip) in in_order().filter(|(_, clip)| test(clip.plan())) {
                clip.target.into_iter().for_each(|role| found.entry(role).or_default().push(index));
            }
            found
        };
        let mut effects = Vec::<(TypeId, _)>::new();
        let asked = parts.iter().flat_map(|part| part.file.clips.iter());
        for effect in asked.flat_map(|clip| &clip.data.plan.effects) {
            if effects.iter().all(|(known, _)| *known != effect.id()) {
                effects.push((effect.id(), effect.index(parts, &all)));
            }
        }
        Self {
            staying: (0..all.len()).filter(|&n| all[n].plan().stays_active).collect(),
            spawning: by_target(|plan| plan.spawning.is_some()),
            riding: by_target(|plan| plan.ride.is_some()),
            active: ClipIndex::new(all.iter().map(|clip| clip.start..clip.end).enumerate()),
            edges: TimeIndex::new(edges),
            channels: Channels::new(parts, in_order(), &mut roles),
            effects,
            all,
            by_start,
            roles,
        }
    }

    pub fn has_effects(&self) -> bool {
        !self.effects.is_empty()
    }

    /// `None` if no clip asks for `E`.
    #[inline]
    pub fn effect<E: Effect>(&self) -> Option<&E::Index> {
        self.effects.iter().find(|(id, _)| *id == TypeId::of::<E>())?.1.downcast_ref()
    }
}
