//! Sounds: what should be playing, and how far in. The `audio` feature makes it heard.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Serialize};

use super::{ActiveClips, AddTrackKind, TrackKind, TrackSystems};
use crate::{
    player::Timeline,
    sequence::{is_default, usable_length},
};

/// Plays a file. The clip's fades are its fades, so two that overlap crossfade.
///
/// On a track with a target, it comes from that entity.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sound {
    /// An asset path.
    pub file: String,
    /// Default: [`SoundRole::Effect`].
    pub role: SoundRole,
    /// A linear factor. Default: 1.
    pub volume: f32,
    /// Seconds into the file at the clip's start. Default: 0.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: f32,
    /// Whether the file starts again when it runs out. Default: false.
    #[serde(skip_serializing_if = "is_default")]
    pub looping: bool,
}

/// What a sound is for.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SoundRole {
    /// It plays on through a wait.
    Music,
    /// It plays on through a wait.
    Ambience,
    /// It keeps to the playhead.
    Voice,
    /// It keeps to the playhead.
    #[default]
    Effect,
}

impl Default for Sound {
    fn default() -> Self {
        Self::new("", default())
    }
}

impl Sound {
    /// A file at full volume, from its start, once.
    pub fn new(file: impl Into<String>, role: SoundRole) -> Self {
        Self { file: file.into(), role, volume: 1.0, offset: 0.0, looping: false }
    }

    /// Sets the linear factor on its volume.
    #[must_use]
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Starts `secs` seconds into the file.
    #[must_use]
    pub fn offset(self, secs: f32) -> Self {
        Self { offset: secs, ..self }
    }

    /// Starts the file again when it runs out.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }
}

impl TrackKind for Sound {
    const NAME: &'static str = "Sound";

    fn caption(&self) -> String {
        self.file.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(Self::NAME).into()
    }

    fn fault(&self) -> Option<String> {
        match AssetPath::try_parse(&self.file) {
            _ if self.file.is_empty() => Some("the sound names no file".into()),
            Err(error) => Some(format!("{:?} is not an asset path: {error}", self.file)),
            Ok(path) if path.is_unapproved() => {
                Some(format!("{:?} lies outside the assets folder", self.file))
            }
            Ok(_) => [self.volume, self.offset]
                .iter()
                .any(|&n| usable_length(n) != n)
                .then(|| "the volume or offset is negative or not finite".into()),
        }
    }
}

/// A sound that should be playing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveSound {
    /// Its track's place in the document's `tracks`.
    pub track: usize,
    /// Its place in that track.
    pub clip: usize,
    /// What the document says of it.
    pub sound: Arc<Sound>,
    /// The entity that it comes from.
    pub entity: Option<Entity>,
    /// A linear factor, with the clip's fades in it.
    pub volume: f32,
    /// Seconds into the file. For a looping sound it runs on past the file's length.
    pub position: f32,
    /// Seconds of the file for each second of real time. It is 0 in a pause or a scrub.
    pub rate: f32,
    /// Whether `position` has jumped since the last frame.
    pub jumped: bool,
    /// Seconds that it has played on while the playhead waited.
    waited: f32,
}

/// The sounds that should be playing in this frame, for games that play them themselves.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct ActiveSounds {
    /// In document order. Empty between takes.
    pub sounds: Vec<ActiveSound>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_track_kind::<Sound>()
        .init_resource::<ActiveSounds>()
        .add_systems(PostUpdate, follow_playhead.in_set(TrackSystems::Read));
    #[cfg(feature = "audio")]
    app.add_plugins(super::audio::plugin);
}

fn follow_playhead(
    timeline: Res<Timeline>,
    clips: Res<ActiveClips<Sound>>,
    mut active: ResMut<ActiveSounds>,
    mut before: Local<Vec<ActiveSound>>,
) {
    if clips.is_empty() && active.sounds.is_empty() {
        return;
    }
    let moment = timeline.current.as_ref().map(|now| now.moment).unwrap_or_default();
    std::mem::swap(&mut active.sounds, &mut before);
    active.sounds.clear();
    active.sounds.extend(clips.iter().map(|clip| {
        let plays_on = matches!(clip.data.role, SoundRole::Music | SoundRole::Ambience);
        let jumped = clip.jumped && !(plays_on && moment.repeated);
        let earlier = before
            .binary_search_by_key(&(clip.track, clip.clip), |sound| (sound.track, sound.clip));
        let waited = match earlier {
            _ if jumped || !plays_on => 0.0,
            Ok(index) => before[index].waited + moment.held,
            Err(_) if moment.repeated => 0.0,
            Err(_) => moment.held,
        };
        let stands_still = moment.held > 0.0 && !moment.repeated && !plays_on;
        ActiveSound {
            track: clip.track,
            clip: clip.clip,
            sound: clip.data.clone(),
            entity: clip.entity,
            volume: clip.data.volume * clip.weight,
            position: clip.data.offset + clip.local_time + waited,
            rate: if stands_still { 0.0 } else { moment.rate },
            jumped,
            waited,
        }
    }));
}
