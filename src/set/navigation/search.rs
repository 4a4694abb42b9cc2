//! A* over the polygons, from where a walker stands to its goal.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{math::FloatOrd, platform::collections::HashMap, prelude::*};

use super::{
    Errand, Footprint, Goal, NoWay, corners,
    funnel::{self, Portal},
    polygons::Polygon,
    terrain::{Rules, Spot, Terrain, Waypoint},
    tiles::{Manner, Room, SIDE, WAYS},
};

/// Cells within which a floor is looked for round an end that has none, and within which open floor is looked for from there.
const TO_FLOOR: i32 = 20;
const TO_OPEN_FLOOR: u32 = 120;
/// What a step on furniture counts as in that.
const ON_FURNITURE: u32 = 4;

/// In heights of the walker: the highest furniture that it gets down from, and how far from a thing it may have to stay.
const HIGHEST_JUMP: f32 = 0.85;
const FARTHEST_GAP: f32 = 0.75;

/// The metres that a walker goes to get a metre nearer to a thing.
const EAGERNESS: f32 = 4.0;

/// What a cell that is still to go counts for, beyond the first tile's worth. A long search then keeps to a few tiles, and
/// finds a way that is at most that many times as long as the best.
const HASTE: f32 = 1.3;

/// How many times as long as a squeeze a comfortable way may be.
const WORTH_OF_COMFORT: f32 = 1.6;

/// The metres of way that a metre of height accounts for.
const TO_STAIRS: f32 = 4.0;

/// Points of a way's straight line whose tiles are made before it is looked for.
const GLIMPSES: u8 = 64;

/// The feet along the best way of `errand`.
pub(super) fn find(
    terrain: &mut Terrain,
    errand: &Errand,
    crowd: &[Footprint],
) -> Result<Vec<Vec3>, NoWay> {
    let (from, size) = (errand.from, errand.size);
    let start = floor_at(terrain, from)?;
    let mut points = None;
    // Most ways keep close to the straight line.
    let line = (0..=GLIMPSES).map(|it| f32::from(it) / f32::from(GLIMPSES));
    terrain.reach_ahead(line.map(|share| from.lerp(errand.goal.point(), share).xz()));
    let end = match errand.goal {
        Goal::Place(place) => End::At(floor_at(terrain, place)?),
        Goal::Beside { thing, floor, gap } => {
            // What stands on a terrace is visited there, and what lies on a table from the floor.
            let (own, any) =
                ([floor - size.climb(), floor + size.climb()], thing.floors(floor, size));
            if is_on_open_floor(terrain, &thing, floor, gap) {
                points =
                    best_way(terrain, start, End::Beside { thing, floors: own, gap }, crowd, false);
            }
            End::Beside { thing, floors: [*any.start(), *any.end()], gap }
        }
    };
    points = points.or_else(|| best_way(terrain, start, end, crowd, true));
    if points.is_none() && terrain.cell(start.spot).room == Room::Furniture {
        let below = from.y - HIGHEST_JUMP * size.height()..from.y - size.climb();
        let landing = terrain.nearest(from, TO_FLOOR, |y| below.contains(&y));
        points = landing.and_then(|it| best_way(terrain, terrain.middle(it), end, crowd, true));
    }
    let mut feet = vec![from];
    feet.extend(corners::feet_along(terrain, &points.ok_or(NoWay::Blocked)?));
    if let Goal::Place(place) = errand.goal {
        feet.push(place);
    }
    Ok(corners::filled_in(&feet, size))
}

/// Whether somebody could stand at the height `floor`, `gap` metres from `thing`.
fn is_on_open_floor(terrain: &mut Terrain, thing: &Footprint, floor: f32, gap: f32) -> bool {
    let kerb = terrain.size.kerb();
    thing.round(gap).into_iter().any(|point| {
        let spot = terrain.nearest(point.extend(floor).xzy(), 1, |y| (y - floor).abs() <= kerb);
        spot.is_some_and(|it| terrain.cell(it).room >= Room::Narrow)
    })
}

/// The floor at `foot`, or else the nearest.
fn floor_at(terrain: &mut Terrain, foot: Vec3) -> Result<Waypoint, NoWay> {
    let (at, climb) = (terrain.in_cells(foot.xz()), terrain.size.climb());
    let place = at.floor().as_ivec2();
    match terrain.nearest(foot, TO_FLOOR, |y| (y - foot.y).abs() <= climb) {
        Some(spot) if terrain.place(spot) == place => Ok(Waypoint { at, spot }),
        Some(spot) => Ok(terrain.middle(spot)),
        None if terrain.nearest(foot, TO_FLOOR, |_| true).is_some() => Err(NoWay::Blocked),
        None => Err(NoWay::Unknown),
    }
}

#[derive(Clone, Copy)]
enum End {
    At(Waypoint),
    /// As [`Goal::Beside`], between two heights.
    Beside {
        thing: Footprint,
        floors: [f32; 2],
        gap: f32,
    },
}

