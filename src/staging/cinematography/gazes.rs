//! Where gazes have each head point. A big head that looks up or down takes its face a long way.

use bevy::prelude::*;

use super::{Body, blocking::Blocking, body::NECK};
use crate::actors::Gaze;

/// The cosine of the angle beyond which a head does not try to turn.
const BEHIND: f32 = -0.9;

/// Degrees. One who nodded farther would be taken to lie.
const DEEPEST_NOD: f32 = 55.0;

/// The level way of a head that is on a body facing `front`, and is to look along `way`.
fn turned_head(front: Vec3, way: Vec3) -> Vec3 {
    let side = way.reject_from_normalized(front).normalize_or_zero();
    match way.dot(front) {
        NECK.. => way,
        BEHIND.. => front * NECK + side * (1.0 - NECK * NECK).sqrt(),
        _ => front,
    }
}

impl Blocking<'_> {
    /// `body`, which looks straight ahead, with its head as its gazes have it at `t`.
    pub(super) fn gazing(&self, body: Body, t: f32) -> Body {
        let is_upright = body.measured.is_some() && !body.is_lying();
        let Some(own) = self.gazes.get(&body.id).filter(|_| is_upright) else { return body };
        let clips = &self.timeline.clips.all;
        let begun = own.partition_point(|&(clip, _)| clips[clip].start <= t);
        let (mut ahead, mut nod) = (body.front, 0.0_f32);
        // One may be fading out as the next fades in.
        for &(clip, at) in &own[begun.saturating_sub(2)..begun] {
            let clip = &clips[clip];
            let Some(gaze) = clip.data::<Gaze>().filter(|_| t < clip.end) else { continue };
            let other = self.body_looking_ahead(at, t);
            let aim =
                if other.measured.is_some() { other.face } else { other.pose.translation.into() };
            let (way, most) = (aim - body.face, gaze.limits.y.min(DEEPEST_NOD).to_radians());
            ahead = way.with_y(0.0).try_normalize().map_or(ahead, |it| turned_head(body.front, it));
            let own = ops::atan2(way.y, way.xz().length()).min(most).max(-most);
            nod = nod.lerp(own, clip.clock.weight(t));
        }
        let ((sin, cos), own) = (ops::sin_cos(nod), body.proportions());
        let (look, up) = (ahead * cos + Vec3::Y * sin, body.up * cos - ahead * sin);
        Body { face: body.face + (up - body.up) * (own.eyes - own.chin), look, up, ..body }
    }
}
