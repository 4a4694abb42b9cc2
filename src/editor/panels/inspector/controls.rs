//! From rows to controls.

use std::sync::Arc;

use bevy::prelude::*;

use super::rows::{Cell, Row, Setter};
use crate::editor::{
    authoring::{EditorSelection, Gesture},
    panels::{
        actions::{
            cueing::pick_animation,
            filming::take_candidate,
            pickers::{pick, set_first_file},
        },
        shared::{
            Editor,
            catalog::List,
            popup::{ColorPicker, Menu, Popup},
            units::Unit,
        },
        ui::{
            Element, Field, Icon,
            theme::{self, RADIUS},
            widgets::{
                self, ButtonState, bare_button, drop_down, filling, label, muted, one_line,
                tick_box,
            },
        },
    },
};

const LABEL_WIDTH: f32 = 94.0;
const CELL_HEIGHT: f32 = 24.0;

/// Pixels of dragging for each step of a number.
const PIXELS_PER_STEP: f32 = 4.0;

/// What a heading is called, so that a link can find it.
pub fn heading_name(words: &str) -> String {
    format!("{words} heading")
}

pub fn row(editor: &Editor, row: Row) -> Element {
    let heading = |words: &str| {
        let line = Element::row(4.0)
            .named(heading_name(words))
            .edges(UiRect::top(px(1.0)), theme::LINE)
            .height(30.0);
        line.style(|node| (node.margin.top, node.padding.top) = (px(4.0), px(5.0)))
            .child(filling(label(words)))
    };
    let under = |words: &str, cells: Vec<Element>| {
        Element::column(3.0)
            .keyed(words)
            .children([filling(muted(words)).style(fixed), Element::row(4.0).children(cells)])
    };
    match row {
        Row::Heading(words) => heading(&words),
        Row::Section(words, button) => {
            heading(&words).child(control(editor, &words, &words, button).width(66.0))
        }
        // The line under it keeps what follows from looking like a part of the list.
        Row::ListEnd(words, button) => Element::row(4.0)
            .keyed(&words)
            .edges(UiRect::bottom(px(1.0)), theme::LINE)
            .style(|node| (node.margin.bottom, node.padding.bottom) = (px(4.0), px(7.0)))
            .children([
                filling(muted(&*words)),
                control(editor, &words, &words, button).width(66.0),
            ]),
        Row::Buttons(actions) => Element::row(4.0).children(
            actions.into_iter().map(|it| control(editor, "", "", Cell::Action(it)).grow()),
        ),
        Row::Ticked(words, cell) => Element::row(4.0).keyed(&words).children([
            control(editor, &words, &words, cell).width(CELL_HEIGHT),
            filling(muted(one_line(&words))),
        ]),
        Row::Candidates(index) => candidates(editor, index),
        Row::Note(words) => Element::paragraph(words, theme::MUTED),
        Row::Problem(words) => Element::paragraph(words, theme::WARNING),
        Row::Wide(words, cell) => under(&words, vec![control(editor, &words, &words, cell).grow()]),
        Row::Cells(words, cells) => {
            let is_single = cells.iter().filter(|cell| !cell.is_small()).count() == 1;
            let controls =
                cells.into_iter().enumerate().map(|(index, cell)| match cell.is_small() {
                    true => control(editor, &words, &words, cell).width(CELL_HEIGHT),
                    false if is_single => control(editor, &words, &words, cell).grow(),
                    false => {
                        control(editor, &words, &format!("{words} {}", index + 1), cell).grow()
                    }
                });
            match is_single {
                true => {
                    let caption =
                        Element::row(0.0).width(LABEL_WIDTH).clipped().child(muted(&*words));
                    Element::row(4.0).keyed(&words).child(caption).children(controls)
                }
                false => under(&words, controls.collect()),
            }
        }
    }
}

/// Two to a row, each in the shape of the window.
fn candidates(editor: &Editor, index: usize) -> Element {
    let (layout, offers) = (&editor.workspace.layout, &editor.workspace.candidates);
    let current = editor.sequence().shots.get(index).and_then(|shot| offers.place_of(shot));
    let width = ((layout.inspector.width() - 2.0 * theme::PAD - 6.0) / 2.0).floor();
    let height = (width * layout.window.height() / layout.window.width()).round().min(width);
    let card = |place: usize| {
        let picture =
            offers.pictures.get(place).map(|it| Element::image(it).size(width - 4.0, height - 4.0));
        let fill = if Some(place) == current { theme::ACCENT } else { theme::CONTROL };
        let card = bare_button(format!("Candidate {}", place + 1))
            .size(width, height)
            .centred()
            .fill(fill);
        card.children(picture)
            .tip("Use this shot")
            .on_click(move |editor| take_candidate(editor, index, place, "Choose a shot"))
    };
    let pairs = (0..offers.all.len()).step_by(2).map(|first| {
        Element::row(4.0).children((first..offers.all.len().min(first + 2)).map(card))
    });
    Element::column(4.0).keyed("candidates").children(pairs)
}

/// A caption takes the height of its line, not a share of its column.
fn fixed(node: &mut Node) {
    (node.flex_grow, node.flex_shrink, node.flex_basis) = (0.0, 0.0, Val::Auto);
}

/// Sets a cell's value, as an undo step that is named after its row.
fn applier<T: 'static>(
    step: String,
    set: Setter<T>,
) -> impl Fn(&mut Editor, T, Gesture) -> bool + Clone + Send + Sync {
    move |editor, value, gesture| {
        // Taking a key off an entity's field may delete its clip, which would select nothing.
        let entity = Some(editor.session.selection)
            .filter(|item| matches!(item, EditorSelection::Entity(_)));
        let is_accepted = editor.apply_as(&step, gesture, set(editor.sequence(), value));
        editor.session.selection = entity.unwrap_or(editor.session.selection);
        is_accepted
    }
}

