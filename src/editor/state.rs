//! The editor's own state, and when it is drawn again.

use super::{errands::Errand, picker::Menu, thumbnails::Thumbnails, waveforms::Waveforms};
use crate::{
    authoring::{clipboard::Clipping, curves::Curve, grips},
    sequence::Problem,
};
use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    DirectorsCutConfig, DirectorsCutState, EditorSelection,
    actions::Action,
    canvas::Canvas,
    draw,
    input::{drag::Press, field::Field},
    model::{layout::Layout, rows::Row, time_axis::TimeAxis},
};
use crate::tracks::TrackKinds;
use crate::{
    authoring::{
        files::Answer,
        items::{self, Edge},
        within,
    },
    eval::CameraSnapshot,
    viewfinder::{Controls, ViewfinderConfig, ViewfinderSession},
};
use crate::{frame::PreviewBindings, names::Bindings};

/// Seconds that the pointer rests before a tooltip shows.
const TOOLTIP_DELAY: f32 = 0.45;

/// What the pointer can be over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Action(Action),
    Item(EditorSelection),
    Handle(EditorSelection, Edge),
    /// The blend or fade at one end of an item.
    Fade(EditorSelection, Edge),
    /// A curve, by its name.
    Curve(&'static str),
    Knot(usize),
    /// One Bézier handle of a key's way to the next.
    Tangent(usize, Edge),
    Ease(usize),
    /// A row of the export dialog, and an option in it.
    ExportChoice(usize, usize),
    Card(usize),
    Problem(usize),
    /// The background of the storyboard, or of the problems.
    Page,
    Grip(grips::Handle),
    /// The link to a heading of the inspector, by its row.
    Panel(usize),
    Ruler,
    Lanes,
    Headers,
    Scrollbar,
    Splitter,
    Picture,
    Inspector,
    /// A row of the inspector, and a cell in it.
    Cell(usize, usize),
    FileName,
    Choice(usize),
    Answer(Answer),
    /// The body of a popup.
    Popup,
    /// Everything around a popup.
    Outside,
}

/// What the dock shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Timeline,
    Curves,
    Storyboard,
    Problems,
}

pub enum Popup {
    Menu(Menu),
    Help,
    Export,
    Notice(String),
}

#[derive(Resource, Default)]
pub struct Ui {
    pub is_open: bool,
    /// Whether the game's clock was paused before Freeze first changed it.
    pub games_pause: Option<bool>,
    pub wants_eject: bool,
    pub ignores_edges: bool,
    pub layout: Layout,
    /// Seconds at the left edge of the timeline.
    pub timeline_start: f32,
    /// Pixels scrolled, and the most that can be.
    pub lane_scroll: Scroll,
    pub inspector_scroll: Scroll,
    pub pointer: Option<Vec2>,
    pub hover: Option<(Rect, Target)>,
    pub press: Option<Press>,
    pub field: Option<Field>,
    pub popup: Option<Popup>,
    /// The inspector's rows, as last drawn.
    pub rows: Vec<Row>,
    pub canvas: Canvas,
    /// Counts how often the canvas was drawn.
    pub drawing: u64,
    /// Whether input may have changed what shows.
    pub is_dirty: bool,
    /// Whether the lanes should scroll to a selection that was just made.
    pub reveals_selection: bool,
    pub page: Page,
    pub page_scroll: Scroll,
    /// The name of the curve that was chosen, and its selected key.
    pub curve: &'static str,
    pub knot: Option<(Curve, usize)>,
    /// The curve view's scale, while a drag holds it still.
    pub held_values: Option<std::ops::Range<f32>>,
    /// Several selected items, and the revision of the sequence whose indices they are.
    group: (Vec<EditorSelection>, u64),
    pub marquee: Option<Rect>,
    pub clipping: Option<Clipping>,
    pub shows_guides: bool,
    /// Metres that handles snap to. With 0 they do not.
    pub snap_step: f32,
    /// Metres ahead of the free view at which it turns.
    pub pivot_distance: f32,
    pub problems: Vec<Problem>,
    /// The revision that `problems` is of.
    pub reviewed: Option<u64>,
    pub export_form: super::transfer::ExportForm,
    /// The export that is running. The editor then takes no input but a cancel.
    pub export: Option<crate::export::ExportProgress>,
    pub errands: Vec<Errand>,
    pub thumbnails: Thumbnails,
    pub waveforms: Waveforms,
    /// The shot's picture, for the inset.
    pub shot_picture: Handle<Image>,
    hovered_for: f32,
    seen: Option<Seen>,
    /// What we last told the game, so that its own writes can be told from ours.
    published: (EditorSelection, String),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Scroll {
    pub offset: f32,
    pub limit: f32,
}

impl Scroll {
    pub fn by(&mut self, pixels: f32) {
        self.offset = within(self.offset + pixels, 0.0, self.limit);
    }

