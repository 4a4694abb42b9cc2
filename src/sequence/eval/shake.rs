//! Handheld wobble: three sine waves in golden ratio, which never repeat.

use std::{
    f32::consts::FRAC_PI_4,
    f64::consts::{GOLDEN_RATIO, TAU},
};

use bevy::prelude::*;

use super::{
    CameraSnapshot, Zoom,
    pose::{HUGE, bounded, usable_position},
    track::{BakedTrack, sample_optional},
};
use crate::{base::portable::PortableQuat, sequence::Shake};

/// A wave's rate, as a factor on the frequency, and its phase offset in radians.
struct Channel(f64, f64);

const YAW: Channel = Channel(1.0, 0.0);
const PITCH: Channel = Channel(1.13, 7.31);
const ROLL: Channel = Channel(0.87, 3.77);
const RIGHT: Channel = Channel(0.71, 1.13);
const UP: Channel = Channel(0.79, 9.02);
const FOV: Channel = Channel(0.6, 4.9);
const FOCUS: Channel = Channel(0.35, 6.17);

/// What shake adds at one moment.
pub(crate) struct Wobble {
    /// Metres, in the camera's own axes.
    pub offset: Vec3,
    pub turn: Quat,
    /// Radians.
    pub fov: f32,
    /// Metres.
    pub focus: f32,
}

impl Wobble {
    pub fn apply(&self, view: &mut CameraSnapshot) {
        let (offset, turn, zoom) = match view.zoom {
            Zoom::Angle(fov) => (self.offset, self.turn, Zoom::Angle(fov + self.fov)),
            // Turning would only skew the picture. It slides as far as that of the default lens would.
            Zoom::Height(height) => {
                let (yaw, pitch, roll) = self.turn.to_euler(EulerRot::YXZ);
                let slide = Vec3::new(-yaw, pitch, 0.0) * height / FRAC_PI_4;
                (
                    self.offset + slide,
                    Quat::from_rotation_z(roll),
                    Zoom::Height(height * ops::exp(self.fov / FRAC_PI_4)),
                )
            }
        };
        view.position = usable_position(view.position + view.rotation * offset);
        view.rotation = view.rotation.times(turn);
        view.zoom = zoom.usable();
    }
}

/// Bevy's sine, which can be the same on every machine, of an angle too large for `f32`.
fn sin(radians: f64) -> f64 {
    ops::sin(((radians / TAU).fract() * TAU) as f32).into()
}

#[derive(Clone, Debug)]
pub(crate) struct BakedShake {
    shake: Shake,
    ramp: Option<BakedTrack>,
}

impl BakedShake {
    pub fn new(shake: &Shake) -> Self {
        Self {
            ramp: BakedTrack::optional(shake.ramp.as_ref()),
            shake: Shake { ramp: None, ..*shake },
        }
    }

    pub fn at(&self, t: f32, share: f32) -> Wobble {
        let shake = &self.shake;
        let ramp = sample_optional(&self.ramp, t).unwrap_or(1.0);
        let strength = f64::from(bounded(ramp, 0.0, HUGE) * bounded(share, 0.0, 1.0));
        // In `f32` the phase of a large seed would swallow the time, and nothing would move.
        let phase = 12.9898 * f64::from(shake.seed);
        let turns = f64::from(shake.frequency_hz.max(0.01)) * f64::from(t.clamp(-HUGE, HUGE));
        let wave = |Channel(rate, offset): Channel, amplitude: f32| {
            if amplitude == 0.0 {
                return 0.0;
            }
            let x = TAU * turns * rate + phase + offset;
            let sum =
                sin(x) + 0.5 * sin(GOLDEN_RATIO * x) + 0.25 * sin(GOLDEN_RATIO * GOLDEN_RATIO * x);
            ((f64::from(amplitude) * strength * sum / 1.75) as f32).clamp(-HUGE, HUGE)
        };
        let angle = shake.amplitude_deg.to_radians();
        let reach = shake.pos_amplitude;
        Wobble {
            offset: Vec3::new(wave(RIGHT, reach), wave(UP, reach), 0.0),
            turn: Quat::from_euler(
                EulerRot::YXZ,
                wave(YAW, angle),
                wave(PITCH, angle),
                wave(ROLL, angle / 2.0),
            ),
            fov: wave(FOV, shake.fov_amplitude_deg.unwrap_or(0.0).to_radians()),
            focus: wave(FOCUS, shake.focus_amplitude.unwrap_or(0.0)),
        }
    }
}
