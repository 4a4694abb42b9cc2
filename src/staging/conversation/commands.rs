//! What a game tells a conversation.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Conversation, conductor};
use crate::{
    dialogue::{Choice, Line},
    staging::recipes::Recipe,
    timeline::kind::TrackKind,
};

/// One thing that a conversation is to do. `P` is how it knows a person.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Beat<P = Entity> {
    Say { speaker: Option<P>, to: Option<P>, line: Box<DirectedLine> },
    Ask(Choice),
    Join(P),
    Leave(P),
    End,
}

impl<P> Beat<P> {
    /// The same with other keys for its people. `None` if its subject has none.
    pub fn recast<Q>(self, mut key: impl FnMut(P) -> Option<Q>) -> Option<Beat<Q>> {
        Some(match self {
            Self::Say { speaker, to, line } => {
                Beat::Say { speaker: speaker.and_then(&mut key), to: to.and_then(key), line }
            }
            Self::Ask(choice) => Beat::Ask(choice),
            Self::Join(person) => Beat::Join(key(person)?),
            Self::Leave(person) => Beat::Leave(key(person)?),
            Self::End => Beat::End,
        })
    }
}

/// A [`Line`] of a [`Conversation`], with what a designer has pinned for it.
///
/// ```
/// # use bevy_director::{dialogue::Line, recipes::Recipe};
/// let threat = Line::new("Get out.").mood("angry").gesture("Point").shot(Recipe::CloseUp);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DirectedLine {
    /// What is said.
    pub line: Line,
    /// The speaker's mood, as an [`Expression`](crate::tracks::Expression) has it. Default: none.
    pub mood: Option<String>,
    /// An animation for the speaker's upper body, named as in a cue. Default: none.
    pub gesture: Option<String>,
    /// The shot of the speaker, if the level allows it. Default: the conversation chooses.
    pub shot: Option<Recipe>,
    /// Whom it is said to. Default: whoever else spoke last.
    #[serde(skip)]
    pub to: Option<Entity>,
}

impl From<Line> for DirectedLine {
    fn from(line: Line) -> Self {
        Self { line, ..default() }
    }
}

impl From<&str> for DirectedLine {
    fn from(text: &str) -> Self {
        Line::new(text).into()
    }
}

impl From<String> for DirectedLine {
    fn from(text: String) -> Self {
        Line::new(text).into()
    }
}

/// The same four methods begin on a [`Line`], and go on on a [`DirectedLine`].
macro_rules! directions {
    ($($kind:ty),*) => {$(
        impl $kind {
            /// In a conversation, has the speaker show that mood.
            #[must_use]
            pub fn mood(self, mood: impl Into<String>) -> DirectedLine {
                DirectedLine { mood: Some(mood.into()), ..self.into() }
            }

            /// In a conversation, has the speaker's upper body play that animation.
            #[must_use]
            pub fn gesture(self, anim: impl Into<String>) -> DirectedLine {
                DirectedLine { gesture: Some(anim.into()), ..self.into() }
            }

            /// In a conversation, films the speaker with that shot.
            #[must_use]
            pub fn shot(self, recipe: Recipe) -> DirectedLine {
                DirectedLine { shot: Some(recipe), ..self.into() }
            }

            /// In a conversation, says whom it is said to.
            #[must_use]
            pub fn to(self, listener: Entity) -> DirectedLine {
                DirectedLine { to: Some(listener), ..self.into() }
            }
        }
    )*};
}
directions!(Line, DirectedLine);

/// Feeding a [`Conversation`]. All of these queue, and take effect in the order given.
pub trait ConversationCommands: crate::base::sealed::Sealed {
    /// Has `speaker` say `line`. Somebody who is not in the conversation joins it. With `None` it is a narrator's.
    ///
    /// [`LineEnded`](super::LineEnded) says when it is over.
    fn say(
        &mut self,
        speaker: impl Into<Option<Entity>>,
        line: impl Into<DirectedLine>,
    ) -> &mut Self;

    /// Lets the player choose. [`TakeChose`](crate::player::TakeChose) gives the answer, with the option's `goto` for the game to follow.
    ///
    /// A choice that has no open option is passed over.
    fn ask(&mut self, choice: Choice) -> &mut Self;

    /// Has `person` come over and take part.
    fn join_conversation(&mut self, person: Entity) -> &mut Self;

    /// Gives `person` back to the game, where they stand.
    fn leave_conversation(&mut self, person: Entity) -> &mut Self;

    /// Ends it when all that is queued has been said, and glides home.
    fn end_conversation(&mut self) -> &mut Self;
}

impl ConversationCommands for EntityCommands<'_> {
    fn say(
        &mut self,
        speaker: impl Into<Option<Entity>>,
        line: impl Into<DirectedLine>,
    ) -> &mut Self {
        let line = Box::new(line.into());
        send(self, Beat::Say { speaker: speaker.into(), to: line.to, line })
    }

    fn ask(&mut self, choice: Choice) -> &mut Self {
        send(self, Beat::Ask(choice))
    }

    fn join_conversation(&mut self, person: Entity) -> &mut Self {
        send(self, Beat::Join(person))
    }

    fn leave_conversation(&mut self, person: Entity) -> &mut Self {
        send(self, Beat::Leave(person))
    }

    fn end_conversation(&mut self) -> &mut Self {
        send(self, Beat::End)
    }
}

fn send<'a, 'b>(talk: &'a mut EntityCommands<'b>, beat: Beat) -> &'a mut EntityCommands<'b> {
    let entity = talk.id();
    talk.commands().queue(move |world: &mut World| queue(world, entity, beat));
    talk
}

/// A conversation may end at any time, so a beat for one that is gone is no fault.
pub(super) fn queue(world: &mut World, talk: Entity, mut beat: Beat) {
    if let Beat::Ask(choice) = &mut beat {
        if let Some(fault) = choice.fault() {
            return error!("a conversation cannot ask {:?}: {fault}", choice.caption());
        }
        choice.tidy();
    }
    match world.get_entity_mut(talk).map(EntityWorldMut::into_mut::<Conversation>) {
        Ok(Some(mut conversation)) => conversation.queue.push_back(beat),
        Ok(None) => return warn!("{talk} has no `Conversation`, so what it is told is left out"),
        Err(_) => return,
    }
    conductor::open(world, talk);
}
