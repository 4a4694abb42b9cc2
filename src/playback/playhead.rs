//! Where each take is, and moving it on by a frame.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    IsTimeStepped, Playback, SequencePlayer, TakeMarker, TakeMotions, TakeTimeline, TakeWaiting,
    events::announce_soon, slow_motion::SlowMotion,
};
use crate::{
    base::{
        clock::ClockSource,
        curve::moments::{has_come, just_before},
    },
    timeline::{
        PlacedMarker, Route, Stop, StopKind, Timeline,
        kind::SequenceFlags,
        simulator::{Conditions, Course, Report, Step},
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
    /// Seconds for which it has been held where it is. A tool's take has no `playhead`.
    pub fn held_here(&self, playhead: Option<&Playhead>) -> f32 {
        playhead.map_or(self.held_for, |it| it.course.waits.waited_at(self.time) as f32)
    }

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
    /// Its player's, unless that is no number.
    pub(super) rate: f32,
    /// Whether a bounce has turned it away from the way that it was asked to go.
    pub(super) is_on_way_back: bool,
    /// Seconds of the timeline by which it is ahead of the clock that it follows.
    lead: f64,
    /// Markers ahead that fired before its game was saved, and so are passed once in silence.
    pub(super) spent: Vec<String>,
    /// What its player was last told. Any other number in it is the game's doing.
    pub(super) published: f32,
    /// The time of the wait that the game was last told of.
    announced: Option<f32>,
    /// A repeating wait stays announced while a stop within it holds the playhead.
    announced_repeat: Option<f32>,
    /// See [`Conditions::overruns`].
    overruns: Vec<(usize, f32)>,
}

/// Leaves out each of `spent` once.
fn unspent<'a>(spent: &'a mut Vec<String>, mut report: impl Report + 'a) -> impl Report + 'a {
    move |marker: &PlacedMarker| match spent.iter().position(|name| *name == marker.name) {
        Some(place) => _ = spent.swap_remove(place),
        None => report(marker),
    }
}

/// One frame of a clock.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    pub secs: f64,
    /// The clock's seconds for each real one.
    pub speed: f32,
}

impl Playhead {
    /// Seconds on the sequence's clock.
    #[inline]
    pub fn secs(&self) -> f32 {
        self.course.secs()
    }

    /// Seconds of its sequence that it has come through, with its loops and the files before this one.
    ///
    /// Waits and long translations add none, so it means the same on every machine. Another take keeps in step with
    /// this one by [`SequencePlayer::follow`].
    pub fn played(&self) -> f64 {
        self.course.position.played
    }

    /// Whether a wait is holding it.
    pub fn is_waiting(&self) -> bool {
        self.announced.is_some()
    }

    /// At where `player` says to start, `head_start` seconds of the clock ago.
    pub(super) fn new(player: &SequencePlayer, timeline: &Timeline, head_start: f64) -> Self {
        let (mut course, rate) =
            (Course::default(), if player.rate.is_finite() { player.rate } else { 1.0 });
        course.seek(
            player.start_at().unwrap_or(if rate < 0.0 { timeline.duration } else { 0.0 }),
            timeline,
        );
        Self {
            published: course.secs(),
            course,
            arrival: Some(Arrival::Start(head_start)),
            rate,
            is_on_way_back: false,
            lead: 0.0,
            spent: Vec::new(),
            announced: None,
            announced_repeat: None,
            overruns: Vec::new(),
        }
    }

    /// Goes on from `course`, whose markers have fired.
    pub(super) fn resume(&mut self, course: Course) {
        (self.course, self.arrival) = (course, Some(Arrival::Resume));
    }

    /// Whether it has begun, and has not yet reported the markers of its first moment.
    pub(super) fn is_starting(&self) -> bool {
        matches!(self.arrival, Some(Arrival::Start(_)))
    }

    /// The rate that it was asked to go at, whichever way a bounce has turned it.
    pub(super) fn asked_rate(&self) -> f32 {
        if self.is_on_way_back { -self.rate } else { self.rate }
    }

    /// Seconds of waiting that a clip from `start` to `end` has lasted through.
    #[inline]
    pub(crate) fn waited(&self, start: f32, end: f32) -> f64 {
        self.course.waits.waited(start, end, self.secs())
    }

