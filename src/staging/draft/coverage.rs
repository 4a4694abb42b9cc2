//! The camera setups that could film each beat.

use std::collections::HashMap;

use bevy::prelude::*;

use super::{Style, beats::Beat, showing::Seen, step::FocusKind};
use crate::{
    base::dice::dice,
    set::EntityId,
    staging::{
        cinematography::{Blocking, Body, Moment, Placed, Request, View},
        recipes::Recipe,
    },
};

/// How far a setup may be from its first choice, unless there is no other.
const USUAL_LIMIT: f32 = 7.0;

pub(super) type SetupId = usize;

pub(super) struct Setup {
    pub placed: Placed,
    /// `None` for the designer's own shot.
    pub recipe: Option<Recipe>,
    pub subject: Option<EntityId>,
    pub is_group: bool,
    /// Whether nothing could be found that the set allows.
    pub is_blind: bool,
    /// The way that it looks, halfway through the beat that it was placed for.
    pub heading: Vec3,
    /// What it shows, if that is the same at any time.
    pub fixed_view: Option<View>,
}

/// Tells the ways that a head points apart, since that turns while all stand still.
pub(super) fn look_key(body: &Body) -> IVec3 {
    (body.look * 20.0).round().as_ivec3()
}

/// While all stand still, a request with the same key has the same answer.
type Key = (usize, &'static str, EntityId, Vec<EntityId>, [i32; 8], IVec3);

pub(super) struct Coverage<'a> {
    pub blocking: &'a Blocking<'a>,
    pub aspect: f32,
    pub style: Style,
    pub seed: u64,
    pub setups: Vec<Setup>,
    placed: HashMap<Key, Option<SetupId>>,
    pub seen: Seen,
}

impl<'a> Coverage<'a> {
    pub fn new(blocking: &'a Blocking, aspect: f32, style: Style, seed: u64) -> Self {
        let (setups, placed, seen) = default();
        Self { blocking, aspect, style, seed, setups, placed, seen }
    }

