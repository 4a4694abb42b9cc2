//! Picking things up, handing them over and putting them down, and who holds what.

use bevy::prelude::*;

use super::{
    doing::{Done, Omission},
    furniture::Sort,
    hands::ARMLESS,
    items::Item,
    script::{Pace, Stride, Surface},
    staging::{SceneState, Stager},
    stances::Stance,
    step::FocusKind,
};
use crate::{
    actors::{Attach, Reach},
    character::Bone,
    sequence::{TargetRef, Track},
    set::EntityId,
    staging::{
        business::{Business, Deed},
        recipes::rounded,
    },
    timeline::kind::TrackKind,
    tracks::{AfterRide, Hand},
};

/// In heights of the actor: the longest that it lifts, and how large the other two sides may be together.
const LONGEST: f32 = 1.2;
const BULKIEST: f32 = 0.95;

/// Seconds in which a prop falls. It is held for longer than that first, since a ride lets go only in its second half.
const FALL: f32 = 0.35;

#[derive(Clone, Copy)]
pub(super) struct Carried {
    pub prop: EntityId,
    pub by: EntityId,
    hand: Hand,
}

impl Stager<'_> {
    pub fn is_portable(&self, prop: EntityId, actor: EntityId) -> bool {
        let (size, height) = (self.entity(prop).size(), self.body(actor).height);
        size.max_element() < LONGEST * height
            && size.element_sum() - size.max_element() < BULKIEST * height
    }

    /// Who has `prop`, from the script or else from the start.
    pub fn carrier(&self, prop: EntityId) -> Option<Carried> {
        let from_start = || {
            let above =
                std::iter::successors(self.entity(prop).parent, |&it| self.entity(it).parent);
            // A bone that has the head under it counts as somebody too.
            let of_cast = above.clone().find(|it| self.scenery.figures.contains(it));
            let by = of_cast.or_else(|| above.clone().filter(|&it| self.is_actor(it)).last())?;
            let left = self.entity(by).character.as_ref().and_then(|it| it.bone(Bone::LeftHand));
            let is_left = { above }.any(|it| Some(self.entity(it).name.as_str()) == left);
            let hand = if is_left { Hand::Left } else { Hand::Right };
            (!self.moved.contains_key(&prop)).then_some(Carried { prop, by, hand })
        };
        self.carried.iter().find(|it| it.prop == prop).copied().or_else(from_start)
    }

    pub fn free_hand(&self, actor: EntityId) -> Option<Hand> {
        let is_free =
            |hand: &Hand| self.carried.iter().all(|it| (it.by, it.hand) != (actor, *hand));
        [Hand::Right, Hand::Left].into_iter().find(is_free)
    }

    fn hand_for_more(&self, actor: EntityId) -> Result<Hand, Omission> {
        self.free_hand(actor).ok_or_else(|| self.omission(actor, "has no hand free"))
    }

    fn note_carried(&mut self, new: Carried) {
        self.carried.retain(|it| it.prop != new.prop);
        self.carried.push(new);
    }

    /// The ride of a prop that is in that hand. With no such hand, it is before the chest.
    fn ride(&self, Carried { by, hand, .. }: Carried) -> Attach {
        let (body, hand) = (self.body(by), format!("{}/{}", self.name(by), hand.bone().name()));
        if self.scenery.set.has(&hand) {
            return Attach::to(hand);
        }
        let rest = self.scenery.body(by, 0.0);
        let point = rest.foot + Vec3::Y * 0.55 * body.height + rest.front * (body.radius + 0.1);
        Attach::to(self.name(by)).offset(rounded(rest.pose.inverse() * point))
    }

    /// Clips that put each prop into the hand that an earlier scene has left it in.
    pub fn resuming_props(&self) -> impl Iterator<Item = Item> {
        self.carried.iter().map(|&it| {
            Item::clip(Some(self.name(it.prop)), 0.0, 0.1, &self.ride(it).then(AfterRide::Keep))
        })
    }

    /// Adds `deed` with the prop of `before`, which `after` then has, once both of those are free.
    fn queue_deed(&mut self, before: Carried, deed: Deed, after: Carried, state: &mut SceneState) {
        let (actor, prop, both) =
            (self.name(before.by), self.name(before.prop), [before.by, after.by]);
        let start = state.free_at(before.by).max(state.free_at(after.by));
        let armless: Vec<_> = both.into_iter().filter(|&it| self.arm(it).is_none()).collect();
        let is_mimed = |track: &Track| {
            track.kind != Reach::NAME
                || armless.iter().all(|&it| track.entity_name() != Some(&self.name(it)))
        };
        let tracks = Business { actor: &actor, hand: before.hand, prop: &prop, deed }.tracks(start);
        for track in tracks.iter().filter(|it| is_mimed(it)) {
            state.next.items.extend(track.clips.iter().map(|clip| {
                let item = Item::of_clip(track, clip);
                let Some((Attach { then, onto, .. }, _)) = item.clip_of() else { return item };
                let ride = Attach { then, onto, ..self.ride(after) };
                Item::clip(Some(prop.clone()), clip.start, clip.duration, &ride)
                    .fading(clip.fade_in, clip.fade_out)
            }));
        }
        for who in armless {
            self.tell_lack(who, ARMLESS, state);
        }
        both.into_iter().for_each(|who| state.occupy(who, start + Business::SECS));
    }

    pub fn pick_up(
        &mut self,
        actor: EntityId,
        prop: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let carrier = self.carrier(prop);
        if carrier.is_some_and(|it| it.by == actor) {
            return Ok(Done::Passed);
        }
        if !self.is_portable(prop, actor) || self.scenery.set.entities.is_within(actor, prop) {
            return Err(
                self.omission(prop, format!("is too large for {} to pick up", self.quoted(actor)))
            );
        }
        if let Some(gone) = carrier.filter(|it| self.bearing(it.by).is_absent) {
            return Err(self.omission(gone.by, format!("has left with {}", self.quoted(prop))));
        }
        let new = Carried { prop, by: actor, hand: self.hand_for_more(actor)? };
        match carrier.filter(|it| !self.stance(it.by).is_flat()) {
            Some(held) => self.hand_over(held, new, actor, state),
            None => {
                self.come_within_reach(
                    actor,
                    carrier.map_or(prop, |it| it.by),
                    Pace::Walking,
                    state,
                )?;
                self.queue_deed(new, Deed::PickUp, new, state);
                self.note_carried(new);
                self.gaze(actor, prop, state);
                Ok(Done::Shown(FocusKind::Business, Some(prop)))
            }
        }
    }

    /// `mover` is the one of the two who goes to the other.
    fn hand_over(
        &mut self,
        held: Carried,
        new: Carried,
        mover: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let other = if mover == held.by { new.by } else { held.by };
        self.come_within_reach(mover, other, Pace::Walking, state)?;
        self.bearing_mut(other).is_averted = false;
        // The other turns as the first arrives.
        state.occupy(other, state.free_at(mover) - 1.0);
        self.turn(other, mover, 20.0, state);
        self.queue_deed(held, Deed::HandOver(self.name(new.by), new.hand), new, state);
        self.note_carried(new);
        // Short arms bring big heads nose to nose, where no camera could see either face.
        let [one, two] = [mover, other].map(|it| self.body(it));
        let heads = one.proportions().head_half_depth + two.proportions().head_half_depth;
        if one.foot.distance(two.foot) < 2.0 * heads
            && matches!(self.stance(mover), Stance::Standing)
        {
            _ = self.step(mover, Stride::Back, Some(other), state);
        }
        self.gaze(mover, other, state);
        self.gaze(other, mover, state);
        Ok(Done::Shown(FocusKind::Business, Some(other)))
    }

    /// What `actor` is to part with: `prop`, which it first picks up if it must, or else what it last got.
    fn in_hand(
        &mut self,
        actor: EntityId,
        prop: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Carried, Omission> {
        if let Some(prop) = prop {
            self.pick_up(actor, prop, state)?;
        }
        let last = || self.carried.iter().rfind(|it| it.by == actor).copied();
        prop.map_or_else(last, |it| self.carrier(it))
            .ok_or_else(|| self.omission(actor, "holds nothing"))
    }

    pub fn give(
        &mut self,
        actor: EntityId,
        prop: Option<EntityId>,
        to: EntityId,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if !self.can_listen(to) {
            return Err(self.omission(to, "is not there to take it"));
        }
        let (hand, held) = (self.hand_for_more(to)?, self.in_hand(actor, prop, state)?);
        self.hand_over(held, Carried { by: to, hand, ..held }, actor, state)
    }

    /// Where the origin of `prop` is when that rests at `point`.
    fn resting_on(&self, prop: EntityId, point: Vec3) -> Vec3 {
        let rest = self.scenery.body(prop, 0.0);
        let lift = if rest.has_mesh { rest.pose.translation.y - rest.foot.y } else { 0.0 };
        rounded(point + Vec3::Y * lift)
    }

    /// The floor by the hand that has `held`: a little ahead, or to the side if something stands there.
    fn floor_at_hand(&self, held: Carried) -> Vec3 {
        let (body, side) = (self.body(held.by), if held.hand == Hand::Left { -1.0 } else { 1.0 });
        let spots = [Vec3::new(0.1 * side, 0.0, -0.2), Vec3::X * 0.22 * side];
        let spots = spots.map(|it| body.foot + body.in_world(it * body.height));
        let grounded = |spot: &Vec3| {
            let ground =
                self.ground_under(spot + Vec3::Y * 0.6 * body.height, body.height, held.by);
            Some(spot.with_y(ground?)).filter(|it| it.y < spot.y + 0.1 * body.height)
        };
        spots.iter().find_map(grounded).unwrap_or(spots[1])
    }

    fn note_put_down(&mut self, prop: EntityId, origin: Vec3) {
        self.carried.retain(|it| it.prop != prop);
        self.moved.insert(prop, origin);
    }

    pub fn put_down(
        &mut self,
        actor: EntityId,
        prop: Option<EntityId>,
        onto: Surface,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        let body = self.body(actor);
        let at_hand = |table: EntityId| {
            let area = self.footprint(table);
            let is_level = (area.bottom - body.foot.y).abs() < body.height;
            Some(area.gap(body.foot.xz())).filter(|gap| is_level && *gap < 0.6 * body.height)
        };
        let table = match onto {
            Surface::Of(thing) => Some(thing)
                .filter(|&it| self.entity(it).stands_out() || self.entity(it).bounds.is_none()),
            Surface::Floor => None,
            Surface::Nearest => self.furniture().nearest(Sort::Table, at_hand).first().copied(),
        };
        if let Some(table) = table.filter(|&it| self.body(it).height > LONGEST * body.height) {
            return Err(self.omission(table, "is too high to put anything on"));
        }
        let held = self.in_hand(actor, prop, state)?;
        let (origin, target) = match table.filter(|&it| it != held.prop) {
            Some(table) => {
                self.come_within_reach(actor, table, Pace::Walking, state)?;
                self.gaze(actor, table, state);
                self.place_on(table, held)
            }
            None => (self.resting_on(held.prop, self.floor_at_hand(held)), None),
        };
        self.queue_deed(
            held,
            Deed::PutDown(target.unwrap_or(TargetRef::Point(origin))),
            held,
            state,
        );
        self.note_put_down(held.prop, origin);
        Ok(Done::Shown(FocusKind::Business, table))
    }

    /// About where the prop's origin comes to rest on `table`, and the table's name if that says as much.
    fn place_on(&self, table: EntityId, held: Carried) -> (Vec3, Option<TargetRef>) {
        /// Metres from the edge, and below the highest point of a table that has nothing standing on it.
        const INSET: f32 = 0.12;
        const BARE: f32 = 0.25;
        let (area, named) = (self.footprint(table), TargetRef::Entity(self.name(table)));
        if self.entity(table).bounds.is_none() {
            return (self.body(table).pose.translation.into(), Some(named));
        }
        let spot = area.nearest(self.body(held.by).foot.xz()).move_towards(area.middle, INSET);
        let above = spot.extend(area.top + 0.01).xzy();
        let top = self.ground_under(above, area.top - area.bottom, held.prop).unwrap_or(area.top);
        (self.resting_on(held.prop, above.with_y(top)), (area.top - top < BARE).then_some(named))
    }

    pub fn drop_prop(
        &mut self,
        actor: EntityId,
        prop: Option<EntityId>,
        state: &mut SceneState,
    ) -> Result<Done, Omission> {
        if let Some(prop) = prop.filter(|&it| self.carrier(it).is_none_or(|held| held.by != actor))
        {
            return Err(self.omission(actor, format!("does not hold {}", self.quoted(prop))));
        }
        let held = self.in_hand(actor, prop, state)?;
        let origin = self.resting_on(held.prop, self.floor_at_hand(held));
        let ride = self.ride(held).put_down(TargetRef::Point(origin));
        let clip = Item::clip(Some(self.name(held.prop)), 0.0, 2.0 * FALL + 0.1, &ride);
        state.queue(actor, clip.fading(0.0, FALL));
        self.note_put_down(held.prop, origin);
        Ok(Done::Shown(FocusKind::Gesture, None))
    }
}
