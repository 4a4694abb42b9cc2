//! Piloting an orthographic view in the picture: a drag pans it, and the wheel zooms at the pointer.

use bevy::{math::ops, prelude::*};

use crate::{
    editor::{
        authoring::Gesture,
        panels::{shared::Editor, ui::Drag},
        viewfinder::HEIGHT_PER_NOTCH,
    },
    sequence::eval::{CameraSnapshot, Zoom},
};

/// `None` in perspective.
pub(super) fn drag(editor: &Editor) -> Option<Drag> {
    let projection = editor.projection();
    projection.view.zoom.height()?;
    Some(Box::new(move |editor, step| {
        let [from, to] = [step.from, step.to].map(|pixel| projection.ray(pixel).origin);
        let position = projection.view.position + (from - to);
        if step.from != step.to {
            show(editor, CameraSnapshot { position, ..projection.view }, step.gesture);
        }
    }))
}

/// Says whether it could, which in perspective it cannot.
pub(super) fn zoom(editor: &mut Editor, notches: f32, pointer: Vec2) -> bool {
    let before = editor.projection();
    let mut after = before;
    let Zoom::Height(height) = before.view.zoom else { return false };
    after.view = after.view.with_zoom(Zoom::Height(height * ops::powf(HEIGHT_PER_NOTCH, notches)));
    after.view.position += before.ray(pointer).origin - after.ray(pointer).origin;
    // All turns of the wheel at one playhead are one undo step.
    let gesture = Gesture::Adds(u64::MAX - u64::from(editor.now().to_bits()));
    show(editor, after.view, gesture);
    true
}

fn show(editor: &mut Editor, view: CameraSnapshot, gesture: Gesture) {
    let view = view.usable();
    if let Some(free_view) = &mut editor.controls.free_view {
        return *free_view = view;
    }
    (editor.controls.view, editor.session.preview.flown_view, editor.session.playing) =
        (view, Some(view), false);
    if editor.viewfinder.auto_key && !editor.sequence().shots.is_empty() {
        editor.capture(view, gesture);
    }
}
