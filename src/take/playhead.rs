//! Where each take is, and moving it on by a frame.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    ClockSource, IsTimeStepped, LoopMode, PlayOptions, Playback, SequencePlayer, TakeMarker,
    TakeTimeline, TakeWaiting, events::announce_soon, travel::Position, waits::Waits,
};
use crate::{
    curve::moments::{has_come, just_before},
    timeline::{PlacedMarker, Timeline},
};

/// Where a take is in this frame, and how it got there.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// Seconds on the take's clock.
    pub time: f32,
    /// Seconds that it moved, in either direction.
    pub step: f32,
    /// Whether it got here by a start, a seek or a wrap.
    pub jumped: bool,
    /// Whether that wrap was a wait going round.
    pub repeated: bool,
    /// Seconds of the take for each second of real time: 0 in a pause or a scrub.
    pub rate: f32,
    /// Whether a wait keeps it from moving.
    pub is_held: bool,
    /// The clip that it is waiting at.
    pub holding: Option<usize>,
}

impl Moment {
    /// The time that says what is active. What reaches the end is still there in the last frame.
    #[inline]
    pub fn probe(&self, timeline: &Timeline) -> f32 {
        let end = timeline.duration;
        if has_come(end, self.time) && has_come(self.time, end) {
            just_before(end).max(0.0)
        } else {
            self.time
        }
    }
}

/// All of a playhead that lasts from frame to frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Course {
    position: Position,
    waits: Waits,
    rate: f32,
    playback: Playback,
    clock: ClockSource,
    loop_mode: LoopMode,
    /// Whether a bounce has turned it away from the way that it was asked to go.
    is_on_way_back: bool,
}

/// How a playhead came to where it is, if not by moving.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    /// With the seconds of this frame, by the clock, that the take before it left over.
    Start(f64),
    Seek,
    Resume,
}

/// On a [`Take`](super::Take) while one of its files is playing.
///
/// To move it, write to the take's [`SequencePlayer`], or use [`TakeCommands`](crate::TakeCommands).
#[derive(Component)]
pub struct Playhead {
    pub(super) course: Course,
    arrival: Option<Arrival>,
    /// The entity whose `SequencePlayer` steers it.
    pub(crate) player: Option<Entity>,
    /// What that player was last told. Any other number in it is the game's doing.
    published: f32,
    /// The time of the wait that the game was last told of.
    announced: Option<f32>,
}

impl Playhead {
    /// Seconds on the sequence's clock.
    #[inline]
    pub fn secs(&self) -> f32 {
        self.course.position.secs()
    }

    /// Whether a wait is holding it.
    pub fn is_waiting(&self) -> bool {
        self.announced.is_some()
    }

    pub(super) fn new(
        options: &PlayOptions,
        playback: Playback,
        timeline: &Timeline,
        head_start: f64,
    ) -> Self {
        let rate = if options.rate.is_finite() { options.rate } else { 1.0 };
        let natural_start = if rate < 0.0 { timeline.duration } else { 0.0 };
        let start = options.start_at.filter(|t| !t.is_nan()).unwrap_or(natural_start);
        let course = Course {
            position: Position::at(start, timeline),
            waits: default(),
            rate,
            playback,
            clock: options.clock,
            loop_mode: options.loop_mode,
            is_on_way_back: false,
        };
        Self::arriving(course, Arrival::Start(head_start))
    }

    pub(super) fn resume(mut course: Course, timeline: &Timeline) -> Self {
        // A saved game may have been edited, or may be from another version of the file.
        if !(-1.0..=f64::from(timeline.duration)).contains(&course.position.0) {
            course.position = Position::at(course.position.secs(), timeline);
        }
        if !course.waits.is_sound() {
            course.waits.reset();
        }
        course.rate = if course.rate.is_finite() { course.rate } else { 1.0 };
        Self::arriving(course, Arrival::Resume)
    }

    fn arriving(course: Course, arrival: Arrival) -> Self {
        let published = course.position.secs();
        Self { course, arrival: Some(arrival), player: None, published, announced: None }
    }

