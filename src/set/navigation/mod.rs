//! The ways through a level, for playback, checks and drafts alike.
//!
//! The navigation mesh is in square tiles, each made from the meshes that reach into it when a search first does. So a
//! way depends only on the level and the walker, and never on which tiles were ready.

mod corners;
pub(crate) mod finder;
mod footprint;
mod funnel;
mod furniture;
mod polygons;
mod search;
mod size;
mod solids;
mod terrain;
mod tiles;
mod voxels;

pub(crate) use footprint::Footprint;
pub(crate) use size::WalkerSize;
pub(super) use solids::{Solids, Summary, overlap};
pub(crate) use tiles::Tiles;

use bevy::prelude::*;

use crate::character::model::bounds;
use solids::Snapshot;
use terrain::{Area, Terrain};

/// Where a walker's feet are to go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// A point of a floor.
    Place(Vec3),
    /// The floor beside something, from which that is in sight.
    Beside {
        thing: Footprint,
        /// The height of the ground under it.
        floor: f32,
        /// Metres from the walker's axis to its side.
        gap: f32,
    },
}

impl Goal {
    /// About where it is.
    pub fn point(&self) -> Vec3 {
        match *self {
            Self::Place(point) => point,
            Self::Beside { thing, floor, .. } => thing.middle.extend(floor).xzy(),
        }
    }

    /// Whether a walker with its feet at `foot` is beside the thing, or on the floor of the place.
    pub fn is_reached(&self, foot: Vec3, size: WalkerSize) -> bool {
        match *self {
            Self::Place(place) => foot.distance(place) <= size.kerb(),
            Self::Beside { thing, floor, gap } => {
                thing.gap(foot.xz()) <= gap + 1e-3 && thing.floors(floor, size).contains(&foot.y)
            }
        }
    }

    /// The part of `way` that comes before the goal is reached.
    pub fn cut(&self, mut way: Vec<Vec3>, size: WalkerSize) -> Vec<Vec3> {
        let Self::Beside { thing, gap, .. } = *self else { return way };
        // On its way round a wall, it may have come as near before.
        let within = way.iter().rev().take_while(|&&foot| self.is_reached(foot, size)).count();
        way.truncate(way.len() + 1 - within.max(1));
        if let Some([before, last]) = way.last_chunk_mut().filter(|_| within > 0) {
            let [far, near] = [*before, *last].map(|point| thing.gap(point.xz()));
            *last = before.lerp(*last, ((far - gap) / (far - near).max(1e-6)).clamp(0.0, 1.0));
        }
        way
    }
}

/// A way that is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Errand {
    pub size: WalkerSize,
    /// Where its feet are.
    pub from: Vec3,
    pub goal: Goal,
    /// The actors in its way, besides those who just stand about in the level.
    pub others: Vec<Footprint>,
}

