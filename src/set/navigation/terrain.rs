//! The tiles that one question reaches, as one floor to step over.
//!
//! Level places are in cells here, from a corner near the walker.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Footprint, Solids, Tiles, WalkerSize,
    polygons::Polygons,
    solids,
    tiles::{Cell, Manner, NO_STEP, Order, Room, SIDE, STOREY, Tile, TileKey, WAYS},
};
use crate::{base::cores, character::model::bounds};

/// In heights of the walker: how far to the side of its two ends a way is looked for, at least.
const DETOUR: f32 = 12.0;
const MOST_TILES: usize = 64;

/// Cells from the world's origin beyond which an `f32` cannot tell them apart well.
const FARTHEST: f32 = 2e6;

/// The tiles that may be looked at.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub size: WalkerSize,
    min: IVec2,
    max: IVec2,
    storey: i32,
}

impl Area {
    pub fn round(size: WalkerSize, points: &[Vec3]) -> Option<Self> {
        let is_near = |it: &Vec3| it.abs().cmplt(Vec3::splat(FARTHEST * size.cell())).all();
        let ([min, max], first) = (bounds(points.iter().copied()), points.first()?);
        let (margin, side) = (DETOUR * size.height(), SIDE as f32 * size.cell());
        let [min, max] = [min - margin, max + margin].map(|it| (it.xz() / side).floor().as_ivec2());
        let storey = (first.y / size.rise() / STOREY).round() as i32;
        points.iter().all(is_near).then_some(Self { size, min, max, storey })
    }

    fn key(self, place: IVec2) -> TileKey {
        TileKey { size: self.size, place, storey: self.storey }
    }

    /// That of the tile which is `index` tiles from its corner, if it has that.
    fn key_at(self, index: IVec2) -> Option<TileKey> {
        let is_within = index.min_element() >= 0 && index.cmple(self.max - self.min).all();
        is_within.then(|| self.key(self.min + index))
    }

    /// The box that its tiles are made from.
    pub fn bounds(self) -> [Vec3; 2] {
        [self.key(self.min).bounds()[0], self.key(self.max).bounds()[1]]
    }
}

/// A cell of one of a terrain's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub tile: usize,
    pub cell: usize,
}

/// A point in a cell, or on its edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub at: Vec2,
    pub spot: Spot,
}

/// What a way keeps to.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub manner: Manner,
    /// The columns that the walker's axis keeps out of.
    pub crowd: &'a [Footprint],
}

struct Reached {
    /// Its first cell's place.
    corner: IVec2,
    tile: Arc<Tile>,
    /// By the rules of the current search.
    polygons: Option<Arc<Polygons>>,
}

pub(super) struct Terrain<'a> {
    pub size: WalkerSize,
    area: Area,
    solids: &'a mut dyn Solids,
    store: &'a Tiles,
    may_make: bool,
    reached: Vec<Reached>,
    /// Whether it has reached a tile that was not ready.
    pub lacks_tiles: bool,
    /// Whether it has reached one that cannot be made, or too many.
    pub is_partial: bool,
    /// Whether any has a box in the place of a mesh that cannot be read.
    pub has_guesses: bool,
}

impl<'a> Terrain<'a> {
    pub fn new(area: Area, solids: &'a mut dyn Solids, store: &'a Tiles, may_make: bool) -> Self {
        let (size, (reached, lacks_tiles, is_partial, has_guesses)) = (area.size, default());
        Self { size, area, solids, store, may_make, reached, lacks_tiles, is_partial, has_guesses }
    }

    fn origin(&self) -> Vec2 {
        (self.area.min * SIDE).as_vec2() * self.size.cell()
    }

