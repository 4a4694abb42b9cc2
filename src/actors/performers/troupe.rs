//! The actors of the takes that are playing, and which player each of their cues goes to.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::performer::{Order, Performer};
use crate::{
    actors::{ActiveActorCue, ActiveActorCues},
    base::warnings::Warnings,
    character::{Actor, SpriteClips, model_clips::Playable},
    playback::{Moment, Playhead, Survey, TakeTimeline, names::Bindings},
};

/// Seconds between the idles of one role and the next, so that a room does not breathe as one.
const IDLE_STAGGER: f32 = 0.71;

#[derive(Default)]
pub(super) struct Troupe {
    /// By the entity of the `AnimationPlayer`. One actor may have several, and the nodes of a level may share one.
    pub performers: EntityHashMap<Performer>,
    members: EntityHashMap<Member>,
}

struct Member {
    actor: Actor,
    playable: Playable,
    take: Option<Entity>,
    /// One that the game has left in some pose, such as a corpse, does not get up to idle.
    was_at_rest: bool,
    /// Of this frame's cues.
    weight: f32,
}

impl Member {
    fn refreshed<'a>(
        all: &'a mut EntityHashMap<Self>,
        world: &World,
        entity: Entity,
    ) -> &'a mut Self {
        let actor = Actor::of(world, entity);
        let playable = || Playable::of(world, actor.entities());
        let member = all.entry(entity).or_insert_with(|| Self {
            playable: playable(),
            take: None,
            was_at_rest: actor.is_at_rest(world),
            weight: 0.0,
            actor: actor.clone(),
        });
        if !member.actor.is_same(&actor) {
            (member.playable, member.actor) = (playable(), actor);
        }
        member
    }
}

impl Troupe {
    pub fn is_empty(&self) -> bool {
        self.performers.is_empty() && self.members.is_empty()
    }

    /// Gives each player this frame's cues, and lets go of those whose take is over.
    pub fn assign_cues(&mut self, world: &mut World) {
        self.performers.retain(|_, performer| performer.begin_frame(world));
        self.members.values_mut().for_each(|member| member.weight = 0.0);
        let mut faults = Vec::new();
        for cue in &world.resource::<ActiveActorCues>().cues {
            let Some(actor) = cue.entity.filter(|&it| world.get::<SpriteClips>(it).is_none())
            else {
                continue;
            };
            // A crate that is moved has no walk, and needs none.
            let is_optional = cue.is_walk && cue.cue.anim == "walk";
            if let Some(cause) = self.cue(world, actor, cue).err().filter(|_| !is_optional) {
                let name = cue.target.entity_name().unwrap_or_default();
                faults.push(format!("{name:?} cannot play {:?}: {cause}", cue.cue.anim));
            }
        }
        faults.into_iter().for_each(|fault| world.resource_mut::<Warnings>().say(fault));
        world.resource::<Survey>().takes.iter().for_each(|&take| self.idle_all(world, take));

        self.performers.values_mut().for_each(|performer| performer.prepare(world));
        let is_playing =
            |take: Option<Entity>| take.is_some_and(|it| world.get::<TakeTimeline>(it).is_some());
        self.performers.retain(|_, performer| performer.is_cued() || is_playing(performer.take));
        self.members.retain(|&entity, member| {
            (member.weight > 0.0 || is_playing(member.take)) && world.get_entity(entity).is_ok()
        });
    }

    fn cue(
        &mut self,
        world: &World,
        actor: Entity,
        cue: &ActiveActorCue,
    ) -> Result<(), &'static str> {
        let member = Member::refreshed(&mut self.members, world, actor);
        member.take = cue.take;
        let found = member.playable.find(world, &cue.cue.anim);
        let Some((handle, clip)) =
            found.or_else(|it| if member.actor.is_loading { Ok(None) } else { Err(it) })?
        else {
            return Ok(());
        };
        member.weight += cue.weight;
        let gait = cue.is_walk.then(|| member.actor.gait(world, &cue.cue.anim)).flatten();
        let order = Order {
            id: (actor, cue.take, Some((cue.is_walk, cue.track, cue.cue_index))),
            weight: cue.weight,
            played: cue.local_time * cue.cue.speed,
            length: clip.duration(),
            jumped: cue.jumped,
            drift: gait
                .and_then(|it| it.drift())
                .map(|(node, way)| (member.actor.entities()[node], way)),
        };
        for player in member.playable.players_of(clip) {
            self.performers
                .entry(player)
                .or_insert_with(|| Performer::new(player))
                .cue(handle, order);
        }
        Ok(())
    }

    /// Gives each of the take's cast on whom the game plays nothing its idle, with the weight that its cues leave.
    fn idle_all(&mut self, world: &World, take: Entity) {
        let Some((moment, bindings)) = world.get::<Moment>(take).zip(world.get::<Bindings>(take))
        else {
            return;
        };
        let cast = &bindings.entities;
        let playhead = world.get::<Playhead>(take);
        let waited = playhead.map_or(moment.held_for, |it| it.waited(0.0, f32::INFINITY) as f32);
        for (role, actor) in cast.iter().enumerate().filter_map(|(role, it)| Some((role, (*it)?))) {
            if world.get::<Children>(actor).is_none() {
                continue;
            }
            let member = Member::refreshed(&mut self.members, world, actor);
            member.take = Some(take);
            let character = &member.actor.character;
            let is_due = member.was_at_rest && member.weight < 1.0 && character.is_somebody();
            let Some(Ok(Some((handle, clip)))) =
                character.idle().filter(|_| is_due).map(|idle| member.playable.find(world, idle))
            else {
                continue;
            };
            let order = Order {
                id: (actor, Some(take), None),
                weight: 1.0 - std::mem::replace(&mut member.weight, 1.0),
                played: moment.time + waited + role as f32 * IDLE_STAGGER,
                length: clip.duration(),
                jumped: moment.jumped,
                drift: None,
            };
            let is_silent = |player: &Entity| {
                world
                    .get::<AnimationPlayer>(*player)
                    .is_some_and(|it| it.playing_animations().next().is_none())
            };
            for player in member.playable.players_of(clip).filter(is_silent) {
                self.performers
                    .entry(player)
                    .or_insert_with(|| Performer::new(player))
                    .cue(handle, order);
            }
        }
    }
}
