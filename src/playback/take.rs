//! The components that say what a take is, and how it ranks among the others.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{PlayOptions, TakeOutcome};
use crate::sequence::SequenceAsset;

/// A play of a sequence, from the moment that it is asked for until its [`TakeEnded`](super::TakeEnded).
///
/// It is on the entity that [`start_take`](crate::DirectorCommands::start_take) gives, and on any
/// entity whose [`SequencePlayer`](super::SequencePlayer) is playing. Despawning the entity stops the play.
/// While a file is playing, the entity has a [`Playhead`](super::Playhead) as well.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn report(takes: Query<&Take>) {
///     for take in &takes {
///         info!("playing {:?}", take.sequence().path());
///     }
/// }
/// ```
#[derive(Component)]
pub struct Take {
    pub(super) sequence: Handle<SequenceAsset>,
    /// The head of its `next` chain.
    pub(super) first: Handle<SequenceAsset>,
    /// What its player does not say.
    pub(super) options: PlayOptions,
    pub(super) holder: Holder,
    pub(super) has_started: bool,
    /// Whether the entity is ours, to despawn at the end.
    pub(super) owns_entity: bool,
    /// Once its last file has ended, until that has been told.
    pub(super) outcome: Option<TakeOutcome>,
}

/// How a play was asked for. Saved games hold these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Holder {
    /// It asks for the screen, and has its player for as long as it has that.
    #[default]
    Cutscene,
    /// By the game's own player, which stays when it is over.
    Player,
    /// By a command, without the camera.
    Alone,
}

impl Take {
    /// The file that is playing or loading. It moves along a `next` chain.
    pub fn sequence(&self) -> &Handle<SequenceAsset> {
        &self.sequence
    }

    /// Whether it is a cutscene, which has the camera or is waiting for it.
    pub fn has_camera(&self) -> bool {
        self.holder == Holder::Cutscene
    }

    /// Whether its first file has begun. Until then it is loading, or waiting for its turn.
    pub fn has_started(&self) -> bool {
        self.has_started
    }
}

/// Ranks a take among those that have no camera. Default: 0.
///
/// Where two takes drive one field or performer, the one with the camera wins, then the higher
/// rank, and then the one that was asked for later. Captions, cues, sounds and clips are listed in
/// that order too, the winner's last.
#[derive(
    Component,
    Reflect,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
pub struct TakeRank(pub i32);

/// How a take without the camera yields while a cutscene plays. Without it, the take goes on as it was.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn spawn_gossip(mut commands: Commands, assets: Res<AssetServer>) {
///     let gossip = SequencePlayer::new(assets.load("sequences/gossip.dir.ron"));
///     commands.spawn((gossip, DuringCutscene::MUTED));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct DuringCutscene {
    /// Whether its captions show. Default: true.
    pub shows_captions: bool,
    /// A linear factor on its sounds, from 0 to 1. Default: 1.
    pub volume: f32,
}

impl Default for DuringCutscene {
    fn default() -> Self {
        Self { shows_captions: true, volume: 1.0 }
    }
}

impl DuringCutscene {
    /// No captions and no sound. It still moves and animates things.
    pub const MUTED: Self = Self { shows_captions: false, volume: 0.0 };

    /// Sets the factor on its sounds.
    #[must_use]
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets whether its captions show.
    #[must_use]
    pub fn captions(self, shows_captions: bool) -> Self {
        Self { shows_captions, ..self }
    }
}
