//! Slow motion, and frozen time.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::timeline::kind::{ClipPlan, TrackKind};

/// Slow motion or fast forward: scales the speed of the game's `Time<Virtual>` and of the take's animation cues.
/// A file calls this kind `Speed`.
///
/// The timeline itself stays in screen time. The clip's fades ramp the speed.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::WorldSpeed};
/// let track = Track::of().clip(8.0, 2.0, WorldSpeed::new(0.25)).fades(0.3, 0.3).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WorldSpeed {
    /// From 0, which freezes the world, to 16. Default: 0.25.
    pub rate: f32,
}

impl Default for WorldSpeed {
    fn default() -> Self {
        Self::new(0.25)
    }
}

impl WorldSpeed {
    /// The world at this share of its own speed.
    pub fn new(rate: f32) -> Self {
        Self { rate }
    }
}

impl TrackKind for WorldSpeed {
    const NAME: &'static str = "Speed";

    fn caption(&self) -> String {
        if self.rate == 0.0 { "Frozen".into() } else { format!("{}× speed", self.rate) }
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.change_world_speed(self.rate);
    }
}
