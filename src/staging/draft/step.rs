//! A scene as the steps that follow each other in it: a line, an action, a pause.

use super::{items::Item, matching::Sign, moods::Feeling, script::Direction, spells::Spell};
use crate::set::EntityId;

#[derive(Clone, Default)]
pub(super) struct Step {
    /// These four are as in [`Drafted`](crate::tracks::Drafted).
    pub id: String,
    pub key: String,
    pub file: String,
    pub text: String,
    /// In the screenplay, counted from 1.
    pub line: usize,
    pub secs: f32,
    /// Their times count from the step's start.
    pub items: Vec<Item>,
    /// Those that end in it.
    pub spells: Vec<Spell>,
    /// Those of its scene who are not there.
    pub absent: Vec<EntityId>,
    /// Whether it must begin with a cut, since somebody appears or is gone.
    pub cuts_in: bool,
    /// Seconds into it at which its subject has walked to where it has business, if that is a long way.
    pub arrival: Option<f32>,
    /// Who looks at what throughout.
    pub gazes: Vec<(EntityId, EntityId)>,
    /// Who is in which mood throughout.
    pub moods: Vec<(EntityId, Feeling)>,
    pub focus: Focus,
    pub direction: Option<Direction>,
    /// Who takes part in its scene. Only the step that opens a scene has them.
    pub cast: Option<Vec<EntityId>>,
}

impl Step {
    /// Has `who` in that mood, and in no other.
    pub fn show(&mut self, who: EntityId, feeling: Feeling) {
        self.moods.retain(|(other, _)| *other != who);
        self.moods.push((who, feeling));
    }

    pub fn sign(&self) -> Sign<'_> {
        Sign { key: &self.key, text: &self.text }
    }
}

/// What a step is about, for the camera.
#[derive(Clone, Copy, Default)]
pub(super) struct Focus {
    pub kind: FocusKind,
    /// Who speaks or acts, or where it is.
    pub subject: Option<EntityId>,
    /// To whom, or toward what.
    pub toward: Option<EntityId>,
    pub is_intense: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum FocusKind {
    /// The place, and who is in it.
    Opening,
    Line,
    /// Both speak at once.
    Duet,
    Walk,
    /// A look, or listening to somebody unseen.
    Look,
    Gesture,
    /// Handling a thing, which is to be seen too.
    Business,
    #[default]
    Pause,
}
