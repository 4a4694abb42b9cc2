//! Selecting, moving and trimming in the lanes.

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    lanes::Entry,
    state::{Placed, Timeline},
};
use crate::editor::{
    authoring::{Edge, Edit, EditorSelection as Item, items, on_frame, one_frame},
    panels::{
        actions::{context_menu, selection::place},
        ruler,
        shared::{Editor, units::Unit},
        ui::{Drag, Press},
    },
};

/// Whether a press adds to the selection.
fn adds(editor: &Editor) -> bool {
    editor.controls.modifiers.shift || editor.controls.modifiers.command
}

pub(super) fn press_background(
    editor: &mut Editor,
    press: Press,
    placed: &Arc<[Placed]>,
) -> Option<Drag> {
    match press.button {
        PointerButton::Primary if adds(editor) => return Some(marquee(editor, placed.clone())),
        // An entity stays selected, so that it can be keyed at another time.
        PointerButton::Primary if matches!(editor.session.selection, Item::Entity(_)) => {}
        PointerButton::Primary => editor.select(Item::None),
        PointerButton::Secondary => {
            editor.select(Item::None);
            ruler::scrub_or_pan(editor, Press { button: PointerButton::Primary, ..press });
            context_menu(editor, press.point);
        }
        PointerButton::Middle => {}
    }
    ruler::scrub_or_pan(editor, press)
}

/// Adds what a box touches to the selection.
fn marquee(editor: &Editor, placed: Arc<[Placed]>) -> Drag {
    let before: Vec<_> =
        editor.selected().iter().copied().filter(|item| !matches!(item, Item::Entity(_))).collect();
    Box::new(move |editor, step| {
        let area = Rect::from_corners(step.from, step.to);
        let touched = placed
            .iter()
            .filter(|it| it.area.min.cmple(area.max).all() && it.area.max.cmpge(area.min).all());
        let added = touched.map(|it| it.item).filter(|item| !before.contains(item));
        editor.select_all(before.iter().copied().chain(added).collect());
        let count = editor.selected().len();
        editor.session.say(format!("{count} selected"));
        editor.update(move |timeline: &mut Timeline| timeline.marquee = Some(area));
    })
}

/// Makes `item` the one that the inspector shows. With `keeps_others` it joins the selection, or leaves it.
fn select(editor: &mut Editor, item: Item, keeps_others: bool) {
    let mut group = editor.selected().to_vec();
    let was_in = group.extract_if(.., |other| *other == item).count() > 0;
    // A press on one of a group keeps the group, so that all of it can be dragged.
    group.retain(|other| (keeps_others || was_in) && !matches!(other, Item::Entity(_)));
    group.extend((!(was_in && keeps_others)).then_some(item));
    editor.select_all(group);
}

pub(super) fn press_entry(
    editor: &mut Editor,
    press: Press,
    entry: Entry,
    edge: Option<Edge>,
    placed: &[Placed],
) -> Option<Drag> {
    let keeps_others = adds(editor) && edge.is_none();
    match (press.button, entry.key) {
        (PointerButton::Middle, _) => return ruler::scrub_or_pan(editor, press),
        (_, Some((curve, index))) => editor.select_key(curve, index),
        (_, None) => select(editor, entry.item, keeps_others),
    }
    if press.button == PointerButton::Secondary {
        context_menu(editor, press.point);
    }
    (press.button == PointerButton::Primary && !keeps_others)
        .then(|| drag(editor, entry, edge, placed))?
}

pub(super) fn click_entry(editor: &mut Editor, entry: Entry) {
    let sequence = editor.sequence();
    match (entry.item, entry.key) {
        _ if adds(editor) => {}
        (item, _) if editor.selected().len() > 1 => editor.select(item),
        (item @ Item::Key { .. }, _) | (item, Some(_)) => {
            // A key at a cut is shown by its own shot's last frame, not by the next shot's first.
            let next = item.shot().and_then(|shot| sequence.shots.get(shot + 1));
            let last_frame = next.map_or(f32::MAX, |next| next.start - one_frame(sequence));
            editor.session.scrub_to(entry.start.min(last_frame));
        }
        _ => {}
    }
}

