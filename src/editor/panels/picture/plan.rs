//! What the plan shows besides the level: who is where, and every mark.

use bevy::prelude::*;

use super::overlay::Overlay;
use crate::{
    editor::{
        authoring::EditorSelection as Item,
        panels::{
            shared::Editor,
            ui::{Icon, theme},
        },
    },
    timeline::kind::TrackKind,
    tracks::Mark,
};

/// More names than this would hide the floor.
const MOST_NAMED: usize = 40;

pub(super) fn draw(overlay: &mut Overlay, editor: &Editor) {
    let people = editor.level.cast.iter().filter(|it| it.is_somebody).take(MOST_NAMED);
    for member in people {
        let place = member.entity.and_then(|it| editor.places.get(it).ok());
        place
            .into_iter()
            .for_each(|it| overlay.label(it.translation(), &member.name, Color::WHITE));
    }
    let marks = editor
        .sequence()
        .tracks
        .iter()
        .enumerate()
        .filter(|(_, it)| it.kind == Mark::NAME && !it.mute);
    for (track, owner) in marks.take(MOST_NAMED) {
        let (Some(name), Some(mark)) =
            (owner.entity_name(), owner.clips.first().and_then(|it| it.data::<Mark>()))
        else {
            continue;
        };
        overlay.label(mark.at, name, theme::MARKER);
        let item = Item::Clip { track, clip: 0 };
        // While something is being placed, a click goes through to the floor.
        overlay.mark(mark.at, Icon::Flag, theme::MARKER, |flag| match editor.workspace.placing {
            Some(_) => flag,
            None => flag.named(format!("Mark {name}")).on_click(move |editor| editor.select(item)),
        });
    }
}
