//! Where a sequence has each entity of a set at each moment, worked out without playing it.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

use super::{
    postures::Postures,
    stage::{Carrier, SetCast, SetStage},
};
use crate::{
    actors::{Gaze, Reach, Sit, Stand, Walk},
    base::{curve::moments::latest, driven::TransformPart, hierarchy::isometry},
    dialogue::Line,
    sequence::SequenceAsset,
    set::{EntityId, Filter, Set, SetEntity, navigation::Navigator},
    timeline::{
        Next, PlacedClip, Route, Timeline,
        kind::{Motion, MotionNotes, MotionSample, TrackKinds},
        simulator::{Motions, Simulator},
    },
    tracks::SpawnEntity,
};

/// A line of dialogue by somebody in the set.
#[derive(Default)]
pub(crate) struct SpokenLine {
    pub span: Range<f32>,
    pub speaker: EntityId,
    /// The last other speaker, or else the next.
    pub partner: Option<EntityId>,
    /// The figure that the speaker looks at meanwhile.
    pub addressee: Option<EntityId>,
    /// Its track, and its place in that. `None` in a nested file.
    pub clip: Option<(usize, usize)>,
}

/// A set, with a sequence simulated on it. Each moment is reached as a seek reaches it.
pub(crate) struct Blocking<'a> {
    pub set: Set<'a>,
    /// Those who speak, walk or look.
    pub figures: Vec<EntityId>,
    /// In order of their start.
    pub lines: Vec<SpokenLine>,
    pub(super) timeline: Timeline,
    pub(super) cast: SetCast,
    pub(super) motions: Motions,
    pub(super) postures: Postures,
    /// Each with the seconds from which it is the way there. In order, and never empty.
    routes: Vec<(f32, Route)>,
    /// The places of each entity's motions, in order of start.
    moves: BTreeMap<EntityId, Vec<usize>>,
    /// The places of each entity's gazes, in order of start, with whom it looks at.
    pub(super) gazes: BTreeMap<EntityId, Vec<(usize, EntityId)>>,
    /// When anything is on its way somewhere or into a pose, in order and apart.
    travels: Vec<Range<f32>>,
}

/// Whether `clip` keys where its target is.
fn is_keyed(clip: &PlacedClip) -> bool {
    clip.plan()
        .drives
        .iter()
        .any(|it| TransformPart::of_path(&it.path).is_some_and(TransformPart::moves_entity))
}

/// When the walk of `clip`, which ends as `arrival`, is over. A `Sit` goes on long after.
fn walk_end(clip: &PlacedClip, arrival: &MotionSample) -> f32 {
    let own = arrival.stride.seating.map(|it| clip.start + it.walk_secs / clip.clock.rate);
    own.unwrap_or(clip.end)
}

/// Adds the extras that `timeline` spawns to `set`, and finds who plays each role.
fn cast(set: &mut Set, timeline: &Timeline) -> SetCast {
    let (roles, clips) = (&timeline.roles.all, &timeline.clips);
    let mut cast = SetCast {
        entities: roles.iter().map(|it| set.entities.find(&it.name)).collect(),
        extras: (set.entities.all.len(), Vec::new()),
        ..default()
    };
    for (role, named) in roles.iter().enumerate() {
        let Some(clip) = clips.spawning.get(&role).map(|own| &clips.all[own[0]]) else { continue };
        let Some(spawning) = &clip.plan().spawning else { continue };
        let origin = timeline.parts[clip.part].origin.and_then(|it| cast.entities[it]);
        let pose = origin.map_or(spawning.pose, |it| set.entity(it).pose() * spawning.pose);
        let spawn = clip.data::<SpawnEntity>();
        let local = Transform::from_isometry(pose)
            .with_scale(Vec3::splat(spawn.map_or(1.0, |it| it.scale)));
        let extra = match cast.entities[role] {
            // The set has it already, with its model.
            Some(_) if named.copy == 0 && origin.is_none() => continue,
            Some(known) => set.entity(known).placed_at(local),
            None if spawn.is_some_and(|it| !it.scene.is_empty()) => {
                SetEntity::new(&named.name, None, default(), local).of_gltf()
            }
            None => SetEntity::new(&named.name, None, default(), local),
        };
        cast.entities[role] = Some(set.entities.all.len());
        cast.extras.1.push(pose);
        set.add_spawned(extra);
    }
    cast.roles =
        cast.entities.iter().zip(0..).filter_map(|(id, role)| Some(((*id)?, role))).collect();
    cast.roles.sort_unstable();
    cast.carriers = vec![Carrier::Nothing; set.entities.all.len()];
    cast
}