    pub fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.origin()) / self.size.cell()
    }

    pub fn in_metres(&self, at: Vec2) -> Vec2 {
        self.origin() + at * self.size.cell()
    }

    pub fn in_world(&self, point: Waypoint) -> Vec3 {
        self.in_metres(point.at).extend(self.cell(point.spot).y).xzy()
    }

    pub fn cell(&self, spot: Spot) -> &Cell {
        &self.reached[spot.tile].tile.cells[spot.cell]
    }

    pub fn place(&self, spot: Spot) -> IVec2 {
        self.reached[spot.tile].corner + self.cell(spot).place()
    }

    pub fn middle(&self, spot: Spot) -> Waypoint {
        Waypoint { at: self.place(spot).as_vec2() + 0.5, spot }
    }

    /// The tile that has `place`, and the place within that.
    fn tile_at(&mut self, place: IVec2) -> Option<(usize, IVec2)> {
        let index = place.div_euclid(IVec2::splat(SIDE));
        let corner = index * SIDE;
        let known = self.reached.iter().position(|it| it.corner == corner);
        Some((known.or_else(|| self.reach(index))?, place - corner))
    }

    #[cold]
    fn reach(&mut self, index: IVec2) -> Option<usize> {
        if self.area.key_at(index).is_some() && self.reached.len() >= MOST_TILES {
            self.is_partial = true;
            return None;
        }
        let order = self.store.order(self.area.key_at(index)?, self.solids, self.may_make);
        Some(self.add(&order))
    }

    fn add(&mut self, order: &Order) -> usize {
        let (tile, corner) = (order.tile(), (order.key.place - self.area.min) * SIDE);
        self.has_guesses |= order.has_guesses;
        self.lacks_tiles |= tile.is_none();
        let tile = tile.unwrap_or_default();
        self.is_partial |= tile.is_unknown;
        self.reached.push(Reached { corner, tile, polygons: None });
        self.reached.len() - 1
    }

    /// Reaches the tiles under `points` before a search does, so that several can be made at once.
    pub fn reach_ahead(&mut self, points: impl Iterator<Item = Vec2>) {
        let mut orders = Vec::<Order>::new();
        for point in points {
            let index = (self.in_cells(point) / SIDE as f32).floor().as_ivec2();
            let Some(key) = self.area.key_at(index) else { continue };
            let is_known = self.reached.iter().any(|it| it.corner == index * SIDE)
                || orders.iter().any(|it| it.key == key);
            if !is_known && self.reached.len() + orders.len() < MOST_TILES / 3 {
                orders.push(self.store.order(key, self.solids, self.may_make));
            }
        }
        let due: Vec<_> = orders.iter().filter(|it| it.is_work()).collect();
        cores::map_each(&due, self.solids.most_threads(), |it| it.tile()).for_each(drop);
        orders.iter().for_each(|it| _ = self.add(it));
    }

    /// The cells at `place`, from the lowest up.
    pub fn column(&mut self, place: IVec2) -> impl Iterator<Item = Spot> + use<> {
        let found = self.tile_at(place).map(|(it, own)| (it, self.reached[it].tile.column(own)));
        let (tile, cells) = found.unwrap_or_default();
        cells.map(move |cell| Spot { tile, cell })
    }

    /// Where a step in one of [`WAYS`] leads.
    pub fn step(&mut self, spot: Spot, way: usize) -> Option<Spot> {
        if let Some(cell) = self.reached[spot.tile].tile.beside(spot.cell, way) {
            return Some(Spot { cell, ..spot });
        }
        let own = Some(*self.cell(spot)).filter(|it| it.links[way] != NO_STEP)?;
        let (tile, place) = self.tile_at(self.place(spot) + WAYS[way])?;
        Some(Spot { tile, cell: self.reached[tile].tile.cell_near(place, own.y)? })
    }

    /// The cell within `reach` cells of `foot` that is nearest to it, of those whose height `is_wanted`.
    pub fn nearest(
        &mut self,
        foot: Vec3,
        reach: i32,
        is_wanted: impl Fn(f32) -> bool,
    ) -> Option<Spot> {
        let (at, mut best) = (self.in_cells(foot.xz()), None::<(f32, Spot)>);
        for ring in 0..=reach {
            if best.is_some_and(|(apart, _)| apart < ring as f32 - 0.5) {
                break;
            }
            let square = (-ring..=ring).flat_map(|z| (-ring..=ring).map(move |x| IVec2::new(x, z)));
            for offset in square.filter(|it| it.abs().max_element() == ring) {
                for spot in self.column(at.floor().as_ivec2() + offset) {
                    let y = self.cell(spot).y;
                    let rise = ((y - foot.y).abs() - self.size.kerb()).max(0.0) / self.size.cell();
                    let apart = self.middle(spot).at.distance(at) + 3.0 * rise;
                    if is_wanted(y) && best.is_none_or(|(least, _)| apart < least) {
                        best = Some((apart, spot));
                    }
                }
            }
        }
        best.map(|(_, spot)| spot)
    }

    /// Steps along the straight line to `to` as far as the cell at `end`, while each cell `is_allowed`.
    fn trace(
        &mut self,
        from: Waypoint,
        to: Vec2,
        end: IVec2,
        mut is_allowed: impl FnMut(&Self, Spot) -> bool,
    ) -> Option<Spot> {
        let (mut spot, mut place, way) = (from.spot, self.place(from.spot), to - from.at);
        let sign = (end - place).signum();
        while place != end {
            // The share of the line at which it leaves the cell, by each axis.
            let shares = ((place + sign.max(IVec2::ZERO)).as_vec2() - from.at) / way;
            let is_along_x = place.y == end.y || (place.x != end.x && shares.x < shares.y);
            let next = if is_along_x { 1 + sign.x } else { 2 - sign.y } as usize;
            (spot, place) = (self.step(spot, next)?, place + WAYS[next]);
            if !is_allowed(self, spot) {
                return None;
            }
        }
        Some(spot)
    }

    /// Where the floor leads from `from`, straight to `to`.
    pub fn follow(&mut self, from: Waypoint, to: Vec2) -> Option<Waypoint> {
        Some(Waypoint { at: to, spot: self.trace(from, to, to.floor().as_ivec2(), |_, _| true)? })
    }

    pub fn room(&self, spot: Spot, rules: Rules) -> Room {
        let room = self.cell(spot).room_for(rules.manner);
        let holds = |it: &Footprint| it.holds(self.in_world(self.middle(spot)), self.size);
        if rules.crowd.iter().any(holds) { room.min(Room::Edge) } else { room }
    }

    /// Whether a walker can go straight from each of `points` to the next.
    pub fn is_open(&mut self, points: &[Waypoint], rules: Rules) -> bool {
        let Some(first) = points.first() else { return true };
        let mut passage = Passage::from(self.room(first.spot, rules));
        points.array_windows().all(|&[from, to]| {
            let allows = |terrain: &Self, spot| passage.allows(terrain.room(spot, rules));
            self.trace(from, to.at, self.place(to.spot), allows) == Some(to.spot)
        })
    }

    /// Whether a walker can follow `feet`, with its shoulders turned where it must. They end on furniture only if it `may_climb`.
    pub fn is_walkable(&mut self, feet: &[Vec3], may_climb: bool) -> bool {
        let (climb, &[first, .., last]) = (self.size.climb(), feet) else { return true };
        let Some(spot) = self.nearest(first, 1, |y| (y - first.y).abs() <= climb) else {
            return false;
        };
        let mut points = vec![Waypoint { at: self.in_cells(first.xz()), spot }];
        for foot in &feet[1..] {
            match self.follow(points[points.len() - 1], self.in_cells(foot.xz())) {
                Some(next) => points.push(next),
                None => return false,
            }
        }
        let end = *self.cell(points[points.len() - 1].spot);
        (end.y - last.y).abs() <= climb
            && (may_climb || end.room != Room::Furniture)
            && self.is_open(&points, Rules { manner: Manner::Brushing, crowd: &[] })
    }

    pub fn is_in_sight(&mut self, thing: &Footprint, from: Waypoint) -> bool {
        let foot = self.in_world(from);
        solids::is_in_sight(self.solids, self.size, thing, foot)
    }

    /// Forgets the polygons of the last search, whose rules were others.
    pub fn begin_search(&mut self) {
        self.reached.iter_mut().for_each(|it| it.polygons = None);
    }

    pub fn polygons(&mut self, tile: usize, rules: Rules) -> &Polygons {
        let polygons = match self.reached[tile].polygons.take() {
            Some(known) => known,
            None => self.laid(tile, rules),
        };
        self.reached[tile].polygons.insert(polygons)
    }

    #[cold]
    fn laid(&self, index: usize, Rules { manner, crowd }: Rules) -> Arc<Polygons> {
        let Reached { corner, ref tile, .. } = self.reached[index];
        let whole =
            tile.polygons[manner as usize].get_or_init(|| Polygons::new(tile, manner).into());
        let mut taken = Vec::new();
        for other in crowd {
            let [min, max] = [-other.radius, other.radius]
                .map(|side| self.in_cells(other.middle + side).floor() - corner.as_vec2());
            let (min, max) =
                (min.as_ivec2().max(IVec2::ZERO), max.as_ivec2().min(IVec2::splat(SIDE - 1)));
            let places =
                (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| IVec2::new(x, z)));
            taken.extend(places.flat_map(|place| tile.column(place)).filter(|&cell| {
                other.holds(self.in_world(self.middle(Spot { tile: index, cell })), self.size)
            }));
        }
        if taken.is_empty() { whole.clone() } else { whole.without(tile, &taken).into() }
    }
}

/// The room along a line. Its ends may be in tight spots, but it passes through none between them.
struct Passage {
    last: Room,
    is_narrowing: bool,
}

impl From<Room> for Passage {
    fn from(last: Room) -> Self {
        Self { last, is_narrowing: false }
    }
}

impl Passage {
    fn allows(&mut self, room: Room) -> bool {
        let last = std::mem::replace(&mut self.last, room);
        self.is_narrowing |= room < last;
        !(self.is_narrowing && room > last)
    }
}