    pub(super) fn seek(&mut self, t: f32, timeline: &Timeline) {
        if !t.is_nan() {
            self.course.seek(t, timeline);
            (self.arrival, self.lead) = (Some(Arrival::Seek), 0.0);
        }
    }

    pub(super) fn go_on(&mut self, timeline: &Timeline) {
        self.course.waits.go_on(self.course.secs(), timeline);
    }

    /// Goes to the end that it was asked to go toward, and reports the markers that are still to come on the way.
    ///
    /// Says whether a choice has stopped it first.
    pub(super) fn skip(
        &mut self,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        report: impl Report,
    ) -> bool {
        let (is_backward, is_starting, before) =
            (self.asked_rate() < 0.0, self.is_starting(), self.course.position);
        let (course, report) = (&mut self.course, &mut unspent(&mut self.spent, report));
        course.find_route(timeline, Conditions::playing(flags));
        if is_starting {
            course.position.touch(timeline, report);
        }
        if !is_backward && !self.is_on_way_back {
            let is_at_choice = course.skip_forward(timeline, flags, report);
            self.arrival =
                (course.position != before || self.arrival.is_some()).then_some(Arrival::Branch);
            return is_at_choice;
        }
        if !self.is_on_way_back {
            course.position.move_to(0.0, timeline, report);
        }
        course.seek(if is_backward { 0.0 } else { timeline.duration }, timeline);
        course.find_route(timeline, Conditions::playing(flags));
        false
    }

