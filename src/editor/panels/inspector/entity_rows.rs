//! The inspector's rows for an entity: each field that can be keyed, with its value now.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    acting_rows,
    rows::{Cell, Outcome, Row, angles_of},
    stand_in_rows,
};
use crate::{
    base::driven::Value,
    editor::{
        authoring::{
            Edit, EditorSelection,
            curves::Curve,
            field_keys::{MORPH_TARGETS, clip_for, clips_of},
        },
        panels::{
            actions::{Action, selection::field_key},
            shared::{Editor, names::title, units::Unit},
        },
    },
    sequence::SequenceAsset,
};

/// Fields that get a row. A property clip's list has them all.
const LISTED_FIELDS: usize = 80;

pub fn rows(editor: &Editor) -> Vec<Row> {
    let Some(selected) = &editor.level.selected else { return Vec::new() };
    let name = match &selected.name {
        Ok(name) => name,
        Err(refusal) => {
            return vec![Row::Problem(refusal.clone()), Row::Buttons(vec![Action::GiveRole])];
        }
    };
    let (clips, t) = (clips_of(editor.sequence(), Some(name)), editor.now());
    let is_listed = |path: &str| selected.fields.iter().any(|(it, _)| it == path);
    let is_part = |path: &str| path.rsplit_once('.').is_some_and(|(whole, _)| is_listed(whole));
    let mut fields: Vec<_> =
        selected.fields.iter().filter(|(path, _)| !is_part(path)).take(LISTED_FIELDS).collect();
    // Each component stays together, where its likeliest field is.
    let component_of = |path: &str| path.split('.').next().unwrap_or_default().to_owned();
    let order: Vec<_> = fields.iter().map(|(path, _)| component_of(path)).collect();
    fields.sort_by_cached_key(|(path, _)| {
        order.iter().position(|component| *component == component_of(path))
    });

    let mut rows = if selected.is_somebody() { acting_rows::commands() } else { Vec::new() };
    if let Some((EditorSelection::Clip { track, .. }, _)) = selected.stand_in {
        rows.extend(stand_in_rows::rows(editor, track, &selected.parts));
        rows.push(Row::Heading("Keys".into()));
    }
    rows.push(Row::Note("Change a value, or press its diamond, to key it at the playhead.".into()));
    let mut heading = None;
    for (path, value) in fields.into_iter().chain(&selected.morph_targets) {
        let (component, field) = path.split_once('.').unwrap_or((path, path));
        if heading.replace(component) != Some(component) {
            rows.push(Row::Heading(component.to_owned().into()));
        }
        let key = field_key(editor, path, *value);
        let with = key.clone();
        let mut cells = cells(*value, move |new| {
            let mut edit = with.clone()?;
            if let Edit::KeyField { value, .. } = &mut edit {
                *value = new;
            }
            Ok(edit)
        });
        let removal = clip_for(&clips, path, t).and_then(|found| {
            let (track, clip, index) = (found.track, found.clip, found.key_at(t)?);
            Some(match found.property.keys.len() {
                1 => Edit::Delete(vec![EditorSelection::Clip { track, clip }]),
                _ => Edit::RemoveKey { curve: Curve::Clip { track, clip, part: 0 }, index },
            })
        });
        let is_keyed = removal.is_some();
        let toggle = key.map(|key| removal.unwrap_or(key));
        cells.push(Cell::Key { is_keyed, toggle: Arc::new(move |_, ()| toggle.clone()) });
        let label = if path.starts_with(MORPH_TARGETS) { field.into() } else { title(field) };
        rows.push(Row::Cells(label.into(), cells));
    }
    if let Some(character) = &selected.character {
        rows.push(Row::Heading("Character".into()));
        rows.extend(
            character.gaps().into_iter().map(|gap| Row::Problem(format!("{name}: {gap}."))),
        );
        let found = character.findings().into_iter();
        rows.extend(found.map(|(label, value)| Row::Note(format!("{}: {value}", title(label)))));
    }
    rows
}

fn cells(value: Value, key: impl Fn(Value) -> Outcome + Send + Sync + 'static) -> Vec<Cell> {
    let plain = Unit::new("", 0.05);
    match value.plain() {
        Value::Number(number) => {
            // A nudge should show, be it of a scale or of a million lumens.
            let step = Unit::new("", (number.abs() / 100.0).max(0.05));
            vec![Cell::number(number, step, move |_, number| key(number.into()))]
        }
        Value::Vec2(vector) => {
            Cell::numbers(vector.into(), plain, move |_, parts| key(Vec2::from(parts).into()))
        }
        Value::Vec3(vector) | Value::Degrees(vector) => {
            Cell::numbers(vector.into(), plain, move |_, parts| key(Vec3::from(parts).into()))
        }
        Value::Vec4(vector) => {
            Cell::numbers(vector.into(), plain, move |_, parts| key(Vec4::from(parts).into()))
        }
        Value::Rotation(rotation) => {
            Cell::numbers(angles_of(rotation), Unit::new("°", 1.0), move |_, angles| {
                key(Value::Degrees(angles.into()))
            })
        }
        Value::Color(color) => {
            Cell::color(color, 100.0, move |_: &SequenceAsset, color| key(color.into()))
        }
        Value::Bool(is_on) => vec![Cell::toggle(is_on, move |_, is_on| key(is_on.into()))],
    }
}
