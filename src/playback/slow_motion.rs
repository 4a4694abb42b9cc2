//! Running the game's clock at the share that takes ask for.
//!
//! The game's `relative_speed` is changed only while Bevy advances its clocks. So the game keeps
//! its own setting, and there is nothing to give back.

use bevy::{prelude::*, time::TimeSystems};

use super::{Moment, TakeTimeline, playhead::Tick};
use crate::{
    base::schedules::Awake,
    timeline::{MAX_WORLD_SPEED, WorldShare},
};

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
