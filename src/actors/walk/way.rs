//! Where a walk goes: straight through its places where that is clear, and else round what is in its way.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{
    Walk,
    ground::{DEEPEST_DROP, Footing, HIGHEST_STEP, Line, ramp_steps},
};
use crate::{
    character::figure::level_angle,
    sequence::TargetRef,
    set::navigation::{Errand, Footprint, Goal, NoWay, WalkerSize},
    timeline::kind::{Landmark, MotionSetting},
};

/// Metres above the level's meshes from which a point is in the air on purpose.
const LOWEST_FLIGHT: f32 = 1.0;
/// Metres within which a point is on a floor.
const SAME_LEVEL: f32 = 0.15;

/// In heights of the walker: the width beyond which a thing may have a way through it, and beyond which it is a place.
const COMPACT: f32 = 1.0;
const VAST: f32 = 3.0;

/// Where the walker's origin goes.
pub(super) struct Course {
    /// Never empty.
    pub points: Vec<Vec3>,
    /// Metres before the last of those at which it stops.
    pub stop_short: f32,
    /// The yaw that its last place gives it.
    pub facing: Option<f32>,
    /// Whether nothing leads to its last place, so that the points only say where that is.
    pub is_lost: bool,
}

/// One of a walk's places.
#[derive(Clone, Copy)]
struct Place<'a> {
    target: &'a TargetRef,
    /// Where the walker's origin would be there, if it flew.
    point: Vec3,
}

/// `is_watched` unless the walk is over at once, so that only its end matters.
pub(super) fn course(walk: &Walk, setting: &mut MotionSetting, is_watched: bool) -> Course {
    let start = Vec3::from(setting.start().translation);
    let (mut points, mut places) = (vec![start], Vec::new());
    let mut last = None;
    let (size, depth) = (setting.inputs.size, setting.inputs.airborne_above());
    let needs_via =
        !walk.via.is_empty() && !setting.surroundings.navigator().has_floor(size, start, depth);
    let via: Vec<_> =
        walk.via.iter().filter(|_| needs_via).map(|&it| TargetRef::Point(it)).collect();
    for target in via.iter().chain(&walk.to) {
        let Some(point) = setting.locate(target) else { continue };
        let point = point + Vec3::Y * lift(target, setting);
        if point.distance(points[points.len() - 1]) >= 1e-4 {
            points.push(point);
            places.push(Place { target, point });
        }
        last = Some(target);
    }
    let facing = match last.filter(|_| walk.stop_short == 0.0).map(|it| setting.landmark(it)) {
        Some(Landmark::Mark { yaw }) => Some(yaw),
        _ => None,
    };
    let free = Line::through(&points);
    let plain = |points| Course { points, stop_short: walk.stop_short, facing, is_lost: false };
    // With nowhere to go, the level need not be looked at.
    let Some(footing) = (!places.is_empty()).then(|| Footing::at(start, setting)).flatten() else {
        return plain(free.points);
    };
    let (line, inputs) = (free.clone().grounded(footing, setting), setting.inputs);
    let mut router = Router { size, footing, is_watched, setting };
    let stated =
        || places.iter().zip(1..).filter(|(it, _)| !matches!(it.target, TargetRef::Entity(_)));
    let reached = |index: usize| line.points[line.places[index]].y;
    let flies = stated().any(|(place, index)| router.is_in_air(*place, reached(index)));
    let is_on_foot = !walk.straight
        && !inputs.is_flat
        && footing.ground.is_some()
        && (inputs.origin_height.is_some() || footing.height <= inputs.airborne_above());
    let routed = (is_on_foot && !flies).then(|| router.course(&line, &places, plain(vec![start])));
    let mut course = match routed.flatten() {
        Some(course) => course,
        None if flies || stated().any(|(it, index)| router.is_on_ledge(*it, reached(index))) => {
            return plain(free.points);
        }
        None => plain(line.points),
    };
    if !inputs.is_flat {
        ramp_steps(&mut course.points, size.height());
    }
    course
}

