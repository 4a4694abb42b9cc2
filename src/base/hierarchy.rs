//! Where an entity is in this frame, by its own `Transform` and its ancestors'.

use bevy::{math::Affine3A, prelude::*};

use crate::base::portable::PortableQuat;

/// Deeper than any real hierarchy, so that a cycle of parents cannot hang the game.
pub(crate) const MAX_ANCESTORS: usize = 1024;

/// Entities searched under one root, for the same reason.
pub(crate) const MAX_FAMILY: usize = 100_000;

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

/// Whether `entity` shows in this frame. `InheritedVisibility` is still last frame's.
pub(crate) fn is_visible(world: &World, entity: Entity) -> bool {
    let mut chosen = lineage(world, entity).filter_map(|it| world.get::<Visibility>(it));
    chosen.find(|it| **it != Visibility::Inherited) != Some(&Visibility::Hidden)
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
    looking(-Vec3::from(axes.z_axis), Vec3::from(axes.y_axis))
}

/// The rotation that takes -Z to `forward`, and Y toward `up`.
pub(crate) fn looking(forward: Vec3, up: Vec3) -> Quat {
    Transform::IDENTITY.looking_to(forward, up).rotation
}

/// How a body that is turned by `stance` in some space stands outside it, whether or not `space` mirrors it.
pub(crate) fn stance_in(space: Affine3A, stance: Quat) -> Quat {
    if space.matrix3.determinant() > 0.0 {
        return rotation_of(space.into()).times(stance);
    }
    let [forward, up] = [Vec3::NEG_Z, Vec3::Y].map(|axis| space.transform_vector3(stance * axis));
    looking(forward, up)
}

/// From a body's axes to those of its `Transform`, which has `scale`.
pub(crate) fn facing(scale: Vec3, stance: Quat) -> Quat {
    if scale.min_element() >= 0.0 { stance } else { stance_in(Affine3A::from_scale(scale), stance) }
}

/// The `Transform` rotation, under `parent`, that gives a body of that [`facing`] the world rotation `body`.
pub(crate) fn local_rotation(parent: GlobalTransform, body: Quat, facing: Quat) -> Quat {
    let within = match parent.affine().matrix3.determinant() < 0.0 {
        true => stance_in(parent.affine().inverse(), body),
        false => rotation_of(parent).inverse().times(body),
    };
    within.times(facing.inverse())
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

/// The `Transform` under `parent` that puts an entity at `place`. It is mirrored along the axes that `scale` is.
pub(crate) fn placed_under(
    parent: GlobalTransform,
    place: GlobalTransform,
    scale: Vec3,
) -> Transform {
    let mirror = scale.signum();
    let unmirrored = parent.affine().inverse() * place.affine() * Affine3A::from_scale(mirror);
    let local = GlobalTransform::from(unmirrored).compute_transform();
    local.with_scale(local.scale * mirror)
}
