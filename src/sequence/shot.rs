use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    FocusTrack, FovSpec, Key, KeyInterp, Lens, Look, Rig, ScalarTrack, TargetRef, is_default,
};

/// The one list of a shot's number tracks, for both kinds of borrow.
macro_rules! scalar_tracks {
    ($shot:ident, $as_ref:ident $(, $mut:tt)?) => {{
        let mut tracks: Vec<(&'static [&'static str], _)> = Vec::new();
        let mut add = |path: &'static [&'static str], track: Option<_>| {
            tracks.extend(track.map(|track| (path, track)))
        };
        match &$($mut)? $shot.rig {
            Rig::Rail { progress, .. } => add(&["rig", "progress"], Some(progress)),
            Rig::Orbit { radius, yaw_deg, pitch_deg, .. } => {
                add(&["rig", "radius"], Some(radius));
                add(&["rig", "yaw_deg"], Some(yaw_deg));
                add(&["rig", "pitch_deg"], Some(pitch_deg));
            }
            Rig::Keys { .. } | Rig::Held { .. } => {}
        }
        let lens = &$($mut)? $shot.lens;
        match &$($mut)? lens.fov {
            FovSpec::VerticalFovDeg(track) | FovSpec::Height(track) => add(&["lens", "fov"], Some(track)),
            FovSpec::FocalLengthMm { track, .. } => add(&["lens", "fov", "track"], Some(track)),
        }
        if let Some(FocusTrack::Distance(track)) = &$($mut)? lens.focus {
            add(&["lens", "focus"], Some(track));
        }
        add(&["lens", "aperture_f_stops"], lens.aperture_f_stops.$as_ref());
        add(&["lens", "exposure_ev100"], lens.exposure_ev100.$as_ref());
        add(&["lens", "vignette"], lens.vignette.$as_ref());
        add(&["lens", "distortion"], lens.distortion.$as_ref());
        add(&["lens", "aberration"], lens.aberration.$as_ref());
        if let Some(grade) = &$($mut)? lens.grading {
            add(&["lens", "grading", "exposure"], grade.exposure.$as_ref());
            add(&["lens", "grading", "temperature"], grade.temperature.$as_ref());
            add(&["lens", "grading", "tint"], grade.tint.$as_ref());
            add(&["lens", "grading", "saturation"], grade.saturation.$as_ref());
        }
        add(&["roll_deg"], $shot.roll_deg.$as_ref());
        add(&["lead_deg"], $shot.lead_deg.$as_ref());
        add(&["shake", "ramp"], $shot.shake.$as_ref().and_then(|shake| shake.ramp.$as_ref()));
        tracks
    }};
}

/// One continuous camera move.
///
/// The default is a held shot of no length at time 0.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// // From 2 s to 6 s of the sequence. The times of its keys count from the shot's start.
/// let key = |time, x| Key::at(time).pos(Vec3::new(x, 2.0, 8.0)).looking_at(Vec3::ZERO);
/// let shot = Shot::keys(2.0, 4.0, [key(0.0, -3.0), key(4.0, 3.0)]).blend_in(0.5, EaseFunction::SmoothStep);
/// assert_eq!((shot.end(), shot.local_time(3.0)), (6.0, 1.0));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// A label for the editor. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Seconds on the sequence's clock.
    pub start: f32,
    /// Seconds on screen.
    pub duration: f32,
    /// The part of the shot's own clock that is shown. Default: all of it, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub window: Option<ShotWindow>,
    /// The blend from the shot before, or from the live camera. Default: `None`, a cut.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend_in: Option<Blend>,
    /// How the camera moves.
    pub rig: Rig,
    /// The `Name` of an entity that the rig rides on: its keys and points are then in that
    /// entity's axes. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mount: Option<String>,
    /// Degrees that the camera is rolled, anticlockwise as seen from behind it. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roll_deg: Option<ScalarTrack>,
    /// Where it points. Default: [`Look::Free`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
    /// Degrees that a [`Look::At`] points to the left of its target, which leaves room for that to look into. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lead_deg: Option<ScalarTrack>,
    /// Field of view, focus and effects. Default: 45 degrees and no effects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lens: Lens,
    /// Handheld wobble. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shake: Option<Shake>,
    /// The `Name` of the [`CineCamera`](crate::CineCamera) to film with. Default: the take's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub camera: Option<String>,
}

impl Shot {
    /// A shot with any rig, and everything else at its default.
    pub fn new(start: f32, duration: f32, rig: Rig) -> Self {
        Self { start, duration, rig, ..default() }
    }

    /// A shot that eases from key to key.
    pub fn keys(start: f32, duration: f32, keys: impl Into<Vec<Key>>) -> Self {
        let rig = Rig::Keys { keys: keys.into(), interp: KeyInterp::Eased };
        Self::new(start, duration, rig)
    }

    /// A shot from wherever the game put the camera.
    pub fn held(start: f32, duration: f32) -> Self {
        Self::new(start, duration, Rig::Held { damping: None })
    }

