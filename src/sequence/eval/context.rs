use bevy::prelude::*;

use super::{CameraSnapshot, LensState};
use crate::{base::curve::unit_rotation, sequence::TargetRef};

/// What sampling needs from outside the document.
///
/// Build one as `EvalCtx { dt, ..EvalCtx::still(&live) }`.
#[derive(Clone, Copy)]
pub struct EvalCtx<'a> {
    /// The camera that the first shot blends from.
    pub live: &'a CameraSnapshot,
    /// Seconds since the last sample, for damping. With 0 there is no damping.
    pub dt: f32,
    /// The rotation of the last sample, before shake.
    pub prev_rot: Option<Quat>,
    /// The world position of the entity with a name.
    pub resolve_entity: &'a dyn Fn(&str) -> Option<Vec3>,
    /// The world rotation of the entity with a name, for offsets and mounts.
    pub resolve_rotation: &'a dyn Fn(&str) -> Option<Quat>,
    /// Where the whole sequence is placed. With `None` its coordinates are the world's.
    pub origin: Option<Isometry3d>,
    /// A factor on shake, from 0 to 1.
    pub shake: f32,
    /// The pose that a held shot uses. `live` stands in when it is absent.
    pub held: Option<CameraSnapshot>,
    /// The lens values that the first shot blends from.
    pub live_lens: LensState,
    /// The filming camera's own lens values. A value on one side of a blend fades to these.
    pub own_lens: LensState,
}

/// The inputs that differ between the two shots of a blend.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShotInputs<'a> {
    pub prev_rot: Option<Quat>,
    pub held: Option<&'a CameraSnapshot>,
    /// The lens of the virtual camera that the shot names.
    pub lens: Option<&'a LensState>,
    /// Whether a 2D camera films it.
    pub is_2d: bool,
}

impl<'a> EvalCtx<'a> {
    /// A context with no frame before it, in which no name resolves.
    pub fn still(live: &'a CameraSnapshot) -> Self {
        Self {
            live,
            dt: 0.0,
            prev_rot: None,
            resolve_entity: &|_| None,
            resolve_rotation: &|_| None,
            origin: None,
            shake: 1.0,
            held: None,
            live_lens: LensState::default(),
            own_lens: LensState::default(),
        }
    }

    #[inline]
    pub(crate) fn shot_inputs(&self) -> ShotInputs<'_> {
        ShotInputs { prev_rot: self.prev_rot, held: self.held.as_ref(), ..default() }
    }

    #[inline(always)]
    pub(crate) fn locate(&self, target: &TargetRef) -> Option<Vec3> {
        self.locate_in(self.origin, target)
    }

    /// Where `target` is, with a fixed point taken to be in `space`.
    #[inline(always)]
    pub(crate) fn locate_in(&self, space: Option<Isometry3d>, target: &TargetRef) -> Option<Vec3> {
        let point = match target {
            TargetRef::Point(point) => space.map_or(*point, |space| space * *point),
            TargetRef::Entity(name) => (self.resolve_entity)(name)?,
            TargetRef::Offset { entity, offset } => self.pose_of(entity)? * *offset,
        };
        point.is_finite().then_some(point)
    }

    fn pose_of(&self, name: &str) -> Option<Isometry3d> {
        let position = (self.resolve_entity)(name).filter(|position| position.is_finite())?;
        Some(Isometry3d::new(
            position,
            (self.resolve_rotation)(name).and_then(unit_rotation).unwrap_or_default(),
        ))
    }

    /// The space that a rig's numbers are in: its mount's, or else the sequence's.
    #[inline(always)]
    pub(crate) fn rig_space(&self, mount: Option<&str>) -> Option<Isometry3d> {
        let space = mount.and_then(|name| self.pose_of(name)).or(self.origin)?;
        Some(Isometry3d::new(space.translation, unit_rotation(space.rotation)?))
    }
}