/// A route for each stretch between the forks of `timeline` and the places that they lead to.
fn routes(timeline: &Timeline) -> Vec<(f32, Route)> {
    let ends = timeline.forks().flat_map(|fork| {
        let leads_to = |exit| if let Next::Jump(to) = fork.leads_to(exit) { to } else { fork.end };
        (0..fork.exits.len()).map(leads_to).chain([fork.end])
    });
    let mut starts: Vec<_> = ends.collect();
    starts.sort_by(f32::total_cmp);
    starts.dedup();
    let mut routes = vec![(f32::MIN, Route::default())];
    routes.extend(starts.into_iter().map(|t| (t, Route::reaching(t, timeline, None, |_| None))));
    routes.dedup_by_key(|(_, route)| route.id);
    routes
}

impl<'a> Blocking<'a> {
    /// Without the files that `sequence` nests.
    pub fn new(set: &Set<'a>, sequence: &SequenceAsset, kinds: &TrackKinds) -> Self {
        Self::of_timeline(set, Timeline::of_tracks(sequence, kinds, |_| None), Vec::new())
    }

    /// As [`Self::new`], in which `figures` are people too.
    pub fn with_figures(set: &Set<'a>, sequence: &SequenceAsset, figures: Vec<EntityId>) -> Self {
        let timeline = Timeline::of_tracks(sequence, &TrackKinds::built_in(), |_| None);
        Self::of_timeline(set, timeline, figures)
    }

    /// Seconds that its sequence lasts.
    pub fn secs(&self) -> f32 {
        self.timeline.duration
    }

    /// What it has worked out, for a take to play.
    pub fn into_motions(self) -> (Timeline, Motions) {
        (self.timeline, self.motions)
    }

    /// The set at rest, in which `figures` are people and not scenery.
    pub fn of_cast(set: &Set<'a>, figures: Vec<EntityId>) -> Self {
        Self::of_timeline(set, Timeline::of_tracks(&default(), &default(), |_| None), figures)
    }

