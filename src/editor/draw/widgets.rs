//! Buttons and fields, with their hovered, pressed and disabled looks.

use bevy::prelude::*;

use crate::editor::{
    actions::Action,
    canvas::{Align, Canvas, Entry, Style, inset, rect},
    state::{Scroll, Target, Tool},
    theme::{self, CONTROL_HEIGHT, ICON, RADIUS},
};

/// Pixels between a field's edge and its text.
pub const FIELD_PAD: f32 = 7.0;

/// The fill of something that can be clicked, which is `resting` while the pointer is elsewhere.
pub fn fill(tool: &Tool, target: Target, resting: Color) -> Color {
    match (tool.is_pressing(target), tool.is_hovering(target)) {
        (true, _) => resting.mix(&theme::BACKDROP, 0.45),
        (_, true) => resting.mix(&Color::WHITE, 0.1),
        _ => resting,
    }
}

pub fn button_width(tool: &Tool, action: Action) -> f32 {
    // Play keeps its width when it says Pause, and the speed whatever it is.
    match (action, &*action.look(tool).label) {
        (Action::Speed, _) => 42.0,
        (_, "") => CONTROL_HEIGHT,
        (_, label) => {
            (ICON + Style::BODY.width(if action == Action::Play { "Pause" } else { label }) + 16.0)
                .ceil()
        }
    }
}

/// Draws an action's button with its left edge at `at`, and gives its right edge.
pub fn button(canvas: &mut Canvas, tool: &Tool, action: Action, at: Vec2) -> f32 {
    let area = rect(at.x, at.y - CONTROL_HEIGHT / 2.0, button_width(tool, action), CONTROL_HEIGHT);
    button_in(canvas, tool, action, area);
    area.max.x
}

pub fn button_in(canvas: &mut Canvas, tool: &Tool, action: Action, area: Rect) {
    let (look, target) = (action.look(tool), Target::Action(action));
    let (background, ink) = match (look.is_enabled, look.is_on) {
        (false, _) => (theme::GRID_LINE, theme::DISABLED),
        (_, true) => (fill(tool, target, theme::ACTIVE), theme::ACCENT),
        _ => (fill(tool, target, theme::CONTROL), theme::TEXT),
    };
    canvas.block(area, background, None, RADIUS);
    let style = Style::BODY.color(ink);
    if let Some(icon) = look.icon {
        canvas.icon(Vec2::new(area.min.x + CONTROL_HEIGHT / 2.0, area.center().y), icon, ink);
        canvas.label(inset(area, ICON + 9.0, 2.0), &look.label, style);
    } else {
        canvas.label(area, &look.label, style.align(Align::Center));
    }
    canvas.hit(area, target);
}

/// A button that is only words.
pub fn chip(
    canvas: &mut Canvas,
    tool: &Tool,
    area: Rect,
    target: Target,
    label: &str,
    is_on: bool,
) {
    let (resting, ink) =
        if is_on { (theme::ACTIVE, theme::ACCENT) } else { (theme::CONTROL, theme::TEXT) };
    canvas.block(area, fill(tool, target, resting), None, RADIUS);
    canvas.label(area, label, Style::SMALL.color(ink).align(Align::Center));
    canvas.hit(area, target);
}

/// Draws a run of buttons, and gives its right edge.
pub fn buttons(canvas: &mut Canvas, tool: &Tool, actions: &[Action], at: Vec2) -> f32 {
    actions.iter().fold(at.x - 3.0, |x, &action| button(canvas, tool, action, at.with_x(x + 3.0)))
}

pub fn buttons_width(tool: &Tool, actions: &[Action]) -> f32 {
    actions.iter().map(|&action| button_width(tool, action) + 3.0).sum::<f32>() - 3.0
}

/// Draws a box that can be typed in: with the caret if it has the keyboard, or else with `text`.
pub fn field(
    canvas: &mut Canvas,
    tool: &Tool,
    area: Rect,
    target: Target,
    text: &str,
    style: Style,
) {
    let typed = tool.ui.field.as_ref().filter(|field| field.target == target);
    let outline = match typed {
        Some(_) => theme::ACCENT,
        None if tool.is_hovering(target) => theme::DISABLED,
        None => theme::LINE,
    };
    canvas.block(area, theme::WELL, Some(outline), RADIUS);
    canvas.hit(area, target);
    let inside = inset(area, FIELD_PAD, FIELD_PAD - 2.0);
    match typed {
        Some(field) => {
            canvas.entry = Some(Entry { rect: inside, parts: field.line.parts().map(String::from) })
        }
        None => canvas.label(inside, text, style),
    }
}

/// A thin bar at the right of `area` that shows how far its content is scrolled.
pub fn scroll_hint(canvas: &mut Canvas, area: Rect, scroll: Scroll) {
    if scroll.limit > 0.0 {
        let share = area.height() / (area.height() + scroll.limit);
        canvas.block(
            rect(area.max.x - 4.0, area.min.y + scroll.offset * share, 3.0, area.height() * share),
            theme::DISABLED,
            None,
            1.5,
        );
    }
}
