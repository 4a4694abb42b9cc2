//! A conversation in a saved game. It goes on from the start of the line or the choice that was up.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Conversation, commands::Beat, conductor, talk::Talk};
use crate::{dialogue::Earshot, playback::names::Casting};

/// People go by their roles.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    name: String,
    people: Vec<String>,
    has_camera: bool,
    is_guest: bool,
    earshot: Option<Earshot>,
    /// Who spoke last, and to whom.
    pair: Vec<String>,
    queue: Vec<Beat<String>>,
}

pub(super) fn save(world: &World, entity: Entity) -> Option<(String, Casting)> {
    let (conversation, talk) = world.get::<Conversation>(entity).zip(world.get::<Talk>(entity))?;
    let mut casting = Casting::default();
    let mut role = |person: Entity| {
        world.get_entity(person).ok()?;
        let mut known = casting.roles.iter().chain(&talk.casting.roles);
        let role = known.find(|it| it.1 == person).map(|it| it.0.clone());
        let role = role.unwrap_or_else(|| format!("newcomer {}", casting.roles.len() + 1));
        casting.roles.extend(casting.entity(&role).is_none().then(|| (role.clone(), person)));
        Some(role)
    };
    // Its source is not in the save, so nobody else would end it.
    let end = (talk.is_closing || conversation.is_fed).then_some(&Beat::End);
    let beats = talk.turn.iter().map(|it| &it.beat).chain(&conversation.queue).chain(end);
    let saved = Saved {
        name: talk.score.name.clone(),
        people: conversation.people.iter().filter_map(|&it| role(it)).collect(),
        has_camera: conversation.has_camera,
        is_guest: talk.host.is_some(),
        earshot: world.get(entity).copied(),
        pair: talk.pair.into_iter().flatten().filter_map(&mut role).collect(),
        queue: beats.filter_map(|it| it.clone().recast(&mut role)).collect(),
    };
    Some((ron::to_string(&saved).ok()?, casting))
}

pub(super) fn resume(world: &mut World, entity: Entity, text: &str, casting: Casting) {
    let saved: Saved = match ron::from_str(text) {
        Ok(saved) => saved,
        Err(cause) => return error!("a saved conversation cannot be read: {cause}"),
    };
    let find = |role: String| casting.entity(&role);
    let conversation = Conversation {
        has_camera: saved.has_camera,
        queue: saved.queue.into_iter().filter_map(|it| it.recast(find)).collect(),
        ..Conversation::between(saved.people.into_iter().filter_map(find)).named(saved.name)
    };
    let pair = Vec::from_iter(saved.pair.into_iter().filter_map(find)).try_into().ok();
    let is_between_lines = conversation.queue.is_empty() && !saved.is_guest;
    let Ok(mut own) = world.get_entity_mut(entity) else { return };
    own.insert((conversation, Talk { pair, casting, awaits_host: saved.is_guest, ..default() }));
    saved.earshot.into_iter().for_each(|earshot| _ = own.insert(earshot));
    if is_between_lines {
        conductor::begin(world, entity, None)
    } else {
        conductor::open(world, entity)
    }
}