    /// From 0 to 1, by the seed.
    pub fn chance(&self, roll: [usize; 2]) -> f32 {
        (dice(dice(self.seed, roll[0]), roll[1]) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn view(&self, setup: SetupId, moment: &Moment) -> View {
        let setup = &self.setups[setup];
        setup.fixed_view.unwrap_or_else(|| moment.view(&setup.placed.baked))
    }

    fn add(&mut self, placed: Placed, request: Option<&Request>, is_blind: bool) -> SetupId {
        let shot = &placed.shot;
        let is_fixed = request.is_some()
            && shot.camera_keys().len() == 1
            && shot.targets().all(|(field, it)| field == "lens" || it.entity_name().is_none());
        let named = || {
            shot.targets().find_map(|(_, it)| self.blocking.set.entities.find(it.entity_name()?))
        };
        let view = self.blocking.view(&placed.baked, shot.start + shot.duration / 2.0);
        self.setups.push(Setup {
            heading: view.0.rotation * Vec3::NEG_Z,
            fixed_view: is_fixed.then_some(view),
            recipe: request.map(|it| it.recipe),
            subject: request.map(|it| it.subject).or_else(named),
            is_group: request
                .is_some_and(|it| !it.others.is_empty() && it.recipe != Recipe::OverTheShoulder),
            is_blind,
            placed,
        });
        self.setups.len() - 1
    }

    fn key(&self, request: &Request, limit: f32) -> Option<Key> {
        let still = self.blocking.stillness(&request.span).filter(|_| !request.recipe.moves())?;
        let body =
            self.blocking.body(request.subject, request.span.start.midpoint(request.span.end));
        let front = request.attention.unwrap_or(body.front);
        let side = request.side.map_or(Vec3::ZERO, |(line, side)| line.across(side));
        let (round, needs_face) = (request.round.unwrap_or(999.0), f32::from(request.needs_face));
        let numbers =
            [front.x, front.z, side.x, side.z, request.hand, round, limit.min(999.0), needs_face];
        let numbers = numbers.map(|it| (it * 100.0) as i32);
        Some((
            still,
            request.recipe.name(),
            request.subject,
            request.others.clone(),
            numbers,
            look_key(&body),
        ))
    }

    /// A setup for each of `requests` that the set allows.
    fn place<'r>(
        &mut self,
        requests: impl IntoIterator<Item = &'r Request>,
        limit: f32,
    ) -> Vec<SetupId> {
        self.place_each(requests, limit).into_iter().flatten().collect()
    }

    fn place_each<'r>(
        &mut self,
        requests: impl IntoIterator<Item = &'r Request>,
        limit: f32,
    ) -> Vec<Option<SetupId>> {
        let known = |it: &'r Request| {
            let key = self.key(it, limit);
            (it, key.as_ref().and_then(|key| self.placed.get(key).copied()), key)
        };
        let all: Vec<_> = requests.into_iter().map(known).collect();
        let new: Vec<_> =
            all.iter().filter(|(_, known, _)| known.is_none()).map(|(it, ..)| *it).collect();
        let mut placed = self.blocking.place_each(&new, limit).into_iter();
        let setup = |(request, known, key): (_, Option<_>, Option<Key>)| {
            let found =
                known.unwrap_or_else(|| Some(self.add(placed.next()??, Some(request), false)));
            self.placed.extend(key.map(|key| (key, found)));
            found
        };
        all.into_iter().map(setup).collect()
    }

    /// The setups that a shot which starts with `beat` could have. The flag says whether its direction could be followed.
    pub fn candidates(
        &mut self,
        beat: &Beat,
        before: Option<&Beat>,
        moments: &[Moment],
    ) -> (Vec<SetupId>, bool) {
        if let Some(placed) = beat.kept.clone().and_then(Placed::new) {
            return (vec![self.add(placed, None, false)], true);
        }
        let Some(subject) = beat.focus.subject.filter(|_| beat.kept.is_none()) else {
            return (Vec::new(), true);
        };
        let directed = self.directed(beat, subject);
        let mut found = self.place(&directed, f32::MAX);
        let is_obeyed = directed.is_empty() || !found.is_empty();
        if found.is_empty() {
            let is_on_again =
                before.is_some_and(|it| it.line != beat.line && it.focus.subject == Some(subject));
            let requests = self.usual(beat, subject, is_on_again);
            // All at once, which keeps every core busy.
            let placed = self.place_each(&requests, USUAL_LIMIT);
            for side in [1.0, -1.0] {
                let on_side = || requests.iter().filter(|it| it.hand == side);
                let near = requests.iter().zip(&placed).filter(|(it, _)| it.hand == side);
                let near: Vec<_> = near.filter_map(|(_, setup)| *setup).collect();
                // Each side needs some shot of the subject, or the line could not be kept to.
                let is_single =
                    |it: &&Request| it.others.is_empty() && it.recipe != Recipe::CloseUp;
                let has_subject = near.iter().any(|&it| self.setups[it].subject == Some(subject));
                let is_talk = beat.focus.kind == FocusKind::Line;
                if is_talk && !near.iter().any(|&it| self.shows_face(it, beat, moments)) {
                    let faces = on_side().filter(|it| {
                        it.others.is_empty() && it.round.is_none() && it.recipe != Recipe::Wide
                    });
                    let faces: Vec<_> =
                        faces.map(|it| Request { needs_face: true, ..it.clone() }).collect();
                    found.extend(self.place(&faces, 2.0 * USUAL_LIMIT));
                }
                found.extend(near);
                found.extend(
                    self.place(on_side().filter(is_single).filter(|_| !has_subject), f32::MAX),
                );
            }
        }
        if found.is_empty() {
            let request = Request::new(Recipe::Medium, subject, beat.span.clone(), self.aspect);
            let last_resort = self.place([&request], f32::MAX).pop().or_else(|| {
                self.place([&Request { recipe: Recipe::CloseUp, ..request.clone() }], f32::MAX)
                    .pop()
            });
            found.extend(last_resort.or_else(|| {
                Some(self.add(self.blocking.place_blindly(&request)?, Some(&request), true))
            }));
        }
        found.dedup();
        (found, is_obeyed)
    }
}
