//! Where on its way a walker is at each moment.

use bevy::prelude::*;

use super::{Arrival, Walk, way};
use crate::{
    base::{curve::moments::has_come, portable::PortableQuat},
    character::figure::{level_angle, shortest},
    timeline::kind::{Motion, MotionSample, MotionSetting, Stride},
};

/// Seconds. A shorter walk only puts the walker somewhere.
pub(crate) const SHORTEST_WALK: f32 = 0.1;

/// Seconds. A walker that would need longer hurries, so that no take waits for ever.
const LONGEST_WAIT: f32 = 300.0;

/// Metres ahead and behind that the walker takes its heading from.
const LOOK_AHEAD: f32 = 0.3;

/// Seconds that the walker takes to turn into its way, and to its last facing.
const TURNING: f32 = 0.6;

struct Path {
    points: Vec<Vec3>,
    /// Metres from the start, at each point.
    distances: Vec<f32>,
}

impl Path {
    fn new(points: Vec<Vec3>) -> Self {
        let steps = points.array_windows().map(|[from, to]| from.distance(*to));
        let sums = steps.scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        });
        Self { distances: [0.0].into_iter().chain(sums).collect(), points }
    }

    fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// Of `values`, one for each point, that at `metres` from the start.
    fn at<T: Copy>(&self, values: &[T], metres: f32, mix: fn(T, T, f32) -> T) -> T {
        let next = self.distances.partition_point(|&distance| distance <= metres).max(1);
        match self.distances.get(next).map(|to| (self.distances[next - 1], to)) {
            Some((from, to)) => {
                mix(values[next - 1], values[next], ((metres - from) / (to - from)).max(0.0))
            }
            None => values[next - 1],
        }
    }

    fn point(&self, metres: f32) -> Vec3 {
        self.at(&self.points, metres, Vec3::lerp)
    }

    /// The yaw at each point, in radians, with no jump of a whole turn between two.
    fn headings(&self, mut last: f32, is_backward: bool) -> Vec<f32> {
        let heading = |&metres: &f32| {
            let way = self.point(metres + LOOK_AHEAD) - self.point(metres - LOOK_AHEAD);
            last += level_angle(if is_backward { -way } else { way })
                .map_or(0.0, |yaw| shortest(yaw - last));
            last
        };
        self.distances.iter().map(heading).collect()
    }
}

/// The share of the way that has been covered after `t` of `secs`, speeding up and slowing down over `ease`.
fn covered(t: f32, secs: f32, ease: f32) -> f32 {
    let (ease, left) = (ease.min(secs / 2.0), secs - t);
    match () {
        _ if left <= 0.0 => 1.0,
        _ if t < ease => t * t / (2.0 * ease * (secs - ease)),
        _ if left < ease => 1.0 - left * left / (2.0 * ease * (secs - ease)),
        _ => (t - ease / 2.0) / (secs - ease),
    }
}

/// The way of one walk, before it is timed.
pub(crate) struct Way {
    start: Isometry3d,
    path: Path,
    /// Metres of that which are walked.
    length: f32,
    /// The yaw that it ends with, unless that is the way that it was going.
    facing: Option<f32>,
    ease: f32,
    /// Metres per second at which the walk's animation plays as it was made.
    natural_speed: f32,
    is_backward: bool,
    is_lost: bool,
}

impl Way {
    /// `None` if its places are beyond measuring.
    pub fn of(walk: &Walk, setting: &mut MotionSetting) -> Option<Self> {
        let is_watched = walk.arrive != Arrival::AtCut
            && (setting.duration() >= SHORTEST_WALK || walk.arrive == Arrival::Naturally);
        let course = way::course(walk, setting, is_watched);
        let path = Some(Path::new(course.points)).filter(|path| path.length().is_finite())?;
        let length = (path.length() - course.stop_short).max(0.0);
        let stated = walk.face.as_ref().and_then(|face| setting.locate(face));
        let [walking, running] = setting.inputs.speeds;
        let runs = setting.inputs.run.as_ref() == Some(&walk.anim);
        Some(Self {
            start: setting.start(),
            facing: stated.map_or(course.facing, |face| level_angle(face - path.point(length))),
            ease: walk.ease,
            is_backward: walk.backward,
            natural_speed: walk.anim_speed.unwrap_or(if runs { running } else { walking }),
            is_lost: course.is_lost && is_watched,
            path,
            length,
        })
    }

