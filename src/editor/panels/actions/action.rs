//! Each action's name, icon and shortcut.

use bevy::prelude::*;

use crate::editor::{
    panels::{
        shared::{Editor, Page, layout::Side, workspace::Placing},
        ui::{Icon, widgets::ButtonState},
    },
    viewfinder::{KeyPress, Modifiers},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    Open,
    OpenConversation,
    Save,
    SaveAs,
    Import,
    Export,
    Undo,
    Redo,
    Palette,
    Help,
    Eject,
    Play,
    Rewind,
    GoToEnd,
    PreviousKey,
    NextKey,
    Loop,
    LoopIn,
    LoopOut,
    Speed,
    HearScrubbing,
    Pilot,
    Key,
    Auto,
    Cast,
    Recipe,
    AnotherAngle,
    Wider,
    Closer,
    Cover,
    PlaceCamera,
    CutTo,
    Shot,
    Note,
    Text,
    Actor,
    GiveRole,
    SplitCue,
    Walk,
    Sit,
    GetUp,
    PickUp,
    HandOver,
    PutDown,
    Line,
    Voices,
    Language,
    Track,
    Marker,
    AddScene,
    EditScene,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    RippleDelete,
    InsertTime,
    RemoveTime,
    FreeView,
    Plan,
    FindShot,
    CutHigher,
    CutLower,
    SnapStep,
    Guides,
    Grid,
    Freeze,
    Snap,
    ZoomOut,
    ZoomIn,
    Fit,
    PictureOnly,
    ResetLayout,
    Show(Page),
    Fold(Side),
}

/// A key by its meaning, with the modifiers that go with it.
type Shortcut = Option<(KeyCode, Modifiers)>;

pub struct ActionInfo {
    pub action: Action,
    pub icon: Icon,
    pub name: &'static str,
    pub description: &'static str,
    shortcut: Shortcut,
}

const fn chord(code: KeyCode, command: bool, shift: bool) -> Shortcut {
    Some((code, Modifiers { command, shift, alt: false }))
}

