//! Slow motion: how fast the world runs at each moment of a timeline.

use bevy::prelude::*;

use super::{
    ClipClock, Part, PlacedClip,
    kind::{ClipPlan, Effect},
};
use crate::base::curve::ClipIndex;

/// A faster world would need more fixed steps than a frame has time for.
pub(crate) const MAX_WORLD_SPEED: f32 = 16.0;

/// The share of its own speed that a clip has the world run at.
pub(crate) struct WorldShare(f32);

impl ClipPlan {
    /// Runs `Time<Virtual>` and the take's cues at `share` of their own speed, by the clip's weight.
    pub fn change_world_speed(&mut self, share: f32) -> &mut Self {
        self.add_effect(WorldShare(share))
    }
}

impl Effect for WorldShare {
    type Index = WorldSpeeds;

    fn index(_: &[Part], clips: &[PlacedClip]) -> WorldSpeeds {
        WorldSpeeds::new(clips)
    }

    fn fault(&self) -> Option<String> {
        let is_usable = (0.0..=MAX_WORLD_SPEED).contains(&self.0);
        (!is_usable).then(|| format!("the rate is not within 0 to {MAX_WORLD_SPEED}"))
    }
}

/// How fast the world runs at each moment of a take, and how much of its time has passed by then.
pub(crate) struct WorldSpeeds {
    /// Each clip's clock, and the share that it asks for.
    clips: Vec<(ClipClock, f32)>,
    active: ClipIndex<usize>,
    /// Each moment at which a clip or a fade starts or ends, with the world's seconds by then.
    corners: Vec<(f32, f32)>,
}

impl WorldSpeeds {
    fn new(all: &[PlacedClip]) -> Self {
        let asking: Vec<_> =
            PlacedClip::asking::<WorldShare>(all).map(|(_, clip, share)| (clip, share.0)).collect();
        let asking = asking.into_iter();
        let corners = asking
            .clone()
            .flat_map(|(clip, _)| clip.clock.corners().map(|t| t.max(clip.start).min(clip.end)));
        let mut times: Vec<_> = corners.filter(|t| t.is_finite()).collect();
        times.sort_by(f32::total_cmp);

        let mut speeds = Self {
            active: ClipIndex::new(
                asking.clone().map(|(clip, _)| clip.start..clip.end).enumerate(),
            ),
            clips: asking.map(|(clip, share)| (clip.clock.clone(), share)).collect(),
            corners: Vec::new(),
        };
        for t in times {
            speeds.corners.push((t, speeds.world_time(t)));
        }
        speeds
    }

    /// The share of its own speed that the world runs at.
    pub fn at(&self, t: f32) -> f32 {
        let share = |(clock, share): &(ClipClock, f32)| 1.0.lerp(*share, clock.weight(t));
        self.active.at(t).map(|clip| share(&self.clips[clip])).product()
    }

    /// The world's seconds at `t`. Only differences between two of them mean anything.
    pub fn world_time(&self, t: f32) -> f32 {
        let passed = self.corners.partition_point(|(corner, _)| *corner <= t);
        let Some(&(from, before)) = self.corners[..passed].last() else { return t };
        // Gauss's two points are exact for up to three fades at once, and avoid the edges.
        let [early, late] = [0.211_324_87, 0.788_675_1].map(|share| self.at(from.lerp(t, share)));
        before + (t - from) * early.midpoint(late)
    }
}