    /// The rate that it was asked to go at, whichever way a bounce has turned it.
    pub(super) fn asked_rate(&self) -> f32 {
        if self.course.is_on_way_back { -self.course.rate } else { self.course.rate }
    }

    /// What its player was last told.
    pub(super) fn published(&self) -> f32 {
        self.published
    }

    pub(super) fn clock(&self) -> ClockSource {
        self.course.clock
    }

    /// Seconds of waiting that a clip from `start` to `end` has lasted through.
    #[inline]
    pub(crate) fn waited(&self, start: f32, end: f32) -> f64 {
        self.course.waits.waited(start, end, self.secs())
    }

    pub(super) fn seek(&mut self, t: f32, timeline: &Timeline) {
        if !t.is_nan() {
            (self.course.position, self.arrival) = (Position::at(t, timeline), Some(Arrival::Seek));
            self.course.waits.reset();
        }
    }

    pub(super) fn go_on(&mut self, timeline: &Timeline) {
        self.course.waits.go_on(self.course.position.secs(), timeline);
    }

    /// Goes to the end that it was asked to go toward, and reports the markers that are still to come on the way.
    pub(super) fn skip(&mut self, timeline: &Timeline, mut report: impl FnMut(&PlacedMarker)) {
        let end = if self.asked_rate() < 0.0 { 0.0 } else { timeline.duration };
        let Course { position, is_on_way_back, .. } = &mut self.course;
        if matches!(self.arrival, Some(Arrival::Start(_))) {
            position.touch(timeline, &mut report);
        }
        if *is_on_way_back {
            position.0 = end.into();
        } else {
            position.move_to(end.into(), timeline, &mut report);
        }
    }

    /// Takes in what the game has written to the player.
    #[inline]
    pub(super) fn read(&mut self, player: &SequencePlayer, timeline: &Timeline) {
        if player.is_seeking || player.playhead != self.published {
            self.seek(player.playhead, timeline);
            self.published = player.playhead;
        }
        let course = &mut self.course;
        if player.rate.is_finite() && player.rate != course.rate {
            course.is_on_way_back &= (player.rate < 0.0) == (course.rate < 0.0);
            course.rate = player.rate;
        }
        (course.playback, course.clock, course.loop_mode) =
            (player.playback, player.clock, player.loop_mode);
    }

    /// Tells the player where the take is. Says whether that is a change.
    #[inline]
    pub(crate) fn write(&mut self, player: &mut SequencePlayer) -> bool {
        let Course { rate, playback, clock, loop_mode, .. } = self.course;
        let now = (self.secs(), rate, self.is_waiting());
        let has_changed = (player.playhead, player.rate, player.is_waiting) != now;
        (player.playhead, player.rate, player.is_waiting) = now;
        (player.playback, player.clock, player.loop_mode) = (playback, clock, loop_mode);
        (self.published, player.is_seeking) = (now.0, false);
        has_changed
    }

    /// Moves by one frame. Gives the seconds of it, by the clock, that are left over if the take has played out.
    #[inline]
    fn advance(
        &mut self,
        (delta, speed): (f64, f32),
        timeline: &Timeline,
        moment: &mut Moment,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> Option<f64> {
        let Course { position, waits, rate, playback, loop_mode, is_on_way_back, .. } =
            &mut self.course;
        let (arrival, is_playing) = (self.arrival.take(), *playback == Playback::Playing);
        // The frame of a start or a seek shows exactly that moment.
        let secs = match arrival {
            None => delta,
            Some(Arrival::Start(head_start)) => {
                position.touch(timeline, report);
                head_start
            }
            Some(Arrival::Seek | Arrival::Resume) => 0.0,
        };
        let travel = if is_playing { secs * f64::from(*rate) } else { 0.0 };
        // What a take owes for ending a hair early is no reason for the next to run backward.
        let step = if secs < 0.0 {
            position.0 += travel;
            default()
        } else {
            waits.advance(position, travel, *loop_mode, timeline, report)
        };
        if step.reversed {
            (*rate, *is_on_way_back) = (-*rate, !*is_on_way_back);
        }
        let stop = waits.waiting(timeline);
        let is_resumed = arrival == Some(Arrival::Resume);
        *moment = Moment {
            time: position.secs().min(timeline.duration),
            step: travel.abs() as f32,
            jumped: arrival.is_some() || step.wrapped || step.repeated,
            repeated: step.repeated && !step.wrapped && arrival.is_none(),
            rate: if is_playing { *rate * speed } else { 0.0 },
            is_held: step.is_held || (is_resumed && stop.is_some_and(|stop| !stop.repeats)),
            holding: stop.map(|stop| stop.clip),
        };
        step.overrun.map(|overrun| overrun / f64::from(rate.abs()))
    }
}

/// The takes that have played out in this frame, each with the seconds that it had left over.
#[derive(Resource, Default)]
pub(crate) struct PlayedOut(pub Vec<(Entity, f64)>);

impl PlayedOut {
    pub fn is_any(played_out: Res<Self>) -> bool {
        !played_out.0.is_empty()
    }

