//! The actors of the takes that are playing, and all that each of them plays in this frame.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    fitting,
    member::{Member, Source},
    performer::{Order, OrderId, Performer, Purpose},
};
use crate::{
    actors::{
        Acting, ActiveActorCue, ActiveActorCues, Talkers,
        body::{
            lasting::Postures,
            layers::{Layer, Layers},
        },
    },
    base::{driven::Precedence, warnings::Warnings},
    character::{LastingPose, SpriteClips, movement::position},
    playback::{Moment, Playhead, Survey, TakeTimeline, names::Bindings},
    sequence::{ActorCue, BodyPart},
};

/// Seconds between the idles of one role and the next, so that a room does not breathe as one.
const IDLE_STAGGER: f32 = 0.71;

/// The weight at which a clip that is laid on part of a body is also on the player, so that its events fire.
const UNSEEN: f32 = 1e-18;

#[derive(Default)]
pub(super) struct Troupe {
    /// By the entity of the `AnimationPlayer`. One actor may have several, and the nodes of a level may share one.
    pub performers: EntityHashMap<Performer>,
    members: EntityHashMap<Member>,
    playing: Vec<Playing>,
    /// The takes for whose casts fitting has begun.
    fitted_for: Vec<Entity>,
}

/// A clip that an actor is asked to play.
#[derive(Clone, Copy)]
struct Request<'a> {
    id: OrderId,
    anim: &'a str,
    /// `None` for one that just repeats on the whole body.
    cue: Option<&'a ActorCue>,
    secs: f32,
    weight: f32,
    jumped: bool,
}

struct Playing {
    source: Source,
    order: Order,
    part: BodyPart,
    tier: Tier,
}

/// Each lies over those before it.
#[derive(Clone, Copy, PartialEq)]
enum Tier {
    /// Clips for the whole body, which share the pose by their weights.
    Shared,
    Seat,
    Talk,
    Part,
}

impl Troupe {
    pub fn is_empty(&self) -> bool {
        self.performers.is_empty() && self.members.is_empty()
    }

    /// Gives each player and each body this frame's clips, and lets go of those whose take is over.
    pub fn assign_cues(&mut self, world: &mut World) {
        self.performers.retain(|_, performer| performer.begin_frame(world));
        self.members.values_mut().for_each(|member| member.shares = default());
        self.fit_for_new_takes(world);
        let mut faults = Vec::new();
        for cue in &world.resource::<ActiveActorCues>().cues {
            if let Err(cause) = self.cue(world, cue) {
                let name = cue.target.entity_name().unwrap_or_default();
                faults.push(format!("{name:?} cannot play {:?}: {cause}", cue.cue.anim));
            }
        }
        faults.into_iter().for_each(|fault| world.resource_mut::<Warnings>().say(fault));
        self.keep_postures(world);
        world.resource::<Survey>().takes.iter().for_each(|&take| self.idle_all(world, take));
        self.talk(world);
        self.hand_out(world);

        self.performers.values_mut().for_each(|performer| performer.prepare(world));
        let is_playing =
            |take: Option<Entity>| take.is_some_and(|it| world.get::<TakeTimeline>(it).is_some());
        self.performers.retain(|_, performer| performer.is_cued() || is_playing(performer.take));
        self.members.retain(|&entity, member| {
            let is_held = member.shares.all() > 0.0 || world.get::<LastingPose>(entity).is_some();
            (is_held || is_playing(member.take)) && world.get_entity(entity).is_ok()
        });
    }

    /// A role that the game has cast by hand was not known while the take loaded.
    fn fit_for_new_takes(&mut self, world: &World) {
        let takes = &world.resource::<Survey>().takes;
        if self.fitted_for == *takes {
            return;
        }
        self.fitted_for.sort_unstable();
        for &take in takes.iter().filter(|take| self.fitted_for.binary_search(take).is_err()) {
            if let Some((timeline, bindings)) =
                world.get::<TakeTimeline>(take).zip(world.get::<Bindings>(take))
            {
                let cast = bindings
                    .entities
                    .iter()
                    .enumerate()
                    .filter_map(|(role, it)| Some((role, (*it)?)));
                cast.for_each(|(role, actor)| _ = fitting::fit_for(world, timeline, role, actor));
            }
        }
        self.fitted_for.clone_from(takes);
    }

