//! The inspector's rows for a target: an entity's name with an offset, or with no name a fixed point.

use std::sync::Arc;

use bevy::prelude::*;

use super::rows::{Cell, Row, Set, unless_blank};
use crate::{
    editor::panels::shared::{catalog::List, units::Unit},
    sequence::TargetRef,
};

pub fn target_rows(
    label: &str,
    target: &TargetRef,
    metres: Unit,
    set: impl Set<TargetRef>,
) -> Vec<Row> {
    let of = |name: Option<String>, point: Vec3| match name {
        None => TargetRef::Point(point),
        Some(entity) if point == Vec3::ZERO => TargetRef::Entity(entity),
        Some(entity) => TargetRef::Offset { entity, offset: point },
    };
    let name = target.entity_name().map(String::from);
    let point = match *target {
        TargetRef::Point(point) | TargetRef::Offset { offset: point, .. } => point,
        TargetRef::Entity(_) => Vec3::ZERO,
    };
    let (set, kept) = (Arc::new(set), if name.is_some() { point } else { Vec3::ZERO });
    let rename = set.clone();
    let rename = Cell::name(name.as_deref(), List::Entities, move |sequence, typed| {
        rename(sequence, of(unless_blank(typed), kept))
    });
    let caption = if name.is_some() { "Offset x, y, z" } else { "Point x, y, z" };
    let place = Cell::numbers(point.to_array(), metres, move |sequence, parts| {
        set(sequence, of(name.clone(), parts.into()))
    });
    vec![Row::one(label.to_owned(), rename), Row::Cells(caption.into(), place)]
}
