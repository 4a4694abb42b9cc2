//! How the working sequence is previewed. None of it is saved or undone.

use std::{ops::Range, sync::Arc};

use super::clips::{LaneContents, LaneName};
use crate::sequence::{
    SequenceAsset,
    eval::{CameraSnapshot, CompiledSequence, bake_draft},
};

#[derive(Debug)]
pub(crate) struct PreviewState {
    /// Where the designer has flown to, while the camera is off the sequence's own path.
    pub flown_view: Option<CameraSnapshot>,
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
}

impl Default for PreviewState {
    fn default() -> Self {
        Self {
            flown_view: None,
            looped: None,
            speed: 1.0,
            is_loading_files: false,
            silenced: Silenced::default(),
            route: Vec::new(),
            thumbnail_time: None,
            offered: None,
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

/// The lanes that are muted or soloed while editing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Silenced {
    pub muted: Vec<LaneName>,
    /// If there are any, no other lane plays.
    pub soloed: Vec<LaneName>,
}

impl Silenced {
    pub fn contains(&self, entity: Option<&str>, contents: LaneContents) -> bool {
        let lane = LaneName { entity: entity.map(String::from), contents };
        self.muted.contains(&lane) || !(self.soloed.is_empty() || self.soloed.contains(&lane))
    }
}
