//! Tracks hold what a sequence does besides moving the camera, such as sounds, fades and animated fields.
//! A track is a row of clips of one *kind*.
//!
//! The crate owns what every clip has: a start, a duration, fades, a target and a mute. A kind owns
//! only its data. A game adds a kind with one trait and one call, and then reads [`ActiveClips`]:
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_director::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Reflect, Clone, Default, Serialize, Deserialize)]
//! struct Rumble {
//!     strength: f32,
//! }
//!
//! impl TrackKind for Rumble {
//!     const NAME: &'static str = "Rumble";
//! }
//!
//! fn rumble(active: Res<ActiveClips<Rumble>>) {
//!     let strength: f32 = active.iter().map(|clip| clip.data.strength * clip.weight).sum();
//! }
//!
//! App::new()
//!     .add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin))
//!     .add_track_kind::<Rumble>()
//!     .add_systems(Update, rumble);
//!
//! let track = Track::of::<Rumble>().clip(2.0, 1.5, Rumble { strength: 0.8 }).fades(0.1, 1.0).build();
//! ```
//!
//! Through [`TrackKind`], a kind can also hold the playhead, drive fields, preload assets and ask
//! the editor for pickers and curves.

mod active;
mod attach;
#[cfg(feature = "audio")]
mod audio;
mod builder;
pub(crate) mod choice;
mod dissolve;
mod drafted;
mod fade;
mod gaze;
pub(crate) mod line;
mod nested;
#[cfg(any(feature = "audio", feature = "export", feature = "draft"))]
mod pcm;
mod property;
mod sound;
mod spawn;
mod speed;
mod sprite_clips;
mod stand;
pub(crate) mod translations;
mod wait;
#[warn(clippy::disallowed_methods)]
mod walk;

pub use active::{ActiveClip, ActiveClips};
pub use attach::{AfterRide, Attach};
#[cfg(feature = "audio")]
// For tests, which pull the samples as the audio thread would.
#[doc(hidden)]
pub use audio::{Voice, VoiceDecoder};
pub use builder::TrackBuilder;
pub use dissolve::Dissolve;
pub use drafted::{Drafted, SetAside};
pub use fade::{Fade, ScreenFade};
pub use gaze::Gaze;
pub use nested::{NestedRole, NestedSequence};
#[cfg(any(feature = "audio", feature = "export", feature = "draft"))]
pub(crate) use pcm::Pcm;
pub use property::Property;
pub use sound::{ActiveSound, ActiveSounds, Sound, SoundRole};
pub(crate) use spawn::Prefabs;
pub use spawn::{AddPrefab, SpawnEntity};
pub use speed::WorldSpeed;
pub(crate) use sprite_clips::ATLAS_INDEX;
pub use sprite_clips::SpriteClips;
pub use stand::Stand;
pub use wait::Wait;
pub(crate) use walk::MeasuredGaits;
pub use walk::Walk;

pub use crate::{
    camera::ScreenDissolve,
    driven::{AfterTake, Value, drive_for_frame},
    figure::Figure,
    ground::{GroundRay, SetGroundRayCast},
    kind::{
        Branch, ClipPlan, Destination, Hold, Motion, MotionSample, MotionSetting, Nesting, Picker,
        Preload, PropertyKey, Retiming, TrackKind, TrackKinds,
    },
};
pub(crate) use crate::{driven::keyable_fields, kind::Kind};

use bevy::prelude::*;

use crate::schedules::{DirectorSchedule, TickStep};
use choice::{Choice, Jump};
use line::Line;
use translations::{Translation, Translations};

/// Registers kinds of track on an [`App`].
pub trait AddTrackKind: crate::sealed::Sealed {
    /// Makes `K` playable and editable, and adds [`ActiveClips<K>`].
    fn add_track_kind<K: TrackKind>(&mut self) -> &mut Self;
}

impl AddTrackKind for App {
    fn add_track_kind<K: TrackKind>(&mut self) -> &mut Self {
        if self.world().contains_resource::<ActiveClips<K>>() {
            return self;
        }
        self.world_mut().get_resource_or_init::<TrackKinds>().add::<K>();
        self.init_resource::<ActiveClips<K>>()
            .add_systems(DirectorSchedule::Tick, active::update::<K>.in_set(TickStep::Publish))
    }
}

impl TrackKinds {
    /// The kinds that come with the crate, for checking files without an `App`.
    pub fn built_in() -> Self {
        let mut kinds = Self::default();
        kinds.add::<Property>().add::<Fade>().add::<Sound>().add::<Wait>().add::<NestedSequence>();
        kinds.add::<Walk>().add::<Gaze>().add::<Attach>().add::<SpawnEntity>();
        kinds.add::<Line>().add::<Choice>().add::<Jump>().add::<WorldSpeed>().add::<Dissolve>();
        kinds.add::<Translations>().add::<Drafted>().add::<SetAside>().add::<Stand>();
        kinds
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_track_kind::<Property>()
        .add_plugins((fade::plugin, sound::plugin, sprite_clips::plugin))
        .add_track_kind::<Wait>();
    add_built_in::<NestedSequence>(app).add_plugins((walk::plugin, gaze::plugin, attach::plugin));
    add_built_in::<SpawnEntity>(app).add_plugins((line::plugin, choice::plugin));
    add_built_in::<WorldSpeed>(app);
    add_built_in::<Dissolve>(app);
    add_built_in::<Translations>(app);
    add_built_in::<Drafted>(app);
    add_built_in::<SetAside>(app);
    add_built_in::<Stand>(app);
}

/// A game that has a kind of this name keeps it.
fn add_built_in<K: TrackKind>(app: &mut App) -> &mut App {
    match app.world().resource::<TrackKinds>().get(K::NAME) {
        Some(_) => app,
        None => app.add_track_kind::<K>(),
    }
}

/// Run condition: whether any clip of the kind is under a playhead.
fn is_active<K: TrackKind>(clips: Option<Res<ActiveClips<K>>>) -> bool {
    clips.is_some_and(|clips| !clips.is_empty())
}
