//! Changing a shot's kind of rig, or of look, so that its framing is kept.

use bevy::prelude::*;

use super::{
    numbers::{SUBJECT_DISTANCE, tidy},
    shots::set_window,
};
use crate::sequence::{
    Key, KeyInterp, Look, RailKind, Rig, ScalarKey, ScalarTrack, Shot, TargetRef,
    eval::{CameraSnapshot, CompiledSequence, EvalCtx},
};

/// Stretches that a move is cut into.
const STEPS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RigKind {
    Keys,
    Rail,
    Orbit,
    Held,
}

impl RigKind {
    pub fn of(rig: &Rig) -> Self {
        match rig {
            Rig::Keys { .. } => Self::Keys,
            Rig::Rail { .. } => Self::Rail,
            Rig::Orbit { .. } => Self::Orbit,
            Rig::Held { .. } => Self::Held,
        }
    }
}

/// What a shot shows now, which a new rig is fitted to.
#[derive(Clone, Debug)]
pub(crate) struct CameraPath {
    /// Times on the shot's clock, and views in the rig's own space.
    views: Vec<(f32, CameraSnapshot)>,
    /// What the shot looks at, and where that is in the rig's own space.
    subject: (TargetRef, Vec3),
}

impl CameraPath {
    pub fn of(shot: &Shot, index: usize, baked: &CompiledSequence, ctx: &EvalCtx) -> Self {
        let space = ctx.rig_space(shot.mount.as_deref()).unwrap_or_default();
        let to_rig = space.inverse();
        let view = |step: usize| {
            let t = shot.start + shot.duration * step as f32 / STEPS as f32;
            let view = baked.steady_view(index, t, ctx).unwrap_or_default();
            (
                shot.local_time(t),
                CameraSnapshot {
                    position: to_rig * view.position,
                    rotation: to_rig.rotation * view.rotation,
                    ..view
                },
            )
        };
        let mut views: Vec<_> = (0..=STEPS).map(view).collect();
        let middle = views[STEPS / 2].1;
        if views
            .iter()
            .all(|(_, view)| (view.position, view.rotation) == (middle.position, middle.rotation))
        {
            views.truncate(1);
        }
        let named = match (&shot.look, &shot.rig) {
            (Look::At { target, .. }, _) | (_, Rig::Orbit { center: target, .. }) => {
                ctx.locate(target).map(|at| (target.clone(), to_rig * at))
            }
            _ => None,
        };
        let ahead = (middle.position + middle.rotation * Vec3::NEG_Z * SUBJECT_DISTANCE).map(tidy);
        Self { views, subject: named.unwrap_or((TargetRef::Point(space * ahead), ahead)) }
    }

    pub fn subject(&self) -> TargetRef {
        self.subject.0.clone()
    }

    fn track(&self, mut value: impl FnMut(Vec3) -> f32) -> ScalarTrack {
        let mut keys: Vec<_> = self
            .views
            .iter()
            .map(|(time, view)| ScalarKey::at(*time, tidy(value(view.position - self.subject.1))))
            .collect();
        if keys.iter().all(|key| key.value == keys[0].value) {
            keys.truncate(1);
        }
        ScalarTrack { keys }
    }

    /// Gives `shot` a rig of that kind along the same way. A rail or an orbit faces the subject.
    pub fn convert(&self, shot: &mut Shot, kind: RigKind) {
        if kind == RigKind::of(&shot.rig) {
            return;
        }
        let (first, last) = (self.views[0].0, self.views[self.views.len() - 1].0);
        let keys = self
            .views
            .iter()
            .map(|(time, view)| Key::at(*time).pos(view.position.map(tidy)).rot(view.rotation));
        shot.rig = match kind {
            RigKind::Held => Rig::default(),
            RigKind::Keys => Rig::Keys { interp: KeyInterp::Centripetal, keys: keys.collect() },
            RigKind::Rail => Rig::Rail {
                kind: RailKind::Centripetal,
                points: keys.cycle().take(self.views.len().max(2)).map(|key| key.pos).collect(),
                // The points are evenly spaced in time, which keeps the move's own pace.
                constant_speed: false,
                progress: if shot.window.is_some() {
                    [ScalarKey::at(first, 0.0), ScalarKey::at(last, 1.0)].into()
                } else {
                    default()
                },
            },
            RigKind::Orbit => {
                let mut yaw = 0.0_f32;
                Rig::Orbit {
                    center: if let TargetRef::Point(_) = self.subject.0 {
                        TargetRef::Point(self.subject.1)
                    } else {
                        self.subject()
                    },
                    radius: self.track(Vec3::length),
                    // Each angle is the one nearest to the last, so that the orbit never spins back round.
                    yaw_deg: self.track(|out| {
                        yaw += (out.x.atan2(out.z).to_degrees() - yaw + 180.0).rem_euclid(360.0)
                            - 180.0;
                        yaw
                    }),
                    pitch_deg: self.track(|out| out.y.atan2(out.xz().length()).to_degrees()),
                }
            }
        };
        if kind == RigKind::Rail && shot.look == Look::Free {
            shot.look = Look::At { target: self.subject(), damping: None };
        }
        set_window(shot, shot.in_point(), shot.duration);
    }

    /// Sets the look. Keys that had no rotation get the one that they were seen with.
    pub fn set_look(&self, shot: &mut Shot, look: Look) {
        if let (Look::Free, Rig::Keys { keys, .. }) = (&look, &mut shot.rig) {
            for key in keys.iter_mut().filter(|key| key.rot.is_none()) {
                *key = key.looking_at(self.subject.1);
            }
        }
        shot.look = look;
    }
}

/// Changes a rail's spline. One that needs more points gets them beyond the ends.
pub(crate) fn set_rail_kind(shot: &mut Shot, new: RailKind) {
    let Rig::Rail { points, kind, .. } = &mut shot.rig else { return };
    *kind = new;
    if let ([first, second, ..], [.., before, last]) = (&points[..], &points[..])
        && points.len() < new.fewest_points()
    {
        *points = [&[first * 2.0 - second], &points[..], &[last * 2.0 - before]].concat();
    }
}
