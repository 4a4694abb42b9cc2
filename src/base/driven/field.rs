//! The way from a path such as `Transform.translation.y` to that field of an entity.

use std::any::TypeId;

use bevy::{
    ecs::component::ComponentId,
    prelude::*,
    reflect::{Access, OffsetAccess, ParsedPath, ReflectPath},
};

use super::{OwnValue, Value};

/// A field of a component or a resource.
pub(crate) struct Field {
    /// As a file writes it.
    pub path: String,
    pub component: ComponentId,
    reflect: ReflectComponent,
    steps: ParsedPath,
    of_transform: Option<TransformPart>,
}

/// A field of a `Transform`, which is reached without reflection. Wholes come before their parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TransformPart {
    Translation,
    Rotation,
    Scale,
    TranslationAxis(usize),
    RotationAxis(usize),
    ScaleAxis(usize),
}

impl TransformPart {
    /// The part that a path such as `Transform.translation.y` means.
    pub fn of_path(path: &str) -> Option<Self> {
        let (name, steps) = split_path(path);
        let is_transform = name == Transform::short_type_path() || name == Transform::type_path();
        Self::at(&ParsedPath::parse(steps).ok().filter(|_| is_transform)?)
    }

    /// Whether it is a whole translation or rotation, which a sequence's origin applies to.
    pub fn is_pose(self) -> bool {
        matches!(self, Self::Translation | Self::Rotation)
    }

    /// Whether it moves or turns its entity.
    pub fn moves_entity(self) -> bool {
        !matches!(self, Self::Scale | Self::ScaleAxis(_))
    }

    /// Moves this part of `transform` toward `value` by `weight`.
    #[inline(always)]
    pub fn mix(self, transform: &mut Transform, value: Value, weight: f32) {
        let mixed =
            if weight == 1.0 { value } else { read_part(transform, self).mix(value, weight) };
        if let Some(mixed) = mixed.writable() {
            write_part(transform, self, mixed);
        }
    }

    fn at(steps: &ParsedPath) -> Option<Self> {
        let place = |step: &OffsetAccess, names: &[&str]| match &step.access {
            Access::Field(name) => names.iter().position(|known| known == name),
            Access::FieldIndex(index) => Some(*index).filter(|&index| index < names.len()),
            _ => None,
        };
        let part = |step| place(step, &["translation", "rotation", "scale"]);
        let axis = |step, count: usize| place(step, &["x", "y", "z", "w"][..count]);
        match &steps.0[..] {
            [whole] => Some([Self::Translation, Self::Rotation, Self::Scale][part(whole)?]),
            [whole, step] => Some(match part(whole)? {
                0 => Self::TranslationAxis(axis(step, 3)?),
                1 => Self::RotationAxis(axis(step, 4)?),
                _ => Self::ScaleAxis(axis(step, 3)?),
            }),
            _ => None,
        }
    }
}

/// The type's name, and the way from it to the field.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}

impl Field {
    /// Why `path` can lead nowhere, whatever types the game has.
    pub fn syntax_fault(path: &str) -> Option<String> {
        let error = ParsedPath::parse(split_path(path).1).err()?;
        Some(format!("{path:?} is not a path: {error}"))
    }

    /// Finds the type that `path` names, or says why it cannot be driven.
    pub fn find(world: &mut World, path: &str) -> Result<Self, String> {
        let (name, steps) = split_path(path);
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        // A type of ours never hides the game's, whichever release has added it.
        let games_own = || {
            let mut all = registry.iter().filter(|entry| {
                let names = entry.type_info().type_path_table();
                names.short_path() == name && names.crate_name() != Some("bevy_director")
            });
            all.next().filter(|_| all.next().is_none())
        };
        let found =
            registry.get_with_short_type_path(name).or_else(|| registry.get_with_type_path(name));
        let Some(found) = found.or_else(games_own) else {
            return Err(if registry.is_ambiguous(name) {
                format!("several types are called {name}; give its whole path")
            } else {
                format!("no registered type is called {name}")
            });
        };
        let reflect = found
            .data::<ReflectComponent>()
            .ok_or_else(|| format!("{name} needs #[reflect(Component)] or #[reflect(Resource)]"))?
            .clone();
        let component = reflect.register_component(world);
        if !world.components().get_info(component).is_some_and(|info| info.mutable()) {
            return Err(format!("{name} is immutable"));
        }
        let steps = ParsedPath::parse(steps).map_err(|error| error.to_string())?;
        Ok(Self {
            path: path.into(),
            of_transform: TransformPart::at(&steps)
                .filter(|_| found.type_id() == TypeId::of::<Transform>()),
            steps,
            component,
            reflect,
        })
    }

    #[inline]
    pub fn is_of_transform(&self) -> bool {
        self.of_transform.is_some()
    }

    pub(super) fn moves_entity(&self) -> bool {
        self.of_transform.is_some_and(TransformPart::moves_entity)
    }

