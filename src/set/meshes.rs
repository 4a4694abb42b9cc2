//! A level's triangles, of which only those near a cast are ever put in order.
//!
//! The level is halved again and again, as casts reach into it. So a scene in one corner of an island costs what that corner does.

use std::{
    sync::{Arc, OnceLock},
    task::Poll,
};

use bevy::{
    math::Affine3A,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    EntityId,
    triangles::{Bounds, Crossing, Segment, Triangle, TriangleTree},
};
use crate::character::{
    model::{bounds, corners},
    positions,
};

/// Triangles up to which a part of the level gets one tree.
const CELL_SIZE: usize = 16_384;

/// A mesh in its own axes.
pub(crate) struct Shape {
    vertices: Vec<Vec3>,
    /// Three for each triangle.
    indices: Vec<u32>,
    pub(super) bounds: [Vec3; 2],
    /// Whether it only stands for a mesh that cannot be read.
    pub(super) is_box: bool,
    fingerprint: OnceLock<u64>,
}

impl Shape {
    /// With no `indices`, the vertices are taken in order.
    pub fn new(vertices: Vec<Vec3>, indices: Option<Vec<u32>>, is_strip: bool) -> Arc<Self> {
        let mut indices = indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
        if is_strip {
            let wound = |(n, &[a, b, c]): (usize, &[u32; 3])| [[a, b, c], [b, a, c]][n % 2];
            indices = indices.array_windows().enumerate().flat_map(wound).collect();
        }
        let bounds = bounds(vertices.iter().copied());
        Arc::new(Self { vertices, indices, bounds, is_box: false, fingerprint: default() })
    }

    /// `None` if it is kept only on the GPU. Lines and points have no triangles.
    pub fn of_mesh(mesh: &Mesh) -> Option<Arc<Self>> {
        let points = positions(mesh)?;
        let is_strip = mesh.primitive_topology() == PrimitiveTopology::TriangleStrip;
        let indices = match is_strip || mesh.primitive_topology() == PrimitiveTopology::TriangleList
        {
            true => mesh.try_indices().ok().map(|all| all.iter().map(|it| it as u32).collect()),
            false => Some(Vec::new()),
        };
        Some(Self::new(points.iter().copied().map(Vec3::from).collect(), indices, is_strip))
    }

    /// The box between two corners.
    pub fn of_bounds([min, max]: [Vec3; 2]) -> Arc<Self> {
        const SIDES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let indices = SIDES.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
        let vertices = corners(min, max).into();
        Arc::new(Self {
            vertices,
            indices,
            bounds: [min, max],
            is_box: true,
            fingerprint: default(),
        })
    }

    /// The same for two that have the same triangles.
    fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let numbers = self.vertices.iter().flat_map(|it| it.to_array().map(f32::to_bits));
            mixed(0, numbers.chain(self.indices.iter().copied()))
        })
    }

    /// How many triangles it has.
    pub(super) fn len(&self) -> usize {
        self.indices.len() / 3
    }

    /// Those of its triangles that are `wanted`, put at `place`.
    pub(super) fn triangles(
        &self,
        place: Affine3A,
        owner: Option<EntityId>,
        wanted: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Triangle> {
        let is_mirrored = place.matrix3.determinant() < 0.0;
        let corner = move |index: u32| {
            Some(place.transform_point3(*self.vertices.get(index as usize)?))
                .filter(|it| it.is_finite())
        };
        wanted.filter_map(move |triangle| {
            let [a, b, c] = self.indices.as_chunks().0[triangle];
            let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
            Some(Triangle { corners: [corner(a)?, corner(b)?, corner(c)?], owner })
        })
    }
}

/// A mesh on its way to a [`Shape`], for a frame that has no time to copy all of it.
#[derive(Default)]
pub(super) struct ShapeCopy {
    vertices: Vec<Vec3>,
    indices: Vec<u32>,
    bounds: Option<[Vec3; 2]>,
}

