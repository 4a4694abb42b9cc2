//! Sitting an actor down, and having it get up.

use bevy::prelude::*;

use super::{
    directions::{BEAT, Directions, direct},
    pickers::{pick_thing, selected_performer, with_performer},
};
use crate::{
    actors::{Sit, sit::GETTING_UP},
    editor::{
        authoring::{EditorSelection as Item, Gesture, Refusal, legwork::Legwork},
        panels::shared::{Editor, units::Unit},
    },
    sequence::Clip,
};

pub(super) fn sit(editor: &mut Editor) {
    with_performer(editor, "Who sits?", |editor, actor, selected| match selected {
        Some(seat) => sit_on(editor, actor, seat),
        None => {
            editor.session.say(format!("Click what {actor} sits on, or pick it from the list."));
            let question = format!("Where does {actor} sit?");
            pick_thing(editor, &question, actor.clone(), |editor, seat| {
                sit_on(editor, actor, seat.into())
            });
        }
    });
}

fn sit_on(editor: &mut Editor, actor: String, seat: String) {
    let said =
        format!("{actor} sits on {seat}. To have {actor} get up, move the playhead and press U.");
    let give = move |all: &mut Directions| add_sit(all, &actor, &seat);
    direct(editor, "Sit", Gesture::Single, give, |editor, seated| {
        editor.session.scrub_to(seated);
        editor.session.say(said);
    });
}

/// It lasts until the actor next walks, or else to the end. Gives the time at which it is seated.
fn add_sit(all: &mut Directions, actor: &str, seat: &str) -> Result<f32, Refusal> {
    if actor == seat {
        return Err(format!("That is {actor}. Click the seat.").into());
    }
    all.find(seat)?;
    let present = all.sitting(actor, all.now).and_then(|it| all.clip(it.item).ok()?.data::<Sit>());
    if present.is_some_and(|it| it.on == seat) {
        return Err(format!("{actor} sits there already.").into());
    }
    let start = all.set_off(actor)?;
    let next = all.next_legwork(actor, start).map(|it| it.span.start);
    let item = all.add(actor, Clip { start, duration: BEAT, ..default() }, &Sit::on(seat))?;
    let seated = all.seated_by(item)?;
    if let Some(next) = next.filter(|next| *next < seated + GETTING_UP) {
        let [next, lacking] = [next, (seated + GETTING_UP - next).ceil()].map(Unit::digits);
        return Err(format!(
            "{actor} moves on at {next} s, too soon to sit first. Insert {lacking} s of time."
        )
        .into());
    }
    all.end_at(item, next.unwrap_or(all.sequence.duration().max(seated + BEAT)))?;
    all.doubt(seat, "a seat");
    Ok(seated)
}

/// It is for the selected actor, or else for the only one who has sat down.
pub(super) fn get_up(editor: &mut Editor) {
    let (sequence, now) = (editor.sequence(), editor.now());
    let has_sat = |actor: &&str| {
        Legwork::of(sequence, actor)
            .iter()
            .rfind(|it| it.has_begun(now))
            .is_some_and(|it| it.is_sit)
    };
    let mut sitters: Vec<_> =
        editor.level.cast.iter().map(|it| it.name.as_str()).filter(has_sat).collect();
    let only = sitters.pop().filter(|_| sitters.is_empty()).map(String::from);
    match only.filter(|_| selected_performer(editor).is_none()) {
        Some(actor) => get_up_now(editor, actor),
        None => {
            with_performer(editor, "Who gets up?", |editor, actor, _| get_up_now(editor, actor))
        }
    }
}

fn get_up_now(editor: &mut Editor, actor: String) {
    let give = move |all: &mut Directions| {
        let sit = all.last_legwork(&actor, all.now).filter(|it| it.is_sit);
        let sit = sit.ok_or_else(|| format!("{actor} has not sat down by the playhead."))?;
        let next = all.next_legwork(&actor, all.now).map_or(f32::MAX, |it| it.span.start);
        let end = all.risen_by(sit.item, all.now)?.min(next);
        all.end_sit(sit.item, end)
    };
    direct(editor, "Get up", Gesture::Single, give, |editor, risen| editor.session.scrub_to(risen));
}

/// Draws the `Sit` that is `item` out until its actor next walks, or else to the end.
pub fn stay_seated(editor: &mut Editor, item: Item) {
    let actor = editor.target_of(item).unwrap_or_default();
    let give = move |all: &mut Directions| {
        let next = all.next_legwork(&actor, all.clip(item)?.start);
        all.end_at(item, next.map_or(all.sequence.duration(), |it| it.span.start))
    };
    direct(editor, "Stay seated", Gesture::Single, give, |_, _| {});
}
