//! The path of one walk over the ground, and where on it the walker is at each moment.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::Walk;
use crate::{
    base::{curve::centripetal, portable::PortableQuat},
    character::figure::level_angle,
    sequence::TargetRef,
    timeline::kind::{Motion, MotionSample, MotionSetting, Stride},
};

/// Metres between the points at which the path is measured, and how many it has at most besides its places.
const SPACING: f32 = 0.1;
const MAX_POINTS: f32 = 4000.0;

/// Metres that the ground may rise or fall from one of those points to the next.
const HIGHEST_STEP: f32 = 0.6;
const DEEPEST_DROP: f32 = 3.0;

/// Metres above the level's meshes from which a point is in the air on purpose.
const LOWEST_FLIGHT: f32 = 1.0;
/// Metres within which a point is on a floor.
const SAME_LEVEL: f32 = 0.15;

/// Metres within which a walker that begins off the ground comes down to it.
const SETTLING: f32 = 0.5;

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
    fn headings(&self, mut last: f32) -> Vec<f32> {
        let heading = |&metres: &f32| {
            let way = self.point(metres + LOOK_AHEAD) - self.point(metres - LOOK_AHEAD);
            last += level_angle(way).map_or(0.0, |yaw| shortest(yaw - last));
            last
        };
        self.distances.iter().map(heading).collect()
    }
}

fn shortest(radians: f32) -> f32 {
    (radians + PI).rem_euclid(TAU) - PI
}

fn smooth_points(places: &[Vec3]) -> Vec<Vec3> {
    let spans = || places.array_windows().map(|[from, to]| from.distance(*to));
    let spacing = SPACING.max(spans().sum::<f32>() / MAX_POINTS);
    let inner = spans().enumerate().flat_map(|(span, metres)| {
        let steps = (metres / spacing).ceil().clamp(1.0, MAX_POINTS);
        (0..steps as u32).map(move |step| centripetal::point_on(places, span, step as f32 / steps))
    });
    inner.chain(places.last().copied()).collect()
}

/// Puts the points on the ground, wherever there is any, and gives the walker's height above it. `None` if it is in the air.
fn on_ground(mut points: Vec<Vec3>, setting: &mut MotionSetting) -> Option<(Vec<Vec3>, f32)> {
    let (start, known_height) = (points[0], setting.origin_height());
    let airborne_above = setting.inputs.airborne_above.filter(|_| known_height.is_none());
    let mut ground = |at: Vec3, feet: f32| {
        setting.ground_under(at.with_y(feet + HIGHEST_STEP), HIGHEST_STEP + DEEPEST_DROP)
    };
    let under_start = ground(start, start.y - known_height.unwrap_or(0.0));
    let height = known_height.or(under_start.map(|ground| start.y - ground)).unwrap_or(0.0);
    if airborne_above.is_some_and(|highest| height > highest) {
        return None;
    }
    let mut feet = under_start.unwrap_or(start.y - height);
    let (hovering, mut lift, mut is_settled) = (start.y - height - feet, 0.0, false);
    for point in &mut points[1..] {
        let found = ground(*point, feet);
        lift = found.map_or(lift, |ground| ground + height - point.y);
        point.y += lift;
        feet = point.y - height;
        let nearness = 1.0 - point.xz().distance(start.xz()) / SETTLING;
        is_settled |= nearness <= 0.0;
        point.y += if is_settled || found.is_none() { 0.0 } else { hovering * nearness };
    }
    Some((points, height))
}

/// Whether the file means the height of `place`, which the level's meshes do not lead to: a ledge, or a point in the air.
fn is_out_of_reach(
    place: Vec3,
    is_fixed: bool,
    grounded: &[Vec3],
    height: f32,
    setting: &mut MotionSetting,
) -> bool {
    let apart = |point: &&Vec3| bevy::math::FloatOrd(point.xz().distance(place.xz()));
    let reached = grounded.iter().rev().min_by_key(apart).map_or(place.y, |point| point.y);
    let mut is_on_floor = || {
        setting.ground_under(place + Vec3::Y * (SAME_LEVEL - height), 2.0 * SAME_LEVEL).is_some()
    };
    is_fixed && place.y > reached.max(grounded[0].y) + LOWEST_FLIGHT
        || (place.y - reached).abs() > 2.0 * SAME_LEVEL && is_on_floor()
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

pub(crate) fn motion(walk: &Walk, setting: &mut MotionSetting) -> Option<Motion> {
    let (start, secs, ease) = (setting.start(), setting.duration(), walk.ease);
    let place = |target: &TargetRef| {
        let is_on_ground = matches!(target, TargetRef::Point(_));
        let height = setting.origin_height().filter(|_| is_on_ground).unwrap_or(0.0);
        Some(setting.locate(target)? + Vec3::Y * height)
    };
    let mut places = vec![Vec3::from(start.translation)];
    places.extend(walk.to.iter().filter_map(place));
    places.dedup_by(|next, last| next.distance(*last) < 1e-4);
    let stated = walk.to.iter().filter(|target| {
        setting.inputs.airborne_above.is_some() && !matches!(target, TargetRef::Entity(_))
    });
    let stated: Vec<_> =
        stated.filter_map(|it| Some((place(it)?, it.entity_name().is_none()))).collect();
    let free = smooth_points(&places);
    // With nowhere to go, the level need not be looked at.
    let grounded = (free.len() > 1).then(|| on_ground(free.clone(), setting)).flatten();
    let points = grounded
        .filter(|(way, height)| {
            !stated
                .iter()
                .any(|&(place, is_fixed)| is_out_of_reach(place, is_fixed, way, *height, setting))
        })
        .map_or(free, |(points, _)| points);
    let path = Some(Path::new(points)).filter(|path| path.length().is_finite())?;
    let length = (path.length() - walk.stop_short).max(0.0);

    let first_yaw = level_angle(start.rotation * Vec3::NEG_Z).unwrap_or(0.0);
    let (tilt, headings) =
        (Quat::from_rotation_y(-first_yaw).times(start.rotation), path.headings(first_yaw));
    let facing =
        walk.face.as_ref().and_then(|face| level_angle(setting.locate(face)? - path.point(length)));
    let last_turn = facing.map_or(0.0, |yaw| shortest(yaw - path.at(&headings, length, f32::lerp)));
    let turning = if length > 0.0 { TURNING.min(secs / 3.0) } else { secs };
    let pace = length / (secs - ease.min(secs / 2.0)).max(1e-6);
    let whole_turn = if length > 0.0 { 0.0 } else { (headings[0] + last_turn - first_yaw).abs() };
    Some(Box::new(move |t| {
        let travelled = length * covered(t, secs, ease);
        let [turned_in, turned_out] = [t, t - (secs - turning)].map(|t| {
            if turning > 0.0 { EaseFunction::SmoothStep.sample_clamped(t / turning) } else { 1.0 }
        });
        let yaw = path.at(&headings, travelled, f32::lerp)
            + (first_yaw - headings[0]) * (1.0 - turned_in)
            + last_turn * turned_out;
        let rotation =
            Quat::from_rotation_y(yaw).times(tilt.portable_slerp(Quat::IDENTITY, turned_in));
        let stride = Stride { pace, turned: whole_turn * turned_out, whole_turn, seating: None };
        MotionSample { pose: Isometry3d::new(path.point(travelled), rotation), travelled, stride }
    }))
}
