//! Fields of the game's that takes drive: the game's own value, and the claims laid over it.
//!
//! Nothing here knows why a take claims a field. However the claims come and go, the game gets its own value back.

mod field;
mod for_frame;
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
mod keyable;
mod layers;
mod own_value;
mod spelling;
mod value;

pub(crate) use field::{Field, TransformPart};
pub use for_frame::drive_for_frame;
pub(crate) use for_frame::{FrameClaims, lift_frame_claims};
pub(crate) use for_frame::{place_for_frame, set_for_good};
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use keyable::keyable_fields;
pub(crate) use layers::{Claim, ClaimId, Precedence};
pub(crate) use own_value::OwnValue;
pub(crate) use spelling::misspelling;
pub use value::{AfterTake, Value};

use std::{mem::take, sync::Arc};

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use field::Reflected;
use layers::{Layers, Release};

/// On an entity while a take drives any of its fields.
///
/// What the game writes to a driven field counts as its own value, which fades run from and which
/// comes back. So a system that adds to a field, as a character controller does, should leave such
/// entities out with `Without<Directed>`.
#[derive(Component, Default)]
#[require(Directed)]
pub struct DrivenFields {
    /// Parts of its `Transform`, which are most of them, and are reached without reflection.
    transform: Layers,
    reflected: Layers,
    /// Whether any of its claims so far has moved or turned it.
    pub(crate) has_moved: bool,
}

/// On an entity while a take moves it, animates it, or drives any of its fields.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::Directed;
/// # #[derive(Component)]
/// # struct Guard;
/// fn patrol(mut guards: Query<&mut Transform, (With<Guard>, Without<Directed>)>) {
///     guards.iter_mut().for_each(|mut guard| guard.rotate_y(0.01));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Directed;

/// Lets the reflected fields be found without visiting every driven `Transform`.
#[derive(Component)]
pub(crate) struct HasReflectedFields;

impl DrivenFields {
    fn layers(&mut self, field: &Field) -> &mut Layers {
        if field.is_of_transform() { &mut self.transform } else { &mut self.reflected }
    }

    /// Changes a claim that is there already, and says whether it was.
    #[inline]
    pub(crate) fn update(&mut self, field: &Field, claim: Claim) -> bool {
        self.layers(field).update(claim)
    }

    pub(crate) fn withdraw(&mut self, field: &Field, id: ClaimId) {
        self.layers(field).withdraw(id);
    }

    /// The fields that `take` has claimed, each with the game's own value.
    pub(crate) fn own_values(&self, take: Entity) -> impl Iterator<Item = (&Field, OwnValue)> {
        self.transform.own_values(take).chain(self.reflected.own_values(take))
    }

    /// What the claims make of the entity's `Transform`, which is `now` until they are written.
    pub(crate) fn claimed(&self, now: Transform) -> Transform {
        let mut claimed = self.without(None, now);
        self.transform.show(&mut Some(&mut claimed));
        claimed
    }

    /// Where `take` leaves the entity if it ends now. `None` unless it moves or turns it for good.
    pub(crate) fn kept_by(&self, take: Entity, now: Transform) -> Option<Transform> {
        let mut kept = self.without(None, now);
        self.transform.show_kept(&mut Some(&mut kept), take).then_some(kept)
    }

    /// The takes that are moving or turning the entity, for a physics engine that is to follow them.
    pub fn movers(&self) -> impl Iterator<Item = Entity> {
        self.transform.movers()
    }

    /// `now` with the game's own values in the parts that `take`, or with `None` any take, has claimed.
    pub(crate) fn without(&self, take: Option<Entity>, mut now: Transform) -> Transform {
        self.transform.undo(&mut Some(&mut now), take);
        now
    }

    fn is_empty(&self) -> bool {
        self.transform.is_empty() && self.reflected.is_empty()
    }
}

/// Lays a new claim on a field of `entity`.
pub(crate) fn claim(entity: &mut EntityWorldMut, field: &Arc<Field>, claim: Claim) {
    if !field.is_of_transform() {
        entity.insert_if_new(HasReflectedFields);
    }
    let mut entry = entity.entry::<DrivenFields>().or_default();
    let mut driven = entry.get_mut();
    driven.has_moved |= field.moves_entity();
    driven.layers(field).add(field, claim);
}

/// Takes all of `take`'s claims off `entity` at once. With `keeps`, the values that they keep become the game's.
pub(crate) fn release(world: &mut World, entity: Entity, take: Entity, keeps: bool) {
    _ = world.get_entity_mut(entity).map(|entity| write_now(entity, Some(Release { take, keeps })));
}

fn write_now(mut entity: EntityWorldMut, release: Option<Release>) {
    if let Ok((transform, mut driven)) =
        entity.get_components_mut::<(Option<&mut Transform>, &mut DrivenFields)>()
    {
        write_transform(transform, &mut driven, release);
    }
    write_reflected(entity, release);
}

#[inline(always)]
fn write_transform(
    transform: Option<Mut<Transform>>,
    driven: &mut Mut<DrivenFields>,
    release: Option<Release>,
) {
    let layers = &mut driven.bypass_change_detection().transform;
    let Some(mut transform) = transform else { return layers.write(&mut None, release) };
    let before = *transform;
    layers.write(&mut Some(transform.bypass_change_detection()), release);
    if *transform != before {
        transform.set_changed();
    }
}

fn write_reflected(mut entity: EntityWorldMut, release: Option<Release>) {
    let Some(mut driven) = entity.get_mut::<DrivenFields>() else { return };
    let mut layers = take(&mut driven.bypass_change_detection().reflected);
    if release.is_some() || !layers.is_written(&mut Reflected(&mut entity)) {
        layers.write(&mut Reflected(&mut entity), release);
    }
    let has_reflected = !layers.is_empty();
    let Some(mut driven) = entity.get_mut::<DrivenFields>() else { return };
    driven.bypass_change_detection().reflected = layers;
    if driven.is_empty() {
        entity.remove::<(DrivenFields, HasReflectedFields)>();
    } else if !has_reflected {
        entity.remove::<HasReflectedFields>();
    }
}

/// Writes each `Transform` whose claims have changed, or that something else has written to.
pub(crate) fn write_transforms(
    mut commands: Commands,
    mut entities: Query<
        (Entity, Option<&mut Transform>, &mut DrivenFields),
        (Or<(Changed<DrivenFields>, Changed<Transform>)>, Allow<Disabled>),
    >,
) {
    entities.iter_mut().for_each(|(entity, transform, mut driven)| {
        write_transform(transform, &mut driven, None);
        if driven.is_empty() {
            commands.entity(entity).try_remove::<(DrivenFields, HasReflectedFields)>();
        }
    });
}

pub(crate) fn has_reflected_fields(
    driven: Query<(), (With<HasReflectedFields>, Allow<Disabled>)>,
) -> bool {
    !driven.is_empty()
}

/// As [`write_transforms`], for all other fields.
pub(crate) fn write_reflected_fields(
    world: &mut World,
    driven: &mut QueryState<Entity, (With<HasReflectedFields>, Allow<Disabled>)>,
    mut entities: Local<Vec<Entity>>,
) {
    entities.extend(driven.iter(world));
    for entity in entities.drain(..) {
        if let Ok(entity) = world.get_entity_mut(entity) {
            write_reflected(entity, None);
        }
    }
}
