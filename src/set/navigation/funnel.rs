//! The shortest line through a row of portals.

use bevy::prelude::*;

use super::terrain::Waypoint;

/// The edge between two polygons. Seen from the first, `right` is at the greater angle from the X axis.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    pub left: Waypoint,
    pub right: Waypoint,
}

impl From<Waypoint> for Portal {
    fn from(point: Waypoint) -> Self {
        Self { left: point, right: point }
    }
}

impl Portal {
    /// The point of it by which the way from `from` to `to` is shortest.
    pub fn crossing(&self, from: Vec2, to: Vec2) -> Vec2 {
        let Some(along) = (self.right.at - self.left.at).try_normalize() else {
            return self.left.at;
        };
        let [near, far] = [from, to].map(|it| (it - self.left.at).perp_dot(along).abs());
        let metres = (from.lerp(to, near / (near + far).max(1e-6)) - self.left.at).dot(along);
        self.left.at + along * metres.max(0.0).min(self.left.at.distance(self.right.at))
    }

    fn has(&self, point: Vec2) -> bool {
        let (left, right) = (self.left.at - point, self.right.at - point);
        left.perp_dot(right) == 0.0 && left.dot(right) <= 0.0
    }
}

/// The corners from `start` to the last portal, which has no width, with both ends.
pub(super) fn pulled_taut(start: Waypoint, portals: &[Portal]) -> Vec<Waypoint> {
    let (mut corners, mut next) = (vec![start], 0);
    while let Some((corner, place)) = next_corner(corners[corners.len() - 1].at, &portals[next..]) {
        corners.push(corner);
        next += place + 1;
    }
    corners.extend(portals.last().map(|it| it.left));
    corners
}

/// Where the line from `apex` first bends, with the place of that portal.
fn next_corner(apex: Vec2, portals: &[Portal]) -> Option<(Waypoint, usize)> {
    let mut ahead = portals.iter().enumerate().skip_while(|(_, it)| it.has(apex));
    let (place, first) = ahead.next()?;
    let (mut left, mut right) = ((first.left, place), (first.right, place));
    let turn = |from: Waypoint, to: Waypoint| (from.at - apex).perp_dot(to.at - apex);
    // Seen from its side, a portal is entered by its nearer end.
    if turn(first.left, first.right) <= 0.0 {
        let is_left = first.left.at.distance_squared(apex) < first.right.at.distance_squared(apex);
        return Some(if is_left { left } else { right });
    }
    for (place, portal) in ahead {
        if turn(right.0, portal.right) <= 0.0 {
            if turn(left.0, portal.right) < 0.0 {
                return Some(left);
            }
            right = (portal.right, place);
        }
        if turn(left.0, portal.left) >= 0.0 {
            if turn(right.0, portal.left) > 0.0 {
                return Some(right);
            }
            left = (portal.left, place);
        }
    }
    None
}
