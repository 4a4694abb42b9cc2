//! A smooth path through points that may be spaced very unevenly.
//!
//! Unlike the uniform Catmull-Rom spline, the centripetal one never loops or runs backward within a span.

use bevy::{math::cubic_splines::InsufficientDataError, prelude::*};

/// Whether `points` go round and end where they began.
pub(crate) fn is_ring(points: &[Vec3]) -> bool {
    matches!(points, [first, _, _, .., last] if first.distance(*last) < 1e-3)
}

/// The Bézier points of the way from `points[span]` to the next.
fn control_points(points: &[Vec3], span: usize, is_ring: bool) -> [Vec3; 4] {
    let (b, c) = (points[span], points[span + 1]);
    let across_seam = |index: usize| is_ring.then(|| points[index]);
    let a = span.checked_sub(1).map(|before| points[before]).or(across_seam(points.len() - 2));
    let d = points.get(span + 2).copied().or(across_seam(1));
    let (a, d) = (a.unwrap_or(2.0 * b - c), d.unwrap_or(2.0 * c - b));
    let [before, middle, after] =
        [(a, b), (b, c), (c, d)].map(|(p, q)| p.distance(q).sqrt().max(1e-4));
    let leaving = (b - a) / before - (c - a) / (before + middle) + (c - b) / middle;
    let arriving = (c - b) / middle - (d - b) / (middle + after) + (d - c) / after;
    [b, b + leaving * middle / 3.0, c - arriving * middle / 3.0, c]
}

/// The point at `share` of the way from `points[span]` to the next.
pub(crate) fn point_on(points: &[Vec3], span: usize, share: f32) -> Vec3 {
    let [b, near, far, c] = control_points(points, span, false);
    let [first, second, third] = [b.lerp(near, share), near.lerp(far, share), far.lerp(c, share)];
    first.lerp(second, share).lerp(second.lerp(third, share), share)
}

/// The whole path, with a segment for each span. A ring has no corner at its seam.
pub(crate) fn curve(points: &[Vec3]) -> Result<CubicCurve<Vec3>, InsufficientDataError> {
    let spans = (0..points.len().saturating_sub(1))
        .map(|span| control_points(points, span, is_ring(points)));
    // With too few points, the uniform spline has the error for it.
    CubicBezier::new(spans)
        .to_curve()
        .or_else(|_| CubicCardinalSpline::new_catmull_rom(points.iter().copied()).to_curve())
}
