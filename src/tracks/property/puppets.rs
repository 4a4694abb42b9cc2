//! Driving every property of a take, as a pure function of the playhead.
//!
//! A frame touches only the fields whose clips are active or were just passed.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

use super::{Property, channel::Channel};
use crate::{
    binding::Bindings,
    curve::ClipIndex,
    lend::{Lendable, lend},
    player::{Leaves, Performance, Timeline},
    sequence::Track,
    tracks::{TrackWarnings, active::decode},
};

/// A field and the parts of it that have clips of their own, outermost first. A part wins over the whole.
struct Group {
    /// One of its tracks. They all have the same target.
    track: usize,
    channels: Vec<Channel>,
    has_been_missed: bool,
}

/// The properties of one take.
struct Rigging {
    id: u64,
    tracks: Arc<[Track]>,
    groups: Vec<Group>,
    active: ClipIndex<usize>,
    /// Each start and end of a clip, with its group, in order of time.
    edges: Vec<(f32, usize)>,
    /// The time that the world was last brought to.
    time: f32,
    stale: Vec<usize>,
}

#[derive(Default)]
pub(in crate::tracks) struct Puppets {
    rigging: Option<Rigging>,
    /// The newest performance whose ending has been dealt with.
    settled: u64,
}

fn warn(world: &mut World, track: &Track, path: &str, cause: &str) {
    let owner = track.entity_name().map_or("a resource".into(), |name| format!("{name:?}"));
    world
        .resource_mut::<TrackWarnings>()
        .say(format!("{path} of {owner} cannot be animated: {cause}"));
}

impl Rigging {
    fn new(world: &mut World, performance: &Performance) -> Self {
        let tracks = performance.sequence.tracks();
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for clip in decode::<Property>(tracks) {
            fields
                .entry((tracks[clip.track].entity_name(), clip.data.path.clone()))
                .or_default()
                .push(clip);
        }
        let mut by_target = BTreeMap::<_, Vec<Channel>>::new();
        for ((target, path), clips) in fields {
            let track = &tracks[clips[0].track];
            match Channel::new(world, clips) {
                Ok(channel) => {
                    by_target.entry((target, channel.component)).or_default().push(channel)
                }
                Err(cause) => warn(world, track, &path, &cause),
            }
        }
        let mut groups: Vec<Group> = Vec::new();
        for mut channels in by_target.into_values() {
            channels.sort_by_key(Channel::depth);
            let first = groups.len();
            for channel in channels {
                match groups[first..].iter_mut().find(|group| group.channels[0].contains(&channel))
                {
                    Some(group) => group.channels.push(channel),
                    None => groups.push(Group {
                        track: channel.clips[0].track,
                        channels: vec![channel],
                        has_been_missed: false,
                    }),
                }
            }
        }

        let spans = groups.iter().enumerate().flat_map(|(index, group)| {
            let clips = group.channels.iter().flat_map(|channel| &channel.clips);
            clips.map(move |decoded| (index, decoded.clip.start..decoded.clip.end()))
        });
        let mut edges: Vec<_> = spans
            .clone()
            .flat_map(|(group, span)| [(span.start, group), (span.end, group)])
            .collect();
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let active = ClipIndex::new(spans);
        Self {
            id: performance.id,
            tracks: tracks.clone(),
            groups,
            active,
            edges,
            time: f32::NEG_INFINITY,
            stale: Vec::new(),
        }
    }

    fn rewind(&self, world: &mut World) {
        self.groups.iter().for_each(|group| group.rewind(world));
    }
}

impl Group {
    fn rewind(&self, world: &mut World) {
        self.channels.iter().for_each(|channel| channel.rewind(world));
    }

