//! Where each kind of rig puts the camera.

use bevy::{
    math::{cubic_splines::InsufficientDataError, ops},
    prelude::*,
};

use super::{CameraSnapshot, EvalCtx, track::BakedTrack};
use crate::{
    base::{
        curve::{ArcLengthLut, Pace, TimeIndex, centripetal, unit_rotation},
        portable::PortableQuat,
    },
    sequence::{Key, KeyInterp, RailKind, Rig, TargetRef},
};

/// Radians. Short of straight up, where "up" has no meaning.
const MAX_PITCH: f32 = 1.55;

/// Metres from the world's origin beyond which a path is worked out from its own first point.
const FAR_OUT: f32 = 1000.0;

/// Where a rig stands, and what a `Free` look does there.
pub(super) struct Placement {
    pub position: Vec3,
    pub free_aim: FreeAim,
}

impl Placement {
    #[inline(always)]
    fn moved_into(mut self, space: Option<Isometry3d>) -> Self {
        if let Some(space) = space {
            self.position = space * self.position;
            if let FreeAim::Rotation(rotation) = &mut self.free_aim {
                *rotation = space.rotation.times(*rotation);
            }
        }
        self
    }
}

pub(super) enum FreeAim {
    Rotation(Quat),
    Toward(Vec3),
    /// The rig has no aim of its own.
    Unset,
}

#[derive(Clone, Debug)]
pub(super) enum BakedRig {
    Keys(KeyedPath),
    Rail(Box<Rail>),
    Orbit(Box<Orbit>),
    Held { damping: Option<f32> },
}

impl BakedRig {
    pub fn new(rig: &Rig, source_length: f32) -> Result<Self, InsufficientDataError> {
        Ok(match rig {
            Rig::Keys { keys, interp } => Self::Keys(KeyedPath::new(keys, *interp)?),
            Rig::Rail { points, kind, constant_speed, progress } => Self::Rail(Box::new(Rail {
                progress: BakedTrack::optional(Some(progress)),
                // Rounded up, so that the end is reached.
                per_second: source_length.recip().next_up(),
                ..Rail::new(points, *kind, *constant_speed)?
            })),
            Rig::Orbit { center, radius, yaw_deg, pitch_deg } => Self::Orbit(Box::new(Orbit {
                center: center.clone(),
                radius: BakedTrack::new(radius),
                yaw_deg: BakedTrack::new(yaw_deg),
                pitch_deg: BakedTrack::new(pitch_deg),
            })),
            Rig::Held { damping } => Self::Held { damping: *damping },
        })
    }

    /// The way from where it stands at one moment to where at another, in its own axes. Unlike the
    /// difference of two places, it is exact far from the origin.
    pub fn travel(&self, from: f32, to: f32) -> Vec3 {
        let offset = |t| match self {
            Self::Keys(path) => path.offset_at(t).0,
            Self::Rail(rail) => rail.offset_at(rail.travel_at(t)),
            Self::Orbit(orbit) => orbit.offset_at(t),
            Self::Held { .. } => Vec3::ZERO,
        };
        offset(to) - offset(from)
    }

    /// Where the rig stands at `t`, in the world. Its own numbers are in `space`.
    #[inline(always)]
    pub fn place(
        &self,
        t: f32,
        space: Option<Isometry3d>,
        ctx: &EvalCtx,
        held: Option<&CameraSnapshot>,
    ) -> Placement {
        match self {
            Self::Keys(path) => path.place(t).moved_into(space),
            Self::Rail(rail) => rail.place(t).moved_into(space),
            Self::Orbit(orbit) => orbit.place(t, space, ctx),
            Self::Held { .. } => {
                let own = held.unwrap_or(ctx.live).usable();
                Placement { position: own.position, free_aim: FreeAim::Rotation(own.rotation) }
            }
        }
    }
}

fn origin_for(first: Option<Vec3>) -> Vec3 {
    first.filter(|first| (FAR_OUT..super::pose::HUGE).contains(&first.length())).unwrap_or_default()
}

