//! Presses, clicks and the wheel.

use crate::{camera::CameraHandoff, lend::Lendable};
use bevy::{
    math::ops,
    picking::pointer::{PointerAction, PointerInput},
    prelude::*,
};

use super::{curves, drag::Press, field, group::select, roaming};
use crate::{
    authoring::{Gesture, items, one_frame},
    editor::{
        EditorSelection as Item, catalog, draw, menus,
        model::{rows::Cell, sight::Sight},
        picker::{MENU_ROWS, Menu},
        state::{Page, Popup, Target, Tool},
    },
    viewfinder::notches,
};

const ZOOM_PER_NOTCH: f32 = 1.2;
const PIXELS_PER_NOTCH: f32 = 48.0;

pub fn handle(tool: &mut Tool, input: &PointerInput) {
    let point = input.location.position / tool.ui.layout.zoom;
    if !point.is_finite() {
        return;
    }
    tool.ui.pointer = Some(point);
    if tool.ui.is_dirty && !matches!(input.action, PointerAction::Move { .. }) {
        tool.redraw();
    }
    tool.ui.is_dirty |= tool.update_hover();
    match input.action {
        PointerAction::Move { .. } => match tool.ui.press.take() {
            Some(mut press) => {
                press.drag_to(tool, point);
                tool.ui.press = Some(press);
            }
            None => return,
        },
        PointerAction::Press(button) if tool.ui.press.is_none() => press(tool, button, point),
        PointerAction::Press(_) => {}
        PointerAction::Release(button) => {
            if let Some(press) = tool.ui.press.take_if(|press| press.button == button) {
                release(tool, &press);
            }
        }
        PointerAction::Cancel => _ = tool.ui.press.take().map(|press| press.cancel(tool)),
        PointerAction::Scroll { unit, x, y, .. } => {
            scroll(tool, Vec2::new(notches(unit, x), notches(unit, y)), point)
        }
    }
    tool.ui.is_dirty = true;
}

fn press(tool: &mut Tool, button: PointerButton, point: Vec2) {
    if tool.controls.is_piloting {
        return;
    }
    if let Some((area, target)) = tool.ui.hover
        && let Some(field) = tool.ui.field.as_mut().filter(|field| field.target == target)
    {
        return field.place_caret(point.x - area.min.x, area.width());
    }
    match field::commit(tool) {
        Some(true) => tool.redraw(),
        // The click would act on what was refused, and hide the reason.
        Some(false) => return,
        None => {}
    }
    let Some((area, target)) = tool.ui.hover else { return };
    let adds = tool.controls.modifiers.shift || tool.controls.modifiers.command;
    match (button, target) {
        (PointerButton::Secondary, Target::Picture | Target::Grip(_))
            if tool.ui.popup.is_none() =>
        {
            tool.controls.is_piloting = true
        }
        (PointerButton::Secondary, _) => return,
        (PointerButton::Middle, _) => {}
        (_, Target::Item(item)) => select(tool, item, adds),
        (_, Target::Handle(item, _) | Target::Fade(item, _)) => select(tool, item, false),
        (_, Target::Card(index)) => select(tool, Item::Shot(index), false),
        (_, Target::Grip(handle)) => select(tool, handle.item(), false),
        (_, Target::Lanes) if tool.ui.page == Page::Curves => tool.ui.knot = None,
        (_, Target::Lanes) if !adds => select(tool, Item::None, false),
        _ => {}
    }
    let mut press = Press::begin(tool, button, area, target, point);
    press.drag_to(tool, point);
    tool.ui.press = Some(press);
}

fn release(tool: &mut Tool, press: &Press) {
    (tool.ui.marquee, tool.ui.held_values) = (None, None);
    tool.session.end_gesture();
    if press.button == PointerButton::Secondary {
        tool.controls.is_piloting = false;
    }
    let is_still_over = tool.ui.hover.is_some_and(|(_, target)| target == press.target);
    if press.button == PointerButton::Primary && !press.has_dragged && is_still_over {
        click(tool, press.target, press.area);
    }
}

fn click(tool: &mut Tool, target: Target, area: Rect) {
    match target {
        Target::Action(action) => action.run(tool),
        Target::Answer(answer) => tool.session.answer(answer),
        Target::Choice(index) => choose(tool, index),
        Target::Outside => tool.ui.popup = None,
        Target::FileName => field::begin_rename(tool),
        Target::Cell(row, cell) => {
            if let Some((name, cell)) = tool.ui.rows.get(row).and_then(|row| row.cell(cell)) {
                click_cell(tool, (target, area), name, cell);
            }
        }
        Target::Picture => pick_in_picture(tool),
        Target::ExportChoice(row, index) => tool.ui.export_form.0[row] = index,
        Target::Curve(name) => (tool.ui.curve, tool.ui.knot) = (name, None),
        Target::Ease(preset) => curves::ease(tool, preset),
        Target::Panel(row) => tool.ui.inspector_scroll.offset = draw::row_top(tool, row),
        Target::Card(index) => show(tool, Item::Shot(index)),
        Target::Problem(index) => {
            if let Some(item) =
                tool.ui.problems.get(index).map(|problem| items::at_path(&problem.path))
            {
                show(tool, item);
            }
        }
        Target::Item(_) if tool.controls.modifiers.shift || tool.controls.modifiers.command => {}
        Target::Item(item) if tool.selected().len() > 1 => tool.select_all(vec![item]),
        Target::Item(item @ Item::Key { shot, .. }) => {
            let sequence = &tool.session.sequence;
            // A key at a cut is shown by its own shot's last frame, not by the next shot's first.
            let last_frame = sequence
                .shots
                .get(shot + 1)
                .map_or(f32::MAX, |next| next.start - one_frame(sequence));
            if let Some(span) = items::span(sequence, item) {
                tool.session.scrub_to(span.start.min(last_frame));
            }
        }
        _ => {}
    }
}