/// Every action, in the order of the command palette.
#[rustfmt::skip]
pub(super) const ACTIONS: &[ActionInfo] = {
    use KeyCode as K;
    const fn key(code: KeyCode) -> Shortcut { chord(code, false, false) }
    const fn shift(code: KeyCode) -> Shortcut { chord(code, false, true) }
    const fn ctrl(code: KeyCode) -> Shortcut { chord(code, true, false) }
    const fn ctrl_shift(code: KeyCode) -> Shortcut { chord(code, true, true) }
    const fn row(action: Action, icon: Icon, name: &'static str, shortcut: Shortcut, description: &'static str) -> ActionInfo {
        ActionInfo { action, icon, name, description, shortcut }
    }
    &[
        row(Action::New, Icon::New, "New", ctrl(K::KeyN), "Start an empty sequence"),
        row(Action::Open, Icon::Open, "Open", ctrl(K::KeyO), "Open a sequence"),
        row(Action::OpenConversation, Icon::Speech, "Last conversation", None, "Open the conversation that was last played, as a new sequence"),
        row(Action::Save, Icon::Save, "Save", ctrl(K::KeyS), "Save the sequence"),
        row(Action::SaveAs, Icon::SaveAs, "Save as", ctrl_shift(K::KeyS), "Save under another name"),
        row(Action::Import, Icon::Import, "Import", None, "Add subtitles, a glTF camera, translations or a viewer's notes"),
        row(Action::Export, Icon::Export, "Export", None, "Write a video, a GIF, pictures, subtitles or a table for translators"),
        row(Action::Undo, Icon::Undo, "Undo", ctrl(K::KeyZ), "Take back the last edit"),
        row(Action::Redo, Icon::Redo, "Redo", ctrl(K::KeyY), "Make the undone edit again"),
        row(Action::Palette, Icon::Search, "Commands", ctrl(K::KeyP), "Find any command by its name"),
        row(Action::Help, Icon::Help, "Help", key(K::KeyH), "All the controls"),
        row(Action::Eject, Icon::Close, "Close", None, "Back to the game"),
        row(Action::Play, Icon::Play, "Play", key(K::Space), "Preview the sequence"),
        row(Action::Rewind, Icon::Rewind, "Go to start", key(K::Home), "Go to the start"),
        row(Action::GoToEnd, Icon::NextKey, "Go to end", key(K::End), "Go to the end"),
        row(Action::PreviousKey, Icon::PreviousKey, "Previous key", key(K::ArrowUp), "Go to the key or cut before"),
        row(Action::NextKey, Icon::NextKey, "Next key", key(K::ArrowDown), "Go to the next key or cut"),
        row(Action::Loop, Icon::Loop, "Loop", key(K::KeyL), "Loop the selection; I and O set the ends"),
        row(Action::LoopIn, Icon::Loop, "Loop from here", key(K::KeyI), "Start the loop at the playhead"),
        row(Action::LoopOut, Icon::Loop, "Loop to here", key(K::KeyO), "End the loop at the playhead"),
        row(Action::Speed, Icon::Play, "Preview speed", None, "The speed of the preview"),
        row(Action::HearScrubbing, Icon::Speaker, "Hear scrubbing", None, "Play a moment of sound when the playhead is moved"),
        row(Action::Pilot, Icon::Pilot, "Pilot", None, "Fly the camera"),
        row(Action::Key, Icon::Diamond, "Key", None, "Key the selected entity or clip, or else the camera"),
        row(Action::Auto, Icon::Auto, "Auto", None, "Auto-key: flying writes the key at the playhead"),
        row(Action::Recipe, Icon::Frame, "Recipe", key(K::KeyR), "Frame an entity from the playhead on"),
        row(Action::AnotherAngle, Icon::Camera, "Another angle", key(K::KeyA), "Film the same subject from somewhere else"),
        row(Action::Wider, Icon::ZoomOut, "Wider", key(K::Comma), "Show more in this shot"),
        row(Action::Closer, Icon::ZoomIn, "Closer", key(K::Period), "Show less in this shot"),
        row(Action::Cover, Icon::Speech, "Cover lines", shift(K::KeyR), "Film the selected lines, or else all, in shot and reverse shot"),
        row(Action::PlaceCamera, Icon::Camera, "Place a camera", None, "Click where it stands, and then what it looks at"),
        row(Action::Cast, Icon::Actor, "Cast", None, "Bring in a model, as a stand-in"),
        row(Action::CutTo, Icon::Camera, "Cut to", None, "Cut to this view, or to a camera in the level"),
        row(Action::Shot, Icon::Cut, "Shot", key(K::KeyC), "Cut to a new shot at the playhead"),
        row(Action::Text, Icon::Text, "Text", key(K::KeyT), "Add a text block at the playhead"),
        row(Action::Actor, Icon::Actor, "Actor", None, "Add an actor cue at the playhead"),
        row(Action::GiveRole, Icon::Actor, "Give a role", None, "Give the selected entity a name that sequences find it by"),
        row(Action::SplitCue, Icon::Cut, "Split cue", shift(K::KeyC), "Make two of the selected cue, at the playhead"),
        row(Action::Walk, Icon::Path, "Walk", key(K::KeyW), "Walk an actor through places that you click"),
        row(Action::Sit, Icon::Seat, "Sit", key(K::KeyS), "Walk an actor to a seat that you click, to sit and stay"),
        row(Action::GetUp, Icon::Seat, "Get up", key(K::KeyU), "Have a seated actor stand up at the playhead"),
        row(Action::PickUp, Icon::Hand, "Pick up", None, "Walk an actor to a thing that you click, to take it"),
        row(Action::HandOver, Icon::Hand, "Hand over", None, "Have an actor give what it holds to another"),
        row(Action::PutDown, Icon::Hand, "Put down", None, "Have an actor leave what it holds where you click"),
        row(Action::Line, Icon::Speech, "Line", key(K::KeyD), "Add a line of dialogue at the playhead"),
        row(Action::Voices, Icon::Speaker, "Voices", None, "Give each line that has no recording a scratch voice; again to stop"),
        row(Action::Language, Icon::Globe, "Language", None, "The language of the preview and of an export"),
        row(Action::Track, Icon::Track, "Track", None, "Add a clip: on a new track, or beside a selected one of its kind"),
        row(Action::Marker, Icon::Flag, "Marker", key(K::KeyM), "Add a marker at the playhead"),
        row(Action::Note, Icon::Text, "Note", shift(K::KeyM), "Write a note on the selected shot, or else at the playhead"),
        row(Action::AddScene, Icon::Board, "Add scene", None, "Play another sequence after the end of this one"),
        row(Action::EditScene, Icon::Open, "Edit scene", key(K::Enter), "Open the sequence that the selected clip plays"),
        row(Action::SelectAll, Icon::Check, "Select all", ctrl(K::KeyA), "Select every shot, text, cue, clip and marker"),
        row(Action::Cut, Icon::Cut, "Cut", ctrl(K::KeyX), "Copy the selection, and delete it"),
        row(Action::Copy, Icon::New, "Copy", ctrl(K::KeyC), "Copy the selection"),
        row(Action::Paste, Icon::Import, "Paste", ctrl(K::KeyV), "Paste at the playhead"),
        row(Action::Duplicate, Icon::New, "Duplicate", ctrl(K::KeyD), "Put a copy straight after the selection"),
        row(Action::Delete, Icon::Trash, "Delete", key(K::Delete), "Delete the selection"),
        row(Action::RippleDelete, Icon::Trash, "Ripple delete", shift(K::Delete), "Delete the selection with all within it, and close the gap"),
        row(Action::InsertTime, Icon::Fit, "Insert time", None, "Make everything from the playhead on come later"),
        row(Action::RemoveTime, Icon::Fit, "Remove time", None, "Take out time from the playhead on"),
        row(Action::FreeView, Icon::Eye, "Free view", key(K::KeyV), "Look around, and drag the paths"),
        row(Action::Plan, Icon::Board, "Plan", key(K::KeyB), "Look down, with the roof and the upper floors cut away"),
        row(Action::FindShot, Icon::Aim, "Find the shot", shift(K::KeyV), "Turn the free view or the plan to the current shot"),
        row(Action::CutHigher, Icon::Board, "Cut the plan higher", key(K::PageUp), "Show the floor above"),
        row(Action::CutLower, Icon::Board, "Cut the plan lower", key(K::PageDown), "Show the floor below"),
        row(Action::SnapStep, Icon::Magnet, "Snap 3D", None, "The grid that handles snap to"),
        row(Action::Guides, Icon::Thirds, "Guides", None, "Show thirds and safe areas"),
        row(Action::Grid, Icon::Grid, "Grid", key(K::KeyG), "Show the ground grid"),
        row(Action::Freeze, Icon::Freeze, "Freeze", None, "Freeze or resume the game's world"),
        row(Action::Snap, Icon::Magnet, "Snap to edges", key(K::KeyN), "Snap to edges and the playhead; hold Alt to pass them"),
        row(Action::ZoomOut, Icon::ZoomOut, "Zoom out", key(K::Minus), "Zoom out"),
        row(Action::ZoomIn, Icon::ZoomIn, "Zoom in", key(K::Equal), "Zoom in"),
        row(Action::Fit, Icon::Fit, "Fit", key(K::KeyF), "Fit the whole sequence"),
        row(Action::Show(Page::Timeline), Icon::Track, "Timeline", key(K::Digit1), "Shots and clips in time"),
        row(Action::Show(Page::Curves), Icon::Curve, "Curves", key(K::Digit2), "The curves of the selected shot or clip"),
        row(Action::Show(Page::Storyboard), Icon::Board, "Storyboard", key(K::Digit3), "A card for each shot or scene"),
        row(Action::Show(Page::Problems), Icon::Warning, "Problems", key(K::Digit4), "What is wrong with the sequence"),
        row(Action::Show(Page::Draft), Icon::Auto, "Draft", key(K::Digit5), "Draft a scene from a screenplay or a sentence"),
        row(Action::Fold(Side::Outliner), Icon::PanelLeft, "Fold the outliner", None, "Show or hide the outliner"),
        row(Action::Fold(Side::Dock), Icon::Dock, "Fold the dock", None, "Show or hide the timeline"),
        row(Action::Fold(Side::Inspector), Icon::PanelRight, "Fold the inspector", None, "Show or hide the inspector"),
        row(Action::PictureOnly, Icon::Expand, "Picture only", key(K::F11), "Give the picture the whole window"),
        row(Action::ResetLayout, Icon::Dock, "Reset the layout", None, "Give every panel its first size again"),
    ]
};

