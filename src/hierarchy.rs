//! Where an entity is in this frame, by its own `Transform` and its ancestors'.

use bevy::prelude::*;

/// Deeper than any real hierarchy, so that a cycle of parents cannot hang the game.
const MAX_ANCESTORS: usize = 1024;

/// Entities searched under one root, for the same reason.
const MAX_FAMILY: usize = 100_000;

/// This frame's world transform of `entity`. `GlobalTransform` is still last frame's.
pub(crate) fn world_transform(world: &World, entity: Entity) -> Option<GlobalTransform> {
    match world.get::<Transform>(entity) {
        Some(local) => Some(parent_transform(world, entity) * *local),
        None => world.get::<GlobalTransform>(entity).copied(),
    }
}

/// `entity`, and then each of its ancestors.
pub(crate) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |entity| world.get::<ChildOf>(*entity).map(ChildOf::parent))
        .take(MAX_ANCESTORS)
}

/// This frame's world transform of the space that `entity`'s `Transform` is in.
pub(crate) fn parent_transform(world: &World, entity: Entity) -> GlobalTransform {
    lineage(world, entity)
        .skip(1)
        .map_while(|ancestor| world.get::<Transform>(ancestor))
        .fold(GlobalTransform::IDENTITY, |below, local| GlobalTransform::from(*local) * below)
}

/// The rotation of `transform`. Not a decomposition, which a squashed or mirrored parent would throw off.
pub(crate) fn rotation_of(transform: GlobalTransform) -> Quat {
    let axes = transform.affine().matrix3;
    Transform::IDENTITY.looking_to(-Vec3::from(axes.z_axis), Vec3::from(axes.y_axis)).rotation
}

/// This frame's world position and rotation of `entity`.
pub(crate) fn world_pose(world: &World, entity: Entity) -> Option<Isometry3d> {
    let transform =
        world_transform(world, entity).filter(|transform| transform.affine().is_finite())?;
    Some(isometry(transform))
}

/// The position and rotation of `transform`.
pub(crate) fn isometry(transform: GlobalTransform) -> Isometry3d {
    Isometry3d::new(transform.translation(), rotation_of(transform))
}

/// `root` and all under it, nearest first.
pub(crate) fn family(world: &World, root: Entity) -> Vec<Entity> {
    let mut family = vec![root];
    for index in 0..MAX_FAMILY {
        let Some(&entity) = family.get(index) else { break };
        family.extend(world.get::<Children>(entity).into_iter().flatten());
    }
    family
}