/// Metres from `target` up to the walker's origin.
fn lift(target: &TargetRef, setting: &MotionSetting) -> f32 {
    setting.origin_height().filter(|_| matches!(target, TargetRef::Point(_))).unwrap_or(0.0)
}

/// The way from one place to the next.
enum Leg {
    /// The line that was asked for.
    Straight,
    /// The walker's feet.
    Found(Vec<Vec3>),
    Blocked,
}

struct Router<'a, 'b> {
    setting: &'a mut MotionSetting<'b>,
    size: WalkerSize,
    footing: Footing,
    is_watched: bool,
}

impl Router<'_, '_> {
    /// Whether the file means a point well above the ground. A line along that gets to the height `reached` there.
    fn is_in_air(&mut self, place: Place, reached: f32) -> bool {
        self.setting.inputs.guesses_ground
            && place.target.entity_name().is_none()
            && place.point.y > reached.max(self.setting.start().translation.y) + LOWEST_FLIGHT
            && self.floor_under(place).is_none()
    }

    /// Whether it is on a floor that such a line does not lead to.
    fn is_on_ledge(&mut self, place: Place, reached: f32) -> bool {
        let above = place.point + Vec3::Y * (SAME_LEVEL - self.footing.height);
        self.setting.inputs.guesses_ground
            && (place.point.y - reached).abs() > 2.0 * SAME_LEVEL
            && self.setting.ground_under(above, 2.0 * SAME_LEVEL).is_some()
    }

    /// The height of the floor that `place` itself points to.
    fn floor_under(&mut self, Place { target, point }: Place) -> Option<f32> {
        let lift = lift(target, self.setting);
        let (above, below) = match target {
            TargetRef::Point(_) => {
                (SAME_LEVEL, LOWEST_FLIGHT + (self.footing.height - lift).max(0.0))
            }
            _ => (HIGHEST_STEP, DEEPEST_DROP),
        };
        self.setting.ground_under(point + Vec3::Y * (above - lift), above + below)
    }

    fn foot(&self, point: Vec3) -> Vec3 {
        point - Vec3::Y * self.footing.height
    }

    /// What `place` asks of a walker whose straight way there is `line`. `None` if there is no ground at it.
    fn goal(&mut self, place: Place, line: &Line) -> Option<Goal> {
        let (size, last) = (self.size, line.points.len() - 1);
        let reached = Some(self.foot(line.points[last]).y).filter(|_| line.has_ground[last]);
        if let Landmark::Solid(thing) = self.setting.landmark(place.target)
            && thing.stands_out()
            && (thing.width() < VAST * size.height() || thing.gap(line.points[0].xz()) > 0.0)
        {
            let under =
                thing.floor(place.point.y, |it| self.setting.ground_under(it, DEEPEST_DROP));
            return Some(Goal::Beside { thing, floor: under.or(reached)?, gap: size.standoff() });
        }
        let is_other =
            |floor: &f32| reached.is_none_or(|it| (it - floor).abs() > 2.01 * SAME_LEVEL);
        Some(Goal::Place(place.point.with_y(self.floor_under(place).filter(is_other).or(reached)?)))
    }

