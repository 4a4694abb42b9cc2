//! Once the playheads have moved: which takes there are, who plays their roles, and which clips are under them.

use bevy::{
    ecs::{archetype::Archetypes, component::ComponentIdFor, entity_disabling::Disabled},
    prelude::*,
};

use super::{
    EndedTakes, Moment, Take, TakeRank, TakeTimeline,
    names::{Bindings, NameIndex},
};
use crate::{
    base::{driven::Precedence, schedules::Awake, warnings::Warnings},
    timeline::{PlacedClip, Route, Timeline},
};

/// Bound entities that are checked in each frame for a `Name::set`, which tells no observer.
const RENAME_CHECKS_PER_FRAME: usize = 16;

/// The clips under one take's playhead.
#[derive(Component, Default)]
pub(crate) struct ClipsInPlay {
    /// Their places among the timeline's clips, in order.
    pub clips: Vec<usize>,
    /// The bits of their kinds.
    pub kinds: u64,
    /// How many of the clips' edges had come when they were listed, and the route's id.
    edge: Option<(usize, u32)>,
}

impl ClipsInPlay {
    /// Those whose data is a `K`.
    pub fn of_kind<'a, K: 'static>(
        &'a self,
        timeline: &'a Timeline,
    ) -> impl Iterator<Item = (&'a PlacedClip, &'a K)> {
        let clips = self.clips.iter().map(|&clip| &timeline.clips.all[clip]);
        clips.filter_map(|clip| Some((clip, clip.data()?)))
    }
}

/// What all the takes have under their playheads, so that a system with nothing to do visits none of them.
#[derive(Resource, Default)]
pub(crate) struct Survey {
    /// The playing takes in order of precedence, the winner last.
    pub takes: Vec<Entity>,
    /// The bits of the kinds that have a clip in play.
    pub kinds: u64,
    pub has_cutscene: bool,
    pub has_effects: bool,
    pub has_rides: bool,
    pub(super) has_channels: bool,
    pub(super) has_stops: bool,
    pub(super) has_spawns: bool,
    pub has_motions: bool,
    has_missing_names: bool,
    pub(super) roles: usize,
}

pub(super) fn survey(
    mut takes: Query<(
        (Entity, &TakeTimeline, &Moment, &Route, Option<&TakeRank>),
        (&mut ClipsInPlay, &mut Precedence, &mut Bindings),
    )>,
    mut survey: ResMut<Survey>,
    mut warnings: ResMut<Warnings>,
    names: Query<&Name>,
) {
    let mut now = Survey { takes: std::mem::take(&mut survey.takes), ..default() };
    let (mut count, mut is_reordered) = (0, false);
    for ((_, timeline, moment, route, rank), (mut in_play, mut precedence, mut bindings)) in
        &mut takes
    {
        let rank = rank.map_or(0, |rank| rank.0);
        if in_play.edge.is_none() || precedence.rank != rank {
            (precedence.rank, is_reordered) = (rank, true);
        }
        let (probe, clips) = (moment.probe(timeline), &timeline.clips);
        let edge = Some((clips.edges.reached(probe), route.id));
        if in_play.edge != edge {
            let ClipsInPlay { clips: listed, .. } = &mut *in_play;
            listed.clear();
            listed.extend(clips.active.at(probe));
            let has_begun =
                |clip: &&usize| route.until(moment.time).leg_of(clips.all[**clip].start).is_some();
            listed.extend(clips.staying.iter().filter(has_begun));
            listed.sort_unstable();
            listed.dedup();
            let kinds =
                listed.iter().fold(0, |kinds, &clip| kinds | clips.all[clip].source.kind_bit);
            (in_play.kinds, in_play.edge) = (kinds, edge);
        }
        if bindings.has_doubt(moment.time, precedence.has_screen) {
            bindings.warn(moment.time, precedence.has_screen, &names, &mut warnings);
        }
        now.kinds |=
            in_play.kinds | moment.holding.map_or(0, |clip| clips.all[clip].source.kind_bit);
        now.has_cutscene |= precedence.has_screen;
        now.has_effects |= clips.has_effects();
        now.has_rides |= !clips.riding.is_empty();
        now.has_channels |= !clips.channels.all.is_empty();
        now.has_stops |= !timeline.stops.is_empty();
        now.has_spawns |= !clips.spawning.is_empty();
        now.has_motions |= !clips.channels.motions.is_empty();
        now.has_missing_names |= bindings.has_missing();
        (now.roles, count) = (now.roles + bindings.entities.len(), count + 1);
    }
    if is_reordered || count != now.takes.len() {
        let mut order: Vec<_> =
            takes.iter().map(|((take, ..), (_, precedence, _))| (*precedence, take)).collect();
        order.sort_unstable();
        now.takes = order.into_iter().map(|(_, take)| take).collect();
    }
    *survey = now;
}

/// Looks at a few more names for one that was changed in place.
pub(super) fn check_renames(
    survey: Res<Survey>,
    mut index: ResMut<NameIndex>,
    takes: Query<&Bindings>,
    names: Query<&Name>,
    archetypes: &Archetypes,
    name: ComponentIdFor<Name>,
    mut turn: Local<usize>,
) {
    for _ in 0..survey.roles.min(RENAME_CHECKS_PER_FRAME) {
        *turn = turn.wrapping_add(1);
        let (round, take) = (*turn / survey.takes.len(), survey.takes[*turn % survey.takes.len()]);
        if let Some((role, entity)) =
            takes.get(take).ok().and_then(|bindings| bindings.in_turn(round))
        {
            index.check_carrier(role, entity, &names);
        }
    }
    if survey.has_missing_names {
        index.look_for_renamed(&names, archetypes, name.get());
    }
}

pub(super) fn have_names_changed(index: Res<NameIndex>, mut seen: Local<u64>) -> bool {
    std::mem::replace(&mut *seen, index.version()) != index.version()
}

pub(super) fn check_bindings(world: &mut World, takes: &mut QueryState<(Entity, &Bindings)>) {
    let index = world.resource::<NameIndex>();
    let due = takes.iter(world).filter(|(_, bindings)| !bindings.is_checked(index));
    for take in due.map(|(take, _)| take).collect::<Vec<_>>() {
        Bindings::of(world, take, |world, bindings| bindings.check(world));
    }
}

pub(super) fn end_frame(
    takes: Query<(), (Or<(With<Take>, With<TakeTimeline>)>, Allow<Disabled>)>,
    mut awake: ResMut<Awake>,
    mut ended: ResMut<EndedTakes>,
    mut index: ResMut<NameIndex>,
) {
    ended.0.clear();
    if takes.is_empty() {
        awake.count_down();
        index.clear();
    } else {
        awake.wake();
    }
}