    /// Blends into the shot over `secs` seconds.
    #[must_use]
    pub fn blend_in(mut self, secs: f32, ease: EaseFunction) -> Self {
        self.blend_in = Some(Blend { secs, ease });
        self
    }

    /// Sets where the camera points.
    #[must_use]
    pub fn look(mut self, look: Look) -> Self {
        self.look = look;
        self
    }

    /// Lets the rig ride on the entity of that `Name`.
    #[must_use]
    pub fn mount(mut self, name: impl Into<String>) -> Self {
        self.mount = Some(name.into());
        self
    }

    /// Sets the lens.
    #[must_use]
    pub fn lens(mut self, lens: Lens) -> Self {
        self.lens = lens;
        self
    }

    /// Adds handheld wobble.
    #[must_use]
    pub fn shake(mut self, shake: Shake) -> Self {
        self.shake = Some(shake);
        self
    }

    /// Films with the [`CineCamera`](crate::CineCamera) of that `Name`.
    #[must_use]
    pub fn camera(mut self, name: impl Into<String>) -> Self {
        self.camera = Some(name.into());
        self
    }

    /// Where the shot ends, in seconds on the sequence's clock.
    pub fn end(&self) -> f32 {
        self.start + self.duration
    }

    /// The time on the shot's own clock at its first frame, in seconds.
    pub fn in_point(&self) -> f32 {
        self.window.map_or(0.0, |window| window.in_point)
    }

    /// The length of the shot's own clock, in seconds: the duration, unless it is trimmed.
    pub fn source_length(&self) -> f32 {
        self.window.map_or(self.duration, |window| window.source_length)
    }

    /// The time on the shot's own clock at sequence time `t`, held at the shot's two ends.
    pub fn local_time(&self, t: f32) -> f32 {
        self.in_point() + (t - self.start).min(self.duration).max(0.0)
    }

    /// The sequence time of `local` seconds on the shot's own clock.
    pub fn sequence_time(&self, local: f32) -> f32 {
        self.start + (local - self.in_point())
    }

    /// The keys of a keyed rig. Other rigs have none.
    pub fn camera_keys(&self) -> &[Key] {
        match &self.rig {
            Rig::Keys { keys, .. } => keys,
            _ => &[],
        }
    }

    /// Every target that the shot refers to, with the field that holds it.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&'static str, &TargetRef)> {
        let center = match &self.rig {
            Rig::Orbit { center, .. } => Some(("rig", center)),
            _ => None,
        };
        let aim = match &self.look {
            Look::At { target, .. } => Some(("look", target)),
            _ => None,
        };
        let focus = match &self.lens.focus {
            Some(FocusTrack::Target { target, .. }) => Some(("lens", target)),
            _ => None,
        };
        [center, aim, focus].into_iter().flatten()
    }

    /// Every number track of the shot, with the fields that lead to it.
    pub(crate) fn scalar_tracks(&self) -> Vec<(&'static [&'static str], &ScalarTrack)> {
        scalar_tracks!(self, as_ref)
    }

    /// As [`Self::scalar_tracks`], in the same order.
    #[cfg_attr(not(feature = "viewfinder"), allow(dead_code))]
    pub(crate) fn scalar_tracks_mut(&mut self) -> Vec<(&'static [&'static str], &mut ScalarTrack)> {
        scalar_tracks!(self, as_mut, mut)
    }
}

/// The part of a shot's own clock that is on screen, so that a trim loses no key.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShotWindow {
    /// Seconds on the shot's clock at its first frame. Default: 0.
    #[serde(default)]
    pub in_point: f32,
    /// Seconds that the untrimmed shot lasts. Keys lie within it, and a rail is run over it.
    pub source_length: f32,
}

/// A transition from one camera pose to another. The default is one smooth second.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let mut scene = SequenceAsset::single_shot("intro", Shot::held(0.0, 4.0));
/// scene.blend_out = Some(Blend { secs: 2.0, ease: EaseFunction::SmootherStep });
/// ```
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blend {
    /// Seconds that it takes.
    pub secs: f32,
    /// How it speeds up and slows down.
    pub ease: EaseFunction,
}

impl Default for Blend {
    fn default() -> Self {
        Self { secs: 1.0, ease: EaseFunction::SmoothStep }
    }
}

impl Blend {
    /// Whether it takes any time. One that does not is a cut.
    pub(crate) fn lasts(&self) -> bool {
        super::usable_length(self.secs) > 0.0
    }
}

/// Handheld wobble, the same on every run. The default is no wobble.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let handheld = Shot::held(0.0, 4.0).shake(Shake { amplitude_deg: 0.5, frequency_hz: 1.0, ..default() });
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shake {
    /// Degrees of yaw and pitch. Roll gets half.
    pub amplitude_deg: f32,
    /// Cycles per second.
    pub frequency_hz: f32,
    /// Picks one of many wobbles. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// Metres sideways and up. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pos_amplitude: f32,
    /// Strength over time, as a factor. Default: 1 throughout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ramp: Option<ScalarTrack>,
    /// Degrees of zoom wobble. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fov_amplitude_deg: Option<f32>,
    /// Metres of focus wobble. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub focus_amplitude: Option<f32>,
}
