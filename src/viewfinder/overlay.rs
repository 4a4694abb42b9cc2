//! The take's paths, drawn while piloting. A preview shows only what the game will.

use bevy::prelude::*;

use super::{Controls, ViewfinderSession};
use crate::{
    binding::{Bindings, rotation_of},
    eval::EvalCtx,
    gizmos::{CLEAR_RADIUS, DirectorGizmoGroup, draw_baked, draw_playhead},
    lend::Lendable,
};

pub(super) fn draw(
    mut gizmos: Gizmos<DirectorGizmoGroup>,
    session: Res<ViewfinderSession>,
    controls: Res<Controls>,
    bindings: Res<Lendable<Bindings>>,
) {
    if session.playing || !controls.is_piloting || session.sequence.shots.is_empty() {
        return;
    }
    let eye = controls.view.position;
    let ctx = EvalCtx {
        resolve_entity: &|name| Some(bindings.last_seen(name)?.translation()),
        resolve_rotation: &|name| bindings.last_seen(name).map(rotation_of),
        ..EvalCtx::still(&controls.view)
    };
    draw_baked(&mut gizmos, &session.sequence, session.baked(), &ctx, Some(eye));
    let ghost = session.baked().pose_at(session.playhead, &ctx);
    if ghost.position.distance(eye) > CLEAR_RADIUS {
        draw_playhead(&mut gizmos, ghost.position, ghost.rotation);
    }
}
