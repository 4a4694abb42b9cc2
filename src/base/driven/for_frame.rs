//! Claims that last for one frame, for what depends on the pose of that very frame.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{AfterTake, Claim, DrivenFields, Field, Precedence, Value};
use crate::base::warnings::Warnings;

#[derive(Resource, Default)]
pub(crate) struct FrameClaims {
    /// Each path that has been asked for, with its number and its field. `None` if it leads nowhere.
    fields: HashMap<String, (u32, Option<Arc<Field>>)>,
    /// By the entity and the claim's id.
    claims: HashMap<(Entity, super::ClaimId), FrameClaim>,
}

struct FrameClaim {
    field: Arc<Field>,
    claim: Claim,
    is_renewed: bool,
}

/// Puts `entity` at the translation and rotation of `place` for this frame, on behalf of `take`.
pub(crate) fn place_for_frame(world: &mut World, take: Entity, entity: Entity, place: Transform) {
    drive_for_frame(world, take, entity, "Transform.translation", place.translation, 1.0);
    drive_for_frame(world, take, entity, "Transform.rotation", place.rotation, 1.0);
}

/// Lays `value` over a field of `entity` for this frame, by `weight` from 0 to 1, on behalf of `take`.
///
/// It is for what depends on this frame's animation, as a turned head does. Call it in `PostUpdate`
/// after [`DirectorSet::Apply`](crate::DirectorSet::Apply). The field goes back once the calls stop
/// or the take ends. `path` is as a [`Property`](crate::tracks::Property) has it.
pub fn drive_for_frame(
    world: &mut World,
    take: Entity,
    entity: Entity,
    path: &str,
    value: impl Into<Value>,
    weight: f32,
) {
    let (value, weight) = (value.into(), weight.clamp(0.0, 1.0));
    let (Some(precedence), Some((number, field))) =
        (world.get::<Precedence>(take).copied(), find(world, path))
    else {
        return;
    };
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    if weight.is_nan() || !value.is_usable() {
        return;
    }
    // The take's own channels count up from 0.
    let id = (take, u32::MAX - number);
    let claim = Claim { id, precedence, since: f32::MAX, value, weight, after: AfterTake::Restore };
    let key = (entity.id(), id);
    let renewed = FrameClaim { field: field.clone(), claim, is_renewed: true };
    if entity.resource_mut::<FrameClaims>().claims.insert(key, renewed).is_none()
        && let Some(cause) = field.fault(entity.as_readonly(), [value].into_iter())
    {
        let name = entity.get::<Name>().map_or("an entity".into(), |name| format!("{name:?}"));
        entity
            .resource_mut::<Warnings>()
            .say(format!("{path} of {name} cannot be driven: {cause}"));
    }
    super::claim(&mut entity, &field, claim);
    super::write_now(entity, None);
}

/// Writes `value` to a field of `entity`, as the game's own from then on.
pub(crate) fn set_for_good(world: &mut World, entity: Entity, path: &str, value: impl Into<Value>) {
    if let Some(((_, field), mut entity)) = find(world, path).zip(world.get_entity_mut(entity).ok())
    {
        super::field::Fields::mix(&mut super::Reflected(&mut entity), &field, value.into(), 1.0);
    }
}

fn find(world: &mut World, path: &str) -> Option<(u32, Arc<Field>)> {
    if !world.get_resource::<FrameClaims>()?.fields.contains_key(path) {
        let warn = |world: &mut World, cause| {
            world.resource_mut::<Warnings>().say(format!("{path} cannot be driven: {cause}"))
        };
        let field = Field::find(world, path).map_err(|cause| warn(world, cause)).ok().map(Arc::new);
        let fields = &mut world.resource_mut::<FrameClaims>().into_inner().fields;
        fields.insert(path.into(), (fields.len() as u32, field));
    }
    let (number, field) = world.resource::<FrameClaims>().fields.get(path)?;
    Some((*number, field.clone()?))
}

impl FrameClaims {
    /// The entities that `take` has such claims on.
    pub fn entities(&self, take: Entity) -> impl Iterator<Item = Entity> {
        self.claims.keys().filter(move |(_, id)| id.0 == take).map(|(entity, _)| *entity)
    }

    /// Forgets those of `take`, and gives the entities that they were on.
    pub fn end(&mut self, take: Entity) -> impl Iterator<Item = Entity> {
        self.claims.extract_if(move |(_, id), _| id.0 == take).map(|((entity, _), _)| entity)
    }
}

/// Takes the weight off the last frame's claims, so that this frame's start from what lies underneath.
pub(crate) fn lift_frame_claims(
    mut frame: ResMut<FrameClaims>,
    mut driven: Query<&mut DrivenFields, Allow<super::Disabled>>,
) {
    frame.claims.retain(|&(entity, id), FrameClaim { field, claim, is_renewed }| {
        let Ok(mut driven) = driven.get_mut(entity) else { return false };
        if !std::mem::take(is_renewed) {
            driven.withdraw(field, id);
            return false;
        }
        driven.update(field, Claim { weight: 0.0, ..*claim })
    });
}
