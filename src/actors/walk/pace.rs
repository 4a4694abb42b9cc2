//! Telling the game how fast an actor walks.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

/// On an actor while a take walks it, for legs that the game animates in code. It is there in a preview and an export too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::actors::Pace;
/// # #[derive(Component)]
/// # struct Legs { swing: f32 }
/// fn swing_legs(mut walkers: Query<(&Pace, &mut Legs)>) {
///     for (pace, mut legs) in &mut walkers {
///         legs.swing = (pace.travelled * 4.0).sin() * pace.speed.min(1.0);
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Pace {
    /// Metres for each second of its sequence, at this moment of the walk. A pause does not change it.
    pub speed: f32,
    /// Metres that it has come on this walk.
    pub travelled: f32,
}

/// Those of this frame. Of two for one actor, the later counts.
#[derive(Resource, Default)]
pub(super) struct Paces(pub Vec<(Entity, Pace)>);

pub(super) fn publish(
    mut commands: Commands,
    mut paces: ResMut<Paces>,
    mut walkers: Query<(Entity, &mut Pace)>,
    mut walking: Local<EntityHashSet>,
) {
    if paces.0.is_empty() && walkers.is_empty() {
        return;
    }
    walking.clear();
    walking.extend(paces.0.iter().map(|it| it.0));
    for (actor, _) in walkers.iter().filter(|(it, _)| !walking.contains(it)) {
        commands.entity(actor).try_remove::<Pace>();
    }
    for (actor, pace) in paces.0.drain(..) {
        match walkers.get_mut(actor) {
            Ok((_, mut own)) => *own = pace,
            Err(_) => _ = commands.entity(actor).try_insert(pace),
        }
    }
}
