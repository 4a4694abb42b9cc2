//! Where somebody lies: along a bed, or on the floor where there is room.

use bevy::prelude::*;

use super::{
    moves::Aim,
    script::Pace,
    staging::{SceneState, Stager},
};
use crate::{
    sequence::ActorCue,
    set::{
        EntityId,
        navigation::{Footprint, Goal},
    },
};

impl Stager<'_> {
    /// The level way from where `actor` stands to where it has its eyes in the pose of `held`.
    fn head_in(&self, actor: EntityId, held: &ActorCue) -> Option<Vec3> {
        let entity = self.entity(actor);
        let character = entity.character.as_ref()?;
        let shift = character.act(&held.anim)?.eye_shift(held.from);
        Some(self.body(actor).in_world(shift * character.scale(entity.transform())).with_y(0.0))
    }

    /// Turns `actor` by as little as lets it lie in the pose of `held` without being in the furniture.
    pub fn make_room(&mut self, actor: EntityId, held: &ActorCue, state: &mut SceneState) {
        let (body, Some(head)) = (self.body(actor), self.head_in(actor, held)) else { return };
        let turns = [0.0_f32, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0]
            .map(|it| Quat::from_rotation_y(it.to_radians()));
        let free =
            turns.into_iter().position(|turn| self.has_room_to_lie(actor, turn * head, state));
        if let Some(place) = free.filter(|place| *place > 0) {
            self.turn_toward(
                actor,
                Aim::at(body.foot + turns[place] * body.front * 10.0),
                1.0,
                state,
            );
        }
    }

    /// Whether the floor is bare for `actor` to lie on, with its eyes the level way `head` from where it stands.
    fn has_room_to_lie(&self, actor: EntityId, head: Vec3, state: &SceneState) -> bool {
        let body = self.body(actor);
        let along = head.normalize_or_zero() * body.height;
        let (crown, side) = (head + 0.15 * along, along.cross(Vec3::Y));
        let is_clear = |[across, up]: [f32; 2]| {
            let from = body.foot + Vec3::Y * up * body.height;
            !self.scenery.is_scenery_between(from, from + crown + side * across, Some(actor))
        };
        let is_apart = |other: &Footprint| {
            [0.5, 1.0]
                .iter()
                .all(|share| other.gap((body.foot + crown * *share).xz()) > body.radius)
        };
        let lines = [-0.2, -0.1, 0.0, 0.1, 0.2]
            .into_iter()
            .flat_map(|across| [[across, 0.12], [across, 0.36]]);
        { lines }.all(is_clear)
            && self.others(actor, state).iter().all(is_apart)
            && self.ground_at(body.foot + crown, actor).is_some()
    }

    /// The level way along `bed` to its head, which is its higher end.
    fn head_of(&self, bed: EntityId, actor: EntityId) -> Vec3 {
        let (size, there, area) = (self.entity(bed).size(), self.body(bed), self.footprint(bed));
        let sides = Mat3::from_diagonal(size)
            .to_cols_array_2d()
            .map(|it| (there.pose.rotation * Vec3::from(it)).with_y(0.0));
        let along =
            sides.into_iter().fold(Vec3::ZERO, |a, b| if b.length() > a.length() { b } else { a });
        let top = |share: f32| {
            let above = area.middle.extend(area.top + 0.01).xzy() + along * share;
            self.ground_under(above, there.height, actor).unwrap_or(area.bottom)
        };
        let height = |end: f32| top(0.35 * end) + top(0.48 * end);
        along.normalize_or(there.front) * if height(-1.0) > height(1.0) { -1.0 } else { 1.0 }
    }

    /// Has `actor` get onto `bed`, so that the pose of `held` lies along it. Says whether it could.
    pub fn get_onto(
        &mut self,
        actor: EntityId,
        bed: EntityId,
        held: &ActorCue,
        state: &mut SceneState,
    ) -> bool {
        let (body, area, along) = (self.body(actor), self.footprint(bed), self.head_of(bed, actor));
        let head = self.head_in(actor, held).unwrap_or_default();
        let above = area.middle.extend(area.top + 0.01).xzy() - along * head.length() / 2.0;
        let Some(top) = self.ground_under(above, area.top - area.bottom, actor) else {
            return false;
        };
        let spot = above.with_y(top);
        let way = self.way_to(actor, Goal::Place(spot), state).ok();
        let arrives = |way: &Vec<Vec3>| way[way.len() - 1].distance(spot) < 0.1 * body.height;
        // Before the scene opens, it can be put on a bed of any height.
        let put =
            || Some([self.way_to(actor, self.goal(actor, bed), state).ok()?, vec![spot]].concat());
        let Some(way) = way.filter(arrives).or_else(|| (!state.has_begun).then(put)?) else {
            return false;
        };
        // The turn that takes its head along the bed.
        let turn = head
            .xz()
            .try_normalize()
            .map_or(Vec2::X, |own| along.xz().rotate(own * Vec2::new(1.0, -1.0)));
        let front = turn.rotate(body.front.xz()).extend(0.0).xzy();
        self.follow(actor, &way, Aim::at(spot + front * 10.0), None, Pace::Walking, state);
        let is_clear = |it: &&Vec3| area.gap(it.xz()) > self.walker_size(actor).radius();
        self.bearing_mut(actor).way_down =
            Some(way.iter().rfind(is_clear).copied().unwrap_or(body.foot));
        true
    }

    /// Has `actor`, who is on its feet, step down from what it has lain on.
    pub fn get_down(&mut self, actor: EntityId, state: &mut SceneState) {
        let foot = self.bearing(actor).way_down;
        if let Some(way) = foot.and_then(|it| self.way_to(actor, Goal::Place(it), state).ok()) {
            self.follow(actor, &way, Aim::onward(&way), None, Pace::Walking, state);
        }
    }
}
