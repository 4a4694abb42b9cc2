//! What every take announces, with the camera or without.
//!
//! Each is an event for observers of the take's entity, and a message as well.

use bevy::prelude::*;

use super::FailReason;
use crate::{base::hierarchy::parent_transform, sequence::SequenceAsset};

/// A take's first file began.
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeStarted {
    /// The take's entity.
    #[event_target]
    pub take: Entity,
    /// What is playing.
    pub sequence: AssetId<SequenceAsset>,
}

/// A take crossed a marker, in either direction, or a skip passed it. A seek reports none.
///
/// A game that acts on each of these loses nothing when the player skips.
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeMarker {
    /// The take's entity.
    #[event_target]
    pub take: Entity,
    /// The file that holds the marker, which may be a nested one.
    pub sequence: AssetId<SequenceAsset>,
    /// The marker's name.
    pub name: String,
    /// Seconds on the take's clock.
    pub time: f32,
    /// Whether a skip passed it. Leave out a flash or a sound then, and still give the key.
    pub is_skipped: bool,
}

/// A take reached a wait, a line that waits, or a choice. From the first two it goes on after [`continue_take`](crate::TakeCommands::continue_take).
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeWaiting {
    /// The take's entity.
    #[event_target]
    pub take: Entity,
    /// The wait's name.
    pub name: String,
}

/// A choice was answered. The markers on the way to its branch follow.
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeChose {
    /// The take's entity.
    #[event_target]
    pub take: Entity,
    /// The choice's name.
    pub name: String,
    /// The option's place among all that the file gives, from 0.
    pub option: usize,
    /// Its text, in the language that the file was written in.
    pub text: String,
    /// The marker or the file that it leads to. Empty if it just goes on.
    pub leads_to: String,
}

/// A take has left an entity somewhere for good, whether it ended, was skipped or was stopped. A preview or an export sends none.
///
/// It is for a game that keeps positions in components of its own.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::player::ActorPlaced;
/// #[derive(Component)]
/// struct Position(Vec3);
///
/// App::new().add_observer(|placed: On<ActorPlaced>, mut all: Query<&mut Position>| {
///     if let Ok(mut position) = all.get_mut(placed.actor) {
///         position.0 = placed.transform.translation;
///     }
/// });
/// ```
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct ActorPlaced {
    /// Who or what was moved.
    #[event_target]
    pub actor: Entity,
    /// The take that moved it.
    pub take: Entity,
    /// Its `Transform` there.
    pub transform: Transform,
    /// The same place in the world.
    pub in_world: GlobalTransform,
}

impl ActorPlaced {
    pub(super) fn announce(world: &mut World, actor: Entity, take: Entity, transform: Transform) {
        if world.get_entity(actor).is_ok() {
            let in_world = parent_transform(world, actor) * transform;
            announce(world, Self { actor, take, transform, in_world });
        }
    }
}

/// A take was resumed from a saved game, and the place where it was saved is no longer in its file.
///
/// It goes on from the last line or marker before that place which is still there, or else from the start of its
/// branch. If that branch is gone, its choice is asked again. Markers that had fired do not fire again.
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeLostPlace {
    /// The take's entity.
    #[event_target]
    pub take: Entity,
    /// The line, marker or answer that is gone.
    pub lost: String,
    /// Seconds on the take's clock at which it goes on.
    pub time: f32,
}

/// A take is over, with its whole `next` chain. There is exactly one for each, also if it never started.
///
/// The fields that it drove are the game's again by now.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn play(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.start_take(Play::new(assets.load("sequences/intro.dir.ron"))).observe(|ended: On<TakeEnded>| {
///         if ended.outcome.is_whole() {
///             info!("it was watched or skipped to its end");
///         }
///     });
/// }
/// ```
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct TakeEnded {
    /// The take's entity. One that [`start_take`](crate::DirectorCommands::start_take) spawned is despawned just after.
    #[event_target]
    pub take: Entity,
    /// The file that it had got to.
    pub sequence: AssetId<SequenceAsset>,
    /// How it ended.
    pub outcome: TakeOutcome,
    /// Whether any of its files began.
    pub has_started: bool,
}

/// How a take ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum TakeOutcome {
    /// It came to an end, or was stopped or despawned before it began.
    Finished(FinishReason),
    /// One of its files could not play.
    Failed(FailReason),
}

impl TakeOutcome {
    /// Whether it played or was skipped to its end, so that all its end states are in the world.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Finished(reason) if reason.is_whole())
    }
}

/// Why a take ended.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FinishReason {
    /// It played to its end.
    Completed,
    /// The game skipped it.
    Skipped,
    /// The game stopped it, or despawned its entity.
    Stopped,
    /// Another play took over.
    Replaced,
    /// Its camera was despawned, or the viewfinder took the screen.
    Interrupted,
}

impl FinishReason {
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Completed | Self::Skipped)
    }
}

/// Sends `event` as a message, and to observers.
pub(crate) fn announce<E>(world: &mut World, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}

/// As [`announce`], once commands are applied.
pub(super) fn announce_soon<E>(commands: &mut Commands, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.queue(|world: &mut World| announce(world, event));
}