    /// Fits the scroll to `content` pixels in a view of `height`.
    pub fn fit(&mut self, content: f32, height: f32) {
        self.limit = (content - height).max(0.0);
        self.by(0.0);
    }
}

/// All that shows and that can change without input to the editor.
#[derive(PartialEq)]
struct Seen {
    revision: u64,
    playhead: f32,
    view: CameraSnapshot,
    roaming: Option<CameraSnapshot>,
    selection: EditorSelection,
    layout: Layout,
    switches: [bool; 8],
}

/// Everything that the editor works on.
pub struct Tool<'a> {
    pub ui: &'a mut Ui,
    pub session: &'a mut ViewfinderSession,
    pub controls: &'a mut Controls,
    pub config: &'a mut DirectorsCutConfig,
    pub viewfinder: &'a mut ViewfinderConfig,
    pub clock: &'a mut Time<Virtual>,
    pub kinds: &'a TrackKinds,
    pub(super) bindings: &'a Bindings,
}

#[derive(SystemParam)]
pub struct ToolParam<'w, 's> {
    ui: ResMut<'w, Ui>,
    session: ResMut<'w, ViewfinderSession>,
    controls: ResMut<'w, Controls>,
    config: ResMut<'w, DirectorsCutConfig>,
    viewfinder: ResMut<'w, ViewfinderConfig>,
    clock: ResMut<'w, Time<Virtual>>,
    kinds: Res<'w, TrackKinds>,
    bindings: PreviewBindings<'w, 's>,
}

impl ToolParam<'_, '_> {
    /// Marks nothing as changed: most frames change nothing, and games watch these resources.
    pub fn tool(&mut self) -> Tool<'_> {
        Tool {
            ui: self.ui.bypass_change_detection(),
            session: self.session.bypass_change_detection(),
            controls: self.controls.bypass_change_detection(),
            config: self.config.bypass_change_detection(),
            viewfinder: self.viewfinder.bypass_change_detection(),
            clock: self.clock.bypass_change_detection(),
            kinds: &self.kinds,
            bindings: self.bindings.get(),
        }
    }
}

