//! Entities that a file brings along for the names that the game has nobody for.
//!
//! Each is an ordinary named entity, so the rest of playback cannot tell it from one of the game's.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashSet,
    prelude::*,
};

use super::names::{Casting, find_carriers, find_cast};
use crate::{
    base::{
        hierarchy::{lineage, world_pose},
        warnings::Warnings,
    },
    timeline::{Timeline, kind::StandInPlan},
};

/// On a stand-in.
#[derive(Component)]
pub(crate) struct StandingIn {
    model: String,
    /// As [`StandInPlan::details`], when it was last dressed.
    details: Option<String>,
    /// How many have it in their [`Called`].
    callers: usize,
}

/// The stand-ins that a take or an export needs. Each leaves when nobody needs it.
#[derive(Component)]
#[component(on_discard = release)]
pub(super) struct Called(Vec<Entity>);

fn release(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    for stand_in in world.get::<Called>(entity).map(|it| it.0.clone()).unwrap_or_default() {
        world.commands().queue(move |world: &mut World| {
            let Some(mut standing) = world.get_mut::<StandingIn>(stand_in) else { return };
            standing.callers -= 1;
            if standing.callers == 0 {
                dismiss(world, stand_in);
            }
        });
    }
}

/// What becomes of the stand-ins that a caller has already, and that its new timeline does not list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Earlier {
    /// The next file of a chain may still name them.
    Stay,
    Leave,
}

/// Has the stand-ins of `timeline` in the world for as long as `caller` is.
pub(crate) fn call(
    world: &mut World,
    caller: Entity,
    timeline: &Timeline,
    casting: &Casting,
    earlier: Earlier,
) {
    let had = world.get::<Called>(caller).map(|it| it.0.clone());
    let mut called = had.clone().filter(|_| earlier == Earlier::Stay).unwrap_or_default();
    let mut names = HashSet::new();
    for clip in &timeline.clips.all {
        let Some((plan, role)) = clip.plan().stand_in.as_ref().zip(clip.target) else { continue };
        let name = &timeline.roles.all[role].name;
        if names.insert(name) && casting.entity(name).is_none() && !is_given(world, name) {
            let own = timeline.parts[clip.part].origin.map(|it| &timeline.roles.all[it].name);
            let origin = own.map_or(casting.origin, |name| find_cast(world, casting, name));
            let origin = origin.and_then(|it| world_pose(world, it)).unwrap_or_default();
            called.push(bring(world, name, plan, origin));
        }
    }
    if had.is_some() || !called.is_empty() {
        called
            .retain(|&it| world.get_mut::<StandingIn>(it).map(|mut it| it.callers += 1).is_some());
        _ = world.get_entity_mut(caller).map(|mut it| _ = it.insert(Called(called)));
        world.flush();
    }
}

/// Whether the game has an entity of that name.
pub(super) fn is_given(world: &mut World, name: &str) -> bool {
    let carriers = find_carriers(world, name);
    carriers
        .into_iter()
        .any(|it| lineage(world, it).all(|it| world.get::<StandingIn>(it).is_none()))
}

/// The stand-in called `name`, which is made or changed only as far as `plan` differs from what it is.
fn bring(world: &mut World, name: &str, plan: &StandInPlan, origin: Isometry3d) -> Entity {
    let mut all = world.query::<(Entity, &Name, &StandingIn)>();
    let found = all.iter(world).find(|(_, own, _)| own.as_str() == name);
    let entity = match found.map(|(entity, _, it)| (entity, it.model == plan.model)) {
        Some((entity, true)) => entity,
        other => {
            other.into_iter().for_each(|(outdated, _)| dismiss(world, outdated));
            let standing = StandingIn { model: plan.model.clone(), details: None, callers: 0 };
            let mut new = world.spawn((
                Name::new(name.to_owned()),
                standing,
                Transform::default(),
                Visibility::default(),
            ));
            let (entity, outcome) = (new.id(), (plan.build)(&mut new));
            if let Err(cause) = outcome {
                let warning = format!("the stand-in for {name:?} has no model: {cause}");
                world.resource_mut::<Warnings>().say(warning);
            }
            entity
        }
    };
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && let Some(mut standing) = entity.get_mut::<StandingIn>()
        && standing.details.replace(plan.details.clone()).as_ref() != Some(&plan.details)
    {
        (plan.dress)(entity.insert(Transform::from_isometry(origin) * plan.place));
    }
    entity
}

/// Despawns a stand-in. A prop of the game's that it has kept stays where it is.
fn dismiss(world: &mut World, stand_in: Entity) {
    #[cfg(feature = "animation")]
    let strays = crate::character::scene_files::strays(world, stand_in);
    #[cfg(not(feature = "animation"))]
    let strays = world.get::<Children>(stand_in).map(|it| it.to_vec()).unwrap_or_default();
    for prop in strays {
        let place = crate::base::hierarchy::world_transform(world, prop).unwrap_or_default();
        world.entity_mut(prop).remove::<ChildOf>().insert(place.compute_transform());
    }
    _ = world.try_despawn(stand_in);
}

/// Sends away those whose own entity the game has spawned since.
pub(super) fn give_way(world: &mut World, all: &mut QueryState<(Entity, &Name), With<StandingIn>>) {
    let all: Vec<_> = all.iter(world).map(|(entity, name)| (entity, name.clone())).collect();
    for (entity, name) in all {
        if is_given(world, &name) {
            dismiss(world, entity);
        }
    }
}
