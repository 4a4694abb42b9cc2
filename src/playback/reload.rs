//! Loading beside a take that plays: a new version of its files, and the file that is to follow.

use std::{mem, sync::Arc, task::Poll};

use bevy::prelude::*;

use super::{
    ClipsInPlay, Take, TakeMotions, TakeTimeline, TimelineLoad,
    claims::{self, FieldClaims},
    lifecycle::{Pending, Upcoming},
    load::BakedCache,
    names::{Bindings, NameIndex},
    rehearsal::Rehearsal,
    spawned::Spawned,
    stand_ins::{self, Earlier},
};
use crate::{base::language::Language, sequence::SequenceAsset, timeline::Timeline};

/// A new version of what a take is playing. The old one plays on until it is ready.
#[derive(Component)]
pub(super) struct Reload(TimelineLoad);

pub(super) fn notice_changes(
    mut events: MessageReader<AssetEvent<SequenceAsset>>,
    mut cache: ResMut<BakedCache>,
    mut names: ResMut<NameIndex>,
    playing: Query<(Entity, &Take, &TakeTimeline)>,
    mut loading: Query<AnyOf<(&mut Pending, &mut Upcoming, &mut Reload)>>,
    mut commands: Commands,
) {
    names.expire_search();
    for event in events.read() {
        cache.notice(event);
        for (entity, take, _) in
            playing.iter().filter(|(.., timeline)| timeline.is_outdated_by(event))
        {
            commands.entity(entity).try_insert(Reload(TimelineLoad::new(take.sequence.clone())));
        }
        for (pending, upcoming, reload) in &mut loading {
            pending.into_iter().for_each(|mut pending| pending.load.notice(event));
            reload.into_iter().for_each(|mut reload| reload.0.notice(event));
            if let Some(mut upcoming) = upcoming {
                upcoming.load.notice(event);
                upcoming.can_play = None;
            }
        }
    }
}

pub(super) fn poll_reloads(world: &mut World, reloading: &mut QueryState<(Entity, &mut Reload)>) {
    let loads: Vec<_> = reloading
        .iter_mut(world)
        .map(|(take, mut reload)| (take, mem::take(&mut reload.0)))
        .collect();
    for (take, mut load) in loads {
        let outcome = load.poll(world);
        let Ok(mut entity) = world.get_entity_mut(take) else { continue };
        let Poll::Ready(outcome) = outcome else {
            entity.insert(Reload(load));
            continue;
        };
        let Some(old) = entity.remove::<Reload>().get::<TakeTimeline>() else { continue };
        let outcome =
            outcome.map_err(|reason| reason.to_string()).and_then(|new| match new.lost_file(old) {
                Some(file) => Err(format!("{file} cannot play")),
                None => Ok(new),
            });
        match outcome {
            Ok(timeline) => {
                Upcoming::renew(&mut entity, &timeline);
                replace_timeline(world, take, timeline);
            }
            Err(cause) => warn!("{}: {cause}; the last good version plays on", load.label(world)),
        }
    }
}

/// Goes on with another version of the take's timeline.
pub(super) fn replace_timeline(world: &mut World, take: Entity, timeline: Arc<Timeline>) {
    let Ok(mut entity) = world.get_entity_mut(take) else { return };
    let Ok((mut own, mut claims)) =
        entity.get_components_mut::<(&mut TakeTimeline, &mut FieldClaims)>()
    else {
        return;
    };
    let old = mem::replace(&mut own.0, timeline.clone());
    if !Arc::ptr_eq(&old.clips, &timeline.clips) {
        let claims = mem::take(&mut *claims);
        claims::release(world, take, claims, false);
        let fresh = (ClipsInPlay::default(), TakeMotions::default(), Spawned::default());
        _ = world.get_entity_mut(take).map(|mut entity| _ = entity.insert(fresh));
        let [before, now] = [&old, &timeline].map(|it| it.clips.channels.motions.len());
        _ = world.get_mut::<Rehearsal>(take).map(|mut it| it.forget_motions(before != now));
        world.flush();
        Bindings::of(world, take, |world, bindings| {
            bindings.set_spawned(world, Vec::new());
            stand_ins::call(world, take, &timeline, &bindings.casting, Earlier::Leave);
        });
    } else if let Some(mut motions) = world.get_mut::<TakeMotions>(take) {
        motions.notice_new_shots();
    }
    Bindings::of(world, take, |world, bindings| bindings.bind(world, &timeline));
}

#[derive(Resource, Default)]
pub(super) struct IsLoadingLanguage(bool);

pub(super) fn has_new_language(
    language: Option<Res<Language>>,
    is_loading: Res<IsLoadingLanguage>,
) -> bool {
    is_loading.0 || language.is_some_and(|language| language.is_changed())
}

/// Has the clips of all takes ask again for what they need.
#[cfg(feature = "editor")]
pub(crate) fn preload_again(world: &mut World) {
    world.query::<&TakeTimeline>().iter(world).for_each(|timeline| timeline.expire_preloads());
    world.resource_mut::<IsLoadingLanguage>().0 = true;
}

/// Loads the voices of a new language for the takes that are playing.
pub(super) fn follow_language(world: &mut World, takes: &mut QueryState<&TakeTimeline>) {
    let behind =
        takes.iter(world).filter(|timeline| !timeline.is_preloaded_for(Language::of(world)));
    let behind: Vec<_> = behind.cloned().collect();
    let is_done = behind.iter().filter(|timeline| !timeline.preload(world)).count() == 0;
    world.resource_mut::<IsLoadingLanguage>().0 = !is_done;
}

pub(super) fn has_upcoming(upcoming: Query<&Upcoming>) -> bool {
    upcoming.iter().any(|upcoming| upcoming.can_play.is_none())
}

pub(super) fn poll_upcoming(world: &mut World, upcoming: &mut QueryState<(Entity, &mut Upcoming)>) {
    let loading = upcoming.iter_mut(world).filter(|(_, upcoming)| upcoming.can_play.is_none());
    let loads: Vec<_> =
        loading.map(|(take, mut upcoming)| (take, mem::take(&mut upcoming.load))).collect();
    for (take, mut load) in loads {
        let can_play = match load.poll(world) {
            Poll::Ready(outcome) => Some(outcome.is_ok()),
            Poll::Pending => None,
        };
        _ = world
            .get_mut::<Upcoming>(take)
            .map(|mut upcoming| *upcoming = Upcoming { load, can_play });
    }
}