/// Selects `item`, and takes the playhead there.
fn show(tool: &mut Tool, item: Item) {
    select(tool, item, false);
    if let Some(span) = items::span(&tool.session.sequence, item) {
        tool.go_to(span.start);
    }
}

/// Answers a list of entities with the one under the pointer.
fn pick_in_picture(tool: &mut Tool) {
    let (Some(Popup::Menu(_)), Some(pointer)) = (&tool.ui.popup, tool.ui.pointer) else { return };
    let (mut sight, wants_part, is_roaming) =
        (Sight::of(tool), tool.controls.modifiers.alt, tool.controls.roaming.is_some());
    let look = move |world: &mut World| {
        // With its roll, shake and blend.
        let filmed = world.resource::<Lendable<CameraHandoff>>().picture().filter(|_| !is_roaming);
        sight.view = filmed.map_or(sight.view, |pose| pose.snapshot());
        catalog::entity_on(world, sight.ray(pointer), wants_part)
    };
    tool.ask(look, |tool, name| match name {
        Ok(name) => {
            if let Some(Popup::Menu(menu)) = tool
                .ui
                .popup
                .take_if(|popup| matches!(popup, Popup::Menu(menu) if menu.takes_entity))
            {
                menu.choose_text(tool, &name);
            }
        }
        Err(refusal) => tool.session.warn(refusal),
    });
}

pub fn choose(tool: &mut Tool, place: usize) {
    if let Some(Popup::Menu(menu)) = tool.ui.popup.take() {
        menu.choose(tool, place);
    }
}

fn click_cell(tool: &mut Tool, (target, area): (Target, Rect), name: String, cell: Cell) {
    match cell {
        Cell::Number { .. } | Cell::Text { .. } => field::begin_cell(tool, target, name, cell),
        Cell::Toggle { value, set } => {
            _ = tool.session.edit(&name, Gesture::Single, |sequence| set(sequence, !value))
        }
        Cell::Button { run, .. } => {
            _ = tool.session.edit(&name, Gesture::Single, |sequence| run(sequence, ()))
        }
        Cell::Choice { options, current, set } => {
            let choose = move |tool: &mut Tool, index, _: &str| {
                _ = tool.session.edit(&name, Gesture::Single, |sequence| set(sequence, index))
            };
            Menu::new(Some(area), "Search", choose).open(tool, options, Some(current));
        }
        Cell::Name { value, list, set } => menus::name(tool, area, name, (value, list, set)),
        Cell::Command { run, .. } => run(tool, area),
    }
}

fn scroll(tool: &mut Tool, notches: Vec2, point: Vec2) {
    let Some((_, target)) = tool.ui.hover else { return };
    let (axis, pixels) = (tool.axis(), -notches * PIXELS_PER_NOTCH);
    match target {
        Target::Choice(_) | Target::Popup => {
            if let Some(Popup::Menu(menu)) = &mut tool.ui.popup {
                let rows = (pixels.y.abs() / 24.0).ceil().copysign(pixels.y) as isize;
                menu.scroll = menu
                    .scroll
                    .saturating_add_signed(rows)
                    .min(menu.matches.len().saturating_sub(MENU_ROWS));
            }
        }
        Target::Inspector | Target::Cell(..) if tool.ui.field.is_none() => {
            tool.ui.inspector_scroll.by(pixels.y)
        }
        Target::Headers | Target::Curve(_) => tool.ui.lane_scroll.by(pixels.y),
        Target::Page | Target::Card(_) | Target::Problem(_) => tool.ui.page_scroll.by(pixels.y),
        Target::Picture | Target::Grip(_)
            if tool.ui.press.is_none() && !tool.controls.is_piloting =>
        {
            roaming::approach(tool, notches.y)
        }
        Target::Ruler
        | Target::Lanes
        | Target::Scrollbar
        | Target::Item(_)
        | Target::Handle(..)
        | Target::Fade(..)
        | Target::Knot(_)
        | Target::Tangent(..) => {
            tool.set_axis(match tool.controls.modifiers.shift {
                true => axis.panned(pixels.x + pixels.y),
                false => {
                    axis.zoomed(ops::powf(ZOOM_PER_NOTCH, notches.y), point.x).panned(pixels.x)
                }
            });
        }
        _ => {}
    }
}
