//! The viewfinder's keys.

use bevy::prelude::*;

use super::{Controls, Stroke, ViewfinderConfig, ViewfinderSession};
use crate::{
    DirectorPhase, DirectorState,
    authoring::{Gesture, keys, on_frame, one_frame, shots},
    eval::CameraSnapshot,
    sequence::Look,
};

/// Keys `view` at the playhead, and says what could not be keyed.
pub(crate) fn capture(
    session: &mut ViewfinderSession,
    view: CameraSnapshot,
    gesture: Gesture,
    config: &ViewfinderConfig,
) {
    session.playing = false;
    // A cut need not lie on a frame, and snapping must not cross it.
    let snapped = on_frame(&session.sequence, session.playhead);
    if shots::under(&session.sequence, snapped) == shots::under(&session.sequence, session.playhead)
    {
        session.playhead = snapped;
    }
    let (t, free_view) = (session.playhead, session.free_view);
    let to_rig = session.rig_space.unwrap_or_default().inverse();
    let view = CameraSnapshot {
        position: to_rig * view.position,
        rotation: to_rig.rotation * view.rotation,
        ..view
    };
    let name = if matches!(gesture, Gesture::Single) { "Key the camera" } else { "Fly the camera" };
    let keyed = session
        .edit(name, gesture, |sequence| keys::capture(sequence, t, &view, config.capture_ease));
    session.free_view = free_view;
    let shot = shots::under(&session.sequence, t).map(|index| &session.sequence.shots[index]);
    let caveat = shot.filter(|_| keyed).and_then(|shot| {
        let is_aimed = shot.look != Look::Free;
        keys::why_not_framing(shot)
            .or(is_aimed.then_some("Keyed the position. The aim follows the shot's look."))
    });
    if let Some(caveat) = caveat {
        session.warn(caveat);
    }
}

pub(super) fn obey(
    mut controls: ResMut<Controls>,
    mut state: ResMut<DirectorState>,
    mut session: ResMut<ViewfinderSession>,
    config: Res<ViewfinderConfig>,
) {
    let before = (session.playhead, session.revision);
    for stroke in std::mem::take(&mut controls.strokes) {
        match state.phase {
            phase if stroke.is(config.toggle) => {
                crate::frame::set_viewfinder_open(&mut state, phase != DirectorPhase::Viewfinder)
            }
            DirectorPhase::Viewfinder => {
                obey_while_up(&stroke, &mut session, controls.eye(), &config)
            }
            _ => {}
        }
    }
    let has_left_view =
        before != (session.playhead, session.revision) && session.free_view.is_none();
    controls.is_grounded = has_left_view || session.file.just_saved.is_some();
}

fn obey_while_up(
    stroke: &Stroke,
    session: &mut ViewfinderSession,
    view: CameraSnapshot,
    config: &ViewfinderConfig,
) {
    let is_undo = stroke.is_command("z", KeyCode::KeyZ);
    if stroke.is_command("s", KeyCode::KeyS) && !stroke.is_repeat {
        session.save();
    } else if stroke.is_command("y", KeyCode::KeyY) || (is_undo && stroke.modifiers.shift) {
        session.redo();
    } else if is_undo {
        session.undo();
    } else if stroke.is(config.capture) {
        capture(session, view, Gesture::Single, config);
    } else if stroke.is(config.play_pause) {
        session.toggle_preview();
    } else if stroke.is(config.delete) {
        let (t, free_view) = (session.playhead, session.free_view);
        session.edit("Delete the nearest key", Gesture::Single, |sequence| {
            keys::delete_nearest(sequence, view.position, t)
        });
        session.free_view = free_view;
    } else if !stroke.modifiers.command
        && [config.scrub_back, config.scrub_forward].contains(&stroke.code)
    {
        let frame = one_frame(&session.sequence);
        let step = if stroke.modifiers.shift { frame } else { config.scrub_step.max(frame) };
        let t = session.playhead + if stroke.code == config.scrub_back { -step } else { step };
        session.scrub_to(on_frame(&session.sequence, t));
    }
}
