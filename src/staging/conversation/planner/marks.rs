//! Who turns to whom, and who must step closer or back.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Brief, Need};
use crate::{
    actors::Walk,
    base::hierarchy::placed_under,
    sequence::{SequenceAsset, TargetRef, Track},
    set::{
        EntityId, SetEntity,
        navigation::{Errand, Footprint, Goal, NoWay},
    },
    staging::{
        cinematography::{Blocking, Body},
        recipes::rounded,
    },
};

/// In heights: the farthest and the nearest at which people talk, and where one who must move goes.
const FARTHEST: f32 = 2.3;
const NEAREST: f32 = 0.5;
const USUAL: [f32; 3] = [0.9, 1.3, 1.8];
/// In heights. Somebody who is farther off is called to, and does not come.
const OUT_OF_SIGHT: f32 = 18.0;
/// The places that are tried on each ring round the others, and how many of those a way is looked for to.
const SPOTS: u8 = 16;
const MOST_WAYS: usize = 3;
/// Degrees by which a body may face past somebody: as they meet, in an exchange, and when it only listens.
const SLACK: [f32; 3] = [20.0, 45.0, 65.0];
/// The cosine of the angle from their front within which somebody who sits can look at another.
const IN_FRONT: f32 = 0.35;
/// Seconds that a turn on the spot takes, and that a walk takes at most before it becomes a run.
const TURN: f32 = 0.6;
const LONGEST_WALK: f32 = 6.0;

pub(in super::super) struct Step {
    pub who: EntityId,
    pub walk: Walk,
    pub secs: f32,
    /// The `Transform` that it ends with.
    pub arrival: Transform,
}

/// Whether any of `people` may have to step, going by their distances alone.
pub(in super::super) fn is_out_of_reach(people: &[SetEntity]) -> bool {
    people.iter().enumerate().any(|(place, one)| {
        people[..place].iter().any(|other| {
            let height = one.walker_size().height().midpoint(other.walker_size().height());
            let heights =
                one.transform().translation().distance(other.transform().translation()) / height;
            !(NEAREST..FARTHEST).contains(&heights)
        })
    })
}

/// The steps that `brief` needs, and the set with those simulated on it.
pub(super) fn steps(brief: &Brief) -> (Vec<Step>, Option<Blocking<'static>>) {
    if !matches!(brief.need, Need::Marks | Need::Subject { .. }) {
        return default();
    }
    let (set, cast) = (brief.reading.set(), 0..brief.parts.len());
    let at_rest = Blocking::of_cast(&set, cast.clone().collect());
    let mut floor = Floor {
        brief,
        blocking: &at_rest,
        bodies: cast.clone().map(|id| at_rest.body(id, 0.0)).collect(),
    };
    let ways = if brief.need == Need::Marks { floor.bring_together() } else { Vec::new() };
    let step = |who: EntityId| {
        let (way, face) = (ways.iter().find(|it| it.0 == who), floor.regarded_by(who)?);
        let turn = Walk::default().facing(TargetRef::Point(rounded(face)));
        let Some(&(_, metres)) = way else {
            return floor.must_turn(who, face).then_some((who, turn, TURN));
        };
        let person = set.entity(who);
        let [walking, running] =
            person.figure.speeds(person.character.as_deref(), person.transform());
        let speed = if metres / walking > LONGEST_WALK { running } else { walking };
        Some((who, turn.then_to(rounded(floor.bodies[who].foot)), metres / speed + TURN))
    };
    let wanted: Vec<_> = cast.filter(|&who| !brief.parts[who].stays).filter_map(step).collect();
    if wanted.is_empty() {
        return default();
    }
    let track = |(who, walk, secs): &(EntityId, Walk, f32)| {
        Track::of().on(&set.entity(*who).name).clip(0.0, *secs, walk.clone()).build()
    };
    let gazes = brief.gazes(wanted.iter().map(|it| it.2).fold(0.0, f32::max));
    let sequence =
        SequenceAsset { tracks: wanted.iter().map(track).chain(gazes).collect(), ..default() };
    let walks = Blocking::with_figures(&set, &sequence, Vec::new());
    let timed = |(who, walk, secs)| {
        let SetEntity { space, local, .. } = *set.entity(who);
        Step {
            who,
            walk,
            secs,
            arrival: placed_under(space, walks.transform(who, secs), local.scale),
        }
    };
    (wanted.into_iter().map(timed).collect(), Some(walks))
}

