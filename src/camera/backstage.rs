//! The cameras that only help to draw a take. They are disabled while the game's own systems run, so that it still has one camera.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::ServiceCamera;

#[derive(Component, Default)]
#[require(ServiceCamera)]
pub(super) struct Backstage;

/// After `PreUpdate`, in which Bevy picks UI through them and notes how they have moved.
pub(super) fn hide(cameras: Query<Entity, With<Backstage>>, mut commands: Commands) {
    cameras.iter().for_each(|camera| _ = commands.entity(camera).try_insert(Disabled));
}

pub(super) fn show(
    cameras: Query<Entity, (With<Backstage>, With<Disabled>)>,
    mut commands: Commands,
) {
    cameras.iter().for_each(|camera| _ = commands.entity(camera).try_remove::<Disabled>());
}
