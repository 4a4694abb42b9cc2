//! Presses, clicks and the wheel.

use bevy::{
    math::ops,
    picking::pointer::{PointerAction, PointerInput},
    prelude::*,
};

use super::{drag::Press, field};
use crate::{
    authoring::{Gesture, items, one_frame},
    editor::{
        EditorSelection as Item,
        draw::MENU_ROWS,
        model::rows::Cell,
        ui::{Menu, Popup, Target, Tool},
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
    match (button, target) {
        (PointerButton::Secondary, Target::Picture) => tool.controls.is_piloting = true,
        (PointerButton::Secondary, _) => return,
        (PointerButton::Primary, Target::Item(item) | Target::Handle(item, _)) => {
            select(tool, item)
        }
        (PointerButton::Primary, Target::Lanes) => select(tool, Item::None),
        _ => {}
    }
    let mut press = Press::begin(tool, button, area, target, point);
    press.drag_to(tool, point);
    tool.ui.press = Some(press);
}

pub fn select(tool: &mut Tool, item: Item) {
    if std::mem::replace(&mut tool.session.selection, item) != item {
        tool.ui.inspector_scroll.offset = 0.0;
        tool.session.end_gesture();
    }
}

fn release(tool: &mut Tool, press: &Press) {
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

pub fn choose(tool: &mut Tool, index: usize) {
    if let Some(Popup::Menu(menu)) = tool.ui.popup.take()
        && index < menu.choices.len()
    {
        (menu.choose)(tool, index);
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
            tool.ui.popup = Some(Popup::Menu(Menu {
                anchor: Some(area),
                title: String::new(),
                scroll: (current + 1).saturating_sub(MENU_ROWS),
                choices: options,
                current: Some(current),
                choose: Box::new(move |tool, index| {
                    _ = tool.session.edit(&name, Gesture::Single, |sequence| set(sequence, index))
                }),
            }));
        }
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
                    .min(menu.choices.len().saturating_sub(MENU_ROWS));
            }
        }
        Target::Inspector | Target::Cell(..) if tool.ui.field.is_none() => {
            tool.ui.inspector_scroll.by(pixels.y)
        }
        Target::Headers => tool.ui.lane_scroll.by(pixels.y),
        Target::Ruler
        | Target::Lanes
        | Target::Scrollbar
        | Target::Item(_)
        | Target::Handle(..) => {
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
