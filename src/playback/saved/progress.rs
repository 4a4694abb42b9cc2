//! How far a saved take had got, and what it had borrowed.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    cast::path_of,
    place::{Landmark, Place},
};
use crate::{
    base::{
        driven::{DrivenFields, Field, FrameClaims, OwnValue},
        hierarchy::{isometry, lineage},
    },
    playback::{
        Playhead, TakeLostPlace, TakeMarker, TakeMotions, TakeTimeline,
        claims::FieldClaims,
        events::announce,
        names::{Bindings, Sighting, find_cast},
    },
    timeline::{
        History, Timeline,
        kind::TrackKinds,
        simulator::{Conditions, Outset},
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::playback) struct Progress {
    pub(super) place: Place,
    /// See [`Playhead::played`].
    pub(super) played: f64,
    /// Whether a bounce had turned it round.
    pub(super) is_on_way_back: bool,
    pub(super) origin: Seen,
    /// By role.
    pub(super) seen: BTreeMap<String, Seen>,
    pub(super) borrowed: Vec<Borrowed>,
    /// The last walk or drop of each role. Those before it are worked out again.
    pub(super) motions: Vec<SavedMotion>,
}

/// Where the take first saw an entity, and where last, if that is somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen(pub Option<Isometry3d>, pub Option<Isometry3d>);

/// The game's own value of a field that the take was driving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Borrowed {
    /// A role, or a path to a part of one. `None` for a resource.
    role: Option<String>,
    path: String,
    own: OwnValue,
}

/// How things stood as a motion began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedMotion {
    pub clip: Landmark,
    pub pose: Isometry3d,
    /// `None` with no parent.
    pub parent: Option<GlobalTransform>,
    /// Each name in the clip, and where that was to be at its end. Nameless ones go by their order.
    pub entities: Vec<(String, Option<GlobalTransform>)>,
}

/// What the game is to be told once a take has resumed.
pub(in crate::playback) struct Resumed {
    missed: Vec<TakeMarker>,
    lost: Option<String>,
}

impl Seen {
    fn of(Sighting { first, last }: Sighting) -> Self {
        Self(first, last.map(isometry).filter(|last| Some(*last) != first))
    }

    fn restore(self) -> Sighting {
        Sighting { first: self.0, last: self.1.or(self.0).map(GlobalTransform::from_isometry) }
    }
}

/// The places of the clips that have a motion, in order of time, and what they are known by.
fn moving_clips(timeline: &Timeline) -> (Vec<usize>, Vec<Landmark>) {
    let clips = timeline.clips.channels.motions.iter();
    clips.map(|&(_, clip)| (clip, Landmark::of_clip(timeline, &timeline.clips.all[clip]))).unzip()
}

fn last_motions(timeline: &Timeline, motions: &TakeMotions, history: History) -> Vec<SavedMotion> {
    let ((clips, landmarks), mut last) = (moving_clips(timeline), BTreeMap::new());
    for (place, &(start, clip)) in timeline.clips.channels.motions.iter().enumerate() {
        // Most cues move nothing.
        let order =
            motions.outset(clip, history).and(history.leg_of(start)).map(|leg| (leg, place));
        let known = last.entry(timeline.clips.all[clip].target).or_insert(order);
        *known = order.max(*known);
    }
    let saved = last.into_values().flatten().filter_map(|(_, place)| {
        let Outset { pose, parent, entities } = motions.outset(clips[place], history)?;
        let names = timeline.clips.all[clips[place]].plan().entities.iter().cloned();
        let parent = Some(parent).filter(|it| *it != GlobalTransform::IDENTITY);
        Some(SavedMotion {
            clip: Landmark::among(&landmarks, place),
            pose,
            parent,
            entities: names.zip(entities).collect(),
        })
    });
    saved.collect()
}

/// The game's own values of all that `take` drives, for the frame or for longer.
fn borrowed(
    world: &World,
    take: Entity,
    timeline: &Timeline,
    bindings: &Bindings,
    claims: &FieldClaims,
) -> Vec<Borrowed> {
    let of_frame = world.resource::<FrameClaims>().entities(take);
    let mut entities: Vec<_> = claims.entities.iter().flatten().copied().chain(of_frame).collect();
    entities.sort_unstable();
    entities.dedup();
    let roles: bevy::ecs::entity::EntityHashMap<_> = bindings
        .entities
        .iter()
        .zip(&timeline.roles.all)
        .filter_map(|(it, role)| Some(((*it)?, role)))
        .collect();
    let path =
        |entity: Entity| match lineage(world, entity).find_map(|it| Some((it, roles.get(&it)?))) {
            // An extra is spawned anew.
            Some((_, role))
                if role.spawned_as.is_some() && bindings.casting.entity(&role.name).is_none() =>
            {
                None
            }
            Some((whole, role)) if whole == entity => Some(role.name.clone()),
            Some((_, role)) => Some(format!("{}/{}", role.name, world.get::<Name>(entity)?)),
            None => path_of(world, entity),
        };
    let mut all = Vec::new();
    for entity in entities {
        for (field, own) in
            world.get::<DrivenFields>(entity).into_iter().flat_map(|it| it.own_values(take))
        {
            let is_resource = world.resource_entities().get(field.component) == Some(entity);
            let role = if is_resource { Some(None) } else { path(entity).map(Some) };
            all.extend(role.map(|role| Borrowed { role, path: field.path.clone(), own }));
        }
    }
    all
}

