//! Where in the world the selected clip acts, as the preview has it.

use std::sync::Arc;

use bevy::prelude::*;

use super::rehearsal::{Rehearsal, place_of, preview_take};
use crate::{
    actors::{Sit, Walk},
    base::hierarchy::world_pose,
    editor::authoring::EditorSelection,
    playback::{Moment, TakeMotions, TakeTimeline, names::Bindings},
    timeline::{Route, Timeline, kind::MotionSample},
};

/// Stretches in which a path is drawn.
const STEPS: usize = 48;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipPlaces {
    /// Where its track's target is.
    pub target: Option<Vec3>,
    /// The entities that it names, in that order.
    pub named: Vec<Option<Isometry3d>>,
    /// The way that it moves its target.
    pub path: Vec<Vec3>,
    /// The way that its target faces at the end of that.
    pub facing: Option<Vec3>,
}

/// The last walk that was drawn before it had begun. Finding its way is too much work for every frame.
#[derive(Default)]
pub(super) struct Foreseen {
    of: Option<(Arc<Timeline>, usize)>,
    samples: Vec<MotionSample>,
}

impl Foreseen {
    fn samples(
        &mut self,
        world: &mut World,
        timeline: Arc<Timeline>,
        clip: usize,
    ) -> &[MotionSample] {
        if !self.of.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, &timeline) && it.1 == clip) {
            let rehearsal = Rehearsal::of(world, &timeline, clip);
            let secs = timeline.clips.all[clip].clock.duration;
            self.samples = samples(secs, |t| rehearsal.as_ref()?.sample(t));
            self.of = Some((timeline, clip));
        }
        &self.samples
    }
}

/// Of a motion whose clip lasts `secs`. A `Sit` moves only in the first of those.
fn samples(secs: f32, sample: impl Fn(f32) -> Option<MotionSample>) -> Vec<MotionSample> {
    let secs = sample(0.0).and_then(|it| it.stride.seating).map_or(secs, |it| it.walk_secs);
    (0..=STEPS).filter_map(|step| sample(secs * step as f32 / STEPS as f32)).collect()
}

impl ClipPlaces {
    /// `None` unless `item` is a clip that the preview plays.
    pub(super) fn of(
        world: &mut World,
        item: EditorSelection,
        foreseen: &mut Foreseen,
    ) -> Option<Self> {
        let (timeline, bindings, motions, route, moment) = preview_take(world)?
            .get_components::<(&TakeTimeline, &Bindings, &TakeMotions, &Route, &Moment)>()
            .ok()?;
        let index = place_of(timeline, item)?;
        let (placed, pose_of) = (&timeline.clips.all[index], |&role: &usize| {
            world_pose(world, bindings.entities[role]?)
        });
        let target = placed.target.as_ref().and_then(pose_of).map(|pose| pose.translation.into());
        let named = placed.entities.iter().map(pose_of).collect();

        let history = route.until(moment.time);
        let mut way = samples(placed.clock.duration, |t| motions.sample(index, history, t));
        if way.is_empty() && (placed.data::<Walk>().is_some() || placed.data::<Sit>().is_some()) {
            let timeline = timeline.0.clone();
            way = foreseen.samples(world, timeline, index).into();
        }
        let path = way.iter().map(|it| it.pose.translation.into()).collect();
        Some(Self {
            target,
            named,
            path,
            facing: way.last().map(|it| it.pose.rotation * Vec3::NEG_Z),
        })
    }
}
