//! What is recorded of one entity, and its track in a replay.

use std::{collections::VecDeque, ops::Range};

use bevy::{prelude::*, reflect::GetPath};

use super::{TOLERANCE, reel::Reel};
use crate::{
    actors::ATLAS_INDEX,
    base::{
        curve::{Sample, Tolerance, thin, unit_rotation},
        driven::Value,
    },
    sequence::Track,
    tracks::Property,
};

/// The fields that switch and do not glide.
const SWITCHES: [&str; 3] = ["Visibility", ATLAS_INDEX, "Sprite.flip_x"];

#[derive(Clone, Debug, Default)]
pub(super) struct Actor {
    pub role: String,
    /// Whether it is recorded only for being under a [`Recorded`](super::Recorded) entity, as a joint is.
    pub is_part: bool,
    pub parent: Option<Entity>,
    /// What plays it, now that it has been despawned.
    pub stand_in: Option<Entity>,
    /// Whether it has been despawned, and nothing can play it.
    pub is_lost: bool,
    /// For one that is no part: how it last stood, and the time at which it was last measured.
    pub subject: Option<(crate::staging::recipes::Subject, f64)>,
    reel: Reel,
    /// For each of [`SWITCHES`], when it took which value.
    switches: [VecDeque<(f64, Value)>; 3],
}

impl Actor {
    /// One that `is_late` was not there when the recording began.
    pub fn new(role: String, is_part: bool, is_late: bool) -> Self {
        let mut actor = Self { role, is_part, ..default() };
        actor.switches[0].extend(is_late.then_some((f64::MIN, false.into())));
        actor
    }

    /// `sprite` reaches Bevy's `Sprite`, if the game has that.
    pub fn sample(&mut self, entity: EntityRef, sprite: Option<&ReflectComponent>, time: f64) {
        self.parent = entity.get().map(ChildOf::parent);
        if let Some(transform) = entity.get::<Transform>().filter(|it| it.is_finite())
            && let Some(rotation) = unit_rotation(transform.rotation)
        {
            self.reel.push(
                Sample { time, position: transform.translation, rotation, extra: transform.scale },
                TOLERANCE,
            );
        }
        let sprite = sprite.and_then(|sprite| sprite.reflect(entity));
        let values = [
            entity.get::<Visibility>().map(|it| Value::Bool(*it != Visibility::Hidden)),
            sprite.and_then(|it| {
                Some(Value::Number(*it.path::<usize>("texture_atlas.0.index").ok()? as f32))
            }),
            sprite.and_then(|it| Some(Value::Bool(*it.path("flip_x").ok()?))),
        ];
        for (history, value) in self.switches.iter_mut().zip(values) {
            match value {
                Some(value) if history.back().is_none_or(|(_, last)| *last != value) => {
                    history.push_back((time, value))
                }
                Some(_) => {}
                None => history.clear(),
            }
        }
    }

    pub fn leave(&mut self, time: f64) {
        self.switches[0].push_back((time, false.into()));
    }

    pub fn key_count(&self) -> usize {
        self.reel.len()
            + self.switches.iter().map(|history| history.len().saturating_sub(1)).sum::<usize>()
    }

    /// Drops what no moment from `time` on depends on, and says whether anything is left.
    pub fn forget_before(&mut self, time: f64) -> bool {
        self.reel.forget_before(time);
        for history in &mut self.switches {
            while history.get(1).is_some_and(|(next, _)| *next <= time) {
                history.pop_front();
            }
        }
        !self.reel.ends_before(time)
    }

    /// Whether a replay has to drive it. Most parts of a figure never move.
    pub fn has_track(&self) -> bool {
        !self.is_part
            || self.reel.has_moved()
            || self.switches.iter().any(|history| history.len() > 1)
    }

    /// It shows each window of the recording from its start in the sequence.
    pub fn track(&self, parts: &[(f32, Range<f64>)]) -> Track {
        let (Tolerance { metres, degrees, extra }, blind) = (TOLERANCE, Tolerance::BLIND);
        let glides: [(_, _, fn(&Sample) -> Value); 3] = [
            ("Transform.translation", Tolerance { metres, ..blind }, |key| key.position.into()),
            ("Transform.rotation", Tolerance { degrees, ..blind }, |key| key.rotation.into()),
            ("Transform.scale", Tolerance { extra, ..blind }, |key| key.extra.into()),
        ];
        let mut track = Track::of().on(&self.role);
        for (start, window) in parts {
            let samples = self.reel.cut(window);
            let glided = glides.map(|(path, tolerance, value)| {
                (path, thin(&samples, tolerance).iter().map(|key| (key.time, value(key))).collect())
            });
            let switched =
                SWITCHES.into_iter().zip(&self.switches).filter(|(_, history)| history.len() > 1);
            for (path, keys) in glided
                .into_iter()
                .chain(switched.map(|(path, history)| (path, steps(history, window))))
            {
                let add = |property: Property, (time, value): (f64, Value)| {
                    property.key(time as f32, value)
                };
                let property = Vec::into_iter(keys).fold(Property::new(path).restored(), add);
                track = track.clip(*start, (window.end - window.start) as f32, property);
            }
        }
        track.build()
    }
}

/// The keys of a history within `window`, timed from its start. Each change is two keys of one moment.
fn steps(history: &VecDeque<(f64, Value)>, window: &Range<f64>) -> Vec<(f64, Value)> {
    let first = history.partition_point(|(time, _)| *time <= window.start).saturating_sub(1);
    let mut keys = vec![(0.0, history[first].1)];
    for &(time, value) in history.iter().skip(first + 1).take_while(|(time, _)| *time <= window.end)
    {
        keys.extend([keys[keys.len() - 1].1, value].map(|value| (time - window.start, value)));
    }
    keys
}
