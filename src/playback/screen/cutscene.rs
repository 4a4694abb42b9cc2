//! What the screen does as a cutscene takes it, plays, and leaves it.

use bevy::prelude::*;

use super::{
    CameraMemory, ScreenOwner, SequenceFinished, SequenceStarted, blend_home::BlendingHome,
    filming::Filming, last_view::note_last_view, owner::Owner,
};
use crate::{
    base::{
        lend::{Lendable, lend},
        schedules::Awake,
    },
    camera::CameraHandoff,
    playback::{
        FinishReason, Improvised, Playhead, SequencePlayer, Take, TakeTimeline,
        turns::{self, Turns},
    },
    timeline::Timeline,
};

/// Runs `step` with the cameras, and then tells the game who has the screen.
///
/// A handoff changes several entities that must agree within one frame.
fn direct<R>(world: &mut World, step: impl FnOnce(&mut World, &mut CameraHandoff) -> R) -> R {
    lend(world, |world, handoff: &mut CameraHandoff| {
        let result = step(world, handoff);
        ScreenOwner::publish(world, handoff);
        result
    })
}

pub(in crate::playback) fn publish(world: &mut World) {
    direct(world, |_, _| {});
}

/// The take of the cutscene that has the screen.
pub(in crate::playback) fn cutscene(world: &World) -> Option<Entity> {
    Some(world.resource::<ScreenOwner>().cutscene()?.take)
}

/// Gives the screen to a file of `take` that is beginning. `memory` is a saved game's.
pub(in crate::playback) fn take(
    world: &mut World,
    take: Entity,
    timeline: &Timeline,
    memory: Option<CameraMemory>,
) {
    let Some(options) = world.get::<Take>(take).map(|it| it.options.clone()) else { return };
    direct(world, |world, handoff| {
        handoff.hold(world);
        let mut named = timeline.cuts.all().iter().map(|&cut| timeline.camera_of(cut));
        let opening = named.next().flatten().filter(|_| named.all(|role| role.is_some()));
        let camera = (Some(take).filter(|&it| CameraHandoff::is_cine(world, it)))
            .or_else(|| handoff.named(world, &timeline.roles.all[opening?].name))
            .unwrap_or_else(|| Filming::spare_camera(world, handoff, timeline, &options));
        let mut filming = Filming::new(world, handoff, take, timeline, camera, &options);
        if let Some(memory) = memory {
            (filming.memory, filming.is_resumed) = (memory, true);
        }
        ScreenOwner::pass(world, handoff, Owner::Cutscene(filming));
        world.write_message(SequenceStarted { take, camera, sequence: filming.sequence });
    });
}

/// Takes the screen from `take`, if that has it. The cameras stay held for whatever comes next, unless it cuts home.
pub(in crate::playback) fn leave(world: &mut World, take: Entity, reason: FinishReason) {
    let Some(filming) = world.resource::<ScreenOwner>().cutscene().filter(|it| it.take == take)
    else {
        return;
    };
    let of_file = world.get::<TakeTimeline>(take).and_then(|it| it.file().sequence.blend_out());
    let blend = world.get::<Take>(take).and_then(|take| take.options.blend_out).or(of_file);
    let clock = world.get::<SequencePlayer>(take).map(|player| player.clock).unwrap_or_default();
    world.write_message(SequenceFinished {
        take,
        camera: filming.anchor,
        sequence: filming.sequence,
        reason,
    });
    lend(world, |world, handoff: &mut CameraHandoff| {
        if reason.is_whole() {
            note_last_view(world, handoff, &filming);
        }
        let mut home = BlendingHome::new(world, handoff, &filming, blend, clock);
        home.has_been_shown = reason == FinishReason::Completed;
        home.leave_out(world.get::<Improvised>(take).map_or(0.0, |it| it.home_from), handoff);
        ScreenOwner::pass(world, handoff, Owner::BlendHome(home));
        let has_nothing_to_show = reason == FinishReason::Skipped && handoff.picture().is_none();
        if has_nothing_to_show
            || matches!(reason, FinishReason::Stopped | FinishReason::Interrupted)
        {
            ScreenOwner::pass(world, handoff, Owner::Gameplay);
        }
    });
}

