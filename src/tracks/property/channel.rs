//! One field of one entity or resource, and all the clips that drive it.

use std::any::TypeId;

use bevy::{
    ecs::component::ComponentId,
    prelude::*,
    reflect::{ParsedPath, ReflectPath},
};

use super::{AfterTake, Property, Value};
use crate::tracks::active::Decoded;

pub(super) struct Channel {
    /// In order of start. Never empty.
    pub clips: Vec<Decoded<Property>>,
    pub component: ComponentId,
    reflect: ReflectComponent,
    field: ParsedPath,
    /// Whether it is a whole translation or rotation, which the sequence's placing applies to.
    is_pose: bool,
    /// The entity that was written to, and what the field held before.
    original: Option<(Entity, Box<dyn PartialReflect>)>,
    has_failed: bool,
}

impl Channel {
    /// Finds the type that `clips` name, or says why it cannot be keyed.
    pub fn new(world: &mut World, clips: Vec<Decoded<Property>>) -> Result<Self, String> {
        let (name, field) = clips[0].data.split_path();
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let Some(found) =
            registry.get_with_short_type_path(name).or_else(|| registry.get_with_type_path(name))
        else {
            let is_ambiguous = registry.is_ambiguous(name);
            return Err(if is_ambiguous {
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
        Ok(Self {
            is_pose: found.type_id() == TypeId::of::<Transform>()
                && matches!(field, ".translation" | ".rotation"),
            field: ParsedPath::parse(field).map_err(|error| error.to_string())?,
            clips,
            component,
            reflect,
            original: None,
            has_failed: false,
        })
    }

    /// Whether `other`'s field is this one's, or a part of it.
    pub fn contains(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.field.0, &other.field.0);
        self.component == other.component
            && mine.len() <= theirs.len()
            && mine.iter().zip(theirs).all(|(a, b)| a.access == b.access)
    }

    pub fn depth(&self) -> usize {
        self.field.0.len()
    }

    /// The clips that have begun by `t`.
    fn begun(&self, t: f32) -> &[Decoded<Property>] {
        &self.clips[..self.clips.partition_point(|decoded| decoded.clip.start <= t)]
    }

    pub fn is_kept_at(&self, t: f32) -> bool {
        self.begun(t).last().is_some_and(|last| last.data.after == AfterTake::Keep)
    }

    fn with_field<R>(
        &self,
        world: &mut World,
        entity: Entity,
        work: impl FnOnce(&mut dyn PartialReflect) -> R,
    ) -> Result<R, String> {
        let mut entity = world.get_entity_mut(entity).map_err(|_| "the entity is gone")?;
        let whole = self
            .reflect
            .reflect_mut(&mut entity)
            .ok_or("its target has no such component")?
            .into_inner();
        (&self.field)
            .reflect_element_mut(whole.as_partial_reflect_mut())
            .map(work)
            .map_err(|error| error.to_string())
    }

    /// Puts back what the field held before it was first written.
    pub fn rewind(&self, world: &mut World) {
        if let Some((entity, original)) = &self.original {
            // If it has gone since, there is nothing to put back.
            let _ = self.with_field(world, *entity, |field| field.try_apply(&**original));
        }
    }

    /// Notes what the field holds as it is first needed, and forgets that once the playhead is back before it.
    pub fn remember(&mut self, world: &mut World, entity: Entity, t: f32) -> Result<(), String> {
        if self.begun(t).is_empty()
            || self.original.as_ref().is_some_and(|(owner, _)| *owner != entity)
        {
            self.original = None;
        }
        if self.begun(t).is_empty() || self.original.is_some() {
            return Ok(());
        }
        let original = self.with_field(world, entity, |field| {
            let sort = Value::read(field)
                .ok_or_else(|| format!("a {} cannot be keyed", field.reflect_short_type_path()))?
                .sort();
            match self
                .clips
                .iter()
                .map(|clip| clip.data.keys[0].value.sort())
                .find(|keyed| *keyed != sort)
            {
                Some(keyed) => Err(format!("the field takes {sort}, but a key holds {keyed}")),
                None => Ok(field.to_dynamic()),
            }
        });
        match original.flatten() {
            Ok(original) => self.original = Some((entity, original)),
            Err(cause) if !std::mem::replace(&mut self.has_failed, true) => return Err(cause),
            Err(_) => {}
        }
        Ok(())
    }

    /// Lays the clips over what the field holds now. `placing` moves a pose into the world.
    pub fn write(&self, world: &mut World, t: f32, placing: Option<Isometry3d>) {
        let Some((entity, _)) = self.original else { return };
        let begun = self.begun(t);
        // Nothing under the last clip of full weight shows through.
        let shown =
            &begun[begun.iter().rposition(|clip| clip.lasting_weight(t) >= 1.0).unwrap_or(0)..];
        let placed = |value: Value| match (placing.filter(|_| self.is_pose), value.plain()) {
            (Some(placing), Value::Vec3(point)) => Value::Vec3(placing * point),
            (Some(placing), Value::Rotation(rotation)) => {
                Value::Rotation(placing.rotation * rotation)
            }
            _ => value,
        };
        let _ = self.with_field(world, entity, |field| {
            let mut weighted = shown
                .iter()
                .map(|decoded| (decoded, decoded.lasting_weight(t)))
                .filter(|(_, weight)| *weight > 0.0)
                .peekable();
            // With no weight anywhere the field stays exactly as it is.
            weighted.peek()?;
            let value = weighted.try_fold(
                Value::read(field)?,
                |under, (Decoded { clip, data, .. }, weight)| {
                    // `end - start` can round to a hair less than the duration, and miss a key at the very end.
                    let local =
                        if t < clip.end() { t - clip.start } else { clip.duration.max(0.0) };
                    Some(under.mix(placed(data.sample(local)?), weight))
                },
            )?;
            value.write(field);
            Some(())
        });
    }
}
