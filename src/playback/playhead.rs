//! Where each take is, and moving it on by a frame.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    IsTimeStepped, PlayOptions, Playback, SequencePlayer, SlowMotion, TakeMarker, TakeTimeline,
    TakeWaiting, events::announce_soon,
};
use crate::{
    base::{
        clock::ClockSource,
        curve::moments::{has_come, just_before},
    },
    timeline::{
        PlacedMarker, Route, Stop, StopKind, Timeline,
        course::{Branching, Course},
        kind::SequenceFlags,
        travel::Position,
        waits::Conditions,
    },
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
    /// Whether that was a wait going round or a branch, through which music plays on.
    pub repeated: bool,
    /// Seconds of the take for each second of real time: 0 in a pause or a scrub.
    pub rate: f32,
    /// Whether a wait keeps it from moving.
    pub is_held: bool,
    /// The clip that it is waiting at.
    pub holding: Option<usize>,
    /// Seconds that a tool has held it here. A playhead keeps its own count.
    pub held_for: f32,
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

/// How a playhead came to where it is, if not by moving.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    /// With the seconds of this frame, by the clock, that the take before it left over.
    Start(f64),
    Seek,
    Resume,
    /// By an answer, or by a skip that a choice has stopped.
    Branch,
}

/// On a [`Take`](super::Take) while one of its files is playing.
///
/// To move it, write to the take's [`SequencePlayer`], or use [`TakeCommands`](crate::TakeCommands).
#[derive(Component, Clone)]
pub struct Playhead {
    pub(super) course: Course,
    arrival: Option<Arrival>,
    /// The entity whose `SequencePlayer` steers it.
    pub(crate) player: Option<Entity>,
    /// What that player was last told. Any other number in it is the game's doing.
    published: f32,
    /// The time of the wait that the game was last told of.
    announced: Option<f32>,
    /// A repeating wait stays announced while a stop within it holds the playhead.
    announced_repeat: Option<f32>,
    /// See [`Conditions::overruns`].
    overruns: Vec<(usize, f32)>,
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
            branching: Branching::lost(),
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
        Self {
            course,
            arrival: Some(arrival),
            player: None,
            published,
            announced: None,
            announced_repeat: None,
            overruns: Vec::new(),
        }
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
            (self.course.branching.is_lost, self.course.branching.leaves_for) = (true, None);
        }
    }

    pub(super) fn go_on(&mut self, timeline: &Timeline) {
        self.course.waits.go_on(self.course.position.secs(), timeline);
    }

    /// Goes to the end that it was asked to go toward, and reports the markers that are still to come on the way.
    ///
    /// Says whether a choice has stopped it first.
    pub(super) fn skip(
        &mut self,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        mut report: impl FnMut(&PlacedMarker),
    ) -> bool {
        let (is_backward, before) = (self.asked_rate() < 0.0, self.course.position);
        let course = &mut self.course;
        course.find_route(timeline, flags);
        if matches!(self.arrival, Some(Arrival::Start(_))) {
            course.position.touch(timeline, &mut report);
        }
        if course.is_on_way_back {
            course.position.0 = if is_backward { 0.0 } else { timeline.duration.into() };
        } else if is_backward {
            course.position.move_to(0.0, timeline, &mut report);
        } else {
            let is_at_choice = course.skip_forward(timeline, flags, &mut report);
            self.arrival =
                (course.position != before || self.arrival.is_some()).then_some(Arrival::Branch);
            return is_at_choice;
        }
        course.branching.is_lost = true;
        course.find_route(timeline, flags);
        false
    }

    /// Answers the choice that is offered, if it has that option open, and gives its stop.
    pub(super) fn choose<'a>(
        &mut self,
        option: usize,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
        mut report: impl FnMut(&PlacedMarker),
    ) -> Option<&'a Stop> {
        self.course.find_route(timeline, flags);
        let stop = self.course.choose(option, timeline, flags, &mut report)?;
        (self.arrival, self.announced) = (Some(Arrival::Branch), None);
        Some(stop)
    }

    /// The place of the clip whose choice can be answered now.
    pub(crate) fn offered(
        &self,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
    ) -> Option<usize> {
        Some(self.course.offered(timeline, flags)?.clip)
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
        (timeline, flags): (&Timeline, Option<&SequenceFlags>),
        moment: &mut Moment,
        report: &mut impl FnMut(&PlacedMarker),
    ) -> Option<f64> {
        let (course, conditions) =
            (&mut self.course, Conditions { flags, overruns: &self.overruns });
        let (arrival, is_playing) = (self.arrival.take(), course.playback == Playback::Playing);
        course.find_route(timeline, flags);
        // The frame of a start or a seek shows exactly that moment.
        let secs = match arrival {
            None => delta,
            Some(Arrival::Start(head_start)) => {
                course.position.touch(timeline, report);
                head_start
            }
            Some(Arrival::Seek | Arrival::Resume | Arrival::Branch) => 0.0,
        };
        let travel = if is_playing { secs * f64::from(course.rate) } else { 0.0 };
        // What a take owes for ending a hair early is no reason for the next to run backward.
        let step = if secs < 0.0 {
            course.position.0 += travel;
            default()
        } else {
            course.travel(travel, timeline, conditions, report)
        };
        if step.reversed {
            (course.rate, course.is_on_way_back) = (-course.rate, !course.is_on_way_back);
        }
        course.find_route(timeline, flags);
        let stop = course.waits.waiting(timeline);
        let is_resumed = arrival == Some(Arrival::Resume);
        let plays_on = (step.repeated || step.branched) && !step.wrapped && arrival.is_none();
        *moment = Moment {
            time: course.position.secs().min(timeline.duration),
            step: travel.abs() as f32,
            jumped: arrival.is_some() || step.wrapped || step.repeated || step.branched,
            repeated: plays_on || arrival == Some(Arrival::Branch),
            rate: if is_playing { course.rate * speed } else { 0.0 },
            is_held: step.is_held || (is_resumed && stop.is_some_and(|stop| !stop.repeats)),
            holding: stop.or_else(|| course.waits.repeating(timeline)).map(|stop| stop.clip),
            held_for: 0.0,
        };
        step.overrun.map(
            |overrun| if overrun == 0.0 { 0.0 } else { overrun / f64::from(course.rate.abs()) },
        )
    }
}

