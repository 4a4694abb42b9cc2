//! When an actor can be put somewhere else without the viewer seeing it.
//!
//! Only the file's own shots count, so the answer is the same in a skip, which films nothing.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{Simulator, Stage};
use crate::{
    base::{curve::moments::has_come, hierarchy::rotation_of},
    sequence::eval::{BakedShot, CameraSnapshot, EvalCtx},
    timeline::{Cut, Timeline},
};

/// Seconds between the moments that are tried, and how many are at most.
const INTERVAL: f32 = 0.25;
const MOST_MOMENTS: f32 = 200.0;

/// The width over the height of the widest screen that is allowed for.
const WIDEST: f32 = 2.4;

fn shot(timeline: &Timeline, cut: Cut) -> Option<&BakedShot> {
    timeline.parts[cut.part].sequence().shots().nth(cut.shot)
}

/// The first moment of `span` at which the picture changes at once.
pub(super) fn first_cut(timeline: &Timeline, span: RangeInclusive<f32>) -> Option<f32> {
    let is_within =
        |cut: &&Cut| has_come(*span.start(), cut.start) && has_come(cut.start, *span.end());
    let is_hard = |cut: &&Cut| {
        shot(timeline, **cut)
            .is_some_and(|it| it.blend_in.is_none() && (!it.is_held() || it.camera.is_some()))
    };
    timeline.cuts.all().iter().filter(is_within).find(is_hard).map(|cut| cut.start)
}

/// The moments of `span` that are tried, in order.
pub(super) fn moments(span: RangeInclusive<f32>) -> impl Iterator<Item = f32> {
    let (start, end) = span.into_inner();
    let steps = ((end - start) / INTERVAL).ceil().clamp(1.0, MOST_MOMENTS);
    (0..steps as u32).map(move |step| start.lerp(end, step as f32 / steps))
}

/// Whether somebody of `height` would be outside the picture at each of `feet`, whatever the game's camera does.
pub(super) fn is_out_of_frame<S: Stage>(at: &Simulator<S>, feet: [Vec3; 2], height: f32) -> bool {
    let (timeline, t) = (at.timeline, at.history.current.to);
    let cut = timeline.cuts.all()[timeline.cuts.at(t)];
    let (part, live) = (&timeline.parts[cut.part], CameraSnapshot::default());
    let is_own = |it: &&BakedShot| {
        !it.is_held() && it.camera.is_none() && it.blend_weight(part.file_time(t)).is_none()
    };
    let Some(shot) = shot(timeline, cut).filter(is_own) else { return false };
    let find = |name: &str| at.place_of_role(*part.roles.get(name)?);
    let context = EvalCtx {
        resolve_entity: &|name| Some(find(name)?.translation()),
        resolve_rotation: &|name| find(name).map(rotation_of),
        origin: Some(at.origin_of(cut.part)),
        ..EvalCtx::still(&live)
    };
    let view = shot.steady_view(part.file_time(t), &context);
    feet.into_iter().all(|foot| {
        let seen = view.rotation.inverse() * (foot + Vec3::Y * height / 2.0 - view.position);
        let depth = height - seen.z;
        let half = view.zoom.height_at(depth) / 2.0;
        depth < 0.0 || seen.y.abs() > half + height || seen.x.abs() > WIDEST * half + height
    })
}
