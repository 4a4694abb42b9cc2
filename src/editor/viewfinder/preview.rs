//! Holding the camera while the viewfinder is up, and showing the sequence as the game will.

use std::{mem, sync::Arc, task::Poll};

use bevy::prelude::*;

use super::{Controls, ViewfinderSession};
use crate::{
    base::{clock::ClockSource, curve::moments::has_come, lend::lend, warnings::Warnings},
    camera::CameraHandoff,
    editor::authoring::{LATEST, Silenced, shots, within},
    playback::{
        Moment, TimelineLoad,
        screen::{Composed, DirectorPhase, DirectorState, ScreenOwner, Tool, ToolView},
    },
    sequence::{
        SequenceAsset,
        eval::{CameraPose, CompiledSequence},
    },
    timeline::{
        PlacedMarker, Stop, StopKind, Timeline,
        kind::SequenceFlags,
        simulator::{Conditions, Course},
    },
};

#[derive(Resource, Default)]
pub(super) struct Preview {
    view: Option<ToolView>,
    draft: Draft,
    /// Seconds that were shown.
    shown: f32,
    /// Seconds. It is what was shown, except for a thumbnail or a trial. In `f64`, so that a long preview does not drift.
    playhead: f64,
    armed_shot: usize,
    /// The way by which the playhead has come.
    course: Course,
}

/// The document that is being edited, on its way to a timeline.
#[derive(Default)]
struct Draft {
    /// The version that `load` is of. `None` when a file that it nests has changed.
    sequence: Option<Arc<CompiledSequence>>,
    load: TimelineLoad,
    timeline: Option<Arc<Timeline>>,
    is_loading: bool,
    /// A version of the document, the lanes that were silenced, and that version without them.
    audible: Option<(Arc<CompiledSequence>, Silenced, Arc<CompiledSequence>)>,
}

impl Draft {
    /// What the preview plays of the session's sequence.
    fn audible(&mut self, session: &mut ViewfinderSession) -> Arc<CompiledSequence> {
        self.audible.take_if(|(whole, silenced, _)| {
            !Arc::ptr_eq(whole, session.previewed().1) || *silenced != session.preview.silenced
        });
        let bake = || {
            (
                session.previewed().1.clone(),
                session.preview.silenced.clone(),
                session.bake_audible(),
            )
        };
        self.audible.get_or_insert_with(bake).2.clone()
    }

    /// The timeline of `sequence`. While its nested files load, or if they are refused, it plays without them.
    fn timeline(&mut self, world: &mut World, sequence: Arc<CompiledSequence>) -> Arc<Timeline> {
        let is_new = !self.sequence.as_ref().is_some_and(|old| Arc::ptr_eq(old, &sequence));
        // The old load keeps files and sounds in memory until the new one has taken them over.
        let _old = is_new.then(|| {
            let load = TimelineLoad::draft(world, sequence.clone(), self.timeline.clone());
            (self.sequence, self.is_loading) = (Some(sequence), true);
            (mem::replace(&mut self.load, load), self.timeline.take())
        });
        if self.is_loading {
            self.is_loading = self.load.poll(world).is_pending();
            match self.load.poll_files(world) {
                Poll::Ready(Ok(timeline)) => self.timeline = Some(timeline),
                Poll::Ready(Err(reason)) => {
                    world.resource_mut::<Warnings>().say(reason.to_string())
                }
                Poll::Pending => {}
            }
        }
        self.timeline.get_or_insert_with(|| self.load.without_nested(world)).clone()
    }
}

pub(super) fn is_holding(preview: Res<Preview>) -> bool {
    preview.view.is_some()
}

pub(super) fn let_go(world: &mut World) {
    let mut preview = world.resource_mut::<Preview>();
    preview.draft = default();
    if let Some(view) = preview.view.take() {
        view.close(world);
    }
    // It may only be making way for an export.
    let is_up = world.resource::<DirectorState>().phase == DirectorPhase::Viewfinder;
    world.resource_mut::<Controls>().is_piloting |= !is_up;
    let mut session = world.resource_mut::<ViewfinderSession>();
    (session.playing, session.preview.trial) = (false, None);
    session.end_gesture();
    session.finish_writing();
}

