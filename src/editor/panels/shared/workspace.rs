//! The state that more than one panel shows or changes.

use bevy::prelude::*;

use super::layout::{Layout, PanelSizes};
use crate::{
    editor::authoring::{EditorSelection, clipboard::Clipping, clips::LaneName, curves::Curve},
    sequence::eval::CameraSnapshot,
};

/// What the dock shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Timeline,
    Curves,
    Storyboard,
    Problems,
    Draft,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tooltip {
    /// The control that it explains.
    pub owner: Rect,
    pub text: String,
    pub shortcut: String,
}

#[derive(Resource, Default)]
pub struct Workspace {
    pub is_open: bool,
    pub sizes: PanelSizes,
    pub layout: Layout,
    pub page: Page,
    /// Seconds at the left edge of the timeline.
    pub timeline_start: f32,
    pub selection: Selection,
    pub options: Options,
    pub input: InputState,
    pub clipping: Option<Clipping>,
    /// A screenplay that the Draft page has yet to take up.
    pub dropped_screenplay: Option<std::path::PathBuf>,
    pub voicing: Option<super::voicing::Voicing>,
    pub placing: Option<Placing>,
    pub candidates: super::candidates::Candidates,
    pub views: Views,
    /// The lanes that cannot be selected or keyed.
    pub locked: Vec<LaneName>,
    /// Metres ahead of the free view at which it turns.
    pub pivot_distance: f32,
    /// Whether the game's clock was paused before Freeze first changed it.
    pub games_pause: Option<bool>,
}

/// What a click in the picture puts somewhere, instead of selecting.
#[derive(Clone)]
pub enum Placing {
    /// The next place of a walk, which the first click makes. All are one undo step.
    Walk { actor: String, clip: Option<EditorSelection>, gesture: u64 },
    /// The first handle of this clip.
    Handle(EditorSelection),
    /// A new shot: where its camera stands, and once that is known, what it looks at.
    Camera(Option<Vec3>),
}

/// The views from outside, as they were last left.
#[derive(Default)]
pub struct Views {
    pub free: Option<CameraSnapshot>,
    pub plan: Option<CameraSnapshot>,
}

/// What is selected besides the session's one item.
#[derive(Default)]
pub struct Selection {
    /// Several items, and the revision of the sequence whose indices they are.
    pub(super) group: (Vec<EditorSelection>, u64),
    /// A key of the selected shot or clip, by its curve and its index.
    pub(super) curve_key: Option<(Curve, usize)>,
    /// Whether the lanes should scroll to it.
    pub wants_reveal: bool,
}

#[derive(Default)]
pub struct Options {
    pub ignores_edges: bool,
    pub shows_guides: bool,
    pub scrubs_silently: bool,
    /// Metres that handles snap to. With 0 they do not.
    pub snap_step: f32,
}

#[derive(Default)]
pub struct InputState {
    pub is_pressing: bool,
    pub is_typing: bool,
    /// The control that was just used, which a menu drops down from.
    pub anchor: Option<Rect>,
    pub tooltip: Option<Tooltip>,
}

/// Whether the panels are drawn again in this frame.
#[derive(Resource, Default)]
pub struct Redraw(pub bool);

pub fn is_open(workspace: Res<Workspace>) -> bool {
    workspace.is_open
}
