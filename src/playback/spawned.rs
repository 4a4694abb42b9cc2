//! The entities that exist for as long as a clip lasts.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{ClipsInPlay, TakeTimeline, names::Bindings};
use crate::{base::warnings::Warnings, timeline::Timeline};

/// By the clip's place. They go when this does, which is however the take's file ends.
#[derive(Component, Default)]
#[component(on_discard = despawn_all)]
pub(super) struct Spawned(Vec<(usize, Entity)>);

fn despawn_all(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let all = world.get_mut::<Spawned>(entity).map(|mut all| std::mem::take(&mut all.0));
    for (_, spawned) in all.into_iter().flatten() {
        world.commands().entity(spawned).try_despawn();
    }
}

/// The spawning clips under the playhead. A role that the game has cast needs no spawning.
fn wanted<'a>(
    timeline: &'a Timeline,
    in_play: &'a ClipsInPlay,
    bindings: &'a Bindings,
) -> impl Iterator<Item = usize> + 'a {
    in_play.clips.iter().copied().filter(|&index| {
        let clip = &timeline.clips.all[index];
        let is_free =
            |role: usize| bindings.casting.entity(&timeline.roles.all[role].name).is_none();
        clip.source.data.plan.spawning.is_some() && clip.target.is_some_and(is_free)
    })
}

pub(super) fn update_all(
    world: &mut World,
    takes: &mut QueryState<(Entity, &TakeTimeline, &ClipsInPlay, &Bindings, &Spawned)>,
) {
    let due = takes.iter(world).filter(|(_, timeline, in_play, bindings, spawned)| {
        !timeline.clips.spawning.is_empty()
            && !wanted(timeline, in_play, bindings).eq(spawned.0.iter().map(|(clip, _)| *clip))
    });
    for take in due.map(|(take, ..)| take).collect::<Vec<_>>() {
        update(world, take);
    }
}

fn update(world: &mut World, take: Entity) -> Option<()> {
    let timeline = world.get::<TakeTimeline>(take)?.clone();
    let wanted: Vec<_> = wanted(&timeline, world.get(take)?, world.get(take)?).collect();
    let mut spawned = std::mem::take(&mut world.get_mut::<Spawned>(take)?.0);
    for (_, over) in spawned.extract_if(.., |(clip, _)| wanted.binary_search(clip).is_err()) {
        _ = world.try_despawn(over);
    }
    for (place, &clip) in wanted.iter().enumerate() {
        if spawned.get(place).is_none_or(|(known, _)| *known != clip) {
            spawned.insert(place, (clip, spawn(world, take, &timeline, clip)?));
        }
    }
    let roles = spawned
        .iter()
        .filter_map(|&(clip, entity)| Some((timeline.clips.all[clip].target?, entity)));
    let roles: Vec<_> = roles.collect();
    // What the game does as they appear may have ended the take.
    let Some(mut kept) = world.get_mut::<Spawned>(take) else {
        spawned.into_iter().for_each(|(_, entity)| _ = world.try_despawn(entity));
        return None;
    };
    kept.0 = spawned;
    Bindings::of(world, take, |world, bindings| bindings.set_spawned(world, roles))
}

fn spawn(world: &mut World, take: Entity, timeline: &Timeline, clip: usize) -> Option<Entity> {
    let clip = &timeline.clips.all[clip];
    let (spawning, name) =
        (clip.source.data.plan.spawning.as_ref()?, &timeline.roles.all[clip.target?].name);
    let origin = world.get::<Bindings>(take).map(|it| it.origin_of(&timeline.parts[clip.part]));
    let mut entity = world.spawn((Transform::default(), Visibility::default()));
    let (id, outcome) = (entity.id(), (spawning.build)(&mut entity));
    if let Err(cause) = outcome {
        world.resource_mut::<Warnings>().say(format!("{name:?} cannot be spawned: {cause}"));
    }
    if let Ok(mut entity) = world.get_entity_mut(id) {
        let own = entity.get::<Transform>().copied().unwrap_or_default();
        let place = Transform::from_isometry(origin.unwrap_or_default() * spawning.pose);
        entity.insert((place * own, Name::new(name.clone())));
    }
    world.flush();
    Some(id)
}