pub(super) fn notice_nested_changes(
    mut events: MessageReader<AssetEvent<SequenceAsset>>,
    mut preview: ResMut<Preview>,
) {
    if events.read().filter(|event| preview.draft.load.is_outdated_by(event)).count() > 0 {
        preview.draft.sequence = None;
    }
}

/// Whether the playhead may do anything but go straight on.
fn needs_course(timeline: &Timeline) -> bool {
    timeline.has_forks() || timeline.stops.iter().any(|stop| stop.awaits_motion)
}

/// Takes in what the game wrote to the session, and runs the preview's clock.
pub(super) fn advance(world: &mut World, mut stated: Local<Vec<String>>) {
    let dt = ClockSource::Real.delta(world);
    let Preview { shown, playhead: exact, armed_shot, .. } = *world.resource::<Preview>();
    let last = exact as f32;
    let mut course = mem::take(&mut world.resource_mut::<Preview>().course);
    let Preview { view, draft, .. } = world.resource::<Preview>();
    let steered = draft.timeline.clone().filter(|it| needs_course(it));
    let overruns = view.as_ref().map_or_else(Vec::new, |it| it.take.overruns(world, last));
    let flags = steered.as_ref().map(|_| SequenceFlags::with(world.get_resource(), &course.raised));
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
    let (route_names, mut jumped) = (session.preview.route.clone(), session.playhead != last);
    // It waits only for walks, and takes the stated option or else the first.
    let answer = |fork: &Stop| {
        let stated = route_names.iter().find_map(|name| fork.exit_called(name));
        stated.or(fork.open_exits(flags.as_ref()).next()).filter(|_| fork.kind == StopKind::Answer)
    };
    let conditions = Conditions {
        waits_for_game: false,
        overruns: &overruns,
        answer: &answer,
        ..Conditions::playing(flags.as_ref())
    };
    let step = if session.playing && !jumped { dt * f64::from(session.preview.speed) } else { 0.0 };
    let mut playhead = if jumped { session.playhead.into() } else { exact + step };
    let (mut has_played_on, mut is_held) = (step > 0.0, false);
    if session.playing {
        let mut end = session.previewed().1.duration();
        if let Some(timeline) = steered.filter(|it| step > 0.0 && last < it.duration) {
            if course.secs() != last {
                course.seek(last, &timeline);
                course.find_route(&timeline, conditions);
            }
            let moved = course.travel(step, &timeline, conditions, &mut |_: &PlacedMarker| {});
            if moved.branched || moved.overrun.is_none() {
                playhead = course.position.time;
            }
            (jumped, is_held) = (jumped || moved.branched, moved.is_held);
            // The other file is previewed by opening it.
            end = course.leaves_for.take().map_or(end, |_| course.secs());
            course.position.time = playhead;
        }
        if let Some(range) =
            session.preview.looped.clone().map(|range| range.start..range.end.min(end))
            && !range.is_empty()
            && has_come(range.end, playhead as f32)
        {
            let [from, to] = [range.start, range.end].map(f64::from);
            (playhead, jumped) = (from + (playhead - to).max(0.0) % (to - from), true);
            has_played_on = false;
        }
        session.playing = !has_come(end, playhead as f32);
        playhead = if session.playing { playhead } else { end.into() };
        session.playhead = playhead as f32;
    }
    // Keying snaps the playhead to a frame, which must not throw away the view that was flown to.
    if step > 0.0
        || (session.playhead - last).abs()
            > crate::editor::authoring::one_frame(&session.sequence) * 0.51
    {
        session.follow_sequence();
    }
    session.armed_shot = under_playhead(&session);
    let tried = session.preview.trial.as_mut().map(|trial| trial.advance(dt as f32));
    let time = session.preview.thumbnail_time.or(tried).unwrap_or(session.playhead);
    jumped |= step == 0.0 && time != shown;
    let mut moment = Moment {
        time,
        step: step as f32,
        jumped,
        is_held,
        rate: f32::from(session.playing) * session.preview.speed,
        ..default()
    };
    let armed_shot = session.armed_shot;

    let Preview { view, mut draft, .. } = mem::take(&mut *world.resource_mut::<Preview>());
    let baked = draft.audible(&mut world.resource_mut::<ViewfinderSession>());
    let timeline = draft.timeline(world, baked);
    world.resource_mut::<ViewfinderSession>().preview.is_loading_files = draft.is_loading;
    let mut view = view.or_else(|| {
        let is_free = world.resource::<ScreenOwner>().is_free();
        is_free.then(|| lend(world, |world, handoff| possess(world, handoff, timeline.clone())))
    });
    if let Some(view) = &mut view {
        if !Arc::ptr_eq(&view.timeline, &timeline) {
            view.replace_timeline(world, timeline);
            // A damped aim would otherwise stand still, and hide the edit.
            moment.jumped |= step == 0.0;
        }
        if !needs_course(&view.timeline)
            || (!has_played_on && (moment.jumped || route_names != *stated))
        {
            course = Course::default();
            course.seek(time, &view.timeline);
            course.find_route(
                &view.timeline,
                Conditions { flags: world.get_resource(), ..conditions },
            );
        }
        stated.clone_from(&route_names);
        moment.held_for = course.waits.waited_at(time) as f32;
        view.step_to(world, moment);
        view.take.set_route(world, course.route.clone());
    }
    *world.resource_mut::<Preview>() =
        Preview { view, draft, shown: time, playhead, armed_shot, course };
}

