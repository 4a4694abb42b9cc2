//! The storyboard: a card for each shot, and for each scene of a film.

use bevy::prelude::*;

use super::{
    actions::{Action, context_menu},
    shared::{Editor, Page, layout::rect},
    ui::{
        AddPanel, CardGrid, Drag, Element, Panel, Press,
        theme::{self, PAD},
        widgets::{Scroll, label, muted, one_line},
    },
};
use crate::editor::authoring::{
    Edit, EditorSelection as Item,
    cutting::{Card, cards},
};

/// Pixels at the right of the page, for its button.
const SIDE_WIDTH: f32 = 108.0;

pub(super) fn plugin(app: &mut App) {
    app.add_panel::<Storyboard>();
}

#[derive(Resource, Default)]
struct Storyboard {
    scroll: Scroll,
}

impl Panel for Storyboard {
    const LAYER: i32 = 6;

    fn view(&mut self, editor: &mut Editor) -> Vec<Element> {
        if !editor.shows(Page::Storyboard) {
            return Vec::new();
        }
        let (page, cards) = (editor.workspace.layout.page, cards(editor.sequence()));
        let room = rect(0.0, page.min.y, page.width() - SIDE_WIDTH, page.height());
        let grid = CardGrid::scrolled(room, editor, cards.len(), &mut self.scroll);
        let in_view = grid.shown(cards.len());
        editor
            .thumbnails
            .want(cards.get(in_view.clone()).unwrap_or_default().into(), grid.thumbnail);
        let mut parts: Vec<_> =
            in_view.map(|index| card(editor, grid, index, &cards[index])).collect();
        parts.extend(cards.is_empty().then(|| {
            Element::row(0.0).at(page).centred().child(muted(
                "Each shot will have a card here. A film is made of scenes: add its first.",
            ))
        }));
        let side = rect(
            page.max.x - SIDE_WIDTH,
            page.min.y + PAD,
            SIDE_WIDTH - PAD - 2.0,
            theme::CONTROL_HEIGHT,
        );
        parts.push(Action::AddScene.button(editor).at(side));
        let board = self.scroll.list(page, parts, |board: &mut Self| &mut board.scroll);
        vec![board.fill(theme::WELL).named("Cards")]
    }
}

fn card(editor: &Editor, grid: CardGrid, index: usize, card: &Card) -> Element {
    let (session, item) = (&*editor.session, card.item);
    let is_selected = session.selection == item
        || session.selection.shot().is_some_and(|shot| item == Item::Shot(shot));
    let caption = one_line(&editor.caption(item));
    let caption = label(format!("{}  {caption}", index + 1));
    grid.card_element(editor, index, card, caption, is_selected)
        .named(format!("Card {}", index + 1))
        .tip(if item.shot().is_some() {
            "Click to go there, or drag to reorder"
        } else {
            "Click to edit the scene, or drag to reorder"
        })
        .on_press(move |editor, press| take_card(editor, press, grid, index, item))
        .on_click(move |editor| {
            editor.show(item);
            if item.shot().is_none() {
                Action::EditScene.run(editor);
            }
        })
}

fn take_card(
    editor: &mut Editor,
    press: Press,
    grid: CardGrid,
    from: usize,
    item: Item,
) -> Option<Drag> {
    editor.select(item);
    if press.button == PointerButton::Secondary {
        context_menu(editor, press.point);
    }
    let last = cards(editor.sequence())
        .len()
        .checked_sub(1)
        .filter(|_| press.button == PointerButton::Primary)?;
    Some(Box::new(move |editor, step| {
        editor.apply_in(step.gesture, Edit::Reorder { from, to: grid.index_at(step.to).min(last) });
    }))
}
