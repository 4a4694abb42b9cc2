//! The selected clip in the picture: its path, what it is aimed at, and handles for its places.

use bevy::prelude::*;

use super::overlay::{Overlay, WorldDrag};
use crate::{
    actors::Attach,
    editor::{
        authoring::{Edit, EditorSelection as Item, GONE, tidy, tracks::changed_as},
        panels::{
            shared::{Editor, clip_places::ClipPlaces, units::Unit},
            ui::{Drag, Icon, theme},
        },
    },
    timeline::kind::TrackKind,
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
    if let Some((&end, way)) =
        path.last().zip(*facing).filter(|_| path.first() != path.last() || !handles.is_empty())
    {
        let tip = end + way * ARROW;
        let barbs = [-0.5, 0.5].map(|angle| tip - Quat::from_rotation_y(angle) * way * ARROW / 3.0);
        [end].into_iter().chain(barbs).for_each(|from| overlay.line(from, tip, 2.0, Color::WHITE));
    }
    let others = named.iter().flatten().map(|pose| Vec3::from(pose.translation));
    for (aim, from) in others
        .clone()
        .chain(handles.iter().copied())
        .take(1)
        .zip(target.filter(|_| path.is_empty()))
    {
        overlay.line(from, aim, 1.5, theme::LENS_KEY.with_alpha(0.8));
    }
    if let Some((attach, bone)) = written
        .data::<Attach>()
        .filter(|_| owner.kind == Attach::NAME)
        .zip(*named.first().unwrap_or(&None))
    {
        let at = bone * attach.offset;
        overlay.mark(at, Icon::Ring, theme::ACCENT, |mark| {
            let mark = mark
                .named("Grip")
                .tip("Drag where the prop is held; with Shift, up and down")
                .lighting_up();
            mark.on_drag(move |editor| {
                Some(drag_grip(WorldDrag::level(editor, at), bone, track, clip))
            })
        });
        return;
    }
    others
        .take(MOST_HANDLES)
        .for_each(|at| overlay.mark(at, Icon::Aim, theme::LENS_KEY, |mark| mark));
    for (index, at) in handles.into_iter().enumerate().take(MOST_HANDLES) {
        overlay.mark(at, Icon::Dot, theme::ACCENT, |mark| {
            let mark = mark
                .named(format!("Place {}", index + 1))
                .tip("Drag the place; with Shift, up and down")
                .lighting_up();
            mark.on_drag(move |editor| Some(drag_place(WorldDrag::level(editor, at), item, index)))
        });
    }
}

fn drag_place(drag: WorldDrag, item: Item, index: usize) -> Drag {
    Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step).map(|place| place.map(tidy)) else { return };
        if editor.apply_in(step.gesture, Edit::MoveHandle { item, index, place }) {
            editor
                .session
                .say(format!("Moved to {} m", place.to_array().map(Unit::digits).join(", ")));
        }
    })
}

fn drag_grip(drag: WorldDrag, bone: Isometry3d, track: usize, clip: usize) -> Drag {
    Box::new(move |editor, step| {
        let Some(place) = drag.place(editor, step) else { return };
        let edit = || {
            let old = editor
                .sequence()
                .tracks
                .get(track)
                .and_then(|it| it.clips.get(clip))
                .ok_or(GONE)?;
            let data = changed_as::<Attach>(&old.data, &editor.kinds, |attach| {
                attach.offset = (bone.inverse() * place).map(tidy);
            })?;
            Ok(Edit::SetClipData { track, clip, data })
        };
        editor.apply_as("Move the grip", step.gesture, edit());
    })
}
