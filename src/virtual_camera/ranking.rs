//! Each director's cameras, kept in order as they change, so that waiting ones cost nothing.

use std::collections::BTreeSet;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
    },
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
};

use super::{CameraDirector, DisabledCamera, Serves, VirtualCamera};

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
        event: On<E, (VirtualCamera, CameraDirector, Serves, DisabledCamera, Disabled)>,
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
}

impl Ranking {
    /// Files the cameras that changed again, and gives every entity that did.
    pub fn update(&mut self, world: &mut World) -> Vec<Entity> {
        let mut notices = world.resource_mut::<Notices>();
        let changed = std::mem::take(&mut notices.bypass_change_detection().changed);
        let mut done = EntityHashSet::default();
        for &camera in &changed {
            self.remove(camera);
        }
        for &camera in changed.iter().filter(|camera| done.insert(**camera)) {
            if self.file(world, camera).is_none() {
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

    fn file(&mut self, world: &World, camera: Entity) -> Option<()> {
        let entity = world.get_entity(camera).ok()?;
        let priority = entity.get::<VirtualCamera>()?.priority();
        let stamp = world.resource::<Notices>().stamps.get(&camera).copied().unwrap_or(0);
        // `FloatOrd` puts NaN lowest, and adding 0 makes −0 equal to 0.
        let rank = (FloatOrd(priority + 0.0), stamp, camera);
        let mut directors: Vec<_> = entity
            .get::<Serves>()
            .map_or(vec![None], |serves| serves.0.iter().copied().map(Some).collect());
        let is_real = entity.contains::<Camera>() && entity.contains::<CameraDirector>();
        directors.retain(|director| {
            let is_cycle = director.map_or(is_real, |director| self.leads_to(director, camera));
            if is_cycle {
                warn!("the virtual camera {camera} would come to serve itself, so that part of its `Serves` is refused as a cycle");
            }
            !is_cycle
        });
        let is_enabled = !entity.contains::<DisabledCamera>() && !entity.contains::<Disabled>();
        for &director in &directors {
            let list = self.lists.entry(director).or_default();
            list.enabled.extend(is_enabled.then_some(rank));
            list.count += 1;
        }
        self.filed.insert(camera, (rank, directors));
        Some(())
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
        &self,
        world: &World,
        director: Entity,
        is_real: bool,
        depth: u32,
    ) -> Option<Entity> {
        let can_show = |(.., camera): &&Rank| {
            world.get::<CameraDirector>(*camera).is_none()
                || (depth > 0 && self.winner(world, *camera, false, depth - 1).is_some())
        };
        self.lists_of(director, is_real)
            .filter_map(|list| list.enabled.iter().rev().find(can_show))
            .max()
            .map(|&(.., camera)| camera)
    }
}
