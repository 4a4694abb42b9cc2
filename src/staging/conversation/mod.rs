//! Conversations that stage and film themselves, from lines that come one at a time.
//!
//! A conversation is a take whose timeline is written as it plays. `conductor.rs` follows the game's lines, and
//! `score.rs` is what it has written. `planner/` says, on another thread, where people stand and where the camera goes.

mod commands;
mod conductor;
mod crew;
mod flat;
mod planner;
mod saving;
mod score;
mod talk;
#[cfg(feature = "yarn")]
mod yarn;

pub use commands::{ConversationCommands, DirectedLine};
#[cfg(feature = "yarn")]
pub use yarn::YarnConversation;

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::{
    base::schedules::{ControlStep, DirectorSchedule},
    dialogue::Line,
    playback::{Improviser, names::Casting},
    sequence::SequenceAsset,
};
use commands::Beat;

/// The most people in one conversation.
const MOST_PEOPLE: usize = 12;

/// Stages and films a talk between people who stand anywhere. The game says only who speaks, by [`ConversationCommands`].
///
/// Its entity is a [`Take`](crate::Take) from the first line on, so it is paused, skipped, stopped and saved as any
/// other. When it is over the entity is despawned, unless that has a `Transform`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::{dialogue::*, prelude::*};
/// fn greet(commands: &mut Commands, hero: Entity, smith: Entity) {
///     commands
///         .spawn(Conversation::between([hero, smith]))
///         .say(smith, Line::new("Back again?").mood("happy"))
///         .say(hero, Line::new("The blade broke."))
///         .end_conversation();
/// }
/// ```
#[derive(Component, Clone, Debug)]
#[require(talk::Talk)]
pub struct Conversation {
    people: Vec<Entity>,
    has_camera: bool,
    name: Option<String>,
    queue: VecDeque<Beat>,
    /// Whether its source has said that it will end it, so that a skip waits for that.
    is_fed: bool,
}

impl Conversation {
    /// One between `people`. The first is the player: the camera is on them at a choice, and they are the one to step closer.
    pub fn between(people: impl IntoIterator<Item = Entity>) -> Self {
        let mut new = Self {
            people: Vec::new(),
            has_camera: true,
            name: None,
            queue: default(),
            is_fed: false,
        };
        people.into_iter().for_each(|person| _ = new.admit(person));
        new
    }

    /// Leaves the camera to the game, as for passers-by. Its lines fade by an [`Earshot`](crate::dialogue::Earshot).
    #[must_use]
    pub fn without_camera(self) -> Self {
        Self { has_camera: false, ..self }
    }

    /// Sets the name under which its options that are shown once are remembered. Default: the names of its people.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Those who are in it now.
    pub fn people(&self) -> &[Entity] {
        &self.people
    }

    /// Says whether `person` is in it now.
    fn admit(&mut self, person: Entity) -> bool {
        match self.people.contains(&person) {
            true => {}
            false if self.people.len() < MOST_PEOPLE => self.people.push(person),
            false => {
                warn!(
                    "{person} is left out of a conversation, which has {MOST_PEOPLE} people already"
                );
                return false;
            }
        }
        true
    }
}

/// A line of a [`Conversation`] is over. It is an event for observers of that entity, and a message as well.
#[derive(EntityEvent, Message, Debug, Clone)]
#[non_exhaustive]
pub struct LineEnded {
    /// The conversation's entity.
    #[event_target]
    pub conversation: Entity,
    /// Who said it. `None` for a narrator.
    pub speaker: Option<Entity>,
    /// The line.
    pub line: Line,
    /// Whether a skip passed it, or its speaker was despawned.
    pub is_skipped: bool,
}

/// The last [`Conversation`] that had the camera, as an ordinary sequence. The editor opens it, to be polished and saved.
///
/// Of a very long one it has the last few hundred lines.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct LastConversation {
    /// Its shots, lines, moves and looks, as they were played.
    pub sequence: SequenceAsset,
    /// Who played each name.
    pub casting: Casting,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<LineEnded>()
        .insert_resource(Improviser { save: saving::save, resume: saving::resume })
        .add_observer(conductor::close)
        .add_observer(conductor::wrap_up)
        .add_systems(
            DirectorSchedule::Control,
            conductor::conduct_all
                .run_if(any_with_component::<Conversation>)
                .in_set(ControlStep::Improvise),
        );
    #[cfg(feature = "yarn")]
    app.add_plugins(yarn::plugin);
}
