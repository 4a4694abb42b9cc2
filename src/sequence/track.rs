use bevy::prelude::*;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error as _};

use super::{TargetRef, fade_weight, is_default, usable_length};

/// The kind whose clips play other files. They count toward a document's length, as shots do.
pub(crate) const NESTING_KIND: &str = "Sequence";
/// The kind whose clips are a file's cast.
pub(crate) const STAND_IN_KIND: &str = "StandIn";

/// A row of clips of one kind, such as fades or sounds, in a sequence.
///
/// Build one with [`Track::of`]. The [`tracks`](crate::tracks) module has the built-in kinds, and how to add more.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Wait};
/// let track = Track::of().clip(2.0, 1.0, Wait::named("door")).build();
/// assert_eq!(track.kind, "Wait");
/// assert_eq!(track.clips[0].data::<Wait>(), Some(Wait::named("door")));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    /// The name that the kind is registered under.
    pub kind: String,
    /// The entity that the clips act on. Default: none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<TargetRef>,
    /// Whether the track is left out of playback. Default: false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mute: bool,
    /// The clips, which may overlap. Default: none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<Clip>,
}

impl Track {
    /// The `Name` of the entity that the clips act on.
    pub fn entity_name(&self) -> Option<&str> {
        self.target.as_ref()?.entity_name()
    }

    /// Whether its clips happen at some time. Those of stand-ins are only a list of the file's cast.
    pub(crate) fn has_time(&self) -> bool {
        self.kind != STAND_IN_KIND
    }
}

/// A stretch of a track.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::sequence::Clip;
/// let clip = Clip { start: 2.0, duration: 4.0, fade_in: 1.0, ..default() };
/// assert_eq!((clip.weight_at(4.0), clip.end()), (1.0, 6.0));
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    /// Seconds on the sequence's clock.
    pub start: f32,
    /// Seconds that it lasts.
    pub duration: f32,
    /// Seconds to reach full weight. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_in: f32,
    /// Seconds to lose it. Default: 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fade_out: f32,
    /// What its kind needs to know. Default: `()`, the kind's defaults.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Payload,
}

impl Clip {
    /// Where it ends, in seconds on the sequence's clock.
    pub fn end(&self) -> f32 {
        self.start + usable_length(self.duration)
    }

    /// Its weight at `t`, from 0 to 1: the lower of the two fade ramps.
    pub fn weight_at(&self, t: f32) -> f32 {
        fade_weight(t, self.start, self.end(), self.fade_in, self.fade_out)
    }
}

/// A clip's own data, kept as the RON text that its author wrote.
///
/// So a kind that this build does not know survives a save unchanged.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub struct Payload(pub(crate) String);

impl Default for Payload {
    fn default() -> Self {
        Self("()".into())
    }
}

impl Payload {
    /// The RON text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_ron(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Box::<RawValue>::deserialize(deserializer)?.trim().get_ron().into()))
    }
}
