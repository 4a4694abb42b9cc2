//! The box that a dialog or a menu stands in.

use bevy::prelude::*;

use crate::editor::panels::{
    shared::Editor,
    ui::{
        Element,
        theme::{self, RADIUS},
        widgets::{ButtonState, text_button, title},
    },
};

pub(super) fn close(editor: &mut Editor) {
    editor.popup.0 = None;
}

pub(super) fn card(gap: f32) -> Element {
    Element::column(gap).fill(theme::PANEL).outline(theme::HOVERED).rounded(RADIUS + 2.0).solid()
}

/// All that is round a menu, at `area`. Any press there closes it.
pub(super) fn outside(area: Rect) -> Element {
    Element::row(0.0).at(area).on_press(|editor, _| {
        close(editor);
        None
    })
}

/// A card of `width` pixels in the middle of the dimmed window, with `buttons` under its `contents`.
pub(super) fn dialog(
    editor: &Editor,
    heading: &str,
    width: f32,
    contents: impl IntoIterator<Item = Element>,
    buttons: impl IntoIterator<Item = Element>,
) -> Element {
    let footer = Element::row(8.0)
        .keyed("buttons")
        .children(buttons)
        .style(|node| node.justify_content = JustifyContent::End);
    let card = card(12.0)
        .width(width)
        .padding(20.0, 18.0)
        .named(heading)
        .child(title(heading))
        .children(contents)
        .child(footer);
    Element::block(editor.workspace.layout.window, theme::SHADE)
        .keyed(heading)
        .centred()
        .solid()
        .child(card)
}

pub(super) fn dialog_button(
    words: &str,
    state: ButtonState,
    click: impl Fn(&mut Editor) + Send + Sync + 'static,
) -> Element {
    text_button(words, state).style(|node| node.min_width = px(88.0)).on_click(click)
}

pub(super) fn cancel_button(cancel: fn(&mut Editor)) -> Element {
    dialog_button("Cancel", ButtonState::Plain, cancel)
}
