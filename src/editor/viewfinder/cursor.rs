//! The cursor: locked while piloting, free otherwise, and the game's again on eject.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};

use super::{Controls, is_up};
use crate::playback::screen::DirectorState;

pub(super) fn keep(
    state: Option<Res<DirectorState>>,
    controls: Res<Controls>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    mut games: Local<Option<(CursorGrabMode, bool)>>,
    mut asked: Local<Option<(CursorGrabMode, bool)>>,
) {
    let now = (cursor.grab_mode, cursor.visible);
    let wanted = if is_up(state) {
        games.get_or_insert(now);
        if controls.is_piloting {
            (CursorGrabMode::Locked, false)
        } else {
            (CursorGrabMode::None, true)
        }
    } else {
        *asked = None;
        games.take().unwrap_or(now)
    };
    // A system that refuses the lock puts the mode back, and must not be asked every frame.
    let was_refused =
        *asked == Some(wanted) && now.1 == wanted.1 && wanted.0 == CursorGrabMode::Locked;
    if now != wanted && !was_refused {
        (cursor.grab_mode, cursor.visible) = wanted;
        *asked = Some(wanted);
    }
}
