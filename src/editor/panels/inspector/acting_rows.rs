//! The inspector's buttons for what an actor does, and what it says of a `Sit` and an `Attach`.

use super::rows::{Cell, Row};
use crate::{
    actors::{Attach, Sit},
    editor::{
        authoring::{EditorSelection as Item, legwork::Legwork},
        panels::{
            actions::{Action, sitting::stay_seated},
            shared::{Editor, units::Unit},
        },
    },
    timeline::kind::TrackKind,
    tracks::AfterRide,
};

/// For a selected character.
pub fn commands() -> Vec<Row> {
    vec![
        Row::Buttons(vec![Action::Walk, Action::Sit, Action::GetUp]),
        Row::Buttons(vec![Action::PickUp, Action::HandOver, Action::PutDown]),
    ]
}

/// What follows the fields of a clip.
pub fn after_fields(editor: &Editor, track: usize, clip: usize) -> Vec<Row> {
    let (sequence, item) = (editor.sequence(), Item::Clip { track, clip });
    let owner = &sequence.tracks[track];
    match owner.kind.as_str() {
        Sit::NAME if editor.kinds.has::<Sit>() => {
            let all = Legwork::of(sequence, owner.entity_name().unwrap_or_default());
            let Some(sit) = all.iter().find(|it| it.item == item) else { return Vec::new() };
            let get_up = Row::one("At the playhead", Cell::Action(Action::GetUp));
            if sit.stays(sequence) {
                return vec![
                    Row::Note(
                        "It lasts to the end, so the actor stays seated after the take.".into(),
                    ),
                    get_up,
                ];
            }
            let is_cut = owner.clips[clip].data::<Sit>().is_some_and(|it| it.ends_seated);
            let what = if is_cut { "stands at once, as for a cut," } else { "is up again" };
            let note = Row::Note(format!("The actor {what} at {} s.", Unit::digits(sit.span.end)));
            vec![
                note,
                get_up,
                Row::command("", "Stay seated", move |editor| stay_seated(editor, item)),
            ]
        }
        Attach::NAME if editor.kinds.has::<Attach>() => {
            let ride = owner.clips[clip].data::<Attach>();
            let is_unused = ride.is_some_and(|it| it.onto.is_some() && it.then != AfterRide::Drop);
            Vec::from_iter(
                is_unused.then(|| Row::Problem("Onto counts only if Then is Drop.".into())),
            )
        }
        _ => Vec::new(),
    }
}
