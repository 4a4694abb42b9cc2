//! Where in the world the selected clip acts, as the preview has it.

use bevy::prelude::*;

use crate::{
    actors::Walk,
    base::{curve::centripetal, hierarchy::world_pose},
    editor::authoring::EditorSelection,
    playback::{Moment, TakeMotions, TakeTimeline, names::Bindings, screen::ScreenOwner},
    timeline::Route,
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

impl ClipPlaces {
    /// `None` unless `item` is a clip that the preview plays.
    pub(super) fn of(world: &World, item: EditorSelection) -> Option<Self> {
        let EditorSelection::Clip { track, clip } = item else { return None };
        let take = world.get_entity(world.resource::<ScreenOwner>().filming()?.take).ok()?;
        let (timeline, bindings, motions, route, moment) = take
            .get_components::<(&TakeTimeline, &Bindings, &TakeMotions, &Route, &Moment)>()
            .ok()?;
        // They are in order of part, track and place.
        let all = &timeline.clips.all;
        let index = all
            .binary_search_by_key(&(0, track, clip), |it| {
                (it.part, it.source.track, it.source.index)
            })
            .ok()?;
        let (placed, pose_of) =
            (&all[index], |&role: &usize| world_pose(world, bindings.entities[role]?));
        let target = placed.target.as_ref().and_then(pose_of).map(|pose| pose.translation.into());
        let mut places =
            Self { target, named: placed.entities.iter().map(pose_of).collect(), ..default() };

        let sample = |step: usize| {
            motions.sample(
                index,
                route.until(moment.time),
                placed.clock.duration * step as f32 / STEPS as f32,
            )
        };
        if let Some(last) = sample(STEPS) {
            places.path =
                (0..=STEPS).filter_map(sample).map(|it| it.pose.translation.into()).collect();
            places.facing = Some(last.pose.rotation * Vec3::NEG_Z);
        } else if let Some(walk) = placed.source.data.value.downcast_ref::<Walk>() {
            // It has not begun, so it is drawn from where the walker is now.
            let names = &placed.source.data.plan.entities;
            let find = |name: &str| {
                places.named[names.iter().position(|known| known == name)?]
                    .map(GlobalTransform::from_isometry)
            };
            let points: Vec<_> = target
                .into_iter()
                .chain(walk.to.iter().filter_map(|to| to.locate(default(), find)))
                .collect();
            let along = |span| (0..8_u8).map(move |eighth| (span, f32::from(eighth) / 8.0));
            let inner = (0..points.len().saturating_sub(1)).flat_map(along);
            let path = inner.map(|(span, share)| centripetal::point_on(&points, span, share));
            places.path = path.chain(points.last().copied()).collect();
        }
        Some(places)
    }
}
