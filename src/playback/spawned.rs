//! The entities that exist for as long as a clip lasts.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{ClipsInPlay, TakeTimeline, names::Bindings};
use crate::{
    base::warnings::Warnings,
    timeline::{History, Timeline},
};

/// By the clip's place. They go when this does, which is however the take's file ends.
#[derive(Component, Default)]
#[component(on_discard = despawn_all)]
pub(super) struct Spawned(Vec<(usize, Entity)>);

impl Spawned {
    /// The place of the clip that has spawned `entity`.
    pub fn clip_of(&self, entity: Entity) -> Option<usize> {
        Some(self.0.iter().find(|(_, spawned)| *spawned == entity)?.0)
    }
}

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
        update(world, take, Vec::new());
    }
}

/// Spawns the extras that a seek or a skip has passed before they were ever seen, and says whether there are any.
///
/// What they walk and drop depends on their size and their hands. The next [`update`] sends them away again.
pub(super) fn call_unseen(world: &mut World, take: Entity, history: History) -> bool {
    let Some((timeline, bindings)) =
        world.get::<TakeTimeline>(take).zip(world.get::<Bindings>(take))
    else {
        return false;
    };
    let clips = &timeline.clips;
    let is_unseen = |role: &&usize| bindings.first_space(Some(**role)).is_none();
    let is_needed = |role: &&usize| {
        let mut named =
            clips.channels.motions.iter().flat_map(|&(_, clip)| &clips.all[clip].entities);
        named.any(|&it| timeline.roles.all[it].spawned_as == Some(**role))
    };
    let unseen = clips.spawning.keys().filter(is_unseen).filter(is_needed);
    let visitors: Vec<_> = unseen.filter_map(|&role| timeline.last_spawn(role, history)).collect();
    let has_visitors = !visitors.is_empty();
    if has_visitors {
        update(world, take, visitors);
    }
    has_visitors
}

/// Spawns and despawns until just the clips under the playhead have their entities, and those at the places `also`.
pub(super) fn update(world: &mut World, take: Entity, also: Vec<usize>) {
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let Ok((timeline, in_play, bindings, mut spawned)) =
        entity.get_components_mut::<(&TakeTimeline, &ClipsInPlay, &Bindings, &mut Spawned)>()
    else {
        return;
    };
    let mut wanted: Vec<_> = wanted(timeline, in_play, bindings).chain(also).collect();
    let (timeline, mut spawned) = (timeline.clone(), std::mem::take(&mut spawned.0));
    wanted.sort_unstable();
    wanted.dedup();
    for (_, over) in spawned.extract_if(.., |(clip, _)| wanted.binary_search(clip).is_err()) {
        _ = world.try_despawn(over);
    }
    for clip in wanted {
        if let Err(place) = spawned.binary_search_by_key(&clip, |(known, _)| *known) {
            spawn(world, take, &timeline, clip)
                .into_iter()
                .for_each(|entity| spawned.insert(place, (clip, entity)));
        }
    }
    let roles = spawned
        .iter()
        .filter_map(|&(clip, entity)| Some((timeline.clips.all[clip].target?, entity)))
        .collect();
    match world.get_mut::<Spawned>(take) {
        Some(mut kept) => kept.0 = spawned,
        // What the game does as they appear may have ended the take.
        None => spawned.into_iter().for_each(|(_, entity)| _ = world.try_despawn(entity)),
    }
    Bindings::of(world, take, |world, bindings| bindings.set_spawned(world, roles));
}

/// Where the clip at `clip` spawns its entity.
pub(super) fn pose(timeline: &Timeline, bindings: &Bindings, clip: usize) -> Option<Isometry3d> {
    let clip = &timeline.clips.all[clip];
    Some(bindings.origin_of(&timeline.parts[clip.part]) * clip.plan().spawning.as_ref()?.pose)
}

fn spawn(world: &mut World, take: Entity, timeline: &Timeline, clip: usize) -> Option<Entity> {
    let place = Transform::from_isometry(pose(timeline, world.get(take)?, clip)?);
    let clip = &timeline.clips.all[clip];
    let (spawning, name) = (clip.plan().spawning.as_ref()?, &timeline.roles.all[clip.target?].name);
    let mut entity = world.spawn((Transform::default(), Visibility::default()));
    let (id, outcome) = (entity.id(), (spawning.build)(&mut entity));
    if let Err(cause) = outcome {
        world.resource_mut::<Warnings>().say(format!("{name:?} cannot be spawned: {cause}"));
    }
    if let Ok(mut entity) = world.get_entity_mut(id) {
        let own = entity.get::<Transform>().copied().unwrap_or_default();
        entity.insert((place * own, Name::new(name.clone())));
    }
    world.flush();
    Some(id)
}
