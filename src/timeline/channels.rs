//! The fields that a timeline drives, each with all the clips that drive it.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Part, PlacedClip, RoleId, Roles, clips::ClipClock};
use crate::{
    curve::{ClipIndex, TimeIndex, moments::latest},
    driven::{AfterTake, Field, Value},
    kind::Drive,
    warnings::Warnings,
};

/// One field of one role, or of a resource.
pub(crate) struct Channel {
    pub role: Option<RoleId>,
    pub field: Arc<Field>,
    /// In order of start. Never empty.
    clips: Vec<ChannelClip>,
}

struct ChannelClip {
    start: f32,
    /// When a nested sequence that restores the field ends. Infinite for any other.
    expires: f32,
    clock: ClipClock,
    drive: Drive,
    part: usize,
    origin: Option<RoleId>,
}

/// What a channel's clips together make of their field at one moment.
pub(crate) struct Mixed {
    pub value: Value,
    /// From 0 to 1. The rest is what lies underneath.
    pub weight: f32,
    /// The start and the wish of the last clip that has begun.
    pub since: f32,
    pub after: AfterTake,
}

impl Channel {
    /// `None` while the field is the game's. `place` moves a value from a part's origin into the world.
    #[inline]
    pub fn at(&self, t: f32, place: impl Fn(Option<RoleId>, Value) -> Value) -> Option<Mixed> {
        let reach = latest(t);
        let begun = &self.clips[..self.clips.partition_point(|clip| clip.start <= reach)];
        let (mut last, mut mixed) = (None, None::<(Value, f32)>);
        for clip in begun.iter().rev().filter(|clip| reach < clip.expires) {
            last.get_or_insert(clip);
            let weight = clip.clock.weight(t);
            let value = (weight > 0.0).then(|| (clip.drive.value_at)(clip.clock.local_time(t)));
            let Some(value) = value.flatten().map(|value| place(clip.origin, value)) else {
                continue;
            };
            mixed = Some(match mixed {
                None => (value, weight),
                Some((above, share)) => {
                    let together = 1.0 - (1.0 - share) * (1.0 - weight);
                    (value.mix(above, share / together.max(share)), together)
                }
            });
            // Nothing under a clip of full weight shows through.
            if weight >= 1.0 {
                break;
            }
        }
        let ((value, weight), last) = mixed.zip(last)?;
        Some(Mixed { value, weight, since: last.start, after: last.drive.after })
    }

    /// One value of each clip.
    pub fn samples(&self) -> impl Iterator<Item = Value> {
        self.clips.iter().filter_map(|clip| (clip.drive.value_at)(0.0))
    }

    /// A nested sequence gives a field back at its own end, if its last clip on that field says so.
    fn expire_restored(&mut self, parts: &[Part]) {
        let mut wishes = HashMap::new();
        for clip in self.clips.iter_mut().rev() {
            if *wishes.entry(clip.part).or_insert(clip.drive.after) == AfterTake::Restore {
                clip.expires = parts[clip.part].end;
            }
        }
    }
}

pub(crate) struct Channels {
    pub all: Vec<Channel>,
    /// The channels whose value is changing.
    pub moving: ClipIndex<usize>,
    /// Each moment at which a channel starts or stops changing, and that channel.
    pub edges: TimeIndex,
    pub edge_channels: Vec<usize>,
}

/// The warning that `path` of `target`, or of a resource, cannot be driven.
pub(crate) fn cannot_animate(path: &str, target: Option<&str>, cause: &str) -> String {
    let owner = target.map_or("a resource".into(), |name| format!("{name:?}"));
    format!("{path} of {owner} cannot be animated: {cause}")
}

impl Channels {
    /// `clips` are in order of start.
    pub(super) fn new<'a>(
        world: &mut World,
        parts: &[Part],
        clips: impl Iterator<Item = &'a PlacedClip>,
        roles: &mut Roles,
    ) -> Self {
        let (mut all, mut places, mut fields) = (Vec::new(), HashMap::new(), HashMap::new());
        for clip in clips {
            for drive in &clip.source.data.plan.drives {
                let path = drive.path.as_str();
                let field =
                    fields.entry(path).or_insert_with(|| Field::find(world, path).map(Arc::new));
                let field = match field {
                    Ok(field) => field,
                    Err(cause) => {
                        let target = clip.target.map(|role| roles.all[role].name.as_str());
                        world.resource_mut::<Warnings>().say(cannot_animate(path, target, cause));
                        continue;
                    }
                };
                let place = *places.entry((clip.target, path)).or_insert_with(|| {
                    all.push(Channel {
                        role: clip.target,
                        field: field.clone(),
                        clips: Vec::with_capacity(1),
                    });
                    all.len() - 1
                });
                let origin = parts[clip.part].origin_name(parts);
                all[place].clips.push(ChannelClip {
                    start: clip.start,
                    expires: f32::INFINITY,
                    clock: clip.clock.clone(),
                    drive: drive.clone(),
                    part: clip.part,
                    origin: origin.map(|name| roles.add_acting(&name, clip.start)),
                });
            }
        }
        all.iter_mut().for_each(|channel| channel.expire_restored(parts));

        let clips = all
            .iter()
            .enumerate()
            .flat_map(|(index, channel)| channel.clips.iter().map(move |clip| (index, clip)));
        let mut edges: Vec<_> = (clips.clone())
            .flat_map(|(n, clip)| {
                [clip.start, clip.clock.last_change(), clip.expires].map(|t| (t, n))
            })
            .filter(|(t, _)| t.is_finite())
            .collect();
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            moving: ClipIndex::new(
                clips.map(|(n, clip)| (n, clip.start..clip.clock.last_change())),
            ),
            edges: TimeIndex::new(edges.iter().map(|(t, _)| *t)),
            edge_channels: edges.into_iter().map(|(_, channel)| channel).collect(),
            all,
        }
    }
}
