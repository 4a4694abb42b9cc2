//! Trying a shot from nearby angles and with nearer lenses, until the set allows it.

use std::sync::{LazyLock, OnceLock};

use bevy::prelude::*;

use super::{
    blocking::Blocking,
    composition::{Composition, Request, Variation},
    sight::{Moment, Sight, View},
};
use crate::{
    base::cores,
    sequence::{SequenceAsset, Shot, eval::BakedShot},
    staging::recipes::Recipe,
};

/// Metres that a camera keeps from everything, for a subject of a person's size or more.
const ROOM: f32 = 0.25;
/// The share of a moving shot for which something may pass in front of its subject.
const PASSING: f32 = 0.25;

/// The share of a shot's cost that another must stay under to be worth looking for.
const WORTHWHILE: f32 = 0.7;

/// The shares of the picture that other figures may fill in front of the subject: at no cost, and at all.
const FOREGROUND: [f32; 2] = [0.18, 0.3];

/// The places of the picture, from -1 to 1, at which scenery close to the camera is looked for.
const CLUTTER: [Vec2; 8] = [
    Vec2::new(-0.8, 0.0),
    Vec2::new(0.8, 0.0),
    Vec2::new(-0.25, 0.5),
    Vec2::new(0.25, 0.5),
    Vec2::new(-0.52, 0.2),
    Vec2::new(0.52, 0.2),
    Vec2::new(-0.3, -0.55),
    Vec2::new(0.3, -0.55),
];

/// With how much worse each is than the first choice, the least first.
static VARIATIONS: LazyLock<Vec<(f32, Variation)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for step in -14..=15_i8 {
        for (nearness, too_near) in [(1.0, 0.0), (0.7, 0.5), (0.45, 1.2), (0.28, 2.5), (0.15, 4.5)]
        {
            for (raise, too_high) in
                [(0.0, 0.0), (-12.0, 0.7), (12.0, 0.8), (30.0, 2.5), (55.0, 5.0)]
            {
                let cost = 0.4 * f32::from(step.abs()) + too_near + too_high;
                all.push((cost, Variation { round: 12.0 * f32::from(step), raise, nearness }));
            }
        }
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
});

/// A shot that the set allows.
pub(crate) struct Placed {
    pub shot: Shot,
    pub baked: BakedShot,
    /// 0 for a first choice with nothing in its way.
    pub cost: f32,
}

impl Placed {
    pub fn new(shot: Shot) -> Option<Self> {
        let mut sequence = SequenceAsset::single_shot("", shot);
        let baked = BakedShot::new(&sequence, 0).ok()?;
        Some(Self { shot: sequence.shots.pop()?, baked, cost: 0.0 })
    }
}

