//! The readout over the picture, the toolbar and the status line.

use bevy::prelude::*;

use super::widgets::{button_in, button_width, buttons, buttons_width};
use crate::{
    authoring::{Tone, keys, shots},
    editor::{
        EditorSelection,
        actions::{Action, key_name},
        canvas::{Align, Canvas, Layer, Style, inset, rect},
        model::{lanes, time_axis::timecode},
        state::{Page, Target, Tool},
        theme::{self, CONTROL_HEIGHT, PAD},
    },
};

/// Pixels between groups of buttons.
const GAP: f32 = 11.0;

pub fn draw(canvas: &mut Canvas, tool: &Tool) {
    let layout = &tool.ui.layout;
    canvas.begin(Layer::Panels, layout.window);
    let frame = if tool.controls.is_piloting { theme::ACCENT } else { theme::LINE };
    canvas.block(layout.picture.inflate(1.0), Color::NONE, Some(frame), 0.0);
    canvas.hit(layout.picture, Target::Picture);
    canvas.fill(layout.dock, theme::PANEL);
    toolbar(canvas, tool);

    let edge = rect(0.0, layout.dock.min.y - 4.0, layout.dock.width(), 8.0);
    let ink = if tool.is_hovering(Target::Splitter) { theme::ACCENT } else { theme::LINE };
    canvas.fill(rect(0.0, layout.dock.min.y, edge.width(), 1.0), ink);
    canvas.block(
        Rect::from_center_size(edge.center(), Vec2::new(44.0, 4.0)),
        ink.lighter(0.04),
        None,
        2.0,
    );
    canvas.hit(edge, Target::Splitter);
    rail(canvas, tool);
    status(canvas, tool);
    readout(canvas, tool);
}

fn readout(canvas: &mut Canvas, tool: &Tool) {
    let (session, layout) = (&*tool.session, &tool.ui.layout);
    let sequence = &session.sequence;
    let width = layout.picture.width().max(560.0);
    let strip =
        Rect::from_center_size(layout.readout.center(), Vec2::new(width, layout.readout.height()));
    let shot = shots::under(sequence, session.playhead);
    let fov = tool.controls.view.fov_y;
    let lens = match shot
        .map(|index| &sequence.shots[index].lens.fov)
        .filter(|lens| lens.filmback().is_some())
    {
        Some(lens) => format!("{:.0} mm", keys::in_lens_unit(lens, fov)),
        None => format!("{:.0}°", fov.to_degrees()),
    };
    let name = shot.map_or("No shot yet".into(), |index| {
        lanes::caption(sequence, tool.kinds, EditorSelection::Shot(index))
    });
    let time = timecode(session.playhead, sequence.frames_per_second());
    canvas.label(
        inset(strip, 0.0, width / 2.0),
        &format!("{time}  ·  {lens}  ·  {name}"),
        Style::MUTED,
    );

    let (mode, color) = match (tool.controls.is_piloting, tool.viewfinder.auto_key) {
        _ if tool.controls.roaming.is_some() => {
            ("Free view  ·  looking around edits nothing", theme::ACCENT)
        }
        (true, true) if shot.is_some() => ("Piloting  ·  auto-key on", theme::ACCENT),
        (true, true) => ("Piloting  ·  auto-key waits for a shot", theme::ACCENT),
        (true, false) => ("Piloting  ·  auto-key off", theme::ACCENT),
        _ if session.playing => ("Previewing", theme::MUTED),
        _ => ("", theme::MUTED),
    };
    canvas.label(
        inset(strip, width / 2.0, 0.0),
        mode,
        Style::BODY.color(color).align(Align::Right),
    );
}

