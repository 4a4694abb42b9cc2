//! How fast the world runs at each moment of a take, and how much of its time has passed by then.

use bevy::prelude::*;

use super::{PlacedClip, clips::ClipClock};
use crate::base::curve::ClipIndex;

pub(crate) struct WorldSpeeds {
    /// Each clip's clock, and the share that it asks for.
    clips: Vec<(ClipClock, f32)>,
    active: ClipIndex<usize>,
    /// Each moment at which a clip or a fade starts or ends, with the world's seconds by then.
    corners: Vec<(f32, f32)>,
}

impl WorldSpeeds {
    /// `None` if no clip changes the speed.
    pub(super) fn new(all: &[PlacedClip]) -> Option<Self> {
        let asking = all.iter().filter_map(|clip| Some((clip, clip.source.data.plan.world_speed?)));
        let corners = asking
            .clone()
            .flat_map(|(clip, _)| clip.clock.corners().map(|t| t.max(clip.start).min(clip.end)));
        let mut times: Vec<_> = corners.filter(|t| t.is_finite()).collect();
        times.sort_by(f32::total_cmp);
        let first = *times.first()?;
        let mut speeds = Self {
            active: ClipIndex::new(
                asking.clone().map(|(clip, _)| clip.start..clip.end).enumerate(),
            ),
            clips: asking.map(|(clip, share)| (clip.clock.clone(), share)).collect(),
            corners: vec![(first, first)],
        };
        for t in times {
            speeds.corners.push((t, speeds.world_time(t)));
        }
        Some(speeds)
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
