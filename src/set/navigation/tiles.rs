//! The tiles of the navigation mesh, and the store that keeps them for as long as their meshes stay as they are.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use bevy::prelude::*;

use super::{Solids, WalkerSize, polygons::Polygons, voxels};
use crate::set::meshes::Piece;

/// Cells along a tile's side.
pub(super) const SIDE: i32 = 128;
/// Cells round a tile that are looked at too, since what stands there bears on it.
pub(super) const RIM: i32 = 20;

/// In heights of a cell: how far apart tiles are upward, and how far each reaches up and down from there.
pub(super) const STOREY: f32 = 4096.0;
const REACH: f32 = 6000.0;

/// Each has about half a megabyte.
const MOST_KEPT: usize = 128;

/// The ways from a cell to its neighbours, in Recast's order.
pub(super) const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

pub(super) const NO_STEP: u8 = u8::MAX;

/// How well a walker fits on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Room {
    /// It is the top of a stool, a table or the like.
    Furniture,
    /// It is right by a wall or a drop.
    Edge,
    Narrow,
    Tight,
    Ample,
}

/// What a walker puts up with. A search tries them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Easy,
    Brushing,
    Squeezing,
    /// Over furniture too, which may be the only way on to a small stage or landing.
    Clambering,
}

impl Manner {
    pub const ALL: [Self; 4] = [Self::Easy, Self::Brushing, Self::Squeezing, Self::Clambering];

    /// The room that is enough.
    pub fn needs(self) -> Room {
        [Room::Ample, Room::Tight, Room::Narrow, Room::Narrow][self as usize]
    }
}

/// A small square of floor with headroom.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub y: f32,
    /// Its place in the tile.
    pub x: u8,
    pub z: u8,
    /// For each of [`WAYS`], the place in its column of the cell that a step leads to, or else [`NO_STEP`].
    pub links: [u8; 4],
    pub room: Room,
    /// Whether it has room if furniture counts as floor.
    pub can_clamber: bool,
}

impl Cell {
    /// Its room, up to what is enough for `manner`.
    pub fn room_for(&self, manner: Manner) -> Room {
        match manner {
            Manner::Clambering if self.can_clamber => Room::Narrow,
            Manner::Clambering => Room::Edge,
            _ => self.room.min(manner.needs()),
        }
    }

    pub fn place(&self) -> IVec2 {
        IVec2::new(self.x.into(), self.z.into())
    }
}

#[derive(Default)]
pub(super) struct Tile {
    /// Row by row, and upward within a column.
    pub cells: Vec<Cell>,
    /// Where each column's cells start, and where the last one's end. Empty if it has no cells.
    pub starts: Vec<u32>,
    /// Metres within which two cells side by side may be linked.
    pub step: f32,
    /// Whether its meshes were too much to make it from.
    pub is_unknown: bool,
    /// By manner.
    pub polygons: [OnceLock<Arc<Polygons>>; 4],
}

impl Tile {
    /// The cells at `place`, which is within it.
    pub fn column(&self, place: IVec2) -> Range<usize> {
        let index = (place.y * SIDE + place.x) as usize;
        self.starts.get(index..index + 2).map_or(0..0, |it| it[0] as usize..it[1] as usize)
    }

    /// The cell at `place` that is a step from the height `y`. Two in one column are farther apart than that.
    pub fn cell_near(&self, place: IVec2, y: f32) -> Option<usize> {
        let apart = |index: usize| (self.cells[index].y - y).abs();
        let near = self.column(place).filter(|&it| apart(it) <= self.step);
        near.reduce(|best, next| if apart(next) < apart(best) { next } else { best })
    }

    /// The cell of this tile that a step from `cell` leads to.
    pub fn beside(&self, cell: usize, way: usize) -> Option<usize> {
        let own = &self.cells[cell];
        let (x, z) = (i32::from(own.x) + WAYS[way].x, i32::from(own.z) + WAYS[way].y);
        if own.links[way] == NO_STEP || x.min(z) < 0 || x.max(z) >= SIDE {
            return None;
        }
        Some(self.starts[(z * SIDE + x) as usize] as usize + usize::from(own.links[way]))
    }
}

/// Which tile, for whom.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileKey {
    pub size: WalkerSize,
    pub place: IVec2,
    pub storey: i32,
}

impl TileKey {
    /// The box that it is made from.
    pub fn bounds(self) -> [Vec3; 2] {
        [(-RIM, -REACH), (SIDE + RIM, REACH)].map(|(across, up)| {
            let level = (self.place * SIDE + across).as_vec2() * self.size.cell();
            Vec3::new(level.x, (self.storey as f32 * STOREY + up) * self.size.rise(), level.y)
        })
    }
}

/// A thread that needs a tile which another is making waits for that.
type Slot = Arc<OnceLock<Arc<Tile>>>;

/// Each by a fingerprint of all that it is made from, the last that was used last. Clones share them.
#[derive(Resource, Clone, Default)]
pub(crate) struct Tiles(Arc<Mutex<Vec<(u64, Slot)>>>);

/// A tile that has been asked for. It can be made on any thread.
pub(super) struct Order {
    pub key: TileKey,
    slot: Slot,
    /// What it is made from, if it is to be made.
    pieces: Option<Vec<Piece>>,
    /// Whether it has a box in the place of a mesh that cannot be read.
    pub has_guesses: bool,
}

impl Order {
    pub fn is_work(&self) -> bool {
        self.pieces.is_some()
    }

    /// `None` if it is not ready, and is not to be made.
    pub fn tile(&self) -> Option<Arc<Tile>> {
        match &self.pieces {
            Some(all) => Some(self.slot.get_or_init(|| voxels::tile(self.key, all).into()).clone()),
            None => self.slot.get().cloned(),
        }
    }
}

impl Tiles {
    /// The tile that `solids` have at `key`.
    pub(super) fn order(&self, key: TileKey, solids: &mut dyn Solids, may_make: bool) -> Order {
        let summary = solids.summary(key.bounds());
        let slot = summary.fingerprint.map_or_else(
            || Arc::new(Arc::<Tile>::default().into()),
            |fingerprint| {
                let mut hasher = DefaultHasher::new();
                (key, fingerprint).hash(&mut hasher);
                self.slot(hasher.finish())
            },
        );
        let pieces = (may_make && slot.get().is_none()).then(|| {
            let mut all = solids.pieces(key.bounds());
            all.sort_by_key(|piece| piece.bounds.map(|it| it.to_array().map(f32::to_bits)));
            all
        });
        Order { key, slot, pieces, has_guesses: summary.has_box }
    }

    fn slot(&self, fingerprint: u64) -> Slot {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().rposition(|(known, _)| *known == fingerprint);
        let slot = known.map(|place| kept.remove(place).1).unwrap_or_default();
        if kept.len() >= MOST_KEPT {
            kept.remove(0);
        }
        kept.push((fingerprint, slot.clone()));
        slot
    }
}
