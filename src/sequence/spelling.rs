//! The spellings in files that differ from the shape of our types.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Filmback, FovSpec, Key, KeyInterp, RailKind, Rig, ScalarTrack, TargetRef, is_default, is_yes,
    yes,
};

/// A [`Rig`] in a file, where the centripetal ones have names of their own.
///
/// They are written that way too: a draft knows which shots were edited by a hash of their text.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Rig", deny_unknown_fields)]
pub(super) enum StoredRig {
    Keys {
        keys: Vec<Key>,
        #[serde(default, skip_serializing_if = "is_default")]
        interp: KeyInterp,
    },
    Rail {
        points: Vec<Vec3>,
        #[serde(default, skip_serializing_if = "is_default")]
        kind: RailKind,
        #[serde(default = "yes", skip_serializing_if = "is_yes")]
        constant_speed: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        progress: ScalarTrack,
    },
    Orbit {
        center: TargetRef,
        radius: ScalarTrack,
        #[serde(default, skip_serializing_if = "is_default")]
        yaw_deg: ScalarTrack,
        #[serde(default, skip_serializing_if = "is_default")]
        pitch_deg: ScalarTrack,
    },
    Held {
        #[serde(default, skip_serializing_if = "is_default")]
        damping: Option<f32>,
    },
    SmoothKeys {
        keys: Vec<Key>,
    },
    SmoothRail {
        points: Vec<Vec3>,
        #[serde(default = "yes", skip_serializing_if = "is_yes")]
        constant_speed: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        progress: ScalarTrack,
    },
}

impl From<StoredRig> for Rig {
    fn from(stored: StoredRig) -> Self {
        match stored {
            StoredRig::Keys { keys, interp } => Self::Keys { keys, interp },
            StoredRig::SmoothKeys { keys } => Self::Keys { keys, interp: KeyInterp::Centripetal },
            StoredRig::Rail { points, kind, constant_speed, progress } => {
                Self::Rail { points, kind, constant_speed, progress }
            }
            StoredRig::SmoothRail { points, constant_speed, progress } => {
                Self::Rail { points, kind: RailKind::Centripetal, constant_speed, progress }
            }
            StoredRig::Orbit { center, radius, yaw_deg, pitch_deg } => {
                Self::Orbit { center, radius, yaw_deg, pitch_deg }
            }
            StoredRig::Held { damping } => Self::Held { damping },
        }
    }
}

impl From<Rig> for StoredRig {
    fn from(rig: Rig) -> Self {
        match rig {
            Rig::Keys { keys, interp: KeyInterp::Centripetal } => Self::SmoothKeys { keys },
            Rig::Keys { keys, interp } => Self::Keys { keys, interp },
            Rig::Rail { points, kind: RailKind::Centripetal, constant_speed, progress } => {
                Self::SmoothRail { points, constant_speed, progress }
            }
            Rig::Rail { points, kind, constant_speed, progress } => {
                Self::Rail { points, kind, constant_speed, progress }
            }
            Rig::Orbit { center, radius, yaw_deg, pitch_deg } => {
                Self::Orbit { center, radius, yaw_deg, pitch_deg }
            }
            Rig::Held { damping } => Self::Held { damping },
        }
    }
}

/// A [`FovSpec`] as it is read. A file may give a height as a focal length with `filmback: Orthographic`.
#[derive(Deserialize)]
#[serde(rename = "FovSpec", deny_unknown_fields)]
pub(super) enum ReadFov {
    VerticalFovDeg(ScalarTrack),
    FocalLengthMm {
        track: ScalarTrack,
        #[serde(default)]
        filmback: ReadFilmback,
    },
    Height(ScalarTrack),
}

#[derive(Default, Deserialize)]
#[serde(rename = "Filmback", deny_unknown_fields)]
pub(super) enum ReadFilmback {
    #[default]
    Super35,
    FullFrame,
    Super16,
    Custom {
        sensor_height_mm: f32,
    },
    Orthographic,
}

impl From<ReadFov> for FovSpec {
    fn from(read: ReadFov) -> Self {
        let (track, filmback) = match read {
            ReadFov::VerticalFovDeg(track) => return Self::VerticalFovDeg(track),
            ReadFov::Height(track) => return Self::Height(track),
            ReadFov::FocalLengthMm { track, filmback } => (track, filmback),
        };
        let filmback = match filmback {
            ReadFilmback::Orthographic => return Self::Height(track),
            ReadFilmback::Super35 => Filmback::Super35,
            ReadFilmback::FullFrame => Filmback::FullFrame,
            ReadFilmback::Super16 => Filmback::Super16,
            ReadFilmback::Custom { sensor_height_mm } => Filmback::Custom { sensor_height_mm },
        };
        Self::FocalLengthMm { track, filmback }
    }
}
