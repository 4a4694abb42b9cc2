//! Shots to choose from: several of one recipe, others in the place of a shot, and the usual ones for a talk.

use std::ops::Range;

use bevy::prelude::*;

use super::{BROKEN_RULE, Cinematographer, LineOfAction, Request, ShootError, Sight, View};
use crate::{
    character::Proportions,
    sequence::{Shot, eval::CameraSnapshot},
    set::EntityId,
    staging::recipes::Recipe,
};

/// Degrees round its subject by which a camera must differ from another to be worth showing.
const OTHER_ANGLE: f32 = 22.0;
/// Seconds by which the cut to a speaker comes before their first word, and that a shot lasts at least.
const LEAD: f32 = 0.25;
const BRIEFEST: f32 = 0.5;
/// The sizes of shot, from the closest, each with how many subjects high it is.
const LADDER: [(Recipe, f32); 4] = [
    (Recipe::CloseUp, Proportions::CLOSE_UP),
    (Recipe::Medium, Proportions::MEDIUM),
    (Recipe::Wide, Proportions::WIDE),
    (Recipe::Establishing, 3.2),
];

/// A shot on offer, and what it shows.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub shot: Shot,
    pub view: CameraSnapshot,
}

/// How a shot is to differ from the one that it replaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Angle,
    Wider,
    Closer,
}

/// One speaker's lines in a row, and whom they are said to.
pub(crate) struct Turn {
    pub speaker: String,
    pub listener: Option<String>,
    pub span: Range<f32>,
}