/// How many timed stops ahead of a playhead are measured in each frame.
const MEASURED_STOPS: usize = 4;

/// Asks the next few timed holds how long they need, which may change with the language.
pub(super) fn measure_holds(
    world: &mut World,
    takes: &mut QueryState<(Entity, &TakeTimeline), With<Playhead>>,
    mut holding: Local<Vec<(Entity, TakeTimeline)>>,
) {
    let with_stops = takes.iter(world).filter(|(_, timeline)| !timeline.stops.is_empty());
    holding.extend(with_stops.map(|(take, timeline)| (take, timeline.clone())));
    for (take, timeline) in holding.drain(..) {
        let Some(mut playhead) = world.get_mut::<Playhead>(take) else { continue };
        let (t, mut overruns) = (playhead.secs(), std::mem::take(&mut playhead.overruns));
        let ahead = timeline.stops[timeline.stops.partition_point(|stop| stop.at < t)..].iter();
        let timed = ahead.take(4 * MEASURED_STOPS).filter(|stop| stop.kind == StopKind::Timed);
        overruns.clear();
        overruns.extend(
            timed.take(MEASURED_STOPS).map(|stop| (stop.clip, timeline.overrun(stop, world))),
        );
        _ = world.get_mut::<Playhead>(take).map(|mut playhead| playhead.overruns = overruns);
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
    takes: Query<
        'w,
        's,
        (
            Entity,
            &'static mut Playhead,
            (&'static mut Moment, &'static mut Route),
            &'static TakeTimeline,
        ),
    >,
    players: Query<'w, 's, &'static mut SequencePlayer>,
    played_out: ResMut<'w, PlayedOut>,
    virtual_time: Option<Res<'w, Time<Virtual>>>,
    real_time: Option<Res<'w, Time<Real>>>,
    is_stepped: Res<'w, IsTimeStepped>,
    slow_motion: Res<'w, SlowMotion>,
    flags: Option<Res<'w, SequenceFlags>>,
}

impl Playheads<'_, '_> {
    fn advance(&mut self, is_due: impl Fn(&Playhead) -> bool) {
        let of_game = (self.virtual_time.as_ref())
            .map_or((0.0, 1.0), |time| (time.delta_secs_f64(), time.effective_speed()));
        let real = (self.real_time.as_ref().map_or(0.0, |time| time.delta_secs_f64()), 1.0);
        let unslowed = self.slow_motion.unslowed.unwrap_or(of_game);
        let real = if self.is_stepped.0 { unslowed } else { real };
        for (take, mut playhead, (mut moment, mut route), timeline) in &mut self.takes {
            if !is_due(&playhead) {
                continue;
            }
            let player = playhead.player.and_then(|player| self.players.get_mut(player).ok());
            if let Some(player) = &player {
                playhead.read(player, timeline);
            }
            let clock = match playhead.course.clock {
                ClockSource::Real => real,
                // A take that slows the world stays in screen time itself.
                ClockSource::Virtual if timeline.clips.world_speeds.is_some() => unslowed,
                ClockSource::Virtual => of_game,
            };
            let commands = &mut self.commands;
            let mut report =
                |marker: &PlacedMarker| announce_soon(commands, marker.event(take, false));
            if let Some(overrun) =
                playhead.advance(clock, (timeline, self.flags.as_deref()), &mut moment, &mut report)
            {
                self.played_out.0.push((take, overrun));
            }
            if route.id != playhead.course.branching.route.id {
                *route = playhead.course.branching.route.clone();
            }
            let waits = &playhead.course.waits;
            let repeating = waits.repeating(timeline);
            let stop = waits.waiting(timeline).filter(|stop| stop.kind != StopKind::Timed);
            let stop = stop.or(repeating);
            let told = [playhead.announced, playhead.announced_repeat];
            if let Some(stop) = stop.filter(|stop| !told.contains(&Some(stop.at))) {
                announce_soon(commands, TakeWaiting { take, name: stop.name.clone() });
            }
            playhead.announced = stop.map(|stop| stop.at);
            playhead.announced_repeat = repeating.map(|stop| stop.at);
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
