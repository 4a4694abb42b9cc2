//! Tracks: all that a cutscene does besides moving the camera.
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

mod active;
#[cfg(feature = "audio")]
mod audio;
mod builder;
mod fade;
mod kinds;
#[cfg(any(feature = "audio", feature = "export"))]
mod pcm;
mod property;
mod sound;
mod wait;

pub use active::{ActiveClip, ActiveClips};
#[cfg(feature = "audio")]
// For tests, which pull the samples as the audio thread would.
#[doc(hidden)]
pub use audio::{Voice, VoiceDecoder};
pub use builder::TrackBuilder;
pub use fade::{Fade, ScreenFade};
pub(crate) use kinds::Kind;
pub use kinds::TrackKinds;
#[cfg(any(feature = "audio", feature = "export"))]
pub(crate) use pcm::Pcm;
pub(crate) use property::keyable_fields;
pub use property::{AfterTake, Property, PropertyKey, Value};
pub use sound::{ActiveSound, ActiveSounds, Sound, SoundRole};
pub use wait::Wait;

use bevy::{platform::collections::HashSet, prelude::*, reflect::Reflectable};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    DirectorSet,
    camera::CameraSystems,
    player::{PlayheadSystems, Timeline},
};

/// The data of one kind of clip. The editor builds its inspector from `Reflect`.
pub trait TrackKind:
    Reflectable + FromReflect + Clone + Default + Serialize + DeserializeOwned
{
    /// What a file calls the kind.
    const NAME: &'static str;

    /// What a clip's bar says in the editor.
    fn caption(&self) -> String {
        Self::NAME.into()
    }

    /// Puts the data in order after the editor has changed one field of it.
    fn tidy(&mut self) {}

    /// Why this data cannot play, if it cannot. Such a clip is left out, with a warning.
    fn fault(&self) -> Option<String> {
        None
    }
}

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
        self.init_resource::<ActiveClips<K>>().add_systems(
            PostUpdate,
            active::update::<K>
                .run_if(active::is_needed::<K>)
                .in_set(TrackSystems::Find)
                .ambiguous_with(TrackSystems::Find),
        )
    }
}

/// After the playhead has moved: the active clips are found, and then the built-in kinds read them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum TrackSystems {
    Find,
    Read,
}

/// What has been said about faulty tracks, so that each thing is said once.
#[derive(Resource, Default)]
pub(crate) struct TrackWarnings {
    said: HashSet<String>,
    /// The newest, for the editor's status line.
    pub unread: Option<String>,
}

impl TrackWarnings {
    pub(crate) fn say(&mut self, warning: String) {
        if self.said.insert(warning.clone()) {
            warn!("{warning}");
            self.unread = Some(warning);
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let sets = (TrackSystems::Find, TrackSystems::Read)
        .chain()
        .after(PlayheadSystems)
        .in_set(DirectorSet::Tick);
    app.init_resource::<TrackWarnings>()
        .configure_sets(PostUpdate, sets)
        .add_plugins((property::plugin, fade::plugin, sound::plugin, wait::plugin))
        .add_systems(
            PostUpdate,
            kinds::warn_of_faults.after(TrackSystems::Read).in_set(DirectorSet::Tick),
        )
        .add_systems(
            PostUpdate,
            // Before the camera, so that it follows an actor in the frame in which they move.
            (property::perform.run_if(property::is_needed), forget_endings)
                .chain()
                .in_set(DirectorSet::Apply)
                .before(CameraSystems::Steer),
        )
        // A take that played out is still on screen in that frame, and must be settled before the game hears of it.
        .add_systems(
            First,
            property::settle.run_if(|timeline: Res<Timeline>| !timeline.endings.is_empty()),
        );
}

fn forget_endings(mut timeline: ResMut<Timeline>) {
    timeline.endings.clear();
}
