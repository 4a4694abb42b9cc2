//! Sounds: what should be playing, and how far in. The `audio` feature makes it heard.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        curve::ClipIndex,
        schedules::{DirectorSchedule, TickStep},
    },
    camera::ViewerSettings,
    playback::{
        ActiveClip, ActiveClips, AddTrackKind, DuringCutscene, Moment, Survey, TakeTimeline,
    },
    sequence::{is_default, usable_length},
    timeline::{
        Part, PlacedClip, Timeline,
        kind::{ClipPlan, Effect, Picker, Retiming, TrackKind},
    },
};

/// Plays an audio file, which is heard with the `audio` feature. The clip's fades ramp its volume, so two clips that
/// overlap crossfade.
///
/// On a track with a target, it comes from that entity.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::{Sound, SoundRole}};
/// let theme = Sound::new("music/theme.ogg", SoundRole::Music).volume(0.6).looping();
/// let track = Track::of().clip(0.0, 20.0, theme).fades(1.0, 3.0).build();
/// ```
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
    /// It plays on through a wait, and sinks under a line's voice.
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
    pub(crate) const FILE_ENDINGS: &[&str] = &[".ogg", ".oga", ".wav", ".mp3", ".flac"];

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
        let cause = match () {
            _ if self.file.is_empty() => "the sound names no file",
            _ if [self.volume, self.offset].iter().any(|&n| usable_length(n) != n) => {
                "the volume or offset is negative or not finite"
            }
            _ => return None,
        };
        Some(cause.into())
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.name_file(&self.file);
    }

    #[cfg(feature = "audio")]
    fn preload_clip(&self, preload: &mut crate::timeline::kind::Preload) {
        super::audio::preload(&self.file, preload);
    }

    fn retime(&mut self, retiming: &Retiming) {
        self.offset += retiming.skipped();
    }

    fn field_picker(field: &str) -> Option<Picker> {
        (field == "file").then_some(Picker::File(Self::FILE_ENDINGS))
    }
}

/// Seconds that music takes to sink before a voice, and to rise after it.
const DUCKING_SECS: [f32; 2] = [0.2, 0.6];

pub(crate) struct Ducking;

impl ClipPlan {
    /// Lowers the music while the clip lasts.
    pub fn duck_music(&mut self) -> &mut Self {
        self.add_effect(Ducking)
    }
}

impl Effect for Ducking {
    type Index = ClipIndex<usize>;

    fn index(_: &[Part], clips: &[PlacedClip]) -> Self::Index {
        let [sink, rise] = DUCKING_SECS;
        ClipIndex::new(
            PlacedClip::asking::<Self>(clips)
                .map(|(index, it, _)| (index, it.start - sink..it.end + rise)),
        )
    }
}

impl Ducking {
    /// How far the music is lowered at `t`, from 0 to 1.
    pub fn at(timeline: &Timeline, t: f32) -> f32 {
        let [sink, rise] = DUCKING_SECS;
        let share = |clip: &PlacedClip| {
            1.0 - ((clip.start - t) / sink).max((t - clip.end) / rise).clamp(0.0, 1.0)
        };
        let clips = timeline.clips.effect::<Self>().into_iter().flat_map(|index| index.at(t));
        clips.map(|clip| share(&timeline.clips.all[clip])).fold(0.0, f32::max)
    }
}

/// A sound that should be playing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveSound {
    /// The take that plays it.
    pub take: Entity,
    /// Which use of which file it is in, as [`ActiveClip::part`](crate::playback::ActiveClip::part) says.
    pub part: usize,
    /// Its track's place in the document's `tracks`.
    pub track: usize,
    /// Its place in that track.
    pub clip: usize,
    /// What the document says of it.
    pub sound: Arc<Sound>,
    /// The entity that it comes from.
    pub entity: Option<Entity>,
    /// A linear factor, with the clip's fades and the take's [`DuringCutscene`] in it.
    pub volume: f32,
    /// Seconds into the file. For a looping sound it runs on past the file's length.
    pub position: f32,
    /// Seconds of the file for each second of real time. It is 0 in a pause or a scrub.
    pub rate: f32,
    /// Whether `position` has jumped since the last frame.
    pub jumped: bool,
}

/// The sounds that should be playing in this frame, for games that play them themselves.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct ActiveSounds {
    /// Take by take, the cutscene's last, and each take's in document order. The voices of lines follow.
    pub sounds: Vec<ActiveSound>,
    /// The share of its volume that music loses under a voice, from 0 to 1. It is in `sounds` already,
    /// and is here for the game's own music.
    pub ducking: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_track_kind::<Sound>().init_resource::<ActiveSounds>().add_systems(
        DirectorSchedule::Tick,
        follow_playheads.in_set(SoundSystems).in_set(TickStep::Read),
    );
    #[cfg(feature = "audio")]
    app.add_plugins(super::audio::plugin);
}

/// After it, voices can be added to [`ActiveSounds`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SoundSystems;

/// The factor that a take's [`DuringCutscene`] puts on a clip's volume.
pub(crate) fn yielded_share<K>(
    clip: &ActiveClip<K>,
    survey: &Survey,
    yielding: &Query<&DuringCutscene>,
) -> f32 {
    let yields = yielding.get(clip.take).ok().filter(|_| survey.has_cutscene && !clip.has_camera);
    yields.map_or(1.0, |yields| usable_length(yields.volume).min(1.0))
}

fn follow_playheads(
    clips: Res<ActiveClips<Sound>>,
    survey: Res<Survey>,
    settings: Option<Res<ViewerSettings>>,
    takes: Query<(&TakeTimeline, &Moment, Option<&DuringCutscene>)>,
    yielding: Query<&DuringCutscene>,
    mut active: ResMut<ActiveSounds>,
) {
    // A take that has been silenced for a cutscene has no voice to make room for.
    let heard = survey
        .has_effects
        .then_some(takes)
        .into_iter()
        .flatten()
        .filter(|(.., yields)| yields.is_none_or(|it| it.volume > 0.0 || !survey.has_cutscene));
    let lowered =
        heard.map(|(timeline, moment, _)| Ducking::at(timeline, moment.time)).fold(0.0, f32::max);
    let ducking = lowered * (1.0 - ViewerSettings::usable(settings.as_deref()).music_under_voice);
    if clips.is_empty() && active.sounds.is_empty() && active.ducking == ducking {
        return;
    }
    active.ducking = ducking;
    active.sounds.clear();
    active.sounds.extend(clips.iter().map(|clip| {
        let plays_on = matches!(clip.data.role, SoundRole::Music | SoundRole::Ambience);
        let waited = if plays_on { clip.waited } else { 0.0 };
        let ducked = if clip.data.role == SoundRole::Music { 1.0 - ducking } else { 1.0 };
        let share = ducked * yielded_share(clip, &survey, &yielding);
        ActiveSound {
            take: clip.take,
            part: clip.part,
            track: clip.track,
            clip: clip.clip,
            sound: clip.data.clone(),
            entity: clip.entity,
            volume: clip.data.volume * clip.weight * share,
            position: (f64::from(clip.data.offset + clip.local_time) + waited) as f32,
            rate: if clip.is_held && !plays_on { 0.0 } else { clip.rate },
            jumped: clip.jumped && !(plays_on && clip.repeated),
        }
    }));
}