impl Blocking<'_> {
    /// About the best shot for `request` that costs less than `limit`. `objection` adds to a shot's cost.
    pub fn place(
        &self,
        request: &Request,
        limit: f32,
        objection: impl Fn(&Placed) -> f32,
    ) -> Option<Placed> {
        let moments = self.moments(&request.span, !request.recipe.moves());
        self.search(request, &moments, limit, objection)
    }

    fn search(
        &self,
        request: &Request,
        moments: &[Moment],
        limit: f32,
        objection: impl Fn(&Placed) -> f32,
    ) -> Option<Placed> {
        let composition = Composition::new(self, request, moments);
        let (mut best, mut least) = (None, limit);
        for &(deviation, variation) in VARIATIONS.iter() {
            if deviation >= least {
                break;
            }
            let Some(setup) = composition.setup(variation) else { continue };
            let ends = [setup.path[0].1, setup.path[setup.path.len() - 1].1];
            let is_on_side = |(line, side): &(super::grammar::LineOfAction, f32)| {
                ends.iter().all(|&eye| line.side(eye) * side > 0.04)
            };
            let last = &moments[moments.len() - 1];
            let subject = last.body(request.subject);
            let is_hidden =
                || subject.is_person && last.is_blocked(subject.face, ends[1], Some(&subject));
            if !request.side.iter().all(is_on_side) || is_hidden() {
                continue;
            }
            let Some(placed) = Placed::new(composition.shot(&setup)) else { continue };
            let cost = deviation + composition.bulge(&setup) + objection(&placed);
            if cost < least
                && let Some(faults) = self.faults(&composition, &placed, moments, least - cost)
                && cost + faults < least
            {
                least = WORTHWHILE * (cost + faults);
                best = Some(Placed { cost: cost + faults, ..placed });
            }
        }
        best
    }

    /// As [`Self::place`] for each request, all of one span. It uses several cores, unless a game's ray cast answers one at a time.
    #[cfg_attr(not(feature = "draft"), allow(dead_code))]
    pub fn place_each(&self, requests: &[&Request], limit: f32) -> Vec<Option<Placed>> {
        // The requests of one beat all look at the same moments.
        let shared = [OnceLock::new(), OnceLock::new()];
        let place = |request: &Request| {
            let may_rest = !request.recipe.moves();
            let moments =
                shared[usize::from(may_rest)].get_or_init(|| self.moments(&request.span, may_rest));
            self.search(request, moments, limit, |_| 0.0)
        };
        let threads = if self.set.knows_owners() { usize::MAX } else { 1 };
        cores::map_each(requests, threads, |request| place(request)).collect()
    }

    /// What `shot` shows at `t`, if it can be played.
    pub fn view_of(&self, shot: &Shot, t: f32) -> Option<View> {
        Some(self.view(&Placed::new(shot.clone())?.baked, t))
    }

    /// The first choice for `request`, whatever is in its way.
    #[cfg_attr(not(feature = "draft"), allow(dead_code))]
    pub fn place_blindly(&self, request: &Request) -> Option<Placed> {
        let composition = Composition::new(self, request, &self.moments(&request.span, true));
        Placed::new(composition.shot(&composition.setup(VARIATIONS[0].1)?))
    }

    /// The cost of what is wrong with a shot. `None` if it cannot be used, or as soon as that cost reaches `budget`.
    fn faults(
        &self,
        composition: &Composition,
        placed: &Placed,
        moments: &[Moment],
        budget: f32,
    ) -> Option<f32> {
        let Request { recipe, others, aspect, round, needs_face, .. } = composition.request;
        let (subject, count) = (composition.subject, moments.len() as f32);
        let mut cost = 0.0;
        let mut pay = |fault: f32| {
            cost += fault;
            (cost < budget).then_some(cost)
        };
        let view_at = |moment: &Moment| moment.view(&placed.baked);

        // A face is wanted, unless it is the recipe or the request that puts the camera behind.
        if subject.is_person && *recipe != Recipe::Follow && round.is_none() {
            let frontality = subject.frontality(composition.front, view_at(moments.last()?).eye());
            let is_of_face = matches!(
                recipe,
                Recipe::Medium | Recipe::CloseUp | Recipe::OverTheShoulder | Recipe::DollyIn
            );
            let (least, price) = if is_of_face { (0.45, 6.0) } else { (0.0, 3.0) };
            (!needs_face || frontality > 0.25).then_some(())?;
            pay(price * (least - frontality).max(0.0))?;
        }

        // What spoils the picture is looked for at a few moments only, and first, since it ends most tries.
        let looked_at = moments.iter().step_by((moments.len().saturating_sub(1) / 2).max(4));
        let share = 1.0 / looked_at.len() as f32;
        for moment in looked_at {
            let (view, subject) = (view_at(moment), moment.body(subject.id));
            let eye = view.eye();
            let cuts_head =
                *recipe != Recipe::OverTheShoulder && moment.cuts_a_head(&view, *aspect);
            pay(share * f32::from(cuts_head))?;
            let filled =
                moment.foreground(&view, &subject, *aspect).map_or(0.0, |(share, _)| share);
            (filled <= FOREGROUND[1]).then_some(())?;
            pay(share * 15.0 * (filled - FOREGROUND[0]).max(0.0))?;
            let price = if subject.is_person { 4.0 } else { 2.5 };
            let is_spoilt = moment.is_spoilt(&view, &subject, *aspect);
            pay(share * price * f32::from(is_spoilt)).filter(|_| !(is_spoilt && *needs_face))?;
            if *recipe != Recipe::OverTheShoulder {
                let is_parted = |id: &_| moment.is_parted(eye, [&subject, &moment.body(*id)]);
                let price = if *recipe == Recipe::TwoShot { 8.0 } else { 3.0 };
                pay(share * price * f32::from(others.iter().take(2).any(is_parted)))?;
            }
            if subject.measured.is_some() {
                let covered = match recipe {
                    Recipe::Wide | Recipe::Follow if composition.walks => {
                        4.5 * moment.hidden_body(eye, &subject)
                    }
                    _ => 6.0 * moment.hemming(&view, &subject),
                };
                pay(share * covered)?;
            }
            for place in CLUTTER {
                let end =
                    eye.lerp(view.point_at(place * Vec2::new(*aspect, 1.0), subject.face), 0.65);
                let is_above_floor = end.y > subject.foot.y + 0.15 * subject.height;
                let is_crowded =
                    is_above_floor && self.is_scenery_between(eye, end, Some(subject.id));
                pay(share * 0.7 * f32::from(is_crowded))?;
            }
        }

        let room = ROOM.min(0.15 * subject.size());
        let others = others.iter().filter(|_| *recipe != Recipe::OverTheShoulder);
        let (mut hidden, mut last_eye, mut may_be_shut_in) = (0.0, None, !subject.is_person);
        for (index, moment) in moments.iter().enumerate() {
            let (view, subject) = (view_at(moment), moment.body(subject.id));
            let eye = view.eye();
            let is_blocked = match last_eye.replace(eye) {
                Some(last) if last == eye => moment.figure_at(eye, room).is_some(),
                Some(last) => moment.is_blocked(last, eye, None) || !moment.has_room(eye, room),
                None => !moment.has_room(eye, room),
            };
            if is_blocked || !view.holds(subject.face, *aspect, 0.9) {
                return None;
            }
            let is_lost = |id: &_| moment.sight(&view, &moment.body(*id), *aspect) != Sight::InView;
            if is_lost(&subject.id) || others.clone().any(is_lost) {
                pay(8.0 / count + if hidden == 0.0 { 1.5 } else { 0.0 })?;
                hidden += 1.0 / count;
                may_be_shut_in |= index == 0;
            }
            if hidden > PASSING {
                return None;
            }
        }

        // A face that is seen at the first moment proves that the camera is in the open, where its subject is.
        let first = &moments[0];
        let is_shut_in = may_be_shut_in
            && first.shut_in(view_at(first).eye(), None, [subject.id].into_iter()).is_some();
        pay(0.0).filter(|_| !is_shut_in)
    }
}
