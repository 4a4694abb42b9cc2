//! Triangles in a tree of boxes, for casting rays.
//!
//! Long triangles, such as the ground's, are set apart first. The rest are split at the median, so that no mesh can make
//! the tree deep or slow to build.

use bevy::prelude::*;

use super::EntityId;
use crate::character::model::bounds;

const LEAF_SIZE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    pub owner: Option<EntityId>,
}

/// Where a segment meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// From 0 at the segment's start to 1 at its end.
    pub share: f32,
    pub owner: Option<EntityId>,
    pub is_from_behind: bool,
}

/// In plain numbers, since a game's debug build spends most of a draft on these.
#[derive(Default)]
pub(super) struct Bounds([[f32; 3]; 2]);

pub(super) struct Segment {
    from: Vec3,
    way: Vec3,
    start: [f32; 3],
    per_metre: [f32; 3],
    /// For each axis, whether it meets a box's upper side first.
    is_falling: [bool; 3],
}

impl Segment {
    pub fn new(from: Vec3, to: Vec3) -> Self {
        let per_metre = (to - from).recip().to_array();
        Self {
            from,
            way: to - from,
            start: from.into(),
            per_metre,
            is_falling: per_metre.map(|it| it < 0.0),
        }
    }
}

struct Node {
    bounds: Bounds,
    /// The node after all that lie within this one.
    next: u32,
    /// The axis along which its first child comes before its second.
    axis: usize,
    /// A leaf's triangles. Empty for any other node.
    triangles: std::ops::Range<u32>,
}

pub(super) struct TriangleTree {
    /// Each is followed by those within it.
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
}

impl TriangleTree {
    pub fn new(all: Vec<Triangle>) -> Self {
        let middle = |triangle: &Triangle| triangle.corners.iter().sum::<Vec3>().to_array();
        let mut order: Vec<_> = all.iter().map(middle).zip(0..).collect();
        order.sort_by_cached_key(|(_, index)| all[*index as usize].size_class());
        let mut tree = Self { nodes: Vec::new(), triangles: Vec::with_capacity(all.len()) };
        if !all.is_empty() {
            tree.add(&all, &mut order);
        }
        tree
    }

    /// Adds the node that holds `items`, and gives its bounds.
    fn add(&mut self, all: &[Triangle], items: &mut [([f32; 3], u32)]) -> [Vec3; 2] {
        let (place, first) = (self.nodes.len(), self.triangles.len() as u32);
        self.nodes.push(Node { bounds: default(), next: 0, axis: 0, triangles: 0..0 });
        let [min, max] = if items.len() <= LEAF_SIZE {
            self.triangles.extend(items.iter().map(|(_, index)| all[*index as usize]));
            self.nodes[place].triangles = first..self.triangles.len() as u32;
            bounds(self.triangles[first as usize..].iter().flat_map(|it| it.corners))
        } else {
            let sampled = items.iter().step_by(items.len().div_ceil(64));
            let [low, high] = bounds(sampled.map(|(middle, _)| Vec3::from(*middle)));
            let class = |item: &([f32; 3], u32)| all[item.1 as usize].size_class();
            let (axis, mut half) = ((high - low).max_position(), items.len() / 2);
            let smallest = class(&items[0]);
            if smallest == class(&items[items.len() - 1]) {
                items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            } else {
                half = items.partition_point(|item| class(item) == smallest);
            }
            self.nodes[place].axis = axis;
            let (left, right) = items.split_at_mut(half);
            let [left, right] = [left, right].map(|half| self.add(all, half));
            [left[0].min(right[0]), left[1].max(right[1])]
        };
        (self.nodes[place].bounds, self.nodes[place].next) =
            (Bounds::new([min, max]), self.nodes.len() as u32);
        [min, max]
    }

    /// Tells `found` of the crossings before the share `limit`, in any order. It answers with the share beyond which none
    /// matter, and the least of those is given back.
    pub fn cross(
        &self,
        segment: &Segment,
        mut limit: f32,
        found: &mut impl FnMut(Crossing) -> f32,
    ) -> f32 {
        let (&Segment { from, way, per_metre, .. }, mut count) = (segment, self.nodes.len().min(1));
        // The nodes still to visit, the nearest on top. The tree is less deep than this.
        let mut open = [0_u32; 64];
        while count > 0 && limit > 0.0 {
            count -= 1;
            let (node, first) = (&self.nodes[open[count] as usize], open[count] + 1);
            if node.bounds.entry(segment, limit).is_none() {
                continue;
            }
            if first < node.next {
                let second = self.nodes[first as usize].next;
                let is_forward = per_metre[node.axis] > 0.0;
                [open[count], open[count + 1]] =
                    if is_forward { [second, first] } else { [first, second] };
                count += 2;
                continue;
            }
            for triangle in
                &self.triangles[node.triangles.start as usize..node.triangles.end as usize]
            {
                if let Some(crossing) = triangle.crossing(from, way).filter(|it| it.share < limit) {
                    limit = found(crossing).min(limit);
                }
            }
        }
        limit
    }
}

impl Bounds {
    pub fn new([min, max]: [Vec3; 2]) -> Self {
        // A flat box must not be missed by rounding.
        let slack = min.abs().max(max.abs()) * 1e-6 + 1e-5;
        Self([(min - slack).into(), (max + slack).into()])
    }

    /// The share of the segment at which it enters, if that is before `limit`.
    #[inline]
    pub fn entry(&self, segment: &Segment, limit: f32) -> Option<f32> {
        let Segment { start, per_metre, is_falling, .. } = segment;
        let (mut enter, mut leave, mut axis) = (0.0, limit, 0);
        while axis < 3 {
            let side = is_falling[axis] as usize;
            let near = (self.0[side][axis] - start[axis]) * per_metre[axis];
            let far = (self.0[1 - side][axis] - start[axis]) * per_metre[axis];
            enter = if near > enter { near } else { enter };
            leave = if far < leave { far } else { leave };
            axis += 1;
        }
        if enter <= leave { Some(enter) } else { None }
    }
}

impl Triangle {
    /// 0 up to 8 m long, and one more for each time that this grows eightfold.
    fn size_class(&self) -> u32 {
        let [min, max] = bounds(self.corners.into_iter());
        ((max - min).max_element() as u32).max(1).ilog2() / 3
    }

    /// By Möller and Trumbore's method.
    #[inline]
    pub fn crossing(&self, from: Vec3, way: Vec3) -> Option<Crossing> {
        let [a, b, c] = self.corners;
        let (ab, ac, offset) = (b - a, c - a, from - a);
        let across = way.cross(ac);
        let determinant = ab.dot(across);
        let u = offset.dot(across) / determinant;
        if !(0.0..=1.0).contains(&u) {
            return None;
        }
        let normal = offset.cross(ab);
        let (v, share) = (way.dot(normal) / determinant, ac.dot(normal) / determinant);
        let crossing = Crossing { share, owner: self.owner, is_from_behind: determinant < 0.0 };
        (v >= 0.0 && u + v <= 1.0 && share > 0.0).then_some(crossing)
    }
}
