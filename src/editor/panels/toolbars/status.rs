//! The bottom bar: the dock's tabs, what just happened, and the panels' switches.

use bevy::prelude::*;

use crate::editor::panels::{
    actions::{Action, key_name},
    shared::{Editor, Page, layout::Side},
    ui::{
        Element,
        theme::{self, PAD},
        widgets::{ButtonState, bare_button, filling, icon_switch, one_line},
    },
};

pub(super) fn bar(editor: &Editor) -> Element {
    let status = &editor.session.status;
    let ink = theme::ink_of(status.tone);
    let words = filling(Element::text(one_line(&status.text), theme::FONT, ink))
        .named("Status")
        .tip(&status.text);
    let switch = |action: Action| {
        let ink = if action.state(editor) == ButtonState::On { theme::TEXT } else { theme::MUTED };
        action.run_by(editor, icon_switch(action.info().name, action.info().icon, ink).width(22.0))
    };
    Element::block(editor.workspace.layout.status, theme::WELL)
        .edges(UiRect::top(px(1.0)), theme::LINE)
        .style(|node| node.padding.right = px(4.0))
        .children(
            [Page::Timeline, Page::Curves, Page::Storyboard, Page::Problems, Page::Draft]
                .map(|page| tab(editor, page)),
        )
        .children([
            words.style(|node| node.margin = UiRect::horizontal(px(PAD))),
            hint(editor).style(|node| node.margin.right = px(PAD)),
        ])
        .children([Side::Outliner, Side::Dock, Side::Inspector].map(Action::Fold).map(switch))
        .child(switch(Action::Palette))
}

fn tab(editor: &Editor, page: Page) -> Element {
    let (action, is_on) = (Action::Show(page), editor.shows(page));
    let (info, count) =
        (action.info(), if page == Page::Problems { editor.level.problems.len() } else { 0 });
    let ink = match (is_on, count) {
        (true, _) => theme::ACCENT,
        (_, 1..) => theme::WARNING,
        _ => theme::MUTED,
    };
    let words = if count > 0 { format!("{} ({count})", info.name) } else { info.name.into() };
    let tab = bare_button(info.name).rounded(0.0).height(23.0).padding(PAD, 0.0).fill(if is_on {
        theme::CONTROL
    } else {
        Color::NONE
    });
    action.run_by(
        editor,
        tab.children([Element::icon(info.icon, ink), Element::text(words, theme::FONT, ink)]),
    )
}

/// What flying or looking around does just now.
fn hint(editor: &Editor) -> Element {
    let (session, [key, cursor]) =
        (&*editor.session, [editor.viewfinder.capture, editor.config.toggle].map(key_name));
    let piloting = |auto_key: &str| {
        (
            format!(
                "Piloting  ·  auto-key {auto_key}  ·  WASD Q E fly  ·  {key} key  ·  {cursor} cursor"
            ),
            theme::ACCENT,
        )
    };
    let (words, ink) = match (editor.controls.is_piloting, editor.viewfinder.auto_key) {
        _ if session.preview.trial.is_some() => {
            ("The picture plays the marked animation  ·  Enter takes it".into(), theme::ACCENT)
        }
        _ if !session.previews(None) => ("The picture shows the draft".into(), theme::ACCENT),
        _ if editor.controls.is_on_plan() => {
            ("Plan  ·  Page Up and Down change the floor".into(), theme::ACCENT)
        }
        _ if editor.controls.free_view.is_some() => {
            ("Free view  ·  looking around edits nothing".into(), theme::ACCENT)
        }
        (true, true) if session.sequence.shots.is_empty() => piloting("waits for a shot"),
        (true, true) => piloting("on"),
        (true, false) => piloting("off"),
        _ if !session.is_playable() && !session.sequence.shots.is_empty() => {
            ("This sequence cannot play: see its problems".into(), theme::WARNING)
        }
        _ => ("H for help".into(), theme::MUTED),
    };
    Element::text(words, theme::SMALL_FONT, ink)
}
