//! Where the people of a conversation stand, and where its camera goes. It needs no `World`, and runs on another thread.
//!
//! People go by their place in the brief, which is also their id in its set.

mod marks;
mod shots;

pub(super) use marks::{Step, is_out_of_reach};
pub(super) use shots::{Camera, Filmed, Setup, Verdict};

use crate::{
    actors::Gaze,
    sequence::Track,
    set::{EntityId, Reading},
    staging::recipes::Recipe,
    timeline::{Timeline, simulator::Motions},
};

/// Whom a moment is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Focus<P = EntityId> {
    pub subject: P,
    /// Whom the subject addresses.
    pub other: Option<P>,
}

impl<P: Copy + PartialEq> Focus<P> {
    /// Whom `person` looks at.
    pub fn regarded_by(self, person: P) -> Option<P> {
        if person == self.subject { self.other } else { Some(self.subject) }
    }

    /// With other keys for its people. `None` if the subject has none.
    pub fn map<Q>(self, key: impl Fn(P) -> Option<Q>) -> Option<Focus<Q>> {
        Some(Focus { subject: key(self.subject)?, other: self.other.and_then(key) })
    }

    fn reversed(self) -> Option<Self> {
        Some(Self { subject: self.other?, other: Some(self.subject) })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Everybody is brought together, and the place is shown.
    Marks,
    /// The subject speaks or chooses, for so many seconds.
    Subject {
        secs: f32,
        pinned: Option<Recipe>,
        is_brief: bool,
    },
    /// The one who is addressed is shown listening.
    Reaction,
    /// Something has moved, and may be in the shot.
    Watch,
    WayHome,
}

impl Need {
    /// Whether its cut can wait until the shot before has been seen.
    pub fn may_wait(self) -> bool {
        matches!(self, Self::Subject { .. } | Self::Reaction)
    }
}

/// What a plan must allow for in one of the people.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// Whether they are neither turned nor moved, as one who sits.
    pub stays: bool,
    /// Whether there is anything of them to film.
    pub is_seen: bool,
}

pub(super) struct Brief {
    pub reading: Reading,
    pub parts: Vec<Part>,
    pub need: Need,
    pub focus: Focus,
    /// `None` if the conversation does not place the camera.
    pub camera: Option<Camera>,
}

pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// Those of the steps.
    pub motions: Option<(Timeline, Motions)>,
    pub verdict: Verdict,
    /// The share of the way to the gameplay camera after which that way is clear.
    pub home_from: f32,
}

impl Brief {
    /// Everybody's look at whom they attend to, for `secs`.
    fn gazes(&self, secs: f32) -> impl Iterator<Item = Track> {
        let name = |who: EntityId| &self.reading.people[who].name;
        (0..self.parts.len()).filter_map(move |who| {
            let at = Gaze::at_entity(name(self.focus.regarded_by(who)?));
            Some(Track::of().on(name(who)).clip(0.0, secs, at).build())
        })
    }

    pub fn plan(mut self) -> Plan {
        let (steps, walks) = marks::steps(&self);
        steps.iter().for_each(|step| self.reading.people[step.who].local = step.arrival);
        let filming = self.camera.as_ref().map(|camera| shots::film(&self, camera, walks.as_ref()));
        let (verdict, home_from) = filming.unwrap_or((Verdict::Keep, 0.0));
        for moment in walks.iter().flat_map(|it| it.moments(&(0.0..it.secs()), false)) {
            let bodies = (0..self.parts.len()).map(|who| moment.body(who));
            bodies.for_each(|it| self.reading.prepare_ground(it.foot, it.height));
        }
        Plan { steps, motions: walks.map(|it| it.into_motions()), verdict, home_from }
    }
}
