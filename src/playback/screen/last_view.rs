//! Leaving a first-person player looking where a cutscene ended.

use bevy::prelude::*;

use super::filming::Filming;
use crate::{
    base::hierarchy::{lineage, looking, parent_transform, rotation_of, world_transform},
    camera::CameraHandoff,
    playback::ActorPlaced,
};

/// On a gameplay camera: a cutscene that ends or is skipped leaves it looking at what its last shot was of, or else
/// the way that the shot faced. It stays where it is.
///
/// Each entity that is turned gets an [`ActorPlaced`], for a game that keeps its own yaw and pitch.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::KeepLastView;
/// fn spawn_player(mut commands: Commands) {
///     let body = commands.spawn(Transform::default()).id();
///     commands.spawn((Camera3d::default(), ChildOf(body), KeepLastView { body: Some(body) }));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct KeepLastView {
    /// An ancestor that takes the turn to left and right, so that the camera only tilts. Default: none.
    #[entities]
    pub body: Option<Entity>,
}

/// On a take that has ended, until its actors are where it leaves them.
#[derive(Component)]
struct LastView {
    camera: Entity,
    subject: Option<Vec3>,
    forward: Vec3,
}

pub(super) fn note_last_view(world: &mut World, handoff: &mut CameraHandoff, filming: &Filming) {
    if let Some(camera) = handoff.gameplay().filter(|&it| world.get::<KeepLastView>(it).is_some())
        && let Some(view) = filming.unseen_view(world, handoff)
    {
        let (subject, forward) = (view.subject, view.steady.rotation * Vec3::NEG_Z);
        world.entity_mut(filming.take).insert(LastView { camera, subject, forward });
    }
}

pub(in crate::playback) fn turn_player(world: &mut World, take: Entity) {
    let noted = world.get_entity_mut(take).ok().and_then(|mut it| it.take::<LastView>());
    let Some(LastView { camera, subject, forward }) = noted else { return };
    let Some(place) = world_transform(world, camera) else { return };
    // A shot of the player is of where the camera itself is.
    let to_subject = subject.map(|it| it - place.translation()).filter(|it| it.xz().length() > 0.5);
    let way = to_subject.unwrap_or(forward);
    let body = world.get::<KeepLastView>(camera).and_then(|it| it.body);
    let body = body.filter(|&body| lineage(world, camera).skip(1).any(|it| it == body));
    let yaw = |turn: Quat| turn.to_euler(EulerRot::YXZ).0;
    let wanted = looking(way, Vec3::Y);
    if let Some((body, now)) = body.and_then(|it| Some((it, world_transform(world, it)?))) {
        let by = Quat::from_rotation_y(yaw(wanted) - yaw(rotation_of(place)));
        turn(world, take, body, by * rotation_of(now));
    }
    turn(world, take, camera, wanted);
}

/// Gives `entity` that rotation in the world.
fn turn(world: &mut World, take: Entity, entity: Entity, to: Quat) {
    let rotation = (rotation_of(parent_transform(world, entity)).inverse() * to).normalize();
    if let Some(mut transform) = world.get_mut::<Transform>(entity).filter(|_| rotation.is_finite())
    {
        transform.rotation = rotation;
        let transform = *transform;
        ActorPlaced::announce(world, entity, take, transform);
    }
}