impl Cinematographer<'_> {
    /// Up to `count` shots for a recipe, the best first, each from an angle of its own. Their views are those at `t`.
    pub(crate) fn candidates(
        &self,
        recipe: Recipe,
        subject: &str,
        other: Option<&str>,
        span: Range<f32>,
        t: f32,
        count: usize,
    ) -> Result<Vec<Candidate>, ShootError> {
        let others = Vec::from_iter(
            other.filter(|_| recipe.takes_two()).map(|it| self.find(it)).transpose()?,
        );
        let request =
            self.request(recipe.or_medium(others.is_empty()), self.find(subject)?, others, span);
        self.angles(&request, Vec::new(), t, count)
    }

    /// `taken` are the views in the middle of shots that these must differ from.
    fn angles(
        &self,
        request: &Request,
        mut taken: Vec<View>,
        t: f32,
        count: usize,
    ) -> Result<Vec<Candidate>, ShootError> {
        let middle = request.span.start.midpoint(request.span.end);
        let (face, mut found) = (self.blocking.body(request.subject, middle).face, Vec::new());
        while found.len() < count {
            let is_taken = |view: View| {
                taken.iter().any(|it| {
                    (it.eye() - face).angle_between(view.eye() - face) < OTHER_ANGLE.to_radians()
                })
            };
            let limit =
                if found.is_empty() && taken.is_empty() { f32::MAX } else { 2.0 * BROKEN_RULE };
            let repeats = |view| if is_taken(view) { limit } else { 0.0 };
            let Some(shot) =
                self.best(request, limit, |it| repeats(self.blocking.view(&it.baked, middle)))
            else {
                break;
            };
            let shot = self.tied(request, shot.shot);
            let [Some(own), Some(view)] = [middle, t].map(|t| self.blocking.view_of(&shot, t))
            else {
                break;
            };
            taken.push(own);
            found.push(Candidate { shot, view: view.0 });
        }
        Some(found).filter(|it| !it.is_empty()).ok_or_else(|| self.no_clear_view(request))
    }

    /// Shots that could take the place of `shot`. None if it is of nobody, or is as wide or as close as any recipe.
    pub(crate) fn instead_of(
        &self,
        shot: &Shot,
        change: Change,
        t: f32,
        count: usize,
    ) -> Result<Vec<Candidate>, ShootError> {
        let (span, middle) = (shot.start..shot.end(), shot.start + shot.duration / 2.0);
        let Some(view) = self.blocking.view_of(shot, middle) else { return Ok(Vec::new()) };
        let in_view = self.subjects(shot, &view, middle);
        let Some((&subject, others)) = in_view.split_first() else { return Ok(Vec::new()) };
        let body = self.blocking.body(subject, middle);
        let size = body.size_of(view.height_at(body.face)).max(0.01);
        let is_named =
            |it: &&Recipe| shot.name.as_ref().is_some_and(|name| name.starts_with(it.name()));
        let named = Recipe::ALL.iter().find(is_named).copied();
        let off = |step: &usize| bevy::math::FloatOrd(ops::ln(LADDER[*step].1 / size).abs());
        let step = LADDER
            .iter()
            .position(|it| Some(it.0) == named)
            .or((0..LADDER.len()).min_by_key(off))
            .unwrap_or(0);
        let recipe = match change {
            Change::Angle => {
                named.filter(|it| !(it.takes_two() && others.is_empty())).or(Some(LADDER[step].0))
            }
            Change::Wider => LADDER.get(step + 1).map(|it| it.0),
            Change::Closer => step.checked_sub(1).map(|it| LADDER[it].0),
        };
        let Some(recipe) = recipe else { return Ok(Vec::new()) };
        let others = others.iter().copied().take(usize::from(recipe.takes_two())).collect();
        let mut request = self.request(recipe, subject, others, span);
        if change == Change::Angle {
            return self.angles(&request, vec![view], t, count);
        }
        // Only the size changes.
        let round = body.front.xz().angle_to((view.eye() - body.face).xz()).to_degrees();
        (request.round, request.hand) =
            (Some(round.abs()).filter(|it| it.is_finite()), -round.signum());
        let first =
            self.placed(&request, f32::MAX, |_| 0.0).ok_or_else(|| self.no_clear_view(&request))?;
        let (own, shot) =
            (self.blocking.view(&first.baked, middle), self.tied(&request, first.shot));
        let first = Candidate { view: self.blocking.view_of(&shot, t).unwrap_or(own).0, shot };
        let rest =
            self.angles(&Request { round: None, ..request }, vec![own], t, count.saturating_sub(1));
        Ok([first].into_iter().chain(rest.unwrap_or_default()).collect())
    }

    /// Whom `shot` is of: the one that it names, then whoever speaks, then the others that it shows, from the middle out.
    fn subjects(&self, shot: &Shot, view: &View, t: f32) -> Vec<EntityId> {
        let (blocking, moment) = (&self.blocking, self.blocking.at(t));
        let entities = &blocking.set.entities;
        let named = shot.targets().find_map(|(_, it)| entities.find(it.entity_name()?));
        let is_whole = |id: &EntityId| {
            entities.all[*id].is_somebody()
                && entities.all[*id].parent.is_none_or(|it| !entities.all[it].is_somebody())
        };
        let people =
            (0..entities.all.len()).filter(is_whole).chain(blocking.figures.iter().copied());
        let is_seen = |id: &EntityId| {
            Some(*id) != named
                && moment.sight(view, &moment.body(*id), self.aspect) == Sight::InView
        };
        let speaker = blocking
            .line_near(t)
            .map(|it| &blocking.lines[it])
            .filter(|it| it.span.contains(&t))
            .map(|it| it.speaker);
        let mut seen: Vec<_> = people.filter(is_seen).collect();
        let ahead = view.0.rotation * Vec3::NEG_Z;
        seen.sort_by_cached_key(|&id| {
            (
                Some(id) != speaker,
                bevy::math::FloatOrd(ahead.angle_between(moment.body(id).face - view.eye())),
                id,
            )
        });
        seen.dedup();
        let in_middle = || {
            blocking
                .set
                .cast(view.eye(), view.eye() + ahead * 100.0, crate::set::Filter::NONE)?
                .owner
        };
        let thing = seen.is_empty().then(in_middle).flatten().map(|it| entities.node_of(it));
        named.or(thing).into_iter().chain(seen).collect()
    }

    /// The turns of those of the sequence's own lines for which `is_wanted`, given a track and a place in it. Each lasts
    /// until the next begins, unless another line or a long silence comes between.
    pub(crate) fn turns(&self, is_wanted: impl Fn((usize, usize)) -> bool) -> Vec<Turn> {
        /// Seconds.
        const LONG_SILENCE: f32 = 2.0;
        let (entities, mut turns, mut is_open) =
            (&self.blocking.set.entities, Vec::<Turn>::new(), false);
        for line in &self.blocking.lines {
            let was_open = std::mem::replace(&mut is_open, line.clip.is_some_and(&is_wanted));
            let (speaker, start) =
                (entities.path_of(line.speaker), (line.span.start - LEAD).max(0.0));
            let last = turns.last_mut().filter(|it| was_open && start < it.span.end + LONG_SILENCE);
            match last {
                _ if !is_open => {}
                Some(last) if last.speaker == speaker || start < last.span.start + BRIEFEST => {
                    last.span.end = last.span.end.max(line.span.end)
                }
                last => {
                    let start = last.map_or(start, |last| {
                        last.span.end = start.max(last.span.end.min(line.span.start));
                        last.span.end
                    });
                    let listener = line.addressee.or(line.partner).map(|it| entities.path_of(it));
                    turns.push(Turn { speaker, listener, span: start..line.span.end });
                }
            }
        }
        turns
    }

    /// Whether `who` stands so far round from `other` at `t` that a turn of the head would not do.
    pub(crate) fn is_turned_from(&self, who: &str, other: &str, t: f32) -> bool {
        /// Degrees.
        const OVER_THE_SHOULDER: f32 = 50.0;
        let [Ok(own), Ok(other)] =
            [who, other].map(|it| self.find(it).map(|id| self.blocking.body(id, t)))
        else {
            return false;
        };
        let round = own.front.xz().angle_to((other.foot - own.foot).xz()).abs();
        own.is_person && own.sunk < 0.1 * own.height && round > OVER_THE_SHOULDER.to_radians()
    }

    /// A shot of the speaker for each of `turns`, all from one side of the line between the two who talk.
    pub(crate) fn cover(&self, turns: &[Turn]) -> Vec<Result<Shot, ShootError>> {
        let pair = |turn: &Turn| {
            let (speaker, listener) =
                (self.find(&turn.speaker).ok()?, self.find(turn.listener.as_ref()?).ok()?);
            Some([speaker.min(listener), speaker.max(listener)])
        };
        let runs = turns.chunk_by(|a, b| pair(a) == pair(b)).flat_map(|run| {
            let from = |side: f32| -> (f32, Vec<_>) {
                let (costs, shots): (Vec<f32>, _) =
                    run.iter().map(|turn| self.reverse_shot(turn, pair(turn), side)).unzip();
                (costs.into_iter().sum(), shots)
            };
            let [left, right] = [1.0, -1.0].map(from);
            if left.0 <= right.0 { left.1 } else { right.1 }
        });
        runs.collect()
    }

    /// With its cost.
    fn reverse_shot(
        &self,
        turn: &Turn,
        pair: Option<[EntityId; 2]>,
        side: f32,
    ) -> (f32, Result<Shot, ShootError>) {
        let speaker = match self.find(&turn.speaker) {
            Ok(speaker) => speaker,
            Err(error) => return (0.0, Err(error)),
        };
        let middle = turn.span.start.midpoint(turn.span.end);
        let feet = pair.map(|it| it.map(|id| self.blocking.body(id, middle).foot));
        let plain = self.request(Recipe::Medium, speaker, Vec::new(), turn.span.clone());
        let on_side = Request {
            side: feet.map(|[a, b]| (LineOfAction(a, b), side)),
            hand: side,
            needs_face: true,
            ..plain.clone()
        };
        let closer = Request { recipe: Recipe::CloseUp, ..on_side.clone() };
        let tries = [
            (on_side.clone(), 0.0),
            (closer, 2.0),
            (Request { side: None, ..on_side }, BROKEN_RULE),
            (plain.clone(), 2.0 * BROKEN_RULE),
        ];
        let found = tries.into_iter().find_map(|(request, cost)| {
            let limit = if request.needs_face { BROKEN_RULE / 2.0 } else { f32::MAX };
            let placed = self.blocking.place(&request, limit, |_| 0.0)?;
            let name = Some(format!("{}: {}", request.recipe.name(), turn.speaker));
            Some((cost + placed.cost, Ok(Shot { name, ..self.tied(&request, placed.shot) })))
        });
        found.unwrap_or_else(|| (4.0 * BROKEN_RULE, Err(self.no_clear_view(&plain))))
    }
}