fn best_way(
    terrain: &mut Terrain,
    start: Waypoint,
    end: End,
    crowd: &[Footprint],
    may_clamber: bool,
) -> Option<Vec<Waypoint>> {
    let length =
        |way: &[Waypoint]| way.array_windows().map(|[a, b]| a.at.distance(b.at)).sum::<f32>();
    // Somebody who fills the only door is pushed past.
    let crowds = [crowd, &[]].into_iter().take(if crowd.is_empty() { 1 } else { 2 });
    let on_floor = crowds
        .clone()
        .flat_map(|crowd| Manner::ALL[..3].iter().map(move |&manner| Rules { manner, crowd }));
    let mut all = on_floor.chain(
        crowds.filter(|_| may_clamber).map(|crowd| Rules { manner: Manner::Clambering, crowd }),
    );
    let mut best =
        all.find_map(|rules| Some((way_by(terrain, start, end, rules, f32::MAX)?, rules)))?;

    let (first, last) = (best.0.first()?, best.0.last()?);
    let rise = (terrain.cell(last.spot).y - terrain.cell(first.spot).y).abs() / terrain.size.cell();
    let short_enough = length(&best.0) / WORTH_OF_COMFORT - TO_FLOOR as f32;
    if best.1.manner.needs() > Room::Narrow
        && short_enough > first.at.distance(last.at) + TO_STAIRS * rise
    {
        let rules = Rules { manner: Manner::Squeezing, ..best.1 };
        best = way_by(terrain, start, end, rules, short_enough).map_or(best, |way| (way, rules));
    }
    Some(corners::rounded(terrain, best.0, best.1))
}

/// The corners of a way that keeps to `rules`, and is no more than about `longest` cells.
fn way_by(
    terrain: &mut Terrain,
    start: Waypoint,
    end: End,
    rules: Rules,
    longest: f32,
) -> Option<Vec<Waypoint>> {
    terrain.begin_search();
    let mut way = to_open_floor(terrain, start, rules)?;
    let (end, mut last_steps) = match end {
        End::At(point) => {
            let mut steps = to_open_floor(terrain, point, rules)?;
            (End::At(steps.pop()?), steps)
        }
        End::Beside { .. } => (end, Vec::new()),
    };
    let from = way.pop()?;
    // A limit on the length needs estimates that are never too high.
    let haste = if longest < f32::MAX { 1.0 } else { HASTE };
    let search =
        Search { terrain, rules, end, haste, nodes: Vec::new(), open: default(), best: default() };
    let portals = search.run(from, longest)?;
    way.extend(funnel::pulled_taut(from, &portals));
    last_steps.reverse();
    way.append(&mut last_steps);
    Some(corners::straightened(terrain, &way, rules))
}

/// The cells from `from` to the nearest that has room, with both.
fn to_open_floor(terrain: &mut Terrain, from: Waypoint, rules: Rules) -> Option<Vec<Waypoint>> {
    let mut came_from = HashMap::<Spot, Option<Spot>>::new();
    let mut open = BinaryHeap::from([Reverse((0, from.spot, None))]);
    while let Some(Reverse((cost, spot, before))) = open.pop() {
        if came_from.try_insert(spot, before).is_err() {
            continue;
        }
        let room = terrain.room(spot, rules);
        if room == rules.manner.needs() {
            let back = std::iter::successors(Some(spot), |it| came_from[it]);
            let mut steps: Vec<_> = back.map(|spot| terrain.middle(spot)).collect();
            steps.reverse();
            steps[0] = from;
            return Some(steps);
        }
        let cost = cost + if room == Room::Furniture { ON_FURNITURE } else { 1 };
        for way in (0..WAYS.len()).filter(|_| cost <= TO_OPEN_FLOOR) {
            // It leaves a tight spot by no tighter one, such as the gap between two bars.
            let next = terrain.step(spot, way).filter(|&it| terrain.room(it, rules) >= room);
            open.extend(next.map(|next| Reverse((cost, next, Some(spot)))));
        }
    }
    None
}

/// A polygon's tile, and its place in that.
type PolygonId = (usize, usize);

#[derive(Clone, Copy)]
struct Node {
    /// `None` at the end of the way.
    polygon: Option<PolygonId>,
    /// The way into it, and where that is crossed.
    portal: Portal,
    at: Vec2,
    /// Cells from the start.
    cost: f32,
    before: Option<usize>,
}

struct Search<'a, 'b> {
    terrain: &'a mut Terrain<'b>,
    rules: Rules<'a>,
    end: End,
    haste: f32,
    nodes: Vec<Node>,
    /// Places in `nodes`, by the least cost of a whole way through them.
    open: BinaryHeap<Reverse<(FloatOrd, usize)>>,
    /// The least cost of each polygon. It is below 0 once that has been left.
    best: HashMap<PolygonId, f32>,
}