impl ShapeCopy {
    /// Copies some more. It ends as [`Shape::of_mesh`] does.
    pub fn go_on(&mut self, mesh: &Mesh) -> Poll<Option<Arc<Shape>>> {
        /// Vertices or indices at a time.
        const SLICE: usize = 16_384;
        fn next<'a, T, U>(from: &'a [T], to: &mut Vec<U>) -> &'a [T] {
            let rest = from.get(to.len()..).unwrap_or_default();
            to.reserve_exact(rest.len());
            &rest[..rest.len().min(SLICE)]
        }
        let is_list = mesh.primitive_topology() == PrimitiveTopology::TriangleList;
        let Some(points) = positions(mesh).filter(|_| is_list) else {
            return Poll::Ready(Shape::of_mesh(mesh));
        };
        let Self { vertices, indices, bounds: whole } = self;
        let (more, before) = (next(points, vertices), indices.len());
        vertices.extend(more.iter().copied().map(Vec3::from));
        let [min, max] = bounds(more.iter().copied().map(Vec3::from));
        *whole = Some(whole.map_or([min, max], |[low, high]| [low.min(min), high.max(max)]));
        match mesh.try_indices() {
            Ok(Indices::U16(all)) => {
                let more = next(all, indices);
                indices.extend(more.iter().copied().map(u32::from))
            }
            Ok(Indices::U32(all)) => {
                let more = next(all, indices);
                indices.extend_from_slice(more)
            }
            Err(_) => indices.extend(before as u32..vertices.len() as u32),
        }
        if !more.is_empty() || indices.len() > before {
            return Poll::Pending;
        }
        let Self { vertices, indices, bounds } = std::mem::take(self);
        let shape =
            |bounds| Shape { vertices, indices, bounds, is_box: false, fingerprint: default() };
        Poll::Ready(bounds.map(shape).map(Arc::new))
    }
}

/// A quick hash of `numbers`, from `hash` on.
fn mixed(hash: u64, numbers: impl Iterator<Item = u32>) -> u64 {
    numbers.fold(hash, |hash, number| {
        let product = (hash ^ u64::from(number)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 29
    })
}

/// One use of a mesh, or a part of that.
#[derive(Clone)]
pub(super) struct Piece {
    shape: Arc<Shape>,
    place: Affine3A,
    pub owner: Option<EntityId>,
    /// `None` for all of its triangles.
    part: Option<Arc<[u32]>>,
    pub bounds: [Vec3; 2],
}

impl Piece {
    pub fn new(
        shape: Arc<Shape>,
        place: Affine3A,
        owner: Option<EntityId>,
        bounds: [Vec3; 2],
    ) -> Self {
        Self { shape, place, owner, part: None, bounds }
    }

    /// The same for two uses of a whole mesh whose triangles are in the same places.
    pub fn fingerprint(&self) -> u64 {
        mixed(self.shape.fingerprint(), self.place.to_cols_array().into_iter().map(f32::to_bits))
    }

    /// Whether it only stands for a mesh that cannot be read.
    pub fn is_box(&self) -> bool {
        self.shape.is_box
    }

    fn len(&self) -> usize {
        self.part.as_ref().map_or(self.shape.len(), |part| part.len())
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|at| self.part.as_ref().map_or(at, |part| part[at] as usize))
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.shape.triangles(self.place, self.owner, self.numbers())
    }

    /// Its triangles on either side of their median.
    fn halves(&self) -> [Self; 2] {
        let [min, max] = self.bounds;
        let (Shape { vertices, indices, .. }, axis) = (&*self.shape, (max - min).max_position());
        let along = Vec3::from(self.place.matrix3.row(axis));
        let key = |number: usize| {
            vertices.get(indices[3 * number] as usize).map_or(0.0, |it| it.dot(along))
        };
        let mut order: Vec<_> = self.numbers().map(|number| (key(number), number as u32)).collect();
        order.select_nth_unstable_by(self.len() / 2, |a, b| a.0.total_cmp(&b.0));
        let (first, second) = order.split_at(self.len() / 2);
        [first, second].map(|half| {
            let part = Self { part: Some(half.iter().map(|it| it.1).collect()), ..self.clone() };
            Self { bounds: bounds(part.triangles().flat_map(|it| it.corners)), ..part }
        })
    }
}

pub(super) struct Meshes {
    pieces: Vec<Piece>,
    pub triangle_count: usize,
    bounds: Bounds,
    /// It is worked out at the first cast that enters it, which may be on another thread.
    inside: OnceLock<Inside>,
}

enum Inside {
    Tree(TriangleTree),
    Halves([Arc<Meshes>; 2]),
}