    /// Goes on from `course`, which has the start, through `places`. `None` if the level does not say how.
    fn course(&mut self, whole: &Line, places: &[Place], mut course: Course) -> Option<Course> {
        for (index, &place) in places.iter().enumerate() {
            let (here, mut line) = (course.points[course.points.len() - 1], whole.span(index + 1));
            if here != line.points[0] {
                let footing = Footing { ground: Some(self.foot(here).y), ..self.footing };
                line = Line::through(&[here, place.point]).grounded(footing, self.setting);
            }
            let is_last = index + 1 == places.len();
            let stop_short = if is_last { course.stop_short } else { 0.0 };
            let Some(goal) = self.goal(place, &line) else {
                course.points.extend(&line.points[1..]);
                continue;
            };
            let feet = match self.leg(place, &line, goal, stop_short).ok()? {
                Leg::Straight => {
                    course.points.extend(&line.points[1..]);
                    continue;
                }
                Leg::Found(feet) => feet,
                // It may still get to those that follow.
                Leg::Blocked if !is_last => continue,
                Leg::Blocked => {
                    course.is_lost = true;
                    vec![here, self.landing(goal, here, std::mem::take(&mut course.stop_short))]
                }
            };
            course.points.extend(feet[1..].iter().map(|foot| foot + Vec3::Y * self.footing.height));
            if let (true, Goal::Beside { thing, .. }) = (is_last, goal) {
                let end = course.points[course.points.len() - 1];
                course.stop_short =
                    (course.stop_short - end.xz().distance(place.point.xz())).max(0.0);
                let is_compact = thing.width() < COMPACT * self.size.height();
                let aim = if is_compact { thing.middle } else { thing.nearest(end.xz()) };
                course.facing = level_angle(aim.extend(end.y).xzy() - end);
            }
        }
        Some(course)
    }

    fn leg(
        &mut self,
        place: Place,
        line: &Line,
        goal: Goal,
        stop_short: f32,
    ) -> Result<Leg, NoWay> {
        let size = self.size;
        let mut feet: Vec<_> = line.points.iter().map(|&point| self.foot(point)).collect();
        feet[0].y = self.footing.ground.filter(|_| self.is_start(line)).unwrap_or(feet[0].y);
        let end = feet[feet.len() - 1];
        let left_out = feet.iter().rev().take_while(|it| it.xz().distance(end.xz()) < stop_short);
        let walked = &feet[..(feet.len() - left_out.count()).max(1)];
        let arrives = self.arrives(walked[walked.len() - 1], goal, stop_short);
        if let (Goal::Place(place), false) = (goal, self.is_watched || stop_short > 0.0 && !arrives)
        {
            return Ok(if arrives { Leg::Straight } else { Leg::Found(vec![feet[0], place]) });
        }

        let mut errand = Errand { size, from: feet[0], goal, others: Vec::new() };
        if let Some(answer) = self.setting.surroundings.games_way(&errand) {
            return match answer {
                Ok(way) if arrives && is_straight(&way, end, size) => Ok(Leg::Straight),
                Ok(way) => Ok(Leg::Found(self.on_ground(way))),
                Err(NoWay::Blocked) => Ok(Leg::Blocked),
                Err(unknown) => Err(unknown),
            };
        }
        errand.others = self.setting.surroundings.actors_along(&feet, size);
        let gaps = feet.iter().zip(&line.has_ground).filter(|(_, has_ground)| !**has_ground);
        let gaps: Vec<_> = gaps.map(|(foot, _)| *foot).collect();
        let has_gaps = !gaps.is_empty() && !self.setting.surroundings.is_bridged(&gaps, size);
        let mut navigator = self.setting.surroundings.navigator();
        let beside = goal.cut(feet.clone(), size);
        let has_room = beside.len() < feet.len()
            && navigator.is_good_end(size, beside[beside.len() - 1], goal);
        let mut is_clear = |feet: &[Vec3]| {
            let has_gaps = has_gaps && line.has_ground[..feet.len()].contains(&false);
            navigator.is_clear(&errand, feet, has_gaps)
        };
        if arrives && is_clear(walked) {
            return Ok(Leg::Straight);
        }
        if has_room && is_clear(&beside) {
            return Ok(Leg::Found(beside));
        }
        let mut found = navigator.find(&errand);
        let hovers = matches!(place.target, TargetRef::Entity(_))
            && matches!(goal, Goal::Place(it) if place.point.y > it.y + 2.0 * SAME_LEVEL);
        if found == Err(NoWay::Blocked) {
            // With no way round, it jumps down as it was told to.
            let may_arrive = arrives || hovers || end.y > goal.point().y;
            if may_arrive && !has_gaps && !navigator.is_barred(size, walked) {
                return Ok(Leg::Straight);
            } else if hovers {
                let (thing, floor) = (Footprint::column(place.point, 0.0, 0.0), goal.point().y);
                errand.goal = Goal::Beside { thing, floor, gap: size.standoff() };
                found = navigator.find(&errand);
            }
        }
        drop(navigator);
        match found {
            Ok(way) => Ok(Leg::Found(self.on_ground(way))),
            Err(NoWay::Blocked) => Ok(Leg::Blocked),
            Err(unknown) => Err(unknown),
        }
    }

