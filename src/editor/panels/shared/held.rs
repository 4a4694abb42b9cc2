//! What an actor has in its hands at the playhead.

use bevy::prelude::*;

use super::{catalog, rehearsal::preview_take};
use crate::{
    base::hierarchy::{family, lineage},
    character::{Actor, is_hand, is_primitive},
    playback::{Moment, TakeMotions, TakeTimeline, names::Bindings},
    timeline::Route,
    tracks::{AfterRide, Hand},
};

pub const HANDS: [Hand; 2] = [Hand::Right, Hand::Left];

pub struct Held {
    /// As a track names it.
    pub prop: String,
    pub hand: Hand,
    /// Whether the sequence put it there, and not the game or the model's maker.
    pub is_taken_up: bool,
}

/// A prop that the sequence has had a say over.
struct Handled {
    prop: Entity,
    name: String,
    /// What it rides on now.
    bone: Option<Entity>,
}

fn handled(world: &World) -> Option<Vec<Handled>> {
    let (timeline, bindings, motions, route, moment) = preview_take(world)?
        .get_components::<(&TakeTimeline, &Bindings, &TakeMotions, &Route, &Moment)>()
        .ok()?;
    let history = route.until(moment.time);
    let of_role = |&role: &usize| {
        let last = timeline.rides(role, history, moment.probe(timeline)).last();
        if last.is_none() && motions.let_go_in(role, history).is_none() {
            return None;
        }
        // One that is on its way down is still in the hand, until it is let go.
        let kept = last.filter(|(clip, _)| {
            moment.time < clip.clock.corners()[2]
                || clip.plan().ride.is_some_and(|ride| ride.then != AfterRide::Drop)
        });
        Some(Handled {
            prop: bindings.entities[role]?,
            name: timeline.roles.all[role].name.clone(),
            bone: kept.and_then(|(clip, _)| bindings.entities[*clip.entities.first()?]),
        })
    };
    Some(timeline.clips.riding.keys().filter_map(of_role).collect())
}

/// The props under `bone` that are no part of the hand itself.
fn children_in(world: &World, actor: &Actor, bone: Entity) -> Vec<Entity> {
    let nodes = actor.entities().iter().zip(&actor.character.model.nodes);
    let joints: Vec<_> = nodes.filter(|(_, node)| node.is_joint).map(|(it, _)| *it).collect();
    let is_prop = |it: Entity| {
        let is_hidden = world.get::<InheritedVisibility>(it).is_some_and(|it| !it.get());
        world.get::<Name>(it).is_some_and(|name| !is_hand(name))
            && !(is_hidden || joints.contains(&it) || is_primitive(world, it))
            && family(world, it).into_iter().any(|part| world.get::<Mesh3d>(part).is_some())
    };
    let is_whole =
        |it: Entity| !lineage(world, it).skip(1).take_while(|&above| above != bone).any(is_prop);
    family(world, bone).into_iter().skip(1).filter(|&it| is_prop(it) && is_whole(it)).collect()
}

/// All that `actor` holds, in order of name.
pub fn by(world: &mut World, actor: Entity) -> Vec<Held> {
    let (actor, handled) = (Actor::of(world, actor), handled(world).unwrap_or_default());
    let mut all = Vec::new();
    for hand in HANDS {
        let Some(bone) = actor.bone(hand.bone()) else { continue };
        let is_in_it =
            |it: &&Handled| it.bone.is_some_and(|it| lineage(world, it).any(|it| it == bone));
        let taken = handled.iter().filter(is_in_it);
        all.extend(taken.map(|it| Held { prop: it.name.clone(), hand, is_taken_up: true }));
        let mut own = children_in(world, &actor, bone);
        own.retain(|&prop| handled.iter().all(|it| it.prop != prop));
        let names = own.into_iter().filter_map(|prop| catalog::name_for(world, prop).ok());
        all.extend(names.map(|prop| Held { prop, hand, is_taken_up: false }));
    }
    all.sort_by(|a, b| a.prop.cmp(&b.prop));
    all
}