    fn cue(&mut self, world: &World, active: &ActiveActorCue) -> Result<(), String> {
        let Some(actor) = active.entity.filter(|&it| world.get::<SpriteClips>(it).is_none()) else {
            return Ok(());
        };
        let purpose = if active.is_walk { Purpose::Walk } else { Purpose::Cue };
        let id =
            OrderId { actor, take: active.take, purpose, place: (active.track, active.cue_index) };
        let (cue, secs, weight) = (&active.cue, active.local_time, active.weight);
        let request =
            Request { id, anim: &cue.anim, cue: Some(cue), secs, weight, jumped: active.jumped };
        // A crate that is moved has no walk, and needs none.
        let is_optional = active.is_walk && cue.anim == "walk";
        self.play(world, request, cue.part)
            .or_else(|cause| if is_optional { Ok(()) } else { Err(cause) })
    }

    fn play(&mut self, world: &World, request: Request, part: BodyPart) -> Result<(), String> {
        let Request { id, anim, cue, secs, weight, jumped } = request;
        let member = Member::refreshed(&mut self.members, world, id.actor);
        member.take = id.take.or(member.take);
        let tier = match id.purpose {
            Purpose::Seat => Tier::Seat,
            Purpose::Talk => Tier::Talk,
            _ if part == BodyPart::Whole => Tier::Shared,
            _ => Tier::Part,
        };
        let laid_on = Some(part).filter(|_| tier != Tier::Shared);
        let Some((source, length)) = member.find(world, anim, laid_on)? else { return Ok(()) };
        let played = cue.map_or(secs, |cue| cue.played(secs, length));
        let setback = match id.purpose {
            Purpose::Walk => {
                member.actor.gait(world, anim).and_then(|it| it.setback(position(played, length)))
            }
            _ => source.travel(&member.actor, anim).map(|it| it.setback(position(played, length))),
        };
        let setback = setback
            .filter(|_| part == BodyPart::Whole)
            .map(|it| (member.actor.entities()[it.node], it));
        match &source {
            _ if tier == Tier::Part && part != BodyPart::Head => member.shares.on_arms += weight,
            _ if tier != Tier::Shared => {}
            Source::Own(..) => member.shares.own += weight,
            Source::Borrowed(_) => member.shares.laid += weight,
        }
        let from = cue.map_or(0.0, |cue| cue.from);
        self.playing.push(Playing {
            source,
            order: Order { id, weight, from, played, length, jumped, setback },
            part,
            tier,
        });
        Ok(())
    }

    /// Plays an idle with `share` of the weight that the actor's cues have left.
    fn fill(&mut self, world: &World, request: Request, share: f32) {
        let member = Member::refreshed(&mut self.members, world, request.id.actor);
        let weight = (1.0 - member.shares.all()).max(0.0) * share;
        member.shares.at_leisure = member.shares.at_leisure.max(weight);
        if weight > 0.0 {
            _ = self.play(world, Request { weight, ..request }, BodyPart::Whole);
        }
    }