    fn is_start(&self, line: &Line) -> bool {
        line.points[0] == Vec3::from(self.setting.start().translation)
    }

    /// Whether a walk that ends with its feet at `end` has got to `goal`.
    fn arrives(&self, end: Vec3, goal: Goal, stop_short: f32) -> bool {
        let size = self.size;
        match goal {
            Goal::Place(place) => (end.y - place.y).abs() <= 2.01 * SAME_LEVEL + 0.7 * stop_short,
            Goal::Beside { thing, floor, .. } => {
                let gap = thing.gap(end.xz());
                let is_in_it = gap < 0.6 * size.radius()
                    && thing.width() < COMPACT * size.height()
                    && thing.bottom < end.y + size.height();
                let is_near = gap < stop_short + size.standoff();
                !is_in_it && is_near && thing.floors(floor, size).contains(&end.y)
            }
        }
    }

    /// A navigation mesh has only about the height of the ground.
    fn on_ground(&mut self, mut feet: Vec<Vec3>) -> Vec<Vec3> {
        let (climb, is_guessed) = (self.size.climb(), self.setting.inputs.guesses_ground);
        // A game's ground may be a ramp over the steps that are drawn.
        let above = if is_guessed { self.size.kerb() } else { climb };
        for foot in feet.iter_mut().skip(1) {
            let ground = self.setting.ground_under(*foot + Vec3::Y * above, above + climb);
            foot.y = ground.unwrap_or(foot.y);
        }
        feet
    }

    /// Where a walker is put that has no way to `goal`. It is on the side of `from`, if there is room there.
    fn landing(&mut self, goal: Goal, from: Vec3, stop_short: f32) -> Vec3 {
        const SIDES: u8 = 12;
        let (middle, size) = (goal.point(), self.size);
        let (thing, gap) = match goal {
            Goal::Beside { thing, gap, .. } => (thing, gap),
            Goal::Place(place) if stop_short == 0.0 => return place,
            Goal::Place(place) => (Footprint::column(place, 0.0, 0.0), 0.0),
        };
        let toward = (from - middle).xz().normalize_or(Vec2::X);
        let side = |step: u8| {
            // Left and right in turn.
            let turns =
                f32::from(step.div_ceil(2)) / f32::from(SIDES) * [1.0, -1.0][step as usize % 2];
            let way = Vec2::from_angle(turns * TAU).rotate(toward);
            let far = thing.middle + way * (thing.width() + gap);
            let edge = thing.nearest(far);
            let beside = edge + (far - edge).normalize_or(way) * (thing.radius + gap);
            let is_short = beside.distance(thing.middle) < stop_short;
            if is_short { thing.middle + way * stop_short } else { beside }.extend(middle.y).xzy()
        };
        let standing = |spot: Vec3| {
            let above = spot + Vec3::Y * size.climb();
            let foot = spot.with_y(self.setting.ground_under(above, size.climb() + size.height())?);
            self.setting.surroundings.navigator().is_good_end(size, foot, goal).then_some(foot)
        };
        (0..SIDES).map(side).find_map(standing).unwrap_or_else(|| side(0))
    }
}

/// Whether `way` keeps to the line from its start to `end`.
fn is_straight(way: &[Vec3], end: Vec3, size: WalkerSize) -> bool {
    let along = (end - way[0]).xz().normalize_or_zero();
    way.iter().all(|point| along.perp_dot((point - way[0]).xz()).abs() < 0.1 * size.radius())
}
