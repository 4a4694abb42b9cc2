//! The core plugin, and the list of the kinds of track that it brings.

use bevy::prelude::*;

use crate::{
    actors,
    base::{schedules, warnings::Warnings},
    camera, character,
    dialogue::{self, Choice, Jump, Line, Translations},
    playback::{self, screen},
    sequence::{SequenceAsset, loader::SequenceLoader},
    staging::conversation,
    tracks::{self, *},
};

/// The core plugin, which loads and plays sequences. It reads no input and draws no UI.
///
/// It needs only `MinimalPlugins` and `AssetPlugin`, added before it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, AssetPlugin::default(), DirectorPlugin));
/// assert!(app.world().contains_resource::<Assets<SequenceAsset>>());
/// ```
pub struct DirectorPlugin;

impl Plugin for DirectorPlugin {
    fn build(&self, app: &mut App) {
        // The editor adds it too, before or after the game does.
        if app.world().contains_resource::<screen::ScreenOwner>() {
            return;
        }
        app.init_asset::<SequenceAsset>()
            .register_asset_reflect::<SequenceAsset>()
            .init_asset_loader::<SequenceLoader>()
            .init_resource::<Warnings>()
            .add_plugins((schedules::plugin, character::plugin, camera::plugin, playback::plugin))
            .add_plugins((tracks::plugin, actors::plugin, dialogue::plugin, conversation::plugin));
    }

    fn is_unique(&self) -> bool {
        false
    }
}

impl TrackKinds {
    /// The kinds that come with the crate, for checking files without an `App`.
    pub fn built_in() -> Self {
        static KINDS: std::sync::LazyLock<TrackKinds> =
            std::sync::LazyLock::new(TrackKinds::list_built_in);
        KINDS.clone()
    }

    fn list_built_in() -> Self {
        let mut kinds = Self::default();
        kinds.add::<Property>().add::<Fade>().add::<Sound>().add::<Wait>().add::<NestedSequence>();
        kinds.add::<Walk>().add::<Gaze>().add::<Attach>().add::<SpawnEntity>();
        kinds.add::<Line>().add::<Choice>().add::<Jump>().add::<WorldSpeed>().add::<Dissolve>();
        kinds.add::<Translations>().add::<Drafted>().add::<SetAside>().add::<Stand>();
        kinds.add::<Sit>().add::<Reach>().add::<Mark>();
        kinds.add::<Expression>().add::<Morph>();
        kinds.add::<FaceLight>().add::<Note>().add::<StandIn>();
        kinds
    }
}
