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

#[cfg(feature = "audio")]
pub(crate) mod audio;
mod dissolve;
mod drafted;
mod face_light;
mod fade;
mod nested;
mod note;
#[cfg(any(feature = "audio", feature = "export", feature = "draft"))]
mod pcm;
#[warn(clippy::disallowed_methods)]
mod property;
pub(crate) mod sound;
mod spawn;
mod speed;
mod stand_in;
mod wait;

#[cfg(feature = "audio")]
// For tests, which pull the samples as the audio thread would.
#[doc(hidden)]
pub use audio::{Voice, VoiceDecoder};
pub use dissolve::Dissolve;
pub use drafted::{Drafted, SetAside};
pub use face_light::{FaceLamp, FaceLight};
pub use fade::{Fade, ScreenFade};
pub use nested::{NestedRole, NestedSequence};
pub use note::Note;
#[cfg(any(feature = "audio", feature = "export", feature = "draft"))]
pub(crate) use pcm::Pcm;
pub use property::Property;
pub use sound::{ActiveSound, ActiveSounds, Sound, SoundRole};
#[cfg_attr(not(feature = "editor"), allow(unused_imports))]
pub(crate) use spawn::Prefabs;
pub use spawn::{AddPrefab, SpawnEntity};
pub use speed::WorldSpeed;
#[cfg(feature = "interchange")]
pub(crate) use stand_in::MANNEQUIN_FILE;
pub use stand_in::{ModelAxis, StandIn};
pub use wait::Wait;

pub use crate::{
    actors::{
        attach::Attach,
        face::{expression::Expression, morph::Morph},
        gaze::Gaze,
        mark::Mark,
        reach::{Hand, Reach},
        sit::Sit,
        stand::Stand,
        walk::{Arrival, Walk},
    },
    base::driven::{AfterTake, Value, drive_for_frame},
    camera::ScreenDissolve,
    character::{Figure, SpriteClips},
    playback::{ActiveClip, ActiveClips, AddTrackKind},
    set::{
        ground::{GroundRay, SetGroundRayCast},
        navigation::finder::{PathRequest, SetPathFinder},
    },
    timeline::kind::{
        AfterRide, Branch, ClipPlan, Destination, Hold, Motion, MotionSample, MotionSetting,
        Nesting, Picker, Preload, PropertyKey, Retiming, TrackBuilder, TrackKind, TrackKinds,
    },
};

use bevy::prelude::*;

use crate::playback::add_built_in;

pub(crate) fn plugin(app: &mut App) {
    app.add_track_kind::<Property>()
        .add_plugins((fade::plugin, sound::plugin))
        .add_track_kind::<Wait>();
    add_built_in::<NestedSequence>(app);
    add_built_in::<SpawnEntity>(app);
    add_built_in::<WorldSpeed>(app);
    add_built_in::<Dissolve>(app);
    add_built_in::<Drafted>(app);
    add_built_in::<SetAside>(app);
    add_built_in::<Note>(app);
    app.add_plugins((face_light::plugin, stand_in::plugin));
}
