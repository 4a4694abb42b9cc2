//! Keeping the edges of a 2D view inside the level.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Frame,
    damping::{DAMPING, EasedShift},
};

/// The most corners of a polygon. The search for a place in it grows with their square.
pub const MAX_LIMIT_CORNERS: usize = 64;

/// Keeps all that a camera shows inside an area of the world's XY plane.
///
/// Along an axis on which the view is larger than the area, it is centred. Shake may show a little more.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewLimits {
    bounds: Rect,
    /// `None` for all of `bounds`.
    outline: Option<Arc<[Vec2]>>,
    /// The rate per second at which the view glides when its limits are replaced or removed. Default: 6.
    pub damping: Option<f32>,
}

#[derive(Default)]
pub(super) struct Limiting {
    limits: Option<ViewLimits>,
    /// The middle and the half size of the view that was asked for.
    asked: (Vec2, Vec2),
    shift: EasedShift,
}

impl ViewLimits {
    /// A rectangle, in the world's units.
    pub fn rect(area: Rect) -> Self {
        Self { bounds: Rect::from_corners(area.min, area.max), outline: None, damping: DAMPING }
    }

    /// A polygon, which may be concave. The view stays out of any part that is too narrow for it.
    ///
    /// With fewer than three corners, or more than [`MAX_LIMIT_CORNERS`], it is the rectangle round them, and a warning.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let corners: Arc<[Vec2]> =
            corners.into_iter().filter(|corner| corner.is_finite()).collect();
        let boxes = corners.iter().map(|&corner| Rect::from_corners(corner, corner));
        let bounds = boxes
            .reduce(|all, one| all.union(one))
            .unwrap_or(Rect::from_center_size(Vec2::ZERO, Vec2::MAX));
        let is_usable = (3..=MAX_LIMIT_CORNERS).contains(&corners.len());
        if !is_usable {
            warn!(
                "`ViewLimits` takes 3 to {MAX_LIMIT_CORNERS} corners, not {}, so it is the rectangle round them",
                corners.len()
            );
        }
        Self { outline: is_usable.then_some(corners), ..Self::rect(bounds) }
    }

    /// The corners of the area, in order.
    pub fn corners(&self) -> Vec<Vec2> {
        let Rect { min, max } = self.bounds;
        self.outline
            .as_deref()
            .map_or_else(|| vec![min, min.with_x(max.x), max, min.with_y(max.y)], <[_]>::to_vec)
    }

    /// The middle of the nearest view of this `half` size that is inside.
    fn nearest(&self, centre: Vec2, half: Vec2) -> Vec2 {
        let half = half.min(self.bounds.half_size());
        let in_bounds = centre.max(self.bounds.min + half).min(self.bounds.max - half);
        let Some(outline) = &self.outline else { return in_bounds };
        // A view that fits nowhere is placed as a smaller one would be.
        let mut sizes = std::iter::successors(Some(half), |half| Some(half * 0.8)).take(8);
        sizes.find_map(|half| Fit { outline, half }.nearest(centre)).unwrap_or(in_bounds)
    }

    pub(super) fn apply(limits: Option<Self>, frame: &mut Frame, limiting: &mut Limiting) {
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| (frame.view.rotation * axis).xy().abs());
        let upright =
            frame.half_extent(frame.view.depth_of(frame.target.unwrap_or_default()).abs());
        let (centre, half) = (frame.view.position.xy(), right * upright.x + up * upright.y);
        let nearest = limits.as_ref().map(|limits| limits.nearest(centre, half));
        let needed = (nearest.filter(|at| at.is_finite()).unwrap_or(centre) - centre).extend(0.0);

        // Round a concave corner, the nearest place jumps.
        let (last_centre, last_half) = std::mem::replace(&mut limiting.asked, (centre, half));
        let explained =
            4.0 * (centre.distance(last_centre) + half.distance(last_half)) + 0.01 * half.y;
        let has_jumped =
            limiting.shift.last().is_some_and(|last| last.distance(needed) > explained);
        limiting.shift.rate = limits.as_ref().map_or(limiting.shift.rate, |limits| limits.damping);
        let shift =
            limiting.shift.toward(needed, has_jumped || limits != limiting.limits, frame.dt);
        limiting.limits = limits;
        // Against an edge the view must stand quite still, which adding a shift would round away.
        frame.view.position = match nearest.filter(|at| shift == needed && at.is_finite()) {
            Some(nearest) => nearest.extend(frame.view.position.z),
            None => frame.view.position + shift,
        };
    }
}

/// A rectangle of some half size, to be placed inside a polygon.
struct Fit<'a> {
    outline: &'a [Vec2],
    half: Vec2,
}

impl Fit<'_> {
    fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        self.outline.iter().zip(self.outline.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
    }

    fn is_inside(&self, centre: Vec2) -> bool {
        // Touching is allowed.
        let half = self.half - (self.half.max_element() * 1e-4 + centre.abs().max_element() * 1e-6);
        let crosses_view = |[from, to]: [Vec2; 2]| {
            let normal = (to - from).perp();
            (from.min(to).cmplt(centre + half) & from.max(to).cmpgt(centre - half)).all()
                && (from - centre).dot(normal).abs() < half.dot(normal.abs())
        };
        let passes_right = |&[from, to]: &[Vec2; 2]| {
            (from.y > centre.y) != (to.y > centre.y)
                && from.x.lerp(to.x, (centre.y - from.y) / (to.y - from.y)) > centre.x
        };
        !self.edges().any(crosses_view) && self.edges().filter(passes_right).count() % 2 == 1
    }

    /// The stretches along which the middle slides while the rectangle touches an edge or a corner.
    fn slides(&self) -> impl Iterator<Item = [Vec2; 2]> + Clone {
        let (half, across) = (self.half, self.half * Vec2::new(1.0, -1.0));
        self.edges().flat_map(move |[from, to]| {
            let out = half * (to - from).perp().signum();
            let sides = [[half, across], [across, -half], [-half, -across], [-across, half]];
            [[from + out, to + out], [from - out, to - out]]
                .into_iter()
                .chain(sides.map(|side| side.map(|end| from + end)))
        })
    }

    /// The nearest place lies on one slide, or where two of them cross.
    fn nearest(&self, centre: Vec2) -> Option<Vec2> {
        if self.is_inside(centre) {
            return Some(centre);
        }
        let closest = |[from, to]: [Vec2; 2]| {
            from + (to - from)
                * ((centre - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0)
        };
        let distance =
            |best: Option<Vec2>| best.map_or(f32::INFINITY, |at| at.distance_squared(centre));
        let better = |best, at: Vec2| {
            if distance(Some(at)) < distance(best) && self.is_inside(at) { Some(at) } else { best }
        };
        let best = self.slides().map(closest).fold(None, better);
        let near = self.slides().filter(|slide| distance(Some(closest(*slide))) < distance(best));
        let crossings = near.clone().enumerate().flat_map(|(index, [a, b])| {
            near.clone().take(index).map(move |[c, d]| {
                a + (b - a) * ((c - a).perp_dot(d - c) / (b - a).perp_dot(d - c))
            })
        });
        crossings.fold(best, better)
    }
}
