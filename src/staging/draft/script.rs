//! What is to happen, with each name found in the set. A screenplay and a prompt both come to this.

use bevy::color::Color;

use super::moods::Feeling;
use crate::{exchange::interchange::Notice, set::EntityId, staging::recipes::Recipe};

#[derive(Default)]
pub(super) struct Script {
    pub title: Option<String>,
    pub scenes: Vec<Scene>,
    /// The asset path of what plays under all of it.
    pub music: Option<String>,
    pub notices: Vec<Notice>,
}

#[derive(Default)]
pub(super) struct Scene {
    pub heading: Option<String>,
    /// What the heading names.
    pub place: Option<EntityId>,
    pub entries: Vec<Entry>,
}

impl Scene {
    pub fn title(&self) -> &str {
        self.heading.as_deref().unwrap_or("Opening")
    }
}

pub(super) struct Entry {
    /// Counted from 1.
    pub line: usize,
    /// As it was written.
    pub text: String,
    pub event: Event,
}

pub(super) enum Event {
    /// More than one speak at once.
    Say(Vec<Utterance>),
    /// All at once.
    Do(Vec<Action>),
    /// How to film what comes next, or a shot of so many seconds.
    Film(Direction, Option<f32>),
    Pause,
    Title(String),
    /// From that colour, or else from the one that was faded to.
    FadeIn(Option<Color>),
    /// To that colour, or else to black.
    FadeOut(Option<Color>),
    Dissolve,
    /// What could not be staged. It stays in the sequence as a marker.
    Unclear,
}

#[derive(Clone, Default)]
pub(super) struct Utterance {
    /// `None` for a voice-over, and for somebody who is not in the set.
    pub speaker: Option<EntityId>,
    /// What the caption calls a speaker who is not there.
    pub name: String,
    pub text: String,
    pub voice: Option<String>,
    pub is_off_screen: bool,
    pub to: Option<EntityId>,
    pub is_intense: bool,
    pub feeling: Option<Feeling>,
    /// What the speaker does meanwhile.
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub(super) struct Action {
    pub actor: EntityId,
    pub verb: Verb,
    pub timing: Timing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    /// After what the actor has been asked before.
    Next,
    /// Along with that, as in "walks to the door, waving".
    Meanwhile,
    /// Before the scene opens, if nothing has happened in it yet, as in "is sitting at the table".
    Already,
}

/// What is not named is found as it is staged.
#[derive(Clone)]
pub(super) enum Verb {
    GoTo {
        goal: EntityId,
        pace: Pace,
    },
    Enter {
        door: Option<EntityId>,
        pace: Pace,
    },
    Exit {
        door: Option<EntityId>,
        pace: Pace,
    },
    /// Back from somebody, or toward them.
    Step(Stride, Option<EntityId>),
    Climb {
        on: Option<EntityId>,
        slope: Slope,
        pace: Pace,
    },
    LookAt(EntityId),
    TurnTo(EntityId),
    /// To that one, unless it faces them already.
    TurnRound(Option<EntityId>),
    TurnAway(Option<EntityId>),
    /// An animation, and toward whom.
    Perform(String, Option<EntityId>),
    Show(Feeling),
    Sit(Option<Spot>),
    StandUp,
    Assume(Posture, Option<Spot>),
    Lean(EntityId),
    PickUp(EntityId),
    PutDown {
        prop: Option<EntityId>,
        onto: Surface,
    },
    Drop(Option<EntityId>),
    Give {
        prop: Option<EntityId>,
        to: EntityId,
    },
    Touch(EntityId),
    Open(EntityId),
    Close(EntityId),
    Point(EntityId),
}

impl Verb {
    /// Whether it is a walk, and nothing more.
    pub fn is_walk(&self) -> bool {
        use Verb::*;
        matches!(self, GoTo { .. } | Enter { .. } | Exit { .. } | Step(..) | Climb { .. })
    }

    /// What the actor must be able to reach.
    pub fn handled(&self) -> Option<EntityId> {
        use Verb::*;
        match *self {
            Lean(it) | PickUp(it) | Touch(it) | Open(it) | Close(it) => Some(it),
            PutDown { onto: Surface::Of(it), .. } | Give { to: it, .. } => Some(it),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stride {
    Back,
    Forward,
    /// Several steps, with its back turned.
    Away,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slope {
    Up,
    Down,
    /// To the other end.
    Either,
}

/// Where somebody sits or lies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spot {
    On(EntityId),
    By(EntityId),
}

/// Where a prop is put down.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surface {
    Of(EntityId),
    Floor,
    /// A table that is within reach, or else the floor.
    Nearest,
}

/// A pose that a clip gives, and that lasts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Posture {
    Kneeling,
    Crouching,
    /// Sitting there.
    OnFloor,
    Lying,
    Fallen,
    Dead,
}

impl Posture {
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Lying | Self::Fallen | Self::Dead)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Walking,
    Running,
    /// Already there when the scene opens, or else walking.
    Standing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Direction {
    pub recipe: Recipe,
    /// With none it is whoever speaks or acts next.
    pub subject: Option<EntityId>,
    /// The second of a two-shot, or whose shoulder it is.
    pub other: Option<EntityId>,
}

impl Script {
    pub fn add(&mut self, line: usize, text: &str, event: Event) {
        if self.scenes.is_empty() {
            self.scenes.push(Scene::default());
        }
        let last = self.scenes.len() - 1;
        self.scenes[last].entries.push(Entry { line, text: text.into(), event });
    }

    pub fn notice(&mut self, line: usize, cause: impl Into<String>) {
        self.notices.push(Notice::new(line, cause));
    }

    /// Lists `text` with `cause`, and keeps it as a marker.
    pub fn add_unclear(&mut self, line: usize, text: &str, cause: &str) {
        self.notice(line, format!("{cause}: {:?}", excerpt(text)));
        self.add(line, text, Event::Unclear);
    }
}

/// The first words of `text`.
pub(super) fn excerpt(text: &str) -> String {
    const LETTERS: usize = 80;
    match text.char_indices().nth(LETTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