/// The people, each where they are to stand.
struct Floor<'a> {
    brief: &'a Brief,
    blocking: &'a Blocking<'a>,
    bodies: Vec<Body>,
}

fn height_of(one: &Body, other: &Body) -> f32 {
    one.height.midpoint(other.height)
}

fn is_too_near(one: &Body, other: &Body) -> bool {
    let least = (NEAREST * height_of(one, other)).max(one.radius + other.radius);
    one.foot.distance(other.foot) < least.min(USUAL[0] * height_of(one, other))
}

impl Floor<'_> {
    /// The point that `who` is to face.
    fn regarded_by(&self, who: EntityId) -> Option<Vec3> {
        let Brief { focus, need, .. } = self.brief;
        let others = self.bodies.iter().filter(|it| it.id != who).map(|it| it.foot);
        match *need == Need::Marks && who != focus.subject && Some(who) != focus.other {
            true => Some(others.sum::<Vec3>() / (self.bodies.len() - 1) as f32),
            false => Some(self.bodies[focus.regarded_by(who)?].foot),
        }
    }

    fn must_turn(&self, who: EntityId, toward: Vec3) -> bool {
        let (body, focus) = (&self.bodies[who], self.brief.focus);
        let slack = match self.brief.need {
            Need::Marks => SLACK[0],
            _ if who == focus.subject || Some(who) == focus.other => SLACK[1],
            _ => SLACK[2],
        };
        let way = (toward - body.foot).with_y(0.0).try_normalize();
        way.is_some_and(|way| way.dot(body.front) < ops::cos(slack.to_radians()))
    }

    /// Moves those who must step to where they are to stand, and gives each with the metres of their way.
    fn bring_together(&mut self) -> Vec<(EntityId, f32)> {
        let spread =
            |one: &Body| self.bodies.iter().map(|it| it.foot.distance(one.foot)).sum::<f32>();
        // Of two, the player comes to the other, who may be behind a counter.
        let rank =
            |it: &Body| (!self.brief.parts[it.id].stays, (spread(it) * 100.0) as u64, it.id == 0);
        let mut order = self.bodies.clone();
        order.sort_by_cached_key(rank);
        let (mut placed, mut ways) = (Vec::<Body>::new(), Vec::new());
        for body in order {
            let may_stay = self.brief.parts[body.id].stays
                || placed.is_empty()
                || self.suits(&body, &placed, FARTHEST);
            if let Some((moved, metres)) =
                (!may_stay).then(|| self.find_spot(&body, &placed)).flatten()
            {
                self.bodies[body.id] = moved;
                ways.push((body.id, metres));
            }
            placed.push(self.bodies[body.id]);
        }
        ways
    }

    /// Whether `body` can talk with all who are `placed` from where it is, within so many heights of the first.
    fn suits(&self, body: &Body, placed: &[Body], reach: f32) -> bool {
        let is_between = |middle: &Body, [one, other]: [&Body; 2]| {
            let way = (other.foot - one.foot).xz();
            let share = (middle.foot - one.foot).xz().dot(way) / way.length_squared().max(1e-6);
            (0.0..1.0).contains(&share)
                && (one.foot.lerp(other.foot, share) - middle.foot).xz().length()
                    < 1.2 * middle.radius
        };
        let can_talk = |other: &Body| {
            let is_fixed =
                self.brief.parts[other.id].stays && other.sunk != 0.0 && !other.is_lying();
            let way = (body.foot - other.foot).with_y(0.0).normalize_or_zero();
            let mut thirds = placed.iter().filter(|it| it.id != other.id);
            !is_too_near(body, other)
                && (!is_fixed || way.dot(other.front) > IN_FRONT)
                && !self.blocking.is_scenery_between(body.face, other.face, None)
                && !thirds.any(|third| {
                    is_between(third, [body, other]) || is_between(body, [third, other])
                })
        };
        body.foot.distance(placed[0].foot) < reach * height_of(body, &placed[0])
            && placed.iter().all(can_talk)
    }

    /// The nearest place that suits `body` and that it can get to, with the metres of its way there.
    fn find_spot(&self, body: &Body, placed: &[Body]) -> Option<(Body, f32)> {
        let (anchor, size) = (&placed[0], self.blocking.set.entity(body.id).walker_size());
        let (height, away) = (height_of(body, anchor), body.foot - anchor.foot);
        if away.length() > OUT_OF_SIGHT * height {
            return None;
        }
        let ground = |spot: Vec3| {
            let (above, below) = (spot + Vec3::Y * size.climb(), spot - Vec3::Y * size.climb());
            Some(above.lerp(below, self.blocking.cast_at_scenery(above, below, None)?))
        };
        // A level with no meshes has its ground wherever people stand.
        let has_floor = ground(anchor.foot).is_some();
        let toward = away.with_y(0.0).normalize_or(anchor.front);
        let turns =
            (0..SPOTS).map(|it| Quat::from_rotation_y(f32::from(it) * TAU / f32::from(SPOTS)));
        let rings =
            turns.flat_map(|turn| USUAL.map(|it| (anchor.foot + turn * toward * it * height, it)));
        let cost = |&(spot, ring): &(Vec3, f32)| {
            let nearest = placed.iter().map(|it| it.foot.distance(spot)).fold(f32::MAX, f32::min);
            spot.distance(body.foot)
                + 2.0 * ring * height
                + 3.0 * (USUAL[0] * height - nearest).max(0.0)
        };
        let mut spots: Vec<_> = rings.collect();
        spots.sort_by(|a, b| cost(a).total_cmp(&cost(b)));

        let others = self.bodies.iter().filter(|it| it.id != body.id);
        let others: Vec<_> =
            others.map(|it| Footprint::column(it.foot, it.radius, it.height)).collect();
        let bystanders = (self.bodies.len()..self.blocking.set.entities.all.len())
            .map(|id| self.blocking.body(id, 0.0));
        let taken: Vec<_> =
            bystanders.chain(self.bodies.iter().copied().filter(|it| it.id != body.id)).collect();
        let mut navigator = self.blocking.navigator();
        let mut ways_left = MOST_WAYS;
        for (spot, _) in spots {
            let Some(foot) = ground(spot).or(Some(spot).filter(|_| !has_floor)) else { continue };
            let (moved, goal) = (body.moved_by(foot - body.foot), Goal::Place(foot));
            let is_level = (foot.y - anchor.foot.y).abs() < 2.0 * size.kerb();
            if !is_level
                || taken.iter().any(|it| is_too_near(&moved, it))
                || !self.suits(&moved, placed, FARTHEST)
                || !navigator.is_good_end(size, foot, goal)
            {
                continue;
            }
            let errand = Errand { size, from: body.foot, goal, others: others.clone() };
            let straight = errand.straight();
            let is_plain = (foot.y - body.foot.y).abs() < size.kerb()
                && straight.iter().all(|&it| !has_floor || ground(it).is_some());
            let way = if is_plain && navigator.is_clear(&errand, &straight, false) {
                Ok(straight)
            } else {
                navigator.find(&errand)
            };
            match way {
                Ok(way) => {
                    return Some((
                        moved,
                        way.array_windows().map(|[from, to]| from.distance(*to)).sum(),
                    ));
                }
                Err(NoWay::Unknown) if !has_floor => {
                    return Some((moved, foot.distance(body.foot)));
                }
                Err(_) => ways_left = ways_left.checked_sub(1).filter(|it| *it > 0)?,
            }
        }
        None
    }
}
