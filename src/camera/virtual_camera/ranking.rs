//! Each director's cameras, kept in order as they change, so that waiting ones cost nothing.

use std::{collections::BTreeSet, ops::Bound};

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
};

use super::{CameraDirector, DisabledCamera, Room, Serves, VirtualCamera, rooms::Occupied};

/// The cameras of one director that are tried for a clear view.
const MAX_CANDIDATES: usize = 16;

/// What the observers have seen since the last frame.
#[derive(Resource, Default)]
struct Notices {
    changed: Vec<Entity>,
    /// When each camera was last given a priority, as a count of all such times.
    stamps: EntityHashMap<u64>,
    count: u64,
}

pub(super) fn plugin(app: &mut App) {
    fn notice<E: EntityEvent>(
        event: On<
            E,
            (VirtualCamera, CameraDirector, Serves, DisabledCamera, Disabled, Room, Occupied),
        >,
        mut notices: ResMut<Notices>,
    ) {
        notices.changed.push(event.event_target());
    }
    let stamp = |insert: On<Insert, VirtualCamera>, notices: ResMut<Notices>| {
        let notices = notices.into_inner();
        notices.count += 1;
        notices.stamps.insert(insert.entity, notices.count);
    };
    let world = app.world_mut();
    let changed = world.query_filtered::<Entity, With<VirtualCamera>>().iter(world).collect();
    app.insert_resource(Notices { changed, ..default() })
        .add_observer(notice::<Insert>)
        .add_observer(notice::<Remove>)
        .add_observer(stamp);
}

type Rank = (FloatOrd, u64, Entity);

#[derive(Default)]
struct List {
    enabled: BTreeSet<Rank>,
    /// Disabled ones too.
    count: usize,
}

#[derive(Default)]
pub(super) struct Ranking {
    /// By director. Those under `None` serve every real camera.
    lists: HashMap<Option<Entity>, List>,
    filed: EntityHashMap<(Rank, Vec<Option<Entity>>)>,
    /// Cameras that would serve themselves. Any change may undo that.
    refused: EntityHashSet,
    /// By director, whether it is real, and the depth left. Groups that share members would otherwise be searched once for each way to them.
    winners: HashMap<(Entity, bool, u32), Option<Entity>>,
}

impl Ranking {
    /// Files the cameras that changed again, and gives every entity that did.
    pub fn update(&mut self, world: &mut World) -> Vec<Entity> {
        let mut notices = world.resource_mut::<Notices>();
        let changed = std::mem::take(&mut notices.bypass_change_detection().changed);
        if changed.is_empty() {
            return changed;
        }
        self.winners.clear();
        let (mut done, refused) = (EntityHashSet::default(), std::mem::take(&mut self.refused));
        for &camera in changed.iter().chain(&refused) {
            self.remove(camera);
        }
        for &camera in changed.iter().chain(&refused).filter(|camera| done.insert(**camera)) {
            if !self.file(world, camera, refused.contains(&camera)) {
                world.resource_mut::<Notices>().stamps.remove(&camera);
            }
        }
        changed
    }

    fn remove(&mut self, camera: Entity) {
        let Some((rank, directors)) = self.filed.remove(&camera) else { return };
        for director in directors {
            let Some(list) = self.lists.get_mut(&director) else { continue };
            list.enabled.remove(&rank);
            list.count -= 1;
            if list.count == 0 {
                self.lists.remove(&director);
            }
        }
    }

    /// Says whether `camera` is still a virtual camera.
    fn file(&mut self, world: &World, camera: Entity, was_refused: bool) -> bool {
        let Ok(entity) = world.get_entity(camera) else { return false };
        let Some(priority) = entity.get().map(VirtualCamera::priority) else { return false };
        let stamp = world.resource::<Notices>().stamps.get(&camera).copied().unwrap_or(0);
        // `FloatOrd` puts NaN lowest, and adding 0 makes −0 equal to 0.
        let rank = (FloatOrd(priority + 0.0), stamp, camera);
        let mut directors: Vec<_> = entity
            .get::<Serves>()
            .map_or(vec![None], |serves| serves.0.iter().copied().map(Some).collect());
        let is_real = entity.contains::<Camera>() && entity.contains::<CameraDirector>();
        let asked = directors.len();
        directors.retain(|director| {
            !director.map_or(is_real, |director| self.leads_to(director, camera))
        });
        if directors.len() < asked {
            self.refused.insert(camera);
            if !was_refused {
                warn!(
                    "the virtual camera {camera} would come to serve itself, so that part of its `Serves` is refused as a cycle"
                );
            }
        }
        let is_vacant = entity.contains::<Room>() && !entity.contains::<Occupied>();
        let is_enabled =
            !is_vacant && !entity.contains::<DisabledCamera>() && !entity.contains::<Disabled>();
        for &director in &directors {
            let list = self.lists.entry(director).or_default();
            list.enabled.extend(is_enabled.then_some(rank));
            list.count += 1;
        }
        self.filed.insert(camera, (rank, directors));
        true
    }

    /// Whether `from` is `to`, or serves it through any number of groups.
    fn leads_to(&self, from: Entity, to: Entity) -> bool {
        let (mut open, mut seen) = (vec![from], EntityHashSet::default());
        while let Some(group) = open.pop() {
            if group == to {
                return true;
            }
            let served =
                self.filed.get(&group).into_iter().flat_map(|(_, directors)| directors).flatten();
            open.extend(served.filter(|director| seen.insert(**director)));
        }
        false
    }

    fn lists_of(&self, director: Entity, is_real: bool) -> impl Iterator<Item = &List> {
        [self.lists.get(&Some(director)), self.lists.get(&None).filter(|_| is_real)]
            .into_iter()
            .flatten()
    }

    pub fn has_cameras(&self, director: Entity) -> bool {
        self.lists_of(director, true).next().is_some()
    }

    /// The best camera that can show something. A group with no winner of its own cannot.
    pub fn winner(
        &mut self,
        world: &World,
        director: Entity,
        is_real: bool,
        depth: u32,
    ) -> Option<Entity> {
        let key = (director, is_real, depth);
        if let Some(&known) = self.winners.get(&key) {
            return known;
        }
        let winner =
            self.best_below(world, director, is_real, depth, None).map(|(.., camera)| camera);
        self.winners.insert(key, winner);
        winner
    }

    /// The winner and its runners-up, in order.
    pub fn candidates(
        &mut self,
        world: &World,
        director: Entity,
        is_real: bool,
        depth: u32,
    ) -> [Option<Entity>; MAX_CANDIDATES] {
        let mut best = self.best_below(world, director, is_real, depth, None);
        std::array::from_fn(|_| {
            let rank = best?;
            best = self.best_below(world, director, is_real, depth, Some(rank));
            Some(rank.2)
        })
    }

    fn best_below(
        &mut self,
        world: &World,
        director: Entity,
        is_real: bool,
        depth: u32,
        mut limit: Option<Rank>,
    ) -> Option<Rank> {
        loop {
            let below = (Bound::Unbounded, limit.map_or(Bound::Unbounded, Bound::Excluded));
            let next = *self
                .lists_of(director, is_real)
                .filter_map(|list| list.enabled.range(below).next_back())
                .max()?;
            if world.get::<CameraDirector>(next.2).is_none()
                || (depth > 0 && self.winner(world, next.2, false, depth - 1).is_some())
            {
                return Some(next);
            }
            limit = Some(next);
        }
    }
}