fn spline(
    points: impl Iterator<Item = Vec3>,
    kind: RailKind,
) -> Result<CubicCurve<Vec3>, InsufficientDataError> {
    match kind {
        RailKind::Centripetal => centripetal::curve(&points.collect::<Vec<_>>()),
        RailKind::BSpline => CubicBSpline::new(points).to_curve(),
        RailKind::CatmullRom => CubicCardinalSpline::new_catmull_rom(points).to_curve(),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct KeyedPath {
    times: TimeIndex,
    /// Never empty.
    keys: Vec<BakedKey>,
    /// What the keys and the spline are measured from.
    origin: Vec3,
    spline: Option<CubicCurve<Vec3>>,
}

impl KeyedPath {
    pub fn new(keys: &[Key], interp: KeyInterp) -> Result<Self, InsufficientDataError> {
        let origin = origin_for(keys.first().map(|key| key.pos));
        let kind = match interp {
            KeyInterp::Eased => None,
            KeyInterp::CatmullRom => Some(RailKind::CatmullRom),
            KeyInterp::Centripetal => Some(RailKind::Centripetal),
        };
        let spline = (kind.filter(|_| keys.len() > 1))
            .map(|kind| spline(keys.iter().map(|key| key.pos - origin), kind));
        let next = |index: usize| keys.get(index + 1).unwrap_or(&keys[index]);
        Ok(Self {
            times: TimeIndex::new(keys.iter().map(|key| key.time)),
            keys: keys
                .iter()
                .enumerate()
                .map(|(index, key)| BakedKey::new(key, next(index), origin))
                .collect(),
            origin,
            spline: spline.transpose()?,
        })
    }

    /// The position at `t`, and the rotation if the keys have one.
    #[inline(always)]
    pub fn at(&self, t: f32) -> (Vec3, Option<Quat>) {
        let (offset, rotation) = self.offset_at(t);
        (self.origin + offset, rotation)
    }

    #[inline(always)]
    fn offset_at(&self, t: f32) -> (Vec3, Option<Quat>) {
        let segment = self.times.reached(t).saturating_sub(1);
        let key = &self.keys[segment];
        if t < key.departure || key.per_second == 0.0 {
            return (key.position, key.turn.map(|turn| turn.from));
        }
        let weight = key.pace.ease((t - key.departure) * key.per_second);
        let position = match &self.spline {
            None => key.position + key.travel * weight,
            // Segment by segment, since `segment + weight` loses precision on a long path.
            Some(spline) if (0.0..=1.0).contains(&weight) => {
                spline.segments()[segment].position(weight)
            }
            Some(spline) => spline.position(segment as f32 + weight),
        };
        (position, key.turn.map(|turn| turn.at(weight)))
    }

    fn place(&self, t: f32) -> Placement {
        let (position, rotation) = self.at(t);
        Placement { position, free_aim: rotation.map_or(FreeAim::Unset, FreeAim::Rotation) }
    }
}

/// A key, and the way from it to the next.
#[derive(Clone, Debug)]
struct BakedKey {
    departure: f32,
    /// The share of the way that one second covers. It is 0 for the last key.
    per_second: f32,
    pace: Pace,
    position: Vec3,
    travel: Vec3,
    turn: Option<Turn>,
}

impl BakedKey {
    fn new(key: &Key, next: &Key, origin: Vec3) -> Self {
        let [from, to] = [key, next].map(|key| key.rot.and_then(unit_rotation));
        let departure = key.pace().departure(key.time);
        let secs = next.time - departure;
        Self {
            departure,
            per_second: if secs > 0.0 { secs.recip().min(f32::MAX) } else { 0.0 },
            pace: key.pace(),
            position: key.pos - origin,
            travel: next.pos - key.pos,
            turn: from.map(|from| Turn::new(from, to.unwrap_or(from))),
        }
    }
}

/// A slerp with its angle worked out beforehand, which is most of its cost.
#[derive(Clone, Copy, Debug)]
struct Turn {
    from: Quat,
    /// At a right angle to `from`, on the short way to the other rotation.
    across: Quat,
    angle: f32,
}

impl Turn {
    fn new(from: Quat, to: Quat) -> Self {
        let [start, end] = [from, to].map(|rotation| Vec4::from(rotation).as_dvec4().normalize());
        let end = if start.dot(end) < 0.0 { -end } else { end };
        let across = end - start * start.dot(end);
        let angle = ops::atan2(across.length() as f32, start.dot(end) as f32);
        Self { from, across: Quat::from_vec4(across.normalize_or_zero().as_vec4()), angle }
    }

    #[inline(always)]
    fn at(&self, weight: f32) -> Quat {
        let (sin, cos) = ops::sin_cos(self.angle * weight);
        self.from * cos + self.across * sin
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rail {
    /// What the curve is measured from.
    origin: Vec3,
    curve: CubicCurve<Vec3>,
    lengths: Option<ArcLengthLut>,
    progress: Option<BakedTrack>,
    /// The share of the way that one second covers, with no `progress`.
    per_second: f32,
}

impl Rail {
    pub fn new(
        points: &[Vec3],
        kind: RailKind,
        constant_speed: bool,
    ) -> Result<Self, InsufficientDataError> {
        let origin = origin_for(points.first().copied());
        let curve = spline(points.iter().map(|point| point - origin), kind)?;
        // Long rails get a coarser table, so that memory stays in line with the file.
        let segments = curve.segments().len();
        let samples = segments * (16_384 / segments).clamp(16, 128) + 1;
        Ok(Self {
            lengths: constant_speed.then(|| ArcLengthLut::new(&curve, samples)),
            origin,
            curve,
            progress: None,
            per_second: 1.0,
        })
    }

    #[inline(always)]
    fn place(&self, t: f32) -> Placement {
        Placement { position: self.point(self.travel_at(t)), free_aim: FreeAim::Unset }
    }

    #[inline(always)]
    fn travel_at(&self, t: f32) -> f32 {
        match &self.progress {
            Some(progress) => progress.at(t),
            None => t * self.per_second,
        }
    }

    /// The place at `travel`, from 0 to 1.
    #[inline(always)]
    pub fn point(&self, travel: f32) -> Vec3 {
        self.origin + self.offset_at(travel)
    }

    #[inline(always)]
    fn offset_at(&self, travel: f32) -> Vec3 {
        let travel = if travel > 0.0 { travel.min(1.0) } else { 0.0 };
        let parameter = match &self.lengths {
            Some(lengths) => lengths.t_at_fraction(travel),
            None => travel * self.curve.segments().len() as f32,
        };
        // Bevy's own search for the segment calls `floor`, which is no instruction on every processor.
        let segments = self.curve.segments();
        let segment = (parameter as u32).min(segments.len() as u32 - 1);
        segments[segment as usize].position(parameter - segment as f32)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Orbit {
    center: TargetRef,
    radius: BakedTrack,
    yaw_deg: BakedTrack,
    pitch_deg: BakedTrack,
}

impl Orbit {
    fn place(&self, t: f32, space: Option<Isometry3d>, ctx: &EvalCtx) -> Placement {
        let axes = space.unwrap_or_default();
        let center = ctx.locate_in(space, &self.center).unwrap_or(axes.translation.into());
        Placement {
            position: center + axes.rotation * self.offset_at(t),
            free_aim: FreeAim::Toward(center),
        }
    }

    fn offset_at(&self, t: f32) -> Vec3 {
        let pitch = self.pitch_deg.at(t).to_radians();
        let (sin_yaw, cos_yaw) = ops::sin_cos(self.yaw_deg.at(t).to_radians());
        let (sin_pitch, cos_pitch) = ops::sin_cos(pitch.clamp(-MAX_PITCH, MAX_PITCH));
        Vec3::new(cos_pitch * sin_yaw, sin_pitch, cos_pitch * cos_yaw) * self.radius.at(t).max(0.0)
    }
}