impl Errand {
    /// The feet on a level line toward the goal, for as far as that is.
    pub fn straight(&self) -> Vec<Vec3> {
        let line = [self.from, self.goal.point().with_y(self.from.y)];
        self.goal.cut(corners::filled_in(&line, self.size), self.size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoWay {
    Blocked,
    /// The meshes do not say: one end has none under it, some cannot be read, or the way is too long to look for.
    Unknown,
}

/// Finds ways in a level as it is now.
pub(crate) struct Navigator<'a> {
    solids: Box<dyn Solids + 'a>,
    tiles: Tiles,
    /// With this, no tile is made. The errands that need one are put here, and get a straight line.
    put_off: Option<&'a mut Vec<Preparation>>,
}

/// The making of some tiles, which can be done on any thread.
pub(crate) struct Preparation {
    level: Snapshot,
    tiles: Tiles,
    work: Box<dyn FnOnce(&mut Navigator) + Send>,
}

impl Preparation {
    pub fn run(self) {
        (self.work)(&mut Navigator::new(self.level, self.tiles));
    }
}

impl<'a> Navigator<'a> {
    pub(super) fn new(solids: impl Solids + 'a, tiles: Tiles) -> Self {
        Self { solids: Box::new(solids), tiles, put_off: None }
    }

    /// Has it note the work that it would do in `put_off`, if there is one.
    pub fn putting_off(self, put_off: Option<&'a mut Vec<Preparation>>) -> Self {
        Self { put_off, ..self }
    }

    fn terrain(&mut self, area: Area) -> Terrain<'_> {
        Terrain::new(area, &mut *self.solids, &self.tiles, self.put_off.is_none())
    }

    fn preparation(
        &mut self,
        area: Area,
        work: impl FnOnce(&mut Navigator) + Send + 'static,
    ) -> Preparation {
        let level = Snapshot::of(&mut *self.solids, area.bounds());
        Preparation { level, tiles: self.tiles.clone(), work: Box::new(work) }
    }

    /// The making of the tile that a walker at `foot` is on, and of those next to that.
    #[cfg(feature = "editor")]
    pub fn preparation_round(&mut self, size: WalkerSize, foot: Vec3) -> Option<Preparation> {
        let (area, side) = (Area::round(size, &[foot])?, tiles::SIDE as f32 * size.cell());
        let steps = [0.0, side, -side];
        let points = steps.into_iter().flat_map(move |x| steps.map(|z| foot.xz() + vec2(x, z)));
        Some(self.preparation(area, move |it| it.terrain(area).reach_ahead(points)))
    }

    /// Where the walker's axis must not go: round `others` and the level's own people, but at neither of the `ends`.
    fn crowd(&mut self, area: Area, others: &[Footprint], ends: [Vec3; 2]) -> Vec<Footprint> {
        let mut all = self.solids.bystanders(area.bounds());
        all.extend_from_slice(others);
        all.iter().filter_map(|other| other.kept_clear_by(area.size, ends)).collect()
    }

    /// Whether the walker of `errand` can follow the ground at `feet`, which are close together. `has_gaps` if some have none under them.
    pub fn is_clear(&mut self, errand: &Errand, feet: &[Vec3], has_gaps: bool) -> bool {
        let &Errand { size, goal, ref others, .. } = errand;
        let (Some(area), &[first, .., last]) = (Area::round(size, feet), feet) else { return true };
        let crowd = self.crowd(area, others, [first, last]);
        if crowd.iter().any(|other| feet.iter().any(|&foot| other.is_brushed_at(foot, size))) {
            return false;
        }
        if !has_gaps && solids::is_surely_clear(&mut *self.solids, size, feet) {
            return true;
        }
        let mut terrain = self.terrain(area);
        let is_walkable = terrain.is_walkable(feet, matches!(goal, Goal::Place(_)));
        !terrain.lacks_tiles && (is_walkable || terrain.is_partial)
    }

    /// Whether a walker at `foot` has room, and nothing between it and `goal`.
    pub fn is_good_end(&mut self, size: WalkerSize, foot: Vec3, goal: Goal) -> bool {
        let solids = &mut *self.solids;
        solids::is_surely_clear(solids, size, &[foot])
            && match goal {
                Goal::Place(_) => true,
                Goal::Beside { thing, .. } => solids::is_in_sight(solids, size, &thing, foot),
            }
    }

    /// Whether a mesh that can be read is within `depth` metres under `point`.
    pub fn has_floor(&mut self, size: WalkerSize, point: Vec3, depth: f32) -> bool {
        let (above, below) = (point + Vec3::Y * size.kerb(), point - Vec3::Y * depth);
        let mut pieces = self.solids.pieces([below, above]);
        pieces.retain(|it| !it.is_box());
        solids::crossings(&pieces, above, below).next().is_some()
    }

    /// Whether a mesh stands across `feet`, higher than a step.
    pub fn is_barred(&mut self, size: WalkerSize, feet: &[Vec3]) -> bool {
        let lift = Vec3::Y * 1.05 * size.climb();
        let [min, max] = bounds(feet.iter().map(|&foot| foot + lift));
        let pieces = self.solids.pieces([min, max]);
        feet.array_windows().any(|[from, to]| {
            let [from, to] = [from, to].map(|it| it.with_y(from.y.max(to.y)) + lift);
            solids::crossings(&pieces, from, to).next().is_some()
        })
    }

    /// The points for the walker's feet, close together and with both ends.
    pub fn find(&mut self, errand: &Errand) -> Result<Vec<Vec3>, NoWay> {
        let ends = [errand.from, errand.goal.point()];
        let area = Area::round(errand.size, &ends).ok_or(NoWay::Unknown)?;
        let crowd = self.crowd(area, &errand.others, ends);
        let mut terrain = self.terrain(area);
        let way = search::find(&mut terrain, errand, &crowd);
        let (lacks_tiles, is_unsure) =
            (terrain.lacks_tiles, terrain.is_partial || terrain.has_guesses);
        if lacks_tiles {
            let errand = errand.clone();
            let work = self.preparation(area, move |it| _ = it.find(&errand));
            if let Some(put_off) = &mut self.put_off {
                put_off.push(work);
            }
            return Ok(ends.into());
        }
        way.map(|way| errand.goal.cut(way, errand.size))
            .map_err(|why| if is_unsure { NoWay::Unknown } else { why })
    }
}