impl Meshes {
    pub fn new(pieces: Vec<Piece>) -> Self {
        Self {
            triangle_count: pieces.iter().map(Piece::len).sum(),
            bounds: Bounds::new(bounds(pieces.iter().flat_map(|piece| piece.bounds))),
            inside: OnceLock::new(),
            pieces,
        }
    }

    /// Both together. What each has put in order stays so.
    pub fn joined(halves: [Arc<Self>; 2]) -> Self {
        let whole = Self::new([halves[0].pieces(), halves[1].pieces()].concat());
        Self { inside: Inside::Halves(halves).into(), ..whole }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    fn inside(&self) -> Inside {
        if self.triangle_count <= CELL_SIZE {
            return Inside::Tree(TriangleTree::new(
                self.pieces.iter().flat_map(Piece::triangles).collect(),
            ));
        }
        let is_bulk =
            |piece: &Piece| piece.len() > self.triangle_count / 2 && piece.len() > CELL_SIZE / 2;
        let mut pieces: Vec<_> = self.pieces.iter().filter(|it| !is_bulk(it)).cloned().collect();
        pieces.extend(self.pieces.iter().filter(|it| is_bulk(it)).flat_map(Piece::halves));
        let size = |[min, max]: [Vec3; 2]| max - min;
        let whole = size(bounds(pieces.iter().flat_map(|piece| piece.bounds)));
        let axis = whole.max_position();
        // A sky or a sea would make both halves as large as the whole.
        let is_vast = |piece: &Piece| size(piece.bounds)[axis] > 0.8 * whole[axis];
        let middle = |piece: &Piece| piece.bounds[0][axis] + piece.bounds[1][axis];
        pieces.sort_by(|a, b| is_vast(b).cmp(&is_vast(a)).then(middle(a).total_cmp(&middle(b))));
        let sums = pieces.iter().scan(0, |sum, piece| {
            *sum += piece.len();
            Some(*sum)
        });
        let half = match pieces.partition_point(is_vast) {
            vast if (1..pieces.len()).contains(&vast) => vast,
            _ => sums.take_while(|sum| *sum <= self.triangle_count / 2).count().max(1),
        };
        let second = pieces.split_off(half);
        Inside::Halves([pieces, second].map(|half| Self::new(half).into()))
    }

    /// The corners of the triangles whose owners are `wanted`.
    pub fn triangles(&self, wanted: impl Fn(EntityId) -> bool) -> impl Iterator<Item = [Vec3; 3]> {
        let pieces = self.pieces.iter().filter(move |piece| piece.owner.is_some_and(&wanted));
        pieces.flat_map(Piece::triangles).map(|it| it.corners)
    }

    /// Tells `found` of the crossings between `from` and `to`, in any order. It answers with the share beyond which none matter.
    pub fn cross(&self, from: Vec3, to: Vec3, mut found: impl FnMut(Crossing) -> f32) {
        let segment = Segment::new(from, to);
        if (to - from).is_finite() && self.bounds.entry(&segment, 1.0).is_some() {
            self.cross_within(&segment, 1.0, &mut found);
        }
    }

    /// Whether a cast between `from` and `to` would find all in order that it enters, and so be quick.
    pub fn is_ready_for(&self, from: Vec3, to: Vec3) -> bool {
        match self.inside.get() {
            _ if self.bounds.entry(&Segment::new(from, to), 1.0).is_none() => true,
            Some(Inside::Halves(halves)) => halves.iter().all(|it| it.is_ready_for(from, to)),
            inside => inside.is_some(),
        }
    }

    /// Puts all in order that a cast between `from` and `to` enters.
    pub fn prepare(&self, from: Vec3, to: Vec3) {
        self.cross(from, to, |_| 1.0);
    }

    /// Gives the share beyond which no crossing matters any more.
    fn cross_within(
        &self,
        segment: &Segment,
        mut limit: f32,
        found: &mut impl FnMut(Crossing) -> f32,
    ) -> f32 {
        match self.inside.get_or_init(|| self.inside()) {
            Inside::Tree(tree) => tree.cross(segment, limit, found),
            Inside::Halves(halves) => {
                let entries =
                    halves.each_ref().map(|it| it.bounds.entry(segment, limit).unwrap_or(f32::MAX));
                for half in if entries[1] < entries[0] { [1, 0] } else { [0, 1] } {
                    if entries[half] <= limit {
                        limit = halves[half].cross_within(segment, limit, found);
                    }
                }
                limit
            }
        }
    }
}
