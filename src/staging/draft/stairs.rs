//! Going up and down stairs, and whatever else can be walked up.

use bevy::prelude::*;

use super::{
    doing::{Done, Omission},
    furniture::Sort,
    moves::Aim,
    script::{Pace, Slope, Verb},
    staging::{SceneState, Stager},
    step::FocusKind,
};
use crate::set::{EntityId, navigation::Goal};

/// Points along each side at which the treads are looked for.
const GRID: u8 = 15;
/// Staircases that are tried where the script names none.
const MOST_TRIED: usize = 3;

impl Stager<'_> {
    /// The lowest and the highest place of `stairs` that `actor` could stand on. A banister is too narrow.
    fn ends_of(&self, stairs: EntityId, actor: EntityId) -> Option<[Vec3; 2]> {
        let (area, size) = (self.footprint(stairs), self.walker_size(actor));
        let along = |step: u8| ((f32::from(step) + 0.5) / f32::from(GRID) - 0.5) * area.width();
        let spots =
            (0..GRID * GRID).map(|it| area.middle + Vec2::new(along(it % GRID), along(it / GRID)));
        let tread = |spot: Vec2| {
            let above = spot.extend(area.top + 0.05).xzy();
            Some(above.with_y(self.ground_under(above, area.top - area.bottom + 0.1, actor)?))
        };
        let is_wide = |point: &Vec3| {
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|way| {
                let above = point + way * 0.7 * size.radius() + Vec3::Y * size.climb();
                self.ground_under(above, 2.0 * size.climb(), actor).is_some()
            })
        };
        let spots = spots.filter(|&spot| area.gap(spot) <= 1e-3);
        let treads: Vec<_> = spots.filter_map(tread).filter(is_wide).collect();
        let middle_at = |height: f32| {
            let level = treads.iter().filter(|it| (it.y - height).abs() < 0.5 * size.kerb());
            let middle = level.clone().sum::<Vec3>() / level.clone().count() as f32;
            level.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).copied()
        };
        let heights = treads.iter().map(|it| it.y);
        Some([middle_at(heights.clone().reduce(f32::min)?)?, middle_at(heights.reduce(f32::max)?)?])
    }

    /// The way of `actor` to that end of `stairs`, and a step on to the landing if there is one.
    fn way_along(
        &self,
        actor: EntityId,
        stairs: EntityId,
        slope: Slope,
        state: &SceneState,
    ) -> Result<Vec<Vec3>, Omission> {
        let (foot, size) = (self.body(actor).foot, self.walker_size(actor));
        let [low, high] =
            self.ends_of(stairs, actor).ok_or_else(|| self.no_way_along(actor, stairs))?;
        let goes_up =
            slope == Slope::Up || slope == Slope::Either && foot.y < low.y.midpoint(high.y);
        let (end, other, rise) =
            if goes_up { (high, low, high.y - foot.y) } else { (low, high, foot.y - low.y) };
        if rise < size.kerb() {
            let end = if goes_up { "top" } else { "foot" };
            return Err(self.omission(
                actor,
                format!("is level with the {end} of {} already", self.quoted(stairs)),
            ));
        }
        let beyond = end + (end - other).with_y(0.0).normalize_or_zero() * 2.0 * size.standoff();
        let landing = self.ground_under(beyond + Vec3::Y * size.climb(), 2.0 * size.climb(), actor);
        let has_room =
            |it: &Vec3| self.scenery.navigator().is_good_end(size, *it, Goal::Place(*it));
        let goals = landing.map(|y| beyond.with_y(y)).filter(has_room).into_iter().chain([end]);
        let way = |goal: Vec3| {
            let way = self.way_to(actor, Goal::Place(goal), state).ok()?;
            (way[way.len() - 1].distance(goal) < size.climb()).then_some(way)
        };
        { goals }.find_map(way).ok_or_else(|| self.no_way_along(actor, stairs))
    }

    fn no_way_along(&self, actor: EntityId, stairs: EntityId) -> Omission {
        self.omission(actor, format!("finds no way to climb {}", self.quoted(stairs)))
    }

    /// Whether the way of `actor` to `goal` makes that climb.
    fn leads_along(
        &self,
        actor: EntityId,
        goal: EntityId,
        on: Option<EntityId>,
        slope: Slope,
        state: &SceneState,
    ) -> bool {
        let Ok(way) = self.way_to(actor, self.goal(actor, goal), state) else { return false };
        let rise = way[way.len() - 1].y - way[0].y;
        let is_used = |stairs| way.iter().any(|it| self.footprint(stairs).gap(it.xz()) <= 1e-3);
        rise.abs() > self.walker_size(actor).kerb()
            && slope != if rise > 0.0 { Slope::Down } else { Slope::Up }
            && on.is_none_or(is_used)
    }

    pub fn climb(
        &mut self,
        actor: EntityId,
        on: Option<EntityId>,
        slope: Slope,
        pace: Pace,
        next: Option<&Verb>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let onward = next.and_then(|next| match *next {
            Verb::GoTo { goal, pace: own } => Some(goal).filter(|_| own == pace),
            _ => next.handled().filter(|_| pace == Pace::Walking),
        });
        if onward.is_some_and(|goal| self.leads_along(actor, goal, on, slope, state)) {
            return Ok(Done::Passed);
        }
        let foot = self.body(actor).foot;
        let nearest =
            || self.furniture().nearest(Sort::Stairs, |it| Some(self.body(it).foot.distance(foot)));
        let all = on.map_or_else(nearest, |it| vec![it]).into_iter().take(MOST_TRIED);
        let ways = all.map(|stairs| self.way_along(actor, stairs, slope, state));
        let way = ways.reduce(|first, other| first.or_else(|fault| other.map_err(|_| fault)));
        let way =
            way.ok_or_else(|| Omission("nothing in the set is named \"stairs\"".into()))??;
        self.follow(actor, &way, Aim::onward(&way), None, pace, state);
        Ok(Done::Shown(FocusKind::Walk, None))
    }
}