    /// Steps from the component to the field. A part is deeper than its whole.
    pub fn depth(&self) -> usize {
        self.steps.0.len()
    }

    /// Why this field of `entity` cannot take values like `keyed`.
    pub fn fault(
        &self,
        entity: EntityRef,
        mut keyed: impl Iterator<Item = Value>,
    ) -> Option<String> {
        let Some(whole) = self.reflect.reflect(entity) else {
            return Some("its target has no such component".into());
        };
        let field = match (&self.steps).reflect_element(whole.as_partial_reflect()) {
            Ok(field) => field,
            Err(error) => return Some(error.to_string()),
        };
        let Some(sort) = Value::read(field).map(|value| value.sort()) else {
            return Some(format!("a {} cannot be keyed", field.reflect_short_type_path()));
        };
        let keyed = keyed.find(|value| value.sort() != sort)?.sort();
        Some(format!("the field takes {sort}, but a key holds {keyed}"))
    }

    /// Sets this field of `entity`, as the game would.
    pub fn set(&self, entity: &mut EntityWorldMut, value: OwnValue) {
        Reflected(entity).set(self, value);
    }
}

/// The fields of one entity.
pub(super) trait Fields {
    /// `None` if the entity lacks the field.
    fn get(&mut self, field: &Field) -> Option<OwnValue>;

    fn set(&mut self, field: &Field, value: OwnValue);

    /// Moves the field toward `value` by `weight`.
    fn mix(&mut self, field: &Field, value: Value, weight: f32);
}

impl Fields for Option<&mut Transform> {
    #[inline(always)]
    fn get(&mut self, field: &Field) -> Option<OwnValue> {
        Some(OwnValue::Value(read_part(self.as_ref()?, field.of_transform?)))
    }

    #[inline(always)]
    fn set(&mut self, field: &Field, value: OwnValue) {
        if let (Some(transform), Some(part), OwnValue::Value(value)) =
            (self, field.of_transform, value)
        {
            write_part(transform, part, value);
        }
    }

    #[inline(always)]
    fn mix(&mut self, field: &Field, value: Value, weight: f32) {
        if let (Some(transform), Some(part)) = (self, field.of_transform) {
            part.mix(transform, value, weight);
        }
    }
}

#[inline(always)]
fn read_part(transform: &Transform, part: TransformPart) -> Value {
    match part {
        TransformPart::Translation => transform.translation.into(),
        TransformPart::Rotation => transform.rotation.into(),
        TransformPart::Scale => transform.scale.into(),
        TransformPart::TranslationAxis(axis) => transform.translation[axis].into(),
        TransformPart::RotationAxis(axis) => transform.rotation.to_array()[axis].into(),
        TransformPart::ScaleAxis(axis) => transform.scale[axis].into(),
    }
}

#[inline(always)]
fn write_part(transform: &mut Transform, part: TransformPart, value: Value) {
    match (part, value) {
        (TransformPart::Translation, Value::Vec3(to)) => transform.translation = to,
        (TransformPart::Rotation, Value::Rotation(to)) => transform.rotation = to,
        (TransformPart::Scale, Value::Vec3(to)) => transform.scale = to,
        (TransformPart::TranslationAxis(axis), Value::Number(to)) => {
            transform.translation[axis] = to
        }
        (TransformPart::RotationAxis(axis), Value::Number(to)) => {
            let mut parts = transform.rotation.to_array();
            parts[axis] = to;
            transform.rotation = Quat::from_array(parts);
        }
        (TransformPart::ScaleAxis(axis), Value::Number(to)) => transform.scale[axis] = to,
        _ => {}
    }
}

/// Any field of an entity, through reflection.
pub(super) struct Reflected<'a, 'w>(pub &'a mut EntityWorldMut<'w>);

impl Reflected<'_, '_> {
    fn change(&mut self, field: &Field, change: impl FnOnce(&mut dyn PartialReflect)) {
        if let Some(whole) = field.reflect.reflect_mut(&mut *self.0) {
            let whole = whole.into_inner().as_partial_reflect_mut();
            _ = (&field.steps).reflect_element_mut(whole).map(change);
        }
    }
}

impl Fields for Reflected<'_, '_> {
    fn get(&mut self, field: &Field) -> Option<OwnValue> {
        let whole = field.reflect.reflect(self.0.as_readonly())?;
        OwnValue::read((&field.steps).reflect_element(whole.as_partial_reflect()).ok()?)
    }

    fn set(&mut self, field: &Field, value: OwnValue) {
        self.change(field, |field| value.write(field));
    }

    fn mix(&mut self, field: &Field, value: Value, weight: f32) {
        self.change(field, |field| {
            let mixed = Value::read(field).and_then(|under| under.mix(value, weight).writable());
            mixed.into_iter().for_each(|mixed| mixed.write(field));
        });
    }
}
