//! The fields that a timeline drives, each with all the clips that drive it.

use std::sync::{Arc, OnceLock};

use bevy::platform::collections::HashMap;

use super::{
    History, Part, PlacedClip, RoleId, Roles,
    clips::ClipClock,
    kind::{Drive, MotionPlan},
};
use crate::base::{
    curve::{ClipIndex, TimeIndex, moments::latest},
    driven::{AfterTake, Field, TransformPart, Value},
};

/// One field of one role, or of a resource.
pub(crate) struct Channel {
    pub role: Option<RoleId>,
    pub path: String,
    pub of_transform: Option<TransformPart>,
    /// The way to it in a game. Playback fills it in, if there is one.
    pub field: OnceLock<Arc<Field>>,
    /// In order of start. Never empty.
    clips: Vec<ChannelClip>,
}

struct ChannelClip {
    /// Its place among the timeline's clips.
    index: usize,
    start: f32,
    /// When a nested sequence that restores the field ends. Infinite for any other.
    expires: f32,
    clock: ClipClock,
    source: Source,
    after: AfterTake,
    part: usize,
    /// Whether it is a cue, most of which turn out to move nothing.
    is_cue: bool,
}

/// Where a clip's values come from.
pub(crate) enum Source {
    /// They are in the axes of that role, or of the take's origin.
    Drive(Drive, Option<RoleId>),
    /// The motion of the clip at this place, which each take works out for itself.
    Translation(usize),
    Rotation(usize),
}

/// What a channel's clips together make of their field at one moment.
pub(crate) struct Mixed {
    pub value: Value,
    /// From 0 to 1. The rest is what lies underneath.
    pub weight: f32,
    /// The place, the start and the wish of the last clip that has begun.
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub clip: usize,
    pub since: f32,
    pub after: AfterTake,
}

impl Channel {
    /// `None` while the field is the game's.
    ///
    /// `value_of` gets a clip's source, its own seconds, and the place of the leg that they are on.
    #[inline(always)]
    pub fn at(
        &self,
        history: History,
        value_of: impl Fn(&Source, f32, usize) -> Option<Value>,
    ) -> Option<Mixed> {
        // Most channels have one clip, and most takes have not jumped.
        let ([clip], []) = (&self.clips[..], history.past) else {
            return self.mixed(history, value_of);
        };
        let (t, weight) = (history.current.to, clip.clock.weight(history.current.to));
        if !(history.current.reaches(clip.start) && latest(t) < clip.expires && weight > 0.0) {
            return None;
        }
        let value = value_of(&clip.source, clip.clock.local_time(t), 0)?;
        Some(Mixed { value, weight, clip: clip.index, since: clip.start, after: clip.after })
    }