impl Search<'_, '_> {
    /// The portals on the way. The last has no width, and is the end.
    fn run(mut self, from: Waypoint, longest: f32) -> Option<Vec<Portal>> {
        let polygon = Some(self.polygon_at(from.spot)?);
        self.add(Node { polygon, portal: from.into(), at: from.at, cost: 0.0, before: None });
        while let Some(Reverse((_, index))) = self.open.pop().filter(|it| it.0.0.0 <= longest) {
            let node = self.nodes[index];
            match node.polygon {
                Some(id) if self.best.insert(id, -1.0) != Some(-1.0) => self.leave(index, id),
                None if self.is_good_end(node.portal.left) => {
                    let back = std::iter::successors(Some(node), |it| Some(self.nodes[it.before?]));
                    let mut portals: Vec<_> = back.map(|it| it.portal).collect();
                    portals.pop();
                    portals.reverse();
                    return Some(portals);
                }
                _ => {}
            }
        }
        None
    }

    fn polygon_at(&mut self, spot: Spot) -> Option<PolygonId> {
        Some((spot.tile, self.terrain.polygons(spot.tile, self.rules).of_cell(spot.cell)?))
    }

    /// The point of the end that is nearest to `at`.
    fn aim(&self, at: Vec2) -> Vec2 {
        match self.end {
            End::At(end) => end.at,
            End::Beside { thing, .. } => {
                self.terrain.in_cells(thing.nearest(self.terrain.in_metres(at)))
            }
        }
    }

    /// Cells from `at` to the end, as the crow flies.
    fn left_from(&self, at: Vec2) -> f32 {
        let near_enough = match self.end {
            End::At(_) => 0.0,
            End::Beside { thing, gap, .. } => (thing.radius + gap) / self.terrain.size.cell(),
        };
        (at.distance(self.aim(at)) - near_enough).max(0.0)
    }

    fn add(&mut self, node: Node) {
        if let Some(id) = node.polygon {
            let best = self.best.entry(id).or_insert(f32::MAX);
            if *best <= node.cost {
                return;
            }
            *best = node.cost;
        }
        let weight = if node.polygon.is_some() { 1.0 } else { EAGERNESS };
        let left = self.left_from(node.at);
        let whole = node.cost + weight * left + (self.haste - 1.0) * (left - SIDE as f32).max(0.0);
        self.open.push(Reverse((FloatOrd(whole), self.nodes.len())));
        self.nodes.push(node);
    }

    /// Goes on from the node at `before` through `portal`.
    fn go_through(&mut self, before: usize, portal: Portal, polygon: Option<PolygonId>) {
        let from = self.nodes[before];
        let at = portal.crossing(from.at, self.aim(from.at));
        let cost = from.cost + from.at.distance(at);
        self.add(Node { polygon, portal, at, cost, before: Some(before) });
    }

    /// Adds all that the polygon `id` leads to, from the node at `index`.
    fn leave(&mut self, index: usize, id: PolygonId) {
        let polygon = self.terrain.polygons(id.0, self.rules).all[id.1];
        let mut spot = Spot { tile: id.0, cell: polygon.first };
        if let Some(end) = self.end_within(id, polygon, self.nodes[index].at) {
            self.go_through(index, end.into(), None);
        }
        // Round its rim. Each side runs along the way that comes after the way out of it.
        for (out, &outward) in WAYS.iter().enumerate() {
            let along = (out + 1) % WAYS.len();
            let cells = (polygon.size * WAYS[along]).element_sum().abs();
            let mut run = None::<(PolygonId, Portal)>;
            for step in 0..cells {
                if step > 0 {
                    spot = self.terrain.step(spot, along).unwrap_or(spot);
                }
                let beyond = self.terrain.step(spot, out).and_then(|it| self.polygon_at(it));
                if let Some((next, portal)) = run.take_if(|(next, _)| Some(*next) != beyond) {
                    self.go_through(index, portal, Some(next));
                }
                if let Some(next) = beyond {
                    let at = self.terrain.middle(spot).at + outward.as_vec2() / 2.0;
                    let edge = Waypoint { at, spot };
                    run.get_or_insert((next, edge.into())).1.left = edge;
                }
            }
            if let Some((next, portal)) = run {
                self.go_through(index, portal, Some(next));
            }
        }
    }

    /// Where a way that enters `polygon` at `from` may end in it.
    fn end_within(&mut self, id: PolygonId, polygon: Polygon, from: Vec2) -> Option<Waypoint> {
        let (thing, [low, high], gap) = match self.end {
            End::At(end) => return (self.polygon_at(end.spot) == Some(id)).then_some(end),
            End::Beside { thing, floors, gap } => (thing, floors, gap),
        };
        let (first, size) =
            (self.terrain.middle(Spot { tile: id.0, cell: polygon.first }), self.terrain.size);
        let within = |at: Vec2| at.max(first.at).min(first.at + (polygon.size - 1).as_vec2());
        // Between two convex shapes, this soon finds the shortest line.
        let at = (0..3).fold(from, |at, _| within(self.aim(at)));
        if thing.gap(self.terrain.in_metres(at)) > gap + FARTHEST_GAP * size.height() {
            return None;
        }
        let end = self.terrain.follow(first, at)?;
        (low..=high).contains(&self.terrain.cell(end.spot).y).then_some(end)
    }

    /// The far side of a wall is near a thing too.
    fn is_good_end(&mut self, end: Waypoint) -> bool {
        let End::Beside { thing, .. } = self.end else { return true };
        self.terrain.is_in_sight(&thing, end)
    }
}
