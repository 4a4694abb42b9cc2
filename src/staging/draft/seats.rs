//! Choosing a seat, and timing the way to it.

use bevy::prelude::*;

use super::{
    clips::PoseClips,
    doing::{Done, Omission},
    furniture::Sort,
    items::{Item, add_all},
    script::{Pace, Posture, Spot},
    staging::{SceneState, Stager, on_grid},
    stances::Stance,
    step::FocusKind,
};
use crate::{
    actors::{Sit, sit::SITTING_DOWN},
    sequence::SequenceAsset,
    set::EntityId,
    staging::{
        cinematography::{Blocking, Body},
        recipes::rounded_number,
    },
    timeline::kind::TrackKinds,
};

/// In heights of the sitter: how far it goes for a seat, and how far one may be from the table that it is at.
const FARTHEST: f32 = 6.0;
const AT_HAND: f32 = 1.0;
/// In the same: the highest thing that is sat on when it is named, and when the sitter has only walked to it.
const HIGHEST: f32 = 0.65;
const INVITING: f32 = 0.4;

/// Seats that are tried.
const MOST_TRIED: usize = 6;

#[derive(Clone)]
pub(super) struct Sitting {
    pub sit: Sit,
    seat: EntityId,
    /// The point of it that is under the hips.
    point: Vec3,
}

/// How a `Sit` turns out.
struct Rehearsal {
    sitting: Sitting,
    /// As it stands before the seat.
    body: Body,
    walk_secs: f32,
}