impl Tool<'_> {
    pub fn axis(&self) -> TimeAxis {
        TimeAxis::new(self.ui.layout.tracks, self.ui.timeline_start, self.config.pixels_per_second)
    }

    pub fn set_axis(&mut self, axis: TimeAxis) {
        (self.ui.timeline_start, self.config.pixels_per_second) = (axis.start, axis.scale);
    }

    /// All that is selected. Any edit but one of the whole group leaves only the item that the inspector shows.
    pub fn selected(&self) -> &[EditorSelection] {
        match (&self.ui.group, &self.session.selection) {
            (_, EditorSelection::None) => &[],
            ((group, revision), main)
                if *revision == self.session.revision && group.last() == Some(main) =>
            {
                group
            }
            (_, main) => std::slice::from_ref(main),
        }
    }

    /// Selects `group`. Its last item is the one that the game is told of.
    pub fn select_all(&mut self, group: Vec<EditorSelection>) {
        self.session.selection = group.last().copied().unwrap_or_default();
        self.ui.group = (group, self.session.revision);
    }

    /// Moves the playhead, and turns the timeline to it.
    pub fn go_to(&mut self, t: f32) {
        self.session.scrub_to(t);
        self.set_axis(self.axis().following(self.session.playhead));
    }

    pub fn is_hovering(&self, target: Target) -> bool {
        match &self.ui.press {
            Some(press) => press.target == target,
            None => self.ui.hover.is_some_and(|(_, hovered)| hovered == target),
        }
    }

    pub fn is_pressing(&self, target: Target) -> bool {
        self.ui.press.as_ref().is_some_and(|press| press.target == target)
    }

    pub fn shows_tooltip(&self) -> bool {
        self.ui.hovered_for >= TOOLTIP_DELAY && self.ui.press.is_none()
    }

    /// Notes what the pointer is over now, and says whether that is something else.
    pub fn update_hover(&mut self) -> bool {
        let pointer = self.ui.pointer.filter(|_| !self.controls.is_piloting);
        let hover = pointer.and_then(|point| self.ui.canvas.target_at(point));
        let old = std::mem::replace(&mut self.ui.hover, hover);
        let has_changed = old.map(|(_, target)| target) != hover.map(|(_, target)| target);
        if has_changed {
            self.ui.hovered_for = 0.0;
        }
        has_changed
    }

    pub fn redraw(&mut self) {
        if items::span(&self.session.sequence, self.session.selection).is_none() {
            self.session.selection = EditorSelection::None;
        }
        self.ui.canvas = draw::everything(self);
        if self.update_hover() {
            self.ui.canvas = draw::everything(self);
        }
        (self.ui.drawing, self.ui.is_dirty) = (self.ui.drawing + 1, false);
    }
}

/// Draws again if anything has changed, and tells the game how things stand.
pub fn refresh(
    mut tool: ToolParam,
    mut state: ResMut<DirectorsCutState>,
    time: Res<Time<Real>>,
    mut status: Local<String>,
) {
    let config_changed = tool.config.is_changed();
    let tool = &mut tool.tool();
    if state.selection != tool.ui.published.0 {
        tool.session.selection = state.selection;
    }
    if state.status != tool.ui.published.1 {
        tool.session.say(state.status.clone());
    }
    if tool.ui.is_open {
        tool.ui.hovered_for += time.delta_secs();
        if tool.session.playing {
            tool.set_axis(tool.axis().following(tool.session.playhead));
        }
        let session = &*tool.session;
        let seen = Some(Seen {
            revision: session.revision,
            playhead: session.playhead,
            view: tool.controls.view,
            roaming: tool.controls.roaming,
            selection: session.selection,
            layout: tool.ui.layout.clone(),
            switches: [
                session.playing,
                session.free_view.is_some(),
                session.file.question.is_some(),
                session.has_unsaved_changes(),
                tool.controls.is_piloting,
                tool.viewfinder.auto_key,
                tool.clock.is_paused(),
                tool.shows_tooltip(),
            ],
        });
        if tool.ui.is_dirty
            || config_changed
            || tool.ui.seen != seen
            || *status != session.status.text
        {
            status.clone_from(&session.status.text);
            tool.ui.seen = seen;
            tool.redraw();
        }
    } else {
        tool.ui.seen = None;
    }
    let (session, typing) = (
        &*tool.session,
        tool.ui.field.is_some()
            || matches!(&tool.ui.popup, Some(Popup::Menu(menu)) if menu.takes_text),
    );
    if (state.selection, &state.status, state.typing)
        != (session.selection, &session.status.text, typing)
    {
        (state.selection, state.status, state.typing) =
            (session.selection, session.status.text.clone(), typing);
    }
    tool.ui.published.0 = state.selection;
    tool.ui.published.1.clone_from(&state.status);
}
