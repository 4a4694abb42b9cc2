//! What the buttons do. A shortcut runs the same action as its button.

use bevy::prelude::*;

use super::{
    icons::Icon,
    input::{group, roaming},
    menus,
    model::{graph::Graph, lanes},
    state::{Page, Popup, Tool},
    transfer,
};
use crate::{
    authoring::{Gesture, clips, files::Next, groups, keys, on_frame, one_frame, shots},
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
    PreviousKey,
    NextKey,
    Loop,
    LoopIn,
    LoopOut,
    Speed,
    Recipe,
    Camera,
    FreeView,
    Guides,
    SnapStep,
    AddKnot,
    Import,
    Export,
    StartExport,
    CancelExport,
    Show(Page),
}

/// How an action's button looks now.
pub struct Look {
    pub icon: Option<Icon>,
    /// Empty for a button that is only an icon.
    pub label: std::borrow::Cow<'static, str>,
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
            Self::Grid => (Icon::Grid, "Grid", tool.config.show_grid),
            Self::Snap => (Icon::Magnet, "", !tool.ui.ignores_edges),
            Self::ZoomOut => (Icon::ZoomOut, "", false),
            Self::ZoomIn => (Icon::ZoomIn, "", false),
            Self::Fit => (Icon::Fit, "", false),
            Self::PreviousKey => (Icon::PreviousKey, "", false),
            Self::NextKey => (Icon::NextKey, "", false),
            Self::Loop | Self::LoopIn | Self::LoopOut => (Icon::Loop, "", session.looped.is_some()),
            Self::Speed => {
                return Look {
                    icon: None,
                    label: menus::speed_name(session.speed).into(),
                    is_on: session.speed != 1.0,
                    is_enabled: true,
                };
            }
            Self::Recipe => (Icon::Frame, "Recipe", false),
            Self::Camera => (Icon::Camera, "Cut to", false),
            Self::FreeView => (Icon::Eye, "Free view", tool.controls.roaming.is_some()),
            Self::Guides => (Icon::Thirds, "Guides", tool.ui.shows_guides),
            Self::SnapStep => (Icon::Magnet, "Snap 3D", tool.ui.snap_step > 0.0),
            Self::AddKnot => (Icon::Diamond, "Add key", false),
            Self::Import => (Icon::Import, "Import", false),
            Self::Export => (Icon::Export, "Export", false),
            Self::StartExport => (Icon::Check, "Start", true),
            Self::CancelExport => (Icon::Close, "Cancel", false),
            Self::Show(page) => {
                let (icon, label) = match page {
                    Page::Timeline => (Icon::Track, "Timeline"),
                    Page::Curves => (Icon::Curve, "Curves"),
                    Page::Storyboard => (Icon::Board, "Storyboard"),
                    Page::Problems => (Icon::Warning, "Problems"),
                };
                (icon, label, tool.ui.page == page)
            }
        };
        let is_enabled = match self {
            Self::Undo => session.next_undo().is_some(),
            Self::Redo => session.next_redo().is_some(),
            Self::Play => !session.sequence.has_nothing(),
            _ => true,
        };
        Look { icon: Some(icon), label: label.into(), is_on, is_enabled }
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
            Self::New => ("Start an empty sequence", "Ctrl+N"),
            Self::Open => ("Open a sequence", "Ctrl+O"),
            Self::Save => ("Save the sequence", "Ctrl+S"),
            Self::Help => ("All the controls", "H"),
            Self::Rewind => ("Go to the start", "Home"),
            Self::Play => ("Preview the sequence", "Space"),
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
            Self::Fit => ("Fit the whole sequence", "F"),
            Self::PreviousKey => ("Go to the key or cut before", "↑"),
            Self::NextKey => ("Go to the next key or cut", "↓"),
            Self::Loop | Self::LoopIn | Self::LoopOut => {
                ("Loop the selection; I and O set the ends", "L")
            }
            Self::Speed => ("The speed of the preview", ""),
            Self::Recipe => ("Frame an entity from the playhead on", "R"),
            Self::Camera => ("Cut to this view, or to a camera in the level", ""),
            Self::FreeView => ("Look around, and drag the paths", "V"),
            Self::Import => ("Add subtitles or a glTF camera", ""),
            Self::Export | Self::StartExport => ("Write a video, a GIF, pictures or subtitles", ""),
            Self::CancelExport => ("Stop, and leave no file", "Escape"),
            Self::Guides => ("Show thirds and safe areas", ""),
            Self::SnapStep => ("The grid that handles snap to", ""),
            Self::AddKnot => ("Key this curve at the playhead", ""),
            Self::Show(Page::Timeline) => ("Shots and clips in time", "1"),
            Self::Show(Page::Curves) => ("The curves of the selected shot or property", "2"),
            Self::Show(Page::Storyboard) => ("A card for each shot", "3"),
            Self::Show(Page::Problems) => ("What is wrong with the sequence", "4"),
        };
        (what.into(), shortcut.into())
    }

    pub fn run(self, tool: &mut Tool) {
        tool.ui.reveals_selection = matches!(self, Self::Text | Self::Actor | Self::Marker);
        if tool.ui.reveals_selection || self == Self::Track {
            tool.ui.page = Page::Timeline;
        }
        let session = &mut *tool.session;
        let (t, selection) = (on_frame(&session.sequence, session.playhead), session.selection);
        let (view, ease) = (tool.controls.eye(), tool.viewfinder.capture_ease);
        let switched =
            |name: &str, is_on: bool| format!("{name} is {}", if is_on { "on" } else { "off" });
        match self {
            Self::New => session.leave_for(Next::New),
            Self::Open => menus::open(tool),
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
            Self::Track => menus::track_kind(tool),
            Self::Marker => {
                _ = session.edit("Add a marker", Gesture::Single, |sequence| {
                    clips::add_marker(sequence, t)
                })
            }
            Self::Delete => group::delete(tool),
            Self::PreviousKey | Self::NextKey => {
                match keys::neighbour(&session.sequence, session.playhead, self == Self::NextKey) {
                    Some(t) => tool.go_to(t),
                    None => session.say("There is no key beyond this one"),
                }
            }
            Self::Loop | Self::LoopIn | Self::LoopOut => set_loop(tool, self, t),
            Self::Speed => menus::speed(tool),
            Self::Import => transfer::choose_import(tool),
            Self::Export => tool.ui.popup = Some(Popup::Export),
            Self::StartExport => transfer::start_export(tool),
            Self::CancelExport => transfer::cancel_export(tool),
            Self::Recipe => menus::recipe(tool),
            Self::Camera => menus::camera(tool),
            Self::FreeView => roaming::toggle(tool),
            Self::Guides => tool.ui.shows_guides ^= true,
            Self::SnapStep => menus::snap_step(tool),
            Self::AddKnot => add_knot(tool, t),
            Self::Show(page) => {
                (tool.ui.page, tool.ui.page_scroll, tool.ui.knot) = (page, default(), None);
                // The world may have changed since the sequence did.
                tool.ui.reviewed = None;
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

fn set_loop(tool: &mut Tool, action: Action, t: f32) {
    let (sequence, end) = (&tool.session.sequence, tool.session.baked().duration());
    let (now, frame) = (tool.session.looped.clone(), one_frame(sequence));
    let is_long_enough = |range: &std::ops::Range<f32>| range.end - range.start > frame / 2.0;
    let range = match (action, now) {
        (Action::LoopIn, now) => now.map(|now| t..now.end).filter(is_long_enough).or(Some(t..end)),
        (Action::LoopOut, now) => {
            now.map(|now| now.start..t).filter(is_long_enough).or(Some(0.0..t))
        }
        (_, None) => {
            groups::span(sequence, tool.selected()).filter(is_long_enough).or(Some(0.0..end))
        }
        (_, Some(_)) => None,
    };
    tool.session.looped = range.filter(is_long_enough);
    let said = tool.session.looped.as_ref().map_or("The loop is off".into(), |range| {
        format!("Looping from {:.2} s to {:.2} s", range.start, range.end)
    });
    tool.session.say(said);
}

fn add_knot(tool: &mut Tool, t: f32) {
    let Some(graph) = Graph::of(tool) else { return };
    let span = groups::span(&tool.session.sequence, &[graph.curve.owner()]).unwrap_or_default();
    let t = crate::authoring::within(t, span.start, span.end);
    let mut index = graph.knots.iter().position(|knot| (knot.time - t).abs() < 1e-3);
    if index.is_none() {
        tool.session.edit("Add a key", Gesture::Single, |sequence| {
            index = Some(graph.curve.add(sequence, t)?);
            Ok(graph.curve.owner())
        });
    }
    (tool.ui.curve, tool.ui.knot) = (graph.name, index.map(|index| (graph.curve, index)));
}
