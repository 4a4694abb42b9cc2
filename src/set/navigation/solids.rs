//! What a walker can meet in a level, and the questions that need no navigation mesh.

use bevy::prelude::*;

use super::{Footprint, WalkerSize};
use crate::{character::model::bounds, set::meshes::Piece};

/// A level without what a timeline moves in it. Each `bounds` is the least and the greatest corner of a box.
pub(in crate::set) trait Solids {
    /// The meshes that reach into `bounds`, without those of people.
    fn pieces(&mut self, bounds: [Vec3; 2]) -> Vec<Piece>;

    /// That of its [`pieces`](Self::pieces).
    fn summary(&mut self, bounds: [Vec3; 2]) -> Summary {
        Summary::of(&self.pieces(bounds))
    }

    /// The people who stand in `bounds`.
    fn bystanders(&mut self, bounds: [Vec3; 2]) -> Vec<Footprint>;

    /// How many threads may make tiles of it.
    fn most_threads(&self) -> usize {
        4
    }
}

/// Enough of some meshes to know the tile that they make.
#[derive(Clone, Copy, Default)]
pub(in crate::set) struct Summary {
    /// `None` if there are none. A game and a file list the same meshes in different orders, so it is a sum.
    pub(super) fingerprint: Option<u64>,
    /// Whether any only stands for a mesh that cannot be read.
    pub(super) has_box: bool,
}

impl Summary {
    pub fn of<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> Self {
        pieces.into_iter().fold(Self::default(), |all, piece| Self {
            fingerprint: Some(piece.fingerprint().wrapping_add(all.fingerprint.unwrap_or(0))),
            has_box: all.has_box || piece.is_box(),
        })
    }
}

pub(in crate::set) fn overlap(a: [Vec3; 2], b: [Vec3; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}

/// A part of a level, which can go to another thread.
pub(super) struct Snapshot {
    pieces: Vec<Piece>,
    bystanders: Vec<Footprint>,
}

impl Snapshot {
    pub fn of(level: &mut dyn Solids, bounds: [Vec3; 2]) -> Self {
        Self { pieces: level.pieces(bounds), bystanders: level.bystanders(bounds) }
    }
}

impl Solids for Snapshot {
    fn pieces(&mut self, bounds: [Vec3; 2]) -> Vec<Piece> {
        self.pieces.iter().filter(|it| overlap(it.bounds, bounds)).cloned().collect()
    }

    fn bystanders(&mut self, _: [Vec3; 2]) -> Vec<Footprint> {
        self.bystanders.clone()
    }

    /// Nobody waits for it, and the game needs the other cores.
    fn most_threads(&self) -> usize {
        1
    }
}

/// The points at which `pieces` cross a segment, in any order.
pub(super) fn crossings(pieces: &[Piece], from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    let near = pieces.iter().filter(move |it| overlap(it.bounds, [from.min(to), from.max(to)]));
    near.flat_map(Piece::triangles)
        .filter_map(move |triangle| triangle.crossing(from, to - from))
        .filter(|it| it.share <= 1.0)
        .map(move |it| from.lerp(to, it.share))
}

/// Whether nothing but `thing` itself stands between that and the eyes of a walker at `foot`.
pub(super) fn is_in_sight(
    solids: &mut dyn Solids,
    size: WalkerSize,
    thing: &Footprint,
    foot: Vec3,
) -> bool {
    let eye = foot + Vec3::Y * 0.9 * size.height();
    let aim = thing.nearest(eye.xz()).extend(eye.y.min(thing.top).max(thing.bottom)).xzy();
    let pieces = solids.pieces([eye.min(aim), eye.max(aim)]);
    crossings(&pieces, eye, aim).all(|hit| thing.gap(hit.xz()) < size.cell())
}

/// Whether the ground at `feet` is even, and no triangle comes near the body above them. So most walks need no tile.
pub(super) fn is_surely_clear(solids: &mut dyn Solids, size: WalkerSize, feet: &[Vec3]) -> bool {
    /// Points that share a box.
    const STRETCH: usize = 3;
    if feet.array_windows().any(|[from, to]| (to.y - from.y).abs() > size.kerb()) {
        return false;
    }
    let radius = f32::from(size.tight_radius_in_cells()) * size.cell();
    let swept = |first: usize| {
        let [min, max] = bounds(feet[first..].iter().take(STRETCH + 1).copied());
        let (low, high) = (max.y + size.kerb(), max.y + size.headroom());
        [(min - radius).with_y(low), (max + radius).with_y(high)]
    };
    let boxes: Vec<_> = (0..feet.len()).step_by(STRETCH).map(swept).collect();
    solids.pieces(bounds(boxes.iter().flatten().copied())).iter().all(|piece| {
        let near: Vec<_> = boxes.iter().filter(|it| overlap(**it, piece.bounds)).collect();
        let whole = bounds(near.iter().flat_map(|it| **it));
        near.is_empty()
            || piece.triangles().all(|triangle| {
                let own = bounds(triangle.corners.into_iter());
                !overlap(own, whole)
                    || !near.iter().any(|it| overlap(own, **it) && is_cut(**it, triangle.corners))
            })
    })
}

/// Whether the plane of a triangle passes through a box.
fn is_cut([min, max]: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    (min.midpoint(max) - a).dot(normal).abs() <= ((max - min) / 2.0).dot(normal.abs())
}
