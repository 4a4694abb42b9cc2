//! The camera setups that could film each beat, and how well each does.

use std::collections::HashMap;

use bevy::prelude::*;

use super::{Style, beats::Beat, step::FocusKind};
use crate::{
    base::dice::dice,
    set::EntityId,
    staging::{
        cinematography::{Blocking, LineOfAction, Moment, Placed, Request, Sight, View},
        recipes::Recipe,
    },
};

/// The cost of a beat in which nobody who matters is seen. It outweighs all matters of taste.
pub(super) const UNSEEN: f32 = 1000.0;
/// How far a setup may be from its first choice, unless there is no other.
const USUAL_LIMIT: f32 = 7.0;

/// The cosine of the angle from its front within which a face is seen, and not just its profile.
const THREE_QUARTERS: f32 = 0.2;

/// The share of the picture beyond which others, in front of a speaker, spoil a shot.
const CROWDED: f32 = 0.4;

pub(super) type SetupId = usize;

pub(super) struct Setup {
    pub placed: Placed,
    /// `None` for the designer's own shot.
    pub recipe: Option<Recipe>,
    pub subject: Option<EntityId>,
    pub is_group: bool,
    /// Whether nothing could be found that the set allows.
    pub is_blind: bool,
    /// What it shows, if that is the same at any time.
    fixed_view: Option<View>,
}

/// While all stand still, a request with the same key has the same answer.
type Key = (usize, &'static str, EntityId, Vec<EntityId>, [i32; 8]);

/// What one setup shows at one moment of a beat.
struct Picture<'a> {
    setup: SetupId,
    view: View,
    moment: &'a Moment<'a>,
    /// The beat's [`Blocking::stillness`].
    still: Option<usize>,
}

impl Picture<'_> {
    /// The cosine of the angle at which the face of `who` is seen, if that faces `toward`, or else ahead.
    fn frontality(&self, who: EntityId, toward: Option<EntityId>) -> f32 {
        let body = self.moment.body(who);
        let ahead = toward.map_or(body.front, |it| self.moment.body(it).foot - body.foot);
        body.frontality(ahead, self.view.eye())
    }
}

pub(super) struct Coverage<'a> {
    pub blocking: &'a Blocking<'a>,
    pub aspect: f32,
    pub style: Style,
    pub seed: u64,
    pub setups: Vec<Setup>,
    placed: HashMap<Key, Option<SetupId>>,
    /// By stillness, setup and entity.
    sights: HashMap<(usize, SetupId, EntityId), Sight>,
    spoilt_faces: HashMap<(usize, SetupId, EntityId), bool>,
}

impl<'a> Coverage<'a> {
    pub fn new(blocking: &'a Blocking, aspect: f32, style: Style, seed: u64) -> Self {
        let (setups, placed, sights, spoilt_faces) = default();
        Self { blocking, aspect, style, seed, setups, placed, sights, spoilt_faces }
    }

