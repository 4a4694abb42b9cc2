//! The shots that are worth trying for a beat, before the set has a say.

use super::{beats::Beat, coverage::Coverage, step::FocusKind};
use crate::{
    set::EntityId,
    staging::{
        cinematography::{LineOfAction, Request},
        recipes::Recipe,
    },
};

impl Coverage<'_> {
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

    /// Those that the script asks for.
    pub fn directed(&self, beat: &Beat, own: EntityId) -> Vec<Request> {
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

    /// The thing that the subject of `beat` comes to or speaks of, if one picture can hold both.
    pub fn landmark(&self, beat: &Beat) -> Option<EntityId> {
        let is_at_it = match beat.focus.kind {
            FocusKind::Walk => beat.is_last,
            kind => kind == FocusKind::Line,
        };
        let pair = [beat.focus.subject?, beat.focus.toward.filter(|_| is_at_it)?];
        let [own, thing] = pair.map(|id| self.blocking.body(id, beat.span.end));
        let is_near = own.foot.distance(thing.foot) < 1.5 * own.height;
        (is_near && thing.has_mesh && !thing.is_person && thing.size() < own.height)
            .then_some(thing.id)
    }

    /// `is_on_again` says that the step before was of the same subject.
    pub fn usual(&self, beat: &Beat, subject: EntityId, is_on_again: bool) -> Vec<Request> {
        use Recipe::*;
        let (toward, company) =
            (beat.focus.toward.filter(|it| *it != subject), self.company(beat, subject));
        let body = |id| self.blocking.body(id, beat.span.end);
        let partner = toward.filter(|&it| body(it).is_person);
        let apart = partner.map_or(f32::MAX, |it| {
            body(it).foot.distance(body(subject).foot) / body(subject).size()
        });
        let is_still = self.blocking.stillness(&beat.span).is_some();
        let landmark = self.landmark(beat);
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
            if let Some(thing) = landmark {
                let recipe = if beat.focus.kind == FocusKind::Line { TwoShot } else { Wide };
                [55.0, 100.0].into_iter().for_each(|it| add(recipe, own, &[thing], Some(it)));
            }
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
}
