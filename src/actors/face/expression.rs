//! Moods, on the face and in the posture.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    character::face::Mood,
    timeline::kind::{ClipPlan, Picker, TrackKind},
};

/// Shows a mood on the face of the track's target, and in its posture, by the clip's weight. Moods that overlap add up.
///
/// ```
/// # use bevy_director::{prelude::*, tracks::Expression};
/// let track = Track::of().on("hero").clip(2.0, 3.0, Expression::new("angry")).fades(0.3, 0.6).build();
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Expression {
    /// `happy`, `sad`, `angry`, `afraid`, `surprised`, `disgusted`, one that the character's
    /// [`FaceMap`](crate::actors::FaceMap) adds, or the name of a morph target or a sprite's clip.
    pub mood: String,
    /// From 0 to 1. Default: 1.
    #[serde(skip_serializing_if = "crate::sequence::is_one")]
    pub strength: f32,
}

impl Default for Expression {
    fn default() -> Self {
        Self::new(Mood::Happy.name())
    }
}

impl Expression {
    /// That mood, at full strength.
    pub fn new(mood: impl Into<String>) -> Self {
        Self { mood: mood.into(), strength: 1.0 }
    }

    /// Sets its strength, from 0 to 1.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }
}

impl TrackKind for Expression {
    const NAME: &'static str = "Expression";

    fn caption(&self) -> String {
        self.mood.clone()
    }

    fn fault(&self) -> Option<String> {
        match () {
            _ if self.mood.is_empty() => Some("the expression has no mood".into()),
            _ if !(0.0..=1.0).contains(&self.strength) => {
                Some("the strength is not within 0 to 1".into())
            }
            _ => None,
        }
    }

    fn plan_clip(&self, plan: &mut ClipPlan) {
        plan.require_target();
    }

    fn field_picker(_: &str) -> Option<Picker> {
        Some(Picker::Mood)
    }
}

/// The turns of the head and of the chest in `mood`, in degrees: upward, to its left, and a tilt to its left.
pub(super) fn posture(mood: Mood) -> [Vec3; 2] {
    let [head, chest] = match mood {
        Mood::Happy => [[3.0, 0.0, 4.0], [2.5, 0.0, 0.0]],
        Mood::Sad => [[-9.0, 3.0, 3.0], [-6.0, 0.0, 0.0]],
        Mood::Angry => [[-3.0, 0.0, 0.0], [-6.0, 0.0, 0.0]],
        Mood::Afraid => [[-6.0, -6.0, 0.0], [6.0, -5.0, 0.0]],
        Mood::Surprised => [[3.0, 0.0, 0.0], [5.0, 0.0, 0.0]],
        Mood::Disgusted => [[2.0, 11.0, -4.0], [4.0, 5.0, 0.0]],
    };
    [head.into(), chest.into()]
}