    /// Seconds that it takes at the walker's own pace.
    pub fn natural_secs(&self) -> f32 {
        let walking = if self.is_lost { 0.0 } else { self.length / self.natural_speed };
        (walking + self.ease).clamp(TURNING, LONGEST_WAIT)
    }

    /// It gets there `secs` after its clip's start, and stays. With no way there, it is put there unseen by then.
    pub fn motion(self, secs: f32, setting: &mut MotionSetting) -> Motion {
        if !self.is_lost {
            return self.walked(secs);
        }
        let (ends, inputs) = ([0.0, self.length].map(|it| self.path.point(it)), setting.inputs);
        let feet = ends.map(|it| it - Vec3::Y * inputs.soles.unwrap_or(0.0));
        let unseen = setting.surroundings.first_unseen(feet, inputs.size.height());
        let moments = unseen.into_iter().chain(setting.surroundings.first_cut());
        (setting.notes.lost_at, setting.notes.minds_camera) = (Some(ends[1]), true);
        self.put(moments.fold(secs, f32::min))
    }

    /// It stays where it is until `moment`, and is at the end from then on.
    fn put(self, moment: f32) -> Motion {
        let (start, end) = (self.start, self.walked(0.0)(1.0).pose);
        Box::new(move |t| if has_come(moment, t) { end } else { start }.into())
    }

    fn walked(self, secs: f32) -> Motion {
        let Self { start, path, length, facing, ease, .. } = self;
        let first_yaw = level_angle(start.rotation * Vec3::NEG_Z).unwrap_or(0.0);
        let (tilt, headings) = (
            Quat::from_rotation_y(-first_yaw).times(start.rotation),
            path.headings(first_yaw, self.is_backward),
        );
        let last_turn =
            facing.map_or(0.0, |yaw| shortest(yaw - path.at(&headings, length, f32::lerp)));
        let turning = if length > 0.0 { TURNING.min(secs / 3.0) } else { secs };
        let pace = length / (secs - ease.min(secs / 2.0)).max(1e-6);
        let whole_turn =
            if length > 0.0 { 0.0 } else { (headings[0] + last_turn - first_yaw).abs() };
        Box::new(move |t| {
            let travelled = length * covered(t, secs, ease);
            let [turned_in, turned_out] = [t, t - (secs - turning)].map(|t| {
                if turning > 0.0 {
                    EaseFunction::SmoothStep.sample_clamped(t / turning)
                } else {
                    1.0
                }
            });
            let yaw = path.at(&headings, travelled, f32::lerp)
                + (first_yaw - headings[0]) * (1.0 - turned_in)
                + last_turn * turned_out;
            let rotation =
                Quat::from_rotation_y(yaw).times(tilt.portable_slerp(Quat::IDENTITY, turned_in));
            let height = |metres: f32| path.point(travelled + metres).y;
            let climb = (height(-1.0) - height(0.0)).abs().max((height(1.0) - height(0.0)).abs());
            let to_edge = Some(t.min(secs - t));
            let eased = (t.min(secs - t) / ease.min(secs / 2.0).max(1e-6)).clamp(0.0, 1.0);
            let stride = Stride {
                pace,
                speed: pace * eased,
                turned: whole_turn * turned_out,
                whole_turn,
                to_edge,
                climb,
                seating: None,
            };
            MotionSample {
                pose: Isometry3d::new(path.point(travelled), rotation),
                travelled,
                stride,
            }
        })
    }
}

/// The motion of a whole `Move` clip.
pub(super) fn motion(walk: &Walk, setting: &mut MotionSetting) -> Option<Motion> {
    let (way, secs) = (Way::of(walk, setting)?, setting.duration());
    Some(match walk.arrive {
        Arrival::Naturally if !way.is_lost => {
            let secs = *setting.notes.needed_secs.insert(way.natural_secs());
            way.motion(secs, setting)
        }
        Arrival::AtCut => {
            setting.notes.minds_camera = true;
            way.put(setting.surroundings.first_cut().unwrap_or(secs))
        }
        _ => way.motion(secs, setting),
    })
}
