//! What stands in front of everything: menus, questions, the export dialog, help and tooltips.

mod card;
mod color;
mod export;
mod help;
mod menu;
mod questions;

use bevy::prelude::*;

use self::{card::close, export::ExportDialog};
use super::{
    shared::{Editor, EditorSystems, Tooltip, popup::Popup},
    ui::{
        AddPanel, Element, Focus, POPUP_LAYER, Panel,
        theme::{self, PAD, RADIUS},
        widgets::popover,
    },
};
use crate::editor::{authoring::file_state::Answer, viewfinder::KeyPress};

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Dialogs>().add_panel::<ExportDialog>().add_systems(
        Update,
        (take_keys.in_set(EditorSystems::Dialogs), export::follow.in_set(EditorSystems::Exports)),
    );
}

#[derive(Resource, Default)]
struct Dialogs;

impl Panel for Dialogs {
    const LAYER: i32 = POPUP_LAYER + 1;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        let editor = &*editor;
        match (&editor.session.file.question, &editor.popup.0) {
            (Some(question), _) => vec![questions::about_files(editor, question)],
            (None, Some(Popup::Menu(menu))) => menu::view(editor, menu),
            (None, Some(Popup::Color(picker))) => color::view(editor, picker),
            (None, Some(Popup::Prompt(prompt))) => vec![questions::prompt(editor, prompt)],
            (None, Some(Popup::Notice { title, lines })) => {
                vec![questions::notice(editor, title, lines)]
            }
            (None, Some(Popup::Help)) => vec![help::view(editor)],
            // The locked cursor is still somewhere, and its wheel must scroll nothing.
            _ if editor.controls.is_piloting => {
                vec![Element::row(0.0).at(editor.workspace.layout.window).solid()]
            }
            _ => long_status(editor)
                .into_iter()
                .chain(editor.workspace.input.tooltip.iter().map(tooltip))
                .collect(),
        }
    }
}

/// The status in full above its bar, if it may be too long for that. Clicks pass through it.
fn long_status(editor: &Editor) -> Option<Element> {
    /// Pixels: those of the bar that its tabs, hint and switches take at most, and those of a wide letter.
    const TAKEN: f32 = 880.0;
    const LETTER: f32 = 6.4;
    /// Letters. A longer message quotes something that nobody reads to its end.
    const LONGEST: usize = 1500;
    let (layout, status) = (&editor.workspace.layout, &editor.session.status);
    let width = LETTER * textwrap::core::display_width(&status.text) as f32;
    if layout.status.is_empty() || width <= layout.status.width() - TAKEN {
        return None;
    }
    let words = Element::paragraph(
        &status.text[..status.text.floor_char_boundary(LONGEST)],
        theme::ink_of(status.tone),
    );
    let card = Element::row(0.0)
        .padding(PAD, 5.0)
        .rounded(RADIUS)
        .fill(theme::BACKDROP)
        .outline(theme::HOVERED);
    let card = card.named("Whole status").child(words.style(|node| node.flex_shrink = 1.0));
    let room =
        Rect { max: layout.window.max.with_y(layout.status.min.y), ..layout.window }.inflate(-PAD);
    let room = Rect {
        min: room.min.with_x(room.max.x - layout.inspector.width().max(280.0) + 2.0 * PAD),
        ..room
    };
    Some(
        Element::column(0.0)
            .keyed("status")
            .at(room)
            .style(|node| node.justify_content = JustifyContent::End)
            .child(card),
    )
}

fn tooltip(Tooltip { owner, text, shortcut }: &Tooltip) -> Element {
    let words = Element::paragraph(text, theme::TEXT)
        .style(|node| (node.max_width, node.flex_shrink) = (px(480.0), 1.0));
    let keys = (!shortcut.is_empty()).then(|| Element::text(shortcut, theme::FONT, theme::ACCENT));
    let card = Element::row(PAD)
        .padding(PAD, 5.0)
        .rounded(RADIUS)
        .fill(theme::BACKDROP)
        .outline(theme::HOVERED);
    popover(*owner, card.child(words).children(keys)).keyed("tooltip")
}

/// While a dialog is up, no key reaches a shortcut, except that Ctrl+S saves from under a menu.
fn take_keys(mut editor: Editor, export: Res<ExportDialog>, focus: Res<Focus>) {
    let editor = &mut editor;
    if !editor.workspace.is_open {
        return;
    }
    for press in std::mem::take(&mut editor.controls.presses) {
        let is_enter =
            (press.is(KeyCode::Enter) || press.is(KeyCode::NumpadEnter)) && !focus.is_on_button();
        let is_escape = press.is(KeyCode::Escape);
        if export.is_running() {
            is_escape.then(|| export::cancel(editor));
        } else if let Some(question) = &editor.session.file.question {
            let answer = if is_enter { questions::answers(question)[0].1 } else { Answer::Cancel };
            (is_enter || is_escape).then(|| editor.session.answer(answer));
        } else if editor.popup.0.is_none() || press.is_command(KeyCode::KeyS) {
            editor.controls.presses.push(press);
            continue;
        } else {
            steer_popup(editor, &export, &press, is_enter);
        }
        editor.redraw.0 = true;
    }
}

fn steer_popup(editor: &mut Editor, export: &ExportDialog, press: &KeyPress, is_enter: bool) {
    match (&mut editor.popup.0, press.code) {
        (Some(Popup::Color(_)), KeyCode::Escape) => color::cancel(editor),
        (_, KeyCode::Escape) => close(editor),
        (Some(Popup::Help), _) if press.means(KeyCode::KeyH) => close(editor),
        (Some(Popup::Menu(menu)), KeyCode::ArrowUp) => {
            menu.mark(menu.current.map_or(0, |place| place.saturating_sub(1)))
        }
        (Some(Popup::Menu(menu)), KeyCode::ArrowDown) => {
            menu.mark(menu.current.map_or(0, |place| place + 1))
        }
        _ if !is_enter => {}
        (Some(Popup::Menu(menu)), _) => {
            menu.current.into_iter().for_each(|place| menu::choose(editor, place))
        }
        (Some(Popup::Prompt(_)), _) => questions::accept_prompt(editor),
        (Some(Popup::Export), _) => export.start(editor),
        _ => close(editor),
    }
}
