//! Making scratch voices on another thread, while the designer works on.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex, PoisonError, Weak},
    thread::JoinHandle,
};

use bevy::prelude::*;

use super::{Editor, Workspace, sound_files};
use crate::editor::{
    authoring::Edit,
    voices::{Recorded, VoiceError, VoiceOptions, VoiceProgress, record},
};

/// Dropping it stops the work.
pub struct Voicing {
    thread: JoinHandle<Result<Recorded, VoiceError>>,
    progress: Arc<Mutex<VoiceProgress>>,
    /// What the status line has been told.
    told: VoiceProgress,
}

pub fn start_or_stop(editor: &mut Editor) {
    if editor.workspace.voicing.take().is_some() {
        return editor.session.say("Stopped making voices. The sequence is as it was");
    }
    editor.with_world(|world| world.get_resource().cloned().unwrap_or_default(), start);
}

fn start(editor: &mut Editor, options: VoiceOptions) {
    let (sequence, assets) = (editor.sequence().clone(), editor.roots.assets.clone());
    let progress = Arc::<Mutex<VoiceProgress>>::default();
    let watched = Arc::downgrade(&progress);
    let work = move || record(&[sequence], &assets, &options, |now| report(&watched, now));
    match std::thread::Builder::new().name("director voices".into()).spawn(work) {
        Ok(thread) => {
            editor.workspace.voicing = Some(Voicing { thread, progress, told: default() });
            editor.session.say("Making voices…");
        }
        Err(error) => editor.session.warn(format!("Cannot make voices: {error}")),
    }
}

fn report(progress: &Weak<Mutex<VoiceProgress>>, now: VoiceProgress) -> ControlFlow<()> {
    let Some(progress) = progress.upgrade() else { return ControlFlow::Break(()) };
    *progress.lock().unwrap_or_else(PoisonError::into_inner) = now;
    ControlFlow::Continue(())
}

pub(super) fn is_under_way(workspace: Res<Workspace>) -> bool {
    workspace.voicing.is_some()
}

pub(super) fn tend(mut editor: Editor) {
    let Workspace { voicing, input, .. } = &mut *editor.workspace;
    // An edit in the middle of a drag would end that drag's undo step.
    let is_busy = input.is_pressing || input.is_typing || editor.controls.is_mid_gesture;
    if let Some(done) = voicing.take_if(|it| it.thread.is_finished() && !is_busy) {
        let crashed = |_| Err(VoiceError::Program("the work crashed".into()));
        let outcome = done.thread.join().unwrap_or_else(crashed);
        if let Err(error) = outcome.and_then(|recorded| give(&mut editor, &recorded)) {
            editor.session.warn(format!("Cannot make voices: {error}"));
            editor.open_notice("Cannot make voices", [error]);
        }
        editor.redraw.0 = true;
    } else if let Some(Voicing { progress, told, .. }) = voicing {
        let now = *progress.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(told, now) != now {
            editor.session.say(format!("Making voices… {} of {}", now.done, now.total));
            editor.redraw.0 = true;
        }
    }
}

fn give(editor: &mut Editor, recorded: &Recorded) -> Result<(), VoiceError> {
    let files = recorded.new_files.clone();
    editor.with_world(move |world| sound_files::reread(world, &files), |_, ()| {});
    let mut sequence = editor.sequence().clone();
    let (added, made) = (recorded.apply(&mut sequence, &editor.kinds)?.added_secs, recorded.made);
    let (is_same, is_film) = (sequence == *editor.sequence(), sequence.nests());
    if !is_same && !editor.apply_named("Add scratch voices", Edit::Replace(sequence.into())) {
        return Ok(());
    }
    editor.session.say(match made {
        0 if is_same && is_film => {
            "No line here needs a voice. Open each scene to voice its lines".into()
        }
        0 if is_same => "No line needs a new voice".into(),
        _ => format!("Scratch voices made: {made}. The sequence is {added:.1} s longer"),
    });
    if !recorded.notices.is_empty() {
        editor.open_notice("Please check these voices:", &recorded.notices);
    }
    Ok(())
}
