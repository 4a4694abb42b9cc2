//! Business with props, as the reaches and rides that show it with no pop. The walk there is the caller's.

use crate::{
    sequence::{TargetRef, Track},
    tracks::{AfterRide, Attach, Hand, Reach},
};

/// Seconds in which a hand goes out, takes hold or lets go, and comes back.
const OUT: f32 = 0.7;
const HOLD: f32 = 0.3;
const BACK: f32 = 0.6;

/// What is done with a prop.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deed {
    PickUp,
    /// To the actor of that name, who takes it in that hand.
    HandOver(String, Hand),
    PutDown(TargetRef),
}

/// One actor's deed with one prop. All are named as a file names them.
pub(crate) struct Business<'a> {
    pub actor: &'a str,
    pub hand: Hand,
    pub prop: &'a str,
    pub deed: Deed,
}

impl Business<'_> {
    /// Seconds that any of it takes.
    pub const SECS: f32 = OUT + HOLD + BACK;

    /// A track for each of its clips, from `start` seconds on.
    pub fn tracks(&self, start: f32) -> Vec<Track> {
        let reach = |who: &str, hand, to| {
            Track::of()
                .on(who)
                .clip(start, Self::SECS, Reach::to(to).with(hand))
                .fades(OUT, BACK)
                .build()
        };
        let held_by = |who: &str, hand: Hand| Attach::to(format!("{who}/{}", hand.bone().name()));
        let taken = |who: &str, hand| {
            let kept = held_by(who, hand).then(AfterRide::Keep);
            Track::of().on(self.prop).clip(start + OUT, HOLD, kept).fades(HOLD, 0.0).build()
        };
        let (&Self { actor, hand, prop, .. }, named) =
            (self, |name: &str| TargetRef::Entity(name.into()));
        match &self.deed {
            Deed::PickUp => vec![reach(actor, hand, named(prop)), taken(actor, hand)],
            Deed::HandOver(other, its) => {
                vec![
                    reach(actor, hand, named(other)),
                    reach(other, *its, named(actor)),
                    taken(other, *its),
                ]
            }
            Deed::PutDown(onto) => {
                let ride = held_by(actor, hand).put_down(onto.clone());
                let ride = Track::of().on(prop).clip(start, OUT + HOLD, ride).fades(0.0, HOLD);
                vec![reach(actor, hand, onto.clone()), ride.build()]
            }
        }
    }
}
