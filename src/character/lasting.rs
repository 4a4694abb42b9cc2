//! The pose that a take has left an actor in.

use bevy::prelude::*;

use crate::sequence::ActorCue;

/// On an actor whom a take has left seated, or in the pose of a cue that [stays](ActorCue::stays).
///
/// It lasts until a later take gives the actor something else to do, or until the game takes the body: by moving
/// or turning it, or by starting another animation on it. A saved game can store it like any reflected component.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_director::actors::LastingPose;
/// fn revive(mut fallen: Query<&mut LastingPose>) {
///     fallen.iter_mut().for_each(|mut pose| pose.release());
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct LastingPose {
    /// Each begins at the point that it had reached.
    pub(crate) cues: Vec<ActorCue>,
    pub(crate) seat: Option<Seat>,
    /// Seconds since it was left.
    pub(crate) secs: f32,
    /// Where it was left.
    pub(crate) left_at: Transform,
    /// Seconds since it was released.
    pub(crate) released_for: Option<f32>,
}

/// What somebody sits on, in metres from his origin along the axes of his body.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Seat {
    /// The point of it that is under his hips.
    pub point: Vec3,
}

impl LastingPose {
    /// Seconds over which a released pose gives way.
    pub(crate) const FADE: f32 = 0.4;

    /// Gives the body back to the game's own animation, within half a second. Removing the component does so at once.
    pub fn release(&mut self) {
        self.released_for.get_or_insert(0.0);
    }

    /// Whether it is sitting on a seat.
    pub fn is_seated(&self) -> bool {
        self.seat.is_some()
    }

    pub(crate) fn weight(&self) -> f32 {
        1.0 - (self.released_for.unwrap_or(0.0) / Self::FADE).clamp(0.0, 1.0)
    }
}

/// On a bone that is posed for this frame, with the `Transform` that it gets back as the next begins.
#[derive(Component)]
pub(crate) struct Unposed(pub Option<Transform>);
