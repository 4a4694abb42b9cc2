use bevy::prelude::*;

use super::{CameraSnapshot, LensState};
use crate::sequence::TargetRef;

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
    /// The pose that a held shot uses. `live` stands in when it is absent.
    pub held: Option<CameraSnapshot>,
    /// The lens values that the first shot blends from.
    pub live_lens: LensState,
    /// The filming camera's own lens values. A value on one side of a blend fades to these.
    pub own_lens: LensState,
}

/// The inputs that differ between the two shots of a blend.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShotInputs {
    pub prev_rot: Option<Quat>,
    pub held: Option<CameraSnapshot>,
}

impl<'a> EvalCtx<'a> {
    /// A context with no frame before it, in which no name resolves.
    pub fn still(live: &'a CameraSnapshot) -> Self {
        Self {
            live,
            dt: 0.0,
            prev_rot: None,
            resolve_entity: &|_| None,
            held: None,
            live_lens: LensState::default(),
            own_lens: LensState::default(),
        }
    }

    #[inline]
    pub(super) fn shot_inputs(&self) -> ShotInputs {
        ShotInputs { prev_rot: self.prev_rot, held: self.held }
    }

    pub(crate) fn locate(&self, target: &TargetRef) -> Option<Vec3> {
        match target {
            TargetRef::Point(point) => Some(*point),
            TargetRef::Entity(name) => (self.resolve_entity)(name).filter(|at| at.is_finite()),
        }
    }
}
