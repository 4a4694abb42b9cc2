//! The inspector's rows for a text and a clip.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    acting_rows, reflected,
    rows::{Cell, Outcome, Row, unless_blank},
};
use crate::{
    actors::Walk,
    base::driven::Value,
    dialogue::Choice,
    editor::{
        authoring::{Edit, EditorSelection as Item, GONE, Gesture},
        panels::{
            actions::{
                Action,
                blocking::{fit_walk, start_walk},
                selection::scene_file,
            },
            shared::{
                Editor,
                catalog::{self, List},
                units::Unit,
            },
        },
    },
    sequence::*,
    timeline::kind::TrackKind,
    tracks::Property,
};

pub fn text(sequence: &SequenceAsset, index: usize, placed: Vec<Row>) -> Vec<Row> {
    fn edit<V: 'static>(
        index: usize,
        change: fn(&mut TextBlock, V),
    ) -> impl Fn(&SequenceAsset, V) -> Outcome {
        move |sequence, value| {
            let mut block = sequence.texts.get(index).ok_or(GONE)?.clone();
            change(&mut block, value);
            Ok(Edit::SetText { index, block })
        }
    }
    let TextBlock { text, anchor, style, .. } = &sequence.texts[index];
    let anchors = [
        ("Lower third", TextAnchor::LowerThird),
        ("Centre", TextAnchor::Center),
        ("Top", TextAnchor::TopCenter),
    ];
    let content =
        Row::Wide("Content".into(), Cell::text(text, edit(index, |block, text| block.text = text)));
    let size = edit(index, |block, size| block.style.font_size = size);
    let plate = edit(index, |block, color: Color| {
        block.style.background = Some(color).filter(|it| it.to_linear() != LinearRgba::NONE)
    });
    let style = vec![
        Row::Heading("Style".into()),
        Row::number("Size", style.font_size, Unit::new(" px", 1.0).within(4.0, 400.0), size),
        Row::choice("Anchor", anchor, &anchors, edit(index, |block, anchor| block.anchor = anchor)),
        Row::toggle(
            "Shadow",
            style.shadow,
            edit(index, |block, shadow| block.style.shadow = shadow),
        ),
        Row::Cells(
            "Colour (r, g, b, a)".into(),
            Cell::color(style.color, 1.0, edit(index, |block, color| block.style.color = color)),
        ),
        Row::Cells(
            "Plate (r, g, b, a)".into(),
            Cell::color(style.background.unwrap_or(Color::NONE), 1.0, plate),
        ),
    ];
    [vec![content], placed, style].concat()
}

pub fn clip(editor: &Editor, track: usize, clip: usize, placed: Vec<Row>) -> Vec<Row> {
    let owner = &editor.sequence().tracks[track];
    let (target, mute, is_property) =
        (owner.target.clone(), owner.mute, owner.kind == Property::NAME);
    let choose = Arc::new(move |editor: &mut Editor, name: &str| match unless_blank(name.into()) {
        name if is_property => retarget(editor, track, clip, name, None),
        name => {
            let target = name.map(TargetRef::Entity);
            editor.apply_named("Set target", Edit::SetTrack { track, target, mute });
        }
    });
    let value = owner.entity_name().unwrap_or_default().into();
    let mut of_track = vec![
        Row::one("Target", Cell::Lookup { value, list: List::Entities, choose }),
        Row::toggle("Mute track", mute, move |_, mute| {
            Ok(Edit::SetTrack { track, target: target.clone(), mute })
        }),
    ];
    if scene_file(editor).is_some() {
        of_track.push(Row::command("Scene", "Edit scene", |editor| Action::EditScene.run(editor)));
    }
    let mut data = match editor.kinds.get(&owner.kind) {
        Some(kind) => reflected::rows(editor, kind, track, clip),
        None => {
            vec![Row::Note("This game does not know the kind. Its data is saved unchanged.".into())]
        }
    };
    for row in data.iter_mut().filter(|_| is_property) {
        if let Row::Wide(_, cell) = row
            && let Cell::Name { value, list: list @ List::Fields { .. }, .. } = cell
        {
            let entity = owner.entity_name().map(String::from);
            let choose = Arc::new(move |editor: &mut Editor, path: &str| {
                retarget(editor, track, clip, entity.clone(), Some(path.into()))
            });
            *cell = Cell::Lookup { value: value.clone(), list: *list, choose };
        }
    }
    let heading = vec![Row::Heading(owner.kind.clone().into())];
    let tools = Vec::from_iter(tool_row(editor, track, clip));
    [of_track, placed, heading, tools, data, acting_rows::after_fields(editor, track, clip)]
        .concat()
}

/// What can be done with a walk or a choice that is no field of its data.
fn tool_row(editor: &Editor, track: usize, clip: usize) -> Option<Row> {
    let owner = &editor.sequence().tracks[track];
    if owner.kind == Walk::NAME && editor.kinds.has::<Walk>() {
        let actor = owner.entity_name()?.to_owned();
        let item = Item::Clip { track, clip };
        let add = Arc::new(move |editor: &mut Editor| start_walk(editor, &actor, Some(item)));
        let fit = Arc::new(move |editor: &mut Editor| fit_walk(editor, item));
        let cells = vec![
            Cell::Command { label: "Click to add", run: add },
            Cell::Command { label: "Natural pace", run: fit },
        ];
        return Some(Row::Cells("Places, and the time for them".into(), cells));
    }
    let choice = owner.clips[clip]
        .data::<Choice>()
        .filter(|_| owner.kind == Choice::NAME && editor.kinds.has::<Choice>())?;
    let texts: Vec<_> = choice.options.into_iter().map(|option| option.text).collect();
    let route = &editor.session.preview.route;
    let value = route.iter().find(|name| texts.contains(name)).or(texts.first())?.clone();
    let choose = Arc::new(move |editor: &mut Editor, text: &str| {
        editor.session.preview.route.retain(|name| !texts.contains(name));
        editor.session.preview.route.extend(texts.iter().find(|known| *known == text).cloned());
    });
    Some(Row::Wide(
        "Previews and exports take".into(),
        Cell::Lookup { value, list: List::Options { track, clip }, choose },
    ))
}

/// Turns a property clip to another entity or field. Unless it has a move of its own, it starts from the value that this has now.
fn retarget(
    editor: &mut Editor,
    track: usize,
    clip: usize,
    entity: Option<String>,
    path: Option<String>,
) {
    let name = if path.is_some() { "Set path" } else { "Set target" };
    let edit = move |editor: &Editor, entity: Option<String>, fields: Vec<(String, Value)>| {
        let owner = editor.sequence().tracks.get(track).ok_or(GONE)?;
        let set_data =
            editor.clip_change(Item::Clip { track, clip }, |property: &mut Property| {
                let path = path.unwrap_or_else(|| property.path.clone());
                let field = fields.into_iter().find(|(found, _)| *found == path);
                property.retarget(&path, field.map(|(_, value)| value));
            })?;
        let is_same = owner.entity_name() == entity.as_deref();
        let target = if is_same { owner.target.clone() } else { entity.map(TargetRef::Entity) };
        Ok(Edit::All(vec![Edit::SetTrack { track, target, mute: owner.mute }, set_data]))
    };
    editor.with_world(
        |world| (catalog::fields(world, entity.as_deref()), entity),
        move |editor, (fields, entity)| {
            _ = editor.apply_as(name, Gesture::Single, edit(editor, entity, fields))
        },
    );
}
