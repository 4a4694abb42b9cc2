//! What the buttons do. A shortcut runs the same action as its button.

use bevy::prelude::*;

use super::{
    EditorSelection,
    icons::Icon,
    model::lanes,
    ui::{Menu, Popup, Tool},
};
use crate::{
    authoring::{Gesture, clips, files::Next, folder, items, on_frame, shots, tracks},
    viewfinder::capture,
};

const ZOOM_STEP: f32 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    Open,
    Save,
    Undo,
    Redo,
    Help,
    Eject,
    Rewind,
    Play,
    Key,
    Auto,
    Shot,
    Text,
    Actor,
    Track,
    Marker,
    Delete,
    Pilot,
    Freeze,
    Grid,
    Snap,
    ZoomOut,
    ZoomIn,
    Fit,
}

/// How an action's button looks now.
pub struct Look {
    pub icon: Icon,
    /// Empty for a button that is only an icon.
    pub label: &'static str,
    pub is_on: bool,
    pub is_enabled: bool,
}

/// A key as it is printed on a keyboard.
pub fn key_name(code: KeyCode) -> String {
    match code {
        KeyCode::BracketLeft => "[".into(),
        KeyCode::BracketRight => "]".into(),
        code => format!("{code:?}").trim_start_matches("Key").trim_start_matches("Digit").into(),
    }
}

impl Action {
    pub fn look(self, tool: &Tool) -> Look {
        let session = &*tool.session;
        let (icon, label, is_on) = match self {
            Self::New => (Icon::New, "New", false),
            Self::Open => (Icon::Open, "Open", false),
            Self::Save => (Icon::Save, "Save", false),
            Self::Undo => (Icon::Undo, "", false),
            Self::Redo => (Icon::Redo, "", false),
            Self::Help => (Icon::Help, "", false),
            Self::Eject => (Icon::Close, "", false),
            Self::Rewind => (Icon::Rewind, "", false),
            Self::Play if session.playing => (Icon::Pause, "Pause", true),
            Self::Play => (Icon::Play, "Play", false),
            Self::Key => (Icon::Diamond, "Key", false),
            Self::Auto => (Icon::Auto, "Auto", tool.viewfinder.auto_key),
            Self::Shot => (Icon::Cut, "Shot", false),
            Self::Text => (Icon::Text, "Text", false),
            Self::Actor => (Icon::Actor, "Actor", false),
            Self::Track => (Icon::Track, "Track", false),
            Self::Marker => (Icon::Flag, "", false),
            Self::Delete => (Icon::Trash, "", false),
            Self::Pilot => (Icon::Pilot, "Pilot", tool.controls.is_piloting),
            Self::Freeze => (Icon::Freeze, "Freeze", tool.clock.is_paused()),
            Self::Grid => (Icon::Grid, "", tool.config.show_grid),
            Self::Snap => (Icon::Magnet, "", !tool.ui.ignores_edges),
            Self::ZoomOut => (Icon::ZoomOut, "", false),
            Self::ZoomIn => (Icon::ZoomIn, "", false),
            Self::Fit => (Icon::Fit, "", false),
        };
        let is_enabled = match self {
            Self::Undo => session.next_undo().is_some(),
            Self::Redo => session.next_redo().is_some(),
            Self::Play => !session.sequence.shots.is_empty(),
            _ => true,
        };
        Look { icon, label, is_on, is_enabled }
    }

    /// What it does, and its shortcut.
    pub fn tooltip(self, tool: &Tool) -> (String, String) {
        let step = |verb: &str, name: Option<&str>| {
            name.map_or(verb.into(), |name| format!("{verb}: {name}"))
        };
        let (what, shortcut) = match self {
            Self::Undo => return (step("Undo", tool.session.next_undo()), "Ctrl+Z".into()),
            Self::Redo => return (step("Redo", tool.session.next_redo()), "Ctrl+Y".into()),
            Self::Eject => return ("Back to the game".into(), key_name(tool.viewfinder.toggle)),
            Self::Key => {
                return ("Key this view at the playhead".into(), key_name(tool.viewfinder.capture));
            }
            Self::Pilot => return ("Fly the camera".into(), key_name(tool.config.toggle)),
            Self::New => ("Start an empty take", "Ctrl+N"),
            Self::Open => ("Open a sequence", "Ctrl+O"),
            Self::Save => ("Save the take", "Ctrl+S"),
            Self::Help => ("All the controls", "H"),
            Self::Rewind => ("Go to the start", "Home"),
            Self::Play => ("Preview the take", "Space"),
            Self::Auto => ("Auto-key: flying writes the key at the playhead", ""),
            Self::Shot => ("Cut to a new shot at the playhead", "C"),
            Self::Text => ("Add a text block at the playhead", "T"),
            Self::Actor => ("Add an actor cue at the playhead", ""),
            Self::Track => ("Add a clip: on a new track, or beside a selected one of its kind", ""),
            Self::Marker => ("Add a marker at the playhead", "M"),
            Self::Delete => ("Delete the selection", "Delete"),
            Self::Freeze => ("Freeze or resume the game's world", ""),
            Self::Grid => ("Show the ground grid", "G"),
            Self::Snap => ("Snap to edges and the playhead; hold Alt to pass them", "N"),
            Self::ZoomOut => ("Zoom out", "-"),
            Self::ZoomIn => ("Zoom in", "="),
            Self::Fit => ("Fit the whole take", "F"),
        };
        (what.into(), shortcut.into())
    }

