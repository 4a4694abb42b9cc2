//! Keeping a camera inside a box.

use bevy::{math::bounding::Aabb3d, prelude::*};

use super::{
    Frame,
    damping::{DAMPING, EasedShift},
};

/// Metres per second. A box that moves faster has been replaced.
const FASTEST: f32 = 60.0;

/// Keeps a camera inside a box.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Confine {
    /// Metres, in the axes of `pose`.
    pub bounds: Aabb3d,
    /// Where those axes are in the world. Default: they are the world's.
    pub pose: Isometry3d,
    /// The rate per second at which the view glides when the box is added, replaced or removed. Default: 6.
    pub damping: Option<f32>,
}

impl Confine {
    /// The box between two corners, in metres.
    pub fn between(a: Vec3, b: Vec3) -> Self {
        Self {
            bounds: Aabb3d { min: a.min(b).into(), max: a.max(b).into() },
            pose: default(),
            damping: DAMPING,
        }
    }

    /// Moves and turns the box.
    #[must_use]
    pub fn at(self, pose: Isometry3d) -> Self {
        Self { pose, ..self }
    }

    /// Sets the rate per second at which the view glides to it. With `None` it snaps.
    #[must_use]
    pub fn damping(self, rate: impl Into<Option<f32>>) -> Self {
        Self { damping: rate.into(), ..self }
    }

    fn nearest(&self, to: Vec3) -> Vec3 {
        let own = self.pose.inverse() * Vec3A::from(to);
        let inside = own.max(self.bounds.min).min(self.bounds.max);
        if inside == own { to } else { (self.pose * inside).into() }
    }

    pub(super) fn apply(confine: Option<Self>, frame: &mut Frame, state: &mut Confining) {
        let Confining { last, shift } = state;
        let at = frame.view.position;
        let nearest = confine.map_or(at, |confine| confine.nearest(at));
        let is_replaced = match (std::mem::replace(last, confine), confine) {
            // A box that rides on something is the same box.
            (Some(old), Some(new)) => {
                old.bounds != new.bounds || old.nearest(at).distance(nearest) > FASTEST * frame.dt
            }
            (old, new) => old != new,
        };
        shift.rate = confine.map_or(shift.rate, |confine| confine.damping);
        let shift = shift.toward(nearest - at, is_replaced, frame.dt);
        if shift != Vec3::ZERO {
            frame.move_to(at + shift);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Confining {
    /// The box of the frame before.
    last: Option<Confine>,
    shift: EasedShift,
}