    #[inline(never)]
    fn mixed(
        &self,
        history: History,
        value_of: impl Fn(&Source, f32, usize) -> Option<Value>,
    ) -> Option<Mixed> {
        let (reach, mut last, mut mixed) = (latest(history.current.to), None, None::<(Value, f32)>);
        // The clips that lie across a jump, and that have had their say on a later leg.
        let mut heard = Vec::new();
        'legs: for place in (0..=history.past.len()).rev() {
            let leg = history.past.get(place).unwrap_or(&history.current);
            let begun = &self.clips[..self.clips.partition_point(|clip| leg.reaches(clip.start))];
            for (index, clip) in begun.iter().enumerate().rev().filter(|(_, it)| reach < it.expires)
            {
                let value_at = |t: f32| value_of(&clip.source, clip.clock.local_time(t), place);
                let state = |t: f32| (clip.clock.weight(t), value_at(t));
                if heard.contains(&index) || (clip.is_cue && value_at(leg.to).is_none()) {
                    continue;
                } else if place > 0 && !leg.begins(clip.start) {
                    // What it did in the stretch that was left out does not count until it moves again.
                    let is_still = || state(leg.from) == state(leg.to.max(leg.from + 1e-3));
                    if clip.clock.last_change() <= leg.from || is_still() {
                        continue;
                    }
                    heard.extend(Some(index).filter(|_| clip.clock.weight(leg.to) < 1.0));
                }
                last.get_or_insert(clip);
                let weight = clip.clock.weight(leg.to);
                let Some(value) = (weight > 0.0).then(|| value_at(leg.to)).flatten() else {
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
                    break 'legs;
                }
            }
        }
        let ((value, weight), last) = mixed.zip(last)?;
        Some(Mixed { value, weight, clip: last.index, since: last.start, after: last.after })
    }

    /// One value of each clip.
    pub fn samples(&self) -> impl Iterator<Item = Value> {
        self.clips.iter().filter_map(|clip| match &clip.source {
            Source::Drive(drive, _) => (drive.value_at)(0.0),
            Source::Translation(_) | Source::Rotation(_) => None,
        })
    }

    /// A nested sequence gives a field back at its own end, if its last clip on that field says so.
    fn expire_restored(&mut self, parts: &[Part]) {
        let mut wishes = HashMap::new();
        for clip in self.clips.iter_mut().rev().filter(|clip| !clip.is_cue) {
            if *wishes.entry(clip.part).or_insert(clip.after) == AfterTake::Restore {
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
    /// When each motion takes over, and its clip's place, in order of time.
    pub motions: Vec<(f32, usize)>,
    /// For each role, the channels on its `Transform`, wholes before parts.
    pub of_transform: HashMap<RoleId, Vec<usize>>,
}

impl Channels {
    /// The roles whose `Transform` more than cues have a say over.
    pub fn moved_roles(&self) -> impl Iterator<Item = RoleId> {
        let is_moved = |&channel: &usize| self.all[channel].clips.iter().any(|clip| !clip.is_cue);
        self.of_transform.iter().filter(move |(_, own)| own.iter().any(is_moved)).map(|it| *it.0)
    }

    /// `clips` are in order of start.
    pub(super) fn new<'a>(
        parts: &[Part],
        clips: impl Iterator<Item = (usize, &'a PlacedClip)>,
        roles: &mut Roles,
    ) -> Self {
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        let mut motions = Vec::new();
        for (index, clip) in clips {
            let (plan, mut drives) = (&clip.source.data.plan, Vec::new());
            let origin = (!plan.drives.is_empty()).then(|| parts[clip.part].origin_name(parts));
            let origin =
                origin.flatten().map(|name| roles.add_acting(parts, clip.part, &name, clip.start));
            for drive in &plan.drives {
                let source = Source::Drive(drive.clone(), origin);
                drives.push((
                    drive.path.as_str(),
                    source,
                    drive.after,
                    clip.start,
                    clip.clock.clone(),
                ));
            }
            if let Some(motion) = &plan.motion {
                let fades_at = clip.clock.corners()[2].min(clip.end).max(clip.start);
                let (start, clock) = match motion.is_for_end {
                    true => (fades_at, ClipClock::still_from(fades_at)),
                    false if motion.is_of_cue() => (clip.start, clip.clock.unfaded()),
                    false => (clip.start, clip.clock.clone()),
                };
                motions.push((start, index));
                let parts = [
                    ("Transform.translation", Source::Translation(index)),
                    ("Transform.rotation", Source::Rotation(index)),
                ];
                drives.extend(
                    parts.map(|(path, source)| {
                        (path, source, AfterTake::Keep, start, clock.clone())
                    }),
                );
            }
            for (path, source, after, start, clock) in drives {
                let place = *places.entry((clip.target, path)).or_insert_with(|| {
                    all.push(Channel {
                        role: clip.target,
                        path: path.into(),
                        of_transform: TransformPart::of_path(path),
                        field: OnceLock::new(),
                        clips: Vec::with_capacity(1),
                    });
                    all.len() - 1
                });
                let (expires, part) = (f32::INFINITY, clip.part);
                all[place].clips.push(ChannelClip {
                    index,
                    start,
                    expires,
                    clock,
                    source,
                    after,
                    part,
                    is_cue: plan.motion.as_ref().is_some_and(MotionPlan::is_of_cue),
                });
            }
        }
        motions.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut of_transform = HashMap::<_, Vec<_>>::new();
        for (index, channel) in all.iter_mut().enumerate() {
            channel.clips.sort_by(|a, b| (a.start + 0.0).total_cmp(&(b.start + 0.0)));
            channel.expire_restored(parts);
            if let Some(role) = channel.role.filter(|_| channel.of_transform.is_some()) {
                of_transform.entry(role).or_default().push(index);
            }
        }
        of_transform.values_mut().for_each(|own| own.sort_by_key(|&n| all[n].of_transform));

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
            motions,
            of_transform,
        }
    }
}
