//! A running take in a saved game.

use bevy::{asset::AssetPath, ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    AskedAs, DuringCutscene, Pending, PlayOptions, Playback, Progress, SavedCast, SequencePlayer,
    Take, TakeRank,
    names::NameIndex,
    screen::{CameraMemory, CameraRequest, CutsceneQueue, Frame, Request},
};
use crate::{
    base::{clock::ClockSource, driven::Precedence},
    sequence::Blend,
    timeline::LoopMode,
};

/// The state of a playing sequence (a *take*), to store in a saved game and resume later. It holds the file's path,
/// the playhead and waits, the cast, and the game's own values of the fields that the take is animating.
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedTake {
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
    camera: Option<CameraMemory>,
}

/// How a take was being played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Holder {
    Cutscene,
    /// Without the camera, with a `SequencePlayer`.
    Player,
    /// With neither.
    Alone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedOptions {
    rate: f32,
    clock: ClockSource,
    loop_mode: LoopMode,
    blend_out: Option<Blend>,
    letterbox: Option<f32>,
    start_at: Option<f32>,
    through_gameplay_camera: bool,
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
        let take = world
            .get::<Take>(entity)
            .filter(|take| !take.is_over())
            .ok_or(SaveTakeError::NoTake(entity))?;
        let sequence = take.sequence().path().ok_or(SaveTakeError::NoPath(entity))?.clone();
        let (pending, player) = (world.get::<Pending>(entity), world.get::<SequencePlayer>(entity));
        let options = match player.filter(|_| pending.is_some() && !take.has_started()) {
            Some(player) => player.options(world.get(entity), take.options.clone()),
            None => take.options.clone(),
        };
        let filming = world.resource::<Frame>().filming().filter(|filming| filming.take == entity);
        Ok(Self {
            sequence,
            holder: match player {
                _ if take.has_camera() => Holder::Cutscene,
                Some(_) => Holder::Player,
                None => Holder::Alone,
            },
            serial: world.get::<Precedence>(entity).map_or(0, |precedence| precedence.serial),
            cast: pending
                .and_then(|it| it.saved_cast.clone())
                .unwrap_or_else(|| SavedCast::of(world, options.casting())),
            options: SavedOptions::of(options),
            rank: world.get(entity).copied(),
            during_cutscene: world.get(entity).copied(),
            playback: pending
                .map_or(default(), |pending| player.map_or(pending.playback, |it| it.playback)),
            is_skipped: pending.is_some_and(|pending| pending.is_skipped),
            progress: Progress::of(world, entity).or_else(|| pending?.progress.as_deref().cloned()),
            camera: filming
                .map(|filming| filming.memory)
                .or_else(|| world.get::<CameraRequest>(entity)?.memory),
        })
    }

    /// The file that it was playing.
    pub fn sequence(&self) -> &AssetPath<'static> {
        &self.sequence
    }

    /// Whether it was a cutscene.
    pub fn has_camera(&self) -> bool {
        self.holder == Holder::Cutscene
    }

    /// Gives the role that the file calls `name` to `entity`.
    #[must_use]
    pub fn cast(mut self, name: impl Into<String>, entity: Entity) -> Self {
        self.cast.cast(name.into(), entity);
        self
    }

    /// Places the sequence relative to `entity`.
    #[must_use]
    pub fn relative_to(mut self, entity: Entity) -> Self {
        self.cast.place_at(entity);
        self
    }

    pub(super) fn resume(self, entity: &mut EntityWorldMut) {
        let sequence = entity.resource::<AssetServer>().load(self.sequence);
        let options = self.options.restored();
        self.cast.want(&mut entity.resource_mut::<NameIndex>());
        let mut pending = Pending::new(sequence.clone()).with_playback(self.playback);
        (pending.is_skipped, pending.progress) = (self.is_skipped, self.progress.map(Box::new));
        (pending.serial, pending.saved_cast) = (Some(self.serial), Some(self.cast));
        let mut player =
            SequencePlayer::new(sequence).with_rate(options.rate).with_loop_mode(options.loop_mode);
        (player.playhead, player.clock) = (options.start_at.unwrap_or(0.0), options.clock);
        player.playback = self.playback;

        // An entity that holds nothing else is of no use once the take is over.
        let owns_entity =
            entity.archetype().component_count() == 0 && self.holder != Holder::Player;
        let has_camera = self.holder == Holder::Cutscene;
        Take::ask(entity, pending, options, AskedAs { has_camera, owns_entity });
        self.rank.into_iter().for_each(|rank| _ = entity.insert(rank));
        self.during_cutscene.into_iter().for_each(|yields| _ = entity.insert(yields));
        let take = entity.id();
        match self.holder {
            Holder::Cutscene => {
                entity.insert(CameraRequest::resuming(self.camera));
                let request = Request::Resume(take, (self.camera.is_none(), self.serial));
                entity.resource_mut::<CutsceneQueue>().request(request);
            }
            Holder::Player => _ = entity.insert(player),
            Holder::Alone => {}
        }
    }
}

impl SavedOptions {
    fn of(options: PlayOptions) -> Self {
        let PlayOptions { rate, clock, loop_mode, blend_out, letterbox, start_at, .. } = options;
        let through_gameplay_camera = options.through_gameplay_camera;
        Self { rate, clock, loop_mode, blend_out, letterbox, start_at, through_gameplay_camera }
    }

    fn restored(self) -> PlayOptions {
        let Self { rate, clock, loop_mode, blend_out, letterbox, start_at, .. } = self;
        let options =
            PlayOptions { rate, clock, loop_mode, blend_out, letterbox, start_at, ..default() };
        PlayOptions { through_gameplay_camera: self.through_gameplay_camera, ..options }
    }
}

impl MapEntities for SavedTake {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.cast.map_entities(mapper);
    }
}
