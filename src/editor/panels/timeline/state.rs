//! What the timeline remembers between two drawings.

use bevy::{platform::collections::HashSet, prelude::*};

use super::lanes::ClipSummaries;
use crate::editor::{authoring::EditorSelection, panels::ui::widgets::Scroll};

#[derive(Resource, Default)]
pub(super) struct Timeline {
    pub scroll: Scroll,
    /// The groups that are not folded as they start.
    pub toggled: HashSet<String>,
    pub summaries: ClipSummaries,
    /// The box that is being drawn round items.
    pub marquee: Option<Rect>,
    /// The edge that a drag is holding on to, in seconds.
    pub snapped_to: Option<f32>,
}

/// An item that is in view.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub item: EditorSelection,
    pub area: Rect,
    /// Its start and its end, in seconds.
    pub ends: [f32; 2],
}
