//! Where each kind of rig puts the camera.

use bevy::{
    math::{cubic_splines::InsufficientDataError, ops},
    prelude::*,
};

use super::{CameraSnapshot, EvalCtx, track::BakedTrack};
use crate::{
    curve::{ArcLengthLut, TimeIndex, segment_weight, unit_rotation},
    sequence::{Key, KeyInterp, RailKind, Rig, TargetRef},
};

/// Radians. Short of straight up, where "up" has no meaning.
const MAX_PITCH: f32 = 1.55;

/// Where a rig stands, and what a `Free` look does there.
pub(super) struct Placement {
    pub position: Vec3,
    pub free_aim: FreeAim,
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
            Rig::Rail { points, kind, constant_speed, progress } => {
                let curve = rail_curve(points, *kind)?;
                // Long rails get a coarser table, so that memory stays in line with the file.
                let segments = curve.segments().len();
                let samples = segments * (16_384 / segments).clamp(16, 128) + 1;
                Self::Rail(Box::new(Rail {
                    lengths: constant_speed.then(|| ArcLengthLut::new(&curve, samples)),
                    curve,
                    progress: BakedTrack::optional(Some(progress)),
                    secs: source_length,
                }))
            }
            Rig::Orbit { center, radius, yaw_deg, pitch_deg } => Self::Orbit(Box::new(Orbit {
                center: center.clone(),
                radius: BakedTrack::new(radius),
                yaw_deg: BakedTrack::new(yaw_deg),
                pitch_deg: BakedTrack::new(pitch_deg),
            })),
            Rig::Held { damping } => Self::Held { damping: *damping },
        })
    }

    #[inline]
    pub fn place(&self, t: f32, ctx: &EvalCtx, held: Option<&CameraSnapshot>) -> Placement {
        match self {
            Self::Keys(path) => path.place(t),
            Self::Rail(rail) => rail.place(t),
            Self::Orbit(orbit) => orbit.place(t, ctx),
            Self::Held { .. } => {
                let own = held.unwrap_or(ctx.live).usable();
                Placement { position: own.position, free_aim: FreeAim::Rotation(own.rotation) }
            }
        }
    }
}

fn rail_curve(points: &[Vec3], kind: RailKind) -> Result<CubicCurve<Vec3>, InsufficientDataError> {
    let points = points.iter().copied();
    match kind {
        RailKind::CatmullRom => CubicCardinalSpline::new_catmull_rom(points).to_curve(),
        RailKind::BSpline => CubicBSpline::new(points).to_curve(),
    }
}

#[derive(Clone, Debug)]
pub(super) struct KeyedPath {
    times: TimeIndex,
    /// Never empty. Rotations are of unit length.
    keys: Vec<Key>,
    spline: Option<CubicCurve<Vec3>>,
}

impl KeyedPath {
    fn new(keys: &[Key], interp: KeyInterp) -> Result<Self, InsufficientDataError> {
        let spline = (interp == KeyInterp::CatmullRom)
            .then(|| CubicCardinalSpline::new_catmull_rom(keys.iter().map(|k| k.pos)).to_curve());
        let normalised = |key: &Key| Key { rot: key.rot.and_then(unit_rotation), ..*key };
        Ok(Self {
            times: TimeIndex::new(keys.iter().map(|key| key.time)),
            keys: keys.iter().map(normalised).collect(),
            spline: spline.transpose()?,
        })
    }

    #[inline]
    fn place(&self, t: f32) -> Placement {
        let passed = self.times.passed(t);
        let segment = passed.saturating_sub(1);
        let a = &self.keys[segment];
        let Some(b) = self.keys.get(passed).filter(|_| passed > 0) else {
            return Placement {
                position: a.pos,
                free_aim: a.rot.map_or(FreeAim::Unset, FreeAim::Rotation),
            };
        };
        let weight = segment_weight(a.time, b.time, a.ease, t);
        Placement {
            position: match &self.spline {
                None => a.pos.lerp(b.pos, weight),
                // Segment by segment, since `segment + weight` loses precision on a long path.
                Some(spline) if (0.0..=1.0).contains(&weight) => {
                    spline.segments()[segment].position(weight)
                }
                Some(spline) => spline.position(segment as f32 + weight),
            },
            free_aim: match (a.rot, b.rot) {
                (Some(from), Some(to)) => FreeAim::Rotation(from.slerp(to, weight)),
                _ => FreeAim::Unset,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rail {
    curve: CubicCurve<Vec3>,
    lengths: Option<ArcLengthLut>,
    progress: Option<BakedTrack>,
    secs: f32,
}

impl Rail {
    fn place(&self, t: f32) -> Placement {
        let travel = match &self.progress {
            Some(progress) => progress.at(t),
            None => t / self.secs,
        };
        let travel = if travel > 0.0 { travel.min(1.0) } else { 0.0 };
        let parameter = match &self.lengths {
            Some(lengths) => lengths.t_at_fraction(travel),
            None => travel * self.curve.segments().len() as f32,
        };
        Placement { position: self.curve.position(parameter), free_aim: FreeAim::Unset }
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
    fn place(&self, t: f32, ctx: &EvalCtx) -> Placement {
        let center = ctx.locate(&self.center).unwrap_or(Vec3::ZERO);
        let pitch = self.pitch_deg.at(t).to_radians();
        let (sin_yaw, cos_yaw) = ops::sin_cos(self.yaw_deg.at(t).to_radians());
        let (sin_pitch, cos_pitch) = ops::sin_cos(pitch.clamp(-MAX_PITCH, MAX_PITCH));
        let outward = Vec3::new(cos_pitch * sin_yaw, sin_pitch, cos_pitch * cos_yaw);
        Placement {
            position: center + outward * self.radius.at(t).max(0.0),
            free_aim: FreeAim::Toward(center),
        }
    }
}
