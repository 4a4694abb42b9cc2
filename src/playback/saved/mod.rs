//! A running take in a saved game. Only the types of this folder say what is stored; `docs/saved_games.md` describes them.

mod camera;
mod cast;
mod place;
mod progress;
mod versions;

pub(super) use cast::WorldToken;

use bevy::{asset::AssetPath, ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    DuringCutscene, Improviser, PlayOptions, Playback, Playhead, SequencePlayer, Take, TakeRank,
    lifecycle::{self, Ask, Pending, ask},
    names::NameIndex,
    screen::ScreenOwner,
    take::Holder,
    turns::{Request, Turns},
};
use crate::{
    base::{clock::ClockSource, driven::Precedence},
    sequence::Blend,
    timeline::LoopMode,
};
use camera::SavedCamera;
use cast::SavedCast;
use progress::Progress;

/// The state of a playing sequence (a *take*), to store in a saved game and resume later. It holds the file's path,
/// the line and the branch that it was in, the cast, and the game's own values of the fields that the take is animating.
///
/// It resumes at the same line of the same branch, also after a patch has changed the file, and no marker fires twice
/// or is lost. If that place is gone, [`TakeLostPlace`](super::TakeLostPlace) says so.
///
/// The game saves its world as it likes, with the driven fields as they are or as the level has them.
/// An entity that was cast is found again by its `Name` and those of its ancestors, so spawn the level
/// first. Give any other back with [`Self::cast`], or with [`MapEntities`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{player::SavedTake, prelude::*};
/// fn save(world: &World, takes: Query<Entity, With<Take>>) -> Result<String> {
///     let saved = takes.iter().map(|take| SavedTake::of(world, take));
///     Ok(ron::to_string(&saved.collect::<Result<Vec<_>, _>>()?)?)
/// }
///
/// fn load(commands: &mut Commands, text: &str) -> Result {
///     for saved in ron::from_str::<Vec<SavedTake>>(text)? {
///         commands.spawn_empty().resume_take(saved);
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SavedTake(Stored);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    sequence: AssetPath<'static>,
    holder: Holder,
    /// Its place among the takes, so that the same one wins a field.
    serial: u64,
    options: SavedOptions,
    cast: SavedCast,
    rank: Option<TakeRank>,
    during_cutscene: Option<DuringCutscene>,
    playback: Playback,
    is_skipped: bool,
    /// `None` if its file had not begun.
    progress: Option<Progress>,
    /// `None` unless it had the screen.
    camera: Option<SavedCamera>,
    /// Of a conversation, which has no file: what is left of it, as RON.
    #[serde(default)]
    conversation: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedOptions {
    /// As it was asked for, whichever way a bounce has turned it.
    rate: f32,
    clock: ClockSource,
    loop_mode: LoopMode,
    blend_out: Option<Blend>,
    letterbox: Option<f32>,
    start_at: Option<f32>,
    through_gameplay_camera: bool,
}

/// What a pending take still has to get back from its saved game.
pub(super) struct Resuming {
    pub cast: SavedCast,
    pub progress: Option<Progress>,
    pub camera: Option<SavedCamera>,
}

/// Why a take cannot be saved.
#[derive(Error, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum SaveTakeError {
    /// The entity has no [`Take`]: it has ended, or never was one.
    #[error("{0} is not a take that is playing or loading")]
    NoTake(Entity),
    /// Its sequence was not loaded from a file, so it could not be found again.
    #[error("the sequence of {0} has no asset path")]
    NoPath(Entity),
}

