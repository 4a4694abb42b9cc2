//! Checking a field's path against the types alone, with no entity at hand.

use bevy::{
    prelude::*,
    reflect::{Access, ParsedPath, TypeInfo, TypeRegistry},
};

use super::field::split_path;
use crate::base::spelling::nearest;

/// What is wrong with `path`. A type that is like none of `types` is taken to be a game's own.
pub(crate) fn misspelling(types: &TypeRegistry, path: &str) -> Option<String> {
    let (name, steps) = split_path(path);
    let Some(found) =
        types.get_with_short_type_path(name).or_else(|| types.get_with_type_path(name))
    else {
        let components = types.iter_with_data::<ReflectComponent>();
        let names = components.map(|(it, _)| it.type_info().type_path_table().short_path());
        let meant = nearest(name, names).filter(|meant| *meant != name && name.len() > 5)?;
        return Some(format!("{path:?} names no known type; did you mean {meant}?"));
    };
    let mut info = found.type_info();
    for step in &ParsedPath::parse(steps).ok()?.0 {
        let (Access::Field(field), TypeInfo::Struct(whole)) = (&step.access, info) else {
            return None;
        };
        let Some(part) = whole.field(field) else {
            let (owner, fields) = (info.type_path_table().short_path(), whole.field_names());
            let hint = match nearest(field, fields.iter().copied()) {
                Some(meant) => format!("did you mean {meant}?"),
                None => format!("it has {}", fields.join(", ")),
            };
            return Some(format!("{path:?} leads nowhere: {owner} has no field {field:?}; {hint}"));
        };
        info = part.type_info()?;
    }
    None
}
