//! Picking a thing up, handing it over and putting it down, each with the walk there.

use bevy::prelude::*;

use super::{
    directions::{Directions, direct},
    pickers::{anchor, pick_target, pick_thing, with_performer},
};
use crate::{
    actors::{Attach, Reach, Walk},
    base::hierarchy::{isometry, world_transform},
    character::{Actor, Bone},
    editor::{
        authoring::{Gesture, Refusal, legwork::Legwork, tidy},
        panels::shared::{
            Editor,
            held::{self, HANDS, Held},
            popup::{Choice, Menu},
        },
    },
    playback::names::find_named,
    sequence::{Clip, TargetRef},
    set::navigation::Footprint,
    staging::business::{Business, Deed},
    tracks::{Arrival, Hand},
};

/// In lengths of an arm: how far before a thing an actor stops, and how far it reaches from a seat.
const STANDING_REACH: f32 = 0.8;
const SEATED_REACH: f32 = 1.4;

/// Metres, for a model that has hands and no arms to measure.
const USUAL_ARM: f32 = 0.55;

/// Seconds in which whoever is handed something turns to the giver.
const TURN: f32 = 0.5;

pub(super) fn pick_up(editor: &mut Editor) {
    let take = |editor: &mut Editor, actor: String, prop: String| {
        perform(editor, "Pick up", move |all| {
            let (entity, thing) = (all.find(&actor)?, all.find(&prop)?);
            if entity == thing {
                return Err(format!("That is {actor}. Click the thing to pick up.").into());
            } else if held::by(all.world, entity).iter().any(|it| it.prop == prop) {
                return Err(format!("{actor} holds {prop} already.").into());
            }
            let hand = free_hand(all, &actor)?;
            let end = add(all, &Business { actor: &actor, hand, prop: &prop, deed: Deed::PickUp })?;
            all.doubt(&prop, "a prop");
            Ok(Done { end, said: format!("{actor} picks up {prop}") })
        });
    };
    with_performer(editor, "Who picks it up?", move |editor, actor, selected| match selected {
        Some(prop) => take(editor, actor, prop),
        None => {
            editor.session.say(format!("Click what {actor} picks up, or pick it from the list."));
            let question = format!("What does {actor} pick up?");
            pick_thing(editor, &question, actor.clone(), move |editor, prop| {
                take(editor, actor, prop.into())
            });
        }
    });
}

pub(super) fn hand_over(editor: &mut Editor) {
    with_prop(editor, "Who hands it over?", |editor, actor, Held { prop, hand, .. }| {
        editor
            .session
            .say(format!("Click whom {actor} hands {prop} to, or pick them from the list."));
        pick_thing(editor, &format!("Who gets {prop}?"), actor.clone(), move |editor, other| {
            let other = other.to_owned();
            perform(editor, "Hand over", move |all| {
                if other == actor {
                    return Err(format!("{actor} has it already. Click who gets it.").into());
                }
                let deed = Deed::HandOver(other.clone(), free_hand(all, &other)?);
                let end = add(all, &Business { actor: &actor, hand, prop: &prop, deed })?;
                Ok(Done { end, said: format!("{actor} hands {prop} to {other}") })
            });
        });
    });
}

pub(super) fn put_down(editor: &mut Editor) {
    with_prop(editor, "Who puts it down?", |editor, actor, Held { prop, hand, .. }| {
        editor
            .session
            .say(format!("Click where {actor} puts {prop}, or pick a thing from the list."));
        pick_target(
            editor,
            &format!("Where does {prop} go?"),
            actor.clone(),
            move |editor, onto| {
                let (actor, prop) = (actor.clone(), prop.clone());
                perform(editor, "Put down", move |all| {
                    let onto = match onto {
                        TargetRef::Point(point) => {
                            TargetRef::Point(point + Vec3::Y * underside(all, &prop)?)
                        }
                        onto if onto.entity_name().is_some_and(|it| it == prop || it == actor) => {
                            return Err(format!(
                                "Click the floor, or something for {prop} to lie on."
                            )
                            .into());
                        }
                        onto => onto,
                    };
                    let end = add(
                        all,
                        &Business { actor: &actor, hand, prop: &prop, deed: Deed::PutDown(onto) },
                    )?;
                    Ok(Done { end, said: format!("{actor} puts down {prop}") })
                });
            },
        );
    });
}