    /// Brings the field to the performance's moment. At the end, only what is kept gets written.
    fn pose(
        &mut self,
        world: &mut World,
        performance: &Performance,
        target: Option<Entity>,
        is_end: bool,
    ) {
        let (t, track) = (performance.moment.time, &performance.sequence.tracks()[self.track]);
        self.rewind(world);
        let entity = match track.entity_name() {
            Some(_) => target.ok_or("no entity has that Name"),
            None => world
                .resource_entities()
                .get(self.channels[0].component)
                .ok_or("there is no such resource, and the track has no target"),
        };
        let entity = match entity {
            Ok(entity) => entity,
            Err(_) if std::mem::replace(&mut self.has_been_missed, true) => return,
            Err(cause) => return warn(world, track, &self.channels[0].clips[0].data.path, cause),
        };
        for channel in &mut self.channels {
            if let Err(cause) = channel.remember(world, entity, t) {
                warn(world, track, &channel.clips[0].data.path, &cause);
            }
        }
        // A child's pose is already relative to something, and the origin cannot be relative to itself.
        let is_placed =
            |(origin, _): &(Entity, _)| *origin != entity && world.get::<ChildOf>(entity).is_none();
        let placing = performance.origin.filter(is_placed).map(|(_, pose)| pose);
        for channel in self.channels.iter().filter(|channel| !is_end || channel.is_kept_at(t)) {
            channel.write(world, t, placing);
        }
    }
}

impl Puppets {
    /// The rigging for `performance`. One for an older version of its tracks is undone first.
    fn rig(&mut self, world: &mut World, performance: &Performance) -> &mut Rigging {
        let is_outdated = |old: &mut Rigging| {
            old.id != performance.id || !Arc::ptr_eq(&old.tracks, performance.sequence.tracks())
        };
        if let Some(old) = self.rigging.take_if(is_outdated) {
            old.rewind(world);
        }
        self.rigging.get_or_insert_with(|| Rigging::new(world, performance))
    }

    fn settle(&mut self, world: &mut World) {
        let endings = std::mem::take(&mut world.resource_mut::<Timeline>().endings);
        for ending in &endings {
            let performance = &ending.performance;
            if performance.id <= self.settled {
                continue;
            }
            if ending.leaves == Leaves::Nothing {
                self.rigging.iter().for_each(|rigging| rigging.rewind(world));
            } else {
                for group in &mut self.rig(world, performance).groups {
                    group.pose(world, performance, ending.entities[group.track], true);
                }
            }
            (self.rigging, self.settled) = (None, performance.id);
        }
        world.resource_mut::<Timeline>().endings = endings;
    }
}

pub(in crate::tracks) fn is_needed(
    timeline: Res<Timeline>,
    puppets: Res<Lendable<Puppets>>,
) -> bool {
    let has_tracks = timeline.current.as_ref().is_some_and(|now| !now.sequence.tracks().is_empty());
    has_tracks || puppets.rigging.is_some() || !timeline.endings.is_empty()
}

/// Leaves the world as the takes that have ended say.
pub(in crate::tracks) fn settle(world: &mut World) {
    lend(world, |world, puppets: &mut Puppets| puppets.settle(world));
}

pub(in crate::tracks) fn perform(world: &mut World) {
    lend(world, |world, puppets: &mut Puppets| {
        puppets.settle(world);
        let Some(performance) = world.resource::<Timeline>().current.clone() else { return };
        let Rigging { tracks, groups, active, edges, time, stale, .. } =
            puppets.rig(world, &performance);
        let (before, now) =
            (std::mem::replace(time, performance.moment.time), performance.moment.time);
        let passed = |t: f32| edges.partition_point(|(edge, _)| *edge <= t);
        stale.extend(
            edges[passed(before.min(now))..passed(before.max(now))]
                .iter()
                .map(|(_, group)| *group)
                .chain(active.at(now)),
        );
        stale.sort_unstable();
        stale.dedup();
        for index in stale.drain(..) {
            let group = &mut groups[index];
            let name = tracks[group.track].entity_name();
            let target = name.and_then(|name| {
                lend(world, |world, bindings: &mut Bindings| bindings.entity(world, name))
            });
            group.pose(world, &performance, target, false);
        }
    });
}