/// A key as it is printed on a keyboard.
pub fn key_name(code: KeyCode) -> String {
    let sign = match code {
        KeyCode::BracketLeft => "[",
        KeyCode::BracketRight => "]",
        KeyCode::Minus => "-",
        KeyCode::Comma => ",",
        KeyCode::Period => ".",
        KeyCode::Equal => "=",
        KeyCode::ArrowUp => "↑",
        KeyCode::ArrowDown => "↓",
        code => {
            return format!("{code:?}")
                .trim_start_matches("Key")
                .trim_start_matches("Digit")
                .into();
        }
    };
    sign.into()
}

impl Action {
    pub fn info(self) -> &'static ActionInfo {
        ACTIONS.iter().find(|info| info.action == self).expect("every action has a row")
    }

    /// The action that `press` is the shortcut of. Where a layout needs Shift for a key, that does not count.
    pub(super) fn of_key(press: &KeyPress) -> Option<Self> {
        let code = press.meaning()?;
        let with = |modifiers| ACTIONS.iter().find(|info| info.shortcut == Some((code, modifiers)));
        with(press.modifiers)
            .or_else(|| with(Modifiers { shift: false, ..press.modifiers }))
            .map(|info| info.action)
    }

    /// Its shortcut as it is written, or nothing.
    pub fn shortcut(self, editor: &Editor) -> String {
        match (self, self.info().shortcut) {
            (Self::Eject, _) => key_name(editor.viewfinder.toggle),
            (Self::Key, _) => key_name(editor.viewfinder.capture),
            (Self::Pilot, _) => key_name(editor.config.toggle),
            (_, None) => String::new(),
            (_, Some((code, Modifiers { command, shift, .. }))) => {
                [(command, "Ctrl+"), (shift, "Shift+")]
                    .map(|(is_held, name)| if is_held { name } else { "" })
                    .concat()
                    + &key_name(code)
            }
        }
    }

    pub fn state(self, editor: &Editor) -> ButtonState {
        let (session, workspace) = (&*editor.session, &*editor.workspace);
        ButtonState::on_if(match self {
            Self::Undo if session.next_undo().is_none() => return ButtonState::Disabled,
            Self::Redo if session.next_redo().is_none() => return ButtonState::Disabled,
            Self::Play if session.previewed().0.has_nothing() => return ButtonState::Disabled,
            Self::Play => session.playing,
            Self::Loop => session.preview.looped.is_some(),
            Self::Speed => session.preview.speed != 1.0,
            Self::HearScrubbing => !workspace.options.scrubs_silently,
            Self::Walk => matches!(workspace.placing, Some(Placing::Walk { .. })),
            Self::Voices => editor.workspace.voicing.is_some(),
            Self::Pilot => editor.controls.is_piloting,
            Self::Auto => editor.viewfinder.auto_key,
            Self::FreeView => editor.controls.free_view.is_some() && !editor.controls.is_on_plan(),
            Self::Plan => editor.controls.is_on_plan(),
            Self::PlaceCamera => matches!(workspace.placing, Some(Placing::Camera(_))),
            Self::SnapStep => workspace.options.snap_step > 0.0,
            Self::Guides => workspace.options.shows_guides,
            Self::Grid => editor.config.show_grid,
            Self::Freeze => editor.clock.is_paused(),
            Self::Snap => !workspace.options.ignores_edges,
            Self::Show(page) => editor.shows(page),
            Self::Fold(side) => !workspace.sizes.folded.contains(&side),
            _ => false,
        })
    }
}
