//! The pictures on cards.
//!
//! For a few frames the sequence's own camera films a card's middle into its image, while the picture
//! keeps its last frame. So a card shows the actors, lens and titles of that moment.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Editor, Page};
use crate::{
    base::lend::Lendable,
    camera::CameraHandoff,
    editor::authoring::{EditorSelection as Item, cutting::Card},
    exchange::{export::ExportProgress, pipelines::Pipelines},
    sequence::{Payload, SequenceAsset, Shot},
};

/// Frames that a card is filmed for, once no shader is compiling.
const FILMED_FRAMES: u32 = 3;
/// Frames that a card waits for shaders at most.
const LONGEST_WAIT: u32 = 120;
const KEPT: usize = 128;

/// What a card shows, whatever its place in time, so that it keeps its picture when it is moved.
#[derive(PartialEq)]
enum Subject {
    Shot(Box<Shot>),
    Scene(Payload),
}

impl Subject {
    fn of(sequence: &SequenceAsset, item: Item) -> Option<Self> {
        let subject = match item {
            Item::Clip { track, clip } => {
                Self::Scene(sequence.tracks.get(track)?.clips.get(clip)?.data.clone())
            }
            shot => {
                Self::Shot(Shot { start: 0.0, ..sequence.shots.get(shot.shot()?)?.clone() }.into())
            }
        };
        // A shot with a NaN in it equals nothing, and would be filmed for ever.
        Some(subject).filter(|subject| PartialEq::eq(subject, subject))
    }
}

struct Thumbnail {
    subject: Subject,
    image: Handle<Image>,
    /// The revision of the sequence that it shows.
    revision: Option<u64>,
}

#[derive(Resource, Default)]
pub struct Thumbnails {
    /// The cards that are in view, and the size of their pictures in editor pixels.
    wanted: (Vec<Card>, Vec2),
    all: Vec<Thumbnail>,
    /// The playhead and the revision, and for how many frames they have been so.
    unchanged: (f32, u64, u32),
    /// Frames that the card at hand has been filmed for: in all, and since a shader last compiled.
    filmed: (u32, u32),
}

#[derive(SystemParam)]
pub(super) struct Filming<'w, 's> {
    editor: Editor<'w, 's>,
    handoff: ResMut<'w, Lendable<CameraHandoff>>,
    images: If<ResMut<'w, Assets<Image>>>,
    pipelines: Option<Res<'w, Pipelines>>,
    export: Option<Res<'w, ExportProgress>>,
}

pub(super) fn film(mut filming: Filming) {
    let mut thumbnails = std::mem::take(&mut *filming.editor.thumbnails);
    thumbnails.film_next(&mut filming);
    *filming.editor.thumbnails = thumbnails;
}

impl Thumbnails {
    fn find(&self, subject: &Subject) -> Option<usize> {
        self.all.iter().position(|thumbnail| thumbnail.subject == *subject)
    }

    pub fn of(&self, sequence: &SequenceAsset, item: Item) -> Option<&Handle<Image>> {
        self.find(&Subject::of(sequence, item)?).map(|index| &self.all[index].image)
    }

    pub fn want(&mut self, cards: Vec<Card>, size: Vec2) {
        self.wanted = (cards, size);
    }

    /// Films one frame of the first wanted card whose picture is out of date.
    fn film_next(&mut self, filming: &mut Filming) {
        let (editor, (cards, size)) = (&mut filming.editor, self.wanted.clone());
        editor.session.bypass_change_detection().preview.thumbnail_time = None;
        let has_cards = editor.shows(Page::Storyboard) || editor.shows(Page::Draft);
        if !editor.workspace.is_open || filming.export.is_some() || !has_cards {
            // An export leaves the page as it is, and it does not ask again.
            return *self = Self { wanted: (cards, size), ..default() };
        }
        let (session, (playhead, revision, frames)) = (&*editor.session, self.unchanged);
        let is_busy = editor.workspace.input.is_pressing
            || editor.controls.is_piloting
            || session.preview.is_loading_files;
        let is_unchanged =
            (playhead, revision) == (session.playhead, session.current.revision) && !is_busy;
        self.unchanged = (
            session.playhead,
            session.current.revision,
            if is_unchanged { frames.saturating_add(1) } else { 0 },
        );
        // The picture gets its own frame first.
        if self.unchanged.2 < FILMED_FRAMES {
            return self.filmed = (0, 0);
        }
        let mut subjects = cards
            .iter()
            .filter_map(|card| Some((card, Subject::of(session.previewed().0, card.item)?)));
        let is_stale = |subject: &Subject| {
            self.find(subject).is_none_or(|index| self.all[index].revision != Some(revision))
        };
        let Some((card, subject)) = subjects.find(|(_, subject)| is_stale(subject)) else { return };
        let index = self.find(&subject).unwrap_or_else(|| {
            self.all.drain(..self.all.len().saturating_sub(KEPT));
            self.all.push(Thumbnail { subject, image: default(), revision: None });
            self.all.len() - 1
        });
        let thumbnail = &mut self.all[index];
        if let Some(handoff) = filming.handoff.get_mut() {
            handoff.set_destination(Some(editor.workspace.layout.film_target(
                &mut thumbnail.image,
                size,
                &mut filming.images,
            )));
        }
        editor.session.preview.thumbnail_time = Some(card.span.start.midpoint(card.span.end));
        let is_compiling =
            filming.pipelines.as_ref().is_some_and(|pipelines| pipelines.are_compiling());
        self.filmed = (self.filmed.0 + 1, if is_compiling { 0 } else { self.filmed.1 + 1 });
        if self.filmed.1 >= FILMED_FRAMES || self.filmed.0 > LONGEST_WAIT {
            (thumbnail.revision, self.filmed) = (Some(revision), (0, 0));
        }
        editor.redraw.0 = true;
    }
}