impl SavedTake {
    /// The take on `entity` as it is now. That of the cutscene is [`DirectorState::take`](crate::DirectorState::take).
    ///
    /// # Errors
    ///
    /// If the entity is no take, or its sequence has no asset path.
    pub fn of(world: &World, entity: Entity) -> Result<Self, SaveTakeError> {
        let holder = world.get_entity(entity).map_err(|_| SaveTakeError::NoTake(entity))?;
        let (pending, playhead) = (holder.get::<Pending>(), holder.get::<Playhead>());
        let player = holder.get::<SequencePlayer>().or_else(|| pending?.player.as_ref());
        let take = holder.get::<Take>().filter(|take| take.outcome.is_none());
        let (take, player) = take.zip(player).ok_or(SaveTakeError::NoTake(entity))?;
        let resuming = pending.and_then(|pending| pending.resuming.as_deref());
        let PlayOptions { blend_out, letterbox, through_gameplay_camera, .. } = take.options;
        let filming = world.resource::<ScreenOwner>().filming().filter(|it| it.take == entity);
        let has_ended = holder.contains::<lifecycle::Ending>();
        let improviser = world.get_resource::<Improviser>();
        let (conversation, casting) = improviser.and_then(|it| (it.save)(world, entity)).unzip();
        let path = take.sequence.path().cloned().or(conversation.as_ref().map(|_| default()));
        Ok(Self(Stored {
            sequence: path.ok_or(SaveTakeError::NoPath(entity))?,
            holder: take.holder,
            serial: holder.get::<Precedence>().map_or(0, |precedence| precedence.serial),
            options: SavedOptions {
                rate: playhead.map_or(player.rate, Playhead::asked_rate),
                clock: player.clock,
                loop_mode: player.loop_mode,
                start_at: player.start_at(),
                blend_out,
                letterbox,
                through_gameplay_camera,
            },
            cast: resuming.map_or_else(
                || SavedCast::of(world, casting.unwrap_or_else(|| lifecycle::casting(holder))),
                |it| it.cast.clone(),
            ),
            rank: holder.get().copied(),
            during_cutscene: holder.get().copied(),
            playback: if has_ended { Playback::Playing } else { player.playback },
            is_skipped: pending.is_some_and(|pending| pending.is_skipped),
            progress: Progress::of(world, holder)
                .filter(|_| conversation.is_none())
                .or_else(|| resuming?.progress.clone()),
            camera: filming.map(|it| SavedCamera::of(it.memory)).or_else(|| resuming?.camera),
            conversation,
        }))
    }

    /// The file that it was playing. That of a conversation is empty.
    pub fn sequence(&self) -> &AssetPath<'static> {
        &self.0.sequence
    }

    /// Whether it was a cutscene.
    pub fn has_camera(&self) -> bool {
        self.0.holder == Holder::Cutscene
    }

    /// Gives the role that the file calls `name` to `entity`.
    #[must_use]
    pub fn cast(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.0.cast.cast(name.into(), entity);
        self
    }

    /// Places the sequence relative to `entity`.
    #[must_use]
    pub fn relative_to(mut self, entity: Entity) -> Self {
        self.0.cast.place_at(entity);
        self
    }

    pub(super) fn resume(self, entity: &mut EntityWorldMut) {
        let Stored { sequence, holder, serial, cast, progress, camera, is_skipped, .. } = self.0;
        let is_empty = entity.archetype().component_count() == 0;
        self.0.rank.into_iter().for_each(|rank| _ = entity.insert(rank));
        self.0.during_cutscene.into_iter().for_each(|yields| _ = entity.insert(yields));
        cast.want(&mut entity.resource_mut::<NameIndex>());
        if let Some((text, &improviser)) =
            self.0.conversation.zip(entity.get_resource::<Improviser>())
        {
            let take = entity.id();
            return entity.world_scope(|world| {
                let casting = cast.find(world);
                (improviser.resume)(world, take, &text, casting)
            });
        }
        let SavedOptions {
            rate,
            clock,
            loop_mode,
            blend_out,
            letterbox,
            start_at,
            through_gameplay_camera,
        } = self.0.options;
        let options = PlayOptions {
            rate,
            clock,
            loop_mode,
            blend_out,
            letterbox,
            start_at,
            through_gameplay_camera,
            ..default()
        };
        let mut player =
            SequencePlayer::with_options(entity.resource::<AssetServer>().load(sequence), &options);
        player.playback = self.0.playback;

        // An entity that holds nothing else is of no use once the take is over.
        let owns_entity = is_empty && holder != Holder::Player;
        ask(entity, Ask { player, options, holder, owns_entity, serial: Some(serial) });
        if let Some(mut pending) = entity.get_mut::<Pending>() {
            (pending.is_skipped, pending.resuming) =
                (is_skipped, Some(Box::new(Resuming { cast, progress, camera })));
        }
        if holder == Holder::Cutscene {
            let request = Request::Screen {
                take: entity.id(),
                is_queued: camera.is_none(),
                saved_as: Some(serial),
            };
            entity.resource_mut::<Turns>().requests.push(request);
        }
    }
}

impl MapEntities for SavedTake {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.0.cast.map_entities(mapper);
    }
}
