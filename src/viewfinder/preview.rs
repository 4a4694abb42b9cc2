//! Holding the camera while the viewfinder is up, and showing the take as the game will.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Controls, ViewfinderSession};
use crate::{
    DirectorPhase, DirectorState,
    authoring::{LATEST, shots, within},
    camera::Stage,
    eval::CameraPose,
    lend::lend,
    player::{ClockSource, Leaves, Moment, Screening},
};

#[derive(Resource, Default)]
pub(super) struct Preview {
    screening: Option<Screening>,
    moment: Moment,
    /// Seconds. It is the moment's time, except in a glimpse.
    playhead: f32,
    armed_shot: usize,
}

pub(super) fn is_holding(preview: Res<Preview>) -> bool {
    preview.screening.is_some()
}

pub(super) fn let_go(world: &mut World) {
    if let Some(screening) = world.resource_mut::<Preview>().screening.take() {
        screening.end(world, 0.0, Leaves::Nothing);
    }
    lend(world, |world, stage: &mut Stage| stage.release(world));
    // It may only be making way for an export.
    let is_up = world.resource::<DirectorState>().phase == DirectorPhase::Viewfinder;
    *world.resource_mut::<DirectorState>() = DirectorState {
        phase: if is_up { DirectorPhase::Viewfinder } else { default() },
        ..default()
    };
    world.resource_mut::<Controls>().is_piloting |= !is_up;
    let mut session = world.resource_mut::<ViewfinderSession>();
    session.playing = false;
    session.end_gesture();
    session.autosave();
}

/// Takes in what the game wrote to the session, and runs the preview's clock.
pub(super) fn advance(world: &mut World) {
    let dt = ClockSource::Real.delta(world) as f32;
    let Preview { moment: shown, playhead: last, armed_shot, .. } = *world.resource::<Preview>();
    let mut session = world.resource_mut::<ViewfinderSession>();
    session.notice_outside_change();
    let under_playhead = |session: &ViewfinderSession| {
        shots::under(&session.sequence, session.playhead).unwrap_or(0)
    };
    if session.armed_shot != armed_shot
        && session.armed_shot != under_playhead(&session)
        && let Some(start) = session.sequence.shots.get(session.armed_shot).map(|shot| shot.start)
    {
        session.scrub_to(start);
    }
    session.playhead = within(session.playhead, 0.0, LATEST);
    let mut jumped = session.playhead != last;
    let step = if session.playing && !jumped { dt * session.speed } else { 0.0 };
    if session.playing {
        let end = session.baked().duration();
        session.playhead += step;
        if let Some(range) = session.looped.clone().map(|range| range.start..range.end.min(end))
            && !range.is_empty()
            && session.playhead >= range.end
        {
            session.playhead =
                range.start + (session.playhead - range.end) % (range.end - range.start);
            jumped = true;
        }
        session.playhead = session.playhead.min(end);
        session.playing = session.playhead < end;
    }
    // Keying snaps the playhead to a frame, which must not throw away the view that was flown to.
    if step > 0.0
        || (session.playhead - last).abs() > crate::authoring::one_frame(&session.sequence) * 0.51
    {
        session.follow_take();
    }
    session.armed_shot = under_playhead(&session);
    let (playhead, time) = (session.playhead, session.glimpse.unwrap_or(session.playhead));
    jumped |= step == 0.0 && time != shown.time;
    let mut moment = Moment {
        time,
        step,
        jumped,
        rate: f32::from(session.playing) * session.speed,
        ..default()
    };
    let (armed_shot, baked) = (session.armed_shot, session.baked().clone());

    let screening = world.resource_mut::<Preview>().screening.take();
    let mut screening = screening.unwrap_or_else(|| lend(world, possess));
    if !Arc::ptr_eq(&screening.sequence, &baked) {
        screening.replace_sequence(world, baked);
        // A damped aim would otherwise stand still, and hide the edit.
        moment.jumped |= step == 0.0;
    }
    screening.cue(world, moment);
    *world.resource_mut::<Preview>() =
        Preview { screening: Some(screening), moment, playhead, armed_shot };
}

pub(super) fn film(world: &mut World) {
    lend(world, |world, stage: &mut Stage| {
        let moment = world.resource::<Preview>().moment;
        let Some(mut screening) = world.resource_mut::<Preview>().screening.take() else { return };
        stage.track_gameplay(world);
        if !Stage::can_film(world, screening.anchor) {
            screening.anchor = stage.spare_camera(world, |name| screening.sequence.cuts_to(name));
        }
        let (mut pose, is_cut) = screening.compose(world, stage, moment);
        let mut session = world.resource_mut::<ViewfinderSession>();
        let is_glimpse = session.glimpse.is_some();
        let free_view = session.free_view.filter(|_| !is_glimpse);
        if !is_glimpse {
            session.rig_space = screening.rig_space;
        }
        if let Some(view) = &free_view {
            pose = CameraPose::from_snapshot(view).with_lens(pose.lens());
            // Away from the take's own path, its focus would only blur the view.
            pose.dof =
                pose.dof.filter(|_| view.position.distance(screening.steady.position) < 0.01);
        }
        stage.show(world, &pose, screening.framing(world), is_cut);
        if !is_glimpse {
            world.resource_mut::<Controls>().view = free_view.unwrap_or(screening.steady);
        }
        world.resource_mut::<DirectorState>().set_if_neq(DirectorState {
            phase: DirectorPhase::Viewfinder,
            camera: stage.filming(),
            live_camera: stage.gameplay(),
            anchor: Some(screening.anchor),
        });
        world.resource_mut::<Preview>().screening = Some(screening);
    });
}

/// Takes the camera at the current view, or the one that the game has named.
fn possess(world: &mut World, stage: &mut Stage) -> Screening {
    stage.hold(world);
    let baked = world.resource::<ViewfinderSession>().baked().clone();
    let named =
        world.resource::<DirectorState>().camera.filter(|&camera| Stage::can_film(world, camera));
    let anchor = named.unwrap_or_else(|| stage.spare_camera(world, |name| baked.cuts_to(name)));
    let view = named.and_then(|camera| stage.own_view(world, camera));
    let view = view.unwrap_or_else(|| stage.on_screen(world, anchor).snapshot());
    let is_piloting = world.resource::<Controls>().is_piloting;
    let mut session = world.resource_mut::<ViewfinderSession>();
    session.free_view = Some(view);
    if !is_piloting {
        session.follow_take();
    }
    Screening::new(world, stage, baked, anchor, &default(), None)
}
