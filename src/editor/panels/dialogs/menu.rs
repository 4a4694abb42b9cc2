//! A list to pick from, as a drop-down or in the middle of the window.

use bevy::prelude::*;

use super::card::{cancel_button, card, close, dialog, outside};
use crate::editor::panels::{
    shared::{
        Editor,
        layout::rect,
        popup::{Menu, Popup},
    },
    ui::{
        Element, Field,
        theme::{self, CONTROL_HEIGHT},
        widgets::{self, bare_button, filling, muted, one_line, popover, small},
    },
};

fn menu_mut<'a>(editor: &'a mut Editor) -> Option<&'a mut Menu> {
    if let Some(Popup::Menu(menu)) = &mut editor.popup.0 { Some(menu) } else { None }
}

pub(super) fn choose(editor: &mut Editor, place: usize) {
    if let Some(Popup::Menu(menu)) = editor.popup.0.take() {
        menu.choose(editor, place);
    }
}

fn hover(editor: &mut Editor, place: usize) {
    if let Some(menu) =
        menu_mut(editor).filter(|it| it.attempt.is_some() && it.current != Some(place))
    {
        menu.mark(place);
        editor.redraw.0 = true;
    }
}

pub(super) fn view(editor: &Editor, menu: &Menu) -> Vec<Element> {
    let Some(anchor) = menu.anchor else {
        // Its height stays put as the list narrows.
        let contents = [search(menu), list(menu).height(menu.rows() as f32 * CONTROL_HEIGHT)];
        return vec![dialog(editor, &menu.title, 600.0, contents, [cancel_button(close)])];
    };
    let (window, picture) = (editor.workspace.layout.window, editor.workspace.layout.picture);
    let round_picture = [
        Rect { max: window.max.with_x(picture.min.x), ..window },
        Rect { max: window.max.with_y(picture.min.y), ..window },
        Rect { min: window.min.with_x(picture.max.x), ..window },
        Rect { min: window.min.with_y(picture.max.y), ..window },
    ];
    let areas = if menu.takes_entity { &round_picture[..] } else { &[window] };
    let least = match () {
        // An animation's name is long, and has its length beside it.
        _ if menu.attempt.is_some() => 290.0,
        _ if menu.has_search_box() => 250.0,
        _ => 180.0,
    };
    let width = anchor.width().max(least);
    let card =
        card(0.0).width(width).padding(4.0, 4.0).named("Menu").children([search(menu), list(menu)]);
    areas.iter().copied().map(outside).chain([popover(anchor, card).keyed(&menu.title)]).collect()
}

/// It takes what is typed even while it is too short a list to show a search box.
fn search(menu: &Menu) -> Element {
    let field = Field::new(&menu.query, |editor, typed, _| {
        menu_mut(editor).map(|menu| menu.search(typed)).is_some()
    });
    let hint = if menu.anchor.is_some() && !menu.title.is_empty() { &menu.title } else { "Search" };
    let field = widgets::field_showing(
        "Search",
        Field { is_live: true, leads_popup: true, ..field },
        muted(hint),
    );
    Element::column(0.0)
        .clipped()
        .height(if menu.has_search_box() { 28.0 } else { 0.0 })
        .child(field)
}

fn list(menu: &Menu) -> Element {
    let row = |place: usize| {
        let (choice, is_current) = (menu.line(place), menu.current == Some(place));
        let (fill, ink) =
            if is_current { (theme::ACTIVE, theme::ACCENT) } else { (Color::NONE, theme::TEXT) };
        let words = Element::text(one_line(&choice.text), theme::FONT, ink);
        (bare_button(&choice.text).keyed(place).height(CONTROL_HEIGHT).padding(8.0, 0.0))
            .fill(fill)
            .children([filling(words), small(choice.hint)])
            .on_hover(move |editor| hover(editor, place))
            .on_click(move |editor| choose(editor, place))
    };
    let (count, height) = (menu.matches.len(), menu.rows() as f32 * CONTROL_HEIGHT);
    let nothing =
        muted(if menu.query.is_empty() { "There are none yet." } else { "Nothing matches." });
    let nothing = (count == 0)
        .then(|| Element::row(0.0).height(CONTROL_HEIGHT).padding(8.0, 0.0).child(nothing));
    let share = |rows: usize| height * rows as f32 / count as f32;
    let thumb = (count > menu.rows()).then(|| {
        let thumb = Element::block(
            rect(0.0, share(menu.scroll), 3.0, share(menu.rows()).max(4.0)),
            theme::DISABLED,
        )
        .rounded(1.5);
        thumb.style(|node| (node.left, node.right) = (Val::Auto, Val::ZERO))
    });
    let rows = (menu.scroll..count).take(menu.rows()).map(row);
    Element::column(0.0).children(nothing).children(rows).children(thumb).on_wheel(
        |editor, notches, _| {
            if let Some(menu) = menu_mut(editor) {
                let rows = (notches.y.abs() * 2.0).ceil().copysign(-notches.y) as isize;
                menu.scroll = menu
                    .scroll
                    .saturating_add_signed(rows)
                    .min(menu.matches.len().saturating_sub(menu.rows()));
            }
        },
    )
}
