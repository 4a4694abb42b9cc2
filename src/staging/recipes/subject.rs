//! Whom a recipe frames.

use bevy::{
    camera::primitives::Aabb,
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::*,
};

use crate::{
    base::{
        curve::unit_rotation,
        hierarchy::{family, world_pose, world_transform},
        names::name_of,
    },
    character::{Actor, Character, Proportions, model::placed_corners},
    sequence::TargetRef,
};

/// Something to film: where it stands, which way it faces, and how large it is.
///
/// An entity faces as its [`Character`] does, and shots of somebody are sized by their head and body. Any other faces its own −Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    name: Option<String>,
    pose: Isometry3d,
    /// Metres, in its own axes.
    bounds: Aabb3d,
    front: Vec3,
    proportions: Option<Proportions>,
    /// Metres, in its own axes, from where it has its eyes as it stands to where its pose has them.
    shift: Vec3,
}

impl Subject {
    /// A subject at `pose` in the world, with `bounds` in metres along its own axes.
    pub fn new(pose: Isometry3d, bounds: Aabb3d) -> Self {
        let position = Some(pose.translation).filter(|at| at.is_finite()).unwrap_or_default();
        let half = bounds.half_size().abs();
        let is_usable = (bounds.center() + half).is_finite() && half.max_element() > 1e-4;
        Self {
            name: None,
            pose: Isometry3d::new(position, unit_rotation(pose.rotation).unwrap_or_default()),
            bounds: if is_usable {
                Aabb3d::new(bounds.center(), half)
            } else {
                Aabb3d::new(Vec3::ZERO, Vec3::splat(0.5))
            },
            front: Vec3::NEG_Z,
            proportions: None,
            shift: Vec3::ZERO,
        }
    }

    /// `entity`, measured by its meshes and those below it. With none it is a metre across.
    ///
    /// Somebody who sits, kneels or lies is framed in that pose.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let (standing, actor) = (Self::standing(world, entity)?, Actor::of(world, entity));
        let shift = actor.eye_shift(world).filter(|_| standing.proportions.is_some());
        Some(Self { shift: actor.character.stance * shift.unwrap_or_default(), ..standing })
    }

    /// As [`Self::of`], whatever pose it is in just now.
    pub(crate) fn standing(world: &World, entity: Entity) -> Option<Self> {
        let pose = world_pose(world, entity)?;
        let to_own = pose.inverse();
        let measure = |part| {
            let (aabb, transform) = world.get::<Aabb>(part).zip(world_transform(world, part))?;
            let corners =
                placed_corners([aabb.min().into(), aabb.max().into()], transform.affine());
            Some(Aabb3d::from_point_cloud(to_own, corners.into_iter()))
        };
        let bounds = family(world, entity)
            .into_iter()
            .filter_map(measure)
            .reduce(|all, one| all.merge(&one));
        let (character, transform) =
            (Character::of(world, entity), world_transform(world, entity)?);
        let physique = character.physique.as_ref().filter(|_| character.is_somebody());
        let of_body = physique.and_then(|_| character.bounds(transform));
        let subject =
            Self::new(pose, of_body.or(bounds).unwrap_or(Aabb3d::new(Vec3::ZERO, Vec3::ZERO)));
        Some(Self {
            name: name_of(world, entity).map(String::from),
            front: to_own.rotation * transform.affine().transform_vector3(*character.forward()),
            proportions: physique
                .map(|body| Proportions::of(body, character.scale(transform)))
                .filter(|it| it.top > 1e-4),
            ..subject
        })
    }

    /// Makes shots follow the entity of this `Name`. Without one they aim at a fixed point.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Says which of its own axes is its front.
    #[must_use]
    pub fn facing(self, front: Dir3) -> Self {
        Self { front: *front, ..self }
    }

    /// The same subject, somewhere else.
    #[must_use]
    pub fn at(&self, pose: Isometry3d) -> Self {
        Self { pose: Self::new(pose, self.bounds).pose, ..self.clone() }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(super) fn pose(&self) -> Isometry3d {
        self.pose
    }

    /// Metres of picture height that hold all of it.
    pub(crate) fn size(&self) -> f32 {
        let size = self.bounds.half_size() * 2.0;
        size.y.max(size.x.max(size.z) / super::ASPECT)
    }

    /// Metres of picture height for a shot that would be `size` grown people high.
    pub(super) fn picture(&self, size: f32) -> f32 {
        self.proportions.map_or(size * self.size(), |own| own.picture(size))
    }

    /// The level that a shot of that `size` aims at, if it is somebody.
    pub(super) fn aim_level(&self, size: f32) -> Option<f32> {
        let (own, picture) = (self.proportions?, self.picture(size));
        Some((own.eyes - own.sunk_eye_line(picture, -self.shift.y) * picture / 2.0) / own.top)
    }

    /// The point on its axis that is level with its eyes.
    pub(super) fn eyes(&self) -> Vec3 {
        self.point(self.proportions.map_or(0.9, |own| own.eyes / own.top))
    }

    /// Metres from its axis to the side of its head.
    pub(super) fn head_reach(&self) -> f32 {
        self.proportions.map_or(0.0, |own| own.head_half_width)
    }

    /// Metres from its axis to its farthest side.
    pub(super) fn reach(&self) -> f32 {
        self.bounds.half_size().xz().length()
    }

    /// Radians round +Y, from +Z, at which a camera sees its front.
    pub(super) fn heading(&self) -> f32 {
        let front = self.pose.rotation * self.front;
        ops::atan2(front.x, front.z)
    }

    fn offset(&self, level: f32) -> Vec3 {
        let Aabb3d { min, max } = self.bounds;
        let (standing, eyes) =
            ((max.y - min.y) * level, self.proportions.map_or(0.0, |it| it.eyes));
        // What would sink into the floor stays between that and the eyes.
        let height = (standing + self.shift.y).max((eyes + self.shift.y) * level.min(1.0)).max(0.0);
        let height =
            if self.shift == Vec3::ZERO { min.y.lerp(max.y, level) } else { min.y + height };
        (Vec3::from(self.bounds.center()) + self.shift).with_y(height)
    }

    /// Degrees above it that a camera must be, where one for somebody standing is `above`.
    pub(super) fn above(&self, above: f32) -> f32 {
        let is_lying = self
            .proportions
            .is_some_and(|it| self.shift.y < 0.0 && it.flatness(-self.shift.y) > 0.5);
        if is_lying { above.max(Proportions::ABOVE_LYING) } else { above }
    }

    /// The point on its axis at `level`, from 0 at its foot to 1 at its top.
    pub(crate) fn point(&self, level: f32) -> Vec3 {
        self.pose * self.offset(level)
    }

    /// As [`Self::point`], for a shot to follow.
    pub(super) fn target(&self, level: f32) -> TargetRef {
        match self.name.clone() {
            Some(entity) => {
                TargetRef::Offset { entity, offset: super::rounded(self.offset(level)) }
            }
            None => TargetRef::Point(super::rounded(self.point(level))),
        }
    }
}
