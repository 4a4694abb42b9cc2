//! Acting that nobody has animated: lips, blinks, eyes, nods and moods. Each is a function of the take's time and a seed.

mod cast;
pub(crate) mod expression;
mod gestures;
mod life;
#[cfg(feature = "animation")]
mod meshes;
pub(crate) mod morph;
mod perform;
mod show;

pub(super) use cast::Cast;

use bevy::prelude::*;

use crate::{
    base::{
        lend::{Lendable, lend},
        schedules::{DirectorSchedule, DriveStep, TickStep},
    },
    playback::add_built_in,
};

/// Turns a character's acting down, or off. Each factor is from 0 to 1, and is 1 for a character that has no `Acting`.
///
/// ```
/// # use bevy_director::actors::Acting;
/// let statue = Acting::OFF;
/// // The game has lip sync of its own.
/// let singer = Acting::default().with_lips(0.0);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Acting {
    /// The mouth, as it speaks.
    pub lips: f32,
    /// Where the eyes look. At 0 they do not blink either.
    pub eyes: f32,
    /// Nods, brows, gestures, and the chest's share of a gaze.
    pub body: f32,
    /// [`Expression`](crate::tracks::Expression)s.
    pub moods: f32,
    /// Another number gives other moments for blinks and nods. Characters with different names differ already. Default: 0.
    pub seed: u64,
}

impl Default for Acting {
    fn default() -> Self {
        Self::at(1.0)
    }
}

impl Acting {
    /// None at all.
    pub const OFF: Self = Self::at(0.0);

    /// All of it, by one factor.
    pub const fn at(share: f32) -> Self {
        Self { lips: share, eyes: share, body: share, moods: share, seed: 0 }
    }

    /// Sets the factor on the mouth.
    #[must_use]
    pub fn with_lips(self, lips: f32) -> Self {
        Self { lips, ..self }
    }

    /// Sets the factor on the eyes.
    #[must_use]
    pub fn with_eyes(self, eyes: f32) -> Self {
        Self { eyes, ..self }
    }

    /// Sets the factor on the head and the body.
    #[must_use]
    pub fn with_body(self, body: f32) -> Self {
        Self { body, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// That of `entity`, with each factor within its limits.
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        let Some(own) = world.get::<Self>(entity) else { return default() };
        let [lips, eyes, body, moods] = [own.lips, own.eyes, own.body, own.moods]
            .map(|it| crate::sequence::usable_length(it).min(1.0));
        Self { lips, eyes, body, moods, seed: own.seed }
    }
}

pub(super) fn plugin(app: &mut App) {
    add_built_in::<expression::Expression>(app);
    add_built_in::<morph::Morph>(app);
    #[cfg(feature = "animation")]
    app.add_plugins(meshes::plugin);
    let gather = |world: &mut World| lend(world, |world, cast: &mut Cast| cast.gather(world));
    let trunks = |world: &mut World| lend(world, perform::turn_trunks);
    let faces = |world: &mut World| lend(world, perform::move_faces);
    app.register_type::<(Acting, crate::character::FaceMap)>()
        .init_resource::<Lendable<Cast>>()
        .add_systems(DirectorSchedule::Tick, gather.run_if(cast::has_news).in_set(TickStep::Cast))
        .add_systems(
            DirectorSchedule::Drive,
            (trunks.in_set(DriveStep::Trunks), faces.in_set(DriveStep::Faces))
                .distributive_run_if(cast::has_members),
        );
}
