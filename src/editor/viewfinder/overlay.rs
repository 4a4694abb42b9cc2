//! The sequence's paths, drawn while piloting. A preview shows only what the game will.

use bevy::prelude::*;

use super::{Controls, ViewfinderSession};
use crate::{
    editor::gizmos::{CLEAR_RADIUS, DirectorGizmoGroup, draw_baked, draw_playhead},
    playback::screen::PreviewBindings,
};

pub(super) fn draw(
    mut gizmos: Gizmos<DirectorGizmoGroup>,
    session: Res<ViewfinderSession>,
    controls: Res<Controls>,
    bindings: PreviewBindings,
) {
    if session.playing
        || controls.free_view.is_some()
        || !controls.is_piloting
        || session.sequence.shots.is_empty()
    {
        return;
    }
    let eye = controls.view.position;
    let ghost = bindings.get().as_last_seen(&controls.view, |ctx| {
        draw_baked(&mut gizmos, &session.sequence, session.baked(), ctx, Some(eye));
        session.baked().pose_at(session.playhead, ctx)
    });
    if ghost.position.distance(eye) > CLEAR_RADIUS {
        draw_playhead(&mut gizmos, ghost.position, ghost.rotation);
    }
}