/// How the picture gets to a shot that has just been written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ShotChange {
    Cut,
    /// From what is on screen.
    Blend,
}

/// Begins anew on the first shot, if `take` has the screen.
pub(in crate::playback) fn change_shot(world: &mut World, take: Entity, change: ShotChange) {
    let filming = world.resource::<ScreenOwner>().cutscene();
    let Some(mut filming) = filming.filter(|it| it.take == take) else { return };
    match change {
        ShotChange::Cut => filming.memory.last_cut = None,
        ShotChange::Blend => {
            filming.memory.live =
                world.resource::<Lendable<CameraHandoff>>().on_screen(world, filming.anchor)
        }
    }
    world.resource_mut::<ScreenOwner>().set_filming(filming);
}

/// Ends the blend home at once.
pub(in crate::playback) fn cut_home(world: &mut World) {
    if world.resource::<ScreenOwner>().blend_home().is_some() {
        direct(world, |world, handoff| ScreenOwner::pass(world, handoff, Owner::Gameplay));
    }
}

/// Takes in what the game has done to the phase, the cameras and the take. Gives the reason to cut home, if there is one.
pub(in crate::playback) fn check(world: &mut World) -> Option<FinishReason> {
    if !world.resource::<ScreenOwner>().is_takes() {
        return None;
    }
    lend(world, |world, handoff: &mut CameraHandoff| {
        let cutscene = world.resource::<ScreenOwner>().cutscene();
        if ScreenOwner::is_reserved(world) {
            return Some(FinishReason::Interrupted);
        } else if cutscene.is_some_and(|filming| world.get::<Playhead>(filming.take).is_none()) {
            return Some(FinishReason::Stopped);
        }
        let replacement = handoff.survive_lost_gameplay(world);
        let own = cutscene.map(|filming| filming.anchor);
        let mut cameras = own.into_iter().chain(replacement).chain(handoff.filming());
        let Some(anchor) = cameras.find(|&camera| CameraHandoff::can_film(world, camera)) else {
            return Some(FinishReason::Interrupted);
        };
        if let Some(filming) = cutscene {
            world.resource_mut::<ScreenOwner>().set_filming(Filming { anchor, ..filming });
        }
        None
    })
}

/// Puts the cutscene's moment on screen, or that of the blend home.
pub(in crate::playback) fn show(world: &mut World) {
    direct(world, |world, handoff| {
        let owner = world.resource::<ScreenOwner>();
        if let Some(mut home) = owner.blend_home() {
            home.present(world, handoff);
            world.resource_mut::<ScreenOwner>().set_blend_home(home);
        } else if let Some(mut filming) = owner.cutscene() {
            handoff.track_gameplay(world);
            filming.present(world, handoff);
            world.resource_mut::<ScreenOwner>().set_filming(filming);
        }
    });
}

pub(in crate::playback) fn has_zoomed_gameplay(
    owner: Res<ScreenOwner>,
    handoff: Res<Lendable<CameraHandoff>>,
) -> bool {
    owner.is_takes() && handoff.has_zoomed_gameplay()
}

/// A game that eases or multiplies its zoom must not start from the cutscene's.
pub(in crate::playback) fn give_back_projection(world: &mut World) {
    lend(world, |world, handoff: &mut CameraHandoff| handoff.give_back_projection(world));
}

pub(super) fn film(world: &mut World) {
    let reason = check(world);
    turns::interrupt(world, reason);
    show(world);
}

/// Moves the blend home on by a frame. It stands still while a cutscene is loading.
pub(super) fn blend_home(world: &mut World) {
    world.resource_mut::<Awake>().wake();
    let is_awaited = Turns::first_waiting(world).is_some();
    let Some(mut home) = world.resource::<ScreenOwner>().blend_home().filter(|_| !is_awaited)
    else {
        return;
    };
    direct(world, |world, handoff| match home.tick(world, handoff) {
        true => ScreenOwner::pass(world, handoff, Owner::Gameplay),
        false => world.resource_mut::<ScreenOwner>().set_blend_home(home),
    });
}
