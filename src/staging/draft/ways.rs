//! Where an actor can go, as the set's navigation has it.

use bevy::prelude::*;

use super::{
    doing::Omission,
    staging::{SceneState, Stager},
};
use crate::set::{
    EntityId,
    navigation::{Errand, Footprint, Goal, NoWay, WalkerSize},
};

/// In heights of the walker: how far from anybody else it likes to end up.
const ELBOW_ROOM: f32 = 0.8;

impl Stager<'_> {
    pub fn walker_size(&self, actor: EntityId) -> WalkerSize {
        self.entity(actor).walker_size()
    }

    /// The height of the first ground within `reach` metres under `point`.
    pub fn ground_under(&self, point: Vec3, reach: f32, ignored: EntityId) -> Option<f32> {
        let share = self.scenery.cast_at_scenery(point, point - Vec3::Y * reach, Some(ignored))?;
        Some(point.y - reach * share)
    }

    /// The ground that `id` takes up now.
    pub fn footprint(&self, id: EntityId) -> Footprint {
        let (there, entity) = (self.body(id), self.entity(id));
        match entity.bounds {
            _ if !there.has_mesh => {
                let radius = if there.is_person { there.radius } else { 0.0 };
                Footprint::column(there.pose.translation.into(), radius, there.height)
            }
            _ if self.is_actor(id) => Footprint::column(there.foot, there.radius, there.height),
            Some(bounds) if entity.stands_out() => Footprint::of_box(bounds, there.pose),
            _ => Footprint::column(there.foot, 0.0, there.height),
        }
    }

    /// The height of the ground under `id`, which takes up `thing`, or else of that under `actor`.
    pub fn floor_of(&self, id: EntityId, thing: Footprint, actor: EntityId) -> f32 {
        let body = self.body(actor);
        let ground = |point| self.ground_under(point, 2.0 * body.height, actor);
        thing.floor(self.body(id).pose.translation.y, ground).unwrap_or(body.foot.y)
    }

    /// Where `actor` is to stand, to be at `id`.
    pub fn goal(&self, actor: EntityId, id: EntityId) -> Goal {
        let (body, there) = (self.body(actor), self.body(id));
        let height = body.height;
        let (thing, gap) = match self.footprint(id) {
            own if there.is_person => {
                let column = Footprint::column(there.foot, there.radius, there.height);
                let gap = (0.9 * height - there.radius).max(body.radius + 0.3 * height);
                (if there.has_mesh { column } else { own }, gap)
            }
            own if self.entity(id).stands_out() => (own, 0.45 * height),
            own => (own, 0.25 * height),
        };
        let gap = if there.has_mesh { gap.max(self.walker_size(actor).standoff()) } else { gap };
        Goal::Beside { thing, floor: self.floor_of(id, thing, actor), gap }
    }

    pub fn no_way(&self, actor: EntityId, goal: EntityId) -> Omission {
        self.omission(actor, format!("finds no way to {}", self.quoted(goal)))
    }

    /// The ground that is within a kerb of `foot`.
    pub fn ground_at(&self, foot: Vec3, actor: EntityId) -> Option<f32> {
        let kerb = self.walker_size(actor).kerb();
        self.ground_under(foot + Vec3::Y * kerb, 2.0 * kerb, actor)
    }

    pub fn others(&self, actor: EntityId, state: &SceneState) -> Vec<Footprint> {
        let others = state.cast.iter().filter(|&&it| it != actor).map(|&it| self.body(it));
        others.map(|it| Footprint::column(it.foot, it.radius, it.height)).collect()
    }

    /// The feet of `actor` on its way to `goal`, round the rest of the cast. There is one at least.
    pub fn way_to(
        &self,
        actor: EntityId,
        goal: Goal,
        state: &SceneState,
    ) -> Result<Vec<Vec3>, NoWay> {
        let (mut others, size) = (self.others(actor, state), self.walker_size(actor));
        let way = self.way_round(actor, goal, others.clone())?;
        // At a bar, it takes a place that is not in somebody's face.
        let Goal::Beside { thing, .. } = goal else { return Ok(way) };
        let (end, room) = (way[way.len() - 1], ELBOW_ROOM * self.body(actor).height);
        let is_crowded = |it: &Footprint| {
            it.middle != thing.middle
                && it.is_level_with(end.y, size)
                && it.middle.distance(end.xz()) < room
        };
        if !others.iter().any(is_crowded) {
            return Ok(way);
        }
        others
            .iter_mut()
            .filter(|it| is_crowded(it))
            .for_each(|it| it.radius = it.radius.max(room - size.radius()));
        let gap = |way: &[Vec3]| thing.gap(way[way.len() - 1].xz());
        let polite = self.way_round(actor, goal, others).ok();
        Ok(polite.filter(|it| gap(it) < gap(&way) + size.kerb()).unwrap_or(way))
    }

    fn way_round(
        &self,
        actor: EntityId,
        goal: Goal,
        others: Vec<Footprint>,
    ) -> Result<Vec<Vec3>, NoWay> {
        let (body, size) = (self.body(actor), self.walker_size(actor));
        let ground = |foot: Vec3| self.ground_at(foot, actor);
        // Feet that hover or sink a little keep doing so.
        let from = body.foot.with_y(ground(body.foot).unwrap_or(body.foot.y));
        let errand = Errand { size, from, goal, others };
        let (mut navigator, level) = (self.scenery.navigator(), errand.straight());
        let (end, has_gaps) =
            (level[level.len() - 1], level.iter().any(|&it| ground(it).is_none()));
        let is_clear = errand.goal.is_reached(end, size)
            && navigator.is_good_end(size, end, errand.goal)
            && navigator.is_clear(&errand, &level, has_gaps);
        let way = match (!is_clear).then(|| navigator.find(&errand)) {
            Some(Ok(way)) => way,
            Some(Err(NoWay::Blocked)) => return Err(NoWay::Blocked),
            Some(Err(NoWay::Unknown)) | None => level,
        };
        let grounded = |foot: Vec3| foot.with_y(ground(foot).unwrap_or(foot.y)) + body.foot - from;
        Ok(way.into_iter().map(grounded).collect())
    }

    /// The feet of `actor` along the level line `way`, if nothing is on it and the floor goes on.
    pub fn free_way(&self, actor: EntityId, way: Vec3, state: &SceneState) -> Option<Vec<Vec3>> {
        let (start, size) = (self.body(actor).foot, self.walker_size(actor));
        let steps = (way.length() / size.kerb()).ceil().clamp(1.0, 200.0);
        let feet: Vec<_> = (0..=steps as u32).map(|it| start + way * it as f32 / steps).collect();
        let errand = Errand {
            size,
            from: start,
            goal: Goal::Place(start + way),
            others: self.others(actor, state),
        };
        let is_clear = || self.scenery.navigator().is_clear(&errand, &feet, false);
        let has_floor = |foot: &Vec3| self.ground_at(*foot, actor).is_some();
        // A set of bare names has no floor at all.
        (way.is_finite() && (!has_floor(&start) || feet.iter().all(has_floor) && is_clear()))
            .then_some(feet)
    }

    /// As [`Self::free_way`], but it may bear off to one side, or stop short.
    pub fn open_way(&self, actor: EntityId, way: Vec3, state: &SceneState) -> Option<Vec<Vec3>> {
        let turned = [0.0_f32, 30.0, -30.0, 60.0, -60.0]
            .map(|it| Quat::from_rotation_y(it.to_radians()) * way);
        let mut ways = [1.0, 0.5].into_iter().flat_map(|share| turned.map(|it| it * share));
        ways.find_map(|way| self.free_way(actor, way, state))
    }
}

/// A few points between the ends of `way`, through which a smooth line keeps close to it. A straight way has none.
pub(super) fn corners(way: &[Vec3], height: f32) -> impl Iterator<Item = Vec3> {
    /// In heights of the walker.
    const ASIDE: f32 = 0.04;
    const APART: f32 = 1.5;
    let is_straight = move |part: &[Vec3]| {
        let along = (part[part.len() - 1] - part[0]).xz().normalize_or_zero();
        part.iter().all(|it| along.perp_dot((it - part[0]).xz()).abs() < ASIDE * height)
    };
    let next = move |&from: &usize| {
        let is_near = |&to: &usize| {
            way[from].distance(way[to]) < APART * height && is_straight(&way[from..=to])
        };
        Some((from + 2..way.len()).take_while(is_near).last().unwrap_or(from + 1))
            .filter(|to| to + 1 < way.len())
    };
    std::iter::successors((!is_straight(way)).then_some(0), next).skip(1).map(|it| way[it])
}