    /// Answers the choice that is offered, if it has that option open, and gives its stop.
    pub(super) fn choose<'a>(
        &mut self,
        option: usize,
        timeline: &'a Timeline,
        flags: Option<&SequenceFlags>,
        report: impl Report,
    ) -> Option<&'a Stop> {
        self.course.find_route(timeline, Conditions::playing(flags));
        let stop =
            self.course.choose(option, timeline, flags, &mut unspent(&mut self.spent, report))?;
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
    pub(super) fn read(&mut self, player: &mut SequencePlayer, timeline: &Timeline) {
        if std::mem::take(&mut player.is_seeking) || player.playhead != self.published {
            self.seek(player.playhead, timeline);
            self.published = player.playhead;
        }
        if player.rate != self.rate && player.rate.is_finite() {
            self.is_on_way_back &= (player.rate < 0.0) == (self.rate < 0.0);
            self.rate = player.rate;
        }
    }

    /// Tells the player where the take is. Says whether that is a change.
    #[inline]
    pub(super) fn write(&mut self, player: &mut SequencePlayer) -> bool {
        let now = (self.secs(), self.rate, self.is_waiting());
        let has_changed = (player.playhead, player.rate, player.is_waiting) != now;
        (player.playhead, player.rate, player.is_waiting) = now;
        (self.published, player.is_seeking) = (now.0, false);
        has_changed
    }

    /// Changes the seconds that it would `travel` by its own clock, to keep in step with one that has `played`.
    ///
    /// Says whether it is catching up.
    #[cold]
    fn keep_in_step(&mut self, travel: &mut f64, played: Option<f64>, timeline: &Timeline) -> bool {
        /// Seconds within which two takes are in step.
        const IN_STEP: f64 = 1e-5;
        let Some(played) = played else {
            let waited = self.lead.min(travel.abs());
            (self.lead, *travel) = (self.lead - waited, *travel - waited.copysign(*travel));
            return false;
        };
        let (behind, waits) = (played - self.played(), &self.course.waits);
        self.lead = (-behind).max(0.0);
        if behind > IN_STEP {
            *travel = behind.copysign(self.rate.into());
        } else if waits.waiting(timeline).or(waits.repeating(timeline)).is_none() {
            *travel = 0.0;
        }
        behind > IN_STEP
    }

    /// Moves by one frame, and says where it is. If it has played out, also gives the clock's seconds that are left over.
    #[inline]
    fn advance(
        &mut self,
        player: &mut SequencePlayer,
        tick: Tick,
        timeline: &Timeline,
        flags: Option<&SequenceFlags>,
        report: impl Report,
    ) -> (Moment, Option<f64>) {
        let (arrival, is_playing) = (self.arrival.take(), player.playback == Playback::Playing);
        // The frame of a start or a seek shows exactly that moment.
        let secs = match arrival {
            None => tick.secs,
            Some(Arrival::Start(head_start)) => head_start,
            Some(Arrival::Seek | Arrival::Resume | Arrival::Branch) => 0.0,
        };
        let mut travel = if is_playing { secs * f64::from(self.rate) } else { 0.0 };
        let is_following = is_playing && (player.followed.is_some() || self.lead > 0.0);
        let is_catching_up =
            is_following && self.keep_in_step(&mut travel, player.followed.take(), timeline);
        let own = Conditions {
            overruns: &self.overruns,
            loop_mode: player.loop_mode,
            ..Conditions::playing(flags)
        };
        let (course, conditions) =
            (&mut self.course, if is_catching_up { own.catching_up() } else { own });
        course.find_route(timeline, conditions);
        let step = {
            let report = &mut unspent(&mut self.spent, report);
            if let Some(Arrival::Start(_)) = arrival {
                course.position.touch(timeline, report);
            }
            // The file before ended a hair early, so this one starts that much later.
            if secs < 0.0 && !is_catching_up {
                course.position.time += travel;
                Step::default()
            } else {
                course.travel(travel, timeline, conditions, report)
            }
        };
        if step.reversed {
            (self.rate, self.is_on_way_back) = (-self.rate, !self.is_on_way_back);
        }
        course.find_route(timeline, conditions);
        let stop = course.waits.waiting(timeline);
        let is_resumed = arrival == Some(Arrival::Resume);
        let plays_on = (step.repeated || step.branched) && !step.wrapped && arrival.is_none();
        let moment = Moment {
            time: course.secs().min(timeline.duration),
            step: travel.abs() as f32,
            jumped: arrival.is_some() || step.wrapped || step.repeated || step.branched,
            repeated: plays_on || arrival == Some(Arrival::Branch),
            rate: if is_playing { self.rate * tick.speed } else { 0.0 },
            is_held: step.is_held
                || (is_following && travel == 0.0)
                || (is_resumed && stop.is_some_and(|stop| !stop.repeats)),
            holding: stop.or_else(|| course.waits.repeating(timeline)).map(|stop| stop.clip),
            held_for: 0.0,
        };
        (
            moment,
            step.overrun.map(|left| {
                if left == 0.0 { 0.0 } else { left / f64::from(self.rate.abs()).max(1e-9) }
            }),
        )
    }

    /// The wait that it has just come to, if the game is to be told of one.
    #[inline(always)]
    fn new_wait<'a>(&mut self, timeline: &'a Timeline) -> Option<&'a Stop> {
        let (waits, told) = (&self.course.waits, [self.announced, self.announced_repeat]);
        let repeating = waits.repeating(timeline);
        let stop =
            waits.waiting(timeline).filter(|stop| stop.kind != StopKind::Timed).or(repeating);
        [self.announced, self.announced_repeat] = [stop, repeating].map(|stop| Some(stop?.at));
        stop.filter(|stop| !told.contains(&Some(stop.at)))
    }
}

/// How many timed stops ahead of a playhead are measured in each frame.
const MEASURED_STOPS: usize = 4;
/// The same for those that wait for a motion, of which a crowd has many at once.
const MEASURED_MOTIONS: usize = 256;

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
        let is_timed = |stop: &&Stop| stop.kind == StopKind::Timed;
        let timed = ahead.filter(|it| !it.awaits_motion).take(4 * MEASURED_STOPS).filter(is_timed);
        overruns.clear();
        overruns.extend(
            timed.take(MEASURED_STOPS).map(|stop| (stop.clip, timeline.overrun(stop, world))),
        );
        overruns.extend(motion_overruns(world, take, t));
        _ = world.get_mut::<Playhead>(take).map(|mut playhead| playhead.overruns = overruns);
    }
}

