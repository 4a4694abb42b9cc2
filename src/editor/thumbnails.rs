//! The storyboard's pictures.
//!
//! For a few frames the sequence's own camera films a shot's middle into its card, while the monitor
//! keeps its last picture. So a card shows the actors, lens and titles of that moment.

use bevy::prelude::*;

use super::{
    host::film_target,
    model::board::Board,
    state::{Page, Ui},
};
use crate::{
    camera::CameraHandoff,
    lend::Lendable,
    pipelines::Pipelines,
    sequence::Shot,
    viewfinder::{Controls, ViewfinderSession},
};

/// Frames that a card is filmed for, once no shader is compiling.
const EXPOSURE: u32 = 3;
/// Frames that a card waits for shaders at most.
const PATIENCE: u32 = 120;
const KEPT: usize = 128;

struct Thumbnail {
    /// With a start of 0, so that a card keeps its picture when it is moved.
    shot: Shot,
    image: Handle<Image>,
    /// The revision of the sequence that it shows.
    revision: Option<u64>,
}

#[derive(Default)]
pub struct Thumbnails {
    all: Vec<Thumbnail>,
    /// The playhead and the revision, and for how many frames they have been so.
    calm: (f32, u64, u32),
    /// Frames that the card at hand has been filmed for: in all, and since a shader last compiled.
    filmed: (u32, u32),
}

fn unplaced(shot: &Shot) -> Shot {
    Shot { start: 0.0, ..shot.clone() }
}

impl Thumbnails {
    fn find(&self, shot: &Shot) -> Option<usize> {
        let shot = unplaced(shot);
        self.all.iter().position(|thumbnail| thumbnail.shot == shot)
    }

    pub fn of(&self, shot: &Shot) -> Option<&Handle<Image>> {
        self.find(shot).map(|index| &self.all[index].image)
    }
}

pub(super) fn develop(
    (mut ui, mut session, controls): (ResMut<Ui>, ResMut<ViewfinderSession>, Res<Controls>),
    (mut handoff, mut images): (ResMut<Lendable<CameraHandoff>>, If<ResMut<Assets<Image>>>),
    pipelines: Option<Res<Pipelines>>,
) {
    let (ui, session) = (ui.bypass_change_detection(), session.bypass_change_detection());
    session.glimpse = None;
    if !ui.is_open || ui.export.is_some() || ui.page != Page::Storyboard {
        return ui.thumbnails = default();
    }
    let (board, thumbnails) = (Board::of(ui), &mut ui.thumbnails);
    let (playhead, revision, frames) = thumbnails.calm;
    let is_calm = (playhead, revision) == (session.playhead, session.revision)
        && ui.press.is_none()
        && !controls.is_piloting;
    thumbnails.calm =
        (session.playhead, session.revision, if is_calm { frames.saturating_add(1) } else { 0 });
    // The monitor gets its own picture first.
    if thumbnails.calm.2 < EXPOSURE {
        return thumbnails.filmed = (0, 0);
    }
    let shots =
        session.sequence.shots.get(board.shown(session.sequence.shots.len())).unwrap_or_default();
    let is_stale = |shot: &&Shot| {
        thumbnails.find(shot).is_none_or(|index| thumbnails.all[index].revision != Some(revision))
    };
    // A shot with a NaN in it equals nothing, and would be filmed for ever.
    let Some(shot) = shots.iter().filter(|shot| PartialEq::eq(*shot, *shot)).find(is_stale) else {
        return;
    };
    let index = thumbnails.find(shot).unwrap_or_else(|| {
        thumbnails.all.drain(..thumbnails.all.len().saturating_sub(KEPT));
        thumbnails.all.push(Thumbnail { shot: unplaced(shot), image: default(), revision: None });
        thumbnails.all.len() - 1
    });
    let thumbnail = &mut thumbnails.all[index];
    if let Some(handoff) = handoff.get_mut() {
        handoff.set_destination(Some(film_target(
            &mut thumbnail.image,
            board.thumbnail,
            &ui.layout,
            &mut images,
        )));
    }
    session.glimpse = Some(shot.start + shot.duration / 2.0);
    let (all, clean) = thumbnails.filmed;
    thumbnails.filmed = (
        all + 1,
        if pipelines.is_some_and(|pipelines| pipelines.are_compiling()) { 0 } else { clean + 1 },
    );
    if thumbnails.filmed.1 >= EXPOSURE || all >= PATIENCE {
        (thumbnail.revision, thumbnails.filmed) = (Some(revision), (0, 0));
    }
    ui.is_dirty = true;
}