    /// The seconds that `take` had left over, if it has played out.
    pub fn overrun(&self, take: Entity) -> Option<f64> {
        self.0.iter().find(|(ended, _)| *ended == take).map(|(_, overrun)| *overrun)
    }
}

#[derive(SystemParam)]
pub(super) struct Playheads<'w, 's> {
    commands: Commands<'w, 's>,
    takes:
        Query<'w, 's, (Entity, &'static mut Playhead, &'static mut Moment, &'static TakeTimeline)>,
    players: Query<'w, 's, &'static mut SequencePlayer>,
    played_out: ResMut<'w, PlayedOut>,
    virtual_time: Option<Res<'w, Time<Virtual>>>,
    real_time: Option<Res<'w, Time<Real>>>,
    is_stepped: Res<'w, IsTimeStepped>,
}

impl Playheads<'_, '_> {
    fn advance(&mut self, is_due: impl Fn(&Playhead) -> bool) {
        let of_game = (self.virtual_time.as_ref())
            .map_or((0.0, 1.0), |time| (time.delta_secs_f64(), time.effective_speed()));
        let real = (self.real_time.as_ref().map_or(0.0, |time| time.delta_secs_f64()), 1.0);
        let real = if self.is_stepped.0 { of_game } else { real };
        for (take, mut playhead, mut moment, timeline) in &mut self.takes {
            if !is_due(&playhead) {
                continue;
            }
            let player = playhead.player.and_then(|player| self.players.get_mut(player).ok());
            if let Some(player) = &player {
                playhead.read(player, timeline);
            }
            let clock = if playhead.course.clock == ClockSource::Real { real } else { of_game };
            let commands = &mut self.commands;
            let mut report =
                |marker: &PlacedMarker| announce_soon(commands, marker.event(take, false));
            if let Some(overrun) = playhead.advance(clock, timeline, &mut moment, &mut report) {
                self.played_out.0.push((take, overrun));
            }
            let stop = playhead.course.waits.waiting(timeline);
            if let Some(stop) = stop.filter(|stop| playhead.announced != Some(stop.at)) {
                announce_soon(commands, TakeWaiting { take, name: stop.name.clone() });
            }
            playhead.announced = stop.map(|stop| stop.at);
            if let Some(mut player) = player
                && playhead.write(player.bypass_change_detection())
            {
                player.set_changed();
            }
        }
    }
}

impl PlacedMarker {
    pub(crate) fn event(&self, take: Entity, is_skipped: bool) -> TakeMarker {
        TakeMarker {
            take,
            sequence: self.sequence,
            name: self.name.clone(),
            time: self.time,
            is_skipped,
        }
    }
}

pub(super) fn advance_all(mut playheads: Playheads) {
    playheads.played_out.0.clear();
    playheads.advance(|_| true);
}

/// Gives the takes that have begun since the playheads moved the rest of this frame.
pub(crate) fn advance_new(world: &mut World) {
    let is_new =
        |playhead: &Playhead| matches!(playhead.arrival, Some(Arrival::Start(_) | Arrival::Resume));
    fn advance(In(is_due): In<fn(&Playhead) -> bool>, mut playheads: Playheads) {
        playheads.advance(is_due);
    }
    _ = world.run_system_cached_with(advance, is_new);
}
