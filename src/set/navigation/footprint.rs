//! The ground that a thing or a person takes up.

use std::ops::RangeInclusive;

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
};

use super::WalkerSize;
use crate::{
    base::hierarchy::isometry,
    character::{
        Character,
        model::{bounds, corners},
    },
};

/// An upright box with rounded edges. A person's is a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint {
    pub middle: Vec2,
    /// The way of its first side.
    axis: Vec2,
    half_size: Vec2,
    pub radius: f32,
    pub bottom: f32,
    pub top: f32,
}

impl Footprint {
    pub fn column(foot: Vec3, radius: f32, height: f32) -> Self {
        let (bottom, top) = (foot.y, foot.y + height);
        Self { middle: foot.xz(), axis: Vec2::X, half_size: Vec2::ZERO, radius, bottom, top }
    }

    /// That of `character` under `transform`. `None` for a sprite, and with no mesh.
    pub fn of_character(character: &Character, transform: GlobalTransform) -> Option<Self> {
        let body = character.physique.as_ref().filter(|_| !character.is_flat)?;
        let (scale, lift) = (character.scale(transform), character.origin_height(transform)?);
        let foot = transform.translation() - Vec3::Y * lift;
        Some(Self::column(foot, body.radius * scale.x, body.height() * scale.y))
            .filter(|it| foot.is_finite() && (it.radius + it.top).is_finite())
    }

    /// The column of a walker under `transform`. A set describes only those with a skeleton, so the rest go by the box round them.
    pub fn of_walker(
        character: Option<&Character>,
        extent: impl FnOnce() -> Option<Aabb3d>,
        transform: GlobalTransform,
    ) -> Option<Self> {
        if let Some(character) = character.filter(|it| it.is_somebody() || it.is_flat) {
            return Self::of_character(character, transform);
        }
        let own = Self::of_box(extent()?, isometry(transform));
        Some(Self::column(
            transform.translation().with_y(own.bottom),
            own.width() / 2.0,
            own.top - own.bottom,
        ))
    }

    /// That of a box in the axes of `pose`.
    pub fn of_box(own: Aabb3d, pose: Isometry3d) -> Self {
        let axis = (pose.rotation * Vec3::X).xz().normalize_or(Vec2::X);
        let upright = corners(own.min.into(), own.max.into()).map(|corner| {
            let corner = pose * corner;
            Vec3::new(corner.xz().dot(axis), corner.y, corner.xz().dot(axis.perp()))
        });
        let [min, max] = bounds(upright.into_iter());
        let middle = (pose * Vec3::from(own.center())).xz();
        let half_size = ((max - min).xz() / 2.0).max(Vec2::ZERO);
        Self { middle, axis, half_size, radius: 0.0, bottom: min.y, top: max.y }
    }

    /// Metres along its longer side.
    pub fn width(&self) -> f32 {
        2.0 * (self.half_size.max_element() + self.radius)
    }

    /// Whether it is more than a rug or a piece of floor.
    pub fn stands_out(&self) -> bool {
        self.top - self.bottom > 0.05 * self.width()
    }

    pub(in crate::set) fn stands_in(&self, [min, max]: [Vec3; 2]) -> bool {
        self.middle.cmpge(min.xz()).all() && self.middle.cmple(max.xz()).all()
    }

    /// Its point that is nearest to `point`, before its edges are rounded.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let offset = point - self.middle;
        let own = Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()));
        let own = own.max(-self.half_size).min(self.half_size);
        self.middle + self.axis * own.x + self.axis.perp() * own.y
    }

    /// Metres from its side to `point`. Within it, that is 0 or less.
    pub fn gap(&self, point: Vec2) -> f32 {
        self.nearest(point).distance(point) - self.radius
    }

    /// The highest ground just round it, whose origin is at the height `origin`. `ground` gives the first height under a point.
    ///
    /// Under it, its own mesh would be met. Its origin may be far from that, and its roots under the ground.
    pub fn floor(&self, origin: f32, ground: impl FnMut(Vec3) -> Option<f32>) -> Option<f32> {
        /// Metres from its side, and above its base.
        const MARGIN: f32 = 0.1;
        let base = origin.min(self.top).max(self.bottom) + MARGIN;
        let round = self.round(MARGIN).map(|it| it.extend(base).xzy());
        round.into_iter().filter_map(ground).reduce(f32::max)
    }

    /// A point `gap` metres from each of its sides.
    pub(super) fn round(&self, gap: f32) -> [Vec2; 4] {
        let reach = self.half_size + self.radius + gap;
        let (along, across) = (self.axis * reach.x, self.axis.perp() * reach.y);
        [along, across, -along, -across].map(|it| self.middle + it)
    }

    /// The heights at which a walker is beside it, if the ground under it is at `floor`. That may be a table's top.
    pub fn floors(&self, floor: f32, size: WalkerSize) -> RangeInclusive<f32> {
        (self.bottom - size.height()).min(floor - size.climb())
            ..=self.bottom.max(floor) + size.climb()
    }

    /// Whether it is in the way of a walker whose feet are at the height `feet`.
    pub fn is_level_with(&self, feet: f32, size: WalkerSize) -> bool {
        self.top > feet + size.kerb() && self.bottom < feet + size.headroom()
    }

    /// The column that a walker's axis keeps out of. It is narrowed so that none of `ends` is in it.
    pub(super) fn kept_clear_by(&self, size: WalkerSize, ends: [Vec3; 2]) -> Option<Self> {
        let near = ends.iter().filter(|end| self.is_level_with(end.y, size));
        let rooms = near.map(|end| end.xz().distance(self.middle) - size.cell());
        // Whatever is far larger than the walker is a vehicle or a place.
        let is_somebody = self.radius < 2.0 * size.height();
        Some(Self { radius: rooms.fold(self.radius + size.radius(), f32::min), ..*self })
            .filter(|it| is_somebody && it.radius > size.cell())
    }

    /// Whether `foot` is in this column.
    pub(super) fn holds(&self, foot: Vec3, size: WalkerSize) -> bool {
        foot.xz().distance_squared(self.middle) < self.radius * self.radius
            && self.is_level_with(foot.y, size)
    }

    /// Whether `foot` is so far in this column that more than sleeves would touch.
    pub(super) fn is_brushed_at(&self, foot: Vec3, size: WalkerSize) -> bool {
        Self { radius: 0.8 * self.radius, ..*self }.holds(foot, size)
    }
}
