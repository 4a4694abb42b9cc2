//! What the other folders share, and that knows nothing of sequences: maths, the hierarchy, schedules and driven fields.

pub(crate) mod clock;
pub(crate) mod cores;
#[warn(clippy::disallowed_methods)]
pub mod curve;
pub(crate) mod dice;
#[warn(clippy::disallowed_methods)]
pub(crate) mod driven;
pub(crate) mod hierarchy;
pub(crate) mod language;
pub(crate) mod lend;
pub(crate) mod loading;
pub(crate) mod names;
pub(crate) mod portable;
pub(crate) mod refill;
pub(crate) mod schedules;
pub(crate) mod spelling;
pub(crate) mod text;
pub(crate) mod warnings;

/// Keeps the extension traits ours to implement, so that they can gain methods.
pub(crate) mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::app::App {}
    impl Sealed for bevy::ecs::system::Commands<'_, '_> {}
    impl Sealed for bevy::ecs::system::EntityCommands<'_> {}
}