fn drag(editor: &Editor, entry: Entry, edge: Option<Edge>, placed: &[Placed]) -> Option<Drag> {
    // It can snap to the playhead, and to the ends of all else in view.
    let moving: HashSet<_> =
        editor.selected().iter().copied().filter(|_| entry.key.is_none()).collect();
    let moves_along = |item: Item| {
        moving.contains(&item) || item.shot().is_some_and(|shot| moving.contains(&Item::Shot(shot)))
    };
    let others = placed.iter().filter(|other| !moves_along(other.item));
    let edges: Vec<_> =
        others.flat_map(|other| other.ends).chain([editor.session.playhead]).collect();

    let (Entry { item, start, end, .. }, axis, group) =
        (entry, editor.axis(), editor.selected().to_vec());
    let key = entry
        .key
        .and_then(|(curve, index)| Some((curve, index, editor.keys_of(curve).get(index)?.value)));
    let before = item
        .shot()
        .and_then(|shot| editor.sequence().shots.get(shot.checked_sub(1)?))
        .map(|shot| shot.end());
    Some(Box::new(move |editor, step| {
        let (now, keys) = (editor.axis(), editor.controls.modifiers);
        let wanted = now.time(step.to.x) - axis.time(step.from.x)
            + if edge == Some(Edge::End) { end } else { start };
        // A bar that moves whole snaps by either end.
        let offsets = [0.0, if edge.is_none() { end - start } else { 0.0 }].into_iter();
        let snap = (offsets.filter(|_| !editor.workspace.options.ignores_edges && !keys.alt))
            .find_map(|offset| now.snap(wanted + offset, &edges).map(|edge| (edge, edge - offset)));
        let time = snap.map_or_else(|| on_frame(editor.sequence(), wanted), |(_, t)| t.max(0.0));
        editor.update(move |timeline: &mut Timeline| {
            timeline.snapped_to = snap.map(|(edge, _)| edge)
        });
        let edit = match (item, edge, key, before) {
            (_, _, Some((curve, index, value)), _) => Edit::MoveKey { curve, index, time, value },
            (_, None, ..) if group.len() > 1 => {
                Edit::Shift { items: group.clone(), secs: time - start }
            }
            (_, None, ..) => Edit::Move { item, time },
            (Item::Shot(shot), Some(Edge::End), ..) if keys.shift && keys.command => {
                Edit::Stretch { shot, end: time }
            }
            (_, Some(Edge::End), ..) if keys.shift => Edit::Ripple { item, end: time },
            (Item::Shot(shot), Some(Edge::End), ..) if keys.command => Edit::Roll { shot, time },
            (Item::Shot(shot), Some(Edge::Start), _, Some(cut)) if keys.command => {
                Edit::Roll { shot: shot - 1, time: cut + time - start }
            }
            (_, Some(edge), ..) => Edit::Trim { item, edge, time },
        };
        place(editor, step.gesture, edit);
    }))
}

/// Drags the blend or fade at one end of an item.
pub(super) fn fade(editor: &mut Editor, item: Item, edge: Edge) -> Option<Drag> {
    editor.select(item);
    let secs = items::fade(editor.sequence(), item, edge)?;
    let scale =
        editor.axis().scale * if edge == Edge::End && item != Item::None { -1.0 } else { 1.0 };
    Some(Box::new(move |editor, step| {
        let edit = Edit::SetFade {
            item,
            edge,
            secs: on_frame(editor.sequence(), secs + (step.to.x - step.from.x) / scale),
        };
        let name = edit.name();
        if editor.apply_in(step.gesture, edit) {
            let secs = items::fade(editor.sequence(), item, edge).unwrap_or(secs);
            editor.session.say(format!("{name}: {} s", Unit::digits(secs)));
        }
    }))
}