/// Runs `then` with an actor, and what it holds at the playhead. It asks only if that could be one of several things.
fn with_prop(
    editor: &mut Editor,
    question: &'static str,
    then: impl FnOnce(&mut Editor, String, Held) + Send + Sync + 'static,
) {
    with_performer(editor, question, |editor, actor, selected| {
        let (at, name) = (anchor(editor), actor.clone());
        let look = move |world: &mut World| find_named(world, &name).map(|it| held::by(world, it));
        editor.with_world(look, move |editor, held| {
            let mut held = held.unwrap_or_default();
            // A model's own sword is meant only if it is selected, or if there is nothing else.
            let rank = |it: &Held| (Some(&it.prop) == selected.as_ref(), it.is_taken_up);
            let best = held.iter().map(rank).max();
            held.retain(|it| Some(rank(it)) == best);
            if held.is_empty() {
                return editor.session.warn(format!("{actor} holds nothing at the playhead."));
            }
            let hint = |it: &Held| it.hand.bone().name().replace('_', " ");
            let choices: Vec<_> =
                held.iter().map(|it| Choice { text: it.prop.clone(), hint: hint(it) }).collect();
            let choose = move |editor: &mut Editor, index, _: &str| {
                editor.workspace.input.anchor = Some(at);
                then(editor, actor, held.swap_remove(index));
            };
            match choices.len() {
                1 => choose(editor, 0, ""),
                _ => editor.open(Menu::new(Some(at), "Which one?", choices, choose)),
            }
        });
    });
}

struct Done {
    end: f32,
    said: String,
}

/// The playhead goes on to the end of it, ready for the next thing.
fn perform(
    editor: &mut Editor,
    step: &'static str,
    give: impl FnOnce(&mut Directions) -> Result<Done, Refusal> + Send + 'static,
) {
    if !(editor.kinds.has::<Reach>() && editor.kinds.has::<Attach>()) {
        return editor
            .session
            .warn("This game has a Reach or Attach kind of its own. Add those with Track.");
    }
    direct(editor, step, Gesture::Single, give, |editor, Done { end, said }| {
        editor.session.scrub_to(end);
        editor.session.say(said);
    });
}

/// An empty hand, or else one that has only what the model came with. Of two, it is the right.
fn free_hand(all: &mut Directions, actor: &str) -> Result<Hand, Refusal> {
    let entity = all.find(actor)?;
    let (held, body) = (held::by(all.world, entity), Actor::of(all.world, entity));
    let hands: Vec<_> = HANDS.into_iter().filter(|hand| body.bone(hand.bone()).is_some()).collect();
    let free =
        hands.iter().filter(|&&hand| !held.iter().any(|it| it.hand == hand && it.is_taken_up));
    let emptiest = free.min_by_key(|&&hand| held.iter().any(|it| it.hand == hand));
    emptiest.copied().ok_or_else(|| match hands.is_empty() {
        true => format!("{actor} has no hands.").into(),
        false => format!("{actor} has no hand free. Put something down first.").into(),
    })
}

/// Metres from the bottom of `prop` up to its origin.
fn underside(all: &mut Directions, prop: &str) -> Result<f32, Refusal> {
    let prop = all.find(prop)?;
    let (character, place) =
        (Actor::of(all.world, prop).character, world_transform(all.world, prop));
    let lift = character
        .physique
        .as_ref()
        .zip(place)
        .map(|(it, place)| -it.min.y * character.scale(place).y);
    Ok(tidy(lift.unwrap_or(0.0)))
}

/// Metres from the shoulder to the hand.
fn arm_length(all: &mut Directions, actor: &str) -> Result<f32, Refusal> {
    let actor = all.find(actor)?;
    let (character, place) =
        (Actor::of(all.world, actor).character, world_transform(all.world, actor));
    let arm = character.anatomy.as_ref().and_then(|it| it.arms.iter().flatten().next());
    Ok(arm.zip(place).map_or(USUAL_ARM, |(arm, place)| arm.length * character.scale(place).y))
}

