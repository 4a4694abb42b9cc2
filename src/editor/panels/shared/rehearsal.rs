//! How a clip will move its target, asked of the simulator before the preview has come to it.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    editor::{authoring::EditorSelection as Item, viewfinder::AssetRoots},
    playback::{Moment, SteppedTake, screen::ScreenOwner},
    sequence::{SequenceAsset, asset_path, loader::load_sequence},
    timeline::{
        PlacedClip, Route, Timeline,
        kind::{MotionNotes, MotionSample, TrackKinds},
        simulator::Motions,
    },
};

/// The take that the preview steps.
pub fn preview_take(world: &World) -> Option<EntityRef<'_>> {
    world.get_entity(world.resource::<ScreenOwner>().filming()?.take).ok()
}

/// The place among the clips of `timeline` of the clip `item` of its outermost file.
pub fn place_of(timeline: &Timeline, item: Item) -> Option<usize> {
    let Item::Clip { track, clip } = item else { return None };
    // They are in order of part, track and place.
    let key = |it: &PlacedClip| (it.part, it.source.track, it.source.index);
    timeline.clips.all.binary_search_by_key(&(0, track, clip), key).ok()
}

/// One clip's motion, on the route that the preview has taken.
pub struct Rehearsal {
    motions: Motions,
    clip: usize,
    route: Route,
    /// Seconds up to which motions were worked out.
    until: f32,
}

impl Rehearsal {
    /// Of the clip at `clip` of `timeline`.
    pub fn of(world: &mut World, timeline: &Arc<Timeline>, clip: usize) -> Option<Self> {
        let take = preview_take(world)?;
        let (route, moment) = take.get_components::<(&Route, &Moment)>().ok()?;
        let (route, until) = (route.clone(), moment.time.max(timeline.clips.all[clip].start));
        let motions = SteppedTake(take.id()).rehearse(world, timeline, route.until(until));
        Some(Self { motions, clip, route, until })
    }

    /// Of the clip `item` of a sequence that is not previewed.
    pub fn in_sequence(world: &mut World, sequence: &SequenceAsset, item: Item) -> Option<Self> {
        let assets = &world.resource::<AssetRoots>().assets;
        let read = |file: &str| load_sequence(&assets.join(asset_path(file).ok()?.path())).ok();
        let timeline =
            Arc::new(Timeline::of_tracks(sequence, world.resource::<TrackKinds>(), read));
        Self::of(world, &timeline, place_of(&timeline, item)?)
    }

    /// At `secs` of the clip.
    pub fn sample(&self, secs: f32) -> Option<MotionSample> {
        self.motions.sample(self.clip, self.route.until(self.until), secs)
    }

    pub fn notes(&self) -> MotionNotes {
        self.motions.whole(self.clip, self.route.until(self.until)).map_or_else(default, |it| it.1)
    }
}