/// The [`Conditions::overruns`] of the stops from `t` on that wait for a motion of `take`.
pub(super) fn motion_overruns(
    world: &World,
    take: Entity,
    t: f32,
) -> impl Iterator<Item = (usize, f32)> {
    let take = world.get_entity(take).ok();
    let parts =
        take.and_then(|it| it.get_components::<(&TakeTimeline, &TakeMotions, &Route)>().ok());
    parts.into_iter().flat_map(move |(timeline, motions, route)| {
        let ahead = &timeline.stops[timeline.stops.partition_point(|stop| stop.at < t)..];
        ahead.iter().take(MEASURED_MOTIONS).filter(|stop| stop.awaits_motion).map(move |stop| {
            // A long frame must not pass a whole walk before that has been worked out.
            let is_to_come = !has_come(timeline.clips.all[stop.clip].start, t);
            let unknown = if is_to_come { f32::INFINITY } else { 0.0 };
            (stop.clip, motions.overrun(stop.clip, route.until(t)).unwrap_or(unknown))
        })
    })
}

/// The takes that have played out in this frame, each with the seconds that it had left over.
#[derive(Resource, Default)]
pub(super) struct PlayedOut(pub Vec<(Entity, f64)>);

impl PlayedOut {
    pub fn is_any(played_out: Res<Self>) -> bool {
        !played_out.0.is_empty()
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Advancing {
    take: Entity,
    playhead: &'static mut Playhead,
    player: &'static mut SequencePlayer,
    moment: &'static mut Moment,
    route: &'static mut Route,
    timeline: &'static TakeTimeline,
}

#[derive(SystemParam)]
pub(super) struct Playheads<'w, 's> {
    commands: Commands<'w, 's>,
    takes: Query<'w, 's, Advancing>,
    played_out: ResMut<'w, PlayedOut>,
    virtual_time: Option<Res<'w, Time<Virtual>>>,
    real_time: Option<Res<'w, Time<Real>>>,
    is_stepped: Res<'w, IsTimeStepped>,
    slow_motion: Res<'w, SlowMotion>,
    flags: Option<Res<'w, SequenceFlags>>,
}

impl Playheads<'_, '_> {
    fn advance(&mut self, is_due: impl Fn(&Playhead) -> bool) {
        let of_game = self
            .virtual_time
            .as_ref()
            .map(|it| Tick { secs: it.delta_secs_f64(), speed: it.effective_speed() });
        let of_game = of_game.unwrap_or(Tick { secs: 0.0, speed: 1.0 });
        let real = Tick {
            secs: self.real_time.as_ref().map_or(0.0, |it| it.delta_secs_f64()),
            speed: 1.0,
        };
        let unslowed = self.slow_motion.unslowed.unwrap_or(of_game);
        let (real, flags) =
            (if self.is_stepped.0 { unslowed } else { real }, self.flags.as_deref());
        for AdvancingItem { take, playhead, mut player, mut moment, mut route, timeline } in
            &mut self.takes
        {
            if !is_due(&playhead) {
                continue;
            }
            let (playhead, timeline, commands) =
                (playhead.into_inner(), &***timeline, &mut self.commands);
            let written = player.bypass_change_detection();
            playhead.read(written, timeline);
            let tick = match written.clock {
                ClockSource::Real => real,
                // A take that slows the world stays in screen time itself.
                ClockSource::Virtual
                    if timeline.clips.effect::<crate::timeline::WorldShare>().is_some() =>
                {
                    unslowed
                }
                ClockSource::Virtual => of_game,
            };
            let report = |marker: &PlacedMarker| announce_soon(commands, marker.event(take, false));
            let overrun;
            (*moment, overrun) = playhead.advance(written, tick, timeline, flags, report);
            if let Some(overrun) = overrun {
                self.played_out.0.push((take, overrun));
            }
            if route.id != playhead.course.route.id {
                *route = playhead.course.route.clone();
            }
            if let Some(stop) = playhead.new_wait(timeline) {
                announce_soon(commands, TakeWaiting { take, name: stop.name.clone() });
            }
            if playhead.write(written) {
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
pub(super) fn advance_new(world: &mut World) {
    let is_new =
        |playhead: &Playhead| matches!(playhead.arrival, Some(Arrival::Start(_) | Arrival::Resume));
    fn advance(In(is_due): In<fn(&Playhead) -> bool>, mut playheads: Playheads) {
        playheads.advance(is_due);
    }
    _ = world.run_system_cached_with(advance, is_new);
}