    pub fn run(self, tool: &mut Tool) {
        tool.ui.reveals_selection = matches!(self, Self::Text | Self::Actor | Self::Marker);
        let session = &mut *tool.session;
        let (t, selection) = (on_frame(&session.sequence, session.playhead), session.selection);
        let (view, ease) = (tool.controls.view, tool.viewfinder.capture_ease);
        let switched =
            |name: &str, is_on: bool| format!("{name} is {}", if is_on { "on" } else { "off" });
        match self {
            Self::New => session.leave_for(Next::New),
            Self::Open => tool.ui.popup = Some(Popup::Menu(file_menu(tool))),
            Self::Save => session.save(),
            Self::Undo => session.undo(),
            Self::Redo => session.redo(),
            Self::Help => tool.ui.popup = Some(Popup::Help),
            Self::Eject => tool.ui.wants_eject = true,
            Self::Rewind => {
                session.scrub_to(0.0);
                tool.ui.timeline_start = 0.0;
            }
            Self::Play => session.toggle_preview(),
            Self::Key => capture(session, view, Gesture::Single, tool.viewfinder),
            Self::Auto => {
                tool.viewfinder.auto_key ^= true;
                session.say(switched("Auto-key", tool.viewfinder.auto_key));
            }
            Self::Shot => {
                session.playhead = t;
                session.edit("Add a shot", Gesture::Single, |sequence| {
                    shots::cut(sequence, t, &view, ease)
                });
            }
            Self::Text => {
                _ = session
                    .edit("Add text", Gesture::Single, |sequence| clips::add_text(sequence, t))
            }
            Self::Actor => {
                _ = session.edit("Add a cue", Gesture::Single, |sequence| {
                    clips::add_cue(sequence, t, selection)
                })
            }
            Self::Track => tool.ui.popup = Some(Popup::Menu(kind_menu(tool, t))),
            Self::Marker => {
                _ = session.edit("Add a marker", Gesture::Single, |sequence| {
                    clips::add_marker(sequence, t)
                })
            }
            Self::Delete => {
                let name = format!("Delete the {}", selection.noun());
                session.edit(&name, Gesture::Single, |sequence| items::delete(sequence, selection));
            }
            Self::Pilot => {
                tool.controls.is_piloting ^= true;
                session.end_gesture();
                let key = key_name(tool.config.toggle);
                session.say(if tool.controls.is_piloting {
                    format!("Piloting. {key} brings the cursor back.")
                } else {
                    "The cursor is back".into()
                });
            }
            Self::Freeze => {
                let was_paused = tool.clock.is_paused();
                tool.ui.games_pause.get_or_insert(was_paused);
                if was_paused {
                    tool.clock.unpause()
                } else {
                    tool.clock.pause()
                }
                session.say(if was_paused {
                    "The world is running"
                } else {
                    "The world is frozen"
                });
            }
            Self::Grid => {
                tool.config.show_grid ^= true;
                session.say(switched("The grid", tool.config.show_grid));
            }
            Self::Snap => {
                tool.ui.ignores_edges ^= true;
                session.say(switched("Snapping to edges", !tool.ui.ignores_edges));
            }
            Self::ZoomOut | Self::ZoomIn => {
                let axis = tool.axis();
                let pivot = if axis.times().contains(&t) { axis.x(t) } else { axis.area.min.x };
                tool.set_axis(axis.zoomed(
                    if self == Self::ZoomIn { ZOOM_STEP } else { ZOOM_STEP.recip() },
                    pivot,
                ));
            }
            Self::Fit => {
                tool.set_axis(tool.axis().fitting(lanes::extent(tool.session, tool.config)))
            }
        }
    }
}

fn file_menu(tool: &Tool) -> Menu {
    let mut paths = tool.session.file.folder.files(folder::EXTENSION);
    Menu {
        anchor: None,
        title: "Open a sequence".into(),
        choices: paths.iter().map(|path| folder::file_name(path)).collect(),
        current: paths.iter().position(|path| *path == tool.session.file_path()),
        scroll: 0,
        choose: Box::new(move |tool, index| {
            tool.session.leave_for(Next::Open(paths.swap_remove(index)));
            if tool.session.selection == EditorSelection::None && tool.session.playhead == 0.0 {
                tool.ui.timeline_start = 0.0;
            }
        }),
    }
}

fn kind_menu(tool: &Tool, t: f32) -> Menu {
    let names: Vec<_> = tool.kinds.names().collect();
    Menu {
        anchor: tool.ui.hover.map(|(button, _)| button),
        title: "Add a clip".into(),
        choices: names.iter().map(ToString::to_string).collect(),
        current: None,
        scroll: 0,
        choose: Box::new(move |tool, index| {
            let (Some(kind), beside) = (tool.kinds.get(names[index]), tool.session.selection)
            else {
                return;
            };
            tool.session.edit("Add a clip", Gesture::Single, |sequence| {
                tracks::add_clip(sequence, kind, t, beside)
            });
            tool.ui.reveals_selection = true;
        }),
    }
}
