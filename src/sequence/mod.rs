//! The data types of a sequence: [`SequenceAsset`] and all that a `.dir.ron` file holds, which code can build too.
//!
//! Times are seconds and lengths are metres. Shots, markers, texts and cues are timed from the
//! start of the sequence ("the sequence's clock"). A shot's keys are timed within that shot ("the shot's clock").
//!
//! ```
//! use bevy_director::prelude::*;
//!
//! let mut scene = SequenceAsset::single_shot("gate", Shot::held(0.0, 4.0));
//! scene.texts.push(TextBlock::at(1.0, 2.0, "The north gate"));
//! scene.markers.push(Marker::at(3.0, "open_gate"));
//! assert_eq!(scene.duration(), 4.0);
//! ```

mod actor;
mod asset_path;
mod check;
mod continuity;
pub(crate) mod eval;
mod lens;
#[allow(clippy::disallowed_methods)]
pub(crate) mod loader;
#[cfg(any(feature = "viewfinder", feature = "draft"))]
mod loose;
pub(crate) mod problem;
mod rig;
mod sampled;
mod scalar;
mod shot;
mod spelling;
mod text;
mod track;

pub use crate::base::curve::Bezier;
pub use actor::{ActorCue, ActorTrack, BodyPart};
#[cfg(feature = "animation")]
pub(crate) use asset_path::is_gltf;
pub(crate) use asset_path::{asset_path, file_and_clip};
pub(crate) use lens::LensUnit;
pub use lens::{DofMode, Filmback, FocusTrack, FovSpec, GradeTrack, Lens, MotionBlurSpec};
#[cfg(any(feature = "viewfinder", feature = "draft"))]
pub(crate) use loose::LooseItem;
pub use problem::{DocPath, PathStep, Problem, ProblemSeverity};
pub use rig::{Key, KeyInterp, Look, RailKind, Rig, TargetRef};
pub use scalar::{ScalarKey, ScalarTrack};
pub use shot::{Blend, Shake, Shot, ShotWindow};
pub use text::{TextAnchor, TextBlock, TextBlockStyle};
pub use track::{Clip, Payload, Track};
pub(crate) use track::{NESTING_KIND, STAND_IN_KIND};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

use crate::base::curve::moments::is_within;

/// The newest format version that this build reads.
pub const FORMAT_VERSION: u32 = 1;

/// The frames per second of a sequence that states none.
pub const DEFAULT_FRAME_RATE: f32 = 30.0;

/// A timeline of camera shots, text, animation and sound, such as a cutscene. It is loaded from a `.dir.ron` file, or
/// built in code.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn play_intro(mut commands: Commands, mut sequences: ResMut<Assets<SequenceAsset>>) {
///     let mut intro = SequenceAsset::single_shot("intro", Shot::held(0.0, 4.0));
///     intro.texts.push(TextBlock::at(1.0, 2.0, "Chapter One"));
///     commands.play_sequence(sequences.add(intro));
/// }
/// ```
#[derive(Asset, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SequenceAsset {
    /// The format version that the file states. Default: `None`, which is version 1.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(deserialize_with = "known_version")]
    pub version: Option<u32>,
    /// A name for people. The editor names the file after it.
    pub name: String,
    /// The frames per second that editing snaps to. Default: [`DEFAULT_FRAME_RATE`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame_rate: Option<f32>,
    /// The letterbox that the sequence is framed for, as width over height. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aspect: Option<f32>,
    /// The shots, in order of their start.
    pub shots: Vec<Shot>,
    /// Moments to tell the game about, in any order. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker>,
    /// Titles and subtitles, which may overlap. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<TextBlock>,
    /// What the performers do. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actors: Vec<ActorTrack>,
    /// Properties, fades, sounds, waits, and a game's own kinds. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<Track>,
    /// The asset path of the sequence that follows, with no gap. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: Option<String>,
    /// The blend home, back to the gameplay camera. Default: `None`, a cut.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend_out: Option<Blend>,
}

