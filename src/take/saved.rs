//! How far a take has got, and what it has borrowed, in a form that outlasts the world.

use std::collections::BTreeMap;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Playhead, TakeTimeline, claims::FieldClaims, playhead::Course};
use crate::{
    driven::{DrivenFields, OwnValue},
    names::{Bindings, Sighting, find_named},
    timeline::Timeline,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    course: Course,
    origin: Sighting,
    /// By role.
    sightings: BTreeMap<String, Sighting>,
    borrowed: Vec<Borrowed>,
}

/// The game's own value of a field that the take was driving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Borrowed {
    /// `None` for a resource.
    role: Option<String>,
    path: String,
    own: OwnValue,
}

impl Progress {
    /// `None` unless a file of `take` is playing.
    pub fn of(world: &World, take: Entity) -> Option<Self> {
        let (playhead, timeline, bindings, claims) = (world.get_entity(take).ok()?)
            .get_components::<(&Playhead, &TakeTimeline, &Bindings, &FieldClaims)>()
            .ok()?;
        let channels = timeline.clips.channels.all.iter().zip(&claims.entities).zip(0..);
        let borrowed = channels.filter_map(|((channel, entity), index)| {
            Some(Borrowed {
                own: world.get::<DrivenFields>((*entity)?)?.own_value((take, index))?,
                role: channel.role.map(|role| timeline.roles.all[role].name.clone()),
                path: channel.field.path.clone(),
            })
        });
        Some(Self {
            course: playhead.course.clone(),
            origin: bindings.origin,
            sightings: bindings.sightings().map(|(name, seen)| (name.into(), seen)).collect(),
            borrowed: borrowed.collect(),
        })
    }

    /// Puts the game's own values back in the world, where the take's first frame borrows them again.
    pub(super) fn restore(
        self,
        world: &mut World,
        timeline: &Timeline,
        bindings: &mut Bindings,
    ) -> Playhead {
        bindings.origin = self.origin;
        self.sightings.iter().for_each(|(name, seen)| bindings.set_sighting(name, *seen));
        let own_values: BTreeMap<_, _> = self
            .borrowed
            .iter()
            .map(|borrowed| ((borrowed.role.as_deref(), &*borrowed.path), borrowed.own))
            .collect();
        for channel in &timeline.clips.channels.all {
            let (field, name) =
                (&channel.field, channel.role.map(|role| &*timeline.roles.all[role].name));
            let entity = match channel.role {
                Some(role) => bindings.entities[role],
                None => world.resource_entities().get(field.component),
            };
            if let Some((entity, own)) = entity.zip(own_values.get(&(name, &*field.path)))
                && let Ok(mut entity) = world.get_entity_mut(entity)
            {
                field.set(&mut entity, *own);
            }
        }
        Playhead::resume(self.course, timeline)
    }
}

/// An entity that was cast, and the `Name` by which it may be found again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedEntity {
    entity: Entity,
    name: Option<String>,
    /// Whether the game has said which entity it is now.
    #[serde(skip)]
    is_mapped: bool,
}

impl SavedEntity {
    pub fn of(world: &World, entity: Entity) -> Self {
        Self { entity, name: world.get::<Name>(entity).map(Name::to_string), is_mapped: false }
    }

    pub fn mapped(entity: Entity) -> Self {
        Self { entity, name: None, is_mapped: true }
    }

    /// The same entity if it still has its name, or else whoever has that name now.
    pub fn find(&self, world: &mut World) -> Option<Entity> {
        let is_same = world.get_entity(self.entity).is_ok_and(|entity| {
            self.is_mapped || entity.get::<Name>().map(Name::as_str) == self.name.as_deref()
        });
        if is_same { Some(self.entity) } else { find_named(world, self.name.as_ref()?) }
    }
}

impl MapEntities for SavedEntity {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let mapped = mapper.get_mapped(self.entity);
        self.is_mapped |= std::mem::replace(&mut self.entity, mapped) != mapped;
    }
}