/// Level metres from `actor` to the nearest part of `goal`, as the preview has them.
fn gap(all: &mut Directions, actor: &str, goal: &TargetRef) -> Result<f32, Refusal> {
    let (actor, thing) = (all.find(actor)?, goal.entity_name().map(|it| all.find(it)).transpose()?);
    let place = |entity| world_transform(all.world, entity).unwrap_or_default();
    // One who sits is not over its own origin. By now only the `GlobalTransform`s still have that pose.
    let hips = Actor::of(all.world, actor).bone(Bone::Hips).unwrap_or(actor);
    let hips = all.world.get::<GlobalTransform>(hips).copied().unwrap_or(place(actor));
    let here = hips.translation().with_y(place(actor).translation().y);
    let solid = thing.and_then(|thing| {
        let character =
            Some(Actor::of(all.world, thing).character).filter(|it| !it.is_somebody())?;
        Some(Footprint::of_box(character.bounds(place(thing))?, isometry(place(thing))))
    });
    let point = goal.locate(default(), |_| thing.map(place)).unwrap_or(here);
    // What is straight overhead is on another floor.
    let beyond_height = ((point.y - here.y).abs() - 2.0).max(0.0);
    Ok(solid.map_or(here.xz().distance(point.xz()), |it| it.gap(here.xz())) + beyond_height)
}

/// Adds `business` once its actor has got there, and gives its end.
fn add(all: &mut Directions, business: &Business) -> Result<f32, Refusal> {
    let (actor, named) = (business.actor, |name: &str| TargetRef::Entity(name.into()));
    let (goal, other) = match &business.deed {
        Deed::PickUp => (named(business.prop), None),
        Deed::HandOver(other, _) => (named(other), Some(other.as_str())),
        Deed::PutDown(onto) => (onto.clone(), None),
    };
    let arms = arm_length(all, actor)? + other.map_or(Ok(0.0), |it| arm_length(all, it))?;
    let is_there = other.map_or(Ok(all.now), |it| all.still_by(it, all.now))? == all.now;
    let is_near = is_there && gap(all, actor, &goal)? < SEATED_REACH * arms;
    let start = match all.sitting(actor, all.now).filter(|_| is_near) {
        Some(sit) => all.seated_by(sit.item)?.max(all.now),
        None => {
            // The game may have left it anywhere, so the take waits for it.
            let mut walk = Walk { to: vec![goal.clone()], ..default() }
                .arriving(Arrival::Naturally)
                .stopping_short((STANDING_REACH * arms * 100.0).round() / 100.0);
            // At a table it faces the nearest edge by itself.
            walk.face = Some(goal)
                .filter(|_| !matches!(business.deed, Deed::PutDown(TargetRef::Entity(_))));
            let set_off = all.set_off(actor)?;
            all.walk(actor, set_off, &walk, other)?
        }
    };
    if let Some(other) = other {
        turn_to(all, other, actor, start)?;
    }
    let end = all.frame_from(start + Business::SECS);
    all.film_until(end)?;
    // The actor's own clip comes last, so that it is selected and the next command is the actor's too.
    let mut tracks = business.tracks(start);
    tracks.sort_by_key(|track| track.entity_name() == Some(actor));
    tracks.into_iter().try_for_each(|track| all.add_track(track))?;
    Ok(end)
}

/// Has `actor` face `other` by `t`, unless it is walking or sitting then.
fn turn_to(all: &mut Directions, actor: &str, other: &str, t: f32) -> Result<(), Refusal> {
    let start = all.frame_from((t - TURN).max(all.now));
    let is_busy = |it: &Legwork| it.is_on(&all.sequence, start) || it.is_on(&all.sequence, t);
    if !Legwork::of(&all.sequence, actor).iter().any(is_busy) {
        let turn = Walk::default().facing(TargetRef::Entity(other.into()));
        all.add(actor, Clip { start, duration: TURN, ..default() }, &turn)?;
    }
    Ok(())
}