    /// Plays what earlier takes have left, and the idles of those who sit.
    fn keep_postures(&mut self, world: &mut World) {
        let (postures, mut taken) = (world.resource::<Postures>(), Vec::new());
        for left in &postures.cues {
            let Some(pose) = world.get::<LastingPose>(left.actor) else { continue };
            let Some(cue) = pose.cues.get(left.place) else { continue };
            let id = OrderId {
                actor: left.actor,
                take: None,
                purpose: Purpose::Lasting,
                place: (0, left.place),
            };
            let (secs, weight) = (pose.secs, left.weight);
            _ = self.play(
                world,
                Request { id, anim: &cue.anim, cue: Some(cue), secs, weight, jumped: true },
                cue.part,
            );
        }
        for sitter in &postures.sitters {
            let character = Arc::clone(
                &Member::refreshed(&mut self.members, world, sitter.actor).actor.character,
            );
            if let Some(anim) = &character.habits.seated {
                let id = OrderId {
                    actor: sitter.actor,
                    take: sitter.take,
                    purpose: Purpose::Seat,
                    place: (0, 0),
                };
                self.fill(
                    world,
                    Request { id, anim, cue: None, secs: sitter.secs, weight: 0.0, jumped: true },
                    sitter.amount,
                );
            }
        }
        for (&actor, member) in &mut self.members {
            taken.extend(member.has_game_taken(world, actor).then_some(actor));
        }
        taken
            .into_iter()
            .for_each(|actor| _ = world.get_mut::<LastingPose>(actor).map(|mut it| it.release()));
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
            if member.shares.all() >= 1.0 || !member.may_idle(world) {
                continue;
            }
            let character = Arc::clone(&member.actor.character);
            if let Some(anim) = character.idle() {
                let id = OrderId { actor, take: Some(take), purpose: Purpose::Idle, place: (0, 0) };
                let secs = moment.time + waited + role as f32 * IDLE_STAGGER;
                self.fill(
                    world,
                    Request { id, anim, cue: None, secs, weight: 0.0, jumped: moment.jumped },
                    1.0,
                );
            }
        }
    }

    /// Has speakers who have nothing else to do talk with their hands: by a clip, if they or the library have one.
    fn talk(&mut self, world: &mut World) {
        let mut talkers = std::mem::take(&mut world.resource_mut::<Talkers>().0);
        for talker in &mut talkers {
            let Some(member) = self.members.get(&talker.actor) else { continue };
            let (character, leisure) = (Arc::clone(&member.actor.character), member.leisure(world));
            let is_seated = world.resource::<Postures>().seated(talker.actor) > 0.5;
            let seated = character.habits.seated_talk.as_ref().filter(|_| is_seated);
            let Some(anim) = seated.or(character.habits.talk.as_ref()) else {
                talker.free_hands = leisure;
                continue;
            };
            let id = OrderId {
                actor: talker.actor,
                take: member.take,
                purpose: Purpose::Talk,
                place: (0, 0),
            };
            let acting = talker.acting * Acting::of(world, talker.actor).body;
            let (secs, weight) = (talker.secs, talker.weight * leisure * acting);
            let has_screen = world.get::<Precedence>(talker.take).is_some_and(|it| it.has_screen);
            if weight > 0.0 && (has_screen || !character.face.hinges.carry_camera) {
                let request = Request { id, anim, cue: None, secs, weight, jumped: true };
                _ = self.play(world, request, BodyPart::UpperBody);
            }
        }
        world.resource_mut::<Talkers>().0 = talkers;
    }

    /// Turns each clip's share of the whole pose into its weight on a player, or over what lies underneath.
    fn hand_out(&mut self, world: &mut World) {
        let mut layers = std::mem::take(&mut world.resource_mut::<Layers>().0);
        layers.clear();
        for tier in [Tier::Shared, Tier::Seat, Tier::Talk, Tier::Part] {
            let is_whole = tier == Tier::Shared;
            for Playing { source, order, part, .. } in
                self.playing.iter().filter(|it| it.tier == tier)
            {
                let Some(member) = self.members.get_mut(&order.id.actor) else { continue };
                if let Source::Own(handle, _) = source {
                    let weight = if is_whole {
                        member.shares.on_player(order.weight)
                    } else {
                        UNSEEN * order.weight
                    };
                    let clip = world.resource::<Assets<AnimationClip>>().get(handle);
                    for player in clip.into_iter().flat_map(|clip| member.playable.players_of(clip))
                    {
                        let performer =
                            self.performers.entry(player).or_insert_with(|| Performer::new(player));
                        performer.cue(handle, Order { weight, ..*order });
                    }
                }
                if let Some(movement) = source.movement().filter(|_| order.weight > 0.0) {
                    layers.push(Layer {
                        actor: member.actor.clone(),
                        movement: movement.clone(),
                        secs: position(order.played, order.length),
                        weight: if is_whole {
                            member.shares.lay(order.weight)
                        } else {
                            order.weight
                        },
                        part: *part,
                        setback: order.setback.map(|(_, it)| it),
                    });
                }
            }
        }
        self.playing.clear();
        world.resource_mut::<Layers>().0 = layers;
    }
}