fn control(editor: &Editor, row: &str, name: &str, cell: Cell) -> Element {
    let step = |verb: &str| format!("{verb} {}", row.to_lowercase());
    let choice = |value: &str| {
        drop_down(name, if value.is_empty() { muted("None") } else { label(one_line(value)) })
    };
    let control = match cell {
        Cell::Number { value, unit, set } => {
            return number(name, value, unit, applier(step("Set"), set));
        }
        Cell::Text { value, set } => {
            let apply = applier(step("Set"), set);
            let field = Field::new(&value, move |editor, typed, gesture| {
                apply(editor, typed.into(), gesture)
            });
            // A caption's words show in the picture as they are typed.
            let is_live = matches!(editor.session.selection, EditorSelection::Text(_));
            return widgets::field(
                name,
                Field { is_live, has_two_lines: is_live || value.contains('\n'), ..field },
            );
        }
        Cell::Choice { options, current, set } => {
            let apply = applier(step("Set"), set);
            choice(&options[current]).on_click(move |editor| {
                let apply = apply.clone();
                let choose = move |editor: &mut Editor, index, _: &str| {
                    _ = apply(editor, index, Gesture::Single)
                };
                editor.open(
                    Menu::new(editor.workspace.input.anchor, "Search", options.clone(), choose)
                        .marking(Some(current)),
                );
            })
        }
        Cell::Name { value, list, set } => {
            let (apply, is_first_file) = (
                applier(step("Set"), set.clone()),
                value.is_empty() && matches!(list, List::Files(_)),
            );
            let choose = Arc::new(move |editor: &mut Editor, name: &str| match is_first_file {
                true => set_first_file(editor, set(editor.sequence(), name.into())),
                false => _ = apply(editor, name.into(), Gesture::Single),
            });
            return control(editor, row, name, Cell::Lookup { value, list, choose });
        }
        Cell::Lookup { value, list, choose } => choice(&value).on_click(move |editor| {
            let choose = choose.clone();
            pick(editor, "Search", list, Some(value.clone()), move |editor, name| {
                choose(editor, name)
            });
        }),
        Cell::Animation { value, actor, has_blank, attempt } => {
            choice(&value).on_click(move |editor| {
                pick_animation(editor, actor.clone(), value.clone(), has_blank, attempt.clone())
            })
        }
        Cell::Action(action) => action.button_with(editor, None, action.info().name),
        Cell::Toggle { value, set } => {
            let apply = applier(step("Set"), set);
            tick_box(name, value).on_click(move |editor| _ = apply(editor, !value, Gesture::Single))
        }
        Cell::Tick(tick) => tick_box(name, false).on_click(move |editor| tick(editor)),
        Cell::Button { label, run } => {
            let (apply, button) = (
                applier(step(label), run),
                widgets::button(format!("{label} {row}"), None, label, ButtonState::Plain),
            );
            button.padding(0.0, 0.0).on_click(move |editor| _ = apply(editor, (), Gesture::Single))
        }
        Cell::Command { label, run } => {
            widgets::text_button(label, ButtonState::Plain).on_click(move |editor| run(editor))
        }
        Cell::Key { is_keyed, toggle } => {
            let apply = applier(step(if is_keyed { "Remove the key of" } else { "Key" }), toggle);
            let diamond = Element::icon(
                Icon::Diamond,
                if is_keyed { theme::ACCENT } else { theme::DISABLED },
            );
            let button =
                bare_button(format!("Key {row}")).fill(theme::CONTROL).centred().child(diamond);
            button
                .tip("Add or remove a key at the playhead")
                .on_click(move |editor| _ = apply(editor, (), Gesture::Single))
        }
        Cell::Color { value, set } => {
            let apply = applier(step("Set"), set);
            let swatch = bare_button(format!("Pick {row}"))
                .fill(value.with_alpha(1.0))
                .outline(theme::DISABLED)
                .rounded(RADIUS);
            swatch.tip("Pick a colour").on_click(move |editor| {
                let (apply, anchor) =
                    (apply.clone(), editor.workspace.input.anchor.unwrap_or_default());
                let set = Arc::new(move |editor: &mut Editor, color, gesture| {
                    _ = apply(editor, color, gesture)
                });
                let gesture = editor.controls.new_gesture();
                editor.open(Popup::Color(ColorPicker {
                    anchor,
                    color: value.into(),
                    gesture,
                    set,
                }));
            })
        }
    };
    control.height(CELL_HEIGHT)
}

fn number(
    name: &str,
    value: f32,
    unit: Unit,
    apply: impl Fn(&mut Editor, f32, Gesture) -> bool + Clone + Send + Sync + 'static,
) -> Element {
    let (typed, digits) = (apply.clone(), Unit::digits(value));
    let field = Field::new(&digits, move |editor, text, gesture| {
        editor.session.or_warn(unit.parse(text)).is_some_and(|value| typed(editor, value, gesture))
    });
    let nudge = move |text: &str, steps: f32| {
        Unit::digits(unit.settle(unit.parse(text).unwrap_or(value) + steps * unit.step))
    };
    let field = widgets::field(
        name,
        Field { shown: digits + unit.suffix, nudge: Some(Arc::new(nudge)), ..field },
    );
    field.tip("Click to type, or drag sideways").on_drag(move |_| {
        let apply = apply.clone();
        Some(Box::new(move |editor, step| {
            let steps = ((step.to.x - step.from.x) / PIXELS_PER_STEP).round();
            apply(editor, unit.settle(value + steps * unit.step), step.gesture);
        }))
    })
}
