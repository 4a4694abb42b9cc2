//! Making a line of corners into a way that somebody would walk.

use bevy::prelude::*;

use super::{
    WalkerSize,
    terrain::{Rules, Terrain, Waypoint},
};

/// Corners ahead to which a short cut is tried.
const FARTHEST_CUT: usize = 32;

/// In cells, and each tried in turn: how far a corner is moved out from what it goes round, and where its curve starts.
const BERTHS: [f32; 3] = [3.0, 1.5, 0.75];
const BENDS: [f32; 4] = [14.0, 8.0, 4.0, 2.0];

/// Points that a stretch is filled in with, at most.
const MOST_POINTS: f32 = 2000.0;

/// Without the corners that can be cut.
pub(super) fn straightened(terrain: &mut Terrain, way: &[Waypoint], rules: Rules) -> Vec<Waypoint> {
    let next = |&from: &usize| {
        let mut beyond = (from + 2..way.len().min(from + FARTHEST_CUT)).rev();
        let cut = beyond.find(|&to| terrain.is_open(&[way[from], way[to]], rules));
        cut.or(Some(from + 1)).filter(|&to| to < way.len())
    };
    std::iter::successors((!way.is_empty()).then_some(0), next).map(|it| way[it]).collect()
}

/// With a curve at each corner that has room for one.
pub(super) fn rounded(
    terrain: &mut Terrain,
    mut way: Vec<Waypoint>,
    rules: Rules,
) -> Vec<Waypoint> {
    for index in 2..way.len() {
        let [before, corner, after] = [way[index - 2], way[index - 1], way[index]];
        let [back, on] = [before, after].map(|it| (it.at - corner.at).normalize_or_zero());
        let outward = -(back + on).normalize_or_zero();
        let widened = BERTHS.iter().find_map(|berth| {
            let wide = terrain.follow(corner, corner.at + outward * *berth)?;
            let is_no_tighter = terrain.room(wide.spot, rules) >= terrain.room(corner.spot, rules);
            (is_no_tighter && terrain.is_open(&[before, wide, after], rules)).then_some(wide)
        });
        way[index - 1] = widened.unwrap_or(corner);
    }
    let way = straightened(terrain, &way, rules);
    let mut curved = Vec::from_iter(way.first().copied());
    for &[before, corner, after] in way.array_windows() {
        let bend = BENDS.iter().find_map(|&cells| {
            let mut last = corner;
            let points = curve([before.at, corner.at, after.at], cells).map(|at| {
                last = terrain.follow(last, at)?;
                Some(last)
            });
            let points: Vec<_> = points.collect::<Option<_>>()?;
            let least = terrain.room(corner.spot, rules);
            let has_room = points.iter().all(|it| terrain.room(it.spot, rules) >= least);
            (has_room && terrain.is_open(&points, rules)).then_some(points)
        });
        curved.extend(bend.unwrap_or_else(|| vec![corner]));
    }
    curved.extend(way.iter().skip(1).last());
    curved
}

/// Points of a curve that cuts `corner`, from as far as `reach` before it to as far after.
pub(super) fn curve<V>([before, corner, after]: [V; 3], reach: f32) -> impl Iterator<Item = V>
where
    V: bevy::math::NormedVectorSpace<Scalar = f32>,
{
    const STEPS: u8 = 8;
    let [from, to] =
        [before, after].map(|end| corner.lerp(end, (reach / corner.distance(end)).min(0.5)));
    let shares = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    shares.map(move |share| from.lerp(corner, share).lerp(corner.lerp(to, share), share))
}

/// The floor along `way`, about a cell apart.
pub(super) fn feet_along(terrain: &mut Terrain, way: &[Waypoint]) -> Vec<Vec3> {
    let mut feet = Vec::from_iter(way.first().map(|&it| terrain.in_world(it)));
    for &[from, to] in way.array_windows() {
        let (steps, mut last) = (from.at.distance(to.at).round().max(1.0), from);
        for step in 1..steps as u32 {
            let at = from.at.lerp(to.at, step as f32 / steps);
            last = terrain.follow(last, at).unwrap_or(Waypoint { at, ..last });
            feet.push(terrain.in_world(last));
        }
        feet.push(terrain.in_world(to));
    }
    feet
}

/// `corners` with points between those that are far apart, and without those that are on top of each other.
pub(super) fn filled_in(corners: &[Vec3], size: WalkerSize) -> Vec<Vec3> {
    let mut feet = Vec::from_iter(corners.first().copied());
    for (index, &to) in corners.iter().enumerate().skip(1) {
        let from = feet[feet.len() - 1];
        let cells = from.xz().distance(to.xz()) / size.cell();
        if cells > 0.1 {
            let steps = cells.round().clamp(1.0, MOST_POINTS);
            feet.extend((1..steps as u32).map(|step| from.lerp(to, step as f32 / steps)));
            feet.push(to);
        } else if index + 1 == corners.len() {
            feet.truncate((feet.len() - 1).max(1));
            feet.push(to);
        }
    }
    feet
}
