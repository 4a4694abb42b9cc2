//! Asking for plays, and steering them.

use bevy::prelude::*;

use super::{
    PlayOptions, SavedTake, SequencePlayer, Take,
    lifecycle::{Ask, TakeCommand, ask},
    take::Holder,
    turns::{Request, Turns, make_way},
    written::play_anew,
};
use crate::{base::schedules::Awake, sequence::SequenceAsset};

/// A request to play a sequence, for [`DirectorCommands::start_take`]: which one, with what options, and whether it
/// starts now, waits its turn or leaves the camera alone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn begin(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.start_take(Play::new(assets.load("sequences/intro.dir.ron")));
///     commands.start_take(Play::new(assets.load("sequences/arrival.dir.ron")).queued());
///     commands.start_take(Play::new(assets.load("sequences/bells.dir.ron")).without_camera());
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Play {
    sequence: Handle<SequenceAsset>,
    options: PlayOptions,
    turn: Turn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Turn {
    Now,
    Queued,
    WithoutCamera,
}

impl Play {
    /// A cutscene with default options, as [`DirectorCommands::play_sequence`] plays it.
    pub fn new(sequence: Handle<SequenceAsset>) -> Self {
        Self { sequence, options: default(), turn: Turn::Now }
    }

    /// Sets its options.
    pub fn options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }

    /// Makes it wait for the running cutscene, as [`DirectorCommands::queue_sequence`] does.
    pub fn queued(self) -> Self {
        Self { turn: Turn::Queued, ..self }
    }

    /// Plays everything but the shots, beside whatever else is playing.
    ///
    /// Its entity has a [`SequencePlayer`], and is despawned at the end.
    pub fn without_camera(self) -> Self {
        Self { turn: Turn::WithoutCamera, ..self }
    }

    fn ask(self, mut entity: EntityWorldMut) {
        if !has_director(entity.world()) {
            return entity.despawn();
        }
        let (take, player) =
            (entity.id(), SequencePlayer::with_options(self.sequence, &self.options));
        let holder =
            if self.turn == Turn::WithoutCamera { Holder::Alone } else { Holder::Cutscene };
        ask(
            &mut entity,
            Ask { player, options: self.options, holder, owns_entity: true, serial: None },
        );
        if holder == Holder::Cutscene {
            let request =
                Request::Screen { take, is_queued: self.turn == Turn::Queued, saved_as: None };
            entity.resource_mut::<Turns>().requests.push(request);
        }
    }
}

/// Playing cutscenes from [`Commands`]. The calls take effect in the order given.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn play_the_opening(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.play_sequence(assets.load("sequences/intro.dir.ron"));
///     commands.queue_sequence(assets.load("sequences/arrival.dir.ron"));
/// }
/// ```
pub trait DirectorCommands: crate::base::sealed::Sealed {
    /// Starts a take with default options, once the asset has loaded.
    ///
    /// A take that is running gives way to it, from the picture on screen.
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>);

    /// As [`Self::play_sequence`], with options.
    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions);

    /// Plays a sequence after the running take and those that its file names, with no gap.
    fn queue_sequence(&mut self, sequence: Handle<SequenceAsset>);

    /// As [`Self::queue_sequence`], with options.
    fn queue_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions);

    /// Asks for a play, and gives its entity, which is despawned when the play is over.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_director::prelude::*;
    /// fn open_chest(mut commands: Commands, assets: Res<AssetServer>) {
    ///     commands.start_take(Play::new(assets.load("sequences/chest.dir.ron"))).observe(
    ///         |marker: On<TakeMarker>| {
    ///             if marker.name == "key" {
    ///                 info!("the player has the key, whether they watched or skipped");
    ///             }
    ///         },
    ///     );
    /// }
    /// ```
    fn start_take(&mut self, play: Play) -> EntityCommands<'_>;

    /// Goes on from the wait that the playhead is in, or to the next line. Anywhere else it does nothing.
    fn continue_sequence(&mut self);

    /// Answers the cutscene's choice with the option at this place in its file, from 0.
    ///
    /// It does nothing unless that option is offered.
    fn choose_option(&mut self, option: usize);

    /// Ends the last play that was asked for, and blends home from the picture on screen.
    ///
    /// The sequences that its file names are skipped too, and the world is left as if all had played.
    /// A choice on the way stops the skip, and the take waits there.
    fn skip_sequence(&mut self);

    /// Cuts home at once. A play that has not started yet never does, and the queue is dropped.
    fn stop_sequence(&mut self);
}

impl DirectorCommands for Commands<'_, '_> {
    fn play_sequence(&mut self, sequence: Handle<SequenceAsset>) {
        self.play_sequence_with(sequence, default());
    }