fn toolbar(canvas: &mut Canvas, tool: &Tool) {
    use Action::*;
    let bar = tool.ui.layout.toolbar;
    let at = |x: f32| Vec2::new(x, bar.center().y.round() + 1.0);
    let x = buttons(canvas, tool, &[Rewind, PreviousKey, Play, NextKey], at(PAD)) + 3.0;
    let clock = rect(x, at(x).y - CONTROL_HEIGHT / 2.0, 90.0, CONTROL_HEIGHT);
    canvas.block(clock, theme::WELL, None, theme::RADIUS);
    let time = timecode(tool.session.playhead, tool.session.sequence.frames_per_second());
    canvas.label(inset(clock, 12.0, 0.0), &time, Style::TITLE.color(theme::ACCENT));

    let x = buttons(canvas, tool, &[Loop, Speed], at(clock.max.x + 3.0));
    let groups: [&[Action]; 2] = [&[Pilot, Key, Auto], &[Shot, Text, Actor, Track, Marker]];
    groups.iter().fold(x, |x, group| buttons(canvas, tool, group, at(x + GAP)));
    let view = [Snap, ZoomOut, ZoomIn, Fit];
    buttons(canvas, tool, &view, at(bar.max.x - PAD - buttons_width(tool, &view)));
}

fn rail(canvas: &mut Canvas, tool: &Tool) {
    use Action::*;
    let rail = tool.ui.layout.rail;
    canvas.fill(inset(rail, 0.0, 1.0), theme::PANEL);
    canvas.fill(inset(rail, rail.width() - 1.0, 0.0), theme::LINE);
    let groups: [&[Action]; 3] =
        [&[Recipe, Camera], &[FreeView, SnapStep, Guides, Grid, Freeze], &[Import, Export]];
    let mut top = 8.0;
    for group in groups {
        for &action in group {
            button_in(canvas, tool, action, rect(8.0, top, rail.width() - 17.0, CONTROL_HEIGHT));
            top += CONTROL_HEIGHT + 3.0;
        }
        top += 8.0;
    }
}

/// The tabs of the dock's pages. Gives their right edge.
fn tabs(canvas: &mut Canvas, tool: &Tool, bar: Rect) -> f32 {
    [Page::Timeline, Page::Curves, Page::Storyboard, Page::Problems].into_iter().fold(
        0.0,
        |x, page| {
            let (action, count) = (
                Action::Show(page),
                if page == Page::Problems { tool.ui.problems.len() } else { 0 },
            );
            let (look, target) = (action.look(tool), Target::Action(action));
            let tab = rect(
                x,
                bar.min.y + 1.0,
                button_width(tool, action) + if page == Page::Problems { 34.0 } else { 8.0 },
                bar.height() - 1.0,
            );
            let ink = match (look.is_on, count) {
                (true, _) => theme::ACCENT,
                (_, 1..) => theme::WARNING,
                _ if tool.is_hovering(target) => theme::TEXT,
                _ => theme::MUTED,
            };
            canvas.fill(tab, if look.is_on { theme::CONTROL } else { Color::NONE });
            look.icon
                .into_iter()
                .for_each(|icon| canvas.icon(Vec2::new(x + 17.0, tab.center().y), icon, ink));
            let label =
                if count > 0 { format!("{} ({count})", look.label).into() } else { look.label };
            canvas.label(inset(tab, 30.0, 0.0), &label, Style::BODY.color(ink));
            canvas.hit(tab, target);
            tab.max.x
        },
    )
}

fn status(canvas: &mut Canvas, tool: &Tool) {
    let (session, bar) = (&*tool.session, tool.ui.layout.status);
    canvas.fill(bar, theme::WELL);
    canvas.fill(rect(0.0, bar.min.y, bar.width(), 1.0), theme::LINE);
    let (hint, hint_color) = if tool.controls.is_piloting {
        let [key, cursor] = [tool.viewfinder.capture, tool.config.toggle].map(key_name);
        (format!("WASD Q E fly  ·  {key} key  ·  {cursor} cursor"), theme::MUTED)
    } else if !session.is_playable() && !session.sequence.shots.is_empty() {
        ("This sequence cannot play: see its problems".into(), theme::WARNING)
    } else {
        ("H for help".into(), theme::MUTED)
    };
    let style = Style::SMALL.color(hint_color).align(Align::Right);
    let color = if session.status.tone == Tone::Warning { theme::WARNING } else { theme::TEXT };
    let left = tabs(canvas, tool, bar);
    canvas.label(
        inset(bar, left + PAD, style.width(&hint) + 3.0 * PAD),
        &session.status.text,
        Style::BODY.color(color),
    );
    canvas.label(inset(bar, bar.width() - style.width(&hint) - PAD - 1.0, PAD), &hint, style);
}
