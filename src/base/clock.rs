//! The clocks that a take or a virtual camera can run on.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Which clock moves the playhead.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClockSource {
    /// `Time<Virtual>`, which stops with the game's pause.
    #[default]
    Virtual,
    /// `Time<Real>`, which does not.
    Real,
}

impl ClockSource {
    /// The length of this frame, in seconds.
    pub(crate) fn delta(self, world: &World) -> f64 {
        let delta = match self {
            Self::Virtual => world.get_resource::<Time<Virtual>>().map(Time::delta_secs_f64),
            Self::Real => world.get_resource::<Time<Real>>().map(Time::delta_secs_f64),
        };
        delta.unwrap_or(0.0)
    }
}
