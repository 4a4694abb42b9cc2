//! Marking the entities that takes have in hand.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};

use super::ActiveActorCues;
use crate::base::driven::{Directed, DrivenFields};

pub(super) fn mark(
    mut commands: Commands,
    cues: Res<ActiveActorCues>,
    unmarked: Query<(), Without<Directed>>,
    undriven: Query<Entity, (With<Directed>, Without<DrivenFields>, Allow<Disabled>)>,
    mut cued: Local<EntityHashSet>,
) {
    cued.clear();
    cued.extend(cues.cues.iter().filter(|cue| cue.take.is_some()).filter_map(|cue| cue.entity));
    for &actor in cued.iter().filter(|&&actor| unmarked.contains(actor)) {
        commands.entity(actor).try_insert(Directed);
    }
    for entity in undriven.iter().filter(|entity| !cued.contains(entity)) {
        commands.entity(entity).try_remove::<Directed>();
    }
}
