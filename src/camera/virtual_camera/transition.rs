//! The way from one view to another.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::View;
use crate::sequence::{
    Blend,
    eval::{CameraPose, CameraSnapshot, LensState, blend_about, facing},
    usable_length,
};

/// A cut or a blend between virtual cameras. The default is an eased blend of one second.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
pub struct Transition {
    /// Its length and ease. One that takes no time is a cut.
    pub blend: Blend,
    /// Whether it swings round what the two cameras look at, if both look at something. Default: false.
    pub is_arc: bool,
    /// Whether the outgoing camera stands still meanwhile. Default: false.
    pub is_frozen: bool,
}

impl Transition {
    /// No blend at all.
    pub const CUT: Self = Self::blend(0.0, EaseFunction::Linear);

    /// A straight blend of `secs` seconds.
    pub const fn blend(secs: f32, ease: EaseFunction) -> Self {
        Self { blend: Blend { secs, ease }, is_arc: false, is_frozen: false }
    }

    /// Swings round the shared target.
    #[must_use]
    pub const fn arc(self) -> Self {
        Self { is_arc: true, ..self }
    }

    /// Holds the outgoing camera still.
    #[must_use]
    pub const fn frozen(self) -> Self {
        Self { is_frozen: true, ..self }
    }

    pub(super) fn secs(&self) -> f32 {
        usable_length(self.blend.secs)
    }
}

/// `angle`, give or take whole turns, as near as can be to `near`. Radians.
pub(super) fn unwound(angle: f32, near: f32) -> f32 {
    near + (angle - near + PI).rem_euclid(TAU) - PI
}

/// How far round each thing had to go in the last frame of a blend.
///
/// Near a half-turn the short way changes sides as the cameras move, so the side is kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sides {
    heading: f32,
    arc: f32,
}

/// A rotation as a heading in radians, and the tilt that is left.
fn split(rotation: Quat) -> (f32, Quat) {
    let heading = 2.0 * rotation.y.atan2(rotation.w);
    (heading, Quat::from_rotation_y(-heading) * rotation)
}

fn is_roll(turn: Quat) -> bool {
    (turn.x, turn.y) == (0.0, 0.0)
}

impl Sides {
    /// Turns about the vertical, so that the horizon stays level, where a slerp would go over the top.
    fn turn(&mut self, from: Quat, to: Quat, weight: f32) -> Quat {
        let [(from, from_tilt), (to, to_tilt)] = [from, to].map(split);
        self.heading = unwound(to - from, self.heading);
        Quat::from_rotation_y(from + self.heading * weight) * from_tilt.slerp(to_tilt, weight)
    }

    /// The place and rotation on an arc, if both views look at something.
    fn swing(&mut self, from: &View, to: &View, weight: f32) -> Option<(Vec3, Quat)> {
        // Each as a bearing, an elevation and a range from its target, and its own turn away from facing that.
        let polar = |view: &View| {
            let out = view.pose.position - view.target?;
            let facing = facing(-out, || view.pose.rotation)?;
            let (bearing, elevation, _) = facing.to_euler(EulerRot::YXZ);
            Some((
                bearing,
                Vec2::new(elevation, out.length()),
                facing.inverse() * view.pose.rotation,
            ))
        };
        let (a, b) = (polar(from)?, polar(to)?);
        self.arc = unwound(b.0 - a.0, self.arc);
        let Vec2 { x: elevation, y: range } = a.1.lerp(b.1, weight);
        let facing = Quat::from_euler(EulerRot::YXZ, a.0 + self.arc * weight, elevation, 0.0);
        Some((
            from.target?.lerp(to.target?, weight) + facing * Vec3::Z * range,
            facing * a.2.slerp(b.2, weight),
        ))
    }

    /// The view at `weight`. A lens value that only one side has fades to the real camera's `own`.
    pub fn between(
        &mut self,
        from: &View,
        to: &View,
        weight: f32,
        is_arc: bool,
        own: &LensState,
    ) -> View {
        let straight = blend_about(to.target.or(from.target), &from.pose, &to.pose, weight, own);
        // The way round is worked out in axes whose Y is up.
        let to_level = to.up.inverse();
        let [start, end] = [from, to].map(|view| {
            let pose = CameraPose {
                position: to_level * view.pose.position,
                rotation: to_level * view.pose.rotation,
                ..view.pose
            };
            View { pose, target: view.target.map(|target| to_level * target), ..*view }
        });
        let swung = is_arc.then(|| self.swing(&start, &end, weight)).flatten();
        let changes_projection =
            from.pose.zoom.height().is_some() != to.pose.zoom.height().is_some();
        let only_rolls =
            swung.is_none() && is_roll(from.pose.rotation.inverse() * to.pose.rotation);
        let (position, rotation) = match swung {
            _ if changes_projection || only_rolls => (straight.position, straight.rotation),
            Some((position, rotation)) => (to.up * position, to.up * rotation),
            None => (
                straight.position,
                to.up * self.turn(start.pose.rotation, end.pose.rotation, weight),
            ),
        };
        let CameraSnapshot { position, rotation, .. } =
            CameraSnapshot { position, rotation, zoom: straight.zoom }.usable();
        let target = from.target.zip(to.target).map(|(from, to)| from.lerp(to, weight));
        View { pose: CameraPose { position, rotation, ..straight }, target, subject: None, ..*to }
    }
}
