//! The one simulator of a timeline. Playback, the preview, exports, checks, drafts and ripple edits all ask it.
//!
//! A [`Course`] says what comes next: it moves through waits, choices and jumps, and leaves a [`Route`].
//! A [`Simulator`] says where everything is at a moment of a route, given a [`Stage`].

mod course;
mod motions;
mod places;
mod rides;
mod route;
mod surroundings;
mod travel;
mod unseen;
mod waits;

pub(crate) use course::{Course, Report};
pub(crate) use motions::{Motions, Outset};
pub(crate) use places::{Body, Rest, Simulator, Stage};
pub(crate) use route::{History, Leg, Route};
pub use travel::LoopMode;
pub(crate) use travel::Step;
pub(crate) use waits::{Conditions, Delay, Holding, Waits};