    /// From 0 to 1, by the seed.
    pub fn chance(&self, roll: [usize; 2]) -> f32 {
        (dice(dice(self.seed, roll[0]), roll[1]) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn view(&self, setup: SetupId, t: f32) -> View {
        let setup = &self.setups[setup];
        setup.fixed_view.unwrap_or_else(|| self.blocking.view(&setup.placed.baked, t))
    }

    fn add(&mut self, placed: Placed, request: Option<&Request>, is_blind: bool) -> SetupId {
        let shot = &placed.shot;
        let is_fixed = request.is_some()
            && shot.camera_keys().len() == 1
            && shot.targets().all(|(field, it)| field == "lens" || it.entity_name().is_none());
        let named = || {
            shot.targets().find_map(|(_, it)| self.blocking.set.entities.find(it.entity_name()?))
        };
        self.setups.push(Setup {
            fixed_view: is_fixed.then(|| self.blocking.view(&placed.baked, shot.start)),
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
        let own_front = || self.blocking.body(request.subject, request.span.end).front;
        let front = request.attention.unwrap_or_else(own_front);
        let side = request.side.map_or(Vec3::ZERO, |(line, side)| line.across(side));
        let (round, needs_face) = (request.round.unwrap_or(999.0), f32::from(request.needs_face));
        let numbers =
            [front.x, front.z, side.x, side.z, request.hand, round, limit.min(999.0), needs_face];
        let numbers = numbers.map(|it| (it * 100.0) as i32);
        Some((still, request.recipe.name(), request.subject, request.others.clone(), numbers))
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

    /// Whether `setup` shows all of the face of whoever speaks in `beat`.
    fn shows_face(&mut self, setup: SetupId, beat: &Beat, moments: &[Moment]) -> bool {
        let (moment, still) = (&moments[moments.len() / 2], self.blocking.stillness(&beat.span));
        let picture = Picture { setup, view: self.view(setup, moment.t), moment, still };
        beat.focus.subject.filter(|&it| self.setups[setup].subject == Some(it)).is_some_and(|id| {
            picture.frontality(id, beat.focus.toward) > THREE_QUARTERS
                && !self.is_face_spoilt(&picture, id)
        })
    }

    /// A request from one `side`: of the line to `toward` if that is somebody, or else of the subject.
    fn request(
        &self,
        beat: &Beat,
        recipe: Recipe,
        subject: EntityId,
        toward: Option<EntityId>,
        side: f32,
    ) -> Request {
        let body = |id| self.blocking.body(id, beat.span.end - 1e-3);
        let toward = toward.filter(|it| *it != subject);
        // The same line has the same sides, whichever of the two is filmed.
        let pair = toward
            .filter(|&it| body(it).is_person && self.blocking.stillness(&beat.span).is_some());
        let line = pair.map(|other| {
            LineOfAction(body(subject.min(other)).foot, body(subject.max(other)).foot)
        });
        Request {
            attention: toward.filter(|_| body(subject).is_person).map(|it| body(it).face),
            hand: side,
            side: line.map(|line| (line, side)),
            ..Request::new(recipe, subject, beat.span.clone(), self.aspect)
        }
    }

    fn directed(&self, beat: &Beat, own: EntityId) -> Vec<Request> {
        let Some(direction) = beat.direction else { return Vec::new() };
        let subject = direction
            .subject
            .or(beat.focus.toward.filter(|_| direction.other == Some(own)))
            .unwrap_or(own);
        let toward = direction
            .other
            .or(if subject == own { beat.focus.toward } else { Some(own) })
            .filter(|it| *it != subject);
        let is_wide = matches!(direction.recipe, Recipe::Wide | Recipe::Establishing);
        let others = match toward {
            _ if is_wide && direction.subject.is_none() => self.company(beat, subject),
            Some(other) if direction.recipe.takes_two() || direction.other.is_some() => vec![other],
            _ => Vec::new(),
        };
        let recipe = direction.recipe.or_medium(others.is_empty());
        let mut all = Vec::new();
        for side in [1.0, -1.0] {
            let request = Request {
                others: others.clone(),
                ..self.request(beat, recipe, subject, toward, side)
            };
            let rounds = if self.blocking.body(subject, beat.span.start).is_person {
                &[65.0][..]
            } else {
                &[85.0, 140.0]
            };
            all.extend(
                rounds.iter().map(|&round| Request { round: Some(round), ..request.clone() }),
            );
            all.push(request);
        }
        all
    }

    /// Those of the scene who are near enough to `subject` to share a picture.
    fn company(&self, beat: &Beat, subject: EntityId) -> Vec<EntityId> {
        let own = self.blocking.body(subject, beat.span.start);
        let reach = own.size() * if beat.focus.kind == FocusKind::Opening { 12.0 } else { 4.0 };
        let is_near = |id: &EntityId| {
            *id != subject
                && self.blocking.body(*id, beat.span.start).foot.distance(own.foot) < reach
        };
        beat.cast.iter().copied().filter(is_near).collect()
    }

    /// `is_on_again` says that the step before was of the same subject.
    fn usual(&self, beat: &Beat, subject: EntityId, is_on_again: bool) -> Vec<Request> {
        use Recipe::*;
        let (toward, company) =
            (beat.focus.toward.filter(|it| *it != subject), self.company(beat, subject));
        let body = |id| self.blocking.body(id, beat.span.end);
        let partner = toward.filter(|&it| body(it).is_person);
        let apart = partner.map_or(f32::MAX, |it| {
            body(it).foot.distance(body(subject).foot) / body(subject).size()
        });
        let is_still = self.blocking.stillness(&beat.span).is_some();
        let mut all = Vec::new();
        for side in [1.0, -1.0] {
            let mut add = |recipe, (subject, toward), others: &[EntityId], round| {
                all.push(Request {
                    others: others.into(),
                    round,
                    ..self.request(beat, recipe, subject, toward, side)
                })
            };
            let own = (subject, toward);
            if beat.focus.kind == FocusKind::Opening || (beat.opens_scene && beat.kept.is_none()) {
                let own = (subject, company.first().copied());
                add(Establishing, own, &company, None);
                add(Establishing, own, &company, Some(30.0));
                add(Establishing, own, &[], None);
                add(Wide, own, &company, None);
                add(Wide, own, &[], None);
            } else if is_still && beat.focus.kind == FocusKind::Business && partner.is_none() {
                [None, Some(65.0), Some(100.0)]
                    .into_iter()
                    .for_each(|round| add(Wide, own, &[], round));
                add(Medium, own, &[], Some(50.0));
            } else if is_still {
                for (who, other) in [own].into_iter().chain(partner.map(|it| (it, Some(subject)))) {
                    add(Medium, (who, other), &[], None);
                    add(CloseUp, (who, other), &[], None);
                    if let Some(near) = other.filter(|_| apart < 2.5) {
                        add(OverTheShoulder, (who, other), &[near], None);
                    }
                }
                // A second angle, for where the first would be a jump cut.
                if is_on_again {
                    add(Medium, own, &[], Some(58.0));
                }
                if let Some(other) = partner.filter(|_| apart < 4.0) {
                    add(TwoShot, own, &[other], None);
                }
                add(Wide, own, if company.len() > 1 { &company } else { &[] }, None);
            } else {
                [40.0, 125.0].into_iter().for_each(|round| add(Wide, own, &[], Some(round)));
                add(Follow, own, &[], Some(45.0));
                partner.into_iter().for_each(|other| add(Wide, own, &[other], None));
                if beat.focus.kind != FocusKind::Walk {
                    add(Medium, own, &[], None);
                    partner
                        .into_iter()
                        .for_each(|other| add(Medium, (other, Some(subject)), &[], None));
                }
            }
        }
        all
    }

    fn sight(&mut self, picture: &Picture, id: EntityId) -> Sight {
        let Picture { setup, ref view, moment, still } = *picture;
        let key = still.filter(|_| self.setups[setup].fixed_view.is_some());
        let key = key.map(|still| (still, setup, id));
        if let Some(known) = key.and_then(|key| self.sights.get(&key)) {
            return *known;
        }
        let body = moment.body(id);
        let sight = match moment.sight(view, &body, self.aspect) {
            Sight::InView if body.is_person && !view.holds(body.face, self.aspect, 0.9) => {
                Sight::OutOfFrame
            }
            sight => sight,
        };
        self.sights.extend(key.map(|key| (key, sight)));
        sight
    }

    /// As [`Moment::is_spoilt`], or somebody else has come to fill the picture.
    fn is_face_spoilt(&mut self, picture: &Picture, id: EntityId) -> bool {
        let Picture { setup, ref view, moment, still } = *picture;
        let (aspect, body) = (self.aspect, moment.body(id));
        let is_crowded = || moment.foreground(view, &body, aspect).is_some_and(|it| it.0 > CROWDED);
        let look = || moment.is_spoilt(view, &body, aspect) || is_crowded();
        match still.filter(|_| self.setups[setup].fixed_view.is_some() && !moment.is_restless()) {
            Some(still) => *self.spoilt_faces.entry((still, setup, id)).or_insert_with(look),
            None => look(),
        }
    }

    /// The logarithm of how many times `id` fits into the picture's height.
    pub fn size(&self, setup: SetupId, id: EntityId, moment: &Moment) -> f32 {
        let body = moment.body(id);
        ops::ln(body.size_of(self.view(setup, moment.t).height_at(body.face)).max(0.01))
    }

    /// How badly `setup` shows `beat`, which `moments` are of. `is_own` says that it was placed for this beat.
    pub fn cost(&mut self, setup: SetupId, beat: &Beat, moments: &[Moment], is_own: bool) -> f32 {
        let Some(subject) = beat.focus.subject else { return 0.0 };
        if is_own && (beat.kept.is_some() || beat.direction.is_some()) {
            return 0.0;
        }
        let still = self.blocking.stillness(&beat.span);
        let middle = &moments[moments.len() / 2];
        let listener = beat.focus.toward.filter(|&it| middle.body(it).is_person);
        // Once it is in a hand, it is not known just where a prop is.
        let prop = beat.focus.toward.filter(|_| beat.focus.kind == FocusKind::Business);
        let prop = prop.map(|it| self.blocking.body(it, beat.span.start));
        let (own, mut sum, mut last_eye) = (self.setups[setup].subject, 0.0, None);
        for moment in moments {
            let picture = Picture { setup, view: self.view(setup, moment.t), moment, still };
            let eye = picture.view.eye();
            let has_moved = last_eye.replace(eye).is_some_and(|last| last != eye) && !is_own;
            let speaker = self.sight(&picture, subject);
            let mut is_seen = |id: Option<EntityId>| {
                id.is_some_and(|id| self.sight(&picture, id) == Sight::InView)
            };
            let sees_listener = is_seen(listener);
            let sees_own = match own {
                _ if own == Some(subject) => speaker == Sight::InView,
                _ if own == listener => sees_listener,
                _ => is_seen(own),
            };
            let facing = |who: EntityId, other: Option<EntityId>| match moment.body(who).is_person {
                true => picture.frontality(who, other.filter(|_| still.is_some())),
                false => 1.0,
            };
            let is_talk = matches!(beat.focus.kind, FocusKind::Line | FocusKind::Duet);
            let is_of_listener = own == listener && !self.setups[setup].is_group;
            // A listener stands in for the speaker only with a face that is seen whole.
            let sees_listener = sees_listener
                && listener
                    .filter(|_| is_talk && (is_of_listener || speaker != Sight::InView))
                    .is_none_or(|id| {
                        facing(id, Some(subject)) > THREE_QUARTERS
                            && !self.is_face_spoilt(&picture, id)
                    });
            let is_reaction = is_talk && is_of_listener && sees_listener;
            sum += match speaker {
                _ if moment.figure_at(eye, 0.15).is_some()
                    || (has_moved && !moment.has_room(eye, 0.15)) =>
                {
                    UNSEEN
                }
                _ if beat.focus.kind == FocusKind::Pause && sees_own => 0.0,
                Sight::Hidden(_) if is_talk && !is_reaction => UNSEEN / 2.0,
                _ if !sees_own && !is_own => {
                    40.0 + if speaker == Sight::InView { 0.0 } else { UNSEEN }
                }
                _ if is_reaction && beat.invites_reaction => -0.5,
                _ if is_reaction => 9.0,
                Sight::InView => {
                    let back = (THREE_QUARTERS - facing(subject, beat.focus.toward)).max(0.0);
                    let lacks_second = match beat.focus.kind {
                        FocusKind::Duet => !(sees_listener && self.setups[setup].is_group),
                        FocusKind::Business => prop.as_ref().is_some_and(|it| {
                            moment.sight(&picture.view, it, self.aspect) != Sight::InView
                        }),
                        _ => false,
                    };
                    let is_in_background =
                        own.is_some_and(|own| own != subject) && !self.setups[setup].is_group;
                    let is_spoilt = is_talk && self.is_face_spoilt(&picture, subject);
                    back * if beat.focus.kind == FocusKind::Walk { 2.0 } else { 3.0 }
                        + if is_spoilt || is_talk && back > 0.0 { UNSEEN / 3.0 } else { 0.0 }
                        + 4.0 * f32::from(lacks_second)
                        + f32::from(is_in_background)
                            * match beat.focus.kind {
                                _ if is_talk => 12.0,
                                FocusKind::Gesture | FocusKind::Business => 3.0,
                                _ => 0.0,
                            }
                }
                _ if is_talk && sees_listener => 14.0,
                Sight::Hidden(_) if !is_talk => 30.0,
                _ => UNSEEN,
            };
            // A shot that has lost its subject does not go on, so the rest need not be looked at.
            if !is_own && (sum / moments.len() as f32 - 0.5) * beat.secs().max(0.5) >= UNSEEN / 2.0
            {
                return UNSEEN;
            }
        }
        let sized = own.filter(|_| !self.setups[setup].is_group).unwrap_or(subject);
        let size = self.size(setup, sized, middle);
        let (wanted, weight) = self.wanted_size(beat);
        // A room has no space for more.
        let size = if beat.focus.kind == FocusKind::Opening && (1.0..wanted).contains(&size) {
            size.lerp(wanted, 0.8)
        } else {
            size
        };
        let unseen = match beat.focus.kind {
            FocusKind::Opening => {
                let picture =
                    Picture { setup, view: self.view(setup, middle.t), moment: middle, still };
                beat.cast.iter().filter(|&&id| self.sight(&picture, id) != Sight::InView).count()
            }
            // What a walker has come to.
            FocusKind::Walk if beat.is_last && listener.is_none() => {
                let moment = &moments[moments.len() - 1];
                let picture = Picture { setup, view: self.view(setup, moment.t), moment, still };
                beat.focus
                    .toward
                    .iter()
                    .filter(|&&id| self.sight(&picture, id) != Sight::InView)
                    .count()
            }
            _ => 0,
        };
        (sum / moments.len() as f32 + weight * (size - wanted).abs() + unseen as f32)
            * beat.secs().max(0.5)
    }

    /// As [`Self::size`] gives it, and the cost per second of being off by 1.
    fn wanted_size(&self, beat: &Beat) -> (f32, f32) {
        let [first, last] = self.style.sizes().map(ops::ln);
        let in_talk = first
            .lerp(last, (1.15 * beat.progress + 0.25 * f32::from(beat.focus.is_intense)).min(1.0));
        match beat.focus.kind {
            FocusKind::Opening => (1.7, 3.0),
            FocusKind::Walk => (0.6, 1.0),
            FocusKind::Look => (in_talk.max(-0.5), 0.8),
            FocusKind::Gesture => (0.4, 3.0),
            FocusKind::Business => (0.2, 2.0),
            FocusKind::Duet => (0.0, 0.5),
            FocusKind::Line => (in_talk, 1.3),
            FocusKind::Pause => (in_talk, 0.0),
        }
    }
}
