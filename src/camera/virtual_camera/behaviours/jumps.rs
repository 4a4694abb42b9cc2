//! Noticing that a target has jumped.

use bevy::prelude::*;

use crate::base::{
    driven::{Directed, DrivenFields},
    hierarchy::lineage,
};

/// Seconds for which a teleport waits for a camera, if none was live to see it.
const PATIENCE: f32 = 1.0;

/// Trigger it on a target that has jumped, and its cameras jump with it instead of sweeping across the level.
///
/// A jump that a take makes, as by a skip, needs none.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Teleported {
    /// The target, or any of its ancestors.
    pub entity: Entity,
}

impl Teleported {
    /// Says that `entity` has jumped.
    pub fn new(entity: Entity) -> Self {
        Self { entity }
    }
}

#[derive(Resource, Default)]
pub(super) struct Jumps {
    /// Each with the seconds since.
    teleported: Vec<(Entity, f32)>,
    /// What takes have moved and let go of, in this frame and in the last.
    released: [Vec<Entity>; 2],
    /// Whether any camera was worked out in this frame.
    pub were_seen: bool,
}

pub(super) fn plugin(app: &mut App) {
    let note_release = |remove: On<Remove, DrivenFields>,
                        driven: Query<&DrivenFields>,
                        mut jumps: ResMut<Jumps>| {
        jumps.released[0].extend(
            driven.get(remove.entity).is_ok_and(|it| it.has_moved).then_some(remove.entity),
        );
    };
    app.init_resource::<Jumps>()
        .add_observer(|event: On<Teleported>, mut jumps: ResMut<Jumps>| {
            jumps.teleported.push((event.entity, 0.0))
        })
        .add_observer(note_release)
        .add_systems(PostUpdate, forget.in_set(crate::base::schedules::FollowStep::Teleports));
}

fn forget(mut jumps: ResMut<Jumps>, time: Res<Time<Real>>) {
    let Jumps { teleported, released, were_seen } = jumps.bypass_change_detection();
    let were_seen = std::mem::take(were_seen);
    teleported.retain_mut(|(_, age)| {
        *age += time.delta_secs().min(PATIENCE / 4.0);
        !were_seen && *age < PATIENCE
    });
    released.reverse();
    released[0].clear();
}

/// Whether one of `targets` was teleported, or with `has_leapt` is in the hands of a take.
pub(super) fn any_jumped(
    world: &World,
    targets: impl Iterator<Item = Entity>,
    has_leapt: bool,
) -> bool {
    let Jumps { teleported, released, .. } = world.resource();
    let is_directed = |entity| {
        world.get::<Directed>(entity).is_some()
            || released.iter().any(|list| list.contains(&entity))
    };
    let has_jumped = |entity| {
        teleported.iter().any(|(it, _)| *it == entity) || (has_leapt && is_directed(entity))
    };
    (has_leapt || !teleported.is_empty())
        && targets.flat_map(|target| lineage(world, target)).any(has_jumped)
}
