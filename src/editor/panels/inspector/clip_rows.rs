//! The inspector's rows for a text, a cue and a clip.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    reflected,
    rows::{Cell, Outcome, Row, unless_blank},
};
use crate::{
    actors::Walk,
    base::driven::Value,
    dialogue::Choice,
    editor::{
        authoring::{
            Edge, Edit, EditorSelection as Item, GONE, Gesture, items, tracks::changed_as,
        },
        panels::{
            actions::{Action, blocking::start_walk, selection::scene_file},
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

fn fade_rows(sequence: &SequenceAsset, item: Item) -> Vec<Row> {
    let row = |(label, edge)| {
        let secs = items::fade(sequence, item, edge).unwrap_or_default();
        Row::one(
            label,
            Cell::number(secs, Unit::seconds(sequence), move |_, secs| {
                Ok(Edit::SetFade { item, edge, secs })
            }),
        )
    };
    [("Fade in", Edge::Start), ("Fade out", Edge::End)].map(row).into()
}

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
        Row::one(
            "Size",
            Cell::number(style.font_size, Unit::new(" px", 1.0).within(4.0, 400.0), size),
        ),
        Row::one(
            "Anchor",
            Cell::choice(anchor, &anchors, edit(index, |block, anchor| block.anchor = anchor)),
        ),
        Row::one(
            "Shadow",
            Cell::toggle(style.shadow, edit(index, |block, shadow| block.style.shadow = shadow)),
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
    [vec![content], placed, fade_rows(sequence, Item::Text(index)), style].concat()
}

pub fn cue(sequence: &SequenceAsset, track: usize, index: usize, placed: Vec<Row>) -> Vec<Row> {
    let (item, actor) = (Item::ActorCue { track, cue: index }, &sequence.actors[track]);
    let (now, set) =
        (Arc::new(actor.cues[index].clone()), move |cue| Ok(Edit::SetCue { track, index, cue }));
    let recast = move |_: &SequenceAsset, name: String| {
        Ok(Edit::Recast { cue: item, actor: name.trim().into() })
    };
    let (with_anim, with_speed) = (now.clone(), now.clone());
    let own = vec![
        Row::one("Target", Cell::name(actor.target.entity_name(), List::Entities, recast)),
        Row::one(
            "Animation",
            Cell::name(Some(&now.anim), List::Animations { track }, move |_, anim| {
                set(ActorCue { anim, ..(*with_anim).clone() })
            }),
        ),
        Row::one(
            "Speed",
            Cell::number(now.speed, Unit::new(" ×", 0.05).within(0.01, 100.0), move |_, speed| {
                set((*with_speed).clone().speed(speed))
            }),
        ),
    ];
    [own, placed, fade_rows(sequence, item)].concat()
}

pub fn clip(editor: &Editor, track: usize, clip: usize, placed: Vec<Row>) -> Vec<Row> {
    let (sequence, owner) = (editor.sequence(), &editor.sequence().tracks[track]);
    let (target, mute, is_property) =
        (owner.target.clone(), owner.mute, owner.kind == Property::NAME);
    let choose = Arc::new(move |editor: &mut Editor, name: &str| match unless_blank(name.into()) {
        name if is_property => retarget(editor, track, clip, name, None),
        name => {
            _ = editor.apply_as(
                "Set target",
                Gesture::Single,
                Ok(Edit::SetTrack { track, target: name.map(TargetRef::Entity), mute }),
            )
        }
    });
    let mut of_track = vec![
        Row::one(
            "Target",
            Cell::Lookup {
                value: owner.entity_name().unwrap_or_default().into(),
                list: List::Entities,
                choose,
            },
        ),
        Row::one(
            "Mute track",
            Cell::toggle(mute, move |_, mute| {
                Ok(Edit::SetTrack { track, target: target.clone(), mute })
            }),
        ),
    ];
    of_track.extend(scene_file(editor).map(|_| {
        Row::one(
            "Scene",
            Cell::Command {
                label: "Edit scene",
                run: Arc::new(|editor| Action::EditScene.run(editor)),
            },
        )
    }));
    let mut data = match editor.kinds.get(&owner.kind) {
        Some(kind) => {
            reflected::rows(kind, &owner.clips[clip].data, (track, clip), Unit::seconds(sequence))
        }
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
    let (heading, fades) = (
        vec![Row::Heading(owner.kind.clone().into())],
        fade_rows(sequence, Item::Clip { track, clip }),
    );
    [of_track, placed, fades, heading, tool_row(editor, track, clip).into_iter().collect(), data]
        .concat()
}

/// What can be done with a walk or a choice that is no field of its data.
fn tool_row(editor: &Editor, track: usize, clip: usize) -> Option<Row> {
    let owner = &editor.sequence().tracks[track];
    if owner.kind == Walk::NAME && editor.kinds.has::<Walk>() {
        let actor = owner.entity_name()?.to_owned();
        let run = Arc::new(move |editor: &mut Editor| {
            start_walk(editor, &actor, Some(Item::Clip { track, clip }))
        });
        return Some(Row::one("Places", Cell::Command { label: "Click to add", run }));
    }
    let choice = owner.clips[clip]
        .data::<Choice>()
        .filter(|_| owner.kind == Choice::NAME && editor.kinds.has::<Choice>())?;
    let texts: Vec<_> = choice.options.into_iter().map(|option| option.text).collect();
    let value = editor
        .session
        .preview
        .route
        .iter()
        .find(|name| texts.contains(name))
        .or(texts.first())?
        .clone();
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
        let data = changed_as(
            &owner.clips.get(clip).ok_or(GONE)?.data,
            &editor.kinds,
            |property: &mut Property| {
                let path = path.unwrap_or_else(|| property.path.clone());
                property.retarget(
                    &path,
                    fields.into_iter().find(|(found, _)| *found == path).map(|(_, value)| value),
                );
            },
        )?;
        let is_same = owner.entity_name() == entity.as_deref();
        let target = if is_same { owner.target.clone() } else { entity.map(TargetRef::Entity) };
        Ok(Edit::All(vec![
            Edit::SetTrack { track, target, mute: owner.mute },
            Edit::SetClipData { track, clip, data },
        ]))
    };
    editor.with_world(
        |world| (catalog::fields(world, entity.as_deref()), entity),
        move |editor, (fields, entity)| {
            _ = editor.apply_as(name, Gesture::Single, edit(editor, entity, fields))
        },
    );
}
