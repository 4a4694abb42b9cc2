//! The list of controls.

use super::card::{close, dialog, dialog_button};
use crate::editor::panels::{
    actions::key_name,
    shared::Editor,
    ui::{
        Element, theme,
        widgets::{ButtonState, muted},
    },
};

pub(super) fn view(editor: &Editor) -> Element {
    let keys = &*editor.viewfinder;
    let [pilot, eject, key, delete, play, back, forward] = [
        editor.config.toggle,
        keys.toggle,
        keys.capture,
        keys.delete,
        keys.play_pause,
        keys.scrub_back,
        keys.scrub_forward,
    ]
    .map(key_name);
    let scrub = format!("{back}  {forward}");
    let columns: [&[(&str, &str)]; 2] = [
        &[
            ("Piloting", ""),
            (&pilot, "Switch between piloting and the cursor"),
            ("Right button", "Pilot while it is held on the picture"),
            ("W A S D, mouse", "Fly and look"),
            ("Q, E", "Sink, rise"),
            ("Shift", "Three times as fast"),
            ("Wheel, Ctrl+wheel", "Flying speed, zoom"),
            (&key, "Key the view; with the cursor, the selection"),
            (&scrub, "Scrub; with Shift, by one frame"),
            (&play, "Preview"),
            (&delete, "Remove the nearest key"),
            ("The picture", ""),
            ("Click", "Select an entity; with Alt, a part of it"),
            ("R, Shift+R", "Frame with a recipe; cover the lines"),
            ("A  ,  .", "Another angle, wider, closer"),
            ("W, D", "Walk an actor; add a line of dialogue"),
            ("S, U", "Sit an actor down; have it get up"),
            ("V, B", "Free view; plan. Shift+V finds the shot"),
            ("Drag a handle", "Move it level; with Shift, up and down"),
            ("The sequence", ""),
            ("Ctrl+S, O, N", "Save, open, new"),
            ("Ctrl+Z, Y", "Undo, redo"),
            ("Ctrl+P", "Find any command"),
            ("F11", "Give the picture the whole window"),
            ("1 to 5", "Switch between the tabs at the bottom"),
            (&eject, "Back to the game"),
        ],
        &[
            ("Timeline", ""),
            ("Click or drag", "Scrub, move an item, or trim its end"),
            ("A shot's end", "Shift ripples, Ctrl rolls, both stretch"),
            ("A bar's dot", "Drag out a blend or a fade"),
            ("Shift+click, drag", "Add to the selection; draw a box"),
            ("Ctrl+A, C, X, V, D", "All, copy, cut, paste, duplicate"),
            ("↑ ↓", "The key before, the next key"),
            ("I, O, L", "Loop from here, to here, on and off"),
            ("Space", "Preview"),
            ("← →, Home, End", "Step a frame, go to either end"),
            ("Alt+← →", "Nudge the selection by a frame"),
            ("C, T, M, Shift+M", "Cut; add a text, a marker, a note"),
            ("Delete, Shift+Delete", "Delete; and close the gap"),
            ("Right button", "What can be done here"),
            ("Wheel", "Zoom; over the headers, scroll"),
            ("Shift+wheel", "Pan, as the middle button does"),
            ("F, N, G", "Fit, snapping, grid"),
            ("Escape", "Cancel a drag, or select nothing"),
            ("Inspector", ""),
            ("Click or drag", "Type a number, or slide it"),
            ("↑ ↓", "Nudge the number being typed"),
            ("Enter, Shift+Enter", "Confirm, begin a new line"),
            ("Tab, F6", "The next control; F6 from anywhere"),
        ],
    ];
    let line = |&(input, effect): &(&str, &str)| {
        let ink = if effect.is_empty() { theme::ACCENT } else { theme::TEXT };
        Element::row(0.0)
            .height(22.0)
            .children([Element::text(input, theme::FONT, ink).width(136.0), muted(effect)])
    };
    let columns =
        columns.map(|lines| Element::column(0.0).width(400.0).children(lines.iter().map(line)));
    let contents = Element::row(0.0)
        .style(|node| node.align_items = bevy::ui::AlignItems::Start)
        .children(columns);
    dialog(
        editor,
        "Controls",
        842.0,
        [contents],
        [dialog_button("Close", ButtonState::Default, close)],
    )
}