impl Progress {
    /// `None` unless a file of `take` has played its first moment.
    pub(super) fn of(world: &World, take: EntityRef) -> Option<Self> {
        let (playhead, timeline, bindings, claims, motions) = take
            .get_components::<(&Playhead, &TakeTimeline, &Bindings, &FieldClaims, &TakeMotions)>()
            .ok()?;
        let (mut course, flags) =
            (Some(playhead).filter(|it| !it.is_starting())?.course.clone(), world.get_resource());
        course.find_route(timeline, Conditions::playing(flags));
        let is_forward = playhead.rate >= 0.0 && !playhead.is_on_way_back;
        Some(Self {
            place: Place::of(&course, timeline, flags, is_forward.then_some(&playhead.spent)),
            played: playhead.played(),
            is_on_way_back: playhead.is_on_way_back,
            origin: Seen::of(bindings.origin),
            seen: bindings.sightings().map(|(name, seen)| (name.into(), Seen::of(seen))).collect(),
            borrowed: borrowed(world, take.id(), timeline, bindings, claims),
            motions: last_motions(timeline, motions, course.route.until(course.secs())),
        })
    }

    /// Puts the game's own values back in the world, where the take's first frame borrows them again.
    pub fn restore(
        self,
        world: &mut World,
        timeline: &Timeline,
        bindings: &mut Bindings,
        playhead: &mut Playhead,
        motions: &mut TakeMotions,
    ) -> Resumed {
        bindings.origin = self.origin.restore();
        // An extra is seen afresh, so that what it left behind is worked out as it was.
        let is_cast = |name: &str| {
            timeline.roles.id(name).is_some_and(|it| timeline.roles.all[it].spawned_as.is_none())
        };
        for (name, seen) in
            self.seen.iter().filter(|(name, seen)| is_cast(name) && seen.0.is_some())
        {
            bindings.set_sighting(name, seen.restore());
        }
        for Borrowed { role, path, own } in self.borrowed {
            let Ok(field) = Field::find(world, &path) else { continue };
            let entity = match role {
                Some(name) => (timeline.roles.id(&name).and_then(|role| bindings.entities[role]))
                    .or_else(|| find_cast(world, &bindings.casting, &name)),
                None => world.resource_entities().get(field.component),
            };
            if let Some(mut entity) = entity.and_then(|entity| world.get_entity_mut(entity).ok()) {
                field.set(&mut entity, own);
            }
        }

        let (clips, landmarks) = moving_clips(timeline);
        let is_of_track =
            |clip: &usize| timeline.clips.all[*clip].source.kind_bit < TrackKinds::TEXTS;
        let of_tracks: Vec<_> = (0..timeline.clips.all.len()).filter(is_of_track).collect();
        for SavedMotion { clip, pose, parent, entities } in self.motions {
            let by_place = of_tracks.get(clip.nth).copied().filter(|_| clip.kind.is_empty());
            let Some(index) = by_place.or_else(|| clip.find(&landmarks).map(|it| clips[it])) else {
                continue;
            };
            let saved = |(place, name): (usize, &String)| {
                let by_order = entities.get(place).filter(|(known, _)| known.is_empty());
                by_order.or_else(|| entities.iter().find(|(known, _)| known == name))?.1
            };
            let entities =
                timeline.clips.all[index].plan().entities.iter().enumerate().map(saved).collect();
            motions
                .saved
                .insert(index, Outset { pose, parent: parent.unwrap_or_default(), entities });
        }

        let mut found = self.place.find(timeline, world.get_resource());
        found.course.position.played = Some(self.played).filter(|it| it.is_finite()).unwrap_or(0.0);
        playhead.resume(found.course);
        if self.is_on_way_back {
            (playhead.rate, playhead.is_on_way_back) = (-playhead.rate, true);
        }
        playhead.spent = found.spent;
        let missed = found.missed.into_iter().map(|marker| marker.event(Entity::PLACEHOLDER, true));
        Resumed { missed: missed.collect(), lost: found.lost }
    }
}

impl Resumed {
    pub fn announce(self, world: &mut World, take: Entity, time: f32) {
        if let Some(lost) = self.lost {
            warn!(
                "a take was saved at {lost:?}, which its file no longer has, so it goes on from {time:.1} s"
            );
            announce(world, TakeLostPlace { take, lost, time });
        }
        self.missed.into_iter().for_each(|marker| announce(world, TakeMarker { take, ..marker }));
    }
}