    fn play_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions) {
        self.start_take(Play::new(sequence).options(options));
    }

    fn queue_sequence(&mut self, sequence: Handle<SequenceAsset>) {
        self.queue_sequence_with(sequence, default());
    }

    fn queue_sequence_with(&mut self, sequence: Handle<SequenceAsset>, options: PlayOptions) {
        self.start_take(Play::new(sequence).options(options).queued());
    }

    fn start_take(&mut self, play: Play) -> EntityCommands<'_> {
        let mut take = self.spawn_empty();
        take.queue_silenced(|entity: EntityWorldMut| play.ask(entity));
        take
    }

    fn continue_sequence(&mut self) {
        self.queue(|world: &mut World| send(world, None, TakeCommand::Continue));
    }

    fn choose_option(&mut self, option: usize) {
        self.queue(move |world: &mut World| send(world, None, TakeCommand::Choose(option)));
    }

    fn skip_sequence(&mut self) {
        self.queue(|world: &mut World| send(world, None, TakeCommand::Skip));
    }

    fn stop_sequence(&mut self) {
        self.queue(|world: &mut World| send(world, None, TakeCommand::Stop));
    }
}

/// Steering one [`Take`], with the camera or without. On an entity that has none, they do nothing.
///
/// They take effect in [`DirectorSet::Control`](crate::DirectorSet::Control), in the order given.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::prelude::*;
/// fn skip_everything(mut commands: Commands, takes: Query<Entity, With<Take>>) {
///     for take in &takes {
///         commands.entity(take).skip_take();
///     }
/// }
/// ```
pub trait TakeCommands: crate::base::sealed::Sealed {
    /// Goes on from the wait that the playhead is in, or to the next line. Anywhere else it does nothing.
    fn continue_take(&mut self) -> &mut Self;

    /// Answers its choice with the option at this place in its file, from 0. It does nothing unless that option is offered.
    fn choose_option(&mut self, option: usize) -> &mut Self;

    /// Moves the playhead to `t` seconds. No marker on the way fires.
    fn seek_take(&mut self, t: f32) -> &mut Self;

    /// Ends the take and the files that it names, and leaves the world as if all had played.
    fn skip_take(&mut self) -> &mut Self;

    /// Ends the take where it is. A queued cutscene then gets its turn.
    fn stop_take(&mut self) -> &mut Self;

    /// Makes this entity a take that goes on from where `saved` was, in the place of any that it has.
    ///
    /// The [`SequencePlayer`] of a take that the game started with one stays afterwards. For
    /// any other, an empty entity is despawned when the take is over.
    fn resume_take(&mut self, saved: SavedTake) -> &mut Self;
}

impl TakeCommands for EntityCommands<'_> {
    fn continue_take(&mut self) -> &mut Self {
        send_to(self, TakeCommand::Continue)
    }

    fn choose_option(&mut self, option: usize) -> &mut Self {
        send_to(self, TakeCommand::Choose(option))
    }

    fn seek_take(&mut self, t: f32) -> &mut Self {
        send_to(self, TakeCommand::Seek(t))
    }

    fn skip_take(&mut self) -> &mut Self {
        send_to(self, TakeCommand::Skip)
    }

    fn stop_take(&mut self) -> &mut Self {
        send_to(self, TakeCommand::Stop)
    }

    fn resume_take(&mut self, saved: SavedTake) -> &mut Self {
        let take = self.id();
        self.commands().queue(move |world: &mut World| {
            if has_director(world) {
                make_way(world, take);
                _ = world.get_entity_mut(take).map(|mut entity| saved.resume(&mut entity));
            }
        });
        self
    }
}

fn has_director(world: &World) -> bool {
    let has_director = world.contains_resource::<Turns>();
    if !has_director {
        error!("a sequence command was ignored: the app has no `DirectorPlugin`");
    }
    has_director
}

fn send_to<'a, 'b>(
    take: &'a mut EntityCommands<'b>,
    command: TakeCommand,
) -> &'a mut EntityCommands<'b> {
    let entity = take.id();
    take.commands().queue(move |world: &mut World| send(world, Some(entity), command));
    take
}

/// With no `take`, the command is for the cutscene.
fn send(world: &mut World, take: Option<Entity>, command: TakeCommand) {
    if !has_director(world) {
        return;
    }
    world.resource_mut::<Awake>().wake();
    // The command is for the play that the game has last asked for on that entity.
    take.into_iter().for_each(|take| play_anew(world, take));
    if take.is_none_or(|take| world.get::<Take>(take).is_some()) {
        world.resource_mut::<Turns>().requests.push(Request::Command(take, command));
    }
}
