//! Finding a walker's way round what stands in it.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use bevy::{math::FloatOrd, prelude::*};

use crate::staging::cinematography::{Blocking, Body};

/// All of these are shares of the walker's height.
const CELL: f32 = 0.3;
const HALF_WIDTH: f32 = 0.24;
/// Lower than a stool.
const HIGHEST_STEP: f32 = 0.14;
const PERSONAL_SPACE: f32 = 0.6;
/// The levels at which something is in the way.
const LEVELS: [f32; 3] = [0.15, 0.36, 0.85];

/// Places that are tried before the search gives up.
const MOST_CELLS: usize = 3000;

pub(super) struct Walker<'a> {
    pub scenery: &'a Blocking<'a>,
    pub body: Body,
    /// Where the others stand.
    pub others: Vec<Vec3>,
}

impl Walker<'_> {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        LEVELS.iter().all(|level| {
            let up = Vec3::Y * level * self.body.height;
            !self.scenery.is_scenery_between(from + up, to + up, Some(self.body.id))
        })
    }

    /// The ground that is within a step of `point`.
    fn ground_near(&self, point: Vec3) -> Option<Vec3> {
        let step = Vec3::Y * HIGHEST_STEP * self.body.height;
        let (above, below) = (point + step, point - 2.0 * step);
        Some(above.lerp(below, self.scenery.cast_at_scenery(above, below, Some(self.body.id))?))
    }

    /// The same, unless that is only the top of something small, such as a crate.
    fn grounded(&self, point: Vec3) -> Option<Vec3> {
        let (ground, height) = (self.ground_near(point)?, self.body.height);
        let is_wide = |way: Vec3| {
            let level = |side: f32| {
                self.ground_near(ground + way * side * HALF_WIDTH * height).map(|it| it.y)
            };
            level(1.0).zip(level(-1.0)).is_some_and(|(a, b)| a.max(b) > ground.y - 0.02 * height)
        };
        Some(ground).filter(|_| {
            ground.y < point.y + 0.03 * height || [Vec3::X, Vec3::Z].map(is_wide) == [true; 2]
        })
    }

    fn passes_others(&self, from: Vec3, to: Vec3) -> bool {
        let (way, space) = ((to - from).xz(), PERSONAL_SPACE * self.body.height);
        self.others.iter().all(|other| {
            let share = (other - from).xz().dot(way) / way.length_squared().max(1e-9);
            let start = other.xz().distance(self.body.foot.xz());
            from.lerp(to, share.clamp(0.0, 1.0)).xz().distance(other.xz())
                >= space.min(start * 0.99)
        })
    }

    /// Whether the straight way is wide enough, and has ground under it if `needs_ground`.
    fn is_passable(&self, from: Vec3, to: Vec3, needs_ground: bool) -> bool {
        let way = (to - from).with_y(0.0).normalize_or_zero() * HALF_WIDTH * self.body.height;
        let side = way.cross(Vec3::Y);
        let steps = (from.distance(to) / self.body.height * 2.0).ceil().clamp(1.0, 200.0);
        self.passes_others(from, to)
            && self.is_clear(from, to + way)
            && [1.0, -1.0, 0.5, -0.5]
                .iter()
                .all(|share| self.is_clear(from + side * *share, to + side * *share))
            && (!needs_ground
                || (1..=steps as u32)
                    .all(|it| self.grounded(from.lerp(to, it as f32 / steps)).is_some()))
    }

    /// The places for its feet, on a way to where `gap` is 0 or less. Failing that it goes as near as it can, and says how near.
    pub fn route(&self, goal: Vec3, gap: impl Fn(Vec3) -> f32) -> (Vec<Vec3>, f32) {
        let start = self.body.foot;
        let (ground, goal) = (self.ground_near(start), goal.with_y(start.y));
        let mut on_the_way = (0..=200).map(|step| start.lerp(goal, step as f32 / 200.0));
        let end = on_the_way.find(|&point| gap(point) <= 0.0).unwrap_or(goal);
        if end == start {
            return (Vec::new(), 0.0);
        }
        // Feet that hover or sink a little keep doing so.
        let lift = ground.map_or(Vec3::ZERO, |ground| start - ground);
        if self.is_passable(start, end, ground.is_some()) {
            return (vec![self.grounded(end).map_or(end, |end| end + lift)], 0.0);
        }
        let cells = self.search(ground.unwrap_or(start), ground.is_some(), &gap);
        let (mut places, mut at) = (Vec::new(), 0);
        while at + 1 < cells.len() {
            let reach = (at + 2..cells.len())
                .take_while(|&to| self.is_passable(cells[at], cells[to], ground.is_some()));
            let to = reach.last().unwrap_or(at + 1);
            // Places between the corners keep the smooth path near the straight one.
            let steps = (cells[at].distance(cells[to]) / (1.5 * self.body.height)).ceil().max(1.0);
            places.extend(
                (1..=steps as u32).map(|it| cells[at].lerp(cells[to], it as f32 / steps) + lift),
            );
            at = to;
        }
        (places, gap(cells[cells.len() - 1]).max(0.0))
    }

    /// A* over a grid, from `start` to the first cell with no gap, or else the one with the least.
    fn search(&self, start: Vec3, needs_ground: bool, gap: &impl Fn(Vec3) -> f32) -> Vec<Vec3> {
        let (cell, half) = (CELL * self.body.height, HALF_WIDTH * self.body.height);
        let mut seen = HashMap::from([([0, 0], Some((start, [0, 0])))]);
        let mut open = BinaryHeap::from([(Reverse(FloatOrd(0.0)), [0_i32, 0], 0_u32)]);
        let mut best = ([0, 0], gap(start));
        while let Some((_, from, steps)) =
            open.pop().filter(|_| best.1 > 0.0 && seen.len() < MOST_CELLS)
        {
            let Some((place, _)) = seen[&from] else { continue };
            for [x, z] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                let key = [from[0] + x, from[1] + z];
                if seen.contains_key(&key) {
                    continue;
                }
                let level = place + Vec3::new(x as f32, 0.0, z as f32) * cell;
                let next = if needs_ground { self.grounded(level) } else { Some(level) };
                let ways = [Vec3::new(0.8, 0.0, 0.8), Vec3::new(0.8, 0.0, -0.8), Vec3::X, Vec3::Z]
                    .map(|way| way * half);
                let next = next.filter(|&it| {
                    self.passes_others(place, it)
                        && ways.iter().all(|way| self.is_clear(it - *way, it + *way))
                });
                let next = next.filter(|&it| self.is_clear(place, it));
                seen.insert(key, next.map(|next| (next, from)));
                let Some(next) = next else { continue };
                let left = gap(next);
                best = if left < best.1 { (key, left) } else { best };
                let estimate = (steps + 1) as f32 * cell + 1.8 * left;
                open.push((Reverse(FloatOrd(estimate)), key, steps + 1));
            }
        }
        let back = std::iter::successors(Some(best.0), |key| {
            seen[key].map(|(_, from)| from).filter(|_| *key != [0, 0])
        });
        let mut cells: Vec<_> = back.filter_map(|key| Some(seen[&key]?.0)).collect();
        cells.reverse();
        cells
    }
}
