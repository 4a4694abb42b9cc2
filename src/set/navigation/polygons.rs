//! The convex polygons of a tile: rectangles of the cells that have room.
//!
//! `rerecast` can trace polygons too, but leaves holes in its regions unmerged, and so may pave over a pillar.
//! Rectangles are also quick to lay again round an actor.

use bevy::prelude::*;

use super::tiles::{Manner, Tile};

/// Cells along a side. A search misjudges distances across larger ones.
const LONGEST: usize = 32;

const EAST: usize = 2;
const SOUTH: usize = 1;

/// What a cell has in the place of a polygon.
const CLOSED: u32 = u32::MAX;
const UNLAID: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub(super) struct Polygon {
    /// Its cell of the least column and row.
    pub first: usize,
    /// In cells.
    pub size: IVec2,
}

#[derive(Clone)]
pub(super) struct Polygons {
    pub all: Vec<Polygon>,
    by_cell: Vec<u32>,
}

impl Polygons {
    pub fn new(tile: &Tile, manner: Manner) -> Self {
        let mark = |has_room| if has_room { UNLAID } else { CLOSED };
        let by_cell = tile.cells.iter().map(|it| mark(it.room_for(manner) == manner.needs()));
        let mut polygons = Self { all: Vec::new(), by_cell: by_cell.collect() };
        polygons.lay(tile);
        polygons
    }

    /// The same without the cells that are `taken`.
    pub fn without(&self, tile: &Tile, taken: &[usize]) -> Self {
        let (mut is_broken, mut rest) = (vec![false; self.all.len()], self.clone());
        taken.iter().filter_map(|&cell| self.of_cell(cell)).for_each(|it| is_broken[it] = true);
        for polygon in &mut rest.by_cell {
            if is_broken.get(*polygon as usize) == Some(&true) {
                *polygon = UNLAID;
            }
        }
        taken.iter().for_each(|&cell| rest.by_cell[cell] = CLOSED);
        rest.lay(tile);
        rest
    }

    pub fn of_cell(&self, cell: usize) -> Option<usize> {
        Some(self.by_cell[cell]).filter(|it| *it < UNLAID).map(|it| it as usize)
    }

    fn lay(&mut self, tile: &Tile) {
        let (mut row, mut next_row) = (Vec::new(), Vec::new());
        for first in 0..self.by_cell.len() {
            if self.by_cell[first] != UNLAID {
                continue;
            }
            let east = |cell: &usize| tile.beside(*cell, EAST);
            row.clear();
            let unlaid = std::iter::successors(Some(first), east);
            row.extend(unlaid.take_while(|&it| self.by_cell[it] == UNLAID).take(LONGEST));
            let mut size = IVec2::new(row.len() as i32, 0);
            loop {
                row.iter().for_each(|&cell| self.by_cell[cell] = self.all.len() as u32);
                size.y += 1;
                next_row.clear();
                let south = row.iter().map_while(|&cell| tile.beside(cell, SOUTH));
                next_row.extend(south.take_while(|&it| self.by_cell[it] == UNLAID));
                let is_whole = next_row.len() == row.len()
                    && next_row.array_windows().all(|[cell, next]| east(cell) == Some(*next));
                if !is_whole || size.y as usize == LONGEST {
                    break;
                }
                std::mem::swap(&mut row, &mut next_row);
            }
            self.all.push(Polygon { first, size });
        }
    }
}