impl SequenceAsset {
    /// A sequence with nothing in it. It cannot play until it has something.
    pub fn empty(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..default() }
    }

    /// A sequence of one shot.
    pub fn single_shot(name: impl Into<String>, shot: Shot) -> Self {
        Self { shots: vec![shot], ..Self::empty(name) }
    }

    /// Seconds until its last shot or nested sequence ends.
    ///
    /// With no shots, it lasts until its last clip, text, cue or marker ends.
    pub fn duration(&self) -> f32 {
        if self.shots.is_empty() {
            return self.other_ends().filter(|end| end.is_finite()).fold(0.0, f32::max);
        }
        let ends = self.nesting_clips().map(Clip::end);
        ends.filter(|end| end.is_finite()).fold(self.end_of_shots(), f32::max)
    }

    pub(crate) fn nesting_clips(&self) -> impl Iterator<Item = &Clip> {
        let tracks = self.tracks.iter().filter(|track| track.kind == NESTING_KIND && !track.mute);
        tracks.flat_map(|track| &track.clips)
    }

    /// Whether it plays other files, whose shots film wherever it has none.
    pub(crate) fn nests(&self) -> bool {
        self.nesting_clips().next().is_some()
    }

    /// The latest end of any shot, in seconds, or 0.
    pub(crate) fn end_of_shots(&self) -> f32 {
        self.shots.iter().map(Shot::end).fold(0.0, f32::max)
    }

    /// Whether it has no shot, clip, text, cue or marker. Stand-ins do not count.
    pub(crate) fn has_nothing(&self) -> bool {
        self.shots.is_empty() && self.other_ends().next().is_none()
    }

    /// Where each clip, text, cue and marker ends, in seconds.
    pub(crate) fn other_ends(&self) -> impl Iterator<Item = f32> {
        // A scene that was muted must not leave a film running on over nothing.
        let is_film = self.nests();
        let tracks = self.tracks.iter().filter(move |track| !(is_film && track.mute));
        let tracks = tracks.filter(|track| track.has_time());
        let clips = tracks.flat_map(|track| &track.clips).map(Clip::end);
        let cues = self.actors.iter().flat_map(|actor| &actor.cues).map(ActorCue::end);
        let texts = self.texts.iter().map(TextBlock::end);
        clips.chain(cues).chain(texts).chain(self.markers.iter().map(|marker| marker.time))
    }

    /// The stated frame rate, or [`DEFAULT_FRAME_RATE`] if there is no usable one.
    pub fn frames_per_second(&self) -> f32 {
        self.frame_rate
            .filter(|rate| check::FRAME_RATES.contains(rate))
            .unwrap_or(DEFAULT_FRAME_RATE)
    }
}

/// A named moment, which playback reports as [`MarkerReached`](crate::MarkerReached).
///
/// ```
/// # use bevy_director::prelude::*;
/// let mut scene = SequenceAsset::single_shot("ambush", Shot::held(0.0, 4.0));
/// scene.markers.push(Marker::at(2.5, "spawn_wolves"));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    /// Seconds on the sequence's clock.
    pub time: f32,
    /// What the game is told.
    pub name: String,
}

impl Marker {
    /// A marker at `time` seconds.
    pub fn at(time: f32, name: impl Into<String>) -> Self {
        Self { time, name: name.into() }
    }
}

/// The refusal of a file from a newer format.
pub(crate) fn newer_format_message(version: u32) -> String {
    format!(
        "the file is format version {version}, which is newer than this bevy_director reads \
         (up to {FORMAT_VERSION}); update the crate"
    )
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    match Option::deserialize(deserializer)? {
        Some(0) => Err(D::Error::custom("format versions begin at 1")),
        Some(version) if version > FORMAT_VERSION => {
            Err(D::Error::custom(newer_format_message(version)))
        }
        version => Ok(version),
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn linear() -> EaseFunction {
    EaseFunction::Linear
}

pub(crate) fn is_linear(ease: &EaseFunction) -> bool {
    *ease == EaseFunction::Linear
}

fn yes() -> bool {
    true
}

fn is_yes(value: &bool) -> bool {
    *value
}

/// A length of time that can be relied on: negative and non-finite ones count as 0.
pub(crate) fn usable_length(secs: f32) -> f32 {
    if secs.is_finite() { secs.max(0.0) } else { 0.0 }
}

/// The lower of a clip's two fade ramps at `t`, within 0..1, and 0 outside the clip.
#[inline]
pub(crate) fn fade_weight(t: f32, start: f32, end: f32, fade_in: f32, fade_out: f32) -> f32 {
    if !is_within(start, end, t) {
        return 0.0;
    }
    let ramp = |distance: f32, fade: f32| {
        if usable_length(fade) > 0.0 { distance / fade } else { 1.0 }
    };
    ramp(t - start, fade_in).min(ramp(end - t, fade_out)).clamp(0.0, 1.0)
}

/// For a factor that a file leaves out while it changes nothing.
pub(crate) fn is_one(factor: &f32) -> bool {
    *factor == 1.0
}
