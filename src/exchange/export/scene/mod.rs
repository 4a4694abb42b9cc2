//! What a take shows, recorded frame by frame as data, for a `.glb` file or a page.

mod camera;
mod culling;
mod curve;
mod glb;
mod materials;
mod meshes;
mod stage;
mod surroundings;
mod write;

pub(super) use {
    camera::Cameras,
    glb::Glb,
    materials::{DefaultSampler, to_png},
    surroundings::Surroundings,
};

use std::collections::HashMap;

use bevy::prelude::*;

use super::{cue_sheet::speaker_of, notices::Notices, plan::Plan, soundtrack::id_of};
use crate::{character::Speaker, dialogue::Line, playback::ActiveClips, timeline::Timeline};
use curve::Frame;
use stage::Stage;

/// One frame of the export. Times are seconds into it.
pub(super) struct Sampled {
    pub secs: f32,
    pub camera: Entity,
    /// Whether the playhead has jumped to it.
    pub has_jumped: bool,
    /// When there was a cut since the frame before.
    pub cut: Option<f32>,
}

#[derive(Default)]
pub(super) struct Recording {
    stage: Stage,
    pub cameras: Cameras,
    pub surroundings: Option<Surroundings>,
    /// By the line's place among the timeline's clips.
    pub speakers: HashMap<usize, (String, Color)>,
    /// The place of each line that has been heard, by its part, track and clip.
    places: HashMap<(usize, usize, usize), Option<usize>>,
}

impl Recording {
    pub fn sample(
        &mut self,
        world: &mut World,
        sampled: Sampled,
        timeline: &Timeline,
        notices: &Notices,
    ) {
        let Sampled { secs, camera, has_jumped, cut } = sampled;
        let frame = Frame { secs, jump: cut.filter(|_| has_jumped) };
        self.stage.sample(world, camera, frame, cut, notices);
        self.cameras.sample(world, camera, Frame { secs, jump: cut }, notices);
        match &self.surroundings {
            Some(first) => first.note_changes(world, camera, notices),
            None => self.surroundings = Some(Surroundings::of(world, camera, notices)),
        }
        for heard in world.get_resource::<ActiveClips<Line>>().into_iter().flat_map(|it| it.iter())
        {
            let id = (heard.part, heard.track, heard.clip);
            let find = || timeline.clips.all.iter().position(|clip| id_of(clip) == id);
            let Some(place) =
                heard.has_camera.then(|| *self.places.entry(id).or_insert_with(find)).flatten()
            else {
                continue;
            };
            let own = heard.entity.and_then(|entity| world.get::<Speaker>(entity));
            self.speakers.extend(speaker_of(&timeline.clips.all[place], own).map(|it| (place, it)));
        }
    }

    /// All but the page's own data. Its length is that of the last sample.
    pub fn write(&mut self, plan: &Plan) -> Glb {
        let (title, notices) = (&plan.cue_sheet.title, &plan.notices);
        let own = plan.size.x as f32 / plan.size.y as f32;
        let widest = self.cameras.aspect.values.iter().copied().fold(own, f32::max);
        match culling::wanted(&self.stage, &self.cameras.views, widest) {
            Some(wanted) => self.stage.retain(&wanted),
            None => notices.add(
                "the level is too large to tell what the shots see, so the file holds all of it"
                    .into(),
            ),
        }
        self.stage.settle();
        self.cameras.settle();
        write::scene(&self.stage, &self.cameras, title, notices)
    }
}
