//! Selecting several items, and what is done to a whole selection.

use bevy::prelude::*;

use super::drag::Pull;
use crate::{
    authoring::{Gesture, clipboard::Clipping, groups, items, on_frame},
    editor::{
        EditorSelection as Item,
        model::graph::Graph,
        state::{Page, Target, Tool},
    },
};

/// Seconds after a key or a marker at which its duplicate lands.
const DUPLICATE_GAP: f32 = 0.5;

/// Makes `item` the one that the inspector shows. With `keeps_others` it joins the selection, or leaves it.
pub fn select(tool: &mut Tool, item: Item, keeps_others: bool) {
    let mut group = tool.selected().to_vec();
    let was_in = group.extract_if(.., |other| *other == item).count() > 0;
    // A press on one of a group keeps the group, so that all of it can be dragged.
    if !keeps_others && !was_in {
        group.clear();
    }
    group.extend(Some(item).filter(|item| *item != Item::None && !(was_in && keeps_others)));
    if tool.session.selection != item {
        (tool.ui.inspector_scroll.offset, tool.ui.knot) = (0.0, None);
        tool.session.end_gesture();
    }
    tool.select_all(group);
}

/// Adds what a box touches to the selection.
pub fn marquee(tool: &Tool) -> Pull {
    let before = tool.selected().to_vec();
    Box::new(move |tool, from, to, _| {
        let area = Rect::from_corners(from, to);
        let touched = tool.ui.canvas.targets_in(area).filter_map(|target| match target {
            Target::Item(item) if !before.contains(&item) => Some(item),
            _ => None,
        });
        let group: Vec<_> = before.iter().copied().chain(touched).collect();
        tool.session.say(format!("{} selected", group.len()));
        tool.select_all(group);
        tool.ui.marquee = Some(area);
    })
}

pub fn shift(tool: &mut Tool, secs: f32, gesture: Gesture) {
    let group = tool.selected().to_vec();
    tool.session.edit(&format!("Move {} items", group.len()), gesture, |sequence| {
        groups::shift(sequence, &group, secs)
    });
    tool.select_all(group);
}

pub fn delete(tool: &mut Tool) {
    let knot = (tool.ui.page == Page::Curves)
        .then(|| Graph::of(tool))
        .flatten()
        .and_then(|graph| Some((graph.curve, graph.selected(tool)?)));
    let (group, item) = (tool.selected().to_vec(), tool.session.selection);
    match (knot, group.len()) {
        (Some((curve, index)), _) => {
            tool.session
                .edit("Delete the key", Gesture::Single, |sequence| curve.remove(sequence, index))
        }
        (None, _) if tool.ui.page == Page::Curves => {
            return tool.session.warn("Select a key of the curve to delete.");
        }
        (_, ..2) => {
            tool.session.edit(&format!("Delete the {}", item.noun()), Gesture::Single, |sequence| {
                items::delete(sequence, item)
            })
        }
        (_, count) => {
            tool.session.edit(&format!("Delete {count} items"), Gesture::Single, |sequence| {
                groups::delete(sequence, &group)
            })
        }
    };
    tool.ui.knot = None;
}

/// Says whether there was anything to copy.
pub fn copy(tool: &mut Tool) -> bool {
    let Some(clipping) = Clipping::of(&tool.session.sequence, tool.selected()) else {
        tool.session.warn("Nothing is selected.");
        return false;
    };
    tool.session.say(format!("Copied {}. Ctrl+V pastes at the playhead.", clipping.count()));
    tool.ui.clipping = Some(clipping);
    true
}

pub fn paste(tool: &mut Tool) {
    match tool.ui.clipping.clone() {
        Some(clipping) => {
            put(tool, "Paste", &clipping, on_frame(&tool.session.sequence, tool.session.playhead))
        }
        None => tool.session.warn("Nothing has been copied."),
    }
}

/// Puts a copy of the selection straight after it.
pub fn duplicate(tool: &mut Tool) {
    let (sequence, group) = (&tool.session.sequence, tool.selected());
    match Clipping::of(sequence, group).zip(groups::span(sequence, group)) {
        Some((clipping, span)) => {
            let ends_on_instant = group
                .iter()
                .filter_map(|&item| items::span(sequence, item))
                .all(|span| span.is_empty());
            put(
                tool,
                "Duplicate",
                &clipping,
                span.end + if ends_on_instant { DUPLICATE_GAP } else { 0.0 },
            );
        }
        None => tool.session.warn("Nothing is selected."),
    }
}

fn put(tool: &mut Tool, name: &str, clipping: &Clipping, t: f32) {
    let mut pasted = Vec::new();
    let paste = |sequence: &mut _| {
        clipping.paste(sequence, t).map(|items| pasted = items).map(|()| Item::None)
    };
    if tool.session.edit(name, Gesture::Single, paste) {
        tool.select_all(pasted);
        tool.ui.reveals_selection = true;
    }
}
