//! Keeping an actor where it is.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::timeline::kind::{ClipPlan, TrackKind};

/// Keeps the track's target where it stands from the clip's start, so that the game cannot walk it off before its first move.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Stand};
/// let track = Track::of().on("villager").clip(0.0, 1.0, Stand::default()).build();
/// ```
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stand {}

impl TrackKind for Stand {
    const NAME: &'static str = "Stand";

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.drive_pose(|setting| {
            let pose = setting.start();
            Some(Box::new(move |_| pose.into()))
        });
    }
}
