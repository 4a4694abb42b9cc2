//! Finding where to sit on a thing, and which way, from its triangles.

use bevy::prelude::*;

use crate::character::model::bounds;

/// Points along each side at which its top is looked at.
const GRID: usize = 24;

/// In heights of the sitter: the lowest and the highest that a seat likely is, and how uneven.
const LOWEST: f32 = 0.1;
const HIGHEST: f32 = 0.6;
const ROUGHNESS: f32 = 0.03;

/// The surface to sit on, in the axes of the triangles.
pub(super) struct Surface {
    pub middle: Vec3,
    /// Half its size along X and Z.
    pub half: Vec2,
    /// The level way from its back, if it has one.
    pub front: Option<Vec2>,
    /// The height of its foot.
    pub floor: f32,
}

impl Surface {
    /// For somebody of `height`. `None` if it has no top.
    pub fn find(triangles: &[[Vec3; 3]], height: f32) -> Option<Self> {
        let [min, max] = bounds(triangles.iter().flatten().copied());
        let cell = (max - min).xz() / GRID as f32;
        // Not a canopy, nor the top of a high back.
        let mut tops = tops(triangles, min.xz(), cell, min.y + HIGHEST * height);
        let raised = tops.iter().filter(|top| top.y > min.y + LOWEST * height).count();
        if raised > GRID * GRID / 12 {
            tops.retain(|top| top.y > min.y + LOWEST * height);
        } else if tops.len() < GRID * GRID / 4 {
            tops = self::tops(triangles, min.xz(), cell, f32::MAX);
        }
        tops.sort_by(|a, b| a.y.total_cmp(&b.y));
        let level = |from: usize| {
            &tops[from..tops.partition_point(|top| top.y <= tops[from].y + ROUGHNESS * height)]
        };
        let level = (0..tops.len()).map(level).max_by_key(|level| level.len())?;
        let [low, high] = bounds(level.iter().copied());
        let (middle, half) =
            (low.midpoint(high).with_y(level[level.len() / 2].y), ((high - low).xz() + cell) / 2.0);

        let (mut area, mut moment) = (0.0, Vec2::ZERO);
        for &[a, b, c] in triangles {
            let (lowest, highest) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
            let above =
                (highest - middle.y - 2.0 * ROUGHNESS * height) / (highest - lowest).max(1e-6);
            let own = (b - a).cross(c - a).length() / 2.0 * above.clamp(0.0, 1.0);
            (area, moment) = (area + own, moment + ((a + b + c) / 3.0 - middle).xz() * own);
        }
        let back = moment / area / half;
        let axis = back.abs().max_position();
        let has_back = area > 0.4 * half.element_product() && back[axis].abs() > 0.25;
        let front = has_back.then(|| -Vec2::AXES[axis] * back[axis].signum());
        Some(Self { middle, half, front, floor: min.y })
    }

    /// The way to face on it, for somebody who would like `wish`.
    pub fn facing(&self, wish: Vec2) -> Vec2 {
        let across = Vec2::AXES[self.half.min_position()];
        let is_bench = self.half.max_element() > 1.5 * self.half.min_element();
        let on_bench = is_bench.then(|| across * across.dot(wish).signum());
        self.front.or(on_bench).unwrap_or(wish.normalize_or(across))
    }

    /// From the point that is `from` its middle to the side of the box round it, along `way`.
    pub fn reach(&self, from: Vec2, way: Vec2) -> f32 {
        ((self.half - from * way.signum()) / way.abs()).min_element()
    }

    /// From its middle to its edge along `way`, if it is about round.
    pub fn depth(&self, way: Vec2) -> f32 {
        (way / self.half).length_recip()
    }
}

/// The highest point below `limit` over the middle of each cell that has one.
fn tops(triangles: &[[Vec3; 3]], corner: Vec2, cell: Vec2, limit: f32) -> Vec<Vec3> {
    let mut all = vec![None::<Vec3>; GRID * GRID];
    for &[a, b, c] in triangles {
        let [first, last] = bounds([a, b, c].into_iter())
            .map(|it| ((it.xz() - corner) / cell).as_uvec2().min(UVec2::splat(GRID as u32 - 1)));
        let (ab, ac) = ((b - a).xz(), (c - a).xz());
        for at in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| UVec2::new(x, z)))
        {
            let offset = corner + (at.as_vec2() + 0.5) * cell - a.xz();
            let (u, v) =
                (offset.perp_dot(ac) / ab.perp_dot(ac), ab.perp_dot(offset) / ab.perp_dot(ac));
            let (point, top) =
                (a + (b - a) * u + (c - a) * v, &mut all[at.x as usize * GRID + at.y as usize]);
            let is_within = u.min(v) >= -1e-5 && u + v <= 1.0 + 1e-5;
            if is_within && point.y <= limit && top.is_none_or(|top| top.y < point.y) {
                *top = Some(point);
            }
        }
    }
    all.into_iter().flatten().collect()
}