    pub(super) fn of_timeline(
        set: &Set<'a>,
        timeline: Timeline,
        mut figures: Vec<EntityId>,
    ) -> Self {
        let mut set = set.clone();
        let mut cast = cast(&mut set, &timeline);
        let is_somebody =
            |role: usize| cast.entities[role].is_some_and(|id| set.entity(id).is_somebody());
        cast.passable =
            timeline.passable_roles(is_somebody).filter_map(|role| cast.entities[role]).collect();
        cast.passable.extend(&figures);
        let in_order =
            timeline.clips.by_start.iter().map(|&index| (index, &timeline.clips.all[index]));
        let clips: Vec<_> = in_order
            .filter_map(|(index, it)| Some((cast.entities[it.target?]?, index, it)))
            .collect();

        let (mut lines, mut moves) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for &(id, index, clip) in &clips {
            let is_line = clip.data::<Line>().is_some();
            if is_line {
                let span = clip.start..clip.end;
                let clip = (clip.part == 0).then_some((clip.source.track, clip.source.index));
                lines.push(SpokenLine { span, speaker: id, clip, ..default() });
            }
            let acts = clip.data::<Walk>().is_some()
                || clip.data::<Gaze>().is_some()
                || clip.data::<Sit>().is_some()
                || clip.data::<Reach>().is_some()
                || clip.data::<Stand>().is_some();
            let motion = clip.plan().motion.as_ref().filter(|it| !it.is_of_cue());
            if is_line || acts || (is_keyed(clip) && set.entity(id).is_character) {
                figures.push(id);
            } else if clip.plan().ride.is_some() {
                cast.carriers[id] = Carrier::Figure;
            } else if (is_keyed(clip) || motion.is_some()) && cast.carriers[id] == Carrier::Nothing
            {
                cast.carriers[id] = Carrier::Prop(id);
            }
            if motion.is_some_and(|it| !it.is_for_end) {
                moves.entry(id).or_default().push(index);
            }
        }
        figures.sort_unstable();
        figures.dedup();
        figures.iter().for_each(|&id| cast.carriers[id] = Carrier::Figure);
        pass_down(&set, &mut cast.carriers);

        let mut gazes = BTreeMap::<_, Vec<_>>::new();
        for &(gazer, index, clip) in clips.iter().filter(|(.., clip)| clip.data::<Gaze>().is_some())
        {
            let at = clip.entities.first().and_then(|&role| cast.entities[role]);
            gazes.entry(gazer).or_default().extend(at.map(|at| (index, at)));
            let first = lines.partition_point(|line| line.span.start < clip.start);
            let during = lines[first..].iter_mut().take_while(|line| line.span.start < clip.end);
            for line in during.filter(|line| line.speaker == gazer) {
                line.addressee = at.filter(|at| figures.binary_search(at).is_ok());
            }
        }
        pair_speakers(lines.iter_mut());
        pair_speakers(lines.iter_mut().rev());

        let (routes, mut motions) = (routes(&timeline), Motions::default());
        let ends = routes.iter().skip(1).map(|(next, _)| *next).chain([f32::MAX]);
        for ((_, route), end) in routes.iter().zip(ends) {
            motions.prepare(&timeline, route.until(end), &mut SetStage { set: &set, cast: &cast });
        }
        let targeted: Vec<_> = clips.iter().map(|&(_, index, _)| index).collect();
        let (postures, travels) = (Postures::of(&set, &timeline, &cast), Vec::new());
        let mut blocking = Self {
            set,
            figures,
            lines,
            timeline,
            cast,
            motions,
            postures,
            routes,
            moves,
            gazes,
            travels,
        };
        let travel = |index: usize| {
            let clip = &blocking.timeline.clips.all[index];
            let walks = || blocking.arrival(index).filter(|it| it.travelled != 0.0);
            let end = if is_keyed(clip) { clip.end } else { walk_end(clip, &walks()?) };
            Some(clip.start..end)
        };
        let mut spans: Vec<_> = targeted.into_iter().filter_map(travel).collect();
        spans.extend(blocking.changes_of_pose());
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        for span in spans {
            match blocking.travels.last_mut().filter(|last| last.end > span.start) {
                Some(last) => last.end = last.end.max(span.end),
                None => blocking.travels.push(span),
            }
        }
        blocking
    }

    pub(super) fn route(&self, t: f32) -> &Route {
        &self.routes[self.routes.partition_point(|(from, _)| *from <= latest(t)).saturating_sub(1)]
            .1
    }

    /// How the motion of the clip at `index` ends.
    pub(super) fn arrival(&self, index: usize) -> Option<MotionSample> {
        let clip = &self.timeline.clips.all[index];
        self.motions.sample(index, self.route(clip.start).until(clip.start), clip.clock.duration)
    }

    /// The motion of the clip at `index`.
    pub(super) fn motion(&self, index: usize) -> Option<(&Motion, MotionNotes)> {
        let start = self.timeline.clips.all[index].start;
        self.motions.whole(index, self.route(start).until(start))
    }

    /// The seconds at which play may branch.
    pub(super) fn forks(&self) -> impl Iterator<Item = f32> {
        self.timeline.forks().map(|fork| fork.end)
    }

