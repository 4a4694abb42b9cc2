//! Running the game's clock at the share that takes ask for.
//!
//! The game's `relative_speed` is changed only while Bevy advances its clocks. So the game keeps
//! its own setting, and there is nothing to give back.

use bevy::{prelude::*, time::TimeSystems};

use super::{Moment, TakeTimeline, playhead::Tick};
use crate::{
    base::{curve::ClipIndex, schedules::Awake},
    timeline::{
        ClipClock, Part, PlacedClip,
        kind::{ClipPlan, Effect},
    },
};

/// A faster world would need more fixed steps than a frame has time for.
const MAX_WORLD_SPEED: f32 = 16.0;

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

#[derive(Resource, Default)]
pub(crate) struct SlowMotion {
    /// The share of its own speed that the world runs at in this frame, unless that is all of it.
    pub share: Option<f32>,
    /// The game's own speed.
    own_speed: f64,
    /// This frame's seconds and speed as the game's clock would have had them.
    pub unslowed: Option<Tick>,
}

pub(super) fn plugin(app: &mut App) {
    let is_needed =
        |awake: Res<Awake>, slow: Res<SlowMotion>| awake.is_awake() || slow.unslowed.is_some();
    app.init_resource::<SlowMotion>().add_systems(
        First,
        (slow_down.before(TimeSystems), restore.after(TimeSystems).in_set(SlowMotionSystems))
            .run_if(is_needed),
    );
}

/// After it, [`SlowMotion`] is that of this frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SlowMotionSystems;

fn slow_down(
    survey: Res<super::Survey>,
    takes: Query<(&TakeTimeline, &Moment), Without<super::lifecycle::Ending>>,
    mut slow: ResMut<SlowMotion>,
    mut time: If<ResMut<Time<Virtual>>>,
) {
    let asking = survey.has_effects.then_some(takes).into_iter().flatten();
    let shares = asking.filter_map(|(timeline, moment)| {
        Some(timeline.clips.effect::<WorldShare>()?.at(moment.probe(timeline)))
    });
    let share = Some(shares.product::<f32>().min(MAX_WORLD_SPEED)).filter(|share| *share != 1.0);
    *slow = SlowMotion { share, own_speed: time.relative_speed_f64(), unslowed: None };
    if let Some(speed) = share.map(|share| slow.own_speed * f64::from(share)) {
        time.set_relative_speed_f64(speed.min(f64::MAX));
    }
}

fn restore(
    mut slow: ResMut<SlowMotion>,
    mut time: If<ResMut<Time<Virtual>>>,
    real: If<Res<Time<Real>>>,
) {
    if slow.share.is_some() {
        time.set_relative_speed_f64(slow.own_speed);
        let speed = if time.is_paused() { 0.0 } else { slow.own_speed };
        let secs = real.delta().min(time.max_delta()).as_secs_f64() * speed;
        slow.unslowed = Some(Tick { secs, speed: speed as f32 });
    }
}
