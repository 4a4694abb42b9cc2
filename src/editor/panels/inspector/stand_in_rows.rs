//! The inspector's rows for a stand-in: its model, where it starts, its parts, and corrections to what was read from it.

use super::{
    reflected,
    rows::{Cell, Row, unless_blank},
};
use crate::{
    editor::{
        authoring::{
            Edit, GONE,
            tracks::{ONLY_IN_FILE, changed_fields, clip_at},
        },
        panels::shared::Editor,
    },
    sequence::{SequenceAsset, TargetRef},
    timeline::kind::TrackKind,
    tracks::StandIn,
};

/// Parts that get a tick box.
const LISTED_PARTS: usize = 60;

/// For the stand-in of the track at `track`, whose model has those `parts`.
pub fn rows(editor: &Editor, track: usize, parts: &[String]) -> Vec<Row> {
    let (Some(kind), Some(owner)) =
        (editor.kinds.get(StandIn::NAME), editor.sequence().tracks.get(track))
    else {
        return Vec::new();
    };
    let Some(own) = owner.clips.first().and_then(|it| it.data::<StandIn>()) else {
        return Vec::new();
    };
    let rename = move |sequence: &SequenceAsset, typed| {
        let name = unless_blank(typed)
            .filter(|it| !it.contains('/'))
            .ok_or("That is a name with no / in it.")?;
        if StandIn::all_in(sequence).any(|(other, _)| other == name) {
            return Err(format!("Another stand-in plays {name}.").into());
        }
        Ok(Edit::SetTrack { track, target: Some(TargetRef::Entity(name)), mute: false })
    };
    let mut rows = vec![
        Row::Heading("Stand-in".into()),
        Row::one("Plays", Cell::text(owner.entity_name().unwrap_or_default(), rename)),
    ];
    rows.extend(reflected::rows_except(editor, kind, [track, 0], &["hide"]));
    rows.extend((parts.len() > 1).then(|| Row::Heading("Parts that show".into())));
    for part in parts.iter().filter(|_| parts.len() > 1).take(LISTED_PARTS) {
        let (kind, name) = (kind.clone(), part.clone());
        let show = move |sequence: &SequenceAsset, is_shown: bool| {
            let data =
                changed_fields(&clip_at(sequence, track, 0).ok_or(GONE)?.data, &kind, |fields| {
                    let hidden =
                        &mut fields.try_downcast_mut::<StandIn>().ok_or(ONLY_IN_FILE)?.hide;
                    hidden.retain(|it| *it != name);
                    hidden.extend((!is_shown).then(|| name.clone()));
                    Ok(())
                })?;
            Ok(Edit::SetClipData { track, clip: 0, data })
        };
        rows.push(Row::Ticked(part.clone().into(), Cell::toggle(!own.hide.contains(part), show)));
    }
    rows
}
