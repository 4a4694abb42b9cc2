//! What the panels call an item.

use std::borrow::Cow;

use crate::{
    editor::authoring::EditorSelection as Item,
    sequence::{ActorCue, BodyPart, SequenceAsset},
    timeline::kind::TrackKinds,
};

/// What an item's bar or flag says.
pub fn caption<'a>(sequence: &'a SequenceAsset, kinds: &TrackKinds, item: Item) -> Cow<'a, str> {
    match item {
        Item::Shot(index) => sequence.shots[index]
            .name
            .as_deref()
            .map_or_else(|| format!("Shot {}", index + 1).into(), Cow::from),
        Item::Text(index) => sequence.texts[index].text.as_str().into(),
        Item::ActorCue { track, cue } => match &sequence.actors[track].cues[cue] {
            ActorCue { anim, part: BodyPart::Whole, .. } => anim.as_str().into(),
            ActorCue { anim, part, .. } => {
                format!("{anim}  ·  {}", body_part(*part).to_lowercase()).into()
            }
        },
        Item::Marker(index) => sequence.markers[index].name.as_str().into(),
        Item::Clip { track, clip } => {
            let track = &sequence.tracks[track];
            kinds
                .get(&track.kind)
                .and_then(|kind| (kind.caption)(&track.clips[clip].data))
                .map_or(track.kind.as_str().into(), Cow::from)
        }
        Item::None | Item::Key { .. } | Item::Entity(_) => "".into(),
    }
}

pub fn body_part(part: BodyPart) -> &'static str {
    match part {
        BodyPart::Whole => "Whole body",
        BodyPart::UpperBody => "Upper body",
        BodyPart::LeftArm => "Left arm",
        BodyPart::RightArm => "Right arm",
        BodyPart::Head => "Head",
    }
}

/// What sort of item it is, and which.
pub fn heading(item: Item) -> String {
    let name = title(item.noun());
    match item {
        Item::Shot(index) => format!("{name} {}", index + 1),
        Item::Key { shot, key, .. } => format!("{name} {} of shot {}", key + 1, shot + 1),
        Item::Text(_) => "Text block".into(),
        Item::ActorCue { .. } => "Actor cue".into(),
        _ => name,
    }
}

/// A field's name as words, with a capital.
pub fn title(field: &str) -> String {
    let mut letters = field.chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    capital.chain(letters).collect::<String>().replace('_', " ")
}

/// `stem`, and then `stem` with each number from 2 on after `separator`.
pub fn numbered(stem: &str, separator: char) -> impl Iterator<Item = String> {
    [stem.to_owned()]
        .into_iter()
        .chain((2..).map(move |number| format!("{stem}{separator}{number}")))
}
