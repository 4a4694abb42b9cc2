//! The selected clip in the picture: its path, what it is aimed at, and handles for its places.

use bevy::prelude::*;

use super::overlay::{Overlay, WorldDrag, in_metres};
use crate::{
    actors::Attach,
    character::figure::level_angle,
    editor::{
        authoring::{Edit, EditorSelection as Item, tidy},
        panels::{
            shared::{Editor, clip_places::ClipPlaces},
            ui::{Drag, Icon, theme},
        },
    },
    timeline::kind::TrackKind,
    tracks::Mark,
};

/// A clip with more places than this was not made by hand.
const MOST_HANDLES: usize = 64;

/// Metres that the arrow of the last facing is long.
const ARROW: f32 = 0.8;

pub(super) fn draw(overlay: &mut Overlay, editor: &Editor) {
    let item @ Item::Clip { track, clip } = editor.session.selection else { return };
    let Some(owner) = editor.sequence().tracks.get(track) else { return };
    let Some((written, kind)) = owner.clips.get(clip).zip(editor.kinds.get(&owner.kind)) else {
        return;
    };
    let ClipPlaces { target, named, path, facing } = &editor.level.places;
    let handles = (kind.handles)(&written.data);

    path.array_windows().for_each(|&[from, to]| overlay.line(from, to, 2.5, theme::ACCENT));
    let has_way = path.first() != path.last() || !handles.is_empty();
    if let Some((&end, way)) =
        path.last().zip(*facing).filter(|_| has_way && owner.kind != Attach::NAME)
    {
        arrow(overlay, end, way);
    }
    if let Some(mark) = written.data::<Mark>().filter(|_| owner.kind == Mark::NAME) {
        let way = Quat::from_rotation_y(mark.yaw.to_radians()) * Vec3::NEG_Z;
        let (tip, words) = (mark.at + way * ARROW, "Drag the way that the mark faces");
        arrow(overlay, mark.at, way);
        overlay.handle(tip, Icon::Loop, Color::WHITE, "Facing", words, move |editor| {
            Some(drag_facing(WorldDrag::along(editor, tip, [true, false, true].into()), item))
        });
    }
    let others = named.iter().flatten().map(|pose| Vec3::from(pose.translation));
    if let Some(aim) = others.clone().next().or(handles.first().copied())
        && let Some(from) = target.filter(|_| path.is_empty())
    {
        overlay.line(from, aim, 1.5, theme::LENS_KEY.with_alpha(0.8));
    }
    if owner.kind == Attach::NAME
        && let Some(attach) = written.data::<Attach>()
        && let Some(&Some(bone)) = named.first()
    {
        let at = bone * attach.offset;
        let tip = "Drag where the prop is held; with Shift, up and down";
        overlay.handle(at, Icon::Ring, theme::ACCENT, "Grip", tip, move |editor| {
            Some(drag_grip(WorldDrag::level(editor, at), bone, item))
        });
    } else {
        others
            .take(MOST_HANDLES)
            .for_each(|at| overlay.mark(at, Icon::Aim, theme::LENS_KEY, |mark| mark));
    }
    for (index, at) in handles.into_iter().enumerate().take(MOST_HANDLES) {
        let (name, tip) =
            (format!("Place {}", index + 1), "Drag the place; with Shift, up and down");
        overlay.handle(at, Icon::Dot, theme::ACCENT, &name, tip, move |editor| {
            Some(drag_place(WorldDrag::level(editor, at), item, index))
        });
    }
}

fn arrow(overlay: &mut Overlay, from: Vec3, way: Vec3) {
    let tip = from + way * ARROW;
    let barbs = [-0.5, 0.5].map(|angle| tip - Quat::from_rotation_y(angle) * way * ARROW / 3.0);
    [from].into_iter().chain(barbs).for_each(|from| overlay.line(from, tip, 2.0, Color::WHITE));
}

fn drag_facing(drag: WorldDrag, item: Item) -> Drag {
    Box::new(move |editor, step| {
        let Some(tip) = drag.place(editor, step) else { return };
        let edit = editor.clip_change(item, |mark: &mut Mark| {
            mark.yaw = level_angle(tip - mark.at).map_or(mark.yaw, |yaw| yaw.to_degrees().round())
        });
        editor.apply_as("Turn the mark", step.gesture, edit);
    })
}

fn drag_place(drag: WorldDrag, item: Item, index: usize) -> Drag {
    Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step).map(|place| place.map(tidy)) else { return };
        if editor.apply_in(step.gesture, Edit::MoveHandle { item, index, place }) {
            editor.session.say(format!("Moved to {}", in_metres(place)));
        }
    })
}

fn drag_grip(drag: WorldDrag, bone: Isometry3d, item: Item) -> Drag {
    Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step) else { return };
        let offset = (bone.inverse() * place).map(tidy);
        let edit = editor.clip_change(item, |attach: &mut Attach| attach.offset = offset);
        editor.apply_as("Move the grip", step.gesture, edit);
    })
}
