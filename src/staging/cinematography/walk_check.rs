//! What is wrong with a sequence's walks: where they go, and how fast.

use bevy::prelude::*;

use super::Blocking;
use crate::{
    actors::{
        sit::Sit,
        walk::{Arrival, SHORTEST_WALK, Walk},
    },
    sequence::{DocPath, Problem},
    set::{EntityId, navigation::WalkerSize},
    timeline::{PlacedClip, kind::MotionSample},
};

/// Metres between the points of a walk that are looked at, and how many those are at most.
const SPACING: f32 = 0.2;
const MOST_POINTS: f32 = 400.0;

/// The share of their two radii within which two bodies are in each other.
const OVERLAP: f32 = 0.6;

/// How much slower than its walk and faster than its run an actor may go.
const SLOWEST: f32 = 0.4;
const FASTEST: f32 = 1.5;

/// One moment of a walk.
struct Step {
    /// Seconds on the take's clock.
    t: f32,
    foot: Vec3,
}

/// A `Move` clip of the sequence's own file.
struct Walked<'a> {
    blocking: &'a Blocking<'a>,
    walker: EntityId,
    walk: &'a Walk,
    clip: &'a PlacedClip,
    size: WalkerSize,
    end: MotionSample,
    steps: Vec<Step>,
}

pub(super) fn problems(blocking: &Blocking) -> Vec<Problem> {
    let (mut problems, mut people) = (Vec::new(), None);
    for (index, clip) in
        blocking.timeline.clips.all.iter().enumerate().filter(|(_, it)| it.part == 0)
    {
        let walker = clip.target.and_then(|role| blocking.cast.entities[role]);
        let Some(walker) = walker.filter(|_| clip.plan().travels()) else { continue };
        let Some((motion, notes)) = blocking.motion(index) else { continue };
        let (name, path) =
            (&blocking.set.entity(walker).name, DocPath::item("tracks", clip.source.track));
        let mut say = |t: f32, fault: String| {
            let path = path.clone().field("clips").index(clip.source.index);
            problems.push(Problem::warning(path, format!("at {t:.1} s {name:?} {fault}")));
        };
        if let Some(mark) = notes.lost_at {
            let named = clip.data::<Walk>().and_then(|it| it.to.last()?.entity_name());
            let named = named.or(clip.data::<Sit>().map(|it| &*it.on));
            let mark = named.map_or_else(|| format!("{mark:.1}"), |name| format!("{name:?}"));
            say(clip.start, format!("has no way to {mark}, and is put there"));
            continue;
        }
        let Some(walk) = clip.data::<Walk>() else { continue };
        let secs = notes.needed_secs.unwrap_or(clip.clock.duration);
        let (entity, end) = (blocking.set.entity(walker), motion(secs));
        let is_flat = entity.character.as_ref().is_some_and(|it| it.is_flat);
        if secs < SHORTEST_WALK || end.travelled == 0.0 || is_flat {
            continue;
        }
        let body = blocking.body(walker, clip.start);
        let to_foot = Vec3::Y * (body.foot.y - body.pose.translation.y);
        let count = (end.travelled / SPACING).ceil().clamp(1.0, MOST_POINTS);
        let step = |secs: f32| Step {
            t: (clip.start + secs).min(clip.end),
            foot: Vec3::from(motion(secs).pose.translation) + to_foot,
        };
        let steps = (0..=count as u32).map(|it| step(secs * it as f32 / count)).collect();
        let size = entity.walker_size();
        let walked = Walked { blocking, walker, walk, clip, size, end, steps };
        let people = people.get_or_insert_with(|| everybody(blocking));
        let faults = [walked.through_scenery(), walked.meets_somebody(people), walked.pace()];
        faults.into_iter().flatten().for_each(|(t, fault)| say(t, fault));
    }
    problems
}

/// The sequence's figures, and those who only stand about.
fn everybody(blocking: &Blocking) -> Vec<EntityId> {
    let bystanders = blocking.cast.obstacles(&blocking.set).bystanders();
    blocking.figures.iter().copied().chain(bystanders).collect()
}

/// Each test gives the seconds at which it first fails, and what the walker does then.
impl Walked<'_> {
    fn through_scenery(&self) -> Option<(f32, String)> {
        let (set, size) = (&self.blocking.set, self.size);
        let obstacles = self.blocking.cast.obstacles(set);
        let [knee, head] = [1.05 * size.climb(), 0.85 * size.height()].map(|it| Vec3::Y * it);
        self.steps.array_windows().find_map(|[last, Step { t, foot }]| {
            let lines = [
                [last.foot + knee, foot + knee],
                [last.foot + head, foot + head],
                [foot + knee, foot + head],
            ];
            let hit = lines.into_iter().find_map(|[from, to]| obstacles.cast(set, from, to))?;
            let name = hit.owner.map(|it| format!("{:?}", set.entities.shown_name(it)));
            Some((*t, format!("walks through {}", name.as_deref().unwrap_or("the level"))))
        })
    }

    fn meets_somebody(&self, people: &[EntityId]) -> Option<(f32, String)> {
        let (blocking, entities) = (self.blocking, &self.blocking.set.entities);
        let own = Some(blocking.body(self.walker, self.clip.start)).filter(|it| it.has_mesh)?;
        let is_apart = |&&other: &&EntityId| {
            !entities.is_within(other, self.walker) && !entities.is_within(self.walker, other)
        };
        let meeting = |&other: &EntityId| {
            let [first, last] = [self.clip.start, self.clip.end].map(|t| blocking.body(other, t));
            let overlaps = |step: &&Step| {
                let foot = if first.foot == last.foot {
                    first.foot
                } else {
                    blocking.body(other, step.t).foot
                };
                foot.xz().distance(step.foot.xz()) < OVERLAP * (own.radius + first.radius)
                    && (-0.5 * first.height..0.5 * own.height).contains(&(foot.y - step.foot.y))
            };
            // It is no fault of this walk if they begin in each other.
            let mut steps = self.steps.iter().filter(|_| first.has_mesh).skip_while(overlaps);
            Some((steps.find(overlaps)?.t, other))
        };
        let (t, other) = people
            .iter()
            .filter(is_apart)
            .filter_map(meeting)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((t, format!("walks into {:?}", entities.shown_name(other))))
    }

    fn pace(&self) -> Option<(f32, String)> {
        let (entity, pace) = (self.blocking.set.entity(self.walker), self.end.stride.pace);
        let is_upright = entity.size().y > 1.4 * entity.size().xz().max_element();
        let is_judged = (entity.is_character || entity.is_somebody() || is_upright)
            && self.walk.arrive == Arrival::OnTime
            && !self.walk.anim.is_empty()
            && self.end.travelled > 0.5 * self.size.height();
        let own = entity.figure.speeds(entity.character.as_deref(), entity.transform());
        let [walking, running] =
            self.walk.anim_speed.map_or(own, |speed| [speed, speed.max(own[1])]);
        let fault = match () {
            _ if !is_judged => return None,
            _ if pace > FASTEST * running => format!("and runs at only {running:.1}"),
            _ if pace < SLOWEST * walking => format!("and walks at {walking:.1}"),
            _ => return None,
        };
        let remedy = "Change the clip's length, or set `arrive: Naturally`";
        Some((
            self.clip.start,
            format!("goes {:.1} m at {pace:.1} m/s, {fault}. {remedy}", self.end.travelled),
        ))
    }
}
