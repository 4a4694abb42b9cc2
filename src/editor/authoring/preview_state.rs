//! How the working sequence is previewed. None of it is saved or undone.

use std::{ops::Range, sync::Arc};

use super::{
    clips::{LaneContents, LaneName},
    numbers::{LATEST, within},
};
use crate::sequence::{
    SequenceAsset, Shot,
    eval::{CameraSnapshot, CompiledSequence, bake_draft},
};

#[derive(Debug)]
pub(crate) struct PreviewState {
    /// Where the designer has flown to, while the camera is off the sequence's own path.
    pub flown_view: Option<CameraSnapshot>,
    /// The start of the shot that was last keyed by hand. Flying in that makes a move, even while it has one key.
    pub keyed_shot: Option<f32>,
    /// A still shot as it was before it was reframed, and the revision that did so. A key straight afterward begins a move from there.
    pub reframed: Option<(Shot, u64)>,
    /// The seconds that it goes round in.
    pub looped: Option<Range<f32>>,
    /// A factor on its clock.
    pub speed: f32,
    /// Whether it is still waiting for files that the sequence nests or plays.
    pub is_loading_files: bool,
    /// What it leaves out, though the file has it.
    pub silenced: Silenced,
    /// The options that it and an export take, by their texts.
    pub route: Vec<String>,
    /// A moment to film in this frame instead of the playhead's, for a thumbnail.
    pub thumbnail_time: Option<f32>,
    /// What it plays in place of the document, while a draft is on offer.
    pub(super) offered: Option<Arc<Offered>>,
    /// What it plays while the designer moves through a list of animations.
    pub trial: Option<Trial>,
}

impl PreviewState {
    /// What it plays in place of the document.
    pub(super) fn substitute(&self) -> Option<&Arc<Offered>> {
        self.trial.as_ref().map(|trial| &trial.offered).or(self.offered.as_ref())
    }
}

impl Default for PreviewState {
    fn default() -> Self {
        Self {
            flown_view: None,
            keyed_shot: None,
            reframed: None,
            looped: None,
            speed: 1.0,
            is_loading_files: false,
            silenced: Silenced::default(),
            route: Vec::new(),
            thumbnail_time: None,
            offered: None,
            trial: None,
        }
    }
}

/// A sequence that is previewed, and is not yet the document.
#[derive(Debug)]
pub(crate) struct Offered {
    pub sequence: SequenceAsset,
    pub(super) baked: Arc<CompiledSequence>,
}

impl Offered {
    pub fn new(sequence: SequenceAsset) -> Arc<Self> {
        Arc::new(Self { baked: bake_draft(&sequence, None).0.into(), sequence })
    }
}

/// An edit that is shown and not made. Its stretch plays over and over, and the playhead stays where it is.
#[derive(Debug)]
pub(crate) struct Trial {
    pub(super) offered: Arc<Offered>,
    span: Range<f32>,
    /// Seconds that it has been showing.
    age: f32,
}

impl Trial {
    pub(super) fn new(sequence: SequenceAsset, span: Range<f32>) -> Self {
        Self { offered: Offered::new(sequence), span, age: 0.0 }
    }

    /// Moves on by `secs`, and gives the moment to show.
    pub fn advance(&mut self, secs: f32) -> f32 {
        self.age += secs;
        within(
            self.span.start + (self.age % (self.span.end - self.span.start)).max(0.0),
            0.0,
            LATEST,
        )
    }
}

/// The lanes that are muted or soloed while editing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Silenced {
    pub muted: Vec<LaneName>,
    /// If there are any, no other lane plays.
    pub soloed: Vec<LaneName>,
}

impl Silenced {
    pub(super) fn leave_out(&self, sequence: &mut SequenceAsset) {
        sequence.texts.retain(|_| !self.contains(None, LaneContents::Texts));
        sequence.actors.retain(|it| !self.contains(it.target.entity_name(), LaneContents::Cues));
        // A solo must not send the cast away.
        for track in sequence.tracks.iter_mut().filter(|it| it.has_time()) {
            track.mute |=
                self.contains(track.entity_name(), LaneContents::Clips(track.kind.clone()));
        }
    }

    pub fn contains(&self, entity: Option<&str>, contents: LaneContents) -> bool {
        let lane = LaneName { entity: entity.map(String::from), contents };
        self.muted.contains(&lane) || !(self.soloed.is_empty() || self.soloed.contains(&lane))
    }
}
