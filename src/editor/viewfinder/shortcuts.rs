//! The viewfinder's keys.

use bevy::prelude::*;

use super::{Controls, KeyPress, ViewfinderConfig, ViewfinderSession};
use crate::{
    editor::authoring::{
        Edit, EditorSelection, Gesture, KeyTrack,
        framing::{Framing, is_still},
        keys, on_frame, one_frame, shots,
    },
    playback::{
        names::Bindings,
        screen::{DirectorPhase, DirectorState, PreviewBindings},
    },
    sequence::{Rig, eval::CameraSnapshot},
};

/// Makes the shot at the playhead show `view`. An empty sequence gets its first shot.
pub(crate) fn capture(
    session: &mut ViewfinderSession,
    view: CameraSnapshot,
    gesture: Gesture,
    config: &ViewfinderConfig,
    bindings: &Bindings,
) {
    session.playing = false;
    // A cut need not lie on a frame, and snapping must not cross it.
    let snapped = on_frame(&session.sequence, session.playhead);
    if shots::under(&session.sequence, snapped) == shots::under(&session.sequence, session.playhead)
    {
        session.playhead = snapped;
    }
    let (time, flown_view, ease) =
        (session.playhead, session.preview.flown_view, config.capture_ease);
    let is_by_hand = matches!(gesture, Gesture::Single);
    let reframed = session
        .preview
        .reframed
        .take()
        .filter(|it| it.1 == session.current.revision)
        .map(|it| it.0);
    let mut still = None;
    let mut name = if is_by_hand { "Key the camera" } else { "Fly the camera" };
    let (edit, key) = match shots::under(&session.sequence, time) {
        None => {
            let shot = shots::still_shot(0.0, shots::NEW_SHOT.max(time), time, &view, ease);
            (
                Edit::AddShot(shot.into()),
                EditorSelection::Key { shot: 0, track: KeyTrack::Camera, key: 0 },
            )
        }
        Some(index) => {
            let now = &session.sequence.shots[index];
            let reframed = reframed.filter(|it| it.start == now.start);
            // With no panels there are no recipes, and a lone key is always the start of a move.
            let reframes = !is_by_hand
                && session.file.can_ask
                && is_still(now)
                && session.preview.keyed_shot != Some(now.start);
            still = reframes.then(|| reframed.clone().unwrap_or_else(|| now.clone()));
            let mut shot = reframed.filter(|_| is_by_hand).unwrap_or_else(|| now.clone());
            name = match shot.rig {
                Rig::Keys { .. } if reframes => "Reframe the shot",
                Rig::Keys { .. } => name,
                Rig::Rail { .. } => "Reframe the whole rail",
                Rig::Orbit { .. } => "Reframe the whole orbit",
                Rig::Held { .. } => "Turn the held shot into a keyed one",
            };
            let key = bindings.as_last_seen(&view, |ctx| {
                let framing = Framing { index, time, baked: session.baked(), ctx };
                if !reframes {
                    return framing.show(&mut shot, &view, ease);
                }
                framing.reframe(&mut shot, &view, ease);
                EditorSelection::Shot(index)
            });
            (Edit::SetShot { index, shot: shot.into() }, key)
        }
    };
    if session.apply_as(name, gesture, edit).is_ok() {
        session.selection = key;
        session.preview.reframed = still.map(|it| (it, session.current.revision));
        if session.preview.reframed.is_none() {
            session.preview.keyed_shot = key.shot().map(|it| session.sequence.shots[it].start);
        }
    }
    session.preview.flown_view = flown_view;
}

pub(super) fn obey(
    mut controls: ResMut<Controls>,
    mut state: ResMut<DirectorState>,
    mut session: ResMut<ViewfinderSession>,
    config: Res<ViewfinderConfig>,
    bindings: PreviewBindings,
) {
    let before = (session.playhead, session.current.revision);
    for press in std::mem::take(&mut controls.presses) {
        match state.phase {
            phase if press.is(config.toggle) => crate::playback::screen::set_viewfinder_open(
                &mut state,
                phase != DirectorPhase::Viewfinder,
            ),
            DirectorPhase::Viewfinder => {
                obey_while_up(&press, &mut session, controls.eye(), &config, bindings.get())
            }
            _ => {}
        }
    }
    let has_left_view = before != (session.playhead, session.current.revision)
        && session.preview.flown_view.is_none();
    controls.skips_flight =
        has_left_view || session.is_saving() || !session.file.just_saved.is_empty();
}

fn obey_while_up(
    press: &KeyPress,
    session: &mut ViewfinderSession,
    view: CameraSnapshot,
    config: &ViewfinderConfig,
    bindings: &Bindings,
) {
    let is_undo = press.is_command(KeyCode::KeyZ);
    if press.is_command(KeyCode::KeyS) && !press.is_repeat {
        session.save();
    } else if press.is_command(KeyCode::KeyY) || (is_undo && press.modifiers.shift) {
        session.redo();
    } else if is_undo {
        session.undo();
    } else if press.means(config.capture) {
        capture(session, view, Gesture::Single, config, bindings);
    } else if press.means(config.play_pause) {
        session.toggle_preview();
    } else if press.is(config.delete) {
        let flown_view = session.preview.flown_view;
        match keys::without_nearest(&session.sequence, view.position, session.playhead) {
            Ok((index, shot)) => {
                let edit = Edit::SetShot { index, shot: shot.into() };
                _ = session.apply_as("Delete the nearest key", Gesture::Single, edit);
                session.selection = EditorSelection::None;
            }
            Err(refusal) => session.warn(refusal),
        }
        session.preview.flown_view = flown_view;
    } else if !press.modifiers.command
        && [config.scrub_back, config.scrub_forward].contains(&press.code)
    {
        let frame = one_frame(&session.sequence);
        let step = if press.modifiers.shift { frame } else { config.scrub_step.max(frame) };
        let t = session.playhead + if press.code == config.scrub_back { -step } else { step };
        session.scrub_to(on_frame(&session.sequence, t));
    }
}