    /// The share of the way to the first thing that never moves.
    pub fn cast_at_scenery(&self, from: Vec3, to: Vec3, ignored: Option<EntityId>) -> Option<f32> {
        let filter =
            Filter { ignored, counts: &|owner| self.cast.is_scenery(owner), ..Filter::NONE };
        self.set.cast(from, to, filter).map(|hit| hit.share)
    }

    /// Finds ways round all but its figures and what moves.
    pub fn navigator(&self) -> Navigator<'_> {
        self.cast.obstacles(&self.set).navigator(&self.set)
    }

    /// Whether [`Self::cast_at_scenery`] would find anything.
    pub fn is_scenery_between(&self, from: Vec3, to: Vec3, ignored: Option<EntityId>) -> bool {
        let counts = &|owner| self.cast.is_scenery(owner);
        self.set
            .cast(from, to, Filter { ignored, counts, takes_any: true, ..Filter::NONE })
            .is_some()
    }

    pub fn pose(&self, id: EntityId, t: f32) -> Isometry3d {
        isometry(self.transform(id, t))
    }

    pub fn transform(&self, id: EntityId, t: f32) -> GlobalTransform {
        let stage = &SetStage { set: &self.set, cast: &self.cast };
        let history = self.route(t).until(t);
        Simulator { timeline: &self.timeline, stage, motions: &self.motions, history }
            .place(id)
            .filter(|it| it.affine().is_finite())
            .unwrap_or_else(|| self.set.entity(id).transform())
    }

    /// If `id` is taking steps with something in its hand: how far, in its heights, those may swing that about.
    ///
    /// A still stretch is judged by its middle, which may fall just after a turn. Then it is `afterward`.
    pub(super) fn swing(&self, id: EntityId, t: f32, afterward: f32) -> Option<f32> {
        self.physique(id).filter(|it| !it.held.is_empty())?;
        let (own, clips) = (self.moves.get(&id)?, &self.timeline.clips.all);
        let index = *own[..own.partition_point(|&it| clips[it].start <= t)].last()?;
        let end = self.arrival(index)?;
        let over = walk_end(&clips[index], &end);
        let swing = if t < over { 0.4 } else { afterward };
        (t < over + 0.5 && (end.travelled > 0.0 || end.stride.whole_turn > 0.0)).then_some(swing)
    }

    pub(super) fn props(&self) -> impl Iterator<Item = EntityId> {
        let cast = self.cast.roles.chunk_by(|a, b| a.0 == b.0).map(|roles| roles[0].0);
        cast.filter(|&id| self.cast.carriers[id] == Carrier::Prop(id))
    }

    /// If all stand still throughout `span`, a number that is the same for as long as they do.
    pub fn stillness(&self, span: &Range<f32>) -> Option<usize> {
        let over = self.travels.partition_point(|travel| travel.end <= span.start + 1e-3);
        self.travels.get(over).is_none_or(|next| next.start >= span.end - 1e-3).then_some(over)
    }

    /// The place in `lines` of the one that is heard at `t`, or else of the next, or else of the last.
    pub fn line_near(&self, t: f32) -> Option<usize> {
        let begun = self.lines.partition_point(|line| line.span.start <= t);
        let heard = begun.checked_sub(1).filter(|&last| self.lines[last].span.end > t);
        heard.or(self.lines.len().checked_sub(1).map(|last| begun.min(last)))
    }
}

/// Has each entity move with its parent, unless it moves by itself.
fn pass_down(set: &Set, carriers: &mut [Carrier]) {
    for (id, entity) in set.entities.all.iter().enumerate() {
        let above = entity.parent.map_or(Carrier::Nothing, |parent| carriers[parent]);
        if above == Carrier::Figure || carriers[id] == Carrier::Nothing {
            carriers[id] = above;
        }
    }
}

/// Gives each line that has no partner yet the last other speaker before it in `lines`.
fn pair_speakers<'a>(lines: impl Iterator<Item = &'a mut SpokenLine>) {
    let (mut last, mut before) = (None, None);
    for line in lines {
        if last != Some(line.speaker) {
            (before, last) = (last, Some(line.speaker));
        }
        line.partner = line.partner.or(before);
    }
}
