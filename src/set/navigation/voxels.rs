//! From triangles to the cells of a tile, by Recast.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy::prelude::*;
use rerecast::{AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

use super::{
    furniture,
    solids::overlap,
    tiles::{Cell, NO_STEP, RIM, Room, SIDE, Tile, TileKey},
};
use crate::{character::model::bounds, set::meshes::Piece};

/// The cosine of the steepest slope that is walked on, which is 50 degrees.
const STEEPEST: f32 = 0.64;

/// Cells that a tile's triangles may cover, all told. A furnished house has a fiftieth of this.
const MOST_COVERED: f32 = 3e7;

/// Cells from a tile beyond which a triangle's corner is too coarse to cut it by.
const FARTHEST: f32 = 1e8;

/// Cells from a wall within which nobody squeezes.
const NARROWEST: u16 = 2;

pub(super) fn tile(key: TileKey, pieces: &[Piece]) -> Tile {
    // Recast cuts triangles in buffers of a fixed size, which rounding may overrun.
    let made = catch_unwind(AssertUnwindSafe(|| floors(key, pieces))).ok().flatten();
    made.map_or_else(|| Tile { is_unknown: true, ..default() }, |floors| cells(key, &floors))
}

/// The surfaces that have headroom and are not too steep, linked where a step leads from one to the next.
fn floors(key: TileKey, pieces: &[Piece]) -> Option<CompactHeightfield> {
    let [headroom, climb] =
        [key.size.headroom(), key.size.climb()].map(|it| (it / key.size.rise()).round() as u16);
    let mut field = rasterized(key, pieces, climb)?;
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_ledge_spans(headroom, climb);
    field.filter_walkable_low_height_spans(headroom);
    field.into_compact(headroom, climb).ok()
}

/// Its units are cells, from the corner of the tile's rim.
fn rasterized(key: TileKey, pieces: &[Piece], climb: u16) -> Option<Heightfield> {
    let ([min, max], cell) = (key.bounds(), key.size.cell());
    let (side, cell_height) = ((SIDE + 2 * RIM) as f32, key.size.rise() / cell);
    let within = [Vec3::ZERO, Vec3::new(side, (max.y - min.y) / cell, side)];
    let aabb = rerecast::Aabb3d { min: within[0], max: within[1] };
    let mut field = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height }.build().ok()?;
    let mut covered = 0.0;
    for triangle in pieces.iter().flat_map(Piece::triangles) {
        let corners @ [a, b, c] = triangle.corners.map(|corner| (corner - min) / cell);
        let own @ [low, high] = bounds(corners.into_iter());
        if !overlap(own, within) || (-low).max(high).max_element() > FARTHEST {
            continue;
        }
        // Floors are often drawn from both sides, and then face either way.
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let is_level = normal.y.abs() > STEEPEST;
        let across = (high.min(within[1]) - low.max(within[0])).xz() + 1.0;
        covered += (across.element_product() * normal.y.abs()).max(across.element_sum());
        if covered > MOST_COVERED {
            return None;
        }
        let area = if is_level { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        field.rasterize_triangle(corners.map(Vec3A::from), area, climb).ok()?;
    }
    Some(field)
}

/// For each span, those that a step leads to in each way.
fn neighbours(floors: &CompactHeightfield) -> Vec<[Option<u32>; 4]> {
    let mut all = vec![[None; 4]; floors.spans.len()];
    for (x, z) in (0..floors.height).flat_map(|z| (0..floors.width).map(move |x| (x, z))) {
        for index in floors.cell_at(x, z).index_range() {
            for way in 0..4 {
                if let Some(layer) = floors.spans[index].con(way) {
                    let (.., next) = floors.con_indices(x.into(), z.into(), way, layer);
                    all[index][usize::from(way)] = Some(next as u32);
                }
            }
        }
    }
    all
}

/// For each span, the half cells to the nearest wall, drop or span that is `left_out`.
///
/// Recast erodes by the same two sweeps, but gives only the answer for one radius.
fn clearances(neighbours: &[[Option<u32>; 4]], left_out: impl Fn(usize) -> bool) -> Vec<u8> {
    let is_rim = |span: usize| {
        left_out(span)
            || neighbours[span].iter().any(|it| it.is_none_or(|it| left_out(it as usize)))
    };
    let mut all: Vec<_> =
        (0..neighbours.len()).map(|span| if is_rim(span) { 0 } else { u8::MAX }).collect();
    let mut lower = |span: usize, way: usize| {
        let Some(beside) = neighbours[span][way] else { return };
        all[span] = all[span].min(all[beside as usize].saturating_add(2));
        if let Some(across) = neighbours[beside as usize][(way + 3) % 4] {
            all[span] = all[span].min(all[across as usize].saturating_add(3));
        }
    };
    for span in 0..neighbours.len() {
        lower(span, 0);
        lower(span, 3);
    }
    for span in (0..neighbours.len()).rev() {
        lower(span, 2);
        lower(span, 1);
    }
    all
}

fn cells(key: TileKey, floors: &CompactHeightfield) -> Tile {
    let (size, bottom) = (key.size, key.bounds()[0].y);
    let furniture = furniture::find(floors, size);
    let neighbours = neighbours(floors);
    let on_floor = clearances(&neighbours, |span| furniture[span]);
    let on_all = furniture.contains(&true).then(|| clearances(&neighbours, |_| false));
    let on_all = on_all.as_ref().unwrap_or(&on_floor);
    let [ample, tight, narrow] =
        [size.radius_in_cells, size.tight_radius_in_cells(), NARROWEST].map(|it| 2 * it as u8);
    let mut tile = Tile { step: size.climb() + 2.0 * size.rise(), starts: vec![0], ..default() };
    for (x, z) in (0..SIDE).flat_map(|z| (0..SIDE).map(move |x| (x, z))) {
        for index in floors.cell_at((x + RIM) as u16, (z + RIM) as u16).index_range() {
            let span = &floors.spans[index];
            let room = match () {
                _ if furniture[index] => Room::Furniture,
                _ if on_floor[index] >= ample => Room::Ample,
                _ if on_floor[index] >= tight => Room::Tight,
                _ if on_floor[index] >= narrow => Room::Narrow,
                _ => Room::Edge,
            };
            tile.cells.push(Cell {
                // Recast rounds heights up.
                y: bottom + (f32::from(span.y) - 0.5) * size.rise(),
                x: x as u8,
                z: z as u8,
                links: [0, 1, 2, 3].map(|way| span.con(way).unwrap_or(NO_STEP)),
                room,
                can_clamber: on_all[index] >= narrow,
            });
        }
        tile.starts.push(tile.cells.len() as u32);
    }
    tile
}
