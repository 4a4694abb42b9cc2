//! Cross-fading two shots.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::timeline::kind::{ClipPlan, TrackKind};

/// Cross-fades from one shot to the next. Place its clip across the cut: the fade lasts as long as the clip.
///
/// Both are rendered, and each camera keeps moving past its end of the cut. `TitlesPlugin` draws it.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Dissolve};
/// // For a cut at 5 s.
/// let track = Track::of().clip(4.5, 1.0, Dissolve::default()).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dissolve {}

impl TrackKind for Dissolve {
    const NAME: &'static str = "Dissolve";

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.dissolve_cut();
    }
}