pub(super) fn film(world: &mut World) {
    let Some(view) = world.resource_mut::<Preview>().view.take() else { return };
    let is_2d = lend(world, |world, handoff: &mut CameraHandoff| {
        view.film(world, handoff, choose_pose);
        handoff.filming().is_some_and(|camera| crate::camera::is_2d(world, camera))
    });
    world.resource_mut::<Controls>().is_2d = is_2d;
    world.resource_mut::<Preview>().view = Some(view);
}

/// The shot's pose, or the view that the designer has flown to.
fn choose_pose(world: &mut World, Composed { mut pose, steady, .. }: Composed) -> CameraPose {
    let session = world.resource::<ViewfinderSession>();
    if session.preview.thumbnail_time.is_some() {
        return pose;
    }
    let flown_view = session.preview.flown_view;
    if let Some(view) = &flown_view {
        pose = CameraPose::from_snapshot(view).with_lens(pose.lens);
        // Away from the sequence's own path, its focus would only blur the view.
        pose.lens.dof = pose.lens.dof.filter(|_| view.position.distance(steady.position) < 0.01);
    }
    world.resource_mut::<Controls>().view = flown_view.unwrap_or(steady);
    pose
}

/// Takes the camera at the current view, or the one that the game has named.
fn possess(world: &mut World, handoff: &mut CameraHandoff, timeline: Arc<Timeline>) -> ToolView {
    let named = world
        .resource::<DirectorState>()
        .camera
        .filter(|&camera| CameraHandoff::can_film(world, camera));
    let view = ToolView::open(world, handoff, Tool::Viewfinder, named, timeline, default());
    let anchor = world.resource::<ScreenOwner>().anchor().unwrap_or(Entity::PLACEHOLDER);
    let start = named.and_then(|camera| handoff.own_view(world, camera));
    let start = start.unwrap_or_else(|| handoff.on_screen(world, anchor).snapshot());
    let is_piloting = world.resource::<Controls>().is_piloting;
    let mut session = world.resource_mut::<ViewfinderSession>();
    session.preview.flown_view = Some(start);
    if !is_piloting {
        session.follow_sequence();
    }
    view
}