impl Stager<'_> {
    /// Whether `thing` can be sat on, if it is no more than `highest` of the heights of `actor`.
    fn bears(&self, actor: EntityId, thing: EntityId, highest: f32) -> bool {
        let entity = self.entity(thing);
        let is_low = || self.body(thing).height < highest * self.body(actor).height;
        Sort::Seat.has(entity) || Sort::Bed.has(entity) || entity.stands_out() && is_low()
    }

    /// The seats that `actor` would take, the likeliest first.
    pub fn seats_for(
        &self,
        actor: EntityId,
        spot: Option<Spot>,
        beside: Option<EntityId>,
    ) -> Vec<EntityId> {
        let body = self.body(actor);
        let round = |thing: EntityId, heights: f32| {
            let (there, area) = (self.body(thing), self.footprint(thing));
            self.furniture().nearest(Sort::Seat, |seat| {
                let foot = self.body(seat).foot;
                let gap = area.gap(foot.xz()).max(0.0) + 3.0 * (foot.y - there.foot.y).abs();
                // Of those that are round one table, it takes the nearest.
                (gap < heights * body.height).then(|| gap + 0.3 * foot.distance(body.foot))
            })
        };
        let is_inviting = |&it: &EntityId| {
            self.bears(actor, it, INVITING)
                && !Sort::Table.has(self.entity(it))
                && !self.is_actor(it)
        };
        match (spot, beside) {
            (Some(Spot::On(seat)), _) => [vec![seat], round(seat, FARTHEST)].concat(),
            (Some(Spot::By(thing)), _) => round(thing, AT_HAND),
            (None, Some(thing)) => {
                let own = Vec::from_iter(Some(thing).filter(is_inviting));
                [own, round(thing, AT_HAND), round(actor, FARTHEST)].concat()
            }
            (None, None) => round(actor, FARTHEST),
        }
    }

    /// Whether a `Sit` at `spot` would take `actor` to `goal` anyway.
    pub fn sits_by(
        &self,
        actor: EntityId,
        spot: Option<Spot>,
        goal: EntityId,
        state: &SceneState,
    ) -> bool {
        let is_there = |it: &Rehearsal| {
            self.footprint(goal).gap(it.sitting.point.xz()) < AT_HAND * it.body.height
        };
        self.first_free(actor, spot, Some(goal), state).is_some_and(|it| is_there(&it))
    }

    fn first_free(
        &self,
        actor: EntityId,
        spot: Option<Spot>,
        beside: Option<EntityId>,
        state: &SceneState,
    ) -> Option<Rehearsal> {
        let is_free = |new: &Rehearsal| {
            self.bearings.iter().all(|(&other, bearing)| match &bearing.stance {
                Stance::Seated(taken) if other != actor && taken.seat == new.sitting.seat => {
                    taken.point.distance(new.sitting.point)
                        > new.body.radius + self.body(other).radius
                }
                _ => true,
            })
        };
        let seats = self.seats_for(actor, spot, beside).into_iter().take(MOST_TRIED);
        let seats = seats.filter(|&seat| self.way_to(actor, self.goal(actor, seat), state).is_ok());
        seats.filter_map(|seat| self.rehearse(actor, seat, state)).find(is_free)
    }

    /// The simulator has the say over where one stands to sit down, and how long the way there takes.
    fn rehearse(&self, actor: EntityId, seat: EntityId, state: &SceneState) -> Option<Rehearsal> {
        /// Seconds.
        const START: f32 = 1.0;
        const AMPLE: f32 = 600.0;
        let mut sit = Sit::on(self.name(seat));
        let [natural, own] = [self.speeds(actor)[0], self.speed(actor, Pace::Walking)];
        sit.pace = (own > natural).then(|| rounded_number(own));
        let mut items: Vec<_> = state.cast.iter().map(|&it| self.placing(&self.body(it))).collect();
        items.push(Item::clip(Some(self.name(actor)), START, AMPLE, &sit));
        let mut sequence = SequenceAsset::empty("");
        add_all(&mut sequence, items);
        let blocking = Blocking::new(&self.scenery.set, &sequence, &TrackKinds::built_in());
        let seating = blocking.seating(actor, START)?;
        let body = blocking.body(actor, START + seating.walk_secs);
        let point = Vec3::from(body.pose.translation) + body.in_world(seating.seat.point);
        Some(Rehearsal {
            sitting: Sitting { sit, seat, point },
            body,
            walk_secs: seating.walk_secs,
        })
    }

    pub fn sit(
        &mut self,
        actor: EntityId,
        spot: Option<Spot>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        match (self.stance(actor), spot) {
            (Stance::Seated(_), None) => return Ok(Done::Passed),
            (Stance::Seated(own), Some(Spot::On(seat))) if own.seat == seat => {
                return Ok(Done::Passed);
            }
            (_, Some(Spot::On(seat))) if self.entity(seat).bounds.is_some() => self
                .bears(actor, seat, HIGHEST)
                .then_some(())
                .ok_or_else(|| self.omission(seat, "is too high or too flat to sit on"))?,
            _ => {}
        }
        let beside = self.bearing(actor).beside;
        let Some(Rehearsal { sitting, body, walk_secs }) =
            self.first_free(actor, spot, beside, state)
        else {
            return self.sit_on_floor(actor, spot, state);
        };
        let (seat, meant) =
            (sitting.seat, if let Some(Spot::On(it)) = spot { Some(it) } else { beside });
        if meant != Some(seat) {
            let [who, seat] = [actor, seat].map(|it| self.quoted(it));
            self.tell(state, format!("the seat of {who} is taken to be {seat}"));
        }
        if self.entity(actor).character.as_ref().is_none_or(|it| it.anatomy.is_none()) {
            self.tell_lack(
                actor,
                "is no humanoid, so it goes to its seat and does not bend",
                state,
            );
        }
        self.rise(actor, state);
        self.take_stance(actor, Stance::Seated(sitting), state);
        self.put(actor, body.foot, body.front);
        if state.has_begun {
            let start = state.free_at(actor);
            state.occupy(actor, start + on_grid(walk_secs + SITTING_DOWN));
            // Its last steps belong with sitting down.
            state.busy.entry(actor).or_default().walk =
                Some([start, start + walk_secs - SITTING_DOWN]);
        }
        Ok(Done::Shown(FocusKind::Gesture, None))
    }

    fn sit_on_floor(
        &mut self,
        actor: EntityId,
        spot: Option<Spot>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let entity = self.entity(actor);
        let has_clip =
            entity.animations.is_some() && PoseClips::of(entity, Posture::OnFloor).is_some();
        if !has_clip || matches!(spot, Some(Spot::On(_))) {
            return Err(self.omission(actor, "finds no free seat to sit on, or no way to one"));
        }
        let done = self.assume(actor, Posture::OnFloor, spot, state)?;
        self.tell(
            state,
            format!("{} finds no free seat, and sits on the floor", self.quoted(actor)),
        );
        Ok(done)
    }
}
