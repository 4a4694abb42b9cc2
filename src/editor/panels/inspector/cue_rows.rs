//! The inspector's rows for a cue.

use super::rows::{Cell, Outcome, Row};
use crate::{
    editor::{
        authoring::{Edit, EditorSelection as Item},
        panels::{
            actions::cueing,
            shared::{
                Editor,
                animations::{has_natural_length, natural_length},
                catalog::List,
                names,
                units::Unit,
            },
        },
    },
    sequence::{ActorCue, BodyPart, SequenceAsset},
};

/// A cue as its rows were made, so that a dragged number always starts from there.
#[derive(Clone)]
struct Shown {
    track: usize,
    index: usize,
    cue: ActorCue,
    /// Seconds that its animation lasts.
    secs: Option<f32>,
    /// Whether it is as long as that, which it then goes on being.
    fits: bool,
}

impl Shown {
    fn edit<V>(
        &self,
        change: fn(&mut ActorCue, V),
    ) -> impl Fn(&SequenceAsset, V) -> Outcome + use<V> {
        let Self { track, index, cue, secs, fits } = self.clone();
        move |_, value| {
            let mut new = cue.clone();
            change(&mut new, value);
            if fits && (new.speed, new.from) != (cue.speed, cue.from) {
                new.duration = natural_length(&new, secs);
            }
            Ok(Edit::SetCue { track, index, cue: new })
        }
    }

    /// A button that makes it as long as its animation, if it is not.
    fn fit_row(&self) -> Option<Row> {
        let Self { track, index, .. } = *self;
        let duration = natural_length(&self.cue, Some(self.secs.filter(|_| !self.fits)?));
        let edit = Edit::SetCue { track, index, cue: ActorCue { duration, ..self.cue.clone() } };
        Some(Row::command("", "Fit to the animation", move |editor| {
            editor.apply_named("Fit the cue", edit.clone());
        }))
    }
}

pub fn rows(editor: &Editor, track: usize, index: usize, mut placed: Vec<Row>) -> Vec<Row> {
    let (sequence, item, secs) =
        (editor.sequence(), Item::ActorCue { track, cue: index }, editor.level.animation_secs);
    let (actor, cue) =
        (sequence.actors[track].target.entity_name(), &sequence.actors[track].cues[index]);
    let fits = secs.is_some() && has_natural_length(sequence, cue, secs);
    let shown = Shown { track, index, cue: cue.clone(), secs, fits };
    let recast = move |_: &SequenceAsset, name: String| {
        Ok(Edit::Recast { cue: item, actor: name.trim().into() })
    };
    let name = actor.unwrap_or_default().to_owned();
    let attempt = cueing::replacing(item, name.clone());
    let animation =
        Cell::Animation { value: cue.anim.clone(), actor: name, has_blank: false, attempt };
    let parts = BodyPart::ALL.map(|part| (names::body_part(part), part));
    let speed = Unit::new(" ×", 0.05).within(0.01, 100.0);
    let mut rows = vec![
        Row::one("Target", Cell::name(actor, List::Entities, recast)),
        Row::one("Animation", animation),
        Row::choice("Part", &cue.part, &parts, shown.edit(|cue, part| cue.part = part)),
        Row::number("Speed", cue.speed, speed, shown.edit(|cue, speed| cue.speed = speed)),
        Row::number(
            "From",
            cue.from,
            Unit::seconds(sequence),
            shown.edit(|cue, from| cue.from = from),
        ),
        Row::toggle("Once", cue.once, shown.edit(|cue, once| cue.once = once)),
        Row::toggle("Stays", cue.stays, shown.edit(|cue, stays| cue.stays = stays)),
        Row::toggle("In place", cue.in_place, shown.edit(|cue, in_place| cue.in_place = in_place)),
    ];
    // One that stays does not fade out.
    placed.retain(|row| !(cue.stays && matches!(row, Row::Cells(label, _) if label == "Fade out")));
    rows.append(&mut placed);
    rows.extend(shown.fit_row());
    rows.push(Row::Note(summary(cue, secs)));
    rows
}

/// What its switches come to.
fn summary(cue: &ActorCue, secs: Option<f32>) -> String {
    let length = secs.map_or(String::new(), |secs| format!("lasts {} s. It ", Unit::digits(secs)));
    let plays = if cue.once { "plays once and holds its last pose" } else { "repeats" };
    let until = match cue.stays {
        true => "until another clip or the game takes the body",
        false => "until the cue ends",
    };
    format!("The animation {length}{plays}, {until}.")
}
